//! Level 1, the house, from which the doors lead everywhere else.

use super::{Casting, HUB, LAST_LEVEL, MIRRORLAND, Rules, is_mirror_open};
use crate::animation::{Limb, Motion};
use crate::cast::id;
use crate::characters::{Habits, Mode};
use crate::game::Message;
use crate::hud::Readout;
use crate::maths::{ONE, Vector};
use crate::scene::{ObjectId, Use};
use crate::world::{ActorId, Happening, Order, Response, Tuning, World, in_bounds};

const FIRST_VISIT: u8 = 7;
const START: Vector = Vector::new(5775, 779, 19403);
/// What only cinematics use.
const CINEMATIC_PROPS: [u16; 17] = [
    55,
    56,
    57,
    58,
    59,
    127,
    514,
    id::PHIL,
    id::LIL,
    id::CHUCKIE,
    350,
    351,
    352,
    353,
    354,
    355,
    5555,
];
/// An object that the first cinematic leaves at this height.
const LOWERED: (u16, i32) = (80, 746);
/// An object that becomes a door: its id, its new template and its room.
const LIGHT_DOOR: (u16, u16, usize) = (518, 1130, 3);
/// A cinematic that begins by hiding an object, and one that stops drawing one.
const HIDES: (u8, u16) = (22, 2003);
const UNDRAWS: (u8, u16) = (10, 116);
/// The levels that are locked until Mirrorland has been started.
const HARD_LEVELS: [u8; 3] = [3, 4, 6];
const LOCKED_CARD: u16 = 712;
const TRAINING: u8 = 16;
/// The room of the house in which nothing is climbed.
pub(super) const ROOM_WITHOUT_CLIMBS: usize = 4;

const SPIKES_BED: Vector = Vector::new(47762, 727, 32948);
const SPIKES_HEARING: i32 = 30000;
/// The rooms in which Tommy talks to him.
const GARDEN: [usize; 4] = [24, 39, 40, 41];
/// The toys that he fetches, each with the head that has it in its mouth.
const TOYS: [(u16, Option<u16>); 4] =
    [(678, Some(1212)), (679, Some(1214)), (680, Some(1213)), (716, None)];
const THROWING_LINES: [u16; 2] = [191, 192];
const FETCHING_LINES: [u16; 4] = [193, 159, 234, 235];
const FETCHED_LINE: u16 = 190;

#[derive(Debug, Hash)]
pub(super) struct Hub {
    spike: Option<ActorId>,
    locked: Vec<(ObjectId, u8)>,
}

fn destination(world: &World, door: ObjectId) -> Option<u8> {
    match world[door].on_use {
        Some(Use::Travel { level, .. }) => Some(level),
        _ => None,
    }
}

