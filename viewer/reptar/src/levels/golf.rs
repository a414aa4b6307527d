//! Levels 23 to 31: nine holes of golf, each to be played within par.

use super::golfers::{self, ScoreCard};
use super::holes::{HOLES, Hole};
use super::meter::Sweep;
use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::camera::Framing;
use crate::cast::{character, id};
use crate::characters::Mode;
use crate::clock::{DT, SECOND, TICK};
use crate::game::Message;
use crate::hud::Readout;
use crate::maths::{ONE, QUARTER_TURN, Trig, Vector, times, turn_between};
use crate::pad::{ACTION, CIRCLE, GRAB, JUMP, SQUARE};
use crate::scene::{Cuboid, ObjectId};
use crate::things::{Path, Throw};
use crate::world::{Happening, Order, Outcome, RoomCameras, Tuning, World};

const WELCOME: u8 = 34;
/// The levels after which the first hole goes without its welcome.
const NO_WELCOME_AFTER: [u8; 3] = [24, 25, 28];
const WIN: u8 = 35;
/// The openings of the first and the last hole, and whom they hide. The first does not draw them.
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
/// How far above the ball's floor another is a wall, and the steps by which the ball leaves one.
const WALL: i32 = 1024;
const NUDGES: std::ops::RangeInclusive<i32> = 0..=16;
const NUDGE: i32 = 32;
/// How long a hole goes on after the ball drops, so that it is heard.
const CELEBRATION: i32 = 2 * SECOND;
/// How far a frame turns the aim, and how far with Square.
const TURNS: [i32; 2] = [25, 8];
const AIM_MARKS: [i32; 5] = [250, 750, 1250, 1750, 2250];
/// What Circle adds to the eye's y, in turn.
const EYE_LIFTS: [i32; 4] = [0, -2200, -6000, 1400];
const CAMERA_HEIGHT: i32 = 1600;
const EYE: Vector = Vector::new(SIGHT.x, SIGHT.y - CAMERA_HEIGHT, -4096);
/// The hole whose camera begins at a place of its own.
const FIRST_EYE: (u8, Vector) = (23, Vector::new(47002, -2186, -19891));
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
    /// Where the ball lies, and which way the player faces, as a turn begins.
    tee: (Vector, i32),
    /// Whose turn it is, in an activity.
    turn: usize,
    /// How long it is until a ball that has dropped is counted.
    counted_in: Option<i32>,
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
            tee: (cast.world[ball].position, 0),
            turn: 0,
            counted_in: None,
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

    fn cast_player(&self, world: &mut World) {
        let character =
            world.golfers.get(self.turn).map_or(self.hole().character, |it| it.character);
        if world.has_hierarchy(character) {
            world.recast(world.player, character);
        }
    }

    fn begin_turn(&mut self, world: &mut World) {
        (self.phase, self.strokes) = (Phase::Walking, 0);
        world[self.ball].position = self.tee.0;
        world.show(self.ball);
        world.place_facing(world.player, self.hole().start, self.tee.1);
        world.settle(world.player);
        world.reset_camera();
        if world.level == FIRST_EYE.0 {
            world.follow_from(FIRST_EYE.1);
        }
    }

    fn start(&mut self, world: &mut World) {
        self.tee.1 = world.heading(world.player);
        self.begin_turn(world);
        if self.number == 0 {
            world.golfers.iter_mut().for_each(|it| it.strokes = Default::default());
        }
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

    /// Whether someone could stand at a place by the ball.
    fn has_room(&self, world: &World, place: Vector) -> bool {
        let floor = world.scene.field.floor(world[self.ball].position);
        world.scene.field.span(place).is_some_and(|span| span.floor >= floor - WALL)
    }

    /// Moves the ball along the level floor, away from a wall in which the player would stand.
    fn make_room(&self, world: &mut World, heading: i32) {
        let (ball, field, trig) =
            (world[self.ball].position, &world.scene.field, &world.scene.trig);
        let away = trig.direction(heading + ADDRESSING.1);
        let places = NUDGES.map(|step| ball + away.times(NUDGE * step));
        let mut places =
            places.take_while(|&it| field.is_open(it) && field.floor(it) == field.floor(ball));
        if let Some(place) =
            places.find(|&it| self.has_room(world, stance(trig, it, heading, ADDRESSING)))
        {
            world.scene.move_to(self.ball, place);
        }
    }

    /// Puts the player by the ball, if there is room there, and the camera behind him.
    fn take_stance(&self, world: &mut World, heading: i32, how: (i32, i32)) {
        world.face(world.player, heading);
        let place = stance(&world.scene.trig, world[self.ball].position, heading, how);
        if self.has_room(world, place)
            && world.place(world.player, place + Vector::down(world.body().feet))
        {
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
        world.dress(world.player, Limb::Hand, golfers::club_of(world[world.player].character));
    }

    fn aim(&mut self, world: &mut World, meter: Option<Sweep>) {
        let (input, meter) = (world.input, meter.and_then(Sweep::next_power));
        let turn = if meter.is_none() {
            input.stick.x.signum() * TURNS[usize::from(input.holds(SQUARE))]
        } else {
            0
        };
        if input.presses(CIRCLE) {
            self.eye_lift = (self.eye_lift + 1) % EYE_LIFTS.len();
        }
        self.phase = match (input.presses(ACTION), meter) {
            (false, _) => Phase::Aiming(meter),
            (true, None) => Phase::Aiming(Some(Sweep::FIRST_POWER)),
            (true, Some(power)) => {
                self.eye_lift = 0;
                world.body_mut().pose(Motion::PUTT);
                Phase::Putting(Some(power.value))
            }
        };
        let heading = world.heading(world.player) + turn;
        self.make_room(world, heading);
        self.take_stance(world, heading, ADDRESSING);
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

    fn hole_out(&mut self, world: &mut World) {
        world.sound(sound::DROP);
        world.hide(self.ball);
        self.counted_in = Some(CELEBRATION);
        if !world.is_activity {
            golfers::remark_on_score(
                world,
                self.strokes,
                self.hole().par,
                self.number + 1 == HOLES.len(),
            );
        }
    }

    /// Passes the turn on, or after the last shows the scores.
    fn end_turn(&mut self, world: &mut World) {
        world.golfers[self.turn].strokes[self.number] = Some(self.strokes);
        if self.turn + 1 < world.golfers.len() {
            self.turn += 1;
            self.cast_player(world);
            return self.begin_turn(world);
        }
        let card = ScoreCard { pars: HOLES.map(|hole| hole.par), golfers: world.golfers.clone() };
        world.order(Order::ScoreCard(card));
        match HOLES.get(self.number + 1) {
            Some(next) => world.order(Order::Travel(next.level)),
            None => world.order(Order::Finish(Outcome::Won)),
        }
    }

    fn judge(&self, world: &mut World) {
        if self.strokes > self.hole().par {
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

    fn draw_everyone(world: &mut World, are_drawn: bool) {
        world.draw_all(&CROWD, are_drawn);
        world.draw_all(&[id::TOMMY], are_drawn);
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
        let framing = Framing { height: CAMERA_HEIGHT, ..Framing::default() };
        Tuning {
            framing,
            takes_damage: false,
            room_cameras: RoomCameras::None,
            ..Tuning::default()
        }
    }

    fn opening(&self, world: &World) -> Vec<u8> {
        let is_back = world.previous_level.is_some_and(|level| NO_WELCOME_AFTER.contains(&level));
        let welcome = (self.number == 0 && !is_back && !world.is_activity).then_some(WELCOME);
        welcome.into_iter().chain([self.hole().opening]).collect()
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Loaded => self.cast_player(world),
            Happening::CinematicStarts(number) if number == CROWDED_OPENINGS[0] => {
                Self::draw_everyone(world, false)
            }
            Happening::CinematicEnds(number) if CROWDED_OPENINGS.contains(&number) => {
                Self::draw_everyone(world, true);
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
        world.input.take(JUMP | GRAB);
    }

    fn think(&mut self, world: &mut World) {
        if let Some(velocity) = world.flight_of(self.ball).map(|flight| flight.velocity) {
            self.watch_ball(world, velocity);
        }
        self.counted_in = self.counted_in.map(|left| left - DT);
        match self.counted_in.take_if(|left| *left <= 0) {
            Some(_) if world.is_activity => self.end_turn(world),
            Some(_) => self.judge(world),
            None => {}
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(golfers::chatter(world))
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
        let turn =
            world.is_activity.then_some(Readout::Turn { player: self.turn, hole: self.number });
        [Readout::Golf { par: self.hole().par, strokes, power }]
            .into_iter()
            .chain(turn)
            .chain(marks)
            .collect()
    }
}
