//! Shows what is in a Cartwheel library. It reads converted files only.

pub mod cards;
mod labels;
pub mod library;
pub mod overlays;
pub mod particles;
pub mod screen;
pub mod window;
pub mod sound;
