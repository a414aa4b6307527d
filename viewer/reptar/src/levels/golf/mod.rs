//! Levels 23 to 31: nine holes of golf, each to be played within par.

mod ball;
pub(super) mod golfers;
pub(super) mod holes;
mod stance;

use self::ball::Ball;
use self::golfers::ScoreCard;
use self::holes::{HOLES, Hole};
use self::stance::{ADDRESSING, CAMERA_HEIGHT, EYE_LIFTS, STEPPING_UP};
use super::meter::Sweep;
use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::camera::Framing;
use crate::cast::{character, id};
use crate::characters::Mode;
use crate::clock::{DT, SECOND};
use crate::game::Message;
use crate::hud::Readout;
use crate::maths::Vector;
use crate::pad::{ACTION, CIRCLE, GRAB, JUMP, SQUARE};
use crate::world::{Happening, Order, Outcome, RoomCameras, Tuning, World};

const WELCOME: u8 = 34;
/// The levels after which the first hole goes without its welcome.
const NO_WELCOME_AFTER: [u8; 3] = [24, 25, 28];
const WIN: u8 = 35;
/// The openings of the first and the last hole, and whom they hide. The first does not draw them.
const CROWDED_OPENINGS: [u8; 2] = [31, 33];
const CROWD: [u16; 5] = [15, id::ANGELICA, id::PHIL, id::LIL, id::CHUCKIE];
/// How long a hole goes on after the ball drops, so that it is heard.
const CELEBRATION: i32 = 2 * SECOND;
/// How far a frame turns the aim, and how far with Square.
const TURNS: [i32; 2] = [25, 8];
const AIM_MARKS: [i32; 5] = [250, 750, 1250, 1750, 2250];
/// The hole whose camera begins at a place of its own.
const FIRST_EYE: (u8, Vector) = (23, Vector::new(47002, -2186, -19891));

const IDLER: u16 = 9999;
const FOLLOWER: (u16, i32) = (9998, 3500);
const ONLY_IN_ACTIVITY: u16 = 6660;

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
    ball: Ball,
    /// The way that the player faces as a turn begins.
    first_heading: i32,
    /// Whose turn it is, in an activity.
    turn: usize,
    /// How long it is until a ball that has dropped is counted.
    counted_in: Option<i32>,
    phase: Phase,
    strokes: i32,
    eye_lift: usize,
}

impl Golf {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let number = HOLES.iter().position(|hole| hole.level == cast.world.level).unwrap_or(0);

        Self {
            number,
            ball: Ball::new(cast),
            first_heading: 0,
            turn: 0,
            counted_in: None,
            phase: Phase::Walking,
            strokes: 0,
            eye_lift: 0,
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
        self.ball.tee_up(world);
        world.place_facing(world.player, self.hole().start, self.first_heading);
        world.settle(world.player);
        world.reset_camera();
        if world.level == FIRST_EYE.0 {
            world.follow_from(FIRST_EYE.1);
        }
    }

    fn start(&mut self, world: &mut World) {
        self.first_heading = world.heading(world.player);
        self.ball.prepare(world);
        self.begin_turn(world);
        if self.number == 0 {
            world.golfers.iter_mut().for_each(|it| it.strokes = Default::default());
        }
        world.tries = 0;
        world.find_actor(IDLER).into_iter().for_each(|it| world.set_mode(it, Mode::Idle));
        if let Some(follower) = world.find_actor(FOLLOWER.0) {
            world[follower].mind.range = FOLLOWER.1;
            world.follow(follower, None);
        }
        if !world.is_activity {
            world.hide_all(&[ONLY_IN_ACTIVITY]);
        }
    }

    fn step_up(&mut self, world: &mut World, to_ball: Vector) {
        self.phase = Phase::SteppingUp;
        let heading = world.scene.trig.bearing(to_ball);
        stance::take(world, self.ball.object, heading, STEPPING_UP, self.eye_lift);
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
        stance::make_room(world, self.ball.object, heading);
        stance::take(world, self.ball.object, heading, ADDRESSING, self.eye_lift);
    }

    fn hole_out(&mut self, world: &mut World) {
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

            Happening::Recovered => {
                world.orders.extend([Order::Declare(Outcome::Lost), Order::Travel(world.level)])
            }
            _ => self.ball.on(world, happening),
        }
    }

    fn steer(&mut self, world: &mut World) {
        let to_ball = (world[self.ball.object].position - world.position(world.player)).flat();
        let is_at_hand =
            to_ball.is_within(STEPPING_UP.0 - 1) && world[self.ball.object].is_in_play();
        match self.phase {
            Phase::Walking if world.is_flying(self.ball.object) => world.body_mut().speed = 0,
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
                (self.phase, self.strokes) = (Phase::Putting(None), self.strokes + 1);
                self.ball.putt(world, power);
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
        if self.ball.watch(world) {
            self.hole_out(world);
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
        let marks = marks.map(|distance| {
            Readout::AimMarker(world[self.ball.object].position + way.times(distance))
        });
        let turn =
            world.is_activity.then_some(Readout::Turn { player: self.turn, hole: self.number });
        [Readout::Golf { par: self.hole().par, strokes, power }]
            .into_iter()
            .chain(turn)
            .chain(marks)
            .collect()
    }
}
