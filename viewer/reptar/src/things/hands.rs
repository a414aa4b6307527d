//! Touching, using, picking up, carrying, putting down and throwing.

use cartwheel_reptar::animation::FrameEvents;

use super::{Path, Throw};
use crate::animation::{Limb, Motion};
use crate::body::{BodyState, Load};
use crate::cast::character;
use crate::clock::SECOND;
use crate::maths::{ONE, QUARTER_TURN, Vector, turn_between};
use crate::pad::{ACTION, GRAB};
use crate::scene::{ObjectId, Role, Use};
use crate::world::{ActorId, Event, Happening, Order, World};

/// How far beyond his box the player reaches.
const ARMS_LENGTH: i32 = 1800;
/// The templates that only Action uses, and not Grab.
const NOT_GRABBED: [u16; 3] = [15, 732, 733];
const THROW_SPEED: i32 = 2 * ONE;
const DROP_SPEED: i32 = 10;
/// How much further ahead Spike puts things.
const SPIKES_REACH: i32 = 1024;
/// The distance within which a pie is thrown gently.
const NEAR_TARGET: i32 = 13000;
const HEALING: i32 = 10;

impl World {
    /// The object that the player's hands would go to.
    pub(crate) fn touched(&self) -> Option<ObjectId> {
        let (body, position, heading) =
            (self.body(), self.position(self.player), self.heading(self.player));
        let mut best: Option<(ObjectId, i32)> = None;
        for &id in &body.nearby {
            let object = &self[id];
            if !object.is_in_play() || body.standing_on() == Some(id) || !object.loads.is_empty() {
                continue;
            }
            if let Some((other, _)) = best {
                if self.rests_on(other, id) {
                    continue;
                }
                let yields = self[other].figure.is_none() && self[other].on_use.is_none();
                if yields && self.rests_on(id, other) {
                    best = None;
                }
            }
            let offset = object.position - position;
            let (distance, bearing) =
                (offset.flat().length(), self.scene.trig.bearing(offset.flat().normalized()));
            let is_in_reach = (-4095..=511).contains(&offset.y)
                && distance <= body.depth() + ARMS_LENGTH
                && turn_between(heading, bearing).abs() < QUARTER_TURN;
            if is_in_reach && best.is_none_or(|(_, nearest)| distance < nearest) {
                best = Some((id, distance));
            }
        }
        best.map(|(id, _)| id)
    }

    /// Acts on Action and Grab. Returns whether the player has taken another state.
    pub(crate) fn use_hands(&mut self) -> bool {
        if !self.body().state.is_afoot() || self.pending_throw.is_some() {
            return false;
        }
        if self.input.presses(ACTION) {
            match self.body().carried().filter(|&thing| self[thing].role != Role::Tool) {
                Some(_) => self.begin_throw(),
                None => self.begin_use(),
            }
        } else if self.input.presses(GRAB) {
            match self.body().carried() {
                Some(thing) => self.begin_putting_down(thing),
                None => self.grab(),
            }
        }
        !self.body().state.is_afoot()
    }

    pub(crate) fn reach_for(&mut self, id: ObjectId, state: BodyState, motion: Motion) {
        self.reaching_for = Some(id);
        self.body_mut().enter(state, motion);
    }

    fn begin_use(&mut self) {
        let Some(id) = self.touched().filter(|&id| self[id].on_use.is_some()) else { return };
        let motion = match self.tuning.use_motions {
            &[only] => Some(only),
            several => self.random.pick(several),
        };
        self.reach_for(id, BodyState::Using, motion.unwrap_or(Motion::USE));
    }

    fn grab(&mut self) {
        let Some(id) = self.touched().filter(|&id| !NOT_GRABBED.contains(&self[id].template))
        else {
            return;
        };
        let is_lifted =
            self[id].can_be_carried && matches!(self[id].on_use, None | Some(Use::Lesson));
        self.use_object(id);
        if is_lifted {
            self.reach_for(id, BodyState::PickingUp, Motion::PICK_UP);
        }
    }

