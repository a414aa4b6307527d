//! XA: the compressed sound of a disc's real-time sectors.
//!
//! ```
//! use cartwheel_core::Sound;
//! use cartwheel_psx::xa::{Coding, Decoder, encode};
//!
//! let hum = Sound { rate: 18_900, channels: 1, samples: vec![4096; 5000], repeat: None };
//! let coding = Coding::of(&hum)?;
//! let (mut decoder, mut samples) = (Decoder::default(), Vec::new());
//! for payload in encode(&hum.samples, coding) {
//!     decoder.decode(coding, &payload, &mut samples)?;
//! }
//! assert_eq!((samples.len(), samples[0]), (2 * 4032, 4096));
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Reader, Result, Sound};

use crate::adpcm::{Parameter, UNIT, XaHistory};

/// The bytes of a sector's payload that hold sound.
pub(crate) const SOUND_SIZE: usize = GROUPS * GROUP_SIZE;

const GROUPS: usize = 18;
const GROUP_SIZE: usize = 128;
const GROUP_HEAD_SIZE: usize = 16;
const FILTERS: u8 = 4;
/// XA has two bits for the filter.
const PARAMETER_MASK: u8 = 0x3F;
const FULL_RATE: u32 = 37_800;
const HALF_RATE: u32 = 18_900;

/// The coding byte of a sound sector's subheader.
#[bitfield(u8)]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coding {
    /// Whether there are two channels.
    pub is_stereo: bool,
    __: bool,
    /// Whether the rate is 18,900 Hz rather than 37,800.
    pub is_half_rate: bool,
    __: bool,
    /// Whether codes have eight bits rather than four.
    pub is_eight_bit: bool,
    #[bits(3)]
    __: u8,
}

impl Coding {
    /// The four-bit coding with the rate and channels of `sound`.
    pub fn of(sound: &Sound) -> Result<Self> {
        let Sound { rate, channels, .. } = *sound;
        if !matches!((rate, channels), (FULL_RATE | HALF_RATE, 1 | 2)) {
            return Err(Error::invalid_value(format!(
                "XA has no {channels} channels at {rate} Hz"
            )));
        }
        Ok(Self::new().with_is_stereo(channels == 2).with_is_half_rate(rate == HALF_RATE))
    }

    /// Frames a second.
    pub fn rate(self) -> u32 {
        if self.is_half_rate() { HALF_RATE } else { FULL_RATE }
    }

    /// Samples in a frame.
    pub fn channels(self) -> u16 {
        1 + u16::from(self.is_stereo())
    }

    /// Bits in a code.
    pub fn bits(self) -> u8 {
        4 << u8::from(self.is_eight_bit())
    }

    /// Frames in a sector.
    pub fn frames(self) -> usize {
        GROUPS * self.units() * UNIT / usize::from(self.channels())
    }

    /// How many sectors a drive at double speed reads while one sector of this sound plays.
    pub fn interleave(self) -> usize {
        self.frames() * 150 / self.rate() as usize
    }

    pub(crate) fn without_spare_bits(self) -> Self {
        Self::new()
            .with_is_stereo(self.is_stereo())
            .with_is_half_rate(self.is_half_rate())
            .with_is_eight_bit(self.is_eight_bit())
    }

    /// Units in a group.
    fn units(self) -> usize {
        32 / usize::from(self.bits())
    }
}

/// Decodes the sectors of one track in order. Each goes on from the one before.
#[derive(Debug, Clone, Default)]
pub struct Decoder([XaHistory; 2]);

impl Decoder {
    /// Appends the frames of a sector's payload to `samples`.
    pub fn decode(&mut self, coding: Coding, payload: &[u8], samples: &mut Vec<i16>) -> Result<()> {
        let groups = Reader::new(payload).bytes(SOUND_SIZE, "the sound")?.as_chunks().0;
        let start = samples.len();
        samples.resize(start + GROUPS * coding.units() * UNIT, 0);
        let decode = match (coding.is_eight_bit(), coding.is_stereo()) {
            (false, false) => Self::group::<4, 1>,
            (false, true) => Self::group::<4, 2>,
            (true, false) => Self::group::<8, 1>,
            (true, true) => Self::group::<8, 2>,
        };
        let outputs = samples[start..].chunks_exact_mut(coding.units() * UNIT);
        groups.iter().zip(outputs).for_each(|(group, output)| decode(self, group, output));
        Ok(())
    }

    /// Each sample waits for the one before, so the two sides go in step to hide the wait.
    fn group<const BITS: usize, const SIDES: usize>(
        &mut self,
        group: &[u8; GROUP_SIZE],
        output: &mut [i16],
    ) {
        let words = group[GROUP_HEAD_SIZE..].as_chunks::<4>().0;
        let mut histories = self.0;
        for (run, frames) in output.as_chunks_mut::<SIDES>().0.chunks_exact_mut(UNIT).enumerate() {
            let first = run * SIDES;
            let parameters: [Parameter; SIDES] = std::array::from_fn(|side| {
                Parameter::new(group[4 + first + side] & PARAMETER_MASK)
            });
            for (frame, &word) in frames.iter_mut().zip(words) {
                let codes = u32::from_le_bytes(word) >> (first * BITS);
                for side in 0..SIDES {
                    let code = (codes >> (side * BITS) << (8 - BITS)) as u8;
                    frame[side] = histories[side].step(parameters[side], code);
                }
            }
        }
        self.0 = histories;
    }
}

