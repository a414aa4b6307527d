//! Discs in every form, whole and cut.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use cartwheel_extract::{Entry, OpenOptions, open, open_bytes, walk};
use cartwheel_library::Format;
use cartwheel_psx::iso9660::{Content, DiscBuilder, DiscImage};
use cartwheel_psx::sector::{self, SectorSize, Subheader, Submode};
use proptest::prelude::*;

use crate::samples::zip;

const SOUND: Subheader = Subheader { file: 1, channel: 2, submode: Submode::SOUND, coding: 1 };

fn long() -> Vec<u8> {
    (0..300_001_u32).map(|n| (n % 251) as u8 | 0x80).collect()
}

fn builder() -> DiscBuilder {
    let mut disc = DiscBuilder::new("TEST");
    let stream = [Subheader::DATA, SOUND].map(|subheader| sector::build(0, subheader, b"abc"));
    disc.add("A/MIXED.DAT", Content::Interleaved(stream.concat())).unwrap();
    disc.add("Z/LONG", Content::Data(long())).unwrap();
    for number in 0..100 {
        disc.add(&format!("A/B/N{number:02}.TXT"), Content::Data(vec![b'n'; number])).unwrap();
    }
    disc
}

fn with_audio() -> DiscImage {
    let mut disc = builder();
    disc.add_audio(&[0x0102; 1176]);
    disc.add_audio(&[0x0304; 2352]);
    disc.finish("Pokémon Go.bin").unwrap()
}

fn contents(inputs: &[Entry]) -> BTreeMap<String, Vec<u8>> {
    let files = walk(inputs).inspect(|(source, entry)| assert_eq!(entry.error, None, "{source}"));
    let files = files.filter(|(_, entry)| !entry.format.is_container());
    files.map(|(source, entry)| (source, entry.content.read().unwrap().into_owned())).collect()
}

/// Writes `files` into a new folder, and opens the `inputs` among them.
fn opened<T>(files: &[(&str, &[u8])], inputs: &[&str], look: impl Fn(&[Entry]) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let inputs: Vec<_> = inputs.iter().map(|name| folder.path().join(Path::new(name))).collect();
    look(&open(&inputs, &OpenOptions::default()).unwrap())
}

fn resized(bin: &[u8], kept: std::ops::Range<usize>) -> Vec<u8> {
    bin.chunks(2352).flat_map(|sector| &sector[kept.clone()]).copied().collect()
}

fn warnings_of(entry: &Entry) -> String {
    entry.warnings.as_slice().join("\n")
}

#[test]
fn files_are_payloads_and_streams_are_whole_sectors() {
    let bin = builder().finish("a.bin").unwrap().bin;
    let files = opened(&[("a.img", &bin)], &["a.img"], contents);
    assert_eq!((files.len(), files["A/B/N99.TXT"].len()), (102, 99));
    assert_eq!(files["Z/LONG"], long());
    let start = builder().extents()["A/MIXED.DAT"].lba as usize * 2352;
    assert_eq!(files["A/MIXED.DAT"], bin[start..][..2 * 2352]);
    assert_eq!(opened(&[("a", &resized(&bin, 16..2352))], &["a"], contents), files);
}

#[test]
fn mode_1_and_iso_images_agree_and_only_the_iso_has_lost_sound() {
    let bin = builder().finish("a.bin").unwrap().bin;
    let iso = resized(&bin, 24..2072);
    let as_mode1 = |payload| [&sector::SYNC[..], &[0, 0, 0, 1], payload, &[0; 288]].concat();
    let mode1: Vec<u8> = iso.chunks(2048).flat_map(as_mode1).collect();
    let [iso, mode1] = [iso, mode1].map(|bytes| [open_bytes("", bytes)]);
    assert_eq!(contents(&iso)["Z/LONG"], long());
    assert_eq!(contents(&mode1)["Z/LONG"], long());
    assert!(warnings_of(&iso[0]).contains("lost its XA sound") && mode1[0].warnings.is_empty());
}

#[test]
fn sectors_count_for_more_than_attributes_and_hidden_streams_are_found() {
    let mut bin = builder().finish("a.bin").unwrap().bin;
    let (inside, hidden) = (builder().extents()["Z/LONG"].lba + 9, bin.len() as u32 / 2352 - 5);
    for lba in [inside, hidden] {
        bin[lba as usize * 2352..][..2352].copy_from_slice(&sector::build(lba, SOUND, &[]));
    }
    let disc = [open_bytes("", bin)];
    let find = |start: &str| walk(&disc).find(|(source, _)| source.starts_with(start)).unwrap().1;
    assert_eq!(find("Z/LONG").content.len(), 147 * 2352);
    assert!(warnings_of(&disc[0]).contains(&format!("1 sector of XA sound from sector {hidden}")));
    let stream = find("_unlisted/").content.read().unwrap();
    assert!(SectorSize::Raw.sectors(&stream).map(|sector| sector.subheader).eq([Some(SOUND)]));
}

