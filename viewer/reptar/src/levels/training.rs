//! Level 16: lessons, a pie toss, and a door to the hub.

use std::collections::BTreeSet;

use super::toss::{Pitch, Toss};
use super::{Casting, HUB, Rules};
use crate::animation::Motion;
use crate::body::{BodyState, Incident};
use crate::cast::{character, id};
use crate::maths::Vector;
use crate::scene::{Object, ObjectId, Role, Use};
use crate::things::Item;
use crate::world::{ActorId, Happening, Order, Tuning, World};

const CARD: u16 = 711;
const EXIT: u16 = 121;
const STACKING_BOX: u16 = 1016;
/// The templates that look like the hub's doors.
const MODEL_DOORS: [u16; 2] = [111, 441];
/// Those that stand for a door that is locked.
const LOCKS: [u16; 3] = [117, 715, 720];

const SLIP_SOUND: u16 = 169;
const HINGE_SOUND: u16 = 170;
const TOSS_SCRIPT: u8 = 3;
const TOSS_SECONDS: i32 = 30;
const PLACE: Vector = Vector::new(31189, -1750, -8141);
const PITCH: Pitch = Pitch {
    place: PLACE,
    eye: Vector::new(PLACE.x - 4000, PLACE.y - 2240, PLACE.z),
    target_y: PLACE.y - 1570,
    field_of_view: 512,
};
const AFTER_TOSS: Vector = Vector::new(31000, -1781, -8146);
const ANGELICAS_HEALTH: i32 = 250;
/// How she stands when she has been hit, and when she has been beaten.
const SPLATTERED: [u16; 4] = [658, 659, 657, 656];
const BEATEN: [u16; 4] = [686, 687, 685, 684];
const CRYING_SPEED: i32 = 2560;
/// The string of lesson 0.
const FIRST_LESSON: u16 = 237;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Lesson {
    Climbing = 1,
    Running = 2,
    Bars = 3,
    PickingUp = 5,
    Carrying = 6,
    Cookies = 7,
    Stacking = 8,
    Lobsters = 13,
    TooHigh = 16,
    BlockedDoor = 24,
    Pies = 27,
    PieToss = 28,
    Unclimbable = 29,
    Slipped = 30,
    HardLanding = 31,
    SlipperyFloor = 32,
    Locks = 33,
    Doors = 34,
}

#[derive(Debug, Hash)]
pub(super) struct Training {
    angelica: ActorId,
    exits: Vec<ObjectId>,
    toss: Toss,
    taught: BTreeSet<Lesson>,
}

