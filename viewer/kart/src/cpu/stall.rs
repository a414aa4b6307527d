//! What a CPU tries, in turn, while a wall holds it.

use crate::math::Fx;

const STALLED_PACE: Fx = Fx::whole(3);
/// A stall is over this many ticks after the last slow touch.
const LATCH_TICKS: u8 = 10;
const PATIENCE: u16 = 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Stage {
    #[default]
    Normal,
    /// Turn towards the route's line.
    Turn,
    /// Make slowly for the previous node.
    BackUp,
    /// Make for the node that a recovery area names.
    AskArea,
    /// Be put back.
    GiveUp,
}

#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Stall {
    pub(crate) stage: Stage,
    latch: u8,
    ticks: u16,
    /// That of this stage. A reset leaves it at 0 until the first free tick.
    length: u16,
}

impl Stall {
    pub(crate) fn update(&mut self, is_blocked: bool, pace: Fx) {
        self.latch = if is_blocked && pace < STALLED_PACE {
            LATCH_TICKS
        } else {
            self.latch.saturating_sub(1)
        };
        if self.latch == 0 {
            *self = Self { length: PATIENCE, ..Self::default() };
            return;
        }
        self.ticks += 1;
        if self.ticks >= self.length {
            self.ticks = 0;
            (self.stage, self.length) = match self.stage {
                Stage::Normal => (Stage::Turn, 120),
                Stage::Turn => (Stage::BackUp, 180),
                Stage::BackUp => (Stage::AskArea, 180),
                Stage::AskArea | Stage::GiveUp => (Stage::GiveUp, 0),
            };
        }
    }
}
