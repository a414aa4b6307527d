//! Cue sheets.
#![no_main]

use cartwheel_psx::cue::CueSheet;

libfuzzer_sys::fuzz_target!(init: cartwheel_fuzz::use_one_thread(), |bytes: &[u8]| {
    let _ = CueSheet::read(bytes, &mut cartwheel_core::Warnings::new()).map(|sheet| sheet.write());
    // An archive is the one way to put a sheet beside its tracks in memory.
    let files = [("demo.cue", bytes), ("demo.bin", &[0; 4 * 2352])];
    cartwheel_extract::open_bytes("input", cartwheel_nitro::narc::write(&files).unwrap());
});
