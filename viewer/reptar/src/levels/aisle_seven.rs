//! Level 3: win a pie toss, get past the lobsters, and use the switch.

use cartwheel_reptar::placement::PostFlags;
use cartwheel_reptar::template::TemplateFlags;

use super::toss::{Pitch, Toss};
use super::{Casting, Rules};
use crate::characters::Mode;
use crate::hud::{Gauge, Readout};
use crate::maths::{HALF_TURN, Vector};
use crate::scene::{ObjectId, Role, Use};
use crate::world::{ActorId, Happening, World};

const OPENING: u8 = 2;
const WIN: u8 = 14;
const START: Vector = Vector::new(6671, 779, -14463);
const BROTHERS: [u16; 2] = [75, 76];
/// The two ways into the toss: using an object, and entering a room. Each has its cinematic.
const INVITATION: (u16, u8) = (81, 8);
const BAKERY: (usize, u8) = (19, 9);
const TOSS_WON: u8 = 13;
const TOSS_LOST: u8 = 15;
/// What each cinematic hides at its end.
const HIDDEN: [(u8, &[u16]); 4] = [
    (OPENING, &[13, 75, 76]),
    (BAKERY.1, &[79]),
    (TOSS_WON, &[74, 75, 76]),
    (TOSS_LOST, &BROTHERS),
];
/// The templates that pies fly through.
const SHELVES: [u16; 3] = [488, 489, 566];
const PITCH: Pitch = Pitch {
    place: Vector::new(45615, -2300, 19446),
    eye: Vector::new(45493, -4200, 22720),
    target_y: -3500,
    field_of_view: 512,
};
const GOAL_POST: u8 = 39;
const BROTHERS_HEALTH: i32 = 200;
/// The y to which a waiting brother is put before each update.
const WAITING_Y: i32 = -384;
const LINE_OF_AIM: Vector = Vector::new(0, 1024, 24000);

const AISLES_START: Vector = Vector::new(45476, 779, 14446);
const LOBSTERS: [u16; 9] = [83, 84, 85, 86, 2007, 2008, 2009, 2010, 2011];
const WIDE_LOBSTERS: [u16; 3] = [2008, 2009, 2010];
const WIDE_LOBSTERS_REACH: i32 = 1000;
const CAN: (u16, u16) = (777, 53);
const BACK_ROOM_SCRIPT: u8 = 1;
const BACK_ROOM: (usize, u8) = (36, 86);
const BACK_ROOM_Z: i32 = 8000;
/// What closes the back room behind the player.
const SHUTTER: u16 = 333;
/// The switch's template, and its room.
const SWITCH: (u16, usize) = (873, 35);
const LOBSTER_ROOMS: [usize; 2] = [26, 35];
const SHOPPING_LINES: std::ops::RangeInclusive<u16> = 1087..=1108;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Shop,
    /// The cry that follows a lost toss.
    TossLost,
    Aisles,
    BackRoom,
}

#[derive(Debug, Hash)]
pub(super) struct AisleSeven {
    brothers: [ActorId; 2],
    switch: ObjectId,
    toss: Toss,
    part: Part,
}

impl AisleSeven {
    pub(super) fn new(cast: &mut Casting) -> Self {
        cast.room(BAKERY.0);
        cast.floor(AISLES_START);
        Self {
            brothers: BROTHERS.map(|id| cast.character(id)),
            switch: cast.best_of_template(SWITCH.0, |it| it.room != Some(SWITCH.1)),
            toss: Toss::new(cast, Role::Pie, PITCH),
            part: Part::Shop,
        }
    }

    fn invite(world: &mut World, is_open: bool) {
        world.cues(BAKERY.0).cinematic = is_open.then_some(BAKERY.1);
        if let Some(id) = world.find(INVITATION.0) {
            world[id].on_use = is_open.then_some(Use::Cinematic(INVITATION.1));
        }
    }

    fn open_shelves(world: &mut World, are_open: bool) {
        for id in world.of_templates(&SHELVES) {
            world[id].traits.set(TemplateFlags::NOT_SOLID, are_open);
        }
    }

    fn begin_toss(&mut self, world: &mut World) {
        Self::invite(world, false);
        Self::open_shelves(world, true);
        self.toss.begin(world);
        for brother in self.brothers {
            world[brother].mind.set_health(BROTHERS_HEALTH);
            world.send_home(brother);
            world.run_posts(brother);
        }
        world.song(2);
    }

