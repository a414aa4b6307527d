//! The five kinds of animation. Each struct with serde is its own JSON.
//!
//! A file holds named clips. No frame rate or loop flag is stored: the game decides.

mod color;
mod flip_book;
mod joint;
mod joint_writer;
mod texture_matrix;
mod track;
mod visibility;

use cartwheel_core::{Reader, Result, Warnings, Writer};
pub use color::{ColorClip, ColorTracks};
pub use flip_book::{FlipBook, FlipBookClip, FlipBookKey};
pub use joint::{JointClip, JointTracks, Part};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use texture_matrix::{TextureMatrixClip, TextureMatrixTracks};
pub use track::{Sample, Step, Track};
pub use visibility::VisibilityClip;

use super::budget::Budget;
use super::dictionary;
use crate::container::{self, Arrangement, Container};

/// A named animation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Clip")]
pub struct Clip<T> {
    /// Its name.
    pub name: String,
    /// Its length, at 60 frames a second.
    pub frames: u16,
    /// What it animates.
    pub keys: T,
}

/// An NSBCA, NSBTA, NSBTP, NSBMA or NSBVA file, according to `T`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnimationFile<T> {
    /// Its clips.
    pub clips: Vec<Clip<T>>,
}

/// What a clip of one of the five kinds holds.
#[expect(private_bounds, reason = "the layouts are not for other crates to add to")]
pub trait ClipKeys: Layout {}

impl<T: Layout> ClipKeys for T {}

/// How one kind of clip is stored.
trait Layout: Sized {
    /// The file's magic, its block's tag, and the start of each clip.
    const TAGS: [&'static [u8; 4]; 3];

    /// Reads what follows the frame count. The window of `clip` starts with the clip.
    fn read(clip: Reader, frames: u16, budget: &mut Budget) -> Result<Self>;

    /// Appends what follows the frame count. `out` starts with the clip.
    fn write(&self, out: &mut Writer, frames: u16) -> Result<()>;
}

impl<T: ClipKeys> AnimationFile<T> {
    /// Reads a file of this kind.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let [magic, tag, _] = T::TAGS;
        let file = Container::read(bytes, magic, Arrangement::OffsetTable, warnings)?;
        let mut budget = Budget::new("animation samples");
        let block = file.require(tag)?.from_tag;
        let clips = dictionary::read_items(&block, 8, "clip", |name, mut clip| {
            clip.skip(4, "its tag")?;
            let frames = clip.u16("its frame count")?;
            Ok(Clip { name, frames, keys: T::read(clip, frames, &mut budget)? })
        })?;
        Ok(Self { clips })
    }

    /// Writes a file that plays the same.
    pub fn write(&self) -> Result<Vec<u8>> {
        let [magic, tag, clip_tag] = T::TAGS;
        let clips = self.clips.iter().map(|clip| {
            let mut out = Writer::new();
            clip.keys.write(out.bytes(clip_tag).put(clip.frames), clip.frames)?;
            Ok((clip.name.as_str(), out.finish()))
        });
        let mut body = Writer::new();
        dictionary::write_items(&mut body, 8, &clips.collect::<Result<Vec<_>>>()?)?;
        container::write(magic, 1, Arrangement::OffsetTable, &[(*tag, body.finish())])
    }
}

/// Appends a dictionary by material whose `N`-byte entries point into the data after it.
/// `entry` appends an item's data and returns its name and entry.
fn write_by_material<'a, T, const N: usize>(
    out: &mut Writer,
    items: &'a [T],
    mut entry: impl FnMut(&'a T, &mut Writer) -> Result<(&'a str, Writer)>,
) -> Result<()> {
    let start = out.position();
    out.zeros(dictionary::size(items.len(), N));
    let mut entries = Vec::new();
    for item in items {
        let (name, bytes) = entry(item, out)?;
        entries.push((name, std::array::from_fn::<_, N, _>(|at| bytes.as_slice()[at])));
    }
    let mut table = Writer::new();
    dictionary::write(&mut table, &entries)?;
    out.put_at(start, table.as_slice());
    Ok(())
}
