//! The sound chip's envelope.

use bitfield_struct::bitfield;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a voice's level, from 0 to 32767, rises and falls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Envelope {
    /// The rise to full level.
    pub attack: Ramp,
    /// The shift, from 0 to 15, of the exponential fall that follows.
    pub decay_shift: u8,
    /// From 0 to 15. The decay ends at 2048 times one more than this.
    pub sustain_level: u8,
    /// The change while the note is held.
    pub sustain: Ramp,
    /// Whether that change is a fall.
    pub sustain_falls: bool,
    /// The fall after the note. Its step is always 0.
    pub release: Ramp,
}

/// A change of level: every 2^max(0, shift − 11) frames at 44,100 Hz, by 2^max(0, 11 − shift)
/// times 7 − step if rising, or step − 8 if falling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ramp {
    /// Whether a fall is scaled by the level, and a rise is four times slower above 24576.
    pub exponential: bool,
    /// From 0, the fastest, to 31.
    pub shift: u8,
    /// From 0, the largest, to 3.
    pub step: u8,
}

#[bitfield(u32)]
struct Packed {
    #[bits(4)]
    sustain_level: u8,
    #[bits(4)]
    decay_shift: u8,
    #[bits(2)]
    attack_step: u8,
    #[bits(5)]
    attack_shift: u8,
    attack_exponential: bool,
    #[bits(5)]
    release_shift: u8,
    release_exponential: bool,
    #[bits(2)]
    sustain_step: u8,
    #[bits(5)]
    sustain_shift: u8,
    __: bool,
    sustain_falls: bool,
    sustain_exponential: bool,
}

impl Envelope {
    /// From the chip's two words, the first in the low half.
    pub(crate) fn from_bits(bits: u32) -> Self {
        let it = Packed::from_bits(bits);
        let ramp = |exponential, shift, step| Ramp { exponential, shift, step };
        Self {
            attack: ramp(it.attack_exponential(), it.attack_shift(), it.attack_step()),
            decay_shift: it.decay_shift(),
            sustain_level: it.sustain_level(),
            sustain: ramp(it.sustain_exponential(), it.sustain_shift(), it.sustain_step()),
            sustain_falls: it.sustain_falls(),
            release: ramp(it.release_exponential(), it.release_shift(), 0),
        }
    }

    /// The chip's two words. A value above its range is taken as the highest.
    pub(crate) fn bits(&self) -> u32 {
        Packed::new()
            .with_attack_exponential(self.attack.exponential)
            .with_attack_shift(self.attack.shift.min(31))
            .with_attack_step(self.attack.step.min(3))
            .with_decay_shift(self.decay_shift.min(15))
            .with_sustain_level(self.sustain_level.min(15))
            .with_sustain_exponential(self.sustain.exponential)
            .with_sustain_shift(self.sustain.shift.min(31))
            .with_sustain_step(self.sustain.step.min(3))
            .with_sustain_falls(self.sustain_falls)
            .with_release_exponential(self.release.exponential)
            .with_release_shift(self.release.shift.min(31))
            .into_bits()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    Attack,
    Decay,
    Sustain,
    Release,
}

/// A voice's level in each frame, until it has died away.
#[derive(Debug, Clone)]
pub(crate) struct Level {
    envelope: Envelope,
    phase: Phase,
    level: i32,
    /// The frames until the next change.
    wait: u32,
}

impl Level {
    const FULL: i32 = i16::MAX as i32;
    /// Above this, an exponential rise is four times slower.
    const KNEE: i32 = 0x6000;

    pub(crate) fn new(envelope: Envelope) -> Self {
        // Packing holds each value within its range.
        let envelope = Envelope::from_bits(envelope.bits());
        Self { envelope, phase: Phase::Attack, level: 0, wait: 0 }
    }

    pub(crate) fn release(&mut self) {
        if !self.is_released() {
            (self.phase, self.wait) = (Phase::Release, 0);
        }
    }

    pub(crate) fn is_released(&self) -> bool {
        self.phase == Phase::Release
    }

    fn change(&mut self) {
        let Envelope { attack, decay_shift, sustain_level, sustain, sustain_falls, release } =
            self.envelope;
        if self.phase == Phase::Attack && self.level == Self::FULL {
            self.phase = Phase::Decay;
        }
        if self.phase == Phase::Decay && self.level <= (i32::from(sustain_level) + 1) * 2048 {
            self.phase = Phase::Sustain;
        }
        let (Ramp { exponential, shift, step }, falls) = match self.phase {
            Phase::Attack => (attack, false),
            Phase::Decay => (Ramp { exponential: true, shift: decay_shift, step: 0 }, true),
            Phase::Sustain => (sustain, sustain_falls),
            Phase::Release => (release, true),
        };
        let step = if falls { i32::from(step) - 8 } else { 7 - i32::from(step) };
        let mut change = step << 11_u8.saturating_sub(shift);
        self.wait = 1 << shift.saturating_sub(11);
        if exponential && falls {
            change = (change * self.level) >> 15;
        } else if exponential && self.level > Self::KNEE {
            self.wait *= 4;
        }
        self.level = (self.level + change).clamp(0, Self::FULL);
    }
}

impl Iterator for Level {
    type Item = i16;

    fn next(&mut self) -> Option<i16> {
        if self.wait == 0 {
            self.change();
        }
        self.wait -= 1;
        (self.level > 0 || !self.is_released()).then_some(self.level as i16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_field_has_its_bits() {
        let envelope = Envelope::from_bits(0x45AD_8D7A);
        assert_eq!(envelope.attack, Ramp { exponential: true, shift: 3, step: 1 });
        assert_eq!((envelope.decay_shift, envelope.sustain_level), (7, 10));
        assert_eq!(envelope.sustain, Ramp { exponential: false, shift: 5, step: 2 });
        assert_eq!(envelope.release, Ramp { exponential: true, shift: 13, step: 0 });
        assert!(envelope.sustain_falls && envelope.bits() == 0x45AD_8D7A);
    }

    #[test]
    fn a_level_rises_decays_to_its_sustain_and_is_released() {
        // Attack by 7 << 9 a frame; decay by a quarter to 16384; no change; release by 8 << 8.
        let mut level = Level::new(Envelope::from_bits(0x1FC3_0817));
        let held: Vec<_> = level.by_ref().take(15).collect();
        assert_eq!((held[0], held[8]), (3584, 32_256));
        assert_eq!(held[9..], [32_767, 24_575, 18_431, 13_823, 13_827, 13_827]);
        level.release();
        assert!(level.eq([11_779, 9731, 7683, 5635, 3587, 1539]));
    }
}
