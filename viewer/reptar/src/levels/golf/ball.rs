//! The ball, from the tee to the cup.

use crate::clock::{TICK, TICKS_PER_SECOND};
use crate::levels::Casting;
use crate::maths::{ONE, Trig, Vector, times, turn_between};
use crate::scene::{Cuboid, ObjectId};
use crate::things::{Path, Throw};
use crate::world::{Happening, World};

const BALL: u16 = 724;
const CUP: u16 = 789;
const RADIUS: i32 = 104;
const BOUNCE: i32 = 3000;
const CUP_RADIUS: i32 = 384;
/// The fastest ball that drops.
const DROPPING_SPEED: i32 = 1441;
/// How near the cup a rolling ball is watched from the room's post.
const GREEN: i32 = 11448;
/// The hole whose ball can come to rest in a trap, and the trap's template and reach in x and z.
const TRAP: (u8, u16, [u32; 2]) = (23, 1264, [2000, 1000]);
/// The y and the z at which it comes out.
const TRAP_EXIT: (i32, i32) = (280, 2753);

mod sound {
    pub(super) const PUTT: u16 = 118;
    pub(super) const LIP: u16 = 119;
    pub(super) const DROP: u16 = 120;
    pub(super) const KNOCK: u16 = 137;
}

#[derive(Debug, Hash)]
pub(super) struct Ball {
    pub object: ObjectId,
    cup: ObjectId,
    tee: Vector,
    /// How long it has rolled, in 4096ths of a second.
    rolled_for: i32,
    has_lipped_out: bool,
    /// A place that it has stayed near, and for how many frames.
    lingering: (Vector, u32),
}

/// Throws a ball that is too fast back, or to one side, at half its speed.
fn lip_out(trig: &Trig, velocity: Vector, to_cup: Vector) -> Vector {
    const NO_TURN_AT: i32 = 2402;
    let (speed, heading) = (velocity.length(), trig.bearing(velocity));
    let miss = turn_between(trig.bearing(to_cup), heading);
    let way = match miss.abs() {
        ..256 => -to_cup.unit(),
        _ => trig.direction(heading + 2 * (miss + ((((-miss << 6) / NO_TURN_AT) * speed) >> 6))),
    };
    way.map(|part| times(part, speed) / 2)
}

impl Ball {
    pub(super) fn new(cast: &mut Casting) -> Self {
        let (object, cup) = (cast.template(BALL), cast.template(CUP));
        let (tee, lingering) = Default::default();
        Self { object, cup, tee, rolled_for: 0, has_lipped_out: false, lingering }
    }

    /// The tee is where the hole's opening has left the ball.
    pub(super) fn prepare(&mut self, world: &mut World) {
        let ball = &mut world[self.object];
        self.tee = ball.position;
        (ball.boxes, ball.bounce, ball.can_be_carried) =
            (vec![Cuboid::cube(RADIUS)], BOUNCE, false);
        // The ball must be able to roll over the cup.
        world[self.cup].boxes.clear();
    }

    pub(super) fn tee_up(&self, world: &mut World) {
        world[self.object].position = self.tee;
        world.show(self.object);
    }

    /// Sends it the way that the player faces.
    pub(super) fn putt(&mut self, world: &mut World, power: i32) {
        (self.rolled_for, self.has_lipped_out, self.lingering.1) = (0, false, 0);
        world.sound(sound::PUTT);
        let direction = world.scene.trig.direction(world.heading(world.player)).unit();
        world.launch(self.object, Throw { direction, speed: power, path: Path::Putt });
    }

    /// Follows a frame of its roll, and returns whether it has dropped.
    pub(super) fn watch(&mut self, world: &mut World) -> bool {
        let Some(velocity) = world.flight_of(self.object).map(|flight| flight.velocity) else {
            return false;
        };
        let (ball, trig) = (world[self.object].position, world.scene.trig.clone());
        let to_cup = (world[self.cup].position - ball).flat();
        self.rolled_for = self.rolled_for.saturating_add(TICK);
        let post = world[self.object].room.map(|room| world.cues(room).camera_post);
        let eye = post.and_then(|post| world.post(post)).map(|post| post.position);
        if let Some(eye) = eye.filter(|_| self.rolled_for >= ONE && to_cup.is_within(GREEN)) {
            world.camera.set(eye, ball, world.tuning.framing.field_of_view, &world.scene);
        }
        if self.has_lipped_out || !to_cup.is_within(CUP_RADIUS) {
            self.stop_if_stalled(world);
            return false;
        }
        let drops = velocity.length() <= DROPPING_SPEED;
        if drops {
            world.sound(sound::DROP);
            world.hide(self.object);
        } else if let Some(flight) = world.flight_of(self.object) {
            (flight.velocity, self.has_lipped_out) = (lip_out(&trig, velocity, to_cup), true);
            world.sound(sound::LIP);
        }
        drops
    }

    /// A slope can hold a ball against a wall, bouncing for ever, and the player waits for it.
    fn stop_if_stalled(&mut self, world: &mut World) {
        let (ball, (place, frames)) = (world[self.object].position, self.lingering);
        let is_near = (ball - place).is_within(2 * RADIUS);
        self.lingering = if is_near { (place, frames + 1) } else { (ball, 0) };
        if self.lingering.1 >= TICKS_PER_SECOND {
            world.ground(self.object);
            self.come_to_rest(world);
        }
    }

    pub(super) fn on(&self, world: &mut World, happening: Happening) {
        match happening {
            Happening::Struck { .. } => world.sound(sound::KNOCK),
            Happening::Rested(thing) if thing == self.object => self.come_to_rest(world),
            _ => {}
        }
    }

    fn come_to_rest(&self, world: &mut World) {
        let (ball, (level, template, reach)) = (world[self.object].position, TRAP);
        let holds = |&trap: &ObjectId| {
            let offset = world[trap].position - ball;
            offset.x.unsigned_abs() <= reach[0] && offset.z.unsigned_abs() <= reach[1]
        };
        if world.level == level && world.of_templates(&[template]).iter().any(holds) {
            world.scene.move_to(self.object, Vector::new(ball.x, TRAP_EXIT.0, TRAP_EXIT.1));
        }
        world.reset_camera();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_ball_that_drops_has_a_power_of_132() {
        let putt = Throw { direction: Vector::FORWARD, speed: 132, path: Path::Putt };
        assert_eq!(putt.velocity().z, DROPPING_SPEED);
    }
}
