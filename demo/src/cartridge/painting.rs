//! Textures from functions of a texel's position.

use cartwheel_core::Rgb555;
use cartwheel_nitro::g3d::{Texture, TextureSet};
use cartwheel_nitro::texel::TexelFormat;

pub(super) use crate::pattern::{centered, grid, speckle};

/// A colour written as 0xRRGGBB.
pub(super) const fn rgb(hex: u32) -> Rgb555 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb555::from_rgba([red, green, blue, u8::MAX])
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
