//! A picture before it has a palette.

use cartwheel_core::{Picture, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A rectangle of pixels, with y down.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rect {
    /// Its left edge.
    pub x: i32,
    /// Its top edge.
    pub y: i32,
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
}

impl Rect {
    /// A rectangle at the origin.
    pub(crate) fn sized(width: usize, height: usize) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The smallest rectangle around all of these, or one pixel if there are none.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Self {
        let union = rects.into_iter().reduce(|a, b| {
            let (x, y) = (a.x.min(b.x), a.y.min(b.y));
            let width =
                (a.x.abs_diff(x) as usize + a.width).max(b.x.abs_diff(x) as usize + b.width);
            let height =
                (a.y.abs_diff(y) as usize + a.height).max(b.y.abs_diff(y) as usize + b.height);
            Self { x, y, width, height }
        });
        union.unwrap_or(Self::sized(1, 1))
    }

    /// Every point in it, in rows from the top.
    pub(super) fn points(self) -> impl Iterator<Item = (i32, i32)> {
        let row = move |y| (self.x..).take(self.width).map(move |x| (x, y));
        (self.y..).take(self.height).flat_map(row)
    }
}

/// A rectangle of colour numbers, in which 0 is clear.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Canvas {
    rect: Rect,
    numbers: Vec<u16>,
}

impl Canvas {
    /// A clear canvas.
    pub fn new(rect: Rect) -> Result<Self> {
        Ok(Self { rect, numbers: vec![0; Picture::checked_area(rect.width, rect.height)?] })
    }

    /// What it covers.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Its colour numbers, in rows from the top.
    pub(crate) fn numbers(&self) -> &[u16] {
        &self.numbers
    }

    /// Draws `other` with its top left corner at a point.
    pub fn paste(&mut self, other: &Self, left: i32, top: i32) {
        let place = Rect { x: left, y: top, ..other.rect };
        place.points().zip(&other.numbers).for_each(|((x, y), &number)| self.plot(x, y, number));
    }

    pub(super) fn number_at(&self, x: i32, y: i32) -> u16 {
        self.position(x, y).map_or(0, |at| self.numbers[at])
    }

    /// Sets a pixel, unless the colour is clear or the point lies outside.
    pub(super) fn plot(&mut self, x: i32, y: i32, number: u16) {
        if let Some(at) = self.position(x, y).filter(|_| number != 0) {
            self.numbers[at] = number;
        }
    }

    fn position(&self, x: i32, y: i32) -> Option<usize> {
        let column = usize::try_from(x.checked_sub(self.rect.x)?).ok()?;
        let row = usize::try_from(y.checked_sub(self.rect.y)?).ok()?;
        (column < self.rect.width && row < self.rect.height).then(|| row * self.rect.width + column)
    }
}
