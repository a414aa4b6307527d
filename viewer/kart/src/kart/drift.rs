//! The hop, the drift and the mini-turbo.

use super::speed::Pedals;
use super::{Boost, Buttons, Cues, Kart, Side};
use crate::math::{Axes, Fx, Radians};

const HOP_SPEED: Fx = Fx(8610);
/// After this many ticks in the air, a drift can be armed with no hop.
const ARMING_TICKS: u32 = 5;
/// The share of its top speed that a kart needs to start a drift.
const DRIFT_SPEED: Fx = Fx(2253);
const FULL_SLIP: i32 = 11000;
const SLIP_GAIN: i32 = 375;
const SLIP_RELIEF: i32 = 200;
const LEAST_BONUS: i32 = 50;
const BONUS_DECAY: Fx = Fx(3891);
const BONUS_PER_PACE: i32 = 26;
const PRESS_COOLDOWN: u8 = 10;

/// How far a drift is from its mini-turbo.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Charge {
    /// There is no drift, or a wall has spoilt it.
    #[default]
    None,
    /// The tyres smoke.
    Smoke,
    /// The driver has steered out and in once.
    Blue,
    /// Twice: a mini-turbo fires when the drift ends.
    Ready,
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Drift {
    pub(crate) is_on: bool,
    /// During a hop, the body as it took off.
    pub(crate) hop: Option<Axes>,
    is_armed: bool,
    pub(crate) side: Option<Side>,
    /// The angle from the body round to the way it is driven. A right drift's is positive.
    pub(crate) slip: i32,
    /// Added to the rate of turn.
    pub(crate) bonus: i32,
    pub(crate) charge: Charge,
    /// An outward press has counted, so an inward one is due.
    has_countersteered: bool,
    cooldown: u8,
}

impl Drift {
    pub(super) fn swing_out(&mut self, side: Side) {
        let outward = -side.sign();
        let slip = self.slip * outward;
        self.slip = outward
            * match slip > FULL_SLIP {
                true => (slip - SLIP_RELIEF).max(FULL_SLIP),
                false => (slip + SLIP_GAIN).min(FULL_SLIP),
            };
    }

    pub(super) fn spoil_charge(&mut self) {
        (self.charge, self.has_countersteered) = (Charge::None, false);
    }
}

impl Kart {
    /// The side and the charge of its drift.
    pub fn drift(&self) -> Option<(Side, Charge)> {
        self.drift.side.filter(|_| self.drift.is_on).map(|side| (side, self.drift.charge))
    }

    pub(crate) fn least_drift_pace(&self) -> Fx {
        self.tuning.top * DRIFT_SPEED
    }

    pub(super) fn hop_and_drift(&mut self) {
        let (holds_hop, is_grounded) = (self.pad.held.contains(Buttons::HOP), self.touching.floor);
        self.choose_side(holds_hop);
        let side_in_air = self.drift.side;
        let mut landed = None;
        if is_grounded && !self.drift.is_on {
            landed = self.drift.hop.take();
            let is_poised = std::mem::take(&mut self.drift.is_armed) || landed.is_some();
            if is_poised
                && holds_hop
                && side_in_air.is_some()
                && self.pace > self.least_drift_pace()
            {
                (self.drift.is_on, self.drift.charge) = (true, Charge::Smoke);
                self.cues |= Cues::DRIFT;
            } else {
                self.drift.side = None;
            }
        }
        if !holds_hop
            || self.engine.pedals != Pedals::Accelerator
            || self.pace < self.tuning.top >> 1
            || self.touching.is_blocked()
        {
            self.end_drift();
        }
        if let Some((side, _)) = self.drift().filter(|_| is_grounded) {
            self.drift.swing_out(side);
            let bonus = self.drift.bonus;
            self.drift.bonus =
                if bonus <= LEAST_BONUS { LEAST_BONUS } else { BONUS_DECAY.of(bonus) };
            self.count_presses(side);
        }
        if let Some(take_off) = landed {
            self.keep_course_after_hop(take_off, side_in_air);
        } else if is_grounded && self.pad.fresh.contains(Buttons::HOP) {
            self.hop();
        }
        if is_grounded
            && !self.drift.is_on
            && self.drift.hop.is_none()
            && !self.steering.is_pivoting
        {
            let most = self.tuning.slip_return;
            self.drift.slip -= self.drift.slip.clamp(-most, most);
        }
    }

    fn choose_side(&mut self, holds_hop: bool) {
        let (drift, steered) = (&mut self.drift, self.steering.side);
        if drift.hop.is_some() {
            drift.side = drift.side.or(steered);
        } else if !holds_hop {
            drift.is_armed = false;
        } else if !drift.is_on && self.attitude.air_ticks >= ARMING_TICKS && steered.is_some() {
            (drift.is_armed, drift.side) = (true, steered);
        }
    }

    fn hop(&mut self) {
        self.vertical_speed += HOP_SPEED;
        self.spring.release();
        self.drift = Drift { hop: Some(self.body), slip: self.drift.slip, ..Drift::default() };
        self.cues |= Cues::HOP;
    }

    /// The body has turned in the air. Adding that to the slip keeps the kart on its line.
    fn keep_course_after_hop(&mut self, take_off: Axes, side: Option<Side>) {
        let now = self.body.forward.flattened(take_off.up).unit();
        let turned = Radians::between(take_off.forward, now).angle_units();
        let outward = -side.map_or(0, Side::sign) * if self.is_backing() { -1 } else { 1 };
        self.drift.slip = (self.drift.slip + turned * outward).clamp(-FULL_SLIP, FULL_SLIP);
        if self.drift.is_on {
            self.drift.bonus = self.pace.of(BONUS_PER_PACE);
        }
    }

    fn count_presses(&mut self, inward: Side) {
        let drift = &mut self.drift;
        drift.cooldown = drift.cooldown.saturating_sub(1);
        let due = if drift.has_countersteered { inward } else { inward.opposite() };
        if drift.cooldown > 0 || !self.pad.fresh.contains(due.button()) {
            return;
        }
        (drift.cooldown, drift.has_countersteered) = (PRESS_COOLDOWN, !drift.has_countersteered);
        match drift.charge {
            _ if due != inward => {}
            Charge::Smoke => (drift.charge, self.cues) = (Charge::Blue, self.cues | Cues::BLUE),
            Charge::Blue => self.ready_mini_turbo(),
            Charge::None | Charge::Ready => {}
        }
    }

    pub(crate) fn ready_mini_turbo(&mut self) {
        if self.drift.is_on {
            self.drift.charge = Charge::Ready;
            self.cues |= Cues::RED;
        }
    }

    pub(crate) fn end_drift(&mut self) {
        if !self.drift.is_on {
            return;
        }
        if self.drift.charge == Charge::Ready && self.fall().is_none() {
            self.boost(Boost::MiniTurbo);
            self.cues |= Cues::MINI_TURBO;
        }
        self.cancel_drift();
    }

    /// Ends a hop or a drift, with no reward.
    pub(super) fn cancel_drift(&mut self) {
        self.drift = Drift { slip: self.drift.slip, ..Drift::default() };
        self.cues |= Cues::DRIFT_END;
    }
}
