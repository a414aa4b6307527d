//! Level 5: zap a way through the spaceship, and float out of it.

use cartwheel_reptar::placement::RoomCamera;

use cartwheel_reptar::template::TemplateFlags;

use super::tool::Tool;
use super::{Casting, Rules};
use crate::animation::{Limb, Motion};
use crate::body::BodyState;
use crate::camera::Framing;
use crate::cast::{character, id};
use crate::clock::{TICKS_PER_SECOND, per_frame};
use crate::fixtures::Mechanism;
use crate::hud::Readout;
use crate::maths::{ONE, Vector};
use crate::pad::{ACTION, Buttons};
use crate::scene::{Cuboid, Object, ObjectId, Obstacle};
use crate::things::rebound;
use crate::world::{Happening, Response, RoomCameras, RoomCues, SEAMLESS, Tuning, World};

const OPENING: u8 = 37;
const ACTORS: [u16; 10] = [130, 131, 132, 134, 514, 524, id::PHIL, id::LIL, id::TOMMY, id::CHUCKIE];
const REMOTE: u16 = 115;
const HAND_WITH_REMOTE: u16 = 1209;
const ZAP_COST: i32 = 3;
const MOST_BEAMS: usize = 8;
const BEAM_STEP: i32 = per_frame(2058);
const STUN_TIME: i32 = 6000;
const ROBOT_ALARM: i32 = 5000;

const HATCH: u16 = 843;
const HATCH_RADIUS: i32 = 5000;
const HATCH_STEP: i32 = 512;
const HATCH_HEIGHT: i32 = 5120;
const ELEVATOR: u16 = 1969;
const ELEVATOR_DEPTH: i32 = 12288;
/// The room at the elevator's foot, and the place and heading that it marks.
const LOWER_DECK: (usize, Vector, i32) = (42, Vector::new(73246, 6697, 9170), 1015);

const BRIDGE: (usize, u8) = (30, 38);
const BRIDGE_ACTORS: [u16; 3] = [131, 134, 142];
/// A machine before and after the bridge's cinematic.
const WORKING: u16 = 8800;
const WRECKED: u16 = 8801;
const WRECK: Cuboid =
    Cuboid { min: Vector::new(-2500, -4000, -1000), max: Vector::new(2500, 3000, 1000) };
const ADRIFT: (Vector, i32) = (Vector::new(92984, -27, 57036), 441);
const AIRLOCK: usize = 28;
const GARAGE: (usize, u8) = (38, 40);
/// The post from which a held camera sees each room. Any other has post 1.
const HELD_POSTS: [(usize, u8); 6] = [(60, 5), (62, 3), (68, 8), (70, 2), (71, 4), (72, 6)];
const SHAFT_EYE: Vector = Vector::new(0, -1792, 5800);
const SHAFT_TARGET: Vector = Vector::down(-768);

mod sound {
    pub(super) const STUNNED: u16 = 63;
    pub(super) const WAKING: u16 = 65;
    pub(super) const ZAP: u16 = 68;
    pub(super) const BATTERY: u16 = 69;
    pub(super) const RICOCHET: u16 = 70;
    pub(super) const HATCH: u16 = 71;
}

#[derive(Debug, Clone, Copy, Hash)]
struct Beam {
    head: Vector,
    step: Vector,
    frames_left: u32,
    has_bounced: bool,
}

#[derive(Debug, Clone, Copy, Hash)]
struct Hatch {
    object: ObjectId,
    risen: i32,
    is_opening: bool,
}

#[derive(Debug, Hash)]
pub(super) struct OuterSpace {
    remote: Tool,
    beams: Vec<Beam>,
    hatches: Vec<Hatch>,
    /// The elevator as it began, until the player has been down.
    elevator: Option<(ObjectId, Vector, Option<Mechanism>)>,
    is_in_shaft: bool,
    is_camera_held: bool,
}

fn is_floating(world: &World) -> bool {
    world.body().state == BodyState::Floating
}

