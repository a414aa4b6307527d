//! Speech, banks and songs.

use std::collections::BTreeSet;

use cartwheel_core::{Reader, Result, Warnings};
use cartwheel_psx::seq::{Event, LOOP_CONTROLLER, read_sep};
use cartwheel_psx::vab::Vh;
use cartwheel_reptar::slots::Role;
use cartwheel_reptar::speech::SpeechTable;
use cartwheel_reptar::tables::Effects;
use serde_json::Value;

use super::super::fact::{Fact, NONE, found};
use super::super::parse;
use super::media::with_sectors;
use super::{Facts, Game};

const REVERB_CONTROLLER: u8 = 91;

/// Only some lines were timed, so the longest and the shortest may lie outside their range.
fn has_usual_lines(game: &Game) -> Result<Value> {
    let (table, file) =
        (game.read(1, Role::SpeechTable, SpeechTable::read)?, game.file(1, Role::Speech)?);
    with_sectors(game, file, |_| Ok(()))?;
    let (stream, mut seconds) = (file.content.read()?, Vec::new());
    for line in table.lines {
        let sound = line.decode(&stream, &mut Warnings::new())?;
        seconds.extend(sound.map(|it| it.frames() as f64 / f64::from(it.rate)));
    }
    seconds.sort_by(f64::total_cmp);
    found(seconds.get(seconds.len() / 2).is_some_and(|it| (1.5..=7.8).contains(it)))
}

/// The banks in which more programs have tones than the header counts.
fn surplus_banks(game: &Game) -> Result<Value> {
    let has_surplus = |bytes: &[u8], _: &mut Warnings| {
        let counted = Reader::new(bytes).at(0x12, "the counts")?.size16("the counts")?;
        let programs: Vec<[u8; 16]> =
            Reader::new(bytes).at(0x20, "the programs")?.list(128, "a program")?;
        Ok(programs.iter().filter(|it| it[0] != 0).count() > counted)
    };
    let banks =
        game.matching("DATA/SOUND/VAB/", ".VH").filter(|it| parse(it.1, has_surplus) == Ok(true));
    let mut names: Vec<_> = banks.filter_map(|it| it.0.rsplit(['/', '.']).nth(1)).collect();
    names.sort_unstable();
    found(names)
}

pub(super) fn facts<'a>() -> Facts<'a> {
    vec![
        Fact::retail(
            "media.8",
            "each speech table ascends, and has lines 2041 to 2046",
            NONE,
            |game| {
                game.offenders(Role::SpeechTable, SpeechTable::read, |_, table| {
                    table.lines.is_sorted_by_key(|line| line.number)
                        && (2041..=2046)
                            .all(|number| table.lines.iter().any(|it| it.number == number))
                })
            },
        ),
        Fact::retail(
            "media.8b",
            "level 16's speech uses channels 1 to 8",
            "[1, 2, 3, 4, 5, 6, 7, 8]",
            |game| {
                with_sectors(game, game.file(16, Role::Speech)?, |sectors| {
                    // A channel that has nothing to say may have a filler in its turn.
                    let sound =
                        sectors.iter().filter(|it| it.is_sound()).filter_map(|it| it.subheader);
                    found(sound.map(|it| it.channel).collect::<BTreeSet<_>>())
                })
            },
        ),
        Fact::retail(
            "media.8c",
            "the hub's middling line lasts from 1.5 to 7.8 s",
            "true",
            has_usual_lines,
        )
        .unsure(),
        Fact::rule(
            "media.9",
            "each bank's header is read, and its used programs have the tones that it counts",
            |game| {
                let is_sound = |bytes: &[u8], warnings: &mut Warnings| {
                    let [programs, tones] = Reader::new(bytes)
                        .at(0x12, "the counts")?
                        .read::<[u16; 2]>("the counts")?
                        .map(usize::from);
                    Ok(Vh::read(bytes, warnings)?
                        .bank
                        .programs
                        .iter()
                        .take(programs)
                        .map(|it| it.tones.len())
                        .sum::<usize>()
                        == tones)
                };
                found(
                    game.matching("DATA/SOUND/VAB/", ".VH")
                        .filter(|it| parse(it.1, is_sound) != Ok(true))
                        .map(|it| &it.1.name)
                        .collect::<Vec<_>>(),
                )
            },
        ),
        Fact::retail(
            "media.9b",
            "there are 1,779 tones, and none has vibrato or portamento",
            "[1779, 0]",
            |game: &Game| {
                let banks = game
                    .matching("DATA/SOUND/VAB/", ".VH")
                    .map(|it| parse(it.1, Vh::read))
                    .collect::<Result<Vec<_>>>()?;
                let tones = banks.iter().flat_map(|it| &it.bank.programs).flat_map(|it| &it.tones);
                let wavers = tones.clone().filter(|it| {
                    [it.vibrato_width, it.vibrato_time, it.portamento_width, it.portamento_time]
                        != [0; 4]
                });
                found([tones.count(), wavers.count()])
            },
        )
        .unsure(),
        Fact::retail(
            "media.9c",
            "nine known banks have surplus programs",
            r#"["ACTEGG", "CIRCUS", "COOKIES", "EASTER", "GLDRUSH", "LIGHT", "MIRRLAND", "RACE", "TCHDOWN"]"#,
            surplus_banks,
        ),
        Fact::retail(
            "media.10",
            "the menu's and a level's sets of songs, the hub's pointer, and the first five effects are as known",
            r#"[[[109, 151, 230, 5], [133, 151, 223, 1]], "0x800b8198", [[0, 4, 28], [0, 1, 25], [0, 2, 26], [0, 3, 27], [0, 13, 37]]]"#,
            |game| {
                let set = |address| game.at(address)?.read::<(i16, i16, i16, u8)>("a set of songs");
                let effects = Effects::read(&game.executable)?
                    .0
                    .into_iter()
                    .skip(1)
                    .take(5)
                    .map(|it| [it.program, it.tone, it.note]);
                found((
                    [set(0x800b_8030)?, set(0x800b_8180)?],
                    format!("{:#x}", game.at(0x800b_82e8 + 4)?.u32("a pointer")?),
                    effects.collect::<Vec<_>>(),
                ))
            },
        ),
        Fact::retail(
            "media.11",
            "no song uses controller 91, and controller 99 takes only 20, 30 and 40",
            NONE,
            |game| {
                let is_odd = |event: &Event| match *event {
                    Event::Controller(_, LOOP_CONTROLLER, value) => ![20, 30, 40].contains(&value),
                    Event::Controller(_, controller, _) => controller == REVERB_CONTROLLER,
                    _ => false,
                };
                let has_odd = |file| {
                    parse(file, read_sep)
                        .into_iter()
                        .flatten()
                        .flat_map(|it| it.1)
                        .any(|song| song.events.iter().any(|it| is_odd(&it.1)))
                };
                found(
                    game.matching("DATA/SOUND/SEPS/", ".SEP")
                        .filter(|it| has_odd(it.1))
                        .map(|it| &it.1.name)
                        .collect::<Vec<_>>(),
                )
            },
        ),
    ]
}
