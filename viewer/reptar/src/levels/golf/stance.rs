//! Where a golfer stands to the ball, and how he is seen there.

use crate::maths::{QUARTER_TURN, Trig, Vector};
use crate::scene::ObjectId;
use crate::world::World;

/// How far from the ball, and turned how far, the player stands to step up and to putt.
pub(super) const STEPPING_UP: (i32, i32) = (1024, 0);
pub(super) const ADDRESSING: (i32, i32) = (425, QUARTER_TURN);
/// How far above the ball's floor another is a wall, and the steps by which the ball leaves one.
const WALL: i32 = 1024;
const NUDGES: std::ops::RangeInclusive<i32> = 0..=16;
const NUDGE: i32 = 32;
/// What Circle adds to the eye's y, in turn.
pub(super) const EYE_LIFTS: [i32; 4] = [0, -2200, -6000, 1400];
pub(super) const CAMERA_HEIGHT: i32 = 1600;
const EYE: Vector = Vector::new(SIGHT.x, SIGHT.y - CAMERA_HEIGHT, -4096);
const SIGHT: Vector = Vector::new(440, -768, 0);

/// Where a player with a heading stands to a ball, across the floor.
fn stance(trig: &Trig, ball: Vector, heading: i32, (distance, turn): (i32, i32)) -> Vector {
    let angle = heading + turn;
    ball - trig.direction(angle).times(distance) - trig.direction(angle - QUARTER_TURN) / 32
}

/// Whether someone could stand at a place by the ball.
fn has_room(world: &World, ball: ObjectId, place: Vector) -> bool {
    let floor = world.scene.field.floor(world[ball].position);
    world.scene.field.span(place).is_some_and(|span| span.floor >= floor - WALL)
}

/// Moves the ball along the level floor, away from a wall in which the player would stand.
pub(super) fn make_room(world: &mut World, id: ObjectId, heading: i32) {
    let (ball, field, trig) = (world[id].position, &world.scene.field, &world.scene.trig);
    let away = trig.direction(heading + ADDRESSING.1);
    let places = NUDGES.map(|step| ball + away.times(NUDGE * step));
    let mut places =
        places.take_while(|&it| field.is_open(it) && field.floor(it) == field.floor(ball));
    if let Some(place) =
        places.find(|&it| has_room(world, id, stance(trig, it, heading, ADDRESSING)))
    {
        world.scene.move_to(id, place);
    }
}

/// Puts the player by the ball, if there is room there, and the camera behind him.
pub(super) fn take(
    world: &mut World,
    ball: ObjectId,
    heading: i32,
    how: (i32, i32),
    eye_lift: usize,
) {
    world.face(world.player, heading);
    let place = stance(&world.scene.trig, world[ball].position, heading, how);
    if has_room(world, ball, place)
        && world.place(world.player, place + Vector::down(world.body().feet))
    {
        world.settle(world.player);
    }
    let seen = |offset| world.position(world.player) + world.turned(world.player, offset);
    let (eye, target) = (seen(EYE + Vector::down(EYE_LIFTS[eye_lift])), seen(SIGHT));
    world.camera.set(eye, target, world.tuning.framing.field_of_view, &world.scene);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::trig;

    #[test]
    fn the_stances_have_their_known_values() {
        let places = [STEPPING_UP, ADDRESSING]
            .map(|how| stance(&trig(), Vector::new(37391, 0, 12761), 957, how));
        assert_eq!(places, [Vector::new(36386, 0, 12529), Vector::new(37221, 0, 13170)]);
    }
}
