//! Tests on files and tools from outside the project. Those that need one are ignored by
//! default; CI runs them.

mod art_and_sound;
mod containers;
mod discs;
mod drawing;
mod gallery;
mod gltf_tools;
mod levels;
mod lossless;
mod model_sources;
mod models;
mod mutation;
mod odd_models;
mod particles;
mod psx_media;
mod races;
mod racing;
mod scenes;
mod support;
mod viewing;
