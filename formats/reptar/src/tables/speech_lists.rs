//! The lists from which the levels pick a line to say.

use cartwheel_core::{Error, Result};
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list;

/// Each list's name, address and length. Those called `other` are the stretches between the known
/// lists, and `golf_holing_out` is several lists whose bounds are not known.
const LISTS: [(&str, u32, usize); 45] = [
    ("level_20_lost_round", 0x800b_9220, 5),
    ("level_21_lost_round", 0x800b_922c, 12),
    ("level_21_win", 0x800b_9244, 6),
    ("golf_holing_out", 0x800b_9250, 70),
    ("level_3_toss", 0x800b_92dc, 8),
    ("level_3_rooms_26_and_35", 0x800b_92ec, 6),
    ("levels_20_and_21", 0x800b_92f8, 31),
    ("other_1", 0x800b_9336, 35),
    ("level_2_court", 0x800b_937c, 14),
    ("level_2", 0x800b_9398, 11),
    ("other_2", 0x800b_93ae, 11),
    ("level_2_chase", 0x800b_93c4, 24),
    ("other_3", 0x800b_93f4, 6),
    ("level_4", 0x800b_9400, 6),
    ("level_5_floating", 0x800b_940c, 5),
    ("level_5", 0x800b_9418, 8),
    ("other_4", 0x800b_9428, 8),
    ("level_5_robot", 0x800b_9438, 4),
    ("level_6_tommy", 0x800b_9440, 7),
    ("level_6_chuckie", 0x800b_9450, 7),
    ("level_6_guard", 0x800b_9460, 4),
    ("level_9", 0x800b_9468, 10),
    ("level_10", 0x800b_9480, 16),
    ("level_11_run_up", 0x800b_94a0, 3),
    ("level_11_meter", 0x800b_94a8, 7),
    ("level_15", 0x800b_94b8, 4),
    ("level_16", 0x800b_94c0, 3),
    ("level_12_before_67", 0x800b_94c8, 2),
    ("level_12_after_67", 0x800b_94cc, 5),
    ("other_5", 0x800b_94d6, 27),
    ("golf_character_1", 0x800b_950c, 14),
    ("golf_character_2", 0x800b_9528, 19),
    ("golf_character_4", 0x800b_9550, 11),
    ("golf_character_5", 0x800b_9568, 11),
    ("golf_character_3", 0x800b_9580, 12),
    ("other_6", 0x800b_96c8, 4),
    ("level_13_angelica_waits", 0x800b_96d0, 8),
    ("level_16_angelica_waits", 0x800b_96e4, 3),
    ("level_1_spike_follows", 0x800b_96ec, 11),
    ("level_10_tommy_taunts", 0x800b_9704, 6),
    ("level_10_phil_taunts", 0x800b_9710, 6),
    ("level_10_lil_taunts", 0x800b_971c, 5),
    ("other_7", 0x800b_9726, 4),
    ("other_8", 0x800b_947c, 2),
    ("other_9", 0x800b_96e0, 2),
];

/// One list of spoken lines.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpeechList {
    /// Where and when it is used. Nothing is known to use those that begin `other`.
    pub name: String,
    /// The lines' numbers. The game takes one at a random number modulo their count.
    pub lines: Vec<u16>,
}

/// All the lists of spoken lines.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpeechLists {
    /// The lists.
    pub lists: Vec<SpeechList>,
}

impl SpeechLists {
    /// Reads the lists.
    pub fn read(executable: &Executable) -> Result<Self> {
        let read = |&(name, address, length): &(&str, u32, usize)| {
            Ok(SpeechList {
                name: name.to_owned(),
                lines: list(executable, address, length, name)?,
            })
        };
        Ok(Self { lists: LISTS.iter().map(read).collect::<Result<_>>()? })
    }

    /// Puts some lists into an executable. Each must have the name and length that the game's has.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        for SpeechList { name, lines } in &self.lists {
            let place =
                LISTS.iter().find(|it| (it.0, it.2) == (name, lines.len())).ok_or_else(|| {
                    Error::invalid_value(format!(
                        "the game has no list {name:?} of {}",
                        lines.len()
                    ))
                })?;
            executable.put(place.1, lines)?;
        }
        Ok(())
    }
}
