//! Finds the movies and sound tracks among a stream's sectors.

use std::collections::BTreeMap;

use cartwheel_core::Warnings;

use super::DOUBLE_SPEED;
use super::chunk::{self, Chunk};
use crate::sector::{PER_SECOND, Sector, Subheader};
use crate::xa::{self, Coding};

/// What a stream holds. Sectors are numbered from its start.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Index {
    /// The movies, in the order in which they start.
    pub movies: Vec<Movie>,
    /// The sound that goes with no movie, by file number and channel.
    pub tracks: Vec<Track>,
    /// How many sectors of sound were cut to 2048 bytes, which leaves nothing to decode.
    pub lost_sound: usize,
    /// Whether it stops in the middle of a frame, with no mark that the file ends there.
    pub is_cut: bool,
}

/// Sectors of sound with one file number, channel and coding.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// The XA file number.
    pub file: u8,
    /// The XA channel.
    pub channel: u8,
    /// How the sound is coded.
    pub coding: Coding,
    /// At least one sector, in order.
    pub sectors: Vec<u32>,
    /// Those of them that are marked as the end of a clip.
    pub ends: Vec<u32>,
}

/// A picture whose sectors are all there.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The number that it gives itself.
    pub number: u32,
    /// The sectors, in the order of their [data](super::video_data).
    pub sectors: Vec<u32>,
    /// The sector with which it starts to arrive.
    pub first: u32,
    /// The sector with which it is complete, and is shown.
    pub due: u32,
}

/// Frames of one size, with rising numbers.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Movie {
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
    /// At least one frame.
    pub frames: Vec<Frame>,
    /// The sound that plays with it. There may be a choice, as of languages.
    pub tracks: Vec<Track>,
    source: Source,
}

impl Movie {
    /// For how many sectors each frame shows. The last shows for the mean of the others.
    pub fn delays(&self) -> Vec<u32> {
        let mut delays: Vec<u32> = self.frames.windows(2).map(|it| it[1].due - it[0].due).collect();
        let (sum, count) = (delays.iter().sum::<u32>(), delays.len() as u32);
        let alone = self.frames[0].due - self.frames[0].first + 1;
        delays.push((sum + count / 2).checked_div(count).unwrap_or(alone));
        delays
    }

    /// The sectors that pass in a second. No header says so, but sound has to arrive as fast as it plays.
    pub fn speed(&self) -> u32 {
        let by_sound = |track: &Track| {
            let mut strides: Vec<u32> = track.sectors.windows(2).map(|it| it[1] - it[0]).collect();
            strides.sort_unstable();
            let stride = u64::from(*strides.get(strides.len().checked_sub(1)? / 2)?);
            u32::try_from(stride * u64::from(DOUBLE_SPEED) / track.coding.interleave() as u64).ok()
        };
        let speed = self.tracks.first().and_then(by_sound);
        speed.filter(|speed| (PER_SECOND..DOUBLE_SPEED).contains(speed)).unwrap_or(DOUBLE_SPEED)
    }

    /// The sectors by which a track starts after the first frame, or before it if negative.
    /// Within one turn of the interleave, the two were made to start together.
    pub fn lag(&self, track: &Track) -> i64 {
        let lag = i64::from(track.sectors[0]) - i64::from(self.frames[0].first);
        let turn =
            track.coding.interleave() as i64 * i64::from(self.speed()) / i64::from(DOUBLE_SPEED);
        lag / turn * turn
    }
}

/// The file number, channel and kind that the sectors of one movie share.
type Source = (u8, u8, u16);

/// A frame whose sectors are still arriving.
#[derive(Debug)]
struct Partial {
    chunk: Chunk,
    first: u32,
    sectors: BTreeMap<u16, u32>,
}

/// Sectors that were not decoded: how many, and the first.
#[derive(Debug, Default)]
struct Tally(usize, u32);

impl Tally {
    fn add(&mut self, sector: u32) {
        *self = Self(self.0 + 1, if self.0 == 0 { sector } else { self.1 });
    }
}

/// Builds an [`Index`] from a stream's sectors.
#[derive(Debug, Default)]
pub struct Indexer {
    position: u32,
    is_at_end_mark: bool,
    movies: BTreeMap<Source, Vec<Movie>>,
    partial: BTreeMap<Source, Partial>,
    tracks: BTreeMap<(u8, u8, Coding), Track>,
    lost_sound: Tally,
    unmarked_sound: Tally,
    odd_video: Tally,
    data: Tally,
    warnings: Warnings,
}

