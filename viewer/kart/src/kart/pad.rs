//! The buttons.

use bitflags::bitflags;

bitflags! {
    /// The buttons that drive a kart.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Buttons: u8 {
        /// The accelerator: A.
        const ACCELERATE = 1 << 0;
        /// The brake, and reverse: B.
        const BRAKE = 1 << 1;
        /// Hop, and hold to drift: R.
        const HOP = 1 << 2;
        /// Steer left. It wins over right.
        const LEFT = 1 << 3;
        /// Steer right.
        const RIGHT = 1 << 4;
        /// In the air, dip the nose.
        const UP = 1 << 5;
        /// In the air, raise it.
        const DOWN = 1 << 6;
    }
}

impl Buttons {
    pub(crate) fn mirrored(self) -> Self {
        let mut swapped = self;
        swapped.set(Self::LEFT, self.contains(Self::RIGHT));
        swapped.set(Self::RIGHT, self.contains(Self::LEFT));
        swapped
    }

    pub(crate) fn side(self) -> Option<Side> {
        let left = self.contains(Self::LEFT).then_some(Side::Left);
        left.or(self.contains(Self::RIGHT).then_some(Side::Right))
    }
}

/// A driver's left or right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// The way in which a yaw grows.
    Left,
    /// The other way.
    Right,
}

impl Side {
    /// The sign of a turn this way.
    pub(crate) const fn sign(self) -> i32 {
        match self {
            Self::Left => 1,
            Self::Right => -1,
        }
    }

    pub(crate) const fn left_if(condition: bool) -> Self {
        if condition { Self::Left } else { Self::Right }
    }

    pub(crate) const fn opposite(self) -> Self {
        Self::left_if(matches!(self, Self::Right))
    }

    pub(crate) const fn button(self) -> Buttons {
        match self {
            Self::Left => Buttons::LEFT,
            Self::Right => Buttons::RIGHT,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, Hash)]
pub(crate) struct Pad {
    /// What is down, whether or not the kart may answer.
    raw: Buttons,
    pub(crate) held: Buttons,
    /// What went down in this tick.
    pub(crate) fresh: Buttons,
}

impl Pad {
    pub(super) fn read(&mut self, buttons: Buttons, is_locked: bool) {
        self.held = if is_locked { Buttons::empty() } else { buttons };
        self.fresh = self.held.difference(self.raw);
        self.raw = buttons;
    }
}
