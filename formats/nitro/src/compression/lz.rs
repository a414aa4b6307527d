//! The LZ10 and LZ11 decoder.

use super::{Fault, Input};

pub(super) fn unpack<const IS_LZ11: bool>(
    input: &mut Input,
    size: usize,
    output: &mut Vec<u8>,
) -> Result<(), Fault> {
    while output.len() < size {
        let references = input.byte()?;
        if references == 0
            && size - output.len() >= 8
            && let Ok(literals) = input.bytes(8)
        {
            output.extend_from_slice(literals);
            continue;
        }
        for item in 0..8 {
            if output.len() == size {
                break;
            }
            if references & (0x80 >> item) == 0 {
                output.push(input.byte()?);
            } else {
                let (length, distance) = reference::<IS_LZ11>(input)?;
                repeat(output, distance, length.min(size - output.len()))?;
            }
        }
    }
    Ok(())
}

/// The length and distance of the next reference.
#[inline]
fn reference<const IS_LZ11: bool>(input: &mut Input) -> Result<(usize, usize), Fault> {
    let mut word = usize::from(input.byte()?) << 8 | usize::from(input.byte()?);
    let (more_bytes, shortest) = match word >> 12 {
        _ if !IS_LZ11 => (0, 3),
        0 => (1, 0x11),
        1 => (2, 0x111),
        _ => (0, 1),
    };
    for _ in 0..more_bytes {
        word = word << 8 | usize::from(input.byte()?);
    }
    Ok(((word >> 12 & 0xFFFF) + shortest, (word & 0xFFF) + 1))
}

/// Appends `length` bytes from `distance` back, which may overlap what they add.
#[inline]
pub(super) fn repeat(output: &mut Vec<u8>, distance: usize, length: usize) -> Result<(), Fault> {
    /// A copy of a fixed size is a few instructions, where one of any size is a call.
    const SHORT: usize = 18;
    let start = output.len().checked_sub(distance);
    let start = start.ok_or(Fault::Damaged("a reference points before the start of the data"))?;
    let end = output.len() + length;
    if length <= SHORT && distance >= SHORT && output.capacity() - output.len() >= SHORT {
        output.extend_from_within(start..start + SHORT);
        output.truncate(end);
    }
    while output.len() < end {
        let run = (output.len() - start).min(end - output.len());
        output.extend_from_within(start..start + run);
    }
    Ok(())
}
