//! SEQ and SEP: one song, or several, as a single track of MIDI-like events.

use binrw::Endian;
use cartwheel_core::{Error, Reader, Result, Warnings, Writer, limits, narrow};

/// The first bytes of a SEQ or SEP.
pub const MAGIC: &[u8; 4] = b"pQES";

/// The controller that marks loops, with [`LOOP_START`] and [`LOOP_END`].
pub const LOOP_CONTROLLER: u8 = 99;
/// The value that marks a loop's start.
pub const LOOP_START: u8 = 20;
/// The value that marks a loop's end.
pub const LOOP_END: u8 = 30;
/// The controller that, after a loop's start, says how often it plays. 0 and 127 are for ever.
pub const LOOP_COUNT_CONTROLLER: u8 = 6;

const SEQ_VERSION: u32 = 1;
const SEP_SONG_HEAD_SIZE: usize = 13;
const META: u8 = 0xFF;
const TEMPO: u8 = 0x51;
const END: u8 = 0x2F;
const BEND_CENTRE: i16 = 0x2000;

/// A piece of music.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Song {
    /// Ticks in a quarter note.
    pub ticks_per_quarter: u16,
    /// Microseconds in a quarter note, at the start.
    pub tempo: u32,
    /// The beats in a bar, and the power of two of the beat's note.
    pub time_signature: [u8; 2],
    /// What happens, by rising tick.
    pub events: Vec<(u32, Event)>,
    /// The tick at which it ends.
    pub length: u32,
}

/// Something that a song does. The first field of all but `Tempo` is the channel, from 0 to 15.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Strikes a key with a velocity, or releases it if that is 0.
    Note(u8, u8, u8),
    /// Sets a controller to a value.
    Controller(u8, u8, u8),
    /// Chooses a program of the bank.
    Program(u8, u8),
    /// Bends the pitch, from −8192 to 8191.
    PitchBend(u8, i16),
    /// Sets the microseconds in a quarter note.
    Tempo(u32),
}

/// How tools differ over meta events.
#[derive(Clone, Copy)]
struct Dialect {
    has_lengths: bool,
    meta_is_running_status: bool,
}

const SONY: Dialect = Dialect { has_lengths: false, meta_is_running_status: true };
const MIDI: Dialect = Dialect { has_lengths: true, meta_is_running_status: false };
const DIALECTS: [Dialect; 3] = [MIDI, SONY, Dialect { has_lengths: false, ..MIDI }];

/// Whether a file that starts with [`MAGIC`] is a SEP rather than a SEQ.
pub fn is_sep(head: &[u8]) -> bool {
    // A SEP whose first song is number 1 starts like a SEQ, but has a length where events would be.
    matches!(
        head,
        [_, _, _, _, 0, 0, 0, 0 | 2.., ..]
            | [_, _, _, _, 0, 0, _, _, _, _, _, _, _, _, _, 0, 0, ..]
    )
}

