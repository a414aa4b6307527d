//! What is known of the two games, checked against each copy in the input.

mod fact;
mod mario_kart;
mod reptar;

use cartwheel_app::library::Library;
use cartwheel_core::{Error, ErrorKind, Result, Warnings};
use cartwheel_extract::{Blob, Entry, join, walk};
use cartwheel_library::Format;
use sha1::{Digest, Sha1};

use crate::GameReport;
use crate::outputs::in_pieces;

pub(crate) fn check(inputs: &[Entry], library: &Library, is_retail: bool) -> Vec<GameReport> {
    let games = walk(inputs).filter(|(_, entry)| !entry.children.is_empty()).filter_map(
        |(source, entry)| {
            let root = Root { entry, source };
            match entry.format {
                Format::Nds => mario_kart::check(&root, is_retail),
                _ => reptar::check(&root, library, is_retail),
            }
        },
    );
    games.collect()
}

/// A cartridge, a disc, or a folder that was extracted from a disc.
struct Root<'a> {
    entry: &'a Entry,
    source: String,
}

impl<'a> Root<'a> {
    /// What is at a path, in any letter case.
    fn at(&self, path: &str) -> Result<&'a Entry> {
        let child = |entry: &'a Entry, name: &str| {
            entry.children.iter().find(|it| it.name.eq_ignore_ascii_case(name))
        };
        path.split('/').try_fold(self.entry, child).ok_or_else(|| lacks(path))
    }

    fn prefix(&self) -> String {
        join(&self.source, "")
    }

    fn label(&self) -> String {
        self.entry.label(&self.source).to_owned()
    }
}

fn lacks(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, format!("there is no {what}"))
}

fn parse<T>(entry: &Entry, read: fn(&[u8], &mut Warnings) -> Result<T>) -> Result<T> {
    entry
        .content
        .read()
        .and_then(|bytes| read(&bytes, &mut Warnings::new()))
        .map_err(|error| error.within(&entry.name))
}

/// The SHA-1 of a blob that is filled up to `length` as a trimmed cartridge was.
fn sha1(blob: &Blob, length: u64) -> Option<String> {
    let mut hasher = Sha1::new();
    in_pieces(blob, |piece| hasher.update(piece)).ok()?;
    hasher.update(vec![0xFF; length.saturating_sub(blob.len()) as usize]);
    Some(hex::encode(hasher.finalize()))
}
