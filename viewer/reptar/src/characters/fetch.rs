//! Fetching a thrown toy.

use super::Mode;
use crate::scene::ObjectId;
use crate::world::{ActorId, World};

const EAGER: i32 = 4;
const CONTENT: i32 = 2;
/// The toy that he runs after, but never picks up.
const TOO_BIG: u16 = 716;
/// The rooms in which he gives up.
const OUT_OF_BOUNDS: [usize; 2] = [35, 36];

impl World {
    /// Sends a dog after a toy, if he is attending to the player.
    pub(crate) fn fetch(&mut self, actor: ActorId, toy: ObjectId) {
        let player = self.body().origin;
        let mind = &mut self[actor].mind;
        if mind.mode == Mode::Leash && mind.goal == player {
            (mind.mode, mind.speed_index) = (Mode::Fetch(toy), EAGER);
        }
    }

    pub(super) fn run_for(&mut self, actor: ActorId, toy: ObjectId) {
        let goal = self[toy].position;
        let reach = self[actor].mind.reach.max(self[actor].body.depth() + self[toy].size + 256);
        let has_arrived = self.position(actor).range_to(goal) <= reach;
        self.head_for(actor, goal, !has_arrived);
        self.drive(actor);
        if !self[toy].is_in_play()
            || self.is_thwarted(actor)
            || (has_arrived && self[toy].template == TOO_BIG)
        {
            self.stop_fetching(actor);
        } else if has_arrived {
            self.give(actor, toy);
            self[actor].mind.mode = Mode::BringBack;
        }
    }

    pub(super) fn bring_back(&mut self, actor: ActorId) {
        let player = self.position(self.player);
        self.head_for(actor, player, true);
        self.drive(actor);
        if self.position(actor).range_to(player) < self[actor].mind.range / 2
            || self.is_thwarted(actor)
        {
            self.stop_fetching(actor);
        }
    }

    /// It takes a held step to give up. The first frame of any run does not move either.
    fn is_thwarted(&self, actor: ActorId) -> bool {
        self[actor].body.was_held
            || self.room(actor).is_some_and(|room| OUT_OF_BOUNDS.contains(&room))
    }

    fn stop_fetching(&mut self, actor: ActorId) {
        self.put_down(actor);
        self[actor].mind.speed_index = CONTENT;
        self.resume(actor);
    }
}
