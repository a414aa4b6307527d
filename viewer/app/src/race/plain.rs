//! Plain colours for a track whose textures are missing, which would otherwise be all white.

use cartwheel_core::{Fx32, Picture};
use cartwheel_kart::collision::{Mode, Sphere, Terrain};
use cartwheel_kart::math::{Fx, Vector};
use cartwheel_mkds::WORLD_UNITS_PER_MODEL_UNIT;
use cartwheel_render::gltf::{Model, Node, NodeId, Pose, Queue};
use cartwheel_render::{Batch, Camera, DrawList, Sampler, Texture, Topology, Vertex, Wrap};
use glam::{Affine3A, Vec3, Vec3Swizzles, Vec4};

use crate::staging::tint;

/// For what no kart stands on, by material.
const SCENERY: [[u8; 4]; 5] = [
    [196, 176, 150, 255],
    [150, 168, 196, 255],
    [190, 150, 150, 255],
    [150, 186, 170, 255],
    [176, 160, 196, 255],
];
/// A faint chequer, which shows speed, repeats in this many metres.
const CHEQUER: f32 = 6.0;
const SUN: Vec3 = Vec3::new(0.42, 0.78, 0.46);
/// How near a face must be to a floor to take its colour.
const REACH: Fx = Fx::whole(5);

/// What is drawn in place of parts of a course's scene.
pub(super) struct Plain {
    hidden: Vec<NodeId>,
    track: Vec<Batch<'static>>,
}

impl Plain {
    /// `None` if any of the track has a texture. A sky that has none either is left out.
    pub(super) fn of(course: &Model, terrain: &Terrain) -> Option<Self> {
        let (track, batches) = bare_part(course, "track")?;
        let sky = bare_part(course, "sky").map(|(sky, _)| sky);
        Some(Self {
            hidden: sky.into_iter().chain([track]).collect(),
            track: repainted(&batches, terrain)?,
        })
    }

    pub(super) fn replace<'a>(&'a self, course: &mut Pose, list: &mut DrawList<'a>) {
        self.hidden.iter().for_each(|&part| course.hide(part));
        list.batches.extend(self.track.iter().map(|batch| {
            let mut borrowed = Batch::triangles(&batch.vertices[..], &batch.indices[..]);
            borrowed.style = batch.style.clone();
            borrowed
        }));
    }
}

/// A part of the scene and its batches, unless one of those has a texture.
fn bare_part<'a>(course: &'a Model, name: &str) -> Option<(NodeId, Vec<Batch<'a>>)> {
    let is_root = |(_, node): &(NodeId, &Node)| node.parent.is_none();
    let (part, mut pose) =
        (course.nodes().filter(is_root).find(|(_, node)| node.name == name)?.0, course.pose());
    course.nodes().filter(is_root).filter(|(id, _)| *id != part).for_each(|(id, _)| pose.hide(id));
    let (mut list, mut queue) = (DrawList::new(Camera::default()), Queue::new(&Camera::default()));
    queue.add(&pose, Affine3A::IDENTITY);
    queue.append_to(&mut list);
    // A missing texture that scrolls has a white one in its place.
    let shows = |sampler: &Sampler| {
        sampler.texture.to_picture().colors().any(|color| color != [u8::MAX; 4])
    };
    let is_textured =
        list.batches.iter().filter_map(|batch| batch.style.sampler.as_ref()).any(shows);
    (!is_textured).then_some((part, list.batches))
}

fn repainted(batches: &[Batch], terrain: &Terrain) -> Option<Vec<Batch<'static>>> {
    let squares = Picture::direct(
        2,
        2,
        [255, 232, 232, 255].map(|level| [level, level, level, u8::MAX]).into(),
    )
    .ok()?;
    let chequer = Sampler::new(Texture::from(&squares), [Wrap::Repeat; 2]);
    let meshes = batches.iter().filter(|batch| batch.topology == Topology::Triangles);
    let repaint = |(batch, scenery): (&Batch, &[u8; 4])| {
        let corner = |index: u32| {
            let vertex = batch.vertices[index as usize];
            Vertex { position: batch.transform.transform_point3(vertex.position), ..vertex }
        };
        let faces = batch.indices.as_chunks().0.iter().map(|indices| indices.map(corner));
        let vertices: Vec<_> =
            faces.flat_map(|face| painted(face, tint(*scenery), terrain)).collect();
        let indices: Vec<_> = (0..vertices.len() as u32).collect();
        let mut plain = Batch::triangles(vertices, indices);
        plain.style = batch.style.clone();
        (plain.style.sampler, plain.style.reflectance) = (Some(chequer.clone()), None);
        plain.style.tint = Vec4::ONE.with_w(batch.style.tint.w);
        plain
    };
    Some(meshes.zip(SCENERY.iter().cycle()).map(repaint).collect())
}

/// A face in the colour of the floor that it shows, shaded by the way it faces.
fn painted(face: [Vertex; 3], scenery: Vec4, terrain: &Terrain) -> [Vertex; 3] {
    let [a, b, c] = face.map(|vertex| vertex.position);
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
    let center = (a + b + c) / 3.0 * WORLD_UNITS_PER_MODEL_UNIT;
    let center = Vector::from(center.to_array().map(|part| Fx32::from_f64(part.into())));
    let contact = terrain.query(&Sphere::new(center, REACH, Mode::KART));
    let lies_along =
        |floor: Vector| Vec3::from(floor.to_array().map(super::decimal)).dot(normal).abs() > 0.8;
    let floor = contact.filter(|it| lies_along(it.floor_normal)).and_then(|it| it.floor());
    let color =
        floor.map_or(scenery, |floor| tint(floor.surface.color())) * (0.8 + 0.25 * normal.dot(SUN));
    face.map(|vertex| {
        let plan = [vertex.position.zy(), vertex.position.xz(), vertex.position.xy()]
            [normal.abs().max_position()];
        Vertex {
            uv: plan / CHEQUER,
            color: color.lerp(color * vertex.color, 0.5).with_w(vertex.color.w),
            ..vertex
        }
    })
}
