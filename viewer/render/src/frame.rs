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
        raster::draw(list, Some(list.background), self.size, &mut self.groups);
    }

    /// Draws a list over its pixels. The list's background plays no part, and depth starts anew.
    pub fn draw_over(&mut self, list: &DrawList) {
        raster::draw(list, None, self.size, &mut self.groups);
    }

    /// Replaces a rectangle with another frame, each of whose pixels covers `zoom` by `zoom`.
    /// `place` is the left, top, right and bottom, the last two exclusive.
    pub fn paste(&mut self, other: &Self, place: [usize; 4], zoom: usize) {
        let ([left, top, right, bottom], zoom) = (place, zoom.max(1));
        let right = right.min(self.size[0]).min(left.saturating_add(other.size[0] * zoom));
        let stride = self.size[0].next_multiple_of(LANES);
        let rows = bytemuck::cast_slice_mut(&mut self.groups).chunks_mut(stride);
        let sources = other.packed_rows().flat_map(|row| std::iter::repeat_n(row, zoom));
        for (row, source) in rows.take(bottom).skip(top).zip(sources) {
            let row: &mut [u32] = row.get_mut(left..right).unwrap_or_default();
            if zoom == 1 {
                row.copy_from_slice(&source[..row.len()]);
            } else {
                row.chunks_mut(zoom).zip(source).for_each(|(run, &pixel)| run.fill(pixel));
            }
        }
    }

    /// A copy in which each four pixels are one, which smooths the edges of what was drawn.
    pub fn halved(&self) -> Result<Self> {
        let mut half = Self::new(self.size[0] / 2, self.size[1] / 2)?;
        let rows: Vec<_> = self.packed_rows().collect();
        let stride = half.size[0].next_multiple_of(LANES);
        let halves = bytemuck::cast_slice_mut::<_, u32>(&mut half.groups).chunks_mut(stride);
        for (row, [upper, lower]) in halves.zip(rows.as_chunks().0) {
            let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            for (pixel, (&[a, b], &[c, d])) in row.iter_mut().zip(squares) {
                let corners = [a, b, c, d].map(u32::to_le_bytes);
                let mean =
                    |at: usize| (corners.iter().map(|it| u16::from(it[at])).sum::<u16>() + 2) / 4;
                *pixel = u32::from_le_bytes(std::array::from_fn(|at| mean(at) as u8));
            }
        }
        Ok(half)
    }

    /// Fills `pixels`, in rows from the top, with `0x00RRGGBB` as they would look over black.
    pub fn copy_to_window(&self, pixels: &mut [u32]) {
        for (row, source) in pixels.chunks_mut(self.size[0]).zip(self.packed_rows()) {
            for (pixel, color) in row.iter_mut().zip(source) {
                *pixel = (color & 0xFF) << 16 | color & 0xFF00 | color >> 16 & 0xFF;
            }
        }
    }

    fn packed_rows(&self) -> impl Iterator<Item = &[u32]> {
        let rows = bytemuck::cast_slice(&self.groups).chunks(self.size[0].next_multiple_of(LANES));
        rows.map(|row| &row[..self.size[0]])
    }

    /// Each row's pixels as they would look over black.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = Rgba>> {
        self.packed_rows().map(|row| row.iter().map(|pixel| pixel.to_le_bytes()))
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
