//! The camera. It is part of the logic, because its heading turns the player's stick.

mod follow;
mod placing;
#[cfg(test)]
mod tests;

use cartwheel_reptar::placement::RoomCamera;

use crate::clock::{TICK, per_frame};
use crate::maths::{HALF_TURN, Matrix, ONE, Trig, Vector, ratio, times};
use crate::pad::{Buttons, Input};
use crate::scene::Scene;
use follow::Follow;

/// How far a look turns the view.
const LOOK: i32 = 341;
/// How far off in height a fixed camera lets its subject get.
const HEIGHT_SLACK: i32 = 512;
const HEIGHT_STEP: i32 = per_frame(298);

/// How a level frames its player.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Framing {
    pub distance: i32,
    pub farthest: i32,
    /// How far above what it aims at the eye likes to be.
    pub height: i32,
    /// How far above that it looks.
    pub look_lift: i32,
    pub field_of_view: i32,
    /// How hard the eye is pushed to its height.
    pub climb: i32,
    /// Whether it dips to see under something.
    pub ducks: bool,
    /// It looks up at a giant from the street, and jumps aside instead of swinging round.
    pub is_from_below: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Self {
            distance: 4096,
            farthest: 4800,
            height: 1024,
            look_lift: 0,
            field_of_view: 612,
            climb: 9,
            ducks: true,
            is_from_below: false,
        }
    }
}

/// The player, as the camera sees him.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Subject {
    pub position: Vector,
    /// The point that the camera keeps in sight.
    pub aim: Vector,
    /// How far above his origin that usually is.
    pub aim_height: i32,
    pub to_world: Matrix,
    pub speed: i32,
    pub is_moving: bool,
    pub is_floating: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    Following,
    /// It stays where it is, and turns to the player.
    Watching,
    /// The level's rules have set both its eye and its target.
    Set,
}

/// A glance to one side, or up, that goes out and comes back by itself.
#[derive(Debug, Clone, Copy, Hash)]
struct Look {
    is_up: bool,
    sign: i32,
    angle: i32,
    is_returning: bool,
}

impl Look {
    /// Returns false once it is back.
    fn advance(&mut self, trig: &Trig) -> bool {
        let step = times(trig.sin(ratio(self.angle, HALF_TURN, LOOK)) / 16 + 128, TICK);
        self.angle = (self.angle + if self.is_returning { -step } else { step }).clamp(0, LOOK);
        self.is_returning |= self.angle == LOOK;
        self.angle > 0
    }

    fn rotation(&self, trig: &Trig) -> Matrix {
        let (sin, cos) = (trig.sin(self.sign * self.angle), trig.cos(self.angle));
        Matrix::new(match self.is_up {
            true => [[ONE, 0, 0], [0, cos, sin], [0, -sin, cos]],
            false => [[cos, 0, -sin], [0, ONE, 0], [sin, 0, cos]],
        })
    }
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Camera {
    pub framing: Framing,
    mode: Mode,
    /// The kind of the last room's camera.
    pub kind: RoomCamera,
    height: i32,
    eye: Vector,
    target: Vector,
    /// Whether the target is closing on the player's height.
    is_rising: bool,
    follow: Follow,
    look: Option<Look>,
    room: usize,
    /// Where the picture is taken from, which is always in a room.
    pub viewpoint: Vector,
    pub view: Matrix,
    pub field_of_view: i32,
    /// Whether it has jumped since this was last cleared.
    pub has_cut: bool,
}

impl Camera {
    pub(crate) fn new(framing: Framing) -> Self {
        Self {
            framing,
            mode: Mode::Following,
            kind: RoomCamera::Follow,
            height: framing.height,
            eye: Vector::ZERO,
            target: Vector::FORWARD,
            is_rising: false,
            follow: Follow::default(),
            look: None,
            room: 0,
            viewpoint: Vector::ZERO,
            view: Matrix::IDENTITY,
            field_of_view: framing.field_of_view,
            has_cut: false,
        }
    }

    pub(crate) fn heading(&self, trig: &Trig) -> i32 {
        let [right, _, forward] = self.view.rows;
        trig.bearing(Vector::new(-right.z, 0, forward.z))
    }

    pub(crate) fn is_following(&self) -> bool {
        self.mode == Mode::Following
    }

    /// Follows the player from now on, at a height or at the level's own.
    pub(crate) fn follow(&mut self, height: Option<i32>) {
        self.mode = Mode::Following;
        self.height = height.filter(|_| !self.framing.is_from_below).unwrap_or(self.framing.height);
        self.field_of_view = self.framing.field_of_view;
    }

    /// Watches a point, and from then on the player, from a fixed place.
    pub(crate) fn watch_from(&mut self, eye: Vector, target: Vector, scene: &Scene) {
        self.set(eye, target, self.framing.field_of_view, scene);
        (self.mode, self.has_cut) = (Mode::Watching, true);
    }

    pub(crate) fn set(&mut self, eye: Vector, target: Vector, field_of_view: i32, scene: &Scene) {
        self.has_cut |= self.mode != Mode::Set;
        (self.mode, self.look) = (Mode::Set, None);
        (self.eye, self.target, self.field_of_view) = (eye, target, field_of_view);
        self.take_view(scene);
    }

    pub(crate) fn read_buttons(&mut self, input: &Input, scene: &Scene, subject: &Subject) {
        if !self.is_following() {
            return;
        }
        if input.presses(Buttons::R1) {
            self.go_behind(scene, subject);
        }
        let looks = [(Buttons::L2, false, -1), (Buttons::R2, false, 1), (Buttons::L1, true, 1)];
        let asked = looks.into_iter().find(|look| input.presses(look.0) && !subject.is_floating);
        let asked =
            asked.map(|(_, is_up, sign)| Look { is_up, sign, angle: 0, is_returning: false });
        self.look = self.look.or(asked);
    }

    pub(crate) fn update(&mut self, scene: &Scene, subject: &Subject) {
        match self.mode {
            Mode::Following => self.chase(scene, subject),
            Mode::Watching => {
                self.target += (subject.position - self.target).flat() / 2;
                self.seek_height(subject.aim.y, HEIGHT_SLACK, HEIGHT_STEP);
            }
            Mode::Set => {}
        }
        self.look.take_if(|look| !look.advance(&scene.trig));
        self.take_view(scene);
    }

    /// Leaves the target's height alone until it is `slack` off, and then closes the gap.
    fn seek_height(&mut self, y: i32, slack: i32, step: i32) {
        let gap = y - self.target.y;
        self.is_rising |= gap.abs() > slack;
        if self.is_rising {
            self.target.y += gap.clamp(-step, step);
            self.is_rising = self.target.y != y;
        }
    }

    fn take_view(&mut self, scene: &Scene) {
        let forward = (self.target - self.eye).normalized();
        let Vector { x, y, z } = forward;
        let down = Vector::new(-times(x, y), (x * x + z * z) / ONE, -times(y, z));
        let view = Matrix { rows: [forward.rightwards(), down, forward] }.orthonormalized();
        // Looking straight up or down has no heading.
        if view.rows[0] != Vector::ZERO {
            self.view = self.look.map_or(view, |look| look.rotation(&scene.trig) * view);
        }
        (self.viewpoint, self.room) = scene.confine(self.eye, self.room);
    }

    /// The distance of the picture plane, in pixels of a screen 320 wide.
    pub(crate) fn projection_distance(&self, trig: &Trig) -> i32 {
        let half = self.field_of_view / 2;
        ratio(160, ONE, ratio(trig.sin(half), ONE, trig.cos(half)))
    }
}
