//! How a kart answers floors, walls, ledges, water and triggers.

use cartwheel_mkds::kcl::{Attribute, Surface};

use super::movement::unless_spent;
use super::{Boost, Condition, Cues, FallCause, Kart, Surroundings};
use crate::collision::{Contact, Mode, Sphere, Touched};
use crate::course::{Fixtures, Post};
use crate::math::{Fx, Vector};

/// What a hard wall leaves of the limit, at most.
const HARD_WALL: Fx = Fx(3277);
const BOUNCE_PACE: Fx = Fx(6144);
const KICK_PACE: Fx = Fx::whole(2);
const RESTITUTION: Fx = Fx(-1229);
const TAIL_FIRST_CAP: Fx = Fx(1229);
const TERRAIN_EASING: Fx = Fx(1229);
/// The vertical speed that keeps a kart on the road, and on a loop.
const GROUND_PULL: Fx = Fx(-3485);
const LOOP_PULL: Fx = Fx(-697);
const KNOCK: Fx = Fx(2050);
/// A kart is free to settle for this long after it is placed.
const SETTLING_TICKS: u32 = 100;
const DEEP_WATER_GROUP: usize = 4;

/// What a kart touched when it was last tested.
#[derive(Debug, Clone, Hash)]
pub(crate) struct Touching {
    pub(crate) kinds: Touched,
    pub(crate) floor: bool,
    pub(crate) wall: bool,
    pub(crate) object: bool,
    pub(crate) kart: bool,
    pub(crate) is_resting: bool,
    /// The floor's normal, if there was a floor.
    pub(crate) normal: Option<Vector>,
    /// That of the last floor.
    pub(crate) grip: Fx,
}

impl Default for Touching {
    fn default() -> Self {
        let [floor, wall, object, kart, is_resting] = [false; 5];
        Self {
            kinds: Touched::empty(),
            floor,
            wall,
            object,
            kart,
            is_resting,
            normal: None,
            grip: Fx::ONE,
        }
    }
}

impl Touching {
    pub(crate) fn is_blocked(&self) -> bool {
        self.wall || self.object
    }
}

impl Kart {
    pub(super) fn touch_course(&mut self, around: Surroundings) {
        let before = self.touching.clone();
        let Touching { object, kart, grip, .. } = before;
        self.touching = Touching { object, kart, grip, ..Touching::default() };
        if matches!(self.condition, Condition::Flying(_)) {
            return;
        }
        if self.position.y.is_negative() {
            return self.start_falling(FallCause::Void);
        }
        let sphere = Sphere {
            previous: Some(self.saved.1),
            facing: Some(self.facing),
            ..Sphere::new(self.sphere_center(), self.tuning.radius, Mode::KART)
        };
        let Some(contact) = around.course.terrain.query_among(&sphere, around.solids) else {
            return;
        };
        let touched = contact.touched;
        self.position += contact.push;
        self.touching.kinds = touched;
        self.ride(&contact);
        let floor = contact.floor().filter(|_| touched.intersects(Touched::FLOOR));
        if touched.intersects(Touched::WALL) {
            self.touching.wall = true;
            let give = if touched.has(Surface::SoftWall) { Fx::ONE } else { HARD_WALL };
            self.hit_wall(
                contact.wall_normal,
                floor.map(|_| contact.floor_normal),
                give,
                !before.wall,
            );
            self.slip_off_ledge(&contact, around.course.has_slippery_rims);
        }
        self.pull_triggers(&contact, around);
        if let Some(floor) = floor {
            self.stand_on(floor, &contact, &before);
            self.wade(floor, contact.floor_normal, around.fixtures);
            if !self.come_to_rest() {
                self.slip_off_ledge(&contact, around.course.has_slippery_rims);
            }
        }
    }

    fn ride(&mut self, contact: &Contact) {
        self.yaw.turn(contact.turn);
        let (motion, carry) = (contact.carried, self.impulses.carry);
        if motion == Vector::ZERO {
            self.impulses.carry =
                unless_spent(carry.zip(Vector::raw(3891, 3686, 3891), |a, b| a * b));
            return;
        }
        let gap = motion - carry;
        let carry = if gap.squared() <= Fx::ONE.squared() { motion } else { carry + gap * Fx(409) };
        self.vertical_speed += carry.y;
        self.impulses.carry = carry.horizontal();
    }

