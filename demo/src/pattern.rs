//! What the cartridge's and the disc's pictures are painted with.

use glam::Vec2;

/// A fixed number from 0 to 1 for each point of a grid, with no pattern to it.
pub(crate) fn speckle(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D);
    ((mixed ^ mixed >> 12) >> 8) as f32 / (1 << 24) as f32
}

/// A texel's centre, from −1 to 1 across a square of `side` texels.
pub(crate) fn centered(x: i32, y: i32, side: u16) -> Vec2 {
    (Vec2::new(x as f32, y as f32) + 0.5) / f32::from(side) * 2.0 - 1.0
}

/// The value of `paint` at each point, in rows from the top.
pub(crate) fn grid<T>([width, height]: [u16; 2], paint: impl Fn(i32, i32) -> T) -> Vec<T> {
    let points = (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
    points.map(|(x, y)| paint(x, y)).collect()
}

/// One of three shades, mostly the middle one.
pub(crate) fn mottled(x: i32, y: i32) -> u8 {
    u8::from(speckle(x, y) > 0.18) + u8::from(speckle(x, y) > 0.85)
}