impl Indexer {
    /// Takes the next sector.
    pub fn push(&mut self, sector: Sector) {
        let at = self.position;
        self.position = at.saturating_add(1);
        let subheader = sector.subheader.unwrap_or_default();
        self.is_at_end_mark = subheader.submode.end_of_file();
        if sector.is_sound() {
            self.push_sound(subheader, at);
        } else if let Some(chunk) = Chunk::read(sector.payload) {
            self.push_video((subheader.file, subheader.channel, chunk.kind), chunk, at);
        } else if sector.payload.starts_with(&chunk::MAGIC) || subheader.submode.video() {
            self.odd_video.add(at);
        } else if xa::looks_like_sound(sector.payload) {
            let is_whole = sector.subheader.is_some();
            if is_whole { &mut self.unmarked_sound } else { &mut self.lost_sound }.add(at);
        } else if sector.payload.iter().fold(0, |all, byte| all | byte) != 0 {
            self.data.add(at);
        }
    }

    fn push_sound(&mut self, Subheader { file, channel, submode, coding }: Subheader, at: u32) {
        let coding = Coding::from_bits(coding).without_spare_bits();
        let new = || Track { file, channel, coding, sectors: Vec::new(), ends: Vec::new() };
        let track = self.tracks.entry((file, channel, coding)).or_insert_with(new);
        track.sectors.push(at);
        if submode.end_of_file() {
            track.ends.push(at);
        }
    }

    fn push_video(&mut self, source: Source, chunk: Chunk, at: u32) {
        let identity = |it: &Chunk| (it.frame, it.count, it.size);
        let mut partial = match self.partial.remove(&source) {
            Some(partial) if identity(&partial.chunk) == identity(&chunk) => partial,
            other => {
                other.inspect(|partial| self.report(partial));
                Partial { chunk, first: at, sectors: BTreeMap::new() }
            }
        };
        partial.sectors.insert(chunk.number, at);
        if partial.sectors.len() < chunk.count.into() {
            self.partial.insert(source, partial);
            return;
        }
        let sectors = partial.sectors.into_values().collect();
        let frame = Frame { number: chunk.frame, sectors, first: partial.first, due: at };
        let [width, height] = chunk.size.map(usize::from);
        let movies = self.movies.entry(source).or_default();
        let last_number = |movie: &Movie| movie.frames[movie.frames.len() - 1].number;
        match movies.last_mut() {
            Some(it)
                if (it.width, it.height) == (width, height) && last_number(it) <= frame.number =>
            {
                it.frames.push(frame);
            }
            _ => movies.push(Movie {
                width,
                height,
                frames: vec![frame],
                tracks: Vec::new(),
                source,
            }),
        }
    }

    fn report(&mut self, Partial { chunk, .. }: &Partial) {
        let (number, count) = (chunk.frame, chunk.count);
        self.warnings
            .push(format!("frame {number} lacks some of its {count} sectors, and is left out"));
    }

    /// What was found. Whatever will not be decoded is reported.
    pub fn finish(mut self, warnings: &mut Warnings) -> Index {
        let awaits_more = |it: &Partial| it.sectors.keys().copied().eq(0..it.sectors.len() as u16);
        let is_cut = !self.is_at_end_mark && self.partial.values().any(awaits_more);
        std::mem::take(&mut self.partial).values().for_each(|partial| self.report(partial));
        let tallies = [
            (
                &self.lost_sound,
                "sound that was cut to 2048 bytes; use a raw image (.bin and .cue, or .chd)",
            ),
            (&self.unmarked_sound, "what looks like sound, but is not marked as such"),
            (&self.odd_video, "what looks like video, but is damaged or of a game's own kind"),
            (&self.data, "data that is neither video nor sound"),
        ];
        for (&Tally(count, first), what) in tallies.into_iter().filter(|(tally, _)| tally.0 > 0) {
            warnings.push(format!(
                "{count} of its sectors, from {first} on, were not decoded: they hold {what}"
            ));
        }
        warnings.extend(self.warnings.into_vec());

        let mut movies: Vec<Movie> = self.movies.into_values().flatten().collect();
        movies.sort_by_key(|movie| movie.frames[0].first);
        for pair in movies.iter().flat_map(|movie| movie.frames.windows(2)) {
            if pair[1].number - pair[0].number > 1 {
                let (before, after) = (pair[0].number, pair[1].number);
                warnings.push(format!(
                    "frame {before} is followed by frame {after}, and shows until then"
                ));
            }
        }
        let mut tracks: Vec<Track> = self.tracks.into_values().collect();
        share_out(&mut tracks, &mut movies);
        Index { movies, tracks, lost_sound: self.lost_sound.0, is_cut }
    }
}

