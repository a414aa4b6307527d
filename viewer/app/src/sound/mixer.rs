//! Adds up the clips that are playing.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Clip;

/// Beyond this, the oldest voice that does not loop gives way.
const MOST_VOICES: usize = 64;

/// A gain moves to a new value by this much a frame, so that a change does not click.
const GAIN_STEP: f32 = 1.0 / 256.0;

const HIGHEST_PITCH: f32 = 64.0;

/// How a clip is played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Playback {
    /// Multiplies its samples.
    pub gain: f32,
    /// Multiplies its rate: 2 is an octave up.
    pub pitch: f32,
    /// Whether it repeats its loop or, if it has none, the whole of itself.
    pub looping: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { gain: 1.0, pitch: 1.0, looping: false }
    }
}

/// Names one playing of a clip. Once that has ended, the mixer ignores it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Voice(u64);

#[derive(Debug)]
struct Playing {
    voice: Voice,
    clip: Clip,
    playback: Playback,
    /// The gain so far, on its way to the playback's.
    gain: f32,
    /// In the clip's frames.
    position: f64,
}

impl Playing {
    fn repeat(&self) -> Option<Range<f64>> {
        let sound = self.clip.sound();
        let frames = match &sound.repeat {
            Some(repeat) => f64::from(repeat.start)..f64::from(repeat.end),
            None => 0.0..sound.frames() as f64,
        };
        (self.playback.looping && !frames.is_empty()).then_some(frames)
    }

    fn frames_a_second(&self) -> f64 {
        // `max` comes first, since it turns a pitch that is no number into 0.
        let pitch = self.playback.pitch.max(0.0);
        f64::from(self.clip.sound().rate) * f64::from(pitch.min(HIGHEST_PITCH))
    }

    fn has_ended(&self) -> bool {
        self.position >= self.clip.sound().frames() as f64
    }

    fn add_to(&mut self, frames: &mut [[f32; 2]]) {
        let (step, repeat) = (self.frames_a_second() / f64::from(Mixer::RATE), self.repeat());
        for frame in frames {
            let before = self.clip.frame(self.position as usize);
            let after = self.clip.frame(wrapped(self.position.floor() + 1.0, &repeat) as usize);
            let part = self.position.fract() as f32;
            self.gain += (self.playback.gain - self.gain).clamp(-GAIN_STEP, GAIN_STEP);
            for side in 0..2 {
                frame[side] += (before[side] + (after[side] - before[side]) * part) * self.gain;
            }
            self.position = wrapped(self.position + step, &repeat);
        }
    }
}

fn wrapped(position: f64, repeat: &Option<Range<f64>>) -> f64 {
    match repeat {
        Some(Range { start, end }) if position >= *end => start + (position - end) % (end - start),
        _ => position,
    }
}

#[derive(Debug, Default)]
struct State {
    playing: Vec<Playing>,
    started: u64,
    is_paused: bool,
}

/// Plays any number of clips at once. Its clones share their voices, across threads.
#[derive(Debug, Clone, Default)]
pub struct Mixer(Arc<Mutex<State>>);

impl Mixer {
    /// The frames in a second of what it mixes.
    pub(crate) const RATE: u32 = 44_100;

    /// A silent mixer.
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Starts a clip.
    pub(crate) fn play(&self, clip: &Clip, playback: Playback) -> Voice {
        let mut state = self.state();
        if state.playing.len() >= MOST_VOICES {
            let oldest = state.playing.iter().position(|it| !it.playback.looping).unwrap_or(0);
            state.playing.remove(oldest);
        }
        state.started += 1;
        let (voice, clip, gain) = (Voice(state.started), clip.clone(), playback.gain);
        state.playing.push(Playing { voice, clip, playback, gain, position: 0.0 });
        voice
    }

    /// Changes a voice's gain, over a few milliseconds.
    pub(crate) fn set_gain(&self, voice: Voice, gain: f32) {
        self.with(voice, |playing| playing.playback.gain = gain);
    }

    /// Changes a voice's pitch.
    pub(crate) fn set_pitch(&self, voice: Voice, pitch: f32) {
        self.with(voice, |playing| playing.playback.pitch = pitch);
    }

    /// Moves a voice to a time in its clip.
    pub(crate) fn seek(&self, voice: Voice, seconds: f64) {
        self.with(voice, |playing| {
            let frame = seconds.max(0.0) * f64::from(playing.clip.sound().rate);
            playing.position = wrapped(frame.min(u32::MAX.into()), &playing.repeat());
        });
    }

    /// The time that a voice has reached in its clip, unless it has ended.
    pub(crate) fn position(&self, voice: Voice) -> Option<f64> {
        self.with(voice, |playing| playing.position / f64::from(playing.clip.sound().rate))
    }

    /// Ends a voice.
    pub(crate) fn stop(&self, voice: Voice) {
        self.state().playing.retain(|playing| playing.voice != voice);
    }

    /// Ends every voice.
    pub(crate) fn stop_all(&self) {
        self.state().playing.clear();
    }

    /// Holds every voice where it is, or lets them go on.
    pub(crate) fn set_paused(&self, is_paused: bool) {
        self.state().is_paused = is_paused;
    }

    /// Replaces `frames` with the next that are heard: left and right, from -1 to 1.
    pub fn mix(&self, frames: &mut [[f32; 2]]) {
        frames.fill([0.0; 2]);
        self.move_on(|playing| playing.add_to(frames));
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
    }

