//! Where a cinematic's mouths and eyes go in VRAM. The game has this in its code.

use cartwheel_core::{Picture, Reader, Result};
use cartwheel_psx::vram::{self, Depth, Drawing};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::texture::Texture;

/// The bytes of a face bank that the game skips: the head of a TIM with 16 colours.
const HEAD_BYTES: usize = 64;
const PALETTE_OFFSET: usize = 20;

/// A bank of frames, and the rectangle of VRAM cells that one of them is copied to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FacePart {
    /// The bank's slot.
    pub slot: u16,
    /// The number by which a level asks for the bank.
    pub bit: u8,
    /// The rectangle's x, y, width and height, in cells of four texels.
    pub rectangle: [u16; 4],
}

impl FacePart {
    /// The frames of its bank, one below another. Like the game, this reads nothing of the TIM's
    /// head but where its palette should be.
    pub fn strip(&self, bank: &[u8]) -> Result<Picture> {
        let [.., width, height] = self.rectangle.map(usize::from);
        let palette: [u16; 16] =
            Reader::new(bank).at(PALETTE_OFFSET, "the palette")?.read("the palette")?;
        let mut reader = Reader::new(bank).at(HEAD_BYTES, "the frames")?;
        let frames = reader.remaining().checked_div(2 * width * height).unwrap_or(0);
        let cells = reader.list(frames * width * height, "the frames")?;
        vram::picture(&cells, width, Depth::Four, &palette, Drawing::Opaque)
    }

    /// The cells of each frame of its bank, as the game copies them.
    pub fn frames<'a>(&self, bank: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let [.., width, height] = self.rectangle.map(usize::from);
        bank.get(HEAD_BYTES..).unwrap_or_default().chunks_exact((2 * width * height).max(1))
    }

    /// Whether the middle of a face's texture lies in its rectangle.
    pub fn is_on(&self, face: &crate::face::Face) -> bool {
        let ([left, top, width, height], count) =
            (self.rectangle.map(usize::from), face.corners.len());
        face.texture.is_some_and(|Texture { page, corners, .. }| {
            let sum = |axis: usize| {
                corners.iter().take(count).map(|it| usize::from(it[axis])).sum::<usize>()
            };
            let x = usize::from(page.origin[0]) + sum(0) / count.max(1) / page.depth.pixels_in(1);
            let y = usize::from(page.origin[1]) + sum(1) / count.max(1);
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        })
    }
}

/// The face of an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Face {
    /// The id of its placement.
    pub id: u16,
    /// Its mouth.
    pub mouth: FacePart,
    /// Its eyes.
    pub eyes: FacePart,
    /// What is subtracted, once, from a mouth frame that reaches it.
    pub mouth_wrap: u8,
}

const fn part(slot: u16, bit: u8, rectangle: [u16; 4]) -> FacePart {
    FacePart { slot, bit, rectangle }
}

const fn face(id: u16, mouth: FacePart, eyes: FacePart) -> Face {
    Face { id, mouth, eyes, mouth_wrap: 10 }
}

/// An effect is animated like a face, from one bank.
const fn effect(id: u16, part: FacePart, mouth_wrap: u8) -> Face {
    Face { id, mouth: part, eyes: part, mouth_wrap }
}

/// Every object that has a face.
pub const FACES: [Face; 12] = [
    face(1492, part(531, 1, [704, 256, 8, 32]), part(535, 0, [720, 256, 16, 64])),
    face(1776, part(532, 3, [704, 320, 8, 32]), part(536, 2, [736, 256, 16, 64])),
    face(600, part(545, 5, [736, 320, 8, 32]), part(537, 4, [720, 320, 16, 64])),
    face(13, part(546, 7, [856, 384, 8, 32]), part(538, 6, [832, 384, 8, 32])),
    face(15, part(540, 9, [864, 288, 8, 32]), part(539, 8, [776, 352, 8, 32])),
    face(16, part(542, 11, [784, 480, 8, 32]), part(541, 10, [816, 320, 8, 32])),
    face(608, part(544, 13, [704, 384, 8, 32]), part(543, 12, [720, 384, 16, 64])),
    face(609, part(544, 13, [704, 384, 8, 32]), part(543, 12, [720, 384, 16, 64])),
    face(75, part(548, 17, [808, 384, 8, 32]), part(547, 16, [776, 352, 8, 32])),
    face(76, part(550, 19, [800, 352, 8, 32]), part(549, 18, [816, 384, 8, 32])),
    effect(88, part(533, 14, [160, 384, 16, 32]), 12),
    effect(112, part(534, 15, [256, 256, 32, 96]), 13),
];
