//! Plays a song through a bank, with the sound chip's envelopes and its 24 voices.

use std::ops::Range;

use cartwheel_core::{Error, Result, Sound, limits};

use crate::envelope::Level;
use crate::seq::{Event, Song};
use crate::spu::RATE;
use crate::vab::{Bank, Program, Tone};

const VOICES: usize = 24;
const VOLUME: u8 = 7;
const PAN: u8 = 10;
const EXPRESSION: u8 = 11;
const FULL: f32 = 127.0;
const CENTRE: u8 = 64;
/// Leaves room for chords. A game sets a volume of its own, which is in no file.
const HEADROOM: f32 = 0.5;
/// The chip plays no sample faster than this many of its frames in one of its own.
const FASTEST: f64 = 4.0;
/// The frames for which notes may ring on, past the end or into the next time round.
const TAIL: u64 = 2 * RATE as u64;
const BLOCK: usize = 1024;

#[derive(Clone, Copy)]
struct Channel {
    program: u8,
    volume: u8,
    expression: u8,
    pan: u8,
    bend: i16,
}

struct Voice<'a> {
    channel: usize,
    key: u8,
    velocity: u8,
    program: &'a Program,
    tone: &'a Tone,
    sample: &'a Sound,
    /// In the sample's frames.
    position: f64,
    level: Level,
}

impl Voice<'_> {
    /// Adds its next frames, and says whether it still sounds.
    fn add_to(&mut self, frames: &mut [[f32; 2]], channel: Channel, bank: &Bank) -> bool {
        let Self { program, tone, sample, .. } = *self;
        let volumes = [
            self.velocity,
            tone.volume,
            program.volume,
            channel.volume,
            channel.expression,
            bank.volume,
        ];
        let volume = volumes.map(|it| f32::from(it).min(FULL) / FULL).iter().product::<f32>();
        let pans = [tone.pan, program.pan, channel.pan, bank.pan];
        let pan = pans.map(|it| (f32::from(it) - f32::from(CENTRE)) / 63.0).iter().sum::<f32>();
        let gains = [1.0 - pan, 1.0 + pan].map(|side| side.clamp(0.0, 1.0) * volume * HEADROOM);
        let reach = if channel.bend < 0 { tone.bend_down } else { tone.bend_up };
        let bend = (f64::from(channel.bend) / 8192.0 * f64::from(reach) / 12.0).exp2();
        let step = (tone.rate_at(self.key) * bend / f64::from(RATE)).min(FASTEST);
        let repeat = sample.repeat.as_ref().filter(|it| !it.is_empty());
        let wrapped = |at: f64| match repeat.map(|it| [it.start, it.end].map(f64::from)) {
            Some([start, end]) if at >= end => start + (at - end) % (end - start),
            _ => at,
        };
        for frame in frames {
            let whole = self.position as usize;
            let (Some(&now), Some(level)) = (sample.samples.get(whole), self.level.next()) else {
                return false;
            };
            let next = sample
                .samples
                .get(wrapped(whole as f64 + 1.0) as usize)
                .map_or(0.0, |&it| it.into());
            let value =
                f32::from(now) + (next - f32::from(now)) * (self.position - whole as f64) as f32;
            let value = value * f32::from(level) / 32768.0;
            *frame = [frame[0] + value * gains[0], frame[1] + value * gains[1]];
            self.position = wrapped(self.position + step);
        }
        true
    }
}

struct Chip<'a> {
    bank: &'a Bank,
    samples: &'a [Sound],
    channels: [Channel; 16],
    /// The oldest comes first.
    voices: Vec<Voice<'a>>,
    output: Vec<i16>,
}

