//! Cut, damaged and oversized inputs.

use cartwheel_core::{ErrorKind, Writer};
use cartwheel_extract::{open_bytes, walk};
use cartwheel_nitro::narc;
use cartwheel_nitro::rom::Header;
use proptest::prelude::*;

use crate::samples::*;

fn containers() -> Vec<(&'static str, Vec<u8>)> {
    let files: [(&str, &[u8]); 2] = [("a.nclr", PALETTE), ("b", &noise(400))];
    vec![
        ("a.narc", archive()),
        ("a.carc", lz(&archive())),
        ("a.zip", zip(&files)),
        ("a.7z", seven_zip(&files)),
        ("a.nds", rom()),
    ]
}

#[test]
fn no_cut_passes_as_whole() {
    for (name, bytes) in containers() {
        // The last three bytes may be padding.
        for end in (0..bytes.len() - 3).step_by(bytes.len() / 300 + 1) {
            assert!(open_bytes(name, bytes[..end].to_vec()).error.is_some(), "{name} cut at {end}");
        }
    }
}

#[test]
fn what_survives_a_cut_is_kept_whatever_the_name() {
    let cut = |bytes: Vec<u8>| listing("x", &bytes[..bytes.len() - 200]);
    let expected = ["x narc!", "x/a.nclr nclr", "x/sub folder", "x/sub/b.bin unknown!"];
    assert_eq!(cut(archive()), expected);
    assert_eq!(cut(lz(&archive())), expected);
    let zipped = zip(&[("a", PALETTE), ("b", &noise(400))]);
    assert_eq!(cut(zipped), ["x zip!", "x/a nclr", "x/b unknown!"]);
}

#[test]
fn a_cartridge_cut_in_its_header_does_not_hold_itself() {
    let files = listing("x", &rom()[..0x1F0]);
    assert_eq!(files.iter().filter(|file| file.ends_with("nds!")).count(), 1, "{files:?}");
}

#[test]
fn a_member_that_is_its_own_container_costs_only_itself() {
    let mut cartridge = rom();
    let first_start = Header::read(&cartridge).unwrap().allocations.offset as usize;
    cartridge[first_start..][..4].fill(0);
    let files = listing("x", &cartridge);
    assert_eq!(files[files.len() - 2..], ["x/data/x.carc nds!", "x/data/y unknown"]);

    // Two files that are the whole archive would double the tree at each level.
    let mut sounds = Writer::new();
    sounds.bytes(b"SDAT\xFF\xFE\0\x01").put([0x94_u32, 0x2_0040, 0, 0, 0x40, 0x28, 0x68, 0x2C]);
    sounds.zeros(24).bytes(b"INFO").put(0x28_u32).zeros(32);
    sounds.bytes(b"FAT ").put([0x2C_u32, 2, 0, 0x94, 0, 0, 0, 0x94, 0, 0]);
    assert_eq!(
        listing("x", &sounds.finish()),
        ["x sdat", "x/bin folder", "x/bin/file_0000.bin sdat!", "x/bin/file_0001.bin sdat!"]
    );
}

#[test]
fn a_wrong_checksum_fails_only_its_member() {
    let files: [(&str, &[u8]); 2] = [("a", &noise(400)), ("b", PALETTE)];
    for mut bytes in [zip(&files), seven_zip(&files)] {
        bytes[200] ^= 1;
        assert_eq!(listing("x", &bytes)[1..], ["x/a unknown!", "x/b nclr"]);
    }
}

#[test]
fn a_name_that_promises_a_format_does_not_pass_silently() {
    let bad_magic = [b"X", &PALETTE[1..]].concat();
    let junk = ["a.lz", "a.carc", "a.nsbmd", "a.nkm", "a.sdat"].map(|name| (name, &b"junk"[..]));
    let damaged = [("a.nsbmd", &b""[..]), ("a.NCLR", &bad_magic), ("a.spa", b"xAPS12_1\0\0")];
    for (name, bytes) in junk.into_iter().chain(damaged) {
        assert!(open_bytes(name, bytes.to_vec()).error.is_some(), "{name}");
    }
    for (name, bytes) in [("a.spa", &b"junk"[..]), ("a.kcl", &[0; 99]), ("a.carc", &[0; 99])] {
        assert_eq!(listing(name, bytes), [format!("{name} unknown")]);
        assert!(!open_bytes(name, bytes.to_vec()).warnings.is_empty());
    }
}

#[test]
fn endless_nesting_meets_the_limit() {
    let deep = (0..40).fold(PALETTE.to_vec(), |inner, _| narc::write(&[("n", inner)]).unwrap());
    let inputs = [open_bytes("n", deep)];
    let (_, innermost) = walk(&inputs).last().unwrap();
    assert_eq!(innermost.error.as_ref().unwrap().kind(), ErrorKind::OverLimit);
}

#[test]
fn a_bomb_is_refused_before_it_is_unpacked() {
    let mut bytes = zip(&[("a", &[0; 99])]);
    let directory = bytes.windows(4).position(|tag| tag == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&0xF000_0000_u32.to_le_bytes());
    assert_eq!(open_bytes("a", bytes).error.unwrap().kind(), ErrorKind::OverLimit);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_container_gives_a_tree_that_can_be_read(
        (name, mut bytes) in prop::sample::select(containers()),
        changes in prop::collection::vec((0..700_usize, any::<u8>()), 1..6),
    ) {
        let len = bytes.len();
        changes.into_iter().for_each(|(offset, byte)| bytes[offset % len] = byte);
        for (_, entry) in walk(&[open_bytes(name, bytes)]) {
            prop_assert!(!entry.name.is_empty() && !entry.name.contains('/'));
            prop_assert_eq!(entry.content.read().unwrap().len() as u64, entry.content.len());
        }
    }
}
