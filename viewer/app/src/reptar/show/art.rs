//! What one level is drawn with, and the drawing of a moment in it.

use std::collections::BTreeMap;

use cartwheel_core::{Rgba, Warnings};
use cartwheel_library::Document;
use cartwheel_library::level::{LevelDocument, ModelList};
use cartwheel_render::gltf::{Model, Node, NodeId, Pose, Queue};
use cartwheel_render::{Batch, Blend, Depth, DrawList, PsxBlend};
use cartwheel_reptar::collision::Collision;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::space::{Bounds, UNITS_PER_METRE, point_to_gltf, vector};
use cartwheel_reptar::sprites::SHADOW;
use cartwheel_reptar_game::Game;
use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::markers::billboard;
use super::moment::{Moment, Thing, metres};
use super::shade::Shade;
use super::sprites::Sprites;
use super::{COLLISION, MARKERS, PROBES};
use crate::library::link;
use crate::overlays::{self, Layer};
use crate::play::View;
use crate::reptar::files::Files;

/// How far a shadow floats over its floor, in metres, and how much wider it is than its body.
const SHADOW_LIFT: f32 = 0.012;
const SHADOW_SPREAD: f32 = 1.25;
const BOX_COLOR: Rgba = [255, 210, 60, 255];
const PROBE_COLORS: [Rgba; 2] = [[80, 255, 120, 255], [255, 70, 60, 255]];

/// Half the width and height of an object that is a sprite, in metres.
const SPRITE_SIZE: Vec2 = Vec2::splat(300.0 / UNITS_PER_METRE);

pub(super) struct LevelArt {
    path: String,
    document: LevelDocument,
    /// The level's scene, and all of it that is not the rooms.
    scene: Option<(Model, Vec<NodeId>)>,
    /// By id, and by whether it is the version with expressions.
    model_files: BTreeMap<(u16, bool), String>,
    models: BTreeMap<(u16, bool), Option<Model>>,
    pub(super) hierarchies: Hierarchies,
    pub(super) field: Collision,
    shade: Option<Shade>,
    pub(super) sprites: Sprites,
    /// The overlays that never change, made when they are first shown.
    layers: BTreeMap<&'static str, Vec<Layer>>,
    moving: Layer,
}

pub(super) fn load_model(files: &Files, path: &str) -> Option<Model> {
    files.or_tell(files.library.model(path, &mut Warnings::new()))
}

/// A part of a level, and its path.
fn part<T: Document>(files: &Files, level: &str, part: Option<&str>) -> Option<(String, T)> {
    let path = link(level, part?);
    files.document(&path).map(|document| (path, document))
}

impl LevelArt {
    pub(super) fn load(files: &Files, level: u8) -> Option<Self> {
        let path = files.level(level)?.to_owned();
        let document: LevelDocument = files.document(&path)?;
        let parts = &document.parts;
        let scene = load_model(files, &link(&path, &parts.scene)).map(|scene| {
            let roots = scene.nodes().filter(|(_, node)| node.parent.is_none());
            let others = roots.filter(|(_, node)| node.name != "rooms").map(|it| it.0).collect();
            (scene, others)
        });
        let (list, ModelList { models }) =
            part(files, &path, parts.models.as_deref()).unwrap_or_default();
        let versions = models
            .into_iter()
            .flat_map(|(id, it)| [((id, false), Some(it.file)), ((id, true), it.expressions)]);
        let model_files =
            versions.filter_map(|(key, file)| Some((key, link(&list, &file?)))).collect();
        let sprites = part(files, &path, parts.sprites.as_deref()).unwrap_or_default();
        let sequences = part(files, &path, parts.sprite_sequences.as_deref()).unwrap_or_default().1;
        let field = part(files, &path, parts.collision.as_deref()).unwrap_or_default().1;
        Some(Self {
            scene,
            model_files,
            models: BTreeMap::new(),
            hierarchies: part(files, &path, parts.hierarchies.as_deref()).unwrap_or_default().1,
            sprites: Sprites::load(files, sprites, sequences),
            layers: BTreeMap::new(),
            moving: Layer::new(PROBES, BOX_COLOR),
            shade: Shade::of(&field),
            field,
            path,
            document,
        })
    }

    /// Loads whatever else this frame needs.
    pub(super) fn prepare(&mut self, files: &Files, logic: &Game, moment: &Moment, view: &View) {
        self.moving = moving_layer(logic, view);
        for thing in moment.things.iter().filter(|thing| !thing.is_sprite) {
            for &(id, _) in &thing.parts {
                let key = self.version(id, thing);
                self.models
                    .entry(key)
                    .or_insert_with(|| load_model(files, self.model_files.get(&key)?));
            }
        }
        for name in [COLLISION, MARKERS] {
            if view.shows(name) && !self.layers.contains_key(name) {
                self.layers.insert(name, self.load_layers(files, name).unwrap_or_default());
            }
        }
    }