impl Hub {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let spike = cast.world.find_actor(id::SPIKE).filter(|&spike| spike != cast.world.player);
        Self { spike, locked: Vec::new() }
    }

    fn start(&mut self, world: &mut World) {
        world.hide_all(&CINEMATIC_PROPS);
        if let Some(lowered) = world.find(LOWERED.0) {
            world[lowered].position.y = LOWERED.1;
        }
        if let Some(door) =
            world.find(LIGHT_DOOR.0).filter(|_| LIGHT_DOOR.2 < world.scene.rooms.len())
        {
            world.change_template(door, LIGHT_DOOR.1);
            world[door].room = Some(LIGHT_DOOR.2);
        }
        self.lock_doors(world);
        world.place(world.player, START);
        let previous = world.previous_level.filter(|&level| level != TRAINING && level != HUB);
        let spot =
            previous.and_then(|level| world.tables.levels.get(&level)).map(|it| it.hub_return);
        if let Some(spot) = spot.filter(|&spot| spot != [0; 3]) {
            world.place(world.player, in_bounds(spot));
        }
        world.mark();
        if let Some(spike) = self.spike {
            world.place(spike, SPIKES_BED);
            world[spike].mind.home = world.position(spike);
            world[spike].mind.habits |= Habits::RETURNS_HOME;
            let object = world.object_of(spike);
            world[object].trigger_radius = SPIKES_HEARING;
            world.add_trigger(object, Response::Nothing);
            world.hold(spike, Motion::LIE_DOWN, ONE);
        }

        world.progress.has_begun = true;
        // A game may have been saved between a prize and the piece that it buys.
        world.order(Order::BuyPieces);
        if world.progress.completed.insert(HUB) && world.progress.earn_piece(&mut world.random) {
            world.order(Order::Message(Message::FirstPiece));
        }
    }

    fn lock_doors(&mut self, world: &mut World) {
        for id in world.scene.select(|object| object.on_use.is_some()) {
            let is_locked = !world.progress.has_entered_mirror;
            world[id].on_use = match (world[id].on_use, destination(world, id)) {
                (Some(Use::PuzzleBoard), _) if world.progress.has_reached_reptar => {
                    Some(Use::Travel { level: LAST_LEVEL, cinematic: None })
                }
                (_, Some(MIRRORLAND)) if !is_mirror_open(&world.progress) => None,
                (_, Some(level)) if is_locked && HARD_LEVELS.contains(&level) => {
                    self.locked.push((id, level));
                    Some(Use::ByRules)
                }
                (usual, _) => usual,
            };
        }
    }

    fn lock_of(&self, door: ObjectId) -> Option<u8> {
        self.locked.iter().find(|lock| lock.0 == door).map(|lock| lock.1)
    }

    /// The door that the player is at, and where it leads.
    fn door_at_hand(&self, world: &World) -> Option<(ObjectId, u8)> {
        let doors = world.approached().filter(|&door| world[door].room == world.room(world.player));
        let doors =
            doors.filter_map(|door| Some((door, destination(world, door).or(self.lock_of(door))?)));
        doors.min_by_key(|&(door, _)| world.range_to_player(world[door].position))
    }

    fn play_with(spike: ActorId, world: &mut World, happening: Happening) {
        let toy = |thing: ObjectId| TOYS.into_iter().find(|toy| toy.0 == world[thing].template);
        match happening {
            Happening::Approached(id) if id == world.object_of(spike) => {
                world.set_mode(spike, Mode::Leash);
                world.perform(spike, Motion::WAKE, ONE);
            }
            Happening::Left(id) if id == world.object_of(spike) => {
                world.put_down(spike);
                world.hold(spike, Motion::LIE_DOWN, ONE);
            }
            Happening::Thrown(thing) if toy(thing).is_some() => {
                world.say_one_of(&THROWING_LINES);
                world.fetch(spike, thing);
            }
            Happening::PickedUp(actor, thing) if actor == spike => {
                let head = toy(thing).and_then(|toy| toy.1);
                world[thing].is_drawn = !(head.is_some() && world.dress(spike, Limb::Head, head));
                world.say_one_of(&FETCHING_LINES);
            }
            Happening::PutDown(actor, thing) if actor == spike => {
                world[thing].is_drawn = true;
                world.dress(spike, Limb::Head, None);
                world.say(FETCHED_LINE);
            }
            _ => {}
        }
    }
}

impl Rules for Hub {
    fn tuning(&self) -> Tuning {
        Tuning {
            takes_damage: false,
            room_without_climbs: Some(ROOM_WITHOUT_CLIMBS),
            first_remark: 0,
            ..Tuning::default()
        }
    }

    fn opening(&self, world: &World) -> Vec<u8> {
        if world.progress.has_begun { Vec::new() } else { vec![FIRST_VISIT] }
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Started => self.start(world),
            Happening::CinematicStarts(number) if number == HIDES.0 => world.hide_all(&[HIDES.1]),
            Happening::CinematicStarts(number) if number == UNDRAWS.0 => {
                world.draw_all(&[UNDRAWS.1], false)
            }
            Happening::Used(door) if self.lock_of(door).is_some() => {
                world.order(Order::Card(LOCKED_CARD))
            }
            _ => self.spike.into_iter().for_each(|spike| Self::play_with(spike, world, happening)),
        }
    }

    fn think(&mut self, world: &mut World) {
        self.door_at_hand(world).into_iter().for_each(|(door, _)| world.sparkle(door));
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        let follows = world[self.spike?].mind.mode == Mode::Leash;
        (follows && GARDEN.contains(&world.room(world.player)?))
            .then(|| world.remark("level_1_spike_follows", 0, 8))
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        self.door_at_hand(world)
            .map(|(_, level)| Readout::DoorSign {
                level,
                is_completed: world.progress.has_won(level),
            })
            .into_iter()
            .collect()
    }
}
