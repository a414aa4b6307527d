//! Whole files of each kind, through detection and conversion.

use std::collections::BTreeMap;

use cartwheel_core::{Picture, Sound, Writer};
use cartwheel_extract::{MemoryStore, open_bytes};
use cartwheel_library::psx::{StreamDocument, TimDocument, VabDocument};
use cartwheel_library::{Asset, Document, Format, PairingRule, Status, from_json};
use cartwheel_psx::iso9660::{Content, DiscBuilder};
use cartwheel_psx::stream::{Packet, encode_movie, encode_sound, to_raw};
use cartwheel_psx::tim::Tim;
use cartwheel_psx::vab::{self, Bank, Program, Tone};
use cartwheel_psx::vram::{Block, Depth};
use cartwheel_psx::{bs, seq, spu, vag};

use crate::{Options, convert};

struct Library {
    assets: Vec<Asset>,
    files: BTreeMap<String, Vec<u8>>,
}

impl Library {
    fn with(files: &[(&str, Vec<u8>)], options: &Options) -> Self {
        let inputs: Vec<_> =
            files.iter().map(|(name, bytes)| open_bytes(name, bytes.clone())).collect();
        let store = MemoryStore::default();
        let assets = convert(&inputs, options, &store, &|_, _| {}).unwrap().manifest.assets;
        Self { assets, files: store.into_files() }
    }

    fn of(files: &[(&str, Vec<u8>)]) -> Self {
        Self::with(files, &Options::default())
    }

    fn document<T: Document>(&self, path: &str) -> T {
        from_json(&self.files[path], path.as_ref()).unwrap()
    }
}

fn hum(rate: u32, channels: u16, frames: usize) -> Sound {
    let samples = (0..frames * usize::from(channels)).map(|at| (at % 64 * 99) as i16).collect();
    Sound { rate, channels, samples, repeat: None }
}

fn picture(width: usize, height: usize, blue: u8) -> Picture {
    let colors = (0..width * height).map(|at| [(at % width * 3) as u8, 90, blue, 255]);
    Picture::direct(width, height, colors.collect()).unwrap()
}

fn movie() -> Vec<Packet> {
    let frames = [0, 50, 100, 150].map(|blue| picture(16, 16, blue));
    encode_movie(&frames, 8, Some(&hum(37_800, 2, 4 * 2016))).unwrap()
}

/// Two palettes at (0, 480), and 8×2 pixels at (64, 0).
fn tim() -> Vec<u8> {
    let palettes = Block {
        x: 0,
        y: 480,
        width: 16,
        cells: (0..32).map(|at| at * 0x421 + (at / 16) * 0x8000).collect(),
    };
    let image = Block { x: 64, y: 0, width: 2, cells: vec![0x3210; 4] };
    Tim { depth: Depth::Four, palettes: Some(palettes), image }.write().unwrap()
}

/// A textured, semi-transparent triangle that uses the second palette of [`tim`], and a line.
fn tmd() -> Vec<u8> {
    let mut file = Writer::new();
    file.put([0x41u32, 0, 1, 28, 3, 0, 0, 52, 2, 0])
        .put([0i16, 0, 0, 0, 256, 0, 0, 0, 0, -512, 256, 0]);
    file.put([0x2701_0607u32, 0x7840_0000, 0x0021_0007, 0x0100, 0x80_8080, 0x0001_0000, 2]);
    file.put([0x4001_0203u32, 0xFF, 0x0001_0000]);
    file.finish()
}

fn bank() -> (Vec<u8>, Vec<u8>) {
    let bank = Bank {
        id: 0,
        volume: 127,
        pan: 64,
        programs: vec![Program::new(3, vec![Tone::new(1, 72)])],
    };
    vab::write(&bank, &[spu::encode(&Sound { repeat: Some(28..84), ..hum(1, 1, 84) }).unwrap()])
        .unwrap()
}

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let events = [(0, 99, 20), (0, 6, 3), (9, 99, 30)]
        .map(|(tick, a, b)| (tick, seq::Event::Controller(0, a, b)));
    let events = [&[(0, seq::Event::Note(2, 60, 99))], &events[..]].concat();
    let song = seq::Song {
        ticks_per_quarter: 48,
        tempo: 500_000,
        time_signature: [4, 2],
        events,
        length: 9,
    };
    vec![
        ("a.tim", tim()),
        ("a.tmd", tmd()),
        ("a.bs", bs::encode(&picture(32, 16, 0), bs::Version::Three, 1).unwrap()),
        ("a.vag", vag::write(&hum(8000, 1, 99)).unwrap()),
        ("b.vag", vag::write(&hum(8000, 2, 99)).unwrap()),
        ("a.vab", <[_; 2]>::from(bank()).concat()),
        ("a.vh", bank().0),
        ("a.seq", song.write().unwrap()),
        ("a.sep", seq::write_sep(&[song.clone(), song]).unwrap()),
        ("a.xa", to_raw(&encode_sound(&hum(18_900, 1, 5000), 0).unwrap())),
        ("a.str", to_raw(&movie()[..16])),
    ]
}

