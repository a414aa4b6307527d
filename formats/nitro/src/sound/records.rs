//! What a sound archive says about its files.

use binrw::BinRead;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const NO_WAVE_ARCHIVE: u16 = 0xFFFF;
const FILE_NUMBER_MASK: u32 = 0x00FF_FFFF;
const LOAD_WAVES_SINGLY: u32 = 1 << 24;
const FORCE_STEREO: u8 = 1;

/// The archive's eight lists, without their empty slots.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Records {
    /// Music.
    pub sequences: Vec<Record<SequenceInfo>>,
    /// Sets of sound effects.
    pub sequence_archives: Vec<Record<SequenceArchiveInfo>>,
    /// Sets of instruments.
    pub banks: Vec<Record<BankInfo>>,
    /// Sets of samples.
    pub wave_archives: Vec<Record<WaveArchiveInfo>>,
    /// What sequences play on.
    pub players: Vec<Record<PlayerInfo>>,
    /// What is loaded together.
    pub groups: Vec<Record<GroupInfo>>,
    /// What streams play on.
    pub stream_players: Vec<Record<StreamPlayerInfo>>,
    /// Recorded music.
    pub streams: Vec<Record<StreamInfo>>,
}

/// An entry of a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Record<T> {
    /// Its slot, by which the game and other records name it.
    pub index: usize,
    /// Its name, if the archive keeps names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What it says.
    #[serde(flatten)]
    pub info: T,
}

/// How a sequence is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
pub struct SequenceSettings {
    /// The index of its bank.
    pub bank: u16,
    /// From 0 to 127.
    pub volume: u8,
    /// Its claim on the hardware's channels.
    pub channel_priority: u8,
    /// Its claim on its player.
    pub player_priority: u8,
    /// The index of its player.
    #[br(pad_after = 2)]
    pub player: u8,
}

/// The record of an SSEQ.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
pub struct SequenceInfo {
    /// The number of its file.
    pub file: u32,
    /// How it is played.
    #[serde(flatten)]
    pub settings: SequenceSettings,
}

/// The record of an SSAR.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
pub struct SequenceArchiveInfo {
    /// The number of its file.
    pub file: u32,
    /// The name of each sequence in it.
    #[br(ignore)]
    pub sequence_names: Vec<Option<String>>,
}

/// The record of an SBNK.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
pub struct BankInfo {
    /// The number of its file.
    pub file: u32,
    /// The index of the wave archive in each of its four slots.
    #[br(map = |slots: [u16; 4]| slots.map(|slot| (slot != NO_WAVE_ARCHIVE).then_some(slot)))]
    pub wave_archives: [Option<u16>; 4],
}

/// The record of a SWAR.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
#[br(map = |word: u32| Self {
    file: word & FILE_NUMBER_MASK,
    loads_singly: word & LOAD_WAVES_SINGLY != 0,
})]
pub struct WaveArchiveInfo {
    /// The number of its file.
    pub file: u32,
    /// Whether only the waves that a bank uses are loaded.
    pub loads_singly: bool,
}

/// The record of a sequence player.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
pub struct PlayerInfo {
    /// How many sequences it plays at once.
    #[br(pad_after = 1)]
    pub most_sequences: u8,
    /// The hardware channels that it may use. With none listed, it may use any.
    #[br(map = |mask: u16| (0..16).filter(|channel| mask >> channel & 1 == 1).collect())]
    pub channels: Vec<u8>,
    /// Bytes of memory of its own.
    pub heap_size: u32,
}

/// The record of a group.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GroupInfo {
    /// What it loads.
    pub items: Vec<GroupItem>,
}

/// A record that a group loads.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
pub struct GroupItem {
    /// The list that it is in.
    pub list: GroupList,
    /// Which of its own file and the files that it uses are loaded.
    #[br(pad_after = 2, map = |mask: u8| GroupList::in_mask(mask))]
    pub loads: Vec<GroupList>,
    /// Its index in the list.
    pub index: u32,
}

/// The lists that a group can draw on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
#[br(repr = u8)]
#[serde(rename_all = "snake_case")]
pub enum GroupList {
    /// SSEQ.
    Sequences,
    /// SBNK.
    Banks,
    /// SWAR.
    WaveArchives,
    /// SSAR.
    SequenceArchives,
}

impl GroupList {
    fn in_mask(mask: u8) -> Vec<Self> {
        let all = [Self::Sequences, Self::Banks, Self::WaveArchives, Self::SequenceArchives];
        all.into_iter().filter(|&list| mask >> list as u8 & 1 == 1).collect()
    }
}

/// The record of a stream player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StreamPlayerInfo {
    /// The hardware channels that it uses.
    pub channels: Vec<u8>,
}

/// The record of a STRM.
#[derive(Debug, Clone, PartialEq, Eq, BinRead, Serialize, Deserialize, JsonSchema)]
pub struct StreamInfo {
    /// The number of its file.
    pub file: u32,
    /// From 0 to 127.
    pub volume: u8,
    /// Its claim on its player.
    pub priority: u8,
    /// The index of its stream player.
    pub player: u8,
    /// Whether a mono stream plays on two channels.
    #[br(map = |options: u8| options & FORCE_STEREO != 0)]
    pub force_stereo: bool,
}
