//! The executable's tables of which animations each character plays in each state.

use std::collections::BTreeMap;

use cartwheel_core::{Result, Warnings, limits};
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::flags::flag_set;
use crate::stage::GOLF_LEVELS;

/// How many states there are.
pub const STATES: usize = 66;
const FLAGS_ADDRESS: u32 = 0x800b_9c30;

/// The animation ids that play together, a later column over an earlier one.
pub type Columns = [Option<u16>; 4];

/// Each table's characters, whether it is golf's, its two addresses and the rows that fit there.
const PLACES: [(&[u8], bool, u32, u32, usize); 18] = [
    (&[1], false, 0x800b_9cb4, 0x800b_a824, 56),
    (&[2], false, 0x800b_9dbc, 0x800b_a9e4, 49),
    (&[3, 37], false, 0x800b_9e40, 0x800b_ab6c, 38),
    (&[4, 5], false, 0x800b_9d38, 0x800b_a5fc, 32),
    (&[6], false, 0x800b_9ec4, 0x800b_ac9c, 30),
    (&[9], false, 0x800b_a0d4, 0x800b_a754, 18),
    (&[9], true, 0x800b_a158, 0x800c_4584, 1),
    (&[10, 11], false, 0x800b_9fcc, 0x800b_a7e4, 5),
    (&[12, 21], false, 0x800b_9f48, 0x800b_ad8c, 9),
    (&[16, 47], false, 0x800b_a2e4, 0x800b_a714, 8),
    (&[22], false, 0x800b_a578, 0x800b_ae3c, 2),
    (&[23], false, 0x800b_a050, 0x800b_a80c, 3),
    (&[33], false, 0x800b_a1dc, 0x800b_a6fc, 3),
    (&[34], false, 0x800b_a368, 0x800b_ae0c, 2),
    (&[35], false, 0x800b_a260, 0x800b_add4, 7),
    (&[39], false, 0x800b_a470, 0x800b_ae2c, 2),
    (&[41], false, 0x800b_a3ec, 0x800b_ae1c, 2),
    (&[43], false, 0x800b_a4f4, 0x800c_458c, 1),
];

flag_set! {
    /// How a state plays. The first of the ways to end that is set decides; with none, it holds.
    StateFlags(u16) {
        /// At its end, it plays backwards.
        BACK_AND_FORTH = 4,
        /// At its end, it starts again.
        LOOPS = 2,
        /// At its end, the next state follows.
        GOES_ON = 1,
        /// At its end, it holds.
        HOLDS = 8,
        /// Its root keys move the body across as well as up.
        TRAVELS = 32,
        /// It overrides an overlay.
        OVERRIDES = 64,
    }
}

/// A name for a state, from what the game uses it for.
pub fn state_name(state: u8) -> String {
    let name = match state {
        0 => "stand",
        1 => "walk_first_half",
        2 => "walk_second_half",
        3 => "run_first_half",
        4 => "run_second_half",
        5 => "jump_rise",
        6 => "jump_descent",
        7 => "fall",
        8 => "land",
        9..=14 => return format!("climb_{}", state - 8),
        15 => "pick_up",
        16 => "put_down",
        19 => "carry",
        23 => "fidget_1",
        24 => "fidget_2",
        26 => "throw",
        28 => "bump_running",
        30 => "stagger",
        31 => "wait",
        32 => "bump",
        41 => "jump_moving",
        60 => "cry",
        63 => "turn_left",
        64 => "turn_right",
        _ => return format!("state_{state}"),
    };
    name.to_owned()
}

/// The state that follows one that goes on, unless the body returns to rest.
pub fn next_state(state: u8) -> Option<u8> {
    match state {
        1 | 3 | 5 | 17 | 34 | 39 | 45 => Some(state + 1),
        2 | 4 | 18 | 35 => Some(state - 1),
        58 => Some(40),
        _ => None,
    }
}

/// The state for each of the numbers by which the game's rules ask for one.
fn logical_states() -> BTreeMap<u8, u8> {
    const FIRST: [u8; 4] = [1, 3, 5, 8];
    const FROM_7: [u8; 10] = [27, 30, 31, 33, 20, 22, 15, 16, 7, 60];
    const FROM_18: [u8; 5] = [26, 25, 19, 17, 34];
    let listed = (1..).zip(FIRST).chain((7..).zip(FROM_7)).chain((18..).zip(FROM_18));
    let runs = [(23..=31, 36), (33..=37, 45), (39..=43, 50), (45..=49, 55), (50..=51, 61)];
    let runs = runs.into_iter().flat_map(|(numbers, first)| numbers.zip(first..));
    listed.chain(runs).chain([(52, 64), (53, 63)]).collect()
}

/// What every character plays in every state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateTables {
    /// The 66 states, which all characters share.
    pub states: Vec<State>,
    /// The tables. The first also serves every character that none lists.
    pub tables: Vec<StateTable>,
    /// The state for each logical number, by which the game's rules ask. 5 is a climb (states 9 to
    /// 14, by the rise), 6 a bump (28 if running, or else 32), 17 changes nothing, and any other
    /// that is not here is state 0.
    pub logical_states: BTreeMap<u8, u8>,
}

/// Something that a body does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct State {
    /// The name of its clip in the glTF files.
    pub name: String,
    /// How it plays.
    pub flags: StateFlags,
    /// The state that follows it if it goes on. With none, the body returns to rest.
    pub next: Option<u8>,
}

