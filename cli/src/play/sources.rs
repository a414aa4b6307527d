//! Where a game gets its library from, at the start and at each restart.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::Metadata;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::Result;
use cartwheel_app::library::Library;
use cartwheel_app::play::{self, Host};
use cartwheel_library::Format;

use crate::cache;

/// Each file's name, size and time of change.
type Stamp = BTreeMap<OsString, (u64, Option<SystemTime>)>;

/// The input that a library came from, or else the demo.
#[derive(Default)]
pub(crate) struct Sources {
    input: Option<PathBuf>,
    /// How it was when it was last converted.
    stamp: Mutex<Option<Stamp>>,
}

impl Sources {
    pub(super) fn new(input: Option<PathBuf>) -> Self {
        Self { input, stamp: Mutex::default() }
    }

    pub(super) fn library(&self) -> Result<Library> {
        let stamp = self.stamp();
        let library = cache::library(self.input.as_deref(), &[])?;
        *self.stamp.lock().unwrap_or_else(PoisonError::into_inner) = stamp;
        Ok(library)
    }

    /// That of a file's whole folder, since a cue sheet names others. A folder has none.
    fn stamp(&self) -> Option<Stamp> {
        let file = self.input.as_ref()?.canonicalize().ok().filter(|path| path.is_file())?;
        let entries = file.parent()?.read_dir().ok()?.flatten();
        let files = entries.filter_map(|entry| {
            let facts = entry.path().metadata().ok().filter(Metadata::is_file)?;
            Some((entry.file_name(), (facts.len(), facts.modified().ok())))
        });
        Some(files.collect())
    }
}

fn unplayable(error: anyhow::Error) -> play::Error {
    play::Error::Unplayable(format!("{error:#}"))
}

impl Host for Sources {
    fn refresh(&self, library: &Library) -> Result<Library, play::Error> {
        // A whole disc takes long to convert, and what is edited is usually its library.
        let was = self.stamp.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if self.input.is_none() || was.is_some() && was == self.stamp() {
            return Ok(Library::open(&library.root)?);
        }
        self.library().map_err(unplayable)
    }

    fn built_in(&self) -> Result<Library, play::Error> {
        use Format::{CharacterPhysics, CpuParams, KartOffsets, KartPhysics, Nsbca, Nsbmd, Spa};
        let only = [Nsbmd, Nsbca, Spa, KartPhysics, CharacterPhysics, KartOffsets, CpuParams];
        cache::library(None, &only).map_err(unplayable)
    }
}
