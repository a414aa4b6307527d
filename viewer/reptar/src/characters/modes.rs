//! What a character does in each mode.

use cartwheel_reptar::animation::FrameEvents;

use super::{Habits, Mind, Mode};
use crate::animation::Motion;
use crate::body::BodyState;
use crate::cast::{character, id};
use crate::clock::{DT, SECOND};
use crate::maths::{ONE, QUARTER_TURN, Vector, turn_between};
use crate::scene::ObjectId;
use crate::world::{ActorId, FULL_HEALTH, Happening, World};

/// The difference in height beyond which a guard ignores the player.
const GUARDED_HEIGHT: i32 = 2800;
/// The doors through which a guard does not bite.
const SHIELDS: [u16; 2] = [843, 1177];
const SWAT: Vector = Vector::new(0, -1750, 2500);
/// How nearly straight ahead the player must be for a blocker to stand still.
const SQUARELY: i32 = 25;

impl World {
    pub(crate) fn think(&mut self, actor: ActorId) {
        match self[actor].mind.mode {
            Mode::Resume => self[actor].mind.mode = self[actor].mind.usual_mode,
            Mode::Perform { pause } => self.play_out(actor, pause),
            Mode::Leash => self.follow_on_leash(actor),
            Mode::Block => self.block(actor),
            Mode::Follow => self.pursue(actor),
            Mode::Lunge => self.lunge(actor),
            Mode::Bite => self.bite(actor),
            Mode::Posts => self.walk_posts(actor),
            Mode::Wait { since } => self.wait(actor, since),
            Mode::Idle => self.idle(actor),
            Mode::Dazed { left } => self.stay_dazed(actor, left),
            Mode::Prowl => self.prowl(actor),
            Mode::Dead => self.die(actor),
            Mode::Guard => self.keep_guard(actor),
            Mode::Fetch(toy) => self.run_for(actor, toy),
            Mode::BringBack => self.bring_back(actor),
        }
    }

    pub(super) fn target_of(&self, actor: ActorId) -> ObjectId {
        self[actor].mind.target.unwrap_or(self.body().object)
    }

    /// Heads for a place at the table's speed, or only turns to it.
    pub(super) fn head_for(&mut self, actor: ActorId, goal: Vector, moves: bool) {
        self[actor].mind.goal = goal;
        match moves {
            true => self[actor].body.speed = self.table_speed(actor),
            false => self.stop(actor),
        }
    }

    fn overlap_in_height(&self, actor: ActorId, other: ObjectId) -> bool {
        let [own, other] = [self.object_of(actor), other]
            .map(|id| self[id].first_box().shifted(self[id].position));
        own.min.y <= other.max.y && other.min.y <= own.max.y
    }

    /// The frame that decides on a bite still updates the body.
    fn drive_and_bite(&mut self, actor: ActorId, is_within_bite: bool) {
        self.drive(actor);
        let own = &mut self[actor];
        if is_within_bite && own.mind.habits.contains(Habits::BITES) && !own.body.state.is_aloft() {
            own.mind.mode = Mode::Bite;
        }
    }

    fn bite(&mut self, actor: ActorId) {
        self.perform(actor, Motion::BITE, ONE);
        if let Some(victim) = self[self.target_of(actor)].actor() {
            self.hurt(victim, self[actor].mind.bite);
        }
        self.tell(Happening::Bites(actor));
    }

    fn play_out(&mut self, actor: ActorId, mut pause: i32) {
        let Mind { health, full_health, .. } = self[actor].mind;
        if health <= 0 && full_health > 0 {
            self[actor].mind.mode = Mode::Dead;
            return;
        }
        let winces = self[actor].body.animator.raised(FrameEvents::HURT_WAIT);
        if winces && pause == 0 && self[self.object_of(actor)].id != id::CHUCKIE {
            pause = SECOND + SECOND * (self.random.draw() & 3);
        }
        pause = (pause - DT).max(0);
        self[actor].mind.mode = Mode::Perform { pause };
        if pause == 0 {
            self.drive(actor);
            if self[actor].body.has_played_out() && self[actor].mind.usual_mode != Mode::PERFORM {
                self.resume(actor);
            }
        }
    }

    fn die(&mut self, actor: ActorId) {
        match self[actor].character {
            character::LOBSTER | character::MR_FRIEND => {
                self.remove_trigger(self.object_of(actor));
                self.hide(self.object_of(actor));
                self.tell(Happening::Died(actor));
            }
            _ => {
                self[actor].mind.health = FULL_HEALTH;
                self.resume(actor);
            }
        }
    }

