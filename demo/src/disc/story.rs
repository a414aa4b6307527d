//! The cinematics: the opening, the arrival in the house, and the start and the end of each game.

use std::f32::consts::{PI, TAU};

use cartwheel_core::Result;
use cartwheel_reptar::animation::RotationKey;
use cartwheel_reptar::cinematic::{self, Actor, Cinematic, Frame, Lane, Pose, Scene};
use glam::{Quat, Vec3, Vec3Swizzles, vec3};

use super::cast::{Character, HIP_HEIGHT, HIPS};
use super::motion::{COUNT, CROUCH, LEAP, Posture, STAND, WAVE, stride};
use super::places::Place;
use super::places::hiding::HIDING;
use super::places::house::HOUSE;
use super::places::race::RACE;
use super::places::yard::{TOY_ID, YARD};
use super::sculpting::metres;
use super::{Master, face, sound};

/// An empty file, in the slot of a cinematic that has no stream.
pub(super) const PLACEHOLDER: &str = "CINEMAT/HOME/SPARE.BIN";
const FIRST_SHARED_SLOT: u16 = 649;

/// A cinematic's number, name and length in frames, and its frame at each progress up to 1.
type Story = (u8, &'static str, u16, fn(f32) -> Frame);

/// The numbers are those that the levels' rules ask for.
const STORIES: [Story; 6] = [
    (7, "Home again", 56, arrival),
    (6, "On your marks", 48, marks),
    (21, "First to the cake", 40, |progress| finish(Character::Fox, progress)),
    (20, "Too slow", 40, |progress| finish(Character::Rabbit, progress)),
    (44, "Counting to ten", 56, counting),
    (78, "All found", 40, all_found),
];

fn stored(rotation: Quat) -> [i16; 4] {
    RotationKey::from_rotation(rotation).0.map(|part| part.0)
}

fn eased(progress: f32) -> f32 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

impl Place {
    fn pose(&self, who: Character, feet: Vec3, heading: f32, posture: Posture) -> Pose {
        let [mut keys, upper] = posture.rotations();
        keys.extend(upper.into_iter().chain([(HIPS, Quat::from_rotation_y(heading))]));
        let mut position = self.plan.in_world(feet + metres([0, HIP_HEIGHT, 0]));
        position[1] += i32::from(posture.drop());
        let (channels, rotations) = keys.into_iter().map(|(at, it)| (at, stored(it))).unzip();
        Pose { id: who.id(), position, channels, rotations, ..Pose::default() }
    }

    /// Where one of the cast is placed.
    fn mark(&self, role: usize) -> Vec3 {
        self.plan.over_floor(self.cast[role].1)
    }

    /// A frame that looks at some feet, from an offset.
    fn shot(&self, feet: Vec3, offset: Vec3, poses: Vec<Pose>) -> Frame {
        let way = Vec3::Y * 0.6 - offset;
        let rotation = Quat::from_rotation_y(way.x.atan2(way.z))
            * Quat::from_rotation_x(way.y.atan2(way.xz().length()));
        let camera_position = self.plan.in_world(feet + offset);
        Frame { camera_position, camera_rotation: stored(rotation), poses, ..Frame::default() }
    }

    /// Someone who hops for joy, a whole number of times in a `phase` of 1.
    fn cheer(&self, who: Character, feet: Vec3, heading: f32, phase: f32) -> Pose {
        let height = (phase * PI).sin().abs();
        let pose =
            self.pose(who, feet + Vec3::Y * 0.4 * height, heading, CROUCH.towards(LEAP, height));
        Pose { mouth: face::chatter(3.0 * height), ..pose }
    }
}

fn opening(progress: f32) -> Frame {
    let feet = vec3(2.0 + 2.6 * progress, 0.0, 3.0);
    let ball = Actor {
        id: TOY_ID.cast_signed(),
        position: YARD.plan.in_world(feet + vec3(1.0 + 0.4 * progress, 0.22, 0.0)),
        rotation: stored(Quat::from_rotation_z(2.0 * TAU * progress)),
        ..Actor::default()
    };
    let chase = YARD.pose(Character::Fox, feet, PI / 2.0, stride(3.0 * TAU * progress, 1.5));
    Frame { actors: vec![ball], ..YARD.shot(feet, vec3(4.0, 1.4, 1.1) - feet, vec![chase]) }
}

/// A wave that grows and dies away as `progress` goes from 0 to 1.
fn waving(progress: f32) -> Posture {
    let amount = eased(progress * 4.0) * eased(4.0 - progress * 4.0);
    STAND.towards(WAVE, amount * (0.9 + 0.1 * (progress * 4.0 * TAU).sin()))
}

fn arrival(progress: f32) -> Frame {
    let walked = (progress * 2.0).min(1.0);
    let feet = HOUSE.mark(0) - Vec3::X * 2.4 * (1.0 - walked);
    let posture = stride(3.0 * TAU * walked, 1.0)
        .towards(waving(progress * 2.0 - 1.0), eased(progress * 10.0 - 4.0));
    let mut fox = HOUSE.pose(Character::Fox, feet, PI / 2.0, posture);
    fox.mouth =
        if (0.55..0.9).contains(&progress) { face::chatter(progress * 28.0) } else { face::SMILE };
    HOUSE.shot(feet, vec3(4.6, 1.8, -2.6).lerp(vec3(2.4, 0.8, -0.6), eased(progress)), vec![fox])
}

fn marks(progress: f32) -> Frame {
    let ready = eased(progress * 5.0 - 3.0) * eased(10.0 - progress * 10.0);
    let fox = RACE.pose(Character::Fox, RACE.mark(0), PI / 2.0, STAND.towards(CROUCH, ready));
    let posture = waving(progress * 1.6).towards(CROUCH, ready);
    let rabbit = RACE.pose(Character::Rabbit, RACE.mark(1), PI / 2.0, posture);
    let offset = vec3(3.6, 0.7, 1.6).lerp(vec3(3.0, 1.2, -1.6), eased(progress));
    RACE.shot(RACE.mark(0).midpoint(RACE.mark(1)), offset, vec![fox, rabbit])
}

fn finish(winner: Character, progress: f32) -> Frame {
    let feet = RACE.plan.over_floor([4000, 0, 2050]);
    let cheering = RACE.cheer(winner, feet, -PI / 2.0, progress * 4.0);
    RACE.shot(feet, vec3(-2.8, 0.9 + 0.4 * progress, -1.4 + 1.2 * progress), vec![cheering])
}

fn counting(progress: f32) -> Frame {
    let posture = STAND.towards(COUNT, eased(progress * 6.0) * eased(8.0 - progress * 8.0));
    let seeker = HIDING.pose(
        Character::Bear,
        HIDING.mark(0),
        PI * (1.0 - eased(progress * 8.0 - 7.0)),
        posture,
    );
    let hiders = [(1, 0.35), (2, -1.1), (3, 1.0)].map(|(role, heading): (usize, f32)| {
        let run = Quat::from_rotation_y(heading) * Vec3::Z * 7.0 * progress;
        let posture = stride(6.0 * TAU * progress + role as f32, 1.5);
        HIDING.pose(HIDING.cast[role].0, HIDING.mark(role) + run, heading, posture)
    });
    let poses = [seeker].into_iter().chain(hiders).collect();
    HIDING.shot(HIDING.mark(0), vec3(0.9 - progress, 0.9 + 0.5 * progress, -2.8), poses)
}

fn all_found(progress: f32) -> Frame {
    let middle = HIDING.plan.over_floor([1550, 0, 1100]);
    let poses = (0..).zip(HIDING.cast).map(|(count, role): (u8, _)| {
        let feet = middle + Vec3::X * (f32::from(count) - 1.5) * 0.9;
        HIDING.cheer(role.0, feet, PI, progress * 4.0 + f32::from(count) / 2.0)
    });
    HIDING.shot(middle, vec3(1.5 - 3.0 * progress, 1.2, -4.6), poses.collect())
}

fn scene(lane: Lane, frames: u16, frame: fn(f32) -> Frame) -> Scene {
    let numbered = |number| Frame { number, ..frame(f32::from(number) / f32::from(frames)) };
    let seconds = f32::from(frames) / lane.frame_rate() as f32;
    Scene { frames: (1..=frames).map(numbered).collect(), sound: Some(sound::jingle(seconds)) }
}

pub(super) fn add(master: &mut Master) -> Result<()> {
    let record = |number, name: &str, field_of_view| Cinematic {
        number,
        name: Some(name.to_owned()),
        field_of_view,
        volume: 100,
        opening_fade: true,
        closing_fade: true,
        ..Cinematic::default()
    };
    master.stream("CINEMAT/OPEN.BIN", scene(Lane(None), 36, opening).write_alone()?)?;
    master.file(PLACEHOLDER, Vec::new())?;
    let mut records = vec![Cinematic { timed_calls: 1, ..record(0, "The runaway ball", 955) }];
    for (file, stories) in (0..).zip(STORIES.chunks(4)) {
        let mut scenes = Vec::new();
        for (channel, &(number, name, frames, frame)) in (0..).zip(stories) {
            let (slot, channel) = (FIRST_SHARED_SLOT + file, Some(channel));
            records.push(Cinematic { slot, channel, ..record(number, name, 612) });
            scenes.push(scene(Lane(channel), frames, frame));
        }
        let path = format!("CINEMAT/CINEPAK/CINEPAK{}.BIN", file + 1);
        master.stream(&path, Scene::write_shared(&scenes)?)?;
    }
    cinematic::write_table(&records, &mut master.program)
}
