//! Who plays golf: their clubs, what they say, and their scores.

use std::ops::Range;

use super::holes::HOLES;
use crate::cast::character::{ANGELICA, CHUCKIE, LIL, PHIL, SUSIE, TOMMY};
use crate::world::World;

/// The characters who can play golf as an activity, and their names.
pub const GOLFERS: [(u16, &str); 6] = [
    (TOMMY, "Tommy"),
    (CHUCKIE, "Chuckie"),
    (ANGELICA, "Angelica"),
    (PHIL, "Phil"),
    (LIL, "Lil"),
    (SUSIE, "Susie"),
];
/// How many can play at once.
pub const MOST_GOLFERS: usize = 4;

/// Each one's hand with a club in it.
const CLUBS: [(u16, u16); 6] =
    [(TOMMY, 1069), (CHUCKIE, 1216), (ANGELICA, 1215), (LIL, 1218), (PHIL, 1217), (SUSIE, 1219)];

/// What someone says on holing out. The ranges are parts of one list of the executable's.
struct Voice {
    character: u16,
    in_one: Option<u16>,
    /// The lines for a score, counted from par.
    scores: &'static [(i32, u16)],
    within_par: Range<usize>,
    over_par: Range<usize>,
}

#[rustfmt::skip]
const VOICES: [Voice; 5] = [
    Voice { character: TOMMY, in_one: Some(70), scores: &[(2, 72)], within_par: 0..0, over_par: 0..8 },
    Voice { character: CHUCKIE, in_one: None, scores: &[(-1, 338), (1, 336), (2, 337)], within_par: 44..49, over_par: 8..15 },
    Voice { character: ANGELICA, in_one: Some(586), scores: &[(-1, 589), (1, 587), (2, 588)], within_par: 50..54, over_par: 16..26 },
    Voice { character: PHIL, in_one: Some(812), scores: &[(-1, 811), (1, 809), (2, 810)], within_par: 54..57, over_par: 26..35 },
    Voice { character: LIL, in_one: None, scores: &[(-1, 939), (2, 938)], within_par: 58..63, over_par: 36..43 },
];
const COURSE_FINISHED: Range<usize> = 64..67;

/// One player of golf as an activity.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Golfer {
    /// One of [`GOLFERS`].
    pub character: u16,
    /// The strokes at each hole that has been played.
    pub strokes: [Option<i32>; HOLES.len()],
}

/// The scores so far.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ScoreCard {
    /// Each hole's par.
    pub pars: [i32; HOLES.len()],
    /// The players, in their order of play.
    pub golfers: Vec<Golfer>,
}

/// The players of a new round. With nobody chosen, Tommy plays alone.
pub(crate) fn party(characters: &[u16]) -> Vec<Golfer> {
    let characters = if characters.is_empty() { &[TOMMY] } else { characters };
    let golfer = |&character: &u16| Golfer { character, strokes: Default::default() };
    characters.iter().take(MOST_GOLFERS).map(golfer).collect()
}

pub(super) fn club_of(character: u16) -> Option<u16> {
    CLUBS.into_iter().find(|it| it.0 == character).map(|it| it.1)
}

/// The player's remark in golf and in every activity. Returns the pause until the next.
pub(crate) fn chatter(world: &mut World) -> i32 {
    let character = world[world.player].character;
    let least = if character == PHIL { 2700 } else { 1800 };
    world.remark(&format!("golf_character_{character}"), least, 16)
}

pub(super) fn remark_on_score(world: &mut World, strokes: i32, par: i32, is_last_hole: bool) {
    let character = world[world.player].character;
    let Some(voice) = VOICES.iter().find(|it| it.character == character) else { return };
    let for_score = voice.scores.iter().find(|it| it.0 == strokes - par).map(|it| it.1);
    let (line, others) = match strokes > par {
        true => (for_score, &voice.over_par),
        false if is_last_hole => (None, &COURSE_FINISHED),
        false => (voice.in_one.filter(|_| strokes == 1).or(for_score), &voice.within_par),
    };
    let tables = world.tables.clone();
    match line {
        Some(line) => world.say(line),
        None => {
            world.say_one_of(tables.lines("golf_holing_out").get(others.clone()).unwrap_or(&[]))
        }
    }
}
