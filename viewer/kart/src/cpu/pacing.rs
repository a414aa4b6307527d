//! How fast a CPU lets itself go, so that the field keeps its order and its gaps.

use cartwheel_mkds::tables::CpuPace;

use super::{Drifting, Driver, Stage, View};
use crate::kart::Kart;
use crate::math::Fx;

const FASTEST: Fx = Fx::whole(10);
const BACKING_UP: Fx = Fx::whole(3);
/// Above this heading error, in degrees, it slows for the corner.
const CORNER_ERROR: Fx = Fx::whole(5);
const RECOVERY: Fx = Fx(4301);
const OUT_OF_PLACE: Fx = Fx(3686);
const TOO_FAR_AHEAD: Fx = Fx(3973);
const TOO_CLOSE: Fx = Fx(4014);
/// A lap of this length, in units, makes a whole race's distance 1.
const USUAL_LENGTH: i32 = 15000;
/// The distance by which the field has spread out.
const SPREAD_DISTANCE: Fx = Fx(1230);
/// The distance from which the two rivals may swap seats.
const SWAP_DISTANCE: Fx = Fx(655);

/// How far behind the first CPU each should be, by its rank among CPUs.
fn gaps(cpus: usize) -> &'static [i32] {
    match cpus {
        ..=2 => &[0, 819],
        3 => &[0, 492, 1024],
        4 => &[0, 410, 901, 1434],
        5 | 6 => &[0, 410, 819, 1229, 1843, 2458],
        7 => &[0, 410, 696, 1024, 1638, 2253, 2867],
        _ => &[0, 410, 696, 1024, 1434, 2048, 2662, 3277],
    }
}

/// A CPU, as it was when the standings were last taken.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Standing {
    pub(crate) distance: Fx,
    pub(crate) allowed: Fx,
}

/// The race as CPUs see it. It is refreshed on every eighth tick.
#[derive(Debug, Clone, Hash)]
pub(crate) struct Standings {
    extra_speed: Fx,
    gap_scale: Fx,
    lowest_speed: Fx,
    length_scale: Fx,
    /// In order of rank.
    pub(crate) cpus: Vec<Standing>,
    /// The leader's distance.
    pub(crate) lead: Fx,
    /// The player's, until it finishes.
    pub(crate) human: Option<Fx>,
}

impl Standings {
    pub(crate) fn new(pace: &CpuPace, lap_length: Fx) -> Self {
        Self {
            extra_speed: pace.extra_speed.into(),
            gap_scale: Fx::from(pace.gap_scale) / Fx::whole(3),
            lowest_speed: pace.lowest_speed.into(),
            length_scale: Fx(lap_length.0 / USUAL_LENGTH),
            cpus: Vec::new(),
            lead: Fx::ZERO,
            human: None,
        }
    }

    pub(crate) fn distance(&self, race_progress: Fx) -> Fx {
        race_progress.mul_round(self.length_scale)
    }

    /// Whether a first rival at this rank and distance yields its seat to the second.
    pub(crate) fn rivals_swap(first: (usize, Fx), second_rank: usize) -> bool {
        first.0 >= 4 && first.1 >= SWAP_DISTANCE && second_rank <= 3
    }

    fn spread(&self) -> Fx {
        if self.lead.is_negative() {
            Fx::ZERO
        } else {
            (self.lead / SPREAD_DISTANCE).clamp(Fx(410), Fx::ONE)
        }
    }

    fn gap(&self, rank: usize, has_finished: bool) -> Fx {
        Fx(gaps(if has_finished { 8 } else { self.cpus.len() })[rank - 1]) * self.gap_scale
    }

    /// What the CPU of this `rank` among CPUs, from 1, should do.
    fn advise(&self, rank: usize, seat: usize, has_finished: bool) -> Advice {
        let own = self.cpus[rank - 1].distance;
        let slow_if = |condition: bool, factor| {
            if condition { Advice::Slow(factor) } else { Advice::Hasten(Fx::ZERO) }
        };
        if self.cpus.len() == 1 {
            // How far is too far is not known. This is the gap between two CPUs.
            let is_far = self.human.is_some_and(|human| own - human > self.gap(2, false));
            return slow_if(is_far, TOO_FAR_AHEAD);
        }
        let wanted = if seat > 2 && rank > 2 { rank } else { seat };
        if rank != wanted {
            return slow_if(rank < wanted, OUT_OF_PLACE);
        }
        if rank == 1 {
            let fourth = self.cpus.len().min(4);
            let lead = own - self.cpus[fourth - 1].distance;
            return slow_if(lead > self.gap(fourth, has_finished), TOO_FAR_AHEAD);
        }
        let gap = self.gap(rank, has_finished) * self.spread();
        let (lag, ahead) = (self.cpus[0].distance - own - gap, self.cpus[rank - 2]);
        if lag.is_positive() {
            return Advice::Hasten(lag.times(3));
        }
        slow_if(
            ahead.distance - own < gap && ahead.allowed > self.lowest_speed * Fx(3280),
            TOO_CLOSE,
        )
    }
}

enum Advice {
    /// By this factor.
    Slow(Fx),
    /// By this much more than it recovers anyway.
    Hasten(Fx),
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Pacing {
    pub(crate) pace: Fx,
    /// What the heading error allows. It goes stale during a drift.
    pub(crate) corner: Fx,
    pub(crate) allowed: Fx,
    /// Among CPUs, from 1.
    pub(crate) rank: Option<usize>,
    pub(crate) has_finished: bool,
}

impl Pacing {
    pub(super) fn new(top: Fx) -> Self {
        Self { pace: top, corner: Fx::ZERO, allowed: top, rank: None, has_finished: false }
    }
}

impl Driver {
    pub(crate) fn keep_pace(&mut self, kart: &mut Kart, view: View) {
        if view.is_slot_tick {
            self.choose_pace(kart.engine.goal, view.standings);
        }
        if !kart.is_damaged() && !kart.is_boosting() && kart.engine.jump_limit.is_none() {
            kart.engine.goal = self.pacing.allowed;
        }
    }

    pub(crate) fn choose_pace(&mut self, goal: Fx, standings: &Standings) {
        let extra = standings.extra_speed >> u32::from(standings.cpus.len() == 1);
        let mut most = if self.stall.stage == Stage::BackUp {
            BACKING_UP
        } else {
            (goal + extra).min(FASTEST)
        };
        let pacing = &mut self.pacing;
        if self.drifting == Drifting::No {
            pacing.corner = most;
            if self.error > CORNER_ERROR {
                let sharpness = ((self.error - CORNER_ERROR) * Fx(91)).min(Fx::ONE);
                pacing.corner = (Fx::ONE - sharpness * Fx(1640)) * FASTEST;
            }
            let advice = pacing
                .rank
                .map(|rank| standings.advise(rank, self.skill.seat.number, pacing.has_finished));
            pacing.pace = match advice.unwrap_or(Advice::Hasten(Fx::ZERO)) {
                Advice::Slow(factor) => (pacing.pace * factor).max(standings.lowest_speed),
                Advice::Hasten(gain) => ((pacing.pace + gain) * RECOVERY).min(most),
            };
            most = pacing.pace;
        }
        pacing.allowed = most.min(pacing.corner).min(FASTEST);
    }
}
