//! The Huffman decoder.

use super::{Fault, Input};

const CHILD_OFFSET: u8 = 0x3F;
const FIRST_CHILD_IS_SYMBOL: u8 = 0x80;

/// The root's place in the tree, whose first byte is its size.
const ROOT: usize = 1;

pub(super) fn unpack(
    input: &mut Input,
    symbol_bits: u32,
    size: usize,
    output: &mut Vec<u8>,
) -> Result<(), Fault> {
    let tree_start = input.position;
    let pairs = usize::from(input.byte()?);
    input.bytes(2 * pairs + 1)?;
    let tree = &input.file[tree_start..input.position];

    let symbol_mask = u8::MAX >> (8 - symbol_bits);
    let (mut place, mut byte, mut filled_bits) = (ROOT, 0, 0);
    while output.len() < size {
        let word = [input.byte()?, input.byte()?, input.byte()?, input.byte()?];
        let word = u32::from_le_bytes(word);
        for branch in (0..32).rev().map(|bit| (word >> bit & 1) as usize) {
            let node = tree[place];
            place = (place & !1) + 2 * usize::from(node & CHILD_OFFSET) + 2 + branch;
            let child = *tree.get(place).ok_or(Fault::Damaged("a code leaves the Huffman tree"))?;
            if node & (FIRST_CHILD_IS_SYMBOL >> branch) == 0 {
                continue;
            }
            byte |= (child & symbol_mask) << filled_bits;
            (place, filled_bits) = (ROOT, (filled_bits + symbol_bits) % 8);
            if filled_bits == 0 {
                output.push(std::mem::take(&mut byte));
                if output.len() == size {
                    break;
                }
            }
        }
    }
    Ok(())
}
