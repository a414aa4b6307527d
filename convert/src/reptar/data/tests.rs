//! A small disc of the game's data, converted as a user's would be.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use cartwheel_core::{Picture, Result, Sound};
use cartwheel_extract::{Depth, Entry, MemoryStore, OpenOptions, extract, open, open_bytes};
use cartwheel_library::reptar_data::*;
use cartwheel_library::{Document, Format, Manifest, Status, from_json};
use cartwheel_psx::iso9660::{Content, DiscBuilder};
use cartwheel_psx::{bs, spu, stream, vab};
use cartwheel_reptar::cinematic::{self, Cinematic, Frame, Pose, Scene};
use cartwheel_reptar::file_table::{FileTable, Location};
use cartwheel_reptar::placement::{Object, PlacedSound, Placements};
use cartwheel_reptar::release::{EXECUTABLE_NAME, blank_executable};
use cartwheel_reptar::speech::SpeechTable;
use cartwheel_reptar::tables::{Effects, LevelSettings, Movie, Note, SongSet};
use cartwheel_reptar::text::{FontPage, Fonts, Glyph, NumberedString, Strings};

use crate::{Options, convert};

fn hum(frames: usize, channels: u16) -> Sound {
    let samples = (0..frames * usize::from(channels)).map(|at| (at % 97) as i16 * 200).collect();
    Sound { rate: 37_800, channels, samples, repeat: None }
}

/// Each file's path below `DATA`, the slots that name it, and its bytes.
fn files() -> Result<Vec<(&'static str, &'static [usize], Content)>> {
    use Content::{Data, Interleaved};
    let (speech, lines) =
        SpeechTable::record(&[(0, false, hum(2016, 2)), (2041, true, hum(4032, 2))])?;
    let frame = |number| Frame {
        number,
        poses: vec![Pose { id: 600, ..Pose::default() }],
        ..Frame::default()
    };
    let scene =
        |count| Scene { frames: (1..=count).map(frame).collect(), sound: Some(hum(4032, 2)) };
    let programs = vec![vab::Program::new(0, vec![vab::Tone::new(1, 60)])];
    let bank = vab::Bank { id: 0, volume: 127, pan: 64, programs };
    let (header, body) = vab::write(&bank, &[spu::encode(&hum(280, 1))?])?;
    let page = Picture::indexed(256, 212, vec![[0; 4], [255; 4]], vec![1; 256 * 212])?;
    let movie = stream::encode_movie(&[Picture::direct(16, 16, vec![[9; 4]; 256])?], 10, None)?;
    let still = Picture::direct(32, 240, vec![[9; 4]; 32 * 240])?;
    let placements = Placements {
        objects: vec![Object { id: 600, ..Object::default() }],
        sounds: vec![PlacedSound { sound: 1, ..PlacedSound::default() }],
        ..Placements::default()
    };
    Ok(vec![
        ("CINEMAT/A/EMPTY.BIN", &[1], Data(Vec::new())),
        (
            "CINEMAT/CINEPAK/CINEPAK1.BIN",
            &[649],
            Interleaved(Scene::write_shared(&[scene(2), scene(3)])?),
        ),
        ("CINEMAT/OPEN.BIN", &[0], Interleaved(scene(4).write_alone()?)),
        ("DB01/DB01LP.BIN", &[403], Data(placements.write()?)),
        ("DB01/SPEECHTB.DAT", &[586, 599], Data(speech.write()?)),
        ("DB08/LEVEL08.BIN", &[442], Data(vec![8; 99])),
        ("DB14/SPEECHTB.DAT", &[], Data(speech.write()?)),
        ("FONTS/PHOUSE.FNT", &[106], Data(FontPage::write(&page)?)),
        ("HINTS/HINT03.TXT", &[674], Data(b"r\r\n~\r\n".to_vec())),
        ("MENU/TIMS/MOUTH.TIM", &[531], Data(vec![0x11; 64 + 3 * 512 + 9])),
        ("MENU/TIMS/SHORT.BS", &[234], Data(bs::encode(&still, bs::Version::Two, 1)?)),
        ("OPEN/THQ_LOGO.STR", &[92], Interleaved(stream::to_raw(&movie))),
        ("SOUND/VAB/DB01SFX.VB", &[151], Data(body)),
        ("SOUND/VAB/DB01SFX.VH", &[152], Data(header)),
        ("SOUND/XA/DB01.ISF", &[618, 631], Interleaved(lines.clone())),
        ("SOUND/XA/DB14.ISF", &[], Interleaved(lines)),
    ])
}

