//! Jumps and falls.

use super::air_probes::Passage;
use super::{BodyState, Contact, Incident, Mover};
use crate::animation::Motion;
use crate::clock::{DT, SECOND, TICK};
use crate::maths::{Matrix, ONE, QUARTER_TURN, Vector, times};

const GRAVITY: i32 = 14;
/// What a held jump takes off gravity, and for how many 4096ths of a second.
const LIFT: i32 = 5;
const LIFT_TIME: i32 = 1024;
const FASTEST_FALL: i32 = ONE;
/// The time in the air from which a landing hurts.
const HARD_LANDING: i32 = 193;
/// The square of the distance from its launch within which a wall does not spoil a jump.
const NEAR_LAUNCH: u64 = 512 * 512 - 1;

/// A body's flight.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub(crate) struct Air {
    /// On the body's own axes.
    pub velocity: Vector,
    launch: Option<Vector>,
    /// How much longer holding the button lifts it.
    lift_left: i32,
    /// How long it has been without lift.
    time: i32,
    /// Once it has met something, the stick no longer pushes and the button no longer lifts.
    has_met: bool,
}

/// What acts on a body in the air.
#[derive(Debug, Clone, Copy)]
pub(super) struct Forces {
    pub push: Vector,
    pub holds_jump: bool,
    pub drag: i32,
}

impl Air {
    pub(super) fn thrown(velocity: Vector) -> Self {
        Self { velocity: velocity.shortened(), ..Self::default() }
    }

    pub(crate) fn jumping(from: Vector, velocity: Vector) -> Self {
        Self { launch: Some(from), lift_left: LIFT_TIME, ..Self::thrown(velocity) }
    }

    /// Advances the velocity by a frame, and returns the move. The frame in which the lift runs
    /// out is taken in two parts.
    pub(super) fn advance(&mut self, forces: Forces, to_world: Matrix) -> Vector {
        let is_lifted =
            self.velocity.y < 0 && self.lift_left > 0 && forces.holds_jump && !self.has_met;
        let left = if is_lifted { self.lift_left - TICK } else { 0 };
        self.lift_left = left.max(0);
        let parts = match left {
            ..0 => [(times(TICK + left, SECOND), LIFT), (times(-left, SECOND), 0)],
            _ => [(DT, if is_lifted { LIFT } else { 0 }), (0, 0)],
        };
        let push = if self.has_met { Vector::ZERO } else { forces.push };
        let mut shift = Vector::ZERO;
        for (time, lift) in parts {
            if left <= 0 {
                self.time = self.time.saturating_add(time);
            }
            let across = self.velocity.flat();
            let drag = across.with_length(times(-forces.drag, across.length()));
            let acceleration = push + drag + Vector::down(GRAVITY - lift);
            shift += to_world * ((acceleration * (time * time) / 2 + self.velocity * time) >> 6);
            self.velocity = (self.velocity + acceleration * time).shortened();
            self.velocity.y = self.velocity.y.min(FASTEST_FALL);
        }
        shift
    }
}

impl Mover<'_> {
    pub(super) fn fly(&mut self) {
        self.body.support = None;
        self.air_move(false);
    }

    /// Moves across and then down. A bounce has the whole move once more, and as the first move's
    /// fall still follows, it falls twice in that frame.
    fn air_move(&mut self, is_repeat: bool) {
        let body = &mut *self.body;
        let push = if body.is_frozen { Vector::ZERO } else { body.intent.push };
        let forces = Forces { push, holds_jump: body.intent.rises, drag: self.tuning.air_drag };
        let mut shift = body.air.advance(forces, self.scene.trig.to_world(self.heading));
        let (start, ground) = (self.position, self.scene.field.floor(self.position));
        if start.y + shift.y >= ground {
            shift.y = ground - start.y;
            if shift.y == 0 {
                self.body.floor = ground;
                return self.land();
            }
        }
        for part in [shift.flat(), Vector::down(shift.y)] {
            if part != Vector::ZERO {
                let passage = self.test_air(part, ground);
                let taken = self.react(passage, part, start, is_repeat);
                self.position += taken;
            }
        }
    }

    /// Answers what a part of the move met, and returns what is left of the part.
    fn react(&mut self, passage: Passage, part: Vector, start: Vector, is_repeat: bool) -> Vector {
        let Contact { tangent, slant, .. } = self.body.contact;
        let is_glancing = (self.body.gait.head_on..QUARTER_TURN).contains(&slant);
        let air = &mut self.body.air;
        let is_near = |launch: Vector| (start - launch).flat().length_squared() <= NEAR_LAUNCH;
        let left_in_repeat = match passage {
            Passage::Clear => return part,
            Passage::Landed => {
                self.land();
                return Vector::ZERO;
            }
            Passage::Wall if air.velocity.y < 0 && air.launch.is_some_and(is_near) => {
                return Vector::down(part.y);
            }
            Passage::Wall => {
                if !is_glancing {
                    air.velocity.y = air.velocity.y.max(0);
                }
                if is_glancing || !is_repeat {
                    air.velocity = Vector::down(air.velocity.y);
                }
                part
            }
            Passage::Overhang if part.y < 0 && air.velocity.y <= 0 => {
                let along = tangent.with_length(air.velocity.length());
                air.velocity = (self.scene.trig.to_local(self.heading) * along).shortened();
                Vector::down(part.y)
            }
            Passage::Overhang => return Vector::down(part.y),
        };
        air.has_met = true;
        if is_repeat {
            return left_in_repeat;
        }
        self.air_move(true);
        Vector::ZERO
    }

    /// The body stays where the air left it, and the landing's first frame brings it down.
    fn land(&mut self) {
        let body = &mut *self.body;
        if body.state != BodyState::Landing {
            body.incidents.push(Incident::Landed { is_hard: body.air.time >= HARD_LANDING });
            body.enter(BodyState::Landing, Motion::LAND);
        }
        body.air.velocity = Vector::ZERO;
    }
}
