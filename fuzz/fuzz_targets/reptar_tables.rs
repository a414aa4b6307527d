//! The tables in Search for Reptar's executable. The input is that file without its code.
#![no_main]

use cartwheel_extract::Entry;
use cartwheel_library::Format;

/// The header, and what the demo's tables point to.
const HEAD_BYTES: usize = 0x1000;
const TABLES_AT: usize = 0xA3000;

libfuzzer_sys::fuzz_target!(init: cartwheel_fuzz::use_one_thread(), |bytes: &[u8]| {
    let Some((head, tables)) = bytes.split_at_checked(HEAD_BYTES) else { return };
    let file = [head, &vec![0; TABLES_AT - HEAD_BYTES], tables].concat();
    cartwheel_fuzz::convert(&[Entry::new("input", Format::ReptarExecutable, file.into())]);
});