#[test]
fn every_format_is_known_by_its_content_and_fails_when_cut() {
    for (name, bytes) in samples() {
        let whole = &Library::of(&[("file", bytes.clone())]).assets[0];
        assert_eq!((whole.format.name(), whole.status), (&name[2..], Status::Converted));
        for end in [bytes.len() / 2 + 1, bytes.len() / 4] {
            let cut = &Library::of(&[(name, bytes[..end].to_vec())]).assets[0];
            assert_eq!(cut.status, Status::Failed, "{name} cut at {end}");
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random = |limit: usize| rng.usize(..limit);
    for (name, bytes) in samples() {
        for round in 0..150 {
            let mut bytes = bytes.clone();
            for _ in 0..=round % 4 {
                let at = [
                    random(bytes.len()),
                    (random(16) * 2352 + random(64)) % bytes.len(),
                    random(64),
                ];
                let at = at[random(3)] % bytes.len();
                bytes[at] = [0, 1, 0x80, 0xFF, random(256) as u8][random(5)];
            }
            let library = Library::of(&[(name, bytes), ("b.tim", tim()), ("a.vb", bank().1)]);
            assert_eq!(library.assets[0].source, name);
        }
    }
}

#[test]
fn tims_are_found_in_a_row_and_inside_other_data() {
    let table = [16u32, 2, 16, 0, 0x0001_0002, 7, 16, 8, 44].map(u32::to_le_bytes).concat();
    let library =
        Library::of(&[("row", tim().repeat(2)), ("pack", [&table[..], &[1], &tim()].concat())]);
    let tims = library.assets.iter().filter(|asset| asset.format == Format::Tim);
    assert!(tims.map(|asset| &asset.source).eq([
        "row",
        "row/0x00000068.tim",
        "pack/0x00000025.tim"
    ]));
    let document: TimDocument = library.document("row.json");
    assert_eq!(document.pictures[0].blended_output, None);
    assert_eq!(document.pictures[1].blended_output.as_deref(), Some("row/palette_01_blended.png"));
    assert_eq!(document.pictures[1].palette.as_ref().unwrap().position, [0, 481]);
}

#[test]
fn a_model_is_turned_upright_and_takes_the_tim_at_its_page() {
    let library = Library::of(&[("a.tmd", tmd()), ("wall.tim", tim())]);
    let pairing = &library.assets[0].pairings[0];
    assert_eq!((pairing.source.as_str(), pairing.rule), ("wall.tim", PairingRule::SameArchive));
    assert_eq!(library.assets[0].warnings, [""; 0]);
    let json =
        serde_json::Deserializer::from_slice(&library.files["a.tmd.glb"][20..]).into_iter().next();
    let json: serde_json::Value = json.unwrap().unwrap();
    assert_eq!(json["accessors"][0]["max"], serde_json::json!([1.0, 2.0, 0.0]));
    assert_eq!(json["materials"][0]["extras"]["blend"], "add");
    assert_eq!(json["meshes"][0]["primitives"][1]["mode"], 1);
    assert!(Library::of(&[("a.tmd", tmd())]).assets[0].warnings[0].contains("(64, 0)"));
}

#[test]
fn a_bs_size_that_cannot_be_right_is_named() {
    let file = [("a.bs", bs::encode(&picture(64, 48, 0), bs::Version::Two, 9).unwrap())];
    assert!(Library::of(&file).assets[0].warnings[0].contains("written as 64×48"));
    let with = |size| {
        let mut options = Options::default();
        options.bs_size = Some(size);
        Library::with(&file, &options)
    };
    assert!(with((320, 240)).assets[0].error.as_ref().unwrap().ends_with("--bs-size 64x48"));
    assert_eq!(with((90, 32)).files["a.bs.png"][16..24], [0, 0, 0, 90, 0, 0, 0, 32]);
}

#[test]
fn the_halves_of_a_bank_pair_by_name_and_convert_alone() {
    let (header, body) = bank();
    let library = Library::of(&[("A.VH", header.clone()), ("a.vb", body.clone())]);
    let sample = &library.document::<VabDocument>("A.VH.json").samples[0];
    assert_eq!((sample.rate, sample.frames, sample.loop_start), (22_050, 84, Some(28)));
    assert_eq!(library.assets[1].outputs[0], "A.VH/001.wav");

    let apart = Library::of(&[("a.vh", header.clone()), ("b.vb", body.clone())]);
    assert_eq!(apart.document::<VabDocument>("a.vh.json").bank.programs[0].number, 3);
    assert_eq!(apart.assets[1].outputs, ["b.vb/001.wav"]);
    let cut = Library::of(&[("a.vh", header), ("a.vb", body[..32].to_vec())]);
    assert!(cut.assets.iter().all(|asset| asset.status == Status::Failed));
}

#[test]
fn a_movie_is_the_same_in_every_size_of_sector_and_for_any_thread_count() {
    let raw = to_raw(&movie());
    let part = |range: std::ops::Range<usize>| {
        raw.chunks(2352).flat_map(|it| it[range.clone()].to_vec()).collect()
    };
    let whole = Library::of(&[("a.str", raw.clone())]);
    assert_eq!(whole.assets[0].warnings, [""; 0]);
    let riff = [&b"RIFF\0\0\0\0CDXA"[..], &[0; 32], &raw].concat();
    for (threads, bytes) in [(1, part(16..2352)), (5, riff)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| Library::of(&[("a.str", bytes)])).files == whole.files);
    }
    let cooked = Library::of(&[("a.str", part(24..2072))]);
    assert!(cooked.files["a.str.png"] == whole.files["a.str.png"]);
    assert!(cooked.assets[0].warnings[0].contains("use a raw image"));
    let sound = Library::of(&[("a.xa", raw[24..2072].repeat(3))]);
    assert!(sound.assets[0].error.as_ref().unwrap().contains("raw image"));
}