    /// `give` is 1 for what neither bounces a kart nor spins it.
    pub(crate) fn hit_wall(
        &mut self,
        wall: Vector,
        floor: Option<Vector>,
        give: Fx,
        is_first: bool,
    ) {
        let way = if self.speed.is_negative() { -self.facing } else { self.facing };
        let glance = (way.dot(wall) + Fx::ONE).clamp(Fx(41), Fx::ONE);
        self.engine.hit_cap = give * glance;
        for bounce in &mut self.impulses.bounces[..2] {
            *bounce = floor.into_iter().fold(bounce.flattened(wall), Vector::flattened);
        }
        if self.impulses.carry.dot(wall) < -Fx::HALF {
            self.impulses.carry = Vector::ZERO;
        }
        if !is_first {
            return;
        }
        self.cues |= Cues::WALL;
        self.drift.spoil_charge();
        self.steering.kick = 0;
        let is_hard = give != Fx::ONE;
        if is_hard && self.pace > BOUNCE_PACE && !self.is_boosting() {
            let out = if wall.y.is_positive() { wall.horizontal().unit() } else { wall };
            let bounce = self.velocity.along(wall).along(out) * RESTITUTION;
            self.impulses.bounces[0] = bounce.with_y(self.impulses.bounces[0].y);
            self.vertical_speed += bounce.y;
        }
        let spins = is_hard && self.pace > KICK_PACE;
        if self.body.forward.dot(wall).is_positive() {
            self.engine.hit_cap = TAIL_FIRST_CAP;
            if !matches!(self.floor.group(), Some(8 | 11)) {
                self.end_boost();
            }
            if spins {
                self.steering.kick =
                    (self.pace.0 >> 12) * if self.drift.slip < 0 { -100 } else { 100 };
            }
        } else if spins && glance < Fx(3686) {
            let is_on_the_left = way.cross(wall).dot(self.body.up).is_negative();
            let force = (self.pace * (Fx::ONE - glance)).0 >> 12;
            self.steering.kick = force * if is_on_the_left { -30 } else { 30 };
        }
        self.drift.slip = 0;
    }

    pub(super) fn meet_posts(&mut self, posts: &[Post]) {
        let was_touching = std::mem::take(&mut self.touching.object);
        if matches!(self.condition, Condition::Flying(_)) {
            return;
        }
        for post in posts {
            let (apart, reach) = (self.position - post.foot, post.radius + self.tuning.radius);
            if apart.horizontal().squared() < reach.squared()
                && (self.tuning.radius.times(-2)..post.height).contains(&apart.y)
            {
                let out = apart.horizontal().unit();
                self.position += out * reach - apart.horizontal();
                self.touching.object = true;
                self.hit_wall(out, self.touching.normal, Fx::ONE, !was_touching);
            }
        }
    }

    /// Falls are judged by the movement's own query. Another, with no previous centre, would find
    /// the backs of boundaries that the kart is passing beneath.
    fn pull_triggers(&mut self, contact: &Contact, around: Surroundings) {
        let touched = contact.touched;
        if touched.has(Surface::FallBoundary) {
            let variant = contact.last_of(Surface::FallBoundary).map(|hit| hit.variant.get());
            self.start_falling(match variant {
                Some(1) => FallCause::Water,
                Some(2) => FallCause::Lava,
                _ => FallCause::Boundary,
            });
        } else if touched.has(Surface::OutOfBounds) && !self.touching.wall {
            self.start_falling(FallCause::OutOfBounds);
        }
        if touched.has(Surface::CannonTrigger)
            && let Some(target) = around.course.cannon_target()
        {
            self.fire_from_cannon(target);
        }
    }

