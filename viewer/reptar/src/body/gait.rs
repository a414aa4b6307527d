//! How each character moves.

use crate::cast::character;
use crate::maths::ONE;

/// The launch of a jump.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Leap {
    /// The velocity's y, which is negative.
    pub rise: i32,
    /// What the ground speed is multiplied by.
    pub boost: i32,
}

impl Leap {
    const SLOW: Self = Self { rise: -1000, boost: 12 };
    const RUNNING: Self = Self { rise: -1000, boost: 40 };
}

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Gait {
    /// The player's speeds at full tilt.
    pub run: i32,
    pub walk: i32,
    pub turn_rate: i32,
    pub turn_rate_on_the_spot: i32,
    /// The deepest step that it walks down.
    pub step_limit: i32,
    /// The slant below which it meets a wall head-on.
    pub head_on: i32,
    pub leap: Leap,
    pub animation_speed: i32,
    pub is_hurt_by_falls: bool,
}

impl Gait {
    const USUAL: Self = Self {
        run: 17,
        walk: 8,
        turn_rate: 1025,
        turn_rate_on_the_spot: 1025,
        step_limit: 256,
        head_on: 384,
        leap: Leap::RUNNING,
        animation_speed: ONE,
        is_hurt_by_falls: true,
    };
    const WIDE_TURNING: Self =
        Self { run: 20, turn_rate: 298, turn_rate_on_the_spot: 447, ..Self::USUAL };

    pub(crate) fn of(character: u16) -> Self {
        match character {
            character::SPIKE => Self {
                walk: 10,
                step_limit: 750,
                head_on: 220,
                leap: Leap { rise: -1400, boost: 50 },
                is_hurt_by_falls: false,
                ..Self::WIDE_TURNING
            },
            character::TRICYCLE => Self::WIDE_TURNING,
            character::REPTAR => {
                Self { run: 10, walk: 10, animation_speed: ONE / 2, ..Self::USUAL }
            }
            character::LEAD_GOOSE => Self { step_limit: 750, ..Self::USUAL },
            _ => Self::USUAL,
        }
    }

    /// The player's fastest walk.
    pub(super) fn fastest_walk(&self) -> i32 {
        (self.run * 3933) >> 12
    }

    pub(crate) fn leap_at(&self, speed: i32) -> Leap {
        if speed <= Self::USUAL.walk { Leap::SLOW } else { self.leap }
    }
}
