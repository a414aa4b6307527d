//! A model at one moment.

use std::borrow::Cow;

use glam::{Affine3A, Mat3A, Vec3, Vec4, Vec4Swizzles};

use super::clip::Property;
use super::material::Factors;
use super::mesh::Primitive;
use super::node::unit_rotation;
use super::{Clip, Model, NodeId, Transform};
use crate::{Bounds, Camera, Style, Vertex};

#[derive(Debug, Clone, Copy)]
struct NodeState {
    local: Transform,
    /// Its matrix in the model's space, if the caller has set one.
    placed: Option<Affine3A>,
    is_hidden: bool,
}

/// A model with its nodes and materials as they are at one moment.
#[derive(Debug, Clone)]
pub struct Pose<'a> {
    /// Whether to draw only the sides of its triangles.
    pub wireframe: bool,
    /// Multiplies every colour. An alpha below 1 makes all of it translucent.
    pub tint: Vec4,
    pub(super) model: &'a Model,
    nodes: Vec<NodeState>,
    materials: Vec<Factors>,
}

/// A primitive that shows, where it shows.
pub(super) struct Piece<'a> {
    pub(super) node: usize,
    pub(super) primitive: &'a Primitive,
    pub(super) vertices: Cow<'a, [Vertex]>,
    pub(super) bounds: Option<Bounds>,
    pub(super) transform: Affine3A,
    pub(super) is_mirrored: bool,
    pub(super) is_sky: bool,
}

