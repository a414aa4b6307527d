//! The files given to `--textures` and `--animations`.

use cartwheel_extract::{Entry, UniqueNames};

use crate::Options;
use crate::catalog::{Catalog, FileId};

/// The catalog's files that pairing must try first, in the order in which they were given.
#[derive(Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) textures: Vec<FileId>,
    pub(crate) animations: Vec<FileId>,
}

impl Overrides {
    /// The inputs, followed by each override that is not among them already.
    pub(crate) fn join_inputs(inputs: &[Entry], options: &Options) -> Vec<Entry> {
        let mut all = inputs.to_vec();
        for given in given_files(&options.textures).chain(given_files(&options.animations)) {
            if !all.iter().any(|input| holds(input, given)) {
                let mut names = UniqueNames::default();
                given_files(&all).for_each(|entry| drop(names.claim(&entry.name)));
                let mut added = given.clone();
                added.name = names.claim(&given.name);
                all.push(added);
            }
        }
        all
    }

    /// Finds the overrides in a catalog of what [`join_inputs`](Self::join_inputs) gave.
    pub(crate) fn find(catalog: &Catalog, options: &Options) -> Self {
        let find = |given: &[Entry]| {
            let files = given_files(given).filter_map(|given| {
                let copies = catalog.files().iter().filter(|file| is_copy(file.entry, given));
                copies.max_by_key(|file| file.name() == given.name)
            });
            let with_members =
                files.flat_map(|file| [file].into_iter().chain(catalog.descendants(file)));
            with_members.map(|file| file.id).collect()
        };
        Self { textures: find(&options.textures), animations: find(&options.animations) }
    }
}

/// What stands at the root: each entry, or its members if it has no name of its own.
fn given_files(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    entries.iter().flat_map(|entry| {
        if entry.name.is_empty() { &entry.children[..] } else { std::slice::from_ref(entry) }
    })
}

fn holds(tree: &Entry, given: &Entry) -> bool {
    (tree.name == given.name && is_copy(tree, given))
        || tree.children.iter().any(|child| holds(child, given))
}

/// Whether two entries have the same content, at every depth.
fn is_copy(a: &Entry, b: &Entry) -> bool {
    let shape = |entry: &Entry| (entry.format, entry.content.len(), entry.children.len());
    shape(a) == shape(b)
        && a.content.read() == b.content.read()
        && a.children.iter().zip(&b.children).all(|(a, b)| is_copy(a, b))
}
