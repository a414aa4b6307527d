//! From speed and heading to a new position.

use super::speed::{FASTEST, Pedals};
use super::{Condition, FallCause, Kart};
use crate::math::{Angle, Axes, Fx, Vector};

const GRAVITY: Fx = Fx(697);
const TERMINAL_FALL: Fx = Fx::whole(-6);
const OUT_OF_BOUNDS_DRAG: Fx = Fx(3686);
/// A kart on a loop is driven this far nose down, which is what holds it to the track.
const LOOP_PITCH: Angle = Angle(1488);
const REVERSE_LIMIT: Fx = Fx::whole(3);
const CREEP: Fx = Fx(410);
/// Above this speed, steering costs up to `LEAN_COST` of it.
const LEAN_SPEED: Fx = Fx::whole(3);
const LEAN_COST: Fx = Fx(492);
const SINKING: Fx = Fx(-410);
const GROUND_BOUNCE_DECAY: Fx = Fx(3809);
const AIR_BOUNCE_DECAY: Fx = Fx(4014);
const CURRENT_DECAY: Fx = Fx(3891);
/// Shorter flights count as being on the ground.
pub(super) const SHORT_FLIGHT: u32 = 5;

/// What moves a kart besides its engine.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Impulses {
    /// From walls and karts. It takes two ticks to act: these are now, then older.
    pub(crate) bounces: [Vector; 3],
    /// Off a ledge.
    pub(crate) knock: Vector,
    /// With moving ground.
    pub(crate) carry: Vector,
    /// The strength and the direction of flowing water.
    pub(crate) current: (Fx, Vector),
}

impl Impulses {
    pub(super) fn delay_bounce(&mut self) {
        self.bounces.copy_within(..2, 1);
    }

    pub(crate) fn is_bouncing(&self) -> bool {
        self.bounces[0] != Vector::ZERO
    }
}

/// An impulse, or zero once it has died away.
pub(super) fn unless_spent(impulse: Vector) -> Vector {
    if impulse.squared() < Fx(205).squared() { Vector::ZERO } else { impulse }
}

/// The body's own bounce in a hop, which times the twist and steadies the camera.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Spring {
    pub(crate) is_bouncing: bool,
    pub(crate) speed: Fx,
    pub(crate) height: Fx,
}

impl Spring {
    pub(super) fn release(&mut self) {
        (self.is_bouncing, self.speed) = (true, Fx(5125));
    }

    fn step(&mut self) {
        self.speed -= GRAVITY;
        self.height += self.speed;
        if self.height.is_negative() {
            *self = Self::default();
        }
    }
}

impl Kart {
    pub(super) fn advance(&mut self) {
        match self.condition {
            Condition::Flying(flight) => return self.fly(flight),
            Condition::Lowered { .. } => self.velocity = Vector::ZERO.with_y(SINKING),
            _ => self.velocity = self.free_velocity(),
        }
        self.spring.step();
        self.pace = self.velocity.length();
        if self.pace > FASTEST {
            self.velocity = self.velocity.unit() * FASTEST;
        }
        self.position += self.velocity;
        self.engine.hit_cap = Fx::ONE;
        let decay = if self.touching.floor { GROUND_BOUNCE_DECAY } else { AIR_BOUNCE_DECAY };
        self.impulses.bounces[0] = unless_spent(self.impulses.bounces[0] * decay);
    }

    fn free_velocity(&mut self) -> Vector {
        if self.engine.is_coasting || self.is_damaged() {
            self.speed *= self.tuning.coast;
        }
        match self.fall() {
            Some((FallCause::Water | FallCause::Lava, _)) => {}
            Some((FallCause::OutOfBounds, _)) => {
                self.speed *= OUT_OF_BOUNDS_DRAG;
                self.vertical_speed -= GRAVITY;
            }
            _ => self.vertical_speed -= GRAVITY,
        }
        self.aim();
        self.cap_speed();
        if self.touching.floor || self.touching.wall {
            let travel = self.travel + (self.facing - self.travel) * self.touching.grip;
            self.travel = travel.with_y(self.facing.y);
        }
        let (pull, downstream) = self.impulses.current;
        self.impulses.current.0 = (pull * CURRENT_DECAY).max(Fx::ZERO);
        let driven = self.driven_speed() * (Fx::ONE - (pull >> 3));
        let mut velocity = (self.travel * driven + self.impulses.knock).raised(self.vertical_speed);
        if self.attitude.air_ticks > SHORT_FLIGHT {
            velocity.y = velocity.y.max(TERMINAL_FALL);
        }
        velocity += self.impulses.bounces[2] + self.impulses.carry + downstream * pull;
        velocity * self.fall_drag().unwrap_or(self.attitude.air_scale)
    }

    fn aim(&mut self) {
        let normal = self.floor_normal;
        if self.touching.floor {
            let mut turn = Axes::about(normal, Angle::of(self.drift.slip));
            if self.is_on_loop() {
                // About its own side, and first: any other way throws it off inverted track.
                turn = Axes::about(self.body.side, LOOP_PITCH).then(turn);
            }
            self.facing = turn.apply(self.body.side.cross(normal));
            self.engine.slope = self.facing.flattened(normal).length();
        } else {
            self.facing = self.body.forward;
            self.engine.slope = Fx::ONE - self.facing.dot(normal).min(Fx::ZERO);
        }
    }

    fn cap_speed(&mut self) {
        let engine = &self.engine;
        let is_reversing = self.speed.is_negative() && engine.pedals == Pedals::Brake;
        let limit = if is_reversing { engine.limit.min(REVERSE_LIMIT) } else { engine.limit };
        let cap = limit * engine.hit_cap;
        let is_driven = matches!(engine.pedals, Pedals::Accelerator | Pedals::Brake);
        if self.speed.abs() > cap {
            self.speed = if self.speed.is_negative() { -cap } else { cap };
        } else if self.speed.abs() <= CREEP * engine.hit_cap && !is_driven && !self.touching.kart {
            self.speed = Fx::ZERO;
        }
    }

    fn driven_speed(&self) -> Fx {
        let is_gripping = self.touching.floor && !self.is_damaged() && !self.drift.is_on;
        if is_gripping && self.speed > LEAN_SPEED {
            self.speed - self.speed * LEAN_COST * self.steering.lean.abs()
        } else {
            self.speed
        }
    }
}
