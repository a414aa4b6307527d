//! Which banks, songs, effects and movies the game plays.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Result, Writer};
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{check_fits, list, of_database, one};

const MENU_SONG_SET: u32 = 0x800b_8030;
const SONG_SETS: u32 = 0x800b_82e8;
const LOOPING_SOUNDS: u32 = 0x800b_847c;
const EFFECTS: u32 = 0x800b_84fc;
const EFFECT_COUNT: usize = 180;
const MOVIES: u32 = 0x800b_ae4c;
const MOVIE_COUNT: usize = 7;

/// The banks and songs that are loaded together. A bank's header is in the slot after its body.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SongSet {
    /// The slot of the music bank's body.
    pub music_slot: i16,
    /// The slot of the effects bank's body.
    pub effects_slot: i16,
    /// The slot of the SEP file.
    pub songs_slot: i16,
    /// How many songs that has.
    pub song_count: u8,
    /// The song that starts at once, from database 22 on. Earlier ones choose by room.
    pub first_song: u8,
}

impl SongSet {
    /// Reads a database's set, if it has one, or with `None` the menu's.
    pub fn read(executable: &Executable, database: Option<u8>) -> Result<Option<Self>> {
        let what = "the song set";
        let Some(database) = database else {
            return one(executable, MENU_SONG_SET, what).map(Some);
        };
        let set = executable.follow(of_database(SONG_SETS, 4, database)?, what)?;
        set.map(|mut reader| reader.read(what)).transpose()
    }

    /// Puts it into an executable as a database's set, or with `None` the menu's.
    pub fn write(&self, executable: &mut ExecutableBuilder, database: Option<u8>) -> Result<()> {
        let Some(database) = database else { return executable.put(MENU_SONG_SET, self) };
        let pointer = executable.allocate(Writer::new().put(self).as_slice())?;
        executable.put(of_database(SONG_SETS, 4, database)?, pointer)
    }
}

/// A sound: one tone of the effects bank, at a pitch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// The program.
    pub program: i16,
    /// The tone's position in the program.
    pub tone: i16,
    /// The MIDI note.
    pub note: i16,
}

impl Note {
    /// Reads a database's looping sounds. No length is stored, so `placed` is how many its
    /// placements reach; those that the level's code adds are read too.
    pub fn read_looping(executable: &Executable, database: u8, placed: usize) -> Result<Vec<Self>> {
        let added_by_code = match database {
            3 => 6,
            4 | 10 | 28 => 3,
            16 | 23 | 31 => 1,
            _ => 0,
        };
        let what = "the looping sounds";
        let list = executable.follow(of_database(LOOPING_SOUNDS, 4, database)?, what)?;
        list.map_or(Ok(Vec::new()), |mut list| list.list(placed.max(added_by_code), what))
    }

    /// Puts a database's looping sounds into an executable.
    pub fn write_looping(
        notes: &[Self],
        executable: &mut ExecutableBuilder,
        database: u8,
    ) -> Result<()> {
        let pointer = executable.allocate(Writer::new().put(notes).as_slice())?;
        executable.put(of_database(LOOPING_SOUNDS, 4, database)?, pointer)
    }
}

/// The 180 sound effects, by number. Not every bank has every one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Effects(pub Vec<Note>);

impl Effects {
    /// Reads the table.
    pub fn read(executable: &Executable) -> Result<Self> {
        let records: Vec<[u8; 3]> = list(executable, EFFECTS, EFFECT_COUNT, "the sound effects")?;
        let notes = records.into_iter().map(|record| record.map(i16::from));
        Ok(Self(notes.map(|[program, tone, note]| Note { program, tone, note }).collect()))
    }

    /// Puts the table into an executable.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        check_fits(&self.0, EFFECT_COUNT, "the table of effects")?;
        let fields = self.0.iter().flat_map(|it| [it.program, it.tone, it.note]);
        let bytes: Result<Vec<u8>, _> = fields.map(u8::try_from).collect();
        executable.place(EFFECTS, &bytes.map_err(cartwheel_core::Error::invalid_value)?)
    }
}

/// A movie that the game plays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, BinRead, BinWrite)]
pub struct Movie {
    /// How many frames are shown.
    pub frames: u32,
    /// Its file's first sector.
    pub lba: u32,
}

impl Movie {
    /// Reads the table.
    pub fn read_table(executable: &Executable) -> Result<Vec<Self>> {
        list(executable, MOVIES, MOVIE_COUNT, "the table of movies")
    }

    /// Puts the table into an executable.
    pub fn write_table(movies: &[Self], executable: &mut ExecutableBuilder) -> Result<()> {
        check_fits(movies, MOVIE_COUNT, "the table of movies")?;
        executable.put(MOVIES, movies)
    }
}
