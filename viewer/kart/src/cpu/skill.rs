//! How good each CPU is.

use crate::kart::Launch;
use crate::math::Fx;
use crate::random::Random;

/// How well CPUs drive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Level {
    /// They seldom drift, and earn no mini-turbo.
    Easy,
    /// The better half drift.
    Normal,
    /// Most drift and boost.
    Hard,
}

/// Chances out of 4096, by level and then by seat. Rivals read the first column.
const DRIFT: [[i32; 9]; 3] = [
    [2867, 2048, 1434, 819, 410, 0, 0, 0, 0],
    [4096, 3686, 3277, 2662, 2048, 1229, 410, 0, 0],
    [4096, 4096, 3686, 3277, 2662, 2048, 1638, 1229, 819],
];
const START_BOOST: [[i32; 9]; 3] = [
    [2867, 0, 0, 0, 0, 0, 0, 0, 0],
    [4096, 4096, 3686, 2048, 819, 0, 0, 0, 0],
    [4096, 4096, 4096, 4096, 3277, 2458, 1229, 0, 0],
];
const BURN_OUT: [[i32; 9]; 3] =
    [[0, 0, 0, 0, 0, 410, 1229, 2458, 2867], [0, 0, 0, 0, 0, 0, 0, 819, 1229], [0; 9]];
/// For rivals, and for the rest.
const CHARGE: [[i32; 2]; 3] = [[0, 0], [2867, 1638], [4096, 3277]];
const RIVALS: usize = 2;

/// The rank that a driver is meant to finish in, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Seat {
    pub(crate) number: usize,
    pub(crate) is_rival: bool,
}

impl Seat {
    /// Seats for so many CPUs, in their order. The first two are the rivals.
    pub(crate) fn deal(cpus: usize, random: &mut Random) -> Vec<Self> {
        let mut left: Vec<usize> = (1..=cpus).collect();
        let seat = |cpu| {
            let is_rival = cpu < RIVALS;
            // The bound is one short, so the last seat always goes to the last CPU.
            let pick = if is_rival || left.len() == 1 { 0 } else { random.below(left.len() - 1) };
            Self { number: left.remove(pick), is_rival }
        };
        (0..cpus).map(seat).collect()
    }
}

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Skill {
    pub(crate) seat: Seat,
    level: Level,
    pub(crate) drift_chance: Fx,
    pub(crate) charge_chance: Fx,
}

impl Skill {
    pub(crate) fn new(level: Level, seat: Seat) -> Self {
        let charge_chance = Fx(CHARGE[level as usize][usize::from(!seat.is_rival)]);
        Self { seat, level, drift_chance: chance(&DRIFT, level, seat), charge_chance }
    }

    pub(super) fn draw_launch(self, random: &mut Random) -> Launch {
        let draw = random.fraction();
        if draw < chance(&START_BOOST, self.level, self.seat) {
            Launch::Boost(
                self.level as usize + if self.seat.is_rival { 2 } else { random.below(3) },
            )
        } else if draw < chance(&BURN_OUT, self.level, self.seat) {
            Launch::BurnOut
        } else {
            Launch::Plain
        }
    }
}

fn chance(table: &[[i32; 9]; 3], level: Level, seat: Seat) -> Fx {
    Fx(table[level as usize][if seat.is_rival { 0 } else { seat.number }])
}
