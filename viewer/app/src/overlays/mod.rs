//! What a course or a level has besides what is drawn: collision, routes, triggers and the like.
//!
//! Each [`Layer`] is made from the library's JSON, in the glTF files' metres. It draws itself over
//! a scene, and tells which record lies under a point of the picture.

pub(crate) mod course;
pub(crate) mod level;
mod pick;
mod shapes;

use std::fmt;
use std::sync::Arc;

use cartwheel_core::Rgba;
use cartwheel_render::gltf::face_shade;
use cartwheel_render::{Batch, Blend, Bounds, Camera, Cull, Depth, DrawList, Lens, Vertex};
use glam::{Vec3, Vec4};
use serde::Serialize;
use serde_json::Value;

pub(crate) use self::pick::{Hit, Viewport};
use crate::staging::tint;

/// The part of its distance by which an overlay is brought in front of the surface that it lies on.
const FACE_BIAS: f32 = 0.002;
const LINE_BIAS: f32 = 0.006;
/// The opacity of a line where the scene hides it.
const HIDDEN_OPACITY: f32 = 0.3;
/// A dot's radius, as a part of the picture's height.
const DOT_SIZE: f32 = 0.0075;
/// Twice a face's area over the square of its distance. This is about 16 pixels a side at 720.
const SMALLEST_OUTLINED: f32 = 2.5e-4;
const EDGE_COLOR: Vec4 = Vec4::new(0.0, 0.0, 0.0, 0.22);

/// What a mark stands for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record {
    /// Its name, and where it is in its document.
    pub title: String,
    /// Its fields.
    pub fields: Value,
}

impl Record {
    /// The record of anything that can be written as JSON.
    pub(crate) fn new(title: impl Into<String>, fields: impl Serialize) -> Self {
        Self { title: title.into(), fields: serde_json::to_value(fields).unwrap_or_default() }
    }
}

/// Lines or triangles, each with the number of its record.
#[derive(Debug, Clone, Default)]
struct Shapes {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    records: Vec<usize>,
}

impl Shapes {
    fn add<const N: usize>(&mut self, corners: [Vec3; N], color: Vec4, record: usize) {
        self.indices.extend((self.vertices.len() as u32..).take(N));
        self.vertices.extend(corners.map(|corner| Vertex { color, ..Vertex::at(corner) }));
        self.records.push(record);
    }

    fn each<const N: usize>(&self) -> impl Iterator<Item = ([Vec3; N], usize)> {
        let corners = self.vertices.as_chunks().0.iter().map(|it| it.map(|corner| corner.position));
        corners.zip(self.records.iter().copied())
    }
}

/// One kind of thing that can be shown over a scene.
#[derive(Clone)]
pub(crate) struct Layer {
    /// What it shows.
    pub name: &'static str,
    /// The colour of what is added next.
    pub color: Rgba,
    /// What its colours mean, where it has several.
    pub legend: Vec<(String, Rgba)>,
    dots: Shapes,
    lines: Shapes,
    solid: Shapes,
    translucent: Shapes,
    /// Whether faces are hidden from behind, so that a room can be looked into.
    is_one_sided: bool,
    /// Records are made when they are asked for, since a collision has thousands.
    records: Vec<Arc<dyn Fn() -> Record + Send + Sync>>,
}

impl fmt::Debug for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the layer {:?} of {} records", self.name, self.len())
    }
}

impl Layer {
    /// An empty layer.
    pub(crate) fn new(name: &'static str, color: Rgba) -> Self {
        let (dots, lines, solid, translucent, legend, records) = Default::default();
        Self { name, color, legend, dots, lines, solid, translucent, is_one_sided: false, records }
    }

    /// Starts a record, to which the shapes that are added next belong.
    pub(crate) fn mark(&mut self, record: impl Fn() -> Record + Send + Sync + 'static) {
        self.records.push(Arc::new(record));
    }

    /// Adds a point, which is drawn at one size however far away it is.
    pub(crate) fn dot(&mut self, place: Vec3) {
        self.dots.add([place], tint(self.color), self.last());
    }

    /// Adds a line.
    pub(crate) fn line(&mut self, ends: [Vec3; 2]) {
        self.lines.add(ends, tint(self.color), self.last());
    }

    /// Adds a triangle, which is see-through if the colour is.
    pub(crate) fn face(&mut self, corners: [Vec3; 3]) {
        let light = face_shade(corners);
        let (color, record) = (tint(self.color) * Vec3::splat(light).extend(1.0), self.last());
        if color.w < 1.0 {
            return self.translucent.add(corners, color, record);
        }
        self.solid.add(corners, color, record);
    }

    /// How many records it has.
    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether it has none.
    pub(crate) fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// One of its records.
    pub(crate) fn record(&self, number: usize) -> Option<Record> {
        self.records.get(number).map(|record| record())
    }

    /// The box around its dots, lines and solid faces.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.points())
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> {
        [&self.dots, &self.lines, &self.solid]
            .into_iter()
            .flat_map(|it| &it.vertices)
            .map(|it| it.position)
    }