impl OuterSpace {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let world = cast.world;
        cast.room(GARAGE.0);
        cast.floor(ADRIFT.0);
        let hatch = |object| Hatch { object, risen: 0, is_opening: false };
        Self {
            remote: Tool::new(cast.object(REMOTE), (HAND_WITH_REMOTE, None), sound::BATTERY),
            beams: Vec::new(),
            hatches: world.of_templates(&[HATCH]).into_iter().map(hatch).collect(),
            elevator: world.find(ELEVATOR).map(|id| (id, world[id].position, world[id].mechanism)),
            is_in_shaft: false,
            is_camera_held: false,
        }
    }

    fn start(&self, world: &mut World) {
        world.hide_all(&[WRECKED]);
        self.remote.hand_over(world);
        world.mark();
        world.arm(BRIDGE);
        world.arm(GARAGE);
        // Only a rider starts the elevator, whatever its template says.
        self.elevator.into_iter().for_each(|(id, ..)| world.remove_trigger(id));
        for &Hatch { object, .. } in &self.hatches {
            let hatch = &mut world[object];
            (hatch.on_use, hatch.mechanism, hatch.trigger_radius) = (None, None, HATCH_RADIUS);
            world.add_trigger(object, Response::Nothing);
        }
    }

    fn zap(&mut self, world: &mut World) {
        world.body_mut().gesture(Motion::ZAP, 2 * ONE);
        if self.remote.charge > 0 && self.beams.len() < MOST_BEAMS {
            self.remote.charge = (self.remote.charge - ZAP_COST).max(0);
            world.sound(sound::ZAP);
            // Robots hover over the level of her hand, so a beam goes to the one that she faces.
            let head = world.limb(world.player, Limb::Hand).0;
            let target = world.aim.filter(|&it| world.schedule.contains(&world.object_of(it)));
            let step = target.map_or(world.turned(world.player, Vector::ahead(BEAM_STEP)), |it| {
                (world.position(it) - head).unit().times(BEAM_STEP)
            });
            self.beams.push(Beam { head, step, frames_left: TICKS_PER_SECOND, has_bounced: false });
        }
    }

    /// Moves a beam, and returns whether it goes on.
    fn advance_beam(&mut self, world: &mut World, beam: &mut Beam) -> bool {
        let shooter = world.body().object;
        let counts = |id, it: &Object, _| {
            id != shooter
                && it.stops_casts()
                && it.collectible().is_none()
                && (it.is_solid() || it.figure.is_some())
        };
        beam.frames_left -= 1;
        match world.scene.cast(beam.head, beam.head + beam.step, counts) {
            None => beam.head += beam.step,
            Some(Obstacle { object: Some(id), .. }) => {
                self.hit(world, id);
                return false;
            }
            Some(_) if beam.has_bounced => return false,
            Some(Obstacle { impact, .. }) => {
                let Some(way) = rebound(&world.scene.trig, beam.step, impact.normal) else {
                    return false;
                };
                (beam.step, beam.has_bounced) = (way.with_length(BEAM_STEP), true);
                beam.head = impact.point + impact.normal.with_length(8);
                world.sound(sound::RICOCHET);
            }
        }
        beam.frames_left > 0
    }

    fn hit(&mut self, world: &mut World, id: ObjectId) {
        match world[id].actor().filter(|&it| world[it].character == character::ROBOT) {
            Some(robot) => {
                world.sound(sound::STUNNED);
                world[robot].body.perform(Motion::STUNNED, ONE / 2);
                world.daze(robot, STUN_TIME);
            }
            None if world[id].template == HATCH => self.work_hatch(world, id, true),
            None => world.touch(id),
        }
    }

    fn work_hatch(&mut self, world: &mut World, id: ObjectId, opens: bool) {
        for hatch in self.hatches.iter_mut().filter(|it| it.object == id && it.is_opening != opens)
        {
            hatch.is_opening = opens;
            world.sound(sound::HATCH);
        }
    }

    fn run_machinery(&mut self, world: &mut World) {
        for hatch in &mut self.hatches {
            let risen = (hatch.risen + if hatch.is_opening { HATCH_STEP } else { -HATCH_STEP })
                .clamp(0, HATCH_HEIGHT);
            world[hatch.object].position.y -= risen - hatch.risen;
            if (risen == HATCH_HEIGHT) != (hatch.risen == HATCH_HEIGHT) {
                let (is_gone, usual) = (risen == HATCH_HEIGHT, world.traits_of(HATCH));
                let gone = TemplateFlags::NOT_SOLID | TemplateFlags::IGNORED_BY_CASTS;
                world[hatch.object].is_drawn = !is_gone;
                world[hatch.object].traits = if is_gone { usual | gone } else { usual };
            }
            hatch.risen = risen;
        }
        if let Some((id, top, _)) = self.elevator {
            if world.body().standing_on() == Some(id) {
                world.schedule(id);
            } else if world[id].position.y - top.y < ELEVATOR_DEPTH / 2 {
                world.unschedule(id);
            }
        }
    }

    fn set_adrift(world: &mut World) {
        world.find(WORKING).into_iter().for_each(|id| world.remove_trigger(id));
        if let Some(id) = world.find(WRECKED).filter(|&id| world[id].figure.is_none()) {
            (world[id].boxes, world[id].size) = (vec![WRECK], WRECK.min.length());
        }
        world.place_facing(world.player, ADRIFT.0, ADRIFT.1);
        world.mark();
        world.tries = 1;
        world.song(2);
        let anchor = world.position(world.player).y;
        let body = world.body_mut();
        (body.anchor, body.support) = (anchor, None);
        body.enter(BodyState::Floating, Motion::WALK);
    }

    fn choose_camera(&mut self, world: &mut World, room: usize) {
        let RoomCues { camera, camera_post, .. } = *world.cues(room);
        if camera == RoomCamera::Unchanged || (camera == world.camera.kind && !is_floating(world)) {
            return;
        }
        self.is_in_shaft = camera == RoomCamera::Fixed && !is_floating(world);
        match camera {
            _ if self.is_in_shaft => world.camera.kind = camera,
            RoomCamera::Fixed if self.is_camera_held => {
                world.switch_camera(
                    camera,
                    HELD_POSTS.iter().find(|it| it.0 == room).map_or(1, |it| it.1),
                );
            }
            _ => {
                self.is_camera_held = camera == RoomCamera::FollowAt500 && is_floating(world);
                world.switch_camera(
                    if self.is_camera_held { SEAMLESS } else { camera },
                    camera_post,
                );
            }
        }
    }
}

