//! Standard MIDI files, of format 1.

use std::ops::Range;

use cartwheel_core::{Error, Result};
use midly::num::{u7, u15, u24, u28};
use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

/// The universal real-time message for the master volume, at each of its 128 levels.
static MASTER_VOLUMES: [[u8; 7]; 128] = {
    let mut messages = [[0x7F, 0x7F, 0x04, 0x01, 0, 0, 0xF7]; 128];
    let mut level = 0;
    while level < messages.len() {
        messages[level][5] = level as u8;
        level += 1;
    }
    messages
};

/// A piece of music.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Song {
    /// Its title.
    pub name: String,
    /// Ticks in a quarter note.
    pub ticks_per_quarter: u16,
    /// The tick at which it ends, unless a note outlasts it.
    pub length: u32,
    /// The ticks that repeat, marked `loopStart` and `loopEnd`.
    pub repeat: Option<Range<u32>>,
    /// Its parts.
    pub tracks: Vec<Track>,
}

/// One part of a song.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Track {
    /// Its name in an editor.
    pub name: String,
    /// From 0 to 15.
    pub channel: u8,
    /// What happens, by rising tick.
    pub events: Vec<(u32, Event)>,
}

/// Something that a track does. Values above 127 are written as 127.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Sounds a key, until its length is up or the track strikes it again.
    Note {
        /// 60 is middle C.
        key: u8,
        /// How hard it is struck.
        velocity: u8,
        /// In ticks.
        length: u32,
    },
    /// Chooses an instrument.
    Program(u8),
    /// Sets a controller: its number, then its value.
    Controller(u8, u8),
    /// Bends the pitch, from −8192 to 8191.
    PitchBend(i16),
    /// Sets the song's microseconds to a quarter note.
    Tempo(u32),
    /// Sets the song's beats in a bar, and the power of two of the beat's note.
    TimeSignature(u8, u8),
    /// Sets the song's volume.
    MasterVolume(u8),
}

type Timed<'a> = (u32, TrackEventKind<'a>);

/// The MIDI file of a song. Its first track holds the title, the tempos and the loop.
pub fn encode(song: &Song) -> Result<Vec<u8>> {
    let mut conductor = vec![named(&song.name)];
    if let Some(repeat) = &song.repeat {
        let marker = |text| TrackEventKind::Meta(MetaMessage::Marker(text));
        conductor.extend([(repeat.start, marker(b"loopStart")), (repeat.end, marker(b"loopEnd"))]);
    }
    let parts: Vec<_> = song.tracks.iter().map(|track| part(track, &mut conductor)).collect();
    let tracks = [conductor].into_iter().chain(parts).map(|events| finish(events, song.length));

    let timing = u15::try_from(song.ticks_per_quarter)
        .ok_or_else(|| Error::invalid_value("MIDI has at most 32767 ticks to a quarter note"))?;
    let header = Header::new(Format::Parallel, Timing::Metrical(timing));
    let mut file = Vec::new();
    Smf { header, tracks: tracks.collect::<Result<_>>()? }
        .write(&mut file)
        .map_err(Error::invalid_value)?;
    Ok(file)
}

fn named(name: &str) -> Timed<'_> {
    (0, TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes())))
}

fn seven_bits(value: u8) -> u7 {
    value.min(127).into()
}

/// The messages of a track. Those that concern the whole song go to the `conductor`.
fn part<'a>(track: &'a Track, conductor: &mut Vec<Timed<'a>>) -> Vec<Timed<'a>> {
    let on_channel = |message| TrackEventKind::Midi { channel: track.channel.into(), message };
    let mut events = vec![named(&track.name)];
    let mut last_release: [Option<usize>; 128] = [None; 128];
    for &(tick, event) in &track.events {
        let mut send = |message| events.push((tick, on_channel(message)));
        match event {
            Event::Note { velocity: 0, .. } => {}
            Event::Note { key, velocity, length } => {
                let key = seven_bits(key);
                send(MidiMessage::NoteOn { key, vel: seven_bits(velocity) });
                // A channel has one voice for a key, so a late release would end the new note.
                if let Some(at) = last_release[usize::from(key.as_int())].replace(events.len()) {
                    events[at].0 = events[at].0.min(tick);
                }
                let release = on_channel(MidiMessage::NoteOff { key, vel: 0.into() });
                events.push((tick.saturating_add(length), release));
            }
            Event::Program(program) => {
                send(MidiMessage::ProgramChange { program: seven_bits(program) });
            }
            Event::Controller(number, value) => {
                let (controller, value) = (seven_bits(number), seven_bits(value));
                send(MidiMessage::Controller { controller, value });
            }
            Event::PitchBend(bend) => {
                send(MidiMessage::PitchBend { bend: midly::PitchBend::from_int(bend) });
            }
            Event::Tempo(microseconds) => {
                let tempo = u24::try_from(microseconds).unwrap_or(u24::max_value());
                conductor.push((tick, TrackEventKind::Meta(MetaMessage::Tempo(tempo))));
            }
            Event::TimeSignature(beats, note) => {
                // A click on each quarter note, which has eight thirty-seconds.
                let signature = MetaMessage::TimeSignature(beats, note, 24, 8);
                conductor.push((tick, TrackEventKind::Meta(signature)));
            }
            Event::MasterVolume(level) => {
                let message = &MASTER_VOLUMES[usize::from(level.min(127))];
                conductor.push((tick, TrackEventKind::SysEx(message)));
            }
        }
    }
    events
}

/// Puts a track's events in order, ends it, and turns ticks into waits.
fn finish(mut events: Vec<Timed<'_>>, length: u32) -> Result<Vec<TrackEvent<'_>>> {
    events.sort_by_key(|&(tick, _)| tick);
    let end = events.last().map_or(length, |&(tick, _)| tick.max(length));
    events.push((end, TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let mut now = 0;
    let relative = events.into_iter().map(|(tick, kind)| {
        let wait = tick - std::mem::replace(&mut now, tick);
        let delta = u28::try_from(wait)
            .ok_or_else(|| Error::over_limit(format!("MIDI cannot wait {wait} ticks")))?;
        Ok(TrackEvent { delta, kind })
    });
    relative.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_song_gives_the_typed_bytes() {
        let events = vec![
            (0, Event::Tempo(500_000)),
            (0, Event::Note { key: 60, velocity: 200, length: 99 }),
            (8, Event::Note { key: 60, velocity: 1, length: 2 }),
            (12, Event::PitchBend(-8192)),
            (12, Event::MasterVolume(5)),
        ];
        let tracks = vec![Track { name: "b".into(), channel: 3, events }];
        let song = Song {
            name: "a".into(),
            ticks_per_quarter: 48,
            length: 16,
            repeat: Some(8..16),
            tracks,
        };
        let expected = b"MThd\0\0\0\x06\0\x01\0\x02\0\x30\
            MTrk\0\0\0\x32\0\xFF\x03\x01a\0\xFF\x51\x03\x07\xA1\x20\x08\xFF\x06\x09loopStart\
            \x04\xF0\x07\x7F\x7F\x04\x01\0\x05\xF7\x04\xFF\x06\x07loopEnd\0\xFF\x2F\0\
            MTrk\0\0\0\x1D\0\xFF\x03\x01b\0\x93\x3C\x7F\x08\x83\x3C\0\0\x93\x3C\x01\x02\x83\x3C\0\
            \x02\xE3\0\0\x04\xFF\x2F\0";
        assert_eq!(encode(&song).unwrap(), expected);
    }
}
