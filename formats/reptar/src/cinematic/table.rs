//! The executable's two tables of cinematics: where each stream lies, and how it is shown.

use binrw::{BinRead, BinWrite};
use bitfield_struct::bitfield;
use cartwheel_core::{Error, Result, Warnings};
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{put_text, text_at};

/// How many cinematics there are.
pub const COUNT: u8 = 93;

const STREAMS_ADDRESS: u32 = 0x800b_4290;
const PROPERTIES_ADDRESS: u32 = 0x800b_8bd0;
const NO_CHANNEL: u8 = 0xff;

#[bitfield(u8)]
struct Flags {
    no_closing_fade: bool,
    #[bits(2)]
    __: u8,
    music_plays_on: bool,
    no_opening_fade: bool,
    music_pauses: bool,
    #[bits(2)]
    __: u8,
}

#[derive(BinRead, BinWrite)]
struct Properties {
    name: u32,
    field_of_view: i16,
    timed_calls: u8,
    flags: u8,
    #[brw(pad_before = 5, pad_after = 2)]
    volume: u8,
}

/// What the executable says of a cinematic.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cinematic {
    /// Its number, from 0.
    pub number: u8,
    /// The name that its makers gave it.
    pub name: Option<String>,
    /// The slot of its stream's file. Without a channel, that is its own number.
    pub slot: u16,
    /// Its channel, if four share the file.
    pub channel: Option<u8>,
    /// The horizontal field of view, where 4096 is a turn.
    pub field_of_view: i16,
    /// Its sound's volume, up to 127.
    pub volume: u8,
    /// Whether the picture fades in.
    pub opening_fade: bool,
    /// Whether the picture fades out.
    pub closing_fade: bool,
    /// Whether the level's music is heard through it.
    pub music_plays_on: bool,
    /// Whether the level's music waits for its end.
    pub music_pauses: bool,
    /// How often the game runs code of its own during it.
    pub timed_calls: u8,
}

/// Reads all the cinematics' records.
pub fn read_table(executable: &Executable, warnings: &mut Warnings) -> Result<Vec<Cinematic>> {
    let what = "the table of cinematics";
    let streams: Vec<(u8, u8, u16)> =
        executable.at(STREAMS_ADDRESS, what)?.list(COUNT.into(), what)?;
    let properties: Vec<Properties> =
        executable.at(PROPERTIES_ADDRESS, what)?.list(COUNT.into(), what)?;
    let cinematic = |(number, ((_, channel, slot), it)): (u8, ((u8, u8, u16), Properties))| {
        let (flags, channel) =
            (Flags::from_bits(it.flags), (channel != NO_CHANNEL).then_some(channel));
        Cinematic {
            number,
            name: text_at(executable, it.name, format_args!("cinematic {number}'s name"), warnings),
            slot: if channel.is_some() { slot } else { number.into() },
            channel,
            field_of_view: it.field_of_view,
            volume: it.volume,
            opening_fade: !flags.no_opening_fade(),
            closing_fade: !flags.no_closing_fade(),
            music_plays_on: flags.music_plays_on(),
            music_pauses: flags.music_pauses(),
            timed_calls: it.timed_calls,
        }
    };
    Ok((0..).zip(streams.into_iter().zip(properties)).map(cinematic).collect())
}

/// Puts both tables into an executable. A cinematic that is not given has a file of its own.
pub fn write_table(cinematics: &[Cinematic], executable: &mut ExecutableBuilder) -> Result<()> {
    let unlisted: Vec<_> = (0..COUNT).map(|n| (n, NO_CHANNEL, u16::from(n))).collect();
    executable.put(STREAMS_ADDRESS, unlisted)?;
    for it in cinematics {
        if it.number >= COUNT {
            return Err(Error::invalid_value(format!("there is no cinematic {}", it.number)));
        }
        let flags = Flags::new()
            .with_no_opening_fade(!it.opening_fade)
            .with_no_closing_fade(!it.closing_fade)
            .with_music_plays_on(it.music_plays_on)
            .with_music_pauses(it.music_pauses);
        let properties = Properties {
            name: it.name.as_ref().map_or(Ok(0), |name| put_text(executable, name))?,
            field_of_view: it.field_of_view,
            timed_calls: it.timed_calls,
            flags: flags.into_bits(),
            volume: it.volume,
        };
        let place = u32::from(it.number);
        executable.put(PROPERTIES_ADDRESS + 16 * place, properties)?;
        executable.put(
            STREAMS_ADDRESS + 4 * place,
            (it.number, it.channel.unwrap_or(NO_CHANNEL), it.slot),
        )?;
    }
    Ok(())
}

/// No table says where a cinematic plays. These were seen in the game.
#[rustfmt::skip]
const DATABASES: [(u8, &[u8]); 27] = [
    (22, &[0]), (1, &[7, 10, 11, 22, 36, 69, 70, 71, 80, 91]), (2, &[1, 3, 4, 5, 16]),
    (3, &[2, 14, 15]), (4, &[28, 48]), (5, &[37, 40]), (6, &[45, 47]), (7, &[79, 85]),
    (9, &[17, 19]), (10, &[44, 78]), (11, &[52, 62]), (12, &[66, 68]), (13, &[6, 20, 21]),
    (15, &[73, 72]), (17, &[12, 26, 27]), (18, &[25, 23, 24]), (20, &[63, 64, 65]),
    (21, &[49, 50, 51]), (23, &[29]), (24, &[30]), (25, &[34, 31]), (26, &[32]), (27, &[33]),
    (28, &[81]), (29, &[82]), (30, &[83]), (31, &[84]),
];

/// The database in which a cinematic is known to play.
pub fn known_database(cinematic: u8) -> Option<u8> {
    DATABASES.iter().find(|(_, cinematics)| cinematics.contains(&cinematic)).map(|entry| entry.0)
}
