//! The sound chip's envelope.

use bitfield_struct::bitfield;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a voice's level, from 0 to 32767, rises and falls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    pub fn from_bits(bits: u32) -> Self {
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
    pub fn to_bits(&self) -> u32 {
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
        assert!(envelope.sustain_falls && envelope.to_bits() == 0x45AD_8D7A);
    }
}
