//! Shows what is in a Cartwheel library. It reads converted files only.

pub mod cards;
pub mod catalog;
pub mod gallery;
mod labels;
pub mod library;
pub mod overlays;
pub mod particles;
pub mod play;
mod race;
mod reptar;
pub mod screen;
pub mod sound;
mod stage;
mod staging;
pub mod viewer;
pub mod window;
