//! Loads a model, a course or a level with its overlays.

use std::collections::HashMap;

use cartwheel_core::{Fx32, Warnings};
use cartwheel_library::course::{COURSE_DOCUMENT_NAME, CourseDocument};
use cartwheel_library::level::{LevelDocument, ModelList};
use cartwheel_library::{Document, Format, LoadError, last_name};
use cartwheel_mkds::kcl::Kcl;
use cartwheel_mkds::nkm::{Nkm, Route, metres, orientation};
use cartwheel_render::Bounds;
use cartwheel_render::gltf::{Model, NodeId, Pose};
use cartwheel_reptar::collision::Collision;
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::space::{Orientation, point_to_gltf, rotation_to_gltf, vector};
use cartwheel_reptar::stage::{Shared, Stage};
use glam::{Affine3A, Vec2, Vec3};

use super::rig::Subject;
use crate::catalog::{Item, Kind};
use crate::library::{Library, link};
use crate::overlays::{Layer, course, level};

/// The orbit's first place, in degrees.
const MODEL_ANGLES: Vec2 = Vec2::new(32.0, 22.0);
const GROUND_ANGLES: Vec2 = Vec2::new(25.0, 42.0);
/// The PlayStation's z is turned round in glTF, so its figures face the other way.
const HALF_TURN: Vec2 = Vec2::new(180.0, 0.0);
/// Where the fly camera starts, in metres behind and above the start.
const BEHIND_A_KART: Vec2 = Vec2::new(14.0, 4.5);
const BEHIND_A_BABY: Vec2 = Vec2::new(1.6, 1.2);
/// The moments of each clip that must be in the picture.
const FRAMED_MOMENTS: usize = 6;
const MOST_FRAMED_POINTS: usize = 4096;

#[derive(Default)]
pub(super) struct Content {
    pub(super) scene: Option<Model>,
    /// The scene in its other look, if it needs stand-in colours. It starts with them.
    pub(super) other_look: Option<Model>,
    pub(super) layers: Vec<Layer>,
    pub(super) subject: Subject,
    pub(super) title: Option<String>,
    pub(super) warnings: Warnings,
    /// The scene's objects, each where the JSON now puts it. One that it no longer has is hidden.
    objects: Vec<(NodeId, Option<Affine3A>)>,
}

impl Content {
    pub(super) fn load(library: &Library, item: &Item) -> Result<Self, LoadError> {
        let (mut content, asset) = (Self::default(), &library.manifest.assets[item.asset]);
        match (item.kind, asset.format) {
            (Kind::Course, _) => content.add_course(library, &item.file, None)?,
            (Kind::Level, _) => content.add_level(library, &item.file)?,
            (Kind::Map, _) => {
                match asset.outputs.iter().find(|it| last_name(it) == COURSE_DOCUMENT_NAME) {
                    Some(course) => content.add_course(library, course, Some(&item.file))?,
                    None => content.add_map(&library.document(&item.file)?),
                }
            }
            (Kind::Collision, Format::Kcl) => {
                content.layers.push(course::collision(&library.document(&item.file)?))
            }
            (Kind::Collision, _) => {
                content.add_field(library, &item.file, &library.document(&item.file)?)?
            }
            (_, format) => {
                content.scene = Some(content.read_scene(library, &item.file)?);
                let is_turned = matches!(
                    format,
                    Format::ReptarHierarchies | Format::ReptarModels | Format::ReptarModel
                );
                content.subject.angles = MODEL_ANGLES + HALF_TURN * f32::from(is_turned);
            }
        }
        if !matches!(item.kind, Kind::Model | Kind::Animation) {
            content.subject.angles = GROUND_ANGLES;
        }
        if content.subject.points.len() < 3 {
            content.subject.points = content.outline();
        }
        Ok(content)
    }

