//! Puts a course's track, sky, objects and markers into one glTF scene.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use cartwheel_core::{Result, Warnings, limits};
use cartwheel_export::gltf::{Animation, Channel, Node, NodeId, Prefab, Scene};
use cartwheel_library::PairingRule;
use cartwheel_mkds::kcl::Kcl;
use cartwheel_mkds::nkm::{Nkm, Object};
use cartwheel_nitro::g3d::{FRAME_RATE, ModelFile};
use serde_json::json;

use super::{Course, markers, parts};
use crate::catalog::{File, FileId};
use crate::dispatch::Context;
use crate::mario_kart::add_collision;
use crate::models::{Look, scene_of};

/// The longest that the merged clip is made, to let all its loops end together.
const LONGEST_COMMON_LOOP: usize = 20 * FRAME_RATE as usize;

pub(super) struct Built {
    pub(super) scene: Scene,
    /// The model files that are in it.
    pub(super) models: BTreeSet<FileId>,
    /// The texture and animation files that those draw on.
    pub(super) partners: BTreeSet<FileId>,
    /// Whether the collision could be read.
    pub(super) has_collision: bool,
}

struct Builder<'a> {
    context: &'a Context<'a>,
    course: &'a Course<'a>,
    warnings: &'a mut Warnings,
    built: Built,
    /// Each model as it was imported, by file and choice of skin.
    prefabs: BTreeMap<(FileId, Option<u16>), Option<Prefab>>,
    channels: Vec<Channel>,
    keys: usize,
}

pub(super) fn build(
    context: &Context,
    course: &Course,
    map: Option<&Nkm>,
    warnings: &mut Warnings,
) -> Result<Built> {
    let collision = course.collision.and_then(|file| parts::read(file, Kcl::read, warnings));
    let (models, partners) = Default::default();
    let has_collision = collision.is_some();
    let built = Built { scene: Scene::new(course.name()), models, partners, has_collision };
    let mut builder = Builder {
        context,
        course,
        warnings,
        built,
        prefabs: BTreeMap::new(),
        channels: Vec::new(),
        keys: 0,
    };
    for (name, file) in [("track", course.track), ("sky", course.sky)] {
        if let Some(file) = file {
            let node = Node { extras: json!({ "part": name }), ..Node::new(name, None) };
            let node = builder.built.scene.add_node(node);
            builder.place(file, None, node);
        }
    }
    // Collision would hide the track, so it shows only where there is no track to see.
    let has_track = course.track.is_some_and(|file| builder.built.models.contains(&file.id));
    if let Some(collision) = collision.filter(|_| !has_track) {
        add_collision(&mut builder.built.scene, &collision, None);
    }
    if let Some(map) = map {
        builder.add_objects(map);
        markers::add(&mut builder.built.scene, map);
    }
    builder.built.scene.animations = vec![merged(builder.channels)];
    Ok(builder.built)
}

