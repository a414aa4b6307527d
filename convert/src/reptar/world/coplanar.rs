//! Faces that lie on top of others, as pupils do on eyes. The game draws the earlier one last;
//! with a depth buffer it has to stand a little proud instead.

use cartwheel_reptar::face::Face;
use cartwheel_reptar::space::vector;
use glam::Vec3;

/// The height of a layer, and how far apart faces of one plane may be once rounded.
const LAYER: f32 = 1.5;
const HIGHEST_LAYER: u8 = 8;
/// The cosine between the normals of faces in one plane.
const PARALLEL: f32 = 0.995;
/// The later faces that are compared with each. A model has at most 256 vertices.
const COMPARED: usize = 512;

struct Outline {
    normal: Vec3,
    triangles: Vec<[Vec3; 3]>,
    layer: u8,
}

impl Outline {
    /// Whether the middle of one of `other`'s triangles lies on this face.
    fn holds(&self, other: &Self) -> bool {
        other.triangles.iter().map(|[a, b, c]| (a + b + c) / 3.0).any(|point| {
            self.triangles.iter().any(|&[a, b, c]| {
                let is_inside = |(from, to): (Vec3, Vec3)| {
                    (to - from).cross(point - from).dot(self.normal) >= 0.0
                };
                (point - a).dot(self.normal).abs() < LAYER
                    && (b - a).cross(c - a) != Vec3::ZERO
                    && [(a, b), (b, c), (c, a)].into_iter().all(is_inside)
            })
        })
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.normal.dot(other.normal) > PARALLEL && (self.holds(other) || other.holds(self))
    }
}

/// Each face, with the move that lifts it above the later ones that it overlaps.
pub(super) fn lifted(faces: &[Face]) -> impl Iterator<Item = (&Face, Vec3)> {
    let mut later: Vec<Outline> = Vec::new();
    for face in faces.iter().rev() {
        let corners = |triangle: &[usize; 3]| triangle.map(|at| vector(face.corners[at].position));
        let triangles = face.triangles().iter().map(corners).collect();
        let outline = Outline { normal: face.normal(), triangles, layer: 0 };
        let below = later.iter().rev().take(COMPARED).filter(|other| outline.overlaps(other));
        let layer = below.map(|other| other.layer + 1).max().unwrap_or(0).min(HIGHEST_LAYER);
        later.push(Outline { layer, ..outline });
    }
    faces.iter().zip(later.into_iter().rev().map(|it| it.normal * LAYER * f32::from(it.layer)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn earlier_faces_rise_above_what_they_cover_and_neighbours_stay() {
        let square = |x: i16, half: i16| {
            let corners = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
            Face::colored(
                &corners.map(|[across, down]| [x + across * half, down * half, 0]),
                [0; 3],
            )
        };
        let faces = [square(0, 5), square(200, 100), square(0, 20), square(0, 100)];
        // They face a camera that looks along +z.
        let lifts: Vec<f32> = lifted(&faces).map(|(_, lift)| -lift.z).collect();
        assert_eq!(lifts, [3.0, 0.0, 1.5, 0.0]);
    }
}
