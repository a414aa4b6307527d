//! The facts about a Search for Reptar disc.

mod contests;
mod disc;
mod levels;
mod media;
mod models;
mod play;
mod run;
mod sound;
mod stored;

use cartwheel_app::library::Library;
use cartwheel_core::{Error, ErrorKind, Reader, Result, Warnings};
use cartwheel_extract::{Blob, Entry, walk};
use cartwheel_library::Format;
use cartwheel_psx::executable::Executable;
use cartwheel_psx::sector::SYNC;
use cartwheel_reptar::file_table::FileTable;
use cartwheel_reptar::slots::{self, OLD_DATABASE, Role, Slot};
use rayon::prelude::*;
use serde_json::Value;

use super::fact::{Fact, found};
use super::{Root, lacks, parse, sha1};
use crate::{Edition, GameReport, Verdict};

const CLEAN_SHA1: &str = "b547ef42310a5b04ccfd62d12aa9c41af1c5d6f5";

struct Game<'a> {
    root: &'a Root<'a>,
    library: &'a Library,
    program: &'a Entry,
    executable: Executable,
    table: FileTable,
    slots: Vec<Slot>,
    /// Every file, with its path in upper case.
    files: Vec<(String, &'a Entry)>,
    sha1: Option<String>,
}

type Facts<'a> = Vec<Fact<Game<'a>>>;

pub(super) fn check(root: &Root, library: &Library, is_retail: bool) -> Option<GameReport> {
    let program =
        root.entry.children.iter().find(|entry| entry.format == Format::ReptarExecutable)?;
    let executable = parse(program, Executable::read).ok()?;
    let is_file = |(path, entry): &(String, &Entry)| {
        let is_in_folders = path
            .match_indices('/')
            .all(|(end, _)| root.at(&path[..end]).is_ok_and(|it| it.format == Format::Folder));
        entry.format != Format::Folder && is_in_folders
    };
    let files = walk(&root.entry.children)
        .filter(is_file)
        .map(|(path, entry)| (path.to_uppercase(), entry))
        .collect();
    let table = FileTable::read(&executable).ok()?;
    let mut game = Game {
        root,
        library,
        program,
        executable,
        table,
        slots: Slot::all().collect(),
        files,
        sha1: None,
    };
    game.sha1 = game.raw_track().ok().and_then(|track| sha1(track, 0));

    // Good rips differ in their error codes and their closing gap, so the layout counts too.
    let has_its_layout =
        || disc::unused_slots().check(&game, Edition::Retail).verdict == Verdict::Passed;
    let edition = match game.sha1.as_deref() {
        hash if is_retail || hash == Some(CLEAN_SHA1) => Edition::Retail,
        _ if has_its_layout() => Edition::Unproven,
        _ => Edition::Other,
    };
    let facts: Facts = [
        disc::facts(),
        levels::facts(),
        models::facts(),
        media::facts(),
        sound::facts(),
        play::facts(),
        contests::facts(),
    ]
    .into_iter()
    .flatten()
    .collect();
    let checks = facts.par_iter().map(|fact| fact.check(&game, edition)).collect();
    Some(GameReport {
        source: root.label(),
        game: "Search for Reptar",
        sha1: game.sha1.clone(),
        edition,
        checks,
        prefix: root.prefix(),
    })
}

/// Why this kind of dump cannot show a fact.
fn needs(what: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("it needs {what}"))
}

impl<'a> Game<'a> {
    fn track(&self) -> Result<&'a Blob> {
        self.root.entry.data_track.as_ref().ok_or_else(|| needs("the disc's image, not its files"))
    }

    fn raw_track(&self) -> Result<&'a Blob> {
        let track = self.track()?;
        if *track.read_at(0, SYNC.len())? == SYNC {
            Ok(track)
        } else {
            Err(needs("an image of 2352-byte sectors"))
        }
    }

    /// A file below `DATA`.
    fn data(&self, path: &str) -> Result<&'a Entry> {
        self.root.at(&format!("DATA/{path}"))
    }

    /// The files whose paths start and end so.
    fn matching(&self, start: &'a str, end: &'a str) -> impl Iterator<Item = &(String, &'a Entry)> {
        self.files.iter().filter(move |(path, _)| path.starts_with(start) && path.ends_with(end))
    }

    /// The file at a slot's usual path, whether or not the table names it.
    fn usual(&self, number: u16) -> Result<&'a Entry> {
        self.root.at(&self
            .slots
            .iter()
            .find(|slot| slot.number == number)
            .ok_or_else(|| lacks("such slot"))?
            .path)
    }

    fn file(&self, database: u8, role: Role) -> Result<&'a Entry> {
        self.usual(slots::of_database(database, role).ok_or_else(|| lacks("such file"))?)
    }

    fn read<T>(
        &self,
        database: u8,
        role: Role,
        read: fn(&[u8], &mut Warnings) -> Result<T>,
    ) -> Result<T> {
        parse(self.file(database, role)?, read)
    }

    /// The file of a role in each database that has one, but for the abandoned level's.
    fn each(&self, role: Role) -> impl Iterator<Item = (u8, &'a Entry)> {
        let databases = (0..slots::DATABASES).filter(|&it| it != OLD_DATABASE);
        databases.filter_map(move |database| Some((database, self.file(database, role).ok()?)))
    }

    fn read_each<T>(
        &self,
        role: Role,
        read: fn(&[u8], &mut Warnings) -> Result<T>,
    ) -> Result<Vec<(u8, T)>> {
        self.each(role).map(|(database, file)| Ok((database, parse(file, read)?))).collect()
    }

    /// The names of the files of a role that cannot be read, or of which `holds` is not true.
    fn offenders<T>(
        &self,
        role: Role,
        read: fn(&[u8], &mut Warnings) -> Result<T>,
        holds: impl Fn(u8, &T) -> bool,
    ) -> Result<Value> {
        let broken = self
            .each(role)
            .filter(|&(database, file)| !parse(file, read).is_ok_and(|it| holds(database, &it)));
        found(
            broken
                .map(|(database, file)| format!("DB{database:02}/{}", file.name))
                .collect::<Vec<_>>(),
        )
    }

    fn at(&self, address: u32) -> Result<Reader<'_>> {
        self.executable.at(address, "a table")
    }
}
