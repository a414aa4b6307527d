//! `DBnnANM.BIN`, `DBnnFRM.BIN` and `DBnnROT.BIN`: animations, their frames, and the frames' keys.

use std::collections::BTreeMap;

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Fx16, Reader, Result, Warnings, Writer, limits, narrow};
use glam::Quat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::flags::flag_set;
use crate::space::normalized;

const IDS: u16 = 1280;
const ABSENT: u16 = 0xffff;
const RECORD_BYTES: usize = 8;

flag_set! {
    /// What a frame raises as it ends.
    FrameEvents(u16) {
        /// It is its animation's last.
        LAST = 0x0001,
        /// A thrown thing leaves the hand.
        RELEASE = 0x0010,
        /// A foot comes down.
        FOOTSTEP = 0x0100,
        /// The hand grabs or strikes.
        GRAB = 0x0800,
        /// A hurt character pauses.
        HURT_WAIT = 0x2000,
    }
}

#[bitfield(u64)]
struct StoredKey {
    #[bits(14)]
    x: i16,
    #[bits(14)]
    y: i16,
    #[bits(4)]
    marks: u8,
    #[bits(14)]
    z: i16,
    #[bits(13)]
    w: i16,
    #[bits(5)]
    channel: u8,
}

/// The one of a key's four marks whose meaning is known.
const ROOT_MARK: u8 = 2;

impl StoredKey {
    fn of(channel: u8, [x, y, z, w]: [i16; 4], marks: u8) -> Result<Self> {
        let key = Self::new().with_marks(marks % 16).with_channel_checked(channel);
        let key = key.and_then(|key| {
            key.with_x_checked(x)?.with_y_checked(y)?.with_z_checked(z)?.with_w_checked(w)
        });
        key.map_err(|()| {
            Error::invalid_value(format!("the key of channel {channel} is out of range"))
        })
    }
}

/// A part's rotation as it is stored: x, y, z and w of the **conjugate** of its rotation against
/// its parent. It need not have unit length, and w is below 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RotationKey(pub [Fx16; 4]);

impl RotationKey {
    /// The key that turns a part by `rotation`.
    pub fn from_rotation(rotation: Quat) -> Self {
        Self(rotation.conjugate().to_array().map(|part| Fx16((part * 4095.0).round() as i16)))
    }

    /// The rotation from the part's axes to its parent's.
    pub fn rotation(self) -> Quat {
        normalized(self.0.map(Fx16::to_f32)).conjugate()
    }
}

/// A move of the whole object, in its own axes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RootKey {
    /// Its channel, which matters only as a character is set up.
    pub channel: u8,
    /// How far it moves. In a first frame, y is instead the offset from standing height.
    pub offset: [i16; 3],
}

/// A pose, and the time that it takes to reach it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// Sixtieths of a second since the frame before.
    pub duration: u16,
    /// What it raises as it ends.
    #[serde(default, skip_serializing_if = "FrameEvents::is_empty")]
    pub events: FrameEvents,
    /// Moves of the whole object. Play uses the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub root_keys: Vec<RootKey>,
    /// The rotations by channel.
    pub rotations: BTreeMap<u8, RotationKey>,
    /// Bits of unknown meaning in each root key and then each rotation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layout: Vec<u8>,
}

impl Frame {
    fn read(record: [u16; 4], keys: Reader, warnings: &mut Warnings) -> Result<Self> {
        let [events, duration, first, count] = record;
        let start = if count == 0 { 0 } else { usize::from(first) * RECORD_BYTES };
        let keys = keys.at(start, "its keys");
        let stored = keys?.bytes(usize::from(count) * RECORD_BYTES, "a frame's keys")?;
        let stored = stored.as_chunks().0.iter().map(|&key| StoredKey(u64::from_le_bytes(key)));
        let (roots, turns): (Vec<_>, Vec<_>) = stored.partition(|it| it.marks() & ROOT_MARK != 0);
        let by_channel: BTreeMap<_, _> = turns.iter().map(|key| (key.channel(), key)).collect();
        if by_channel.len() != turns.len() {
            warnings.push("a frame turns one channel twice; the later key is kept");
        }
        let keys = roots.iter().chain(by_channel.values().copied());
        let marks: Vec<u8> = keys.map(|key| key.marks() & !ROOT_MARK).collect();
        let root = |key: &StoredKey| RootKey {
            channel: key.channel(),
            offset: [key.x(), key.y(), key.z()],
        };
        let turn = |key: &StoredKey| RotationKey([key.x(), key.y(), key.z(), key.w()].map(Fx16));
        Ok(Self {
            duration,
            events: FrameEvents::from_bits_retain(events),
            root_keys: roots.iter().map(root).collect(),
            rotations: by_channel.into_iter().map(|(channel, key)| (channel, turn(key))).collect(),
            layout: if marks.iter().any(|&marks| marks != 0) { marks } else { Vec::new() },
        })
    }

