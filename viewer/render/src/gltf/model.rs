//! A loaded file.

use cartwheel_core::{Result, Warnings, limits};
use glam::{Affine3A, Mat4};

use super::file::{File, each, item, malformed};
use super::material::{Images, Material};
use super::mesh::Primitive;
use super::node::read_tree;
use super::{Clip, Node, NodeId, Pose, json};

/// Each joint's node, with the matrix from the mesh's space to the joint's.
pub(super) type Skin = Vec<(usize, Affine3A)>;

/// The scene of a `.glb`. Every index in it has been checked, so posing and drawing cannot fail.
#[derive(Debug)]
pub struct Model {
    pub(super) nodes: Vec<Node>,
    /// The scene's nodes, each parent before its children.
    pub(super) order: Vec<usize>,
    pub(super) meshes: Vec<Vec<Primitive>>,
    pub(super) skins: Vec<Skin>,
    pub(super) materials: Vec<Material>,
    clips: Vec<Clip>,
}

impl Model {
    /// Reads a self-contained binary glTF. What is sound but cannot be drawn is a warning.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = File::read(bytes)?;
        let json = &file.json;
        let (nodes, order) = read_tree(json)?;
        let mut images = Images::new(&file);
        let mut material = |stored: &json::Material| Material::read(stored, &mut images, warnings);
        let mut materials = each(&json.materials, "material", &mut material)?;
        materials.push(material(&json::Material::default())?);
        let meshes = each(&json.meshes, "mesh", |mesh| {
            each(&mesh.primitives, "primitive", |it| {
                Primitive::read(&file, it, &materials, warnings)
            })
        })?;
        let model = Self {
            nodes,
            order,
            meshes,
            materials,
            skins: each(&json.skins, "skin", |skin| read_skin(&file, skin))?,
            clips: each(&json.animations, "animation", |clip| Clip::read(&file, clip, warnings))?,
        };
        model.check_instances()?;
        Ok(model)
    }

    /// Many nodes may show one mesh, so a small file can ask for any amount of drawing.
    fn check_instances(&self) -> Result<()> {
        let (mut batches, mut corners) = (0, 0);
        for node in &self.nodes {
            for primitive in node.mesh.iter().flat_map(|&mesh| &self.meshes[mesh]) {
                batches += 1;
                corners += primitive.indices.len().max(primitive.vertices.len());
                limits::check(batches, limits::FACES, "primitives to draw")?;
                limits::check(corners, limits::GLTF_CORNERS, "corners to draw")?;
                if node.skin.is_some_and(|skin| self.skins[skin].len() < primitive.joint_count) {
                    let (name, joint) = (&node.name, primitive.joint_count - 1);
                    return Err(malformed(format!(
                        "the skin of node {name:?} has no joint {joint}"
                    )));
                }
            }
        }
        Ok(())
    }

    /// The scene's nodes, each followed by all that hangs from it.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.order.iter().map(|&index| (NodeId(index), &self.nodes[index]))
    }

    /// One of its nodes.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }

    /// The first node with a name. This searches, so keep the result between frames.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes().find(|(_, node)| node.name == name).map(|(id, _)| id)
    }

    /// Its clips, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The first clip with a name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.iter().find(|clip| clip.name == name)
    }

    /// The model at rest. It is cheap enough to make for every frame.
    pub fn pose(&self) -> Pose<'_> {
        Pose::new(self)
    }
}

fn read_skin(file: &File, stored: &json::Skin) -> Result<Skin> {
    let count = stored.joints.len();
    file.spend(count * size_of::<Mat4>() / size_of::<f32>())?;
    let binds = match stored.inverse_bind_matrices {
        Some(accessor) => file.elements(accessor)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
    };
    if binds.len() < count {
        return Err(malformed(format!("it has {} matrices for {count} joints", binds.len())));
    }
    let joints = stored.joints.iter().zip(binds).map(|(&joint, bind)| {
        item(&file.json.nodes, joint, "node")?;
        Ok((joint, Affine3A::from_mat4(Mat4::from_cols_array(&bind))))
    });
    joints.collect()
}
