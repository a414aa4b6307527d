//! Each input past a limit is refused, by name, within 1 GiB of address space.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use cartwheel_extract::{open_bytes, walk};
use cartwheel_library::Format;
use cartwheel_nitro::narc;
use cartwheel_nitro::rom::Header;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::Scratch;
use crate::{CARTRIDGE, run_after};

const ONE_GIBIBYTE: &str = "ulimit -v 1048576";

fn refusal(name: &str, bytes: &[u8]) -> String {
    let (status, errors) = run_after(
        &Scratch::holding(name, bytes),
        ONE_GIBIBYTE,
        &format!("convert {name} -o out --only kcl,lz11"),
    );
    assert_eq!(status, Some(1), "{errors}");
    errors
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

fn put(bytes: &mut [u8], at: usize, word: usize) {
    bytes[at..at + 4].copy_from_slice(&(word as u32).to_le_bytes());
}

#[test]
fn a_zip_bomb_is_refused() {
    let mut one = ZipWriter::new(Cursor::new(Vec::new()));
    one.start_file("0", SimpleFileOptions::default()).unwrap();
    one.write_all(&vec![0; 32 << 20]).unwrap();
    let (mut one, mut many) =
        (ZipArchive::new(one.finish().unwrap()).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    (0..256).for_each(|copy| {
        many.raw_copy_file_rename(one.by_index_raw(0).unwrap(), copy.to_string()).unwrap()
    });
    assert!(refusal("bomb.zip", many.finish().unwrap().get_ref()).contains("over a limit"));
}

#[test]
fn compression_that_promises_four_gibibytes_is_refused() {
    // One byte, and then the longest copy of it again and again.
    let (longest, header) =
        ([0x1F, 0xFF, 0xF0, 0], [0x11, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 0]);
    let stream =
        [&header[..], &longest.repeat(7), &[&[0xFF][..], &longest.repeat(8)].concat().repeat(8200)]
            .concat();
    assert!(refusal("bomb.lz", &stream).contains("failed: bomb.lz: over a limit"));
}

#[test]
fn a_cartridge_that_holds_itself_is_refused() {
    let mut rom = CARTRIDGE.clone();
    let (allocations, length) =
        (Header::read(&rom).unwrap().allocations.offset as usize, rom.len());
    // Two of its files, so that the tree would double at each level.
    for record in [allocations, allocations + 8] {
        put(&mut rom, record, 0);
        put(&mut rom, record + 4, length);
    }
    assert_eq!(refusal("self.nds", &rom).matches("holds itself").count(), 2);
}

#[test]
fn archives_that_list_one_another_twice_are_refused() {
    let doubled = |inner: Vec<u8>, _| {
        let mut archive = narc::write(&[("a", &inner[..]), ("b", &[])]).unwrap();
        let first = archive.windows(4).position(|tag| tag == b"BTAF").unwrap() + 12;
        archive.copy_within(first..first + 8, first + 8);
        archive
    };
    assert!(
        refusal("twice.narc", &(0..30).fold(b"text".to_vec(), doubled)).contains("500000 files")
    );
}

#[test]
fn a_directory_that_holds_itself_is_refused() {
    let mut archive = narc::write(&[("a/b/c", b"text")]).unwrap();
    let link = archive.windows(4).position(|entry| entry == b"\x81b\x02\xF0").unwrap();
    archive[link + 2] = 1;
    assert!(refusal("loop.narc", &archive).contains("is listed twice"));

    let mut disc = cartwheel_demo::disc().unwrap().bin;
    let record = disc.windows(5).position(|name| name == b"\x04DATA").unwrap() - 32;
    let root = word(&disc, 16 * 2352 + 24 + 156 + 2);
    put(&mut disc, record + 2, root);
    assert!(refusal("loop.bin", &disc).contains("DATA"));
}

#[test]
fn an_octree_that_holds_itself_is_refused() {
    let tree = [open_bytes("", CARTRIDGE.clone())];
    let (_, file) = walk(&tree).find(|(_, entry)| entry.format == Format::Kcl).unwrap();
    let mut collision = file.content.read().unwrap().into_owned();
    let octree = word(&collision, 12);
    put(&mut collision, octree, 0);
    let errors = refusal("loop.kcl", &collision);
    assert!(errors.contains("failed: loop.kcl: ") && errors.contains("octree"), "{errors}");
}

#[test]
fn the_largest_count_in_any_header_costs_only_its_file() {
    let scratch = Scratch::holding("game.nds", &CARTRIDGE);
    scratch.write("disc.bin", &cartwheel_demo::disc().unwrap().bin);
    let tree = [
        open_bytes("game.nds", CARTRIDGE.clone()),
        open_bytes("disc.bin", scratch.read("disc.bin")),
    ];
    let mut files: Vec<_> = walk(&tree)
        .map(|(_, entry)| entry)
        .filter(|it| (1..1 << 18).contains(&it.content.len()))
        .collect();
    files.sort_by_key(|entry| entry.content.len());
    let mut formats = BTreeSet::new();
    files.retain(|entry| formats.insert(entry.format));
    assert!(formats.len() > 35, "{formats:?}");

    std::fs::create_dir(scratch.path("in")).unwrap();
    for entry in files.iter().filter(|entry| !entry.format.name().starts_with("reptar")) {
        let whole = entry.content.read().unwrap();
        for at in (0..whole.len().min(160) - 3).step_by(4) {
            let mut bytes = whole.to_vec();
            put(&mut bytes, at, u32::MAX as usize);
            std::fs::create_dir_all(scratch.path(&format!("in/{at}/{}", entry.format))).unwrap();
            scratch.write(&format!("in/{at}/{}/{}", entry.format, entry.name), &bytes);
        }
    }
    let (status, errors) = run_after(&scratch, ONE_GIBIBYTE, "convert in -o out");
    assert!(status == Some(1) && errors.lines().count() > 100, "{status:?}\n{errors}");

    // Search for Reptar's files are known only beside its executable.
    for at in (0..24).step_by(4) {
        scratch.run("extract disc.bin -o files --force", 0);
        for (path, mut bytes) in
            crate::files_in(&scratch.path("files/DATA")).into_iter().filter(|it| it.1.len() >= 24)
        {
            put(&mut bytes, at, u32::MAX as usize);
            scratch.write(&format!("files/DATA/{path}"), &bytes);
        }
        let (status, errors) = run_after(&scratch, ONE_GIBIBYTE, "convert files -o levels");
        assert!(
            matches!(status, Some(0 | 1)) && (at > 0 || status == Some(1)),
            "{at}: {status:?}\n{errors}"
        );
    }
}

#[test]
fn an_edited_picture_that_claims_four_gigapixels_is_refused() {
    let scratch = Scratch::holding("game.nds", &CARTRIDGE);
    scratch.run("convert game.nds -o out --only spa", 0);
    let effects = "out/data/MainEffect.carc/RaceEffect.spa";
    let mut picture = scratch.read(&format!("{effects}/texture_000.png"));
    picture[16..24].copy_from_slice(&[0, 0, 0xFF, 0xFF, 0, 0, 0xFF, 0xFF]);
    let sum = cartwheel_core::exact::checksum(&picture[12..29]);
    picture[29..33].copy_from_slice(&sum.to_be_bytes());
    scratch.write(&format!("{effects}/texture_000.png"), &picture);
    let (status, errors) =
        run_after(&scratch, ONE_GIBIBYTE, &format!("pack {effects}.json -o a.spa"));
    assert!(status == Some(2) && errors.contains("the limit is 67108864"), "{errors}");
}

#[test]
fn a_run_or_a_picture_past_its_limit_is_refused() {
    let scratch = Scratch::holding("game.nds", &CARTRIDGE);
    for (flags, limit) in [("--ticks 4294967295", "1048576"), ("--size 65535x65535", "4096")] {
        let (status, errors) = run_after(
            &scratch,
            &format!("{ONE_GIBIBYTE}; export CARTWHEEL_CACHE=cache"),
            &format!("particles game.nds -o a.png {flags}"),
        );
        assert!(
            matches!(status, Some(1 | 2))
                && errors.contains(limit)
                && !scratch.path("a.png").exists(),
            "{errors}"
        );
    }
}