    fn pursue(&mut self, actor: ActorId) {
        let (position, target) = (self.position(actor), self.target_of(actor));
        let (goal, Mind { range, habits, .. }) = (self[target].position, &self[actor].mind);
        let (range, distance) = (*range, position.range_to(goal));
        let is_in_sight = self.scene.field.is_clear(position, goal);
        let lunges = habits.contains(Habits::LUNGES) && is_in_sight && distance < range;
        let is_touching = self[actor].body.contact.part.is_some_and(|part| part.object == target);
        let has_arrived = is_in_sight
            && distance < range / 2
            && (is_touching || self.overlap_in_height(actor, target));
        self[actor].mind.goal = goal;
        if lunges {
            self.face(actor, self.scene.trig.bearing(goal - position));
            self.perform(actor, Motion::LUNGE, ONE);
            self[actor].mind.mode = Mode::Lunge;
            self.tell(Happening::Lunges(actor));
        } else if has_arrived {
            self.stop(actor);
        } else if distance >= range / 2 {
            self[actor].body.speed =
                self.table_speed(actor) * if distance > 2 * range { 2 } else { 1 };
        }
        self.drive_and_bite(actor, has_arrived && !lunges);
    }

    fn lunge(&mut self, actor: ActorId) {
        self.drive(actor);
        if self[actor].body.has_played_out() {
            self.resume(actor);
        }
    }

    fn keep_guard(&mut self, actor: ActorId) {
        let (position, player) = (self.position(actor), self.position(self.player));
        let Mind { home, range, reach, habits, .. } = self[actor].mind;
        let is_near =
            player.range_to(home) < range && (player.y - position.y).abs() < GUARDED_HEIGHT;
        let goes_home = habits.contains(Habits::RETURNS_HOME) && position.range_to(home) >= reach;
        let (goal, moves) = match (is_near, goes_home) {
            (true, _) => (player, position.range_to(player) >= reach),
            (false, true) => (home, true),
            (false, false) => (player, false),
        };
        self.head_for(actor, goal, moves);
        let is_shielded = || {
            let shield =
                self.scene.first_met(position, player, |_, it, _| SHIELDS.contains(&it.template));
            shield.is_some() || !self.scene.field.is_clear(position, player)
        };
        let is_within_bite = is_near
            && !moves
            && self.overlap_in_height(actor, self.body().object)
            && !is_shielded();
        self.drive_and_bite(actor, is_within_bite);
    }

    fn prowl(&mut self, actor: ActorId) {
        let (position, target) = (self.position(actor), self.target_of(actor));
        let (own, prey) = (&self[actor], self[target].position);
        let distance = position.range_to(prey);
        let is_within_bite =
            distance <= 2 * own.body.depth() && self.overlap_in_height(actor, target);
        let post = self.post(own.mind.route.current).map(|post| post.position);
        let beat = post.unwrap_or(own.mind.home);
        let chases = distance < own.mind.range && position.range_to(beat) < 2 * own.mind.range;
        if is_within_bite || chases {
            self.head_for(actor, prey, !is_within_bite);
            self.drive_and_bite(actor, is_within_bite);
        } else if post.is_some() {
            self.walk_posts(actor);
        } else {
            self.head_for(actor, beat, position.range_to(beat) > own.mind.reach);
            self.drive(actor);
        }
    }

    fn idle(&mut self, actor: ActorId) {
        let Mind { home, range, habits, .. } = self[actor].mind;
        let goes_home = habits.contains(Habits::RETURNS_HOME)
            && self.position(actor).range_to(home) > range / 2;
        self.head_for(actor, if goes_home { home } else { self.position(self.player) }, goes_home);
        self.drive(actor);
    }

    fn stay_dazed(&mut self, actor: ActorId, left: i32) {
        self[actor].mind.mode = Mode::Dazed { left: left - DT };
        self.drive(actor);
        if left <= DT {
            self.resume(actor);
            self.tell(Happening::Woke(actor));
        }
    }

    fn follow_on_leash(&mut self, actor: ActorId) {
        let (position, target) = (self.position(actor), self.target_of(actor));
        let Mind { home, range, habits, mut goal, .. } = self[actor].mind;
        if self[target].position.range_to(home) < 2 * range {
            goal = self[target].position;
        } else if habits.contains(Habits::RETURNS_HOME) && position.range_to(home) > 2 * range {
            goal = home;
        }
        let is_level = goal != self[target].position || self.overlap_in_height(actor, target);
        self.head_for(actor, goal, position.range_to(goal) >= range / 2 || !is_level);
        self.drive(actor);
    }

    fn block(&mut self, actor: ActorId) {
        let (position, player) = (self.position(actor), self.position(self.player));
        let Mind { range, home_heading, .. } = self[actor].mind;
        let is_over =
            player.y + self.body().bounds.max.y < position.y + self[actor].body.bounds.min.y;
        let is_flung = self.body().state == BodyState::Launched;
        let bearing = turn_between(home_heading, self.scene.trig.bearing(player - position));
        if position.range_to(player) < range && !is_over && !is_flung {
            self.face(self.player, home_heading);
            self.body_mut().launch(SWAT);
            self.perform(actor, Motion::BITE, 3 * ONE / 4);
        } else {
            let sidesteps = bearing.abs() > SQUARELY;
            self.face(
                actor,
                home_heading + if sidesteps { bearing.signum() * QUARTER_TURN } else { 0 },
            );
            self.head_for(actor, position, sidesteps);
        }
        self.drive(actor);
        self.face(actor, home_heading);
    }
}
