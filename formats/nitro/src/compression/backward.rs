//! The LZ of the ARM9 program and its overlays, which unpacks in place from the end.

use cartwheel_core::{Error, Reader, Result, limits};

use super::{Fault, Input, lz};

const FOOTER_SIZE: usize = 8;

/// Unpacks a file that ends in its footer. The start of the file may be stored plainly.
pub fn decompress(file: &[u8]) -> Result<Vec<u8>> {
    let footer_offset = file.len().saturating_sub(FOOTER_SIZE);
    let mut footer = Reader::new(file).at(footer_offset, "the footer")?;
    let lengths = footer.size32("the footer")?;
    let growth = footer.size32("the footer")?;
    let (packed_length, footer_length) = (lengths & 0xFF_FFFF, lengths >> 24);
    if packed_length > file.len() || !(FOOTER_SIZE..=packed_length).contains(&footer_length) {
        return Err(Error::malformed(footer_offset, "the footer's lengths do not fit the file"));
    }
    limits::check(file.len().saturating_add(growth), limits::FILE_BYTES, "bytes unpacked")?;

    let (plain, packed) = file.split_at(file.len() - packed_length);
    let stream: Vec<u8> = packed.iter().rev().skip(footer_length).copied().collect();
    let mut input = Input { file: &stream, position: 0 };
    let mut output = Vec::new();
    unpack(&mut input, packed_length + growth, &mut output).map_err(|fault| {
        let cause = match fault {
            Fault::Cut => "the compressed stream ends early",
            Fault::Damaged(cause) => cause,
        };
        Error::malformed(plain.len() + stream.len() - input.position, cause)
    })?;
    output.extend(plain.iter().rev());
    output.reverse();
    Ok(output)
}

fn unpack(input: &mut Input, size: usize, output: &mut Vec<u8>) -> Result<(), Fault> {
    while output.len() < size {
        let references = input.byte()?;
        for item in 0..8 {
            let room = size - output.len();
            if room == 0 {
                break;
            } else if references & (0x80 >> item) == 0 {
                output.push(input.byte()?);
            } else {
                let word = usize::from(u16::from_be_bytes([input.byte()?, input.byte()?]));
                lz::repeat(output, (word & 0xFFF) + 3, room.min((word >> 12) + 3))?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &[u8] = b"plain\x00\xF0abc\x10\x0E\0\0\x08\x07\0\0\0";

    #[test]
    fn the_packed_tail_unpacks_after_the_plain_start() {
        assert_eq!(decompress(FILE).unwrap(), [&b"plain"[..], &b"abc".repeat(7)].concat());
    }

    #[test]
    fn a_cut_file_has_no_footer() {
        (0..FILE.len()).for_each(|end| assert!(decompress(&FILE[..end]).is_err()));
    }
}
