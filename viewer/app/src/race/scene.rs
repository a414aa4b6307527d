//! All that is drawn in three dimensions.

use std::collections::BTreeMap;

use cartwheel_core::{Fx32, Rgb555, Warnings};
use cartwheel_kart::{Contest, Race, TICKS_PER_SECOND};
use cartwheel_library::LoadError;
use cartwheel_mkds::nkm::{Object, Stage, metres, orientation};
use cartwheel_render::gltf::{Clip, Model, Pose, Queue};
use cartwheel_render::{Cull, DrawList, Fog, FogCurve, Space};
use glam::{Affine3A, Quat, Vec3};

use super::PLAYER;
use super::figure::{Figure, shadow};
use super::loading::{Event, output_of};
use super::moment::Moment;
use super::plain::Plain;
use crate::library::{Library, link};
use crate::overlays::Layer;
use crate::overlays::course::{self, CHECKPOINTS, CPU_ROUTE};
use crate::play::View;
use crate::staging::tint;

pub(super) const OVERLAYS: [&str; 3] = ["collision", "route", "markers"];
/// The sky's far plane, in metres, and the course's unless its map gives a longer one.
const FAR_PLANE: f32 = 1600.0;
/// What shows where a course has no sky.
const BACKGROUND: [u8; 4] = [0x70, 0xA8, 0xE0, 0xFF];
/// Another kart that is nearer to the eye than this, in metres, would fill the picture.
const PERSONAL_SPACE: f32 = 2.4;

pub(super) struct Scene {
    course: Model,
    /// What is drawn for the track, if it has no textures.
    plain: Option<Plain>,
    /// The objects' models, by the game's names for them. A missing one is not drawn.
    props: BTreeMap<&'static str, Option<Model>>,
    figures: Vec<Figure>,
    /// Each with the overlay that shows it.
    layers: Vec<(&'static str, Layer)>,
    before: Moment,
    now: Moment,
}

fn models_of(object: &Object) -> &'static [&'static str] {
    object.kind().map_or(&[], |kind| kind.models)
}

/// What lacks its texture would otherwise be white.
fn with_stand_ins(mut model: Model) -> Model {
    model.use_stand_ins();
    model
}

impl Scene {
    pub(super) fn load(
        library: &Library,
        event: &Event,
        race: &Race,
        warnings: &mut Warnings,
    ) -> Result<Self, LoadError> {
        let (map, mut props) = (race.course().map(), BTreeMap::new());
        for &name in map.objects.iter().flat_map(models_of) {
            props.entry(name).or_insert_with(|| {
                // An object that an edit has added is not in the course's document.
                let listed = event.document.objects.iter().find_map(|kind| kind.models.get(name));
                let path = match listed {
                    Some(path) => link(&event.path, path.as_ref()?),
                    None => output_of(library, &format!("{name}.nsbmd"), ".nsbmd.glb")?,
                };
                let model = library.model(&path, warnings).map_err(|error| warnings.push(error));
                model.ok().map(with_stand_ins)
            });
        }
        let markers = course::map(map).into_iter().map(|layer| {
            (OVERLAYS[if [CHECKPOINTS, CPU_ROUTE].contains(&layer.name) { 1 } else { 2 }], layer)
        });
        let figures = event.competitors.iter().map(|it| Figure::load(&event.garage, it, warnings));
        let figures = figures.collect::<Result<_, _>>()?;
        let scene = library.model(&link(&event.path, &event.document.scene), warnings)?;
        let plain = Plain::of(&scene, race.course().terrain());
        if plain.is_some() {
            warnings.push("the track has no textures, so it is drawn in plain colours");
        } else if scene.needs_stand_ins() {
            warnings.push("some textures are missing, so those parts are drawn in plain colours");
        }
        Ok(Self {
            plain,
            figures,
            course: with_stand_ins(scene),
            props,
            layers: [(OVERLAYS[0], course::collision(&event.collision))]
                .into_iter()
                .chain(markers)
                .collect(),
            before: Moment::of(race, None),
            now: Moment::of(race, None),
        })
    }

    /// Takes in a tick.
    pub(super) fn follow(&mut self, race: &Race) {
        let now = Moment::of(race, Some(&self.now));
        self.before = std::mem::replace(&mut self.now, now);
    }

