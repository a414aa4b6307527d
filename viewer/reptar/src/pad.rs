//! The controller.

pub use cartwheel_library::replay::{Buttons, Controls};

use crate::maths::{ONE, Vector};

const DEAD_ZONE: i32 = 24;
const FULL_TILT: i32 = 127;

pub(crate) const CROSS: Buttons = Buttons::SOUTH;
pub(crate) const CIRCLE: Buttons = Buttons::EAST;
pub(crate) const SQUARE: Buttons = Buttons::WEST;
pub(crate) const TRIANGLE: Buttons = Buttons::NORTH;
pub(crate) const JUMP: Buttons = CROSS;
pub(crate) const GRAB: Buttons = CIRCLE;
pub(crate) const WALK: Buttons = SQUARE;
pub(crate) const ACTION: Buttons = TRIANGLE;

/// The latest sample of the pad, and what is new in it.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub(crate) struct Input {
    held: Buttons,
    pressed: Buttons,
    /// Right in x and up in z, each to ±4096.
    pub stick: Vector,
    was_centred: bool,
}

impl Input {
    pub(crate) fn sample(&mut self, pad: Controls) {
        let axis = |less, more, tilt: i8| {
            let digital =
                i32::from(pad.buttons.contains(more)) - i32::from(pad.buttons.contains(less));
            let beyond = (i32::from(tilt).abs().min(FULL_TILT) - DEAD_ZONE).max(0);
            let analog = beyond * FULL_TILT / (FULL_TILT - DEAD_ZONE) * ONE / FULL_TILT;
            if digital == 0 { analog * i32::from(tilt.signum()) } else { digital * ONE }
        };
        let [right, up] = pad.stick;
        *self = Self {
            held: pad.buttons,
            pressed: pad.buttons - self.held,
            stick: Vector::new(
                axis(Buttons::LEFT, Buttons::RIGHT, right),
                0,
                axis(Buttons::DOWN, Buttons::UP, up),
            ),
            was_centred: self.stick == Vector::ZERO,
        };
    }

    pub(crate) fn holds(&self, any_of: Buttons) -> bool {
        self.held.intersects(any_of)
    }

    pub(crate) fn presses(&self, any_of: Buttons) -> bool {
        self.pressed.intersects(any_of)
    }

    /// Whether a direction has just been pushed.
    pub(crate) fn nudges(&self) -> bool {
        self.was_centred && self.stick != Vector::ZERO
    }

    /// Claims a press, so that nothing later in the frame acts on it.
    pub(crate) fn take(&mut self, any_of: Buttons) -> bool {
        let is_pressed = self.presses(any_of);
        self.pressed -= any_of;
        is_pressed
    }
}
