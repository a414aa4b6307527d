//! The variable-length codes of a BS stream.

use std::sync::LazyLock;

/// A code: its bits, and how many there are.
pub(super) type Code = (u32, u32);

pub(super) const END_OF_BLOCK: Code = (0b10, 2);
pub(super) const ESCAPE: Code = (0b000001, 6);

/// The codes for the size of a DC difference, from 0 to 8.
#[rustfmt::skip]
pub(super) const LUMA_SIZES: [Code; 9] =
    [(0b100, 3), (0b00, 2), (0b01, 2), (0b101, 3), (0b110, 3), (0xE, 4), (0x1E, 5), (0x3E, 6), (0x7E, 7)];
#[rustfmt::skip]
pub(super) const CHROMA_SIZES: [Code; 9] =
    [(0b00, 2), (0b01, 2), (0b10, 2), (0b110, 3), (0xE, 4), (0x1E, 5), (0x3E, 6), (0x7E, 7), (0xFE, 8)];

/// MPEG-1's AC codes: each prefix, with the runs and levels that its suffix picks from.
#[rustfmt::skip]
const FAMILIES: [(Code, &[(u8, i8)]); 14] = [
    ((0b11, 2), &[(0, 1)]),
    ((0b011, 3), &[(1, 1)]),
    ((0b010, 3), &[(0, 2), (2, 1)]),
    ((0b00101, 5), &[(0, 3)]),
    ((0b0011, 4), &[(4, 1), (3, 1)]),
    ((1, 4), &[(7, 1), (6, 1), (1, 2), (5, 1)]),
    ((1, 5), &[(2, 2), (9, 1), (0, 4), (8, 1)]),
    ((0b00100, 5), &[(13, 1), (0, 6), (12, 1), (11, 1), (3, 2), (1, 3), (0, 5), (10, 1)]),
    ((1, 7), &[(16, 1), (5, 2), (0, 7), (2, 3), (1, 4), (15, 1), (14, 1), (4, 2)]),
    ((1, 8), &[(0, 11), (8, 2), (4, 3), (0, 10), (2, 4), (7, 2), (21, 1), (20, 1),
               (0, 9), (19, 1), (18, 1), (1, 5), (3, 3), (0, 8), (6, 2), (17, 1)]),
    ((1, 9), &[(10, 2), (9, 2), (5, 3), (3, 4), (2, 5), (1, 7), (1, 6), (0, 15),
               (0, 14), (0, 13), (0, 12), (26, 1), (25, 1), (24, 1), (23, 1), (22, 1)]),
    ((1, 10), &[(0, 31), (0, 30), (0, 29), (0, 28), (0, 27), (0, 26), (0, 25), (0, 24),
                (0, 23), (0, 22), (0, 21), (0, 20), (0, 19), (0, 18), (0, 17), (0, 16)]),
    ((1, 11), &[(0, 40), (0, 39), (0, 38), (0, 37), (0, 36), (0, 35), (0, 34), (0, 33),
                (0, 32), (1, 14), (1, 13), (1, 12), (1, 11), (1, 10), (1, 9), (1, 8)]),
    ((1, 12), &[(1, 18), (1, 17), (1, 16), (1, 15), (6, 3), (16, 2), (15, 2), (14, 2),
                (13, 2), (12, 2), (11, 2), (31, 1), (30, 1), (29, 1), (28, 1), (27, 1)]),
];

/// Every AC code, sign included, with its run and level.
pub(super) fn ac_codes() -> impl Iterator<Item = (Code, u8, i8)> {
    FAMILIES.into_iter().flat_map(|((prefix, length), pairs)| {
        let width = pairs.len().ilog2();
        pairs.iter().zip(0..).flat_map(move |(&(run, level), suffix)| {
            let (bits, length) = ((prefix << width | suffix) << 1, length + width + 1);
            [((bits, length), run, level), ((bits | 1, length), run, -level)]
        })
    })
}

/// What the next bits of a block mean.
#[derive(Debug, Clone, Copy)]
pub(super) enum Symbol {
    Coefficient { length: u8, run: u8, level: i8 },
    EndOfBlock,
    Escape,
    Invalid,
}

/// Codes that start with this many zeros are looked up by the bits after them.
const LONG_ZEROS: u32 = 6;
const INDEX_BITS: u32 = 11;

/// Finds any code with one look-up.
pub(super) struct Table([[Symbol; 1 << INDEX_BITS]; 2]);

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table([[Symbol::Invalid; 1 << INDEX_BITS]; 2]);
    let coefficients = ac_codes()
        .map(|(code, run, level)| (code, Symbol::Coefficient { length: code.1 as u8, run, level }));
    let others = [(END_OF_BLOCK, Symbol::EndOfBlock), (ESCAPE, Symbol::Escape)];
    for ((bits, length), symbol) in coefficients.chain(others) {
        let first = bits << (32 - length);
        let ((half, start), (_, end)) = (place(first), place(first | u32::MAX >> length));
        table.0[half][start..=end].fill(symbol);
    }
    table
});

#[inline]
fn place(bits: u32) -> (usize, usize) {
    let is_long = bits >> (32 - LONG_ZEROS) == 0;
    let index = if is_long { bits << LONG_ZEROS } else { bits } >> (32 - INDEX_BITS);
    (is_long.into(), index as usize)
}

impl Table {
    /// The symbol whose code is at the top of `bits`.
    #[inline]
    pub(super) fn symbol(&self, bits: u32) -> Symbol {
        let (half, index) = place(bits);
        self.0[half][index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_twelve_zeros_start_no_code() {
        let is_invalid = |top: &u32| matches!(TABLE.symbol(top << 15), Symbol::Invalid);
        assert!((0..1 << 17).filter(is_invalid).eq(0..32));
        assert_eq!(ac_codes().count(), 2 * 111);
    }
}
