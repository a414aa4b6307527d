//! What the game shows in the world that is no object: aims, beams, flames and sparks.
//!
//! Only the aim and the arrow are published. The others are plain shapes of our own.

use std::f32::consts::TAU;

use cartwheel_render::{Batch, Blend, Camera, Depth, DrawList, PsxBlend, Vertex};
use cartwheel_reptar::space::UNITS_PER_METRE;
use cartwheel_reptar_game::{Event, Readout};
use glam::{Vec3, Vec4, vec3};

use super::art::Sprites;
use super::moment::{Moment, metres};

const MARKER_SPRITE: u16 = 364;
const SPARK_TICKS: f32 = 16.0;
const SHAKE_TICKS: f32 = 6.0;
const GOLD: Vec3 = vec3(1.0, 0.85, 0.3);
const FIRE: Vec3 = vec3(1.0, 0.45, 0.1);

/// The camera's right and up.
fn axes(camera: &Camera) -> [Vec3; 2] {
    let eye = camera.view.inverse();
    [Vec3::X, Vec3::Y].map(|axis| eye.transform_vector3(axis))
}

/// Light that is added to the scene: a fan that fades from its first point to the others.
fn glow(middle: Vec3, rim: impl Iterator<Item = Vec3>, color: Vec3) -> Batch<'static> {
    let vertex = |place, color: Vec3| Vertex { color: color.extend(0.5), ..Vertex::at(place) };
    let mut vertices = vec![vertex(middle, color)];
    vertices.extend(rim.map(|place| vertex(place, color * 0.25)));
    let count = vertices.len() as u32 - 1;
    let indices: Vec<_> = (0..count).flat_map(|it| [0, it + 1, (it + 1) % count + 1]).collect();
    let mut batch = Batch::triangles(vertices, indices);
    (batch.style.blend, batch.style.depth) = (Blend::Psx(PsxBlend::Add), Depth::TestOnly);
    batch
}

fn twinkle(place: Vec3, radius: f32, color: Vec3, list: &mut DrawList) {
    let [right, up] = axes(&list.camera);
    let point = |count: u8| {
        let (sin, cos) = (f32::from(count) * TAU / 8.0).sin_cos();
        place + (right * sin + up * cos) * radius * [1.0, 0.4][usize::from(count % 2)]
    };
    list.batches.push(glow(place, (0..8).map(point), color));
}

/// A streak that widens from one end to the other.
fn beam([from, to]: [Vec3; 2], width: f32, color: Vec3, list: &mut DrawList) {
    let eye = Vec3::from(list.camera.view.inverse().translation);
    let side = (to - from).cross(to - eye).normalize_or_zero() * width;
    list.batches.push(glow(from, [to - side, to + side].into_iter(), color));
}

pub(super) fn draw(readouts: &[Readout], sprites: &Sprites, ticks: u64, list: &mut DrawList) {
    let marker = |list: &mut DrawList, place: Vec3, [right, up]: [Vec3; 2], brightness: f32| {
        let corners = [up - right, up + right, -up - right, right - up];
        let corners = corners.map(|corner| place + corner / 2.0 / UNITS_PER_METRE);
        let color = Vec4::splat(brightness).with_w(1.0);
        match sprites.get(&MARKER_SPRITE) {
            Some(sprite) => list.batches.push(sprite.quad(corners, 0.0, color)),
            None => twinkle(place, 0.15, GOLD * brightness, list),
        }
    };
    let right = axes(&list.camera)[0];
    for readout in readouts {
        match *readout {
            Readout::AimMarker(place) => {
                let flat = [right * 200.0, Vec3::Y.cross(right) * 250.0];
                marker(list, metres(place), flat, 1.0);
            }
            Readout::Arrow(place) => {
                let brightness = if (ticks / 5).is_multiple_of(2) { 208.0 / 128.0 } else { 1.0 };
                marker(list, metres(place), [right * 500.0, Vec3::NEG_Y * 900.0], brightness);
            }
            Readout::Beam { from, to } => {
                beam([to, from].map(metres), 0.08, vec3(0.3, 1.0, 0.5), list)
            }
            Readout::Light { from, to } => {
                beam([from, to].map(metres), 0.6, Vec3::splat(0.3), list)
            }
            Readout::Flame(place) => twinkle(metres(place), 0.6, FIRE, list),
            _ => {}
        }
    }
}

struct Burst {
    place: Vec3,
    size: f32,
    color: Vec3,
    age: f32,
}

/// The effects that outlast the tick that raised them.
#[derive(Default)]
pub(super) struct Sparks {
    bursts: Vec<Burst>,
    /// The ticks for which the camera still shakes.
    shake: f32,
}

impl Sparks {
    pub(super) fn tick(&mut self, events: &[Event]) {
        self.bursts.iter_mut().for_each(|burst| burst.age += 1.0);
        self.bursts.retain(|burst| burst.age < SPARK_TICKS);
        self.shake = (self.shake - 1.0).max(0.0);
        let burst = |place, size, color| Burst { place: metres(place), size, color, age: 0.0 };
        for &event in events {
            match event {
                Event::Sparks(place) => self.bursts.push(burst(place, 1.0, GOLD)),
                Event::Explosion(place) => self.bursts.push(burst(place, 5.0, FIRE)),
                Event::Shake => self.shake = SHAKE_TICKS,
                Event::LevelStarted(_) => *self = Self::default(),
                _ => {}
            }
        }
    }

    pub(super) fn shaken(&self, mut moment: Moment, blend: f32) -> Moment {
        let left = (self.shake - blend).max(0.0);
        moment.eye.translation.y += 0.015 * left * (left * 2.5).sin();
        moment
    }

    pub(super) fn draw(&self, blend: f32, list: &mut DrawList) {
        for (burst, spark) in self.bursts.iter().flat_map(|it| (0..6_u8).map(move |n| (it, n))) {
            let time = (burst.age + blend) / SPARK_TICKS;
            let (sin, cos) = (f32::from(spark) * TAU / 6.0).sin_cos();
            let flown = vec3(0.7 * sin, 2.0 - 1.5 * time, 0.7 * cos) * time * burst.size;
            twinkle(
                burst.place + flown,
                0.18 * burst.size * (1.0 - time * time),
                burst.color,
                list,
            );
        }
    }
}
