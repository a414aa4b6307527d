//! Says in MIDI what a sequence does.

use cartwheel_core::Warnings;
use cartwheel_export::midi::{self, Song, Track};
use cartwheel_nitro::sound::{Control, Event, Performance, TICKS_PER_QUARTER};

/// General MIDI plays drums on it, where a sequence's track 9 is like any other.
const PERCUSSION_CHANNEL: usize = 9;
const MICROSECONDS_A_MINUTE: u32 = 60_000_000;
const BANK_SELECT: u8 = 0;
/// Makes the next data entry set the bend range.
const CHOOSE_BEND_RANGE: [midi::Event; 2] =
    [midi::Event::Controller(101, 0), midi::Event::Controller(100, 0)];

pub(super) fn song(name: &str, performance: &Performance, warnings: &mut Warnings) -> Song {
    let is_free = |&channel: &usize| performance.tracks[channel].is_empty();
    let free_channel = (0..performance.tracks.len()).rev().find(is_free);
    if free_channel.is_none() {
        warnings.push("it uses every channel, so a General MIDI player takes track 9 for drums");
    }
    let used = performance.tracks.iter().enumerate().filter(|(_, events)| !events.is_empty());
    let tracks = used.map(|(number, events)| {
        let channel = free_channel.filter(|_| number == PERCUSSION_CHANNEL).unwrap_or(number);
        let events = events.iter().flat_map(|&(tick, event)| {
            messages(event).into_iter().map(move |message| (tick, message))
        });
        Track { name: format!("Track {number}"), channel: channel as u8, events: events.collect() }
    });
    Song {
        name: name.to_owned(),
        ticks_per_quarter: TICKS_PER_QUARTER,
        length: performance.length,
        repeat: performance.repeat.clone(),
        tracks: tracks.collect(),
    }
}

fn messages(event: Event) -> Vec<midi::Event> {
    let (control, value) = match event {
        Event::Note { key, velocity, length } => {
            return vec![midi::Event::Note { key, velocity, length }];
        }
        Event::Set(control, value) => (control, value),
        _ => return Vec::new(),
    };
    let level = value.clamp(0, 127) as u8;
    let set = |controller| vec![midi::Event::Controller(controller, level)];
    let switch = |controller| vec![midi::Event::Controller(controller, 127 * level.min(1))];
    match control {
        Control::Program => vec![
            midi::Event::Controller(BANK_SELECT, (value >> 7).clamp(0, 127) as u8),
            midi::Event::Program((value & 127) as u8),
        ],
        Control::Tempo => vec![midi::Event::Tempo(MICROSECONDS_A_MINUTE / value.max(1) as u32)],
        Control::MasterVolume => vec![midi::Event::MasterVolume(level)],
        Control::Bend => vec![midi::Event::PitchBend(64 * value as i16)],
        Control::BendRange => [&CHOOSE_BEND_RANGE[..], &set(6)].concat(),
        Control::VibratoDepth => set(1),
        Control::PortamentoTime => set(5),
        Control::Volume => set(7),
        Control::Pan => set(10),
        Control::Expression => set(11),
        Control::Portamento => switch(65),
        Control::Tie => switch(68),
        Control::PortamentoKey => set(84),
        // These have no counterpart with the same scale, so they take undefined controllers.
        Control::VibratoSpeed => set(21),
        Control::VibratoTarget => set(22),
        Control::VibratoRange => set(23),
        Control::VibratoDelay => set(26),
        Control::Sweep => vec![midi::Event::Controller(28, (64 + value / 64).clamp(0, 127) as u8)],
        Control::Attack => set(85),
        Control::Decay => set(86),
        Control::Sustain => set(87),
        Control::Release => set(89),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn track_nine_leaves_the_drum_channel_and_high_programs_choose_a_bank() {
        let mut performance = Performance::default();
        performance.tracks[9] = vec![(3, Event::Set(Control::Program, 130))];
        let track = song("", &performance, &mut Warnings::new()).tracks.remove(0);
        assert_eq!(track.channel, 15);
        assert_eq!(
            track.events,
            [(3, midi::Event::Controller(0, 1)), (3, midi::Event::Program(2))]
        );
    }
}
