//! The cinematics: the opening in the yard, and the arrival in the house.

use std::f32::consts::{PI, TAU};

use cartwheel_core::Result;
use cartwheel_reptar::animation::RotationKey;
use cartwheel_reptar::cinematic::{self, Actor, Cinematic, Frame, Lane, Pose, Scene};
use glam::{Quat, Vec3, Vec3Swizzles, vec3};

use super::cast::{HIP_HEIGHT, HIPS};
use super::motion::{Posture, STAND, WAVE, stride};
use super::sculpting::{in_game, metres};
use super::{Master, sound};

/// The ids by which the streams name what they move. The player's has a face.
pub(super) const PLAYER_ID: u16 = 1492;
pub(super) const RIVAL_ID: u16 = 600;
pub(super) const TOY_ID: u16 = 54;
/// An empty file, in the slot of a cinematic that has no stream.
pub(super) const PLACEHOLDER: &str = "CINEMAT/HOME/SPARE.BIN";
const ARRIVAL: u8 = 7;
const SHARED_SLOT: u16 = 649;

fn stored(rotation: Quat) -> [i16; 4] {
    RotationKey::from_rotation(rotation).0.map(|part| part.0)
}

fn pose(id: u16, feet: Vec3, heading: f32, posture: Posture) -> Pose {
    let [mut keys, upper] = posture.rotations();
    keys.extend(upper.into_iter().chain([(HIPS, Quat::from_rotation_y(heading))]));
    let mut position = in_game(feet + metres([0, HIP_HEIGHT, 0]));
    position[1] += i32::from(posture.drop());
    let (channels, rotations) = keys.into_iter().map(|(at, it)| (at, stored(it))).unzip();
    Pose { id, position, channels, rotations, ..Pose::default() }
}

/// A frame with nothing in it but a camera.
fn shot(eye: Vec3, target: Vec3) -> Frame {
    let way = target - eye;
    let rotation = Quat::from_rotation_y(way.x.atan2(way.z))
        * Quat::from_rotation_x(way.y.atan2(way.xz().length()));
    Frame { camera_position: in_game(eye), camera_rotation: stored(rotation), ..Frame::default() }
}

/// A scene from its frame at each progress, up to 1.
fn scene(lane: Lane, frames: u16, frame: impl Fn(f32) -> Frame) -> Scene {
    let numbered = |number| Frame { number, ..frame(f32::from(number) / f32::from(frames)) };
    let seconds = f32::from(frames) / lane.frame_rate() as f32;
    Scene { frames: (1..=frames).map(numbered).collect(), sound: Some(sound::jingle(seconds)) }
}

pub(super) fn add(master: &mut Master) -> Result<()> {
    let opening = scene(Lane(None), 36, |progress| {
        let feet = vec3(2.0 + 2.6 * progress, 0.0, 3.0);
        let ball = Actor {
            id: TOY_ID.cast_signed(),
            position: in_game(feet + vec3(1.0 + 0.4 * progress, 0.22, 0.0)),
            rotation: stored(Quat::from_rotation_z(2.0 * TAU * progress)),
            ..Actor::default()
        };
        let chase = pose(PLAYER_ID, feet, PI / 2.0, stride(3.0 * TAU * progress, 1.5));
        Frame {
            actors: vec![ball],
            poses: vec![chase],
            ..shot(vec3(4.0, 1.4, 1.1), feet.with_y(0.5))
        }
    });
    let arrival = scene(Lane(Some(0)), 28, |progress| {
        let walked = (progress * 1.4).min(1.0);
        let feet = vec3(8.2, 0.0, 4.1 - 1.2 * walked);
        let posture = match progress {
            1.0 => STAND,
            _ if walked == 1.0 => WAVE,
            _ => stride(2.0 * TAU * walked, 1.0),
        };
        let eye = vec3(6.6 + progress, 2.2 - progress, 1.1);
        Frame { poses: vec![pose(PLAYER_ID, feet, PI, posture)], ..shot(eye, feet.with_y(0.6)) }
    });
    master.stream("CINEMAT/OPEN.BIN", opening.write_alone()?)?;
    master.stream("CINEMAT/CINEPAK/CINEPAK1.BIN", Scene::write_shared(&[arrival])?)?;
    master.file(PLACEHOLDER, Vec::new())?;

    let record = |number, name: &str, field_of_view| Cinematic {
        number,
        name: Some(name.to_owned()),
        field_of_view,
        volume: 100,
        opening_fade: true,
        closing_fade: true,
        ..Cinematic::default()
    };
    let arrival =
        Cinematic { slot: SHARED_SLOT, channel: Some(0), ..record(ARRIVAL, "Home again", 612) };
    cinematic::write_table(&[record(0, "The runaway ball", 955), arrival], &mut master.program)
}
