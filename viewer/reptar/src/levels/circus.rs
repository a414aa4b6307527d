//! Level 11: three rings. Spike collects bones, a tricycle jumps a ramp, and Chuckie is launched
//! from a seesaw.

use cartwheel_reptar::placement::RoomCamera;

use super::meter::{Seesaw, Shot};
use super::{Casting, Rules};
use crate::animation::Motion;
use crate::body::{Air, BodyState, Incident, Leap};
use crate::cast::id;
use crate::characters::Mode;
use crate::hud::{Counter, Gauge, Readout};
use crate::maths::{Angles, Vector};
use crate::pad::{ACTION, JUMP};
use crate::scene::ObjectId;
use crate::things::Item;
use crate::world::{ActorId, Event, Happening, RoomCameras, Tuning, World};

mod cinematic {
    pub(super) const SEESAW: u8 = 39;
    pub(super) const OPENING: u8 = 52;
    pub(super) const BONES_MISSED: u8 = 53;
    pub(super) const BONES_FOUND: u8 = 54;
    pub(super) const RAMP: u8 = 55;
    pub(super) const NET_MISSED: u8 = 56;
    pub(super) const NET_REACHED: u8 = 57;
    pub(super) const FINALE: u8 = 58;
    /// With three tries left, two, and one.
    pub(super) const BAD_SHOTS: [u8; 3] = [59, 60, 61];
    pub(super) const WIN: u8 = 62;
}

const TRICYCLE: u16 = 508;
const RAMP_PROPS: u16 = 7777;

const SPIKES_START: (Vector, i32) = (Vector::new(25252, 751, 995), 1095);
const SPIKES_LEAP: Leap = Leap { rise: -1700, boost: 20 };
const TOMMYS_START: (Vector, u8) = (Vector::new(26113, 833, -4384), 5);
const BONE_GROUPS: std::ops::RangeInclusive<usize> = 2..=7;
const BONES: i32 = 12;
const BONE_SECONDS: i32 = 110;

const RAMP: u16 = 878;
const NET: u16 = 812;
const RAMP_TRIES: i32 = 3;
const TAKE_OFF_HEADING: i32 = 1050;
const NOISY: [(u16, u16); 4] = [(813, 103), (204, 104), (874, 106), (875, 106)];

const BOARD: (u16, Angles) = (141, Angles { yaw: 2048, pitch: 0, roll: 182 });
const ANGELICAS_PERCH: Vector = Vector::new(23400, -2480, 40500);
const CHUCKIES_SEAT: Vector = Vector::new(15664, 860, 40434);
const SEESAW_HEADING: i32 = 3072;
const SEESAW_EYE: Vector = Vector::new(27221, -3810, 39229);
const SEESAW_TARGET: Vector = Vector { y: CHUCKIES_SEAT.y - 1000, ..CHUCKIES_SEAT };
const SEESAW_LENS: i32 = 512;
const SEESAW_DRAG: i32 = 8;
/// The first of the four animations with which Chuckie flies, falls and lands.
const CHUCKIES_FLIGHT: [(Motion, u16); 4] =
    [(Motion::LEAP, 432), (Motion::DESCEND, 432), (Motion::FALL, 436), (Motion::LAND, 440)];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Ring {
    /// How many have been found.
    Bones(i32),
    /// Where the tricycle came onto the ramp, while it is on it.
    RunUp(Option<Vector>),
    Jump,
    Seesaw(Seesaw),
    Flight(Shot),
    /// A cinematic or a cry is deciding what comes next.
    Interval,
}

#[derive(Debug, Hash)]
pub(super) struct Circus {
    tommy: ActorId,
    tricycle: ActorId,
    angelica: ActorId,
    chuckie: ActorId,
    bone: ObjectId,
    ring: Ring,
    /// What the launch from the ramp was last multiplied by.
    boost: i32,
}

/// What a take-off this far along the ramp multiplies the launch by.
pub(super) fn boost_at(distance: u64) -> Option<i32> {
    match distance {
        1..6000 => Some(4),
        6001..7500 => Some(10),
        7501.. => Some(16),
        0 | 6000 | 7500 => None,
    }
}

