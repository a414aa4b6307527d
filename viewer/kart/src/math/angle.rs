//! Angles, and the game's several ways from one unit to another.

use super::{Fx, Vector};

/// An angle of which 65536 is one turn. A yaw of 0 faces +z, and grows to the left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Angle(pub u16);

const TURNS_PER_DEGREE: i64 = 0xB6_0B60_B60B;

impl Angle {
    /// The angle of so many units, either way round.
    pub(crate) const fn of(units: i32) -> Self {
        Self(units as u16)
    }

    pub(crate) fn from_degrees(degrees: Fx) -> Self {
        Self::of(Self::fine_units(degrees).0 >> 12)
    }

    /// Degrees as angle units, with their fraction.
    pub(crate) fn fine_units(degrees: Fx) -> Fx {
        Fx((degrees.wide().wrapping_mul(TURNS_PER_DEGREE).wrapping_add(1 << 31) >> 32) as i32)
    }

    pub(crate) fn yaw_of(direction: Vector) -> Self {
        Self::of((Radians::atan2(direction.x, direction.z).0 * Fx(0x28B_E60D)).0 >> 12)
    }

    pub(crate) fn sin_cos(self) -> (Fx, Fx) {
        let (sin, cos) = cartwheel_particles::math::Angle(self.0).sin_cos();
        (Fx(sin), Fx(cos))
    }

    /// The level direction of this yaw.
    pub(crate) fn direction(self) -> Vector {
        let (sin, cos) = self.sin_cos();
        Vector { x: sin, y: Fx::ZERO, z: cos }
    }

    pub(crate) fn turn(&mut self, units: i32) {
        self.0 = self.0.wrapping_add(units as u16);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Radians(pub(crate) Fx);

/// The nearest integers to 4096·atan(i/128), by Euler's series in 60-bit fractions.
static ARC_TANGENTS: [i16; 129] = {
    let mut table = [0; 129];
    let mut entry: i128 = 0;
    while entry <= 128 {
        let hypotenuse = 128 * 128 + entry * entry;
        let (mut sum, mut term, mut step) = (0, ((128 * entry) << 60) / hypotenuse, 2);
        while term != 0 {
            sum += term;
            term = term * step * entry * entry / ((step + 1) * hypotenuse);
            step += 2;
        }
        table[entry as usize] = ((sum + (1 << 47)) >> 48) as i16;
        entry += 1;
    }
    table
};

impl Radians {
    const HALF_TURN: i32 = 12868;

    pub(crate) fn atan2(y: Fx, x: Fx) -> Self {
        let (rise, run) = (y.abs(), x.abs());
        let look_up = |ratio: Fx| i32::from(ARC_TANGENTS[(ratio.0 >> 5).clamp(0, 128) as usize]);
        let acute = if rise <= run {
            look_up(rise / run)
        } else {
            Self::HALF_TURN / 2 - look_up(run / rise)
        };
        let angle = if x.is_negative() { Self::HALF_TURN - acute } else { acute };
        Self(Fx(if y.is_negative() { -angle } else { angle }))
    }

    /// The unsigned angle between two directions.
    pub(crate) fn between(a: Vector, b: Vector) -> Self {
        Self::atan2(a.cross(b).length(), a.dot(b))
    }

    pub(crate) fn degrees(self) -> Fx {
        Fx(((self.0.wide() * 0x39_4BB8_34C8 + (1 << 31)) >> 32) as i32)
    }

    pub(crate) fn angle_units(self) -> i32 {
        ((self.0.wide() * 0x28BE_60DB_9391 + (1 << 31)) >> 44) as i32
    }
}
