//! Where everything is at one tick, so that frames can fall between two.

use std::f32::consts::TAU;

use cartwheel_kart::math::{Angle, Axes, Vector};
use cartwheel_kart::{Cues, Race, Side};
use cartwheel_render::{Camera, Lens};
use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{PLAYER, decimal, place};

/// In metres.
const NEAR_PLANE: f32 = 0.25;
/// The share of the way that a driver's pose moves in a tick.
const LEAN_RATE: f32 = 0.16;

#[derive(Debug, Clone, Copy)]
pub(super) struct Stance {
    pub(super) position: Vec3,
    pub(super) rotation: Quat,
}

impl Stance {
    fn new(position: Vector, axes: Axes) -> Self {
        let [side, up, forward] = axes.rows().map(|row| place(row).normalize_or_zero());
        Self {
            position: place(position),
            rotation: Quat::from_mat3(&Mat3::from_cols(side, up, forward)).normalize(),
        }
    }

    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.lerp(other.rotation, share),
        }
    }

    pub(super) fn transform(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct KartMoment {
    pub(super) stance: Stance,
    /// How far its tyres have rolled, in metres.
    pub(super) rolled: f32,
    /// From −1, full left, to 1.
    pub(super) lean: f32,
}

#[derive(Debug, Clone)]
pub(super) struct Moment {
    pub(super) karts: Vec<KartMoment>,
    /// The moving objects, by their indices in the map.
    pub(super) movers: Vec<(usize, Stance)>,
    /// The camera's eye, target and up.
    sight: [Vec3; 3],
    field_of_view: f32,
}

fn radians(angle: Angle) -> f32 {
    f32::from(angle.0) / 65536.0 * TAU
}

impl Moment {
    pub(super) fn of(race: &Race, before: Option<&Self>) -> Self {
        let karts = race.racers().iter().enumerate().map(|(index, racer)| {
            let kart = racer.kart();
            let mut stance = Stance::new(kart.position(), kart.axes());
            stance.rotation *= Quat::from_rotation_y(radians(kart.model_turn()));
            let (rolled, lean) =
                before.map_or((0.0, 0.0), |it| (it.karts[index].rolled, it.karts[index].lean));
            let goal = match kart.drift().map(|(side, _)| side).or(kart.steered()) {
                Some(Side::Left) => -1.0,
                Some(Side::Right) => 1.0,
                None => 0.0,
            };
            let rolled = rolled + place(Vector { x: kart.speed(), ..Vector::ZERO }).x;
            KartMoment { stance, rolled, lean: lean + (goal - lean) * LEAN_RATE }
        });
        let camera = race.camera();
        Self {
            karts: karts.collect(),
            movers: race
                .placements()
                .map(|it| (it.object, Stance::new(it.position, it.axes)))
                .collect(),
            sight: [
                place(camera.eye()),
                place(camera.target()),
                camera.up().to_array().map(decimal).into(),
            ],
            field_of_view: 2.0 * radians(camera.half_view()),
        }
    }

    /// Part of the way from `before` to this. A kart that has just been put back does not slide there.
    pub(super) fn after(&self, before: &Self, share: f32, race: &Race) -> Self {
        let share_of = |index: usize| {
            if race.racers()[index].kart().cues().contains(Cues::PLACED) { 1.0 } else { share }
        };
        let karts = before.karts.iter().zip(&self.karts).enumerate().map(|(index, (from, to))| {
            KartMoment {
                stance: from.stance.towards(to.stance, share_of(index)),
                rolled: from.rolled + (to.rolled - from.rolled) * share,
                ..*to
            }
        });
        let movers = before
            .movers
            .iter()
            .zip(&self.movers)
            .map(|(from, to)| (to.0, from.1.towards(to.1, share)));
        Self {
            karts: karts.collect(),
            movers: movers.collect(),
            sight: [0, 1, 2].map(|at| before.sight[at].lerp(self.sight[at], share_of(PLAYER))),
            ..*self
        }
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.sight[0]
    }

    pub(super) fn camera(&self, far: f32) -> Camera {
        let [eye, target, up] = self.sight;
        let lens = Lens::Perspective { field_of_view: self.field_of_view };
        let backward = (eye - target).normalize_or(Vec3::Z);
        let right = up.cross(backward).normalize_or(Vec3::X);
        let view = Affine3A::from_mat3_translation(
            Mat3::from_cols(right, backward.cross(right), backward),
            eye,
        )
        .inverse();
        Camera { view, lens, near: NEAR_PLANE, far }
    }
}
