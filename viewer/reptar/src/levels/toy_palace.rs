//! Level 6: find Tommy in the toy shop, and then stack boxes up to the switch.

use cartwheel_reptar::template::TemplateFlags;

use super::{Casting, Rules};
use crate::animation::Motion;
use crate::body::BodyState;
use crate::cast::id;
use crate::maths::Vector;
use crate::scene::{ObjectId, Use};
use crate::world::{ActorId, Event, Happening, World};

const OPENING: u8 = 45;
const WIN: u8 = 47;
/// The guards, and the range of those whose own is replaced.
const GUARDS: [(u16, Option<i32>); 5] =
    [(506, Some(15000)), (46, Some(5000)), (920, None), (921, None), (922, None)];
const GUARD_ALARM: i32 = 6000;
const SPINNERS: [u16; 5] = [1028, 1029, 1030, 1031, 1227];
const SPINNER_SCARE: i32 = 5;
const SPINNER_SOUND: u16 = 72;
const WALKER: (u16, i32) = (1155, 2);
/// How a scared Chuckie stands, walks and runs.
const SCARED: [[u16; 4]; 5] = [
    [286, 287, 285, 284],
    [274, 275, 273, 272],
    [278, 279, 277, 276],
    [258, 259, 257, 256],
    [262, 263, 261, 260],
];
const BREAKING_SOUND: u16 = 173;
const BREAKING_THROW: Vector = Vector::down(-2000);
const BREAKING_DAMAGE: i32 = 5;
const MARKED_ROOM: usize = 2;
const REUNION: (usize, u8) = (11, 46);
const TOMMYS_TRIES: i32 = 3;
/// The switch's template, and its place.
const SWITCH: (u16, Vector) = (355, Vector::new(44063, -6092, 16202));
/// What is turned upside down once Tommy has been found.
const MIRRORED: u16 = 527;

#[derive(Debug, Hash)]
pub(super) struct ToyPalace {
    tommy: ActorId,
    switch: ObjectId,
    is_scared: bool,
}

impl ToyPalace {
    pub(super) fn new(cast: &mut Casting) -> Self {
        cast.room(REUNION.0);
        let switch = cast.best_of_template(SWITCH.0, |it| it.position.range_to(SWITCH.1));
        Self { tommy: cast.character(id::TOMMY), switch, is_scared: false }
    }

    fn start(&self, world: &mut World) {
        for (id, range) in GUARDS {
            if let Some(guard) = world.find_actor(id) {
                world[guard].mind.range = range.unwrap_or(world[guard].mind.range);
                world.guard(guard);
            }
        }
        for id in world.of_templates(&SPINNERS) {
            world[id].traits |= TemplateFlags::FRIGHTENS;
            world[id].value = SPINNER_SCARE;
        }
        for id in world.of_templates(&[WALKER.0]) {
            world[id].traits |= TemplateFlags::FRIGHTENS;
            world[id].value = WALKER.1;
        }
        world[self.switch].on_use = Some(Use::Cinematic(WIN));
        world.arm(REUNION);
        world.mark();
        world.resume_from_checkpoint();
    }

    fn scare(&mut self, world: &mut World, toy: ObjectId) {
        self.is_scared = true;
        world.hurt(world.player, world[toy].value);
        if SPINNERS.contains(&world[toy].template) {
            world.sound(SPINNER_SOUND);
        }
        if world.player != self.tommy {
            (0..).zip(SCARED).for_each(|(state, ids)| {
                world.body_mut().animator.repertoire.replace(Motion(state), ids)
            });
        }
    }

    fn calm_down(&mut self, world: &mut World) {
        self.is_scared = false;
        world.body_mut().animator.repertoire.restore();
    }
}

impl Rules for ToyPalace {
    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::CinematicEnds(OPENING) => world.hide_all(&[id::TOMMY]),
            Happening::Started => self.start(world),
            Happening::Left(id) if world[id].traits.contains(TemplateFlags::FRIGHTENS) => {
                self.calm_down(world)
            }
            Happening::EnteredRoom(MARKED_ROOM) => world.mark(),
            Happening::CinematicStarts(number) if number == REUNION.1 => {
                world.save_checkpoint();
                world.show_all(&[id::TOMMY]);
            }
            Happening::After(number) if number == REUNION.1 => {
                let chuckie = world.player;
                self.calm_down(world);
                world.become_player(self.tommy);
                world.watch(chuckie);
                world.mark();
                world.tries = TOMMYS_TRIES;
                world.find(MIRRORED).into_iter().for_each(|id| world[id].is_upside_down = true);
                world.song(2);
            }
            Happening::After(WIN) => world.win(),
            Happening::Recovered => world.respawn(),
            _ => {}
        }
    }

    fn think(&mut self, world: &mut World) {
        let fright =
            world.schedule.iter().rfind(|&&id| world[id].traits.contains(TemplateFlags::FRIGHTENS));
        if let Some(&toy) = fright.filter(|_| !self.is_scared) {
            self.scare(world, toy);
        }
        let support =
            world.body().standing_on().filter(|_| world.body().state == BodyState::Standing);
        if let Some(toy) =
            support.filter(|&id| world[id].traits.contains(TemplateFlags::BREAKS_UNDERFOOT))
        {
            world.hide(toy);
            world.events.extend([Event::Sound(BREAKING_SOUND), Event::Sparks(world[toy].position)]);
            world.body_mut().launch(BREAKING_THROW);
            world.hurt(world.player, BREAKING_DAMAGE);
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(match world.player == self.tommy {
            true if world.is_guard_within(GUARD_ALARM) => world.remark("level_6_guard", 0, 8),
            true => world.remark("level_6_tommy", 1800, 16),
            false => world.remark("level_6_chuckie", 1800, 16),
        })
    }
}
