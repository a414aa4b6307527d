//! How a session went, for a program and for a person.

use cartwheel_reptar_game::{Game, Outcome};
use serde_json::{Map, Value, json};

use super::files::Files;

fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Won => "won",
        Outcome::Lost => "lost",
    }
}

pub(super) fn fields(game: &Game, outcomes: &[(u8, Outcome)]) -> Map<String, Value> {
    let ended = |&(level, outcome): &(u8, _)| (level, outcome_name(outcome));
    let (level, outcome) = outcomes.last().map_or((game.level(), "running"), ended);
    let outcomes = outcomes.iter().map(ended);
    let outcomes = outcomes.map(|(level, outcome)| json!({ "level": level, "outcome": outcome }));
    let (player, progress) = (game.player(), game.progress());
    let place = player.position;
    let player = json!({
        "level": game.level(),
        "room": player.room,
        "position": [place.x, place.y, place.z],
        "heading": player.heading,
        "health": player.health,
    });
    let fields = [
        ("level", level.into()),
        ("outcome", outcome.into()),
        ("outcomes", outcomes.collect()),
        ("player", player),
        ("pieces", progress.pieces.len().into()),
        ("bars", progress.unspent_bars().into()),
        ("missing", game.missing().into()),
    ];
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

pub(super) fn summary(game: &Game, outcomes: &[(u8, Outcome)], files: &Files) -> Vec<String> {
    let line = |level, how: &str| format!("Level {level}, {}: {how}", files.title(level));
    match outcomes {
        [] => vec![line(game.level(), "running")],
        ended => ended.iter().map(|&(level, it)| line(level, outcome_name(it))).collect(),
    }
}