impl Training {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let is_exit = |it: &Object| {
            it.template == EXIT || matches!(it.on_use, Some(Use::Travel { level: HUB, .. }))
        };
        let exits = cast.world.scene.select(is_exit);
        cast.require(!exits.is_empty(), "a door to the hub");
        Self {
            angelica: cast.character(id::ANGELICA),
            exits,
            toss: Toss::new(cast, Role::Pie, PITCH),
            taught: BTreeSet::new(),
        }
    }

    /// Shows a lesson once. One that comes while another is waiting is dropped, and may come again.
    fn teach(&mut self, world: &mut World, lesson: Lesson) {
        let is_busy = world.orders.iter().any(|order| matches!(order, Order::Training(_)));
        if !is_busy && self.taught.insert(lesson) {
            world.order(Order::Training(FIRST_LESSON + lesson as u16));
        }
    }

    fn lesson_for(&self, world: &World, happening: Happening) -> Option<Lesson> {
        Some(match happening {
            Happening::Player(incident) => match incident {
                Incident::Climbed => Lesson::Climbing,
                Incident::FoundTooHigh(1025..=3071) => Lesson::TooHigh,
                Incident::FoundUnclimbable => Lesson::Unclimbable,
                Incident::Slipped => Lesson::SlipperyFloor,
                Incident::GotUp => Lesson::Slipped,
                Incident::Landed { is_hard: true } => Lesson::HardLanding,
                Incident::FinishedMotion if world[world.body().carried()?].role == Role::Pie => {
                    Lesson::Pies
                }
                Incident::FinishedMotion => Lesson::Carrying,
                _ => return None,
            },
            Happening::Collected(_, Item::Bar) => Lesson::Bars,
            Happening::Collected(_, Item::Cookie) => Lesson::Cookies,
            Happening::PickedUp(..) if !self.toss.is_on => Lesson::PickingUp,
            Happening::PutDown(_, thing) if world[thing].template == STACKING_BOX => {
                Lesson::Stacking
            }
            Happening::Bites(actor) if world[actor].character == character::LOBSTER => {
                Lesson::Lobsters
            }
            Happening::PlayerBlocksDoor => Lesson::BlockedDoor,
            Happening::Script(TOSS_SCRIPT) => Lesson::PieToss,
            Happening::Used(id) if MODEL_DOORS.contains(&world[id].template) => Lesson::Doors,
            Happening::Used(id) if LOCKS.contains(&world[id].template) => Lesson::Locks,
            _ => return None,
        })
    }

    fn begin_toss(&mut self, world: &mut World) {
        world[self.angelica].mind.set_health(ANGELICAS_HEALTH);
        world[self.angelica].body.animator.repertoire.restore();
        world.send_home(self.angelica);
        world.run_posts(self.angelica);
        self.toss.begin(world);
        world.start_timer(TOSS_SECONDS);
    }

    fn end_toss(&mut self, world: &mut World) {
        self.toss.end(world);
        world.watch(self.angelica);
        world.place(world.player, AFTER_TOSS);
    }

    fn splatter(&mut self, world: &mut World) {
        let angelica = &mut world[self.angelica];
        let is_beaten = angelica.mind.health == 0;
        angelica
            .body
            .animator
            .repertoire
            .replace(Motion::STAND, if is_beaten { BEATEN } else { SPLATTERED });
        if is_beaten {
            angelica.mind.health = ANGELICAS_HEALTH;
            self.end_toss(world);
            world.perform(self.angelica, Motion::CRY, CRYING_SPEED);
        }
    }
}

impl Rules for Training {
    fn tuning(&self) -> Tuning {
        Tuning {
            scripts_repeat: true,
            slip_sound: SLIP_SOUND,
            hinge_sounds: [HINGE_SOUND; 2],
            ..Tuning::default()
        }
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        if let Some(lesson) = self.lesson_for(world, happening) {
            self.teach(world, lesson);
        }
        self.toss.on(world, happening);
        match happening {
            Happening::Started => {
                world.order(Order::Card(CARD));
                world.watch(self.angelica);
                world.song(0);
                for door in world.of_templates(&MODEL_DOORS).into_iter().chain(self.exits.clone()) {
                    world[door].on_use = Some(Use::ByRules);
                }
            }
            Happening::Used(id) if self.exits.contains(&id) => world.win(),
            Happening::Script(TOSS_SCRIPT) if !self.toss.is_on => self.begin_toss(world),
            Happening::Waits(actor) if actor == self.angelica => {
                world.say_from("level_16_angelica_waits")
            }
            Happening::Hurt(actor) if actor == self.angelica && self.toss.is_on => {
                self.splatter(world)
            }
            Happening::TimeUp => self.end_toss(world),
            _ => {}
        }
    }

    fn think(&mut self, world: &mut World) {
        let door = world.approached().find(|&id| {
            MODEL_DOORS.contains(&world[id].template) && world[id].room == world.room(world.player)
        });
        door.into_iter().for_each(|door| world.sparkle(door));
        if world.body().state == BodyState::Running {
            self.teach(world, Lesson::Running);
        }
    }

    fn shows_cry(&self, _: &World) -> bool {
        false
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(world.remark("level_16", 1200, 8))
    }
}
