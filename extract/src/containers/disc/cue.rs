//! Finds a cue sheet's files, and cuts them into tracks.

use std::io::Seek;

use cartwheel_core::{Error, ErrorKind, Result, Warnings};
use cartwheel_library::Format;
use cartwheel_psx::cue::{CueFile, CueSheet, Index, TrackKind};
use cartwheel_psx::sector::RAW_BYTES;
use hound::{SampleFormat, WavReader, WavSpec};
use unicode_normalization::UnicodeNormalization;

use super::track::{Track, View};
use crate::{Blob, Entry};

/// Far more than 99 tracks with their titles need.
const LARGEST_SHEET: u64 = 256 << 10;

const CD_AUDIO: WavSpec = WavSpec {
    channels: 2,
    sample_rate: 44_100,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};

/// The sheet in `file`, which gets its format. One that is not named as a sheet must be
/// faultless, and is only looked for if `by_content` is set.
pub(crate) fn recognise(file: &mut Entry, by_content: bool) -> Option<CueSheet> {
    let is_named = file.name.to_lowercase().ends_with(".cue") && !file.name.starts_with("._");
    if !(is_named || by_content) || file.error.is_some() || file.stored.len() > LARGEST_SHEET {
        return None;
    }
    let (bytes, mut warnings) = (file.stored.read().ok()?, Warnings::new());
    let sheet = CueSheet::read(&bytes, &mut warnings).ok();
    // Games use the extension for binary files of their own.
    let is_sheet = if is_named {
        sheet.is_some() || !bytes.contains(&0) || bytes.starts_with(b"\xFF\xFE")
    } else {
        sheet.is_some() && warnings.is_empty()
    };
    is_sheet.then(|| file.format = Format::Cue).and(sheet)
}

/// Gives each sheet among `files` those that it names, and marks these as taken.
pub(crate) fn bind_all(mut files: Vec<(String, &mut Entry)>) {
    for position in 0..files.len() {
        let Some(sheet) = recognise(files[position].1, false) else { continue };
        let path = &files[position].0;
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let in_reach = files.iter().enumerate().filter_map(|(place, (path, file))| {
            Some((place, (path.strip_prefix(folder)?.to_owned(), Entry::clone(file))))
        });
        let (places, nearby): (Vec<usize>, Vec<_>) = in_reach.unzip();
        for taken in bind(files[position].1, &sheet, &nearby) {
            files[places[taken]].1.is_track_file = true;
        }
    }
}

/// Gives `cue` its files, from those `nearby`: in its own folder or below, with their paths from
/// there. Nothing else is ever looked at. Returns the positions of those taken.
pub(crate) fn bind(cue: &mut Entry, sheet: &CueSheet, nearby: &[(String, Entry)]) -> Vec<usize> {
    let mut taken = Vec::new();
    cue.track_files.clear();
    for CueFile { name, .. } in &sheet.files {
        let found = find(name, nearby).or_else(|| {
            let found = find_renamed(name, &cue.name, sheet.files.len(), nearby)?;
            cue.warnings.push(format!("there is no {name}, so {} was read", nearby[found].0));
            Some(found)
        });
        let found = found.filter(|&found| nearby[found].0 != cue.name);
        cue.track_files.push(match found.map(|found| &nearby[found].1) {
            Some(file) => file.error.clone().map_or(Ok(file.stored.clone()), Err),
            None => {
                let message = format!("the sheet names \"{name}\", which is not in its folder");
                Err(Error::new(ErrorKind::Io, message))
            }
        });
        taken.extend(found);
    }
    taken
}

/// The one file that `name` means, by the strictest comparison that finds any.
fn find(name: &str, nearby: &[(String, Entry)]) -> Option<usize> {
    let written = name.replace('\\', "/");
    let written = written.trim_start_matches("./");
    let base = |path: &str| folded(path.rsplit('/').next().unwrap_or(path));
    let ascii = |text: String| text.replace(|c: char| !c.is_ascii(), "");
    let (whole, name) = (folded(written), base(written));
    // A sheet that is not in Unicode loses its accents when it is read.
    let skeleton = name.contains(char::REPLACEMENT_CHARACTER).then(|| ascii(name.clone()));
    let comparisons: [&dyn Fn(&str) -> bool; 5] = [
        &|path| path == written,
        &|path| folded(path) == whole,
        &|path| folded(path) == name,
        &|path| base(path) == name,
        &|path| skeleton.as_ref().is_some_and(|skeleton| ascii(base(path)) == *skeleton),
    ];
    comparisons.into_iter().find_map(|is_meant| {
        let mut found = (0..nearby.len()).filter(|&position| is_meant(&nearby[position].0));
        found.next().filter(|_| found.next().is_none())
    })
}

