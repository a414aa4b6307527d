//! `manifest.json`, which accounts for every file found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Format;

/// The manifest's name at the root of a library.
pub const MANIFEST_NAME: &str = "manifest.json";

/// Every file that a conversion found, and what became of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Manifest {
    /// The files, each container before its members.
    pub assets: Vec<Asset>,
}

impl Manifest {
    /// A manifest of these files.
    pub fn new(assets: Vec<Asset>) -> Self {
        Self { assets }
    }

    /// The file with this `source`.
    pub fn asset(&self, source: &str) -> Option<&Asset> {
        self.assets.iter().find(|asset| asset.source == source)
    }

    /// The files with this `status`.
    pub fn with_status(&self, status: Status) -> impl Iterator<Item = &Asset> {
        self.assets.iter().filter(move |asset| asset.status == status)
    }
}

/// One file of the input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Asset {
    /// Its path through the folders and containers, with `/` between the names.
    pub source: String,
    /// What it is, once unpacked.
    pub format: Format,
    /// The compression around it, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compression: Vec<Format>,
    /// What became of it.
    pub status: Status,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The files that it went into, from the library's root. Its own come first.
    #[serde(default)]
    pub outputs: Vec<String>,
    /// The other files that its outputs draw on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairings: Vec<Pairing>,
    /// What was odd, missing or ambiguous.
    #[serde(default)]
    pub warnings: Vec<String>,
}

impl Asset {
    /// A file with no outputs or remarks yet.
    pub fn new(source: String, format: Format, status: Status) -> Self {
        Self {
            source,
            format,
            compression: Vec::new(),
            status,
            error: None,
            outputs: Vec::new(),
            pairings: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

/// What became of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It was converted or, if a container, opened.
    Converted,
    /// It is in no format that Cartwheel reads.
    Unknown,
    /// It is cut, damaged, unsupported or over a limit.
    Failed,
    /// `--only` or `--include` left it out.
    Skipped,
}

/// Another file that went into a file's outputs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pairing {
    /// What it supplied, such as `textures`, `animation` or `palette`.
    pub role: String,
    /// Its `source`.
    pub source: String,
    /// Why it was chosen.
    pub rule: PairingRule,
    /// The names of the textures or clips taken from it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
}

impl Pairing {
    /// A pairing with the file at `source`.
    pub fn new(role: &str, source: &str, rule: PairingRule, names: Vec<String>) -> Self {
        Self { role: role.to_owned(), source: source.to_owned(), rule, names }
    }
}

/// Why two files were paired.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PairingRule {
    /// `--textures` or `--animations` named it.
    Override,
    /// The file holds the data itself.
    SameFile,
    /// The names differ only in their extensions.
    SameName,
    /// It lies in the twin archive: a course's `Tex`, or a screen's language archive.
    Twin,
    /// One name extends the other, as `P_MR_drive` extends `P_MR`.
    NameExtends,
    /// It lies in the same archive or folder, and holds what was looked for.
    SameArchive,
    /// Its joints, materials or tiles fit.
    Fits,
    /// The game looks for it under this name.
    GameLayout,
}
