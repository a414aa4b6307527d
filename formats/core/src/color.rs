//! The consoles' 15-bit colour.

use binrw::{BinRead, BinWrite};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Red, green, blue and straight alpha, eight bits each.
pub type Rgba = [u8; 4];

/// Widens a five-bit channel to eight bits, so that `>> 3` gives it back.
pub const fn widen5(value: u8) -> u8 {
    (value << 3) | (value >> 2)
}

/// A colour with red in bits 0–4, green in 5–9 and blue in 10–14.
///
/// In JSON it is `[red, green, blue]`, each from 0 to 31. Bit 15 is no part of it: a format
/// that gives the bit a meaning, or must write it back, reads a `u16` and keeps the bit itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[br(map = Self::from_bits)]
#[serde(try_from = "[u8; 3]", into = "[u8; 3]")]
#[schemars(description = "Red, green and blue, each from 0 to 31.")]
pub struct Rgb555(u16);

impl Rgb555 {
    /// No light in any channel.
    pub const BLACK: Self = Self(0);
    /// Full light in every channel.
    pub const WHITE: Self = Self(0x7FFF);

    /// A colour from the low five bits of each channel.
    pub const fn new(red: u8, green: u8, blue: u8) -> Self {
        Self((red as u16 & 31) | (green as u16 & 31) << 5 | (blue as u16 & 31) << 10)
    }

    /// A colour from the low fifteen bits of a word.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits & 0x7FFF)
    }

    /// The stored word, with bit 15 clear.
    pub const fn into_bits(self) -> u16 {
        self.0
    }

    /// The colour of an eight-bit pixel, whose alpha is ignored.
    pub const fn from_rgba([red, green, blue, _]: Rgba) -> Self {
        Self::new(red >> 3, green >> 3, blue >> 3)
    }

    /// Red, green and blue, each from 0 to 31.
    pub const fn channels(self) -> [u8; 3] {
        [self.0 as u8 & 31, (self.0 >> 5) as u8 & 31, (self.0 >> 10) as u8 & 31]
    }

    /// The eight-bit colour, with the given eight-bit alpha.
    pub const fn with_alpha(self, alpha: u8) -> Rgba {
        let [red, green, blue] = self.channels();
        [widen5(red), widen5(green), widen5(blue), alpha]
    }

    /// The opaque eight-bit colour.
    pub const fn to_rgba(self) -> Rgba {
        self.with_alpha(u8::MAX)
    }
}

impl From<Rgb555> for [u8; 3] {
    fn from(color: Rgb555) -> Self {
        color.channels()
    }
}

impl TryFrom<[u8; 3]> for Rgb555 {
    type Error = String;

    fn try_from(channels: [u8; 3]) -> Result<Self, String> {
        match channels.into_iter().find(|&channel| channel > 31) {
            Some(channel) => Err(format!("the colour channel {channel} is outside 0 to 31")),
            None => Ok(Self::new(channels[0], channels[1], channels[2])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn red_is_in_the_low_bits_and_widening_is_reversible() {
        assert_eq!(Rgb555::from_bits(0x912D).to_rgba(), [107, 74, 33, 255]);
        for bits in 0..0x8000 {
            assert_eq!(Rgb555::from_rgba(Rgb555::from_bits(bits).to_rgba()).into_bits(), bits);
        }
    }

    #[test]
    fn json_holds_five_bit_channels() {
        assert_eq!(serde_json::to_string(&Rgb555::new(1, 2, 31)).unwrap(), "[1,2,31]");
        assert!(serde_json::from_str::<Rgb555>("[1,2,32]").is_err());
    }
}
