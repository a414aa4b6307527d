//! The game's space: x right, y **down** and z forward, with 4096 to a turn.

use std::f32::consts::TAU;

use binrw::{BinRead, BinWrite};
use cartwheel_core::Fx32;
use glam::{IVec3, Quat, Vec3, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The game's units in a metre of the glTF files. It makes a floor tile a metre wide.
pub const UNITS_PER_METRE: f32 = 1024.0;
/// A whole turn.
pub const TURN: i32 = 4096;

/// A place in the world.
pub type Point = [i32; 3];

/// A place or an offset, on glTF's axes and in metres. The change of axes is a half turn about x.
pub fn point_to_gltf(point: Vec3) -> Vec3 {
    point * Vec3::new(1.0, -1.0, -1.0) / UNITS_PER_METRE + Vec3::ZERO
}

/// A rotation, on glTF's axes.
pub fn rotation_to_gltf(rotation: Quat) -> Quat {
    Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

/// Whole coordinates as a vector.
pub fn vector(point: [impl Into<i32>; 3]) -> Vec3 {
    IVec3::from(point.map(Into::into)).as_vec3()
}

/// A stored quaternion at unit length. All zeros is no rotation.
pub(crate) fn normalized(stored: [f32; 4]) -> Quat {
    Vec4::from(stored).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// How a placed object is turned: a quaternion's x, y, z and w, in the usual sense.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
pub struct Orientation(pub [Fx32; 4]);

impl Default for Orientation {
    fn default() -> Self {
        Self::from_heading(0)
    }
}

impl Orientation {
    /// Facing +z at heading 0 and +x at 1024.
    pub fn from_heading(heading: i32) -> Self {
        Self::from_rotation(Quat::from_rotation_y(heading as f32 * TAU / TURN as f32))
    }

    /// The nearest to a rotation from the object's axes to the world's.
    pub(crate) fn from_rotation(rotation: Quat) -> Self {
        Self(rotation.to_array().map(|part| Fx32::from_f64(part.into())))
    }

    /// The rotation from the object's axes to the world's.
    pub fn rotation(self) -> Quat {
        normalized(self.0.map(Fx32::to_f32))
    }

    /// Its turn about y, from 0 to 4095.
    pub fn heading(self) -> i32 {
        let [_, y, _, w] = self.0.map(Fx32::to_f32);
        ((2.0 * y.atan2(w) / TAU * TURN as f32).round() as i32).rem_euclid(TURN)
    }
}

/// A box along the axes of its model. Its top is `min[1]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    /// The least x, y and z.
    #[brw(pad_after = 2)]
    pub min: [i16; 3],
    /// The greatest x, y and z.
    #[brw(pad_after = 2)]
    pub max: [i16; 3],
}

impl Bounds {
    /// The smallest box around `points`.
    pub fn around(points: impl IntoIterator<Item = [i16; 3]>) -> Self {
        let boxes = points.into_iter().map(|point| Self { min: point, max: point });
        let join = |a: Self, b: Self| Self {
            min: std::array::from_fn(|axis| a.min[axis].min(b.min[axis])),
            max: std::array::from_fn(|axis| a.max[axis].max(b.max[axis])),
        };
        boxes.reduce(join).unwrap_or_default()
    }
}

/// Whether `point` lies from `min` to `max`, edges included.
pub(crate) fn is_within(point: Point, min: Point, max: Point) -> bool {
    (0..3).all(|axis| (min[axis]..=max[axis]).contains(&point[axis]))
}
