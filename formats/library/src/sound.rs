//! The documents that tie converted sound together. Paths count from the document.

use cartwheel_nitro::sound::Encoding;
use cartwheel_nitro::sound::records::{Records, SequenceSettings};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A sound archive's records and files.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SoundArchiveDocument {
    /// What the game asks for by number.
    #[serde(flatten)]
    pub records: Records,
    /// The files that the records name, and any others.
    pub files: Vec<SoundFile>,
}

/// A file of a sound archive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SoundFile {
    /// The number by which records name it.
    pub file: u32,
    /// Its path inside the archive.
    pub member: String,
    /// Where its main output goes, if it is of a known format.
    pub output: Option<String>,
}

/// An archive of samples.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaveArchiveDocument {
    /// The slots that are not empty.
    pub waves: Vec<WaveEntry>,
}

/// A sample of an archive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WaveEntry {
    /// Its slot, by which banks name it.
    pub index: usize,
    /// Its WAV file.
    pub output: String,
    /// How it was stored.
    pub encoding: Encoding,
    /// Samples a second.
    pub rate: u32,
    /// How many samples it has.
    pub samples: usize,
    /// The sample that it returns to from its end, if it loops.
    pub loop_start: Option<u32>,
}

/// An archive of short sequences.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SequenceArchiveDocument {
    /// The slots that are not empty.
    pub sequences: Vec<ArchivedSequenceEntry>,
}

/// A sequence of an archive.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ArchivedSequenceEntry {
    /// Its slot.
    pub index: usize,
    /// Its name in the sound archive around it.
    pub name: Option<String>,
    /// Its MIDI file, unless it cannot be played.
    pub output: Option<String>,
    /// How it is played.
    #[serde(flatten)]
    pub settings: SequenceSettings,
}
