//! The flight from a cannon.

use cartwheel_mkds::nkm::Point;

use super::{Condition, Cues, Kart};
use crate::math::{Angle, Fx, Vector};

const FLIGHT_SPEED: Fx = Fx::whole(30);
/// Nearer than this, it keeps its aim.
const AIMING_DISTANCE: Fx = Fx::whole(100);
/// Nearer than this, the speed that it will leave with falls towards `SLOWEST_EXIT`.
const SLOWING_DISTANCE: Fx = Fx::whole(1000);
const SLOWEST_EXIT: Fx = Fx::whole(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Flight {
    /// The map's point, moved sideways so that karts land abreast.
    target: Vector,
    forward: Vector,
    /// What its pitch gains in each tick afterwards.
    dive: i32,
}

impl Kart {
    /// Whether a cannon has fired it, and it has not yet reached the target.
    pub(crate) fn is_flying(&self) -> bool {
        matches!(self.condition, Condition::Flying(_))
    }

    pub(super) fn fire_from_cannon(&mut self, point: &Point) {
        if self.fall().is_some() {
            return;
        }
        let (position, rotation) = (Vector::from(point.position), Vector::from(point.rotation));
        let forward = Angle::from_degrees(rotation.y).direction();
        let target = position + (self.position - position).along(Vector::Y.cross(forward));
        let dive = 50 + 4 * (rotation.x.0 >> 12);
        self.condition = Condition::Flying(Flight { target, forward, dive });
        self.cancel_drift();
        self.end_boost();
        (self.drift.slip, self.impulses, self.steering) = Default::default();
        (self.speed, self.travel) = (FLIGHT_SPEED, (target - self.position).unit());
        self.cues |= Cues::CANNON;
    }

    pub(super) fn fly(&mut self, flight: Flight) {
        let to_go = flight.target - self.position;
        let distance = to_go.length();
        if distance > AIMING_DISTANCE {
            self.travel = to_go.unit();
        }
        if distance < SLOWING_DISTANCE {
            self.speed = self.speed.min(distance * Fx(41) + SLOWEST_EXIT);
        }
        (self.velocity, self.pace) = (self.travel * FLIGHT_SPEED, FLIGHT_SPEED);
        (self.facing, self.vertical_speed) = (self.travel, Fx::ZERO);
        self.yaw = Angle::yaw_of(flight.forward);
        self.position += self.velocity;
        if !(flight.target - self.position).dot(flight.forward).is_positive() {
            (self.condition, self.attitude.dive) = (Condition::Driving, flight.dive);
        }
    }
}
