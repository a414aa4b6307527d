//! The executable's tables, each as a document in the folder that has its name.

use std::collections::{BTreeMap, HashSet};

use cartwheel_core::Result;
use cartwheel_export::png;
use cartwheel_library::reptar_data::{
    FaceBank, FaceEntry, FacesDocument, FileTableDocument, LevelEntry, LevelsDocument, MovieEntry,
    MoviesDocument, SlotEntry,
};
use cartwheel_library::{Document, Format, to_json};
use cartwheel_reptar::slots::{DATABASES, Role, Slot};
use cartwheel_reptar::states::StateTables;
use cartwheel_reptar::tables::{
    FACES, Face, FacePart, LevelSettings, Maths, Movie, Puzzle, SpeechLists,
};
use cartwheel_reptar::text::Strings;

use super::{ReptarDisc, cinematics, converted, sound, text};
use crate::catalog::{File, relative_path};
use crate::output::Output;

/// A table that cannot be read fails the executable, but the others are still written.
pub(crate) fn tables(disc: &ReptarDisc, file: &File, output: &mut Output) -> Result<()> {
    crate::disc::executable(file, output)?;
    let mut tables = Tables { disc, output };
    tables.add("files", files);
    tables.add("strings", |it| Strings::read(&disc.executable, &mut it.output.warnings));
    tables.add("levels", levels);
    tables
        .add("animation_states", |it| StateTables::read(&disc.executable, &mut it.output.warnings));
    tables.add("maths", |_| Maths::read(&disc.executable));
    tables.add("speech_lists", |_| SpeechLists::read(&disc.executable));
    tables.add("cards", text::index);
    tables.add("cinematics", cinematics::index);
    tables.add("faces", faces);
    tables.add("movies", movies);
    tables.add("sound", sound::index);
    Ok(())
}

/// The executable's folder, while it is being filled.
pub(super) struct Tables<'a, 'o> {
    pub(super) disc: &'a ReptarDisc<'a>,
    pub(super) output: &'o mut Output,
}

impl Tables<'_, '_> {
    fn add<D: Document>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Result<D>) {
        let written = read(self).and_then(|it| self.write(&format!("{name}.json"), to_json(&it)));
        if let Err(error) = written {
            self.output.damage.get_or_insert(error.within(name));
        }
    }

    /// Writes a file at `path` in the folder, and returns that, which is also the link to it.
    pub(super) fn write(&mut self, path: &str, bytes: Vec<u8>) -> Result<String> {
        let bytes = self.output.hold(bytes)?;
        self.output.write_at(format!("{}/{path}", self.disc.program.path), bytes);
        Ok(path.to_owned())
    }

    /// How a document in the folder refers to one of another file's outputs.
    pub(super) fn link(&self, file: &File, suffix: &str) -> String {
        relative_path(&format!("{}/", self.disc.program.path), &format!("{}{suffix}", file.path))
    }

    /// A record, or else a warning that it was left out.
    pub(super) fn survive<T>(&mut self, owner: &str, record: Result<T>) -> Option<T> {
        record
            .inspect_err(|error| self.output.warnings.push(format!("{owner}: {}", error.message())))
            .ok()
    }
}

fn files(tables: &mut Tables) -> Result<FileTableDocument> {
    let disc = tables.disc;
    let (mut slots, mut unused_slots, mut named) = (Vec::new(), Vec::new(), HashSet::new());
    for (Slot { number, role, database, .. }, location) in Slot::all().zip(&disc.table.0) {
        if !location.is_used() {
            unused_slots.push(number);
            continue;
        }
        let found =
            disc.slot(number).and_then(|file| disc.files.iter().find(|it| it.1.id == file.id));
        match found {
            None if location.size > 0 => {
                tables.output.warnings.push(format!("no file was found for slot {number}"));
            }
            Some((path, file))
                if file.entry.error.is_none() && !location.fits(file.entry.stored.len()) =>
            {
                tables
                    .output
                    .warnings
                    .push(format!("{path} has not the size that slot {number} gives"));
            }
            _ => {}
        }
        named.extend(found.map(|(_, file)| file.id));
        let path = found.map(|(path, _)| path.clone());
        slots.push(SlotEntry {
            slot: number,
            role,
            database,
            path,
            lba: location.lba,
            size: location.size,
        });
    }
    let others = disc.files.iter().filter(|(_, file)| !named.contains(&file.id));
    Ok(FileTableDocument {
        slots,
        unused_slots,
        files_without_slot: others.map(|it| it.0.clone()).collect(),
    })
}

fn levels(tables: &mut Tables) -> Result<LevelsDocument> {
    let disc = tables.disc;
    let strings = Strings::read(&disc.executable, &mut tables.output.warnings)?;
    let level = |database| {
        let settings = LevelSettings::read(&disc.executable, database)?;
        let speech =
            converted(disc.database_file(database, Role::SpeechTable), Format::ReptarSpeechTable);
        Ok(LevelEntry {
            name: strings.get(settings.name_string.cast_unsigned()).map(str::to_owned),
            settings,
            speech: speech.map(|file| tables.link(file, ".json")),
        })
    };
    let levels = (0..DATABASES).map(level).collect::<Result<_>>()?;
    Ok(LevelsDocument { levels, puzzle: Puzzle::read(&disc.executable)? })
}

fn movies(tables: &mut Tables) -> Result<MoviesDocument> {
    let disc = tables.disc;
    // The file table knows the sector even where the disc has been extracted to a folder.
    let entry = |Movie { frames, lba }| {
        let slots = (0..).zip(&disc.table.0).filter(|(_, it)| it.is_used() && it.lba == lba);
        let by_slot = slots.filter_map(|(slot, _)| disc.slot(slot));
        let by_sector =
            disc.files.iter().map(|it| it.1).filter(|it| it.entry.first_sector == Some(lba));
        let file = by_slot.chain(by_sector).find_map(|file| converted(Some(file), Format::Str));
        MovieEntry { frames, lba, document: file.map(|file| tables.link(file, ".json")) }
    };
    Ok(MoviesDocument {
        movies: Movie::read_table(&disc.executable)?.into_iter().map(entry).collect(),
    })
}

fn faces(tables: &mut Tables) -> Result<FacesDocument> {
    let mut pictures = BTreeMap::new();
    for part in FACES.iter().flat_map(|face| [face.mouth, face.eyes]) {
        let bank = tables.disc.slot(part.slot).filter(|_| !pictures.contains_key(&part.slot));
        if let Some(strip) = bank.and_then(|file| part.strip(&file.bytes().ok()?).ok()) {
            let path = format!("faces/{}.png", part.slot);
            let frames = strip.height() / usize::from(part.rectangle[3]);
            pictures.insert(part.slot, (frames, tables.write(&path, png::encode(&strip))?));
        }
    }
    let bank = |part: FacePart| {
        let (frames, picture) = pictures.get(&part.slot).cloned().unzip();
        FaceBank { part, frames: frames.unwrap_or(0), picture }
    };
    let entry = |Face { id, mouth, eyes, mouth_wrap, .. }| FaceEntry {
        id,
        mouth_wrap,
        mouth: bank(mouth),
        eyes: bank(eyes),
    };
    Ok(FacesDocument { faces: FACES.map(entry).into() })
}
