//! Which 3D files are near enough to belong together.

use std::collections::HashMap;

use cartwheel_library::{Format, PairingRule};

use crate::catalog::{Catalog, File, FileId};

/// Groups files by name and by archive. A `Tex` twin counts as part of its main archive.
pub(super) struct Scopes<'a> {
    catalog: &'a Catalog<'a>,
    /// For a folder in a twin, or the twin itself, its counterpart in the main archive.
    counterparts: HashMap<FileId, FileId>,
    by_name: HashMap<(FileId, &'a str), Vec<FileId>>,
    by_archive: HashMap<FileId, Vec<FileId>>,
}

impl<'a> Scopes<'a> {
    /// The scopes of `members`, which are the 3D files.
    pub(super) fn new(catalog: &'a Catalog<'a>, members: impl Iterator<Item = FileId>) -> Self {
        let mut counterparts = HashMap::new();
        for folder in catalog.files().iter().filter(|file| !file.entry.children.is_empty()) {
            if let Some(twin) = catalog.texture_twin(folder) {
                counterparts.insert(twin.id, folder.id);
            }
        }
        // Parents come first, so a folder's parent is settled by the time that it is reached.
        for folder in catalog.files().iter().filter(|file| file.format() == Format::Folder) {
            let main = catalog.parent(folder).and_then(|parent| counterparts.get(&parent.id));
            let same =
                main.and_then(|&main| catalog.with_stem(catalog.get(main), &folder.stem).next());
            if let Some(same) = same {
                counterparts.insert(folder.id, same.id);
            }
        }
        let mut scopes =
            Self { catalog, counterparts, by_name: HashMap::new(), by_archive: HashMap::new() };
        for file in members.map(|id| catalog.get(id)) {
            scopes.by_name.entry((scopes.folder(file), &file.stem)).or_default().push(file.id);
            scopes.by_archive.entry(scopes.archive(file)).or_default().push(file.id);
        }
        scopes
    }

    fn main_side(&self, place: &File) -> FileId {
        self.counterparts.get(&place.id).copied().unwrap_or(place.id)
    }

    fn folder(&self, file: &File) -> FileId {
        self.main_side(self.catalog.parent(file).unwrap_or(file))
    }

    /// A NARC is one scope at all its depths. In a ROM, a zip or a folder, each folder is one.
    fn archive(&self, file: &File) -> FileId {
        match self.catalog.container(file) {
            Some(container) if container.format() == Format::Narc => self.main_side(container),
            _ => self.folder(file),
        }
    }

    /// The 3D files that share a file's base name, beside it or in the twin.
    pub(super) fn namesakes(&self, id: FileId) -> impl Iterator<Item = (FileId, PairingRule)> {
        let file = self.catalog.get(id);
        let parent = move |id| self.catalog.parent(self.catalog.get(id)).map(|parent| parent.id);
        let others = self.by_name.get(&(self.folder(file), &file.stem)).into_iter().flatten();
        others.filter(move |&&other| other != id).map(move |&other| {
            let is_beside = parent(other) == parent(id);
            (other, if is_beside { PairingRule::SameName } else { PairingRule::Twin })
        })
    }

    /// The 3D files of a file's archive or folder, itself included.
    pub(super) fn neighbours(&self, id: FileId) -> &[FileId] {
        self.by_archive.get(&self.archive(self.catalog.get(id))).map_or(&[], Vec::as_slice)
    }

    /// Whether a model of the same base name is there, even one too damaged to read.
    pub(super) fn has_own_model(&self, id: FileId) -> bool {
        let file = self.catalog.get(id);
        let is_model = |other: &File| {
            other.format() == Format::Nsbmd || other.name().to_lowercase().contains(".nsbmd")
        };
        let folders =
            [self.catalog.get(self.folder(file))].into_iter().chain(self.catalog.parent(file));
        folders.flat_map(|folder| self.catalog.with_stem(folder, &file.stem)).any(is_model)
    }
}

/// Where a name meets what a longer one adds to it. The later kind is the better evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Join {
    /// Between two letters, as in `dooropen`.
    InWord,
    /// At the end of a word or a number, as in `door_open`, or nothing is added.
    Break,
}

impl Join {
    /// How `long` extends `short`. A bare number names nothing, and `tree10` is not `tree1`.
    pub(super) fn of(short: &str, long: &str) -> Option<Self> {
        let added = long.strip_prefix(short).filter(|_| short.contains(char::is_alphabetic))?;
        let runs_on = |kind: fn(char) -> bool| short.ends_with(kind) && added.starts_with(kind);
        let join = if runs_on(char::is_alphabetic) { Self::InWord } else { Self::Break };
        (!runs_on(char::is_numeric)).then_some(join)
    }
}