/// Gives each sector of sound to the movie that plays when it arrives. Where movies differ in
/// file number or channel, one that shares the track's is preferred.
fn share_out(tracks: &mut Vec<Track>, movies: &mut [Movie]) {
    tracks.retain(|track| {
        let kinship =
            |movie: &Movie| (movie.source.0 == track.file, movie.source.1 == track.channel);
        let Some(closest) = movies.iter().map(kinship).max() else { return true };
        let mut owners: Vec<&mut Movie> =
            movies.iter_mut().filter(|it| kinship(it) == closest).collect();
        // Of movies that run side by side, the first takes the sound.
        owners.dedup_by(|later, first| {
            later.frames[0].first < first.frames[first.frames.len() - 1].due
        });
        let mut sectors = &track.sectors[..];
        for (number, owner) in owners.into_iter().enumerate().rev() {
            // A movie's first sound may come just before its first frame.
            let start = if number == 0 { 0 } else { owner.frames[0].first - 1 };
            let (earlier, own) = sectors.split_at(sectors.partition_point(|&at| at < start));
            if !own.is_empty() {
                let ends = own.iter().copied().filter(|at| track.ends.binary_search(at).is_ok());
                owner.tracks.push(Track { sectors: own.to_vec(), ends: ends.collect(), ..*track });
            }
            sectors = earlier;
        }
        false
    });
    // The fullest track leads, so that a sector with a damaged subheader cannot.
    for movie in movies {
        let most = movie.tracks.iter().map(|track| track.sectors.len()).max().unwrap_or(0);
        movie.tracks.sort_by_key(|track| 2 * track.sectors.len() < most);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sector::Submode;

    /// Chunk `number` of two, of a frame of 320×240.
    fn video(stream: u8, frame: u8, number: u8) -> (u8, Vec<u8>) {
        let header = [0x60, 1, 1, 0x80 | stream << 2, number, 0, 2, 0, frame, 0, 0, 0, 0, 0, 0, 0];
        (0x48, [&header[..], &[0x40, 1, 0xF0, 0], &[0; 2028]].concat())
    }

    fn sound() -> (u8, Vec<u8>) {
        (0x64, vec![0; 2324])
    }

    fn index(sectors: &[(u8, Vec<u8>)]) -> (Index, Vec<String>) {
        let (mut indexer, mut warnings) = (Indexer::default(), Warnings::new());
        for (submode, payload) in sectors {
            let submode = Submode::from_bits(*submode);
            let subheader = Some(Subheader { file: 1, channel: 1, submode, coding: 1 });
            indexer.push(Sector { subheader, payload });
        }
        (indexer.finish(&mut warnings), warnings.into_vec())
    }

    #[test]
    fn interleaved_movies_are_told_apart_by_their_kind() {
        let places = (0..8).map(|at| video(at % 2, 1 + at / 4, at / 2 % 2));
        let (index, warnings) = index(&places.collect::<Vec<_>>());
        assert_eq!((index.movies.len(), warnings.len()), (2, 0));
        assert_eq!(index.movies[1].frames[1].sectors, [5, 7]);
        assert_eq!((index.movies[1].width, index.movies[1].delays()), (320, vec![4, 4]));
    }

    #[test]
    fn movies_end_to_end_each_get_their_sound_and_speed() {
        let frame =
            |number| [sound(), video(0, number, 0), video(0, number, 1), (0, vec![0; 2048])];
        let (index, _) = index(&[1, 2, 3, 1, 2].map(frame).concat());
        let sounds: Vec<_> = index.movies.iter().map(|it| it.tracks[0].sectors.clone()).collect();
        assert_eq!(sounds, [vec![0, 4, 8], vec![12, 16]]);
        let second = &index.movies[1];
        assert_eq!((second.speed(), second.lag(&second.tracks[0])), (75, 0));
    }

    #[test]
    fn a_lost_sector_costs_its_frame_and_is_reported() {
        let mut sectors: Vec<_> = (0..6).map(|at| video(0, 1 + at / 2, at % 2)).collect();
        sectors[3].1[3] = 0;
        let (index, warnings) = index(&sectors);
        assert_eq!(index.movies[0].delays(), [4, 4]);
        assert!(warnings[0].starts_with("1 of its sectors, from 3 on"), "{warnings:?}");
        assert!(warnings[1].starts_with("frame 2 lacks"), "{warnings:?}");
    }
}
