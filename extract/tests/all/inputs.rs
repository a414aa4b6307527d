//! Sound inputs of every kind.

use std::fs;

use cartwheel_extract::{OpenOptions, open, open_bytes};
use cartwheel_library::Format;

use crate::samples::*;

#[test]
fn containers_nest_and_are_known_by_content() {
    let nested = zip(&[("in\\one", &seven_zip(&[("two", &rom()), ("empty", b"")]))]);
    let expected = [
        "z zip",
        "z/in folder",
        "z/in/one 7z",
        "z/in/one/empty unknown",
        "z/in/one/two nds",
        "z/in/one/two/_system folder",
        "z/in/one/two/_system/header.bin unknown",
        "z/in/one/two/_system/arm9.bin unknown",
        "z/in/one/two/_system/arm7.bin unknown",
        "z/in/one/two/data folder",
        "z/in/one/two/data/x.carc narc",
        "z/in/one/two/data/x.carc/a.nclr nclr",
        "z/in/one/two/data/x.carc/sub folder",
        "z/in/one/two/data/x.carc/sub/b.bin unknown",
        "z/in/one/two/data/y unknown",
    ];
    assert_eq!(listing("z", &nested), expected);
}

#[test]
fn padding_and_a_stale_checksum_change_nothing() {
    let mut hack = [rom(), vec![0xFF; 5000]].concat();
    hack[0] = b'0';
    assert_eq!(listing("r", &hack), listing("r", &rom()));
}

#[test]
fn compression_is_transparent() {
    let entry = open_bytes("x", [b"LZ77", &lz(&lz(PALETTE))[..]].concat());
    assert_eq!((entry.format, entry.compression), (Format::Nclr, vec![Format::Lz10; 2]));
    assert_eq!(*entry.content.read().unwrap(), *PALETTE);
    assert_eq!(listing("x", &lz(&[5; 500])), ["x lz10"]);
    assert_eq!(listing("KartAIParam.bin", &[1; 12]), ["KartAIParam.bin cpuparams"]);
}

#[test]
fn a_first_byte_or_a_word_proves_nothing() {
    let table = [&[0x10, 0x40, 0, 0][..], &[0; 72]].concat();
    let samples: [&[u8]; 5] =
        [b"0123456789", b"\x10\0\0\0", b"\x30\x02\0\0\x01ab", &table, b"NARCISSUS, a daffodil"];
    for bytes in samples {
        assert_eq!(listing("x.dat", bytes), ["x.dat unknown"], "{bytes:?}");
    }
}

#[test]
fn a_lone_folder_or_cartridge_stands_at_the_root() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| scratch.path().join(name);
    fs::create_dir(path("dir")).unwrap();
    for (name, bytes) in [("g.nds", &rom()[..]), ("dir/p", PALETTE), ("p", PALETTE), ("q", PALETTE)]
    {
        fs::write(path(name), bytes).unwrap();
    }
    let names = |inputs: &[&str]| -> Vec<String> {
        let paths: Vec<_> = inputs.iter().map(|name| path(name)).collect();
        open(&paths, &OpenOptions::default()).unwrap().into_iter().map(|entry| entry.name).collect()
    };
    assert_eq!(names(&["g.nds"]), [""]);
    assert_eq!(names(&["dir", "q"]), ["", "q"]);
    assert_eq!(names(&["dir", "p"]), ["dir", "p"]);
    assert_eq!(names(&["dir", "g.nds"]), ["dir", "g.nds"]);
    assert_eq!(names(&["dir/p", "p"]), ["p", "p~2"]);
}

#[cfg(unix)]
#[test]
fn a_looping_link_is_passed_over() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("p"), PALETTE).unwrap();
    std::os::unix::fs::symlink(".", scratch.path().join("loop")).unwrap();
    let inputs = open(&[scratch.path().to_owned()], &OpenOptions::default()).unwrap();
    assert_eq!(lines(&inputs), [" folder", "p nclr"]);
    assert!(inputs[0].warnings.as_slice()[0].starts_with("loop was passed over"));
}
