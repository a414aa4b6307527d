//! Levels 20 and 21.

use super::*;
use crate::levels::keep_away::lob_speed;
use crate::{Counter, Gauge};

pub(super) fn keep_away(level: u8) -> Stage {
    let mut stage = Stage::hall_of(level, 2);
    for (character, id, place) in
        [(5, 608, [0, 0, 6000]), (4, 609, [6000, 0, 0]), (2, 1776, [-6000, 0, 0])]
    {
        stage.character(character, id, place);
    }
    stage.character(3, 600, [0, 0, -7000]);
    stage.toy(if level == 20 { 442 } else { 259 }, [3000, 0, 3000], 200);
    stage
}

fn left(player: &Player) -> i32 {
    let cookies =
        (0..=15).find(|&value| player.shows(Readout::Counter { of: Counter::Cookies, value }));
    gauge(player, Gauge::Milk).or(cookies).unwrap()
}

pub(super) fn win_keep_away(player: &mut Player) {
    let (level, full) = (player.level(), left(player));
    player.press(GRAB);
    player.press(ACTION);
    player.wait_until(|it| it.object(608).is_player);
    // A throw spills milk, but no cookies.
    assert_eq!(left(player), if level == 20 { full - 1 } else { full - 2 });
    while !is_over(level)(player) {
        player.wait(7);
        player.step(SQUARE);
    }
    player.expect(level, Outcome::Won);
}

fn is_won(level: u8, units: i32) {
    let mut player = play(&keep_away(level));
    assert_eq!(left(&player), units);
    win_keep_away(&mut player);
    assert_eq!(player.progress().unspent_bars(), 3);
}

fn is_lost(level: u8, first_card: u16) {
    let mut player = play(&keep_away(level));
    lose_every_try(&mut player, |_| {});
    // The card for a lost round shows only while there is a try left.
    assert_eq!(
        (player.cards(), player.has_heard(Event::Sound(121))),
        (vec![first_card, 709, 672], true)
    );
}

#[test]
fn level_20_is_won() {
    is_won(20, 15);
}

#[test]
fn level_21_is_won() {
    is_won(21, 20);
}

#[test]
fn level_20_is_lost_to_two_lunges() {
    is_lost(20, 678);
}

#[test]
fn level_21_is_lost_to_two_lunges() {
    is_lost(21, 696);
}

#[test]
fn the_item_is_told_from_others_of_its_template_by_its_id() {
    for (level, template, id) in [(20, 442, 33), (21, 259, 700)] {
        let mut stage = keep_away(level);
        stage.toy(template, [-3000, 0, 3000], 200).id(id);
        let mut player = stage.play();
        player.close_screens();
        let world = player.world();
        assert_eq!(world.body().carried().map(|it| world[it].id), Some(id));
    }
}

#[test]
fn a_lob_is_as_fast_as_its_distance_needs() {
    assert_eq!([4096, 8192].map(lob_speed), [151, 231]);
}
