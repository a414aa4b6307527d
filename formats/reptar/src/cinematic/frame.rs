//! One frame of a cinematic: the camera, and the objects that it moves.

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Reader, Result, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Half of a packed quaternion, with six bits that each record uses in its own way.
#[bitfield(u32)]
struct Half {
    #[bits(13)]
    first: i16,
    #[bits(13)]
    second: i16,
    #[bits(6)]
    spare: u8,
}

#[bitfield(u8)]
struct Face {
    #[bits(4)]
    mouth: u8,
    #[bits(2)]
    eyes: u8,
    #[bits(2)]
    __: u8,
}

/// The state of a scene. Positions are in the level's units, with y down. Each rotation is the
/// stored x, y, z, w, of any length; its **conjugate** turns the thing into its parent's space.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// Its number, from 1.
    pub number: u16,
    /// Where the camera is.
    pub camera_position: [i32; 3],
    /// How the camera is turned. Unturned, it looks along +z.
    pub camera_rotation: [i16; 4],
    /// The objects that are one model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actors: Vec<Actor>,
    /// The objects that have joints.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub poses: Vec<Pose>,
}

/// The place of an object that is one model.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Actor {
    /// The id of its placement.
    pub id: i16,
    /// Where it is.
    pub position: [i32; 3],
    /// How it is turned.
    pub rotation: [i16; 4],
    /// Its mouth's frame.
    pub mouth: u8,
    /// Its eyes' frame plus one, or 0 for the first.
    pub eyes: u8,
}

/// The pose of a jointed object.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    /// The id of its placement.
    pub id: u16,
    /// Where its root joint is.
    pub position: [i32; 3],
    /// Its mouth's frame, or 0 to keep it.
    pub mouth: u8,
    /// Its eyes' frame plus one, or 0 to blink at random.
    pub eyes: u8,
    /// The animation channel of each of `rotations`.
    pub channels: Vec<u8>,
    /// How those parts are turned.
    pub rotations: Vec<[i16; 4]>,
}

impl Frame {
    pub(super) fn read(packet: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(packet);
        let (number, _, camera_position): (u16, u16, _) = reader.read("the camera")?;
        let (camera_rotation, [actors, poses]) = read_rotation(&mut reader)?;
        let actors = (0..actors).map(|_| Actor::read(&mut reader)).collect::<Result<_>>()?;
        let poses = (0..poses).map(|_| Pose::read(&mut reader)).collect::<Result<_>>()?;
        Ok(Self { number, camera_position, camera_rotation, actors, poses })
    }

    pub(super) fn write(&self) -> Result<Vec<u8>> {
        let mut out = Writer::new();
        let counts = [
            narrow(self.actors.len(), "the actor count")?,
            narrow(self.poses.len(), "the pose count")?,
        ];
        out.put((self.number, 0_u16, self.camera_position))
            .put(packed(self.camera_rotation, counts)?);
        for actor in &self.actors {
            out.put(packed(actor.rotation, [face(actor.mouth, actor.eyes)?, 0])?);
            out.put((actor.position, actor.id, 0_u16));
        }
        for pose in &self.poses {
            if pose.channels.len() != pose.rotations.len() {
                return Err(Error::invalid_value("a pose needs one channel for each rotation"));
            }
            let count: u8 = narrow(pose.channels.len(), "the key count")?;
            out.put((pose.position, pose.id, count, face(pose.mouth, pose.eyes)?));
            for (&channel, &rotation) in pose.channels.iter().zip(&pose.rotations) {
                out.put(packed(rotation, [channel, 0])?);
            }
        }
        Ok(out.finish())
    }
}

impl Actor {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (rotation, [face, _]) = read_rotation(reader)?;
        let (position, id, _): (_, _, u16) = reader.read("an actor")?;
        let face = Face::from_bits(face);
        Ok(Self { id, position, rotation, mouth: face.mouth(), eyes: face.eyes() })
    }
}

impl Pose {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (position, id, count, face): (_, _, u8, u8) = reader.read("a pose")?;
        let keys =
            (0..count).map(|_| read_rotation(reader).map(|(turn, [channel, _])| (channel, turn)));
        let (channels, rotations) = keys.collect::<Result<_>>()?;
        let face = Face::from_bits(face);
        Ok(Self { id, position, mouth: face.mouth(), eyes: face.eyes(), channels, rotations })
    }
}

fn read_rotation(reader: &mut Reader) -> Result<([i16; 4], [u8; 2])> {
    let [a, b] = reader.read::<[u32; 2]>("a rotation")?.map(Half::from_bits);
    Ok(([a.first(), a.second(), b.first(), b.second()], [a.spare(), b.spare()]))
}

fn packed(rotation: [i16; 4], spare: [u8; 2]) -> Result<[u32; 2]> {
    let half = |at: usize| {
        let half = Half::new().with_first_checked(rotation[2 * at]).ok()?;
        let half = half.with_second_checked(rotation[2 * at + 1]).ok()?;
        half.with_spare_checked(spare[at]).ok().map(Half::into_bits)
    };
    half(0).zip(half(1)).map(Into::into).ok_or_else(|| {
        Error::invalid_value(format!(
            "{rotation:?} must lie within -4096 to 4095, and {spare:?} below 64"
        ))
    })
}

fn face(mouth: u8, eyes: u8) -> Result<u8> {
    let face = Face::new().with_mouth_checked(mouth).and_then(|face| face.with_eyes_checked(eyes));
    face.map(Face::into_bits)
        .map_err(|()| Error::invalid_value("a mouth is 0 to 15, and eyes 0 to 3"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spare_bits_carry_counts_faces_and_channels() {
        #[rustfmt::skip]
        let words: [u32; 18] = [
            // Frame 7, at (1, -2, 3), turned by (-1, 2, 0, 4095), with an actor and a pose.
            7, 1, -2_i32 as u32, 3, 0x0400_5fff, 0x05ff_e000,
            // Actor 510, with mouth 5 and eyes 2.
            0x9400_1000, 0, 4, 5, 6, 510,
            // Pose 1492, with mouth 12, eyes 1 and a key for channel 33.
            7, 8, 9, 0x1c01_05d4, 0x856a_0000, 0x016a_0000,
        ];
        let bytes = words.map(u32::to_le_bytes).concat();
        let actor =
            Actor { id: 510, position: [4, 5, 6], rotation: [-4096, 0, 0, 0], mouth: 5, eyes: 2 };
        let (channels, rotations) = (vec![33], vec![[0, 2896, 0, 2896]]);
        let pose = Pose { id: 1492, position: [7, 8, 9], mouth: 12, eyes: 1, channels, rotations };
        let frame = Frame {
            number: 7,
            camera_position: [1, -2, 3],
            camera_rotation: [-1, 2, 0, 4095],
            actors: vec![actor],
            poses: vec![pose],
        };
        assert_eq!(Frame::read(&bytes).as_ref(), Ok(&frame));
        assert_eq!(frame.write().unwrap(), bytes);
        assert!(Frame::read(&bytes[..71]).is_err());
    }
}