impl Circus {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let bone =
            [Item::Bone, Item::Cookie].into_iter().flat_map(|it| cast.world.items(it)).next();
        cast.require(bone.is_some(), "a bone");
        let bone = bone.unwrap_or_default();
        BONE_GROUPS.for_each(|group| cast.spots(group, 1));
        cast.floor(CHUCKIES_SEAT);
        cast.template(RAMP);
        cast.template(NET);
        let [tommy, tricycle, angelica, chuckie] =
            [id::TOMMY, TRICYCLE, id::ANGELICA, id::CHUCKIE].map(|id| cast.character(id));
        Self { tommy, tricycle, angelica, chuckie, bone, ring: Ring::Interval, boost: 4 }
    }

    fn set_up_bones(&mut self, world: &mut World) {
        world.place_facing(world.player, SPIKES_START.0, SPIKES_START.1);
        world.body_mut().gait.leap = SPIKES_LEAP;
        world.place(self.tommy, TOMMYS_START.0);
        world[self.tommy].mind.route.restart_at(TOMMYS_START.1);
        world[self.tommy].mind.speed_index = 2;
        world.set_mode(self.tommy, Mode::Posts);
        world.start_timer(BONE_SECONDS);
        self.hide_bone(world, 0);
    }

    fn hide_bone(&mut self, world: &mut World, found: i32) {
        self.ring = Ring::Bones(found);
        world.free_spot(self.bone);
        BONE_GROUPS
            .cycle()
            .nth(found as usize)
            .into_iter()
            .for_each(|group| world.scatter(&[self.bone], group));
    }

    fn set_up_ramp(&mut self, world: &mut World) {
        self.ring = Ring::RunUp(None);
        world.tuning.room_cameras = RoomCameras::None;
        world.switch_camera(RoomCamera::FollowAt200, 0);
    }

    fn take_off(&mut self, world: &mut World, from: Vector) {
        let position = world.position(world.player);
        self.boost = boost_at((position - from).length_squared().isqrt()).unwrap_or(self.boost);
        self.ring = Ring::Jump;
        world.face(world.player, TAKE_OFF_HEADING);
        let to_local = world.scene.trig.to_local(TAKE_OFF_HEADING);
        let body = world.body_mut();
        let leap = body.gait.leap_at(body.speed);
        let velocity = to_local * body.way.with_length(leap.boost * self.boost * body.speed)
            + Vector::down(leap.rise);
        body.launch(velocity);
        body.air = Air::jumping(position, velocity);
    }

    fn set_up_seesaw(&mut self, world: &mut World) {
        self.ring = Ring::Seesaw(Seesaw::Idle);
        world.find(BOARD.0).into_iter().for_each(|id| world[id].angles = BOARD.1);
        world.become_player(self.angelica);
        world.place_facing(self.angelica, ANGELICAS_PERCH, SEESAW_HEADING);
        world.body_mut().is_frozen = true;
        world.show(world.object_of(self.chuckie));
        world.place_facing(self.chuckie, CHUCKIES_SEAT, SEESAW_HEADING);
        world.unschedule(world.object_of(self.chuckie));
        world.camera.set(SEESAW_EYE, SEESAW_TARGET, SEESAW_LENS, &world.scene);
    }

    fn launch_chuckie(&mut self, world: &mut World, shot: Shot) {
        self.ring = Ring::Flight(shot);
        world.become_player(self.chuckie);
        world.face(self.chuckie, shot.heading());
        world.tuning.air_drag = SEESAW_DRAG;
        world.body_mut().launch(Vector::new(0, -2000, shot.speed()));
    }

    fn interrupt(&mut self, world: &mut World, cinematic: u8, fails: bool) {
        (self.ring, world.timer) = (Ring::Interval, None);
        world.play_cinematic(cinematic);
        if fails {
            world.cry();
        }
    }

    fn after(&mut self, world: &mut World, number: u8) {
        match (number, self.ring) {
            (cinematic::BONES_FOUND, _) => {
                world.show_all(&[RAMP_PROPS]);
                world.become_player(self.tricycle);
                world.hide_all(&[id::SPIKE]);
                world.play_cinematic(cinematic::RAMP);
            }
            (cinematic::RAMP, _) => {
                world.hide_all(&[id::TOMMY]);
                world.song(1);
                world.mark();
                self.set_up_ramp(world);
            }
            (cinematic::NET_REACHED, _) => {
                world.become_player(self.angelica);
                world.hide_all(&[TRICYCLE]);
                world.play_cinematic(cinematic::FINALE);
            }
            (cinematic::FINALE, _) => {
                world.song(0);
                self.set_up_seesaw(world);
            }
            (cinematic::SEESAW, Ring::Seesaw(Seesaw::Set(shot))) => {
                self.launch_chuckie(world, shot)
            }
            (cinematic::WIN, _) => world.win(),
            _ => {}
        }
    }
}

