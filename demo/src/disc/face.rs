//! The fox's eyes and mouth, which lie where cinematics copy the frames of the player's face.

use cartwheel_core::{Picture, Result};
use cartwheel_psx::tim::Tim;
use cartwheel_psx::vram::{self, Depth};
use cartwheel_reptar::face::Face;
use cartwheel_reptar::tables::{FACES, FacePart};
use cartwheel_reptar::texture::{Blend, Page, Region, Texture};
use glam::{Vec2, Vec3, vec2, vec3};

use super::art::{CLEAR, paint, rgba};
use super::sculpting::in_model;
use crate::pattern::centered;

const PARTS: [FacePart; 2] = [FACES[0].mouth, FACES[0].eyes];
const PAGE: Page = Page { origin: [704, 256], depth: Depth::Four, palette: [704, 511] };
const INKS: [u32; 5] = [CLEAR, 0x282030, 0xF8F8F8, 0xF07880, 0xD87028];

/// A stream's 0 keeps the mouth as it is, so the first frame is asked for as 10.
pub(super) const SMILE: u8 = 10;

/// A mouth that opens wider and shuts again as `phase` goes on.
pub(super) fn chatter(phase: f32) -> u8 {
    [1, 2, 3, SMILE][phase as usize % 4]
}

/// The frames of the mouth and of the eyes, one below another.
pub(super) fn banks() -> [Result<Picture>; 2] {
    let mouths = paint([32, 4 * 32], &INKS, |x, y| {
        let (point, gape) = (centered(x, y % 32, 32) + vec2(0.0, 0.8), (y / 32) as f32);
        let lip = 0.45 * (1.0 - point.x * point.x);
        let depth = (point.y - lip) / (0.2 + 0.4 * gape * (1.0 - point.x.powi(2) * 1.2));
        let is_inside = (0.0..1.0).contains(&depth) && point.x.abs() < 0.85;
        u8::from(is_inside) * if gape > 1.0 && depth > 0.6 { 3 } else { 1 }
    });
    let eyes = paint([64, 3 * 64], &INKS, |x, y| {
        let across = centered(x, 0, 64).x;
        let point = vec2((across.abs() - 0.56) * 2.6, centered(0, y % 64, 64).y * 1.05);
        let lid = [-2.0, 0.0, 0.8][y as usize / 64];
        let glint = vec2(-0.15 + 0.2 * across.signum(), -0.25);
        match () {
            _ if point.length() > 1.0 => 0,
            _ if point.y < lid => 4,
            _ if point.y < lid + 0.2 => 1,
            _ if point.distance(glint) < 0.2 => 2,
            _ => 1 + u8::from(point.distance(Vec2::NEG_X * 0.18) > 0.68),
        }
    });
    [mouths, eyes]
}

/// Puts the first frames and their palette among the cells of `CHARACTR.RAW`.
pub(super) fn add_to(cells: &mut [u16]) -> Result<()> {
    let ([left, top], [stride, _]) = (Region::Characters.origin(), Region::Characters.size());
    let at = |x: u16, y: u16| usize::from(y - top) * usize::from(stride) + usize::from(x - left);
    for (bank, FacePart { rectangle: [x, y, width, height], .. }) in banks().into_iter().zip(PARTS)
    {
        let frames = Tim::from_picture(&bank?)?.image.cells;
        for (y, row) in (y..y + height).zip(frames.chunks(width.into())) {
            cells[at(x, y)..][..row.len()].copy_from_slice(row);
        }
    }
    let palette = INKS.map(|ink| vram::cell(rgba(ink)));
    cells[at(PAGE.palette[0], PAGE.palette[1])..][..INKS.len()].copy_from_slice(&palette);
    Ok(())
}

/// A part's picture, on a patch of a ball: the ball's centre and radii, and the patch's angles.
fn patch(
    part: FacePart,
    [center, radii]: [Vec3; 2],
    [from, to]: [Vec2; 2],
) -> impl Iterator<Item = Face> {
    const GRID: [u8; 2] = [4, 2];
    let [x, y, width, height] = part.rectangle;
    let first = vec2((4 * (x - PAGE.origin[0])).into(), (y - PAGE.origin[1]).into());
    (0..GRID[0] * GRID[1]).map(move |cell| {
        let shares = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
            (vec2((cell % GRID[0]).into(), (cell / GRID[0]).into()) + corner)
                / Vec2::from(GRID.map(f32::from))
        });
        let place = |share: Vec2| {
            let [yaw, pitch] = (from + (to - from) * share).to_array();
            in_model(
                (center
                    + radii * vec3(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos()))
                    / 100.0,
            )
        };
        let texel = |share: Vec2| {
            (first + share * vec2((4 * width).into(), height.into())).to_array().map(|it| it as u8)
        };
        Face::textured(
            &shares.map(place),
            Texture { page: PAGE, blend: Blend::Average, corners: shares.map(texel) },
        )
    })
}

/// The faces that show them, just clear of the muzzle and of the head.
pub(super) fn features() -> impl Iterator<Item = Face> {
    let muzzle = [vec3(0.0, 11.0, 15.0), vec3(11.6, 7.1, 9.6)];
    let head = [vec3(0.0, 19.0, 0.0), vec3(22.8, 19.8, 19.8)];
    patch(PARTS[0], muzzle, [vec2(0.7, 0.1), vec2(-0.7, -0.9)]).chain(patch(
        PARTS[1],
        head,
        [vec2(0.75, 0.6), vec2(-0.75, -0.1)],
    ))
}
