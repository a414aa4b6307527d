//! Clips and their channels.

use glam::{Quat, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::buffer::{Buffer, Usage};
use super::material::TRANSFORM_EXTENSION;
use super::write::object;
use super::{MaterialId, NodeId};

pub(super) const POINTER_EXTENSION: &str = "KHR_animation_pointer";

/// A named clip. One with no channels is left out of the file.
#[derive(Debug, Clone, Default)]
pub struct Animation {
    /// Its name.
    pub name: String,
    /// What it moves. No two may have the same target.
    pub channels: Vec<Channel>,
    /// Its `extras`, or null.
    pub extras: Value,
}

/// The keys of one property.
#[derive(Debug, Clone)]
pub struct Channel {
    /// Each key's time in seconds, rising.
    pub times: Vec<f32>,
    /// The property, and its value at each time.
    pub keys: Keys,
    /// What happens between keys.
    pub interpolation: Interpolation,
}

/// What a property does between two keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interpolation {
    /// It holds the earlier value.
    Step,
    /// It moves evenly.
    Linear,
}

/// A property and its values. Those of materials need `KHR_animation_pointer`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Keys {
    /// A node's translation.
    Translation(NodeId, Vec<Vec3>),
    /// A node's rotation. Neighbouring keys are put in one hemisphere when written.
    Rotation(NodeId, Vec<Quat>),
    /// A node's scale.
    Scale(NodeId, Vec<Vec3>),
    /// The offset of a material's texture transform. Its emission does not follow, as Blender
    /// refuses a file that moves an emissive texture.
    UvOffset(MaterialId, Vec<Vec2>),
    /// The rotation of a material's texture transform.
    UvRotation(MaterialId, Vec<f32>),
    /// The scale of a material's texture transform.
    UvScale(MaterialId, Vec<Vec2>),
    /// A material's base colour. Blender accepts it only on an unlit, blended material.
    BaseColor(MaterialId, Vec<Vec4>),
    /// A lit material's emission.
    Emission(MaterialId, Vec<Vec3>),
}

/// Evaluates `$body` with the vector inside any variant of [`Keys`].
macro_rules! with_values {
    ($keys:expr, $values:ident => $body:expr) => {
        match $keys {
            Keys::Translation(_, $values) | Keys::Scale(_, $values) => $body,
            Keys::Emission(_, $values) => $body,
            Keys::Rotation(_, $values) => $body,
            Keys::UvOffset(_, $values) | Keys::UvScale(_, $values) => $body,
            Keys::UvRotation(_, $values) => $body,
            Keys::BaseColor(_, $values) => $body,
        }
    };
}

impl Channel {
    /// Whether it animates a material, which strict loaders refuse.
    pub fn needs_pointer(&self) -> bool {
        !matches!(self.keys, Keys::Translation(..) | Keys::Rotation(..) | Keys::Scale(..))
    }

    /// A looping channel from one value for each frame. It ends with a key that returns to the
    /// first value, and holds no key that its neighbours imply.
    pub fn looping(mut keys: Keys, frame_rate: f32, interpolation: Interpolation) -> Self {
        let frames = with_values!(&mut keys, values => {
            values.extend(values.first().copied());
            drop_implied_keys(values, interpolation)
        });
        let times = frames.into_iter().map(|frame| frame as f32 / frame_rate).collect();
        Self { times, keys, interpolation }
    }

    /// As [`looping`](Self::looping), in steps and with every key. Blender misplaces a texture
    /// whose offset, rotation and scale are keyed at different times.
    pub fn looping_in_full(mut keys: Keys, frame_rate: f32) -> Self {
        let count = with_values!(&mut keys, values => {
            values.extend(values.first().copied());
            values.len()
        });
        let times = (0..count).map(|frame| frame as f32 / frame_rate).collect();
        Self { times, keys, interpolation: Interpolation::Step }
    }

    /// A [`looping`](Self::looping) channel, played `count` times over.
    #[must_use]
    pub fn repeated(mut self, count: usize) -> Self {
        let Some((&period, once)) = self.times.split_last() else { return self };
        // A loop with no key between its ends holds one value.
        if once.len() == 1 {
            self.times.iter_mut().for_each(|time| *time *= count as f32);
            return self;
        }
        let passes = (0..count).map(|pass| pass as f32 * period);
        let times = passes.flat_map(|start| once.iter().map(move |time| start + time));
        self.times = times.chain([count as f32 * period]).collect();
        with_values!(&mut self.keys, values => {
            let last = values.pop();
            *values = values.repeat(count);
            values.extend(last);
        });
        self
    }

    /// Points the channel at the copies of its node or material.
    pub(super) fn shift(&mut self, first_node: usize, first_material: usize) {
        match &mut self.keys {
            Keys::Translation(node, _) | Keys::Rotation(node, _) | Keys::Scale(node, _) => {
                node.0 += first_node;
            }
            Keys::UvOffset(material, _)
            | Keys::UvRotation(material, _)
            | Keys::UvScale(material, _)
            | Keys::BaseColor(material, _)
            | Keys::Emission(material, _) => material.0 += first_material,
        }
    }

