//! A character's stick, which takes the place of the pad.

use super::{Habits, Mode};
use crate::animation::Motion;
use crate::body::{BodyState, Intent};
use crate::cast::character;
use crate::maths::{EIGHTH_TURN, QUARTER_TURN, Vector, turn_between, turn_towards, wrap};
use crate::world::{ActorId, World};

const SPEEDS: [i32; 6] = [0, 4, 8, 12, 17, 25];
const SLOW_SPEEDS: [i32; 6] = [0, 2, 3, 6, 11, 13];
/// The index of the speed from which a character runs.
const RUNNING: usize = 4;
const AIR_PUSH: Vector = Vector::ahead(12);
/// How far above the floor it looks ahead.
const EYE_LEVEL: i32 = 384;
/// How far above or below level the player aims.
const AIM_PITCH: i32 = 768;

impl World {
    fn speeds(&self, actor: ActorId) -> [i32; 6] {
        let is_slow = self.tuning.slow_characters || self[actor].mind.habits.contains(Habits::SLOW);
        if is_slow { SLOW_SPEEDS } else { SPEEDS }
    }

    pub(super) fn table_speed(&self, actor: ActorId) -> i32 {
        self.speeds(actor)[self[actor].mind.speed_index.clamp(0, 5) as usize]
    }

    /// Updates a character's body, steering for its goal.
    pub(super) fn drive(&mut self, actor: ActorId) {
        self.drive_and_jump(actor, false);
    }

    pub(super) fn drive_and_jump(&mut self, actor: ActorId, jumps: bool) {
        self.test_aim(actor);
        self.look_around(actor);
        self.steer(actor);
        self[actor].body.intent.jumps = jumps;
        self.with_mover(actor, |mover| {
            mover.animate();
            mover.act();
        });
        self.finish_update(actor);
    }

    fn steer(&mut self, actor: ActorId) {
        let (body, mind) = (&self[actor].body, &self[actor].mind);
        let (id, speed, to_goal) = (body.object, body.speed, mind.goal - self.position(actor));
        let steers = match mind.mode {
            _ if body.state == BodyState::Climbing || to_goal.flat() == Vector::ZERO => false,
            Mode::Lunge | Mode::Dazed { .. } => false,
            Mode::Idle => speed != 0 || mind.habits.contains(Habits::WATCHES),
            _ => mind.usual_mode != Mode::Block,
        };
        let looks_ahead = speed != 0 && !mind.habits.contains(Habits::HEEDLESS);
        let wanted = if steers { self.scene.trig.bearing(to_goal) } else { body.wanted_heading };
        let has_turn = steers && wanted != self.heading(actor);
        if steers {
            self[id].angles.yaw = turn_towards(self.heading(actor), wanted, EIGHTH_TURN);
        }
        let swerve = if looks_ahead { self.look_ahead(actor) } else { 0 };
        let heading = wrap(self.heading(actor) + swerve);
        self[id].angles.yaw = heading;

        // These are tiny integers, so the way is coarse. The difference is not wrapped.
        let length = if swerve == 0 { speed } else { speed + speed / 2 };
        let stride = if (heading - wanted).abs() <= QUARTER_TURN { length } else { length / 4 };
        let way = self.turned(actor, Vector::ahead(stride)).with_length(length);
        let intent = Intent {
            runs: speed >= self.speeds(actor)[RUNNING],
            shuffle: has_turn.then_some(Motion::TURN_LEFT),
            push: AIR_PUSH,
            ..Intent::default()
        };
        let body = &mut self[actor].body;
        (body.wanted_heading, body.way, body.intent) = (wanted, way, intent);
    }

    /// The turn that takes a character round whatever is between it and its goal.
    fn look_ahead(&self, actor: ActorId) -> i32 {
        let (body, position) = (&self[actor].body, self.position(actor));
        let (goal, target) = (self[actor].mind.goal.with_y(position.y), self.target_of(actor));
        let (width, back) = (body.side().clamp(500, 1000), (5 * body.depth()).clamp(5000, 10000));
        let (y, to_world) = (-EYE_LEVEL - body.feet, self.scene.trig.to_world(self.heading(actor)));
        let is_blocked = |side: i32, end: Vector| {
            let from = position + to_world * Vector::new(side * width, y, 0);
            let to = goal + to_world * end.with_y(y);
            let found =
                self.scene.cast(from, to, |id, it, _| id != body.object && it.stops_casts());
            found.is_some_and(|found| {
                found.object.is_none_or(|id| {
                    self[id].is_solid() && !self[id].is_climbable() && id != target
                })
            })
        };
        let [left, middle, right] =
            [-1, 0, 1].map(|side| is_blocked(side, Vector::new(side * width, 0, 0)));
        let is_wide_open =
            |side| !is_blocked(side, Vector::new(side * self.tuning.detour * width, 0, -back));
        EIGHTH_TURN
            * match (left, middle, right) {
                (false, false, _) | (_, false, false) => i32::from(left) - i32::from(right),
                _ if is_wide_open(-1) => -i32::from(right),
                _ => i32::from(is_wide_open(1)),
            }
    }

    /// Makes a character the player's target if it is the nearest that is in front of him.
    fn test_aim(&mut self, actor: ActorId) {
        let (trig, from) = (&self.scene.trig, self.position(self.player));
        let offset = self.position(actor) - from;
        let is_in_front = turn_between(self.heading(self.player), trig.bearing(offset)).abs()
            <= EIGHTH_TURN
            && trig.asin(offset.y).abs() <= AIM_PITCH
            && !(self.tuning.aims_at_babies && self[actor].character == character::ANGELICA);
        let is_nearer =
            |other| offset.length_squared() < (self.position(other) - from).length_squared();
        if !is_in_front {
            self.aim.take_if(|aim| *aim == actor);
        } else if self.aim.is_none_or(is_nearer) {
            self.aim = Some(actor);
        }
    }
}
