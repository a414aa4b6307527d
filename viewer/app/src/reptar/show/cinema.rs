//! A cinematic's frames, as moments of its level.

use std::collections::BTreeMap;

use cartwheel_core::Fx16;
use cartwheel_reptar::animation::RotationKey;
use cartwheel_reptar::cinematic::Cinematic;
use cartwheel_reptar::clip::Pose;
use cartwheel_reptar::space::{point_to_gltf, vector};
use glam::{Affine3A, Mat3, Quat, Vec3};

use super::art::LevelArt;
use super::moment::{Moment, Thing, placed};
use crate::reptar::files::Files;

const FADE_SECONDS: f64 = 0.3;

/// Where a stream has put an object. A jointed one is turned only by its pose.
#[derive(Clone, Default)]
struct Cue {
    place: Vec3,
    turn: Quat,
    pose: Option<Pose>,
}

pub(super) struct Reel {
    settings: Cinematic,
    frame_rate: f64,
    /// Each frame's camera.
    eyes: Vec<Affine3A>,
    /// By object, the frames that move it. It stays as the last one left it.
    cues: BTreeMap<u16, Vec<(usize, Cue)>>,
}

fn rotation(stored: [i16; 4]) -> Quat {
    RotationKey(stored.map(Fx16)).rotation()
}

impl Reel {
    pub(super) fn load(files: &Files, number: u8) -> Option<Self> {
        let (_, document) = files.cinematic(number)?;
        let (mut eyes, mut cues) = (Vec::new(), BTreeMap::<_, Vec<(_, Cue)>>::new());
        for (index, frame) in document.frames.into_iter().enumerate() {
            let turn = Mat3::from_quat(rotation(frame.camera_rotation));
            eyes.push(placed(vector(frame.camera_position), turn));
            for actor in frame.actors {
                let cue = Cue {
                    place: vector(actor.position),
                    turn: rotation(actor.rotation),
                    pose: None,
                };
                cues.entry(actor.id.cast_unsigned()).or_default().push((index, cue));
            }
            for stored in frame.poses {
                let track = cues.entry(stored.id).or_default();
                let mut pose = track.last().and_then(|it| it.1.pose.clone()).unwrap_or_default();
                pose.rotations.extend(
                    stored.channels.into_iter().zip(stored.rotations.into_iter().map(rotation)),
                );
                track.push((
                    index,
                    Cue { place: vector(stored.position), pose: Some(pose), ..Cue::default() },
                ));
            }
        }
        // Most objects have no id, and that is written as 0.
        cues.remove(&0);
        let (settings, frame_rate) = (document.cinematic, document.frame_rate);
        (!eyes.is_empty()).then_some(Self { settings, frame_rate, eyes, cues })
    }

    /// The level as the stream has it at a time.
    pub(super) fn at(&self, seconds: f64, level: &Moment, art: &LevelArt) -> Moment {
        let last = self.eyes.len() - 1;
        let frame = (seconds * self.frame_rate).max(0.0);
        let [earlier, later] = [0, 1].map(|ahead| {
            let index = (frame as usize).saturating_add(ahead).min(last);
            let things = level.things.iter().map(|it| self.moved(it.clone(), index, art));
            let field_of_view = self.settings.field_of_view.into();
            Moment { things: things.collect(), eye: self.eyes[index], field_of_view }
        });
        earlier.blend(&later, frame.fract() as f32)
    }

    fn moved(&self, mut thing: Thing, index: usize, art: &LevelArt) -> Thing {
        let track = self.cues.get(&thing.id).map_or(&[][..], Vec::as_slice);
        let Some((_, cue)) = track[..track.partition_point(|it| it.0 <= index)].last() else {
            return thing;
        };
        let skeleton = thing.hierarchy.and_then(|it| art.hierarchies.get(it));
        let joints = match skeleton {
            Some(skeleton) => skeleton.posed(cue.pose.as_ref().unwrap_or(&Pose::default())),
            None => vec![(Vec3::ZERO, Quat::IDENTITY)],
        };
        for ((_, place), (offset, turn)) in thing.parts.iter_mut().zip(joints) {
            *place = placed(cue.place + cue.turn * offset, Mat3::from_quat(cue.turn * turn));
        }
        let floor = art.field.floor_under(cue.place.as_ivec3().to_array());
        let shadow = thing.parts.first().zip(floor).filter(|_| thing.shadow.is_some());
        let shadow = shadow.map(|(root, y)| (root.1, point_to_gltf(vector([0, y, 0])).y));
        Thing { is_visible: true, shadow, ..thing }
    }

    /// From 0 to 1, as the picture fades in and out.
    pub(super) fn brightness(&self, seconds: f64) -> f32 {
        let left = self.eyes.len() as f64 / self.frame_rate - seconds;
        let fades = [(self.settings.opening_fade, seconds), (self.settings.closing_fade, left)];
        fades.iter().filter(|it| it.0).map(|it| it.1 / FADE_SECONDS).fold(1.0, f64::min) as f32
    }
}
