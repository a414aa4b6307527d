//! How far round the race a kart is.

use crate::course::{Checkpoints, Sighting};
use crate::math::{Fx, Vector};

/// What each rank is put back by, in a cell that freezes the ranking.
const FROZEN_STEP: Fx = Fx(400);
const WRONG_WAY: Fx = Fx(-1394);

#[derive(Debug, Clone, Hash)]
pub(crate) struct Progress {
    pub(crate) at: Sighting,
    /// From 1. It is 0 behind the line on the grid.
    pub(crate) lap: i32,
    /// How many of the lap's keys have been passed.
    pub(crate) keys: usize,
    /// From 0 at the start to 1 at the finish.
    pub(crate) of_race: Fx,
}

impl Progress {
    /// A kart behind the line is at the end of lap 0.
    pub(crate) fn new(checkpoints: &Checkpoints, position: Vector) -> Self {
        let behind =
            checkpoints.locate(0, position).filter(|&at| checkpoints.progress(at) > Fx::HALF);
        Self {
            at: behind.unwrap_or(Sighting { cell: 0, through: Fx::ZERO }),
            lap: behind.is_none().into(),
            keys: if behind.is_some() { checkpoints.gates.len() } else { 0 },
            of_race: Fx::ZERO,
        }
    }

    pub(crate) fn update(
        &mut self,
        checkpoints: &Checkpoints,
        position: Vector,
        rank: usize,
        laps: u16,
    ) {
        if let Some(mut seen) = checkpoints.locate(self.at.cell, position) {
            if checkpoints.cells[seen.cell].freezes_ranking {
                seen.through = Fx::ONE - FROZEN_STEP.times(rank as i32);
            }
            if self.may_enter(checkpoints, checkpoints.progress(seen)) {
                self.enter(checkpoints, seen);
            }
        }
        let laps_done = Fx::whole(self.lap - 1) + checkpoints.progress(self.at);
        self.of_race = laps_done.mul_round(Fx::ONE / Fx::whole(laps.into()));
    }

    fn may_enter(&self, checkpoints: &Checkpoints, progress: Fx) -> bool {
        let gates = &checkpoints.gates;
        let backs_over_the_line =
            self.at.cell == 0 && gates.last().is_some_and(|&last| progress > last);
        progress <= gates.get(self.keys).copied().unwrap_or(Fx::ONE) || backs_over_the_line
    }

    fn enter(&mut self, checkpoints: &Checkpoints, seen: Sighting) {
        let (left, all_keys) =
            (std::mem::replace(&mut self.at, seen).cell, checkpoints.gates.len());
        if let Some(key) = checkpoints.cells[left].key.filter(|&key| key <= self.keys) {
            self.keys = key + 1;
        }
        if left != 0 && seen.cell == 0 && self.keys == all_keys {
            (self.lap, self.keys) = (self.lap + 1, 0);
        } else if left == 0 && seen.cell != 0 && checkpoints.cells[seen.cell].ends_lap() {
            (self.lap, self.keys) = (self.lap - 1, all_keys);
        }
    }

    pub(crate) fn faces_backwards(&self, checkpoints: &Checkpoints, forward: Vector) -> bool {
        checkpoints
            .cells
            .get(self.at.cell)
            .is_some_and(|cell| forward.dot_round(cell.direction()) < WRONG_WAY)
    }
}

/// A span of ticks as the game's clock shows it: whole seconds, and milliseconds.
pub fn clock_time(ticks: u32) -> (u32, u32) {
    let time = 4096 * u64::from(ticks) / 60;
    ((time >> 12) as u32, (((time & 4095) * 1000) >> 12) as u32)
}
