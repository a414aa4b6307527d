//! A draw as a glTF primitive.

use cartwheel_core::Warnings;
use cartwheel_export::gltf::{Influences, Primitive, linear_color};
use cartwheel_nitro::g3d::{Draw, Mapping, Placement, Shade, Vertex};
use glam::{Affine3A, Vec2, Vec3};

use super::rig::Rig;
use super::surface::{Surface, Tint, UvRule};

/// The space in which a mesh's vertices are written.
pub(super) enum Space {
    /// That of the one joint that places them.
    Joint(usize),
    /// The bind pose. For each joint, its place in the skin.
    Skin(Vec<u16>),
}

pub(super) fn primitive(
    draw: &Draw,
    surface: &Surface,
    space: &Space,
    rig: &Rig,
    warnings: &mut Warnings,
) -> Primitive {
    let into_space = |placement| match (space, placement) {
        (Space::Skin(_), Placement::Joint(joint)) => rig.binds[joint],
        _ => Affine3A::IDENTITY,
    };
    let vertices = || draw.vertices.iter();
    let positions = vertices().map(|v| into_space(v.placement).transform_point3(v.position));
    let mut primitive = Primitive {
        positions: positions.collect(),
        indices: indices(draw, surface, space, rig),
        material: Some(surface.id),
        ..Primitive::default()
    };
    if draw.mapping == Some(Mapping::Environment) || vertices().any(|v| v.shade == Shade::Lit) {
        let given =
            vertices().map(|v| v.normal.and_then(|(n, at)| moved_normal(n, into_space(at))));
        primitive.normals = filled_normals(given.collect(), &primitive);
    }
    if let Some(rule) = surface.uv {
        primitive.uvs = vertices().map(|vertex| uv(vertex, rule, rig)).collect();
    }
    if surface.tint == Tint::Vertices {
        let colors = vertices().map(|vertex| match vertex.shade {
            Shade::Color(color) => color,
            Shade::Diffuse => surface.material.diffuse,
            Shade::Lit => surface.normal_color,
        });
        primitive.colors = colors.map(|color| linear_color(color.to_rgba())).collect();
    }
    if let Space::Skin(slots) = space {
        let weights = |vertex: &Vertex| rig.drawing.weights(vertex.placement);
        if vertices().any(|vertex| weights(vertex).count() > Influences::MOST) {
            warnings.push("some vertices have more than four joints; the heaviest are kept");
        }
        let influences =
            |v| Influences::new(weights(v).map(|(joint, weight)| (slots[joint], weight)));
        primitive.influences = vertices().map(influences).collect();
    }
    primitive
}

fn indices(draw: &Draw, surface: &Surface, space: &Space, rig: &Rig) -> Vec<u32> {
    // glTF turns the faces of a mirrored node back outward, and the console does not.
    let is_mirrored =
        matches!(*space, Space::Joint(joint) if rig.rest.joints[joint].matrix3.determinant() < 0.0);
    let is_reversed = is_mirrored == surface.material.attributes.draws_front();
    let corners = |&[a, b, c]: &[u32; 3]| if is_reversed { [a, c, b] } else { [a, b, c] };
    draw.triangles.iter().flat_map(corners).collect()
}

fn moved_normal(normal: Vec3, matrix: Affine3A) -> Option<Vec3> {
    if matrix == Affine3A::IDENTITY {
        return normal.try_normalize();
    }
    (matrix.matrix3.inverse().transpose() * normal).try_normalize()
}

/// Replaces each missing or zero normal with that of a face that the vertex is in.
fn filled_normals(mut normals: Vec<Option<Vec3>>, primitive: &Primitive) -> Vec<Vec3> {
    for corners in primitive.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|index| primitive.positions[index as usize]);
        for &index in corners {
            let normal = &mut normals[index as usize];
            *normal = normal.or_else(|| (b - a).cross(c - a).try_normalize());
        }
    }
    normals.into_iter().map(|normal| normal.unwrap_or(Vec3::Y)).collect()
}

/// Maps are baked as a camera on the +z axis would see the rest pose.
fn uv(vertex: &Vertex, rule: UvRule, rig: &Rig) -> Vec2 {
    let (mapping, effect, scale) = match rule {
        UvRule::Texels(matrix) => return matrix.transform_point2(vertex.texel),
        UvRule::Mapped(mapping, effect, scale) => (mapping, effect, scale),
    };
    let source = match mapping {
        Mapping::Environment => {
            let normal = vertex.normal.and_then(|(n, at)| moved_normal(n, rig.rest.matrix(at)));
            normal.unwrap_or(Vec3::Z).extend(0.0)
        }
        Mapping::Projection => {
            rig.rest.matrix(vertex.placement).transform_point3(vertex.position).extend(1.0)
        }
    };
    let mapped = effect * source;
    let uv = Vec2::new(1.0 + mapped.x, 1.0 - mapped.y) / 2.0 * scale;
    if uv.is_finite() { uv } else { Vec2::ZERO }
}
