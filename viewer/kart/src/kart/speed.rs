//! The engine: its limit, the pedals, boosts and jump pads.

use cartwheel_mkds::kcl::Surface;

use super::{Buttons, Condition, Cues, Kart};
use crate::math::Fx;

/// Nothing goes faster, but out of a cannon.
pub(super) const FASTEST: Fx = Fx::whole(13);
const BOOST_GAIN: Fx = Fx(5325);
/// The least that a boost gives on a loop, or on a pad with a minimum speed.
const LOOP_SPEED: Fx = Fx(34816);
const LIMIT_DECAY: Fx = Fx(3895);
const BRAKING: Fx = Fx(-410);
const BOTH_PEDALS_DRAG: Fx = Fx(4014);
/// The share of its reverse speed that a kart adds to its acceleration.
const REVERSE_RECOVERY: Fx = Fx(82);
/// The vertical speed and the limit of each strength of pad.
const JUMP_PADS: [(Fx, Fx); 5] = [
    (Fx(6144), Fx(28672)),
    (Fx(8192), Fx(25600)),
    (Fx(12288), Fx(16384)),
    (Fx(2048), Fx(26624)),
    (Fx(16384), Fx(15360)),
];
const START_BOOST_LEVELS: [Fx; 5] = [Fx(3483), Fx(3604), Fx(3707), Fx(3789), Fx(3850)];
const START_BOOST_TICKS: [u16; 5] = [8, 15, 30, 50, 100];
const BURN_OUT_LEVEL: Fx = Fx(3893);
/// The body swings three times in a burn-out. How long a swing takes is not known.
pub(super) const SWING_TICKS: u16 = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Boost {
    Pad,
    Mushroom,
    MiniTurbo,
    Respawn,
    /// From 0, the shortest, to 4.
    Start(usize),
}

/// How a kart leaves the grid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Launch {
    #[default]
    Plain,
    Boost(usize),
    BurnOut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Pedals {
    Neither,
    Accelerator,
    Brake,
    Both,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct Engine {
    pub(crate) goal: Fx,
    pub(crate) limit: Fx,
    /// The kart's pace as a share of the limit.
    pub(crate) ratio: Fx,
    /// What the surface leaves of the top speed.
    pub(crate) terrain: Fx,
    pub(crate) slope: Fx,
    /// What a wall leaves of the limit, for one tick.
    pub(crate) hit_cap: Fx,
    pub(crate) pedals: Pedals,
    pub(crate) is_coasting: bool,
    pub(crate) boost_ticks: u16,
    /// The boost ignores the surface and the slope.
    is_full_boost: bool,
    /// The limit from a jump pad to the next floor.
    pub(crate) jump_limit: Option<Fx>,
    /// How hard it has been revved in the countdown.
    revs: Fx,
    pub(crate) launch: Launch,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            goal: Fx::ZERO,
            limit: FASTEST,
            ratio: Fx::ZERO,
            terrain: Fx::ONE,
            slope: Fx::ONE,
            hit_cap: Fx::ONE,
            pedals: Pedals::Neither,
            is_coasting: false,
            boost_ticks: 0,
            is_full_boost: false,
            jump_limit: None,
            revs: Fx::ZERO,
            launch: Launch::Plain,
        }
    }
}

impl Kart {
    /// Whether a boost of any kind is running.
    pub fn is_boosting(&self) -> bool {
        self.engine.boost_ticks > 0
    }

    /// How hard it has been revved in the countdown, from 0 to 1.
    pub fn revs(&self) -> Fx {
        self.engine.revs
    }

    pub(super) fn set_speed_goal(&mut self) {
        let (top, is_boosting, engine) = (self.tuning.top, self.is_boosting(), &mut self.engine);
        engine.goal = (top * engine.terrain) * (engine.slope * self.slipstream.draft);
        if let Some(limit) = engine.jump_limit {
            (engine.goal, engine.terrain) = (limit, Fx::ONE);
        }
        if is_boosting {
            if engine.is_full_boost {
                (engine.goal, engine.terrain) = (top, Fx::ONE);
            }
            engine.goal *= BOOST_GAIN;
            let has_minimum = matches!(self.floor, Surface::MinimumSpeedBoostPad | Surface::Loop);
            if has_minimum && engine.goal < LOOP_SPEED {
                (engine.goal, engine.terrain) = (LOOP_SPEED, Fx::ONE);
            }
        }
    }

    pub(super) fn ease_limit(&mut self) {
        let engine = &mut self.engine;
        engine.limit = engine.goal.max(engine.limit * LIMIT_DECAY);
        engine.ratio = self.pace / engine.limit;
        if engine.ratio > Fx::ONE {
            (engine.ratio, self.pace) = (Fx::ONE, engine.limit);
        }
    }