    /// Moves on as [`mix`](Self::mix) would, with nobody listening.
    pub(super) fn skip(&self, seconds: f64) {
        self.move_on(|playing| {
            let position = playing.position + seconds * playing.frames_a_second();
            playing.position = wrapped(position, &playing.repeat());
        });
    }

    fn move_on(&self, step: impl FnMut(&mut Playing)) {
        let mut state = self.state();
        if !state.is_paused {
            state.playing.iter_mut().for_each(step);
            state.playing.retain(|playing| !playing.has_ended());
        }
    }

    fn with<T>(&self, voice: Voice, action: impl FnOnce(&mut Playing) -> T) -> Option<T> {
        self.state().playing.iter_mut().find(|playing| playing.voice == voice).map(action)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Sound;

    use super::*;

    const LOOPING: Playback = Playback { gain: 1.0, pitch: 1.0, looping: true };

    /// Samples are in 64ths of full scale.
    fn clip(rate: u32, channels: u16, samples: &[i16], repeat: Option<Range<u32>>) -> Clip {
        let samples = samples.iter().map(|sample| sample * 512).collect();
        Clip::new(Sound { rate, channels, samples, repeat }).unwrap()
    }

    fn next<const N: usize>(mixer: &Mixer, side: usize) -> [f32; N] {
        let mut frames = [[9.0; 2]; N];
        mixer.mix(&mut frames);
        frames.map(|frame| frame[side] * 64.0)
    }

    #[test]
    fn voices_add_up_by_their_gains_and_end() {
        let mixer = Mixer::new();
        let short = mixer.play(&clip(44_100, 1, &[8], None), Playback::default());
        let stereo = clip(44_100, 2, &[0, 2, 0, 4], None);
        mixer.play(&stereo, Playback { gain: 0.5, ..Playback::default() });
        assert_eq!(next(&mixer, 1), [9.0, 2.0, 0.0]);
        assert_eq!(mixer.position(short), None);
    }

    #[test]
    fn a_loud_mix_is_held_at_full_scale() {
        let mixer = Mixer::new();
        mixer.play(&clip(44_100, 1, &[-60], None), Playback { gain: 3.0, ..LOOPING });
        assert_eq!(next(&mixer, 0), [-64.0]);
    }

    #[test]
    fn rate_and_pitch_set_the_speed() {
        let mixer = Mixer::new();
        let voice = mixer.play(&clip(22_050, 1, &[0, 2, 4, 6, 8, 10, 12], None), LOOPING);
        assert_eq!(next(&mixer, 0), [0.0, 1.0, 2.0, 3.0]);
        mixer.set_pitch(voice, 4.0);
        assert_eq!(next(&mixer, 0), [4.0, 8.0, 12.0, 2.0]);
    }

    #[test]
    fn a_loop_leaves_out_its_lead_in_and_its_tail() {
        let (mixer, clip) = (Mixer::new(), clip(44_100, 1, &[1, 2, 3, 4], Some(1..3)));
        let voice = mixer.play(&clip, LOOPING);
        assert_eq!(next(&mixer, 0), [1.0, 2.0, 3.0, 2.0, 3.0, 2.0]);
        mixer.stop(voice);
        mixer.play(&clip, Playback::default());
        assert_eq!(next(&mixer, 0), [1.0, 2.0, 3.0, 4.0, 0.0]);
    }

    #[test]
    fn a_change_of_gain_is_gradual() {
        let mixer = Mixer::new();
        let voice = mixer.play(&clip(44_100, 1, &[32], None), LOOPING);
        mixer.set_gain(voice, 0.0);
        let fade = next::<256>(&mixer, 0);
        assert_eq!((fade[127], fade[255]), (16.0, 0.0));
    }

    #[test]
    fn a_voice_is_sought_paused_and_moved_on_unheard() {
        let mixer = Mixer::new();
        let voice = mixer.play(&clip(4, 1, &[0, 1, 2, 3, 4, 5, 6, 7], None), Playback::default());
        mixer.seek(voice, 1.25);
        mixer.set_paused(true);
        assert_eq!((next(&mixer, 0), mixer.position(voice)), ([0.0], Some(1.25)));
        mixer.set_paused(false);
        mixer.skip(0.25);
        assert_eq!(next(&mixer, 0), [6.0]);
        mixer.skip(1.0);
        assert_eq!(mixer.position(voice), None);
    }

    #[test]
    fn too_many_voices_cost_the_oldest_that_does_not_loop() {
        let (mixer, clip) = (Mixer::new(), clip(44_100, 1, &[1], None));
        let music = mixer.play(&clip, LOOPING);
        let effects = [(); MOST_VOICES].map(|()| mixer.play(&clip, Playback::default()));
        let plays = [music, effects[0], effects[1]].map(|voice| mixer.position(voice).is_some());
        assert_eq!(plays, [true, false, true]);
    }

    #[test]
    fn an_empty_clip_and_wild_numbers_do_no_harm() {
        let mixer = Mixer::new();
        let empty = mixer.play(&clip(8000, 1, &[], None), LOOPING);
        let voice = mixer.play(&clip(8000, 1, &[1, 1], None), LOOPING);
        for wild in [f32::NAN, f32::INFINITY, -1.0] {
            mixer.set_pitch(voice, wild);
            mixer.seek(voice, wild.into());
            assert_eq!(next(&mixer, 0), [1.0; 3]);
        }
        assert_eq!(mixer.position(empty), None);
    }
}
