//! A recognised copy of the game: its executable, and its files by the game's own numbers.

use std::collections::HashMap;

use cartwheel_core::{Error, ErrorKind, Result, Warnings};
use cartwheel_library::Format;
use cartwheel_psx::executable::Executable;
use cartwheel_reptar::file_table::{FileTable, Listed};
use cartwheel_reptar::slots::{self, Role, Slot};

use crate::catalog::{Catalog, File, FileId};

/// Every copy of the game in the input.
pub(crate) struct ReptarDiscs<'a>(Vec<ReptarDisc<'a>>);

impl<'a> ReptarDiscs<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'a>) -> Self {
        let programs = catalog.files().iter().filter(|f| f.format() == Format::ReptarExecutable);
        Self(programs.filter_map(|program| ReptarDisc::new(catalog, program)).collect())
    }

    /// The copy that `file` is part of.
    pub(crate) fn of(&self, file: &File) -> Result<&ReptarDisc<'a>> {
        self.0.iter().find(|disc| disc.purposes.contains_key(&file.id)).ok_or_else(|| {
            Error::new(ErrorKind::Unsupported, "it cannot be read without the game's executable")
        })
    }
}

/// A disc, or a folder that was extracted from one.
pub(crate) struct ReptarDisc<'a> {
    pub(crate) executable: Executable,
    /// The executable's file, for pairing and for links to its outputs.
    pub(crate) program: &'a File<'a>,
    pub(super) table: FileTable,
    /// Every file, with its path from the disc's root.
    pub(super) files: Vec<(String, &'a File<'a>)>,
    pub(super) named: Vec<Option<&'a File<'a>>>,
    purposes: HashMap<FileId, Option<Slot>>,
}

impl<'a> ReptarDisc<'a> {
    fn new(catalog: &'a Catalog<'a>, program: &'a File<'a>) -> Option<Self> {
        // What survives of a cut executable may still name the files.
        let bytes = program.entry.content.read().ok()?;
        let executable = Executable::read(&bytes, &mut Warnings::new()).ok()?;
        let table = FileTable::read(&executable).ok()?;
        let mut files = Vec::new();
        gather(catalog, catalog.parent(program)?, "", &mut files);
        let list = |(path, file): &(String, &File)| Listed {
            path: path.clone(),
            lba: file.entry.first_sector,
            length: file.entry.stored.len(),
        };
        let listed: Vec<Listed> = files.iter().map(list).collect();
        let named = table.resolve(&listed).into_iter().map(|at| Some(files[at?].1)).collect();
        let purposes = files.iter().map(|(_, file)| file.id).zip(table.purposes(&listed)).collect();
        Some(Self { executable, program, table, files, named, purposes })
    }

    /// The file that the game loads by this number.
    pub(crate) fn slot(&self, number: u16) -> Option<&'a File<'a>> {
        *self.named.get(usize::from(number))?
    }

    /// A database's file. One that has no slot, as in databases 19 and 22, is found by its path.
    pub(crate) fn database_file(&self, database: u8, role: Role) -> Option<&'a File<'a>> {
        let number = slots::of_database(database, role)?;
        self.slot(number).or_else(|| self.meant_for(number))
    }

    /// The file that has a slot's path, whether or not the slot names it.
    pub(crate) fn meant_for(&self, number: u16) -> Option<&'a File<'a>> {
        let mut files = self.files.iter().map(|&(_, file)| file);
        files.find(|file| self.purpose(file).is_some_and(|slot| slot.number == number))
    }

    /// What `file` is for: its slot's number, role and database.
    pub(crate) fn purpose(&self, file: &File) -> Option<&Slot> {
        self.purposes.get(&file.id)?.as_ref()
    }
}

fn gather<'a>(
    catalog: &'a Catalog<'a>,
    folder: &File,
    path: &str,
    files: &mut Vec<(String, &'a File<'a>)>,
) {
    for file in catalog.children(folder) {
        let path = crate::catalog::join(path, file.name());
        if file.format() == Format::Folder {
            gather(catalog, file, &path, files);
        } else {
            files.push((path, file));
        }
    }
}
