//! NSBCA: the transforms of a model's nodes, which it finds by index.

use bitfield_struct::bitfield;
use cartwheel_core::{Context, Fx16, Fx32, Reader, Result, Writer, narrow};
use glam::{Mat3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::track::Info;
use super::{Layout, Track, joint_writer};
use crate::g3d::budget::Budget;
use crate::g3d::node::{Pivot, vector};
use crate::g3d::{Pose, Rotation};

/// The keys of an NSBCA clip.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JointClip {
    /// Whether the console blends between whole frames.
    pub blends_frames: bool,
    /// Whether it also blends from the last frame to the first.
    pub blends_loop: bool,
    /// The nodes that it moves.
    pub nodes: Vec<JointTracks>,
}

/// One node's transform through a clip. It replaces the node's own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JointTracks {
    /// The node's index in the model.
    pub node: u8,
    /// Along x, y and z, in model units.
    pub translation: Part<[Track<Fx32>; 3]>,
    /// Matrices, row by row, that act on row vectors.
    pub rotation: Part<Track<Rotation>>,
    /// Along x, y and z.
    pub scale: Part<[Track<Fx32>; 3]>,
}

/// Where the translation, rotation or scale of a node comes from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part<T> {
    /// There is none.
    Identity,
    /// It is the model's own.
    Model,
    /// It is the clip's.
    Animated(T),
}

impl<T> Part<T> {
    fn read(flags: u8, tracks: impl FnOnce(u8) -> Result<T>) -> Result<Self> {
        Ok(match flags & 3 {
            0 => Self::Animated(tracks(flags >> 2)?),
            2 => Self::Model,
            _ => Self::Identity,
        })
    }

    fn pick<V>(&self, identity: V, model: V, animated: impl FnOnce(&T) -> V) -> V {
        match self {
            Self::Identity => identity,
            Self::Model => model,
            Self::Animated(tracks) => animated(tracks),
        }
    }
}

/// Each part has a bit for "identity", one for "the model's", and one for each constant track.
#[bitfield(u32)]
pub(super) struct Tag {
    pub(super) is_identity: bool,
    #[bits(5)]
    pub(super) translation: u8,
    #[bits(3)]
    pub(super) rotation: u8,
    #[bits(5)]
    pub(super) scale: u8,
    #[bits(10)]
    __: u16,
    pub(super) node: u8,
}

pub(super) const PIVOT_REFERENCE: u16 = 0x8000;

impl JointClip {
    /// The pose of each of a model's nodes at a frame, given their `rest` poses.
    pub fn poses(&self, rest: &[Pose], frame: usize) -> Vec<Pose> {
        let mut poses = rest.to_vec();
        let sampled = |tracks: &[Track<Fx32>; 3]| vector(tracks.each_ref().map(|t| t.at(frame)));
        let turned = |track: &Track<Rotation>| {
            // A blend of two matrices has short rows, which the console normalises.
            let Mat3 { x_axis, y_axis, z_axis } = track.at(frame).to_matrix();
            let [x, y, z] = [x_axis, y_axis, z_axis].map(Vec3::normalize_or_zero);
            Mat3::from_cols(x, y, z)
        };
        for tracks in &self.nodes {
            let Some(own) = rest.get(usize::from(tracks.node)) else { continue };
            poses[usize::from(tracks.node)] = Pose {
                translation: tracks.translation.pick(Vec3::ZERO, own.translation, sampled),
                rotation: tracks.rotation.pick(Mat3::IDENTITY, own.rotation, turned),
                scale: tracks.scale.pick(Vec3::ONE, own.scale, sampled),
            };
        }
        poses
    }
}

impl Layout for JointClip {
    const TAGS: [&'static [u8; 4]; 3] = [b"BCA0", b"JNT0", b"J\0AC"];

    fn read(mut clip: Reader, frames: u16, budget: &mut Budget) -> Result<Self> {
        let count = clip.size16("its node count")?;
        let [flags, pivots, bases]: [u32; 3] = clip.read("its header")?;
        budget.spend(count * 16)?;
        let offsets: Vec<u16> = clip.list(count, "its node table")?;
        let mut source =
            Source { clip, frames, pivots: pivots as usize, bases: bases as usize, budget };
        let nodes = offsets
            .into_iter()
            .enumerate()
            .map(|(index, offset)| source.node(offset.into()).within(|| format!("node {index}")));
        let nodes = nodes.collect::<Result<_>>()?;
        Ok(Self { blends_frames: flags & 1 != 0, blends_loop: flags & 2 != 0, nodes })
    }

    fn write(&self, out: &mut Writer, frames: u16) -> Result<()> {
        let flags = u32::from(self.blends_frames) | u32::from(self.blends_loop) << 1;
        out.put(narrow::<u16>(self.nodes.len(), "the node count")?).put(flags);
        joint_writer::write(&self.nodes, out, frames)
    }
}

struct Source<'a, 'b> {
    clip: Reader<'a>,
    frames: u16,
    pivots: usize,
    bases: usize,
    budget: &'b mut Budget,
}

impl<'a> Source<'a, '_> {
    fn node(&mut self, offset: usize) -> Result<JointTracks> {
        let data = &mut self.clip.at(offset, "its tracks")?;
        let tag = Tag::from_bits(data.u32("its tag")?);
        let flags = |part: u8| part | u8::from(tag.is_identity());
        Ok(JointTracks {
            node: tag.node(),
            translation: Part::read(flags(tag.translation()), |c| self.axes::<1>(data, c))?,
            rotation: Part::read(flags(tag.rotation()), |c| self.rotations(data, c == 1))?,
            scale: Part::read(flags(tag.scale()), |c| self.axes::<2>(data, c))?,
        })
    }

