//! The run-length decoder.

use super::{Fault, Input};

const IS_RUN: u8 = 0x80;

pub(super) fn unpack(input: &mut Input, size: usize, output: &mut Vec<u8>) -> Result<(), Fault> {
    while output.len() < size {
        let control = input.byte()?;
        let (count, room) = (usize::from(control & !IS_RUN), size - output.len());
        if control & IS_RUN == 0 {
            output.extend_from_slice(input.bytes(room.min(count + 1))?);
        } else {
            output.resize(output.len() + room.min(count + 3), input.byte()?);
        }
    }
    Ok(())
}
