//! Models, skeletons and animations.

use std::collections::BTreeMap;

use cartwheel_core::{Reader, Result, Warnings};
use cartwheel_reptar::animation::{AnimationFiles, Animations};
use cartwheel_reptar::hierarchy::{Hierarchies, Hierarchy};
use cartwheel_reptar::model::Models;
use cartwheel_reptar::slots::Role;
use cartwheel_reptar::states::{STATES, StateTables};

use super::super::fact::{Fact, NONE, found};
use super::super::lacks;
use super::stored::StoredModels;
use super::{Facts, Game};

const ABSENT_ANIMATION: u16 = 0xFFFF;
const ANIMATION_IDS: u16 = 1280;
/// A frame and a key are both this long.
const RECORD_BYTES: usize = 8;
const ROOT_KEY: u32 = 1 << 29;
const STATE_FLAGS_ADDRESS: u32 = 0x800b_9c30;

fn hierarchy(game: &Game, database: u8, character: u8) -> Result<Hierarchy> {
    let mut all = game.read(database, Role::Hierarchies, Hierarchies::read)?.characters;
    all.remove(&character)
        .ok_or_else(|| lacks(format_args!("skeleton {character} in level {database}")))
}

/// A file of 16-bit words, `N` to a record.
fn records<const N: usize>(game: &Game, database: u8, role: Role) -> Result<Vec<[u16; N]>> {
    let bytes = game.file(database, role)?.content.read()?;
    Reader::new(&bytes).list(bytes.len() / (2 * N), "the records")
}

/// A stored frame's duration, and how far down its root key moves.
fn stored_frame(game: &Game, database: u8, frame: usize) -> Result<(u16, Option<i32>)> {
    let frames = records::<4>(game, database, Role::Frames)?;
    let &[_, duration, first, count] = frames
        .get(frame)
        .ok_or_else(|| lacks(format_args!("frame {frame} in level {database}")))?;
    let keys = records::<4>(game, database, Role::Rotations)?
        .into_iter()
        .skip(first.into())
        .take(count.into());
    let root = keys
        .map(|key| u32::from(key[0]) | u32::from(key[1]) << 16)
        .find(|word| word & ROOT_KEY != 0);
    // Bits 14 to 27, with their sign.
    Ok((duration, root.map(|word| word.cast_signed() << 4 >> 18)))
}

fn known_state_flags(state: usize) -> u16 {
    match state {
        19 | 21 | 40 | 43 | 47 | 56 => 2,
        33 => 4,
        7 | 46 | 60 => 8,
        5 | 9..=15 | 20 | 22 | 28..=30 | 32 | 37..=39 | 42 | 52 | 54 => 33,
        31 => 34,
        6 | 41 => 40,
        16 => 97,
        65 => 0,
        _ => 1,
    }
}

/// The levels that have all three files of animations.
fn animated(game: &Game) -> Vec<u8> {
    let has_the_rest = |&database: &u8| {
        [Role::Frames, Role::Rotations].iter().all(|&role| game.file(database, role).is_ok())
    };
    game.each(Role::Animations).map(|it| it.0).filter(has_the_rest).collect()
}

/// The levels in which a record of one file names a run that is not all in another.
fn overruns(
    game: &Game,
    runs: fn(&Game, u8) -> Result<Vec<[u16; 2]>>,
    target: Role,
) -> Result<Vec<u8>> {
    let mut levels = Vec::new();
    for database in animated(game) {
        let room = game.file(database, target)?.content.len() as usize / RECORD_BYTES;
        let overruns = runs(game, database)?
            .iter()
            .any(|&[first, count]| count > 0 && usize::from(first) + usize::from(count) > room);
        levels.extend(overruns.then_some(database));
    }
    Ok(levels)
}

pub(super) fn facts<'a>() -> Facts<'a> {
    [shapes(), motions()].into_iter().flatten().collect()
}

