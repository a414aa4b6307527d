//! Levels 23 to 31: nine holes of golf, each to be played within par.

use super::holes::{HOLES, Hole};
use super::meter::Sweep;
use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::cast::{character, id};
use crate::characters::Mode;
use crate::clock::TICK;
use crate::game::Message;
use crate::hud::Readout;
use crate::maths::{ONE, QUARTER_TURN, Trig, Vector, times, turn_between};
use crate::pad::Buttons;
use crate::scene::{Cuboid, ObjectId};
use crate::things::{Path, Throw};
use crate::world::{Happening, Order, Outcome, RoomCameras, Tuning, World};

const WELCOME: u8 = 34;
/// The levels after which the first hole goes without its welcome.
const NO_WELCOME_AFTER: [u8; 3] = [24, 25, 28];
const WIN: u8 = 35;
/// The openings of the first and the last hole, and whom they hide.
const CROWDED_OPENINGS: [u8; 2] = [31, 33];
const CROWD: [u16; 5] = [15, id::ANGELICA, id::PHIL, id::LIL, id::CHUCKIE];
const BALL: u16 = 724;
const CUP: u16 = 789;
const BALL_RADIUS: i32 = 104;
const BALL_BOUNCE: i32 = 3000;
const CUP_RADIUS: i32 = 384;
/// The fastest ball that drops.
pub(super) const DROPPING_SPEED: i32 = 1441;
/// How far from the ball, and turned how far, the player stands to step up and to putt.
pub(super) const STEPPING_UP: (i32, i32) = (1024, 0);
pub(super) const ADDRESSING: (i32, i32) = (425, QUARTER_TURN);
/// The hand with a club, for characters 1 to 5.
const CLUBS: [u16; 5] = [1069, 1216, 1215, 1218, 1217];
/// How far a frame turns the aim, and how far with Square.
const TURNS: [i32; 2] = [25, 8];
const AIM_MARKS: [i32; 5] = [250, 750, 1250, 1750, 2250];
/// What Circle adds to the eye's y, in turn.
const EYE_LIFTS: [i32; 4] = [0, -2200, -6000, 1400];
const EYE: Vector = Vector::new(440, -1792, -4096);
const SIGHT: Vector = Vector::new(440, -768, 0);
/// How near the cup a rolling ball is watched from the room's post.
const GREEN: i32 = 11448;

/// The hole whose ball can come to rest in a trap, the trap's template and reach, and its way out.
const TRAP: (u8, u16, [u32; 2]) = (23, 1264, [2000, 1000]);
const TRAP_EXIT: (i32, i32) = (280, 2753);
const IDLER: u16 = 9999;
const FOLLOWER: (u16, i32) = (9998, 3500);
const ONLY_IN_ACTIVITY: u16 = 6660;

mod sound {
    pub(super) const PUTT: u16 = 118;
    pub(super) const LIP: u16 = 119;
    pub(super) const DROP: u16 = 120;
    pub(super) const KNOCK: u16 = 137;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    Walking,
    SteppingUp,
    Aiming(Option<Sweep>),
    /// The power of the putt, until the club meets the ball.
    Putting(Option<i32>),
}

#[derive(Debug, Hash)]
pub(super) struct Golf {
    number: usize,
    ball: ObjectId,
    cup: ObjectId,
    phase: Phase,
    strokes: i32,
    eye_lift: usize,
    /// How long the ball has rolled, in 4096ths of a second.
    rolled_for: i32,
    has_lipped_out: bool,
}

/// Where a player with a heading stands to a ball, across the floor.
pub(super) fn stance(
    trig: &Trig,
    ball: Vector,
    heading: i32,
    (distance, turn): (i32, i32),
) -> Vector {
    let angle = heading + turn;
    ball - trig.direction(angle).times(distance) - trig.direction(angle - QUARTER_TURN) / 32
}

