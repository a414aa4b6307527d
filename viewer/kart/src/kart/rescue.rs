//! Mishaps: falls and the way back from them, spins and burn-outs.

use super::speed::SWING_TICKS;
use super::{Boost, Buttons, Condition, Cues, Kart};
use crate::math::{Angle, Fx, Vector};

const FADE_TICK: u16 = 25;
/// The game sends for Lakitu now. The picture is dark by then.
const DARK_TICK: u16 = 85;
const PLACING_TICK: u16 = 121;
const LOWERING_TICKS: u16 = 65;
/// How near to touchdown the accelerator must first be pressed for a boost.
const RESPAWN_BOOST_WINDOW: u32 = 2;
const FALL_DRAG: Fx = Fx(3686);
const SPIN_RATE: i32 = 1872;
const LOCK_AFTER_SPIN: u8 = 10;
/// How far the body swings each way in a burn-out.
const SWING: i32 = 2400;

/// Why a kart has to be put back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FallCause {
    /// It drove on to out-of-bounds ground.
    OutOfBounds,
    /// It met a fall boundary in the air.
    Boundary,
    /// It met one of water.
    Water,
    /// It met one of lava.
    Lava,
    /// It sank below height 0.
    Void,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fall {
    cause: FallCause,
    ticks: u16,
    /// Takes the place of the air scale, past a boundary.
    drag: Fx,
}

/// The kart's ages at the two moments that earn a respawn boost.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub(super) struct Return {
    first_press: Option<u32>,
    touchdown: Option<u32>,
}

impl Kart {
    /// Why it is falling, and for how many ticks it has been.
    pub fn fall(&self) -> Option<(FallCause, u16)> {
        match self.condition {
            Condition::Falling(fall) => Some((fall.cause, fall.ticks)),
            _ => None,
        }
    }

    /// Whether it is being lowered on to the course.
    pub(crate) fn is_being_lowered(&self) -> bool {
        matches!(self.condition, Condition::Lowered { .. })
    }

    /// How dark its driver's picture is during a rescue, from 0 to 1.
    pub fn fade(&self) -> Fx {
        let share =
            |part: u16, whole: u16| Fx(4096 * i32::from(part.min(whole)) / i32::from(whole));
        match self.condition {
            Condition::Falling(fall) => {
                share(fall.ticks.saturating_sub(FADE_TICK), DARK_TICK - FADE_TICK)
            }
            Condition::Lowered { ticks } => Fx::ONE - share(ticks, FADE_TICK),
            _ => Fx::ZERO,
        }
    }

    /// How far a spin or a burn-out turns its model. Its course is not affected.
    pub fn model_turn(&self) -> Angle {
        match self.condition {
            Condition::Spinning { turn_left, .. } => Angle::of(-turn_left),
            Condition::BurningOut { ticks_left } => {
                let phase = Angle::of(i32::from(ticks_left) * 0x1_0000 / i32::from(SWING_TICKS));
                Angle::of(phase.sin_cos().0.of(SWING))
            }
            _ => Angle(0),
        }
    }

    pub(super) fn start_falling(&mut self, cause: FallCause) {
        if cause != FallCause::Void {
            self.end_boost();
        }
        if self.fall().is_none() {
            self.condition =
                Condition::Falling(Fall { cause, ticks: 0, drag: self.attitude.air_scale });
            self.cues |= Cues::FALL;
        }
    }

    pub(super) fn fall_drag(&self) -> Option<Fx> {
        let Condition::Falling(fall) = self.condition else { return None };
        fall.least_drag().map(|_| fall.drag)
    }

    pub(crate) fn is_due_to_be_placed(&self) -> bool {
        self.fall().is_some_and(|(_, ticks)| ticks >= PLACING_TICK)
    }

    /// Hangs it over the course, with nothing left of its motion.
    pub(crate) fn place(&mut self, position: Vector, yaw: Angle) {
        let mut pad = self.pad;
        (pad.held, pad.fresh) = Default::default();
        *self = Self {
            is_cpu: self.is_cpu,
            pad,
            cues: self.cues | Cues::PLACED | Cues::DRIFT_END,
            condition: Condition::Lowered { ticks: 0 },
            coming_back: Some(Return::default()),
            ..Self::new(self.tuning, position, yaw)
        };
    }

    /// Notes a floor. True if it is the first since the kart was placed.
    pub(super) fn touch_down(&mut self) -> bool {
        let pending = self.coming_back.as_mut().filter(|it| it.touchdown.is_none());
        pending.map(|it| it.touchdown = Some(self.age)).is_some()
    }

    /// Hits it, so that it spins for so many turns.
    pub(crate) fn spin(&mut self, turns: u8) {
        if matches!(self.condition, Condition::Driving | Condition::BurningOut { .. }) {
            self.condition =
                Condition::Spinning { turn_left: i32::from(turns) << 16, locked: LOCK_AFTER_SPIN };
            self.cancel_drift();
            self.end_boost();
            (self.slipstream, self.steering.is_pivoting) = Default::default();
        }
    }

    pub(super) fn run_timers(&mut self) {
        self.slipstream.run();
        self.offer_respawn_boost();
        match &mut self.condition {
            Condition::Driving | Condition::Flying(_) => {}
            Condition::Falling(fall) => {
                fall.ticks = fall.ticks.saturating_add(1);
                if fall.least_drag().is_some_and(|least| fall.drag > least) {
                    fall.drag *= FALL_DRAG;
                }
            }
            Condition::Lowered { ticks: ticks @ ..LOWERING_TICKS } => *ticks += 1,
            Condition::BurningOut { ticks_left: ticks @ 2.. } => *ticks -= 1,
            Condition::Spinning { turn_left: left @ 1.., .. } => *left = (*left - SPIN_RATE).max(0),
            Condition::Spinning { locked: ticks @ 2.., .. } => *ticks -= 1,
            _ => self.condition = Condition::Driving,
        }
    }

    fn offer_respawn_boost(&mut self) {
        let Some(coming_back) = &mut self.coming_back else { return };
        if self.pad.fresh.contains(Buttons::ACCELERATE) {
            coming_back.first_press.get_or_insert(self.age);
        }
        if let Some((press, touchdown)) = coming_back.first_press.zip(coming_back.touchdown) {
            self.coming_back = None;
            if press.abs_diff(touchdown) <= RESPAWN_BOOST_WINDOW {
                self.boost(Boost::Respawn);
            }
        }
    }
}

impl Fall {
    fn least_drag(self) -> Option<Fx> {
        match self.cause {
            FallCause::Boundary => Some(Fx(1638)),
            FallCause::Water | FallCause::Lava => Some(Fx(410)),
            FallCause::OutOfBounds | FallCause::Void => None,
        }
    }
}