impl Chip<'_> {
    fn run_to(&mut self, frame: u64) {
        while let due @ 1.. = (frame as usize).saturating_sub(self.output.len() / 2).min(BLOCK) {
            let block = &mut [[0.0; 2]; BLOCK][..due];
            self.voices.retain_mut(|it| it.add_to(block, self.channels[it.channel], self.bank));
            self.output.extend(block.as_flattened().iter().map(|&sample| sample as i16));
        }
    }

    fn apply(&mut self, event: Event) {
        let index = |channel: u8| usize::from(channel % 16);
        match event {
            Event::Note(channel, key, 0) => {
                let is_it = |it: &&mut Voice| (it.channel, it.key) == (index(channel), key);
                self.voices.iter_mut().filter(is_it).for_each(|voice| voice.level.release());
            }
            Event::Note(channel, key, velocity) => self.strike(index(channel), key, velocity),
            Event::Controller(channel, VOLUME, value) => {
                self.channels[index(channel)].volume = value
            }
            Event::Controller(channel, PAN, value) => self.channels[index(channel)].pan = value,
            Event::Controller(channel, EXPRESSION, value) => {
                self.channels[index(channel)].expression = value
            }
            Event::Program(channel, program) => self.channels[index(channel)].program = program,
            Event::PitchBend(channel, bend) => self.channels[index(channel)].bend = bend,
            Event::Controller(..) | Event::Tempo(_) => {}
        }
    }

    fn strike(&mut self, channel: usize, key: u8, velocity: u8) {
        let number = self.channels[channel].program;
        let Some(program) = self.bank.programs.iter().find(|it| it.number == number) else {
            return;
        };
        for tone in
            program.tones.iter().filter(|it| (it.lowest_note..=it.highest_note).contains(&key))
        {
            let Some(sample) = self.samples.get(usize::from(tone.sample).wrapping_sub(1)) else {
                continue;
            };
            if self.voices.len() == VOICES {
                let spare = self.voices.iter().position(|voice| voice.level.is_released());
                self.voices.remove(spare.unwrap_or(0));
            }
            let level = Level::new(tone.envelope);
            self.voices.push(Voice {
                channel,
                key,
                velocity,
                program,
                tone,
                sample,
                position: 0.0,
                level,
            });
        }
    }
}

/// Turns rising ticks into frames.
struct Metronome {
    ticks_per_quarter: u16,
    tempo: u32,
    tick: u32,
    /// Microseconds, times the ticks in a quarter note, so that nothing is lost to rounding.
    time: u128,
}

impl Metronome {
    fn frame_at(&mut self, tick: u32) -> u64 {
        self.time += u128::from(tick.saturating_sub(self.tick)) * u128::from(self.tempo);
        self.tick = tick;
        let frame = self.time * u128::from(RATE) / (u128::from(self.ticks_per_quarter) * 1_000_000);
        frame.try_into().unwrap_or(u64::MAX)
    }

    /// The frame of each event among some ticks.
    fn schedule(&mut self, song: &Song, ticks: Range<u32>, timed: &mut Vec<(u64, Event)>) -> u64 {
        self.tick = ticks.start;
        for &(tick, event) in song.events.iter().filter(|it| ticks.contains(&it.0)) {
            timed.push((self.frame_at(tick), event));
            if let Event::Tempo(tempo) = event {
                self.tempo = tempo;
            }
        }
        let end = self.frame_at(ticks.end);
        // A note that ends with the ticks must not hang.
        let ends =
            song.events.iter().filter(|it| it.0 == ticks.end && matches!(it.1, Event::Note(.., 0)));
        timed.extend(ends.map(|it| (end, it.1)));
        end
    }
}

