//! The course's model, with the collision that is made from the same quads.

use std::f32::consts::TAU;

use cartwheel_core::Result;
use cartwheel_mkds::WORLD_UNITS_PER_MODEL_UNIT;
use cartwheel_mkds::kcl::{Attribute, Kcl, Surface, Triangle};
use cartwheel_nitro::g3d::TextureSet;
use cartwheel_nitro::g3d::animation::{FlipBookClip, TextureMatrixClip};
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::road::{HALF_WIDTH, SEGMENTS, Station, VERGE};
use super::textures::LIGHTS;
use crate::cartridge::Files;
use crate::cartridge::modelling::{Brush, Modeller, clip_file, flip_book, scrolling};

pub(super) const SEA_RADIUS: f32 = 420.0;
const KERB: f32 = HALF_WIDTH + 1.2;
const BOOST_SEGMENTS: [usize; 2] = [27, 70];
const LOOP_FRAMES: u16 = 240;

struct Island {
    model: Modeller,
    collision: Vec<Triangle>,
}

pub(super) fn files(textures: &TextureSet) -> Result<Files> {
    let mut island = Island { model: Modeller::new("course_model"), collision: Vec::new() };
    island.add_road(textures);
    island.add_land(textures);
    island.add_sea(textures);
    island.add_gantry(textures);

    let materials = vec![
        scrolling("sea", LOOP_FRAMES, [1.0, 0.0]),
        scrolling("boost", LOOP_FRAMES, [0.0, 6.0]),
    ];
    let pages: Vec<_> = (0..).step_by(40).zip(LIGHTS).collect();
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
fn strip(
    segment: usize,
    left: impl Fn(Station) -> Vec3,
    right: impl Fn(Station) -> Vec3,
) -> [Vec3; 4] {
    let [near, far] = [segment, (segment + 1) % SEGMENTS].map(|at| Station::at(at as f32));
    [left(near), right(near), right(far), left(far)]
}

fn lane(segment: usize, left: f32, right: f32) -> [Vec3; 4] {
    strip(segment, |station| station.beside(left), |station| station.beside(right))
}

impl Island {
    fn collide(&mut self, surface: Surface, quad: [Vec3; 4]) {
        let [a, b, c, d] =
            quad.map(|corner| (corner * WORLD_UNITS_PER_MODEL_UNIT).as_dvec3().to_array());
        let attribute = Attribute::of(surface);
        self.collision
            .extend([[a, b, c], [a, c, d]].map(|corners| Triangle { corners, attribute }));
    }

    /// Adds ground whose texture is laid from above, `size` units to a repeat.
    fn ground(&mut self, brush: Brush, quad: [Vec3; 4], size: f32) {
        let origin = (quad[0].xz() / size).floor();
        self.model
            .polygon(brush, quad.map(|corner| brush.corner(corner, corner.xz() / size - origin)));
    }

    fn add_road(&mut self, textures: &TextureSet) {
        let [road, kerb, boost, chequer] =
            ["road", "kerb", "boost", "chequer"].map(|name| self.model.material(name, textures));
        for segment in 0..SEGMENTS {
            let (brush, repeats, surface) = match segment {
                0 => (chequer, Vec2::new(5.0, 2.0), Surface::Road),
                _ if BOOST_SEGMENTS.contains(&segment) => {
                    (boost.glowing(), Vec2::new(3.0, 1.0), Surface::BoostPad)
                }
                _ => (road, Vec2::ONE, Surface::Road),
            };
            self.model.quad(brush, lane(segment, -HALF_WIDTH, HALF_WIDTH), repeats);
            self.collide(surface, lane(segment, -KERB, KERB));
            for (left, right) in [(-KERB, -HALF_WIDTH), (HALF_WIDTH, KERB)] {
                self.model.quad(kerb, lane(segment, left, right), Vec2::ONE);
            }
        }
    }

    fn add_land(&mut self, textures: &TextureSet) {
        const HILL_RINGS: usize = 6;
        let [grass, sand] = ["grass", "sand"].map(|name| self.model.material(name, textures));
        let verge = |station: Station| station.beside(-VERGE);
        let dunes = |station: Station| station.seaward(8.0, 1.0);
        let shallows = |station: Station| station.seaward(26.0, -0.8);
        for segment in 0..SEGMENTS {
            let ring = |ring: usize| {
                move |station: Station| station.inland(ring as f32 / HILL_RINGS as f32)
            };
            let hill: Vec<_> =
                (0..HILL_RINGS).map(|at| strip(segment, ring(at), ring(at + 1))).collect();
            let flat = [
                lane(segment, -VERGE, -KERB),
                lane(segment, KERB, VERGE),
                strip(segment, dunes, verge),
            ];
            for &quad in flat.iter().chain(&hill) {
                self.ground(grass, quad, 12.0);
            }
            for quad in flat.into_iter().chain([hill[0]]) {
                self.collide(Surface::OffRoad, quad);
            }
            self.collide(
                Surface::Wall,
                strip(segment, ring(1), |station| ring(1)(station) + Vec3::Y * 8.0),
            );
            let beach = strip(segment, shallows, dunes);
            self.ground(sand, beach, 10.0);
            self.collide(Surface::HeavyOffRoad, beach);
            let (far, near) = (|s: Station| s.seaward(60.0, -0.8), shallows);
            self.collide(Surface::FallBoundary, strip(segment, far, near));
        }
    }

    fn add_sea(&mut self, textures: &TextureSet) {
        const SIDES: usize = 24;
        let sea = self.model.material("sea", textures).glowing();
        let point = |side: usize, radius: f32| {
            let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
            Vec3::new(sin * radius, 0.0, cos * radius)
        };
        for [inner, outer] in [[60.0, 200.0], [200.0, SEA_RADIUS]] {
            for side in 0..SIDES {
                let quad = [
                    point(side, inner),
                    point(side, outer),
                    point(side + 1, outer),
                    point(side + 1, inner),
                ];
                self.ground(sea, quad, 36.0);
            }
        }
    }

    fn add_gantry(&mut self, textures: &TextureSet) {
        const HEIGHT: f32 = 10.0;
        let [frame, banner, lights] =
            ["frame", "banner", "lights"].map(|name| self.model.material(name, textures));
        let line = Station::at(0.5);
        let (across, back, span) = (line.right, -line.forward, KERB + 1.5);
        let axes = |size: Vec3| Mat3::from_cols(across * size.x, Vec3::Y * size.y, back * size.z);
        for side in [-span, span] {
            let post = Vec3::new(0.6, HEIGHT / 2.0 + 1.0, 0.6);
            self.model.block(
                frame.colored(0xE83830),
                line.beside(side) + Vec3::Y * post.y,
                axes(post),
            );
        }
        let (sign, signal) =
            (line.center + Vec3::Y * HEIGHT, line.center + Vec3::Y * (HEIGHT - 2.3));
        self.model.block(frame, sign, axes(Vec3::new(span, 1.5, 0.3)));
        for facing in [1.0, -1.0] {
            let (out, right) = (back * facing, across * facing);
            self.model.panel(
                banner.glowing(),
                sign + out * 0.4,
                right * (span - 0.8),
                Vec3::Y * 1.25,
            );
            self.model.panel(lights.glowing(), signal + out * 0.1, right * 3.2, Vec3::Y * 0.8);
        }
    }
}
