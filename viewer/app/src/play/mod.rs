//! What racing and Search for Reptar share: controls, a clock, pausing, replays and reports.
//!
//! [`playables`] lists what a library has to play. A [`Session`] runs one of those tick by tick,
//! with or without a window, and a [`Player`] shows a session and takes the user's input.

mod catalog;
mod clock;
mod game;
mod input;
mod menu;
mod player;
mod session;
#[cfg(test)]
mod tests;

use cartwheel_library::LoadError;
pub use cartwheel_library::replay::{Buttons, Controls, Difficulty, Replay, Setup};

pub use self::catalog::{Kind, Playable, choose, playables};
pub(crate) use self::game::{Binding, Game, Start, View};
pub use self::player::Player;
pub use self::session::{Plan, Session};
use crate::library::Library;

/// Why something cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file of the library is missing or wrong.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// Anything else, in words for the user.
    #[error("{0}")]
    Unplayable(String),
}

/// What only the program around the player can do, since it takes converting.
pub trait Host: Send + Sync {
    /// Brings a library up to date with the files that it was converted from, if it has any.
    fn refresh(&self, library: &Library) -> Result<Library, Error>;

    /// The library of Cartwheel's own karts, drivers and effects, for a course that has none.
    fn built_in(&self) -> Result<Library, Error>;
}
