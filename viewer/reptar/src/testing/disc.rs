//! Takes stages the way that a user's disc goes: into an image, and through conversion.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use cartwheel_convert::Options;
use cartwheel_core::{Picture, Result};
use cartwheel_extract::{MemoryStore, open_bytes};
use cartwheel_library::{Format, MANIFEST_NAME, Manifest, Status, from_json};

use cartwheel_psx::iso9660::Content;
use cartwheel_reptar::cinematic::{self, Cinematic, Frame, Scene};
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::release::blank_executable;
use cartwheel_reptar::sprites::{SpriteSequence, SpriteSequences, Sprites};
use cartwheel_reptar::tables::Maths;
use cartwheel_reptar::template::Templates;
use cartwheel_reptar::text::{Card, NumberedString, Strings};
use cartwheel_reptar::texture::{Atlas, Region};

use super::{Stage, figures, stage};
use crate::Disc;

const FIRST_SHARED_STREAM: u16 = 649;

/// The only sprites of the explosion's sequence and of the flame's.
pub(crate) const EXPLOSION_SPRITE: u16 = 100;
pub(crate) const FLAME_SPRITE: u16 = 101;
/// Those that the demo lacks, in the forms of the game's.
const STRINGS: [(u16, &str); 2] = [(195, "Par %d"), (196, "Swing ")];

type Files = BTreeMap<String, Vec<u8>>;

/// A sprite is a block of a colour that no other has.
pub(crate) fn color_of(sprite: u16) -> [u8; 3] {
    [sprite % 8 * 3 % 8, sprite / 8 % 8, sprite / 64].map(|level| 32 + 24 * level as u8)
}

fn sprite_files(numbers: &[u16]) -> Result<[(&'static str, Vec<u8>); 2]> {
    let (mut atlas, mut sprites) = (Atlas::new(Region::Level), Sprites::default());
    for &number in numbers {
        let [red, green, blue] = color_of(number);
        let block = Picture::indexed(8, 8, vec![[red, green, blue, 255]], vec![0; 64])?;
        sprites.0.insert(number, atlas.add(&block)?);
    }
    Ok([("DB##A.RAW", atlas.write()), ("TEXPOS.DAT", sprites.write()?)])
}

fn files_of(stage: &Stage) -> Result<Vec<(String, Vec<u8>)>> {
    let data = stage.built();
    let models = data
        .models
        .models
        .iter()
        .map(|(&id, it)| (id, Model { boxes: it.boxes.clone(), ..Model::default() }));
    let fallback = (0, Model { is_fallback: true, ..Model::default() });
    let animations = data.animations.write()?;
    let files = [
        ("LEVEL##.BIN", data.rooms.write()?),
        ("LEVEL##.COL", data.collision.write()?),
        ("DB##LP.BIN", data.placements.write()?),
        ("DB##MOD.BIN", Models(models.chain([fallback]).collect()).write()?),
        ("DB##HIE.BIN", data.hierarchies.write()?),
        ("DB##ANM.BIN", animations.table),
        ("DB##FRM.BIN", animations.frames),
        ("DB##ROT.BIN", animations.keys),
    ];
    let path = |name| format!("DB##/{name}").replace("##", &format!("{:02}", data.number));
    let sprites = (!stage.sprites.is_empty()).then(|| sprite_files(&stage.sprites)).transpose()?;
    let files = files.into_iter().chain(sprites.into_iter().flatten());
    Ok(files.map(|(name, bytes)| (path(name), bytes)).collect())
}

fn image(
    stages: &[&Stage],
    cinematic: Option<(u8, Vec<Frame>)>,
    is_lettered: bool,
) -> Result<Vec<u8>> {
    let (mut program, mut files, mut templates) =
        (blank_executable()?, Vec::new(), Templates::default());
    Maths::computed().write(&mut program)?;
    figures::states().write(&mut program)?;
    stage::puzzle().write(&mut program)?;
    let strings = STRINGS.map(|(index, text)| NumberedString { index, text: text.to_owned() });
    Strings { strings: strings.into() }.write(&mut program)?;
    for stage in stages {
        stage.settings.write(&mut program)?;
        files.extend(files_of(stage)?);
        templates.templates.extend(stage.data.templates.templates.clone());
    }
    files.push(("DB00/TEMPLATE.BIN".to_owned(), templates.write()?));
    let sequence = |sprite| SpriteSequence {
        milliseconds_per_frame: 900,
        loops: false,
        sprites: vec![sprite],
    };
    let sequences = [(0x1016, sequence(EXPLOSION_SPRITE)), (0x1017, sequence(FLAME_SPRITE))].into();
    files.push(("DB00/TEXACTRL.DAT".to_owned(), SpriteSequences { sequences }.write()?));
    // With a font, converting a card means drawing it.
    for number in if is_lettered { 42..=42 } else { 1..=42 } {
        files.push((
            format!("HINTS/HINT{number:02}.TXT"),
            Card { lines: vec!["A hint".to_owned()] }.write()?,
        ));
    }
    let mut files: Vec<_> =
        files.into_iter().map(|(path, bytes)| (path, Content::Data(bytes))).collect();
    let mut table = Vec::new();
    if let Some((number, frames)) = cinematic {
        let stream = Scene::write_shared(&[Scene { frames, sound: None }])?;
        files.push(("CINEMAT/CINEPAK/CINEPAK1.BIN".to_owned(), Content::Interleaved(stream)));
        table.push(Cinematic {
            number,
            slot: FIRST_SHARED_STREAM,
            channel: Some(0),
            ..Cinematic::default()
        });
    }
    cinematic::write_table(&table, &mut program)?;
    let master =
        if is_lettered { cartwheel_demo::lettered_disc } else { cartwheel_demo::bare_disc };
    Ok(master(program, files)?.bin)
}

pub(crate) fn convert(stages: &[&Stage]) -> Disc {
    convert_with_cinematic(stages, None)
}

pub(crate) fn convert_with_cinematic(
    stages: &[&Stage],
    cinematic: Option<(u8, Vec<Frame>)>,
) -> Disc {
    open(library_of(image(stages, cinematic, false).unwrap()))
}

/// The library of a disc that also has the demo's fonts and its movie.
pub(super) fn lettered(stages: &[&Stage]) -> Files {
    library_of(image(stages, None, true).unwrap())
}

fn library_of(image: Vec<u8>) -> Files {
    let (input, store) = (open_bytes("", image), MemoryStore::default());
    cartwheel_convert::convert(&[input], &Options::default(), &store, &|_, _| {}).unwrap();
    store.into_files()
}

pub(super) fn open(files: Files) -> Disc {
    let manifest: Manifest = from_json(&files[MANIFEST_NAME], Path::new(MANIFEST_NAME)).unwrap();
    let failed =
        manifest.with_status(Status::Failed).find(|it| it.format != Format::ReptarExecutable);
    assert_eq!(failed, None);
    Disc::open(&manifest, move |path| files.get(path).cloned().ok_or(ErrorKind::NotFound.into()))
        .unwrap()
}
