//! Comparing a report with an earlier one.

use cartwheel_library::baseline::Baseline;
use serde::Serialize;

use crate::Report;

/// How a file differs from its baseline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The baseline lacks it.
    Added,
    /// The input lacks it.
    Removed,
    /// Its own bytes differ.
    Edited,
    /// Its bytes are the same, and its outputs are not: Cartwheel has changed, or a file that it draws on.
    DecodesDifferently,
}

impl ChangeKind {
    /// What it is called in a list.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Edited => "edited",
            Self::DecodesDifferently => "decodes differently",
        }
    }
}

/// A file that differs from its baseline.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its path.
    pub source: String,
    /// How it differs.
    pub change: ChangeKind,
}

impl Report {
    /// Its digests, to compare a later report with.
    pub fn to_baseline(&self) -> Baseline {
        Baseline {
            files: self
                .files
                .iter()
                .map(|file| (file.source.clone(), file.digests.clone()))
                .collect(),
        }
    }

    /// Fills in its `changes`.
    pub fn compare_with(&mut self, earlier: &Baseline) {
        let now = self.to_baseline().files;
        let present = now.iter().filter_map(|(source, digests)| match earlier.files.get(source) {
            None => Some((source, ChangeKind::Added)),
            Some(then) if then.stored != digests.stored => Some((source, ChangeKind::Edited)),
            Some(then) => (then != digests).then_some((source, ChangeKind::DecodesDifferently)),
        });
        let gone = earlier
            .files
            .keys()
            .filter(|source| !now.contains_key(*source))
            .map(|it| (it, ChangeKind::Removed));
        self.changes = present
            .chain(gone)
            .map(|(source, change)| Change { source: source.clone(), change })
            .collect();
    }
}
