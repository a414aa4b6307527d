//! Readers and writers for the formats of *Rugrats: Search for Reptar*, in its USA [`release`].
//! They follow published layouts, and have not been run on a retail disc.
//!
//! | For | Modules |
//! |---|---|
//! | finding a file | [`file_table`], [`slots`] |
//! | a level's rooms | [`level`], [`collision`] |
//! | its objects | [`placement`] and [`template`], from which [`stage`] makes them as the game does |
//! | models | [`model`], [`face`], [`texture`], [`sprites`] |
//! | characters | [`hierarchy`], [`animation`] and [`states`], which [`clip`] turns into keyframes |
//! | the story | [`cinematic`], [`speech`], [`text`] |
//! | the executable's other tables | [`tables`] |
//! | axes and units | [`space`] |
//!
//! Nothing here opens a file. A reader takes bytes and gives a value, or an
//! [`Error`](cartwheel_core::Error) with its offset, and notes what was merely odd in
//! [`Warnings`](cartwheel_core::Warnings). A writer gives bytes.
//!
//! # Example
//!
//! Make the collision of one room, and find its floor. Y points down.
//!
//! ```
//! use cartwheel_core::Warnings;
//! use cartwheel_reptar::collision::{Collision, CollisionBuilder, Floor};
//!
//! let room = Floor { x: 0..4096, z: 0..2048, y: 1024, ceiling: Some(-2048), ..Floor::default() };
//! let file = CollisionBuilder::default().floor(&room).build()?.write()?;
//!
//! let field = Collision::read(&file, &mut Warnings::new())?;
//! assert_eq!(field.floor_under([500, 0, 500]), Some(1024));
//! assert_eq!(field.floor_under([-500, 0, 500]), None);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

pub mod animation;
pub mod cinematic;
pub mod clip;
pub mod collision;
pub mod face;
pub mod file_table;
mod flags;
pub mod hierarchy;
pub mod level;
pub mod model;
pub mod placement;
mod recording;
mod records;
pub mod release;
pub mod slots;
pub mod space;
pub mod speech;
pub mod sprites;
pub mod stage;
pub mod states;
pub mod tables;
pub mod template;
pub mod text;
pub mod texture;
