//! Bounds on the work that one file may ask for. Each lies above any real dump.

use std::fmt::Display;

use crate::{Error, Result};

/// Bytes of one file that are held in memory at once.
pub const FILE_BYTES: usize = 256 << 20;

/// Containers and layers of compression around a file.
pub const NESTING: usize = 32;

/// Bytes that one input file may unpack to over all its layers, besides [`UNPACKED_RATIO`].
pub const UNPACKED_BYTES: u64 = 2 << 30;

/// Further bytes that an input file may unpack to for each byte of its own.
pub const UNPACKED_RATIO: u64 = 32;

/// Files inside one input file, at all depths.
pub const MEMBERS: u64 = 500_000;

/// Pixels in one picture, or in all the frames of one animation.
pub const PIXELS: usize = 1 << 26;

/// Samples in one sound, over all its channels.
pub const SAMPLES: usize = 1 << 27;

/// Commands or animation samples in one 3D file, and commands run to draw one model.
pub const MODEL_ITEMS: usize = 1 << 22;

/// Primitives in one TMD file.
pub const TMD_PRIMITIVES: usize = 1 << 18;

/// Events in one song, with its counted loops played out.
pub const SONG_EVENTS: usize = 1 << 20;

/// Frames in one song that is played through its bank: a little over six minutes.
pub const SONG_FRAMES: usize = 1 << 24;

/// Faces or collision tiles in one file of a PlayStation level.
pub const FACES: usize = 1 << 19;

/// Records that place something in one PlayStation level.
pub const PLACEMENTS: usize = 1 << 13;

/// Movies and sound tracks in one STR or XA file.
pub const STREAMS: usize = 4096;

/// Joints in one model.
pub const JOINTS: usize = 1024;

/// Shapes drawn by one model.
pub const DRAWS: usize = 4096;

/// Nodes in one glTF scene.
pub const SCENE_NODES: usize = 1 << 16;

/// Objects in the JSON of a glTF file that is loaded.
pub const GLTF_OBJECTS: usize = 1 << 21;

/// Values in the JSON of a glTF file that is loaded.
pub const GLTF_VALUES: usize = 1 << 24;

/// Numbers in the vertices and keys of a glTF file that is loaded.
pub const GLTF_NUMBERS: usize = 1 << 26;

/// Corners of triangles and lines in a glTF file that is loaded, counting each use of a mesh.
pub const GLTF_CORNERS: usize = 1 << 23;

/// Ticks in one simulation that is run without a window.
pub const TICKS: usize = 1 << 20;

/// Particles in one preview, over all its ticks.
pub const PREVIEW_QUADS: usize = 1 << 21;

/// Pixels in all the frames of one preview.
pub const PREVIEW_PIXELS: usize = 1 << 30;

/// Warnings kept for one file.
pub const WARNINGS: usize = 200;

/// Nodes and listed prisms in one collision octree, counting each list once.
pub const OCTREE_ENTRIES: usize = 1 << 23;

/// Bytes of text in one message file, counting a shared string each time it is used.
pub const TEXT_BYTES: usize = 16 << 20;

/// Files and directories on one disc.
pub const DISC_FILES: usize = 65_536;

/// Refuses a `count` of `what` that is above `limit`.
pub fn check(count: usize, limit: usize, what: impl Display) -> Result<()> {
    if count > limit {
        return Err(Error::over_limit(format!("{count} {what}, where the limit is {limit}")));
    }
    Ok(())
}
