//! Cue sheets: which tracks a disc has, and where each lies in the image's files.

use std::fmt::Write;

use cartwheel_core::{Error, ErrorKind, Result, Warnings};
use nom::character::complete::{char, u8, u16};
use nom::combinator::all_consuming;
use nom::{IResult, Parser};

use crate::sector::{PER_SECOND, SectorSize};

/// The most tracks that a disc can have.
pub const MOST_TRACKS: usize = 99;

const QUOTES: [char; 6] = ['"', '“', '”', '\'', '‘', '’'];
const FILE_TYPES: [&str; 6] = ["BINARY", "MOTOROLA", "WAVE", "AIFF", "MP3", "FLAC"];
const IGNORED: [&str; 8] =
    ["REM", "CATALOG", "CDTEXTFILE", "FLAGS", "ISRC", "PERFORMER", "SONGWRITER", "TITLE"];

/// What a track holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrackKind {
    /// Sixteen-bit stereo sound at 44,100 Hz.
    Audio,
    /// Data, in sectors of this size.
    Data(SectorSize),
}

impl TrackKind {
    /// Bytes in one of its sectors.
    pub fn sector_bytes(self) -> usize {
        match self {
            Self::Audio => SectorSize::Raw.bytes(),
            Self::Data(size) => size.bytes(),
        }
    }
}

/// A file that a sheet names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CueFile {
    /// Its name as written, which may include folders.
    pub name: String,
    /// Whether its samples have their high byte first.
    pub is_big_endian: bool,
}

/// A place in one of a sheet's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Index {
    /// The file's position in the sheet.
    pub file: usize,
    /// Sectors from the file's start.
    pub sector: u32,
}

/// One track.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CueTrack {
    /// Its number, from 1.
    pub number: u8,
    /// What it holds.
    pub kind: TrackKind,
    /// Sectors before it that no file stores.
    pub unstored_gap: u32,
    /// Where its pregap starts, if a file stores one.
    pub pregap: Option<Index>,
    /// Where it starts.
    pub start: Index,
}

/// A cue sheet.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CueSheet {
    /// Its files, in order.
    pub files: Vec<CueFile>,
    /// Its tracks, whose indices never go backwards.
    pub tracks: Vec<CueTrack>,
}

impl CueSheet {
    /// Reads a sheet. Errors name their line.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let mut reading = Reading::default();
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let line = line.trim_matches(|c: char| c.is_whitespace() || c.is_control());
            let understood = reading.line(line).map_err(|e| e.within(format!("line {number}")))?;
            if !understood {
                warnings.push(format!("line {number} is no cue command, and was passed over"));
            }
        }
        reading.expect_track_started()?;
        if reading.sheet.tracks.is_empty() {
            return Err(fault("it lists no track"));
        }
        Ok(reading.sheet)
    }

    /// The sheet as text. Data tracks of whole sectors are given as Mode 2.
    pub fn write(&self) -> Result<Vec<u8>> {
        let (mut text, mut current) = (String::new(), None);
        for track in &self.tracks {
            let mode = match track.kind {
                TrackKind::Audio => "AUDIO",
                TrackKind::Data(SectorSize::Data) => "MODE1/2048",
                TrackKind::Data(SectorSize::Mode2) => "MODE2/2336",
                TrackKind::Data(SectorSize::Raw) => "MODE2/2352",
            };
            let mut heading = format!("  TRACK {:02} {mode}\r\n", track.number);
            if track.unstored_gap > 0 {
                heading += &format!("    PREGAP {}\r\n", time(track.unstored_gap));
            }
            for (number, index) in [track.pregap, Some(track.start)].into_iter().enumerate() {
                let Some(Index { file, sector }) = index else { continue };
                if current.replace(file) != Some(file) {
                    let file = self.files.get(file).filter(|f| !f.name.contains(['"', '\r', '\n']));
                    let file =
                        file.ok_or_else(|| Error::invalid_value("a track has no fit name"))?;
                    let kind = if file.is_big_endian { "MOTOROLA" } else { "BINARY" };
                    write!(text, "FILE \"{}\" {kind}\r\n", file.name).ok();
                }
                text += &std::mem::take(&mut heading);
                write!(text, "    INDEX {number:02} {}\r\n", time(sector)).ok();
            }
        }
        Ok(text.into_bytes())
    }
}

/// A sheet that is being read.
#[derive(Default)]
struct Reading {
    sheet: CueSheet,
    /// The number and kind of a track that has not yet had its `INDEX 01`.
    pending: Option<(u8, TrackKind)>,
    pregap: Option<Index>,
    gap: u32,
    last: Option<Index>,
}

impl Reading {
    /// Takes in a line, and says whether it meant anything.
    fn line(&mut self, line: &str) -> Result<bool> {
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut words = rest.split_whitespace();
        let mut word = || words.next().unwrap_or("");
        match command.to_ascii_uppercase().as_str() {
            "FILE" if self.sheet.files.len() > MOST_TRACKS => {
                return Err(fault("there are more files than a disc has tracks"));
            }
            "FILE" => self.sheet.files.push(file(rest.trim())),
            "TRACK" if self.sheet.tracks.len() == MOST_TRACKS => {
                return Err(fault("a disc has at most 99 tracks"));
            }
            "TRACK" => {
                self.expect_track_started()?;
                self.pending = Some((number(word())?, kind(word())?));
            }
            "INDEX" => self.index(number(word())?, sectors(word())?)?,
            "PREGAP" | "POSTGAP" => self.gap = self.gap.saturating_add(sectors(word())?),
            other => {
                let is_comment = [";", "//", "#"].iter().any(|mark| other.starts_with(mark));
                return Ok(other.is_empty() || is_comment || IGNORED.contains(&other));
            }
        }
        Ok(true)
    }

