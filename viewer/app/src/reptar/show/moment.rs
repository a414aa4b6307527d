//! Where everything is at one moment, on glTF's axes, so that two ticks can be blended.

use std::f32::consts::TAU;

use cartwheel_render::{Camera, Lens};
use cartwheel_reptar::space::{TURN, point_to_gltf, vector};
use cartwheel_reptar_game::{Game, Look, Matrix, ObjectView, Vector};
use glam::{Affine3A, Mat3, Vec2, Vec3};

/// What moves farther than this between two moments, in metres, has been put there and not slid.
const LONGEST_GLIDE: f32 = 1.5;
/// Likewise for what turns so far that an axis moves by this, which is about 75°.
const WIDEST_TURN: f32 = 1.2;
const NEAR: f32 = 0.05;
/// The game's picture is this wide for its height.
const TELEVISION: f32 = 4.0 / 3.0;
const ONE: f32 = 4096.0;

pub(super) fn metres(Vector { x, y, z }: Vector) -> Vec3 {
    point_to_gltf(vector([x, y, z]))
}

/// A place and a turn in the game's space, as a transform in glTF's.
pub(super) fn placed(place: Vec3, turn: Mat3) -> Affine3A {
    let flip = Mat3::from_diagonal(Vec3::new(1.0, -1.0, -1.0));
    Affine3A::from_mat3_translation(flip * turn * flip, point_to_gltf(place))
}

fn transform(Vector { x, y, z }: Vector, rotation: &Matrix, scale: f32) -> Affine3A {
    let [a, b, c] = rotation.rows.map(|Vector { x, y, z }| vector([x, y, z]) * scale / ONE);
    placed(vector([x, y, z]), Mat3::from_cols(a, b, c).transpose())
}

/// The distance of the screen from the eye, in its rows, for a horizontal field of view.
pub(super) fn projection_distance(field_of_view: i32) -> f32 {
    160.0 / (field_of_view.clamp(16, TURN / 2 - 16) as f32 / TURN as f32 * TAU / 2.0).tan()
}

/// One object.
#[derive(Debug, Clone, Default)]
pub(super) struct Thing {
    pub(super) id: u16,
    pub(super) is_visible: bool,
    /// Whether it shows while a cinematic moves it.
    pub(super) is_drawn: bool,
    /// Whether its one part is a sprite, and not a model.
    pub(super) is_sprite: bool,
    pub(super) hierarchy: Option<u16>,
    /// Its models, each with its place in the world.
    pub(super) parts: Vec<(u16, Affine3A)>,
    /// The bank and the frame of its mouth and of its eyes, while a cinematic moves them.
    pub(super) expression: Option<[(u16, u8); 2]>,
    /// Its own place, and the height of the floor on which its shadow lies.
    pub(super) shadow: Option<(Affine3A, f32)>,
}

impl Thing {
    fn of(object: ObjectView) -> Self {
        let ObjectView { id, is_visible, is_drawn, position, rotation, floor, .. } = object;
        let is_sprite = matches!(object.look, Look::Sprite(_));
        let scale = object.scale as f32 / ONE;
        let place = transform(position, &rotation, scale);
        let (hierarchy, parts) = match object.look {
            Look::Model(number) | Look::Sprite(number) => (None, vec![(number, place)]),
            Look::Figure { hierarchy, parts } => {
                let parts =
                    parts.iter().map(|it| (it.model, transform(it.position, &it.rotation, scale)));
                (Some(hierarchy), parts.collect())
            }
        };
        let shadow = floor.map(|y| (place, metres(Vector { y, ..position }).y));
        Self { id, is_visible, is_drawn, is_sprite, hierarchy, parts, expression: None, shadow }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Moment {
    pub(super) things: Vec<Thing>,
    /// From the camera's space to the world's.
    pub(super) eye: Affine3A,
    pub(super) field_of_view: i32,
    /// The game's clock, by which sprites change.
    pub(super) ticks: u64,
}

/// Entry by entry, which shrinks a turn of a few degrees by too little to see.
fn glide(from: Affine3A, to: Affine3A, part: f32) -> Affine3A {
    let turned = |axis| from.matrix3.col(axis).distance(to.matrix3.col(axis)) > WIDEST_TURN;
    if from.translation.distance(to.translation) > LONGEST_GLIDE || (0..3).any(turned) {
        return to;
    }
    Affine3A {
        matrix3: from.matrix3 * (1.0 - part) + to.matrix3 * part,
        translation: from.translation.lerp(to.translation, part),
    }
}

impl Moment {
    pub(super) fn of(logic: &Game) -> Self {
        let camera = logic.camera();
        let mut eye = transform(camera.eye, &camera.rotation, 1.0);
        eye.matrix3 = eye.matrix3.transpose();
        let things = logic.objects().map(Thing::of).collect();
        Self { things, eye, field_of_view: camera.field_of_view, ticks: logic.ticks() }
    }

    /// The moment a part of the way to a later one.
    pub(super) fn blend(&self, later: &Self, part: f32) -> Self {
        let mut between = Self { eye: glide(self.eye, later.eye, part), ..later.clone() };
        for (thing, earlier) in between.things.iter_mut().zip(&self.things) {
            for ((_, place), &(_, from)) in thing.parts.iter_mut().zip(&earlier.parts) {
                *place = glide(from, *place, part);
            }
            if let Some(((place, _), (from, _))) = thing.shadow.as_mut().zip(earlier.shadow) {
                *place = glide(from, *place, part);
            }
        }
        between
    }

    /// A picture wider than the game's shows more at the sides, and a narrower one more above.
    pub(super) fn camera(&self, size: Vec2) -> Camera {
        let rows = 120.0 * (TELEVISION * size.y / size.x).max(1.0);
        let field_of_view = 2.0 * (rows / projection_distance(self.field_of_view)).atan();
        let lens = Lens::Perspective { field_of_view };
        Camera { view: self.eye.inverse(), lens, near: NEAR, ..Camera::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_projection_distances_are_the_games() {
        let distances = [612, 512, 955].map(|it| projection_distance(it).round());
        assert_eq!(distances, [315.0, 386.0, 178.0]);
    }

    #[test]
    fn heading_1024_faces_x_and_up_is_up() {
        let rows = [[0, 0, 4096], [0, 4096, 0], [-4096, 0, 0]].map(|[x, y, z]| Vector { x, y, z });
        let place = transform(Vector { x: 0, y: -1024, z: 2048 }, &Matrix { rows }, 1.0);
        assert_eq!(place.transform_point3(Vec3::NEG_Z), Vec3::new(1.0, 1.0, -2.0));
    }

    #[test]
    fn a_step_is_blended_and_a_jump_across_the_level_is_not() {
        let at = |x| Affine3A::from_translation(Vec3::X * x);
        assert_eq!([1.0, 9.0].map(|x| glide(at(0.0), at(x), 0.25)), [at(0.25), at(9.0)]);
    }
}
