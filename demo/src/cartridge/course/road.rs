//! The line of the road, from which the model, the collision and the map are all made.

use std::f32::consts::{FRAC_1_SQRT_2, PI, SQRT_2, TAU};

use glam::{Quat, Vec3};

use super::objects::RAFT_SIZE;

/// A kart below height 0 has fallen, so the whole course lies above it.
pub(super) const SEA_LEVEL: f32 = 6.0;
pub(super) const HALF_WIDTH: f32 = 7.0;
pub(super) const KERB: f32 = HALF_WIDTH + 1.0;
/// From the centre line to the outer edge of the grass beside it.
pub(super) const VERGE: f32 = 13.0;
pub(super) const HILLTOP: Vec3 = Vec3::new(-12.0, SEA_LEVEL + 19.0, 0.0);

const SEGMENT_LENGTH: f32 = 5.0;
const BANK: f32 = 0.24;
const LOOP_RADIUS: f32 = 14.0;
/// An even number keeps every face off exactly upside down, where a kart's tilt has no axis.
const LOOP_FACES: usize = 36;
/// How far ahead of its way in, and to the right of it, the loop comes down.
const LOOP_ADVANCE: f32 = 16.0;
const LOOP_SHIFT: f32 = 17.0;

/// What lies from one station to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stretch {
    Finish,
    Straight,
    Boost,
    RightBend,
    LeftBend,
    /// The grass between the loop's feet.
    UnderLoop,
    Loop,
    Ramp,
    /// Open water, to be jumped.
    Creek,
    /// Open water, with the sliding block across it.
    Ferry,
    /// A sheer face, up or down.
    Cliff,
}

/// A place on the centre line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Station {
    pub(super) center: Vec3,
    /// The way ahead, level.
    pub(super) forward: Vec3,
    /// Across the road to the driver's right, which is the side of the island's middle.
    pub(super) right: Vec3,
    /// Away from the road's face.
    pub(super) up: Vec3,
    /// The height of the land, where that is not the road's.
    pub(super) bed: Option<f32>,
    pub(super) stretch: Stretch,
}

pub(super) struct Road {
    /// One lap on the ground, from the finish line.
    pub(super) ground: Vec<Station>,
    /// The loop, both feet included.
    pub(super) overhead: Vec<Station>,
}

fn smooth(part: f32) -> f32 {
    part * part * (3.0 - 2.0 * part)
}

/// Lays the road, piece by piece.
struct Surveyor {
    road: Road,
    at: Station,
}

impl Surveyor {
    fn straight(&mut self, stretch: Stretch, length: f32, rise: f32) {
        let (from, count) = (self.at, (length / SEGMENT_LENGTH).round().max(1.0));
        for part in (0..count as usize).map(|step| step as f32 / count) {
            let center = from.center + from.forward * length * part + Vec3::Y * rise * smooth(part);
            self.road.ground.push(Station { center, stretch, ..from });
        }
        self.at.center += from.forward * length + Vec3::Y * rise;
    }

    /// Positive degrees turn right.
    fn bend(&mut self, degrees: f32, radius: f32, rise: f32) {
        let (from, angle, side) = (self.at, degrees.to_radians(), degrees.signum());
        let stretch = if side > 0.0 { Stretch::RightBend } else { Stretch::LeftBend };
        let pivot = from.center + from.right * radius * side;
        let level = |part: f32| {
            let turn = Quat::from_rotation_y(-angle * part);
            let center = pivot + turn * (from.center - pivot) + Vec3::Y * rise * smooth(part);
            Station {
                center,
                forward: turn * from.forward,
                right: turn * from.right,
                stretch,
                ..from
            }
        };
        let count = (angle.abs() * radius / SEGMENT_LENGTH * 1.2).round();
        for part in (0..count as usize).map(|step| step as f32 / count) {
            let (station, bank) = (level(part), BANK * smooth((1.3 * (part * PI).sin()).min(1.0)));
            let roll = Quat::from_axis_angle(station.forward, bank * side);
            let center = station.center + Vec3::Y * bank.sin() * KERB * 0.7;
            self.road.ground.push(Station {
                center,
                right: roll * station.right,
                up: roll * Vec3::Y,
                ..station
            });
        }
        self.at = level(1.0);
    }

    /// Every face of the loop holds the same sideways line. If one leaned, the body of a kart
    /// passing upside down would swing right round.
    fn fly_over(&mut self) {
        // Square to the world's axes, so that no normal leans by rounding either.
        (self.at.forward, self.at.right) = (self.at.forward.round(), self.at.right.round());
        let from = self.at;
        for part in (0..=LOOP_FACES).map(|face| face as f32 / LOOP_FACES as f32) {
            let (sin, cos) = (part * TAU).sin_cos();
            let center = from.center
                + from.forward * (LOOP_RADIUS * sin + LOOP_ADVANCE * part)
                + Vec3::Y * LOOP_RADIUS * (1.0 - cos)
                + from.right * LOOP_SHIFT * smooth(part);
            let up = Vec3::Y * cos - from.forward * sin;
            self.road.overhead.push(Station { center, up, stretch: Stretch::Loop, ..from });
        }
        self.at.center -= Vec3::Y * 0.05;
        self.road.ground.push(Station {
            stretch: Stretch::UnderLoop,
            bed: Some(self.at.center.y),
            ..from
        });
        self.at.center = self.road.overhead[LOOP_FACES].center;
    }