    fn index(&mut self, number: u8, sector: u32) -> Result<()> {
        // Later indices only mark places within a track.
        if number > 1 {
            return Ok(());
        }
        let file = self.sheet.files.len().checked_sub(1);
        let index = Index { file: file.ok_or_else(|| fault("FILE should come first"))?, sector };
        let (track, kind) = self.pending.ok_or_else(|| fault("TRACK should come before INDEX"))?;
        if self.last.replace(index).is_some_and(|last| index < last) {
            return Err(fault("this index lies before the one above it"));
        }
        if number == 0 {
            self.pregap = Some(index);
        } else {
            let (unstored_gap, pregap) = (std::mem::take(&mut self.gap), self.pregap.take());
            self.sheet.tracks.push(CueTrack {
                number: track,
                kind,
                unstored_gap,
                pregap,
                start: index,
            });
            self.pending = None;
        }
        Ok(())
    }

    fn expect_track_started(&self) -> Result<()> {
        self.pending.map_or(Ok(()), |(n, _)| Err(fault(format!("track {n} has no INDEX 01"))))
    }
}

fn fault(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, message)
}

/// People leave out the quotes, even around a name with spaces, and the type.
fn file(text: &str) -> CueFile {
    let is_type = |word: &str| FILE_TYPES.iter().any(|name| name.eq_ignore_ascii_case(word));
    let typed = text.rsplit_once(char::is_whitespace).filter(|(_, word)| is_type(word));
    let (name, kind) = typed.map_or((text, ""), |(name, kind)| (name.trim_end(), kind));
    let quoted = name.strip_prefix(QUOTES).and_then(|rest| rest.rsplit_once(QUOTES));
    let name = quoted.map_or(name, |(name, _)| name).to_owned();
    CueFile { name, is_big_endian: kind.eq_ignore_ascii_case("MOTOROLA") }
}

fn number(word: &str) -> Result<u8> {
    word.parse().map_err(|_| fault(format!("{word:?} should be a number, such as 01")))
}

fn kind(word: &str) -> Result<TrackKind> {
    Ok(match word.to_ascii_uppercase().as_str() {
        "AUDIO" => TrackKind::Audio,
        "MODE1/2048" | "MODE2/2048" => TrackKind::Data(SectorSize::Data),
        "MODE2/2336" | "CDI/2336" => TrackKind::Data(SectorSize::Mode2),
        "MODE1/2352" | "MODE2/2352" | "CDI/2352" => TrackKind::Data(SectorSize::Raw),
        _ => return Err(fault(format!("{word:?} should be AUDIO or a mode, such as MODE2/2352"))),
    })
}

fn sectors(word: &str) -> Result<u32> {
    let parsed: IResult<_, _, ()> = all_consuming((u16, char(':'), u8, char(':'), u8)).parse(word);
    match parsed {
        Ok((_, (minutes, _, seconds @ ..60, _, frames @ ..75))) => {
            Ok((u32::from(minutes) * 60 + u32::from(seconds)) * PER_SECOND + u32::from(frames))
        }
        _ => Err(fault(format!("{word:?} should be minutes, seconds and frames, as in 00:02:74"))),
    }
}

fn time(sectors: u32) -> String {
    let seconds = sectors / PER_SECOND;
    format!("{:02}:{:02}:{:02}", seconds / 60, seconds % 60, sectors % PER_SECOND)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "FILE \"Pokémon's (1).bin\" BINARY\r\n  TRACK 01 MODE2/2352\r\n    \
        INDEX 01 00:00:00\r\n  TRACK 02 AUDIO\r\n    PREGAP 00:02:00\r\n    INDEX 00 01:02:03\r\n\
        FILE \"b.bin\" MOTOROLA\r\n    INDEX 01 00:00:00\r\n";

    fn read(bytes: impl AsRef<[u8]>) -> Result<CueSheet> {
        let mut warnings = Warnings::new();
        CueSheet::read(bytes.as_ref(), &mut warnings).inspect(|_| assert!(warnings.is_empty()))
    }

    #[test]
    fn a_pregap_may_lie_in_the_file_before() {
        let sheet = read(CLEAN).unwrap();
        let (pregap, start) = (Some(Index { file: 0, sector: 4653 }), Index { file: 1, sector: 0 });
        let track =
            CueTrack { number: 2, kind: TrackKind::Audio, unstored_gap: 150, pregap, start };
        assert_eq!(sheet.tracks[1], track);
        assert_eq!(sheet.files[0].name, "Pokémon's (1).bin");
        assert_eq!(sheet.write().unwrap(), CLEAN.as_bytes());
    }

    #[test]
    fn sheets_as_people_save_them_read_alike() {
        let wide: Vec<u8> =
            format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            format!("\u{feff}REM a \"FILE\"\n; b\nTITLE \"c\"\n\n{CLEAN}\x1a"),
            CLEAN.replace("\r\n", "\r"),
            CLEAN.replace('"', ""),
            CLEAN.replace(" \"", "\t“").replace("\" ", "”  "),
            CLEAN.replace("TRACK 0", "track ").replace("MODE", "mode").replace(" BINARY", ""),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
            assert_eq!(read(bytes), read(CLEAN));
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (from, to, message) in [
            ("01:02:03", "01:02:75", "line 6: \"01:02:75\" should be minutes"),
            ("AUDIO", "AUDI", "line 4: \"AUDI\" should be AUDIO"),
            ("INDEX 01", "REM", "line 4: track 1 has no INDEX 01"),
            ("FILE \"b.bin\"", "REM", "line 8: this index lies before"),
        ] {
            let error = read(CLEAN.replace(from, to)).unwrap_err();
            assert!(error.message().starts_with(message), "{error}");
        }
    }
}
