//! Writes an opened tree as plain files.

use std::sync::atomic::{AtomicUsize, Ordering};

use cartwheel_core::Error;
use cartwheel_library::Format;
use rayon::prelude::*;

use crate::detect::without_compression_suffix;
use crate::tree::join;
use crate::{Blob, Entry, Store, Stored, UniqueNames};

/// How far [`extract`] goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// Containers become folders, and compressed files are unpacked, at every depth.
    Full,
    /// Only the inputs' own members are written, as they are stored.
    Shallow,
}

/// What an extraction did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Extraction {
    /// How many files were stored.
    pub written: usize,
    /// The paths that were not stored, because the user's own files stand in their place.
    pub kept: Vec<String>,
    /// Each file that could not be read whole or stored, by its path in the input.
    pub failures: Vec<(String, Error)>,
}

/// Writes the files of `inputs` into `store`, on rayon's current pool.
///
/// A damaged file is reported rather than written. `progress` is told how many files are done,
/// and of how many.
pub fn extract(
    inputs: &[Entry],
    depth: Depth,
    store: &dyn Store,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Extraction {
    let mut plan = Plan { depth, files: Vec::new(), failures: Vec::new() };
    plan.add_all(
        inputs,
        &Place { source: "", path: "", is_input: true },
        &mut UniqueNames::default(),
    );
    let done = AtomicUsize::new(0);
    let put = |file: &Planned| {
        let stored = store.put_blob(&file.path, file.blob);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, plan.files.len());
        stored
    };
    let outcomes: Vec<_> = plan.files.par_iter().with_max_len(1).map(put).collect();

    let mut extraction = Extraction { failures: plan.failures, ..Extraction::default() };
    for (file, outcome) in plan.files.into_iter().zip(outcomes) {
        match outcome {
            Ok(Stored::Written) => extraction.written += 1,
            Ok(Stored::Kept) => extraction.kept.push(file.path),
            Err(error) => extraction.failures.push((file.source, error.into())),
        }
    }
    extraction
}

struct Planned<'a> {
    source: String,
    path: String,
    blob: &'a Blob,
}

struct Plan<'a> {
    depth: Depth,
    files: Vec<Planned<'a>>,
    failures: Vec<(String, Error)>,
}

/// A folder, in the input and in the output.
struct Place<'a> {
    source: &'a str,
    path: &'a str,
    is_input: bool,
}

impl<'a> Plan<'a> {
    fn add_all(&mut self, entries: &'a [Entry], place: &Place, names: &mut UniqueNames) {
        // Files that keep their names choose first, so `a.bin.lz` cannot displace `a.bin`.
        let (plain, packed): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| entry.compression.is_empty());
        plain.into_iter().chain(packed).for_each(|entry| self.add(entry, place, names));
    }

    fn add(&mut self, entry: &'a Entry, place: &Place, names: &mut UniqueNames) {
        let source = join(place.source, &entry.name);
        let is_opened =
            self.depth == Depth::Full || place.is_input || entry.format == Format::Folder;
        let is_container = is_opened && is_container(entry);
        // Damage inside a member that is copied as stored is not this extraction's concern.
        let error = entry.error.as_ref().filter(|_| is_opened || !entry.is_stored_whole);
        self.failures.extend(error.map(|error| (source.clone(), error.clone())));

        if entry.name.is_empty() {
            return self.add_all(&entry.children, &Place { is_input: false, ..*place }, names);
        }
        let is_unpacked = is_opened && !entry.compression.is_empty();
        let short_name = without_compression_suffix(&entry.name);
        let name = if is_unpacked && !is_container && !names.contains(short_name) {
            short_name
        } else {
            &entry.name
        };
        if !is_container && error.is_none() {
            let blob = if is_opened { &entry.content } else { &entry.stored };
            let path = join(place.path, &names.claim(name));
            self.files.push(Planned { source: source.clone(), path, blob });
        }
        if is_opened && !entry.children.is_empty() {
            // A scanned file is written whole, so what was found in it needs a name of its own.
            let suffix = if is_container { "" } else { ".files" };
            let path = join(place.path, &names.claim(&format!("{name}{suffix}")));
            let inside = Place { source: &source, path: &path, is_input: false };
            self.add_all(&entry.children, &inside, &mut UniqueNames::default());
        }
    }
}

fn is_container(entry: &Entry) -> bool {
    entry.format.is_container() || entry.format == Format::Sdat && !entry.children.is_empty()
}
