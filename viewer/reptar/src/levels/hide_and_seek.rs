//! Level 10: find three hiders, and beat each to the playpen.

use cartwheel_reptar::placement::PostFlags;

use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::body::Manners;
use crate::cast::id;
use crate::characters::Mode;
use crate::clock::DT;
use crate::maths::{ONE, Vector};
use crate::scene::Use;
use crate::world::{ActorId, Happening, Tuning, World};

const OPENING: u8 = 44;
const WIN: u8 = 78;
const GROWN_UPS: [u16; 5] = [13, 14, 15, 16, id::ANGELICA];
const HEAD_WITHOUT_GLASSES: u16 = 1237;
const HIDING_SPOTS: usize = 0;
const HOME_POST: u8 = 120;
const PLAYPEN: u16 = 1032;
const RUNNING: i32 = 4;
const FOUND_SPEED: i32 = 3076;
const TAG_LINES: [u16; 3] = [158, 160, 165];
/// How many races can be lost with only a cinematic.
const WARNINGS: u8 = 2;
/// The places of looping sounds 0, 1 and 2, which replace those that are placed.
const SOUNDS: [Vector; 3] =
    [Vector::new(30714, -611, 14314), Vector::new(629, -1, -5204), Vector::new(37941, 76, 19831)];

struct Baby {
    id: u16,
    /// The cinematics for beating the baby home, and for being beaten.
    caught: u8,
    safe: u8,
    taunts: &'static str,
}

const BABIES: [Baby; 3] = [
    Baby { id: id::PHIL, caught: 76, safe: 42, taunts: "level_10_phil_taunts" },
    Baby { id: id::LIL, caught: 75, safe: 41, taunts: "level_10_lil_taunts" },
    Baby { id: id::TOMMY, caught: 77, safe: 43, taunts: "level_10_tommy_taunts" },
];

#[derive(Debug, Hash)]
pub(super) struct HideAndSeek {
    hiders: [ActorId; 3],
    /// The index of the one who has been tagged, until the race is settled.
    runner: Option<usize>,
    caught: usize,
    races_lost: u8,
    taunt_in: i32,
}

impl HideAndSeek {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let hiders = BABIES.each_ref().map(|baby| cast.character(baby.id));
        cast.spots(HIDING_SPOTS, hiders.len());
        cast.template(PLAYPEN);
        let has_goal = cast.world.posts.iter().any(|post| post.flags.contains(PostFlags::GOAL));
        if !has_goal {
            cast.post(HOME_POST);
        }
        Self { hiders, runner: None, caught: 0, races_lost: 0, taunt_in: 0 }
    }

    fn hide(world: &mut World, hiders: &[ActorId]) {
        let objects: Vec<_> = hiders.iter().map(|&hider| world.object_of(hider)).collect();
        world.scatter(&objects, HIDING_SPOTS);
        for (&hider, object) in hiders.iter().zip(objects) {
            world[object].on_use = Some(Use::ByRules);
            world[hider].mind.speed_index = RUNNING;
            world.hold(hider, Motion::HIDE, ONE / 2);
        }
    }

    fn start(&self, world: &mut World) {
        Self::hide(world, &self.hiders);
        world.flag_post(HOME_POST, PostFlags::GOAL);
        world.mark();
        if SOUNDS.iter().all(|&place| world.scene.room_at(place, None).is_some()) {
            world.looping_sounds = Default::default();
            (0..)
                .zip(SOUNDS)
                .for_each(|(sound, place)| world.add_looping_sound(sound, place, [993, 2990], 64));
        }
    }

    fn tag(&mut self, world: &mut World, index: usize) {
        let (hider, object) = (self.hiders[index], world.object_of(self.hiders[index]));
        self.runner = Some(index);
        world.free_spot(object);
        world[object].on_use = None;
        world[hider].body.manners = Manners::RUNNER;
        world.set_mode(hider, Mode::Posts);
        world.perform(hider, Motion::FOUND, FOUND_SPEED);
        world.say_one_of(&TAG_LINES);
    }

    fn catch(&mut self, world: &mut World, index: usize) {
        (self.runner, self.caught) = (None, self.caught + 1);
        world.watch(self.hiders[index]);
        world.play_cinematic(BABIES[index].caught);
        if self.caught == BABIES.len() {
            world.win_with(WIN);
        }
    }

    fn lose_race(&mut self, world: &mut World, index: usize) {
        (self.runner, self.races_lost) = (None, self.races_lost.saturating_add(1));
        world.set_mode(self.hiders[index], Mode::Idle);
        if self.races_lost <= WARNINGS || world.tries != 1 {
            world.play_cinematic(BABIES[index].safe);
        } else {
            world.cry();
        }
    }
}

impl Rules for HideAndSeek {
    fn tuning(&self) -> Tuning {
        Tuning {
            highest_climb: 905,
            slow_characters: true,
            detour: 2,
            shows_health: false,
            ..Tuning::default()
        }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match (happening, self.runner) {
            (Happening::CinematicStarts(OPENING), _) => {
                world.dress(world.player, Limb::Head, Some(HEAD_WITHOUT_GLASSES));
            }
            (Happening::CinematicEnds(OPENING), _) => world.hide_all(&GROWN_UPS),
            (Happening::Started, _) => self.start(world),
            (Happening::Used(id), None) => {
                if let Some(index) = self.hiders.iter().position(|&it| world.object_of(it) == id) {
                    self.tag(world, index);
                }
            }
            (Happening::GoalPost(actor), Some(index)) if actor == self.hiders[index] => {
                self.lose_race(world, index)
            }
            (Happening::After(number), _) => {
                if let Some(index) = BABIES.iter().position(|baby| baby.safe == number) {
                    Self::hide(world, &[self.hiders[index]]);
                    world.cry();
                }
            }
            (Happening::Recovered, _) => world.respawn(),
            _ => {}
        }
    }

    fn think(&mut self, world: &mut World) {
        let Some(index) = self.runner.filter(|&it| world[self.hiders[it]].mind.mode == Mode::Posts)
        else {
            return;
        };
        if world.body().focus.is_some_and(|zone| world[zone].template == PLAYPEN) {
            return self.catch(world, index);
        }
        self.taunt_in -= DT;
        if self.taunt_in <= 0 {
            self.taunt_in = world.remark(BABIES[index].taunts, 0, 16);
        }
    }

    fn shows_cry(&self, _: &World) -> bool {
        self.races_lost > WARNINGS
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        self.runner.is_none().then(|| world.remark("level_10", 600, 16))
    }
}
