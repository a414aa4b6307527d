//! What a sequence does at each tick.

use std::ops::Range;

/// Ticks in a quarter note.
pub const TICKS_PER_QUARTER: u16 = 48;

pub(super) const TRACKS: usize = 16;

/// A sequence, played once through its loop.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Performance {
    /// For each of the sixteen tracks, what happens, by rising tick.
    pub tracks: [Vec<(u32, Event)>; TRACKS],
    /// The tick at which the last track stops.
    pub length: u32,
    /// The ticks that repeat for ever.
    pub repeat: Option<Range<u32>>,
}

/// Something that a track does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Sounds a note.
    Note {
        /// With the transposition applied.
        key: u8,
        /// How hard it is struck.
        velocity: u8,
        /// In ticks.
        length: u32,
    },
    /// Changes a setting.
    Set(Control, i32),
}

/// A setting of a track, from 0 to 127 unless it says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// The instrument, up to 32767.
    Program,
    /// The whole song's quarter notes a minute.
    Tempo,
    /// The whole song's volume.
    MasterVolume,
    /// The volume.
    Volume,
    /// A second volume.
    Expression,
    /// 64 is the centre.
    Pan,
    /// From −128 to 127.
    Bend,
    /// The semitones of a full bend.
    BendRange,
    /// Whether notes follow each other without being struck again.
    Tie,
    /// Whether notes glide.
    Portamento,
    /// The key that the next note glides from.
    PortamentoKey,
    /// How long a glide takes.
    PortamentoTime,
    /// How far off each note starts, in 64ths of a semitone.
    Sweep,
    /// The vibrato's depth.
    VibratoDepth,
    /// The vibrato's speed.
    VibratoSpeed,
    /// What vibrates: 0 the pitch, 1 the volume, 2 the pan.
    VibratoTarget,
    /// A factor of the vibrato's depth.
    VibratoRange,
    /// The wait before the vibrato starts, up to 32767.
    VibratoDelay,
    /// Replaces the instrument's attack.
    Attack,
    /// Replaces the instrument's decay.
    Decay,
    /// Replaces the instrument's sustain.
    Sustain,
    /// Replaces the instrument's release.
    Release,
}
