//! The line of the road, from which the model, the collision and the map are all made.

use std::f32::consts::TAU;

use glam::Vec3;

/// The pieces of one lap.
pub(super) const SEGMENTS: usize = 96;
pub(super) const HALF_WIDTH: f32 = 7.0;
/// From the centre line to the outer edge of the grass beside it.
pub(super) const VERGE: f32 = 14.0;

/// A place on the centre line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Station {
    pub(super) center: Vec3,
    /// The way ahead, level.
    pub(super) forward: Vec3,
    /// To the driver's right, level. That is the side of the island's middle.
    pub(super) right: Vec3,
}

fn center(segments: f32) -> Vec3 {
    let angle = segments / SEGMENTS as f32 * TAU;
    let radius = 78.0 + 15.0 * (2.0 * angle + 2.2).sin() + 8.0 * (3.0 * angle).cos();
    let height = 5.5 - 2.5 * angle.cos() - 1.2 * (3.0 * angle).cos();
    Vec3::new(-radius * angle.sin(), height, radius * angle.cos())
}

impl Station {
    /// The place this many segments past the finish line.
    pub(super) fn at(segments: f32) -> Self {
        let forward = (center(segments + 0.5) - center(segments - 0.5)).with_y(0.0).normalize();
        Self { center: center(segments), forward, right: forward.cross(Vec3::Y) }
    }

    /// The point `offset` to the right of the centre line.
    pub(super) fn beside(self, offset: f32) -> Vec3 {
        self.center + self.right * offset
    }

    /// Its heading in degrees, where 0 faces +z and 90 faces +x.
    pub(super) fn yaw(self) -> f32 {
        self.forward.x.atan2(self.forward.z).to_degrees()
    }

    /// The ground inside the circuit, from 0 at the verge to 1 at the hilltop.
    pub(super) fn inland(self, part: f32) -> Vec3 {
        const HILLTOP: f32 = 17.0;
        let edge = self.beside(VERGE);
        let rise = part * part * (3.0 - 2.0 * part);
        let place = edge * (1.0 - part);
        let ripple = 7.0 * part * (1.0 - part) * (place.x * 0.13).sin() * (place.z * 0.11).cos();
        place.with_y(edge.y + (HILLTOP - edge.y) * rise + ripple)
    }

    /// The ground `distance` beyond the outer verge, at `height`.
    pub(super) fn seaward(self, distance: f32, height: f32) -> Vec3 {
        let edge = self.beside(-VERGE);
        let bays = 1.0 + 0.35 * (edge.x * 0.09).sin() * (edge.z * 0.07).cos();
        (edge + edge.with_y(0.0).normalize() * distance * bays).with_y(height)
    }
}
