//! A cinematic's frames, as moments of its level.

use std::collections::BTreeMap;

use cartwheel_core::Fx16;
use cartwheel_library::reptar_data::{FaceEntry, FacesDocument};
use cartwheel_render::DrawList;
use cartwheel_render::gltf::{Model, Queue};
use cartwheel_reptar::animation::RotationKey;
use cartwheel_reptar::cinematic::{self, Actor, Cinematic};
use cartwheel_reptar::clip::Pose;
use cartwheel_reptar::space::{point_to_gltf, vector};
use cartwheel_reptar_game::with_stand_in;
use glam::{Affine3A, Mat3, Quat, Vec3};

use super::art::LevelArt;
use super::moment::{Moment, Thing, placed};
use crate::reptar::files::Files;

const FADE_SECONDS: f64 = 0.3;
/// The title has the opening's last three seconds, or the last third of a shorter one.
const TITLE_SECONDS: f64 = 3.0;
/// Its radius and its distance from the eye, in metres. It is small and near, so nothing hides it.
const TITLE_RADIUS: f32 = 0.14;
const TITLE_DISTANCE: f32 = 0.3;
/// The frames from one blink to the next. The game draws lots.
const BLINK_FRAMES: usize = 53;

/// Where a stream has put an object. A jointed one is turned only by its pose.
#[derive(Clone, Default)]
struct Cue {
    place: Vec3,
    turn: Quat,
    pose: Pose,
    mouth: u8,
    eyes: u8,
}

impl Cue {
    fn of_actor(actor: &Actor) -> Self {
        let (place, turn) = (vector(actor.position), rotation(actor.rotation));
        Self {
            place,
            turn,
            pose: Pose::default(),
            mouth: actor.mouth,
            eyes: actor.eyes.saturating_sub(1),
        }
    }

    /// The next cue, in which what the stream leaves out stays as it was, but that eyes blink.
    fn posed(mut self, stored: &cinematic::Pose, frame: usize) -> Self {
        let keys = stored.channels.iter().zip(&stored.rotations);
        self.pose.rotations.extend(keys.map(|(&channel, &key)| (channel, rotation(key))));
        let blink =
            [1, 2].get((frame + usize::from(stored.id)) % BLINK_FRAMES).copied().unwrap_or(0);
        Self {
            place: vector(stored.position),
            turn: Quat::IDENTITY,
            mouth: if stored.mouth == 0 { self.mouth } else { stored.mouth },
            eyes: stored.eyes.checked_sub(1).unwrap_or(blink),
            ..self
        }
    }

    fn expression(&self, face: &FaceEntry) -> [(u16, u8); 2] {
        let mouth = self.mouth.checked_sub(face.mouth_wrap).unwrap_or(self.mouth);
        [(face.mouth.part.slot, mouth), (face.eyes.part.slot, self.eyes)]
    }
}

