//! The console's fixed-point arithmetic. Numbers have twelve fractional bits, and sums wrap.

use std::ops::{Add, AddAssign, Neg, Sub};

use cartwheel_core::{Fx16, Fx32};

/// 1.0.
pub const ONE: i32 = 4096;
const HALF: i64 = 2048;

/// The product of two fixed-point numbers. Halves round up.
pub(crate) const fn multiply(a: i32, b: i32) -> i32 {
    ((a as i64 * b as i64 + HALF) >> 12) as i32
}

/// Integer division towards zero. As on the console, dividing by zero gives the dividend.
pub(crate) const fn divide(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { a.wrapping_div(b) }
}

/// The remainder. As on the console, that of a division by zero is zero.
pub(crate) const fn remainder(a: i32, b: i32) -> i32 {
    if b == 0 { 0 } else { a.wrapping_rem(b) }
}

/// An angle of which 65536 is one turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Angle(pub u16);

impl Angle {
    /// Its sine and cosine from the console's table of 4096, with no interpolation.
    pub fn sin_cos(self) -> (i32, i32) {
        let entry = usize::from(self.0 >> 4);
        (SINES[entry].into(), SINES[(entry + 1024) % 4096].into())
    }
}

/// The table is the nearest integers to 4096·sin, which a series in 60-bit fractions gives.
static SINES: [i16; 4096] = {
    const PI: i128 = 0x3243_F6A8_885A_308D;
    let mut table = [0; 4096];
    let mut entry = 0;
    while entry <= 1024 {
        let x = PI * entry as i128 / 2048;
        let (mut sum, mut term, mut power) = (0, x, 1);
        while term != 0 {
            sum += term;
            term = -((((term * x) >> 60) * x) >> 60) / ((power + 1) * (power + 2));
            power += 2;
        }
        let sine = ((sum + (1 << 47)) >> 48) as i16;
        (table[entry], table[2048 - entry]) = (sine, sine);
        (table[2048 + entry], table[(4096 - entry) % 4096]) = (-sine, -sine);
        entry += 1;
    }
    table
};

/// A fixed-point position, direction or speed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Vector {
    /// To the right.
    pub x: i32,
    /// Up.
    pub y: i32,
    /// Towards the viewer.
    pub z: i32,
}

/// Three rows that act on row vectors.
pub type Matrix = [Vector; 3];

impl Vector {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0, 0);
    /// One along x.
    pub const X: Self = Self::new(ONE, 0, 0);
    /// One along y.
    pub const Y: Self = Self::new(0, ONE, 0);
    /// One along z.
    pub const Z: Self = Self::new(0, 0, ONE);

    /// A vector from raw components.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// Its raw components.
    pub const fn to_array(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }

    /// Changes x, y and z, in that order.
    #[must_use]
    pub(crate) fn map(self, mut change: impl FnMut(i32) -> i32) -> Self {
        Self::new(change(self.x), change(self.y), change(self.z))
    }

    /// Each component times `factor`, rounded to the nearest.
    #[must_use]
    pub fn scaled(self, factor: i32) -> Self {
        self.map(|component| multiply(component, factor))
    }

    /// The three products, summed in 64 bits.
    fn wide_dot(self, other: Self) -> i64 {
        let product = |a: i32, b: i32| i64::from(a) * i64::from(b);
        let sum = product(self.x, other.x).wrapping_add(product(self.y, other.y));
        sum.wrapping_add(product(self.z, other.z))
    }

    /// The dot product, rounded once.
    pub(crate) fn dot(self, other: Self) -> i32 {
        (self.wide_dot(other).wrapping_add(HALF) >> 12) as i32
    }

    fn cross_with(self, other: Self, component: impl Fn([i32; 4]) -> i32) -> Self {
        let (a, b) = (self, other);
        [[a.y, b.z, a.z, b.y], [a.z, b.x, a.x, b.z], [a.x, b.y, a.y, b.x]].map(component).into()
    }

    /// The cross product, rounded once.
    #[must_use]
    pub(crate) fn cross(self, other: Self) -> Self {
        self.cross_with(other, |factors| {
            let [a, b, c, d] = factors.map(i64::from);
            ((a * b).wrapping_sub(c * d).wrapping_add(HALF) >> 12) as i32
        })
    }

    /// The cross product of 16-bit vectors, in which each product is rounded by itself.
    #[must_use]
    pub(crate) fn short_cross(self, other: Self) -> Self {
        self.cross_with(other, |[a, b, c, d]| {
            (multiply(a, b).wrapping_sub(multiply(c, d)) as i16).into()
        })
    }

    /// Its direction, through the console's divider and square root. Both truncate, so a tiny or
    /// a huge vector does not come out at length 1.
    #[must_use]
    pub fn unit(self) -> Self {
        let squared = self.wide_dot(self) as u64;
        let inverse = (1_u64 << 56).checked_div(squared).unwrap_or(0);
        let factor = (inverse * (squared << 2).isqrt()) as i64;
        self.map(|component| ((factor * i64::from(component) + (1 << 44)) >> 45) as i32)
    }

    /// Its length, to the nearest.
    pub fn length(self) -> i32 {
        ((((self.wide_dot(self) as u64) << 2).isqrt() + 1) >> 1) as i32
    }

    /// This row vector times a matrix. The result is rounded down.
    #[must_use]
    pub(crate) fn through(self, [a, b, c]: Matrix) -> Self {
        let columns = [[a.x, b.x, c.x], [a.y, b.y, c.y], [a.z, b.z, c.z]];
        columns.map(|column| (self.wide_dot(column.into()) >> 12) as i32).into()
    }
}

