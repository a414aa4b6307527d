//! Boxes around geometry.

use glam::{Affine3A, BVec3, Vec3};

/// A box whose sides follow the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds the finite ones of some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite
            .map(|point| Self { min: point, max: point })
            .reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The distance from its middle to a corner.
    pub fn radius(self) -> f32 {
        self.min.distance(self.max) / 2.0
    }

    /// Where `transform` takes its corners.
    pub fn corners(self, transform: Affine3A) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let is_high = BVec3::from([1, 2, 4].map(|axis| corner & axis != 0));
            transform.transform_point3(Vec3::select(is_high, self.max, self.min))
        })
    }
}
