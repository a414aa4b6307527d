//! Text, pictures, movies and cinematics.

use cartwheel_core::{Reader, Result, Warnings};
use cartwheel_extract::Entry;
use cartwheel_psx::bs::count_macroblocks;
use cartwheel_psx::sector::{RAW_BYTES, Sector, SectorSize};
use cartwheel_psx::stream::is_video;
use cartwheel_reptar::cinematic::{Cinematic, Lane, read_table};
use cartwheel_reptar::slots;
use cartwheel_reptar::tables::{LevelSettings, Movie};
use cartwheel_reptar::text::{Card, Fonts, Strings};
use serde_json::Value;

use super::super::fact::{Fact, NONE, found};
use super::super::{lacks, parse};
use super::{Facts, Game};

const QUANTISER_ADDRESS: u32 = 0x800c_1f24;
const QUANTISER_BYTES: usize = 64;
const MOVIES: [&str; 7] =
    ["THQ_LOGO", "NICKLOGO", "LOGOXA", "DEMO01", "DEMO02", "DEMO03", "CREDITS"];
const GLYPH_ROWS: u8 = 212;
/// A cinematic's sound may be this much longer or shorter than its frames, in seconds.
const SOUND_SLACK: f64 = 0.5;

fn strings(game: &Game) -> Result<Strings> {
    Strings::read(&game.executable, &mut Warnings::new())
}

/// Gives the whole sectors of a stream to `measure`.
pub(super) fn with_sectors<T>(
    game: &Game,
    file: &Entry,
    measure: impl FnOnce(Vec<Sector>) -> Result<T>,
) -> Result<T> {
    // Extracted streams have whole sectors too.
    if game.root.entry.data_track.is_some() {
        game.raw_track()?;
    }
    measure(SectorSize::Raw.sectors(&file.content.read()?).collect())
}

/// A movie's first frame: its chunks, its bytes, and its picture's size, scale and version.
fn first_frame(game: &Game, movie: &str) -> Result<(u16, u32, [u16; 3])> {
    with_sectors(game, game.data(&format!("OPEN/{movie}.STR"))?, |sectors| {
        let chunk = sectors
            .iter()
            .find(|it| is_video(it.payload))
            .ok_or_else(|| lacks(format_args!("video in {movie}")))?;
        let (chunks, _, bytes, _, [size, _, scale, version]): (u16, u32, u32, u32, [u16; 4]) =
            Reader::new(chunk.payload).at(6, "a chunk")?.read("a chunk")?;
        Ok((chunks, bytes, [size, scale, version]))
    })
}

/// A cinematic's frames, their seconds, and those of its sound. One with no stream has none.
fn lengths(game: &Game, cinematic: &Cinematic) -> Result<Option<(usize, f64, f64)>> {
    let slot = game.table.0.get(usize::from(cinematic.slot)).filter(|slot| slot.is_used());
    let by_sector = game.files.iter().map(|it| it.1).find(|it| {
        it.first_sector.is_some()
            && it.first_sector == slot.map(|it| it.lba)
            && !it.content.is_empty()
    });
    let Some(file) = by_sector
        .or(game.usual(cinematic.slot).ok())
        .filter(|file| file.content.len() >= RAW_BYTES as u64)
    else {
        return Ok(None);
    };
    with_sectors(game, file, |sectors| {
        let (lane, warnings) = (Lane(cinematic.channel), &mut Warnings::new());
        let Ok(frames) = lane.frames(sectors.iter().copied(), warnings).map(|frames| frames.len())
        else {
            return Ok(None);
        };
        let sound = lane.sound(sectors.iter().copied(), frames, warnings)?;
        Ok(Some((
            frames,
            frames as f64 / lane.frame_rate(),
            sound.map_or(0.0, |it| it.frames() as f64 / f64::from(it.rate)),
        )))
    })
}

/// How many of the opening's frames, and of their actors, have another value in their spare field.
fn odd_spare_fields(game: &Game) -> Result<Value> {
    with_sectors(game, game.data("CINEMAT/OPEN.BIN")?, |sectors| {
        let (mut frames, mut actors) = (0, 0);
        for sector in sectors.iter().take(7057).skip(2).filter(|it| !it.is_sound()) {
            let mut packet = Reader::new(sector.payload);
            let (number, spare, _, packed, _): (u16, u16, [i32; 3], u32, u32) =
                packet.read("a frame")?;
            if (1..=1412).contains(&number) {
                let placed = packet.list::<[u16; 12]>(packed as usize >> 26, "an actor")?;
                frames += usize::from(spare != 1380);
                actors += placed.iter().filter(|actor| actor[11] != 0).count();
            }
        }
        found([frames, actors])
    })
}

