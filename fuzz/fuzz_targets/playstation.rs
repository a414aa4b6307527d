//! The PlayStation's media: converted, and written back.
#![no_main]

use cartwheel_extract::open_bytes;
use cartwheel_fuzz::{convert, read_and_write};
use cartwheel_psx::{seq, tim, tmd};

libfuzzer_sys::fuzz_target!(init: cartwheel_fuzz::use_one_thread(), |bytes: &[u8]| {
    // The demo has no TMD, so the input is also taken as the one object of such a file.
    let model = [&tmd::MAGIC[..], &[0, 0, 0, 0, 1, 0, 0, 0], bytes].concat();
    convert(&[open_bytes("input", bytes.to_vec()), open_bytes("model.tmd", model)]);
    read_and_write!(bytes, seq::Song, tim::Tim);
});
