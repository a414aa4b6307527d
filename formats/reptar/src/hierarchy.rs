//! `DBnnHIE.BIN`: skeletons, with one rigid model on each joint.

use std::collections::BTreeMap;

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::Junk;
use cartwheel_core::{Error, Reader, Result, Warnings, Writer, limits, narrow};
use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::clip::{CHANNELS, Pose};
use crate::records;
use crate::space::{Bounds, vector};

const SLOTS: usize = 256;
const NO_PART: u8 = 0xff;

/// A level's skeletons.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hierarchies {
    /// The skeletons by character number.
    pub characters: BTreeMap<u8, Hierarchy>,
}

/// A tree of parts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hierarchy {
    /// The box by which it collides, about its root joint.
    pub body: Bounds,
    /// The part that each animation channel turns. 12 and 15 are the hands, and 16 the head.
    pub channels: BTreeMap<u8, u8>,
    /// The parts, depth first.
    pub parts: Vec<Part>,
    /// Bytes of unknown meaning in its header and then in each part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layout: Vec<Junk>,
}

#[derive(BinRead, BinWrite)]
struct Header {
    #[brw(pad_after = 2)]
    count: i16,
    body: Bounds,
    map: [u8; CHANNELS],
}

/// A joint and its model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// 1 for the root. Its parent is the closest earlier part whose depth is one less.
    #[brw(pad_before = 2, pad_after = 16)]
    pub depth: u16,
    /// Its place in its parent's frame. The root's y is instead its height above the floor,
    /// which is negative.
    #[brw(pad_after = 4)]
    pub offset: [i32; 3],
    /// Its model's id.
    pub model: u32,
}

impl Hierarchy {
    /// What to add to a floor's y to stand on it.
    pub fn feet(&self) -> i32 {
        self.parts.first().map_or(0, |root| root.offset[1])
    }

    /// A part's parent, unless it hangs on the object itself.
    pub fn parent(&self, part: usize) -> Option<usize> {
        let depth = self.parts.get(part)?.depth.checked_sub(1)?;
        self.parts[..part].iter().rposition(|earlier| earlier.depth == depth)
    }

    /// Each joint's place and rotation in its parent's frame.
    pub fn joints(&self, pose: &Pose) -> Vec<(Vec3, Quat)> {
        let mut joints: Vec<_> =
            self.parts.iter().map(|part| (vector(part.offset), Quat::IDENTITY)).collect();
        if let Some(root) = joints.first_mut() {
            root.0 = Vec3::ZERO;
        }
        for (channel, rotation) in &pose.rotations {
            let joint = self.channels.get(channel).and_then(|&it| joints.get_mut(usize::from(it)));
            if let Some(joint) = joint {
                joint.1 = *rotation;
            }
        }
        joints
    }

    /// Each joint's place and rotation in the object's frame.
    pub fn posed(&self, pose: &Pose) -> Vec<(Vec3, Quat)> {
        let mut joints = self.joints(pose);
        for part in 0..joints.len() {
            if let Some((place, rotation)) = self.parent(part).map(|parent| joints[parent]) {
                joints[part] = (place + rotation * joints[part].0, rotation * joints[part].1);
            }
        }
        joints
    }

    fn read(mut reader: Reader) -> Result<Self> {
        let (Header { count, body, map }, junk) = Junk::read(&mut reader, "the header")?;
        let count = usize::try_from(count).unwrap_or(0);
        limits::check(count, limits::JOINTS, "parts")?;
        let is_mapped = |&(_, part): &(u8, u8)| part != NO_PART && usize::from(part) < count;
        let channels = (0..).zip(map).filter(is_mapped).collect();
        let (parts, of_parts) =
            records::with_junk::<Part>(&mut reader, count, "a part")?.into_iter().unzip();
        Ok(Self { body, channels, parts, layout: records::layout(junk, of_parts) })
    }
}

impl Hierarchies {
    /// The skeleton of a template's shape, if there is one.
    pub fn get(&self, character: u16) -> Option<&Hierarchy> {
        self.characters.get(&character.try_into().ok()?)
    }

    /// Reads the file. A damaged skeleton is left out, and reported as damage.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut file = Reader::new(bytes);
        let offsets: Vec<u32> = file.list(SLOTS, "the table")?;
        let filled = (0..=u8::MAX).zip(offsets).filter(|&(_, offset)| offset != 0);
        let characters = filled.filter_map(|(slot, offset)| {
            let hierarchy = file.at(offset as usize, "the header").and_then(Hierarchy::read);
            Some((slot, warnings.rescue(hierarchy, format_args!("hierarchy {slot}"))?))
        });
        Ok(Self { characters: characters.collect() })
    }

    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new();
        writer.zeros(4 * SLOTS);
        for (&slot, hierarchy) in &self.characters {
            let mut map = [NO_PART; CHANNELS];
            for (&channel, &part) in &hierarchy.channels {
                let unfit = || Error::invalid_value(format!("channel {channel} is above 31"));
                *map.get_mut(usize::from(channel)).ok_or_else(unfit)? = part;
            }
            let count: i16 = narrow(hierarchy.parts.len(), "the part count")?;
            writer.put_at(4 * usize::from(slot), writer.position() as u32);
            let header = Header { count, body: hierarchy.body, map };
            writer.bytes(&records::stored(&header, &hierarchy.layout, 0));
            for (part, position) in hierarchy.parts.iter().zip(1..) {
                writer.bytes(&records::stored(part, &hierarchy.layout, position));
            }
        }
        Ok(writer.finish())
    }
}
