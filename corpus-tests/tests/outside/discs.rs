//! Real discs in every form, and our own through other people's tools.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cartwheel_convert::Options;
use cartwheel_extract::{Entry, OpenOptions, open, open_bytes, walk};
use cartwheel_library::{Format, Status};
use cartwheel_psx::iso9660::{Content, DiscBuilder};
use cartwheel_psx::sector::{self, Sector, Subheader, Submode};

use crate::support::{Library, run, shared};

const DISCS: [&str; 2] = ["danx2016_ps1_15_puzzle/fifpuz", "danx2016_ps1_sokoban/ps1_sokoban"];

fn disc(name: &str, extension: &str) -> PathBuf {
    shared(&format!("corpus/psx/{name}.{extension}"))
}

fn opened(path: &Path) -> Vec<Entry> {
    open(&[path.to_owned()], &OpenOptions::default()).unwrap()
}

/// The disc's own files, whatever is around it.
fn files(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let inputs = opened(path);
    assert!(walk(&inputs).all(|(_, entry)| entry.error.is_none()), "{}", path.display());
    let (_, disc) = walk(&inputs).find(|(_, entry)| entry.format.is_disc()).unwrap();
    let files = walk(&disc.children).filter(|(_, entry)| entry.format != Format::Folder);
    files.map(|(path, entry)| (path, entry.content.read().unwrap().into_owned())).collect()
}

fn chd_of(cue: &Path, chd: PathBuf) -> PathBuf {
    run(Command::new("chdman").args(["createcd", "-i"]).arg(cue).arg("-o").arg(&chd));
    chd
}

