//! A model's joints as glTF nodes and skins.

use cartwheel_export::gltf::{Node, NodeId, Scene, Skin, SkinId, Transform};
use cartwheel_nitro::g3d::animation::JointClip;
use cartwheel_nitro::g3d::{Drawing, LocalTransform, Model, Placement, Pose, Posed, ScalingRule};
use glam::{Affine3A, Vec3};
use serde_json::json;

use crate::models::clips::{AnyClip, AnyKeys};

/// The glTF nodes of one joint. A scale after the rotation needs a parent of its own, unless it
/// is always even.
#[derive(Debug, Clone, Copy)]
pub(super) struct JointNodes {
    outer: Option<NodeId>,
    inner: NodeId,
}

/// The part of a joint's transform that one of its nodes takes.
type Share = fn(LocalTransform) -> Transform;

impl JointNodes {
    /// Each node, with its share of the transform.
    pub(super) fn parts(self) -> Vec<(NodeId, Share)> {
        match self.outer {
            Some(outer) => vec![(outer, outer_part), (self.inner, inner_part)],
            None => vec![(self.inner, both_parts)],
        }
    }
}

fn outer_part(local: LocalTransform) -> Transform {
    Transform { translation: local.translation, scale: local.outer_scale, ..Transform::default() }
}

fn inner_part(local: LocalTransform) -> Transform {
    Transform { rotation: local.rotation, scale: local.scale, ..Transform::default() }
}

fn both_parts(
    LocalTransform { translation, outer_scale, rotation, scale }: LocalTransform,
) -> Transform {
    Transform { translation, rotation, scale: scale * outer_scale }
}

pub(super) struct Rig<'a> {
    model: &'a Model,
    pub(super) drawing: &'a Drawing,
    pub(super) rest: Posed,
    /// For each joint, the matrix from its own space to the skin's.
    pub(super) binds: Vec<Affine3A>,
    /// For each joint, its nodes: those of the main skeleton, then those of any copies.
    pub(super) nodes: Vec<Vec<JointNodes>>,
    rest_poses: Vec<Pose>,
    rest_locals: Vec<LocalTransform>,
    needs_outer: Vec<bool>,
}

/// Whether a matrix and its inverse are both sound in single precision.
fn is_tame(matrix: &Affine3A) -> bool {
    let is_small = |matrix: Affine3A| matrix.to_cols_array().iter().all(|value| value.abs() < 1e6);
    matrix.matrix3.determinant().abs() > 1e-7 && is_small(*matrix) && is_small(matrix.inverse())
}

impl<'a> Rig<'a> {
    /// Adds the main skeleton to `scene`.
    pub(super) fn new(
        model: &'a Model,
        drawing: &'a Drawing,
        clips: &[AnyClip],
        scene: &mut Scene,
    ) -> Self {
        let rest_poses = model.rest_poses();
        let rest = drawing.pose(&rest_poses);
        let binds = drawing.inverse_binds.iter().zip(&rest.joints).map(|(stored, &at_rest)| {
            let stored = stored.filter(is_tame).map(|inverse| inverse.inverse());
            stored.or(Some(at_rest).filter(is_tame)).unwrap_or_default()
        });
        let count = drawing.skeleton.joints.len();
        let mut rig = Self {
            model,
            drawing,
            binds: binds.collect(),
            rest,
            nodes: vec![Vec::new(); count],
            rest_locals: drawing.skeleton.local_transforms(&rest_poses),
            rest_poses,
            needs_outer: Vec::new(),
        };
        rig.needs_outer = rig.uneven_joints(clips);
        rig.add_joints(&vec![true; count], None, scene);
        rig
    }

    /// Each joint's transform in each frame of a clip.
    pub(super) fn frames(
        &self,
        keys: &JointClip,
        frames: u16,
    ) -> impl Iterator<Item = Vec<LocalTransform>> {
        let poses = (0..frames.max(1).into()).map(|frame| keys.poses(&self.rest_poses, frame));
        poses.map(|poses| self.drawing.skeleton.local_transforms(&poses))
    }

