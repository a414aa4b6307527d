//! The particles' textures: white shapes with five bits of alpha.

use cartwheel_core::{HexBytes, Rgb555};
use cartwheel_nitro::spa::{Texture, TextureFormat};
use glam::Vec2;

use crate::cartridge::painting::{centered, grid, veil};

const SIDE: u16 = 32;
/// The palette's steps from white to grey.
const SHADES: u8 = 8;

/// The textures, in the archive's order.
#[derive(Debug, Clone, Copy)]
pub(super) enum Sprite {
    Glow,
    Puff,
    Star,
    Flame,
    Spike,
    Ring,
    Drop,
    Flake,
    Paper,
}

pub(super) fn all() -> Vec<Texture> {
    let white = |_| 0.0;
    let lit_from_above = |point: Vec2| 0.35 + 0.45 * point.y - 0.2 * point.x;
    vec![
        texture(|point| 1.5 * (1.0 - point.length()).max(0.0).powf(1.4), white),
        texture(
            |point| 4.0 * (0.78 + 0.2 * (3.0 * point.to_angle()).sin().abs() - point.length()),
            lit_from_above,
        ),
        texture(|point| 3.0 * (1.05 - point.x.abs().sqrt() - point.y.abs().sqrt()), white),
        texture(|point| 2.2 * (1.0 - (point.x / (0.62 + 0.36 * point.y)).hypot(point.y)), white),
        texture(|point| 2.5 * (1.0 - point.x.abs() - point.y.abs()), white),
        texture(|point| 1.3 - 9.0 * (point.length() - 0.84).abs(), white),
        texture(|point| 5.0 * (0.95 - point.length()), lit_from_above),
        texture(flake, white),
        texture(|point| 12.0 * (0.95 - point.abs().max_element()), lit_from_above),
    ]
}

/// Six arms, each with a pair of barbs.
fn flake(point: Vec2) -> f32 {
    const SECTOR: f32 = std::f32::consts::TAU / 6.0;
    let off_arm = ((point.to_angle() + SECTOR / 2.0).rem_euclid(SECTOR) - SECTOR / 2.0).abs();
    let Vec2 { x: along, y: across } = Vec2::from_angle(off_arm) * point.length();
    let to_barb = if across < 0.26 { (along - 0.5 - across).abs() } else { 1.0 };
    (1.5 - 13.0 * across.min(to_barb)).min(8.0 * (0.98 - along))
}

/// A texture from its alpha and its darkness at each point, both from 0 to 1.
fn texture(alpha: impl Fn(Vec2) -> f32, darkness: impl Fn(Vec2) -> f32) -> Texture {
    let texel = |x, y| {
        let point = centered(x, y, SIDE);
        veil(alpha(point)) | ((darkness(point) * f32::from(SHADES)) as u8).min(SHADES - 1)
    };
    let grey = |shade: u8| 31 - shade * 3 / 2;
    Texture {
        format: TextureFormat::A5I3,
        width: SIDE.into(),
        height: SIDE.into(),
        palette: (0..SHADES)
            .map(|shade| Rgb555::new(grey(shade), grey(shade), grey(shade)))
            .collect(),
        texels: HexBytes(grid([SIDE; 2], texel)),
        ..Texture::default()
    }
}
