//! From a library to a race on the grid.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use cartwheel_core::Warnings;
use cartwheel_kart::{Class, Contest, Course, Level, MOST_KARTS, Race, Setup};
use cartwheel_library::course::{COURSE_DOCUMENT_NAME, CourseDocument};
use cartwheel_library::replay::Difficulty;
use cartwheel_library::{Asset, Document, Format, Status, ends_with_names, last_name};
use cartwheel_mkds::kcl::Kcl;
use cartwheel_mkds::nkm::Nkm;
use cartwheel_mkds::tables::CpuParamsTable;

use super::roster::{Competitor, Roster};
use crate::library::{Library, link};
use crate::particles::Archive;
use crate::play::{Error, Host, Kind, Playable, Start};

/// A course in none of the game's slots paces its CPUs as Figure-8 Circuit does.
const USUAL_SLOT: u16 = 20;

/// What stays the same through a race, besides what the logic holds.
pub(super) struct Event {
    pub(super) title: String,
    /// The course's document, and its path in the library.
    pub(super) document: CourseDocument,
    pub(super) path: String,
    pub(super) collision: Kcl,
    pub(super) setup: Setup,
    pub(super) competitors: Vec<Competitor>,
    /// Where the competitors' models are.
    pub(super) garage: Library,
    pub(super) effects: Archive,
}

/// The library, and behind it the built-in one, which is converted only if it is needed.
pub(super) struct Shelves<'a> {
    own: &'a Library,
    host: &'a dyn Host,
    built_in: OnceCell<Library>,
}

impl Shelves<'_> {
    /// What `search` finds in the first of the two that has it.
    pub(super) fn find<T>(
        &self,
        what: &str,
        search: impl Fn(&Library) -> Option<T>,
    ) -> Result<(&Library, T), Error> {
        if let Some(found) = search(self.own) {
            return Ok((self.own, found));
        }
        let built_in = match self.built_in.get() {
            Some(library) => library,
            None => self.host.built_in().map(|library| self.built_in.get_or_init(|| library))?,
        };
        let found = search(built_in).map(|found| (built_in, found));
        found.ok_or_else(|| Error::Unplayable(format!("the built-in set lacks {what}")))
    }

    /// The document of the file with this name.
    pub(super) fn table<T: Document>(&self, name: &str) -> Result<T, Error> {
        let (library, path) = self.find(name, |library| output_of(library, name, ".json"))?;
        Ok(library.document(&path)?)
    }
}

/// The first output with this ending of the file whose path ends in `name`, in any case.
pub(super) fn output_of(library: &Library, name: &str, ending: &str) -> Option<String> {
    let named = |asset: &&Asset| ends_with_names(&asset.source, name);
    let outputs = library.manifest.assets.iter().filter(named).flat_map(|asset| &asset.outputs);
    outputs.into_iter().find(|output| output.ends_with(ending)).cloned()
}

/// Each course's document, with the first source that lists it.
fn documents(library: &Library) -> BTreeMap<&str, &str> {
    let assets = library.manifest.assets.iter().rev();
    let outputs = assets
        .flat_map(|asset| asset.outputs.iter().map(move |output| (&**output, &*asset.source)));
    outputs.filter(|(output, _)| last_name(output) == COURSE_DOCUMENT_NAME).collect()
}

pub(crate) fn playables(library: &Library) -> Vec<Playable> {
    let playable = |(path, source): (&str, &str)| {
        // One whose document is broken is listed all the same, so that playing it says why.
        let document = library.document::<CourseDocument>(path).ok();
        let (name, title) = document.map_or((source.to_owned(), None), |it| (it.name, it.title));
        Playable {
            kind: Kind::Race,
            title: title.unwrap_or(name.clone()),
            name,
            source: source.to_owned(),
        }
    };
    documents(library).into_iter().map(playable).collect()
}