#[test]
fn damage_costs_a_frame_or_a_sector_of_sound_but_not_the_timing() {
    let mut packets = movie();
    packets[9].1[40..].fill(0);
    packets[16] = Default::default();
    let library = Library::of(&[("a.str", to_raw(&packets))]);
    assert_eq!(library.assets[0].status, Status::Converted);
    assert!(library.assets[0].warnings[0].starts_with("frame 2 is lost"));
    let movie = &library.document::<StreamDocument>("a.str.json").movies[0];
    assert_eq!((movie.frames, movie.seconds), (4, 32.0 / 150.0));
    let sectors: Vec<_> = library.files["a.str.wav"][44..].chunks(8064).collect();
    assert!(
        sectors.iter().map(|it| it.iter().all(|&byte| byte == 0)).eq([false, false, true, false])
    );
}

#[test]
fn video_inside_an_unknown_file_is_reported() {
    let asset = &Library::of(&[("pack", [vec![7; 2048], movie().remove(1).1].concat())]).assets[0];
    assert_eq!(asset.status, Status::Unknown);
    assert!(asset.warnings[0].contains("video or sound"));
}

#[test]
fn a_stream_that_is_cut_inside_its_first_sector_fails() {
    let sound = [1, 0, 0x64, 1, 1, 0, 0x64, 1, 12, 12].to_vec();
    let files =
        [("a.xa", sound), ("a.str", vec![0x60, 1, 1, 0x80, 0]), ("b.str", b"text".to_vec())];
    let statuses: Vec<_> = Library::of(&files).assets.iter().map(|it| it.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Failed, Status::Unknown]);
}

#[test]
fn a_movie_that_was_mastered_with_half_a_frame_is_not_cut() {
    let raw = to_raw(&movie());
    let starts_frame = |it: &[u8]| it[24..30] == [0x60, 1, 1, 0x80, 0, 0] && it[30] > 1;
    let last = raw.chunks(2352).rposition(starts_frame).unwrap();
    let half = raw[..(last + 1) * 2352].to_vec();
    let mut disc = DiscBuilder::new("TEST");
    disc.add("A.STR", Content::Interleaved(half.clone())).unwrap();
    let mut image = disc.finish("a.bin").unwrap().bin;
    // Without the mark that a file ends.
    image[(disc.extents()["A.STR"].lba as usize + last) * 2352 + 18] &= 0x7f;
    assert_eq!(Library::of(&[("a.str", half)]).assets[0].status, Status::Failed);
    let on_disc = &Library::of(&[("a.bin", image)]).assets[1];
    assert_eq!((on_disc.format, on_disc.status), (Format::Str, Status::Converted));
}

#[test]
fn a_header_with_bytes_after_it_still_takes_its_body() {
    let (header, body) = bank();
    let library = Library::of(&[("a.vh", [header, vec![7; 8]].concat()), ("a.vb", body)]);
    assert_eq!(
        (library.assets[0].format, library.assets[0].status),
        (Format::Vh, Status::Converted)
    );
}

#[test]
fn a_program_fails_once_it_lacks_more_than_a_sector() {
    let status = |length: usize| {
        let mut file = vec![0; 2048 + length];
        file[..8].copy_from_slice(b"PS-X EXE");
        file[0x1c..0x20].copy_from_slice(&8192_u32.to_le_bytes());
        Library::of(&[("a.exe", file)]).assets[0].status
    };
    assert_eq!([6144, 6143].map(status), [Status::Converted, Status::Failed]);
}
