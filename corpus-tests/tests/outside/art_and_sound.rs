//! 2D art, fonts, banners and sound.

use cartwheel_convert::Options;
use cartwheel_core::Warnings;
use cartwheel_extract::{OpenOptions, open, open_bytes};
use cartwheel_library::Status;
use cartwheel_nitro::banner::Banner;
use cartwheel_nitro::g2d::{Cells, Depth, Palette, Rect, Tiles};
use cartwheel_nitro::sound::{Control, Event, SequenceArchive};
use serde_json::{Value, json};

use crate::support::{Library, colors, nds, nds_bytes, python};

fn library(folder: &str) -> Library {
    Library::of_entries(
        &open(&[nds(folder)], &OpenOptions::default()).unwrap(),
        &Options::default(),
    )
}

fn document(library: &Library, source: &str) -> Value {
    let path = library.asset(source).outputs.iter().find(|path| path.ends_with(".json"));
    serde_json::from_slice(library.file(path.unwrap())).unwrap()
}

fn samples(file: &[u8]) -> Vec<i16> {
    hound::WavReader::new(file).unwrap().into_samples().map(Result::unwrap).collect()
}

fn train(path: &str) -> Vec<u8> {
    nds_bytes(&format!("Gericom_TrainDS/{path}"))
}

#[test]
#[ignore = "needs the corpus"]
fn the_course_map_matches_its_source_picture() {
    let folder = "rocoloco321_GKDS-HDR/triangle/Map2D";
    let ours = colors(library(folder).file("global1.NSCR.png"));
    let source = colors(&nds_bytes(&format!("{folder}/global.png")));
    assert_eq!((ours.len(), source.len()), (256 * 192, 256 * 192));
    assert_eq!(ours.iter().filter(|color| color[3] == 255).count(), 1117);
    for (ours, source) in ours.iter().zip(&source) {
        assert_eq!(ours[3], source[3]);
        assert!(ours[3] == 0 || (0..3).all(|at| ours[at].abs_diff(source[at]) <= 4));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn tiles_and_cells_have_their_known_values() {
    let warnings = &mut Warnings::new();
    let loader = open_bytes("a.lz", train("lz/menu/loader_bg_top1.NCGR.lz"));
    let tiles = Tiles::read(&loader.content.read().unwrap(), warnings).unwrap();
    let palette = Palette::read(&train("2d/menu/loader_bg_top1.NCLR"), warnings).unwrap();
    assert_eq!((tiles.count(), tiles.depth, palette.depth), (768, Depth::Eight, Depth::Four));

    let cells = Cells::read(&train("2d/ingame/Cell/OBJ.NCER"), warnings).unwrap();
    assert_eq!(cells.cells.iter().map(|cell| cell.objects.len()).collect::<Vec<_>>(), [4, 6, 1]);
    assert_eq!(cells.cells[2].rect(), Rect { x: -32, y: -32, width: 64, height: 64 });
    assert_eq!(cells.bytes_needed(), 6912);
    let path = "2d/graphics/ingame_buildtrack/Nitro_Character/Cell0.NCER";
    let cells = Cells::read(&train(path), warnings).unwrap();
    assert_eq!((cells.cells.len(), cells.labels.len()), (19, 1));
    assert_eq!(cells.cells[0].rect(), Rect { x: 0, y: -96, width: 64, height: 192 });
}

#[test]
#[ignore = "needs the corpus"]
fn a_homebrew_project_converts_to_its_known_values() {
    let library = library("Gericom_TrainDS");
    let animations = "2d/ingame/Cell/OBJ.NANR";
    let partners = library.asset(animations).pairings.iter().map(|it| &it.source[10..]);
    assert!(partners.eq([
        "Cell/OBJ.NCER",
        "Character/IngameOBJ.NCGR",
        "ColorPalette/IngameOBJ.NCLR"
    ]));
    let sequence = &document(&library, animations)["sequences"][2];
    assert_eq!(sequence["picture"], "OBJ.NANR/CellAnime2.png");
    assert_eq!(
        (&sequence["mode"], &sequence["frames"][0]["duration"]),
        (&json!("loop"), &json!(4))
    );

    for (name, count, cell, a, width) in [
        ("droid_sans_mono_10pt", 591, [6, 11], 33, 6),
        ("roboto_medium_11pt_4bpp", 53, [10, 12], 1, 7),
    ] {
        let font = document(&library, &format!("font/{name}.NFTR"));
        let glyphs = font["glyphs"].as_array().unwrap();
        assert_eq!((glyphs.len(), &font["cell_size"]), (count, &json!(cell)));
        let fields = ["characters", "left", "width", "advance"].map(|field| &glyphs[a][field]);
        assert_eq!(json!(fields), json!(["A", 0, width, width]));
    }

    let title = &document(&library, "banner.bnr")["titles"]["english"];
    assert_eq!(title, "Rail Simulator DS\nExpand Productions");
    assert_eq!(colors(library.file("banner.bnr.png")).iter().filter(|it| it[3] == 0).count(), 168);
    let banner = Banner::read(&train("banner.bnr"), &mut Warnings::new()).unwrap();
    assert_eq!(banner.write().unwrap()[2..4], 0xAC1D_u16.to_le_bytes());

    let voice = &document(&library, "sound/train.sbnk")["programs"][0]["regions"][0];
    let fields = ["root_key", "attack", "decay", "sustain", "release"].map(|field| &voice[field]);
    assert_eq!(
        (json!(fields), &voice["source"]["wave"]),
        (json!([60, 127, 127, 127, null]), &json!(0))
    );
    let archive = SequenceArchive::read(&train("sound/train.ssar"), &mut Warnings::new()).unwrap();
    let (settings, played) = (archive.sequences[0].settings, &archive.sequences[0].performance);
    assert_eq!(
        [settings.volume, settings.channel_priority, settings.player_priority],
        [127, 96, 64]
    );
    let note = Event::Note { key: 60, velocity: 127, length: 192 };
    assert_eq!(
        played.as_ref().unwrap().tracks[0],
        [(0, Event::Set(Control::Program, 0)), (0, note)]
    );
    let wave = samples(library.file("sound/SNDTR1.pcm16.swav.wav"));
    assert_eq!((wave.len(), &wave[..2]), (47128, &[0x04A9, 0x019C][..]));
}

fn sdat_from_ndspy() -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    python("build_sdat.py", &[file.path()]);
    std::fs::read(file.path()).unwrap()
}

#[test]
#[ignore = "needs ndspy"]
fn an_archive_built_by_ndspy_reads_back() {
    let library =
        Library::of_entries(&[open_bytes("a.sdat", sdat_from_ndspy())], &Options::default());
    let sdat = document(&library, "a.sdat");
    let files = sdat["files"].as_array().unwrap();
    assert_eq!(
        (files.len(), &sdat["banks"][0]["wave_archives"]),
        (5, &json!([0, null, null, null]))
    );
    assert!(files.iter().all(|file| library.files.contains_key(file["output"].as_str().unwrap())));
    assert_eq!(
        samples(library.file("a.sdat/swar/WAVES.swar/000.wav")),
        [11, 41, 104, -32, -13, -30, -176, -40]
    );
    assert_eq!(samples(library.file("a.sdat/strm/VOICE.strm.wav")), [1, 5, 2, 6, 3, 7, 4, 8]);
    let programs = &document(&library, "a.sdat/sbnk/BAND.sbnk")["programs"];
    let keys = [0, 1].map(|program| &programs[program]["regions"][1]["keys"]);
    assert_eq!((json!(keys), &programs[1]["number"]), (json!([[37, 37], [60, 127]]), &json!(2)));
    let holds = |path, part: &[u8]| library.file(path).windows(part.len()).any(|it| it == part);
    assert!(holds("a.sdat/sseq/TUNE.sseq.mid", b"\xFF\x51\x03\x06\x1A\x80\x30\xFF\x06\x07loopEnd"));
    assert!(holds("a.sdat/ssar/FX.ssar/BLIP.mid", b"\x90\x48\x5A\x06\x80\x48"));
}

#[test]
#[ignore = "needs the corpus and ndspy"]
fn a_cut_file_fails_and_no_damage_panics() {
    let set = [
        "Cell/title_obj.NANR",
        "Cell/title_obj.NCER",
        "Character/title_obj.NCGR",
        "ColorPalette/title_obj.NCLR",
    ];
    let set = set.map(|path| format!("2d/graphics/title_menu/nitro_character/{path}"));
    let others = ["2d/menu/menu_bg_bottom.NSCR", "font/roboto_medium_11pt_4bpp.NFTR", "banner.bnr"];
    let paths = set.iter().map(String::as_str).chain(others);
    let mut files: Vec<_> =
        paths.map(|path| (path.rsplit('/').next().unwrap(), train(path))).collect();
    files.push(("a.sdat", sdat_from_ndspy()));
    let mut random = fastrand::Rng::with_seed(1);
    let mut below = |limit| random.usize(..limit);
    for round in 0..400 {
        let (victim, is_cut) = (round % files.len(), round % 5 == 0);
        let mut damaged = files.clone();
        let (name, bytes) = &mut damaged[victim];
        let name = *name;
        if is_cut {
            bytes.truncate(32 + below(bytes.len() - 64));
        }
        for _ in 0..3 * usize::from(!is_cut) {
            let at = below(if name == "a.sdat" { bytes.len() } else { bytes.len().min(128) });
            bytes[at] = [0, 1, 0x80, 0xFF, below(256) as u8][below(5)];
        }
        let entries: Vec<_> =
            damaged.into_iter().map(|(name, bytes)| open_bytes(name, bytes)).collect();
        let library = Library::of_entries(&entries, &Options::default());
        assert!(!is_cut || library.asset(name).status != Status::Converted, "{name}");
        assert!(library.manifest.with_status(Status::Failed).all(|it| it.source.starts_with(name)));
    }
}