impl Song {
    /// Reads a SEQ file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes).with_endian(Endian::Big);
        reader.expect(MAGIC, "the magic")?;
        reader.skip(4, "the version")?;
        Self::read_head(&mut reader)?.with_events(reader, warnings)
    }

    /// The bytes of a SEQ file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut file = Writer::with_endian(Endian::Big);
        self.write_head(file.bytes(MAGIC).put(SEQ_VERSION))?;
        file.bytes(&self.write_events()?);
        Ok(file.finish())
    }

    fn read_head(reader: &mut Reader) -> Result<Self> {
        let start = *reader;
        let (ticks_per_quarter, tempo) = (reader.u16("the resolution")?, read_tempo(reader)?);
        if ticks_per_quarter == 0 {
            return Err(start.malformed("a quarter note has no ticks"));
        }
        let time_signature = reader.array("the time signature")?;
        Ok(Self { ticks_per_quarter, tempo, time_signature, events: Vec::new(), length: 0 })
    }

    /// Takes the dialect under which the events end with the data. The wrong one can do so too,
    /// but only by taking other bytes for waits, so the shortest song wins.
    fn with_events(self, events: Reader, warnings: &mut Warnings) -> Result<Self> {
        let read = |dialect| -> Result<(bool, Self)> {
            let (mut song, mut reader) = (self.clone(), events);
            song.read_events(&mut reader, dialect)?;
            Ok((reader.rest().iter().any(|&byte| byte != 0), song))
        };
        let readings = DIALECTS.into_iter().flat_map(read);
        let best = readings.min_by_key(|(has_rest, song)| (*has_rest, song.length));
        let (has_rest, song) = best.map_or_else(|| read(SONY), Ok)?;
        if has_rest {
            warnings.push("other data follows the end of a song");
        }
        Ok(song)
    }

    fn read_events(&mut self, reader: &mut Reader, dialect: Dialect) -> Result<()> {
        let mut running = None;
        loop {
            limits::check(self.events.len(), limits::SONG_EVENTS, "events")?;
            let tick = self.length.checked_add(read_number(reader)?);
            self.length = tick.ok_or_else(|| reader.malformed("the song is too long"))?;
            let start = *reader;
            let status = match reader.rest().first() {
                Some(0..0x80) => {
                    running.ok_or_else(|| start.malformed("an event has no status"))?
                }
                _ => reader.u8("an event, or the song's end,")?,
            };
            if status != META || dialect.meta_is_running_status {
                running = Some(status);
            }
            let mut data = || match reader.u8("an event's data")? {
                byte @ 0..0x80 => Ok(byte),
                byte => Err(start.malformed(format!("event {status:#x} has the data {byte:#x}"))),
            };
            let (channel, first) = (status & 15, data()?);
            let event = match (status >> 4, first) {
                (0x8, key) => data().map(|_| Event::Note(channel, key, 0))?,
                (0x9, key) => Event::Note(channel, key, data()?),
                (0xB, number) => Event::Controller(channel, number, data()?),
                (0xC, program) => Event::Program(channel, program),
                (0xE, low) => Event::PitchBend(
                    channel,
                    (i16::from(data()?) << 7 | i16::from(low)) - BEND_CENTRE,
                ),
                // The console ignores both kinds of aftertouch.
                (0xA, _) => {
                    data()?;
                    continue;
                }
                (0xD, _) => continue,
                (_, END) if status == META => return Ok(()),
                (_, TEMPO) if status == META => {
                    if dialect.has_lengths {
                        reader.expect(&[3], "a tempo's length")?;
                    }
                    Event::Tempo(read_tempo(reader)?)
                }
                _ if status == META && dialect.has_lengths => {
                    let length = read_number(reader)?;
                    reader.skip(length as usize, "a meta event")?;
                    continue;
                }
                _ => return Err(start.malformed(format!("{status:#x} {first:#x} is no event"))),
            };
            self.events.push((self.length, event));
        }
    }

    fn write_head(&self, file: &mut Writer) -> Result<()> {
        file.put(self.ticks_per_quarter).put(tempo_bytes(self.tempo)?).put(self.time_signature);
        Ok(())
    }

    fn write_events(&self) -> Result<Vec<u8>> {
        let (mut bytes, mut now) = (Vec::new(), 0);
        let mut put = |tick: u32, message: &[u8]| {
            let wait =
                tick.checked_sub(std::mem::replace(&mut now, tick)).filter(|it| it >> 28 == 0);
            let wait =
                wait.ok_or_else(|| Error::invalid_value(format!("tick {tick} is out of order")))?;
            let leading = [21, 14, 7].into_iter().filter(|shift| wait >> shift != 0);
            bytes.extend(leading.map(|shift| (wait >> shift) as u8 | 0x80));
            bytes.push(wait as u8 & 0x7F);
            bytes.extend(message);
            Ok::<_, Error>(())
        };
        for &(tick, event) in &self.events {
            put(tick, &event.message()?)?;
        }
        put(self.length, &[META, END, 0])?;
        Ok(bytes)
    }
}

impl Event {
    fn message(self) -> Result<Vec<u8>> {
        let (status, channel, data) = match self {
            Self::Note(channel, key, velocity) => (0x90, channel, vec![key, velocity]),
            Self::Controller(channel, number, value) => (0xB0, channel, vec![number, value]),
            Self::Program(channel, program) => (0xC0, channel, vec![program]),
            Self::PitchBend(channel, bend) => {
                let bend = bend.clamp(-BEND_CENTRE, BEND_CENTRE - 1) + BEND_CENTRE;
                (0xE0, channel, vec![bend as u8 & 0x7F, (bend >> 7) as u8])
            }
            Self::Tempo(tempo) => return Ok([&[META, TEMPO][..], &tempo_bytes(tempo)?].concat()),
        };
        if channel > 15 || !data.is_ascii() {
            return Err(Error::invalid_value(format!("{self:?} has a value out of range")));
        }
        Ok([vec![status | channel], data].concat())
    }
}

/// The songs of a SEP file, each with its id. A damaged one does not cost the others.
pub fn read_sep(bytes: &[u8], warnings: &mut Warnings) -> Result<Vec<(u16, Result<Song>)>> {
    let mut reader = Reader::new(bytes).with_endian(Endian::Big);
    reader.expect(MAGIC, "the magic")?;
    reader.skip(2, "the version")?;
    let mut songs = Vec::new();
    while songs.is_empty() || reader.rest().iter().any(|&byte| byte != 0) {
        limits::check(songs.len(), u16::MAX.into(), "songs")?;
        if reader.remaining() < SEP_SONG_HEAD_SIZE && !songs.is_empty() {
            warnings.push(format!("{} bytes follow the last whole song", reader.remaining()));
            break;
        }
        let mut head = reader.take(SEP_SONG_HEAD_SIZE, "a song's header")?;
        let (id, song) = (head.u16("the id")?, Song::read_head(&mut head));
        let size = head.at(SEP_SONG_HEAD_SIZE - 4, "the length")?.size32("the length")?;
        match song.and_then(|song| Ok((song, reader.take(size, "the song")?))) {
            Ok((song, events)) => songs.push((id, song.with_events(events, warnings))),
            Err(error) => {
                songs.push((id, Err(error)));
                break;
            }
        }
    }
    Ok(songs)
}