/// The matrix that applies `first`, then `second`.
pub(crate) fn product(first: Matrix, second: Matrix) -> Matrix {
    first.map(|row| row.through(second))
}

/// A turn about y.
pub(crate) fn turn_about_y(angle: Angle) -> Matrix {
    let (sin, cos) = angle.sin_cos();
    [Vector::new(cos, 0, -sin), Vector::Y, Vector::new(sin, 0, cos)]
}

impl From<[i32; 3]> for Vector {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<[Fx32; 3]> for Vector {
    fn from(components: [Fx32; 3]) -> Self {
        components.map(|component| component.0).into()
    }
}

impl From<[Fx16; 3]> for Vector {
    fn from(components: [Fx16; 3]) -> Self {
        components.map(Fx32::from).into()
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(
            self.x.wrapping_add(other.x),
            self.y.wrapping_add(other.y),
            self.z.wrapping_add(other.z),
        )
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(i32::wrapping_neg)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sine_table_has_its_known_checksum() {
        let pairs = (0..4096).map(|entry| Angle(entry << 4).sin_cos());
        let bytes: Vec<u8> =
            pairs.flat_map(<[i32; 2]>::from).flat_map(|v| (v as i16).to_le_bytes()).collect();
        assert_eq!(crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&bytes), 0xEE06_7D57);
        assert_eq!(
            [0, 1, 2, 3, 256, 512, 1023].map(|entry| SINES[entry]),
            [0, 6, 13, 19, 1567, 2896, 4096]
        );
    }

    #[test]
    fn halves_round_up_and_zero_divides() {
        assert_eq!([multiply(1, 2048), multiply(-1, 2048)], [1, 0]);
        assert_eq!([divide(-7, 2), divide(65535, 0), remainder(7, 0)], [-3, 65535, 0]);
    }

    #[test]
    fn normalising_gives_every_recorded_result() {
        let rows = include_str!("../tests/vectors/unit.csv").lines().skip(1);
        let rows: Vec<Vec<i32>> =
            rows.map(|row| row.split(',').map(|n| n.parse().unwrap()).collect()).collect();
        assert_eq!(rows.len(), 170);
        for row in rows {
            assert_eq!(Vector::new(row[0], row[1], row[2]).unit().to_array(), row[3..], "{row:?}");
        }
        assert_eq!(Vector::new(i32::MIN, i32::MIN, i32::MIN).unit(), Vector::ZERO);
    }
}
