//! Skeletons as rigged glTF with a clip for each state, and their animations as JSON.

use std::collections::BTreeSet;

use cartwheel_core::{Result, Warnings, limits};
use cartwheel_export::gltf::{
    Animation, Channel, Influences, Interpolation, Keys, Mesh, Node, NodeId, Scene, Skin,
};
use cartwheel_library::PairingRule;

use cartwheel_reptar::clip::{Clip, Pose, TICKS_PER_SECOND};
use cartwheel_reptar::hierarchy::{Hierarchies, Hierarchy};
use cartwheel_reptar::model::Models;
use cartwheel_reptar::slots::Role;
use cartwheel_reptar::space::{point_to_gltf, rotation_to_gltf};

use cartwheel_reptar::states::{StateFlags, state_name};
use cartwheel_reptar::texture::Vram;
use glam::{Affine3A, Quat, Vec3};
use serde_json::json;

use super::coplanar::lifted;
use super::database::Database;
use super::models::model_name;
use super::motions::{Motions, STAND};
use super::painter::Painter;
use super::{transform, write_member};
use crate::catalog::File;
use crate::output::Output;
use crate::reptar::ReptarDiscs;

/// The states that are each half of a cycle.
const CYCLES: [(&str, [u8; 2]); 2] = [("walk", [1, 2]), ("run", [3, 4])];
const JOINT_NAMES: [(u8, &str); 3] = [(16, "head"), (15, "carrying_hand"), (12, "other_hand")];

pub(super) fn character_name(character: u8) -> String {
    format!("character_{character:02}")
}

pub(crate) fn animations(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let database = Database::of(discs, file)?;
    let animations = database.animations_in(file, &mut output.warnings)?;
    output.write_json(&animations);
    for (name, role) in [("frames", Role::Frames), ("keys", Role::Rotations)] {
        if let Some(partner) = database.file(role) {
            output.pair(name, partner, PairingRule::GameLayout);
        }
    }
    Ok(())
}

/// Frames and keys go into the output of their level's `ANM` file.
pub(crate) fn animation_part(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let database = Database::of(discs, file)?;
    let files = [Role::Animations, Role::Frames, Role::Rotations].map(|role| database.file(role));
    let [Some(table), Some(_), Some(_)] = files else {
        output.warnings.push("it cannot be read without its level's ANM, FRM and ROT files");
        output.is_unknown = true;
        return Ok(());
    };
    let mut warnings = Warnings::new();
    if database.animations_in(table, &mut warnings).is_ok() && !warnings.is_empty() {
        output.warnings.push(format!("see the warnings of {}", table.name()));
    }
    Ok(())
}

pub(crate) fn characters(discs: &ReptarDiscs, file: &File, output: &mut Output) -> Result<()> {
    let hierarchies = Hierarchies::read(&file.bytes()?, &mut output.warnings)?;
    let database = Database::of(discs, file)?;
    let models = database.read(Role::Models, "models", Models::read, output).unwrap_or_default();
    let (vram, motions) = (database.vram(output), Motions::load(database, output));
    output.write_json(&hierarchies);
    let shares = motions.stateless(&hierarchies);
    for (&character, hierarchy) in &hierarchies.characters {
        let name = character_name(character);
        let stateless = shares.get(&character).map_or(&[][..], Vec::as_slice);
        let rig = Rig { character, hierarchy, models: &models, motions: &motions, stateless };
        let glb = rig.scene(&vram, &mut output.warnings).and_then(|scene| scene.to_glb());
        if let Some(glb) = output.warnings.salvage(glb, &name) {
            write_member(output, &format!("{name}.glb"), glb)?;
        }
    }
    Ok(())
}

/// Adds a node for each joint in a pose, under `body`.
pub(super) fn add_joints(
    scene: &mut Scene,
    hierarchy: &Hierarchy,
    pose: &Pose,
    body: NodeId,
) -> Vec<NodeId> {
    let mut nodes: Vec<NodeId> = Vec::new();
    for (part, (place, rotation)) in hierarchy.joints(pose).into_iter().enumerate() {
        let turns =
            |channel| hierarchy.channels.get(channel).is_some_and(|&it| usize::from(it) == part);
        let name = match JOINT_NAMES.iter().find(|(channel, _)| turns(channel)) {
            _ if part == 0 => "root".to_owned(),
            Some(&(_, name)) => name.to_owned(),
            None => format!("joint_{part:02}"),
        };
        let parent = hierarchy.parent(part).map_or(body, |parent| nodes[parent]);
        nodes.push(scene.add_node(Node {
            transform: transform(place, rotation),
            extras: json!({ "part": part }),
            ..Node::new(name, Some(parent))
        }));
    }
    nodes
}

struct Rig<'a> {
    character: u8,
    hierarchy: &'a Hierarchy,
    models: &'a Models,
    motions: &'a Motions,
    /// The animations that it gets besides those of its states.
    stateless: &'a [u16],
}

