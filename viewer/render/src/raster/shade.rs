//! Colours a span's pixels, eight at a time.

use std::ops::Range;

use cartwheel_core::Rgba;
use wide::{f32x8, i32x8};

use super::LANES;
use super::lanes::{Color, Mask, OPAQUE, all, pack, pack_opaque, unpack, within};
use super::sample::Texels;
use super::triangle::{Plane, Triangle};
use crate::{Batch, Blend, Depth, DrawList, Fog, FogCurve, Lens, PsxBlend, Style};

/// Marks a pixel whose last writer was solid.
const NO_ID: f32 = -1.0;
/// Depths this close, as a part of their size, are the same: two polygons in one plane round
/// differently.
const SAME_DEPTH: f32 = 2e-5;
/// The console's test for decals has a margin too.
const DECAL_DEPTH: f32 = 2e-3;

/// The nearness and the last translucent polygon id of each pixel in a band.
#[derive(Debug, Default)]
pub(super) struct Scratch(Vec<[f32x8; 2]>);

/// Some whole rows of the frame.
pub(super) struct Band<'a> {
    rows: Range<usize>,
    /// The groups in a row.
    stride: usize,
    colors: &'a mut [i32x8],
    hidden: &'a mut [[f32x8; 2]],
}

impl<'a> Band<'a> {
    pub(super) fn new(
        rows: Range<usize>,
        stride: usize,
        colors: &'a mut [i32x8],
        scratch: &'a mut Scratch,
        background: Option<Rgba>,
    ) -> Self {
        if let Some(background) = background {
            let [red, green, blue, alpha] = background.map(|level| all(level.into()));
            let opacity = alpha / all(255.0);
            colors.fill(pack([red * opacity, green * opacity, blue * opacity, alpha]));
        }
        scratch.0.clear();
        scratch.0.resize(colors.len(), [all(f32::MIN), all(NO_ID)]);
        Self { rows, stride, colors, hidden: &mut scratch.0 }
    }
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

/// What stays the same over a batch.
pub(super) struct Shader<'a> {
    style: &'a Style,
    texels: Option<Texels<'a>>,
    fog: Option<Fog>,
    has_perspective: bool,
}

/// What alpha makes of eight pixels.
struct Coverage {
    /// The lanes that replace what is there.
    solid: Mask,
    /// Those, and the lanes that mix with it.
    drawn: Mask,
    /// The new colour's share in the mix.
    weight: f32x8,
}

impl<'a> Shader<'a> {
    pub(super) fn new(list: &DrawList, batch: &'a Batch) -> Self {
        Self {
            style: &batch.style,
            texels: batch.style.sampler.as_ref().map(Texels::new),
            fog: list.fog.filter(|_| batch.style.fog),
            has_perspective: matches!(list.camera.lens, Lens::Perspective { .. }),
        }
    }

    /// Draws the part of a triangle that lies in a band.
    pub(super) fn draw(&self, band: &mut Band, triangle: &Triangle) {
        let is_plain = (self.style.blend, self.style.depth) == (Blend::Opaque, Depth::SolidWrites);
        // Most of a picture is plain, so those cases get loops with nothing else in them.
        match (self.texels, is_plain) {
            (None, true) => self.rows::<true>(band, triangle, |_, _| !i32x8::ZERO),
            (None, false) => self.rows::<false>(band, triangle, |_, _| !i32x8::ZERO),
            (Some(it), true) if it.is_tiled => self.rows::<true>(
                band,
                triangle,
                #[inline(always)]
                |u, v| it.tiled(u, v),
            ),
            (Some(it), false) if it.is_tiled => self.rows::<false>(
                band,
                triangle,
                #[inline(always)]
                |u, v| it.tiled(u, v),
            ),
            (Some(it), true) => self.rows::<true>(
                band,
                triangle,
                #[inline(always)]
                |u, v| it.wrapped(u, v),
            ),
            (Some(it), false) => self.rows::<false>(
                band,
                triangle,
                #[inline(always)]
                |u, v| it.wrapped(u, v),
            ),
        }
    }

