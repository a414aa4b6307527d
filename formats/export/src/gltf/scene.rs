//! A scene and its nodes.

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

use super::{Animation, Image, Material, Mesh};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(super) usize);
    )*};
}

ids! {
    /// A node of a [`Scene`].
    NodeId,
    /// A mesh of a [`Scene`].
    MeshId,
    /// A material of a [`Scene`].
    MaterialId,
    /// An image of a [`Scene`].
    ImageId,
    /// A skin of a [`Scene`].
    SkinId,
}

impl ImageId {
    /// Its index among the file's images, by which `extras` can name it.
    pub fn index(self) -> usize {
        self.0
    }
}

/// Everything in one glTF file. A unit is a metre, and Y is up.
#[derive(Debug, Clone, Default)]
pub struct Scene {
    /// The scene's name.
    pub name: String,
    /// The clips. Many programs play only the first.
    pub animations: Vec<Animation>,
    /// The scene's `extras`, or null.
    pub extras: Value,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) materials: Vec<Material>,
    pub(super) images: Vec<Image>,
    pub(super) skins: Vec<Skin>,
}

impl Scene {
    /// An empty scene.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a node.
    pub fn add_node(&mut self, node: Node) -> NodeId {
        NodeId(push(&mut self.nodes, node))
    }

    /// Adds a mesh. One with nothing to draw is left out of the file.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        MeshId(push(&mut self.meshes, mesh))
    }

    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        MaterialId(push(&mut self.materials, material))
    }

    /// Adds an image.
    pub fn add_image(&mut self, image: Image) -> ImageId {
        ImageId(push(&mut self.images, image))
    }

    /// Adds a skin.
    pub fn add_skin(&mut self, skin: Skin) -> SkinId {
        SkinId(push(&mut self.skins, skin))
    }

    /// A node that was added earlier.
    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }
}

fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}

/// A named place in the scene, which may hold a mesh.
#[derive(Debug, Clone, Default)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// The node that it moves with.
    pub parent: Option<NodeId>,
    /// Its place relative to its parent.
    pub transform: Transform,
    /// What is drawn there.
    pub mesh: Option<MeshId>,
    /// What deforms the mesh. Such a node has no parent or transform: its joints place it.
    pub skin: Option<SkinId>,
    /// A camera that looks down its −z.
    pub camera: Option<Camera>,
    /// Its `extras`, or null.
    pub extras: Value,
}

/// A perspective camera with no far plane.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// The angle from the picture's top to its bottom, in radians.
    pub field_of_view: f32,
    /// The picture's width over its height.
    pub aspect: f32,
    /// The distance from which it sees.
    pub near: f32,
}

impl Node {
    /// An empty node at its parent's origin.
    pub fn new(name: impl Into<String>, parent: Option<NodeId>) -> Self {
        Self { name: name.into(), parent, ..Self::default() }
    }
}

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

impl Default for Transform {
    fn default() -> Self {
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

/// The joints that deform a mesh. They need a common ancestor.
#[derive(Debug, Clone, Default)]
pub struct Skin {
    /// Its name.
    pub name: String,
    /// Each joint, with the matrix from the mesh's space to the joint's.
    pub joints: Vec<(NodeId, Affine3A)>,
}
