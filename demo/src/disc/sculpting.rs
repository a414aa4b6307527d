//! Builds models from simple solids. The demo is authored with y up, and the game has y down.

use std::f32::consts::{PI, TAU};

use cartwheel_reptar::face::{Corner, Face};
use cartwheel_reptar::model::Model;
use cartwheel_reptar::space::{Point, UNITS_PER_METRE, vector};
use cartwheel_reptar::texture::Blend;
use glam::{Vec2, Vec3};

use super::art::{Art, Textures, rgba};

/// Where the light that is baked into models comes from.
const LIGHT: Vec3 = Vec3::new(0.36, 0.88, -0.3);

/// A place or a size, in centimetres.
pub(super) type Centimetres = [i16; 3];

pub(super) fn metres(centimetres: Centimetres) -> Vec3 {
    vector(centimetres) / 100.0
}

/// The game's coordinates of a place in metres.
pub(super) fn in_game(place: Vec3) -> Point {
    (place * Vec3::new(1.0, -1.0, 1.0) * UNITS_PER_METRE).round().as_ivec3().to_array()
}

/// The same, for a place near its origin.
pub(super) fn in_model(place: Vec3) -> [i16; 3] {
    in_game(place).map(|it| it as i16)
}

/// A solid, by its place, its size and its look.
#[derive(Debug, Clone, Copy)]
pub(super) enum Piece {
    /// A box that stands on its place.
    Block(Centimetres, Centimetres, u32),
    /// An ellipsoid about its place.
    Ball(Centimetres, Centimetres, u32),
    /// A round body that stands on its place: its lower diameter, height and upper diameter.
    Drum(Centimetres, Centimetres, u32),
    /// A box with a picture on each side. If it has no depth or no height, it is a sheet.
    Printed(Centimetres, Centimetres, Art),
}

/// The corners of a unit cube's side from its top left, as seen from outside.
pub(super) fn side_of_cube(outward: Vec3) -> [Vec3; 4] {
    let up = if outward.y == 0.0 { Vec3::Y } else { Vec3::Z };
    let right = outward.cross(up);
    [up - right, up + right, -up - right, right - up].map(|corner| (outward + corner) / 2.0)
}

/// The directions in which a cube's sides face.
pub(super) const SIDES: [Vec3; 6] =
    [Vec3::Y, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y];

fn corner(place: Vec3, normal: Vec3, color: u32) -> Corner {
    // In steps, because a model has at most 256 colours.
    let light = ((0.8 + 0.24 * normal.dot(LIGHT)).min(1.0) * 32.0).round() / 32.0;
    let [red, green, blue, _] = rgba(color).map(f32::from);
    let color = [red * light, green * light, blue * light.sqrt().min(light + 0.06)];
    Corner { position: in_model(place), color: color.map(|it| it as u8) }
}

fn block(foot: Vec3, size: Vec3, color: u32) -> impl Iterator<Item = Face> {
    let faces = SIDES.into_iter().map(move |outward| {
        let corners = side_of_cube(outward).map(|unit| {
            corner(foot + (unit + Vec3::Y / 2.0) * size, outward + unit.y * 0.4 * Vec3::Y, color)
        });
        Face { corners: corners.into(), ..Face::default() }
    });
    faces.filter(|face| face.normal() != Vec3::ZERO)
}

/// A round body through rings from the top down: each a radius with a height, and its normal.
fn lathe(center: Vec3, scale: Vec3, sides: u8, rings: &[[Vec2; 2]], color: u32) -> Vec<Face> {
    let at = |side: u8, ring: [Vec2; 2]| {
        let (sin, cos) = (f32::from(side % sides) / f32::from(sides) * TAU).sin_cos();
        let [place, normal] = ring.map(|it| Vec3::new(-sin * it.x, it.y, cos * it.x));
        corner(center + place * scale, normal, color)
    };
    let quads = rings.array_windows().flat_map(|&[high, low]| {
        (0..sides).map(move |it| vec![at(it, high), at(it + 1, high), at(it, low), at(it + 1, low)])
    });
    let face = |mut corners: Vec<Corner>| {
        if corners[0].position == corners[1].position {
            corners = vec![corners[0], corners[3], corners[2]];
        } else if corners[2].position == corners[3].position {
            corners.pop();
        }
        Face { corners, ..Face::default() }
    };
    quads.map(face).filter(|face| face.normal() != Vec3::ZERO).collect()
}

impl Piece {
    fn faces(self, textures: &Textures) -> Vec<Face> {
        match self {
            Self::Block(foot, size, color) => block(metres(foot), metres(size), color).collect(),
            Self::Ball(center, size, color) => {
                let (sides, bands) = match size[0] {
                    ..11 => (6, 3),
                    11..24 => (8, 4),
                    _ => (12, 6),
                };
                let ring = |band: u8| {
                    let (sin, cos) = (f32::from(band) / f32::from(bands) * PI).sin_cos();
                    [Vec2::new(sin, cos); 2]
                };
                let rings: Vec<_> = (0..=bands).map(ring).collect();
                lathe(metres(center), metres(size) / 2.0, sides, &rings, color)
            }
            Self::Drum(foot, size, color) => {
                let [low, height, high] = metres(size).to_array();
                let (top, bottom) = (Vec2::new(high / 2.0, height), Vec2::new(low / 2.0, 0.0));
                let outward = (bottom - top).perp().normalize();
                let rings = [
                    [top.with_x(0.0), Vec2::Y],
                    [top, Vec2::Y],
                    [top, outward],
                    [bottom, outward],
                    [bottom, Vec2::NEG_Y],
                    [Vec2::ZERO, Vec2::NEG_Y],
                ];
                lathe(
                    metres(foot),
                    Vec3::ONE,
                    if low.max(high) < 0.3 { 8 } else { 12 },
                    &rings,
                    color,
                )
            }
            Self::Printed(foot, size, art) => {
                let (texture, blend) =
                    (textures[&art], (art == Art::Glass).then_some(Blend::Average));
                let sides = block(metres(foot), metres(size), 0x888888);
                let mut faces: Vec<_> =
                    sides.map(|face| Face { texture: Some(texture), blend, ..face }).collect();
                if size.contains(&0) {
                    faces.truncate(1);
                    faces[0].is_two_sided = true;
                }
                faces
            }
        }
    }

    /// The same piece on the other side of x = 0.
    pub(super) fn mirrored(mut self) -> Self {
        let (Self::Block(place, ..)
        | Self::Ball(place, ..)
        | Self::Drum(place, ..)
        | Self::Printed(place, ..)) = &mut self;
        place[0] = -place[0];
        self
    }
}

/// A model at another size.
pub(super) fn scaled(Model { mut faces, .. }: Model, scale: f32) -> Model {
    for corner in faces.iter_mut().flat_map(|face| &mut face.corners) {
        corner.position = corner.position.map(|it| (f32::from(it) * scale).round() as i16);
    }
    Model::new(faces)
}

/// A model of `single` pieces, and of `paired` ones with their mirror images.
pub(super) fn model(single: &[Piece], paired: &[Piece], textures: &Textures) -> Model {
    let pairs = paired.iter().flat_map(|&piece| [piece, piece.mirrored()]);
    Model::new(single.iter().copied().chain(pairs).flat_map(|it| it.faces(textures)).collect())
}
