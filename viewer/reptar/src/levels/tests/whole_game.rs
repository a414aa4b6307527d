use super::*;
use crate::game::tests::play_at_random;
use crate::levels::holes::HOLES;
use crate::{Game, Message, Progress, Start};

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

/// Takes a door, and wins every level from there until the hub comes back. Returns those levels.
fn go_through(player: &mut Player, door: u8) -> Vec<u8> {
    hub::use_door(player, door);
    let mut levels = Vec::new();
    while player.level() != 1 {
        levels.push(player.level());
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
    levels
}

#[test]
fn a_recorded_game_goes_from_new_through_a_save_and_a_reload_to_the_credits() {
    let disc = convert(&Vec::from_iter(&stages()));
    let mut first = Player::start(&disc, 1);
    let levels: Vec<u8> =
        DOORS[..5].iter().flat_map(|&door| go_through(&mut first, door)).collect();
    assert_eq!(levels, [2, 5, 20, 9, 15, 3, 4, 21]);

    let saved = serde_json::to_string(first.progress()).unwrap();
    let reload =
        Start { progress: serde_json::from_str::<Progress>(&saved).unwrap(), ..Start::default() };
    let mut second = Player::start_with(&disc, reload.clone());
    let levels: Vec<u8> =
        DOORS[5..].iter().flat_map(|&door| go_through(&mut second, door)).collect();
    assert_eq!(levels, [6, 25, 28, 24, 29, 23, 30, 26, 31, 27, 17, 10, 11, 12]);
    assert!(second.cards().contains(&713));
    hub::open_board(&mut second);
    hub::solve_puzzle(&mut second);
    assert_eq!(second.screen(), &Screen::Message(Message::PuzzleDone));
    adventures::win_city(&mut second);
    assert!(second.seen.contains(&Screen::Credits { tick: 0 }));

    let mut replay = Game::new(disc, reload).unwrap();
    second.pads.iter().for_each(|&pad| replay.tick(pad));
    assert_eq!(replay.state_hash(), second.state_hash());
}

#[test]
fn random_input_never_panics_or_takes_a_body_out_of_any_level() {
    for (seed, stage) in (0..).zip(stages()) {
        play_at_random(&mut stage.play(), seed, 600);
    }
}
