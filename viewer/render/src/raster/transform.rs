//! From a batch's vertices to triangles on the screen.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::clip::{ClipVertex, Volume};
use super::triangle::{Corner, Run, Triangle};
use crate::{Batch, Bounds, Cull, DrawList, Lens, Light, Space, Style, Topology, UvSource, Vertex};

/// The nearest that a perspective camera can see, whatever it asks for.
const NEAREST: f32 = 1e-6;
const WIDEST_LINE: f32 = 256.0;
/// Whole triangles, and whole lines too.
const RUN_INDICES: usize = 6 * 64;

/// A vertex, and the planes that it is outside.
type Placed = (ClipVertex, u8);

struct Stage<'a> {
    /// Those that the batch answers, in the camera's space.
    lights: Vec<Light>,
    batch: &'a Batch<'a>,
    half_size: Vec2,
    /// To the camera's space or, for the screen, to pixels.
    matrix: Affine3A,
    normal_matrix: Mat3A,
    /// What x and y are multiplied by to run from −w to w.
    zoom: Vec2,
    has_perspective: bool,
    volume: Volume,
    scissor: [usize; 4],
}

/// A batch's triangles, in runs that are worked out in parallel.
pub(super) fn triangles(list: &DrawList, batch: &Batch, size: [usize; 2]) -> Vec<Run> {
    let stage = Stage::new(list, batch, size);
    if batch.bounds.is_some_and(|bounds| stage.misses(bounds)) {
        return Vec::new();
    }
    let vertices = batch.vertices.par_iter().with_min_len(RUN_INDICES).map(|vertex| {
        let vertex = stage.vertex(vertex);
        vertex.is_finite().then(|| (vertex, stage.volume.outside(&vertex)))
    });
    let vertices: Vec<_> = vertices.collect();
    let vertex = |index: u32| vertices.get(index as usize).copied().flatten();
    let runs = batch.indices.par_chunks(RUN_INDICES).map(|indices| {
        Run::new(match batch.topology {
            Topology::Triangles => stage.faces(indices, vertex),
            Topology::Lines { width } => stage.lines(indices, vertex, width),
        })
    });
    runs.collect()
}

fn lights(list: &DrawList, style: &Style) -> Vec<Light> {
    if style.reflectance.is_none() {
        return Vec::new();
    }
    let is_on =
        |index: usize| style.lights.checked_shr(index as u32).is_none_or(|bits| bits & 1 == 1);
    let has_any = (0..list.lights.len()).any(is_on);
    let lights = list.lights.iter().enumerate();
    let answered = lights.filter(|&(index, _)| if has_any { is_on(index) } else { index == 0 });
    let turned = |light: &Light| list.camera.view.transform_vector3(light.direction);
    answered.map(|(_, light)| Light { direction: turned(light), ..*light }).collect()
}

/// A line as a quad. It is widened along the axis that it runs across, so that a line of width 1
/// has exactly one pixel in each column or row.
fn ribbon([from, to]: [Corner; 2], width: f32) -> [Corner; 4] {
    let run = (to.position - from.position).abs();
    let side = if run.x >= run.y { Vec2::Y } else { Vec2::X } * width.clamp(0.0, WIDEST_LINE) / 2.0;
    [(from, -side), (to, -side), (to, side), (from, side)]
        .map(|(end, side)| Corner { position: end.position + side, ..end })
}

impl<'a> Stage<'a> {
    fn new(list: &'a DrawList<'a>, batch: &'a Batch<'a>, size: [usize; 2]) -> Self {
        let camera = &list.camera;
        let half_size = Vec2::from(size.map(|side| side as f32)) / 2.0;
        let (half_height, has_perspective) = match camera.lens {
            Lens::Perspective { field_of_view } => ((field_of_view / 2.0).tan(), true),
            Lens::Orthographic { height } => (height / 2.0, false),
        };
        let matrix = if batch.space == Space::World {
            camera.view * batch.transform
        } else {
            batch.transform
        };
        let near = if has_perspective { camera.near.max(NEAREST) } else { camera.near };
        let [left, top, right, bottom] =
            batch.scissor.unwrap_or([0, 0, u32::MAX, u32::MAX]).map(|edge| edge as usize);
        let mut stage = Self {
            lights: lights(list, &batch.style),
            batch,
            half_size,
            matrix,
            normal_matrix: matrix.matrix3.inverse().transpose(),
            zoom: Vec2::new(half_size.y / half_size.x, 1.0) / half_height,
            has_perspective,
            volume: Volume { near, far: camera.far },
            scissor: [left, top, right.min(size[0]), bottom.min(size[1])],
        };
        if batch.space == Space::Screen {
            let centered = Affine3A::from_scale(Vec3::new(1.0, -1.0, 0.0))
                * Affine3A::from_translation(-half_size.extend(0.0));
            (stage.matrix, stage.zoom, stage.has_perspective) =
                (centered * matrix, half_size.recip(), false);
            stage.volume = Volume { near: -1.0, far: 1.0 };
        }
        stage
    }

