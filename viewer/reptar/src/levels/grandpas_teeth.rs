//! Level 2: cross the maze, chase the goose on Spike, and hit it with five pucks.

use cartwheel_reptar::placement::PostFlags;

use super::toss::{Pitch, Toss};
use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::cast::{character, id};
use crate::characters::{Habits, Mode};
use crate::hud::{Gauge, Readout};
use crate::maths::{HALF_TURN, Vector};
use crate::scene::Role;
use crate::world::{ActorId, FULL_HEALTH, Happening, Rider, Tuning, World};

const OPENING: u8 = 1;
const WIN: u8 = 5;
const LOSS: u8 = 16;
const GOOSE: u16 = 11;
const TEETH: u16 = 190;
const UNUSED: u16 = 1313;
const JUMPING_POSTS: [u8; 8] = [6, 9, 19, 22, 25, 51, 116, 250];
const MAZE_START: Vector = Vector::new(1720, -245, 5608);
const MAZE_GEESE: std::ops::RangeInclusive<u16> = 900..=904;
/// What they play for each half of a walk and of a run.
const WADDLE: (std::ops::RangeInclusive<u8>, [u16; 4]) = (1..=4, [1187, 1188, 1186, 1185]);
/// Tommy's animations on Spike, in groups of four. Which is for what is not known.
const RIDING: std::ops::Range<u16> = 1036..1076;
/// What closes the maze behind the player.
const GATE: u16 = 335;

/// The room that begins each part, and its cinematic.
const CHASE: (usize, u8) = (69, 3);
const COURT: (usize, u8) = (44, 4);
const CHASE_START: (Vector, u8) = (Vector::new(52232, -245, -27468), 88);
const COURT_POST: u8 = 114;
const SPIKES_SEAT: Vector = Vector::new(36000, -245, 25000);
const PITCH: Pitch = Pitch {
    place: Vector::new(37355, -236, 23544),
    eye: Vector::new(37550, -3510, 27500),
    target_y: -1800,
    field_of_view: 612,
};
const MAZE_GEESES_REACH: i32 = 2000;
/// How high Tommy rides on Spike, and Chuckie on the goose.
const SADDLES: [i32; 2] = [250, 200];
/// The bottom of the goose's box while it is ridden.
const GOOSES_BELLY: i32 = 600;
/// The goose's range and speed index in the chase and on the court, and Chuckie's speed index.
const FLEEING: (i32, i32) = (4000, 5);
const PESTERING: (i32, i32) = (2000, 2);
const CHUCKIES_PACE: i32 = 4;
const CHASE_SONG: u8 = 2;
const COURT_SECONDS: i32 = 130;
const GOOSES_HEALTH: i32 = 250;
const CHUCKIES_HEALTH: i32 = 200;
const GOOSE_HIT_SOUND: u16 = 34;
const CHUCKIE_HIT_LINE: u16 = 185;
const FIRST_HONK: u16 = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Maze,
    Chase,
    Court,
}

#[derive(Debug, Hash)]
pub(super) struct GrandpasTeeth {
    goose: ActorId,
    chuckie: ActorId,
    spike: ActorId,
    toss: Toss,
    part: Part,
}

impl GrandpasTeeth {
    pub(super) fn new(cast: &mut Casting) -> Self {
        [CHASE.0, COURT.0].into_iter().for_each(|room| cast.room(room));
        [CHASE_START.1, COURT_POST].into_iter().for_each(|post| cast.post(post));
        let [goose, chuckie, spike] = [GOOSE, id::CHUCKIE, id::SPIKE].map(|id| cast.character(id));
        Self { goose, chuckie, spike, toss: Toss::new(cast, Role::Puck, PITCH), part: Part::Maze }
    }

    fn start(&self, world: &mut World) {
        JUMPING_POSTS.into_iter().for_each(|post| world.flag_post(post, PostFlags::JUMP));
        world.dress(self.goose, Limb::Beak, Some(TEETH));
        world.hide_all(&[UNUSED]);
        world.mark_at(MAZE_START, world.heading(world.player));
        world.arm(CHASE);
        world.arm(COURT);
        if world.has_checkpoint() {
            return world.resume_from_checkpoint();
        }
        world.hide_all(&[GATE]);
        world[self.chuckie].mind.speed_index = CHUCKIES_PACE;
        world.follow(self.chuckie, None);
        for goose in world.find_actors(MAZE_GEESE) {
            world[goose].mind.reach = MAZE_GEESES_REACH;
            world[goose].mind.set_health(FULL_HEALTH);
            WADDLE.0.for_each(|state| {
                world[goose].body.animator.repertoire.replace(Motion(state), WADDLE.1)
            });
            world.guard_when_near(goose);
        }
    }

    /// The player takes Spike's shape, and Spike Tommy's, on top.
    fn mount(&self, world: &mut World, is_mounted: bool) {
        let mut shapes = [character::TOMMY, character::SPIKE];
        if is_mounted {
            shapes.reverse();
        }
        world.show(world.object_of(self.spike));
        world.unschedule(world.object_of(self.spike));
        world.recast(world.player, shapes[0]);
        world.recast(self.spike, shapes[1]);
        let player = world.player;
        world[player].rider =
            is_mounted.then_some(Rider { actor: self.spike, height: SADDLES[0], turn: 0 });
        let repertoire = &mut world[self.spike].body.animator.repertoire;
        let seated = repertoire.calmest(RIDING.step_by(4).map(|first| repertoire.group(first)));
        if let Some(seated) = seated.filter(|_| is_mounted) {
            for motion in Motion::FIDGETS.into_iter().chain([Motion::STAND]) {
                repertoire.replace(motion, seated);
            }
            world[self.spike].body.stand();
        }
    }