pub(super) struct Reel {
    settings: Cinematic,
    frame_rate: f64,
    /// Each frame's camera.
    eyes: Vec<Affine3A>,
    /// By an object's id and whether it is jointed, the frames that move it. It stays as the last
    /// one left it.
    cues: BTreeMap<(u16, bool), Vec<(usize, Cue)>>,
    faces: Vec<FaceEntry>,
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
            for actor in frame.actors.into_iter().flat_map(with_stand_in) {
                cues.entry((actor.id.cast_unsigned(), false))
                    .or_default()
                    .push((index, Cue::of_actor(&actor)));
            }
            for pose in frame.poses {
                let track = cues.entry((pose.id, true)).or_default();
                let last = track.last().map(|it| it.1.clone()).unwrap_or_default();
                track.push((index, last.posed(&pose, index)));
            }
        }
        // Most objects have no id, and that is written as 0.
        cues.retain(|&(id, _), _| id != 0);
        let faces = files.document::<FacesDocument>(&files.table("faces")).map(|it| it.faces);
        let (settings, frame_rate) = (document.cinematic, document.frame_rate);
        (!eyes.is_empty()).then_some(Self {
            settings,
            frame_rate,
            eyes,
            cues,
            faces: faces.unwrap_or_default(),
        })
    }

    /// The level as the stream has it at a time.
    pub(super) fn at(&self, seconds: f64, level: &Moment, art: &LevelArt) -> Moment {
        let last = self.eyes.len() - 1;
        let frame = (seconds * self.frame_rate).max(0.0);
        let [earlier, later] = [0, 1].map(|ahead| {
            let index = (frame as usize).saturating_add(ahead).min(last);
            let mut things = level.things.clone();
            for (&(id, is_jointed), track) in &self.cues {
                // Several objects may have an id, and a stream moves one.
                let named = things.iter_mut().filter(|it| it.id == id);
                let thing = named.min_by_key(|it| it.hierarchy.is_some() != is_jointed);
                let latest = track[..track.partition_point(|it| it.0 <= index)].last();
                if let Some((thing, (_, cue))) = thing.zip(latest) {
                    self.follow(cue, thing, art);
                }
            }
            let field_of_view = self.settings.field_of_view.into();
            Moment { things, eye: self.eyes[index], field_of_view, ticks: level.ticks }
        });
        earlier.blend(&later, frame.fract() as f32)
    }

    fn follow(&self, cue: &Cue, thing: &mut Thing, art: &LevelArt) {
        let skeleton = thing.hierarchy.and_then(|it| art.hierarchies.get(it));
        let joints = match skeleton {
            Some(skeleton) => skeleton.posed(&cue.pose),
            None => vec![(Vec3::ZERO, Quat::IDENTITY)],
        };
        for ((_, place), (offset, turn)) in thing.parts.iter_mut().zip(joints) {
            *place = placed(cue.place + cue.turn * offset, Mat3::from_quat(cue.turn * turn));
        }
        let floor = art.field.floor_under(cue.place.as_ivec3().to_array());
        let shadow = thing.parts.first().zip(floor).filter(|_| thing.shadow.is_some());
        let shadow = shadow.map(|(root, y)| (root.1, point_to_gltf(vector([0, y, 0])).y));
        let expression =
            self.faces.iter().find(|it| it.id == thing.id).map(|it| cue.expression(it));
        (thing.is_visible, thing.shadow, thing.expression) = (thing.is_drawn, shadow, expression);
    }

    fn length(&self) -> f64 {
        self.eyes.len() as f64 / self.frame_rate
    }

    /// What the opening's one call of the game's code stands for: a title that grows into view.
    pub(super) fn title<'a>(&self, logo: &'a Model, seconds: f64, list: &mut DrawList<'a>) {
        let (pose, lasts) = (logo.pose(), TITLE_SECONDS.min(self.length() / 3.0));
        let grown = (3.0 * (1.0 - (self.length() - seconds) / lasts)).min(1.0) as f32;
        let Some(bounds) = pose.bounds().filter(|_| self.settings.timed_calls > 0 && grown > 0.0)
        else {
            return;
        };
        let place = list.camera.view.inverse()
            * Affine3A::from_translation(Vec3::NEG_Z * TITLE_DISTANCE)
            * Affine3A::from_scale(Vec3::splat(
                grown * TITLE_RADIUS / bounds.radius().max(f32::EPSILON),
            ))
            * Affine3A::from_translation(-bounds.center());
        let mut queue = Queue::new(&list.camera);
        queue.add(&pose, place);
        queue.append_to(list);
    }

    /// From 0 to 1, as the picture fades in and out.
    pub(super) fn brightness(&self, seconds: f64) -> f32 {
        let left = self.length() - seconds;
        let fades = [(self.settings.opening_fade, seconds), (self.settings.closing_fade, left)];
        fades.iter().filter(|it| it.0).map(|it| it.1 / FADE_SECONDS).fold(1.0, f64::min) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_keeps_its_mouth_and_its_unkeyed_parts_and_blinks_unless_told() {
        let key = |channel| (vec![channel], vec![[0, 2896, 0, 2896]]);
        let pose = |mouth, eyes, (channels, rotations)| cinematic::Pose {
            mouth,
            eyes,
            channels,
            rotations,
            ..Default::default()
        };
        let first = Cue::default().posed(&pose(3, 1, key(4)), 0);
        let later = [1, 2].map(|frame| first.clone().posed(&pose(0, 0, key(5)), frame));
        assert_eq!(
            [&first, &later[0], &later[1]].map(|it| (it.mouth, it.eyes)),
            [(3, 0), (3, 2), (3, 0)]
        );
        // A stream's rotations are conjugates, so this one turns +z to -x.
        assert!((later[0].pose.rotations[&4] * Vec3::Z).abs_diff_eq(Vec3::NEG_X, 1e-3));
    }
}
