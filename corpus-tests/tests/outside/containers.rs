//! Cartridges, archives and compression: known values, and agreement with ndspy.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use cartwheel_extract::{Entry, OpenOptions, open, open_bytes, walk};
use cartwheel_library::Format;
use cartwheel_nitro::compression::{Header, compress_lz10};
use cartwheel_nitro::narc;
use cartwheel_nitro::rom::Cartridge;

use crate::support::{nds, nds_bytes, python};

const ROMS: [(&str, usize); 3] = [
    ("Gericom_TrainDS/TrainDS.nds", 8),
    ("CTurt_dsgmLib/Collision.nds", 3),
    ("Gericom_YoutubeDS/YoutubeDS.nds", 25),
];
const LABORATORY: &str = "Prellit1_Mario-Kart-DS-Track-Replacer/laboratory.narc";

/// A container's own named files, as stored, in the order of their paths.
fn members(folder: &Entry) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for child in folder.children.iter().filter(|child| child.name != "_system") {
        if child.format == Format::Folder {
            let inside = members(child).into_iter();
            files.extend(inside.map(|(path, bytes)| (format!("{}/{path}", child.name), bytes)));
        } else {
            files.push((child.name.clone(), child.stored.read().unwrap().into_owned()));
        }
    }
    files.sort();
    files
}

fn members_of(path: &str) -> Vec<(String, Vec<u8>)> {
    members(&open_bytes("x", nds_bytes(path)))
}

fn members_by_ndspy(kind: &str, path: &Path) -> Vec<(String, Vec<u8>)> {
    let listing =
        python("ndspy_containers.py", &[OsStr::new("list"), kind.as_ref(), path.as_ref()]);
    let pairs = listing.lines().map(|line| line.rsplit_once(' ').unwrap());
    pairs.map(|(name, bytes)| (name.to_owned(), hex::decode(bytes).unwrap())).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn containers_hold_their_known_numbers_of_files() {
    for (path, count) in ROMS.into_iter().chain([(LABORATORY, 10)]) {
        let entry = open_bytes("x", nds_bytes(path));
        assert_eq!(members(&entry).len(), count, "{path}");
        assert!(entry.error.is_none() && entry.warnings.is_empty(), "{path}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn streams_unpack_to_their_known_bytes() {
    let unpack = |file: &[u8]| {
        let mut bytes = Vec::new();
        (Header::read(file).unwrap().unpack(file, &mut bytes).unwrap(), bytes)
    };
    let font = nds_bytes("PeterLemon_GBA/Font8x8.img");
    for name in ["DATA.rle", "DATASIZE4.huff", "DATASIZE8.huff", "DATAVRAM.lz", "DATAWRAM.lz"] {
        let file = nds_bytes(&format!("PeterLemon_GBA/{name}"));
        assert!(unpack(&file) == (file.len(), font.clone()), "{name}");
        assert!(*open_bytes("nameless", file).content.read().unwrap() == font, "{name}");
    }
    let (end, logo) = unpack(&nds_bytes("Universal-Team_Universal-Updater/logo.bcma.lz"));
    assert_eq!((end, logo.len(), &logo[..4]), (7093, 58944, &b"darc"[..]));
}

#[test]
#[ignore = "needs the corpus"]
fn scanning_finds_every_file_with_a_magic_whole() {
    let inputs = open(&[nds("")], &OpenOptions::default()).unwrap();
    let mut found = 0;
    for (source, entry) in walk(&inputs) {
        assert_eq!(entry.error, None, "{source}");
        assert!(!source.contains("/0x0"), "{source} is a false find");
        let has_no_magic = matches!(
            entry.format,
            Format::Unknown | Format::Folder | Format::Nds | Format::Kcl | Format::Bnr
        );
        if has_no_magic || entry.compression.contains(&entry.format) {
            continue;
        }
        let bytes = entry.content.read().unwrap();
        for hidden in [&bytes[..], &compress_lz10(&bytes).unwrap()] {
            let host = open_bytes("host", [b"...", hidden].concat());
            let finds: Vec<_> =
                host.children.iter().map(|find| (find.format, find.content.len())).collect();
            assert_eq!(finds, [(entry.format, entry.content.len())], "{source}");
            found += 1;
        }
    }
    assert!(found > 200, "only {found} files were tried");
}

#[test]
#[ignore = "needs the corpus and ndspy"]
fn ndspy_sees_the_same_files_in_real_containers_and_in_ours() {
    for (path, _) in ROMS {
        assert!(members_of(path) == members_by_ndspy("rom", &nds(path)), "{path}");
    }
    let mut cartridge = Cartridge::new("TEST", "TEST");
    cartridge.files = members_of(LABORATORY);
    let carc = compress_lz10(&narc::write(&cartridge.files).unwrap()).unwrap();
    for (kind, bytes) in [("rom", cartridge.write().unwrap()), ("carc", carc)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        assert!(members_by_ndspy(kind, file.path()) == cartridge.files, "{kind}");
    }
}

#[test]
#[ignore = "needs the corpus and ndspy"]
fn what_ndspy_packs_comes_back() {
    let (payload, file) =
        (nds("PeterLemon_GBA/Font8x8.img"), tempfile::NamedTempFile::new().unwrap());
    python("ndspy_containers.py", &[Path::new("build"), &payload, file.path()]);
    let inputs = open(&[file.path().to_owned()], &OpenOptions::default()).unwrap();
    let payload = fs::read(payload).unwrap();
    for (path, start) in [
        ("_system/arm9.bin", 0x4000),
        ("_system/arm9_overlays/0003.bin", 0),
        ("data/a.carc/0000.bin", 0),
    ] {
        let (_, entry) = walk(&inputs).find(|(source, _)| source == path).expect(path);
        assert!(entry.content.read().unwrap()[start..] == payload, "{path}");
        assert_eq!(entry.compression == [Format::Blz], path.starts_with("_system"));
    }
}