#[test]
#[ignore = "needs the corpus, chdman and 7z"]
fn real_discs_give_the_same_files_in_every_form() {
    for name in DISCS {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        let (cue, bin) = (disc(name, "cue"), disc(name, "bin"));
        let raw = fs::read(&bin).unwrap();
        fs::write(
            at("a.iso"),
            raw.chunks(2352).flat_map(|s| &s[24..2072]).copied().collect::<Vec<_>>(),
        )
        .unwrap();
        for archive in ["a.zip", "a.7z"] {
            run(Command::new("7z").arg("a").arg(at(archive)).args([&cue, &bin]));
        }
        let expected = files(&cue);
        for form in [bin, at("a.iso"), chd_of(&cue, at("a.chd")), at("a.zip"), at("a.7z")] {
            assert!(files(&form) == expected, "{}", form.display());
        }

        run(Command::new("7z").args(["x", "a.iso", "-oout"]).current_dir(&folder));
        assert!(expected.contains_key("SYSTEM.CNF"));
        for (path, bytes) in expected.iter().filter(|(path, _)| !path.contains("/0x")) {
            assert!(fs::read(at("out").join(path)).unwrap() == *bytes, "{path}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_sectors_are_rebuilt_with_their_checksums_and_parity() {
    for name in DISCS {
        let raw = fs::read(disc(name, "bin")).unwrap();
        for (lba, stored) in (0..).zip(raw.chunks(2352)).skip(16) {
            let Sector { subheader, payload } = Sector::new(stored).unwrap();
            assert!(sector::build(lba, subheader.unwrap(), payload) == stored, "{name} {lba}");
        }
    }
}

#[test]
#[ignore = "needs the corpus and chdman"]
fn every_chd_codec_gives_the_audio_that_chdman_does() {
    let chd = |name| disc(&format!("purelogiccode_CHDSharp/{name}"), "chd");
    let folder = tempfile::tempdir().unwrap();
    let mut extract = Command::new("chdman");
    run(extract.args(["extractcd", "-o", "a.cue", "-i"]).arg(chd("v4_cd")).current_dir(&folder));
    let bin = fs::read(folder.path().join("a.bin")).unwrap();
    for name in ["v4_cd", "v5_cd_cdfl", "v5_cd_cdzl", "v5_cd_cdzs", "v5_cd_default"] {
        let library = Library::of_entries(&opened(&chd(name)), &Options::default());
        assert_eq!(library.asset("track01.bin").status, Status::Unknown);
        let wave = library.file("track02.cdda.wav");
        assert_eq!(hound::WavReader::new(wave).unwrap().duration(), 400 * 588);
        assert!(wave[44..] == bin[600 * 2048..], "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_damaged_chd_fails() {
    for name in ["v4_cd", "v5_cd_cdfl", "v5_cd_cdzs", "v5_cd_default"] {
        let whole = fs::read(disc(&format!("purelogiccode_CHDSharp/{name}"), "chd")).unwrap();
        let fails = |bytes| open_bytes("a.chd", bytes).error.is_some();
        assert!(fails(whole[..whole.len() / 2].to_vec()), "{name}");
        let spoilt = |offset: usize| {
            let mut bytes = whole.clone();
            bytes[offset] ^= 0xA5;
            bytes
        };
        assert!(fails(spoilt(whole.len() / 2)), "{name}");
        // Header and map have bytes that mean nothing, so there only a crash is a fault.
        let offsets = (8..64).chain(whole.len() - 400..whole.len()).step_by(5);
        assert!(offsets.filter(|&offset| fails(spoilt(offset))).count() > 4, "{name}");
    }
}

#[test]
#[ignore = "needs chdman and cd-info"]
fn other_tools_read_a_disc_that_we_master() {
    let sound = Subheader { file: 1, channel: 1, submode: Submode::SOUND, coding: 1 };
    let mut builder = DiscBuilder::new("OURS");
    builder.add("XA/A.XA", Content::Interleaved(sector::build(0, sound, &[]).repeat(3))).unwrap();
    for number in 0..80 {
        builder
            .add(&format!("DATA/D{}/F{number}.BIN", number / 70), Content::Data(vec![7; number]))
            .unwrap();
    }
    builder.add_audio(&(0..30_000).collect::<Vec<i16>>());
    builder.add_audio(&[5; 9000]);
    let (image, folder) = (builder.finish("a.bin").unwrap(), tempfile::tempdir().unwrap());
    let cue = folder.path().join("a.cue");
    fs::write(&cue, image.cue).unwrap();
    fs::write(folder.path().join("a.bin"), image.bin).unwrap();

    let listing =
        run(Command::new("cd-info").args(["--no-device-info", "--iso9660", "-c"]).arg(&cue));
    for (path, extent) in builder.extents() {
        let (name, place) = (path.rsplit('/').next().unwrap(), format!("[LSN {:6}]", extent.lba));
        let lists = |line: &str| line.contains(&place) && line.to_uppercase().ends_with(name);
        assert!(listing.lines().any(lists), "{path} is not in {listing}");
    }
    assert!(files(&chd_of(&cue, folder.path().join("a.chd"))) == files(&cue));
}

#[test]
#[ignore = "needs the corpus and chdman"]
fn a_cut_chd_with_its_map_in_front_keeps_its_first_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut pack = Command::new("chdman");
    pack.args(["createcd", "-c", "none", "-o", "a.chd", "-i"]).arg(disc(DISCS[0], "cue"));
    run(pack.current_dir(&folder));
    let whole = fs::read(folder.path().join("a.chd")).unwrap();
    let cut = [open_bytes("", whole[..whole.len() / 8].to_vec())];
    let expected = files(&disc(DISCS[0], "cue"));
    let listed = walk(&cut).filter(|(path, _)| expected.contains_key(path));
    let (kept, lost): (Vec<_>, Vec<_>) = listed.partition(|(_, entry)| entry.error.is_none());
    assert!(!kept.is_empty() && !lost.is_empty());
    for (path, entry) in kept {
        assert!(*entry.content.read().unwrap() == expected[&path], "{path}");
    }
}

#[test]
#[ignore = "needs chdman"]
fn the_demo_disc_gives_the_same_library_as_a_chd() {
    let (disc, folder) = (cartwheel_demo::disc().unwrap(), tempfile::tempdir().unwrap());
    let cue = folder.path().join("demo.cue");
    fs::write(&cue, disc.cue).unwrap();
    fs::write(folder.path().join(cartwheel_demo::DISC_IMAGE_NAME), disc.bin).unwrap();
    let [from_chd, from_cue] = [chd_of(&cue, folder.path().join("demo.chd")), cue].map(|path| {
        let mut files = Library::of_entries(&opened(&path), &Options::default()).files;
        files.remove(cartwheel_library::MANIFEST_NAME);
        files
    });
    assert!(from_cue.contains_key("DATA/DB01/LEVEL01.BIN.glb") && from_chd == from_cue);
}
