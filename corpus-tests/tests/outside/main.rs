//! Tests on files and tools from outside the project. All are ignored by default; CI runs them.

mod art_and_sound;
mod containers;
mod discs;
mod lossless;
mod support;