    fn begin_chase(&mut self, world: &mut World) {
        self.part = Part::Chase;
        self.mount(world, true);
        let object = world.object_of(self.goose);
        world[object].boxes[0].max.y = GOOSES_BELLY;
        let goose = &mut world[self.goose];
        goose.rider = Some(Rider { actor: self.chuckie, height: SADDLES[1], turn: HALF_TURN });
        (goose.mind.range, goose.mind.speed_index) = FLEEING;
        goose.mind.habits = Habits::UNHURT;
        (goose.mind.target, goose.mind.health) = (None, goose.mind.full_health);
        // It never gets its bite back, so on the court only pucks hurt Chuckie.
        goose.mind.bite = 0;
        world.set_mode(self.chuckie, Mode::Idle);
        world.unschedule(world.object_of(self.chuckie));
        self.release_goose(world);
        world.song(CHASE_SONG);
    }

    fn release_goose(&self, world: &mut World) {
        world.place(self.goose, CHASE_START.0);
        world.settle(self.goose);
        world[self.goose].mind.route.restart_at(CHASE_START.1);
        world.run_posts(self.goose);
    }

    fn begin_court(&mut self, world: &mut World) {
        self.part = Part::Court;
        let goose = &mut world[self.goose];
        (goose.rider, goose.mind.habits) = (None, Habits::BITES);
        (goose.mind.range, goose.mind.speed_index) = PESTERING;
        goose.mind.set_health(GOOSES_HEALTH);
        world.follow(self.goose, Some(world.object_of(self.chuckie)));

        world.settle(self.chuckie);
        let chuckie = &mut world[self.chuckie].mind;
        chuckie.speed_index = CHUCKIES_PACE;
        chuckie.set_health(CHUCKIES_HEALTH);
        chuckie.route.restart_at(COURT_POST);
        world.run_posts(self.chuckie);

        world.place_facing(self.spike, SPIKES_SEAT, HALF_TURN);
        world.set_mode(self.spike, Mode::Idle);
        self.toss.begin(world);
        world.start_timer(COURT_SECONDS);
    }

    fn score(&self, world: &mut World, hit: ActorId) {
        let is_beaten = world[hit].mind.health == 0;
        if hit == self.goose {
            world.sound(GOOSE_HIT_SOUND);
            if is_beaten {
                world.win_with(WIN);
            }
        } else if hit == self.chuckie {
            world.say(CHUCKIE_HIT_LINE);
            if is_beaten {
                world.cry();
            }
        }
    }

    fn try_again(&mut self, world: &mut World) {
        if self.part == Part::Maze {
            return world.respawn_with(&[self.chuckie]);
        }
        if self.part == Part::Court {
            self.toss.end(world);
            world.arm(COURT);
            self.begin_chase(world);
        }
        world.respawn();
        self.release_goose(world);
        world.begin_wait(self.goose);
    }
}

impl Rules for GrandpasTeeth {
    fn tuning(&self) -> Tuning {
        Tuning { falls_hurt: false, ..Tuning::default() }
    }

    fn opening(&self, world: &World) -> Vec<u8> {
        if world.has_checkpoint() { Vec::new() } else { vec![OPENING] }
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        self.toss.on(world, happening);
        match happening {
            Happening::Started => self.start(world),
            Happening::CinematicStarts(number) if number == CHASE.1 => world.show_all(&[GATE]),
            Happening::After(number) if number == CHASE.1 => {
                self.begin_chase(world);
                world.mark();
            }
            Happening::CinematicStarts(number) if number == COURT.1 => self.mount(world, false),
            Happening::After(number) if number == COURT.1 => self.begin_court(world),
            Happening::Hurt(actor) if self.toss.is_on => self.score(world, actor),
            Happening::CinematicStarts(WIN) => world.hide_all(&[GOOSE]),

            Happening::TimeUp => world.cry(),
            Happening::Recovered => self.try_again(world),
            Happening::OutOfTries if self.part == Part::Court => world.lose_with(LOSS),
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        self.toss.steer(world);
    }

    fn shows_cry(&self, world: &World) -> bool {
        self.part != Part::Court || world.tries != 1
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        if self.part != Part::Maze && world.random.draw() % 2 == 0 {
            let honk = FIRST_HONK + (world.random.draw() & 3) as u16;
            world.sound(honk);
            return None;
        }
        Some(match self.part {
            Part::Maze => world.remark("level_2", 1800, 16),
            Part::Chase => world.remark("level_2_chase", 900, 12),
            Part::Court => world.remark("level_2_court", 0, 8),
        })
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let gauges = [(Gauge::Goose, self.goose), (Gauge::Chuckie, self.chuckie)];
        let shown = gauges.into_iter().filter(|_| self.toss.is_on);
        shown.map(|(of, actor)| world[actor].mind.gauge(of)).collect()
    }
}