fn shapes<'a>() -> Facts<'a> {
    vec![
        Fact::retail("model.1", "there are 6,286 models", "6286", |game| {
            found(game.read_each(Role::Models, StoredModels::read)?.iter().flat_map(|it| &it.1.ids).flatten().count())
        }),
        Fact::retail("model.1b", "each model ends where the next begins", NONE, |game: &Game| game.offenders(Role::Models, StoredModels::read, |_, it| it.is_packed)).unsure(),
        Fact::retail(
            "model.2",
            "there is the known number of faces of each kind",
            r#"{"0x20": 38346, "0x24": 72490, "0x28": 1594, "0x2c": 6199, "0x30": 95689, "0x34": 5220, "0x38": 7123, "0x3c": 231}"#,
            |game| {
                let mut totals = BTreeMap::<_, usize>::new();
                for (kind, count) in game.read_each(Role::Models, StoredModels::read)?.into_iter().flat_map(|it| it.1.faces_by_kind) {
                    *totals.entry(format!("{kind:#x}")).or_default() += count;
                }
                found(totals)
            },
        ),
        Fact::rule("model.3", "each table has the magic, its ids ascend, and every vertex index is in range", |game| {
            game.offenders(Role::Models, StoredModels::read, |_, it| it.ids.iter().flatten().is_sorted_by(|a, b| a < b))
        }),
        Fact::retail("model.4", "level 22 has 215 models, with id 102 first out of step, a translucent 1039 and a two-sided 953", "[215, [79, 102], true, true]", |game| {
            let (ids, models) = (game.read(22, Role::Models, StoredModels::read)?.ids, game.read(22, Role::Models, Models::read)?.0);
            let faces = |id| models.get(&id).into_iter().flat_map(|model| &model.faces);
            let out_of_step = (0..).zip(&ids).find(|&(place, &id)| id != Some(place));
            found((ids.iter().flatten().count(), out_of_step, faces(1039).any(|it| it.blend.is_some()), faces(953).any(|it| it.is_two_sided)))
        }),
        Fact::retail("model.5", "the front end has models 334 and 1038, and skeletons 1 to 5", "[[true, true], [true, true, true, true, true]]", |game| {
            let models = game.read(0, Role::Models, Models::read)?.0;
            found(([334, 1038].map(|id| models.contains_key(&id)), [1, 2, 3, 4, 5].map(|it| hierarchy(game, 0, it).is_ok())))
        }),
        Fact::retail(
            "model.6",
            "the hub's models 502, 379 and 486 have their boxes",
            "[[[0, -567, -6], [2151, 567, 6]], [[0, -2049, 0], [2031, 2049, 141]], [[-1025, -2041, -59], [1025, 2041, 59]]]",
            |game| {
                let models = game.read(1, Role::Models, Models::read)?.0;
                found([502, 379, 486].map(|id| models.get(&id).and_then(|model| model.boxes.first()).map(|it| [it.min, it.max])))
            },
        ),
        Fact::retail("model.7", "level 22's first skeleton has a root, a chest, a head and four limbs of three parts", "[1, 3, 5, 4, 2]", |game| {
            let parts = hierarchy(game, 22, 1)?.parts;
            let deepest = parts.iter().map(|part| part.depth).max().unwrap_or(0).min(parts.len() as u16);
            found((1..=deepest).map(|depth| parts.iter().filter(|part| part.depth == depth).count()).collect::<Vec<_>>())
        }),
        Fact::rule("model.8", "each skeleton starts at its root, deepens by one at a time, and has the parts that its channels turn", |game: &Game| {
            let is_tree = |it: &Hierarchy| {
                it.parts.first().is_some_and(|root| root.depth == 1)
                    && it.parts.is_sorted_by(|a, b| b.depth.saturating_sub(a.depth) <= 1)
                    && it.channels.values().all(|&part| usize::from(part) < it.parts.len())
            };
            game.offenders(Role::Hierarchies, Hierarchies::read, |_, all| all.characters.values().all(is_tree))
        })
        .unsure(),
        Fact::retail("model.9", "three known skeletons have their feet", "[-245, -2083, -1872]", |game| {
            found([(1, 1), (5, 35), (12, 43)].map(|(database, character)| hierarchy(game, database, character).ok().map(|it| it.feet())))
        }),
    ]
}

fn motions<'a>() -> Facts<'a> {
    vec![
        Fact::rule("animation.1", "each table of animations has 5,120 bytes", |game| game.offenders(Role::Animations, |bytes, _| Ok(bytes.len()), |_, &size| size == 5120)),
        Fact::rule("animation.2", "every frame's keys lie inside their file", |game| {
            found(overruns(game, |game, database| Ok(records::<4>(game, database, Role::Frames)?.iter().map(|it| [it[2], it[3]]).collect()), Role::Rotations)?)
        }),
        Fact::retail("animation.2b", "at least 28 levels have all three files", "28", |game| found(animated(game).len().min(28))),
        Fact::retail("animation.3", "the front end has 140 animations, with the known lowest ids", "[140, true]", |game| {
            let [table, frames, keys] = [Role::Animations, Role::Frames, Role::Rotations].map(|role| game.file(0, role)?.content.read());
            let all = Animations::read(AnimationFiles { table: &*table?, frames: &*frames?, keys: &*keys? }, &mut Warnings::new())?.animations;
            let lowest = (0..=3).chain(132..=155).chain([239]).chain(243..=246).chain([328]);
            found((all.len(), all.keys().copied().take(lowest.clone().count()).eq(lowest)))
        }),
        Fact::retail("animation.4", "the states have their known flags", NONE, |game| {
            let flags: Vec<u16> = game.at(STATE_FLAGS_ADDRESS)?.list(STATES, "the states' flags")?;
            found((0..STATES).filter(|&state| flags[state] != known_state_flags(state)).collect::<Vec<_>>())
        }),
        Fact::retail("animation.5", "level 5's frame 1305 lifts the root by 311, and its frame 1310 lasts 4", "[-311, 4]", |game| {
            found((stored_frame(game, 5, 1305)?.1, stored_frame(game, 5, 1310)?.0))
        }),
        Fact::retail("animation.6", "level 2's frame 1088 lowers the root by 2", "2", |game: &Game| found(stored_frame(game, 2, 1088)?.1)).unsure(),
        Fact::rule("animation.7", "frames and keys are whole, every animation lies inside its frames, and the state tables name ids that can exist", |game: &Game| {
            let runs = |game: &Game, database| Ok(records::<2>(game, database, Role::Animations)?.into_iter().filter(|it| it[0] != ABSENT_ANIMATION).collect());
            let mut faults: Vec<_> = overruns(game, runs, Role::Frames)?.iter().map(|it| format!("level {it}")).collect();
            let files = game.each(Role::Frames).chain(game.each(Role::Rotations));
            faults.extend(files.filter(|it| !it.1.content.len().is_multiple_of(RECORD_BYTES as u64)).map(|it| it.1.name.clone()));
            let mut warnings = Warnings::new();
            let tables = StateTables::read(&game.executable, &mut warnings)?.tables;
            let is_wild = tables.iter().flat_map(|it| &it.rows).flatten().flatten().any(|&id| id >= ANIMATION_IDS);
            faults.extend((is_wild || !warnings.is_empty()).then(|| "the state tables".to_owned()));
            found(faults)
        })
        .unsure(),
    ]
}
