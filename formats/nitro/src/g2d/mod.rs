//! 2D art: palettes, tiles, screens, sprite cells and their animations.
//!
//! [`Tiles`], a [`Screen`] or a [`Cell`] is drawn on a [`Canvas`] of colour numbers, which a
//! [`Palette`] then paints.

mod animation;
mod canvas;
mod cells;
mod labels;
mod object;
mod palette;
mod screen;
mod tiles;

pub use animation::{Animations, Frame, PlayMode, Sequence};
pub use canvas::{Canvas, Rect};
pub use cells::{Cell, Cells, Mapping};
pub use object::{Affine, Object, ObjectMode};
pub use palette::Palette;
pub use screen::{ColorMode, Screen, ScreenEntry, ScreenFormat};
pub use tiles::{Depth, Tiles};

use cartwheel_core::{Result, Warnings};

use crate::container::{self, Arrangement, Container, Tag};

/// Pixels along a tile's side.
const TILE: usize = 8;
const FIRST_VERSION: u16 = 0x100;
/// What fills a spare half of a word.
const PADDING: u16 = 0xBEEF;

fn open<'a>(bytes: &'a [u8], magic: &Tag, warnings: &mut Warnings) -> Result<Container<'a>> {
    Container::read(bytes, magic, Arrangement::BackToBack, warnings)
}

fn write(magic: &Tag, blocks: &[(Tag, Vec<u8>)]) -> Result<Vec<u8>> {
    container::write(magic, FIRST_VERSION, Arrangement::BackToBack, blocks)
}

#[cfg(test)]
mod tests;
