//! Level 12: keep the shadows off with a flashlight, open the refrigerator, and find Spike.

use super::hub::ROOM_WITHOUT_CLIMBS;
use super::tool::Tool;
use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::cast::id;
use crate::characters::Mode;
use crate::hud::Readout;
use crate::maths::{ONE, Vector};
use crate::pad::ACTION;
use crate::scene::{Object, ObjectId, Use};
use crate::things::Item;
use crate::world::{ActorId, Happening, Response, Tuning, World};

const OPENING: u8 = 66;
const REFRIGERATOR_OPENS: u8 = 67;
const WIN: u8 = 68;
const REFRIGERATOR: [u16; 2] = [601, 602];
const SPIKES_SPOTS: usize = 0;
const FLASHLIGHT: u16 = 512;
const HANDS: (u16, Option<u16>) = (1690, Some(1310));
const LENS: Vector = Vector::ahead(350);
const RAY: i32 = 4096;
const BATTERY_PULL: i32 = 1000;
const SHADOWS: std::ops::RangeInclusive<u16> = 3333..=3340;
const SHADOWS_SPOTS: usize = 10;
const SHRINKING: i32 = 250;
const GONE_LINES: [u16; 2] = [143, 21];

mod sound {
    pub(super) const BATTERY: u16 = 109;
    pub(super) const SHRINK: u16 = 110;
    pub(super) const BITE: u16 = 111;
    pub(super) const SWITCH: u16 = 161;
}

#[derive(Debug, Hash)]
pub(super) struct Light {
    flashlight: Tool,
    spike: ActorId,
    shadows: Vec<ActorId>,
    ray: Option<[Vector; 2]>,
    is_spike_loose: bool,
}

fn is_shrinking(world: &World, shadow: ActorId) -> bool {
    world[world.object_of(shadow)].boxes.is_empty()
}

impl Light {
    pub(super) fn new(cast: &mut Casting) -> Self {
        if cast.world.find(REFRIGERATOR[1]).is_none() {
            cast.object(REFRIGERATOR[0]);
        }
        cast.spots(SPIKES_SPOTS, 1);
        Self {
            flashlight: Tool::new(cast.object(FLASHLIGHT), HANDS, sound::BATTERY),
            spike: cast.character(id::SPIKE),
            shadows: cast.world.find_actors(SHADOWS),
            ray: None,
            is_spike_loose: false,
        }
    }

    fn offer_refrigerator(world: &mut World, usage: Option<Use>) {
        for id in world.scene.select(|it| REFRIGERATOR.contains(&it.id)) {
            world[id].on_use = usage;
        }
    }

    fn start(&self, world: &mut World) {
        self.flashlight.hand_over(world);
        Self::offer_refrigerator(world, Some(Use::Cinematic(REFRIGERATOR_OPENS)));
        self.shadows.iter().for_each(|&shadow| world.guard_when_near(shadow));
        for battery in world.items(Item::Battery) {
            world[battery].trigger_radius = BATTERY_PULL;
            world.add_trigger(battery, Response::Nothing);
        }
    }

    fn shine(&mut self, world: &mut World) {
        self.flashlight.charge -= 1;
        let (hand, frame) = world.limb(world.player, Limb::Hand);
        let (from, holder) = (hand + frame * LENS, world.body().object);
        let target = world.aim.filter(|&it| !is_shrinking(world, it));
        let way = target.map_or(world.turned(world.player, Vector::FORWARD), |it| {
            (world.position(it) - from).unit()
        });
        let to = from + way.times(RAY * (100 + world.body().speed) / 100);
        let met = world.scene.cast(from, to, |id, it: &Object, _| id != holder && it.stops_casts());
        self.ray = Some([from, met.map_or(to, |it| it.impact.point)]);
        met.and_then(|it| it.object).into_iter().for_each(|id| self.light_up(world, id));
    }

    fn light_up(&self, world: &mut World, id: ObjectId) {
        match world[id].actor().filter(|actor| self.shadows.contains(actor)) {
            Some(shadow) => {
                world.sound(sound::SHRINK);
                world[id].boxes.clear();
                world.hold(shadow, Motion::STAND, ONE);
            }
            None => world.touch(id),
        }
    }

    /// A shadow that has shrunk away comes back somewhere else.
    fn shrink(world: &mut World, shadow: ActorId) {
        let id = world.object_of(shadow);
        world[id].scale -= SHRINKING;
        if world[id].scale <= 0 {
            (world[id].scale, world[id].boxes) = (ONE, vec![world[shadow].body.bounds]);
            world.say_one_of(&GONE_LINES);
            world.scatter(&[id], SHADOWS_SPOTS);
            world.free_spot(id);
            world[shadow].mind.home = world.position(shadow);
            world.guard_when_near(shadow);
        }
    }
}

impl Rules for Light {
    fn tuning(&self) -> Tuning {
        Tuning { room_without_climbs: Some(ROOM_WITHOUT_CLIMBS), detour: 2, ..Tuning::default() }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        self.flashlight.on(world, happening);
        let spike = world.object_of(self.spike);
        match happening {
            Happening::CinematicEnds(OPENING) => world.hide(spike),
            Happening::Started => self.start(world),
            Happening::Approached(id) if world.items(Item::Battery).contains(&id) => {
                world.collect(id)
            }
            Happening::Bites(_) => world.sound(sound::BITE),
            Happening::CinematicStarts(REFRIGERATOR_OPENS | WIN) => world.put_down(world.player),
            Happening::After(REFRIGERATOR_OPENS) => {
                self.is_spike_loose = true;
                Self::offer_refrigerator(world, None);
                world.scatter(&[spike], SPIKES_SPOTS);
                world.set_mode(self.spike, Mode::Idle);
                world[spike].on_use = Some(Use::ByRules);
            }
            Happening::Used(id) if id == spike => {
                world.follow(self.spike, None);
                world.win_with(WIN);
            }
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        self.ray = None;
        if !self.flashlight.is_held(world) {
            return;
        }
        if world.input.presses(ACTION) {
            world.sound(sound::SWITCH);
        }
        if world.input.holds(ACTION) && self.flashlight.charge > 0 {
            self.shine(world);
        }
    }

    fn think(&mut self, world: &mut World) {
        for &shadow in &self.shadows {
            if is_shrinking(world, shadow) {
                Self::shrink(world, shadow);
            }
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(world.remark(
            if self.is_spike_loose { "level_12_after_67" } else { "level_12_before_67" },
            0,
            32,
        ))
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let ray = self.ray.map(|[from, to]| Readout::Light { from, to });
        self.flashlight.gauge(world).into_iter().chain(ray).collect()
    }
}
