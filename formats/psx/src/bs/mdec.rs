//! What the console's MDEC does: from coefficients to pixels.

/// The quantiser of each coefficient, in scan order.
#[rustfmt::skip]
pub(super) const QUANTISERS: [u8; 64] = [
    2, 16, 16, 19, 16, 19, 22, 22, 22, 22, 22, 22, 26, 24, 26, 27,
    27, 27, 26, 26, 26, 26, 27, 27, 27, 29, 29, 29, 34, 34, 34, 29,
    29, 29, 27, 27, 29, 29, 32, 32, 34, 34, 37, 38, 37, 35, 35, 34,
    35, 38, 38, 40, 40, 40, 48, 48, 46, 46, 56, 56, 58, 69, 69, 83,
];

/// The raster position of each coefficient, in scan order.
#[rustfmt::skip]
pub(super) const ZIGZAG: [u8; 64] = [
    0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
    12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
    35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
    58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
];

/// c(u) / 2 × cos((2x + 1) u π / 16), by u and then x, with [`BASIS_BITS`] of fraction.
#[rustfmt::skip]
pub(super) const BASIS: [[i16; 8]; 8] = [
    [5793, 5793, 5793, 5793, 5793, 5793, 5793, 5793],
    [8035, 6811, 4551, 1598, -1598, -4551, -6811, -8035],
    [7568, 3135, -3135, -7568, -7568, -3135, 3135, 7568],
    [6811, -1598, -8035, -4551, 4551, 8035, 1598, -6811],
    [5793, -5793, -5793, 5793, 5793, -5793, -5793, 5793],
    [4551, -8035, 1598, 6811, -6811, -1598, 8035, -4551],
    [3135, -7568, 7568, -3135, -3135, 7568, -7568, 3135],
    [1598, -4551, 6811, -8035, 8035, -6811, 4551, -1598],
];
pub(super) const BASIS_BITS: u32 = 14;

/// Bits of fraction between the two passes: the most with which a row fits sixteen bits.
const ROW_BITS: u32 = 3;

/// An 8×8 block of samples from −128 to 127.
pub(super) type Samples = [[i16; 8]; 8];

/// The inverse DCT of one block. Blocks are sparse, so each coefficient goes through the first
/// pass as it arrives, and the second pass takes only the rows that got any.
#[derive(Default)]
pub(super) struct Transform {
    rows: [[i32; 8]; 8],
    used_rows: u8,
}

impl Transform {
    /// Adds the coefficient at a scan position, which has been through its quantiser.
    #[inline]
    pub(super) fn add(&mut self, position: usize, coefficient: i32) {
        let raster = usize::from(ZIGZAG[position]);
        let (row, coefficient) = (raster / 8 % 8, coefficient.clamp(-1024, 1023) as i16);
        for (sum, &weight) in self.rows[row].iter_mut().zip(&BASIS[raster % 8]) {
            *sum += i32::from(coefficient) * i32::from(weight);
        }
        self.used_rows |= 1 << row;
    }

    #[inline]
    pub(super) fn finish(&self) -> Samples {
        const FIRST: u32 = BASIS_BITS - ROW_BITS;
        const SECOND: u32 = BASIS_BITS + ROW_BITS;
        // Even rows weigh the same on both halves of the block, and odd rows oppositely.
        let mut sums = [[[1 << (SECOND - 1); 8]; 4], [[0; 8]; 4]];
        let mut used = self.used_rows;
        while used != 0 {
            let v = used.trailing_zeros() as usize;
            used &= used - 1;
            let row = self.rows[v].map(|sum| ((sum + (1 << (FIRST - 1))) >> FIRST) as i16);
            for (sums, &weight) in sums[v % 2].iter_mut().zip(&BASIS[v]) {
                for (sum, &value) in sums.iter_mut().zip(&row) {
                    *sum += i32::from(value) * i32::from(weight);
                }
            }
        }
        let [even, odd] = sums;
        let sample = |sum: i32| ((sum >> SECOND) as i16).clamp(-128, 127);
        let mut samples = [[0; 8]; 8];
        for y in 0..4 {
            for x in 0..8 {
                samples[y][x] = sample(even[y][x] + odd[y][x]);
                samples[7 - y][x] = sample(even[y][x] - odd[y][x]);
            }
        }
        samples
    }
}

/// The red, green and blue of a macroblock's pixels, from its Cr, its Cb and its four Y blocks.
pub(super) fn to_rgb([red, blue, luma @ ..]: &[Samples; 6]) -> [[[u8; 3]; 16]; 16] {
    let mut pixels = [[[0; 3]; 16]; 16];
    for (pair, rows) in pixels.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let mut offsets = [[0i16; 16]; 3];
        for x in 0..8 {
            let (cr, cb) = (i32::from(red[pair][x]), i32::from(blue[pair][x]));
            // 1.402 Cr; −0.3437 Cb − 0.7143 Cr; 1.772 Cb.
            let sums = [5743 * cr, -1408 * cb - 2926 * cr, 7258 * cb];
            for (offsets, sum) in offsets.iter_mut().zip(sums) {
                offsets[2 * x..][..2].fill(((sum + 2048) >> 12) as i16 + 128);
            }
        }
        for (row, y) in rows.iter_mut().zip(2 * pair..) {
            let halves = [luma[y / 8 * 2][y % 8], luma[y / 8 * 2 + 1][y % 8]];
            let mut planes = [[0; 16]; 3];
            for (plane, offsets) in planes.iter_mut().zip(&offsets) {
                for ((level, luma), offset) in
                    plane.iter_mut().zip(halves.as_flattened()).zip(offsets)
                {
                    *level = (luma + offset).clamp(0, 255) as u8;
                }
            }
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = [planes[0][x], planes[1][x], planes[2][x]];
            }
        }
    }
    pixels
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_1_SQRT_2, PI};

    use proptest::prelude::*;

    use super::*;

    fn weight(u: usize, x: usize) -> f64 {
        let scale = if u == 0 { FRAC_1_SQRT_2 } else { 1.0 };
        scale / 2.0 * (((2 * x + 1) * u) as f64 * PI / 16.0).cos()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_transform_is_the_formula_to_within_rounding(
            coefficients in prop::collection::vec(-1024..1024, 1..=64),
        ) {
            let mut transform = Transform::default();
            coefficients.iter().enumerate().for_each(|(at, &it)| transform.add(at, it));
            for (at, &sample) in transform.finish().as_flattened().iter().enumerate() {
                let term = |(&it, raster): (&i32, usize)| {
                    f64::from(it) * weight(raster % 8, at % 8) * weight(raster / 8, at / 8)
                };
                let exact: f64 = coefficients.iter().zip(ZIGZAG.map(usize::from)).map(term).sum();
                prop_assert!((exact.clamp(-128.0, 127.0) - f64::from(sample)).abs() < 1.0);
            }
        }
    }
}