fn image() -> Result<Vec<u8>> {
    let (mut disc, mut program, files) = (DiscBuilder::new("TEST"), blank_executable()?, files()?);
    disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;
    for (path, _, content) in &files {
        disc.add(&format!("DATA/{path}"), content.clone())?;
    }
    let (extents, mut table) = (disc.extents(), FileTable::default());
    for (path, slots, _) in files {
        let extent = extents[&format!("DATA/{path}")];
        slots
            .iter()
            .for_each(|&slot| table.0[slot] = Location { lba: extent.lba, size: extent.size });
    }
    table.write(&mut program)?;
    Movie::write_table(&[Movie { frames: 1, lba: table.0[92].lba }], &mut program)?;
    let shared = |number, channel| Cinematic {
        number,
        slot: 649,
        channel: Some(channel),
        ..Cinematic::default()
    };
    cinematic::write_table(&[shared(1, 0), shared(60, 1)], &mut program)?;
    let mut fonts = Fonts::default();
    fonts.0[0].glyphs[0x72 - 32] = Glyph { u: 245, v: 0, width: 12, drop: 0 };
    fonts.write(&mut program)?;
    Strings { strings: vec![NumberedString { index: 151, text: "Home".to_owned() }] }
        .write(&mut program)?;
    LevelSettings { database: 1, name_string: 151, ..LevelSettings::default() }
        .write(&mut program)?;
    SongSet { effects_slot: 151, ..SongSet::default() }.write(&mut program, Some(1))?;
    let note = |tone, note| Note { program: 0, tone, note };
    Effects(vec![note(1, 48), note(0, 48)]).write(&mut program)?;
    Note::write_looping(&[note(0, 60), note(0, 36), note(0, 1)], &mut program, 1)?;
    // Database 2's song set leads out of the program.
    program.put(0x800b_82e8 + 8, 0x8020_0000_u32)?;
    disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;
    Ok(disc.finish("a.bin")?.bin)
}

static IMAGE: LazyLock<Vec<u8>> = LazyLock::new(|| image().unwrap());
static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::of_image(IMAGE.clone()));

struct Library {
    manifest: Manifest,
    files: BTreeMap<String, Vec<u8>>,
}

impl Library {
    fn of(inputs: &[Entry]) -> Self {
        let store = MemoryStore::default();
        let manifest = convert(inputs, &Options::default(), &store, &|_, _| {}).unwrap().manifest;
        Self { manifest, files: store.into_files() }
    }

    fn of_image(image: Vec<u8>) -> Self {
        Self::of(&[open_bytes("", image)])
    }

    /// The file that a document in `folder` links to.
    fn follow(&self, folder: &str, link: &str) -> &[u8] {
        let mut path: Vec<&str> = folder.split('/').collect();
        for name in link.split('/') {
            match name {
                ".." => path.truncate(path.len() - 1),
                _ => path.push(name),
            }
        }
        self.files.get(&path.join("/")).unwrap_or_else(|| panic!("{folder}: no {link}"))
    }

    fn load<D: Document>(&self, folder: &str, link: &str) -> D {
        from_json(self.follow(folder, link), Path::new(link)).unwrap()
    }

    fn table<D: Document>(&self, name: &str) -> D {
        self.load(EXECUTABLE_NAME, &format!("{name}.json"))
    }

