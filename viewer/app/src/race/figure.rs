//! A kart as it is drawn: its body, tyres, driver, shadow and flames.

use std::f32::consts::{PI, TAU};

use cartwheel_core::Warnings;
use cartwheel_kart::collision::{Mode, Sphere, Touched};
use cartwheel_kart::math::{Fx, Vector};
use cartwheel_kart::{Kart, Race, Racer};
use cartwheel_library::LoadError;
use cartwheel_mkds::nkm::metres;
use cartwheel_render::gltf::{Model, Pose, Queue};
use cartwheel_render::{Batch, Blend, Depth, Vertex};
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::moment::KartMoment;
use super::roster::Competitor;
use super::{decimal, place};
use crate::library::Library;

/// How far the front tyres turn, in radians.
const LOCK: f32 = 0.4;
/// In radians for each metre. A true rate would only flicker.
const ROLL: f32 = 0.9;
const SHADOW_SIZE: Vec3 = Vec3::new(0.75, 1.0, 0.95);
const SHADOW_COLORS: [Vec4; 2] = [Vec4::new(0.0, 0.0, 0.05, 0.8), Vec4::new(0.0, 0.0, 0.05, 0.12)];
/// The floor under a kart in the air is sought in so many steps of this many units.
const SHADOW_SEARCH: [i32; 2] = [10, 16];
const PODIUM: usize = 3;

pub(super) struct Figure {
    body: Model,
    driver: Model,
    tire: Option<Model>,
    /// Each tyre's place and scale: the front pair, then the rear.
    tires: Vec<(Vec3, f32)>,
    seat: Vec3,
    /// How far behind its position the body ends.
    tail: f32,
}

impl Figure {
    pub(super) fn load(
        garage: &Library,
        competitor: &Competitor,
        warnings: &mut Warnings,
    ) -> Result<Self, LoadError> {
        let offsets = competitor.offsets.as_ref();
        let tires = offsets.into_iter().flat_map(|it| {
            let front = it.front_tire_scale.to_f32();
            it.tires.map(metres).into_iter().zip([front, front, 1.0, 1.0])
        });
        let body = garage.model(&competitor.kart_model, warnings)?;
        Ok(Self {
            tail: body.pose().bounds().map_or(0.0, |bounds| bounds.min.z),
            body,
            driver: garage.model(&competitor.driver_model, warnings)?,
            tire: competitor
                .tire_model
                .as_ref()
                .map(|path| garage.model(path, warnings))
                .transpose()?,
            tires: tires.collect(),
            seat: offsets
                .map_or(Vec3::ZERO, |it| it.seats[competitor.row].map(|part| part.to_f32()).into()),
        })
    }

    pub(super) fn add_to<'a>(
        &'a self,
        queue: &mut Queue<'a>,
        racer: &Racer,
        now: KartMoment,
        tint: Vec4,
        seconds: f64,
    ) {
        let transform = now.stance.transform();
        let mut add = |mut pose: Pose<'a>, local: Affine3A| {
            pose.tint = tint;
            queue.add(&pose, transform * local);
        };
        add(self.body.pose(), Affine3A::IDENTITY);

        let mut driver = self.driver.pose();
        let clip = |ending| self.driver.clips().iter().find(|clip| clip.name.ends_with(ending));
        let verdict = clip(if racer.rank() <= PODIUM { "win" } else { "lose" })
            .filter(|_| racer.has_finished());
        match (verdict, clip("drive")) {
            (Some(clip), _) => driver.play(clip, clip.looped(seconds)),
            // It is no loop, but a pose for each position of the wheel.
            (None, Some(clip)) => {
                driver.play(clip, (clip.duration - 1.0 / 60.0) * (now.lean + 1.0) / 2.0)
            }
            (None, None) => {}
        }
        add(driver, Affine3A::from_translation(self.seat));

        for (tire, (index, &(position, scale))) in
            self.tire.iter().cycle().zip(self.tires.iter().enumerate())
        {
            let steering = Quat::from_rotation_y(if index < 2 { -LOCK * now.lean } else { 0.0 });
            let outward = Quat::from_rotation_y(if position.x < 0.0 { PI } else { 0.0 });
            let rotation = steering * Quat::from_rotation_x(now.rolled * ROLL % TAU) * outward;
            add(
                tire.pose(),
                Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, position),
            );
        }
    }

    /// The flames of a boost, which flicker with the tick.
    pub(super) fn flames(
        &self,
        now: KartMoment,
        tick: u32,
    ) -> impl Iterator<Item = Batch<'static>> {
        let length = 0.55 + 0.14 * (tick % 3) as f32;
        let layers =
            [(1.0, Vec4::new(1.0, 0.4, 0.05, 0.75)), (0.55, Vec4::new(1.0, 0.95, 0.5, 0.95))];
        let cones = [-0.2, 0.2].into_iter().flat_map(move |x| layers.map(|layer| (x, layer)));
        cones.map(move |(x, (size, color))| {
            let mut flame = fan(Vec3::Y * length, Vec3::splat(0.15), [color.with_w(0.3), color]);
            let local = Affine3A::from_scale_rotation_translation(
                Vec3::splat(size),
                Quat::from_rotation_x(-1.4),
                Vec3::new(x, 0.3, self.tail),
            );
            flame.transform = now.stance.transform() * local;
            flame
        })
    }
}

/// A blended cone from `tip` to a level ring around the origin, with a colour for each.
fn fan(tip: Vec3, radii: Vec3, [inner, outer]: [Vec4; 2]) -> Batch<'static> {
    const SIDES: u32 = 12;
    let rim = (0..SIDES)
        .map(|side| Quat::from_rotation_y(side as f32 / SIDES as f32 * TAU) * Vec3::Z * radii);
    let points = rim.map(|point| (point, outer)).chain([(tip, inner)]);
    let vertices: Vec<_> =
        points.map(|(point, color)| Vertex { color, ..Vertex::at(point) }).collect();
    let indices: Vec<_> = (0..SIDES).flat_map(|side| [SIDES, side, (side + 1) % SIDES]).collect();
    let mut batch = Batch::triangles(vertices, indices);
    (batch.style.blend, batch.style.depth) = (Blend::Alpha, Depth::TestOnly);
    batch
}

/// A soft patch on the floor beneath a kart, if there is one near.
pub(super) fn shadow(race: &Race, kart: &Kart, now: KartMoment) -> Option<Batch<'static>> {
    let mut stance = now.stance;
    if !kart.is_grounded() {
        let [steps, length] = SHADOW_SEARCH;
        let (normal, height) = (0..steps).find_map(|step| {
            let center = kart.position() - Vector::whole(0, step * length, 0);
            let contact = race.course().terrain().query(&Sphere::new(
                center,
                Fx::whole(length / 2 + 1),
                Mode::KART,
            ))?;
            contact
                .touched
                .intersects(Touched::FLOOR)
                .then(|| (contact.floor_normal, place(center + contact.lowest).y))
        })?;
        let normal = Vec3::from(normal.to_array().map(decimal)).normalize_or(Vec3::Y);
        stance.rotation =
            Quat::from_rotation_arc(stance.rotation * Vec3::Y, normal) * stance.rotation;
        stance.position.y = height;
    }
    let mut patch = fan(Vec3::ZERO, SHADOW_SIZE, SHADOW_COLORS);
    patch.transform = stance.transform() * Affine3A::from_translation(Vec3::Y * 0.04);
    patch.style.depth_bias = 0.01;
    Some(patch)
}