#[test]
fn every_layout_of_a_cue_gives_the_same_tracks() {
    let DiscImage { bin, cue, .. } = with_audio();
    let expected = opened(&[("g.cue", &cue), ("Pokémon Go.bin", &bin)], &["g.cue"], contents);
    assert_eq!(expected["track02.cdda"], [2, 1].repeat(1176));
    assert_eq!(expected["track03.cdda"], [4, 3].repeat(2352));
    assert_eq!(expected.len(), 104);

    let (data, audio) = bin.split_at(bin.len() - 303 * 2352);
    let sheet = b"FILE \"x (Track 1).bin\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n\
        FILE \"x (Track 2).bin\" BINARY\nTRACK 02 AUDIO\nINDEX 00 00:00:00\nINDEX 01 00:02:00\n\
        FILE \"x (Track 3).bin\" MOTOROLA\nTRACK 03 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:00";
    let split = [
        ("g.cue", &sheet[..]),
        ("g (Track 1).bin", data),
        ("g (Track 2).bin", &audio[..151 * 2352]),
        ("g (Track 3).bin", &[3, 4].repeat(2352)),
    ];
    assert_eq!(opened(&split, &split.map(|file| file.0), contents), expected);

    let text = String::from_utf8(cue.clone()).unwrap();
    let western: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let moved = text.replace("Pok", r"C:\Games\Pok");
    for (sheet, name) in [
        (&cue[..], "POKE\u{301}MON GO.BIN"),
        (&cue, "tracks/Pokémon Go.bin"),
        (&western, "Pokémon Go.bin"),
        (moved.as_bytes(), "Pokémon Go.bin"),
    ] {
        let files = [("g.CUE", sheet), (name, &bin)];
        assert_eq!(opened(&files, &["g.CUE"], contents), expected, "{name}");
        let inside = |prefix: &str| -> BTreeMap<_, _> {
            expected
                .iter()
                .map(|(path, bytes)| (format!("{prefix}/{path}"), bytes.clone()))
                .collect()
        };
        assert_eq!(opened(&files, &[""], contents), inside("g.CUE"));
        assert_eq!(contents(&[open_bytes("z", zip(&files))]), inside("z/g.CUE"));
    }
}

#[test]
fn a_bare_image_keeps_its_audio_undivided() {
    let files = contents(&[open_bytes("", with_audio().bin)]);
    assert_eq!(files["tracks.cdda"].len(), 303 * 2352);
}

#[test]
fn a_cue_stays_inside_its_folder() {
    let sheet = b"FILE \"../outside.bin\" BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00";
    let files = [("in/g.cue", &sheet[..]), ("outside.bin", &[1; 2352])];
    let error = |inputs: &[Entry]| {
        let (_, cue) = walk(inputs).find(|(_, entry)| entry.format == Format::Cue).unwrap();
        cue.error.as_ref().unwrap().message().to_owned()
    };
    let expected = "the sheet names \"../outside.bin\", which is not in its folder";
    assert_eq!(opened(&files, &["in/g.cue"], error), expected);
    assert_eq!(opened(&files, &[""], error), expected);
    assert_eq!(error(&[open_bytes("z", zip(&files))]), expected);
}

