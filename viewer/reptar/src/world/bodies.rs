//! Bodies in the world: their updates, their poses, and moving them by decree.

use cartwheel_reptar::animation::FrameEvents;
use cartwheel_reptar::collision::FloorSurface;
use cartwheel_reptar::template::TouchRoutine;

use super::{ActorId, Event, Happening, Rider, World, in_bounds};
use crate::animation::{Footing, Limb, Motion, Pose, root_scale};
use crate::body::{BodyState, Incident, Mover};
use crate::disc::Finale;
use crate::fixtures::Mechanism;
use crate::maths::{Matrix, Quaternion, Vector, wrap};
use crate::scene::{BoxId, ObjectId};

/// What a hard landing or a slip costs.
const TUMBLE_DAMAGE: i32 = 5;

/// The rotation that a cinematic's key stands for.
fn conjugate([x, y, z, w]: [i16; 4]) -> Quaternion {
    [-i32::from(x), -i32::from(y), -i32::from(z), w.into()]
}

impl World {
    /// Finds what is near an actor, at the start of its update.
    pub(crate) fn look_around(&mut self, actor: ActorId) {
        let mut nearby = self.scene.near(self.object_of(actor), self[actor].body.bounds);
        for rider in self.actors.iter().filter_map(|it| it.rider) {
            nearby.retain(|&id| id != self.object_of(rider.actor));
        }
        self[actor].body.nearby = nearby;
    }

    pub(crate) fn with_mover<T>(
        &mut self,
        actor: ActorId,
        work: impl FnOnce(&mut Mover) -> T,
    ) -> T {
        let body = &mut self.actors[usize::from(actor.0)].body;
        let (scene, id) = (&self.scene, body.object);
        let is_felt = |&other: &ObjectId| {
            let other = &scene[other];
            let is_ignored =
                body.manners.ignores_objects || (other.collectible().is_some() && !body.is_player);
            other.is_in_play() && other.is_solid() && !is_ignored
        };
        let solids: Vec<ObjectId> = body.nearby.iter().copied().filter(is_felt).collect();
        let (position, heading) = (scene[id].position, scene[id].angles.yaw);
        let (tuning, lines) = (&self.tuning, &mut self.probes);
        let mut mover = Mover { body, scene, tuning, solids: &solids, lines, position, heading };
        let result = work(&mut mover);
        let Mover { position, heading, .. } = mover;
        (self[id].position, self[id].angles.yaw) = (position, heading);
        result
    }

    /// The end of an update: what the body ran into, its move, and its rider.
    pub(crate) fn finish_update(&mut self, actor: ActorId) {
        for incident in std::mem::take(&mut self[actor].body.incidents) {
            if actor == self.player {
                self.answer(incident);
            }
        }
        let id = self.object_of(actor);
        if let Some(room) = self[id].room {
            self[id].room = Some(self.with_mover(actor, |mover| mover.finish(room)));
        }
        self[actor].is_posed = false;
        if let Some(rider) = self[actor].rider {
            self.carry_rider(actor, rider);
        }
        let support = self[actor].body.standing_on().filter(|_| actor == self.player);
        let waits =
            |id: &ObjectId| self[*id].mechanism.as_ref().is_some_and(Mechanism::waits_for_a_rider);
        if let Some(platform) = support.filter(waits) {
            self.schedule(platform);
        }
    }

    fn answer(&mut self, incident: Incident) {
        self.tell(Happening::Player(incident));
        if matches!(incident, Incident::Footstep | Incident::Landed { .. }) {
            self.raise_dust();
        }
        let body = self.body();
        match incident {
            Incident::Touched(id) if self[id].collectible().is_some() => {
                let is_hopping = body.state == BodyState::Jumping && body.speed == 0;
                if !is_hopping || self.tuning.standing_jumps_collect {
                    self.collect(id);
                }
            }
            Incident::Touched(id) => self.touch(id),
            Incident::RanInto(id) if self[id].actor().is_none() => {
                self.hurt(self.player, self[id].value)
            }
            Incident::Landed { is_hard: true }
                if self.tuning.falls_hurt && body.gait.is_hurt_by_falls =>
            {
                self.hurt(self.player, TUMBLE_DAMAGE);
            }
            Incident::Slipped => self.sound(self.tuning.slip_sound),
            Incident::GotUp => self.hurt(self.player, TUMBLE_DAMAGE),
            Incident::Reached => self.close_hands(),
            _ => {}
        }
    }

