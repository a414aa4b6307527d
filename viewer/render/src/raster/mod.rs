//! From a draw list to pixels.
//!
//! Batches become screen triangles in parallel. Bands of rows then draw them all, in order and
//! in parallel. A pixel's value depends on its own coordinates alone, never on its band or on a
//! running sum, which is why any number of threads gives the same picture.

mod clip;
mod lanes;
mod sample;
mod shade;
mod transform;
mod triangle;

use cartwheel_core::Rgba;
use rayon::prelude::*;
use wide::i32x8;

use self::shade::{Band, Shader};
use crate::DrawList;

/// The pixels that are shaded at once.
pub(crate) const LANES: usize = 8;

/// Few enough that a band's depth stays in the processor's cache.
const BAND_ROWS: usize = 16;

/// With no `background`, it draws over what `groups` hold.
pub(crate) fn draw(
    list: &DrawList,
    background: Option<Rgba>,
    size: [usize; 2],
    groups: &mut [i32x8],
) {
    let batches = list
        .batches
        .par_iter()
        .map(|batch| (Shader::new(list, batch), transform::triangles(list, batch, size)));
    let batches: Vec<_> = batches.collect();
    let stride = size[0].div_ceil(LANES);
    let bands = groups.par_chunks_mut(stride * BAND_ROWS).enumerate();
    bands.for_each_init(Default::default, |scratch, (index, colors)| {
        let (top, bottom) = (index * BAND_ROWS, (index + 1) * BAND_ROWS);
        let mut band = Band::new(top..bottom, stride, colors, scratch, background);
        for (shader, runs) in &batches {
            let triangles = runs.iter().flat_map(|run| run.crossing(top..bottom));
            triangles.for_each(|triangle| shader.draw(&mut band, triangle));
        }
    });
}
