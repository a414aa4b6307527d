//! Shows and plays what is in a Cartwheel [`library`]. It reads converted files only.
//!
//! - Programs: the [`viewer`], whose items are a [`catalog`], and the player in [`play`].
//! - Where they run: in a [`window`], or on a [`screen`] with no display.
//! - Files: the [`gallery`], and previews of [`particles`].

mod cards;
pub mod catalog;
pub mod gallery;
mod labels;
pub mod library;
mod overlays;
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