    fn warnings(&self, source: &str) -> String {
        self.manifest.asset(source).unwrap().warnings.join("\n")
    }
}

/// A WAV file's rate, and the bytes of its samples.
fn shape(wave: &[u8]) -> [u32; 2] {
    [24, 40].map(|offset| u32::from_le_bytes(*wave[offset..].first_chunk().unwrap()))
}

#[test]
fn the_file_table_has_names_and_lists_the_files_without_a_slot() {
    let table: FileTableDocument = LIBRARY.table("files");
    let path =
        |slot| table.slots.iter().find(|it| it.slot == slot).unwrap().path.as_deref().unwrap();
    assert_eq!(
        [1, 649].map(path),
        ["DATA/CINEMAT/A/EMPTY.BIN", "DATA/CINEMAT/CINEPAK/CINEPAK1.BIN"]
    );
    assert_eq!(path(599), "DATA/DB01/SPEECHTB.DAT");
    assert_eq!(
        table.files_without_slot,
        ["DATA/DB14/SPEECHTB.DAT", "DATA/SOUND/XA/DB14.ISF", EXECUTABLE_NAME]
    );
    assert_eq!(LIBRARY.manifest.asset("DATA/DB08/LEVEL08.BIN").unwrap().status, Status::Unknown);
    assert_eq!(LIBRARY.manifest.asset(EXECUTABLE_NAME).unwrap().error, None);
}

#[test]
fn effects_and_loops_are_written_at_their_notes() {
    let sound: SoundDocument = LIBRARY.table("sound");
    let rate = |link: &str| shape(LIBRARY.follow(EXECUTABLE_NAME, link))[0];
    let effects = sound.effect_banks[0].effects.iter().map(|it| (it.effect, rate(&it.output)));
    assert_eq!(effects.collect::<Vec<_>>(), [(1, 22_050)]);
    let set = &sound.sets[1];
    let loops = set.looping.iter().map(|it| rate(it.output.as_ref().unwrap()));
    assert_eq!(loops.collect::<Vec<_>>(), [44_100, 11_025]);
    LIBRARY.follow(EXECUTABLE_NAME, set.effects_bank.as_ref().unwrap());
    assert!(
        LIBRARY
            .warnings(EXECUTABLE_NAME)
            .contains("database 2: the song set should be at 0x80200000")
    );
}

#[test]
fn every_line_has_its_wav_even_without_a_slot() {
    let levels = LIBRARY.table::<LevelsDocument>("levels").levels;
    assert_eq!(levels[1].name.as_deref(), Some("Home"));
    assert_eq!(levels[14].speech.as_deref(), Some("../DATA/DB01/SPEECHTB.DAT.json"));
    for database in ["DB01", "DB14"] {
        let folder = format!("DATA/{database}");
        let speech: SpeechDocument = LIBRARY.load(&folder, "SPEECHTB.DAT.json");
        let link = speech.lines[1].output.as_ref().unwrap();
        assert_eq!(*link, format!("../SOUND/XA/{database}.ISF/line_2041.wav"));
        assert_eq!(shape(LIBRARY.follow(&folder, link)), [37_800, 4032 * 4]);
    }
}

#[test]
fn cinematics_lead_to_their_frames_and_cards() {
    let all = LIBRARY.table::<CinematicsDocument>("cinematics").cinematics;
    let summary = |number: usize| {
        let it: CinematicDocument =
            LIBRARY.load(EXECUTABLE_NAME, all[number].document.as_ref().unwrap());
        (it.frames.len(), it.frame_rate, it.databases)
    };
    assert_eq!(
        [0, 1, 60].map(summary),
        [(4, 30.0, vec![22]), (2, 18.75, vec![2]), (3, 18.75, vec![1])]
    );
    assert_eq!(shape(&LIBRARY.files["DATA/CINEMAT/OPEN.BIN/cinematic_00.wav"]), [37_800, 4032 * 4]);
    let cards: CardsDocument = LIBRARY.table("cards");
    let card: CardDocument = LIBRARY.load(EXECUTABLE_NAME, &cards.cards[0].document);
    assert_eq!((all[1].card, card.card.lines), (Some(card.slot), vec!["r".to_owned()]));
    LIBRARY.follow("DATA/HINTS", &card.picture.unwrap());
    assert_eq!(cards.after_cinematics.len(), 33);
}

