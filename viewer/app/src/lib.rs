//! Shows what is in a Cartwheel library. It reads converted files only.

pub mod cards;
mod labels;
pub mod library;
pub mod overlays;
pub mod particles;
pub mod play;
pub mod screen;
pub mod sound;
pub mod window;
