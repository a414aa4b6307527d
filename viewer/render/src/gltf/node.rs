//! The tree of nodes.

use cartwheel_core::Result;
use glam::{Affine3A, Mat3A, Mat4, Quat, Vec3, Vec3A, Vec4};
use serde_json::Value;

use super::file::{each, item, malformed};
use super::json::{self, Document};
use crate::{Camera, Lens};

/// A node of one [`Model`](super::Model). Using it with another is a mistake, and may panic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) usize);

/// A scale, then a rotation, then a translation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl From<Transform> for Affine3A {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self::from_scale_rotation_translation(scale, rotation, translation)
    }
}

/// A named place in a model, which may hold a mesh or a camera.
#[derive(Debug)]
#[non_exhaustive]
pub struct Node {
    /// Its name, which others may have too.
    pub name: String,
    /// The node that it moves with.
    pub parent: Option<NodeId>,
    /// Its `extras`, or null.
    pub extras: Value,
    /// Its camera, in its own space. [`Pose::camera`](super::Pose::camera) places it.
    pub camera: Option<Camera>,
    pub(super) rest: Transform,
    /// What is applied before `rest`, if the file gives a matrix.
    pub(super) matrix: Option<Affine3A>,
    pub(super) mesh: Option<usize>,
    pub(super) skin: Option<usize>,
    pub(super) billboard: Option<Billboard>,
    pub(super) is_sky: bool,
}

/// How a node turns to the camera. It keeps its place and the lengths of its axes.
#[derive(Debug, Clone, Copy)]
pub(super) enum Billboard {
    Full,
    Upright,
}

impl Billboard {
    /// `camera` holds the camera's axes in the world.
    pub(super) fn turn(self, own: Mat3A, camera: Mat3A) -> Mat3A {
        let axes = match self {
            Self::Full => camera,
            Self::Upright => {
                let up = own.y_axis.normalize_or(Vec3A::Y);
                let right = up.cross(camera.z_axis).normalize_or(camera.x_axis);
                Mat3A::from_cols(right, up, right.cross(up))
            }
        };
        let lengths = [own.x_axis, own.y_axis, own.z_axis].map(Vec3A::length);
        axes * Mat3A::from_diagonal(lengths.into())
    }
}

pub(super) fn unit_rotation(stored: Vec4) -> Quat {
    Quat::from_vec4(stored.normalize_or(Vec4::W))
}

impl Node {
    fn read(json: &Document, stored: &json::Node) -> Result<Self> {
        stored.mesh.map(|mesh| item(&json.meshes, mesh, "mesh")).transpose()?;
        stored.skin.map(|skin| item(&json.skins, skin, "skin")).transpose()?;
        let camera = stored.camera.map(|camera| item(&json.cameras, camera, "camera"));
        Ok(Self {
            name: stored.name.clone(),
            parent: None,
            extras: stored.extras.clone(),
            camera: camera.transpose()?.and_then(read_camera),
            rest: Transform {
                translation: stored.translation.into(),
                rotation: unit_rotation(stored.rotation.unwrap_or_default().into()),
                scale: stored.scale.map_or(Vec3::ONE, Vec3::from),
            },
            matrix: stored.matrix.map(|it| Affine3A::from_mat4(Mat4::from_cols_array(&it))),
            mesh: stored.mesh,
            skin: stored.skin,
            billboard: match stored.extras["billboard"].as_str() {
                Some("full") => Some(Billboard::Full),
                Some("upright") => Some(Billboard::Upright),
                _ => None,
            },
            is_sky: stored.extras["part"] == "sky",
        })
    }
}

fn read_camera(stored: &json::Camera) -> Option<Camera> {
    let (lens, projection) = match (&stored.perspective, &stored.orthographic) {
        (Some(it), _) => (Lens::Perspective { field_of_view: it.yfov }, it),
        (_, Some(it)) => (Lens::Orthographic { height: 2.0 * it.ymag }, it),
        _ => return None,
    };
    let (near, far) = (projection.znear, projection.zfar.unwrap_or(f32::INFINITY));
    Some(Camera { view: Affine3A::IDENTITY, lens, near, far })
}

/// All nodes, and those of the file's scene with each parent before its children.
pub(super) fn read_tree(json: &Document) -> Result<(Vec<Node>, Vec<usize>)> {
    let mut nodes = each(&json.nodes, "node", |stored| Node::read(json, stored))?;
    for (parent, stored) in json.nodes.iter().enumerate() {
        for &child in &stored.children {
            item(&nodes, child, "child node")?;
            if nodes[child].parent.replace(NodeId(parent)).is_some() {
                return Err(malformed(format!("node {child} has two parents")));
            }
        }
    }
    let mut roots: Vec<usize> = (0..nodes.len()).filter(|&it| nodes[it].parent.is_none()).collect();
    if descend(json, &roots).len() < nodes.len() {
        return Err(malformed("a node is its own ancestor"));
    }
    if !json.scenes.is_empty() {
        let mut listed = item(&json.scenes, json.scene, "scene")?.nodes.clone();
        listed.sort_unstable();
        listed.last().map(|&root| item(&nodes, root, "root node")).transpose()?;
        roots.retain(|root| listed.binary_search(root).is_ok());
    }
    let order = descend(json, &roots);
    for &node in &order {
        nodes[node].is_sky |= nodes[node].parent.is_some_and(|parent| nodes[parent.0].is_sky);
    }
    Ok((nodes, order))
}

/// No node has two parents, so this ends.
fn descend(json: &Document, roots: &[usize]) -> Vec<usize> {
    let (mut order, mut waiting): (_, Vec<_>) = (Vec::new(), roots.iter().rev().collect());
    while let Some(&node) = waiting.pop() {
        order.push(node);
        waiting.extend(json.nodes[node].children.iter().rev());
    }
    order
}
