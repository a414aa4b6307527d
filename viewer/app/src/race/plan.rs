//! A course from above, for the minimap and the picture of the lines driven.

use cartwheel_core::Rgba;
use cartwheel_kart::Race;
use cartwheel_mkds::WORLD_UNITS_PER_MODEL_UNIT;
use cartwheel_mkds::kcl::{Kcl, Surface};
use cartwheel_mkds::nkm::metres;
use cartwheel_render::{Batch, Blend, Bounds, Camera, Depth, DrawList, Lens, Vertex};
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

/// By racer.
pub(super) const COLORS: [Rgba; 8] = [
    [255, 70, 60, 255],
    [70, 140, 255, 255],
    [255, 130, 200, 255],
    [255, 220, 50, 255],
    [175, 110, 255, 255],
    [50, 220, 230, 255],
    [70, 200, 90, 255],
    [255, 145, 30, 255],
];
/// Room around the route, in metres.
const MARGIN: f32 = 18.0;

/// A square of the ground, with −z at the top.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    center: Vec3,
    side: f32,
}

fn corners(triangle: cartwheel_mkds::kcl::Triangle) -> [Vec3; 3] {
    triangle.corners.map(|corner| DVec3::from(corner).as_vec3() / WORLD_UNITS_PER_MODEL_UNIT)
}

impl Plan {
    /// Around the route and `more`, or around the floors if there is no route.
    pub(super) fn around(race: &Race, collision: &Kcl, more: impl Iterator<Item = Vec3>) -> Self {
        let map = race.course().map();
        let route = map
            .cpu_points
            .iter()
            .map(|point| point.position)
            .chain(map.starts.iter().map(|it| it.position));
        let floors = collision
            .triangles()
            .filter(|it| map.cpu_points.is_empty() && it.attribute.surface.is_floor());
        let bounds = Bounds::around(route.map(metres).chain(floors.flat_map(corners)).chain(more));
        let (center, size) =
            bounds.map_or_else(Default::default, |it| (it.center(), it.max - it.min));
        Self { center, side: size.x.max(size.z) + 2.0 * MARGIN }
    }

    /// Where a point is, from 0 to 1 across and down.
    pub(super) fn locate(self, point: Vec3) -> Vec2 {
        (point - self.center).xz() / self.side + 0.5
    }

    /// The collision, in the colours that `paint` gives. Walls are lines.
    pub(super) fn list(
        self,
        collision: &Kcl,
        background: Rgba,
        paint: impl Fn(Surface) -> Option<Vec4>,
    ) -> DrawList<'static> {
        let eye = self.center + Vec3::Y * 4000.0;
        let lens = Lens::Orthographic { height: self.side };
        let mut list =
            DrawList::new(Camera { lens, far: 8000.0, ..Camera::looking_at(eye, self.center) });
        list.background = background;
        let (mut floors, mut walls) = (Vec::new(), Vec::new());
        for triangle in collision.triangles() {
            let surface = triangle.attribute.surface;
            let Some(color) = paint(surface) else { continue };
            let [a, b, c] = corners(triangle).map(|corner| Vertex { color, ..Vertex::at(corner) });
            if surface.is_wall() {
                walls.extend([a, b, b, c, c, a])
            } else {
                floors.extend([a, b, c])
            }
        }
        let indices: Vec<_> = (0..floors.len() as u32).collect();
        list.batches.extend([Batch::triangles(floors, indices), lines(walls, 2.0)]);
        list
    }
}

/// Lines between pairs of vertices, over all that is drawn before them.
fn lines(ends: Vec<Vertex>, width: f32) -> Batch<'static> {
    let indices: Vec<_> = (0..ends.len() as u32).collect();
    let mut batch = Batch::lines(ends, indices, width);
    (batch.style.depth, batch.style.blend) = (Depth::Ignore, Blend::Alpha);
    batch
}

pub(super) fn strokes(
    pairs: impl IntoIterator<Item = [Vec3; 2]>,
    color: Vec4,
    width: f32,
) -> Batch<'static> {
    lines(
        pairs.into_iter().flatten().map(|end| Vertex { color, ..Vertex::at(end) }).collect(),
        width,
    )
}