pub(super) fn facts<'a>() -> Facts<'a> {
    [text(), pictures(), cinematics()].into_iter().flatten().collect()
}

fn text<'a>() -> Facts<'a> {
    vec![
        Fact::rule("text.1", "the fonts' page has at least 27,264 bytes", |game: &Game| {
            found(
                game.usual(slots::FONT)
                    .iter()
                    .filter(|it| it.content.len() < 27_264)
                    .map(|it| &it.name)
                    .collect::<Vec<_>>(),
            )
        })
        .unsure(),
        Fact::retail(
            "text.2",
            "the first font's r starts at 245, and is 12 wide",
            "[245, 12]",
            |game| {
                found(
                    Fonts::read(&game.executable)?.0[0]
                        .glyph('r')
                        .map(|glyph| [glyph.u, glyph.width]),
                )
            },
        ),
        Fact::rule("text.3", "every glyph starts above the palette", |game: &Game| {
            let fonts = Fonts::read(&game.executable)?.0;
            found(
                (0..fonts.len())
                    .filter(|&it| {
                        fonts[it].glyphs.iter().any(|it| it.width > 0 && it.v >= GLYPH_ROWS)
                    })
                    .collect::<Vec<_>>(),
            )
        })
        .unsure(),
        Fact::retail(
            "text.4",
            "the known strings exist, and the prompt has room for a button",
            NONE,
            |game| {
                let strings = strings(game)?;
                let known = (1..=8)
                    .chain([24, 67])
                    .chain(88..=105)
                    .chain([151])
                    .chain(173..=181)
                    .chain(237..=272);
                let is_there = |index| {
                    strings.get(index).is_some_and(|text| {
                        index != Strings::CONTINUE_PROMPT || text.contains("     ")
                    })
                };
                found(known.filter(|&index| !is_there(index)).collect::<Vec<_>>())
            },
        ),
        Fact::retail(
            "text.5",
            "levels 1, 2, 7, 13, 17 and 18 have their names' strings",
            "[151, 152, 157, 111, 112, 114]",
            |game| {
                found([1, 2, 7, 13, 17, 18].map(|database| {
                    LevelSettings::read(&game.executable, database).ok().map(|it| it.name_string)
                }))
            },
        ),
        Fact::retail(
            "text.6",
            "the last 42 slots are cards, each with its end mark",
            "42",
            |game| {
                let is_ended = |slot| {
                    game.usual(slot).and_then(|card| {
                        parse(card, |bytes, warnings| {
                            Card::read(bytes, warnings).map(|_| warnings.is_empty())
                        })
                    })
                };
                found(
                    (slots::FIRST_CARD..slots::COUNT)
                        .filter(|&slot| {
                            game.table.0[usize::from(slot)].is_used() && is_ended(slot) == Ok(true)
                        })
                        .count(),
                )
            },
        ),
    ]
}

fn pictures<'a>() -> Facts<'a> {
    vec![
        Fact::retail(
            "media.1",
            "the five stills have their sizes, scales and versions",
            "[[21408, 3, 2], [6240, 1, 2], [15264, 1, 2], [14624, 1, 2], [21568, 7, 3]]",
            |game| {
                let header = |name| {
                    parse(game.data(&format!("MENU/TIMS/{name}512.BS"))?, |bytes, _| {
                        Reader::new(bytes).read::<[u16; 4]>("the header")
                    })
                };
                found(
                    ["LEGAL", "THQ", "NICK", "NSPAC", "E3SCR"]
                        .map(|name| header(name).ok().map(|it| [it[0], it[2], it[3]])),
                )
            },
        ),
        Fact::retail(
            "media.1b",
            "each of them has 480 macroblocks",
            "[480, 480, 480, 480, 480]",
            |game: &Game| {
                found(
                    game.matching("DATA/MENU/TIMS/", ".BS")
                        .map(|it| parse(it.1, |bytes, _| count_macroblocks(bytes)))
                        .collect::<Result<Vec<_>>>()?,
                )
            },
        )
        .unsure(),
        Fact::retail(
            "media.2",
            "the two quantiser tables are the same, and not empty",
            "[true, true]",
            |game| {
                let (first, second) = game
                    .at(QUANTISER_ADDRESS)?
                    .bytes(2 * QUANTISER_BYTES, "the quantisers")?
                    .split_at(QUANTISER_BYTES);
                found([first == second, !first.contains(&0)])
            },
        ),
        Fact::retail(
            "media.3",
            "the movies have their frames, and each record starts at its file",
            "[[101, 100, 150, 150, 400, 550, 1875], 7]",
            |game| {
                game.track()?;
                let movies = Movie::read_table(&game.executable)?;
                let starts = movies.iter().zip(MOVIES).filter(|(movie, name)| {
                    game.data(&format!("OPEN/{name}.STR"))
                        .is_ok_and(|it| it.first_sector == Some(movie.lba))
                });
                found((movies.iter().map(|movie| movie.frames).collect::<Vec<_>>(), starts.count()))
            },
        ),
        Fact::retail(
            "media.3b",
            "the first movie is of version 3 with 9 chunks and 1,064 bytes in its first frame, and the second of version 2",
            "[3, 9, 1064, 2]",
            |game| {
                let ((chunks, bytes, [.., version]), (.., [.., second])) =
                    (first_frame(game, MOVIES[0])?, first_frame(game, MOVIES[1])?);
                found((version, chunks, bytes, second))
            },
        ),
        Fact::retail(
            "media.4",
            "the first unplayed movie starts with the known size, scale and version",
            "[1440, 1, 2]",
            |game| found(first_frame(game, "THQLOGOB")?.2),
        ),
    ]
}

