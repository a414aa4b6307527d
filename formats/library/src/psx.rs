//! The documents of the PlayStation's media. Paths count from the document.

use cartwheel_psx::vab::Bank;
use cartwheel_psx::vram::Depth;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A TIM picture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TimDocument {
    /// How its pixels were stored.
    pub depth: Depth,
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
    /// The column, in 16-bit cells, and the row of its top left in video memory.
    pub position: [u16; 2],
    /// The picture in each palette, or once if it has none.
    pub pictures: Vec<TimPicture>,
}

/// A TIM in one of its palettes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TimPicture {
    /// The PNG as an opaque primitive draws it, unless there were too many to write.
    pub output: Option<String>,
    /// The PNG as a semi-transparent primitive draws it, where that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blended_output: Option<String>,
    /// Its colours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub palette: Option<TimPalette>,
}

/// A palette of a TIM.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TimPalette {
    /// The column and row of its first colour in video memory.
    pub position: [u16; 2],
    /// The colours. Black is a hole unless it is semi-transparent.
    pub colors: Vec<cartwheel_core::Rgb555>,
    /// The indices of the colours that have the semi-transparency bit.
    pub semi_transparent: Vec<u8>,
}

/// A bank of instruments, from a VAB or a VH.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VabDocument {
    /// Its programs and tones.
    #[serde(flatten)]
    pub bank: Bank,
    /// The samples that are not empty. A VH without its VB has none.
    pub samples: Vec<BankSample>,
}

/// A sample of a bank.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BankSample {
    /// The number by which tones name it.
    pub number: u16,
    /// Its WAV file.
    pub output: String,
    /// The WAV's rate, chosen for listening. A song's pitch comes from the tone, not from this.
    pub rate: u32,
    /// How many frames it has.
    pub frames: usize,
    /// The frame that it returns to from its end, if it loops.
    pub loop_start: Option<u32>,
}

/// The songs of a SEP.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SepDocument {
    /// In the file's order.
    pub songs: Vec<SepSong>,
}

/// A song of a SEP.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SepSong {
    /// The number that it gives itself.
    pub id: u16,
    /// Its MIDI file, unless it is damaged.
    pub output: Option<String>,
    /// Its WAV file, if the game says which bank plays it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wav: Option<String>,
}

/// What an STR or XA file holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StreamDocument {
    /// The movies, in the order in which they start.
    pub movies: Vec<StreamMovie>,
    /// The sound that goes with no movie.
    pub tracks: Vec<StreamTrack>,
}

/// A movie of a stream.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StreamMovie {
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
    /// How many frames the APNG has.
    pub frames: usize,
    /// How long they last together.
    pub seconds: f64,
    /// The APNG file, if it was asked for.
    pub apng: Option<String>,
    /// The AVI file, if it was asked for. It has the first track.
    pub avi: Option<String>,
    /// Its sound. There may be a choice, as of languages.
    pub tracks: Vec<StreamTrack>,
}

/// The sound of one XA channel.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StreamTrack {
    /// Its WAV file.
    pub output: String,
    /// The XA file number.
    pub file: u8,
    /// The XA channel.
    pub channel: u8,
    /// Frames a second.
    pub rate: u32,
    /// Whether it has two sides.
    pub stereo: bool,
    /// The bits that a sample was stored in: 4 or 8.
    pub bits: u8,
    /// How long it lasts.
    pub seconds: f64,
    /// In a movie, the seconds from the first frame to its start. They may be negative.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<f64>,
    /// The seconds at which the clips that it is made of are marked to end.
    pub clip_ends: Vec<f64>,
}
