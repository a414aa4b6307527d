//! How one kart, with one driver, drives in one class.

use cartwheel_mkds::tables::{CharacterPhysics, KartPhysics};

use crate::math::Fx;

/// An engine class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    /// 70% of the top speed.
    Cc50,
    /// 85% of it.
    Cc100,
    /// All of it.
    Cc150,
}

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Tuning {
    pub(crate) radius: Fx,
    pub(crate) contact_lift: Fx,
    pub(crate) weight: Fx,
    pub(crate) mini_turbo: u16,
    pub(crate) top: Fx,
    pub(crate) acceleration: Fx,
    pub(crate) late_acceleration: Fx,
    pub(crate) acceleration_switch: Fx,
    pub(crate) drift_acceleration: Fx,
    pub(crate) coast: Fx,
    pub(crate) turn: i32,
    pub(crate) drift_turn: i32,
    pub(crate) slip_return: i32,
    pub(crate) grip: [Fx; 12],
    pub(crate) speed_factor: [Fx; 12],
}

impl Tuning {
    pub(crate) fn new(kart: &KartPhysics, character: &CharacterPhysics, class: Class) -> Self {
        let (share, drift_handicap) = match class {
            Class::Cc50 => (Fx(2867), 40),
            Class::Cc100 => (Fx(3482), 20),
            Class::Cc150 => (Fx::ONE, 0),
        };
        let off_road = Fx::from(character.off_road_multiplier);
        let factor =
            |factor: Fx| if factor < Fx::ONE { factor.mul_round(off_road) } else { factor };
        Self {
            radius: kart.radius.into(),
            contact_lift: kart.contact_lift.into(),
            weight: Fx::from(kart.weight) + character.weight.into(),
            mini_turbo: kart.mini_turbo.try_into().unwrap_or(0),
            top: Fx::from(kart.top_speed) * share,
            acceleration: kart.acceleration.into(),
            late_acceleration: kart.late_acceleration.into(),
            acceleration_switch: kart.acceleration_switch.into(),
            drift_acceleration: kart.drift_acceleration.into(),
            coast: kart.coast.into(),
            turn: kart.turn.into(),
            drift_turn: i32::from(kart.drift_turn) - drift_handicap,
            slip_return: kart.slip_return.max(0).into(),
            grip: kart.grip.map(Fx::from),
            speed_factor: kart.speed_factor.map(|stored| factor(stored.into())),
        }
    }

    /// A CPU hardly slides, whatever the surface.
    pub(crate) fn give_cpu_grip(&mut self) {
        let road = self.grip[0];
        self.grip[1..].iter_mut().for_each(|grip| *grip = grip.times(4).min(road));
    }
}