#[test]
fn a_still_that_ends_early_keeps_the_size_of_the_screen() {
    assert_eq!(LIBRARY.files["DATA/MENU/TIMS/SHORT.BS.png"][16..24], [0, 0, 2, 0, 0, 0, 0, 240]);
    assert!(LIBRARY.warnings("DATA/MENU/TIMS/SHORT.BS").contains("after 30 of its 480"));
}

#[test]
fn movies_and_faces_lead_to_their_pictures() {
    let movie = LIBRARY.table::<MoviesDocument>("movies").movies.remove(0);
    LIBRARY.follow(EXECUTABLE_NAME, &movie.document.unwrap());
    let face = LIBRARY.table::<FacesDocument>("faces").faces.remove(0);
    assert_eq!((face.id, face.mouth.frames, face.eyes.picture), (1492, 3, None));
    LIBRARY.follow(EXECUTABLE_NAME, &face.mouth.picture.unwrap());
}

#[test]
fn an_extracted_folder_gives_the_same_library() {
    let (store, folder) = (MemoryStore::default(), tempfile::tempdir().unwrap());
    extract(&[open_bytes("", IMAGE.clone())], Depth::Full, &store, &|_, _| {});
    for (path, bytes) in store.into_files() {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let again = Library::of(&open(&[folder.path().to_owned()], &OpenOptions::default()).unwrap());
    for (path, bytes) in LIBRARY.files.iter().filter(|(path, _)| *path != "manifest.json") {
        assert!(again.files.get(path) == Some(bytes), "{path}");
    }
}

#[test]
fn an_iso_keeps_its_frames_and_says_where_the_sound_is() {
    let library =
        Library::of_image(IMAGE.chunks(2352).flat_map(|it| &it[24..2072]).copied().collect());
    let opening: CinematicDocument = library.load("DATA/CINEMAT/OPEN.BIN", "cinematic_00.json");
    assert_eq!((opening.frames.len(), opening.sound), (4, None));
    let speech = library.manifest.asset("DATA/SOUND/XA/DB01.ISF").unwrap();
    assert!(speech.error.as_ref().unwrap().contains("raw image"));
}

#[test]
fn another_release_gets_the_general_conversion_and_a_note() {
    let mut image = IMAGE.clone();
    let header = image.windows(8).position(|bytes| bytes == b"PS-X EXE").unwrap();
    image[header + 0x10] ^= 4;
    let library = Library::of_image(image);
    assert!(library.warnings(EXECUTABLE_NAME).contains("not like the USA release"));
    let format = |source| library.manifest.asset(source).unwrap().format;
    assert_eq!(
        ["DATA/HINTS/HINT03.TXT", "DATA/SOUND/XA/DB01.ISF"].map(format),
        [Format::Unknown, Format::Xa]
    );
}

#[test]
fn a_spoilt_disc_converts_without_a_panic() {
    // Every byte that says something, but none of the zeros between the tables.
    let is_payload =
        |at: &usize| (16..120).contains(&(at % 2352)) || IMAGE[*at] != 0 && at % 2352 < 2072;
    let places: Vec<usize> = (30 * 2352..IMAGE.len()).filter(is_payload).collect();
    let mut state = 7_usize;
    let mut random = || {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345) & 0x7fff_ffff;
        state >> 8
    };
    for round in 0..24 {
        let mut image = IMAGE.clone();
        (0..round * 150).for_each(|_| image[places[random() % places.len()]] = random() as u8);
        image.truncate(image.len() - round % 4 * 90 * 2352);
        assert!(Library::of_image(image).manifest.asset("DATA/HINTS/HINT03.TXT").is_some());
    }
}
