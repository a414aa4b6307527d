//! The follow camera: a weight that is pushed about behind the player.

use super::{Camera, HEIGHT_SLACK, HEIGHT_STEP, Subject};
use crate::clock::{TICK, per_frame};
use crate::maths::{ONE, Vector, integrate, ratio, times};
use crate::scene::Scene;

const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;
const NEAREST: i32 = 1024;
const FASTEST: i32 = 2796;
const PARKING_SPEED: i32 = 512;
/// How near an oncoming player gets before the camera swings aside.
const SWING_DISTANCE: i32 = 2048;
const SWING_PUSH: i32 = 74;
/// How far the eye feels for walls, and keeps from floors and ceilings.
const FEELER: i32 = 768;
const CLEARANCE: i32 = 256;
const LEVEL_ENOUGH: i32 = 64;
const HEIGHT_LIMIT: i32 = 1512;
/// The distance at which the target leads the player by the whole lead.
const FULL_LEAD: i32 = 5192;

#[derive(Debug, Clone, Copy, Hash)]
pub(super) struct Follow {
    velocity: Vector,
    /// How far ahead of the player it looks, in z alone.
    lead: Vector,
    lead_speed: Vector,
    swing: Option<i32>,
    /// The side of the last swing, and how long that is remembered.
    last_side: i32,
    side_memory: i32,
    /// The sign of the last push on each axis, and whether that axis has come to rest.
    signs: Vector,
    is_still: [bool; 3],
    is_at_rest: bool,
    is_behind: bool,
    is_spaced: bool,
    is_level: bool,
}

impl Default for Follow {
    fn default() -> Self {
        Self {
            velocity: Vector::ZERO,
            lead: Vector::ZERO,
            lead_speed: Vector::ZERO,
            swing: None,
            last_side: 0,
            side_memory: 0,
            signs: Vector::ZERO,
            is_still: [false; 3],
            is_at_rest: true,
            is_behind: true,
            is_spaced: true,
            is_level: true,
        }
    }
}

impl Follow {
    /// With the player at rest, an axis stops for good once its push changes sign.
    fn damp(&mut self, push: &mut Vector, is_moving: bool) {
        if is_moving {
            // The game records z's sign in y's place.
            let [x, y, z] = push.map(i32::signum).to_array();
            (self.signs, self.is_still) =
                (Vector::new(x, if z == 0 { y } else { z }, 0), [false; 3]);
            return;
        }
        for axis in [X, Y, Z] {
            let sign = push[axis].signum();
            self.is_still[axis] |= sign * self.signs[axis] < 0;
            if self.is_still[axis] {
                (push[axis], self.signs[axis]) = (0, 0);
            } else if sign != 0 {
                self.signs[axis] = sign;
            }
        }
    }

    fn seek_lead(&mut self, speed: i32) {
        let wanted = 150 * speed;
        let sign = (wanted - self.lead.z).signum();
        if sign != 0 {
            let push = Vector::ahead(9 * sign - self.lead_speed.z / 32);
            integrate(&mut self.lead, &mut self.lead_speed, push);
            self.lead.z = if sign > 0 { self.lead.z.min(wanted) } else { self.lead.z.max(0) };
        }
        if speed == 0 && self.lead.z == 0 {
            self.lead_speed = Vector::ZERO;
        }
    }
}

/// What a frame's pushes came to.
#[derive(Default)]
struct Effort {
    push: Vector,
    is_settling: bool,
    is_sight_blocked: bool,
}

impl Subject {
    /// One of two strengths, the second being for a floating player.
    fn strength(&self, usual: i32, floating: i32) -> i32 {
        if self.is_floating { floating } else { usual }
    }

    fn own(&self, offset: Vector) -> Vector {
        self.to_world.transposed() * offset
    }
}

impl Camera {
    pub(super) fn chase(&mut self, scene: &Scene, subject: &Subject) {
        self.follow.side_memory = (self.follow.side_memory - TICK).max(0);
        let to_player = subject.aim - self.eye;
        let is_to_the_left = subject.own(to_player).x <= 0;
        let is_parked = !subject.is_moving && self.follow.is_at_rest && self.follow.is_level;
        let effort = if is_parked {
            self.park(scene, subject, is_to_the_left);
            Effort::default()
        } else {
            let Some(effort) = self.pursue(scene, subject) else { return };
            effort
        };

        let (follow, before) = (&mut self.follow, self.eye);
        let old_velocity = follow.velocity;
        integrate(&mut self.eye, &mut follow.velocity, effort.push);
        let from_player = self.eye - subject.aim;
        let [old, new] = [before - subject.aim, from_player].map(|it| it.flat().length());
        if follow.is_at_rest {
            follow.is_spaced |= (old.min(new)..=old.max(new)).contains(&self.framing.distance);
            if (subject.own(from_player).x <= 0) == is_to_the_left {
                (follow.is_behind, follow.is_spaced) = (true, true);
            }
        }
        if follow.velocity.length() > FASTEST {
            follow.velocity = follow.velocity.with_length(FASTEST);
        }
        let agreement = old_velocity.normalized().dot_exact(follow.velocity.normalized());
        if !effort.is_sight_blocked && agreement <= -i64::from(ONE) {
            (follow.velocity, follow.is_at_rest) = (Vector::ZERO, true);
        }
        follow.is_at_rest |=
            effort.is_settling || [effort.push, follow.velocity] == [Vector::ZERO; 2];
        self.keep_in_range(subject);
        self.turn_to(subject, new);
    }

