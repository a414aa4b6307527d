//! Rotations as matrices.

use std::ops::Mul;

use super::{ONE, Quaternion, Vector, ratio, times};

/// A rotation, in which 4096 is one. It acts on column vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Matrix {
    /// Its rows.
    pub rows: [Vector; 3],
}

impl Matrix {
    /// No rotation.
    pub const IDENTITY: Self =
        Self { rows: [Vector::new(ONE, 0, 0), Vector::down(ONE), Vector::FORWARD] };

    pub(crate) fn new(rows: [[i32; 3]; 3]) -> Self {
        Self { rows: rows.map(Vector::from) }
    }

    /// The rotation by a quaternion's conjugate, which is how animation keys are meant.
    pub(crate) fn from_key(key: Quaternion) -> Self {
        let square = |parts: Quaternion| {
            parts.iter().fold(0_i32, |sum, part| sum.wrapping_add(part.wrapping_mul(*part))) / ONE
        };
        let [x, y, z, w] = key;
        let mut parts = [x.wrapping_neg(), y.wrapping_neg(), z.wrapping_neg(), w];
        let length = square(parts);
        if length != ONE {
            parts = parts.map(|part| ratio(part, ONE, length));
        }
        let scale = ratio(ONE, ONE, square(parts));
        let [x, y, z, w] = parts;
        let twice = |a, b| 2 * times(a, times(b, scale));
        let [xx, xy, xz, yy, yz, zz] =
            [twice(x, x), twice(x, y), twice(x, z), twice(y, y), twice(y, z), twice(z, z)];
        let [wx, wy, wz] = [x, y, z].map(|part| twice(w, part));
        Self::new([
            [ONE - yy - zz, xy - wz, xz + wy],
            [xy + wz, ONE - xx - zz, yz - wx],
            [xz - wy, yz + wx, ONE - xx - yy],
        ])
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new([0, 1, 2].map(|column| self.rows.map(|row| row[column])))
    }

    /// Made square and of unit size again, about its second row.
    pub(crate) fn orthonormalized(self) -> Self {
        let [first, second, _] = self.rows;
        let third = first.cross(second);
        Self { rows: [second.cross(third), second, third].map(Vector::normalized) }
    }
}

impl Mul<Vector> for Matrix {
    type Output = Vector;

    fn mul(self, vector: Vector) -> Vector {
        self.rows.map(|row| (row.dot_exact(vector) >> 12) as i32).into()
    }
}

impl Mul for Matrix {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let columns = other.transposed();
        Self { rows: self.rows.map(|row| columns * row) }
    }
}