impl Golf {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let number = HOLES.iter().position(|hole| hole.level == cast.world.level).unwrap_or(0);
        let (ball, cup) = (cast.template(BALL), cast.template(CUP));
        Self {
            number,
            ball,
            cup,
            phase: Phase::Walking,
            strokes: 0,
            eye_lift: 0,
            rolled_for: 0,
            has_lipped_out: false,
        }
    }

    fn hole(&self) -> Hole {
        HOLES[self.number]
    }

    fn start(&self, world: &mut World) {
        world.place(world.player, self.hole().start);
        world.settle(world.player);
        world.tries = 0;
        let ball = &mut world[self.ball];
        (ball.boxes, ball.bounce, ball.can_be_carried) =
            (vec![Cuboid::cube(BALL_RADIUS)], BALL_BOUNCE, false);
        // The ball must be able to roll over the cup.
        world[self.cup].boxes.clear();
        world.find_actor(IDLER).into_iter().for_each(|it| world.set_mode(it, Mode::Idle));
        if let Some(follower) = world.find_actor(FOLLOWER.0) {
            world[follower].mind.range = FOLLOWER.1;
            world.follow(follower, None);
        }
        if !world.is_activity {
            world.hide_all(&[ONLY_IN_ACTIVITY]);
        }
    }

    /// Puts the player by the ball, if there is floor there, and the camera behind him.
    fn take_stance(&self, world: &mut World, heading: i32, how: (i32, i32)) {
        world.face(world.player, heading);
        let place = stance(&world.scene.trig, world[self.ball].position, heading, how);
        if world.place(world.player, place + Vector::down(world.body().feet)) {
            world.settle(world.player);
        }
        let seen = |offset| world.position(world.player) + world.turned(world.player, offset);
        let (eye, target) = (seen(EYE + Vector::down(EYE_LIFTS[self.eye_lift])), seen(SIGHT));
        world.camera.set(eye, target, world.tuning.framing.field_of_view, &world.scene);
    }

    fn step_up(&mut self, world: &mut World, to_ball: Vector) {
        self.phase = Phase::SteppingUp;
        self.take_stance(world, world.scene.trig.bearing(to_ball), STEPPING_UP);
        world.body_mut().pose(Motion::STEP_UP);
        let club =
            usize::from(world[world.player].character).checked_sub(1).and_then(|it| CLUBS.get(it));
        world.dress(world.player, Limb::Hand, club.copied());
    }

    fn aim(&mut self, world: &mut World, meter: Option<Sweep>) {
        let (input, meter) = (world.input, meter.and_then(Sweep::next_power));
        let turn = if meter.is_none() {
            input.stick.x.signum() * TURNS[usize::from(input.holds(Buttons::SQUARE))]
        } else {
            0
        };
        if input.presses(Buttons::CIRCLE) {
            self.eye_lift = (self.eye_lift + 1) % EYE_LIFTS.len();
        }
        self.phase = match (input.presses(Buttons::ACTION), meter) {
            (false, _) => Phase::Aiming(meter),
            (true, None) => Phase::Aiming(Some(Sweep::FIRST_POWER)),
            (true, Some(power)) => {
                self.eye_lift = 0;
                world.body_mut().pose(Motion::PUTT);
                Phase::Putting(Some(power.value))
            }
        };
        self.take_stance(world, world.heading(world.player) + turn, ADDRESSING);
    }

    fn putt(&mut self, world: &mut World, power: i32) {
        (self.phase, self.strokes) = (Phase::Putting(None), self.strokes + 1);
        (self.rolled_for, self.has_lipped_out) = (0, false);
        world.sound(sound::PUTT);
        let direction = world.scene.trig.direction(world.heading(world.player)).unit();
        world.launch(self.ball, Throw { direction, speed: power, path: Path::Putt });
    }

    /// Throws a ball that is too fast back, or to one side, at half its speed.
    fn lip_out(trig: &Trig, velocity: Vector, to_cup: Vector) -> Vector {
        const NO_TURN_AT: i32 = 2402;
        let (speed, heading) = (velocity.length(), trig.bearing(velocity));
        let miss = turn_between(trig.bearing(to_cup), heading);
        let way = match miss.abs() {
            ..256 => -to_cup.unit(),
            _ => {
                trig.direction(heading + 2 * (miss + ((((-miss << 6) / NO_TURN_AT) * speed) >> 6)))
            }
        };
        way.map(|part| times(part, speed) / 2)
    }

    fn watch_ball(&mut self, world: &mut World, velocity: Vector) {
        let (ball, trig) = (world[self.ball].position, world.scene.trig.clone());
        let to_cup = (world[self.cup].position - ball).flat();
        self.rolled_for = self.rolled_for.saturating_add(TICK);
        let post = world[self.ball].room.map(|room| world.cues(room).camera_post);
        let eye = post.and_then(|post| world.post(post)).map(|post| post.position);
        if let Some(eye) = eye.filter(|_| self.rolled_for >= ONE && to_cup.is_within(GREEN)) {
            world.camera.set(eye, ball, world.tuning.framing.field_of_view, &world.scene);
        }
        if self.has_lipped_out || !to_cup.is_within(CUP_RADIUS) {
            return;
        }
        if velocity.length() <= DROPPING_SPEED {
            return self.hole_out(world);
        }
        self.has_lipped_out = true;
        world.sound(sound::LIP);
        world
            .flight_of(self.ball)
            .into_iter()
            .for_each(|it| it.velocity = Self::lip_out(&trig, velocity, to_cup));
    }

    fn hole_out(&self, world: &mut World) {
        world.sound(sound::DROP);
        world.hide(self.ball);
        if self.strokes > self.hole().par && !world.is_activity {
            world.order(Order::Message(Message::OverPar));
            return world.cry();
        }
        if self.strokes == 1 {
            world.order(Order::Prize(1));
        }
        match HOLES.get(self.number + 1) {
            Some(next) => {
                world.orders.extend([Order::Declare(Outcome::Won), Order::Travel(next.level)])
            }
            None => world.win_with(WIN),
        }
    }

    fn come_to_rest(&self, world: &mut World) {
        let ball = world[self.ball].position;
        let holds = |&trap: &ObjectId| {
            let offset = world[trap].position - ball;
            offset.x.unsigned_abs() <= TRAP.2[0] && offset.z.unsigned_abs() <= TRAP.2[1]
        };
        if world.level == TRAP.0 && world.of_templates(&[TRAP.1]).iter().any(holds) {
            world.scene.move_to(self.ball, Vector::new(ball.x, TRAP_EXIT.0, TRAP_EXIT.1));
        }
        world.reset_camera();
    }
}

