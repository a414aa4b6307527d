//! The DS formats of which the demo has no file. The input is the body of their blocks, under a sound header.
#![no_main]

use cartwheel_core::Writer;
use cartwheel_extract::open_bytes;
use cartwheel_fuzz::{convert, read_and_write};
use cartwheel_nitro::g2d;

const HEADER_BYTES: usize = 16;
/// Each format's magic, and its blocks' tags.
const FORMATS: [(&[u8], &[&[u8]]); 8] = [
    (b"RECN", &[b"KBEC", b"LBAL"]),
    (b"RNAN", &[b"KNBA", b"LBAL"]),
    (b"SBNK", &[b"DATA"]),
    (b"SDAT", &[b"SYMB", b"INFO", b"FAT "]),
    (b"SSAR", &[b"DATA"]),
    (b"SSEQ", &[b"DATA"]),
    (b"STRM", &[b"HEAD", b"DATA"]),
    (b"SWAR", &[b"DATA"]),
];

fn file(magic: &[u8], tags: &[&[u8]], bodies: &[u8]) -> Vec<u8> {
    // Only a sound archive has a table of its blocks.
    let table = if magic == b"SDAT" { 8 * tags.len() } else { 0 };
    let mut file = Writer::new();
    file.bytes(magic).put([0xFEFF_u16, 0x100, 0, 0, HEADER_BYTES as u16, tags.len() as u16]);
    file.zeros(table);
    let mut bodies = bodies.chunks(bodies.len().div_ceil(tags.len()).max(1));
    for (index, tag) in tags.iter().enumerate() {
        let body = bodies.next().unwrap_or_default();
        let [start, size] = [file.position(), 8 + body.len()].map(|it| it as u32);
        file.bytes(tag).put(size).bytes(body);
        if table > 0 {
            file.put_at(HEADER_BYTES + 8 * index, [start, size]);
        }
    }
    file.put_at(8, file.position() as u32);
    file.finish()
}

libfuzzer_sys::fuzz_target!(init: cartwheel_fuzz::use_one_thread(), |bytes: &[u8]| {
    let Some((&choice, bodies)) = bytes.split_first() else { return };
    let (magic, tags) = FORMATS[usize::from(choice) % FORMATS.len()];
    let file = file(magic, tags, bodies);
    read_and_write!(&file, g2d::Animations, g2d::Cells);
    convert(&[open_bytes("input", file)]);
});