/// People rename a sheet and its files together, and leave its text as it was.
fn find_renamed(name: &str, cue: &str, count: usize, nearby: &[(String, Entry)]) -> Option<usize> {
    let (stem, _) = cue.rsplit_once('.')?;
    let endings = match name.to_ascii_lowercase().rfind(" (track ") {
        Some(start) if count > 1 => vec![&name[start..]],
        _ if count == 1 => vec![".bin", ".img", ".iso"],
        _ => Vec::new(),
    };
    let names = endings.into_iter().map(|ending| folded(&format!("{stem}{ending}")));
    names.into_iter().find_map(|name| nearby.iter().position(|(path, _)| folded(path) == name))
}

fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

pub(super) fn tracks(cue: &mut Entry) -> Result<Vec<Track>> {
    let sheet = CueSheet::read(&cue.content.read()?, &mut cue.warnings)?;
    let files: Vec<_> = sheet
        .files
        .iter()
        .zip(&cue.track_files)
        .map(|(file, found)| found.clone().and_then(|bytes| samples_or_sectors(file, bytes)))
        .collect();
    if let Some(Err(error)) = files.iter().find(|file| file.is_err()) {
        if files.iter().all(Result::is_err) {
            return Err(error.clone());
        }
        cue.error.get_or_insert(error.clone());
    }

    // Each index begins a stretch that runs to the next one in its file.
    let indices =
        sheet.tracks.iter().flat_map(|track| track.pregap.into_iter().chain([track.start]));
    let mut ends = indices.skip(1);
    let (mut file, mut offset, mut lba) = (None, 0, 0_u32);
    let mut tracks: Vec<Track> = Vec::new();
    for listed in &sheet.tracks {
        let stride = listed.kind.sector_bytes() as u64;
        let mut stretch = |start: Index| {
            if file.replace(start.file) != Some(start.file) {
                offset = u64::from(start.sector) * stride;
            }
            let end = ends.next().filter(|end| end.file == start.file);
            let length = end.map(|end| u64::from(end.sector - start.sector) * stride);
            let from = offset;
            offset += length.unwrap_or(0);
            let (whole, is_wave) = match files.get(start.file) {
                Some(Ok(found)) => found,
                Some(Err(error)) => return (Blob::default(), Some(error.clone())),
                None => return (Blob::default(), None),
            };
            let bytes = whole.slice(from..length.map_or(u64::MAX, |length| from + length));
            let is_ragged =
                listed.kind == TrackKind::Audio && !is_wave && bytes.len() % stride != 0;
            let is_cut =
                length.map_or(bytes.is_empty() || is_ragged, |length| bytes.len() < length);
            let name = &sheet.files[start.file].name;
            let cut = format!("it is cut: {name} ends before track {} does", listed.number);
            let loss = is_cut.then(|| Error::malformed(bytes.len() as usize, cut));
            let is_swapped =
                listed.kind == TrackKind::Audio && sheet.files[start.file].is_big_endian;
            (if is_swapped { View::Swapped.of(bytes, RAW_BYTES) } else { bytes }, loss)
        };
        let pregap = listed.pregap.map(|start| stretch(start).0).unwrap_or_default();
        let (bytes, loss) = stretch(listed.start);
        if let Some(previous) = tracks.last() {
            // A file may start with a pregap that no index marks.
            let is_first_in_file = sheet.tracks[tracks.len() - 1].start.file != listed.start.file;
            let is_marked = listed.pregap.is_some_and(|pregap| pregap.file == listed.start.file);
            let unmarked = if is_first_in_file && !is_marked { listed.start.sector } else { 0 };
            let gaps = [listed.unstored_gap, (pregap.len() / stride) as u32, unmarked];
            lba =
                gaps.into_iter().fold(lba.saturating_add(previous.sectors()), u32::saturating_add);
        }
        tracks.push(Track { pregap, loss, ..Track::new(listed.number, listed.kind, lba, bytes) });
    }
    Ok(tracks)
}

/// The part of a file that the sheet's indices count in, and whether that was a WAV file's.
fn samples_or_sectors(file: &CueFile, bytes: Blob) -> Result<(Blob, bool)> {
    let name = file.name.to_lowercase();
    let refusal = |why: &str| {
        let advice =
            "convert it to a 16-bit stereo WAV file at 44,100 Hz, and name that in the sheet";
        Error::new(ErrorKind::Unsupported, format!("{} {why}; {advice}", file.name))
    };
    let packed = [".mp3", ".flac", ".ape", ".ogg", ".aif", ".aiff", ".wv"];
    if packed.iter().any(|extension| name.ends_with(extension)) {
        return Err(refusal("is in a sound format that Cartwheel does not read"));
    }
    if *bytes.read_at(0, 4)? != *b"RIFF" {
        return Ok((bytes, false));
    }
    let wave = WavReader::new(bytes.reader()).ok().filter(|wave| wave.spec() == CD_AUDIO);
    let wave = wave.ok_or_else(|| refusal("does not hold CD audio"))?;
    let length = 2 * u64::from(wave.len());
    let start = wave.into_inner().stream_position()?;
    if bytes.len() < start + length {
        return Err(Error::malformed(bytes.len() as usize, format!("{} is cut", file.name)));
    }
    Ok((bytes.slice(start..start + length), true))
}