    fn stand_on(&mut self, floor: Attribute, contact: &Contact, before: &Touching) {
        let (normal, group) = (contact.floor_normal, floor.surface.group().unwrap_or(0));
        (self.floor, self.light) = (floor.surface, floor.light.get());
        (self.touching.floor, self.touching.normal) = (true, Some(normal));
        self.engine.jump_limit = None;
        match floor.surface {
            Surface::BoostPad | Surface::MinimumSpeedBoostPad | Surface::Loop => {
                self.boost(Boost::Pad)
            }
            Surface::JumpPad => self.jump(floor.variant.get()),
            _ => {}
        }
        let factor = if group == 0 { Fx::ONE } else { self.tuning.speed_factor[group] };
        let terrain = self.engine.terrain;
        self.engine.terrain = factor.max(terrain - (terrain - factor).mul_round(TERRAIN_EASING));
        self.touching.grip = self.tuning.grip[group];
        self.set_tilt_rate(normal, before.is_resting);

        let was_descending = self.vertical_speed.is_negative();
        if was_descending {
            self.vertical_speed = if self.is_on_loop() { LOOP_PULL } else { GROUND_PULL };
        }
        let is_on_a_sloping_wall = self.touching.wall && contact.wall_normal.y.abs() > Fx(1000);
        let ends_respawn = self.touch_down();
        if !before.floor && !ends_respawn && !is_on_a_sloping_wall {
            self.land(normal, was_descending);
        }
    }

    fn land(&mut self, normal: Vector, was_descending: bool) {
        let (ticks, drop) = (self.attitude.air_ticks, self.attitude.peak - self.position.y);
        if was_descending && (ticks > 25 || ticks > 0 && drop > Fx::whole(30)) {
            self.cues |= Cues::LANDING;
            let impact = self.velocity.along(normal);
            if impact.length() > Fx::whole(2) {
                self.vertical_speed =
                    (impact.y.abs() * Fx(2458)).min(self.engine.terrain * Fx(6144));
            }
        }
        let nose = self.body.forward.dot(normal);
        if ticks > 20 && self.attitude.pitch > 1000 && nose.is_negative() {
            self.speed *= Fx::ONE + nose;
        }
    }

    fn wade(&mut self, floor: Attribute, normal: Vector, fixtures: &Fixtures) {
        if let Some(height) = fixtures.water.map(|water| self.position.y - water)
            && height.is_negative()
        {
            let deep = self.tuning.speed_factor[DEEP_WATER_GROUP];
            let per_unit = (Fx::ONE - deep) / self.tuning.radius.times(2);
            self.engine.terrain = deep.max(Fx::ONE + per_unit * height);
        }
        let mut currents = fixtures.currents.iter();
        if floor.surface == Surface::FlowingWater
            && let Some(current) = currents.find(|it| it.number == floor.variant.get() as i16)
        {
            let halving = self.is_cpu.into();
            let pull = self.impulses.current.0 + (Fx(819) >> halving);
            let most = Fx(150).times(current.strength) >> halving;
            let downstream = (current.target - self.position).flattened(normal).unit();
            self.impulses.current = (pull.min(most), downstream);
        }
    }

    fn come_to_rest(&mut self) -> bool {
        let impulses = &self.impulses;
        self.touching.is_resting = self.speed == Fx::ZERO
            && !impulses.is_bouncing()
            && impulses.knock == Vector::ZERO
            && !self.touching.object
            && !self.touching.kart;
        if self.touching.is_resting {
            (self.velocity, self.pace) = (Vector::ZERO, Fx::ZERO);
            if self.is_parked() {
                self.position = self.saved.0.with_y(self.position.y);
            }
        }
        self.touching.is_resting
    }

    /// Whether, if it is at rest, it is held against creeping down a slope.
    pub(super) fn is_parked(&self) -> bool {
        let is_adrift =
            self.impulses.carry != Vector::ZERO || self.impulses.current.0.is_positive();
        self.age >= SETTLING_TICKS && !is_adrift
    }

    fn slip_off_ledge(&mut self, contact: &Contact, has_slippery_rims: bool) {
        let lowest = contact.lowest;
        let hangs_over = contact.touched.contains(Touched::EDGE)
            && lowest.horizontal().squared() > Fx::ONE.squared();
        let is_too_low = has_slippery_rims && lowest.y > self.tuning.radius.mul_round(Fx(-2867));
        self.impulses.knock = match hangs_over || is_too_low {
            true => (-lowest.unit() * KNOCK).with_y(Fx(-410)),
            false => Vector::ZERO,
        };
    }
}
