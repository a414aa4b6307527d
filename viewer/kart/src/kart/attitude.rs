//! How the body tilts with the ground, and pitches in the air.

use super::Kart;
use super::movement::SHORT_FLIGHT;
use super::steering::MOST_PITCH;
use crate::math::{Angle, Axes, Fx, Quaternion, Vector};

const TILT_RATE: Fx = Fx(492);
const LOOP_TILT_RATE: Fx = Fx(1229);
const AIR_TILT_RATE: Fx = Fx(246);
/// Floors whose normals agree less than this meet at a sharp crease.
const CREASE: Fx = Fx(3686);
const WORST_AIR_SCALE: Fx = Fx(2867);

#[derive(Debug, Clone, Hash)]
pub(crate) struct Attitude {
    tilt: Quaternion,
    goal: Quaternion,
    pub(crate) rate: Fx,
    /// The goal is the negative of the usual quaternion, having been round a loop.
    is_flipped: bool,
    /// In the air, nose down.
    pub(crate) pitch: i32,
    /// What the pitch gains in each tick from a cannon to the ground.
    pub(crate) dive: i32,
    pub(crate) air_ticks: u32,
    /// The greatest height since it left the ground.
    pub(crate) peak: Fx,
    /// Slows a kart that does not point the way it flies.
    pub(crate) air_scale: Fx,
}

impl Default for Attitude {
    fn default() -> Self {
        Self {
            tilt: Quaternion::IDENTITY,
            goal: Quaternion::IDENTITY,
            rate: TILT_RATE,
            is_flipped: false,
            pitch: 0,
            dive: 0,
            air_ticks: 0,
            peak: Fx::ZERO,
            air_scale: Fx::ONE,
        }
    }
}

impl Attitude {
    pub(super) fn tip(&mut self, units: i32) {
        self.pitch = (self.pitch + units).clamp(-MOST_PITCH, MOST_PITCH);
    }

    pub(super) fn axes(&self, yaw: Angle, rearing: Option<i32>) -> Axes {
        let turned = self.tilt * Quaternion::about(Vector::Y, yaw);
        let reared = rearing
            .map_or(turned, |units| turned * Quaternion::about(Vector::X, Angle::of(-units)));
        reared.unit().axes()
    }

    fn follow_floor(&mut self, from: Vector, to: Vector) {
        self.goal = Quaternion::between(from, to).unwrap_or(Quaternion::IDENTITY) * self.goal;
        if let Some(direct) = Quaternion::between(Vector::Y, to) {
            let level = Quaternion { axis: direct.axis.horizontal(), ..direct };
            // Keeping the sign is what carries the body smoothly through upside down.
            self.is_flipped = self.goal.w.is_negative();
            self.goal = if self.is_flipped { -level } else { level };
        }
        self.goal = self.goal.unit();
    }

    fn follow_pitch(&mut self, yaw: Angle) {
        self.tip(self.dive);
        let (sin, cos) = yaw.sin_cos();
        let up = Axes::about([cos, Fx::ZERO, -sin].into(), Angle::of(self.pitch)).up;
        let pitched = Quaternion::between(Vector::Y, up).unwrap_or(Quaternion::IDENTITY);
        self.goal = if self.is_flipped { -pitched } else { pitched };
    }
}

impl Kart {
    pub(super) fn set_tilt_rate(&mut self, normal: Vector, was_resting: bool) {
        let most = if self.is_on_loop() { LOOP_TILT_RATE } else { TILT_RATE };
        self.attitude.rate = if self.floor_normal.dot(normal) < CREASE {
            most * self.engine.ratio
        } else if was_resting && self.is_parked() {
            Fx::ZERO
        } else {
            (self.attitude.rate + Fx(20)).min(most)
        };
    }

    pub(super) fn lean_with_the_ground(&mut self) {
        let (attitude, is_hopping) = (&mut self.attitude, self.drift.hop.is_some());
        if self.touching.floor {
            (attitude.air_ticks, attitude.pitch, attitude.peak) = (0, 0, self.position.y);
            attitude.dive = 0;
        } else {
            attitude.air_ticks = attitude.air_ticks.saturating_add(1);
            attitude.peak = attitude.peak.max(self.position.y);
        }
        attitude.air_scale = Fx::ONE;
        let normal = self.touching.normal.unwrap_or(self.floor_normal);
        if attitude.air_ticks <= SHORT_FLIGHT {
            attitude.follow_floor(self.floor_normal, normal);
        } else {
            attitude.rate = AIR_TILT_RATE;
            if self.pace >= Fx::ONE && self.body.up.y.is_positive() {
                attitude.follow_pitch(self.yaw);
                if !is_hopping {
                    attitude.air_scale =
                        self.velocity.unit().dot(self.body.forward).abs().max(WORST_AIR_SCALE);
                }
            }
        }
        attitude.tilt.approach(attitude.goal, attitude.rate);
        let rearing = match 2500 - self.spring.height.of(500) {
            _ if !self.spring.speed.is_positive() => 0,
            1701.. => 850,
            units => units,
        };
        self.body = attitude.axes(self.yaw, is_hopping.then_some(rearing));
        self.floor_normal = normal;
    }
}
