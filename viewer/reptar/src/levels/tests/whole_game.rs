use super::*;
use crate::game::tests::play_at_random;
use crate::levels::golf::holes::HOLES;
use crate::{Controls, Game, Message, Start};

/// The hub's doors, in the order in which they are taken.
const DOORS: [u8; 10] = [2, 5, 9, 3, 4, 6, 25, 10, 11, 12];

fn stages() -> Vec<Stage> {
    let stages = [
        hub::hub(&DOORS),
        contests::grandpas_teeth(),
        contests::aisle_seven(),
        adventures::voyages(),
        tools::outer_space(),
        adventures::toy_palace(),
        adventures::city(),
        adventures::mr_friend(),
        races::hide_and_seek(),
        circus::circus(),
        tools::darkness(),
        races::cookie_race(),
        gathering::mirrorland(),
        training::training(),
        gathering::gold_rush(),
        keep_away::keep_away(20),
        keep_away::keep_away(21),
    ];
    stages.into_iter().chain(HOLES.map(|hole| golf::hole(hole.level))).collect()
}

/// Takes a door, and wins every level from there until the hub comes back.
fn go_through(player: &mut Player, door: u8) {
    hub::use_door(player, door);
    while player.level() != 1 {
        assert_eq!(player.missing(), [""; 0]);
        match player.level() {
            2 => contests::win_grandpas_teeth(player),
            3 => contests::win_aisle_seven(player),
            4 => adventures::win_voyages(player),
            5 => tools::win_outer_space(player),
            6 => adventures::win_toy_palace(player),
            9 => adventures::win_mr_friend(player),
            10 => races::win_hide_and_seek(player),
            11 => circus::win_circus(player),
            12 => tools::win_darkness(player),
            15 => gathering::win_mirrorland(player),
            17 => gathering::win_gold_rush(player),
            20 | 21 => keep_away::win_keep_away(player),
            _ => golf::win_hole(player),
        }
    }
}

/// Begins as a menu leaves the game, with a tick in which its button is let go.
fn sitting(disc: &Disc, start: Start) -> Player {
    let mut player = Player::new(Game::new(disc.clone(), start).unwrap());
    player.tick(Buttons::empty());
    player.close_screens();
    player
}

/// The levels that a session has won, if it has lost none.
fn wins(report: &serde_json::Value) -> Vec<u64> {
    let outcomes = report["outcomes"].as_array().unwrap();
    assert!(outcomes.iter().all(|it| it["outcome"] == "won"), "{report}");
    outcomes.iter().map(|it| it["level"].as_u64().unwrap()).collect()
}

/// The pads are recorded on the logic, and replayed in two sessions of the real player. Only the
/// file of the saved game passes from one to the other.
#[test]
fn a_recorded_game_goes_from_new_through_a_save_and_a_reload_to_the_credits() {
    let cabinet = Cabinet::new(&Vec::from_iter(&stages()));
    let saved = || -> serde_json::Value {
        let file = cabinet.folder.path().join("saves/reptar-level1.json");
        serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
    };
    let (choose, save) = (taps(&[CROSS]), taps(&[Buttons::START, Buttons::DOWN, CROSS]));

    let mut first = sitting(&cabinet.disc, Start::default());
    DOORS[..5].iter().for_each(|&door| go_through(&mut first, door));
    first.wait(1);
    let mut session = cabinet.replay(None, &[&choose[..], &first.pads, &save].concat());
    assert_eq!(wins(&session.report()), [2, 5, 20, 9, 15, 3, 4, 21]);
    assert!(matches!(&session.take_notices()[..], [only] if only.starts_with("Saved to")));
    assert_eq!(saved()["progress"], serde_json::json!(first.progress()));

    let reload = Start { progress: first.progress().clone(), ..Start::default() };
    let mut second = sitting(&cabinet.disc, reload.clone());
    DOORS[5..].iter().for_each(|&door| go_through(&mut second, door));
    assert!(second.cards().contains(&713));
    hub::open_board(&mut second);
    hub::solve_puzzle(&mut second);
    assert_eq!(second.screen(), &Screen::Message(Message::PuzzleDone));
    adventures::win_city(&mut second);

    // The player who recorded it skipped the credits, and this one watches them.
    let mut game = Game::new(cabinet.disc.clone(), reload).unwrap();
    let rolls = |&pad: &Controls| {
        game.tick(pad);
        matches!(game.screen(), Screen::Credits { .. })
    };
    let last = second.pads.iter().position(rolls).unwrap();
    let mut session = cabinet
        .replay(None, &[&choose[..], &second.pads[..=last], &[Controls::default(); 20]].concat());
    assert_eq!(wins(&session.report()), [6, 25, 28, 24, 29, 23, 30, 26, 31, 27, 17, 10, 11, 12, 7]);
    assert!(
        matches!(Shot::of(&mut session).at([0, 110]), [0..130, 150..=255, 0..110]),
        "the movie has grass"
    );
    assert_eq!(saved()["progress"]["placed_pieces"].as_array().unwrap().len(), 12);
    assert_eq!(session.take_notices(), [""; 0]);
}

#[test]
fn random_input_never_panics_or_takes_a_body_out_of_any_level() {
    for (seed, stage) in (0..).zip(stages()) {
        play_at_random(&mut stage.play(), seed, 600);
    }
}
