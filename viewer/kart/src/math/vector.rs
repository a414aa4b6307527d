//! Positions and directions.

use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Shl, Shr, Sub, SubAssign};

use cartwheel_particles::math::Vector as ParticleVector;

use super::Fx;

/// Below this sum of squares a vector has no direction and no length.
const NEGLIGIBLE: i64 = 16;

/// A position, direction or velocity in world units. Y is up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Vector {
    /// To the left of a kart whose yaw is 0.
    pub x: Fx,
    /// Up.
    pub y: Fx,
    /// Ahead of such a kart.
    pub z: Fx,
}

impl Vector {
    /// The origin.
    pub const ZERO: Self = Self::raw(0, 0, 0);
    /// One along x.
    pub(crate) const X: Self = Self::raw(4096, 0, 0);
    /// One along y.
    pub(crate) const Y: Self = Self::raw(0, 4096, 0);
    /// One along z.
    pub(crate) const Z: Self = Self::raw(0, 0, 4096);

    /// A vector from components in which 4096 is 1.
    pub(crate) const fn raw(x: i32, y: i32, z: i32) -> Self {
        Self { x: Fx(x), y: Fx(y), z: Fx(z) }
    }

    /// A vector from whole world units.
    pub const fn whole(x: i32, y: i32, z: i32) -> Self {
        Self { x: Fx::whole(x), y: Fx::whole(y), z: Fx::whole(z) }
    }

    /// Its components.
    pub const fn to_array(self) -> [Fx; 3] {
        [self.x, self.y, self.z]
    }

    pub(crate) fn map(self, change: impl Fn(Fx) -> Fx) -> Self {
        Self { x: change(self.x), y: change(self.y), z: change(self.z) }
    }

    pub(crate) fn zip(self, other: Self, join: impl Fn(Fx, Fx) -> Fx) -> Self {
        Self { x: join(self.x, other.x), y: join(self.y, other.y), z: join(self.z, other.z) }
    }

    pub(crate) const fn with_y(self, y: Fx) -> Self {
        Self { y, ..self }
    }

    pub(crate) const fn horizontal(self) -> Self {
        self.with_y(Fx::ZERO)
    }

    pub(crate) fn raised(self, height: Fx) -> Self {
        self.with_y(self.y + height)
    }

    pub(crate) fn mul_round(self, factor: Fx) -> Self {
        self.map(|component| component.mul_round(factor))
    }

    fn wide_dot(self, other: Self) -> i64 {
        let product = |a: Fx, b: Fx| a.wide() * b.wide();
        let sum = product(self.x, other.x).wrapping_add(product(self.y, other.y));
        sum.wrapping_add(product(self.z, other.z))
    }

    /// The sum of squares, with 24 fractional bits.
    pub(crate) fn squared(self) -> i64 {
        let square = Fx::squared;
        square(self.x).saturating_add(square(self.y)).saturating_add(square(self.z))
    }

    pub(crate) fn dot(self, other: Self) -> Fx {
        Fx::truncated(self.wide_dot(other))
    }

    pub(crate) fn dot_round(self, other: Self) -> Fx {
        Fx::rounded(self.wide_dot(other))
    }

    fn cross_with(self, other: Self, shift: impl Fn(i64) -> Fx) -> Self {
        let (a, b) = (self, other);
        let term = |p: Fx, q: Fx, r: Fx, s: Fx| {
            shift((p.wide() * q.wide()).wrapping_sub(r.wide() * s.wide()))
        };
        Self {
            x: term(a.y, b.z, a.z, b.y),
            y: term(a.z, b.x, a.x, b.z),
            z: term(a.x, b.y, a.y, b.x),
        }
    }

    pub(crate) fn cross(self, other: Self) -> Self {
        self.cross_with(other, Fx::truncated)
    }

    pub(crate) fn cross_round(self, other: Self) -> Self {
        self.cross_with(other, Fx::rounded)
    }

    pub(crate) fn length(self) -> Fx {
        if self.squared() < NEGLIGIBLE { Fx::ZERO } else { Fx(ParticleVector::from(self).length()) }
    }

    pub(crate) fn unit(self) -> Self {
        if self.squared() < NEGLIGIBLE {
            return self;
        }
        ParticleVector::from(self).unit().to_array().map(Fx).into()
    }

    /// Its part along a unit `normal`.
    pub(crate) fn along(self, normal: Self) -> Self {
        normal * normal.dot_round(self)
    }

    /// Its part in the plane of a unit `normal`.
    pub(crate) fn flattened(self, normal: Self) -> Self {
        self - self.along(normal)
    }

    /// Closes `share` of the gap to `goal`.
    pub(crate) fn ease(&mut self, goal: Self, share: Fx) {
        *self += (goal - *self).mul_round(share);
    }
}

impl<T: Into<Fx>> From<[T; 3]> for Vector {
    fn from([x, y, z]: [T; 3]) -> Self {
        Self { x: x.into(), y: y.into(), z: z.into() }
    }
}

impl From<Vector> for ParticleVector {
    fn from(vector: Vector) -> Self {
        Self::new(vector.x.0, vector.y.0, vector.z.0)
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Fx::add)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, Fx::sub)
    }
}

impl Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Fx::neg)
    }
}

impl Mul<Fx> for Vector {
    type Output = Self;

    fn mul(self, factor: Fx) -> Self {
        self.map(|component| component * factor)
    }
}

impl Shr<u32> for Vector {
    type Output = Self;

    fn shr(self, bits: u32) -> Self {
        self.map(|component| component >> bits)
    }
}

impl Shl<u32> for Vector {
    type Output = Self;

    fn shl(self, bits: u32) -> Self {
        self.map(|component| component << bits)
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

impl MulAssign<Fx> for Vector {
    fn mul_assign(&mut self, factor: Fx) {
        *self = *self * factor;
    }
}
