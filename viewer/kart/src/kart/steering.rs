//! Steering on the ground and in the air, and the pivot.

use super::speed::Pedals;
use super::{Buttons, Kart, Side};
use crate::math::Fx;

/// Below this speed a kart turns less.
const FULL_LOCK_SPEED: Fx = Fx::whole(2);
/// What the rate of turn loses at the limit.
const UNDERSTEER: i32 = 150;
const HOP_TURN: i32 = 360;
const AIR_TURN: i32 = 50;
const NOSE_DOWN: i32 = 150;
const NOSE_UP: i32 = 300;
pub(super) const MOST_PITCH: i32 = 5500;
const LEAN_GAIN: Fx = Fx(1638);
const LEAN_DECAY: Fx = Fx(3690);
const KICK_DECAY: Fx = Fx(3686);
const TURN_EASING: Fx = Fx(1638);
const PIVOT_PACE: Fx = Fx(6144);
const PIVOT_TURN: i32 = 500;

/// Rates are in angle units a tick.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Steering {
    /// The way it is steered in this tick, by the pad or by a CPU.
    pub(crate) side: Option<Side>,
    pub(crate) goal: i32,
    pub(crate) rate: i32,
    /// The spin that a wall gave it.
    pub(crate) kick: i32,
    /// How long it has been steered, from −1 to 1. It costs speed.
    pub(crate) lean: Fx,
    pub(crate) is_pivoting: bool,
}

impl Kart {
    /// The way it is steered.
    pub fn steered(&self) -> Option<Side> {
        self.steering.side
    }

    pub(super) fn pivot(&mut self) {
        self.steering.is_pivoting =
            self.engine.pedals == Pedals::Both && self.pace < PIVOT_PACE && !self.drift.is_on;
        if let Some(side) = self.pad.held.side()
            && self.steering.is_pivoting
            && self.touching.floor
        {
            self.yaw.turn(PIVOT_TURN * side.sign());
            self.drift.swing_out(side);
        }
    }

    pub(super) fn is_backing(&self) -> bool {
        let is_sliding = self.drift.is_on || self.drift.hop.is_some();
        self.speed.is_negative() && (self.pad.held.contains(Buttons::BRAKE) || !is_sliding)
    }

    pub(super) fn steer(&mut self) {
        let held = self.pad.held.side();
        self.steering.side = held.or(self.steering.side);
        if held.is_none() {
            let lean = self.steering.lean * LEAN_DECAY;
            self.steering.lean = if lean.abs() < Fx(123) { Fx::ZERO } else { lean };
        }
        if self.drift.hop.is_some() && self.spring.is_bouncing {
            return self.twist_in_hop();
        }
        if !self.touching.floor {
            self.steer_in_air(held);
        } else if let Some(side) = held {
            self.steer_on_ground(side);
        }
        if let Some((side, _)) = self.drift()
            && self.steering.side.is_none()
        {
            self.steering.goal = side.sign() * ((self.tuning.drift_turn + self.drift.bonus) >> 1);
        }
    }

    fn twist_in_hop(&mut self) {
        let turn =
            self.drift.side.map_or(0, Side::sign) * HOP_TURN * if self.is_cpu { 2 } else { 1 };
        let is_reversed = self.is_backing() && !self.steering.is_pivoting;
        self.yaw.turn(if is_reversed { -turn } else { turn });
    }

    fn steer_in_air(&mut self, held: Option<Side>) {
        if !self.drift.is_on {
            self.steering.goal = AIR_TURN * held.map_or(0, Side::sign);
        }
        if self.pad.held.contains(Buttons::UP) {
            self.attitude.tip(NOSE_DOWN);
        } else if self.pad.held.contains(Buttons::DOWN) {
            self.attitude.tip(-NOSE_UP);
        }
    }

    fn steer_on_ground(&mut self, side: Side) {
        let lean = self.steering.lean + LEAN_GAIN.times(side.sign());
        self.steering.lean = lean.clamp(-Fx::ONE, Fx::ONE);
        if self.pace == Fx::ZERO || self.steering.is_pivoting {
            return;
        }
        let rate = match self.drift() {
            Some((inward, _)) if inward == side => self.tuning.drift_turn + self.drift.bonus,
            Some(_) => -self.drift.bonus,
            None => {
                let (turn, speed) = (self.tuning.turn, self.speed.abs());
                let base = if speed < FULL_LOCK_SPEED {
                    turn.wrapping_add((speed >> 1).of(turn)) >> 1
                } else {
                    turn
                };
                let way = if self.is_backing() { -1 } else { 1 };
                (way * base).wrapping_sub(self.engine.ratio.of(UNDERSTEER * way))
            }
        };
        self.steering.goal = rate.wrapping_mul(side.sign());
    }

    pub(super) fn apply_yaw(&mut self) {
        let steering = &mut self.steering;
        steering.kick = KICK_DECAY.of(steering.kick);
        if steering.kick.abs() < 20 {
            steering.kick = 0;
        }
        if steering.goal == 0 && steering.rate.abs() < 5 {
            steering.rate = 0;
        } else {
            steering.rate += Fx(steering.goal.wrapping_sub(steering.rate)).mul_round(TURN_EASING).0;
        }
        self.yaw.turn(steering.kick);
        self.yaw.turn(steering.rate);
    }
}
