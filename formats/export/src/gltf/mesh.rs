//! Geometry.

use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::MaterialId;
use super::buffer::{Buffer, Usage};
use super::write::object;

/// Primitives that are drawn together.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// Its name.
    pub name: String,
    /// Its parts, each with one material.
    pub primitives: Vec<Primitive>,
}

/// Vertices and their indices. Each attribute is either empty or as long as `positions`.
#[derive(Debug, Clone, Default)]
pub struct Primitive {
    /// What the indices make.
    pub topology: Topology,
    /// Where the vertices are.
    pub positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, from the top left.
    pub uvs: Vec<Vec2>,
    /// Linear colours from 0 to 1; see [`linear_color`](super::linear_color).
    pub colors: Vec<Vec3>,
    /// The alpha of each of those colours. With none, they are opaque.
    pub alphas: Vec<f32>,
    /// The joints that move each vertex.
    pub influences: Vec<Influences>,
    /// The vertices of each triangle or line.
    pub indices: Vec<u32>,
    /// What it is drawn with.
    pub material: Option<MaterialId>,
    /// Its `extras`, or null.
    pub extras: Value,
}

/// What a primitive's indices make.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Triangles, anticlockwise from the front.
    #[default]
    Triangles,
    /// Separate lines.
    Lines,
}

/// Up to four joints of a skin, with weights that sum to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Influences {
    joints: [u16; 4],
    weights: [f32; 4],
}

impl Influences {
    /// The most joints that can move one vertex.
    pub const MOST: usize = 4;

    /// The heaviest of these joints, which must be distinct, with their weights normalised.
    pub fn new(weighted_joints: impl IntoIterator<Item = (u16, f32)>) -> Self {
        let mut heaviest: Vec<_> = weighted_joints.into_iter().collect();
        heaviest.sort_by(|a, b| b.1.total_cmp(&a.1));
        heaviest.truncate(Self::MOST);
        let first = heaviest.first().map_or(0, |&(joint, _)| joint);
        let mut influences = Self { joints: [first, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] };
        heaviest.retain(|&(_, weight)| weight > 0.0);
        let total: f32 = heaviest.iter().map(|&(_, weight)| weight).sum();
        for (slot, (joint, weight)) in heaviest.into_iter().enumerate() {
            influences.joints[slot] = joint;
            influences.weights[slot] = weight / total;
        }
        influences
    }
}

impl Mesh {
    /// The mesh's JSON, or `None` if it draws nothing, which glTF forbids.
    pub(super) fn write(&self, buffer: &mut Buffer) -> Option<Value> {
        let drawn = self.primitives.iter().filter(|primitive| !primitive.indices.is_empty());
        let primitives: Vec<Value> = drawn.map(|primitive| primitive.write(buffer)).collect();
        let fields = |primitives| [("name", json!(self.name)), ("primitives", primitives)];
        (!primitives.is_empty()).then(|| object(fields(primitives.into())))
    }
}

impl Primitive {
    fn write_colors(&self, buffer: &mut Buffer) -> Option<usize> {
        if self.alphas.is_empty() {
            return buffer.vectors(&self.colors, Vec3::to_array, Usage::Attribute);
        }
        let colors = self
            .colors
            .iter()
            .zip(&self.alphas)
            .map(|(color, &alpha)| color.extend(alpha).to_array());
        buffer.floats(&colors.collect::<Vec<_>>(), Usage::Attribute)
    }

    fn write(&self, buffer: &mut Buffer) -> Value {
        const LINES: u8 = 1;
        let joints: Vec<_> = self.influences.iter().map(|vertex| vertex.joints).collect();
        let attributes = object([
            ("POSITION", json!(buffer.vectors(&self.positions, Vec3::to_array, Usage::Positions))),
            ("NORMAL", json!(buffer.vectors(&self.normals, Vec3::to_array, Usage::Attribute))),
            ("TEXCOORD_0", json!(buffer.vectors(&self.uvs, Vec2::to_array, Usage::Attribute))),
            ("COLOR_0", json!(self.write_colors(buffer))),
            ("JOINTS_0", json!(buffer.joints(&joints))),
            (
                "WEIGHTS_0",
                json!(buffer.vectors(&self.influences, |it| it.weights, Usage::Attribute)),
            ),
        ]);
        object([
            ("attributes", attributes),
            ("indices", json!(buffer.indices(&self.indices))),
            ("mode", json!((self.topology == Topology::Lines).then_some(LINES))),
            ("material", json!(self.material.map(|id| id.0))),
            ("extras", self.extras.clone()),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_heaviest_joints_share_the_whole_weight() {
        let influences = Influences::new([(1, 1.0), (2, 8.0), (3, 2.0), (4, 4.0), (5, 2.0)]);
        assert_eq!(influences.joints, [2, 4, 3, 5]);
        assert_eq!(influences.weights, [0.5, 0.25, 0.125, 0.125]);
    }

    #[test]
    fn a_weightless_joint_is_dropped_unless_it_is_alone() {
        assert_eq!(Influences::new([(7, 0.0), (9, 128.0)]), Influences::new([(9, 1.0)]));
        assert_eq!(Influences::new([(7, 0.0)]), Influences::new([(7, 1.0)]));
    }
}
