//! A model's nodes, and the ways in which rotations are stored.

use bitfield_struct::bitfield;
use cartwheel_core::{Fx16, Fx32, Reader, Result, Writer};
use glam::{Mat3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Pose;

/// A 3×3 matrix, row by row, that acts on row vectors. It is only nearly orthonormal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rotation(pub [[Fx16; 3]; 3]);

/// A quarter-turn or a turn about one axis: one element is ±1, and four others are ±A and ±B.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Pivot {
    /// The element that is ±1, in bits 0–3; then the signs of that element, of C and of D.
    pub(super) form: u16,
    pub(super) a: Fx16,
    pub(super) b: Fx16,
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Rotation {
    /// No rotation.
    pub(crate) const IDENTITY: Self = {
        let (o, i) = (Fx16::ZERO, Fx16::ONE);
        Self([[i, o, o], [o, i, o], [o, o, i]])
    };

    /// The nearest stored form of a matrix that acts on column vectors.
    pub fn from_matrix(matrix: Mat3) -> Self {
        Self(matrix.to_cols_array_2d().map(|row| row.map(|value| Fx16::from_f64(value.into()))))
    }

    /// The same rotation for column vectors.
    pub fn to_matrix(self) -> Mat3 {
        Mat3::from_cols_array_2d(&self.0.map(|row| row.map(Fx16::to_f32)))
    }
}

impl Pivot {
    /// Its matrix, unless the element's number is above 8.
    pub(super) fn rotation(self) -> Option<Rotation> {
        let element = usize::from(self.form & 15);
        let signed = |value: Fx16, bit: u16| {
            if self.form >> bit & 1 == 1 { Fx16(value.0.wrapping_neg()) } else { value }
        };
        let mut matrix = [Fx16::ZERO; 9];
        *matrix.get_mut(element)? = signed(Fx16::ONE, 4);
        let others = (0..9).filter(|at| at / 3 != element / 3 && at % 3 != element % 3);
        for (at, value) in others.zip([self.a, self.b, signed(self.b, 5), signed(self.a, 6)]) {
            matrix[at] = value;
        }
        matrix.as_chunks().0.try_into().ok().map(Rotation)
    }

    /// The pivot form of `rotation`, if it has one.
    pub(super) fn of(rotation: Rotation) -> Option<Self> {
        let matrix = rotation.0.as_flattened();
        let element = matrix.iter().position(|value| value.0.unsigned_abs() == 4096)?;
        let mut others = (0..9).filter(|at| at / 3 != element / 3 && at % 3 != element % 3);
        let (a, b) = (matrix[others.next()?], matrix[others.next()?]);
        let mut forms = (0..8).map(|signs| Self { form: element as u16 | signs << 4, a, b });
        forms.find(|pivot| pivot.rotation() == Some(rotation))
    }
}

#[bitfield(u16)]
struct NodeFlags {
    no_translation: bool,
    no_rotation: bool,
    no_scale: bool,
    is_pivot: bool,
    #[bits(7)]
    pivot_form: u16,
    /// Only a note of where the render commands store the node.
    #[bits(5, default = 31)]
    stack_slot: u8,
}

/// A named transform. The render commands say which node is whose parent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// Applied last, in model units.
    pub translation: [Fx32; 3],
    /// Applied after the scale.
    pub rotation: Rotation,
    /// Applied first.
    pub scale: [Fx32; 3],
}

impl Node {
    /// A node that changes nothing.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            translation: [Fx32::ZERO; 3],
            rotation: Rotation::IDENTITY,
            scale: [Fx32::ONE; 3],
        }
    }

    /// Its rest pose.
    pub(crate) fn pose(&self) -> Pose {
        Pose {
            translation: vector(self.translation),
            rotation: self.rotation.to_matrix(),
            scale: vector(self.scale),
        }
    }

    pub(super) fn read(name: String, mut data: Reader) -> Result<Self> {
        let start = data;
        let flags = NodeFlags::from_bits(data.u16("its flags")?);
        let first: Fx16 = data.read("its rotation")?;
        let mut node = Self::new(name);
        if !flags.no_translation() {
            node.translation = data.read("its translation")?;
        }
        if !flags.no_rotation() && flags.is_pivot() {
            let [a, b] = data.read("its rotation")?;
            let rotation = Pivot { form: flags.pivot_form(), a, b }.rotation();
            node.rotation = rotation.ok_or_else(|| start.malformed("its pivot is not 0 to 8"))?;
        } else if !flags.no_rotation() {
            let ([second, third], [middle, last]) = data.read("its rotation")?;
            node.rotation = Rotation([[first, second, third], middle, last]);
        }
        if !flags.no_scale() {
            [node.scale, _] = data.read("its scale")?;
        }
        Ok(node)
    }

    pub(super) fn write(&self) -> Vec<u8> {
        let pivot = Pivot::of(self.rotation).filter(|_| self.rotation != Rotation::IDENTITY);
        let flags = NodeFlags::new()
            .with_no_translation(self.translation == [Fx32::ZERO; 3])
            .with_no_rotation(self.rotation == Rotation::IDENTITY)
            .with_no_scale(self.scale == [Fx32::ONE; 3])
            .with_is_pivot(pivot.is_some())
            .with_pivot_form(pivot.map_or(0, |pivot| pivot.form));
        let matrix = self.rotation.0.as_flattened();
        let mut out = Writer::new();
        out.put(flags.into_bits()).put(matrix[0]);
        if !flags.no_translation() {
            out.put(self.translation);
        }
        if let Some(pivot) = pivot {
            out.put([pivot.a, pivot.b]);
        } else if !flags.no_rotation() {
            out.put(&matrix[1..]);
        }
        if !flags.no_scale() {
            out.put([self.scale, self.scale.map(reciprocal)]);
        }
        out.finish()
    }
}

pub(super) fn vector(components: [Fx32; 3]) -> Vec3 {
    components.map(Fx32::to_f32).into()
}

/// The inverse that files store beside each scale.
pub(super) fn reciprocal(scale: Fx32) -> Fx32 {
    Fx32::from_f64(scale.to_f64().recip())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pivot_fills_the_other_four_in_reading_order() {
        // No translation or scale; element 4 is −1, and C is −B.
        let bytes = [0x4D, 0xFB, 0, 0, 3, 0, 5, 0];
        let node = Node::read("n".into(), Reader::new(&bytes)).unwrap();
        let rows = node.rotation.0.map(|row| row.map(|value| value.0));
        assert_eq!(rows, [[3, 0, 5], [0, -4096, 0], [-5, 0, 3]]);
        assert_eq!(node.write(), [0x4D, 0xFB, 3, 0, 3, 0, 5, 0]);
    }

    #[test]
    fn a_full_node_reads_back() {
        let node = Node {
            translation: [Fx32(1), Fx32(-2), Fx32(3)],
            rotation: Rotation::from_matrix(Mat3::from_axis_angle(Vec3::ONE.normalize(), 1.0)),
            scale: [Fx32(8192), Fx32::ONE, Fx32(-4096)],
            ..Node::new("n")
        };
        let bytes = node.write();
        assert_eq!(bytes.len(), 4 + 12 + 16 + 24);
        assert_eq!(Node::read("n".into(), Reader::new(&bytes)).unwrap(), node);
    }

    #[test]
    fn a_pivot_past_the_matrix_is_malformed() {
        assert!(Node::read("n".into(), Reader::new(&[0x9D, 0, 0, 0, 0, 0, 0, 0])).is_err());
    }
}
