//! Placing one scene in another, any number of times.

use super::{Animation, MeshId, Node, NodeId, Scene, Skin, SkinId};

/// A scene whose meshes, materials and images now belong to another, ready to be placed there.
#[derive(Debug, Clone)]
pub struct Prefab {
    nodes: Vec<Node>,
    skins: Vec<Skin>,
    animations: Vec<Animation>,
    is_placed: bool,
}

impl Scene {
    /// Takes in the meshes, materials and images of `part`, which all its copies will share.
    pub fn import(&mut self, mut part: Scene) -> Prefab {
        for texture in part.materials.iter_mut().filter_map(|material| material.texture.as_mut()) {
            texture.image.0 += self.images.len();
        }
        let primitives = part.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives);
        for material in primitives.filter_map(|primitive| primitive.material.as_mut()) {
            material.0 += self.materials.len();
        }
        for node in &mut part.nodes {
            node.mesh = node.mesh.map(|mesh| MeshId(mesh.0 + self.meshes.len()));
        }
        for channel in part.animations.iter_mut().flat_map(|clip| &mut clip.channels) {
            channel.shift(0, self.materials.len());
        }
        self.images.append(&mut part.images);
        self.materials.append(&mut part.materials);
        self.meshes.append(&mut part.meshes);
        let Scene { nodes, skins, animations, .. } = part;
        Prefab { nodes, skins, animations, is_placed: false }
    }

    /// Adds a copy of the prefab's nodes under `parent`, and returns its clips, aimed at that
    /// copy. Materials are shared, so only the first copy's clips have their channels.
    pub fn place(&mut self, prefab: &mut Prefab, parent: NodeId) -> Vec<Animation> {
        let (first_node, first_skin) = (self.nodes.len(), self.skins.len());
        let moved = |node: NodeId| NodeId(node.0 + first_node);
        self.nodes.extend(prefab.nodes.iter().map(|node| Node {
            parent: node.parent.map(moved).or(node.skin.is_none().then_some(parent)),
            skin: node.skin.map(|skin| SkinId(skin.0 + first_skin)),
            ..node.clone()
        }));
        self.skins.extend(prefab.skins.iter().map(|skin| Skin {
            name: skin.name.clone(),
            joints: skin.joints.iter().map(|&(joint, bind)| (moved(joint), bind)).collect(),
        }));
        let mut animations = prefab.animations.clone();
        for clip in &mut animations {
            clip.channels.retain(|channel| !(prefab.is_placed && channel.needs_pointer()));
            clip.channels.iter_mut().for_each(|channel| channel.shift(first_node, 0));
        }
        prefab.is_placed = true;
        animations
    }
}