    fn read_scene(&mut self, library: &Library, file: &str) -> Result<Model, LoadError> {
        let mut scene = library.model(file, &mut self.warnings)?;
        if scene.needs_stand_ins() {
            self.other_look = Some(library.model(file, &mut Warnings::new())?);
            scene.use_stand_ins();
        }
        Ok(scene)
    }

    /// A document that another names, unless `--only` or `--include` left it out of the library.
    fn part<T: Document>(
        &mut self,
        library: &Library,
        document: &str,
        path: &Option<String>,
    ) -> Result<Option<T>, LoadError> {
        let Some(file) = path.as_ref().map(|path| link(document, path)) else { return Ok(None) };
        let was_written = || library.manifest.assets.iter().any(|it| it.outputs.contains(&file));
        if !library.path(&file).exists() && !was_written() {
            self.warnings.push(format!("{file} was left out when the library was made"));
            return Ok(None);
        }
        library.document(&file).map(Some)
    }

    pub(super) fn swap_looks(&mut self) {
        if self.other_look.is_some() {
            std::mem::swap(&mut self.scene, &mut self.other_look);
        }
    }

    /// The scene at rest, without its own lines, which the overlays replace.
    pub(super) fn pose(&self) -> Option<Pose<'_>> {
        let mut pose = self.scene.as_ref()?.pose();
        if !self.layers.is_empty() {
            pose.hide_lines();
        }
        for &(node, place) in &self.objects {
            match place {
                Some(place) => pose.place(node, place),
                None => pose.hide(node),
            }
        }
        Some(pose)
    }

    /// Points around the scene as its first clip moves it, or else the overlays' own.
    fn outline(&self) -> Vec<Vec3> {
        let moments = (0..FRAMED_MOMENTS).filter_map(|moment| {
            let mut pose = self.pose()?;
            match self.scene.as_ref()?.clips().first() {
                Some(clip) => {
                    pose.play(clip, clip.duration * moment as f32 / FRAMED_MOMENTS as f32)
                }
                None if moment > 0 => return None,
                None => {}
            }
            pose.bounds()
        });
        let boxes = Bounds::around(moments.flat_map(|it| [it.min, it.max]))
            .or_else(|| self.pose()?.bounds());
        boxes.map(|it| it.corners(Affine3A::IDENTITY).into()).unwrap_or_else(|| {
            let points: Vec<Vec3> = self.layers.iter().flat_map(Layer::points).collect();
            if points.len() <= MOST_FRAMED_POINTS {
                return points;
            }
            let step = points.len().div_ceil(MOST_FRAMED_POINTS) | 1;
            points.into_iter().step_by(step).collect()
        })
    }

    fn add_course(
        &mut self,
        library: &Library,
        file: &str,
        map: Option<&str>,
    ) -> Result<(), LoadError> {
        let document: CourseDocument = library.document(file)?;
        self.title = document.title;
        let collision: Option<Kcl> = self.part(library, file, &document.collision)?;
        self.layers.extend(collision.as_ref().map(course::collision));
        self.scene = Some(self.read_scene(library, &link(file, &document.scene))?);
        let map = match map {
            Some(map) => Some(library.document(map)?),
            None => self.part(library, file, &document.map)?,
        };
        match map {
            Some(map) => self.add_map(&map),
            None => {
                self.subject.points = self
                    .layers
                    .iter()
                    .filter_map(Layer::bounds)
                    .flat_map(|it| it.corners(Affine3A::IDENTITY))
                    .collect()
            }
        }
        Ok(())
    }

    fn add_map(&mut self, map: &Nkm) {
        self.layers.extend(course::map(map));
        // The part that is driven, since a sea or a plain may reach to the horizon.
        let routes = [Route::Cpu, Route::Battle].into_iter().flat_map(|route| map.route(route).0);
        let points = routes.chain(map.checkpoint_lines().into_flattened());
        self.subject.points = points.take(MOST_FRAMED_POINTS).collect();
        self.subject.start = map.starts.first().map(|start| {
            behind(metres(start.position), orientation(start.rotation) * Vec3::Z, BEHIND_A_KART)
        });

        let nodes = self
            .scene
            .iter()
            .flat_map(Model::nodes)
            .filter(|(_, node)| node.extras["section"] == "objects");
        let mut spare = HashMap::<u64, Vec<_>>::new();
        for object in map.objects.iter().rev() {
            spare.entry(object.id.into()).or_default().push(object);
        }
        // By kind and in order, so that removing one object leaves the others their models.
        let placed = nodes.map(|(id, node)| {
            let object = node.extras["id"].as_u64().and_then(|kind| spare.get_mut(&kind)?.pop());
            (
                id,
                object.map(|it| {
                    Affine3A::from_scale_rotation_translation(
                        it.scale.map(Fx32::to_f32).into(),
                        orientation(it.rotation),
                        metres(it.position),
                    )
                }),
            )
        });
        self.objects = placed.collect();
    }

    fn add_field(
        &mut self,
        library: &Library,
        file: &str,
        field: &Collision,
    ) -> Result<(), LoadError> {
        self.layers.push(level::collision(field).map_err(|error| library.invalid(file, error))?);
        Ok(())
    }

    fn add_level(&mut self, library: &Library, file: &str) -> Result<(), LoadError> {
        let mut document: LevelDocument = library.document(file)?;
        let parts = document.parts.clone();
        let rooms: Level = library.document(&link(file, &parts.rooms))?;
        let placements: Placements =
            self.part(library, file, &parts.placements)?.unwrap_or_default();
        if let Some(field) = self.part(library, file, &parts.collision)? {
            self.add_field(library, file, &field)?;
        }
        let scene = self.read_scene(library, &link(file, &parts.scene))?;

        // The document sums up the placements as they were converted, and they may have been edited.
        let mut templates = self.part(library, file, &parts.templates)?.unwrap_or_default();
        let models: ModelList = self.part(library, file, &parts.models)?.unwrap_or_default();
        let mut boxes = models.models.into_iter().map(|(id, model)| (id, model.boxes)).collect();
        let shared = Shared { templates: &mut templates, boxes: &mut boxes };
        let stage = Stage::load(document.level, &rooms, &placements, shared, &mut Warnings::new());
        for (object, instance) in document.objects.iter_mut().zip(&stage.instances) {
            let ([x, y, z], was) = (instance.object.position, object.position);
            if (object.placement, object.template) == (instance.placement, instance.object.template)
            {
                // A figure has settled on its floor.
                object.position = [x, if object.hierarchy.is_some() { was[1] } else { y }, z];
                object.orientation = instance.object.orientation;
            }
        }
        let placed = scene.nodes().filter_map(|(id, node)| {
            let object =
                document.objects.get(usize::try_from(node.extras["object"].as_u64()?).ok()?)?;
            let rotation = rotation_to_gltf(object.orientation.rotation());
            (node.name == object.node).then(|| {
                (
                    id,
                    Some(Affine3A::from_rotation_translation(
                        rotation,
                        point_to_gltf(vector(object.position)),
                    )),
                )
            })
        });
        self.objects = placed.collect();

        self.layers.extend(level::markers(&document, &rooms, &placements));
        self.subject.start = document.player.map(|player| {
            let way = point_to_gltf(Orientation::from_heading(player.heading).rotation() * Vec3::Z)
                .normalize();
            behind(point_to_gltf(vector(player.position)), way, BEHIND_A_BABY)
        });
        (self.scene, self.title) = (Some(scene), document.title);
        Ok(())
    }
}

/// An eye behind and above something that faces `way`, and the way to a place ahead of that.
fn behind(place: Vec3, way: Vec3, offset: Vec2) -> (Vec3, Vec3) {
    let eye = place - way * offset.x + Vec3::Y * offset.y;
    (eye, place + way * offset.x - eye)
}
