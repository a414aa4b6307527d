//! Fetches eight texels at once.

use wide::{f32x8, i32x8};

use super::lanes::{all, floor, within};
use crate::{Sampler, Wrap};

/// A sampler, with what its loop needs worked out.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    texels: &'a [u32],
    size: [usize; 2],
    wrap: [Wrap; 2],
    /// Whether it repeats both ways and its sides are powers of two, as most on the DS do.
    pub(super) is_tiled: bool,
}

impl<'a> Texels<'a> {
    pub(super) fn new(Sampler { texture, wrap, .. }: &'a Sampler) -> Self {
        let is_tiled = *wrap == [Wrap::Repeat; 2] && texture.texels.len().is_power_of_two();
        Self { texels: &texture.texels, size: texture.size, wrap: *wrap, is_tiled }
    }

    /// The texels of a tiled texture, which masks can wrap.
    #[inline(always)]
    pub(super) fn tiled(&self, u: f32x8, v: f32x8) -> i32x8 {
        let [width, height] = self.size;
        let texel = |coordinate: f32x8, side: usize| {
            let scaled = coordinate * all(side as f32);
            let truncated = scaled.fast_trunc_int();
            // A mask is −1 where truncation rounded up.
            let is_over = f32x8::from_i32x8(truncated).simd_gt(scaled).to_bits().cast_signed();
            (truncated + is_over) & i32x8::splat(side as i32 - 1)
        };
        self.fetch(texel(v, height) << width.trailing_zeros() | texel(u, width))
    }

    /// The texels of any texture.
    #[inline(always)]
    pub(super) fn wrapped(&self, u: f32x8, v: f32x8) -> i32x8 {
        self.fetch(self.along(1, v) * i32x8::splat(self.size[0] as i32) + self.along(0, u))
    }

    #[inline(always)]
    fn along(&self, axis: usize, coordinate: f32x8) -> i32x8 {
        let folded = match self.wrap[axis] {
            Wrap::Clamp => coordinate,
            Wrap::Repeat => coordinate - floor(coordinate),
            Wrap::Mirror => (coordinate - floor(coordinate * all(0.5) + all(0.5)) * all(2.0)).abs(),
        };
        let side = self.size[axis] as f32;
        within(folded * all(side), side - 1.0).fast_trunc_int()
    }

    #[inline(always)]
    fn fetch(&self, places: i32x8) -> i32x8 {
        let places = places.to_array();
        // Lanes outside the triangle may hold anything, and are not drawn.
        let at = |lane: usize| {
            self.texels.get(places[lane].cast_unsigned() as usize).map_or(0, |it| it.cast_signed())
        };
        i32x8::from_array([at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)])
    }
}
