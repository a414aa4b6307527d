//! A head with every frame of its eyes and its mouth.
//!
//! The game copies a frame into video memory, under the head's own palette. glTF has no such thing,
//! so here the faces that show that memory are repeated for each frame.

use std::collections::BTreeMap;

use cartwheel_core::Result;
use cartwheel_export::gltf::{Mesh, Node, NodeId, Scene};
use cartwheel_reptar::face::Face;
use cartwheel_reptar::model::Model;
use cartwheel_reptar::tables::{FACES, FacePart, LevelSettings};
use cartwheel_reptar::texture::Vram;
use glam::Vec3;
use serde_json::json;

use super::coplanar::lifted;
use super::database::Database;
use super::painter::Painter;

/// A stream can name no later frame.
const MOST_FRAMES: usize = 16;

/// The banks that a level loads, by their slots.
pub(super) struct FaceBanks(BTreeMap<u16, (FacePart, Vec<u8>)>);

impl FaceBanks {
    pub(super) fn of(Database { disc, number }: Database) -> Self {
        let bits = LevelSettings::read(&disc.executable, number)
            .map(|it| it.face_banks)
            .unwrap_or_default();
        let parts = FACES
            .iter()
            .flat_map(|face| [face.mouth, face.eyes])
            .filter(|it| bits.contains(&it.bit));
        let bank = |part: FacePart| {
            Some((part.slot, (part, disc.slot(part.slot)?.bytes().ok()?.to_vec())))
        };
        Self(parts.filter_map(bank).collect())
    }

    /// The glTF of a model, if it shows any bank. Each feature's node has a child that is still, and
    /// one for each frame, which a scale of 0 hides.
    pub(super) fn expressions(
        &self,
        name: &str,
        model: &Model,
        vram: &Vram,
    ) -> Result<Option<Vec<u8>>> {
        let feature_of =
            |face| self.0.values().find(|bank| bank.0.is_on(face)).map(|bank| bank.0.rectangle);
        if model.faces.iter().all(|face| feature_of(face).is_none()) {
            return Ok(None);
        }
        let mut features = BTreeMap::<_, Vec<_>>::new();
        lifted(&model.faces).for_each(|it| features.entry(feature_of(it.0)).or_default().push(it));
        let (mut scene, mut changed) = (Scene::new(name), vram.clone());
        for (rectangle, faces) in features {
            let Some(rectangle @ [x, y, ..]) = rectangle else {
                add(&mut scene, Node::new(name, None), &faces, vram)?;
                continue;
            };
            let feature = Some(scene.add_node(Node::new(format!("feature_{x}_{y}"), None)));
            add(&mut scene, Node::new(format!("still_{x}_{y}"), feature), &faces, vram)?;
            for (part, bank) in self.0.values().filter(|bank| bank.0.rectangle == rectangle) {
                for (frame, cells) in part.frames(bank).take(MOST_FRAMES).enumerate() {
                    let mut node =
                        Node::new(format!("bank_{}_frame_{frame:02}", part.slot), feature);
                    node.extras = json!({ "bank": part.slot, "frame": frame });
                    node.transform.scale = Vec3::ZERO;
                    changed.copy(rectangle, cells);
                    add(&mut scene, node, &faces, &changed)?;
                }
            }
        }
        scene.to_glb().map(Some)
    }
}

fn add(scene: &mut Scene, node: Node, faces: &[(&Face, Vec3)], vram: &Vram) -> Result<NodeId> {
    let primitives =
        Painter::new(vram, faces.iter().map(|it| it.0)).paint(scene, faces.iter().copied())?;
    let mesh = Some(scene.add_mesh(Mesh { name: node.name.clone(), primitives }));
    Ok(scene.add_node(Node { mesh, ..node }))
}
