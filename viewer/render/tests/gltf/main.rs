//! Loading, posing and drawing glTF, judged by the pixels.

mod files;
mod materials;
mod poses;
mod stage;