impl Rig<'_> {
    /// The character standing on the origin. Each part is a mesh that one joint moves.
    fn scene(&self, vram: &Vram, warnings: &mut Warnings) -> Result<Scene> {
        let Self { character, hierarchy, models, .. } = *self;
        let name = character_name(character);
        let mut scene = Scene::new(&name);
        let top = scene.add_node(Node::new(&name, None));
        let standing = Vec3::Y * hierarchy.feet() as f32;
        let body =
            Node { transform: transform(standing, Quat::IDENTITY), ..Node::new("body", Some(top)) };
        let body = scene.add_node(body);
        let joints = add_joints(&mut scene, hierarchy, &Pose::default(), body);
        let places: Vec<Vec3> =
            hierarchy.posed(&Pose::default()).iter().map(|it| standing + it.0).collect();
        let binds = [standing].into_iter().chain(places.iter().copied());
        let binds = binds.map(|place| Affine3A::from_translation(-point_to_gltf(place)));
        let bones = [body].into_iter().chain(joints.iter().copied()).zip(binds).collect();
        let skin = Some(scene.add_skin(Skin { name: name.clone(), joints: bones }));

        let shown: Vec<Option<u16>> =
            hierarchy.parts.iter().map(|it| models.resolve(it.model)).collect();
        let distinct: BTreeSet<&u16> = shown.iter().flatten().collect();
        let mut painter = Painter::new(vram, distinct.iter().flat_map(|id| &models.0[id].faces));
        for (part, id) in shown.iter().copied().enumerate() {
            let wanted = hierarchy.parts[part].model;
            if id.map(u32::from) != Some(wanted) {
                warnings.push(format!("{name} names model {wanted}, which this level lacks"));
            }
            let Some(id) = id else { continue };
            let faces =
                lifted(&models.0[&id].faces).map(|(face, lift)| (face, places[part] + lift));
            let mut primitives = painter.paint(&mut scene, faces)?;
            for primitive in &mut primitives {
                let influence = Influences::new([(part as u16 + 1, 1.0)]);
                primitive.influences = vec![influence; primitive.positions.len()];
            }
            let mesh = Some(scene.add_mesh(Mesh { name: model_name(id), primitives }));
            let extras = json!({ "part": part, "model": id });
            scene.add_node(Node {
                mesh,
                skin,
                extras,
                ..Node::new(format!("part_{part:02}"), None)
            });
        }
        scene.animations = self.clips(body, &joints)?;
        Ok(scene)
    }

    /// Standing first, since many programs play only one clip, then the cycles, then the rest.
    fn clips(&self, body: NodeId, joints: &[NodeId]) -> Result<Vec<Animation>> {
        let Self { character, motions, .. } = *self;
        let Some(tables) = &motions.tables else { return Ok(Vec::new()) };
        let rest = motions.standing(character);
        let single = |state| (state_name(state), vec![state]);
        let cycles = CYCLES.map(|(name, states)| (name.to_owned(), states.to_vec()));
        let others = (STAND + 1..tables.states.len() as u8).map(single);
        let (mut clips, mut keys) = (Vec::new(), 0);
        let mut add = |name, clip: Clip, extras| {
            keys += clip.keyframes().len() * (joints.len() + 1);
            limits::check(keys, limits::MODEL_ITEMS, "animation keys").map(|()| {
                clips.push(Animation {
                    name,
                    channels: self.channels(&clip, body, joints),
                    extras,
                });
            })
        };
        for (name, states) in [single(STAND)].into_iter().chain(cycles).chain(others) {
            let parts = states.iter().map(|&state| motions.clip(character, state, &rest));
            let Some(Some(clip)) = parts.reduce(|first, next| Some(first?.then(&next?))) else {
                continue;
            };
            let flags = tables.flags(states[0]);
            let (clip, loops) = if flags.contains(StateFlags::BACK_AND_FORTH) {
                (clip.back_and_forth(), true)
            } else if flags.contains(StateFlags::LOOPS) || states.len() > 1 || states == [STAND] {
                (clip.looped(), true)
            } else {
                (clip, false)
            };
            add(name, clip, json!({ "states": states, "loops": loops }))?;
        }
        for &id in self.stateless {
            if let Some(clip) = motions.single(id, &rest) {
                add(
                    format!("animation_{id:04}"),
                    clip,
                    json!({ "animation": id, "loops": false }),
                )?;
            }
        }
        Ok(clips)
    }

    /// Every joint that a channel can turn is keyed, so that no clip inherits another's pose.
    fn channels(&self, clip: &Clip, body: NodeId, joints: &[NodeId]) -> Vec<Channel> {
        let Self { character, hierarchy, motions, .. } = *self;
        let keyframes = clip.keyframes();
        let mut times: Vec<f32> = Vec::new();
        for keyframe in keyframes {
            let time = keyframe.tick as f32 / TICKS_PER_SECOND as f32;
            times.push(times.last().map_or(time, |before| time.max(before.next_up())));
        }
        let (feet, scale) = (hierarchy.feet() as f32, motions.root_scale(character, hierarchy));
        let root = keyframes.iter().map(|it| point_to_gltf(Vec3::Y * feet + it.pose.root * scale));
        let poses: Vec<_> = keyframes.iter().map(|it| hierarchy.joints(&it.pose)).collect();
        let turned: BTreeSet<usize> =
            hierarchy.channels.values().map(|&part| part.into()).collect();
        let rotations = turned.into_iter().map(|part| {
            Keys::Rotation(
                joints[part],
                poses.iter().map(|it| rotation_to_gltf(it[part].1)).collect(),
            )
        });
        let channel =
            |keys| Channel { times: times.clone(), keys, interpolation: Interpolation::Linear };
        [Keys::Translation(body, root.collect())]
            .into_iter()
            .chain(rotations)
            .map(channel)
            .collect()
    }
}
