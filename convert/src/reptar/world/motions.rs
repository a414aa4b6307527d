//! Which animations each of a level's characters plays.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_core::Warnings;
use cartwheel_reptar::animation::Animations;
use cartwheel_reptar::clip::{Clip, Pose, root_scale};
use cartwheel_reptar::hierarchy::{Hierarchies, Hierarchy};
use cartwheel_reptar::stage::player_hierarchy;
use cartwheel_reptar::states::{Columns, STATES, StateFlags, StateTables};

use super::database::Database;
use crate::output::Output;

/// The state tables' file, in the executable's folder.
pub(super) const STATES_NAME: &str = "animation_states.json";
pub(super) const STAND: u8 = 0;

/// What a level's characters can do.
pub(super) struct Motions {
    level: u8,
    pub(super) animations: Option<Animations>,
    pub(super) tables: Option<StateTables>,
}

impl Motions {
    pub(super) fn load(database: Database, output: &mut Output) -> Self {
        let tables = StateTables::read(&database.disc.executable, &mut Warnings::new());
        let tables = output.warnings.salvage(tables, STATES_NAME);
        Self { level: database.number, animations: database.animations(output), tables }
    }

    fn columns(&self, character: u8, state: u8) -> Option<Columns> {
        // Level 12's own skeletons of Tommy and Spike keep their characters' tables.
        let character = if (self.level, character) == (12, 45) { 6 } else { character };
        self.tables.as_ref()?.table(character, self.level)?.columns(state)
    }

    /// The clip of a state, if the character has it and the level carries it.
    pub(super) fn clip(&self, character: u8, state: u8, rest: &Pose) -> Option<Clip> {
        let flags = self.tables.as_ref()?.flags(state);
        Clip::new(self.animations.as_ref()?, self.columns(character, state)?, flags, rest)
    }

    /// The clip of one animation alone, with its travel.
    pub(super) fn single(&self, id: u16, rest: &Pose) -> Option<Clip> {
        Clip::new(
            self.animations.as_ref()?,
            [Some(id), None, None, None],
            StateFlags::TRAVELS,
            rest,
        )
    }

    /// Each character's share of the animations that are in no state's clip, which levels' rules
    /// play. Nothing says whose they are, so each goes to all that map the most of its channels.
    pub(super) fn stateless(&self, hierarchies: &Hierarchies) -> BTreeMap<u8, Vec<u16>> {
        let mut shares = BTreeMap::<u8, Vec<u16>>::new();
        let Some(Animations { animations }) = &self.animations else { return shares };
        let characters = &hierarchies.characters;
        let rows = characters.keys().flat_map(|&character| {
            (0..STATES as u8).filter_map(move |state| self.columns(character, state))
        });
        let played = rows.filter(|row| row[0].is_none_or(|id| animations.contains_key(&id)));
        let played: BTreeSet<u16> = played.flatten().flatten().collect();
        for (&id, frames) in animations.iter().filter(|(id, _)| !played.contains(id)) {
            let keyed: BTreeSet<&u8> = frames.iter().flat_map(|it| it.rotations.keys()).collect();
            let fit = |it: &Hierarchy| it.channels.keys().filter(|it| keyed.contains(it)).count();
            let best = characters.values().map(fit).max();
            for (&character, _) in characters.iter().filter(|(_, it)| Some(fit(it)) == best) {
                shares.entry(character).or_default().push(id);
            }
        }
        shares
    }

    /// The first pose of standing.
    pub(super) fn standing(&self, character: u8) -> Pose {
        let clip = self.clip(character, STAND, &Pose::default());
        clip.map(|clip| clip.sample(0.0)).unwrap_or_default()
    }

    /// What a character's root keys are multiplied by.
    pub(super) fn root_scale(&self, character: u8, hierarchy: &Hierarchy) -> f32 {
        let is_player = u16::from(character) == player_hierarchy(self.level);
        if is_player { 1.0 } else { root_scale(hierarchy.feet()) }
    }
}
