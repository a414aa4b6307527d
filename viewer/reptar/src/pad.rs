//! The controller.

use crate::maths::{ONE, Vector};

const DEAD_ZONE: i32 = 24;
const FULL_TILT: i32 = 127;

bitflags::bitflags! {
    /// The buttons that are down.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Buttons: u16 {
        /// Away from the camera.
        const UP = 1;
        /// Towards the camera.
        const DOWN = 1 << 1;
        /// To the camera's left.
        const LEFT = 1 << 2;
        /// To the camera's right.
        const RIGHT = 1 << 3;
        /// Jumps, closes a card and skips a cinematic.
        const CROSS = 1 << 4;
        /// Grabs and puts down.
        const CIRCLE = 1 << 5;
        /// Walks.
        const SQUARE = 1 << 6;
        /// Throws and uses.
        const TRIANGLE = 1 << 7;
        /// Looks up.
        const L1 = 1 << 8;
        /// Puts the camera behind the player. With L1, shows the last card again.
        const R1 = 1 << 9;
        /// Looks left.
        const L2 = 1 << 10;
        /// Looks right.
        const R2 = 1 << 11;
        /// Skips a cinematic.
        const START = 1 << 12;
        /// Ends the credits, as any button does.
        const SELECT = 1 << 13;
    }
}

impl Buttons {
    pub(crate) const JUMP: Self = Self::CROSS;
    pub(crate) const GRAB: Self = Self::CIRCLE;
    pub(crate) const WALK: Self = Self::SQUARE;
    pub(crate) const ACTION: Self = Self::TRIANGLE;
}

/// The controller during one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pad {
    /// The buttons that are down.
    pub buttons: Buttons,
    /// The stick's tilt to the right and up, to ±127. The game ignores the first 24.
    pub stick: [i8; 2],
}

impl From<Buttons> for Pad {
    fn from(buttons: Buttons) -> Self {
        Self { buttons, stick: [0; 2] }
    }
}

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
    pub(crate) fn sample(&mut self, pad: Pad) {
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