    fn write_values(&self, buffer: &mut Buffer) -> Option<usize> {
        fn put<T: Copy + Into<[f32; N]>, const N: usize>(
            buffer: &mut Buffer,
            values: &[T],
        ) -> Option<usize> {
            let values: Vec<[f32; N]> = values.iter().map(|&value| value.into()).collect();
            buffer.floats(&values, Usage::Other)
        }

        match &self.keys {
            Keys::Translation(_, values) | Keys::Scale(_, values) | Keys::Emission(_, values) => {
                put(buffer, values)
            }
            Keys::Rotation(_, values) => put(buffer, &in_one_hemisphere(values)),
            Keys::UvOffset(_, values) | Keys::UvScale(_, values) => put(buffer, values),
            Keys::UvRotation(_, values) => buffer.floats(values.as_chunks::<1>().0, Usage::Other),
            Keys::BaseColor(_, values) => put(buffer, values),
        }
    }

    fn target(&self) -> Value {
        let of_node = |node: &NodeId, path| json!({ "node": node.0, "path": path });
        let pointer = |material: &MaterialId, path: &str| {
            let pointer = format!("/materials/{}/{path}", material.0);
            json!({ "path": "pointer", "extensions": { POINTER_EXTENSION: { "pointer": pointer } } })
        };
        let of_texture = |material: &MaterialId, property| {
            let texture = "pbrMetallicRoughness/baseColorTexture";
            pointer(material, &format!("{texture}/extensions/{TRANSFORM_EXTENSION}/{property}"))
        };
        match &self.keys {
            Keys::Translation(node, _) => of_node(node, "translation"),
            Keys::Rotation(node, _) => of_node(node, "rotation"),
            Keys::Scale(node, _) => of_node(node, "scale"),
            Keys::UvOffset(material, _) => of_texture(material, "offset"),
            Keys::UvRotation(material, _) => of_texture(material, "rotation"),
            Keys::UvScale(material, _) => of_texture(material, "scale"),
            Keys::BaseColor(id, _) => pointer(id, "pbrMetallicRoughness/baseColorFactor"),
            Keys::Emission(material, _) => pointer(material, "emissiveFactor"),
        }
    }
}

impl Animation {
    /// The clip's JSON, or `None` if it moves nothing, which glTF forbids.
    pub(super) fn write(&self, buffer: &mut Buffer) -> Option<Value> {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for channel in self.channels.iter().filter(|channel| !channel.times.is_empty()) {
            channels
                .push(object([("sampler", json!(samplers.len())), ("target", channel.target())]));
            samplers.push(json!({
                "input": buffer.floats(channel.times.as_chunks::<1>().0, Usage::Times),
                "output": channel.write_values(buffer),
                "interpolation": match channel.interpolation {
                    Interpolation::Step => "STEP",
                    Interpolation::Linear => "LINEAR",
                },
            }));
        }
        (!channels.is_empty()).then(|| {
            object([
                ("name", json!(self.name)),
                ("channels", channels.into()),
                ("samplers", samplers.into()),
                ("extras", self.extras.clone()),
            ])
        })
    }
}

/// Removes the keys that change nothing, and returns the frames of those that stay.
fn drop_implied_keys<T: Copy + PartialEq>(
    values: &mut Vec<T>,
    interpolation: Interpolation,
) -> Vec<usize> {
    let is_needed = |&frame: &usize| {
        let is_end = frame == 0 || frame + 1 == values.len();
        is_end
            || values[frame] != values[frame - 1]
            || (interpolation == Interpolation::Linear && values[frame] != values[frame + 1])
    };
    let frames: Vec<usize> = (0..values.len()).filter(is_needed).collect();
    *values = frames.iter().map(|&frame| values[frame]).collect();
    frames
}

/// Blender blends quaternions by component, so a change of sign would swing the long way round.
fn in_one_hemisphere(rotations: &[Quat]) -> Vec<Quat> {
    let mut rotations = rotations.to_vec();
    for index in 1..rotations.len() {
        if rotations[index].dot(rotations[index - 1]) < 0.0 {
            rotations[index] = -rotations[index];
        }
    }
    rotations
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looping(values: &[f32], interpolation: Interpolation) -> Channel {
        Channel::looping(Keys::UvRotation(MaterialId(0), values.to_vec()), 1.0, interpolation)
    }

    fn keys(channel: &Channel) -> Vec<(f32, f32)> {
        let Keys::UvRotation(_, values) = &channel.keys else { panic!("another property") };
        channel.times.iter().copied().zip(values.iter().copied()).collect()
    }

    #[test]
    fn a_held_value_keeps_its_last_key_only_when_blended() {
        let values = [5.0, 5.0, 5.0, 7.0];
        assert_eq!(keys(&looping(&values, Interpolation::Step)), [(0., 5.), (3., 7.), (4., 5.)]);
        let blended = keys(&looping(&values, Interpolation::Linear));
        assert_eq!(blended, [(0., 5.), (2., 5.), (3., 7.), (4., 5.)]);
    }

    #[test]
    fn a_loop_repeats_without_a_double_key() {
        let twice = looping(&[1.0, 2.0], Interpolation::Step).repeated(2);
        assert_eq!(keys(&twice), [(0., 1.), (1., 2.), (2., 1.), (3., 2.), (4., 1.)]);
        let constant = looping(&[1.0, 1.0], Interpolation::Step).repeated(3);
        assert_eq!(keys(&constant), [(0., 1.), (6., 1.)]);
    }

    #[test]
    fn neighbouring_rotations_share_a_hemisphere() {
        let turn = Quat::from_rotation_y(0.1);
        assert_eq!(in_one_hemisphere(&[Quat::IDENTITY, -turn, turn]), [Quat::IDENTITY, turn, turn]);
    }
}