    pub(super) fn list<'a>(&'a self, event: &Event, race: &Race, view: &View) -> DrawList<'a> {
        let (now, stage) =
            (self.now.after(&self.before, view.blend, race), &race.course().map().stage);
        let seconds = (f64::from(race.ticks()) + f64::from(view.blend) - 1.0).max(0.0)
            / f64::from(TICKS_PER_SECOND);
        let camera = now.camera(stage.far_plane.to_f32().max(FAR_PLANE));
        let (mut list, mut queue) = (DrawList::new(camera), Queue::new(&camera));
        (list.background, list.fog) = (BACKGROUND, fog(stage));

        let mut course = animated(&self.course, |clip| clip.looped(seconds));
        course.hide_lines();
        // The map may have been edited since the scene was written.
        self.course.find("objects").into_iter().for_each(|objects| course.hide(objects));
        if let Some(plain) = &self.plain {
            plain.replace(&mut course, &mut list);
        }
        queue.add(&course, Affine3A::IDENTITY);
        self.add_objects(&mut queue, event, race, &now, seconds);

        let racers = race.racers().iter().zip(&self.figures).zip(&now.karts).enumerate();
        let shown = racers.filter(|(index, (_, it))| {
            *index == PLAYER || it.stance.position.distance(now.eye()) > PERSONAL_SPACE
        });
        let mut extras = Vec::new();
        for (_, ((racer, figure), &moment)) in shown {
            figure.add_to(
                &mut queue,
                racer,
                moment,
                tint(stage.kart_tints[racer.kart().light()].to_rgba()),
                seconds,
            );
            extras.splice(..0, shadow(race, racer.kart(), moment));
            if racer.kart().is_boosting() || racer.kart().is_surging() {
                extras.extend(figure.flames(moment, race.ticks()));
            }
        }
        queue.append_to(&mut list);
        self.layers
            .iter()
            .filter(|(overlay, _)| view.shows(overlay))
            .for_each(|(_, layer)| layer.draw(&mut list));
        list.batches.extend(extras);
        if let Some(particles) = race.particles() {
            // Particles have no place between ticks, so they keep theirs beside the player's kart.
            let lag = now.karts[PLAYER].stance.position - self.now.karts[PLAYER].stance.position;
            list.batches.extend(
                event.effects.batches(particles, camera.view * Affine3A::from_translation(lag)),
            );
        }
        if event.setup.is_mirrored {
            mirror(&mut list);
        }
        list
    }

    fn add_objects<'a>(
        &'a self,
        queue: &mut Queue<'a>,
        event: &Event,
        race: &Race,
        now: &Moment,
        seconds: f64,
    ) {
        let objects = race.course().map().objects.iter().enumerate();
        for (index, object) in
            objects.filter(|(_, it)| it.in_time_trials || event.setup.contest != Contest::TimeTrial)
        {
            let moved = now
                .movers
                .iter()
                .find(|(mover, _)| *mover == index)
                .map(|(_, it)| (it.position, it.rotation));
            let (position, mut rotation) =
                moved.unwrap_or((metres(object.position), orientation(object.rotation)));
            if object.kind().is_some_and(|kind| kind.is_sprite) {
                let to_eye = now.eye() - position;
                rotation = Quat::from_rotation_y(to_eye.x.atan2(to_eye.z));
            }
            let transform = Affine3A::from_scale_rotation_translation(
                object.scale.map(Fx32::to_f32).into(),
                rotation,
                position,
            );
            let skin =
                object.skin_frame().map(|frame| (f32::from(frame) + 0.5) / TICKS_PER_SECOND as f32);
            for model in models_of(object).iter().filter_map(|name| self.props.get(name)?.as_ref())
            {
                queue.add(&animated(model, |clip| skin.unwrap_or(clip.looped(seconds))), transform);
            }
        }
    }
}

/// A pose with all the model's clips. Where two move the same thing, the first wins.
fn animated(model: &Model, time: impl Fn(&Clip) -> f32) -> Pose<'_> {
    let mut pose = model.pose();
    model.clips().iter().rev().for_each(|clip| pose.play(clip, time(clip)));
    pose
}

/// The hardware's depth is taken to be linear, at eight steps to the metre.
fn fog(stage: &Stage) -> Option<Fog> {
    let [red, green, blue] =
        [stage.fog_color.red, stage.fog_color.green, stage.fog_color.blue].map(|it| it.get() as u8);
    let start = stage.fog_offset as f32 / 8.0;
    stage.fog.then(|| Fog {
        color: tint(Rgb555::new(red, green, blue).to_rgba()).truncate(),
        start,
        end: start + 4096.0 / f32::from(stage.fog_shift.min(10)).exp2(),
        curve: match stage.fog_curve {
            1 => FogCurve::Late,
            2 => FogCurve::Early,
            _ => FogCurve::Linear,
        },
    })
}

fn mirror(list: &mut DrawList) {
    let flip = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    list.camera.view = flip * list.camera.view;
    for batch in &mut list.batches {
        if batch.space == Space::View {
            batch.transform = flip * batch.transform;
        }
        batch.style.cull = match batch.style.cull {
            Cull::Back => Cull::Front,
            Cull::Front => Cull::Back,
            Cull::None => Cull::None,
        };
    }
}