impl<'a> Pose<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let at_rest = |local| NodeState { local, placed: None, is_hidden: false };
        Self {
            wireframe: false,
            tint: Vec4::ONE,
            model,
            nodes: model.nodes.iter().map(|node| at_rest(node.rest)).collect(),
            materials: model.materials.iter().map(|material| material.factors).collect(),
        }
    }

    /// Sets all that one of the model's own clips moves, and leaves the rest, so clips can be
    /// layered. Past its ends a clip holds still; [`Clip::looped`] makes it repeat.
    pub fn play(&mut self, clip: &Clip, seconds: f32) {
        let (nodes, materials) = (&mut self.nodes, &mut self.materials);
        for channel in &clip.channels {
            let (value, owner) = (channel.at(seconds), channel.owner);
            match channel.property {
                Property::Translation => nodes[owner].local.translation = value.xyz(),
                Property::Rotation => nodes[owner].local.rotation = unit_rotation(value),
                Property::Scale => nodes[owner].local.scale = value.xyz(),
                Property::BaseColor => materials[owner].base_color = value,
                Property::Emission => materials[owner].emission = value.xyz(),
                Property::UvOffset => materials[owner].uv_offset = value.xy(),
                Property::UvRotation => materials[owner].uv_rotation = value.x,
                Property::UvScale => materials[owner].uv_scale = value.xy(),
            }
        }
    }

    /// Hides a node and all that hangs from it, with any skin whose joints are all hidden.
    pub fn hide(&mut self, node: NodeId) {
        self.nodes[node.0].is_hidden = true;
    }

    /// Hides every line, such as the routes and checkpoints in a course's scene.
    pub fn hide_lines(&mut self) {
        for (state, node) in self.nodes.iter_mut().zip(&self.model.nodes) {
            let mesh = node.mesh.map(|mesh| &self.model.meshes[mesh]);
            state.is_hidden |= mesh.is_some_and(|mesh| mesh.iter().all(|part| part.is_lines));
        }
    }

    /// A node's transform relative to its parent. Where the file gives the node a matrix, this
    /// comes after it.
    pub fn local_mut(&mut self, node: NodeId) -> &mut Transform {
        &mut self.nodes[node.0].local
    }

    /// Puts a node at a place in the model's space, whatever its parent and any clip do.
    pub fn place(&mut self, node: NodeId, matrix: Affine3A) {
        self.nodes[node.0].placed = Some(matrix);
    }

    /// From a node's space to the model's, before any billboard turns.
    pub fn matrix(&self, node: NodeId) -> Affine3A {
        let (mut matrix, mut next) = (Affine3A::IDENTITY, Some(node));
        while let Some(NodeId(index)) = next {
            if let Some(placed) = self.nodes[index].placed {
                return placed * matrix;
            }
            (matrix, next) = (self.local_matrix(index) * matrix, self.model.nodes[index].parent);
        }
        matrix
    }

    /// The view from the model's first camera, if it has one.
    pub fn camera(&self) -> Option<Camera> {
        let (id, camera) = self.model.nodes().find_map(|(id, node)| Some((id, node.camera?)))?;
        let (_, rotation, place) = self.matrix(id).to_scale_rotation_translation();
        Some(Camera {
            view: Affine3A::from_rotation_translation(rotation, place).inverse(),
            ..camera
        })
    }

    /// The box around all that shows, but for a sky that has anything else in front of it.
    pub fn bounds(&self) -> Option<Bounds> {
        let pieces = self.pieces(Affine3A::IDENTITY, None);
        let around = |is_sky: bool| {
            Bounds::around(pieces.iter().filter(|it| it.is_sky == is_sky).flat_map(Piece::corners))
        };
        around(false).or_else(|| around(true))
    }

    pub(super) fn style(&self, material: usize) -> Style {
        self.model.materials[material].style(&self.materials[material])
    }

    fn local_matrix(&self, index: usize) -> Affine3A {
        let local = Affine3A::from(self.nodes[index].local);
        self.model.nodes[index].matrix.map_or(local, |matrix| local * matrix)
    }

    /// Each node's matrix under `root`, and whether it shows. Billboards take `camera`'s axes.
    fn matrices(&self, root: Affine3A, camera: Option<Mat3A>) -> Vec<(Affine3A, bool)> {
        let mut found = vec![(root, false); self.nodes.len()];
        for &index in &self.model.order {
            let (node, state) = (&self.model.nodes[index], &self.nodes[index]);
            let (parent, shows) = node.parent.map_or((root, true), |parent| found[parent.0]);
            let mut matrix =
                state.placed.map_or_else(|| parent * self.local_matrix(index), |it| root * it);
            if let Some((billboard, camera)) = node.billboard.zip(camera) {
                matrix.matrix3 = billboard.turn(matrix.matrix3, camera);
            }
            found[index] = (matrix, shows && !state.is_hidden);
        }
        found
    }

    /// All that shows, in the file's order.
    pub(super) fn pieces(&self, root: Affine3A, camera: Option<Mat3A>) -> Vec<Piece<'a>> {
        let (model, matrices) = (self.model, self.matrices(root, camera));
        // glTF cannot hide a node, so a scale of 0 stands for that.
        let is_seen = |node: usize| matrices[node].1 && matrices[node].0.matrix3 != Mat3A::ZERO;
        let is_mirror = |matrix: Affine3A| matrix.matrix3.determinant() < 0.0;
        let skins = model.skins.iter().map(|skin| {
            let joints = skin.iter().map(|&(joint, bind)| matrices[joint].0 * bind);
            skin.iter().any(|&(joint, _)| is_seen(joint)).then(|| joints.collect::<Vec<_>>())
        });
        let skins: Vec<_> = skins.collect();

        let mut pieces = Vec::new();
        for &index in model.order.iter().filter(|&&index| matrices[index].1) {
            let node = &model.nodes[index];
            for primitive in node.mesh.iter().flat_map(|&mesh| &model.meshes[mesh]) {
                let mut piece = Piece {
                    node: index,
                    primitive,
                    vertices: Cow::Borrowed(&primitive.vertices),
                    bounds: primitive.bounds,
                    transform: matrices[index].0,
                    is_mirrored: is_mirror(matrices[index].0),
                    is_sky: node.is_sky,
                };
                if let Some(skin) = node.skin.filter(|_| primitive.joint_count > 0) {
                    let Some(joints) = &skins[skin] else { continue };
                    piece.is_sky |= model.nodes[model.skins[skin][0].0].is_sky;
                    piece.is_mirrored = is_mirror(root);
                    piece.follow(joints);
                }
                if piece.transform.matrix3 != Mat3A::ZERO {
                    pieces.push(piece);
                }
            }
        }
        pieces
    }
}

impl Piece<'_> {
    fn follow(&mut self, joints: &[Affine3A]) {
        if let Some(joint) = self.primitive.sole_joint {
            self.transform = joints[joint];
        } else {
            self.vertices = self.primitive.skinned(joints).into();
            self.bounds = Bounds::around(self.vertices.iter().map(|vertex| vertex.position));
            self.transform = Affine3A::IDENTITY;
        }
    }

    fn corners(&self) -> impl Iterator<Item = Vec3> {
        let corners = self.primitive.indices.iter().map(|&index| &self.vertices[index as usize]);
        corners.map(|corner| self.transform.transform_point3(corner.position))
    }
}
