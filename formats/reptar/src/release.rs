//! The one release whose tables are known: SLUS-00650, of the USA.

use cartwheel_core::Result;
use cartwheel_psx::executable::{Executable, ExecutableBuilder, Header};

/// The executable's name on the disc.
pub const EXECUTABLE_NAME: &str = "SLUS_006.50";

/// The header of its executable.
pub const HEADER: Header = Header {
    entry_point: 0x8009_77e8,
    global_pointer: 0,
    load_address: 0x8001_0000,
    image_size: 741_376,
    stack: 0x801f_fff0,
};

/// The commands before the picture decoder's two tables, which move in any other build.
const LANDMARKS: [(u32, u32); 2] = [(0x800c_1f20, 0x4000_0001), (0x800c_1fa4, 0x6000_0000)];

/// Whether this is the executable of the known release.
pub fn is_known(executable: &Executable) -> bool {
    let shape = |header: &Header| (header.entry_point, header.load_address, header.image_size);
    let word = |address| executable.at(address, "a landmark")?.u32("a landmark");
    shape(executable.header()) == shape(&HEADER)
        && LANDMARKS.iter().all(|&(address, value)| word(address) == Ok(value))
}

/// An executable with no code and empty tables that passes for the known release. What its
/// tables point to is allocated where the code would be.
pub fn blank_executable() -> Result<ExecutableBuilder> {
    let mut builder = ExecutableBuilder::new(HEADER, HEADER.load_address)?;
    LANDMARKS.iter().try_for_each(|&(address, value)| builder.put(address, value))?;
    Ok(builder)
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Warnings;

    use super::*;

    #[test]
    fn header_and_landmarks_identify_the_release() {
        let mut bytes = vec![0; 743_424];
        bytes[..8].copy_from_slice(b"PS-X EXE");
        bytes[0x10..0x20].copy_from_slice(b"\xe8\x77\x09\x80\0\0\0\0\0\0\x01\x80\0\x50\x0b\0");
        bytes[0xb2720..0xb2724].copy_from_slice(&[1, 0, 0, 0x40]);
        bytes[0xb27a7] = 0x60;
        let knows =
            |bytes: &[u8]| is_known(&Executable::read(bytes, &mut Warnings::new()).unwrap());
        assert!(knows(&bytes) && knows(&blank_executable().unwrap().finish()));
        for offset in [0x10, 0x1d, 0xb2720, 0xb27a7] {
            let mut other = bytes.clone();
            other[offset] ^= 1;
            assert!(!knows(&other), "{offset:#x}");
        }
    }
}
