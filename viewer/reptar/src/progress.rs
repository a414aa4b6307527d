//! What lasts from level to level, and so what a save holds.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::levels::progress_slot;
use crate::random::Random;

pub(crate) const PIECES: u8 = 12;
pub(crate) const BARS_FOR_A_PIECE: u32 = 15;

/// A game's progress. The default is a new game.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Progress {
    /// Whether the hub's first cinematic has been shown.
    pub has_begun: bool,
    /// The levels that have been played to an end.
    pub played: BTreeSet<u8>,
    /// The levels that have been won. Golf counts as level 8.
    pub completed: BTreeSet<u8>,
    /// The puzzle's pieces that have been earned, from 0 to 11.
    pub pieces: BTreeSet<u8>,
    /// Those that are in their places on the board.
    pub placed_pieces: BTreeSet<u8>,
    /// The numbers of the Reptar bars that have been found in each level.
    pub bars_found: BTreeMap<u8, BTreeSet<u16>>,
    /// How many bars have been given as prizes.
    pub bars_won: u32,
    /// How many have been spent on pieces.
    pub bars_spent: u32,
    /// Whether Mirrorland has been started, which unlocks the hard levels.
    pub has_entered_mirror: bool,
    /// Whether the last level has been reached, so that the board leads to it.
    pub has_reached_reptar: bool,
}

impl Progress {
    /// The bars in hand.
    pub fn unspent_bars(&self) -> u32 {
        let found = self.bars_found.values().map(|bars| bars.len() as u32).sum::<u32>();
        found.saturating_add(self.bars_won).saturating_sub(self.bars_spent)
    }

    /// Whether a level has been won. A hole of golf has been if the whole course has.
    pub fn has_won(&self, level: u8) -> bool {
        self.completed.contains(&progress_slot(level))
    }

    pub(crate) fn has_every_piece(&self) -> bool {
        (0..PIECES).all(|piece| self.pieces.contains(&piece))
    }

    /// Earns a random piece of those that are left, if any is.
    pub(crate) fn earn_piece(&mut self, random: &mut Random) -> bool {
        let is_any_left = !self.has_every_piece();
        while is_any_left && !self.pieces.insert(random.draw() as u8 % PIECES) {}
        is_any_left
    }

    /// Spends bars on a piece, if there are enough.
    pub(crate) fn buy_piece(&mut self, random: &mut Random) -> bool {
        let buys = self.unspent_bars() >= BARS_FOR_A_PIECE && self.earn_piece(random);
        if buys {
            self.bars_spent += BARS_FOR_A_PIECE;
        }
        buys
    }
}
