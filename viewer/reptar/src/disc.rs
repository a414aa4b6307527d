//! The documents of a library that the logic needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use cartwheel_library::level::{LevelDocument, ModelList};
use cartwheel_library::reptar_data::{
    CardsDocument, CinematicDocument, CinematicsDocument, LevelsDocument,
};
use cartwheel_library::{Asset, Document, Format, Manifest, from_json, link};
use cartwheel_reptar::animation::Animations;
use cartwheel_reptar::cinematic::{Actor, Pose};
use cartwheel_reptar::collision::Collision;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::states::StateTables;
use cartwheel_reptar::tables::{LevelSettings, Puzzle, SpeechLists};
use cartwheel_reptar::template::Templates;

use crate::clock::TICKS_PER_SECOND;
use crate::maths::Trig;
use crate::shared::Shared;

/// Why a game or a level could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The library is of something else.
    #[error("the library holds no disc of Search for Reptar")]
    NoDisc,
    /// The disc lacks a level.
    #[error("the disc has no level {0}")]
    NoLevel(u8),
    /// A document is missing or has a mistake.
    #[error(transparent)]
    Document(#[from] cartwheel_library::LoadError),
}

type Read = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;

/// What the executable holds for every level.
#[derive(Debug)]
pub(crate) struct Tables {
    pub trig: Shared<Trig>,
    pub states: Shared<StateTables>,
    pub levels: BTreeMap<u8, LevelSettings>,
    pub puzzle: Puzzle,
    pub speech: SpeechLists,
}

impl Tables {
    /// One of the lists of spoken lines.
    pub(crate) fn lines(&self, list: &str) -> &[u16] {
        self.speech.lists.iter().find(|it| it.name == list).map_or(&[], |it| &it.lines)
    }
}

/// One level's documents. A part that it lacks is empty, and is named in `missing`.
#[derive(Debug, Clone, Default)]
pub(crate) struct LevelData {
    pub number: u8,
    pub rooms: Level,
    pub placements: Placements,
    pub templates: Templates,
    pub collision: Collision,
    pub models: ModelList,
    pub hierarchies: Hierarchies,
    pub animations: Animations,
    pub missing: Vec<String>,
}

/// How long a cinematic is, and where it leaves everything that it moves.
#[derive(Debug, Default)]
pub(crate) struct Finale {
    pub ticks: u32,
    pub actors: BTreeMap<u16, Actor>,
    pub poses: BTreeMap<u16, Pose>,
}

/// A converted disc. It reads each level and cinematic when that is needed.
#[derive(Clone)]
pub struct Disc {
    read: Arc<Read>,
    folder: String,
    levels: BTreeMap<u8, String>,
    cinematics: BTreeMap<u8, String>,
    cards: BTreeSet<u16>,
    pub(crate) tables: Shared<Tables>,
}

impl fmt::Debug for Disc {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Disc").field("levels", &self.levels).finish_non_exhaustive()
    }
}

fn document<T: Document>(read: &Read, path: &str) -> Result<T, LoadError> {
    let unread = |cause| cartwheel_library::LoadError::Io { file: path.into(), cause };
    Ok(from_json(&read(path).map_err(unread)?, Path::new(path))?)
}

fn outputs(manifest: &Manifest, format: Format) -> impl Iterator<Item = &str> {
    let assets = manifest.assets.iter().filter(move |asset| asset.format == format);
    assets.flat_map(|asset: &Asset| &asset.outputs).map(String::as_str)
}

/// The number in the name of a level's document, `LEVELnn.BIN.json`.
pub fn level_number(path: &str) -> Option<u8> {
    let name = path.rsplit('/').next()?.to_ascii_uppercase();
    name.strip_prefix("LEVEL")?.strip_suffix(".BIN.JSON")?.parse().ok()
}

/// What a cinematic's actor does to the level. Two are put under the floor, and another object
/// takes the place of each.
pub fn with_stand_in(actor: Actor) -> impl Iterator<Item = Actor> {
    const STAND_INS: [(i16, i16); 2] = [(510, 602), (511, 601)];
    const OUT_OF_SIGHT: i32 = 8192;
    let stand_in = STAND_INS.into_iter().find(|it| it.0 == actor.id);
    let stand_in = stand_in.map(|(_, id)| Actor { id, ..actor });
    let [x, y, z] = actor.position;
    let y = if stand_in.is_some() { y.saturating_add(OUT_OF_SIGHT) } else { y };
    [Actor { position: [x, y, z], ..actor }].into_iter().chain(stand_in)
}