    fn raise_dust(&mut self) {
        let (position, body) = (self.position(self.player), self.body());
        let surface = self.scene.field.surface(position);
        let is_dusty = surface.intersects(FloorSurface::PUFFS | FloorSurface::DUST)
            && !surface.contains(FloorSurface::WATER);
        if is_dusty && body.support.is_none() {
            self.events.push(Event::Dust(position.with_y(body.floor)));
        }
    }

    /// Does what an object does when the player, a thrown thing or a beam meets it.
    pub(crate) fn touch(&mut self, id: ObjectId) {
        match (self[id].on_touch, self[id].actor()) {
            (TouchRoutine::HitCharacter, Some(actor)) if actor != self.player => {
                self.stagger(actor)
            }
            (TouchRoutine::Open, None) => self.work_door(id),
            _ => {}
        }
    }

    /// A rider has no floor, so a first frame's gap is its key alone.
    fn carry_rider(&mut self, carrier: ActorId, Rider { actor, height, turn }: Rider) {
        let body = &mut self[actor].body;
        let footing =
            Footing { height: 0, root_scale: root_scale(body.feet), to_world: Matrix::IDENTITY };
        let bob = body.animator.step(footing).y;
        self.scene
            .move_to(self.object_of(actor), self.position(carrier) + Vector::down(bob - height));
        self.face(actor, self.heading(carrier) + turn);
    }

    /// Poses every body that has changed, and puts what it carries in its hand.
    pub(crate) fn pose_everyone(&mut self) {
        for actor in self.actors() {
            let own = &mut self.actors[usize::from(actor.0)];
            if std::mem::replace(&mut own.is_posed, true) {
                continue;
            }
            let (id, pose) = (own.body.object, own.body.animator.sample(&self.scene.trig));
            let to_world = self.scene.trig.to_world(self.scene[id].angles);
            if let Some(figure) = &mut self.scene[id].figure {
                figure.pose(pose, to_world);
            }
            self.hold_load(actor);
        }
    }

    /// Where a limb's joint was last posed, and how it was turned.
    pub(crate) fn limb(&self, actor: ActorId, limb: Limb) -> (Vector, Matrix) {
        let object = &self[self.object_of(actor)];
        match object.figure.as_ref().and_then(|figure| figure.joint(limb)) {
            Some(joint) => (object.position + joint.offset, joint.rotation),
            None => (object.position, self.scene.trig.to_world(object.angles)),
        }
    }

    /// Gives a limb another model if the level has it, or with none its own. Says whether it did.
    pub(crate) fn dress(&mut self, actor: ActorId, limb: Limb, model: Option<u16>) -> bool {
        let (id, is_there) =
            (self.object_of(actor), model.is_none_or(|it| self.scene.models.contains_key(&it)));
        if let Some(figure) = self[id].figure.as_mut().filter(|_| is_there) {
            figure.dress(limb, model);
        }
        is_there
    }

    pub(crate) fn face(&mut self, actor: ActorId, heading: i32) {
        let id = self.object_of(actor);
        self[id].angles.yaw = wrap(heading);
        (self[actor].body.wanted_heading, self[actor].is_posed) = (wrap(heading), false);
    }

    /// Stands an actor on the field's floor where it is.
    pub(crate) fn settle(&mut self, actor: ActorId) {
        let position = self.position(actor);
        if let Some(span) = self.scene.field.span(position) {
            let y = (span.floor + self[actor].body.feet)
                .clamp(span.ceiling.min(span.floor), span.floor);
            self.put(actor, position.with_y(y), span.floor, None);
            self[actor].body.animator.settle();
        }
    }