    fn sampled(&self, data: &mut Reader) -> Result<(Info, Reader<'a>)> {
        let info = Info::from_bits(data.u32("a track")?);
        Ok((info, self.clip.at(data.size32("a track")?, "a track's samples")?))
    }

    /// Three tracks whose samples are `N` numbers each. A scale's second is its inverse.
    fn axes<const N: usize>(
        &mut self,
        data: &mut Reader,
        constant: u8,
    ) -> Result<[Track<Fx32>; 3]> {
        let mut axis = |axis: u8| {
            if constant >> axis & 1 == 1 {
                return Ok(Track::Constant(data.read::<[Fx32; N]>("a constant")?[0]));
            }
            let (info, samples) = self.sampled(data)?;
            let spacing = info.spacing(self.frames);
            if info.is_short() {
                spacing.read(samples, self.budget, |sample: [Fx16; N]| sample[0].into())
            } else {
                spacing.read(samples, self.budget, |sample: [Fx32; N]| sample[0])
            }
        };
        Ok([axis(0)?, axis(1)?, axis(2)?])
    }

    fn rotations(&mut self, data: &mut Reader, is_constant: bool) -> Result<Track<Rotation>> {
        let references = if is_constant {
            Track::Constant(data.u32("a constant")? as u16)
        } else {
            let (info, samples) = self.sampled(data)?;
            info.spacing(self.frames).read(samples, self.budget, |reference: u16| reference)?
        };
        references.try_map(|&reference| self.rotation(reference))
    }

    fn rotation(&self, reference: u16) -> Result<Rotation> {
        let index = usize::from(reference & !PIVOT_REFERENCE);
        if reference & PIVOT_REFERENCE == 0 {
            let table = self.clip.at(self.bases, "the basis table")?;
            return table.at(10 * index, "a basis")?.read("a basis").map(unpack_basis);
        }
        let entry = self.clip.at(self.pivots, "the pivot table")?.at(6 * index, "a pivot")?;
        let (form, a, b) = { entry }.read("a pivot")?;
        Pivot { form, a, b }.rotation().ok_or_else(|| entry.malformed("a pivot is not 0 to 8"))
    }
}

/// Five words hold two rows: the sixth number is spread over their low bits.
fn unpack_basis(words: [i16; 5]) -> Rotation {
    let [a, b, c, d, e] = words.map(i32::from);
    let spread = (e & 1) << 12 | (a & 7) << 9 | (b & 7) << 6 | (c & 7) << 3 | (d & 7);
    let (x, y) = ([a >> 3, b >> 3, c >> 3], [d >> 3, e >> 3, spread << 19 >> 19]);
    let z = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| (x[i] * y[j] - x[j] * y[i]) >> 12);
    Rotation([x, y, z].map(|row| row.map(|value| Fx16(value as i16))))
}

pub(super) fn pack_basis(Rotation([x, y, _]): Rotation) -> [i16; 5] {
    let [a, b, c, d, e, f] = [x[0], x[1], x[2], y[0], y[1], y[2]].map(|v| v.0.clamp(-4096, 4095));
    let spread = f & 0x1FFF;
    [(a, 9), (b, 6), (c, 3), (d, 0), (e, 12)]
        .map(|(value, shift)| value << 3 | (spread >> shift & 7))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_basis_spreads_its_sixth_number_over_the_low_bits() {
        // The rows (0, 4095, 0) and (0, 0, −4096), whose cross product points along −x.
        let words = [0, 4095 << 3, 0, 0, 1];
        let rotation = unpack_basis(words);
        let rows = rotation.0.map(|row| row.map(|value| value.0));
        assert_eq!(rows, [[0, 4095, 0], [0, 0, -4096], [-4095, 0, 0]]);
        assert_eq!(unpack_basis(pack_basis(rotation)), rotation);
        assert_eq!(unpack_basis([1, 2, 3, 4, 0]).0[1][2], Fx16(0o1234));
    }

    #[test]
    fn typed_tracks_read_in_order() {
        let words: [u32; 20] = [
            0,
            1 << 16 | 4,
            0,
            72,
            0,
            24,
            // Node 3: x is sampled, y and z are constant, and so are its rotation and x, y scale.
            3 << 24 | 0b01100 << 9 | 0b100 << 6 | 0b11000 << 1,
            0b011 << 29 | 2 << 16,
            80,
            7,
            8,
            0x8000,
            8192,
            2048,
            4096,
            4096,
            0b10 << 30,
            88,
            4 | 3 << 16,
            5,
        ];
        let mut bytes = Writer::new();
        bytes.put(words).put([10_i16, -20, 30, 0]).put([1, 0, 2, 0, 3, 0, 4, 0_i32]);
        let mut clip = Reader::new(bytes.as_slice());
        clip.skip(6, "").unwrap();
        let keys = JointClip::read(clip, 4, &mut Budget::new("")).unwrap();

        let rest = [crate::g3d::Node::new("").pose(); 4];
        let pose = keys.poses(&rest, 1)[3];
        assert_eq!(pose.translation * 4096.0, Vec3::new(-5.0, 7.0, 8.0));
        assert_eq!(pose.scale, Vec3::new(2.0, 1.0, 2.0 / 4096.0));
        assert!(pose.rotation.x_axis.abs_diff_eq(Vec3::new(3.0, 0.0, 5.0).normalize(), 1e-6));
        assert_eq!(keys.poses(&rest, 3)[3].translation.x * 4096.0, 30.0);
    }
}
