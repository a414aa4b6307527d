//! Clips, and their values at any time.

use cartwheel_core::{Result, Warnings};
use glam::Vec4;
use serde_json::Value;

use super::file::{File, each, item, malformed};
use super::json::{self, Interpolation};
use super::node::unit_rotation;

/// The rate of the `frames` in a clip's `extras`.
const FRAME_RATE: f32 = 60.0;
/// A step is taken this early, in seconds, so that rounding never shows the frame before.
const STEP_LEAD: f32 = 1e-4;

const TEXTURE_TRANSFORM: &str =
    "pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/";

/// An animation of one [`Model`](super::Model)'s nodes and materials.
#[derive(Debug)]
#[non_exhaustive]
pub struct Clip {
    /// Its name.
    pub name: String,
    /// Its length in seconds.
    pub duration: f32,
    /// Its `extras`, or null.
    pub extras: Value,
    pub(super) channels: Vec<Channel>,
}

impl Clip {
    /// The time in the clip after it has played over and over for `seconds`.
    pub fn looped(&self, seconds: f64) -> f32 {
        if self.duration <= 0.0 {
            return 0.0;
        }
        seconds.rem_euclid(self.duration.into()) as f32
    }

    pub(super) fn read(
        file: &File,
        stored: &json::Animation,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let channels = each(&stored.channels, "channel", |channel| {
            let curve = item(&stored.samplers, channel.sampler, "sampler")?;
            let Some((property, owner)) = target(&channel.target) else {
                warnings.push(format!("clip {:?} moves something that is not drawn", stored.name));
                return Ok(None);
            };
            Channel::read(file, curve, property, owner).map(Some)
        })?;
        let channels: Vec<Channel> = channels.into_iter().flatten().collect();
        let end = channels.iter().filter_map(|it| it.times.last().copied()).fold(0.0, f32::max);
        // In a course's clip, a loop that does not fit a whole number of times runs past the end.
        let frames = stored.extras["frames"].as_u64().filter(|&it| it > 0 && file.is_original());
        let duration = frames.map_or(end, |frames| end.min(frames as f32 / FRAME_RATE));
        Ok(Self { name: stored.name.clone(), duration, extras: stored.extras.clone(), channels })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    BaseColor,
    Emission,
    UvOffset,
    UvRotation,
    UvScale,
}

impl Property {
    fn width(self) -> usize {
        match self {
            Self::UvRotation => 1,
            Self::UvOffset | Self::UvScale => 2,
            Self::Translation | Self::Scale | Self::Emission => 3,
            Self::Rotation | Self::BaseColor => 4,
        }
    }
}

/// The property that a channel moves, and the index of its node or material.
fn target(target: &json::Target) -> Option<(Property, usize)> {
    let (list, owner, path) = match target.node {
        Some(node) => ("nodes", node, target.path.as_str()),
        None => {
            let (list, rest) =
                target.extensions.pointer.pointer.strip_prefix('/')?.split_once('/')?;
            let (owner, path) = rest.split_once('/')?;
            (list, owner.parse().ok()?, path)
        }
    };
    let property = match (list, path, path.strip_prefix(TEXTURE_TRANSFORM)) {
        ("nodes", "translation", _) => Property::Translation,
        ("nodes", "rotation", _) => Property::Rotation,
        ("nodes", "scale", _) => Property::Scale,
        ("materials", "pbrMetallicRoughness/baseColorFactor", _) => Property::BaseColor,
        ("materials", "emissiveFactor", _) => Property::Emission,
        ("materials", _, Some("offset")) => Property::UvOffset,
        ("materials", _, Some("rotation")) => Property::UvRotation,
        ("materials", _, Some("scale")) => Property::UvScale,
        _ => return None,
    };
    Some((property, owner))
}

#[derive(Debug)]
pub(super) struct Channel {
    pub(super) property: Property,
    /// The index of its node or material.
    pub(super) owner: usize,
    interpolation: Interpolation,
    /// At least one, and never falling.
    times: Vec<f32>,
    /// One for each time. A spline has three: the slope before, the value, and the slope after.
    values: Vec<Vec4>,
}

impl Channel {
    fn read(file: &File, curve: &json::Curve, property: Property, owner: usize) -> Result<Self> {
        if matches!(property, Property::Translation | Property::Rotation | Property::Scale) {
            item(&file.json.nodes, owner, "node")?;
        } else {
            item(&file.json.materials, owner, "material")?;
        }
        let times = file.numbers(curve.input, 1)?;
        if times.is_empty() || !times.is_sorted() {
            return Err(malformed("its times are missing or out of order"));
        }
        let width = property.width();
        let padded = |numbers: &[f32]| std::array::from_fn(|at| *numbers.get(at).unwrap_or(&0.0));
        let numbers = file.numbers(curve.output, width)?;
        let values: Vec<_> = numbers.chunks(width).map(padded).map(Vec4::from_array).collect();
        let interpolation = curve.interpolation;
        let wanted = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.len() != wanted {
            return Err(malformed(format!("it has {} values, not {wanted}", values.len())));
        }
        Ok(Self { property, owner, interpolation, times, values })
    }

    /// Before its first key and after its last, it holds their values.
    pub(super) fn at(&self, time: f32) -> Vec4 {
        let lead = if self.interpolation == Interpolation::Step { STEP_LEAD } else { 0.0 };
        let passed = self.times.partition_point(|&key| key <= time + lead);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let length = self.times[to] - self.times[from];
        let part = if length > 0.0 { (time - self.times[from]) / length } else { 0.0 };
        let values = &self.values;
        match self.interpolation {
            Interpolation::Step => values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                unit_rotation(values[from]).slerp(unit_rotation(values[to]), part).into()
            }
            Interpolation::Linear => values[from].lerp(values[to], part),
            Interpolation::CubicSpline => {
                let (start, end) = (values[3 * from + 1], values[3 * to + 1]);
                let slopes = values[3 * from + 2] * (1.0 - part) - values[3 * to] * part;
                let eased = start.lerp(end, part * part * (3.0 - 2.0 * part));
                eased + slopes * length * part * (1.0 - part)
            }
        }
    }
}