#[test]
fn a_cut_disc_names_what_it_lost() {
    let DiscImage { bin, cue, .. } = with_audio();
    let end = (builder().extents()["Z/LONG"].lba as usize + 146) * 2352 + 100;
    let failed = opened(&[("g.cue", &cue), ("g.bin", &bin[..end])], &["g.cue"], |inputs| {
        walk(inputs)
            .filter(|(_, entry)| entry.error.is_some())
            .map(|file| file.0)
            .collect::<Vec<_>>()
    });
    assert_eq!(failed, ["", "Z/LONG", "track02.cdda", "track03.cdda"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: proptest::test_runner::RngSeed::Fixed(3),
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_discs_open_without_a_panic(
        changes in prop::collection::vec((16..27_usize, 0..400_usize, any::<u8>()), 0..40),
        typo in (any::<prop::sample::Index>(), b' '..b'z'),
        length in 0..2_000_000_usize,
    ) {
        static DISC: std::sync::LazyLock<DiscImage> = std::sync::LazyLock::new(with_audio);
        let DiscImage { mut bin, mut cue, .. } = DISC.clone();
        changes.into_iter().for_each(|(lba, offset, byte)| bin[lba * 2352 + offset] = byte);
        bin.truncate(length);
        *typo.0.get_mut(&mut cue) = typo.1;
        let inputs = [open_bytes("z", zip(&[("g.cue", &cue), ("g.bin", &bin)]))];
        for (_, entry) in walk(&inputs) {
            prop_assert_eq!(entry.content.read().unwrap().len() as u64, entry.content.len());
        }
    }
}

#[test]
fn a_plain_file_of_an_iso_is_taken_neither_for_sound_nor_for_compression() {
    let stripes = [[0x11; 16], [0x22; 16]].concat().repeat(640);
    let mut disc = DiscBuilder::new("TEST");
    disc.add("FLAT.RAW", Content::Data(stripes)).unwrap();
    disc.add("PACK.DAT", Content::Data(crate::samples::lz(&[7; 999]))).unwrap();
    let inputs = [open_bytes("", resized(&disc.finish("a.bin").unwrap().bin, 24..2072))];
    assert!(
        walk(&inputs).all(|(_, entry)| entry.warnings.is_empty() && entry.compression.is_empty())
    );
}

#[test]
fn a_track_may_be_a_wav_file_of_cd_audio() {
    let bin = builder().finish("a.bin").unwrap().bin;
    let sheet = "\u{feff}REM ripped\r\nfile a.bin binary\r\ntrack 1 mode2/2352\r\nindex 1 00:00:00\r\n\
        FILE \"My Song.wav\" WAVE\r\nTRACK 02 AUDIO\r\nINDEX 00 00:00:00\r\nINDEX 01 00:00:01";
    let samples = [vec![0; 2352], [1, 2].repeat(1200)].concat();
    // Rippers put tags both before and after the samples.
    let wave = |rate: u32| {
        let format =
            [&[1, 0, 2, 0][..], &rate.to_le_bytes(), &(4 * rate).to_le_bytes(), &[4, 0, 16, 0]]
                .concat();
        let chunk =
            |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_le_bytes(), body].concat();
        let tags = chunk(b"LIST", b"INFO");
        let chunks = [chunk(b"fmt ", &format), tags.clone(), chunk(b"data", &samples), tags];
        chunk(b"RIFF", &[b"WAVE".to_vec(), chunks.concat()].concat())
    };
    let track = |wave: &[u8]| {
        let files = [("a.cue", sheet.as_bytes()), ("a.bin", &bin), ("my song.WAV", wave)];
        opened(&files, &["a.cue"], |inputs| {
            assert!(walk(inputs).any(|(source, file)| source == "Z/LONG" && file.error.is_none()));
            let (_, track) = walk(inputs).find(|(source, _)| source == "track02.cdda").unwrap();
            let error = track.error.as_ref().map(|error| error.message().to_owned());
            error.map_or_else(|| Ok(track.content.read().unwrap().into_owned()), Err)
        })
    };
    assert_eq!(track(&wave(44_100)), Ok([1, 2].repeat(1200)));
    assert_eq!(track(&wave(44_100)[..3000]), Err("My Song.wav is cut".to_owned()));
    assert!(track(&wave(48_000)).unwrap_err().contains("does not hold CD audio"));
}

#[test]
fn a_file_that_starts_at_sector_0_is_not_opened_as_the_disc_again() {
    let mut bin = builder().finish("a.bin").unwrap().bin;
    let record = bin.windows(5).position(|name| name == b"\x07LONG").unwrap() - 32;
    bin[record + 2..][..8].fill(0);
    let tree = [open_bytes("", bin)];
    let failed: Vec<_> = walk(&tree).filter(|(_, entry)| entry.error.is_some()).collect();
    let [(source, file)] = &failed[..] else { panic!("{} failed", failed.len()) };
    assert!(source == "Z/LONG" && file.children.is_empty());
    assert!(file.error.as_ref().unwrap().message().contains("holds itself"));
}

#[cfg(unix)]
#[test]
fn a_sheets_link_out_of_its_folder_is_named_and_followed_only_from_the_folder() {
    let (scratch, disc) = (tempfile::tempdir().unwrap(), builder().finish("a.bin").unwrap());
    let [image, folder] = ["image", "game"].map(|name| scratch.path().join(name));
    fs::write(&image, disc.bin).unwrap();
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("a.cue"), disc.cue).unwrap();
    std::os::unix::fs::symlink(image, folder.join("a.bin")).unwrap();

    let alone = open(&[folder.join("a.cue")], &OpenOptions::default()).unwrap();
    assert!(alone[0].error.as_ref().unwrap().message().contains("\"a.bin\" is a link"));
    let whole = open(&[folder], &OpenOptions::default()).unwrap();
    assert!(contents(&whole).values().any(|bytes| *bytes == long()));
}