/// The stereo sound of a song, whose loop controllers are ignored. `samples` are the bank's, in order.
///
/// With `repeat`, the ticks that it plays for ever, the sound goes a little way into the second
/// time round and loops from there, so that notes ring on across the join.
pub fn render(
    song: &Song,
    repeat: Option<Range<u32>>,
    bank: &Bank,
    samples: &[Sound],
) -> Result<Sound> {
    let &Song { ticks_per_quarter, tempo, length, .. } = song;
    if ticks_per_quarter == 0 {
        return Err(Error::invalid_value("a quarter note has no ticks"));
    }
    let (mut metronome, mut timed) =
        (Metronome { ticks_per_quarter, tempo, tick: 0, time: 0 }, Vec::new());
    let end = metronome.schedule(song, 0..repeat.as_ref().map_or(length, |it| it.end), &mut timed);
    let period =
        repeat.map(|ticks| metronome.schedule(song, ticks, &mut timed) - end).filter(|&it| it > 0);
    let frames = end.saturating_add(period.map_or(TAIL, |period| period.min(TAIL)));
    limits::check(
        frames.try_into().unwrap_or(usize::MAX),
        limits::SONG_FRAMES,
        "frames of a song",
    )?;

    // Until a song says otherwise, each channel has the program of its own number.
    let channel = |program| Channel {
        program: program as u8,
        volume: 127,
        expression: 127,
        pan: CENTRE,
        bend: 0,
    };
    let (channels, output) =
        (std::array::from_fn(channel), Vec::with_capacity(2 * frames as usize));
    let mut chip = Chip { bank, samples, channels, voices: Vec::new(), output };
    for (frame, event) in timed.into_iter().take_while(|it| it.0 < frames) {
        chip.run_to(frame);
        chip.apply(event);
    }
    if period.is_none() {
        chip.run_to(end);
        chip.voices.iter_mut().for_each(|voice| voice.level.release());
    }
    chip.run_to(frames);
    let repeat = period.map(|period| frames.saturating_sub(period) as u32..frames as u32);
    Ok(Sound { rate: RATE, channels: 2, samples: chip.output, repeat })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bank whose only sample is a square wave of 100 frames, so 441 Hz at note 60.
    fn played(events: &[(u32, Event)], length: u32, repeat: Option<Range<u32>>) -> Result<Sound> {
        let square = (0..100).map(|at| if at < 50 { 16_000 } else { -16_000 }).collect();
        let sample = Sound { rate: RATE, channels: 1, samples: square, repeat: Some(0..100) };
        let programs = vec![Program::new(0, vec![Tone::new(1, 60)])];
        let bank = Bank { id: 0, volume: 127, pan: 64, programs };
        let events = events.to_vec();
        let song =
            Song { ticks_per_quarter: 48, tempo: 500_000, time_signature: [4, 2], events, length };
        render(&song, repeat, &bank, &[sample])
    }

    fn side(sound: &Sound, side: usize, frames: Range<usize>) -> Vec<i16> {
        frames.map(|frame| sound.samples[2 * frame + side]).collect()
    }

    #[test]
    fn a_note_has_its_pitch_and_a_full_bend_adds_the_tones_reach() {
        for (key, bend, hertz) in [(60, 0, 441), (72, 0, 882), (67, 0, 661), (62, -8192, 441)] {
            let events = [(0, Event::PitchBend(0, bend)), (0, Event::Note(0, key, 127))];
            let second = side(&played(&events, 96, None).unwrap(), 0, 0..44_100);
            let falls = second.array_windows().filter(|[a, b]| *a > 0 && *b <= 0).count();
            assert_eq!(falls, hertz, "key {key}");
        }
    }

    #[test]
    fn a_note_starts_at_its_time_after_a_change_of_tempo() {
        let events = [(48, Event::Tempo(250_000)), (96, Event::Note(0, 60, 127))];
        let sound = played(&events, 144, None).unwrap();
        assert_eq!(sound.samples.iter().position(|&it| it != 0), Some(2 * (22_050 + 11_025)));
        assert_eq!((sound.frames(), sound.samples.last()), (44_100 + 88_200, Some(&0)));
    }

    #[test]
    fn volumes_multiply_and_pan_quietens_the_other_side() {
        let controls = [(VOLUME, 64), (EXPRESSION, 64), (PAN, 127)];
        let mut events =
            controls.map(|(number, value)| (0, Event::Controller(0, number, value))).to_vec();
        events.push((0, Event::Note(0, 60, 127)));
        let sound = played(&events, 48, None).unwrap();
        // 16,000, halved for headroom, and twice by 64/127.
        assert_eq!([0, 1].map(|it| side(&sound, it, 1020..1021)[0]), [0, 2031]);
    }

    #[test]
    fn a_loop_is_as_long_as_its_ticks_and_joins_where_the_sound_is_the_same() {
        let events = [(48, Event::Note(0, 60, 127)), (528, Event::Note(0, 60, 0))];
        let sound = played(&events, 600, Some(48..528)).unwrap();
        assert_eq!(sound.repeat, Some(110_250..330_750));
        assert_eq!(side(&sound, 0, 110_000..110_250), side(&sound, 0, 330_500..330_750));
    }

    #[test]
    fn an_endless_song_is_over_a_limit() {
        let error = played(&[], u32::MAX, None).unwrap_err();
        assert_eq!(error.kind(), cartwheel_core::ErrorKind::OverLimit);
    }
}