    /// Drifts round behind a player who is standing still.
    fn park(&mut self, scene: &Scene, subject: &Subject, is_to_the_left: bool) {
        let to_player = (subject.aim - self.eye).flat();
        let mut drift = Vector::ZERO;
        if !self.follow.is_spaced {
            let is_near = to_player.length() < self.framing.distance;
            drift = to_player.with_length(if is_near { -PARKING_SPEED } else { PARKING_SPEED });
        }
        if !self.follow.is_behind {
            let aside = to_player.rightwards();
            drift += if is_to_the_left { -aside } else { aside }.with_length(PARKING_SPEED);
        }
        let is_hemmed = || {
            let walls = self.wall_push(scene, subject, drift);
            walls.or_else(|| self.sight_push(scene, subject)).is_some()
        };
        if drift != Vector::ZERO && is_hemmed() {
            (drift, self.follow.is_behind, self.follow.is_spaced) = (Vector::ZERO, true, true);
        }
        self.follow.velocity = drift;
    }

    /// Works out the push on a moving camera. Returns nothing if it has cut to another place.
    fn pursue(&mut self, scene: &Scene, subject: &Subject) -> Option<Effort> {
        let follow = &mut self.follow;
        (follow.is_at_rest, follow.is_behind, follow.is_spaced) = (false, false, false);
        let behind = subject.aim + subject.to_world * Vector::ahead(-self.framing.distance);
        let goal = scene.field.walk(subject.aim, behind).stop().map_or(behind, |wall| wall.point);
        let to_goal = (goal - self.eye).flat();

        let mut push = self.give_way(scene, subject)?;
        if (subject.aim - self.eye).flat().length() > self.framing.distance {
            push += to_goal.with_length(subject.strength(16, 10));
        }
        push.y = self.vertical_push(scene, subject);
        if !scene.field.is_open(self.eye) && self.unstick(scene, subject) {
            return None;
        }
        push += self.wall_push(scene, subject, push).unwrap_or_default();
        let sight = self.sight_push(scene, subject);
        if let Some(aside) = sight {
            push += aside + to_goal.with_length(subject.strength(32, 20));
        }
        let follow = &mut self.follow;
        let drag = follow.velocity.with_length(times(-128, follow.velocity.length()));
        if [drag, push] == [Vector::ZERO; 2] {
            follow.velocity = Vector::ZERO;
        }
        push += drag;
        follow.damp(&mut push, subject.is_moving);
        let is_settling = !subject.is_moving && push == Vector::ZERO;
        if is_settling {
            follow.velocity = Vector::ZERO;
        }
        Some(Effort { push, is_settling, is_sight_blocked: sight.is_some() })
    }

    /// Backs away from a player who faces the camera, and swings aside when he is close.
    fn give_way(&mut self, scene: &Scene, subject: &Subject) -> Option<Vector> {
        let facing = self.view * (subject.to_world * Vector::ahead(SWING_DISTANCE));
        let to_player = subject.aim - self.eye;
        let distance = to_player.flat().length();
        if facing.z > 0 && self.follow.swing.is_none() {
            return Some(Vector::ZERO);
        }
        if distance > SWING_DISTANCE {
            self.follow.swing = None;
            let sign = if subject.own(to_player).z > 0 { -1 } else { 1 };
            let push = if distance <= 2 * SWING_DISTANCE { subject.strength(18, 9) } else { 0 };
            return Some(subject.to_world * Vector::ahead(sign * push));
        }
        if self.framing.is_from_below {
            return (!self.unstick(scene, subject)).then_some(Vector::ZERO);
        }
        let follow = &mut self.follow;
        let side = follow.swing.unwrap_or_else(|| {
            let natural = if facing.x >= 0 { 1 } else { -1 };
            let preferred = if follow.side_memory > 0 { follow.last_side } else { natural };
            let beside =
                subject.aim + subject.to_world * Vector::new(preferred * SWING_DISTANCE, 0, 0);
            follow.side_memory = ONE;
            if scene.field.is_clear(subject.aim, beside) { preferred } else { -preferred }
        });
        (follow.swing, follow.last_side) = (Some(side), side);
        Some(subject.to_world * Vector::new(side * SWING_PUSH, 0, -subject.strength(18, 37)))
    }

