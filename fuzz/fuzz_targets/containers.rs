//! Cartridges, discs, archives and compression, opened at every depth.
#![no_main]

use cartwheel_extract::{open_bytes, walk};
use cartwheel_nitro::compression::{backward, decompress};

libfuzzer_sys::fuzz_target!(init: cartwheel_fuzz::use_one_thread(), |bytes: &[u8]| {
    let _ = (decompress(bytes), backward::decompress(bytes));
    for (_, entry) in walk(&[open_bytes("input", bytes.to_vec())]) {
        let _ = entry.content.read();
    }
});
