//! The course's model, with the collision that is made from the same quads.

use std::f32::consts::TAU;

use cartwheel_core::Result;
use cartwheel_core::fields::Bits;
use cartwheel_mkds::WORLD_UNITS_PER_MODEL_UNIT;
use cartwheel_mkds::kcl::{Attribute, Kcl, Surface, Triangle};
use cartwheel_nitro::g3d::TextureSet;
use cartwheel_nitro::g3d::animation::{FlipBookClip, TextureMatrixClip};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::landmarks;
use super::road::{KERB, Road, SEA_LEVEL, Station, Stretch, VERGE};
use super::textures::LIGHTS;
use crate::cartridge::Files;
use crate::cartridge::modelling::{Brush, Modeller, clip_file, flip_book, scrolling};

pub(super) const SEA_RADIUS: f32 = 520.0;
pub(super) const HILL_RINGS: usize = 5;
const LOOP_FRAMES: u16 = 240;

pub(super) struct Island {
    pub(super) model: Modeller,
    collision: Vec<Triangle>,
}

pub(super) fn files(road: &Road, textures: &TextureSet) -> Result<Files> {
    let mut island = Island { model: Modeller::new("course_model"), collision: Vec::new() };
    island.add_road(road, textures);
    island.add_loop(road, textures);
    island.add_barriers(road, textures);
    island.add_gantry(road, textures);
    landmarks::add(&mut island.model, road);
    island.add_land(road, textures);
    island.add_sea(textures);

    let mut materials = vec![scrolling("sea", LOOP_FRAMES, [1.0, 0.0])];
    materials.extend(["boost", "jump"].map(|pad| scrolling(pad, LOOP_FRAMES, [0.0, 6.0])));
    let pages: Vec<_> = (0..).step_by(45).zip(LIGHTS).collect();
    let lights = FlipBookClip { materials: vec![flip_book("lights", &pages)] };
    Ok(vec![
        ("course_collision.kcl".into(), Kcl::from_triangles(&island.collision)?.write()?),
        ("course_model.nsbmd".into(), island.model.write(None)?),
        (
            "course_model.nsbta".into(),
            clip_file("course_model", LOOP_FRAMES, TextureMatrixClip { materials })?,
        ),
        ("course_model.nsbtp".into(), clip_file("course_model", LOOP_FRAMES, lights)?),
    ])
}

/// The quad between two lines along the road, each given as a point for a station.
pub(super) fn strip(
    [near, far]: [Station; 2],
    left: impl Fn(Station) -> Vec3,
    right: impl Fn(Station) -> Vec3,
) -> [Vec3; 4] {
    [left(near), right(near), right(far), left(far)]
}

impl Island {
    pub(super) fn collide(&mut self, attribute: Attribute, quad: [Vec3; 4]) {
        let [a, b, c, d] = quad.map(|corner| corner * WORLD_UNITS_PER_MODEL_UNIT);
        for corners @ [a, b, c] in [[a, b, c], [a, c, d]] {
            // A sliver's normals are too coarse to meet where its corners are.
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            if (b - a).cross(c - a).length() > 2.0 * longest {
                let corners = corners.map(|corner| corner.as_dvec3().to_array());
                self.collision.push(Triangle { corners, attribute });
            }
        }
    }

    /// Adds ground whose texture is laid along two axes, `size` units to a repeat.
    fn lay(&mut self, brush: Brush, quad: [Vec3; 4], size: f32, plan: fn(Vec3) -> Vec2) {
        let origin = (plan(quad[0]) / size).floor();
        self.model
            .polygon(brush, quad.map(|corner| brush.corner(corner, plan(corner) / size - origin)));
    }

    fn add_land(&mut self, road: &Road, textures: &TextureSet) {
        let [grass, sand, rock] =
            ["grass", "sand", "rock"].map(|name| self.model.material(name, textures));
        let land = |offset: f32| move |station: Station| station.land(offset);
        let ring =
            |ring: usize| move |station: Station| station.inland(ring as f32 / HILL_RINGS as f32);
        let dunes = |station: Station| station.seaward(9.0, 1.2);
        let shallows = |station: Station| station.seaward(26.0, -1.5);
        for segment in road.segments() {
            let stretch = segment[0].stretch;
            let mut lawns = vec![
                strip(segment, dunes, land(-VERGE)),
                strip(segment, land(-VERGE), land(-KERB)),
                strip(segment, land(KERB), land(VERGE)),
            ];
            lawns.extend((0..HILL_RINGS).map(|at| strip(segment, ring(at), ring(at + 1))));
            if matches!(stretch, Stretch::UnderLoop | Stretch::Cliff) {
                lawns.push(strip(segment, land(-KERB), land(KERB)));
            }
            let lawns = lawns.into_iter().map(|quad| (grass, Surface::OffRoad, quad));
            for (brush, surface, quad) in
                lawns.chain([(sand, Surface::HeavyOffRoad, strip(segment, shallows, dunes))])
            {
                if stretch == Stretch::Cliff {
                    self.lay(rock, quad, 6.0, |corner| Vec2::new(corner.x + corner.z, -corner.y));
                    // Sunk, so that it catches no kart that is driving over its top.
                    self.collide(
                        Attribute::of(Surface::Wall),
                        quad.map(|corner| corner - Vec3::Y * 0.3),
                    );
                } else {
                    self.lay(brush, quad, 8.0, Vec3::xz);
                    self.collide(Attribute::of(surface), quad);
                }
            }
        }
    }

    fn add_sea(&mut self, textures: &TextureSet) {
        const SIDES: usize = 24;
        const WATER: u16 = 1;
        let sea = self.model.material("sea", textures).glowing();
        let boundary =
            Attribute { variant: Bits::new(WATER), ..Attribute::of(Surface::FallBoundary) };
        for (side, [inner, outer]) in (0..SIDES)
            .flat_map(|side| [[50.0, 200.0], [200.0, SEA_RADIUS]].map(|ring| (side, ring)))
        {
            let quad = [(side, inner), (side, outer), (side + 1, outer), (side + 1, inner)].map(
                |(side, radius)| {
                    let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
                    Vec3::new(sin * radius, SEA_LEVEL, cos * radius)
                },
            );
            self.lay(sea, quad, 36.0, Vec3::xz);
            if outer < SEA_RADIUS {
                self.collide(boundary, quad.map(|corner| corner - Vec3::Y * 0.4));
            }
        }
    }
}
