//! The sounds of a race, which are made here and not taken from any game.

use std::f32::consts::TAU;

use cartwheel_core::Sound;
use cartwheel_kart::{Buttons, COUNTDOWN_TICKS, Cues, Race, TICKS_PER_SECOND};

use super::{PLAYER, decimal};
use crate::sound::{Clip, Mixer, Playback, Voice};

const RATE: u32 = 22_050;

pub(super) struct Sounds {
    /// What each of the player's cues sets off.
    cues: Vec<(Cues, Clip)>,
    count: Clip,
    go: Clip,
    /// The engine and the tyres, which run all the time, and their voices once they do.
    loops: [Clip; 2],
    voices: Option<[Voice; 2]>,
}

/// A clip from its level, between −1 and 1, at each time in seconds.
fn synthesise(seconds: f32, mut level: impl FnMut(f32) -> f32) -> Clip {
    let times = (0..(seconds * RATE as f32) as u32).map(|frame| frame as f32 / RATE as f32);
    let samples = times.map(|time| (level(time) * f32::from(i16::MAX)) as i16).collect();
    Clip::new(Sound { rate: RATE, channels: 1, samples, repeat: None })
        .expect("it has a rate and a channel")
}

/// Rises at once, without a click, and dies away by the end.
fn envelope(part: f32) -> f32 {
    (part * 60.0).min(1.0) * (1.0 - part)
}

/// Notes one after another, in semitones above 440 Hz.
fn tune(note_seconds: f32, notes: &[i8]) -> Clip {
    synthesise(note_seconds * notes.len() as f32, |time| {
        let note = notes[((time / note_seconds) as usize).min(notes.len() - 1)];
        let phase = TAU * 440.0 * (f32::from(note) / 12.0).exp2() * time;
        0.3 * (phase.sin() + 0.25 * (3.0 * phase).sin()) * envelope((time / note_seconds).fract())
    })
}

/// A tone that slides between two pitches, in hertz, with a share of rumbling noise.
fn sweep(seconds: f32, [from, to]: [f32; 2], noisiness: f32) -> Clip {
    let (mut random, mut rumble) = (fastrand::Rng::with_seed(1), 0.0);
    synthesise(seconds, |time| {
        rumble += (random.f32() * 2.0 - 1.0 - rumble) * 0.3;
        let tone = (TAU * time * (from + (to - from) * time / seconds / 2.0)).sin();
        0.35 * (tone * (1.0 - noisiness) + 2.0 * rumble * noisiness) * envelope(time / seconds)
    })
}

impl Sounds {
    pub(super) fn new() -> Self {
        // Each of these has a whole number of cycles, so it loops without a click.
        let engine = synthesise(0.2, |time| {
            let harmonics =
                (1..=7).map(|number| (TAU * 60.0 * number as f32 * time).sin() / number as f32);
            0.3 * harmonics.sum::<f32>() * (0.8 + 0.2 * (TAU * 30.0 * time).sin())
        });
        let squeal = synthesise(0.2, |time| {
            (TAU * 1150.0 * time + 2.5 * (TAU * 35.0 * time).sin() + (TAU * 415.0 * time).sin())
                .sin()
        });
        let cues = vec![
            (Cues::HOP, sweep(0.09, [260.0, 560.0], 0.0)),
            (Cues::BLUE, tune(0.06, &[15, 19])),
            (Cues::RED, tune(0.05, &[19, 22, 27])),
            (Cues::BOOST | Cues::MINI_TURBO | Cues::CANNON, sweep(0.6, [160.0, 700.0], 0.7)),
            (Cues::JUMP, sweep(0.3, [220.0, 880.0], 0.1)),
            (Cues::WALL | Cues::LANDING, sweep(0.14, [120.0, 50.0], 0.5)),
            (Cues::BUMP, sweep(0.05, [190.0, 110.0], 0.3)),
            (Cues::FALL, sweep(0.9, [900.0, 150.0], 0.05)),
            (Cues::LAP, tune(0.11, &[7, 10, 15])),
            (Cues::FINISH, tune(0.15, &[3, 7, 10, 15, 10, 15, 19])),
        ];
        Self {
            cues,
            count: tune(0.3, &[3]),
            go: tune(0.8, &[15]),
            loops: [engine, squeal],
            voices: None,
        }
    }

    /// Plays what the last tick set off.
    pub(super) fn play(&mut self, race: &Race, mixer: &Mixer) {
        let (kart, tick) = (race.racers()[PLAYER].kart(), race.ticks() - 1);
        let signal = if tick == COUNTDOWN_TICKS { &self.go } else { &self.count };
        let signal =
            (tick <= COUNTDOWN_TICKS && tick.is_multiple_of(TICKS_PER_SECOND)).then_some(signal);
        let cued = self
            .cues
            .iter()
            .filter(|(cues, _)| kart.cues().intersects(*cues))
            .map(|(_, clip)| clip);
        for clip in cued.chain(signal) {
            mixer.play(clip, Playback::default());
        }

        let start =
            |clip| mixer.play(clip, Playback { gain: 0.0, looping: true, ..Playback::default() });
        let [engine, tyres] = *self.voices.get_or_insert_with(|| self.loops.each_ref().map(start));
        let effort =
            decimal(if race.has_started() { kart.speed() / kart.top_speed() } else { kart.revs() });
        mixer.set_pitch(engine, 0.8 + 1.7 * effort.abs().min(2.0));
        mixer.set_gain(
            engine,
            if kart.buttons().contains(Buttons::ACCELERATE) { 0.3 } else { 0.18 },
        );
        mixer.set_gain(
            tyres,
            if kart.drift().is_some() && kart.is_grounded() { 0.035 } else { 0.0 },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_heard_and_no_single_one_clips_or_ends_in_a_click() {
        let sounds = Sounds::new();
        for clip in sounds.cues.iter().map(|(_, clip)| clip).chain([&sounds.count, &sounds.go]) {
            let levels: Vec<_> =
                clip.sound().samples.iter().map(|sample| sample.unsigned_abs()).collect();
            assert!(
                (4000..30000).contains(levels.iter().max().unwrap())
                    && levels[levels.len() - 1] < 300
            );
        }
    }
}