/// The payloads of the sectors that hold `samples`, the last filled up with silence.
pub fn encode(samples: &[i16], coding: Coding) -> Vec<[u8; SOUND_SIZE]> {
    let (sides, bits, units) = (usize::from(coding.channels()), coding.bits(), coding.units());
    let mut histories = [XaHistory::default(); 2];
    let sectors = samples.chunks(coding.frames() * sides).map(|samples| {
        let mut payload = [0; SOUND_SIZE];
        for (number, group) in payload.as_chunks_mut::<GROUP_SIZE>().0.iter_mut().enumerate() {
            let mut words = [0u32; UNIT];
            for unit in 0..units {
                let side = unit % sides;
                let rest = samples.get((number * units + unit - side) * UNIT + side..);
                let run: Vec<i16> =
                    rest.unwrap_or_default().iter().step_by(sides).take(UNIT).copied().collect();
                let (parameter, codes) = histories[side].encode(&run, bits, FILTERS);
                // Every parameter is stored 16 / `units` times.
                let copies =
                    (0..GROUP_HEAD_SIZE).filter(|at| (at / 8 * 4 + at % 4) % units == unit);
                copies.for_each(|at| group[at] = parameter);
                for (word, code) in words.iter_mut().zip(codes) {
                    *word |= u32::from(code >> (8 - bits)) << (unit * usize::from(bits));
                }
            }
            group[GROUP_HEAD_SIZE..].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        }
        payload
    });
    sectors.collect()
}

/// Whether a payload, even one cut to 2048 bytes, has the repeated parameters of XA sound.
pub fn looks_like_sound(payload: &[u8]) -> bool {
    let groups = &payload[..payload.len().min(SOUND_SIZE)].as_chunks::<GROUP_SIZE>().0;
    let is_parameter = |byte: &u8| byte & !PARAMETER_MASK == 0 && byte & 15 <= 12;
    let is_group = |group: &[u8; GROUP_SIZE]| {
        group[..4] == group[4..8]
            && group[8..12] == group[12..16]
            && group[4..12].iter().all(is_parameter)
    };
    // Filler repeats itself too, but its first bytes are like the rest.
    let stands_out =
        |group: &[u8; GROUP_SIZE]| group[..4] != [0; 4] && group[..16] != group[16..32];
    groups.len() >= 16 && groups.iter().all(is_group) && groups.iter().any(stands_out)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(coding: u8, payload: &[u8]) -> Vec<i16> {
        let mut samples = Vec::new();
        Decoder::default().decode(coding.into(), payload, &mut samples).unwrap();
        samples
    }

    #[test]
    fn typed_codes_land_in_their_units() {
        let mut payload = [0; SOUND_SIZE];
        payload[4..8].copy_from_slice(&[0x08, 0x04, 0x08, 0x08]);
        payload[16..21].copy_from_slice(&[0xF1, 0x02, 0, 0, 0x03]);
        let mono = decode(0x00, &payload);
        assert_eq!(
            (mono.len(), [mono[0], mono[1], mono[28], mono[56]]),
            (4032, [16, 48, -256, 32])
        );
        let stereo = decode(0x01, &payload);
        assert_eq!([stereo[0], stereo[1], stereo[2], stereo[56]], [16, -256, 48, 32]);
        let wide = decode(0x11, &payload);
        assert_eq!((wide.len(), &wide[..3]), (2016, &[-15, 32, 3][..]));
    }

    #[test]
    fn every_coding_carries_a_tone() {
        for (byte, interleave) in [(0, 16), (1, 8), (4, 32), (5, 16), (0x10, 8), (0x11, 4)] {
            let coding = Coding::from_bits(byte);
            let sides = coding.channels() as usize;
            let level = |at: usize| ((at / sides) as f64 / (9 + at % sides * 5) as f64).sin();
            let tone: Vec<i16> =
                (0..coding.frames() * sides).map(|at| (level(at) * 20000.0) as i16).collect();
            let payloads = encode(&tone, coding);
            assert_eq!((payloads.len(), coding.interleave()), (1, interleave));
            assert!(looks_like_sound(&payloads[0][..2048]));
            let errors =
                decode(byte, &payloads[0]).into_iter().zip(tone).map(|(a, b)| a.abs_diff(b));
            assert!(errors.max().unwrap() < 1000, "{byte:#x}");
        }
        assert!(!looks_like_sound(&[0; 2048]) && !looks_like_sound(&[1; 2048]));
    }
}