    pub(super) fn read_pedals(&mut self) {
        let held = self.pad.held;
        self.engine.is_coasting = false;
        self.engine.pedals =
            match (held.contains(Buttons::ACCELERATE), held.contains(Buttons::BRAKE)) {
                (true, true) if !self.is_boosting() => Pedals::Both,
                (true, _) => Pedals::Accelerator,
                (false, true) => Pedals::Brake,
                (false, false) => Pedals::Neither,
            };
    }

    pub(super) fn accelerate(&mut self) {
        let was_boosting = self.is_boosting();
        let acceleration = if was_boosting { self.spend_boost() } else { self.acceleration() };
        if self.engine.jump_limit.is_some() {
            self.speed += Fx::ONE;
        } else if self.touching.floor {
            match self.engine.pedals {
                Pedals::Both => self.speed *= BOTH_PEDALS_DRAG,
                Pedals::Neither if !was_boosting => self.engine.is_coasting = true,
                _ => self.speed += acceleration,
            }
        }
    }

    fn spend_boost(&mut self) -> Fx {
        self.engine.boost_ticks -= 1;
        if self.is_boosting() {
            return Fx::ONE;
        }
        self.end_boost();
        if self.drift.is_on { self.tuning.drift_acceleration } else { self.tuning.acceleration }
    }

    fn acceleration(&self) -> Fx {
        let (tuning, ratio) = (&self.tuning, self.engine.ratio);
        if self.engine.pedals == Pedals::Brake {
            BRAKING
        } else if self.drift.is_on {
            tuning.drift_acceleration
        } else if self.speed.is_negative() {
            tuning.acceleration + (-self.speed).mul_round(REVERSE_RECOVERY)
        } else if ratio < Fx::HALF {
            tuning.acceleration
        } else if ratio > tuning.acceleration_switch {
            tuning.late_acceleration
        } else {
            let fall = tuning.acceleration - tuning.late_acceleration;
            tuning.acceleration
                - fall / (tuning.acceleration_switch - Fx::HALF) * (ratio - Fx::HALF)
        }
    }

    pub(crate) fn boost(&mut self, boost: Boost) {
        if self.is_damaged() || self.fall().is_some() {
            return;
        }
        let (ticks, is_full) = match boost {
            Boost::Pad => (60, true),
            Boost::Mushroom => (90, true),
            Boost::MiniTurbo => (self.tuning.mini_turbo, false),
            Boost::Respawn => (10, false),
            Boost::Start(number) => (START_BOOST_TICKS[number], true),
        };
        if !self.is_boosting() {
            self.cues |= Cues::BOOST;
        }
        self.engine.boost_ticks = self.engine.boost_ticks.max(ticks);
        self.engine.is_full_boost |= is_full;
    }

    pub(super) fn end_boost(&mut self) {
        (self.engine.boost_ticks, self.engine.is_full_boost) = (0, false);
    }

    pub(super) fn jump(&mut self, strength: u16) {
        let (lift, limit) = JUMP_PADS[usize::from(strength).min(JUMP_PADS.len() - 1)];
        (self.vertical_speed, self.engine.jump_limit) = (lift, Some(limit));
        self.cues |= Cues::JUMP;
    }

    /// One tick of the countdown.
    pub(crate) fn rev(&mut self) {
        let revs = self.engine.revs;
        self.engine.revs = match self.pad.held.contains(Buttons::ACCELERATE) {
            true => (revs + Fx(82) - Fx(74) * revs).min(Fx::ONE),
            false => revs * Fx(3932),
        };
    }

    pub(crate) fn judge_revs(&mut self) {
        let revs = self.engine.revs;
        let earned = START_BOOST_LEVELS.iter().rposition(|&level| revs >= level);
        self.engine.launch = match earned.filter(|_| self.pad.held.contains(Buttons::ACCELERATE)) {
            Some(_) if revs >= BURN_OUT_LEVEL => Launch::BurnOut,
            Some(number) => Launch::Boost(number),
            None => Launch::Plain,
        };
    }

    pub(crate) fn leave_grid(&mut self) {
        match self.engine.launch {
            Launch::Boost(number) => self.boost(Boost::Start(number)),
            Launch::BurnOut if self.condition == Condition::Driving => {
                self.condition = Condition::BurningOut { ticks_left: 3 * SWING_TICKS };
                self.pad.held = Buttons::empty();
            }
            _ => {}
        }
    }
}
