//! Arithmetic on eight pixels at once.

use wide::{f32x8, i32x8};

/// All bits are set in the lanes for which something holds.
pub(super) type Mask = f32x8;
/// Red, green, blue and alpha, from 0 to 255.
pub(super) type Color = [f32x8; 4];

#[inline(always)]
pub(super) fn all(value: f32) -> f32x8 {
    f32x8::splat(value)
}

#[inline(always)]
pub(super) fn within(value: f32x8, high: f32) -> f32x8 {
    value.fast_max(f32x8::ZERO).fast_min(all(high))
}

/// Rounds down. The baseline processor has no instruction for it, but can truncate.
#[inline(always)]
pub(super) fn floor(value: f32x8) -> f32x8 {
    let truncated = f32x8::from_i32x8(value.fast_trunc_int());
    truncated - (truncated.simd_gt(value) & f32x8::ONE)
}

#[inline(always)]
pub(super) fn unpack(pixels: i32x8) -> Color {
    let channel = |shifted: i32x8| f32x8::from_i32x8(shifted & i32x8::splat(0xFF));
    [channel(pixels), channel(pixels >> 8), channel(pixels >> 16), channel(pixels >> 24)]
}

#[inline(always)]
pub(super) fn pack([red, green, blue, alpha]: Color) -> i32x8 {
    let level = |channel: f32x8| within(channel, 255.0).fast_round_int();
    level(red) | level(green) << 8 | level(blue) << 16 | level(alpha) << 24
}

/// The pixels of opaque colours that are no brighter than white.
#[inline(always)]
pub(super) fn pack_opaque([red, green, blue, _]: Color) -> i32x8 {
    let level = |channel: f32x8| channel.fast_max(f32x8::ZERO).fast_round_int();
    level(red) | level(green) << 8 | level(blue) << 16 | OPAQUE
}

/// A pixel's alpha bits.
pub(super) const OPAQUE: i32x8 = i32x8::splat(0xFF << 24);
