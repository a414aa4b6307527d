//! The animations that one character has.

use std::collections::BTreeMap;

use cartwheel_reptar::animation::{Animations, Frame};
use cartwheel_reptar::states::{Columns, STATES, StateFlags, StateTables};

use super::Motion;
use crate::shared::Shared;

/// A frame of an animation, by the animation's id.
pub(super) type FrameId = (u16, usize);

#[derive(Debug, Clone, Hash)]
pub(crate) struct Repertoire {
    animations: Shared<Animations>,
    states: Shared<StateTables>,
    usual: Shared<Vec<Columns>>,
    /// What the level has put in place of the usual.
    overrides: BTreeMap<Motion, Columns>,
}

impl Repertoire {
    pub(crate) fn new(
        animations: Shared<Animations>,
        states: Shared<StateTables>,
        character: u8,
        level: u8,
    ) -> Self {
        let table = states.table(character, level);
        let columns = |state| table.and_then(|table| table.columns(state)).unwrap_or_default();
        let usual = (0..STATES as u8).map(|state| present(&animations, columns(state))).collect();
        Self { animations, states, usual: Shared::new(usual), overrides: BTreeMap::new() }
    }

    /// Plays other animations for a motion, if the level has them.
    pub(crate) fn replace(&mut self, motion: Motion, ids: [u16; 4]) {
        let columns = present(&self.animations, ids.map(Some));
        if columns[0].is_some() {
            self.overrides.insert(motion, columns);
        }
    }

    /// The four animations from an id, as the columns of one motion. They take their usual order,
    /// but that one which moves the root leads.
    pub(crate) fn group(&self, first: u16) -> [u16; 4] {
        let mut ids = [2, 3, 1, 0].map(|step| first + step);
        let moves_root = |&id: &u16| self.animation(id).iter().any(|it| !it.root_keys.is_empty());
        let leader = ids.iter().position(moves_root).unwrap_or(0);
        ids.swap(0, leader);
        ids
    }

    /// Of some groups that the level has, the one whose parts turn the slowest.
    pub(crate) fn calmest(&self, groups: impl Iterator<Item = [u16; 4]>) -> Option<[u16; 4]> {
        let turn = |pair: &[Frame]| -> u64 {
            let keys = pair[0].rotations.values().zip(pair[1].rotations.values());
            keys.flat_map(|(from, to)| from.0.into_iter().zip(to.0))
                .map(|(from, to)| u64::from(from.0.abs_diff(to.0)))
                .sum()
        };
        let pace = |id: u16| {
            let time: u64 = self.animation(id).iter().map(|it| u64::from(it.duration)).sum();
            self.animation(id).windows(2).map(turn).sum::<u64>() / time.max(1)
        };
        let present = groups.filter(|ids| !self.animation(ids[0]).is_empty());
        present.min_by_key(|ids| ids.map(pace).iter().sum::<u64>())
    }

    fn animation(&self, id: u16) -> &[Frame] {
        self.animations.animations.get(&id).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn restore(&mut self) {
        self.overrides.clear();
    }

    pub(super) fn columns(&self, motion: Motion) -> Columns {
        let usual = || self.usual.get(usize::from(motion.0));
        self.overrides.get(&motion).or_else(usual).copied().unwrap_or_default()
    }

    pub(super) fn flags(&self, motion: Motion) -> StateFlags {
        self.states.flags(motion.0)
    }

    pub(super) fn next(&self, motion: Motion) -> Option<Motion> {
        self.states.states.get(usize::from(motion.0))?.next.map(Motion)
    }

    /// The frames of one of a motion's columns.
    pub(super) fn frames(&self, motion: Motion, column: usize) -> &[Frame] {
        self.columns(motion)[column].map_or(&[], |id| self.animation(id))
    }

    /// A column's frame with this number, or its last if it is shorter.
    pub(super) fn frame_id(&self, motion: Motion, column: usize, number: usize) -> Option<FrameId> {
        let last = self.frames(motion, column).len().checked_sub(1)?;
        Some((self.columns(motion)[column]?, number.min(last)))
    }

    pub(super) fn frame(&self, (id, number): FrameId) -> &Frame {
        &self.animations.animations[&id][number]
    }
}

/// A table may name animations that a level does not carry.
fn present(animations: &Animations, columns: Columns) -> Columns {
    let is_there = |id: &u16| animations.animations.get(id).is_some_and(|it| !it.is_empty());
    columns.map(|id| id.filter(is_there))
}
