//! The pixels that a draw list gives.

use cartwheel_core::{Picture, Result, Rgba, limits};
use wide::i32x8;

use crate::DrawList;
use crate::raster::{self, LANES};

/// The widest or tallest frame, in pixels.
const LONGEST_SIDE: usize = 1 << 14;

/// A picture that can be drawn into again and again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    size: [usize; 2],
    /// Rows, each padded to whole groups. Red is in the lowest byte, and alpha is premultiplied.
    groups: Vec<i32x8>,
}

impl Frame {
    /// A transparent frame.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Picture::checked_area(width, height)?;
        limits::check(width.max(height), LONGEST_SIDE, "pixels on a side")?;
        Ok(Self {
            size: [width, height],
            groups: vec![i32x8::ZERO; width.div_ceil(LANES) * height],
        })
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// Replaces its pixels with a list's, on rayon's current pool.
    pub fn draw(&mut self, list: &DrawList) {
        raster::draw(list, self.size, &mut self.groups);
    }

    /// Each row's pixels as they would look over black, which is what a window wants.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = Rgba>> {
        self.groups.chunks(self.size[0].div_ceil(LANES)).map(|row| {
            row.iter().flat_map(|group| group.to_array()).take(self.size[0]).map(i32::to_le_bytes)
        })
    }

    /// The colour and straight alpha at a point, which must lie inside the frame.
    pub fn pixel(&self, x: usize, y: usize) -> Rgba {
        assert!(x < self.size[0] && y < self.size[1], "({x}, {y}) is outside the frame");
        let group = self.groups[y * self.size[0].div_ceil(LANES) + x / LANES];
        straight(group.to_array()[x % LANES].to_le_bytes())
    }

    /// A copy with straight alpha.
    pub fn to_picture(&self) -> Picture {
        let colors = self.rows().flatten().map(straight).collect();
        Picture::direct(self.size[0], self.size[1], colors)
            .expect("the size was checked when it was made")
    }
}

fn straight(color: Rgba) -> Rgba {
    let [red, green, blue, alpha] = color;
    if alpha == 0 || alpha == u8::MAX {
        return color;
    }
    let divided = |level: u8| {
        ((u32::from(level) * 255 + u32::from(alpha) / 2) / u32::from(alpha)).min(255) as u8
    };
    [divided(red), divided(green), divided(blue), alpha]
}
