//! From a draw list to pixels.
//!
//! Batches become screen triangles in parallel. Bands of rows then draw them all, in order and
//! in parallel. A pixel's value depends on its own coordinates alone, never on its band or on a
//! running sum, which is why any number of threads gives the same picture.

mod clip;
mod shade;
mod transform;
mod triangle;

use rayon::prelude::*;
use wide::i32x8;

use self::shade::{Band, Shader};
use crate::DrawList;

/// The pixels that are shaded at once.
pub(crate) const LANES: usize = 8;

/// Few enough that a band's depth stays in the processor's cache.
const BAND_ROWS: usize = 16;

pub(crate) fn draw(list: &DrawList, size: [usize; 2], groups: &mut [i32x8]) {
    let batches = list.batches.par_iter().map(|batch| {
        let triangles = transform::triangles(list, batch, size);
        let rows = triangles.iter().map(|triangle| triangle.rows.clone());
        let rows = rows.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        (Shader::new(list, batch), triangles, rows)
    });
    let batches: Vec<_> = batches.collect();
    let stride = size[0].div_ceil(LANES);
    let bands = groups.par_chunks_mut(stride * BAND_ROWS).enumerate();
    bands.for_each_init(Default::default, |scratch, (index, colors)| {
        let mut band = Band::new(colors, scratch, list.background);
        let (top, bottom) = (index * BAND_ROWS, (index + 1) * BAND_ROWS);
        for (shader, triangles, _) in
            batches.iter().filter(|(.., rows)| rows.start < bottom && rows.end > top)
        {
            for triangle in triangles {
                for y in triangle.rows.start.max(top)..triangle.rows.end.min(bottom) {
                    shader.span(&mut band, (y - top) * stride, triangle, y);
                }
            }
        }
    });
}
