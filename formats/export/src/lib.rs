//! Writers for the open formats in a Cartwheel library. Each returns the bytes of a file.

pub mod apng;
pub mod avi;
pub mod gif;
pub mod gltf;
pub mod midi;
pub mod png;
pub mod wav;
