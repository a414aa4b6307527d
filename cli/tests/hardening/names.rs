//! Names from a dump stay inside the output, legal on Windows, distinct, and harmless to a terminal.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use cartwheel_extract::{open_bytes, walk};
use cartwheel_library::Format;
use cartwheel_nitro::narc;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::Scratch;
use crate::{CARTRIDGE, files_in};

const NAMES: [&str; 12] = [
    "../../up.nkm",
    "a/../../up.nkm",
    r"..\..\back.nkm",
    "C:drive.nkm",
    "CON",
    "aux.nkm",
    "com1/x.nkm",
    "bell\x07\x1B[2J.nkm",
    "dot. /x.nkm",
    "case.nkm",
    "CASE.nkm",
    ".cartwheel-ledger",
];

#[test]
fn hostile_names_are_all_written_and_none_does_harm() {
    let tree = [open_bytes("", CARTRIDGE.clone())];
    let map = walk(&tree)
        .find(|(_, entry)| entry.format == Format::Nkm)
        .unwrap()
        .1
        .content
        .read()
        .unwrap()
        .into_owned();
    let scratch =
        Scratch::holding("a.narc", &narc::write(&NAMES.map(|name| (name, &map))).unwrap());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for name in NAMES.into_iter().chain([scratch.path("absolute.nkm").to_str().unwrap()]) {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&map).unwrap();
    }
    scratch.write("a.zip", zip.finish().unwrap().get_ref());

    let mut printed = String::new();
    for command in [
        "extract a.narc a.zip -o deep/down/files",
        "convert a.narc a.zip -o deep/down/library",
        "gallery deep/down/library",
        "info a.narc a.zip",
        "validate a.narc a.zip -v",
    ] {
        let (out, errors) = scratch.run(command, 0);
        printed += &(out + &errors);
    }
    assert!(!printed.contains(['\x07', '\x1B']));
    let written: Vec<String> =
        files_in(&scratch.path("")).into_keys().filter(|path| !path.starts_with("a.")).collect();
    let count = |folder: &str, ending: &str| {
        written.iter().filter(|it| it.starts_with(folder) && it.ends_with(ending)).count()
    };
    assert_eq!(
        [count("deep/down/files/a.", ""), count("deep/down/library/a.", ".json")],
        [2 * NAMES.len() + 1; 2]
    );
    assert_eq!(count("deep/down/files/", "") + count("deep/down/library/", ""), written.len());
    assert_eq!(
        written.iter().map(|path| path.to_lowercase()).collect::<BTreeSet<_>>().len(),
        written.len()
    );
    for name in written.iter().flat_map(|path| path.split('/')) {
        let is_device =
            ["con", "aux", "com1"].contains(&&*name.split('.').next().unwrap().to_lowercase());
        assert!(
            !is_device
                && !name.ends_with(['.', ' '])
                && !name.contains(|it: char| it.is_control() || r"\:".contains(it)),
            "{name:?}"
        );
    }
}
