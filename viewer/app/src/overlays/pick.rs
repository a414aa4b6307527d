//! Finds the record under a point of the picture.

use cartwheel_render::{Camera, Lens};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Layer;

/// How near the pointer must be to a dot or a line, in the picture's units.
const DOT_REACH: f32 = 10.0;
const LINE_REACH: f32 = 5.0;

/// A camera, and the size of its picture.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Viewport {
    pub(crate) camera: Camera,
    pub(crate) size: Vec2,
}

impl Viewport {
    /// How many of the picture's units a metre covers, at a distance along the view.
    fn scale(&self, distance: f32) -> f32 {
        match self.camera.lens {
            Lens::Perspective { field_of_view } => {
                self.size.y / 2.0 / (field_of_view / 2.0).tan() / distance
            }
            Lens::Orthographic { height } => self.size.y / height,
        }
    }

    fn flatten(&self, seen: Vec3) -> Vec2 {
        self.size / 2.0 + seen.xy() * Vec2::new(1.0, -1.0) * self.scale(-seen.z)
    }

    /// Where a place is in the picture, unless it is behind the camera.
    pub(crate) fn project(&self, place: Vec3) -> Option<Vec2> {
        let seen = self.camera.view.transform_point3(place);
        (-seen.z >= self.camera.near).then(|| self.flatten(seen))
    }

    /// The part of a line that is in front of the camera.
    fn project_line(&self, ends: [Vec3; 2]) -> Option<[Vec2; 2]> {
        let [a, b] = ends.map(|end| self.camera.view.transform_point3(end));
        let ([ahead, behind], limit) = (if a.z < b.z { [a, b] } else { [b, a] }, -self.camera.near);
        let cut = if behind.z > limit { (limit - ahead.z) / (behind.z - ahead.z) } else { 1.0 };
        (ahead.z <= limit).then(|| [ahead, ahead.lerp(behind, cut)].map(|end| self.flatten(end)))
    }

    /// The start of the ray through a point, and its step for each metre along the view.
    fn ray(&self, point: Vec2) -> (Vec3, Vec3) {
        let (eye, offset) =
            (self.camera.view.inverse(), (point - self.size / 2.0) * Vec2::new(1.0, -1.0));
        let [near, far] =
            [1.0, 2.0].map(|distance| (offset / self.scale(distance)).extend(-distance));
        (eye.transform_point3(near * 2.0 - far), eye.transform_vector3(far - near))
    }
}

/// A record under the pointer. The least is the one that the user means.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Hit {
    shape: Shape,
    /// From the pointer or, for a face, from the eye.
    distance: f32,
    pub(crate) record: usize,
}

/// The small comes before the large. What karts pass through comes last, or it would hide the road.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Shape {
    Dot,
    Line,
    Solid,
    Translucent,
}

impl Layer {
    pub(crate) fn pick(&self, viewport: &Viewport, pointer: Vec2) -> Option<Hit> {
        let hit =
            |shape, distance: Option<f32>, record| Some(Hit { shape, distance: distance?, record });
        let dots = self.dots.each().filter_map(|([place], record)| {
            let distance = viewport.project(place)?.distance(pointer);
            hit(Shape::Dot, (distance < DOT_REACH).then_some(distance), record)
        });
        let lines = self.lines.each().filter_map(|(ends, record)| {
            let [from, to] = viewport.project_line(ends)?;
            let along =
                (pointer - from).dot(to - from) / from.distance_squared(to).max(f32::EPSILON);
            let distance = from.lerp(to, along.clamp(0.0, 1.0)).distance(pointer);
            hit(Shape::Line, (distance < LINE_REACH).then_some(distance), record)
        });
        let ray = viewport.ray(pointer);
        let faces = [(Shape::Solid, &self.solid), (Shape::Translucent, &self.translucent)];
        let faces = faces.into_iter().flat_map(|(shape, faces)| {
            faces.each().filter_map(move |(corners, record)| {
                hit(shape, self.crossing(ray, corners), record)
            })
        });
        dots.chain(lines).chain(faces).reduce(|a, b| if b < a { b } else { a })
    }

    /// How far along a ray a triangle is met.
    fn crossing(&self, (start, step): (Vec3, Vec3), corners: [Vec3; 3]) -> Option<f32> {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let distance = normal.dot(a - start) / normal.dot(step);
        let point = start + step * distance;
        let is_inside = [(a, b), (b, c), (c, a)]
            .iter()
            .all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
        let is_seen = !self.is_one_sided || normal.dot(step) < 0.0;
        (is_inside && is_seen && distance > 0.0).then_some(distance)
    }
}
