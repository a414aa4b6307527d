use cartwheel_reptar::template::UseRoutine;

use super::*;
use crate::{Message, PieceState, Progress, Start};

pub(super) const BOARD: u16 = 581;

/// A hub with a door in a row along z = 4000 for each level, whose template is 700 more.
pub(super) fn hub(levels: &[u8]) -> Stage {
    let mut stage = Stage::new(1, 0);
    stage.room(0, -8192..8192.max(3000 * levels.len() as i32 - 6000), ACROSS, 0).player([0; 3]);
    for (&level, x) in levels.iter().zip((-6000..).step_by(3000)) {
        stage.prop(700 + u16::from(level), [x, 0, 4000], [1000, 1000, 200]).leads_to(level);
    }
    stage.prop(BOARD, [0, 0, -4000], [1000, 1000, 200]).template.on_use = UseRoutine::PuzzleBoard;
    stage
}

pub(super) fn use_door(player: &mut Player, level: u8) {
    let door = player.nearest(700 + u16::from(level)).unwrap();
    player.run_to([door.position.x, 2000]);
    player.handle(&door, GRAB);
}

/// Puts every loose piece in its place, on a board that is open.
pub(super) fn solve_puzzle(player: &mut Player) {
    while let Screen::Puzzle(board) = player.screen() {
        let held = board.pieces(player.progress()).find(|it| it.state == PieceState::Held);
        let way = held.map_or([0; 2], |it| [0, 1].map(|axis| it.slot[axis] - it.position[axis]));
        let buttons = match way {
            [(4..), _] => Buttons::RIGHT,
            [_, ..=-2] => Buttons::UP,
            _ if player.pads.last().is_some_and(|it| it.buttons == CROSS) => Buttons::empty(),
            _ => CROSS,
        };
        player.tick(buttons);
    }
}

pub(super) fn open_board(player: &mut Player) {
    player.approach(player.nearest(BOARD).unwrap().position, 950);
    player.step(GRAB);
}

#[test]
fn a_first_visit_shows_its_card_and_gives_a_piece_and_a_later_one_does_not() {
    let mut stage = hub(&[]);
    stage.character(2, 1776, [3000, 0, 0]);
    let disc = convert(&[&stage]);
    let player = Player::start(&disc, 1);
    assert_eq!(
        player.seen,
        [Screen::Card(672), Screen::Message(Message::FirstPiece), Screen::Play]
    );
    assert!(player.has_heard(Event::ProgressChanged));
    let again = Player::start_with(
        &disc,
        Start { progress: player.progress().clone(), ..Start::default() },
    );
    assert_eq!((&again.seen[..], again.progress().pieces.len()), (&[Screen::Play][..], 1));
    assert!(!again.object(1776).is_visible);
}

#[test]
fn doors_have_signs_and_the_hard_ones_and_the_mirror_are_locked_at_first() {
    let disc = convert(&[&hub(&[3, 15, 22, 14]), &Stage::hall_of(3, 3), &Stage::hall_of(14, 3)]);
    let mut player = Player::start(&disc, 1);
    use_door(&mut player, 3);
    assert_eq!(
        (player.cards(), player.hud()),
        (vec![672, 712], vec![Readout::DoorSign { level: 3, is_completed: false }])
    );
    use_door(&mut player, 15);
    assert_eq!((player.level(), player.hud(), player.missing().len()), (1, vec![], 0));
    use_door(&mut player, 22);
    assert_eq!(
        (player.level(), player.missing()),
        (1, &["level 22 (the disc has no level 22)".to_owned()][..])
    );
    use_door(&mut player, 14);
    assert_eq!(player.level(), 14);
    player.game.leave_level();
    assert_eq!((player.level(), player.outcome()), (1, None));

    let progress = Progress { has_entered_mirror: true, ..Progress::default() };
    let mut player = Player::start_with(&disc, Start { progress, ..Start::default() });
    use_door(&mut player, 3);
    assert_eq!(player.level(), 3);
}

#[test]
fn a_piece_is_placed_only_near_its_slot() {
    let mut player = hub(&[]).play();
    open_board(&mut player);
    let states = |player: &Player| {
        let Screen::Puzzle(board) = player.screen() else { panic!("the board is shut") };
        let earned = board.pieces(player.progress()).filter(|it| it.state != PieceState::Missing);
        (board.title(), earned.map(|it| (it.state, it.position[1])).collect::<Vec<_>>())
    };
    // The pad does nothing until the 35 tiles have opened.
    (0..35 + 10).for_each(|_| player.tick(Buttons::UP));
    assert_eq!(states(&player), (95, vec![(PieceState::Held, 30)]));
    player.tick(CROSS);
    assert_eq!(states(&player), (95, vec![(PieceState::Held, 60)]));
    solve_puzzle(&mut player);
    assert_eq!(player.progress().placed_pieces, player.progress().pieces);
}