impl Rules for Circus {
    fn tuning(&self) -> Tuning {
        Tuning { takes_damage: false, standing_jumps_collect: false, ..Tuning::default() }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![cinematic::OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        match (happening, self.ring) {
            (Happening::Started, _) => {
                world.hide_all(&[TRICYCLE, id::CHUCKIE, RAMP_PROPS]);
                world.watch(self.angelica);
                let repertoire = &mut world[self.chuckie].body.animator.repertoire;
                for (motion, first) in CHUCKIES_FLIGHT {
                    repertoire.replace(motion, repertoire.group(first));
                }
                self.set_up_bones(world);
            }
            (Happening::Collected(id, _), _) if id != self.bone => {}
            (Happening::Collected(..), Ring::Bones(found)) if found + 1 < BONES => {
                self.hide_bone(world, found + 1)
            }
            (Happening::Collected(..), Ring::Bones(_)) => {
                world.tries = RAMP_TRIES;
                self.interrupt(world, cinematic::BONES_FOUND, false);
            }
            (Happening::TimeUp, _) => self.interrupt(world, cinematic::BONES_MISSED, true),
            (Happening::Player(Incident::RanInto(id)), _) => {
                let noise = NOISY.into_iter().find(|it| it.0 == world[id].template);
                world.events.extend(noise.map(|(_, sound)| Event::Sound(sound)));
            }
            (Happening::After(number), _) => self.after(world, number),
            (Happening::Recovered, _) if world.player == self.tricycle => {
                world.respawn();
                self.set_up_ramp(world);
            }
            (Happening::Recovered, _) if world.player == self.chuckie => self.set_up_seesaw(world),
            (Happening::Recovered, _) => self.set_up_bones(world),
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        match &mut self.ring {
            &mut Ring::RunUp(Some(from))
                if world.body().state.is_afoot() && world.input.take(JUMP) =>
            {
                self.take_off(world, from);
            }
            Ring::Seesaw(meter) => {
                let sound = meter.advance(world.input.take(ACTION));
                sound.into_iter().for_each(|sound| world.sound(sound));
                if sound.is_some() && matches!(meter, Seesaw::Set(_)) {
                    world.play_cinematic(cinematic::SEESAW);
                }
            }
            _ => {}
        }
    }

    fn think(&mut self, world: &mut World) {
        let body = world.body();
        let is =
            |id: Option<ObjectId>, template| id.is_some_and(|id| world[id].template == template);
        match (self.ring, body.state) {
            (Ring::RunUp(from), _) if is(body.focus, RAMP) => {
                self.ring = Ring::RunUp(from.or(Some(world.position(world.player))));
            }
            (Ring::RunUp(Some(_)), BodyState::Falling) => self.ring = Ring::Jump,
            (Ring::RunUp(_), _) => self.ring = Ring::RunUp(None),
            (Ring::Jump, BodyState::Standing) if is(body.standing_on(), NET) => {
                self.interrupt(world, cinematic::NET_REACHED, false)
            }
            (Ring::Jump, BodyState::Standing) => self.interrupt(world, cinematic::NET_MISSED, true),
            (Ring::Flight(shot), BodyState::Standing) if shot.is_good() => {
                self.interrupt(world, cinematic::WIN, false)
            }
            (Ring::Flight(_), BodyState::Standing) => {
                self.interrupt(
                    world,
                    cinematic::BAD_SHOTS[(RAMP_TRIES - world.tries).clamp(0, 2) as usize],
                    true,
                );
            }
            _ => {}
        }
    }

    fn shows_cry(&self, _: &World) -> bool {
        false
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        match self.ring {
            Ring::RunUp(_) => Some(world.remark("level_11_run_up", 0, 8)),
            Ring::Seesaw(_) => Some(world.remark("level_11_meter", 0, 8)),
            _ => None,
        }
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let body = world.body();
        Vec::from_iter(match self.ring {
            Ring::Bones(found) => {
                Some(Readout::Counter { of: Counter::Bones, value: BONES - found })
            }
            Ring::RunUp(_) | Ring::Jump => {
                Some(Readout::Gauge { of: Gauge::Speed, value: body.speed, max: body.gait.run })
            }
            Ring::Seesaw(meter) => Some(Readout::SeesawMeter(meter.reading())),
            Ring::Flight(_) | Ring::Interval => None,
        })
    }
}