impl Rules for OuterSpace {
    fn tuning(&self) -> Tuning {
        let framing = Framing { field_of_view: 712, ..Framing::default() };
        Tuning {
            framing,
            room_cameras: RoomCameras::None,
            may_put_down: false,
            ..Tuning::default()
        }
    }

    fn opening(&self, _: &World) -> Vec<u8> {
        vec![OPENING]
    }

    fn on(&mut self, world: &mut World, happening: Happening) {
        self.remote.on(world, happening);
        match happening {
            Happening::CinematicEnds(OPENING) => world.hide_all(&ACTORS),
            Happening::Started => self.start(world),
            Happening::Approached(id) => self.work_hatch(world, id, true),
            Happening::Left(id) => self.work_hatch(world, id, false),
            Happening::Woke(_) => world.sound(sound::WAKING),
            Happening::EnteredRoom(room) => {
                self.choose_camera(world, room);
                if room == LOWER_DECK.0 {
                    world.mark_at(LOWER_DECK.1, LOWER_DECK.2);
                    self.elevator = None;
                } else if room == AIRLOCK && is_floating(world) {
                    world.cry();
                }
            }
            Happening::CinematicStarts(number) if number == BRIDGE.1 => world.hide_all(&[WORKING]),
            Happening::CinematicEnds(number) if number == BRIDGE.1 => {
                self.is_in_shaft = false;
                world.hide_all(&BRIDGE_ACTORS);
                world.show_all(&[WRECKED]);
            }
            Happening::After(number) if number == BRIDGE.1 => Self::set_adrift(world),
            Happening::After(number) if number == GARAGE.1 => world.win(),
            Happening::Recovered => {
                if let Some((id, top, mechanism)) = self.elevator {
                    world.unschedule(id);
                    world.scene.move_to(id, top);
                    world[id].mechanism = mechanism;
                }
                self.is_in_shaft = false;
                world.reset_camera();
                world.respawn();
            }
            _ => {}
        }
    }

    fn steer(&mut self, world: &mut World) {
        if self.is_camera_held {
            world.input.take(Buttons::R1);
        }
        if world.input.presses(ACTION) && (world.body().state.is_afoot() || is_floating(world)) {
            self.zap(world);
        }
    }

    fn think(&mut self, world: &mut World) {
        let mut beams = std::mem::take(&mut self.beams);
        beams.retain_mut(|beam| self.advance_beam(world, beam));
        self.beams = beams;
        self.run_machinery(world);
        if self.is_in_shaft {
            let player = world.position(world.player);
            world.camera.set(
                player + SHAFT_EYE,
                player + SHAFT_TARGET,
                world.tuning.framing.field_of_view,
                &world.scene,
            );
        }
    }

    fn remark(&mut self, world: &mut World) -> Option<i32> {
        Some(if world.is_guard_within(ROBOT_ALARM) {
            world.remark("level_5_robot", 0, 8)
        } else {
            world.remark(if is_floating(world) { "level_5_floating" } else { "level_5" }, 900, 16)
        })
    }

    fn hud(&self, world: &World) -> Vec<Readout> {
        let beams = self
            .beams
            .iter()
            .map(|beam| Readout::Beam { from: beam.head - beam.step, to: beam.head });
        self.remote.gauge(world).into_iter().chain(beams).collect()
    }
}
