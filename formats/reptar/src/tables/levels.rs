//! What the executable holds for each level, and for the hub's puzzle.

use cartwheel_core::Result;
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{of_database, one};

const TRIES: u32 = 0x800b_2920;
const START_POSITIONS: u32 = 0x800b_2940;
const START_ANGLES: u32 = 0x800b_2b40;
const NAMES: u32 = 0x800b_7d60;
const HUB_RETURNS: u32 = 0x800b_8718;
const FACE_MASKS: u32 = 0x800b_91a0;
const PUZZLE_TRAY: u32 = 0x800b_b32c;
const PUZZLE_SLOTS: u32 = 0x800b_b38c;

/// A level's entries in the executable's tables. Positions are in its units, with y down.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelSettings {
    /// Its database's number.
    pub database: u8,
    /// The string that names it.
    pub name_string: i16,
    /// The tries that it gives. A negative number leaves them as they are.
    pub tries: i8,
    /// Where the player starts if no placement says.
    pub start_position: [i32; 3],
    /// The heading that goes with that, and two more angles. 4096 is a turn.
    pub start_angles: [u16; 3],
    /// Where the player stands in the hub after leaving it.
    pub hub_return: [i32; 3],
    /// The face banks that it loads, by their `bit`.
    pub face_banks: Vec<u8>,
}

impl LevelSettings {
    /// Reads a database's entries.
    pub fn read(executable: &Executable, database: u8) -> Result<Self> {
        let at = |table, size| of_database(table, size, database);
        let mask: u32 = one(executable, at(FACE_MASKS, 4)?, "the face banks")?;
        Ok(Self {
            database,
            name_string: one(executable, at(NAMES, 2)?, "the name")?,
            tries: one(executable, at(TRIES, 1)?, "the tries")?,
            start_position: one(executable, at(START_POSITIONS, 16)?, "the start")?,
            start_angles: one(executable, at(START_ANGLES, 8)?, "the start")?,
            hub_return: one(executable, at(HUB_RETURNS, 16)?, "the place in the hub")?,
            face_banks: (0..32).filter(|bit| mask >> bit & 1 != 0).collect(),
        })
    }

    /// Puts the entries into an executable.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        let at = |table, size| of_database(table, size, self.database);
        let bits = (0..32).filter(|bit| self.face_banks.contains(bit));
        executable.put(at(FACE_MASKS, 4)?, bits.fold(0_u32, |mask, bit| mask | 1 << bit))?;
        executable.put(at(NAMES, 2)?, self.name_string)?;
        executable.put(at(TRIES, 1)?, self.tries)?;
        executable.put(at(START_POSITIONS, 16)?, self.start_position)?;
        executable.put(at(START_ANGLES, 8)?, self.start_angles)?;
        executable.put(at(HUB_RETURNS, 16)?, self.hub_return)
    }
}

/// Where the twelve pieces of the hub's puzzle go, as x and y on its board.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Puzzle {
    /// Where each waits.
    pub tray: [[i16; 2]; 12],
    /// Where each belongs.
    pub slots: [[i16; 2]; 12],
}

impl Puzzle {
    /// Reads both tables.
    pub fn read(executable: &Executable) -> Result<Self> {
        let places = |address| {
            let records: [([i16; 2], u32); 12] = one(executable, address, "the puzzle")?;
            Ok::<_, cartwheel_core::Error>(records.map(|(place, _)| place))
        };
        Ok(Self { tray: places(PUZZLE_TRAY)?, slots: places(PUZZLE_SLOTS)? })
    }

    /// Puts both tables into an executable.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        executable.put(PUZZLE_TRAY, self.tray.map(|place| (place, 0_u32)))?;
        executable.put(PUZZLE_SLOTS, self.slots.map(|place| (place, 0_u32)))
    }
}
