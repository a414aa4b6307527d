//! The circles round objects that the player sets off by coming near.

use super::{Event, Happening, World};
use crate::characters::Mode;
use crate::scene::{ObjectId, Role};

const TESTS_IN_A_FRAME: usize = 5;

/// What a trigger does, besides telling the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Response {
    /// Its object speaks, sounds, or thinks while the player is near.
    Usual,
    Nothing,
}

#[derive(Debug, Clone, Copy, Hash)]
struct Trigger {
    object: ObjectId,
    response: Response,
    is_entered: bool,
}

/// A ring that grows at its head.
#[derive(Debug, Default, Hash)]
pub(super) struct Triggers {
    list: Vec<Trigger>,
    cursor: usize,
}

impl World {
    pub(crate) fn add_trigger(&mut self, object: ObjectId, response: Response) {
        self.remove_trigger(object);
        self.triggers.list.insert(0, Trigger { object, response, is_entered: false });
    }

    pub(crate) fn remove_trigger(&mut self, object: ObjectId) {
        self.triggers.list.retain(|trigger| trigger.object != object);
    }

    /// The objects whose triggers the player is in.
    pub(crate) fn approached(&self) -> impl Iterator<Item = ObjectId> {
        self.triggers.list.iter().filter(|trigger| trigger.is_entered).map(|trigger| trigger.object)
    }

    /// Tests a few triggers, going on from where the last frame stopped.
    pub(super) fn test_triggers(&mut self) {
        for _ in 0..TESTS_IN_A_FRAME.min(self.triggers.list.len()) {
            let index = self.triggers.cursor % self.triggers.list.len();
            self.triggers.cursor = index + 1;
            let Trigger { object: id, response, is_entered } = self.triggers.list[index];
            let object = &self[id];
            let is_heard = object.speech_line.is_none() || object.room == self.room(self.player);
            let is_near = object.is_in_play()
                && self.range_to_player(object.position) < object.trigger_radius;
            let is_in = is_near && (is_entered || is_heard);
            self.triggers.list[index].is_entered = is_in;
            if is_in == is_entered {
                continue;
            }
            self.tell(if is_in { Happening::Approached(id) } else { Happening::Left(id) });
            match response {
                Response::Usual if is_in => self.wake(id),
                Response::Usual => self.let_sleep(id),
                Response::Nothing => {}
            }
        }
    }

    fn wake(&mut self, id: ObjectId) {
        self.events.extend(self[id].speech_line.map(Event::Say));
        match (self[id].role, &self[id].mechanism) {
            (Role::SoundToy, _) => self.sound(self[id].sound),
            (Role::Character(_) | Role::Breakable | Role::Stand, _) => self.schedule(id),
            (_, Some(mechanism)) if mechanism.runs_when_near() => self.schedule(id),
            _ => {}
        }
    }

    fn let_sleep(&mut self, id: ObjectId) {
        let stays_awake = match (self[id].actor(), &self[id].mechanism) {
            (Some(actor), _) => matches!(self[actor].mind.mode, Mode::Dazed { .. }),
            (_, Some(mechanism)) => mechanism.runs_when_far(),
            _ => false,
        };
        if !stays_awake {
            self.unschedule(id);
        }
    }

    /// Makes an object think each frame, before all that already do.
    pub(crate) fn schedule(&mut self, id: ObjectId) {
        if !self.schedule.contains(&id) {
            self.schedule.push(id);
        }
    }

    pub(crate) fn unschedule(&mut self, id: ObjectId) {
        self.schedule.retain(|&other| other != id);
    }

    /// Takes an object out of play.
    pub(crate) fn hide(&mut self, id: ObjectId) {
        if id == self.body().object {
            return;
        }
        self[id].room = None;
        self.unschedule(id);
        self.ground(id);
        self.aim.take_if(|aim| self.actors[usize::from(aim.0)].body.object == id);
        let triggers = self.triggers.list.iter_mut();
        triggers.filter(|it| it.object == id).for_each(|it| it.is_entered = false);
    }

    /// Puts an object back into play.
    pub(crate) fn show(&mut self, id: ObjectId) {
        self.scene.bring_into_play(id);
    }
}