impl Event {
    pub(super) fn load(start: &Start, warnings: &mut Warnings) -> Result<(Self, Race), Error> {
        let Start { library, playable, setup: choices, host, .. } = *start;
        let refusal =
            |why: &dyn std::fmt::Display| Error::Unplayable(format!("{}: {why}", playable.name));
        let found = documents(library).into_iter().find(|&(_, source)| source == playable.source);
        let path =
            found.ok_or_else(|| refusal(&"the library no longer has this course"))?.0.to_owned();
        let document: CourseDocument = library.document(&path)?;
        let part = |file: &Option<String>, format, what| match file {
            Some(file) => Ok(link(&path, file)),
            None => Err(refusal(&lack(library, &path, format, what))),
        };
        let collision: Kcl = library.document(&part(
            &document.collision,
            Format::Kcl,
            "collision (course_collision.kcl)",
        )?)?;
        let map: Nkm = library.document(&part(
            &document.map,
            Format::Nkm,
            "map (course_map.nkm), so no start point or route",
        )?)?;
        let course = Course::new(collision.clone(), map, document.id, warnings)
            .map_err(|error| refusal(&error))?;

        let is_alone = choices.time_trial || !course.has_route();
        if is_alone && !choices.time_trial && !choices.autopilot {
            warnings.push(format!("{}; you race alone", cartwheel_kart::Error::NoRoute));
        }
        let shelves = Shelves { own: library, host, built_in: OnceCell::new() };
        let roster = Roster::load(&shelves)?;
        let (competitors, entrants) =
            roster.field(choices, if is_alone { 1 } else { MOST_KARTS })?.into_iter().unzip();
        let paces = shelves.table::<CpuParamsTable>("kartAIparam.bin")?.courses;
        let row = |slot: u16| paces.get(usize::from(slot).checked_sub(1)?);
        let pace = document.id.and_then(row).or(row(USUAL_SLOT)).or(paces.first());

        let mut setup = Setup::new(entrants, pace.cloned().unwrap_or_default());
        (setup.seed, setup.has_autopilot) = (choices.seed, choices.autopilot);
        (setup.laps, setup.is_mirrored) = (choices.laps, choices.mirror);
        setup.class = match choices.class {
            Some(50) => Class::Cc50,
            Some(100) => Class::Cc100,
            Some(150) | None => Class::Cc150,
            Some(other) => {
                return Err(refusal(&format!("the class is 50, 100 or 150, not {other}")));
            }
        };
        setup.contest = match choices.difficulty {
            _ if choices.time_trial => Contest::TimeTrial,
            Some(Difficulty::Easy) => Contest::Versus(Level::Easy),
            Some(Difficulty::Normal) => Contest::Versus(Level::Normal),
            Some(Difficulty::Hard) => Contest::Versus(Level::Hard),
            None => Contest::GrandPrix,
        };
        let (shelf, effects) =
            shelves.find("effects", |it| output_of(it, "RaceEffect.spa", ".spa.json"))?;
        let effects = Archive::load(&shelf.path(&effects))?;
        let race = Race::new(course.into(), &setup, Some(effects.spa()))
            .map_err(|error| refusal(&error))?;
        let (title, garage) = (playable.title.clone(), roster.garage);
        Ok((Self { title, document, path, collision, setup, competitors, garage, effects }, race))
    }

    /// The engine class, in cc.
    pub(super) fn class(&self) -> u16 {
        50 * (self.setup.class as u16 + 1)
    }
}

/// Why a course has no such part: its file failed, or is not there.
fn lack(library: &Library, document: &str, format: Format, what: &str) -> String {
    let folder = document.trim_end_matches(COURSE_DOCUMENT_NAME);
    let mut failures = library.manifest.with_status(Status::Failed);
    match failures.find(|asset| asset.format == format && asset.source.starts_with(folder)) {
        Some(Asset { source, error: Some(error), .. }) => {
            format!("{source} cannot be read: {error}")
        }
        _ => format!("the course has no {what}"),
    }
}
