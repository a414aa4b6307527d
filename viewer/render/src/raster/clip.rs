//! Cutting polygons and lines to what the camera can see.

use glam::{Vec2, Vec4};

/// How far past the picture's sides a polygon may reach uncut, in half pictures. Most polygons
/// at the edge then need no cutting, and coordinates stay small enough to be exact.
const GUARD: f32 = 3.0;

const PLANES: usize = 6;

/// A vertex before the division by `w`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ClipVertex {
    /// x and y, from −w to w across the picture; the distance along the view; and w.
    pub(super) position: Vec4,
    pub(super) uv: Vec2,
    pub(super) color: Vec4,
}

impl ClipVertex {
    pub(super) fn is_finite(&self) -> bool {
        self.position.is_finite() && self.uv.is_finite() && self.color.is_finite()
    }

    fn towards(self, other: Self, part: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, part),
            uv: self.uv.lerp(other.uv, part),
            color: self.color.lerp(other.color, part),
        }
    }
}

/// The distances between which things are seen.
#[derive(Debug, Clone, Copy)]
pub(super) struct Volume {
    pub(super) near: f32,
    pub(super) far: f32,
}

impl Volume {
    /// How far inside each plane a vertex is.
    fn margins(self, vertex: &ClipVertex) -> [f32; PLANES] {
        let [x, y, distance, w] = vertex.position.to_array();
        let side = GUARD * w;
        [distance - self.near, self.far - distance, side - x, side + x, side - y, side + y]
    }

    /// One bit for each plane that a vertex is outside.
    pub(super) fn outside(self, vertex: &ClipVertex) -> u8 {
        self.margins(vertex)
            .iter()
            .rev()
            .fold(0, |bits, &margin| bits << 1 | u8::from(margin < 0.0))
    }

    /// Where an edge meets a plane. It is worked from the inner end, so that two polygons that
    /// share the edge get the same point and leave no crack.
    fn crossing(self, plane: usize, inner: ClipVertex, outer: ClipVertex) -> ClipVertex {
        let (inside, outside) = (self.margins(&inner)[plane], self.margins(&outer)[plane]);
        inner.towards(outer, inside / (inside - outside))
    }

    /// The part of a convex polygon that is inside.
    pub(super) fn polygon(self, corners: &[ClipVertex]) -> Vec<ClipVertex> {
        (0..PLANES).fold(corners.to_vec(), |corners, plane| {
            let is_inside = |vertex: &ClipVertex| self.margins(vertex)[plane] >= 0.0;
            let mut kept = Vec::with_capacity(corners.len() + 1);
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                match (is_inside(&from), is_inside(&to)) {
                    (true, true) => kept.push(from),
                    (true, false) => kept.extend([from, self.crossing(plane, from, to)]),
                    (false, true) => kept.push(self.crossing(plane, to, from)),
                    (false, false) => {}
                }
            }
            kept
        })
    }

    /// The part of a line that is inside, if any.
    pub(super) fn line(self, ends: [ClipVertex; 2]) -> Option<[ClipVertex; 2]> {
        (0..PLANES).try_fold(ends, |[from, to], plane| {
            match [from, to].map(|end| self.margins(&end)[plane] >= 0.0) {
                [true, true] => Some([from, to]),
                [true, false] => Some([from, self.crossing(plane, from, to)]),
                [false, true] => Some([self.crossing(plane, to, from), to]),
                [false, false] => None,
            }
        })
    }
}
