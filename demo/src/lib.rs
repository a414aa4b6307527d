//! Authors Cartwheel's demo: original content, made in code and written by the formats' writers.
//!
//! The result takes the same path as a user's dump. It shows that the readers and the writers
//! agree, and is no evidence about any retail game.

mod cartridge;
mod disc;
mod lettering;
mod pattern;

pub use cartridge::cartridge;
pub use disc::bare::{bare_disc, lettered_disc};
pub use disc::{DISC_IMAGE_NAME, disc};