    fn vertical_push(&mut self, scene: &Scene, subject: &Subject) -> i32 {
        let (eye, framing, height) = (self.eye, self.framing, self.height);
        let (floor, ceiling) = (scene.field.floor(eye), scene.field.ceiling(eye));
        let is_blocked =
            |from: Vector, to: Vector, y| scene.obstruction(from.with_y(y), to.with_y(y)).is_some();
        if framing.ducks
            && !subject.is_floating
            && is_blocked(eye, subject.aim, eye.y - CLEARANCE)
            && !is_blocked(eye, subject.aim, subject.aim.y - subject.aim_height / 2)
        {
            self.follow.is_level = false;
            return match framing.is_from_below {
                true => -framing.climb * i32::from(eye.y > ceiling + CLEARANCE),
                false => framing.climb * i32::from(eye.y < floor - height),
            };
        }
        let mut y = (self.target.y + framing.look_lift - height)
            .min(floor - CLEARANCE)
            .max(ceiling + CLEARANCE);
        for (from, margin) in [(eye, 0), (subject.aim, CLEARANCE)] {
            let roof = scene.obstruction(from, from - Vector::down(height));
            y = roof
                .filter(|_| !framing.is_from_below)
                .map_or(y, |roof| y.max(roof.point.y + margin));
        }
        self.follow.is_level = (y - eye.y).abs() <= LEVEL_ENOUGH;
        if self.follow.is_level
            || is_blocked(eye, subject.aim, y)
            || is_blocked(subject.aim, eye, y)
        {
            return 0;
        }
        (y - eye.y).signum() * subject.strength(framing.climb, 4)
    }

    /// The push off any wall that is ahead of the eye or beside it.
    fn wall_push(&self, scene: &Scene, subject: &Subject, push: Vector) -> Option<Vector> {
        let way =
            if push == Vector::ZERO { subject.aim - self.eye } else { push }.flat().normalized();
        let feeler = way.times(FEELER);
        let ahead = scene.obstruction(self.eye, self.eye + feeler);
        let ahead = ahead.map(|wall| (wall.normal.flat().normalized() * 2 + way).with_length(37));
        let beside = [feeler.rightwards(), -feeler.rightwards()].map(|side| {
            let wall = scene.obstruction(self.eye, self.eye + side)?;
            let closeness =
                2048 - ratio((wall.point - self.eye).length().min(FEELER), 2048, FEELER);
            Some((wall.normal.flat() / 2).with_length(ratio(closeness, 1 << 16, 1_800_000)))
        });
        [ahead].into_iter().chain(beside).flatten().reduce(|sum, push| sum + push)
    }

    /// The push round whatever hides the player, or the place where he is about to be.
    fn sight_push(&self, scene: &Scene, subject: &Subject) -> Option<Vector> {
        let mut from = subject.aim;
        if !self.follow.is_at_rest && subject.speed != 0 {
            let ahead = from + subject.to_world * Vector::ahead(512);
            from = scene.obstruction(from, ahead).map_or(ahead, |wall| {
                let short = wall.point + (from - wall.point) / 256;
                let is_usable = short != wall.point && scene.room_at(short, None).is_some();
                if is_usable { short } else { from }
            });
        }
        scene.obstruction(from, self.eye).map(|wall| wall.normal.with_length(18).flat())
    }

    fn keep_in_range(&mut self, subject: &Subject) {
        let from_player = (self.eye - subject.aim).flat();
        let place = if !from_player.is_within(self.framing.farthest) {
            subject.aim + from_player.with_length(self.framing.farthest)
        } else if from_player.length() < NEAREST {
            subject.aim + from_player.normalized() / 4
        } else {
            self.eye
        };
        let usual = self.target.y + self.framing.look_lift - self.height;
        self.eye = place.with_y(self.eye.y.clamp(usual - HEIGHT_LIMIT, usual + HEIGHT_LIMIT));
    }

    /// Eases the target to a point ahead of the player.
    fn turn_to(&mut self, subject: &Subject, distance: i32) {
        self.follow.seek_lead(subject.speed);
        let lead = ratio(self.follow.lead.z, distance.min(FULL_LEAD), FULL_LEAD);
        let ahead = subject.aim + subject.to_world * Vector::ahead(lead);
        self.target += (ahead - self.target).flat() / 4;

        let y = subject.position.y - subject.aim_height - self.framing.look_lift;
        let slack = subject.strength(HEIGHT_SLACK, HEIGHT_SLACK / 2);
        self.seek_height(y, slack, subject.strength(HEIGHT_STEP, per_frame(223)));
        self.target.y = self.target.y.clamp(y - HEIGHT_SLACK, y + HEIGHT_SLACK);
    }
}