impl Builder<'_> {
    fn add_objects(&mut self, map: &Nkm) {
        let group = self.built.scene.add_node(Node::new("objects", None));
        let mut missing = BTreeSet::new();
        for (index, object) in map.objects.iter().enumerate() {
            let node = self.built.scene.add_node(object_node(index, object, group));
            for &name in object.kind().map_or(&[][..], |kind| kind.models) {
                match self.course.object_model(self.context.catalog, name) {
                    Some(file) => self.place(file, object.skin_frame(), node),
                    None => drop(missing.insert(name)),
                }
            }
            if object.kind().is_none() {
                self.warnings
                    .push(format!("object id {} is unknown, so it has no model", object.id));
            }
        }
        for name in missing {
            let warning =
                format!("object model {name:?} is in neither MapObj nor Main/MapObj.carc");
            self.warnings.push(warning);
        }
    }

    /// Puts a copy of a file's first model under `parent`.
    fn place(&mut self, file: &File, skin_frame: Option<u16>, parent: NodeId) {
        let key = (file.id, skin_frame);
        if self.built.scene.node_count() > limits::SCENE_NODES || self.keys > limits::MODEL_ITEMS {
            return self
                .warnings
                .push("the scene is over the limits, so some objects have no model");
        }
        if !self.prefabs.contains_key(&key) {
            let prefab = self.import(file, skin_frame);
            self.prefabs.insert(key, prefab);
        }
        if let Some(Some(prefab)) = self.prefabs.get_mut(&key) {
            for clip in self.built.scene.place(prefab, parent) {
                self.keys += clip.channels.iter().map(|channel| channel.times.len()).sum::<usize>();
                self.channels.extend(clip.channels);
            }
        }
    }

    fn import(&mut self, file: &File, skin_frame: Option<u16>) -> Option<Prefab> {
        let context = self.context;
        let mut models = parts::read(file, ModelFile::read, self.warnings)?.models;
        let (model, plan) = models.first_mut().zip(context.plan.models(file.id).first())?;
        if self.course.track.is_some_and(|track| track.id == file.id) {
            // The game changes these as it loads a course.
            for attributes in model.materials.iter_mut().map(|material| &mut material.attributes) {
                attributes.set_fog(attributes.fog() || self.course.forces_fog());
                attributes.set_translucent_writes_depth(true);
            }
        }
        // The game plays the first clip of each file that has the model's own name.
        let mut formats = HashSet::new();
        let mut clips = plan.clips.clone();
        clips.retain(|clip| {
            clip.rule <= PairingRule::Twin
                && formats.insert(context.catalog.get(clip.file).format())
        });
        let scene = scene_of(
            context,
            model,
            plan,
            Look { clips: &clips, skin_frame },
            &mut Warnings::new(),
        );
        let failed = |error| {
            self.warnings.push(format!("{} is left out of the scene: {error}", file.name()))
        };
        let scene = scene.map_err(failed).ok()?;
        self.built.models.insert(file.id);
        self.built.partners.extend(plan.texture_files().chain(clips.iter().map(|clip| clip.file)));
        Some(self.built.scene.import(scene))
    }
}

fn object_node(index: usize, object: &Object, group: NodeId) -> Node {
    let kind = object.kind();
    let name = kind.map_or(format!("id_{}", object.id), |kind| kind.name.replace(' ', "_"));
    let mut node = Node::new(format!("object_{index}_{name}"), Some(group));
    node.transform = markers::placed(object.position, object.rotation);
    node.transform.scale = object.scale.map(|scale| scale.to_f32()).into();
    node.extras = json!({ "section": "objects", "index": index, "id": object.id });
    if kind.is_some_and(|kind| kind.is_sprite) {
        node.extras["billboard"] = json!("upright");
    }
    node
}

/// Blender plays only a file's first clip, so all that moves by itself goes into one.
fn merged(channels: Vec<Channel>) -> Animation {
    let period = |channel: &Channel| {
        channel.times.last().map_or(1, |end| (end * FRAME_RATE).round().max(1.0) as usize)
    };
    let periods: BTreeSet<usize> = channels.iter().map(period).collect();
    let longest = periods.last().copied().unwrap_or(1);
    let mut lengths = (longest..=LONGEST_COMMON_LOOP).step_by(longest);
    let frames = lengths.find(|length| periods.iter().all(|period| length % period == 0));
    let frames = frames.unwrap_or(longest * (LONGEST_COMMON_LOOP / longest).max(1));

    let passes = |channel: &Channel| frames.div_ceil(period(channel));
    let keys: usize = channels.iter().map(|channel| channel.times.len() * passes(channel)).sum();
    let channels = channels.into_iter().map(|channel| {
        let passes = if keys <= limits::MODEL_ITEMS { passes(&channel) } else { 1 };
        channel.repeated(passes)
    });
    Animation {
        name: "ambient".into(),
        channels: channels.collect(),
        extras: json!({ "frames": frames }),
    }
}