impl Rules for Golf {
    fn tuning(&self) -> Tuning {
        Tuning { takes_damage: false, room_cameras: RoomCameras::None, ..Tuning::default() }
    }

    fn opening(&self, world: &World) -> Vec<u8> {
        let is_back = world.previous_level.is_some_and(|level| NO_WELCOME_AFTER.contains(&level));
        let welcome = (self.number == 0 && !is_back && !world.is_activity).then_some(WELCOME);
        welcome.into_iter().chain([self.hole().opening]).collect()
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Loaded if world.has_hierarchy(self.hole().character) => {
                world.recast(world.player, self.hole().character)
            }
            Happening::CinematicEnds(number) if CROWDED_OPENINGS.contains(&number) => {
                world.hide_all(&CROWD)
            }
            Happening::CinematicStarts(WIN) => world.recast(world.player, character::TOMMY),
            Happening::Started => self.start(world),
            Happening::Struck { .. } => world.sound(sound::KNOCK),
            Happening::Rested(thing) if thing == self.ball => self.come_to_rest(world),
            Happening::Recovered => {
                world.orders.extend([Order::Declare(Outcome::Lost), Order::Travel(world.level)])
            }
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        let to_ball = (world[self.ball].position - world.position(world.player)).flat();
        let is_at_hand = to_ball.is_within(STEPPING_UP.0 - 1) && world[self.ball].is_in_play();
        match self.phase {
            Phase::Walking if world.is_flying(self.ball) => world.body_mut().speed = 0,
            Phase::Walking if is_at_hand && world.body().state.is_afoot() => {
                self.step_up(world, to_ball)
            }
            Phase::SteppingUp if world.body().has_played_out() => {
                world.body_mut().pose(Motion::ADDRESS_BALL);
                self.aim(world, None);
            }
            Phase::Aiming(meter) => self.aim(world, meter),
            Phase::Putting(Some(power))
                if world.player_strikes() || world.body().has_played_out() =>
            {
                self.putt(world, power)
            }
            Phase::Putting(None) if world.body().has_played_out() => {
                self.phase = Phase::Walking;
                world.body_mut().stand();
                world.dress(world.player, Limb::Hand, None);
            }
            _ => {}
        }
        world.input.take(Buttons::JUMP | Buttons::GRAB);
    }

    fn think(&mut self, world: &mut World) {
        if let Some(velocity) = world.flight_of(self.ball).map(|flight| flight.velocity) {
            self.watch_ball(world, velocity);
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        let character = world[world.player].character;
        let least = if character == character::PHIL { 2700 } else { 1800 };
        Some(world.remark(&format!("golf_character_{character}"), least, 16))
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let power = match self.phase {
            Phase::Aiming(meter) => Some(meter.map_or(Sweep::IDLE_POWER, |it| it.value)),
            Phase::Putting(power) => power,
            Phase::Walking | Phase::SteppingUp => None,
        };
        let strokes = self.strokes + i32::from(power.is_some() || self.phase == Phase::SteppingUp);
        let way = world.scene.trig.direction(world.heading(world.player));
        let marks = AIM_MARKS.into_iter().filter(|_| matches!(self.phase, Phase::Aiming(_)));
        let marks = marks
            .map(|distance| Readout::AimMarker(world[self.ball].position + way.times(distance)));
        [Readout::Golf { par: self.hole().par, strokes, power }].into_iter().chain(marks).collect()
    }
}
