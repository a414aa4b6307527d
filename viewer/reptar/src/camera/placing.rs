//! Cutting to a place from which the player can be seen.

use super::{Camera, Follow, Subject};
use crate::maths::Vector;
use crate::scene::Scene;

const NEAR: i32 = 2048;
const OVER_FLOOR: i32 = 256;
/// Behind, ahead, to the sides, and then at the corners.
const SIDES: [[i32; 2]; 8] = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];

impl Camera {
    /// The places at a distance that have the player in sight, each with its side's index.
    fn vantages(
        &self,
        scene: &Scene,
        subject: &Subject,
        distance: i32,
    ) -> impl Iterator<Item = (usize, Vector)> {
        // A giant is seen from below, but not from under the street.
        let height = self.height.max(OVER_FLOOR - subject.aim_height);
        let offset = move |[x, z]: [i32; 2]| Vector::new(x * distance, height, z * distance);
        let places =
            SIDES.into_iter().map(move |side| subject.aim - subject.to_world * offset(side));
        places.enumerate().filter(|&(_, eye)| scene.obstruction(subject.aim, eye).is_none())
    }

    /// Goes behind the player, or to a side if there is no room. Returns whether it found a place.
    pub(crate) fn go_behind(&mut self, scene: &Scene, subject: &Subject) -> bool {
        let [far, near] = [self.framing.distance, NEAR]
            .map(|distance| self.vantages(scene, subject, distance).next().filter(|it| it.0 < 4));
        let near_and_behind = near.filter(|near| near.0 == 0 && far.is_none_or(|far| far.0 != 0));
        self.look = None;
        self.cut_to(near_and_behind.or(far).or(near).map(|(_, eye)| eye), scene, subject)
    }

    /// Goes behind the player for a fresh start, when the old place is worth nothing.
    pub(crate) fn reset(&mut self, scene: &Scene, subject: &Subject) {
        if !self.go_behind(scene, subject) {
            let behind = subject.aim - subject.to_world * Vector::ahead(NEAR);
            self.cut_to(Some(behind), scene, subject);
        }
    }

    /// Leaves a wall for the nearest place with a view.
    pub(super) fn unstick(&mut self, scene: &Scene, subject: &Subject) -> bool {
        let all = [self.framing.distance, NEAR].into_iter();
        let all = all.flat_map(|distance| self.vantages(scene, subject, distance));
        let nearest =
            all.map(|(_, eye)| eye).min_by_key(|&eye| (eye - self.eye).flat().length_squared());
        self.cut_to(nearest, scene, subject)
    }

    pub(crate) fn cut_to(&mut self, eye: Option<Vector>, scene: &Scene, subject: &Subject) -> bool {
        if let Some(eye) = eye {
            (self.eye, self.target) = (eye, subject.aim - Vector::down(self.framing.look_lift));
            (self.follow, self.has_cut) = (Follow::default(), true);
            self.room = scene.room_at(subject.position, None).unwrap_or(self.room);
            self.take_view(scene);
        }
        eye.is_some()
    }
}
