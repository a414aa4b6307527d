//! Small files and containers for the tests.

use std::io::{Cursor, Write};

use cartwheel_extract::{Entry, open_bytes, walk};
use cartwheel_nitro::compression::compress_lz10;
use cartwheel_nitro::narc;
use cartwheel_nitro::rom::Cartridge;
use sevenz_rust2::{ArchiveEntry, ArchiveWriter};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub(crate) const PALETTE: &[u8] = b"RLCN\xFF\xFE\0\x01\x2C\0\0\0\x10\0\x01\0\
    TTLP\x1C\0\0\0\x03\0\0\0\0\0\0\0\x04\0\0\0\x10\0\0\0\x1F\0\xE0\x03";

/// Bytes that do not compress.
pub(crate) fn noise(len: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..len).map(|_| random.u8(..)).collect()
}

pub(crate) fn lz(bytes: &[u8]) -> Vec<u8> {
    compress_lz10(bytes).unwrap()
}

pub(crate) fn archive() -> Vec<u8> {
    narc::write(&[("a.nclr", PALETTE), ("sub/b.bin", &noise(400))]).unwrap()
}

pub(crate) fn rom() -> Vec<u8> {
    let mut cartridge = Cartridge::new("TEST", "TEST");
    cartridge.files = vec![("data/x.carc".into(), lz(&archive())), ("data/y".into(), noise(99))];
    cartridge.write().unwrap()
}

pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub(crate) fn seven_zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    for &(name, bytes) in files {
        writer.push_archive_entry(ArchiveEntry::new_file(name), Some(bytes)).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Each entry as `source format`, with `!` after those that failed.
pub(crate) fn lines(inputs: &[Entry]) -> Vec<String> {
    let line = |(source, entry): (String, &Entry)| {
        format!("{source} {}{}", entry.format, if entry.error.is_some() { "!" } else { "" })
    };
    walk(inputs).map(line).collect()
}

pub(crate) fn listing(name: &str, bytes: &[u8]) -> Vec<String> {
    lines(&[open_bytes(name, bytes.to_vec())])
}
