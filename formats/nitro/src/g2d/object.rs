//! An object: one hardware sprite of a cell.

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Depth, Rect};

/// Width and height, by shape and then by size.
const SIZES: [[u8; 2]; 12] = [
    [8, 8],
    [16, 16],
    [32, 32],
    [64, 64],
    [16, 8],
    [32, 8],
    [32, 16],
    [64, 32],
    [8, 16],
    [8, 32],
    [16, 32],
    [32, 64],
];
const MODES: [ObjectMode; 4] =
    [ObjectMode::Normal, ObjectMode::Translucent, ObjectMode::Window, ObjectMode::Bitmap];

/// One hardware sprite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Object {
    /// Its top left corner, from the cell's origin.
    pub position: [i16; 2],
    /// Its width and height, from 8 to 64.
    pub size: [u8; 2],
    /// Its first tile, in the units of the mapping.
    pub tile: u16,
    /// The bits in a pixel.
    pub depth: Depth,
    /// Its palette bank.
    pub bank: u8,
    /// Its place among the backgrounds; 0 is in front.
    pub priority: u8,
    /// How it is mixed with what lies behind.
    pub mode: ObjectMode,
    /// Whether it is mirrored left to right, and top to bottom.
    pub flip: [bool; 2],
    /// Whether it is left out.
    pub is_hidden: bool,
    /// Whether the mosaic effect applies.
    pub is_mosaic: bool,
    /// Set if the game can turn and scale it, in which case it is never flipped or hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub affine: Option<Affine>,
}

/// How an object turns and scales.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Affine {
    /// Which of the game's 32 matrices it uses.
    pub matrix: u8,
    /// Whether it sits in the middle of an area of twice its size.
    pub is_double_size: bool,
}

/// How an object is mixed with what lies behind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ObjectMode {
    /// It covers it.
    Normal,
    /// It is blended, by as much as the game says.
    Translucent,
    /// It is not shown, but masks other layers.
    Window,
    /// Its pixels are colours that the game supplies.
    Bitmap,
}

#[bitfield(u64)]
struct Attributes {
    y: i8,
    is_affine: bool,
    is_double_or_hidden: bool,
    #[bits(2)]
    mode: usize,
    is_mosaic: bool,
    is_eight_bit: bool,
    #[bits(2)]
    shape: usize,
    #[bits(9)]
    x: i16,
    /// Without a matrix, its top two bits are the flips.
    #[bits(5)]
    matrix: u8,
    #[bits(2)]
    size: usize,
    #[bits(10)]
    tile: u16,
    #[bits(2)]
    priority: u8,
    #[bits(4)]
    bank: u8,
    __: u16,
}

impl Object {
    /// The object that six bytes describe, unless its shape is the forbidden one.
    pub(super) fn from_bytes([a, b, c, d, e, f]: [u8; 6]) -> Option<Self> {
        let bits = Attributes::from_bits(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]));
        let (matrix, is_affine) = (bits.matrix(), bits.is_affine());
        Some(Self {
            position: [bits.x(), bits.y().into()],
            size: *SIZES.get(4 * bits.shape() + bits.size())?,
            tile: bits.tile(),
            depth: if bits.is_eight_bit() { Depth::Eight } else { Depth::Four },
            bank: bits.bank(),
            priority: bits.priority(),
            mode: MODES[bits.mode()],
            flip: [3, 4].map(|bit| !is_affine && matrix >> bit & 1 == 1),
            is_hidden: !is_affine && bits.is_double_or_hidden(),
            is_mosaic: bits.is_mosaic(),
            affine: is_affine
                .then_some(Affine { matrix, is_double_size: bits.is_double_or_hidden() }),
        })
    }

    pub(super) fn to_bytes(self) -> Result<[u8; 6]> {
        let pack = || {
            let size = SIZES.iter().position(|&size| size == self.size)?;
            let flips = u8::from(self.flip[0]) << 3 | u8::from(self.flip[1]) << 4;
            let bits = Attributes::new()
                .with_y(self.position[1].try_into().ok()?)
                .with_is_affine(self.affine.is_some())
                .with_is_double_or_hidden(
                    self.affine.map_or(self.is_hidden, |it| it.is_double_size),
                )
                .with_mode(self.mode as usize)
                .with_is_mosaic(self.is_mosaic)
                .with_is_eight_bit(self.depth == Depth::Eight)
                .with_shape(size / 4)
                .with_size(size % 4);
            let bits = bits.with_x_checked(self.position[0]).ok()?;
            let bits = bits.with_matrix_checked(self.affine.map_or(flips, |it| it.matrix)).ok()?;
            let bits = bits.with_tile_checked(self.tile).ok()?.with_bank_checked(self.bank).ok()?;
            let bits = bits.with_priority_checked(self.priority).ok()?;
            bits.into_bits().to_le_bytes().first_chunk().copied()
        };
        pack().ok_or_else(|| Error::invalid_value(format!("the hardware has no {self:?}")))
    }

    /// Where it is drawn, if it is.
    pub(super) fn rect(&self) -> Option<Rect> {
        let is_double = self.affine.is_some_and(|affine| affine.is_double_size);
        let [x, y] = [0, 1].map(|axis| {
            i32::from(self.position[axis]) + i32::from(is_double) * i32::from(self.size[axis] / 2)
        });
        let is_shown = !self.is_hidden && self.mode != ObjectMode::Window;
        is_shown.then_some(Rect { x, y, width: self.size[0].into(), height: self.size[1].into() })
    }
}
