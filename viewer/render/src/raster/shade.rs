//! Colours a span's pixels, eight at a time.

use cartwheel_core::Rgba;
use wide::{f32x8, i32x8};

use super::LANES;
use super::triangle::{Plane, Triangle};
use crate::{Batch, Blend, Depth, DrawList, Fog, FogCurve, Lens, PsxBlend, Sampler, Style, Wrap};

/// Marks a pixel whose last writer was solid.
const NO_ID: f32 = -1.0;
/// Depths this close, as a part of their size, are the same: two polygons in one plane round
/// differently.
const SAME_DEPTH: f32 = 2e-5;
/// The console's test for decals has a margin too.
const DECAL_DEPTH: f32 = 2e-3;

/// All bits are set in the lanes for which something holds.
type Mask = f32x8;
/// Red, green, blue and alpha, from 0 to 255.
type Color = [f32x8; 4];

#[inline(always)]
fn all(value: f32) -> f32x8 {
    f32x8::splat(value)
}

#[inline(always)]
fn within(value: f32x8, high: f32) -> f32x8 {
    value.fast_max(f32x8::ZERO).fast_min(all(high))
}

/// Rounds down. The baseline processor has no instruction for it, but can truncate.
#[inline(always)]
fn floor(value: f32x8) -> f32x8 {
    let truncated = f32x8::from_i32x8(value.fast_trunc_int());
    truncated - (truncated.simd_gt(value) & f32x8::ONE)
}

#[inline(always)]
fn unpack(pixels: i32x8) -> Color {
    let channel = |shifted: i32x8| f32x8::from_i32x8(shifted & i32x8::splat(0xFF));
    [channel(pixels), channel(pixels >> 8), channel(pixels >> 16), channel(pixels >> 24)]
}

#[inline(always)]
fn pack([red, green, blue, alpha]: Color) -> i32x8 {
    let level = |channel: f32x8| within(channel, 255.0).fast_round_int();
    level(red) | level(green) << 8 | level(blue) << 16 | level(alpha) << 24
}

/// The nearness and the last translucent polygon id of each pixel in a band.
#[derive(Debug, Default)]
pub(super) struct Scratch(Vec<[f32x8; 2]>);

/// Some whole rows of the frame.
pub(super) struct Band<'a> {
    colors: &'a mut [i32x8],
    hidden: &'a mut [[f32x8; 2]],
}

impl<'a> Band<'a> {
    pub(super) fn new(colors: &'a mut [i32x8], scratch: &'a mut Scratch, background: Rgba) -> Self {
        let [red, green, blue, alpha] = background.map(|level| all(level.into()));
        let opacity = alpha / all(255.0);
        colors.fill(pack([red * opacity, green * opacity, blue * opacity, alpha]));
        scratch.0.clear();
        scratch.0.resize(colors.len(), [all(f32::MIN), all(NO_ID)]);
        Self { colors, hidden: &mut scratch.0 }
    }
}

/// What stays the same over a batch.
pub(super) struct Shader<'a> {
    style: &'a Style,
    fog: Option<Fog>,
    has_perspective: bool,
}

/// A plane along one row.
#[derive(Clone, Copy)]
struct Line(f32x8, f32x8);

impl Line {
    #[inline(always)]
    fn at(self, x: f32x8) -> f32x8 {
        self.0 + self.1 * x
    }
}

impl<'a> Shader<'a> {
    pub(super) fn new(list: &DrawList, batch: &'a Batch) -> Self {
        let has_perspective = matches!(list.camera.lens, Lens::Perspective { .. });
        Self { style: &batch.style, fog: list.fog.filter(|_| batch.style.fog), has_perspective }
    }

    /// Draws a triangle's pixels in the row `y`, whose first group in the band is `row`.
    pub(super) fn span(&self, band: &mut Band, row: usize, triangle: &Triangle, y: usize) {
        let span = triangle.span(y);
        if span.is_empty() {
            return;
        }
        let [left, top] = triangle.origin();
        let line = |plane: Plane| {
            Line(all(plane.start + plane.down * (y - top) as f32), all(plane.across))
        };
        let (nearness, inverse_w) = (line(triangle.nearness), line(triangle.inverse_w));
        let (uv, color) = (triangle.uv.map(line), triangle.color.map(line));
        let (start, end) = (all((span.start - left) as f32), all((span.end - left) as f32));

        let groups = row + span.start / LANES..row + span.end.div_ceil(LANES);
        let mut next_x = f32x8::from_array([0., 1., 2., 3., 4., 5., 6., 7.]) + start
            - all((span.start % LANES) as f32);
        for (pixels, [depth, last_id]) in
            band.colors[groups.clone()].iter_mut().zip(&mut band.hidden[groups])
        {
            let x = next_x;
            next_x += all(LANES as f32);
            let nearness = nearness.at(x);
            let seen = x.simd_ge(start) & x.simd_lt(end) & self.depth_test(nearness, *depth);
            if seen.none() {
                continue;
            }
            let w = f32x8::ONE / inverse_w.at(x);
            let texel = match &self.style.sampler {
                Some(sampler) => sample(sampler, uv[0].at(x) * w, uv[1].at(x) * w),
                None => [all(255.0); 4],
            };
            let shade =
                |channel: usize| (color[channel].at(x) * w * texel[channel]).fast_min(all(255.0));
            let mut front = [shade(0), shade(1), shade(2), all(255.0)];
            if let Some(fog) = &self.fog {
                add_fog(&mut front, fog, if self.has_perspective { w } else { -nearness });
            }

            let (solid, drawn, blended) =
                self.blend(front, [texel[3], color[3].at(x) * w], seen, *pixels, last_id);
            *pixels = drawn.to_bits().cast_signed().select(pack(blended), *pixels);
            *last_id = solid.select(all(NO_ID), *last_id);
            match self.style.depth {
                Depth::SolidWrites => *depth = solid.select(nearness, *depth),
                Depth::AllWrite => *depth = drawn.select(nearness, *depth),
                Depth::TestOnly | Depth::Equal | Depth::Ignore => {}
            }
        }
    }

