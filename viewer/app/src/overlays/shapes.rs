//! Outlines that are made of lines.

use std::f32::consts::TAU;

use cartwheel_render::Bounds;
use glam::{Affine3A, Vec3};

use super::Layer;

const CIRCLE_SIDES: usize = 24;

impl Layer {
    /// Adds the edges of a box. Bits 0, 1 and 2 of a corner's index are its side in x, y and z.
    pub(crate) fn cuboid(&mut self, corners: [Vec3; 8]) {
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            if corner & axis == 0 {
                self.line([corners[corner], corners[corner | axis]]);
            }
        }
    }

    /// Adds the box between two corners, as `place` puts it.
    pub(super) fn placed_box(&mut self, place: Affine3A, min: Vec3, max: Vec3) {
        self.cuboid(Bounds { min, max }.corners(place));
    }

    /// Adds a circle around `place`'s y axis, at a height.
    pub(super) fn circle(&mut self, place: Affine3A, radius: f32, height: f32) {
        let point = |side: usize| {
            let (sin, cos) = (side as f32 * TAU / CIRCLE_SIDES as f32).sin_cos();
            place.transform_point3(Vec3::new(cos * radius, height, sin * radius))
        };
        (0..CIRCLE_SIDES).for_each(|side| self.line([point(side), point(side + 1)]));
    }

    /// Adds a cylinder that stands on `place`'s origin.
    pub(super) fn cylinder(&mut self, place: Affine3A, radius: f32, height: f32) {
        self.circle(place, radius, 0.0);
        self.circle(place, radius, height);
        for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|axis| axis * radius) {
            self.line([side, side.with_y(height)].map(|end| place.transform_point3(end)));
        }
    }

    /// Adds a line with a head of length `head` at its second end.
    pub(super) fn arrow(&mut self, [from, to]: [Vec3; 2], head: f32) {
        let back = (from - to).clamp_length_max(head);
        let side = back.cross(Vec3::Y) * 0.45;
        for start in [from, to + back + side, to + back - side] {
            self.line([start, to]);
        }
    }
}