    fn begin_putting_down(&mut self, thing: ObjectId) {
        let cuboid = self[thing].first_box();
        let (center, margin) =
            (self.scene.point_of(thing, cuboid.center()), Vector::splat(cuboid.half_breadth()));
        let is_in_the_way = |&id: &ObjectId| {
            let center = self.scene.seen_from(id, center);
            self[id].is_solid() && self[id].boxes.iter().any(|it| it.grown(margin).contains(center))
        };
        let has_room = !self.body().nearby.iter().any(is_in_the_way);
        if has_room && self.tuning.may_put_down && self[thing].role != Role::Pie {
            self.reach_for(thing, BodyState::PuttingDown, Motion::PUT_DOWN);
        }
    }

    /// Finishes what the player's hand has been reaching to do.
    pub(crate) fn close_hands(&mut self) {
        let Some(id) = self.reaching_for.take() else { return };
        match self.body().state {
            BodyState::PickingUp if self[id].is_in_play() => self.give(self.player, id),
            BodyState::PuttingDown => self.put_down(self.player),
            BodyState::Using => self.use_object(id),
            _ => {}
        }
    }

    pub(crate) fn use_object(&mut self, id: ObjectId) {
        let Some(usage) = self[id].on_use else { return };
        self.tell(Happening::Used(id));
        match usage {
            Use::Open => self.work_door(id),
            Use::Travel { level, cinematic } => {
                self.events.push(Event::StopMusic);
                self.orders.extend(cinematic.map(Order::Cinematic));
                self.order(Order::Travel(level));
            }
            Use::Cinematic(number) => self.play_cinematic(number),
            Use::PuzzleBoard => self.order(Order::Puzzle),
            Use::Heal => self.heal(HEALING),
            Use::Lesson | Use::ByRules => {}
        }
    }

    /// Puts a thing between an actor's hands, as they were last posed.
    pub(crate) fn give(&mut self, actor: ActorId, thing: ObjectId) {
        let [hand, other] = [Limb::Hand, Limb::OtherHand].map(|limb| self.limb(actor, limb).0);
        let thickness = self[thing].boxes.iter().map(|it| it.size().z).max().unwrap_or(0);
        let to_own = self.scene.trig.to_world(self.heading(actor)).transposed();
        let grip = to_own * ((hand + other) / 2 - hand) + Vector::ahead(thickness >> 1);
        self.give_with_grip(actor, thing, grip);
    }

    pub(crate) fn give_with_grip(&mut self, actor: ActorId, thing: ObjectId, grip: Vector) {
        self.empty_hands(actor);
        self.hide(thing);
        for load in std::mem::take(&mut self[thing].loads).into_iter().rev() {
            self.launch(
                load,
                Throw { direction: Vector::FORWARD, speed: DROP_SPEED, path: Path::Arc },
            );
        }
        self.scene.objects.iter_mut().for_each(|object| object.loads.retain(|&load| load != thing));
        let body = &mut self[actor].body;
        body.load = Some(Load { thing, grip });
        body.animator.resting_overlay = body.is_player.then_some(Motion::CARRY);
        self.hold_load(actor);
        self.tell(Happening::PickedUp(actor, thing));
    }

    /// Puts what an actor carries at its hand, and grows the actor's box round it.
    pub(crate) fn hold_load(&mut self, actor: ActorId) {
        let Some(Load { thing, grip }) = self[actor].body.load else { return };
        let (own, to_world) =
            (&self[self.object_of(actor)], self.scene.trig.to_world(self.heading(actor)));
        let position = self.limb(actor, Limb::Hand).0 + to_world * grip;
        let (offset, angles) = (to_world.transposed() * (position - own.position), own.angles);
        let held = self[thing].boxes.iter().map(|cuboid| cuboid.shifted(offset.shortened()));
        self[actor].body.bounds = held.fold(own.first_box(), |bounds, cuboid| bounds.union(cuboid));
        (self[thing].position, self[thing].angles) = (position, angles);
    }