    fn end_toss(&mut self, world: &mut World, cinematic: u8) {
        Self::open_shelves(world, false);
        self.toss.end(world);
        self.brothers.into_iter().for_each(|it| world.unschedule(world.object_of(it)));
        world.play_cinematic(cinematic);
    }

    fn enter_aisles(&mut self, world: &mut World) {
        self.part = Part::Aisles;
        for lobster in world.find_actors(LOBSTERS) {
            world.send_home(lobster);
            world.set_mode(lobster, Mode::Prowl);
            world.think_when_near(lobster);
        }
        world.hide_all(&[SHUTTER]);
        world.arm(BACK_ROOM);
        world.place_facing(world.player, AISLES_START, HALF_TURN);
        world.mark();
    }

    fn on_toss(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Hurt(hit) if self.brothers.contains(&hit) => {
                let health = world[hit].mind.health;
                self.brothers.into_iter().for_each(|it| world[it].mind.health = health);
                if health == 0 {
                    self.end_toss(world, TOSS_WON);
                }
            }
            Happening::GoalPost(actor) if self.brothers.contains(&actor) => {
                self.part = Part::TossLost;
                self.end_toss(world, TOSS_LOST);
                world.cry();
            }
            _ => self.toss.on(world, happening),
        }
    }
}

impl Rules for AisleSeven {
    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        if self.toss.is_on {
            self.on_toss(world, happening);
        }
        match happening {
            Happening::CinematicEnds(number) if number == BACK_ROOM.1 => {
                world.show_all(&[SHUTTER]);
                world.song(2);
            }
            Happening::CinematicEnds(number) => {
                HIDDEN.iter().filter(|it| it.0 == number).for_each(|it| world.hide_all(it.1));
            }
            Happening::Started => {
                world.place(world.player, START);
                world.mark();
                world.hide_all(&[SHUTTER]);
                world.flag_post(GOAL_POST, PostFlags::GOAL);
                world[self.switch].on_use = Some(Use::Cinematic(WIN));
                Self::invite(world, true);
            }
            Happening::After(number) if number == INVITATION.1 || number == BAKERY.1 => {
                self.begin_toss(world)
            }
            Happening::After(TOSS_WON) => {
                world.song(1);
                self.enter_aisles(world);
            }
            Happening::Thrown(thing) if world[thing].template == CAN.0 => world.sound(CAN.1),
            Happening::Script(BACK_ROOM_SCRIPT) => {
                self.part = Part::BackRoom;
                for id in
                    world.scene.select(|it| WIDE_LOBSTERS.contains(&it.id) && it.figure.is_some())
                {
                    let max = &mut world[id].boxes[0].max;
                    (max.x, max.z) = (WIDE_LOBSTERS_REACH, WIDE_LOBSTERS_REACH);
                }
            }
            Happening::After(number) if number == BACK_ROOM.1 => {
                self.part = Part::BackRoom;
                world
                    .place(world.player, Vector { z: BACK_ROOM_Z, ..world.position(world.player) });
            }
            Happening::After(WIN) => world.win(),
            Happening::Recovered if self.toss.is_on => {}
            Happening::Recovered if self.part == Part::BackRoom => self.enter_aisles(world),
            Happening::Recovered => {
                if self.part == Part::TossLost {
                    self.part = Part::Shop;
                    Self::invite(world, true);
                }
                world.respawn();
            }
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        for brother in self.brothers {
            let (object, place) =
                (world.object_of(brother), world.position(brother).with_y(WAITING_Y));
            if matches!(world[brother].mind.mode, Mode::Wait { .. })
                && world.scene.field.is_open(place)
            {
                world[object].position = place;
            }
        }
    }

    fn shows_cry(&self, _: &World) -> bool {
        self.part != Part::TossLost
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(if self.toss.is_on {
            world.remark("level_3_toss", 2000, 0)
        } else if LOBSTER_ROOMS.contains(&world.room(world.player)?) {
            world.remark("level_3_rooms_26_and_35", 2000, 0)
        } else {
            world.say_one_of(&Vec::from_iter(SHOPPING_LINES));
            5000
        })
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        if !self.toss.is_on {
            return Vec::new();
        }
        let from = world.position(world.player);
        let to = from + world.turned(world.player, LINE_OF_AIM);
        let met = world.scene.cast(from, to, |_, object, _| BROTHERS.contains(&object.id));
        let marker = Readout::Target(met.map_or(to, |it| it.impact.point));
        vec![world[self.brothers[0]].mind.gauge(Gauge::Brothers), marker]
    }
}
