//! The meters that are stopped by a press: the circus's seesaw, and golf's power.

const FULL: i32 = 220;
const SEESAW_STEP: i32 = 6;
const START_SOUND: u16 = 124;
const STOP_SOUND: u16 = 125;
const POWER_STEP: i32 = 3;

/// The seesaw's two readings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shot {
    pub strength: i32,
    pub aim: i32,
}

impl Shot {
    const GOOD: (i32, i32) = (2816, 3072);

    pub(super) fn speed(self) -> i32 {
        match self.strength {
            ..=170 => 2176,
            171..=194 => Self::GOOD.0,
            _ => 3328,
        }
    }

    pub(super) fn heading(self) -> i32 {
        match self.aim {
            ..=171 => 2944,
            172..=195 => Self::GOOD.1,
            _ => 3200,
        }
    }

    pub(super) fn is_good(self) -> bool {
        (self.speed(), self.heading()) == Self::GOOD
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Seesaw {
    Idle,
    Strength(Sweep),
    Aim(Shot),
    Set(Shot),
}

impl Seesaw {
    /// Moves, and then answers a press. Returns the sound of that.
    pub(super) fn advance(&mut self, is_pressed: bool) -> Option<u16> {
        *self = match *self {
            Self::Strength(sweep) => sweep.moved(SEESAW_STEP, 0).map_or(Self::Idle, Self::Strength),
            Self::Aim(Shot { aim, .. }) if aim + SEESAW_STEP >= FULL => Self::Idle,
            Self::Aim(shot) => Self::Aim(Shot { aim: shot.aim + SEESAW_STEP, ..shot }),
            still => still,
        };
        let (next, sound) = match *self {
            _ if !is_pressed => return None,
            Self::Idle => (Self::Strength(Sweep::from(SEESAW_STEP)), START_SOUND),
            Self::Strength(Sweep { value, .. }) => {
                (Self::Aim(Shot { strength: value, aim: FULL - value }), STOP_SOUND)
            }
            Self::Aim(shot) => (Self::Set(shot), STOP_SOUND),
            Self::Set(_) => return None,
        };
        *self = next;
        Some(sound)
    }

    pub(super) fn reading(self) -> i32 {
        match self {
            Self::Idle => 0,
            Self::Strength(sweep) => sweep.value,
            Self::Aim(shot) | Self::Set(shot) => FULL - shot.aim,
        }
    }
}

/// A reading that rises to full, and then falls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sweep {
    pub value: i32,
    is_falling: bool,
}

impl From<i32> for Sweep {
    fn from(value: i32) -> Self {
        Self { value, is_falling: false }
    }
}

impl Sweep {
    pub(super) const IDLE_POWER: i32 = 1;
    pub(super) const FIRST_POWER: Self =
        Self { value: Self::IDLE_POWER + POWER_STEP, is_falling: false };

    /// Nothing once it has fallen to `idle`.
    fn moved(self, step: i32, idle: i32) -> Option<Self> {
        let value = if self.is_falling { self.value - step } else { (self.value + step).min(FULL) };
        (value > idle).then_some(Self { value, is_falling: self.is_falling || value == FULL })
    }

    pub(super) fn next_power(self) -> Option<Self> {
        self.moved(POWER_STEP, Self::IDLE_POWER)
    }
}