/// The SEP file of some songs, whose ids count from 0.
pub fn write_sep(songs: &[Song]) -> Result<Vec<u8>> {
    let mut file = Writer::with_endian(Endian::Big);
    file.bytes(MAGIC).put(0u16);
    for (id, song) in songs.iter().enumerate() {
        let events = song.write_events()?;
        song.write_head(file.put(narrow::<u16>(id, "a song's id")?))?;
        file.put(narrow::<u32>(events.len(), "a song's size")?).bytes(&events);
    }
    Ok(file.finish())
}

fn read_number(reader: &mut Reader) -> Result<u32> {
    let (start, mut number) = (*reader, 0);
    for _ in 0..4 {
        let byte = reader.u8("an event, or the song's end,")?;
        number = number << 7 | u32::from(byte & 0x7F);
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(start.malformed("a number is longer than four bytes"))
}

fn read_tempo(reader: &mut Reader) -> Result<u32> {
    reader.array("a tempo").map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]))
}

fn tempo_bytes(tempo: u32) -> Result<[u8; 3]> {
    match tempo.to_be_bytes() {
        [0, bytes @ ..] => Ok(bytes),
        _ => Err(Error::invalid_value(format!("a tempo of {tempo} does not fit in 24 bits"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seq(events: &[u8]) -> Vec<u8> {
        [b"pQES\0\0\0\x01\0\x30\x07\xA1\x20\x03\x02", events].concat()
    }

    fn song() -> Song {
        let events = vec![
            (0, Event::Note(1, 60, 100)),
            (0, Event::Tempo(400_000)),
            (128, Event::Note(1, 60, 0)),
            (128, Event::PitchBend(2, -8191)),
        ];
        Song { ticks_per_quarter: 48, tempo: 500_000, time_signature: [3, 2], events, length: 130 }
    }

    #[test]
    fn every_dialect_gives_the_same_song() {
        let middles: [&[u8]; 4] = [
            b"\xFF\x51\x06\x1A\x80\x81\0\x81\x3C\x40",
            b"\xFF\x51\x06\x1A\x80\x81\0\x3C\0",
            b"\xFF\x51\x03\x06\x1A\x80\x81\0\x91\x3C\0",
            b"\xFF\x51\x03\x06\x1A\x80\0\xFF\x06\x01a\x81\0\x3C\0",
        ];
        for middle in middles {
            let file = seq(&[b"\0\x91\x3C\x64\0", middle, b"\0\xE2\x01\0\x02\xFF\x2F\0"].concat());
            assert_eq!(Song::read(&file, &mut Warnings::new()), Ok(song()));
            assert!(!is_sep(&file));
            assert!(Song::read(&file[..file.len() - 2], &mut Warnings::new()).is_err());
        }
        let fast = seq(b"\0\xFF\x51\x03\xD0\x90\0\x90\x3C\x40\x60\x80\x3C\0\0\xFF\x2F\0");
        let events = Song::read(&fast, &mut Warnings::new()).unwrap().events;
        assert_eq!(events[0], (0, Event::Tempo(250_000)));
        let running_end = seq(b"\0\xFF\x51\x06\x1A\x80\x05\x2F\0");
        assert_eq!(Song::read(&running_end, &mut Warnings::new()).unwrap().length, 5);
    }

    #[test]
    fn a_sep_holds_songs_end_to_end_and_a_cut_costs_the_last() {
        let typed = b"pQES\0\0\0\x01\0\x30\x07\xA1\x20\x04\x02\0\0\0\x04\x09\xFF\x2F\0\0\0";
        let songs = read_sep(typed, &mut Warnings::new()).unwrap();
        assert!(is_sep(typed) && matches!(songs[..], [(1, Ok(Song { length: 9, .. }))]));

        let file = write_sep(&[song(), song()]).unwrap();
        assert_eq!(
            read_sep(&file, &mut Warnings::new()).unwrap(),
            [(0, Ok(song())), (1, Ok(song()))]
        );
        let cut = read_sep(&file[..file.len() - 1], &mut Warnings::new()).unwrap();
        assert!(matches!(cut[..], [(0, Ok(_)), (1, Err(_))]));
        assert_eq!(Song::read(&song().write().unwrap(), &mut Warnings::new()), Ok(song()));
    }
}
