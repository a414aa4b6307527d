//! Where karts start, and where they are put back.

use cartwheel_mkds::nkm::{Point, Respawn};

use super::Course;
use crate::math::{Angle, Axes, Fx, Radians, Vector};

/// The game's rough measure of a degree, in angle units.
const DEGREE: i32 = 182;
const HALF_LANE: Fx = Fx::whole(17);
const STAGGER: Fx = Fx::whole(25);
const SECOND_ROW: Fx = Fx::whole(20);
const RESPAWN_SPACING: Fx = Fx::whole(30);
const RESPAWN_HEIGHT: Fx = Fx::whole(40);
/// Steps to the left and ahead, by racer.
const RESPAWN_SPREAD: [(i32, i32); 8] =
    [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1)];
const LAST_VERSION_WITH_DIRECTIONS: u16 = 34;

impl Course {
    /// The spot and yaw of start `place`, from 0, among `count` karts.
    pub(crate) fn grid_spot(
        &self,
        place: usize,
        count: usize,
        is_time_trial: bool,
    ) -> (Vector, Angle) {
        let (place, count) = (place as i32, count as i32);
        let front = if count <= 4 { count } else { (count + 1) / 2 };
        let is_second_row = place >= front;
        let (number, row) =
            if is_second_row { (place - front, count - front) } else { (place, front) };
        let shift = i32::from(is_second_row && row == front);
        let (mut across, back) = if is_time_trial {
            (Fx::HALF, Fx::ZERO)
        } else {
            let back = STAGGER.times(place) + SECOND_ROW.times(is_second_row.into());
            (HALF_LANE.times(2 * number + 1 - row + shift), back)
        };
        if self.map.stage.mirrored_grid {
            across = Fx::ONE - across;
        }

        let start = &self.map.starts[0];
        let rotation = Vector::from(start.rotation);
        let turn = |axis, degrees: Fx| Axes::about(axis, Angle::of((degrees.0 >> 12) * DEGREE));
        let axes = turn(Vector::Y, rotation.y)
            .then(turn(Vector::X, rotation.x).then(turn(Vector::Z, rotation.z)));
        let spot = Vector::from(start.position)
            - axes.side.mul_round(across)
            - axes.forward.mul_round(back);
        (spot, Angle::of(rotation.y.of(DEGREE)))
    }

    /// The respawn point for a fall in a checkpoint's cell. The start stands in for a missing one.
    pub(crate) fn respawn_point(&self, cell: usize) -> Respawn {
        let named = self.map.checkpoints.get(cell).and_then(|it| self.map.respawn(it.respawn));
        let Point { position, rotation, .. } = self.map.starts[0];
        let mut point =
            named.copied().unwrap_or(Respawn { position, rotation, ..Respawn::default() });
        let direction = Vector::from(point.rotation);
        if self.map.version.0 <= LAST_VERSION_WITH_DIRECTIONS
            && (direction.length() - Fx::ONE).abs() < Fx(41)
        {
            let yaw = Radians::atan2(direction.z, direction.x).degrees();
            point.rotation = Vector::ZERO.with_y(yaw).to_array().map(Into::into);
        }
        point
    }

    /// Where the racer of this index hangs over a respawn point, and its yaw.
    pub(crate) fn respawn_spot(point: &Respawn, racer: usize) -> (Vector, Angle) {
        let [pitch, yaw, roll] = point.rotation.map(|degrees| Angle::from_degrees(degrees.into()));
        let (ahead, (left_steps, ahead_steps)) = (yaw.direction(), RESPAWN_SPREAD[racer]);
        let spread = Vector::Y.cross(ahead) * RESPAWN_SPACING.times(left_steps)
            + ahead * RESPAWN_SPACING.times(ahead_steps);
        let slope = pitch.sin_cos().0.times(-ahead_steps).mul_round(RESPAWN_SPACING)
            + roll.sin_cos().0.times(left_steps).mul_round(RESPAWN_SPACING);
        // The yaw goes to a direction and back, and so is quantised twice.
        (
            (Vector::from(point.position) + spread).raised(slope + RESPAWN_HEIGHT),
            Angle::yaw_of(ahead),
        )
    }

    /// Races use the target with id 0. Fan editors often leave the only one without an id.
    pub(crate) fn cannon_target(&self) -> Option<&Point> {
        let targets = &self.map.cannon_targets;
        targets.iter().rfind(|target| target.id.0 == 0).or(targets.first())
    }
}
