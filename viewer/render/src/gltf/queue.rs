//! Poses as batches, in the order in which they must be drawn.

use glam::{Affine3A, Vec3};

use super::Pose;
use super::pose::Piece;
use crate::{Batch, Blend, Camera, Cull, Depth, DrawList, Light, Style};

/// The sky counts as this many times farther than it is. So it looks as if it were drawn first
/// and hides only itself, yet what covers it is never shaded twice.
const SKY_DISTANCE: f32 = 65_536.0;

/// The way that the stand-in light shines, as the camera sees it: from over its left shoulder.
const SHOULDER_LIGHT: Vec3 = Vec3::new(0.36, -0.48, -0.8);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    Solid,
    SolidSky,
    Decal,
    TranslucentSky,
    Translucent,
}

#[derive(Debug)]
struct Entry<'a> {
    pass: Pass,
    /// Within a pass, the farthest is drawn first.
    distance: f32,
    batch: Batch<'a>,
}

/// Gathers the poses of one frame: solid batches first, then translucent ones from the back.
#[derive(Debug)]
pub struct Queue<'a> {
    view: Affine3A,
    /// From the camera's space to the world's.
    eye: Affine3A,
    entries: Vec<Entry<'a>>,
}

impl<'a> Queue<'a> {
    /// An empty queue for what `camera` will see.
    pub fn new(camera: &Camera) -> Self {
        Self { view: camera.view, eye: camera.view.inverse(), entries: Vec::new() }
    }

    /// Adds a pose, with `transform` leading from the model's space to the world's. Only vertices
    /// that a skin bends are copied.
    pub fn add(&mut self, pose: &Pose<'a>, transform: Affine3A) {
        let mut pieces = pose.pieces(transform, Some(self.eye.matrix3)).into_iter().peekable();
        while let Some(first) = pieces.next() {
            let (node, start) = (first.node, self.entries.len());
            self.push(pose, first);
            while let Some(piece) = pieces.next_if(|piece| piece.node == node) {
                self.push(pose, piece);
            }
            keep_authored_order(&mut self.entries[start..]);
        }
    }

    /// Puts the batches after those that a list has. A list with no light is given one, so that
    /// lit materials show.
    pub fn append_to(mut self, list: &mut DrawList<'a>) {
        if list.lights.is_empty() {
            let direction = self.eye.transform_vector3(SHOULDER_LIGHT).normalize_or_zero();
            list.lights.push(Light { direction, color: Vec3::ONE });
        }
        self.entries.sort_by(|a, b| a.pass.cmp(&b.pass).then(b.distance.total_cmp(&a.distance)));
        list.batches.extend(self.entries.into_iter().map(|entry| entry.batch));
    }

    fn push(&mut self, pose: &Pose<'a>, piece: Piece<'a>) {
        let style = style(pose, &piece);
        let is_solid = matches!(style.blend, Blend::Opaque | Blend::Cutout);
        let pass = match (is_solid, piece.is_sky) {
            (true, _) if style.depth == Depth::Equal => Pass::Decal,
            (true, false) => Pass::Solid,
            (true, true) => Pass::SolidSky,
            (false, true) => Pass::TranslucentSky,
            (false, false) => Pass::Translucent,
        };
        // By its far end, a lake comes before the small things that stand in front of it.
        let distance = piece.bounds.filter(|_| !is_solid).map_or(0.0, |bounds| {
            let corners = bounds.corners(self.view * piece.transform);
            corners.into_iter().map(|corner| -corner.z).fold(f32::MIN, f32::max)
        });
        let Piece { primitive, vertices, bounds, transform, .. } = piece;
        let is_wireframe = pose.wireframe || pose.model.materials[primitive.material].is_wireframe;
        let batch = if primitive.is_lines || is_wireframe {
            Batch::lines(vertices, primitive.edges(), 1.0)
        } else {
            Batch::triangles(vertices, &primitive.indices[..])
        };
        self.entries.push(Entry {
            pass,
            distance,
            batch: Batch { transform, bounds, style, ..batch },
        });
    }
}

fn style(pose: &Pose, piece: &Piece) -> Style {
    let mut style = pose.style(piece.primitive.material);
    style.tint *= pose.tint;
    if pose.tint.w < 1.0 && matches!(style.blend, Blend::Opaque | Blend::Cutout) {
        style.blend = Blend::Alpha;
    }
    if piece.is_mirrored && style.cull == Cull::Back {
        style.cull = Cull::Front;
    }
    if piece.is_sky {
        style.depth_bias = 1.0 - SKY_DISTANCE;
    }
    style.reflectance = style.reflectance.filter(|_| piece.primitive.has_normals);
    style
}

/// The DS draws a model's translucent shapes as its author ordered them, and layers depend on it.
fn keep_authored_order(mesh: &mut [Entry]) {
    let is_layer = |entry: &Entry| matches!(entry.batch.style.blend, Blend::Ds { .. });
    let farthest =
        mesh.iter().filter(|it| is_layer(it)).map(|it| it.distance).fold(f32::MIN, f32::max);
    mesh.iter_mut().filter(|it| is_layer(it)).for_each(|entry| entry.distance = farthest);
}