    /// Puts it over what a list has.
    pub(crate) fn draw<'a>(&'a self, list: &mut DrawList<'a>) {
        let edges = self.edges(&list.camera);
        let mut add = |batch: Batch<'a>, tint, depth, bias| {
            if !batch.indices.is_empty() {
                list.batches.push(styled(batch, tint, depth, bias));
            }
        };
        let faces = |shapes: &'a Shapes, blend| {
            let mut batch = Batch::triangles(&shapes.vertices[..], &shapes.indices[..]);
            batch.style.cull = if self.is_one_sided { Cull::Back } else { Cull::None };
            batch.style.blend = blend;
            batch
        };
        add(faces(&self.solid, Blend::Opaque), Vec4::ONE, Depth::SolidWrites, FACE_BIAS);
        add(edges, EDGE_COLOR, Depth::TestOnly, LINE_BIAS);
        add(faces(&self.translucent, Blend::Alpha), Vec4::ONE, Depth::TestOnly, FACE_BIAS);
        let lines = |width| Batch::lines(&self.lines.vertices[..], &self.lines.indices[..], width);
        add(lines(1.0), Vec4::ONE.with_w(HIDDEN_OPACITY), Depth::Ignore, 0.0);
        add(lines(2.0), Vec4::ONE, Depth::TestOnly, LINE_BIAS);
        let dots = self.dots.vertices.iter().map(|dot| (dot.position, dot.color));
        list.batches.push(styled(diamonds(dots, &list.camera, 1.0), Vec4::ONE, Depth::Ignore, 0.0));
    }

    /// The sides of the solid faces that look large. Those of small ones would only darken them.
    fn edges(&self, camera: &Camera) -> Batch<'static> {
        let (eye, mut sides) = (Vec3::from(camera.view.inverse().translation), Shapes::default());
        for ([a, b, c], record) in self.solid.each().filter(|_| !self.is_one_sided) {
            if (b - a).cross(c - a).length() > SMALLEST_OUTLINED * eye.distance_squared(a) {
                [[a, b], [b, c], [c, a]]
                    .into_iter()
                    .for_each(|ends| sides.add(ends, Vec4::ONE, record));
            }
        }
        Batch::lines(sides.vertices, sides.indices, 1.0)
    }

    /// Outlines one record's shapes.
    pub(crate) fn highlight(&self, record: usize, color: Vec4, list: &mut DrawList) {
        let mut outline = Shapes::default();
        let faces = self.solid.each().chain(self.translucent.each()).filter(|it| it.1 == record);
        let sides = faces.flat_map(|([a, b, c], _)| [[a, b], [b, c], [c, a]]);
        let lines = self.lines.each().filter(|it| it.1 == record).map(|it| it.0);
        lines.chain(sides).for_each(|ends| outline.add(ends, color, record));
        let dots = self.dots.each().filter(|it| it.1 == record).map(|([place], _)| (place, color));
        let dots = diamonds(dots, &list.camera, 1.5);
        for batch in [Batch::lines(outline.vertices, outline.indices, 3.0), dots] {
            list.batches.push(styled(batch, Vec4::ONE, Depth::Ignore, 0.0));
        }
    }

    fn last(&self) -> usize {
        self.records.len().wrapping_sub(1)
    }

    /// Makes the next shapes this colour, and lists it in the legend.
    fn use_color(&mut self, name: &str, color: Rgba) {
        self.color = color;
        if !self.legend.iter().any(|entry| entry.0 == name) {
            self.legend.push((name.to_owned(), color));
        }
    }
}

fn styled(mut batch: Batch<'_>, tint: Vec4, depth: Depth, bias: f32) -> Batch<'_> {
    let style = &mut batch.style;
    (style.tint, style.depth, style.depth_bias, style.fog) = (tint, depth, bias, false);
    if tint.w < 1.0 {
        style.blend = Blend::Alpha;
    }
    batch
}

/// Dots as diamonds that face the camera, each on a dark one that sets it off from any scene.
fn diamonds(
    dots: impl Iterator<Item = (Vec3, Vec4)>,
    camera: &Camera,
    scale: f32,
) -> Batch<'static> {
    let eye = camera.view.inverse();
    let [right, up] = [Vec3::X, Vec3::Y].map(|axis| eye.transform_vector3(axis));
    let mut shapes = Shapes::default();
    for (place, color) in dots {
        let height = match camera.lens {
            Lens::Perspective { field_of_view } => {
                -camera.view.transform_point3(place).z * 2.0 * (field_of_view / 2.0).tan()
            }
            Lens::Orthographic { height } => height,
        };
        for (size, color) in [(1.3, Vec4::W), (1.0, color)] {
            let [right, up] = [right, up].map(|axis| axis * height * DOT_SIZE * size * scale);
            shapes.add([place - right, place + right, place + up], color, 0);
            shapes.add([place + right, place - right, place - up], color, 0);
        }
    }
    Batch::triangles(shapes.vertices, shapes.indices)
}
