//! Takes stages the way that a user's disc goes: into an image, and through conversion.

use std::io::ErrorKind;
use std::path::Path;

use cartwheel_convert::Options;
use cartwheel_core::Result;
use cartwheel_extract::{MemoryStore, open_bytes};
use cartwheel_library::{Format, MANIFEST_NAME, Manifest, Status, from_json};
use cartwheel_psx::iso9660::Content;
use cartwheel_reptar::cinematic::{self, Cinematic, Frame, Scene};
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::release::blank_executable;
use cartwheel_reptar::tables::Maths;
use cartwheel_reptar::template::Templates;
use cartwheel_reptar::text::Card;

use super::{Stage, figures, stage};
use crate::Disc;

const FIRST_SHARED_STREAM: u16 = 649;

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
    Ok(files.map(|(name, bytes)| (path(name), bytes)).into())
}

fn image(stages: &[&Stage], cinematic: Option<(u8, Vec<Frame>)>) -> Result<Vec<u8>> {
    let (mut program, mut files, mut templates) =
        (blank_executable()?, Vec::new(), Templates::default());
    Maths::computed().write(&mut program)?;
    figures::states().write(&mut program)?;
    stage::puzzle().write(&mut program)?;
    for stage in stages {
        stage.settings.write(&mut program)?;
        files.extend(files_of(stage)?);
        templates.templates.extend(stage.data.templates.templates.clone());
    }
    files.push(("DB00/TEMPLATE.BIN".to_owned(), templates.write()?));
    for number in 1..=42 {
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
    Ok(cartwheel_demo::bare_disc(program, files)?.bin)
}

pub(crate) fn convert(stages: &[&Stage]) -> Disc {
    convert_with_cinematic(stages, None)
}

pub(crate) fn convert_with_cinematic(
    stages: &[&Stage],
    cinematic: Option<(u8, Vec<Frame>)>,
) -> Disc {
    let (input, store) =
        (open_bytes("", image(stages, cinematic).unwrap()), MemoryStore::default());
    cartwheel_convert::convert(&[input], &Options::default(), &store, &|_, _| {}).unwrap();
    let files = store.into_files();
    let manifest: Manifest = from_json(&files[MANIFEST_NAME], Path::new(MANIFEST_NAME)).unwrap();
    let failed =
        manifest.with_status(Status::Failed).find(|it| it.format != Format::ReptarExecutable);
    assert_eq!(failed, None);
    Disc::open(&manifest, move |path| files.get(path).cloned().ok_or(ErrorKind::NotFound.into()))
        .unwrap()
}