    /// Takes what an actor carries, which stays out of play where it is.
    pub(crate) fn empty_hands(&mut self, actor: ActorId) -> Option<ObjectId> {
        let bare = self[self.object_of(actor)].first_box();
        if actor == self.player {
            self.pending_throw = None;
        }
        let body = &mut self[actor].body;
        let thing = body.load.take()?.thing;
        body.bounds = bare;
        body.animator.drop_overlay();
        Some(thing)
    }

    /// Lets a thing fall just ahead, short of any wall.
    pub(crate) fn put_down(&mut self, actor: ActorId) {
        let (from, body) = (self.position(actor), &self[actor].body);
        let further = if self[actor].character == character::SPIKE { SPIKES_REACH } else { 0 };
        let far_end = from + self.turned(actor, Vector::ahead(body.bounds.max.z + further));
        let solids = body.nearby.iter().filter(|&&id| self[id].is_solid() && self[id].is_in_play());
        let object =
            solids.filter_map(|&id| self.scene.meet(id, from, far_end)).find(|met| met.share > 0);
        let wall = self.scene.field.walk(from, far_end).stop().map(|wall| wall.point);
        let hits = wall.into_iter().chain(object.map(|met| met.point));
        let end = hits.min_by_key(|&point| (point - from).length_squared()).unwrap_or(far_end);
        let shift = self.turned(actor, Vector::ahead(further)) + (end - far_end).flat();
        let Some(thing) = self.empty_hands(actor) else { return };
        self[thing].position += shift;
        self.bring_clear_of_walls(thing, from);
        let direction = self.turned(actor, Vector::FORWARD).unit();
        self.launch(thing, Throw { direction, speed: DROP_SPEED, path: Path::Arc });
        self.tell(Happening::PutDown(actor, thing));
    }

    /// What a cry or a cinematic does to the player's hands. A tool is not drawn, and stays.
    pub(crate) fn drop_load(&mut self) {
        match self.body().carried().filter(|&thing| self[thing].is_drawn) {
            Some(thing) if self[thing].role == Role::Pie => drop(self.empty_hands(self.player)),
            Some(_) => self.put_down(self.player),
            None => {}
        }
    }

    fn bring_clear_of_walls(&mut self, thing: ObjectId, holder: Vector) {
        // The game halves the distance once. Going on until it is clear loses nothing in a wall.
        for _ in 0..4 {
            if !self.scene.field.is_clear(holder, self[thing].position) {
                self[thing].position = (holder + self[thing].position) / 2;
            }
        }
    }

    fn begin_throw(&mut self) {
        self.pending_throw = Some(self.body_mut().gesture(Motion::THROW, THROW_SPEED));
    }

    /// Lets go of a thing that is being thrown, at the animation's event.
    pub(crate) fn release_throw(&mut self) {
        let (Some(layer), Some(thing)) = (self.pending_throw, self.body().carried()) else {
            return;
        };
        if self.body().animator.raised(FrameEvents::RELEASE) {
            // The arms follow the throw through.
            let bare = self[self.body().object].first_box();
            let body = self.body_mut();
            (body.load, body.bounds, body.animator.resting_overlay) = (None, bare, None);
            body.jump_lock = SECOND;
            self.pending_throw = None;
            self.bring_clear_of_walls(thing, self.position(self.player));
            self.launch(thing, self.throw_for(thing));
            self.tell(Happening::Thrown(thing));
        } else if self.body().animator.has_played_out(layer) {
            self.pending_throw = None;
        }
    }

    fn throw_for(&self, thing: ObjectId) -> Throw {
        let is_near = |target| self.range_to_player(self.position(target)) < NEAR_TARGET;
        let usual = if self[thing].rolls { Path::Roll } else { Path::Arc };
        let (aim, speed, path) = match self[thing].role {
            Role::Pie => {
                (Throw::PIE_AIM, if self.aim.is_some_and(is_near) { 225 } else { 450 }, Path::Pie)
            }
            _ => (Throw::AIM, Throw::SPEED, usual),
        };
        Throw { direction: self.turned(self.player, aim).unit(), speed, path }
    }
}
