//! The player's stick, which steers by the camera.

use super::{BodyState, Intent, Mover};
use crate::animation::Motion;
use crate::maths::{EIGHTH_TURN, ONE, QUARTER_TURN, Vector, turn_between, wrap};
use crate::pad::{GRAB, Input, JUMP, WALK};

const LEAST_TILT: i32 = 71;

impl Mover<'_> {
    pub(crate) fn steer_by_pad(&mut self, input: &Input, camera_heading: i32) {
        let push = self.air_push(input.stick, camera_heading);
        let (body, trig) = (&mut *self.body, &self.scene.trig);
        let (rises, sinks) = (input.holds(JUMP), input.holds(GRAB));
        body.intent = Intent { push, rises, sinks, ..Intent::default() };
        let is_floating = body.state == BodyState::Floating;
        if !body.state.is_afoot() && !is_floating {
            body.speed = if body.state.is_aloft() { body.speed } else { 0 };
            return;
        }

        let tilt = input.stick.length().min(ONE);
        (body.speed, body.wanted_heading) = (0, self.heading);
        if tilt >= LEAST_TILT {
            body.wanted_heading = wrap(trig.bearing(input.stick) + camera_heading);
            let turn = turn_between(self.heading, body.wanted_heading);
            let top_speed = match input.holds(WALK) && self.tuning.square_walks {
                _ if is_floating => body.gait.run / 2,
                true => body.gait.walk,
                false => body.gait.run,
            };
            if turn.abs() <= QUARTER_TURN && !body.is_frozen {
                body.speed = (tilt * top_speed) >> 12;
            }
            let shuffle = if turn < 0 { Motion::TURN_LEFT } else { Motion::TURN_RIGHT };
            body.intent.shuffle = (turn != 0).then_some(shuffle);
        }
        if body.is_frozen && self.tuning.frozen_faces_away {
            let [least, most] = [camera_heading - EIGHTH_TURN, camera_heading + EIGHTH_TURN];
            body.wanted_heading = body.wanted_heading.clamp(least, most);
        }
        body.intent.runs = body.speed > body.gait.fastest_walk();
        body.way = trig.to_world(self.heading) * Vector::FORWARD;
    }

    /// The stick's push in the air. Sideways it is halved.
    fn air_push(&self, stick: Vector, camera_heading: i32) -> Vector {
        let trig = &self.scene.trig;
        let Vector { x, z, .. } = air_thrust(stick);
        let (sin, cos) = (trig.sin(camera_heading), trig.cos(camera_heading));
        let in_world = Vector::new(cos * x + sin * z, 0, cos * z - sin * x) >> 12;
        let own = trig.to_local(self.heading) * in_world;
        Vector::new(own.x / 2, 0, own.z)
    }
}

pub(super) fn air_thrust(stick: Vector) -> Vector {
    stick.map(|tilt| ((8 * tilt * 340 / 32768) << 16) / 1_800_000)
}
