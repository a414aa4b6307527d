//! Vectors of wrapping 32-bit integers.

use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Shr, Sub, SubAssign};

use super::{ONE, times};

/// A place or a direction: x right, y **down** and z forward. A unit vector is 4096 long.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Vector {
    /// To the right.
    pub x: i32,
    /// Down.
    pub y: i32,
    /// Forward.
    pub z: i32,
}

impl Vector {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0, 0);
    pub(crate) const UP: Self = Self::new(0, -ONE, 0);
    pub(crate) const FORWARD: Self = Self::ahead(ONE);

    /// A vector of these parts.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// Its x, y and z.
    pub const fn to_array(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }

    pub(crate) const fn splat(part: i32) -> Self {
        Self::new(part, part, part)
    }

    pub(crate) const fn ahead(z: i32) -> Self {
        Self::new(0, 0, z)
    }

    pub(crate) const fn down(y: i32) -> Self {
        Self::new(0, y, 0)
    }

    pub(crate) const fn with_y(self, y: i32) -> Self {
        Self { y, ..self }
    }

    pub(crate) const fn flat(self) -> Self {
        self.with_y(0)
    }

    /// Its flat part, turned a quarter to the right.
    pub(crate) fn rightwards(self) -> Self {
        Self::new(self.z, 0, self.x.wrapping_neg())
    }

    pub(crate) fn map(self, each: impl Fn(i32) -> i32) -> Self {
        Self::new(each(self.x), each(self.y), each(self.z))
    }

    pub(crate) fn zip(self, other: Self, each: impl Fn(i32, i32) -> i32) -> Self {
        Self::new(each(self.x, other.x), each(self.y, other.y), each(self.z, other.z))
    }

    fn sum(self) -> i32 {
        self.x.wrapping_add(self.y).wrapping_add(self.z)
    }

    pub(crate) fn largest_part(self) -> u32 {
        self.x.unsigned_abs().max(self.y.unsigned_abs()).max(self.z.unsigned_abs())
    }

    /// Each part cut to 16 bits.
    pub(crate) fn shortened(self) -> Self {
        self.map(|part| (part as i16).into())
    }

    /// Times a fraction, rounded towards zero.
    pub(crate) fn times(self, fraction: i32) -> Self {
        self.map(|part| times(part, fraction))
    }

    /// Times a fraction, rounded down.
    pub(crate) fn times_floored(self, fraction: i32) -> Self {
        (self * fraction) >> 12
    }

    /// The dot product with each term rounded towards zero.
    pub(crate) fn dot(self, other: Self) -> i32 {
        self.zip(other, times).sum()
    }

    /// The dot product with each term rounded down.
    pub(crate) fn dot_floored(self, other: Self) -> i32 {
        (self.zip(other, i32::wrapping_mul) >> 12).sum()
    }

    /// The dot product, unscaled.
    pub(crate) fn dot_exact(self, other: Self) -> i64 {
        let term = |axis: usize| i64::from(self[axis]) * i64::from(other[axis]);
        term(0).wrapping_add(term(1)).wrapping_add(term(2))
    }

    pub(crate) fn cross(self, other: Self) -> Self {
        let part = |a: usize, b: usize| {
            self[a].wrapping_mul(other[b]).wrapping_sub(self[b].wrapping_mul(other[a]))
        };
        Self::new(part(1, 2), part(2, 0), part(0, 1)) >> 12
    }

    pub(crate) fn length_squared(self) -> u64 {
        self.dot_exact(self).cast_unsigned()
    }

    /// Whether it is no longer than `limit`.
    pub(crate) fn is_within(self, limit: i32) -> bool {
        self.length_squared() <= u64::from(limit.unsigned_abs()).pow(2)
    }

    /// The length in 16 bits, or 0 if a part does not fit them.
    pub(crate) fn length(self) -> i32 {
        if self.largest_part() > u32::from(u16::MAX) {
            return 0;
        }
        (self.length_squared().isqrt() as i16).into()
    }

    /// The game's rough measure of range across the floor.
    pub(crate) fn range_to(self, other: Self) -> i32 {
        let Self { x, z, .. } = (other - self).map(i32::wrapping_abs);
        x.wrapping_add(z).wrapping_sub(x.min(z) / 2)
    }

    /// The direction of a short vector, by a table of 192 roots. It can be some 20 off 4096 long,
    /// which shows in play.
    pub(crate) fn normalized(self) -> Self {
        let short = self.shortened();
        let square = short.length_squared() as u32;
        if square == 0 {
            return Self::ZERO;
        }
        let zeros = square.leading_zeros() & !1;
        let leading_byte = (square << zeros) >> 24;
        (short * RECIPROCAL_ROOTS[leading_byte as usize - 64]) >> ((31 - zeros) >> 1)
    }

    /// The direction of a vector of any length.
    pub(crate) fn unit(self) -> Self {
        let excess = u32::BITS - (self.largest_part() >> 12).leading_zeros();
        (self >> excess).normalized()
    }

    pub(crate) fn with_length(self, length: i32) -> Self {
        self.normalized().times(length)
    }

    /// The nearest point of a box.
    pub(crate) fn clamp(self, min: Self, max: Self) -> Self {
        self.zip(min, i32::max).zip(max, i32::min)
    }
}

const RECIPROCAL_ROOTS: [i32; 192] = {
    let (mut roots, mut index) = ([0; 192], 0);
    while index < roots.len() {
        roots[index] = ((1 << 30) / (64 + index as i32)).isqrt();
        index += 1;
    }
    roots
};

impl<T: Into<i32>> From<[T; 3]> for Vector {
    fn from([x, y, z]: [T; 3]) -> Self {
        Self::new(x.into(), y.into(), z.into())
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_add)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_sub)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vector {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(i32::wrapping_neg)
    }
}

impl Mul<i32> for Vector {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        self.map(|part| part.wrapping_mul(factor))
    }
}

impl Div<i32> for Vector {
    type Output = Self;

    /// Rounds towards zero, and gives zero for a divisor of zero.
    fn div(self, divisor: i32) -> Self {
        self.map(|part| part.checked_div(divisor).unwrap_or(0))
    }
}

impl Shr<u32> for Vector {
    type Output = Self;

    fn shr(self, bits: u32) -> Self {
        self.map(|part| part >> bits)
    }
}

impl Index<usize> for Vector {
    type Output = i32;

    fn index(&self, axis: usize) -> &i32 {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl IndexMut<usize> for Vector {
    fn index_mut(&mut self, axis: usize) -> &mut i32 {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}
