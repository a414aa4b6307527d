//! `DBnnLP.BIN`: what is placed in a level.

use std::collections::{BTreeMap, VecDeque};

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::{Junk, is_default};
use cartwheel_core::{Error, HexBytes, Reader, Result, Warnings, Writer, limits, named_values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::flags::flag_set;
use crate::records;
use crate::space::{Orientation, Point};

/// A room's `song_or_line` names a song up to this value.
pub const LAST_SONG: u8 = 4;
const RECORD_BYTES: usize = 96;
const OBJECT: u32 = 1;
const POST: u32 = 2;
const SOUND: u32 = 3;
const ROOM: u32 = 6;
const SPOT: u32 = 7;
const CLOSES_GROUP: u8 = 100;

/// Declares the 92 bytes that follow a record's kind. In JSON, what is left out is 0.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident, $unknown:literal bytes spare {
        $($(#[$meta:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, BinRead, BinWrite)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$meta])* pub $field: $type,)*
            /// Bytes of unknown meaning.
            #[br(map = |_: [u8; $unknown]| Junk::default())]
            #[bw(map = |_| [0_u8; $unknown])]
            #[serde(skip_serializing_if = "Junk::is_empty")]
            pub layout: Junk,
        }

        impl $name {
            fn read(reader: &mut Reader) -> Result<Self> {
                Junk::read(reader, "a record").map(|(record, layout)| Self { layout, ..record })
            }

            fn write(&self) -> Vec<u8> {
                self.layout.write(self)
            }
        }
    };
}

flag_set! {
    /// The flags with which an object starts.
    ObjectFlags(u32) {
        /// It can be carried.
        CAN_BE_CARRIED = 0x1_0000,
    }
}

record! {
    /// A placed object.
    Object, 18 bytes spare {
        /// Its template's number.
        template: u32,
        /// Its place.
        position: Point,
        /// The flags with which it starts.
        #[serde(skip_serializing_if = "is_default")]
        flags: ObjectFlags,
        /// How it is turned.
        orientation: Orientation,
        /// The state bits with which it starts.
        #[serde(skip_serializing_if = "is_default")]
        state: u16,
        /// The number by which cinematics and the level's rules name it.
        #[brw(pad_after = 20)]
        #[serde(skip_serializing_if = "is_default")]
        id: u16,
        /// The first post of a character's route, from 1.
        #[brw(pad_after = 1)]
        #[serde(skip_serializing_if = "is_default")]
        first_post: u8,
        /// The level to which using it leads, or a character's count for loop posts.
        #[serde(skip_serializing_if = "is_default")]
        level_or_loops: i16,
        /// The cinematic that using it plays.
        #[serde(skip_serializing_if = "is_default")]
        cinematic: i16,
        /// A collectible's copies, or a post walker's first post.
        #[serde(skip_serializing_if = "is_default")]
        copies_or_post: u16,
        /// A collectible's spawn group, or 300 times a post walker's speed.
        #[serde(skip_serializing_if = "is_default")]
        group_or_speed: u16,
        /// Non-zero to scatter a collectible's copies, or how near a walker reaches a post.
        #[serde(skip_serializing_if = "is_default")]
        scatter_or_reach: u16,
        /// The line that is said when the player comes near.
        #[serde(skip_serializing_if = "is_default")]
        speech_line: u16,
    }
}

flag_set! {
    /// What a character does on reaching a post.
    PostFlags(u32) {
        /// Its route ends.
        END = 1,
        /// It waits.
        WAIT = 2,
        /// It takes a link at random.
        RANDOM = 4,
        /// Nothing: the post is a camera's.
        CAMERA = 8,
        /// It counts a loop.
        LOOP = 16,
        /// It tells the level that it has reached its goal.
        GOAL = 32,
        /// It jumps.
        JUMP = 64,
        /// It speeds up.
        FASTER = 128,
        /// It slows down.
        SLOWER = 256,
    }
}

