//! When a CPU drifts.

use cartwheel_mkds::nkm::DriftHint;

use super::Driver;
use crate::course::Route;
use crate::kart::{Buttons, Kart, Side};
use crate::math::Fx;
use crate::random::Random;

/// The share of its top speed that it needs before it tries.
const TRYING_SPEED: Fx = Fx(2458);
const CHARGE_TICK: u16 = 40;
/// Coming out of a drift further than this from its target, in degrees, it hops straight.
const CORRECTED_ERROR: Fx = Fx::whole(50);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Drifting {
    No,
    Hop { side: Side, may_charge: bool },
    Holding { side: Side, may_charge: bool, ticks: u16 },
    Release,
    Correct(Side),
}

impl Drifting {
    pub(super) fn is_holding(self) -> bool {
        matches!(self, Self::Holding { .. })
    }
}

impl Driver {
    /// Acts on the hint of the node that it is leaving.
    pub(crate) fn take_hint(&mut self, kart: &Kart, route: &Route, random: &mut Random) {
        let (side, may_charge) = match route.nodes[self.line.node].hint {
            DriftHint::LeftWithMiniTurbo => (Side::Left, true),
            DriftHint::Left => (Side::Left, false),
            DriftHint::RightWithMiniTurbo => (Side::Right, true),
            DriftHint::Right => (Side::Right, false),
            DriftHint::End if self.drifting.is_holding() => {
                self.drifting = Drifting::Release;
                self.line.recentre(kart.position);
                return self.line.set_lane(self.line.lane >> 1);
            }
            _ => return,
        };
        if self.drifting == Drifting::No
            && random.fraction() <= self.skill.drift_chance
            && kart.pace >= kart.tuning.top.mul_round(TRYING_SPEED)
            && self.line.holds(kart.position)
        {
            self.drifting = Drifting::Hop { side, may_charge };
        }
    }

    pub(super) fn drift(&mut self, kart: &mut Kart, random: &mut Random) {
        let is_hopping = kart.drift.hop.is_some();
        match self.drifting {
            Drifting::No => {}
            Drifting::Hop { side, may_charge } => {
                self.buttons |= Buttons::HOP;
                self.drifting = Drifting::Holding { side, may_charge, ticks: 0 };
            }
            Drifting::Holding { side, may_charge, ticks } => {
                let ticks = ticks.saturating_add(1);
                self.buttons |= Buttons::HOP;
                if is_hopping {
                    kart.steering.side = Some(side);
                }
                if ticks == CHARGE_TICK
                    && may_charge
                    && random.fraction() <= self.skill.charge_chance
                {
                    kart.ready_mini_turbo();
                }
                self.line.leave_lane();
                let is_spoilt = kart.touching.is_blocked()
                    || kart.touching.kart
                    || kart.pace <= kart.least_drift_pace();
                self.drifting = if is_spoilt {
                    Drifting::No
                } else {
                    Drifting::Holding { side, may_charge, ticks }
                };
            }
            Drifting::Release if kart.touching.floor => self.release(kart),
            Drifting::Release => {}
            Drifting::Correct(side) if is_hopping => kart.steering.side = Some(side),
            Drifting::Correct(_) => self.drifting = Drifting::No,
        }
    }

    fn release(&mut self, kart: &mut Kart) {
        let nose = kart.body.forward;
        self.error = self.error_from(kart, nose);
        kart.end_drift();
        self.drifting = Drifting::No;
        if self.error > CORRECTED_ERROR {
            // The button is still down from the drift, so this press goes straight to the kart.
            kart.pad.fresh |= Buttons::HOP;
            self.drifting = Drifting::Correct(self.side_of_target(kart, nose));
        }
    }
}