    fn water(&mut self, stretch: Stretch, length: f32, rise: f32) {
        self.straight(Stretch::Cliff, 0.0, 0.0);
        self.at.bed = Some(SEA_LEVEL - 2.0);
        self.straight(stretch, length, rise);
        self.straight(Stretch::Cliff, 0.0, 0.0);
        self.at.bed = None;
    }
}

impl Road {
    pub(super) fn new() -> Self {
        use Stretch::{Boost, Cliff, Creek, Ferry, Finish, Ramp, Straight};
        const DEPTH: f32 = 200.0;
        let (center, forward) = (Vec3::new(0.0, SEA_LEVEL + 3.0, DEPTH / 2.0), Vec3::NEG_X);
        let at = Station {
            center,
            forward,
            right: Vec3::NEG_Z,
            up: Vec3::Y,
            bed: None,
            stretch: Finish,
        };
        let mut lap = Surveyor { road: Self { ground: Vec::new(), overhead: Vec::new() }, at };
        lap.straight(Finish, 4.0, 0.0);
        lap.straight(Straight, 58.0, 0.0);
        lap.bend(90.0, 40.0, 0.0);

        lap.straight(Straight, 25.0, 0.0);
        lap.fly_over();
        lap.straight(Straight, 30.0, 0.0);
        lap.straight(Ramp, 6.0, 1.4);
        lap.water(Creek, 8.0, -1.4);
        lap.straight(Straight, 35.0, 0.0);
        lap.bend(90.0, 40.0, 5.0);

        let ferry = 2.0 * RAFT_SIZE.z;
        lap.straight(Straight, 25.0, 0.0);
        lap.water(Ferry, ferry, 0.0);
        lap.straight(Straight, 15.0, 0.0);
        lap.straight(Boost, 5.0, 0.0);
        lap.straight(Straight, 5.0, 0.0);
        lap.straight(Cliff, 0.0, -3.5);
        lap.straight(Straight, 55.0 - ferry, 0.0);

        let (outer, inner) = (36.0, 32.0);
        let link = (DEPTH - 2.0 * outer * (1.0 + FRAC_1_SQRT_2)) / SQRT_2 - inner;
        lap.bend(135.0, outer, 0.0);
        lap.straight(Straight, link, 0.0);
        lap.bend(-90.0, inner, 0.0);
        lap.straight(Straight, link, 0.0);
        lap.bend(135.0, outer, -1.5);
        lap.straight(Straight, 15.0, 0.0);
        lap.straight(Boost, 5.0, 0.0);
        lap.straight(Straight, lap.at.center.x, 0.0);
        lap.road
    }

    /// Each station on the ground, with the next.
    pub(super) fn segments(&self) -> impl Iterator<Item = [Station; 2]> + '_ {
        (0..self.ground.len())
            .map(|at| [self.ground[at], self.ground[(at + 1) % self.ground.len()]])
    }

    /// The stations that a kart passes, in order.
    pub(super) fn driven(&self) -> Vec<Station> {
        let stations = self.ground.iter().flat_map(|station| match station.stretch {
            Stretch::UnderLoop => &self.overhead[..LOOP_FACES],
            Stretch::Cliff => &[],
            _ => std::slice::from_ref(station),
        });
        stations.copied().collect()
    }
}

impl Station {
    /// The point of the road `offset` to the right of the centre line.
    pub(super) fn beside(self, offset: f32) -> Vec3 {
        self.center + self.right * offset
    }

    /// The same on the land, which is level beyond the kerbs.
    pub(super) fn land(self, offset: f32) -> Vec3 {
        let height = self.bed.unwrap_or(self.beside(offset.clamp(-KERB, KERB)).y);
        self.beside(offset).with_y(height)
    }

    /// Its heading in degrees, where 0 faces +z and 90 faces +x.
    pub(super) fn yaw(self) -> f32 {
        self.forward.x.atan2(self.forward.z).to_degrees()
    }

    /// The ground inside the circuit, from 0 at the verge to 1 at the hilltop.
    pub(super) fn inland(self, part: f32) -> Vec3 {
        let edge = self.land(VERGE);
        let place = edge.lerp(HILLTOP, part);
        let ripple = 9.0 * part * (1.0 - part) * (place.x * 0.11).sin() * (place.z * 0.09).cos();
        place.with_y(edge.y + (HILLTOP.y - edge.y) * smooth(part) + ripple)
    }

    /// The ground `distance` beyond the outer verge, at `height` above the sea.
    pub(super) fn seaward(self, distance: f32, height: f32) -> Vec3 {
        let edge = self.land(-VERGE);
        let bays = 1.0 + 0.35 * (edge.x * 0.09).sin() * (edge.z * 0.07).cos();
        let place = edge + (edge - HILLTOP).with_y(0.0).normalize() * distance * bays;
        place.with_y(edge.y.min(SEA_LEVEL + height))
    }
}
