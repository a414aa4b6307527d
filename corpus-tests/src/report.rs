//! What a validation found. With serde it is the JSON report.

use std::collections::BTreeMap;

use cartwheel_library::Format;
use serde::Serialize;

use crate::Change;

const FORMAT_VERSION: u32 = 1;

/// How a file or a check came out. The worse is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The check does not apply to this dump.
    Skipped,
    /// Nothing was amiss.
    Passed,
    /// Something was odd, or a fact that is not certain did not hold.
    Warned,
    /// The file is in no format that Cartwheel reads.
    Unknown,
    /// The file is damaged, or Cartwheel is wrong about it.
    Failed,
}

/// The part of a file's checking in which something was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// Opening, decoding and converting it.
    Decode,
    /// Writing it again, and comparing the bytes.
    WriteBack,
    /// Following its indices, and its documents' links.
    References,
    /// Reading its outputs again.
    ReadBack,
}

impl Stage {
    /// What it is called in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Decode => "decoding",
            Self::WriteBack => "writing back",
            Self::References => "references",
            Self::ReadBack => "reading back",
        }
    }
}

/// A warning or a failure in one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Where it was found.
    pub stage: Stage,
    /// How bad it is.
    pub verdict: Verdict,
    /// What it is, with the offset if there is one.
    pub message: String,
}

impl Finding {
    pub(crate) fn new(stage: Stage, verdict: Verdict, message: impl ToString) -> Self {
        Self { stage, verdict, message: message.to_string() }
    }
}

/// One file of the input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileReport {
    /// Its path, as in a manifest.
    pub source: String,
    /// What it is.
    pub format: Format,
    /// Its bytes, unpacked.
    pub size: u64,
    /// The worst of its findings.
    pub verdict: Verdict,
    /// Whether it was written back to the same bytes. Null if its format has no writer.
    pub is_rewritten_exactly: Option<bool>,
    /// The digests that a baseline keeps.
    #[serde(flatten)]
    pub digests: cartwheel_library::baseline::Digests,
    /// What was amiss.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

/// How near a dump is to the retail release.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Edition {
    /// It has a clean dump's hash, or the user vouches for it.
    Retail,
    /// It looks like one, but no hash proves that. The retail facts are checked, and only warn.
    Unproven,
    /// It is a hack, a demo or a loose course. The retail facts are skipped.
    Other,
}

/// One check of a game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Its name, which stays the same from one release to the next.
    pub check: String,
    /// What should hold.
    pub claim: String,
    /// How it came out.
    pub verdict: Verdict,
    /// What was expected and what was found, or why it was skipped.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
}

/// One copy of a game in the input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GameReport {
    /// The path of its cartridge, disc or folder.
    pub source: String,
    /// Which game it is.
    pub game: &'static str,
    /// The SHA-1 of the cartridge, or of the disc's raw data track.
    pub sha1: Option<String>,
    /// How near it is to the retail release.
    pub edition: Edition,
    /// Its checks.
    pub checks: Vec<Outcome>,
    /// What every `source` inside it starts with.
    #[serde(skip)]
    pub(crate) prefix: String,
}

/// How many came out each way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is a verdict")]
pub struct Tally {
    pub passed: usize,
    pub warned: usize,
    pub failed: usize,
    pub unknown: usize,
    pub skipped: usize,
}

impl FromIterator<Verdict> for Tally {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        let mut tally = Self::default();
        for verdict in verdicts {
            *match verdict {
                Verdict::Passed => &mut tally.passed,
                Verdict::Warned => &mut tally.warned,
                Verdict::Failed => &mut tally.failed,
                Verdict::Unknown => &mut tally.unknown,
                Verdict::Skipped => &mut tally.skipped,
            } += 1;
        }
        tally
    }
}

/// All that a validation found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    format_version: u32,
    /// The release of Cartwheel that made it.
    cartwheel: &'static str,
    /// The files' verdicts, by format.
    pub formats: BTreeMap<&'static str, Tally>,
    /// The games.
    pub games: Vec<GameReport>,
    /// What differs from a baseline, once it has been compared with one.
    pub changes: Vec<Change>,
    /// The files, each container before its members.
    pub files: Vec<FileReport>,
}

impl Report {
    pub(crate) fn new(files: Vec<FileReport>, games: Vec<GameReport>) -> Self {
        let mut verdicts = BTreeMap::<_, Vec<_>>::new();
        files
            .iter()
            .for_each(|file| verdicts.entry(file.format.name()).or_default().push(file.verdict));
        let formats =
            verdicts.into_iter().map(|(format, all)| (format, all.into_iter().collect())).collect();
        Self {
            format_version: FORMAT_VERSION,
            cartwheel: env!("CARGO_PKG_VERSION"),
            formats,
            games,
            changes: Vec::new(),
            files,
        }
    }

    /// How many files and checks failed, and how many files differ from the baseline.
    pub fn failures(&self) -> usize {
        let checks = self.games.iter().flat_map(|game| &game.checks).map(|check| check.verdict);
        let verdicts: Tally = self.files.iter().map(|file| file.verdict).chain(checks).collect();
        verdicts.failed + self.changes.len()
    }
}
