//! Level 7: be Reptar, and break through the city to its hall.

use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::body::{BodyState, Incident};
use crate::camera::Framing;
use crate::clock::{TICKS_PER_SECOND, per_frame};
use crate::hud::Readout;
use crate::maths::{ONE, Vector};
use crate::pad::{CIRCLE, TRIANGLE};
use crate::scene::{ObjectId, Role};
use crate::things::{Path, Throw};
use crate::world::{Event, Happening, Tuning, World};

const OPENING: u8 = 79;
const CITY_HALL: (usize, u8) = (6, 85);
const ROOM_SOUNDS: [(usize, Event); 2] = [(5, Event::Say(161)), (9, Event::Song(0))];
const ROAR_SOUND: u16 = 89;
const STOMP_SOUND: u16 = 93;
const CRASH_SOUNDS: [u16; 2] = [91, 92];
/// The templates that go at a touch, and their sounds.
const TRAMPLED: [(u16, u16); 2] = [(401, 88), (795, 91)];
/// What is heard before some buildings fall.
const LAST_WORDS: [(u16, Event); 5] = [
    (914, Event::Sound(96)),
    (1165, Event::Sound(96)),
    (971, Event::Sound(95)),
    (1135, Event::Sound(90)),
    (931, Event::Say(1183)),
];
/// The building that leaves no rubble.
const VANISHES: u16 = 1240;
/// His mouth, from his head's joint.
const MOUTH: Vector = Vector::new(0, -1400, 512);
const FLAME_SPEED: i32 = 70;
const FLAME_FRAMES: u32 = 3 * TICKS_PER_SECOND / 2;
const FIRST_LINE: u16 = 1181;
const LINES: [&[u16]; 2] = [
    &[1123, 1124, 1125, 1126, 1127, 1128, 1129, 1130, 1131, 1132],
    &[1182, 1184, 1184, 1186, 1186, 1187, 1188, 1189, 1190, 1191, 1192, 1193, 1194],
];

#[derive(Debug, Clone, Copy, Hash)]
struct Flame {
    position: Vector,
    step: Vector,
    frames_left: u32,
}

#[derive(Debug, Default, Hash)]
pub(super) struct Reptar {
    is_breathing: bool,
    /// They hit nothing.
    flames: Vec<Flame>,
    has_spoken: bool,
}

impl Reptar {
    pub(super) fn new(cast: &mut Casting) -> Self {
        cast.room(CITY_HALL.0);
        Self::default()
    }

    /// A building becomes the next template, with the next model.
    fn demolish(world: &mut World, id: ObjectId) {
        let (template, position) = (world[id].template, world[id].position);
        world.events.extend(LAST_WORDS.iter().filter(|it| it.0 == template).map(|it| it.1));
        let crash = world.random.pick(&CRASH_SOUNDS).map(Event::Sound);
        world.events.extend(crash.into_iter().chain([Event::Explosion(position)]));
        world.remove_trigger(id);
        world.unschedule(id);
        let (model, next) = (world[id].model.wrapping_add(1), template.wrapping_add(1));
        if template != VANISHES && world.remodel(id, model) {
            (world[id].role, world[id].template, world[id].traits) =
                (Role::Prop, next, world.traits_of(next));
        } else {
            world.hide(id);
        }
    }
}

impl Rules for Reptar {
    fn tuning(&self) -> Tuning {
        let framing = Framing {
            distance: 6400,
            farthest: 7200,
            height: -1000,
            field_of_view: 712,
            is_from_below: true,
            ..Framing::default()
        };
        Tuning {
            framing,
            bumps: false,
            takes_damage: false,
            first_remark: 300,
            ..Tuning::default()
        }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Started => {
                // Choosing this level from a menu must not take a saved game's board away.
                world.progress.has_reached_reptar |=
                    world.previous_level.is_some_and(|it| it != world.level);
                world.arm(CITY_HALL);
                ROOM_SOUNDS
                    .into_iter()
                    .for_each(|(room, sound)| world.cues(room).sound = Some(sound));
            }
            Happening::Player(Incident::Landed { .. }) => world.sound(STOMP_SOUND),
            Happening::Player(Incident::Touched(id)) if world[id].role == Role::Breakable => {
                Self::demolish(world, id)
            }
            Happening::Player(Incident::Touched(id)) => {
                if let Some((_, sound)) = TRAMPLED.into_iter().find(|it| it.0 == world[id].template)
                {
                    world.hide(id);
                    world.sound(sound);
                }
            }
            Happening::After(number) if number == CITY_HALL.1 => world.win(),
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        let (motion, strikes) = (world.body().animator.motion(), world.player_strikes());
        self.is_breathing = motion == Motion::BREATHE_FIRE && (self.is_breathing || strikes);
        let building = world.touched().filter(|&id| world[id].role == Role::Breakable);
        if let Some(building) = building.filter(|_| motion == Motion::CHOMP && strikes) {
            Self::demolish(world, building);
        }
        for (button, motion) in [(TRIANGLE, Motion::CHOMP), (CIRCLE, Motion::BREATHE_FIRE)] {
            if world.input.take(button) {
                world.sound(ROAR_SOUND);
                if world.body().state.is_afoot() {
                    world.body_mut().perform(motion, ONE / 2);
                }
            }
        }
    }

    fn think(&mut self, world: &mut World) {
        for id in world.schedule.clone() {
            if world[id].role == Role::Breakable && world.blocker_of(id).is_some() {
                Self::demolish(world, id);
            }
        }
        if world.body().state == BodyState::Landing {
            world.events.push(Event::Shake);
        }
        self.flames.retain_mut(|flame| {
            (flame.position, flame.frames_left) =
                (flame.position + flame.step, flame.frames_left - 1);
            flame.frames_left > 0
        });
        if self.is_breathing {
            let (head, frame) = world.limb(world.player, Limb::Head);
            let velocity =
                Throw { direction: frame * Vector::FORWARD, speed: FLAME_SPEED, path: Path::Skim }
                    .velocity();
            self.flames.push(Flame {
                position: head + frame * MOUTH,
                step: velocity.map(per_frame),
                frames_left: FLAME_FRAMES,
            });
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        if std::mem::replace(&mut self.has_spoken, true) {
            let lines = world.random.pick(&LINES)?;
            world.say_one_of(lines);
        } else {
            world.say(FIRST_LINE);
        }
        Some(1000)
    }

    fn hud(&self, _: &World) -> Vec<Readout> {
        self.flames
            .iter()
            .map(|flame| Readout::Flame {
                place: flame.position,
                age: FLAME_FRAMES - flame.frames_left,
            })
            .collect()
    }
}