record! {
    /// A waypoint, or the place of a fixed camera.
    Post, 68 bytes spare {
        /// Its place.
        #[brw(pad_before = 4)]
        position: Point,
        /// The posts that it leads to, from 1. An empty link is 0.
        links: [u8; 4],
        /// What happens there.
        flags: PostFlags,
    }
}

record! {
    /// A sound that plays for ever. Its distance is (dx² >> 14) + (dy² >> 12) + (dz² >> 14).
    PlacedSound, 62 bytes spare {
        /// Its index among the level's looping sounds.
        #[brw(pad_before = 2, pad_after = 1)]
        sound: u8,
        /// Its place.
        #[brw(pad_after = 4)]
        position: Point,
        /// The distance within which it has its whole volume.
        near: i32,
        /// The distance beyond which it is silent.
        far: i32,
        /// Its volume, up to 127.
        volume: u16,
    }
}

named_values! {
    /// A room's camera. 10, 12 and 13 follow too.
    RoomCamera(u8, 8 bits) {
        Unchanged = 0 "unchanged",
        Follow = 1 "follow",
        Fixed = 3 "fixed",
        FollowAt200 = 6 "follow_at_200",
        FollowAt500 = 7 "follow_at_500",
        FollowAt1600 = 8 "follow_at_1600",
        FollowAt2000 = 9 "follow_at_2000",
        SecondFollowAt500 = 11 "second_follow_at_500",
    }
}

record! {
    /// What entering a room does. 0 sets nothing.
    RoomSettings, 84 bytes spare {
        /// The room, from 0.
        room: u8,
        /// The cinematic that the first entry plays.
        #[serde(skip_serializing_if = "is_default")]
        cinematic: u8,
        /// The camera.
        #[serde(skip_serializing_if = "is_default")]
        camera: RoomCamera,
        /// The post of a fixed camera, from 1.
        #[serde(skip_serializing_if = "is_default")]
        camera_post: u8,
        /// Non-zero if entering is a checkpoint.
        #[serde(skip_serializing_if = "is_default")]
        checkpoint: u8,
        /// Non-zero for a further pass of drawing, whose nature is not known.
        #[serde(skip_serializing_if = "is_default")]
        extra_pass: u8,
        /// The level's script that runs.
        #[serde(skip_serializing_if = "is_default")]
        script: u8,
        /// From 1 to 4, one more than the song that starts; from 5, the line that is said.
        #[serde(skip_serializing_if = "is_default")]
        song_or_line: u8,
    }
}

record! {
    /// A place where the level may put a collectible or a character.
    SpawnSpot, 77 bytes spare {
        /// Its place.
        position: Point,
        /// The group that its author gave it. The game goes by the order of the spots instead.
        group: u8,
        /// It is taken by a roll of 0 to 99 that is below this. A group's last spot has 100.
        threshold: u8,
        /// The post from which a character starts here, from 1.
        post: u8,
    }
}

/// Everything that is placed in a level, before the game's own edits.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Placements {
    /// The objects, in the order in which they are made.
    pub objects: Vec<Object>,
    /// The posts, which are numbered from 1.
    pub posts: Vec<Post>,
    /// The looping sounds.
    pub sounds: Vec<PlacedSound>,
    /// The rooms' settings. A later record of a room adds to an earlier one.
    pub rooms: Vec<RoomSettings>,
    /// The spots of each spawn group. Groups are numbered from 0.
    pub spawn_groups: Vec<Vec<SpawnSpot>>,
    /// What only an exact rewrite needs.
    #[serde(skip_serializing_if = "is_default")]
    pub layout: PlacementLayout,
}

/// How a file of placements was laid out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlacementLayout {
    /// The kind of each record, if they do not rise.
    pub kinds: Vec<u32>,
    /// The whole records of kinds that the game ignores.
    pub ignored: Vec<HexBytes>,
    /// What follows the last record.
    pub tail: HexBytes,
}

impl Placements {
    /// The post with this number, which counts from 1.
    pub fn post(&self, number: u8) -> Option<&Post> {
        self.posts.get(usize::from(number.checked_sub(1)?))
    }

