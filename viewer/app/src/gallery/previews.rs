//! What each item's cards show.

use std::io;

use cartwheel_export::png;
use cartwheel_library::LoadError;
use cartwheel_render::Frame;
use rayon::prelude::*;

use super::{Card, Face, PICTURES, Put};
use crate::catalog::{Item, Kind};
use crate::library::Library;
use crate::particles::{Archive, Options, Preview};
use crate::stage::{self, Look};
use crate::viewer::details::why_unseen;

const THUMBNAIL: [usize; 2] = [280, 210];
/// Courses and levels are few, and get larger cards.
const POSTER: [usize; 2] = [560, 420];
const EFFECT: [usize; 2] = [176, 132];
const EFFECT_FRAMES: usize = 48;
const QUOTED_MESSAGES: usize = 12;

/// A fault in the library costs one card, and one in writing ends the run.
enum Fault {
    Reading(String),
    Writing(io::Error),
}

impl From<LoadError> for Fault {
    fn from(error: LoadError) -> Self {
        // The page may be passed on, so it does not tell where the library was.
        Self::Reading(match error {
            LoadError::Io { file, cause } => {
                format!("{}: {cause}", file.file_name().unwrap_or_default().display())
            }
            LoadError::Invalid { file, message } => {
                format!("{}: {message}", file.file_name().unwrap_or_default().display())
            }
            other => other.to_string(),
        })
    }
}

impl From<cartwheel_core::Error> for Fault {
    fn from(error: cartwheel_core::Error) -> Self {
        Self::Reading(error.to_string())
    }
}

pub(super) fn cards<'a>(library: &Library, item: &'a Item, put: Put) -> io::Result<Vec<Card<'a>>> {
    let card = |face, note| vec![Card { item, name: item.title().to_owned(), note, face }];
    let made = if item.kind == Kind::Particles {
        effects(library, item, put)
    } else {
        face(library, item, put).map(|(face, note)| card(face, note))
    };
    match made {
        Ok(cards) => Ok(cards),
        Err(Fault::Reading(why)) => Ok(card(Face::Fault(why), None)),
        Err(Fault::Writing(error)) => Err(error),
    }
}

fn face(library: &Library, item: &Item, put: Put) -> Result<(Face, Option<String>), Fault> {
    let (asset, path) = (&library.manifest.assets[item.asset], library.path(&item.file));
    if matches!(item.kind, Kind::Failed | Kind::Other) {
        return Ok((Face::Blank, Some(why_unseen(asset))));
    }
    path.metadata().map_err(|cause| LoadError::Io { file: path, cause })?;
    Ok(match item.kind {
        Kind::Picture => (Face::Pixels(item.file.clone()), None),
        Kind::Sound => (Face::Sound, None),
        Kind::Song | Kind::Data => (Face::Blank, None),
        Kind::Messages => {
            let texts = stage::texts(library, item)?;
            let quoted =
                texts.iter().map(|it| &*it.1).filter(|it| !it.is_empty()).take(QUOTED_MESSAGES);
            (
                Face::Text(quoted.collect::<Vec<_>>().join("\n")),
                Some(format!("{} in all", texts.len())),
            )
        }
        kind => {
            let Some(mut stage) = stage::open(library, item)? else {
                return Ok((Face::Blank, None));
            };
            stage.dress(&Look::default()).map_err(Fault::Reading)?;
            // A movie often starts in black, and a clip at rest.
            if let Some(clock) =
                stage.clock().filter(|_| matches!(kind, Kind::Movie | Kind::Animation))
            {
                clock.seek(clock.length() / 3.0);
            }
            let [width, height] =
                if matches!(kind, Kind::Course | Kind::Level) { POSTER } else { THUMBNAIL };
            let mut frame = Frame::new(2 * width, 2 * height)?;
            let face = match stage.draw(&mut frame) {
                true => store(put, &item.path, &png::encode(&frame.halved()?.to_picture()))?,
                false => Face::Blank,
            };
            (face, stage.title().map(str::to_owned))
        }
    })
}

/// A card for each resource that emits.
fn effects<'a>(library: &Library, item: &'a Item, put: Put) -> Result<Vec<Card<'a>>, Fault> {
    let archive = Archive::load(&library.path(&item.file))?;
    let (descriptions, options) =
        (archive.descriptions(), Options { size: EFFECT, ..Options::default() });
    let card = |resource: usize| {
        let face = match Preview::new(&archive, resource, &options) {
            Ok(preview) => store(
                put,
                &format!("{} {resource}", item.path),
                &preview.to_short_apng(EFFECT_FRAMES)?,
            )?,
            Err(error) => Face::Text(error.to_string()),
        };
        Ok(Card {
            item,
            name: format!("{} #{resource}", item.name()),
            note: Some(descriptions[resource].clone()),
            face,
        })
    };
    match archive.emitting().collect::<Vec<_>>() {
        none if none.is_empty() => Ok(vec![Card {
            item,
            name: item.title().to_owned(),
            note: Some("It emits nothing.".into()),
            face: Face::Blank,
        }]),
        resources => resources.into_par_iter().map(card).collect(),
    }
}

/// Stores a picture under a name that is safe whatever the item is called.
fn store(put: Put, key: &str, file: &[u8]) -> Result<Face, Fault> {
    let path = format!("{PICTURES}/{:016x}.png", xxhash_rust::xxh3::xxh3_64(key.as_bytes()));
    put(&path, file).map_err(Fault::Writing)?;
    Ok(Face::Drawn(path))
}
