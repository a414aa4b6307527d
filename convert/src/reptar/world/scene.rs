//! What is drawn of a level: its rooms, its objects and their shadows.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_core::{Result, Warnings, limits};
use cartwheel_export::gltf::{Mesh, MeshId, Node, NodeId, Scene};
use cartwheel_library::level::{LevelDocument, LevelObject};
use cartwheel_reptar::clip::Pose;
use cartwheel_reptar::face::Face;
use cartwheel_reptar::hierarchy::Hierarchy;
use cartwheel_reptar::space::{Bounds, Point, vector};
use cartwheel_reptar::sprites::SHADOW;
use cartwheel_reptar::stage::Behaviour;
use cartwheel_reptar::texture::{Blend, Vram};
use glam::{Quat, Vec3};
use serde_json::json;

use super::characters::add_joints;
use super::level::Sources;
use super::models::{add_mesh, model_name};
use super::painter::Painter;
use super::{markers, transform};

/// How far a shadow floats above its floor.
const SHADOW_LIFT: i16 = 8;

struct Builder<'a> {
    sources: &'a Sources,
    scene: Scene,
    painter: Painter<'a>,
    meshes: BTreeMap<u16, MeshId>,
    poses: BTreeMap<u8, Pose>,
    /// How many spots of each spawn group are taken.
    taken_spots: BTreeMap<u16, usize>,
}

pub(super) fn build(
    sources: &Sources,
    document: &LevelDocument,
    vram: &Vram,
    warnings: &mut Warnings,
) -> Result<Scene> {
    let drawn = || document.objects.iter().filter(|object| object.is_drawn);
    let skeletons = drawn().filter_map(|object| sources.hierarchies.get(object.hierarchy?));
    let parts =
        skeletons.flat_map(|it| &it.parts).filter_map(|it| sources.models.resolve(it.model));
    let ids: BTreeSet<u16> = drawn().filter_map(|object| object.model).chain(parts).collect();
    let of_rooms = sources.rooms.rooms.iter().flat_map(|room| &room.meshes);
    let shadow = shadow(sources, Bounds::default());
    let faces = of_rooms.chain(ids.iter().map(|id| &sources.models.0[id].faces)).flatten();
    let painter = Painter::new(vram, faces.chain(&shadow));

    let name = document.title.clone().unwrap_or(format!("level_{:02}", document.level));
    let (meshes, poses, taken_spots) = Default::default();
    let mut builder =
        Builder { sources, scene: Scene::new(name), painter, meshes, poses, taken_spots };
    builder.add_rooms()?;
    let [objects, doors] =
        ["objects", "doors"].map(|it| builder.scene.add_node(Node::new(it, None)));
    let door_indices: BTreeSet<usize> = document.doors.iter().map(|door| door.object).collect();
    for (index, object) in document.objects.iter().enumerate() {
        let group = if door_indices.contains(&index) { doors } else { objects };
        warnings.salvage(builder.add_object(index, object, group), &object.node);
    }
    markers::add(&mut builder.scene, sources, document, warnings);
    Ok(builder.scene)
}

/// The sprite under a body, on a floor at y = 0.
fn shadow(sources: &Sources, Bounds { min, max }: Bounds) -> Option<Face> {
    let corners =
        [(min, max), (max, max), (min, min), (max, min)].map(|(x, z)| [x[0], -SHADOW_LIFT, z[2]]);
    let face = Face::textured(&corners, *sources.sprites.0.get(&SHADOW)?);
    Some(Face { blend: Some(Blend::Subtract), ..face })
}