    fn version(&self, model: u16, thing: &Thing) -> (u16, bool) {
        (model, thing.expression.is_some() && self.model_files.contains_key(&(model, true)))
    }

    fn load_layers(&self, files: &Files, name: &str) -> Option<Vec<Layer>> {
        let (path, parts) = (&self.path, &self.document.parts);
        if name == COLLISION {
            return Some(vec![files.or_tell(overlays::level::collision(&self.field))?]);
        }
        let (_, rooms) = part(files, path, Some(&parts.rooms))?;
        let (_, placements) = part(files, path, parts.placements.as_deref())?;
        Some(overlays::level::markers(&self.document, &rooms, &placements))
    }

    pub(super) fn scene(&self, moment: &Moment, size: Vec2) -> DrawList<'_> {
        let mut list = DrawList::new(moment.camera(size));
        let mut queue = Queue::new(&list.camera);
        let shown = || moment.things.iter().filter(|thing| thing.is_visible);
        for thing in shown().filter(|thing| !thing.is_sprite) {
            let shaded = self.shade.as_ref().zip(thing.parts.first());
            let light = shaded
                .map_or(1.0, |(shade, root)| shade.at(&self.field, root.1.translation.into()));
            for &(id, place) in &thing.parts {
                if let Some(Some(model)) = self.models.get(&self.version(id, thing)) {
                    let mut pose =
                        thing.expression.map_or_else(|| model.pose(), |it| expressing(model, it));
                    pose.tint = Vec3::splat(light).extend(1.0);
                    queue.add(&pose, place);
                }
            }
        }
        if let Some((scene, others)) = &self.scene {
            let mut pose = scene.pose();
            others.iter().for_each(|&node| pose.hide(node));
            queue.add(&pose, Affine3A::IDENTITY);
        }
        queue.append_to(&mut list);
        let shadows = shown()
            .filter_map(|it| self.shadow(self.hierarchies.get(it.hierarchy?)?.body, it.shadow?));
        list.batches.extend(shadows);
        for &(sprite, place) in shown().filter(|it| it.is_sprite).flat_map(|it| &it.parts) {
            let sprite = self.sprites.at(sprite, moment.ticks as f32);
            billboard(sprite, place.translation.into(), SPRITE_SIZE, &mut list);
        }
        list
    }

    fn shadow(
        &self,
        Bounds { min, max }: Bounds,
        (place, floor): (Affine3A, f32),
    ) -> Option<Batch<'static>> {
        let corners = [(min, max), (max, max), (min, min), (max, min)].map(|(x, z)| {
            let corner = point_to_gltf(vector([x[0], 0, z[2]])) * SHADOW_SPREAD;
            place.transform_point3(corner).with_y(floor + SHADOW_LIFT)
        });
        let mut batch = self.sprites.get(SHADOW)?.quad(corners, 0.0, Vec4::ONE);
        (batch.style.blend, batch.style.depth) = (Blend::Psx(PsxBlend::Subtract), Depth::TestOnly);
        Some(batch)
    }

    pub(super) fn overlays<'a>(&'a self, view: &View, list: &mut DrawList<'a>) {
        let fixed = self.layers.iter().filter(|(name, _)| view.shows(name));
        fixed
            .flat_map(|(_, layers)| layers)
            .chain([&self.moving])
            .for_each(|layer| layer.draw(list));
    }
}

/// Of each feature's frames, shows the one that is wanted or else the still one.
fn expressing(model: &Model, wanted: [(u16, u8); 2]) -> Pose<'_> {
    let is_wanted = |node: &Node| {
        wanted
            .iter()
            .any(|&(bank, frame)| node.extras["bank"] == bank && node.extras["frame"] == frame)
    };
    let mut pose = model.pose();
    for (id, node) in model.nodes().filter(|(_, node)| node.parent.is_some()) {
        let is_replaced = || model.nodes().any(|(_, it)| it.parent == node.parent && is_wanted(it));
        let shows = if node.extras["frame"].is_null() { !is_replaced() } else { is_wanted(node) };
        // The file hides its frames by a scale of 0.
        pose.local_mut(id).scale = Vec3::splat(shows.into());
    }
    pose
}

/// The objects' boxes and the player's probes.
fn moving_layer(logic: &Game, view: &View) -> Layer {
    let mut moving = Layer::new(PROBES, BOX_COLOR);
    if view.shows(COLLISION) {
        logic.boxes().into_iter().for_each(|corners| moving.cuboid(corners.map(metres)));
    }
    for probe in logic.probes().iter().filter(|_| view.shows(PROBES)) {
        moving.color = PROBE_COLORS[usize::from(probe.is_blocked)];
        moving.line([probe.from, probe.to].map(metres));
        moving.dot(metres(probe.to));
    }
    moving
}
