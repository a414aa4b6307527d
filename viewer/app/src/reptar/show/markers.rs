//! What the game shows in the world that is no model: aims, beams, flames and the like.
//!
//! Plain glowing shapes of our own stand in for what is not published, or not on a disc.

use std::f32::consts::TAU;

use cartwheel_render::{Batch, Blend, Camera, Depth, DrawList, PsxBlend, Vertex};
use cartwheel_reptar::space::UNITS_PER_METRE;
use cartwheel_reptar_game::Readout;
use glam::{Vec2, Vec3, Vec4, vec3};

use super::moment::metres;
use super::sprites::{Sprite, Sprites};

const MARKER_SPRITE: u16 = 364;
const FLAME_SEQUENCE: u16 = 0x1017;
/// A flame's radius, and what that gains in a tick.
const FLAME_SIZE: [f32; 2] = [750.0, 40.0];
/// The radius of a pie's target for each metre of its distance.
const TARGET_SIZE: f32 = 0.03;
const ZAP: Vec3 = vec3(0.3, 1.0, 0.5);
pub(super) const GOLD: Vec3 = vec3(1.0, 0.85, 0.3);
pub(super) const FIRE: Vec3 = vec3(1.0, 0.45, 0.1);

/// The camera's right and up.
fn axes(camera: &Camera) -> [Vec3; 2] {
    let eye = camera.view.inverse();
    [Vec3::X, Vec3::Y].map(|axis| eye.transform_vector3(axis))
}

fn eye(camera: &Camera) -> Vec3 {
    camera.view.inverse().translation.into()
}

fn adding(mut batch: Batch<'static>) -> Batch<'static> {
    (batch.style.blend, batch.style.depth) = (Blend::Psx(PsxBlend::Add), Depth::TestOnly);
    batch
}

/// Light that is added to the scene: a fan that fades from its first point to the others.
fn glow(middle: Vec3, rim: impl Iterator<Item = Vec3>, color: Vec3) -> Batch<'static> {
    let vertex = |place, color: Vec3| Vertex { color: color.extend(0.5), ..Vertex::at(place) };
    let mut vertices = vec![vertex(middle, color)];
    vertices.extend(rim.map(|place| vertex(place, color * 0.25)));
    let count = vertices.len() as u32 - 1;
    let indices: Vec<_> = (0..count).flat_map(|it| [0, it + 1, (it + 1) % count + 1]).collect();
    adding(Batch::triangles(vertices, indices))
}

/// A glow that faces the camera, with eight points whose reaches take turns.
fn rosette(place: Vec3, reaches: [f32; 2], color: Vec3, list: &mut DrawList) {
    let [right, up] = axes(&list.camera);
    let point = |count: u8| {
        let (sin, cos) = (f32::from(count) * TAU / 8.0).sin_cos();
        place + (right * sin + up * cos) * reaches[usize::from(count % 2)]
    };
    list.batches.push(glow(place, (0..8).map(point), color));
}

pub(super) fn twinkle(place: Vec3, radius: f32, color: Vec3, list: &mut DrawList) {
    rosette(place, [radius, 0.4 * radius], color, list);
}

pub(super) fn puff(place: Vec3, radius: f32, color: Vec3, list: &mut DrawList) {
    rosette(place, [radius; 2], color, list);
}

/// A streak that widens from one end to the other.
fn beam([from, to]: [Vec3; 2], width: f32, color: Vec3, list: &mut DrawList) {
    let side = (to - from).cross(to - eye(&list.camera)).normalize_or_zero() * width;
    list.batches.push(glow(from, [to - side, to + side].into_iter(), color));
}

/// A sprite that reaches so far to its right and upwards from a place.
fn quad(sprite: &Sprite, place: Vec3, [right, up]: [Vec3; 2], brightness: f32) -> Batch<'static> {
    let corners = [up - right, up + right, -up - right, right - up].map(|it| place + it);
    sprite.quad(corners, 0.0, Vec4::splat(brightness).with_w(1.0))
}

fn mark(
    sprite: Option<&Sprite>,
    place: Vec3,
    sides: [Vec3; 2],
    brightness: f32,
    list: &mut DrawList,
) {
    match sprite {
        Some(sprite) => list.batches.push(quad(sprite, place, sides, brightness)),
        None => twinkle(place, sides[0].length(), GOLD * brightness, list),
    }
}

/// A sprite that faces the camera, of half a width and half a height in metres.
pub(super) fn billboard(sprite: Option<&Sprite>, place: Vec3, half: Vec2, list: &mut DrawList) {
    let [right, up] = axes(&list.camera);
    mark(sprite, place, [right * half.x, up * half.y], 1.0, list);
}

/// The sprite that a sequence shows after some ticks, as light.
pub(super) fn animated(
    sprites: &Sprites,
    sequence: u16,
    ticks: f32,
    place: Vec3,
    radius: f32,
    list: &mut DrawList,
) {
    let sides = axes(&list.camera).map(|axis| axis * radius);
    let shown = sprites.in_sequence(sequence, ticks);
    list.batches.extend(shown.map(|sprite| adding(quad(sprite, place, sides, 1.0))));
}

pub(super) fn draw(readouts: &[Readout], sprites: &Sprites, ticks: u64, list: &mut DrawList) {
    let (marker, right) = (sprites.get(MARKER_SPRITE), axes(&list.camera)[0] / UNITS_PER_METRE);
    for readout in readouts {
        match *readout {
            Readout::AimMarker(place) => {
                let flat = [right * 200.0, Vec3::Y.cross(right) * 250.0];
                mark(marker, metres(place), flat, 1.0, list);
            }
            Readout::Target(place) => {
                // On the line of sight but close by, so that what it lies on does not hide it.
                let eye = eye(&list.camera);
                let near = eye + (metres(place) - eye).normalize_or_zero();
                twinkle(near, TARGET_SIZE, Vec3::splat(2.0), list);
            }
            Readout::Arrow(place) => {
                let brightness = if (ticks / 5).is_multiple_of(2) { 208.0 / 128.0 } else { 1.0 };
                let sides = [right * 500.0, Vec3::NEG_Y * 900.0 / UNITS_PER_METRE];
                mark(marker, metres(place), sides, brightness, list);
            }
            Readout::Beam { from, to } => {
                beam([to, from].map(metres), 0.08, ZAP, list);
                // From behind, which is how it is mostly seen, the streak has no length.
                twinkle(metres(to), 0.25, ZAP, list);
            }
            Readout::Light { from, to } => {
                beam([from, to].map(metres), 0.6, Vec3::splat(0.3), list)
            }
            Readout::Flame { place, age } if sprites.in_sequence(FLAME_SEQUENCE, 0.0).is_some() => {
                let radius = (FLAME_SIZE[0] + FLAME_SIZE[1] * age as f32) / UNITS_PER_METRE;
                animated(sprites, FLAME_SEQUENCE, age as f32, metres(place), radius, list);
            }
            Readout::Flame { place, .. } => twinkle(metres(place), 0.6, FIRE, list),
            _ => {}
        }
    }
}