impl Builder<'_> {
    fn add_rooms(&mut self) -> Result<()> {
        let group = Some(self.scene.add_node(Node::new("rooms", None)));
        for (number, room) in self.sources.rooms.rooms.iter().enumerate() {
            let name = format!("room_{number:02}");
            let faces = room.meshes.iter().flatten().map(|face| (face, Vec3::ZERO));
            let primitives = self.painter.paint(&mut self.scene, faces)?;
            let mesh = Some(self.scene.add_mesh(Mesh { name: name.clone(), primitives }));
            let transform = transform(vector(room.center), Quat::IDENTITY);
            let extras = json!({ "room": number });
            self.scene.add_node(Node { mesh, transform, extras, ..Node::new(name, group) });
        }
        Ok(())
    }

    fn add_object(&mut self, index: usize, object: &LevelObject, group: NodeId) -> Result<()> {
        limits::check(self.scene.node_count(), limits::SCENE_NODES, "nodes")?;
        let mut node = Node {
            transform: transform(vector(object.position), object.orientation.rotation()),
            extras: json!({ "object": index, "template": object.template }),
            ..Node::new(&object.node, Some(group))
        };
        if let Some(id) = object.model.filter(|_| object.is_drawn) {
            node.mesh = Some(self.mesh(id)?);
        }
        for (copy, spot) in self.take_spots(object).into_iter().enumerate() {
            let transform = transform(vector(spot), object.orientation.rotation());
            let name = format!("{}_copy_{copy:02}", object.node);
            self.scene.add_node(Node { name, transform, ..node.clone() });
        }
        if matches!(object.behaviour, Behaviour::Collectible { is_scattered: true, .. }) {
            // Its own place is only where the author parked it.
            node.mesh = None;
        }
        let node = self.scene.add_node(node);
        let character =
            object.hierarchy.filter(|_| object.is_drawn).and_then(|it| it.try_into().ok());
        match character.and_then(|it| self.sources.hierarchies.characters.get_key_value(&it)) {
            Some((&character, hierarchy)) => self.add_figure(object, character, hierarchy, node),
            None => Ok(()),
        }
    }

    /// Places for a scattered collectible's copies. The game rolls for them; this takes the first.
    fn take_spots(&mut self, object: &LevelObject) -> Vec<Point> {
        let Behaviour::Collectible { is_scattered: true, copies, group, .. } = object.behaviour
        else {
            return Vec::new();
        };
        let spots =
            self.sources.placements.spawn_groups.get(usize::from(group)).into_iter().flatten();
        let taken = self.taken_spots.entry(group).or_default();
        let places: Vec<_> = spots.skip(*taken).take(copies.into()).map(|it| it.position).collect();
        *taken += places.len();
        places
    }

    fn add_figure(
        &mut self,
        object: &LevelObject,
        character: u8,
        hierarchy: &Hierarchy,
        node: NodeId,
    ) -> Result<()> {
        let Sources { motions, models, collision, .. } = self.sources;
        let pose = self.poses.entry(character).or_insert_with(|| motions.standing(character));
        let joints = add_joints(&mut self.scene, hierarchy, pose, node);
        if let Some(&root) = joints.first() {
            let bob = pose.root * motions.root_scale(character, hierarchy);
            self.scene.node_mut(root).transform.translation =
                transform(bob, Quat::IDENTITY).translation;
        }
        for (part, joint) in hierarchy.parts.iter().zip(joints) {
            let mesh = models.resolve(part.model).map(|id| self.mesh(id)).transpose()?;
            let joint = self.scene.node_mut(joint);
            (joint.mesh, joint.name) = (mesh, format!("{}_{}", object.node, joint.name));
        }

        let is_character = matches!(object.behaviour, Behaviour::Character { .. });
        let floor = collision.floor_under(object.position).filter(|_| is_character);
        if let Some((floor, face)) = floor.zip(shadow(self.sources, hierarchy.body)) {
            let primitives =
                self.painter.paint(&mut self.scene, [(&face, Vec3::ZERO)].into_iter())?;
            let mesh = Some(self.scene.add_mesh(Mesh { name: "shadow".into(), primitives }));
            let drop = Vec3::Y * (floor as f32 - object.position[1] as f32);
            self.scene.add_node(Node {
                mesh,
                transform: transform(drop, Quat::IDENTITY),
                extras: json!({ "sprite": SHADOW }),
                ..Node::new(format!("{}_shadow", object.node), Some(node))
            });
        }
        Ok(())
    }

    /// A model's mesh, which all that show it share.
    fn mesh(&mut self, id: u16) -> Result<MeshId> {
        if let Some(&mesh) = self.meshes.get(&id) {
            return Ok(mesh);
        }
        let model = &self.sources.models.0[&id];
        let mesh = add_mesh(&mut self.scene, &mut self.painter, &model_name(id), model)?;
        Ok(*self.meshes.entry(id).or_insert(mesh))
    }
}