    #[inline(always)]
    fn depth_test(&self, nearness: f32x8, depth: f32x8) -> Mask {
        match self.style.depth {
            Depth::Ignore => !f32x8::ZERO,
            Depth::Equal => (nearness - depth).abs().simd_le(nearness.abs() * all(DECAL_DEPTH)),
            _ => (nearness + nearness.abs() * all(SAME_DEPTH)).simd_ge(depth),
        }
    }

    /// The lanes that are solid, the lanes that are drawn at all, and their new colour.
    #[inline(always)]
    fn blend(
        &self,
        front: Color,
        [texel, vertex]: [f32x8; 2],
        seen: Mask,
        pixels: i32x8,
        last_id: &mut f32x8,
    ) -> (Mask, Mask, Color) {
        let alpha = texel * vertex;
        let (shows, is_full) = (seen & alpha.simd_ge(all(0.5)), alpha.simd_ge(all(254.5)));
        let mix = |weight: f32x8| {
            let back = unpack(pixels);
            let channel = |at: usize| back[at] + (front[at] - back[at]) * weight;
            [channel(0), channel(1), channel(2), channel(3)]
        };
        match self.style.blend {
            Blend::Opaque => (seen, seen, front),
            Blend::Cutout => {
                let solid = seen & alpha.simd_ge(all(127.5));
                (solid, solid, front)
            }
            Blend::Alpha => (seen & is_full, shows, mix(within(alpha, 255.0) * all(1.0 / 255.0))),
            Blend::Ds { polygon_id } => {
                let (texel, polygon) =
                    (floor(texel * all(0.125)), floor(within(vertex, 1.0) * all(31.0) + all(0.5)));
                let alpha = floor(
                    ((texel + f32x8::ONE) * (polygon + f32x8::ONE) - f32x8::ONE) * all(1.0 / 32.0),
                );
                let (solid, id) = (seen & alpha.simd_ge(all(31.0)), all(polygon_id.into()));
                let translucent = seen & alpha.simd_gt(f32x8::ZERO) & last_id.simd_ne(id);
                *last_id = translucent.select(id, *last_id);
                (solid, solid | translucent, mix((alpha + f32x8::ONE) * all(1.0 / 32.0)))
            }
            Blend::Psx(mode) => {
                let mixed = semi_transparent(mode, front, unpack(pixels));
                let channel = |at: usize| is_full.select(front[at], mixed[at]);
                (seen & is_full, shows, [channel(0), channel(1), channel(2), channel(3)])
            }
        }
    }
}

#[inline(always)]
fn sample(sampler: &Sampler, u: f32x8, v: f32x8) -> Color {
    let texture = &sampler.texture;
    let texel = |coordinate: f32x8, axis: usize| {
        let folded = match sampler.wrap[axis] {
            Wrap::Clamp => coordinate,
            Wrap::Repeat => coordinate - floor(coordinate),
            Wrap::Mirror => (coordinate - floor(coordinate * all(0.5) + all(0.5)) * all(2.0)).abs(),
        };
        let side = texture.size[axis] as f32;
        within(folded * all(side), side - 1.0).fast_trunc_int()
    };
    let places = (texel(v, 1) * i32x8::splat(texture.size[0] as i32) + texel(u, 0)).to_array();
    // Lanes outside the triangle may hold anything, and are not drawn.
    let fetch =
        |lane: usize| texture.texels.get(places[lane] as usize).map_or(0, |&texel| texel as i32);
    unpack(i32x8::from_array([
        fetch(0),
        fetch(1),
        fetch(2),
        fetch(3),
        fetch(4),
        fetch(5),
        fetch(6),
        fetch(7),
    ]))
}

#[inline(always)]
fn add_fog(color: &mut Color, fog: &Fog, distance: f32x8) {
    let part = within(
        (distance - all(fog.start)) * all((fog.end - fog.start).max(f32::EPSILON).recip()),
        1.0,
    );
    let density = match fog.curve {
        FogCurve::Linear => part,
        FogCurve::Late => part * part,
        FogCurve::Early => part * (all(2.0) - part),
    };
    for (channel, level) in color.iter_mut().zip(fog.color.to_array()) {
        *channel += (all(level * 255.0) - *channel) * density;
    }
}

/// Added light also covers a transparent background, as far as it is bright.
#[inline(always)]
fn semi_transparent(mode: PsxBlend, front: Color, back: Color) -> Color {
    let (kept, added) = match mode {
        PsxBlend::Average => (0.5, 0.5),
        PsxBlend::Add => (1.0, 1.0),
        PsxBlend::Subtract => (1.0, -1.0),
        PsxBlend::AddQuarter => (1.0, 0.25),
    };
    let channel = |at: usize| back[at] * all(kept) + front[at] * all(added);
    let [red, green, blue] = [channel(0), channel(1), channel(2)];
    let alpha = if mode == PsxBlend::Average {
        channel(3)
    } else {
        back[3].fast_max(red).fast_max(green).fast_max(blue)
    };
    [red, green, blue, alpha]
}