    fn write_keys(&self, writer: &mut Writer) -> Result<()> {
        let mut layout = self.layout.iter();
        let mut marks = || layout.next().map_or(0, |marks| marks & !ROOT_MARK);
        for &RootKey { channel, offset: [x, y, z] } in &self.root_keys {
            writer.put(StoredKey::of(channel, [x, y, z, 0], marks() | ROOT_MARK)?.0);
        }
        for (&channel, key) in &self.rotations {
            writer.put(StoredKey::of(channel, key.0.map(|part| part.0), marks())?.0);
        }
        Ok(())
    }
}

/// The animations that a level carries.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Animations {
    /// Each one's frames, by an id below 1280 that means the same in every level.
    pub animations: BTreeMap<u16, Vec<Frame>>,
}

/// The three files that hold a level's animations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct AnimationFiles<Bytes> {
    /// `DBnnANM.BIN`.
    pub table: Bytes,
    /// `DBnnFRM.BIN`.
    pub frames: Bytes,
    /// `DBnnROT.BIN`.
    pub keys: Bytes,
}

impl Animations {
    /// Reads the files. An animation that leaves them is left out, with a warning.
    pub fn read(files: AnimationFiles<&[u8]>, warnings: &mut Warnings) -> Result<Self> {
        let table: Vec<[u16; 2]> = Reader::new(files.table).list(IDS.into(), "the table")?;
        let (mut animations, mut items) = (BTreeMap::new(), 0);
        for (id, [first, count]) in (0..).zip(table) {
            if first == ABSENT || count == 0 {
                continue;
            }
            let name = format!("animation {id}");
            let records = Reader::new(files.frames)
                .at(usize::from(first) * RECORD_BYTES, "its frames")
                .and_then(|mut rest| {
                    rest.take(usize::from(count) * RECORD_BYTES, "its list of frames")
                })
                .and_then(|mut frames| frames.list::<[u16; 4]>(count.into(), "a frame"));
            let Some(records) = warnings.salvage(records, &name) else { continue };
            items += records
                .iter()
                .map(|&[.., keys]| 8 + usize::from(keys).min(files.keys.len() / RECORD_BYTES))
                .sum::<usize>();
            limits::check(items, limits::MODEL_ITEMS, "frames and keys")?;
            let read = |record| Frame::read(record, Reader::new(files.keys), warnings);
            let frames = records.into_iter().map(read).collect();
            animations.extend(warnings.salvage(frames, name).map(|frames| (id, frames)));
        }
        Ok(Self { animations })
    }

    /// The files.
    pub fn write(&self) -> Result<AnimationFiles<Vec<u8>>> {
        let (mut table, mut frames, mut keys) = (Writer::new(), Writer::new(), Writer::new());
        table.put(vec![[ABSENT, 0]; IDS.into()]);
        let next = |file: &Writer, what| narrow::<u16>(file.position() / RECORD_BYTES, what);
        for (&id, animation) in &self.animations {
            limits::check(usize::from(id) + 1, IDS.into(), "animation ids")?;
            let count = narrow(animation.len(), "a frame count")?;
            table.put_at(4 * usize::from(id), [next(&frames, "a frame's index")?, count]);
            for frame in animation {
                let first = next(&keys, "a key's index")?;
                frame.write_keys(&mut keys).map_err(|it| it.within(format!("animation {id}")))?;
                let count = next(&keys, "a key's index")? - first;
                frames.put((frame.events, frame.duration, first, count));
            }
        }
        Ok(AnimationFiles { table: table.finish(), frames: frames.finish(), keys: keys.finish() })
    }
}