    /// Moves an actor to a place, over whatever is highest under it. A place that has no floor
    /// under it is refused, so that rules cannot strand anyone on another disc's level.
    pub(crate) fn place(&mut self, actor: ActorId, position: Vector) -> bool {
        let Some((floor, support)) = self.footing_under(position) else { return false };
        let y = if position.y < floor { position.y } else { floor + self[actor].body.feet };
        self.put(actor, position.with_y(y.max(self.scene.field.ceiling(position))), floor, support);
        true
    }

    /// The y of the first floor or object's top under a point, and that object's box.
    pub(crate) fn footing_under(&self, position: Vector) -> Option<(i32, Option<BoxId>)> {
        let ground = self.scene.field.span(position)?.floor;
        let top = self.scene.first_met(position, position.with_y(ground), |_, object, share| {
            share > 0
                && object.is_solid()
                && object.figure.is_none()
                && object.collectible().is_none()
        });
        let top = top.filter(|_| position.y < ground);
        Some(top.map_or((ground, None), |(top, _)| (top.point.y, Some(top.part))))
    }

    pub(crate) fn place_facing(&mut self, actor: ActorId, position: Vector, heading: i32) {
        if self.place(actor, position) {
            self.face(actor, heading);
        }
    }

    fn put(&mut self, actor: ActorId, position: Vector, floor: i32, support: Option<BoxId>) {
        self.scene.move_to(self.object_of(actor), position);
        self.camera_is_stale |= actor == self.player;
        let own = &mut self[actor];
        (own.body.origin, own.is_posed) = (position, false);
        own.body.set_floor(floor, support);
    }

    /// Leaves everything that a cinematic moved where it last put it.
    pub(crate) fn take_final_poses(&mut self, finale: &Finale) {
        for (&id, last) in &finale.actors {
            let props = self.scene.select(|it| it.id == id && id != 0 && it.figure.is_none());
            if let Some(&id) = props.first() {
                self.scene.move_to(id, in_bounds(last.position));
                self[id].angles = self.scene.trig.angles_of(conjugate(last.rotation));
            }
        }
        for (&id, last) in &finale.poses {
            let Some(actor) = self.find_actor(id) else { continue };
            let (id, position) = (self.object_of(actor), in_bounds(last.position));
            if !self.place(actor, position) && actor != self.player {
                self.scene.move_to(id, position);
                self.unschedule(id);
            }
            let Some(skeleton) = self[id].figure.as_ref().map(|it| it.skeleton.clone()) else {
                continue;
            };
            let mut pose = Pose::default();
            for (&channel, &key) in last.channels.iter().zip(&last.rotations) {
                if skeleton.bone_of(channel) == Some(0) {
                    self.face(actor, self.scene.trig.angles_of(conjugate(key)).yaw);
                }
                if let Some(place) = pose.get_mut(usize::from(channel)) {
                    *place = Some(key.map(i32::from));
                }
            }
            // It keeps the cinematic's pose until it next thinks.
            self[id].figure.iter_mut().for_each(|figure| figure.pose(&pose, Matrix::IDENTITY));
            self[actor].is_posed = true;
        }
    }

    /// Begins the cry's animation.
    pub(crate) fn start_sobbing(&mut self) {
        const SOBBING_SPEED: i32 = 2560;
        self.body_mut().speed = 0;
        self.body_mut().pose(Motion::CRY);
        self.body_mut().animator.play(Motion::CRY, SOBBING_SPEED);
    }

    /// Plays a frame of the cry, with the world stopped. Returns whether its animation is over.
    pub(crate) fn sob(&mut self) -> bool {
        self.face(self.player, self.heading(self.player));
        self.with_mover(self.player, |mover| mover.animate());
        let is_over = self.body().incidents.contains(&Incident::FinishedMotion);
        self.body_mut().incidents.clear();
        self.finish_update(self.player);
        self.pose_everyone();
        is_over
    }

    /// Whether the player's animation has just reached its moment of action.
    pub(crate) fn player_strikes(&self) -> bool {
        self.body().animator.raised(FrameEvents::GRAB)
    }
}