#[test]
fn fifteen_bars_buy_a_piece() {
    let mut stage = hub(&[]);
    stage.item(835, 3, [0, 0, 2000]);
    let progress = Progress { bars_won: 14, ..Progress::default() };
    let mut player = stage.play_data(stage.built(), Start { progress, ..Start::default() });
    player.gather(835);
    assert_eq!((player.progress().pieces.len(), player.progress().unspent_bars()), (2, 0));
    assert_eq!(player.screen(), &Screen::Message(Message::Piece));
}

fn hub_with_spike() -> Stage {
    let mut stage = hub(&[]);
    stage.character(6, 14, [-4000, 0, 0]).traits([255, 5000, 0, 2]);
    stage.toy(678, [0, 0, 800], 300).id(678);
    stage
}

#[test]
fn spike_wakes_follows_and_fetches_and_the_first_frame_of_a_run_is_no_held_step() {
    let mut player = hub_with_spike().play();
    player.wait(60);
    assert!(player.object(14).position.range_to(player.position()) < 2500);
    player.press(GRAB);
    player.press(ACTION);
    player.wait_until(|it| it.has_heard(Event::Say(190)));
    player.wait(20);
    assert!(
        player.object(678).is_visible
            && player.object(678).position.range_to(player.position()) < 2500
    );
    assert!(player.heard.iter().any(|it| matches!(it, Event::Say(193 | 159 | 234 | 235))));
}

#[test]
fn spike_gives_up_at_a_held_step() {
    let mut stage = hub_with_spike();
    stage.prop(20, [0, 0, 1900], [16000, 200, 200]);
    let mut player = stage.play();
    player.wait(60);
    player.press(GRAB);
    player.press(ACTION);
    player.wait(200);
    assert!(player.object(678).position.z > 3000 && !player.has_heard(Event::Say(190)));
    assert!(player.object(14).position.range_to(player.position()) < 2500);
}

#[test]
fn spike_thinks_from_the_start_and_sleeps_in_state_40_until_the_player_is_near() {
    let mut stage = hub_with_spike();
    let mut player = stage.room(1, 45056..50176, 30720..35840, 1408).play();
    player.wait(30);
    let spike = player.world().find_actor(14).unwrap();
    assert_eq!(player.world()[spike].body.animator.motion().0, 40);
    assert_eq!(player.object(14).position, Vector::new(47762, 1408 + FEET, 32948));
}

#[test]
fn object_518_takes_the_model_of_its_new_template_and_a_door_sparkles() {
    let mut stage = hub(&[2]);
    stage.room(3, ACROSS, 8192..12288, 0).prop(1130, [0, 0, 9000], [400; 3]);
    stage.prop(1149, [3000, 0, 9000], [400; 3]).id(518);
    let mut player = stage.play();
    player.close_screens();
    assert_eq!(player.object(518).look, crate::Look::Model(1130));
    let sparkles = |it: &Player| it.heard.iter().any(|it| matches!(it, Event::Sparks(_)));
    player.wait(30);
    assert!(!sparkles(&player));
    player.run_to([-6000, 2500]);
    player.wait_until(sparkles);
}

#[test]
fn a_game_that_was_saved_on_its_way_to_mirrorland_gets_there_by_the_mirror() {
    let disc = convert(&[&hub(&[3, 15]), &gathering::mirrorland(), &Stage::hall_of(3, 3)]);
    let progress = Progress { completed: [1, 2, 5, 9].into(), ..Progress::default() };
    let mut player = Player::start_with(&disc, Start { progress, ..Start::default() });
    let levels = [3, 15, 3].map(|door| {
        use_door(&mut player, door);
        let reached = player.level();
        player.game.leave_level();
        reached
    });
    assert_eq!(levels, [1, 15, 3]);
}

#[test]
fn a_game_that_was_saved_with_fifteen_bars_buys_its_piece_in_the_hub() {
    let (stage, progress) = (hub(&[]), Progress { bars_won: 16, ..Progress::default() });
    let mut player = stage.play_data(stage.built(), Start { progress, ..Start::default() });
    player.close_screens();
    assert_eq!((player.progress().pieces.len(), player.progress().unspent_bars()), (2, 1));
}
