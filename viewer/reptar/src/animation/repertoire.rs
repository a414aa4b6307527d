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
        let id = self.columns(motion)[column];
        id.and_then(|id| self.animations.animations.get(&id)).map_or(&[], Vec::as_slice)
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
