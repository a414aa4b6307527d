//! Boxes, and segments against them.

use cartwheel_reptar::space::Bounds;

use crate::maths::{ONE, Vector, ratio};

/// A box along its owner's axes. Its top is `min.y`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cuboid {
    pub min: Vector,
    pub max: Vector,
}

impl From<Bounds> for Cuboid {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self { min: min.into(), max: max.into() }
    }
}

/// Where a segment enters a box, and how far along it that is. A start inside has a share of 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub share: i32,
    pub point: Vector,
}

impl Cuboid {
    pub(crate) const fn cube(half: i32) -> Self {
        Self { min: Vector::splat(-half), max: Vector::splat(half) }
    }

    pub(crate) fn center(self) -> Vector {
        (self.min + self.max) / 2
    }

    pub(crate) fn size(self) -> Vector {
        self.max - self.min
    }

    /// How far it reaches from the origin along each axis.
    pub(crate) fn reach(self) -> Vector {
        self.min.zip(self.max, |low, high| low.wrapping_abs().max(high.wrapping_abs()))
    }

    /// The larger of its half-width and its half-depth.
    pub(crate) fn half_breadth(self) -> i32 {
        self.size().x.max(self.size().z) / 2
    }

    pub(crate) fn grown(self, by: Vector) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn shifted(self, by: Vector) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.zip(other.min, i32::min), max: self.max.zip(other.max, i32::max) }
    }

    fn spans(self, axis: usize, point: Vector) -> bool {
        (self.min[axis]..=self.max[axis]).contains(&point[axis])
    }

    pub(crate) fn contains(self, point: Vector) -> bool {
        (0..3).all(|axis| self.spans(axis, point))
    }

    /// Its corners. Bits 0, 1 and 2 of an index choose the greater x, y and z.
    pub(crate) fn corners(self) -> [Vector; 8] {
        std::array::from_fn(|index| {
            [0, 1, 2].map(|axis| [self.min, self.max][index >> axis & 1][axis]).into()
        })
    }

    /// Whether both ends of a segment lie beyond the same face.
    pub(crate) fn is_missed_by(self, from: Vector, to: Vector) -> bool {
        let (low, high) = (from.zip(to, i32::min), from.zip(to, i32::max));
        (0..3).any(|axis| high[axis] < self.min[axis] || low[axis] > self.max[axis])
    }

    /// Tests a segment. As in the game, `normal` is left alone by a start inside, and may be
    /// overwritten by a miss.
    pub(crate) fn enter(self, from: Vector, to: Vector, normal: &mut Vector) -> Option<Entry> {
        if self.is_missed_by(from, to) {
            return None;
        }
        let (way, gap) = (to - from, from.clamp(self.min, self.max) - from);
        let outward = |axis: usize| {
            let mut normal = Vector::ZERO;
            normal[axis] = -ONE * gap[axis].signum();
            normal
        };
        let through_face = |axis: usize| {
            let [part, whole] = [gap[axis], way[axis]].map(|it| (it << 12) >> 12);
            let entry = Entry { share: ratio(part, ONE, whole), point: from + way * part / whole };
            let is_on_face = (0..3).all(|other| other == axis || self.spans(other, entry.point));
            (whole != 0 && (0..=ONE).contains(&entry.share) && is_on_face).then_some(entry)
        };
        let mut outside = (0..3).filter(|&axis| gap[axis] != 0);
        let axis = match [outside.next(), outside.next(), outside.next()] {
            [None, ..] => return Some(Entry { share: 0, point: from }),
            [Some(only), None, _] => only,
            [Some(first), Some(second), None] => {
                let lag = (way[first].wrapping_mul(gap[second]))
                    .wrapping_sub(way[second].wrapping_mul(gap[first]));
                let are_alike = (gap[first] > 0) == (gap[second] > 0);
                if (lag <= 0) == are_alike { first } else { second }
            }
            _ => [2, 0, 1].into_iter().find(|&axis| through_face(axis).is_some())?,
        };
        *normal = outward(axis);
        through_face(axis)
    }
}