    /// The settings of each room that has any, with its records joined.
    pub fn room_settings(&self) -> BTreeMap<u8, RoomSettings> {
        fn over<T: Default + PartialEq>(earlier: T, later: T) -> T {
            if is_default(&later) { earlier } else { later }
        }
        let mut joined = BTreeMap::<u8, RoomSettings>::new();
        for later in &self.rooms {
            let earlier = joined.entry(later.room).or_default();
            *earlier = RoomSettings {
                room: later.room,
                cinematic: over(earlier.cinematic, later.cinematic),
                camera: over(earlier.camera, later.camera),
                camera_post: later.camera_post,
                checkpoint: over(earlier.checkpoint, later.checkpoint),
                extra_pass: over(earlier.extra_pass, later.extra_pass),
                script: over(earlier.script, later.script),
                song_or_line: over(earlier.song_or_line, later.song_or_line),
                layout: Junk::default(),
            };
        }
        joined
    }

    /// Reads the file. If it holds fewer records than it says, those are kept, but it is damaged.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let stated = reader.size32("the count")?;
        let count = stated.min(reader.remaining() / RECORD_BYTES);
        records::expect_all(bytes, reader.position(), stated, RECORD_BYTES, warnings);
        limits::check(count, limits::PLACEMENTS, "placements")?;
        let (mut all, mut spots) = (Self::default(), Vec::new());
        for _ in 0..count {
            let mut record = reader.take(RECORD_BYTES, "a record")?;
            let (whole, kind) = (record.rest(), record.u32("a record's kind")?);
            all.layout.kinds.push(kind);
            match kind {
                OBJECT => all.objects.push(Object::read(&mut record)?),
                POST => all.posts.push(Post::read(&mut record)?),
                SOUND => all.sounds.push(PlacedSound::read(&mut record)?),
                ROOM => all.rooms.push(RoomSettings::read(&mut record)?),
                SPOT => spots.push(SpawnSpot::read(&mut record)?),
                _ => all.layout.ignored.push(whole.into()),
            }
        }
        let groups = spots.split_inclusive(|spot| spot.threshold == CLOSES_GROUP);
        all.spawn_groups = groups.map(<[_]>::to_vec).collect();
        all.layout.tail = reader.rest().into();
        if all.layout.kinds.is_sorted() {
            all.layout.kinds.clear();
        }
        Ok(all)
    }

    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        for (number, group) in self.spawn_groups.iter().enumerate() {
            let end = group.iter().position(|spot| spot.threshold == CLOSES_GROUP);
            let is_last = number + 1 == self.spawn_groups.len();
            if end.map_or(!is_last, |end| end + 1 != group.len()) {
                let message = format!("in spawn group {number}, the last spot alone must have 100");
                return Err(Error::invalid_value(message));
            }
        }
        let mut queues = BTreeMap::<u32, VecDeque<Vec<u8>>>::from([
            (OBJECT, self.objects.iter().map(Object::write).collect()),
            (POST, self.posts.iter().map(Post::write).collect()),
            (SOUND, self.sounds.iter().map(PlacedSound::write).collect()),
            (ROOM, self.rooms.iter().map(RoomSettings::write).collect()),
            (SPOT, self.spawn_groups.iter().flatten().map(SpawnSpot::write).collect()),
        ]);
        for record in &self.layout.ignored {
            let (kind, body): (u32, [u8; RECORD_BYTES - 4]) =
                Reader::new(record).read("an ignored record")?;
            queues.entry(kind).or_default().push_back(body.into());
        }
        let mut records = Vec::new();
        for &kind in &self.layout.kinds {
            records
                .extend(queues.get_mut(&kind).and_then(VecDeque::pop_front).map(|it| (kind, it)));
        }
        for (kind, queue) in queues {
            records.extend(queue.into_iter().map(|body| (kind, body)));
        }
        let mut writer = Writer::new();
        writer.put(records.len() as u32).put(records).bytes(&self.layout.tail);
        Ok(writer.finish())
    }
}