fn cinematics<'a>() -> Facts<'a> {
    vec![
        Fact::retail(
            "media.5",
            "the opening has 7,071 sectors, 5,643 of them sound, and 1,412 frames with 47.1 s of sound",
            "[7071, 5643, 1412, true]",
            |game| {
                with_sectors(game, game.data("CINEMAT/OPEN.BIN")?, |sectors| {
                    let (lane, warnings) = (Lane(None), &mut Warnings::new());
                    let frames = lane.frames(sectors.iter().copied(), warnings)?.len();
                    let sound = lane.sound(sectors.iter().copied(), frames, warnings)?;
                    // The 882 sectors that are played last 47.04 s, and the whole file 47.14.
                    let seconds = sound.map_or(0.0, |it| it.frames() as f64 / f64::from(it.rate));
                    found((
                        sectors.len(),
                        sectors.iter().filter(|it| it.is_sound()).count(),
                        frames,
                        (47.0..47.2).contains(&seconds),
                    ))
                })
            },
        ),
        Fact::retail(
            "media.5b",
            "its setup has 1,380 bytes, its first and last frames are in sectors 2 and 7,056, and 535 of its first 634 pairs of sound are the same",
            "[1380, [1, 1380], [1412, 1380], 535]",
            |game| {
                with_sectors(game, game.data("CINEMAT/OPEN.BIN")?, |sectors| {
                    let words = |sector: usize| {
                        sectors.get(sector).and_then(|it| {
                            Reader::new(it.payload).read::<[u16; 6]>("a packet").ok()
                        })
                    };
                    let sound: Vec<_> = sectors
                        .iter()
                        .filter(|it| it.is_sound())
                        .take(635)
                        .map(|it| it.payload)
                        .collect();
                    let start = |sector| words(sector).map(|it| [it[0], it[1]]);
                    found((
                        sectors
                            .iter()
                            .position(|it| !it.is_sound())
                            .and_then(words)
                            .map(|it| it[5]),
                        start(2),
                        start(7056),
                        sound.windows(2).filter(|pair| pair[0] == pair[1]).count(),
                    ))
                })
            },
        ),
        Fact::retail(
            "media.5c",
            "each of its frames has 1,380 and each actor 0 in their spare fields",
            "[0, 0]",
            odd_spare_fields,
        ),
        Fact::retail(
            "media.6",
            "91 cinematics have a stream, each with as much sound as frames, and the second has 1,491 frames",
            "[91, [], 1491]",
            |game| {
                let all = read_table(&game.executable, &mut Warnings::new())?
                    .iter()
                    .map(|it| lengths(game, it))
                    .collect::<Result<Vec<_>>>()?;
                let uneven = all.iter().enumerate().filter(|it| {
                    it.1.is_some_and(|(_, shown, heard)| (shown - heard).abs() > SOUND_SLACK)
                });
                found((
                    all.iter().flatten().count(),
                    uneven.map(|it| it.0).collect::<Vec<_>>(),
                    all.get(1).copied().flatten().map(|it| it.0),
                ))
            },
        ),
        Fact::retail(
            "media.6b",
            "the opening has its lens, its volume, its fade and one timed call",
            "[955, 100, true, 1]",
            |game| {
                let all = read_table(&game.executable, &mut Warnings::new())?;
                found(
                    all.first()
                        .map(|it| (it.field_of_view, it.volume, it.opening_fade, it.timed_calls)),
                )
            },
        ),
        Fact::retail("media.7", "level 22 has its mask of faces", r#""0xd515""#, |game| {
            found(format!("{:#x}", game.at(0x800b_91a0 + 4 * 22)?.u32("a mask")?))
        }),
    ]
}