    fn project(&self, place: Vec3) -> Vec4 {
        let w = if self.has_perspective { -place.z } else { 1.0 };
        Vec4::new(place.x * self.zoom.x, place.y * self.zoom.y, -place.z, w)
    }

    /// Whether nothing inside a box can touch the picture.
    fn misses(&self, bounds: Bounds) -> bool {
        let overhang = match self.batch.topology {
            Topology::Triangles => 0.0,
            Topology::Lines { width } => width,
        };
        let reach = 1.0 + overhang / self.half_size;
        let beyond = bounds.corners(self.matrix).map(|corner| {
            let position = self.project(corner);
            let side = reach * position.w;
            let (high, low) = (side.extend(self.volume.far), (-side).extend(self.volume.near));
            position.xyz().cmpgt(high).bitmask() << 3 | position.xyz().cmplt(low).bitmask()
        });
        beyond.into_iter().fold(u32::MAX, |all, planes| all & planes) != 0
    }

    fn vertex(&self, vertex: &Vertex) -> ClipVertex {
        let style = &self.batch.style;
        let normal = || (self.normal_matrix * vertex.normal).normalize_or_zero();
        let uv = style.sampler.as_ref().map_or(Vec2::ZERO, |sampler| {
            sampler.transform.transform_point2(match sampler.source {
                UvSource::Vertices => vertex.uv,
                UvSource::Normals => (normal().truncate() * Vec2::new(1.0, -1.0) + 1.0) / 2.0,
            })
        });
        let mut color = vertex.color * style.tint;
        if let Some(reflectance) = style.reflectance {
            let normal = normal();
            let lights = self.lights.iter().map(|light| {
                let facing = (-light.direction.dot(normal)).max(0.0);
                let share = facing + (1.0 - facing) * style.fill_light;
                light.color * (reflectance.ambient + color.xyz() * share)
            });
            color = (reflectance.emission + lights.sum::<Vec3>()).min(Vec3::ONE).extend(color.w);
        }
        ClipVertex {
            position: self.project(self.matrix.transform_point3(vertex.position)),
            uv,
            color,
        }
    }

    fn corner(&self, ClipVertex { position, uv, color }: ClipVertex) -> Corner {
        let inverse_w = position.w.recip();
        let distance = position.z * (1.0 - self.batch.style.depth_bias);
        Corner {
            position: (position.xy() * inverse_w * Vec2::new(1.0, -1.0) + 1.0) * self.half_size,
            // Both of these change evenly across the screen, and rise towards the camera.
            nearness: if self.has_perspective { distance.recip() } else { -distance },
            inverse_w,
            uv: uv * inverse_w,
            color: color * inverse_w,
        }
    }

    fn faces(&self, indices: &[u32], vertex: impl Fn(u32) -> Option<Placed>) -> Vec<Triangle> {
        let (cull, mut triangles) = (self.batch.style.cull, Vec::with_capacity(indices.len() / 3));
        for indices in indices.as_chunks().0 {
            let [Some((a, out_a)), Some((b, out_b)), Some((c, out_c))] = indices.map(&vertex)
            else {
                continue;
            };
            if out_a | out_b | out_c == 0 {
                let corners = [self.corner(a), self.corner(b), self.corner(c)];
                triangles.extend(Triangle::new(corners, cull, self.scissor));
            } else if out_a & out_b & out_c == 0 {
                let inside = self.volume.polygon(&[a, b, c]);
                let corners: Vec<_> = inside.into_iter().map(|it| self.corner(it)).collect();
                self.add_fan(&corners, cull, &mut triangles);
            }
        }
        triangles
    }

    fn lines(
        &self,
        indices: &[u32],
        vertex: impl Fn(u32) -> Option<Placed>,
        width: f32,
    ) -> Vec<Triangle> {
        let mut triangles = Vec::with_capacity(indices.len());
        for indices in indices.as_chunks().0 {
            let [Some((from, out_from)), Some((to, out_to))] = indices.map(&vertex) else {
                continue;
            };
            let ends = if out_from | out_to == 0 {
                Some([from, to])
            } else {
                self.volume.line([from, to])
            };
            let Some([from, to]) = ends else { continue };
            let corners = ribbon([self.corner(from), self.corner(to)], width);
            self.add_fan(&corners, Cull::None, &mut triangles);
        }
        triangles
    }

    fn add_fan(&self, corners: &[Corner], cull: Cull, triangles: &mut Vec<Triangle>) {
        let fan = corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]);
        triangles.extend(fan.filter_map(|corners| Triangle::new(corners, cull, self.scissor)));
    }
}
