//! Level 4: take Spike through the sewers, and find the doll in time.

use cartwheel_reptar::collision::FloorSurface;

use super::{Casting, Rules};
use crate::animation::Motion;
use crate::body::{BodyState, Incident};
use crate::camera::Framing;
use crate::cast::character;
use crate::characters::Habits;
use crate::hud::{Icon, Readout};
use crate::maths::Vector;
use crate::scene::{ObjectId, Use};
use crate::world::{Happening, Order, Response, Tuning, World};

const OPENING: u8 = 28;
const WIN: u8 = 48;
const DOLL: u16 = 34;
const DOLLS_PULL: i32 = 2000;
const DOLLS_SPOTS: usize = 0;
/// Spots whose heights the game corrects.
const RAISED_SPOTS: [(usize, i32); 2] = [(1, 100), (5, 825)];
/// Spike has one climb for four heights.
const CLIMBS: std::ops::RangeInclusive<u8> = 10..=13;
const CLIMB: [u16; 4] = [902, 903, 901, 900];
const DRAIN: Vector = Vector::new(-83212, -688, 42873);
/// The rooms that are marks, in order.
const MARKS: [usize; 2] = [26, 21];
const SEARCH_SCRIPT: u8 = 2;
const SEARCH_CARD: u16 = 686;
const SEARCH_SECONDS: i32 = 130;
/// Templates that sound when touched.
const NOISY: [(u16, u16); 3] = [(661, 61), (666, 60), (1192, 60)];
/// What water costs while standing and while moving, and the blanks between.
const SOAKING: [i32; 2] = [5, 3];
const BETWEEN_SOAKINGS: u32 = 36;
const SPLASH_SOUND: u16 = 57;
const RAT_SOUND: u16 = 168;

#[derive(Debug, Hash)]
pub(super) struct Voyages {
    doll: ObjectId,
    /// How many marks have been passed. The water is harmless before the first.
    marks: usize,
    is_searching: bool,
    last_soakings: [Option<u32>; 2],
    footsteps: u8,
    touching: Option<ObjectId>,
}

fn is_in_water(world: &World) -> bool {
    let surface = world.scene.field.surface(world.position(world.player));
    world.body().support.is_none() && surface.contains(FloorSurface::WATER)
}

impl Voyages {
    pub(super) fn new(cast: &mut Casting) -> Self {
        cast.spots(DOLLS_SPOTS, 1);
        Self {
            doll: cast.object(DOLL),
            marks: 0,
            is_searching: false,
            last_soakings: [None; 2],
            footsteps: 0,
            touching: None,
        }
    }

    fn start(&self, world: &mut World) {
        for (index, y) in RAISED_SPOTS {
            world.spot_mut(DOLLS_SPOTS, index).into_iter().for_each(|spot| spot.position.y = y);
        }
        world.scatter(&[self.doll], DOLLS_SPOTS);
        (world[self.doll].on_use, world[self.doll].trigger_radius) =
            (Some(Use::ByRules), DOLLS_PULL);
        world.add_trigger(self.doll, Response::Nothing);
        world.mark();
        CLIMBS.for_each(|climb| world.body_mut().animator.repertoire.replace(Motion(climb), CLIMB));
        world.add_looping_sound(2, DRAIN, [1024, 10000], 127);
        for actor in world.actors() {
            let is_rat = world[actor].character == character::RAT;
            world[actor].mind.habits.set(Habits::UNHURT, is_rat);
        }
    }

    fn soak(&mut self, world: &mut World) {
        let state = world.body().state;
        let pace = usize::from(state != BodyState::Standing);
        let is_due = self.last_soakings[pace]
            .is_none_or(|last| world.blanks.wrapping_sub(last) >= BETWEEN_SOAKINGS);
        if self.marks > 0 && state.is_afoot() && is_due && is_in_water(world) {
            self.last_soakings[pace] = Some(world.blanks);
            world.hurt(world.player, SOAKING[pace]);
        }
    }
}

impl Rules for Voyages {
    fn tuning(&self) -> Tuning {
        Tuning { framing: Framing { height: 512, ..Framing::default() }, ..Tuning::default() }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Started => self.start(world),
            Happening::Used(id) | Happening::Approached(id) if id == self.doll => {
                world.win_with(WIN)
            }
            Happening::EnteredRoom(room) => {
                if let Some(index) =
                    MARKS.iter().position(|&it| it == room).filter(|&it| it >= self.marks)
                {
                    self.marks = index + 1;
                    world.mark();
                }
            }
            Happening::Script(SEARCH_SCRIPT) if world.timer.is_none() => {
                (self.marks, self.is_searching) = (MARKS.len() + 1, true);
                world.start_timer(SEARCH_SECONDS);
                world.order(Order::Card(SEARCH_CARD));
                world.mark();
            }
            Happening::TimeUp => world.cry(),
            Happening::Recovered => {
                world.respawn();
                if self.is_searching {
                    world.start_timer(SEARCH_SECONDS);
                    world.scatter(&[self.doll], DOLLS_SPOTS);
                }
            }
            Happening::Player(Incident::Landed { .. }) if is_in_water(world) => {
                world.sound(SPLASH_SOUND)
            }
            Happening::Player(Incident::Footstep)
                if is_in_water(world) && world.body().state == BodyState::Running =>
            {
                self.footsteps = (self.footsteps + 1) % 5;
                if self.footsteps == 0 {
                    world.sound(SPLASH_SOUND);
                }
            }
            Happening::Bites(_) => world.sound(RAT_SOUND),
            _ => {}
        }
    }

    fn think(&mut self, world: &mut World) {
        self.soak(world);
        let touched = world.touched();
        let noise = touched.and_then(|id| NOISY.into_iter().find(|it| it.0 == world[id].template));
        if let Some((_, sound)) = noise.filter(|_| self.touching.is_none()) {
            world.sound(sound);
        }
        self.touching = touched.filter(|_| noise.is_some() || self.touching.is_some());
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(world.remark("level_4", 1000, 0))
    }

    fn hud(&self, _: &World) -> Vec<Readout> {
        Vec::from_iter(self.is_searching.then_some(Readout::Icon(Icon::Doll)))
    }
}
