//! The common steps of which levels' rules are made.

use cartwheel_reptar::placement::PlacedSound;

use super::{ActorId, Event, FULL_HEALTH, Happening, Order, Outcome, World};
use crate::characters::{Habits, Mode};
use crate::clock::{BLANKS, SECOND};
use crate::levels::progress_slot;
use crate::maths::Vector;
use crate::scene::ObjectId;
use crate::shared::Shared;

/// How long the health and the bars stay on the HUD.
pub(crate) const READOUT_TIME: i32 = 5 * SECOND;

impl World {
    pub(crate) fn sound(&mut self, effect: u16) {
        self.events.push(Event::Sound(effect));
    }

    pub(crate) fn song(&mut self, song: u8) {
        self.events.push(Event::Song(song));
    }

    pub(crate) fn say(&mut self, line: u16) {
        self.events.push(Event::Say(line));
    }

    pub(crate) fn say_one_of(&mut self, lines: &[u16]) {
        self.events.extend(self.random.pick(lines).map(Event::Say));
    }

    /// Says a line from one of the executable's lists.
    pub(crate) fn say_from(&mut self, list: &str) {
        let tables = self.tables.clone();
        self.say_one_of(tables.lines(list));
    }

    /// Says a line from a list, and returns a pause of `least` and a random multiple of `step`.
    pub(crate) fn remark(&mut self, list: &str, least: i32, step: i32) -> i32 {
        self.say_from(list);
        if step == 0 { least } else { least + step * self.random.draw() }
    }

    /// Adds a sound that goes on at a place, within its near and far limits.
    pub(crate) fn add_looping_sound(
        &mut self,
        sound: u8,
        at: Vector,
        [near, far]: [i32; 2],
        volume: u16,
    ) {
        let added =
            PlacedSound { sound, position: at.to_array(), near, far, volume, ..Default::default() };
        self.looping_sounds =
            Shared::new(self.looping_sounds.iter().cloned().chain([added]).collect());
    }

    /// Hides those of these objects that the level has.
    pub(crate) fn hide_all(&mut self, ids: &[u16]) {
        for id in self.scene.select(|object| ids.contains(&object.id)) {
            self.hide(id);
        }
    }

    pub(crate) fn show_all(&mut self, ids: &[u16]) {
        for id in self.scene.select(|object| ids.contains(&object.id)) {
            self.show(id);
        }
    }

    /// Stops drawing objects, or draws them again. They stay in play.
    pub(crate) fn draw_all(&mut self, ids: &[u16], is_drawn: bool) {
        for id in self.scene.select(|object| ids.contains(&object.id)) {
            self[id].is_drawn = is_drawn;
        }
    }

    /// Throws sparks from an object, every so often while it is called in each frame.
    pub(crate) fn sparkle(&mut self, id: ObjectId) {
        const BETWEEN_SPARKS: u32 = 12 * BLANKS;
        if self.blanks.is_multiple_of(BETWEEN_SPARKS) {
            self.events.push(Event::Sparks(self.scene.point_of(id, self[id].first_box().center())));
        }
    }

    pub(crate) fn play_cinematic(&mut self, number: u8) {
        self.order(Order::Cinematic(number));
    }

    /// Plays a last cinematic, and wins.
    pub(crate) fn win_with(&mut self, cinematic: u8) {
        self.play_cinematic(cinematic);
        self.order(Order::Finish(Outcome::Won));
    }

    /// Wins, before anything else that is waiting can happen.
    pub(crate) fn win(&mut self) {
        self.orders.push_front(Order::Finish(Outcome::Won));
    }

    pub(crate) fn lose_with(&mut self, cinematic: u8) {
        self.play_cinematic(cinematic);
        self.order(Order::Finish(Outcome::Lost));
    }

    pub(crate) fn record_as_played(&mut self) {
        self.progress.played.insert(progress_slot(self.level));
    }

    /// Whether the level has been won before, in a game that keeps count.
    pub(crate) fn is_replay(&self) -> bool {
        self.progress.has_won(self.level) && !self.is_activity
    }

    pub(crate) fn start_timer(&mut self, seconds: i32) {
        self.timer = Some(seconds * SECOND);
    }

    /// Posts damage, which lands at the frame's end.
    pub(crate) fn hurt(&mut self, actor: ActorId, amount: i32) {
        if amount != 0 && self.tuning.takes_damage {
            self.order(Order::Damage(actor, amount));
        }
    }

    pub(crate) fn take_damage(&mut self, actor: ActorId, amount: i32) {
        if actor != self.player {
            let mind = &mut self[actor].mind;
            if mind.habits.contains(Habits::UNHURT) {
                return;
            }
            mind.health = (mind.health - amount).max(0);
        } else if self.body().support.is_some() || self.is_crying {
            return;
        } else {
            self.heal(-amount);
        }
        self.tell(Happening::Hurt(actor));
    }

    pub(crate) fn heal(&mut self, amount: i32) {
        self.health = (self.health + amount).clamp(0, FULL_HEALTH);
        self.health_shown = READOUT_TIME;
        if self.health == 0 {
            self.cry();
        }
    }

    /// Costs the player a try, unless he is already losing one.
    pub(crate) fn cry(&mut self) {
        if !std::mem::replace(&mut self.is_crying, true) {
            self.order(Order::Cry);
        }
    }

    /// Makes the player's place the one that he comes back to.
    pub(crate) fn mark(&mut self) {
        self.mark_at(self.position(self.player), self.heading(self.player));
    }

    pub(crate) fn mark_at(&mut self, position: Vector, heading: i32) {
        self.respawn_point = Some((position, heading.into()));
    }

    pub(crate) fn respawn(&mut self) {
        self.respawn_with(&[]);
    }

    /// Takes the player back to his mark, and others by the same move.
    pub(crate) fn respawn_with(&mut self, others: &[ActorId]) {
        let Some((point, angles)) = self.respawn_point else { return };
        let shift = point - self.position(self.player);
        for &actor in others.iter().chain(&[self.player]) {
            if self.place(actor, self.position(actor) + shift) || self.place(actor, point) {
                self.face(actor, angles.yaw);
                self.settle(actor);
            }
        }
    }

    /// Hands the pad to another character. The old body idles where it is.
    pub(crate) fn become_player(&mut self, actor: ActorId) {
        let old = self.player;
        if actor == old {
            return;
        }
        self.empty_hands(old);
        (self.player, self.aim, self.camera_is_stale) = (actor, None, true);
        for (actor, is_player) in [(old, false), (actor, true)] {
            let (id, heading) = (self.object_of(actor), self.heading(actor));
            let body = &mut self[actor].body;
            (body.is_player, body.is_frozen, body.speed) = (is_player, false, 0);
            (body.manners, body.wanted_heading) = (Default::default(), heading);
            body.stand();
            self.unschedule(id);
        }
        self.show(self.object_of(actor));
        if !self.place(actor, self.position(actor)) {
            self.place(actor, self.position(old));
        }
        self.set_mode(old, Mode::Idle);
    }
}