    fn uneven_joints(&self, clips: &[AnyClip]) -> Vec<bool> {
        let is_uneven =
            |local: &LocalTransform| local.outer_scale != Vec3::splat(local.outer_scale.x);
        let mut uneven: Vec<bool> = self.rest_locals.iter().map(is_uneven).collect();
        for clip in clips.iter().filter(|_| self.model.scaling_rule != ScalingRule::Standard) {
            let AnyKeys::Joints(keys) = &clip.keys else { continue };
            for locals in self.frames(keys, clip.frames) {
                uneven
                    .iter_mut()
                    .zip(&locals)
                    .for_each(|(uneven, local)| *uneven |= is_uneven(local));
            }
        }
        uneven
    }

    pub(super) fn name_of(&self, joint: usize) -> &'a str {
        let node = self.drawing.skeleton.joints[joint].node;
        node.map_or(&self.model.name, |node| &self.model.nodes[node].name)
    }

    /// A joint's node in the main skeleton.
    pub(super) fn node_of(&self, joint: usize) -> NodeId {
        self.nodes[joint][0].inner
    }

    /// Adds nodes for the `wanted` joints, which include their ancestors, and returns them.
    fn add_joints(
        &mut self,
        wanted: &[bool],
        root: Option<NodeId>,
        scene: &mut Scene,
    ) -> Vec<Option<NodeId>> {
        let mut added: Vec<Option<NodeId>> = vec![None; wanted.len()];
        for (index, joint) in
            self.drawing.skeleton.joints.iter().enumerate().filter(|(i, _)| wanted[*i])
        {
            let name = self.name_of(index);
            let parent = joint.parent.map_or(root, |parent| added[parent]);
            let outer = self.needs_outer[index]
                .then(|| scene.add_node(Node::new(format!("{name}_unscaled"), parent)));
            let mut node = Node::new(name, outer.or(parent));
            if let Some(billboard) = joint.billboard {
                node.extras = json!({ "billboard": billboard });
            }
            let nodes = JointNodes { outer, inner: scene.add_node(node) };
            for (node, part) in nodes.parts() {
                scene.node_mut(node).transform = part(self.rest_locals[index]);
            }
            added[index] = Some(nodes.inner);
            self.nodes[index].push(nodes);
        }
        added
    }

    /// Adds a skin for vertices with these placements: on the main skeleton, or on a copy under
    /// `switch`. Returns it with each joint's place in it.
    pub(super) fn add_skin(
        &mut self,
        name: &str,
        placements: impl Iterator<Item = Placement>,
        switch: Option<NodeId>,
        scene: &mut Scene,
    ) -> (SkinId, Vec<u16>) {
        let joints = &self.drawing.skeleton.joints;
        let mut wanted = vec![false; joints.len()];
        for placement in placements {
            self.drawing.weights(placement).for_each(|(joint, _)| wanted[joint] = true);
        }
        let uses_root = wanted[0];
        let mut nodes: Vec<Option<NodeId>> = if switch.is_some() {
            for index in (0..joints.len()).rev() {
                if let Some(parent) = joints[index].parent {
                    wanted[parent] |= wanted[index];
                }
            }
            self.add_joints(&wanted, switch, scene)
        } else {
            (0..joints.len()).map(|joint| Some(self.node_of(joint))).collect()
        };
        // Blender makes its armature from the nearest ancestor that is no joint.
        nodes[0] = nodes[0].filter(|_| uses_root);

        let mut skin = Skin { name: name.to_owned(), joints: Vec::new() };
        let slots = nodes.iter().zip(&self.binds).map(|(node, bind)| {
            let slot = skin.joints.len() as u16;
            skin.joints.extend(node.map(|node| (node, bind.inverse())));
            slot
        });
        let slots = slots.collect();
        (scene.add_skin(skin), slots)
    }
}
