//! STR and XA files, which are read by position since one may fill a disc.

use cartwheel_core::{Error, ErrorKind, Result, limits};
use cartwheel_extract::Blob;
use cartwheel_library::psx::{StreamDocument, StreamMovie};
use cartwheel_psx::sector::{DATA_BYTES, Sector, SectorSize};
use cartwheel_psx::stream::{Index, Indexer, Layout, Track};

use super::{movie, track};
use crate::Options;
use crate::catalog::File;
use crate::output::Output;

/// The most sectors that one read covers.
const WINDOW: u32 = 128;

/// A stream's sectors.
#[derive(Clone)]
pub(super) struct Sectors {
    blob: Blob,
    size: SectorSize,
}

impl Sectors {
    pub(super) fn new(blob: Blob, size: SectorSize) -> Self {
        Self { blob, size }
    }

    /// Shows `visit` each of the `wanted` sectors, reading those that lie close together at once.
    pub(super) fn visit(
        &self,
        mut wanted: &[u32],
        mut visit: impl FnMut(Sector) -> Result<()>,
    ) -> Result<()> {
        let size = self.size.bytes();
        while let [first, ..] = *wanted {
            let count = wanted.iter().take_while(|at| at.wrapping_sub(first) < WINDOW).count();
            let (near, rest) = wanted.split_at(count);
            let span = near.iter().fold(0, |span, at| span.max(at - first)) + 1;
            let bytes = self.blob.read_at(u64::from(first) * size as u64, span as usize * size)?;
            for at in near {
                let sector = bytes.chunks(size).nth((at - first) as usize).and_then(Sector::new);
                visit(sector.ok_or_else(|| Error::new(ErrorKind::Io, "the file has changed"))?)?;
            }
            wanted = rest;
        }
        Ok(())
    }

    fn index(&self, output: &mut Output) -> Result<Index> {
        let (mut indexer, step) = (Indexer::default(), WINDOW as usize * self.size.bytes());
        for start in (0..self.blob.len()).step_by(step) {
            self.size.sectors(&self.blob.read_at(start, step)?).for_each(|it| indexer.push(it));
        }
        Ok(indexer.finish(&mut output.warnings))
    }
}

pub(crate) fn stream(options: &Options, file: &File, output: &mut Output) -> Result<()> {
    let content = &file.entry.content;
    let layout = Layout::detect(&content.read_at(0, Layout::HEAD_SIZE)?)
        .ok_or_else(|| Error::malformed(0, "it has no sectors of video or sound"))?;
    let sectors = Sectors::new(content.slice(layout.start as u64..u64::MAX), layout.size);
    let size = layout.size.bytes();
    let whole = content.len() - sectors.blob.len() % size as u64;
    let tail = content.read_at(whole, size)?;
    // Tools that take a file off a disc may pad it to whole blocks.
    let is_padding =
        content.len().is_multiple_of(DATA_BYTES as u64) && tail.iter().all(|&it| it == 0);
    if !tail.is_empty() && !is_padding {
        let message = format!("it is cut: its last sector has {} of {size} bytes", tail.len());
        output.damage = Some(Error::new(ErrorKind::Malformed, message).at(whole));
    }

    let index = sectors.index(output)?;
    // A disc's directory vouches for a file's length, and movies are mastered with half a frame.
    if index.is_cut && file.entry.first_sector.is_none() {
        let error = Error::new(ErrorKind::Malformed, "it is cut in the middle of a frame");
        output.damage.get_or_insert(error.at(whole));
    }
    let count =
        index.movies.iter().map(|it| 1 + it.tracks.len()).sum::<usize>() + index.tracks.len();
    limits::check(count, limits::STREAMS, "movies and tracks")?;
    if count == 0 {
        return Err(output.damage.take().unwrap_or_else(|| nothing_found(&index)));
    }

    let is_alone = index.movies.len() + index.tracks.len() == 1;
    let mut document = StreamDocument::default();
    let mut failures = Vec::new();
    for (number, found) in (1..).zip(&index.movies) {
        let name = (!is_alone).then(|| format!("movie_{number}"));
        match convert_movie(options, &sectors, found, name.as_deref(), output) {
            Ok(movie) => document.movies.push(movie),
            Err(error) => failures.push(error.within(format_args!("movie {number}"))),
        }
    }
    for found in &index.tracks {
        let decoded = track::decode(&sectors, found, None);
        let name = (!is_alone).then(|| track_name(found, &index.tracks));
        let path = write(output, name.as_deref(), ".wav", decoded.wav()?);
        document.tracks.push(decoded.describe(output.link(&path), None));
    }
    output.damage = output.damage.take().or(failures.into_iter().next());
    output.write_json(&document);
    Ok(())
}

fn convert_movie(
    options: &Options,
    sectors: &Sectors,
    movie: &cartwheel_psx::stream::Movie,
    name: Option<&str>,
    output: &mut Output,
) -> Result<StreamMovie> {
    let speed = movie.speed();
    let decode = |it| track::decode(sectors, it, Some(speed));
    let decoded: Vec<_> = movie.tracks.iter().map(decode).collect();
    let files = movie::encode(sectors, movie, decoded.first(), options.movies, output)?;
    let mut keep = |suffix, blob: Option<Blob>| blob.map(|blob| write(output, name, suffix, blob));
    let (apng, avi) = (keep(".png", files.apng), keep(".avi", files.avi));
    let mut tracks = Vec::new();
    for (found, decoded) in movie.tracks.iter().zip(&decoded) {
        let own = (!tracks.is_empty()).then(|| track_name(found, &movie.tracks));
        let parts: Vec<&str> = name.into_iter().chain(own.as_deref()).collect();
        let name = (!parts.is_empty()).then(|| parts.join("_"));
        let path = write(output, name.as_deref(), ".wav", decoded.wav()?);
        let start = movie.lag(found) as f64 / f64::from(speed);
        tracks.push(decoded.describe(output.link(&path), Some(start)));
    }
    Ok(StreamMovie {
        width: movie.width,
        height: movie.height,
        frames: movie.frames.len(),
        seconds: movie.delays().into_iter().map(f64::from).sum::<f64>() / f64::from(speed),
        apng: apng.map(|path| output.link(&path)),
        avi: avi.map(|path| output.link(&path)),
        tracks,
    })
}

/// Writes beside the source or, under a name, into its folder.
fn write(output: &mut Output, name: Option<&str>, suffix: &str, blob: Blob) -> String {
    match name {
        Some(name) => output.write_member(&format!("{name}{suffix}"), blob),
        None => output.write(suffix, blob),
    }
}

fn track_name(track: &Track, all: &[Track]) -> String {
    let Track { file, channel, .. } = track;
    if all.iter().all(|other| other.file == *file) {
        format!("channel_{channel:02}")
    } else {
        format!("file_{file}_channel_{channel:02}")
    }
}

fn nothing_found(index: &Index) -> Error {
    let message = match index.lost_sound {
        0 => "it has no sound and no whole frame of standard video",
        _ => {
            "its sectors were cut to 2048 bytes, which loses part of the sound and how it is coded; \
            convert the raw image (.bin and .cue, or .chd) instead"
        }
    };
    Error::malformed(0, message)
}
