//! The logic of *Rugrats: Search for Reptar*, in the game's own integers and frame order.
//!
//! A [`Disc`] reads a converted library, and a [`Game`] plays it: each [`Game::tick`] takes one
//! tick's [`Controls`] and gives the next state. The same library, seed and controls always
//! give the same states. Drawing and sound are the caller's, from [`Game::objects`],
//! [`Game::camera`], [`Game::hud`], [`Game::screen`] and [`Game::events`].
//!
//! ```no_run
//! use cartwheel_library::{MANIFEST_NAME, Manifest, load};
//! use cartwheel_reptar_game::{Buttons, Disc, Game, Screen, Start};
//!
//! let root = std::path::PathBuf::from("library");
//! let manifest: Manifest = load(&root.join(MANIFEST_NAME))?;
//! let disc = Disc::open(&manifest, move |path| std::fs::read(root.join(path)))?;
//! let mut game = Game::new(disc, Start::default())?;
//! for _ in 0..300 {
//!     let is_playing = *game.screen() == Screen::Play;
//!     game.tick(if is_playing { Buttons::UP.into() } else { game.dismissal() });
//! }
//! println!("{:?}", game.player().position);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod body;
mod camera;
mod cast;
mod characters;
mod clock;
mod disc;
mod fixtures;
mod game;
mod hud;
mod levels;
mod maths;
mod pad;
mod progress;
mod random;
mod scene;
mod shared;
#[cfg(test)]
mod testing;
mod things;
mod world;

pub use body::{BodyState, ProbeLine};
pub use clock::TICKS_PER_SECOND;
pub use disc::{Disc, LoadError, level_number, with_stand_in};
pub use fixtures::Spray;
pub use game::{
    Board, CameraView, Game, Look, Message, ObjectView, PartView, Piece, PieceState, PlayerView,
    Screen, Start,
};
pub use hud::{Counter, Gauge, Icon, Readout};
pub use levels::{GOLFERS, Golfer, MOST_GOLFERS, ScoreCard};
pub use maths::{Matrix, Vector};
pub use pad::{Buttons, Controls};
pub use progress::Progress;
pub use world::{Event, Outcome};