impl Disc {
    /// The first disc of a library. `read` gives a file's bytes by its path from the library's
    /// root, with `/` between the names.
    pub fn open(
        manifest: &Manifest,
        read: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<Self, LoadError> {
        let mut of_executable = outputs(manifest, Format::ReptarExecutable);
        let folder = of_executable.find_map(|path| path.strip_suffix("/maths.json"));
        let folder = folder.ok_or(LoadError::NoDisc)?;
        let table = |name: &str| format!("{folder}/{name}.json");

        let root = folder.trim_end_matches(|character| character != '/');
        let levels = outputs(manifest, Format::ReptarLevel).filter(|path| path.starts_with(root));
        let levels =
            levels.filter_map(|path| Some((level_number(path)?, path.to_owned()))).collect();
        let index = table("cinematics");
        let CinematicsDocument { cinematics } = document(&read, &index)?;
        let cinematics = cinematics
            .into_iter()
            .filter_map(|entry| Some((entry.cinematic.number, link(&index, &entry.document?))));
        let CardsDocument { cards, .. } = document(&read, &table("cards"))?;
        let LevelsDocument { levels: settings, puzzle } = document(&read, &table("levels"))?;
        let tables = Tables {
            trig: Shared::new(Trig::new(document(&read, &table("maths"))?)),
            states: Shared::new(document(&read, &table("animation_states"))?),
            levels: settings.into_iter().map(|it| (it.settings.database, it.settings)).collect(),
            puzzle,
            speech: document(&read, &table("speech_lists"))?,
        };
        Ok(Self {
            read: Arc::new(read),
            folder: folder.to_owned(),
            levels,
            cinematics: cinematics.collect(),
            cards: cards.iter().map(|card| card.slot).collect(),
            tables: Shared::new(tables),
        })
    }

    /// A disc with every card, and with no level or cinematic.
    #[cfg(test)]
    pub(crate) fn of_tables(tables: Tables) -> Self {
        Self {
            read: Arc::new(|_| Err(io::ErrorKind::NotFound.into())),
            folder: String::new(),
            levels: BTreeMap::new(),
            cinematics: BTreeMap::new(),
            cards: (672..=713).collect(),
            tables: Shared::new(tables),
        }
    }

    /// Each level's number, and the path of its document.
    pub fn levels(&self) -> impl Iterator<Item = (u8, &str)> {
        self.levels.iter().map(|(&number, path)| (number, path.as_str()))
    }

    /// The folder of the executable's tables.
    pub fn tables_folder(&self) -> &str {
        &self.folder
    }

    pub(crate) fn has_card(&self, slot: u16) -> bool {
        self.cards.contains(&slot)
    }

    pub(crate) fn level(&self, number: u8) -> Result<LevelData, LoadError> {
        let path = self.levels.get(&number).ok_or(LoadError::NoLevel(number))?;
        let LevelDocument { parts, .. } = document(&*self.read, path)?;
        let mut missing = Vec::new();
        macro_rules! part {
            ($name:ident) => {
                match &parts.$name {
                    Some(part) => document(&*self.read, &link(path, part))?,
                    None => {
                        missing.push(format!("its {}", stringify!($name)));
                        Default::default()
                    }
                }
            };
        }
        Ok(LevelData {
            number,
            rooms: document(&*self.read, &link(path, &parts.rooms))?,
            placements: part!(placements),
            templates: part!(templates),
            collision: part!(collision),
            models: part!(models),
            hierarchies: part!(hierarchies),
            animations: part!(animations),
            missing,
        })
    }

    /// Nothing if the disc has no stream for the cinematic.
    pub(crate) fn finale(&self, number: u8) -> Result<Option<Finale>, LoadError> {
        let Some(path) = self.cinematics.get(&number) else { return Ok(None) };
        let CinematicDocument { frames, frame_rate, .. } = document(&*self.read, path)?;
        let ticks = (frames.len() as f64 * f64::from(TICKS_PER_SECOND) / frame_rate).ceil() as u32;
        let mut finale = Finale { ticks, ..Finale::default() };
        for frame in frames {
            let actors = frame.actors.into_iter().flat_map(with_stand_in);
            finale.actors.extend(actors.map(|it| (it.id.cast_unsigned(), it)));
            finale.poses.extend(frame.poses.into_iter().map(|it| (it.id, it)));
        }
        Ok(Some(finale))
    }
}