    #[inline(never)]
    fn rows<const IS_PLAIN: bool>(
        &self,
        band: &mut Band,
        triangle: &Triangle,
        sample: impl Fn(f32x8, f32x8) -> i32x8,
    ) {
        let (blend, depth_rule) = if IS_PLAIN {
            (Blend::Opaque, Depth::SolidWrites)
        } else {
            (self.style.blend, self.style.depth)
        };
        let shows_texels = triangle.is_white && self.fog.is_none();
        let [left, top] = triangle.origin();
        for y in triangle.rows.start.max(band.rows.start)..triangle.rows.end.min(band.rows.end) {
            let span = triangle.span(y);
            if span.is_empty() {
                continue;
            }
            let down = (y - top) as f32;
            let line =
                |plane: &Plane| Line(all(plane.start + plane.down * down), all(plane.across));
            let (nearness, inverse_w) = (line(&triangle.nearness), line(&triangle.inverse_w));
            let ([u, v], [red, green, blue, alpha]) = (&triangle.uv, &triangle.color);
            let (u, v, alpha) = (line(u), line(v), line(alpha));
            let color = [line(red), line(green), line(blue)];
            let (start, end) = (all((span.start - left) as f32), all((span.end - left) as f32));

            let row = (y - band.rows.start) * band.stride;
            let groups = row + span.start / LANES..row + span.end.div_ceil(LANES);
            let mut next_x = f32x8::from_array([0., 1., 2., 3., 4., 5., 6., 7.]) + start
                - all((span.start % LANES) as f32);
            for (pixels, [depth, last_id]) in
                band.colors[groups.clone()].iter_mut().zip(&mut band.hidden[groups])
            {
                let x = next_x;
                next_x += all(LANES as f32);
                let nearness = nearness.at(x);
                let seen =
                    x.simd_ge(start) & x.simd_lt(end) & depth_test(depth_rule, nearness, *depth);
                if seen.none() {
                    continue;
                }
                let w = f32x8::ONE / inverse_w.at(x);
                let texels = sample(u.at(x) * w, v.at(x) * w);
                let Coverage { solid, drawn, weight } =
                    coverage(blend, [unpack(texels)[3], alpha.at(x) * w], seen, last_id);
                if !IS_PLAIN && drawn.none() {
                    continue;
                }
                let is_solid = IS_PLAIN || (drawn ^ solid).none();
                let new = if is_solid && shows_texels {
                    texels | OPAQUE
                } else {
                    let texel = unpack(texels);
                    let shade = |at: usize| (color[at].at(x) * w * texel[at]).fast_min(all(255.0));
                    let mut front = [shade(0), shade(1), shade(2), all(255.0)];
                    if let Some(fog) = &self.fog {
                        add_fog(&mut front, fog, if self.has_perspective { w } else { -nearness });
                    }
                    if is_solid {
                        pack_opaque(front)
                    } else {
                        pack(mix(blend, front, unpack(*pixels), solid, weight))
                    }
                };
                if solid.all() {
                    (*pixels, *last_id) = (new, all(NO_ID));
                } else {
                    *pixels = drawn.to_bits().cast_signed().select(new, *pixels);
                    *last_id = solid.select(all(NO_ID), *last_id);
                }
                match depth_rule {
                    Depth::SolidWrites => *depth = solid.select(nearness, *depth),
                    Depth::AllWrite => *depth = drawn.select(nearness, *depth),
                    Depth::TestOnly | Depth::Equal | Depth::Ignore => {}
                }
            }
        }
    }
}

#[inline(always)]
fn depth_test(rule: Depth, nearness: f32x8, depth: f32x8) -> Mask {
    match rule {
        Depth::Ignore => !f32x8::ZERO,
        Depth::Equal => (nearness - depth).abs().simd_le(nearness.abs() * all(DECAL_DEPTH)),
        _ => (nearness + nearness.abs() * all(SAME_DEPTH)).simd_ge(depth),
    }
}

#[inline(always)]
fn coverage(
    blend: Blend,
    [texel, vertex]: [f32x8; 2],
    seen: Mask,
    last_id: &mut f32x8,
) -> Coverage {
    let alpha = texel * vertex;
    match blend {
        Blend::Opaque => Coverage { solid: seen, drawn: seen, weight: f32x8::ONE },
        Blend::Cutout => {
            let solid = seen & alpha.simd_ge(all(127.5));
            Coverage { solid, drawn: solid, weight: f32x8::ONE }
        }
        Blend::Alpha | Blend::Premultiplied | Blend::Psx(_) => Coverage {
            solid: seen & alpha.simd_ge(all(254.5)),
            drawn: seen & alpha.simd_ge(all(0.5)),
            weight: within(alpha, 255.0) * all(1.0 / 255.0),
        },
        Blend::Ds { polygon_id } => {
            // Nothing here is negative, so truncation rounds down.
            let whole = |value: f32x8| f32x8::from_i32x8(value.fast_trunc_int());
            let (texel, polygon) =
                (whole(texel * all(0.125)), whole(within(vertex, 1.0) * all(31.0) + all(0.5)));
            let alpha = whole(
                ((texel + f32x8::ONE) * (polygon + f32x8::ONE) - f32x8::ONE) * all(1.0 / 32.0),
            );
            let (solid, id) = (seen & alpha.simd_ge(all(31.0)), all(polygon_id.into()));
            let translucent = seen & alpha.simd_gt(f32x8::ZERO) & last_id.simd_ne(id);
            *last_id = translucent.select(id, *last_id);
            let weight = (alpha + f32x8::ONE) * all(1.0 / 32.0);
            Coverage { solid, drawn: solid | translucent, weight }
        }
    }
}

#[inline(always)]
fn mix(blend: Blend, front: Color, back: Color, solid: Mask, weight: f32x8) -> Color {
    if let Blend::Psx(mode) = blend {
        let mixed = semi_transparent(mode, front, back);
        let channel = |at: usize| solid.select(front[at], mixed[at]);
        return [channel(0), channel(1), channel(2), channel(3)];
    }
    if blend == Blend::Premultiplied {
        let channel = |at: usize| front[at] + back[at] * (f32x8::ONE - weight);
        return [channel(0), channel(1), channel(2), back[3] + (front[3] - back[3]) * weight];
    }
    let channel = |at: usize| back[at] + (front[at] - back[at]) * weight;
    [channel(0), channel(1), channel(2), channel(3)]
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
        *channel += (all(level.clamp(0.0, 1.0) * 255.0) - *channel) * density;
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
