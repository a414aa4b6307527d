//! Rotations, as rows and as quaternions.

use std::ops::{Mul, Neg};

use super::{Angle, Fx, Vector};

/// Where a rotation takes x, y and z: the rows of its matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Axes {
    /// A driver's left.
    pub side: Vector,
    /// Up through the roof.
    pub up: Vector,
    /// Ahead.
    pub forward: Vector,
}

impl Default for Axes {
    fn default() -> Self {
        Self { side: Vector::X, up: Vector::Y, forward: Vector::Z }
    }
}

impl From<[Vector; 3]> for Axes {
    fn from([side, up, forward]: [Vector; 3]) -> Self {
        Self { side, up, forward }
    }
}

impl Axes {
    /// The three rows.
    pub const fn rows(self) -> [Vector; 3] {
        [self.side, self.up, self.forward]
    }

    /// A right-handed turn about a unit `axis`.
    pub(crate) fn about(axis: Vector, angle: Angle) -> Self {
        let (sin, cos) = angle.sin_cos();
        let (n, versine) = (axis.to_array(), (Fx::ONE - cos).wide());
        let entry = |i: usize, j: usize| {
            let shared = Fx(((versine * n[i].wide()).wrapping_mul(n[j].wide()) >> 24) as i32);
            match (j + 3 - i) % 3 {
                0 => shared + cos,
                1 => shared + sin * n[3 - i - j],
                _ => shared - sin * n[3 - i - j],
            }
        };
        [0, 1, 2].map(|i| Vector::from([0, 1, 2].map(|j| entry(i, j)))).into()
    }

    /// Turns about x, y and z in that order, as map objects are placed.
    pub(crate) fn from_degrees(degrees: Vector) -> Self {
        let turn = |axis, degrees| Self::about(axis, Angle::from_degrees(degrees));
        turn(Vector::X, degrees.x).then(turn(Vector::Y, degrees.y)).then(turn(Vector::Z, degrees.z))
    }

    /// Takes a local vector into the world.
    pub(crate) fn apply(self, local: Vector) -> Vector {
        let Self { side, up, forward } = self;
        let column =
            |part: fn(Vector) -> Fx| local.dot([part(side), part(up), part(forward)].into());
        Vector { x: column(|row| row.x), y: column(|row| row.y), z: column(|row| row.z) }
    }

    /// Takes a vector of the world into the local space.
    pub(crate) fn measure(self, vector: Vector) -> Vector {
        self.rows().map(|axis| vector.dot(axis)).into()
    }

    /// This rotation, and then `second`.
    pub(crate) fn then(self, second: Self) -> Self {
        self.rows().map(|row| second.apply(row)).into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Quaternion {
    pub(crate) axis: Vector,
    pub(crate) w: Fx,
}

impl Quaternion {
    pub(crate) const IDENTITY: Self = Self { axis: Vector::ZERO, w: Fx::ONE };

    pub(crate) fn about(axis: Vector, angle: Angle) -> Self {
        let (sin, cos) = Angle(angle.0 / 2).sin_cos();
        Self { axis: axis.mul_round(sin), w: cos }
    }

    /// The shortest turn from one direction to another. Opposite directions have none.
    pub(crate) fn between(from: Vector, to: Vector) -> Option<Self> {
        let chord = (from.dot_round(to) + Fx::ONE).times(2).sqrt();
        let turn = || Self { axis: from.cross_round(to).map(|part| part / chord), w: chord >> 1 };
        chord.is_positive().then(turn)
    }

    pub(crate) fn unit(self) -> Self {
        let squared = self.axis.squared().saturating_add(self.w.squared()) as u64;
        if squared < 16 {
            return self;
        }
        let factor = ((1 << 56) / squared * (squared << 2).isqrt()) as i64;
        let scale = |part: Fx| Fx(((factor * part.wide() + (1 << 44)) >> 45) as i32);
        Self { axis: self.axis.map(scale), w: scale(self.w) }
    }

    /// Closes `share` of the gap to `goal`, component by component.
    pub(crate) fn approach(&mut self, goal: Self, share: Fx) {
        self.axis += (goal.axis - self.axis) * share;
        self.w += (goal.w - self.w) * share;
    }

    pub(crate) fn axes(self) -> Axes {
        let (Vector { x, y, z }, w) = (self.axis, self.w);
        let twice = |a: Fx, b: Fx| Fx(((a.wide() * b.wide()) >> 11) as i32);
        let [xx, yy, zz] = [x, y, z].map(|part| twice(part, part));
        let [xy, xz, yz] = [twice(x, y), twice(x, z), twice(y, z)];
        let [wx, wy, wz] = [x, y, z].map(|part| twice(w, part));
        Axes {
            side: [Fx::ONE - yy - zz, xy + wz, xz - wy].into(),
            up: [xy - wz, Fx::ONE - zz - xx, yz + wx].into(),
            forward: [xz + wy, yz - wx, Fx::ONE - xx - yy].into(),
        }
    }
}

impl Neg for Quaternion {
    type Output = Self;

    fn neg(self) -> Self {
        Self { axis: -self.axis, w: -self.w }
    }
}

/// Hamilton's product: the turn on the right comes first.
impl Mul for Quaternion {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (Vector { x, y, z }, w) = (self.axis, self.w);
        let right = [other.axis.x, other.axis.y, other.axis.z, other.w];
        let row = |left: [Fx; 4]| {
            let products = left.iter().zip(right).map(|(a, b)| a.wide() * b.wide());
            Fx::truncated(products.fold(0, i64::wrapping_add))
        };
        let axis = [row([w, -z, y, x]), row([z, w, -x, y]), row([-y, x, w, z])].into();
        Self { axis, w: row([-x, -y, -z, w]) }
    }
}
