//! The prediction that XA sound and the sound chip's samples share.

/// Samples that share one filter and shift.
pub(crate) const UNIT: usize = 28;

/// The weights of the last two outputs, in 64ths. XA has only the first four.
const FILTERS: [[i32; 2]; 5] = [[0, 0], [60, 0], [115, -52], [98, -55], [122, -60]];

/// A unit's filter and shift.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Parameter {
    weights: [i32; 2],
    shift: u8,
}

impl Parameter {
    /// From the stored byte: the shift in its low half and the filter in its high one.
    #[inline]
    pub(crate) fn new(byte: u8) -> Self {
        let weights = FILTERS[usize::from(byte >> 4 & 7).min(FILTERS.len() - 1)];
        Self { weights, shift: if byte & 15 > 12 { 9 } else { byte & 15 } }
    }
}

/// The last two outputs of one channel. `ROUNDS` says whether a prediction is rounded to the
/// nearest or towards zero: decoders differ, and each format follows ffmpeg's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct History<const ROUNDS: bool>([i32; 2]);

pub(crate) type XaHistory = History<true>;
pub(crate) type SpuHistory = History<false>;

impl<const ROUNDS: bool> History<ROUNDS> {
    #[inline]
    fn prediction(self, Parameter { weights, .. }: Parameter) -> i32 {
        let sum = self.0[0] * weights[0] + self.0[1] * weights[1];
        if ROUNDS { (sum + 32) >> 6 } else { sum / 64 }
    }

    /// The next output. `code` has the stored bits at its top.
    #[inline]
    pub(crate) fn step(&mut self, parameter: Parameter, code: u8) -> i16 {
        let difference = i32::from(code as i8) << 8 >> parameter.shift;
        let mut sample = if ROUNDS {
            // Only one product and one sum wait for the last output.
            let rest = self.0[1] * parameter.weights[1] + (difference << 6 | 32);
            (self.0[0] * parameter.weights[0] + rest) >> 6
        } else {
            difference + self.prediction(parameter)
        };
        if i16::try_from(sample).is_err() {
            std::hint::cold_path();
            sample = sample.clamp(i16::MIN.into(), i16::MAX.into());
        }
        self.0 = [sample, self.0[0]];
        sample as i16
    }

    /// Encodes a unit, padded with silence, in codes of `bits` bits with the best of the first
    /// `filters`. Returns the parameter's byte, and the codes as [`step`](Self::step) takes them.
    pub(crate) fn encode(&mut self, samples: &[i16], bits: u8, filters: u8) -> (u8, [u8; UNIT]) {
        let samples: [i32; UNIT] =
            std::array::from_fn(|at| samples.get(at).map_or(0, |&it| it.into()));
        let (start, limit, most_shift) = (*self, 1 << (bits - 1), 16 - bits);
        let attempt = |byte: u8| {
            let (parameter, mut history, mut error) = (Parameter::new(byte), start, 0);
            let scale = most_shift - parameter.shift;
            let codes = samples.map(|sample| {
                let rounded = (sample - history.prediction(parameter) + (1 << scale >> 1)) >> scale;
                let code = (rounded.clamp(-limit, limit - 1) << (8 - bits)) as u8;
                error += (i64::from(history.step(parameter, code)) - i64::from(sample)).pow(2);
                code
            });
            (error, byte, codes, history)
        };
        // The largest miss of a filter on the true samples leaves two shifts worth trying.
        let candidates = (0..filters).flat_map(|filter| {
            let (parameter, mut history) = (Parameter::new(filter << 4), start);
            let misses = samples.iter().map(|&sample| {
                let miss = (sample - history.prediction(parameter)).abs();
                history.0 = [sample, history.0[0]];
                miss
            });
            let shift = (misses.fold(0, i32::max).leading_zeros() as u8).saturating_sub(17);
            [shift, shift + 1].map(|shift| filter << 4 | shift.min(most_shift))
        });
        let best = candidates.map(attempt).min_by_key(|&(error, ..)| error);
        let (_, byte, codes, history) = best.expect("there is a filter");
        *self = history;
        (byte, codes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_scales_predicts_and_clamps() {
        let mut history = XaHistory::default();
        assert_eq!(history.step(Parameter::new(0x00), 0x70), 28672);
        assert_eq!(history.step(Parameter::new(0x1C), 0xF0), 28672 / 64 * 60 - 1);
        assert_eq!(history.step(Parameter::new(0x40), 0x70), 32767);
        assert_eq!(history.step(Parameter::new(0x0D), 0x10), 8);
    }
}
