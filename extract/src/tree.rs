//! Turns a container's flat list of paths into folders, and walks the result.

use std::collections::{HashMap, HashSet};

use cartwheel_library::Format;

use crate::containers::Member;
use crate::{Blob, Entry, UniqueNames};

/// Every entry with its path, each container before its members.
///
/// The path is the manifest's `source`. That of an input without a name is empty.
pub fn walk(inputs: &[Entry]) -> impl Iterator<Item = (String, &Entry)> {
    let mut pending: Vec<_> =
        inputs.iter().rev().map(|entry| (entry.name.clone(), entry)).collect();
    std::iter::from_fn(move || {
        let (source, entry) = pending.pop()?;
        pending
            .extend(entry.children.iter().rev().map(|child| (join(&source, &child.name), child)));
        Some((source, entry))
    })
}

/// `name` inside `folder`, which is empty at the root.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The files in `folder` and its subfolders with their paths, but not what is inside the files.
pub(crate) fn files(folder: &Entry) -> Vec<(String, &Entry)> {
    let mut found = Vec::new();
    for child in &folder.children {
        if child.format == Format::Folder {
            found.extend(files(child).into_iter().map(|(path, e)| (join(&child.name, &path), e)));
        } else {
            found.push((child.name.clone(), child));
        }
    }
    found
}

/// The same files as [`files`] gives, in the same order.
pub(crate) fn files_mut(folder: &mut Entry) -> Vec<&mut Entry> {
    let children = folder.children.iter_mut();
    children.flat_map(|e| if e.format == Format::Folder { files_mut(e) } else { vec![e] }).collect()
}

/// Puts members into their folders, in the order in which they come.
pub(crate) fn assemble(members: Vec<Member>) -> Vec<Entry> {
    let mut root = Folder::default();
    for Member { folders, entry, .. } in members {
        let folder = folders.into_iter().fold(&mut root, |parent, name| {
            let position = parent.entries.len();
            let (_, folder) = parent.folders.entry(name).or_insert_with_key(|name| {
                parent.entries.push(Entry::new(name, Format::Folder, Blob::default()));
                (position, Folder::default())
            });
            folder
        });
        folder.entries.push(entry);
    }
    root.into_entries()
}

#[derive(Default)]
struct Folder {
    entries: Vec<Entry>,
    /// Each subfolder by name, with its place in `entries`.
    folders: HashMap<String, (usize, Folder)>,
}

impl Folder {
    fn into_entries(mut self) -> Vec<Entry> {
        for (position, folder) in self.folders.into_values() {
            self.entries[position].children = folder.into_entries();
        }
        distinguish(&mut self.entries);
        self.entries
    }
}

/// Numbers the entries whose name is exactly that of an earlier one.
pub(crate) fn distinguish(siblings: &mut [Entry]) {
    let (mut seen, mut names) = (HashSet::new(), UniqueNames::default());
    let is_twin: Vec<bool> = siblings.iter().map(|entry| !seen.insert(&entry.name)).collect();
    if !is_twin.contains(&true) {
        return;
    }
    let (twins, firsts): (Vec<_>, Vec<_>) =
        siblings.iter_mut().zip(is_twin).partition(|pair| pair.1);
    for (entry, _) in firsts {
        names.claim(&entry.name);
    }
    for (entry, _) in twins {
        entry.name = names.claim(&entry.name);
    }
}
