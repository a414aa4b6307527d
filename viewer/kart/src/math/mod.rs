//! The game's arithmetic. Its products truncate, where the particle library's round, and every
//! operation wraps as the console's does.

mod angle;
mod rotation;
mod vector;

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Shl, Shr, Sub, SubAssign};

pub use angle::Angle;
pub(crate) use angle::Radians;
use cartwheel_core::{Fx16, Fx32};
pub use rotation::Axes;
pub(crate) use rotation::Quaternion;
pub use vector::Vector;

/// A number with twelve fractional bits. `*` rounds down, and `/` rounds to the nearest and
/// gives zero for a zero divisor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fx(pub i32);

impl Fx {
    /// 0.0.
    pub const ZERO: Self = Self(0);
    /// 0.5.
    pub(crate) const HALF: Self = Self(2048);
    /// 1.0.
    pub const ONE: Self = Self(4096);

    /// A whole number, such as a length in world units.
    pub const fn whole(number: i32) -> Self {
        Self(number << 12)
    }

    pub(crate) const fn wide(self) -> i64 {
        self.0 as i64
    }

    pub(crate) const fn truncated(product: i64) -> Self {
        Self((product >> 12) as i32)
    }

    pub(crate) const fn rounded(product: i64) -> Self {
        Self::truncated(product.wrapping_add(2048))
    }

    pub(crate) const fn mul_round(self, other: Self) -> Self {
        Self::rounded(self.wide() * other.wide())
    }

    pub(crate) const fn times(self, count: i32) -> Self {
        Self(self.0.wrapping_mul(count))
    }

    /// This share of a plain number, such as a rate of turn, rounded down.
    pub(crate) fn of(self, number: i32) -> i32 {
        (self * Self(number)).0
    }

    pub(crate) const fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }

    pub(crate) const fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub(crate) const fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// The square, with 24 fractional bits.
    pub(crate) const fn squared(self) -> i64 {
        self.wide() * self.wide()
    }

    pub(crate) fn sqrt(self) -> Self {
        Self((((self.wide().max(0) << 32).isqrt() + 512) >> 10) as i32)
    }

    /// Closes `share` of the gap to `goal`.
    pub(crate) fn ease(&mut self, goal: Self, share: Self) {
        *self += (goal - *self).mul_round(share);
    }
}

impl From<Fx32> for Fx {
    fn from(value: Fx32) -> Self {
        Self(value.0)
    }
}

impl From<Fx16> for Fx {
    fn from(value: Fx16) -> Self {
        Self(value.0.into())
    }
}

impl From<Fx> for Fx32 {
    fn from(value: Fx) -> Self {
        Self(value.0)
    }
}

impl Add for Fx {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fx {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Fx {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Mul for Fx {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::truncated(self.wide() * other.wide())
    }
}

impl Div for Fx {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let quotient = (self.wide() << 32).checked_div(other.wide()).unwrap_or(0);
        Self((quotient.wrapping_add(1 << 19) >> 20) as i32)
    }
}

impl Shr<u32> for Fx {
    type Output = Self;

    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }
}

impl Shl<u32> for Fx {
    type Output = Self;

    fn shl(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }
}

impl AddAssign for Fx {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fx {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign for Fx {
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}
