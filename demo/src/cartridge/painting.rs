//! Textures from functions of a texel's position.

use cartwheel_core::Rgb555;
use cartwheel_nitro::g3d::{Texture, TextureSet};
use cartwheel_nitro::texel::TexelFormat;
use glam::Vec2;

/// A colour written as 0xRRGGBB.
pub(super) const fn rgb(hex: u32) -> Rgb555 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb555::from_rgba([red, green, blue, u8::MAX])
}

/// A fixed number from 0 to 1 for each point of a grid, with no pattern to it.
pub(super) fn speckle(x: i32, y: i32) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D);
    ((mixed ^ mixed >> 12) >> 8) as f32 / (1 << 24) as f32
}

/// A texel's centre, from −1 to 1 across a square of `side` texels.
pub(super) fn centered(x: i32, y: i32, side: u16) -> Vec2 {
    (Vec2::new(x as f32, y as f32) + 0.5) / f32::from(side) * 2.0 - 1.0
}

/// The value of `paint` at each point, in rows from the top.
pub(super) fn grid([width, height]: [u16; 2], paint: impl Fn(i32, i32) -> u8) -> Vec<u8> {
    let points = (0..height.into()).flat_map(|y| (0..width.into()).map(move |x| (x, y)));
    points.map(|(x, y)| paint(x, y)).collect()
}

/// An A5I3 texel of palette entry 0, with an alpha from 0 to 1.
pub(super) fn veil(alpha: f32) -> u8 {
    ((alpha.clamp(0.0, 1.0) * 31.0).round() as u8) << 3
}

/// What a texture's colours are.
#[derive(Debug, Clone, Copy)]
pub(super) enum Inks<'a> {
    /// Up to sixteen opaque colours.
    Solid(&'a [u32]),
    /// The same, but the first is clear.
    Cutout(&'a [u32]),
    /// One colour, with an alpha from [`veil`].
    Veil(u32),
}

/// Adds a texture, and its palette under the usual name.
pub(super) fn paint(
    set: &mut TextureSet,
    name: &str,
    size: [u16; 2],
    inks: Inks,
    texel: impl Fn(i32, i32) -> u8,
) {
    let texels = grid(size, texel);
    let (format, colors, data) = match inks {
        Inks::Veil(ref color) => (TexelFormat::A5I3, std::slice::from_ref(color), texels),
        Inks::Solid(colors) | Inks::Cutout(colors) => {
            let pairs = texels.as_chunks().0.iter().map(|[left, right]| left | right << 4);
            (TexelFormat::Colors16, colors, pairs.collect())
        }
    };
    set.add_palette(palette_name(name), &colors.iter().copied().map(rgb).collect::<Vec<_>>());
    set.textures.push(Texture {
        name: name.to_owned(),
        format,
        size,
        authored_size: size,
        transparent_zero: matches!(inks, Inks::Cutout(_)),
        data,
        block_indices: Vec::new(),
    });
}

pub(super) fn palette_name(texture: &str) -> String {
    format!("{texture}_pl")
}