/// The animations of some characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StateTable {
    /// Their numbers.
    pub characters: Vec<u8>,
    /// Whether it replaces their usual table in the golf levels.
    pub is_for_golf: bool,
    /// The row of each state, or null if they lack that state.
    pub row_of_state: Vec<Option<u16>>,
    /// Four animation ids each. A row with no first id plays on top of another state.
    pub rows: Vec<Columns>,
}

impl StateTable {
    /// The animations of a state, if these characters have it.
    pub fn columns(&self, state: u8) -> Option<Columns> {
        self.rows.get(usize::from((*self.row_of_state.get(usize::from(state))?)?)).copied()
    }

    /// Gives them a state. States with the same animations share a row.
    pub fn set(&mut self, state: u8, columns: Columns) {
        let row = self.rows.iter().position(|&row| row == columns).unwrap_or_else(|| {
            self.rows.push(columns);
            self.rows.len() - 1
        });
        if let Some(place) = self.row_of_state.get_mut(usize::from(state)) {
            *place = Some(row as u16);
        }
    }
}

impl Default for StateTables {
    /// The game's states, with no animation for any character.
    fn default() -> Self {
        let flags = |state| match state {
            19 | 21 | 40 | 43 | 47 | 56 => StateFlags::LOOPS,
            33 => StateFlags::BACK_AND_FORTH,
            7 | 46 | 60 => StateFlags::HOLDS,
            5 | 9..=15 | 20 | 22 | 28..=30 | 32 | 37..=39 | 42 | 52 | 54 => {
                StateFlags::GOES_ON | StateFlags::TRAVELS
            }
            31 => StateFlags::LOOPS | StateFlags::TRAVELS,
            6 | 41 => StateFlags::HOLDS | StateFlags::TRAVELS,
            16 => StateFlags::GOES_ON | StateFlags::TRAVELS | StateFlags::OVERRIDES,
            65 => StateFlags::empty(),
            _ => StateFlags::GOES_ON,
        };
        let state =
            |state| State { name: state_name(state), flags: flags(state), next: next_state(state) };
        let tables = PLACES.map(|(characters, is_for_golf, ..)| StateTable {
            characters: characters.into(),
            is_for_golf,
            row_of_state: vec![None; STATES],
            rows: Vec::new(),
        });
        Self {
            states: (0..STATES as u8).map(state).collect(),
            tables: tables.into(),
            logical_states: logical_states(),
        }
    }
}

impl StateTables {
    fn position(&self, character: u8, level: u8) -> usize {
        let find = |is_for_golf| {
            let lists = |it: &StateTable| it.characters.contains(&character);
            self.tables.iter().position(|it| it.is_for_golf == is_for_golf && lists(it))
        };
        find(GOLF_LEVELS.contains(&level)).or_else(|| find(false)).unwrap_or(0)
    }

    /// A character's table in a level.
    pub fn table(&self, character: u8, level: u8) -> Option<&StateTable> {
        self.tables.get(self.position(character, level))
    }

    /// A character's table in a level, to be changed.
    pub fn table_mut(&mut self, character: u8, level: u8) -> Option<&mut StateTable> {
        let position = self.position(character, level);
        self.tables.get_mut(position)
    }

    /// A state's flags.
    pub fn flags(&self, state: u8) -> StateFlags {
        self.states.get(usize::from(state)).map(|state| state.flags).unwrap_or_default()
    }

    /// Reads the tables. One that leaves the program is left empty, with a warning.
    pub fn read(executable: &Executable, warnings: &mut Warnings) -> Result<Self> {
        let mut all = Self::default();
        let mut flags = executable.at(FLAGS_ADDRESS, "the states' flags")?;
        for state in &mut all.states {
            state.flags = flags.read("a state's flags")?;
        }
        let optional = |number: i16| u16::try_from(number).ok();
        for (table, (characters, _, map, rows, room)) in all.tables.iter_mut().zip(PLACES) {
            let name = format!("the state table of character {}", characters[0]);
            let mut read = || -> Result<()> {
                let map: [i16; STATES] = executable.at(map, "its states")?.read("its states")?;
                let map = map.map(optional);
                let count = map.iter().flatten().max().map_or(0, |&last| usize::from(last) + 1);
                if count > room {
                    warnings.push(format!("{name} names {count} rows, where {room} fit"));
                }
                let rows: Vec<[i16; 4]> = executable.at(rows, "its rows")?.list(count, "a row")?;
                table.row_of_state = map.into();
                table.rows = rows.into_iter().map(|row| row.map(optional)).collect();
                Ok(())
            };
            let whole = read();
            warnings.salvage(whole, name);
        }
        Ok(all)
    }

    /// Puts the tables at their addresses.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        let flags: [_; STATES] = std::array::from_fn(|state| self.flags(state as u8));
        executable.put(FLAGS_ADDRESS, flags)?;
        let stored = |number: Option<u16>| number.unwrap_or(u16::MAX);
        for (table, (characters, _, map, rows, room)) in self.tables.iter().zip(PLACES) {
            limits::check(table.rows.len(), room, format!("rows for character {}", characters[0]))?;
            let row_of = |state: usize| stored(table.row_of_state.get(state).copied().flatten());
            executable.put(map, std::array::from_fn::<_, STATES, _>(row_of))?;
            executable
                .put(rows, table.rows.iter().map(|row| row.map(stored)).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
