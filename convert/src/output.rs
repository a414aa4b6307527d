//! What converting one file produces.

use cartwheel_core::{Error, Result, Warnings};
use cartwheel_extract::{Blob, Spool, UniqueNames};
use cartwheel_library::{Document, Pairing, PairingRule, to_json};

use crate::catalog::{File, FileId, SUFFIXES, relative_path};

/// How many bytes of a job's large outputs stay in memory.
const HELD_IN_MEMORY: u64 = 1 << 20;

/// Another file that went into some outputs.
#[derive(Debug)]
pub(crate) struct Credit {
    pub(crate) partner: FileId,
    /// The one output that it went into, or `None` for all of them.
    pub(crate) output: Option<String>,
}

/// A converter's files and remarks. Nothing is stored unless the converter succeeds.
#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) warnings: Warnings,
    /// Each file's path in the library, and its bytes.
    pub(crate) files: Vec<(String, Blob)>,
    /// Why the file fails although its outputs, which hold what survived of it, are stored.
    pub(crate) damage: Option<Error>,
    /// Whether the file proved to be of no format that is known, which is no failure.
    pub(crate) is_unknown: bool,
    /// Dropped once the files are stored, so that its temporary file goes too.
    pub(crate) spool: Spool,
    pub(crate) pairings: Vec<Pairing>,
    pub(crate) credits: Vec<Credit>,
    path: String,
    member_names: UniqueNames,
}

impl Output {
    pub(crate) fn new(file: &File) -> Self {
        Self {
            warnings: Warnings::new(),
            files: Vec::new(),
            damage: None,
            is_unknown: false,
            spool: Spool::with_memory(HELD_IN_MEMORY),
            pairings: Vec::new(),
            credits: Vec::new(),
            path: file.path.clone(),
            member_names: UniqueNames::default(),
        }
    }

    /// Takes away the damage that the converter or its reader found.
    pub(crate) fn take_damage(&mut self) -> Option<Error> {
        let warnings = std::mem::take(&mut self.warnings);
        let damage = self.damage.take().or_else(|| warnings.damage().cloned());
        self.warnings.extend(warnings.into_vec());
        damage
    }

    /// Writes `X.ext` + `suffix`, one of [`SUFFIXES`]. Returns its path in the library.
    pub(crate) fn write(&mut self, suffix: &str, bytes: impl Into<Blob>) -> String {
        debug_assert!(SUFFIXES.contains(&suffix), "{suffix} is not kept free");
        self.write_at(format!("{}{suffix}", self.path), bytes)
    }

    /// Puts away a piece of an output that may not fit in memory. [`Blob::joined`] makes the whole.
    pub(crate) fn hold(&self, piece: Vec<u8>) -> Result<Blob> {
        Ok(self.spool.keep(piece)?)
    }

    /// Writes `X.ext.json`.
    pub(crate) fn write_json(&mut self, document: &impl Document) {
        self.write(".json", to_json(document));
    }

    /// Writes one of several outputs into the folder `X.ext/`, under a safe and distinct form of
    /// `name`, which includes the extension. Returns its path in the library.
    pub(crate) fn write_member(&mut self, name: &str, bytes: impl Into<Blob>) -> String {
        let name = self.member_names.claim(name);
        self.write_at(format!("{}/{name}", self.path), bytes)
    }

    /// Writes a file at a library path that naming has kept free, and returns that path.
    pub(crate) fn write_at(&mut self, path: String, bytes: impl Into<Blob>) -> String {
        self.files.push((path.clone(), bytes.into()));
        path
    }

    /// How `X.ext.json` refers to the library path `target`.
    pub(crate) fn link(&self, target: &str) -> String {
        relative_path(&self.path, target)
    }

    /// Records that `partner` went into every output, so that it lists them too.
    pub(crate) fn pair(&mut self, role: &str, partner: &File, rule: PairingRule) {
        self.pairings.push(Pairing::new(role, &partner.source, rule, Vec::new()));
        self.credits.push(Credit { partner: partner.id, output: None });
    }

    /// Records that `partner` gave these `names` to the one output at `path`.
    pub(crate) fn pair_into(
        &mut self,
        path: &str,
        role: &str,
        partner: &File,
        rule: PairingRule,
        names: Vec<String>,
    ) {
        self.pairings.push(Pairing::new(role, &partner.source, rule, names));
        self.credit(path, partner.id);
    }

    /// Makes `partner` list the output at `path`, with no pairing of its own.
    pub(crate) fn credit(&mut self, path: &str, partner: FileId) {
        self.credits.push(Credit { partner, output: Some(path.to_owned()) });
    }
}
