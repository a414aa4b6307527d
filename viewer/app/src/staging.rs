//! What every 3D picture needs around its subject: colours, a place for the camera, and a floor.

use cartwheel_core::Rgba;
use cartwheel_render::{Batch, Blend, Depth, Vertex};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

const GRID_COLOR: Vec4 = Vec4::new(0.75, 0.8, 0.95, 0.3);

/// A colour as the renderer takes it, with each channel from 0 to 1.
pub(crate) fn tint(color: Rgba) -> Vec4 {
    Vec4::from(color.map(f32::from)) / 255.0
}

/// The nearest place from which a camera that looks down −z sees every point, and how far that is
/// from the nearest of them. `slope` is the view's half width and half height at a distance of 1.
pub(crate) fn eye_that_sees(
    points: impl Iterator<Item = Vec3> + Clone,
    slope: Vec2,
) -> (Vec3, f32) {
    // Each side of the view is a plane, and slides in until it touches a point.
    let reaches = points.clone().map(|point| {
        let widening = slope * point.z;
        (point.xy() + widening, widening - point.xy(), point.z)
    });
    let touched = reaches.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1), a.2.max(b.2)));
    let (high, low, front) = touched.unwrap_or((Vec2::ONE, Vec2::ONE, 0.0));
    let distance = (((high + low) / (2.0 * slope)).max_element() - front).max(1e-3);
    let eye = ((high - low) / 2.0).extend(front + distance);

    // On the axis with room to spare, centre what is seen rather than the planes.
    let seen = points.map(|point| [(point - eye).xy() / (eye.z - point.z); 2]);
    let [least, most] = seen.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
    let room = (slope * eye.z - (high + low) / 2.0).max(Vec2::ZERO);
    let shift = (least.midpoint(most) * distance).clamp(-room, room);
    (eye + shift.extend(0.0), distance)
}

/// A level grid that fades out at `reach` from `center`. Its squares' side is a power of two.
pub(crate) fn ground_grid(center: Vec3, reach: f32) -> Batch<'static> {
    const SQUARES: i32 = 10;
    let side = (reach / SQUARES as f32).log2().ceil().exp2();
    let middle = ((center / side).round() * side).with_y(center.y);
    let vertex = |[x, z]: [i32; 2]| {
        let place = middle + Vec3::new(x as f32, 0.0, z as f32) * side;
        let opacity = (1.0 - place.distance(center) / reach).max(0.0);
        Vertex { color: GRID_COLOR.with_w(GRID_COLOR.w * opacity), ..Vertex::at(place) }
    };
    let squares = (-SQUARES..SQUARES).flat_map(|x| (-SQUARES..SQUARES).map(move |z| (x, z)));
    let ends = squares.flat_map(|(x, z)| [[x, z], [x + 1, z], [x, z], [x, z + 1]]);
    let vertices: Vec<_> = ends.map(vertex).collect();
    let indices: Vec<_> = (0..vertices.len() as u32).collect();
    let mut grid = Batch::lines(vertices, indices, 1.0);
    // It gives way to a floor that lies in it.
    (grid.style.blend, grid.style.depth, grid.style.depth_bias) =
        (Blend::Alpha, Depth::TestOnly, -0.004);
    grid
}
