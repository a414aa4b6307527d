//! Lays out an NSBCA clip as Nintendo's converter does: nodes, pivots, bases, and then samples.

use std::collections::HashMap;
use std::hash::Hash;

use binrw::BinWrite;
use cartwheel_core::{Error, Fx32, Result, Writer, narrow};

use super::joint::{PIVOT_REFERENCE, Tag, pack_basis};
use super::track::{Info, shortened};
use super::{JointTracks, Part, Track};
use crate::g3d::Rotation;
use crate::g3d::node::{Pivot, reciprocal};

/// Each has its samples together, in this order.
#[derive(Clone, Copy)]
enum Channel {
    Rotation,
    Translation,
    Scale,
}

/// Appends all that follows a clip's flags.
pub(super) fn write(nodes: &[JointTracks], out: &mut Writer, frames: u16) -> Result<()> {
    let header = out.position();
    let first_node = out.zeros(8 + 2 * nodes.len()).align(4, 0).position();
    let (mut sink, mut offsets) = (Sink { frames, ..Sink::default() }, Vec::new());
    for tracks in nodes {
        offsets.push(narrow::<u16>(first_node + sink.nodes.position(), "a node's offset")?);
        sink.node(tracks)?;
    }
    let mut append = |part: &Writer| {
        let start = out.position() as u32;
        out.bytes(part.as_slice()).align(4, 0);
        start
    };
    let [_, pivots, bases] =
        [&sink.nodes, &sink.pivots.stored, &sink.bases.stored].map(&mut append);
    let samples = sink.samples.each_ref().map(append);
    for (at, channel, offset) in sink.links {
        out.put_at(first_node + at, samples[channel as usize] + offset);
    }
    out.put_at(header, ([pivots, bases], offsets));
    Ok(())
}

/// Rotations of one form, each stored once.
#[derive(Default)]
struct Table<T> {
    stored: Writer,
    indices: HashMap<T, usize>,
}

impl<T: Copy + Eq + Hash + for<'a> BinWrite<Args<'a> = ()>> Table<T> {
    fn index_of(&mut self, rotation: T) -> Result<u16> {
        let count = self.indices.len();
        let index = *self.indices.entry(rotation).or_insert_with(|| {
            self.stored.put(rotation);
            count
        });
        let index = u16::try_from(index).ok().filter(|&index| index < PIVOT_REFERENCE);
        index
            .ok_or_else(|| Error::invalid_value("a clip has more than 32768 rotations of one form"))
    }
}

#[derive(Default)]
struct Sink {
    frames: u16,
    nodes: Writer,
    pivots: Table<(u16, i16, i16)>,
    bases: Table<[i16; 5]>,
    samples: [Writer; 3],
    /// Each place in `nodes` that is to hold the offset of some samples.
    links: Vec<(usize, Channel, u32)>,
}

/// A part's flags. `tracks` writes its tracks, and says which of `all` are constant.
fn flags<T>(part: &Part<T>, all: u8, tracks: impl FnOnce(&T) -> Result<u8>) -> Result<u8> {
    Ok(match part {
        Part::Identity => all << 2 | 1,
        Part::Model => all << 2 | 2,
        Part::Animated(animated) => tracks(animated)? << 2,
    })
}

impl Sink {
    fn node(&mut self, tracks: &JointTracks) -> Result<()> {
        let JointTracks { node, translation, rotation, scale } = tracks;
        let start = self.nodes.position();
        self.nodes.zeros(4);
        let is_identity = matches!(
            (translation, rotation, scale),
            (Part::Identity, Part::Identity, Part::Identity)
        );
        let translation = flags(translation, 0b111, |axes| {
            self.axes(Channel::Translation, axes, |value| [value])
        })?;
        let rotation = flags(rotation, 1, |track| {
            let references = track.try_map(|&rotation| self.reference(rotation))?;
            self.track(Channel::Rotation, &references, false)
        })?;
        let scale = flags(scale, 0b111, |axes| {
            self.axes(Channel::Scale, axes, |scale| [scale, reciprocal(scale)])
        })?;
        let tag = Tag::new().with_is_identity(is_identity).with_node(*node);
        let tag = tag.with_translation(translation).with_rotation(rotation).with_scale(scale);
        self.nodes.put_at(start, tag.into_bits());
        Ok(())
    }

    fn axes<const N: usize>(
        &mut self,
        channel: Channel,
        tracks: &[Track<Fx32>; 3],
        stored: fn(Fx32) -> [Fx32; N],
    ) -> Result<u8> {
        (0..3).try_fold(0, |constant, axis| {
            let long = tracks[axis].try_map(|&value| Ok(stored(value)))?;
            let short = long
                .try_map(|values| values.map(shortened).into_iter().collect::<Result<Vec<_>>>());
            let is_constant = match short {
                Ok(short @ Track::Sampled { .. }) => self.track(channel, &short, true)?,
                _ => self.track(channel, &long, false)?,
            };
            Ok(constant | is_constant << axis)
        })
    }

    /// Writes a track, and returns 1 if it is constant.
    fn track<T>(&mut self, channel: Channel, track: &Track<T>, is_short: bool) -> Result<u8>
    where
        T: for<'a> BinWrite<Args<'a> = ()>,
    {
        let Some(written) =
            track.write_samples(&mut self.samples[channel as usize], self.frames)?
        else {
            self.nodes.put(&track.values()[0]).align(4, 0);
            return Ok(1);
        };
        self.nodes.put(Info::of(written)?.with_is_short(is_short).into_bits());
        self.links.push((self.nodes.position(), channel, written.offset));
        self.nodes.zeros(4);
        Ok(0)
    }

    fn reference(&mut self, rotation: Rotation) -> Result<u16> {
        match Pivot::of(rotation) {
            Some(Pivot { form, a, b }) => {
                Ok(PIVOT_REFERENCE | self.pivots.index_of((form, a.0, b.0))?)
            }
            None => self.bases.index_of(pack_basis(rotation)),
        }
    }
}
