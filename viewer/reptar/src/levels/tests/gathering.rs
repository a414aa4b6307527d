//! Levels 15, 17 and 18.

use cartwheel_reptar::template::DrawRoutine;

use super::*;
use crate::{Counter, Game, Icon, Look, Progress, Start};

const BOXES: std::ops::Range<u16> = 207..213;
pub(super) const BALLOON: u16 = 40;

pub(super) fn mirrorland() -> Stage {
    let mut stage = Stage::hall_of(15, 0);
    for (group, id) in (0..).zip(BOXES) {
        let x = 2500 * i32::from(group) - 6500;
        stage.prop(207, [x, 0, 3000], [600; 3]).id(id);
        stage.item(BALLOON, 6, [0; 3]).copies(2, group, false);
        stage.spots(group.into(), &[([x, 0, -500], 0), ([x + 1200, 0, -2000], 0)]);
    }
    stage
}

pub(super) fn earn_set(player: &mut Player, id: u16) {
    player.handle(&player.object(id), GRAB);
    assert!(player.shows(Readout::Counter { of: Counter::Balloons((id - 207) as u8), value: 2 }));
    player.gather(BALLOON);
}

pub(super) fn win_mirrorland(player: &mut Player) {
    BOXES.for_each(|id| earn_set(player, id));
    player.expect(15, Outcome::Won);
}

#[test]
fn level_15_is_won() {
    let mut player = play(&mirrorland());
    assert_eq!((player.nearest(BALLOON), player.progress().has_entered_mirror), (None, true));
    win_mirrorland(&mut player);
    assert_eq!(player.progress().pieces.len(), 2);
}

#[test]
fn level_15_unlocks_the_hub_in_a_tick_so_that_a_save_can_follow() {
    let start = Start { level: 15, ..Start::default() };
    let mut player = Player::new(Game::new(disc_with(&mirrorland()), start).unwrap());
    assert_eq!(player.progress(), &Progress::default());
    player.close_screens();
    assert!(player.progress().has_entered_mirror);
}

#[test]
fn level_15s_timer_undoes_the_sets_since_the_last_safe_one() {
    let mut player = mirrorland().play();
    [207, 208].into_iter().for_each(|id| earn_set(&mut player, id));
    player.handle(&player.object(209), GRAB);
    player.wait_until(|it| it.nearest(BALLOON).is_none());
    assert_eq!(player.hud(), [Readout::BalloonSets([true, false, false, false, false, false])]);
    assert_eq!([207, 208, 209].map(|id| player.object(id).is_visible), [false, true, true]);
}

#[test]
fn level_15s_balloons_are_dealt_and_drawn_by_their_colour_if_they_name_no_group() {
    let mut stage = mirrorland();
    stage.data.placements.objects.retain(|it| it.template != u32::from(BALLOON));
    for color in 0..6 {
        stage.item(50 + color, 6 + color, [0; 3]).copies(2, 0, false);
    }
    let mut player = stage.play();
    player.handle(&player.object(208), GRAB);
    assert_eq!(
        [50, 51].map(|it| player.nearest(it).map(|it| it.look)),
        [None, Some(Look::Sprite(304))]
    );
}

const COIN: u16 = 41;
const EGG: u16 = 42;
pub(super) const GOLD: u16 = 43;

fn hunt(level: u8, tries: i8, [group, gold_group]: [usize; 2]) -> Stage {
    let mut stage = Stage::hall_of(level, tries);
    stage
        .spots(group, &[-3000, 0, 3000].map(|x| ([x, 0, 4000], 0)))
        .spots(gold_group, &[([0, 0, -4000], 0)]);
    stage
}

pub(super) fn gold_rush() -> Stage {
    let mut stage = hunt(17, 2, [1, 0]);
    stage.character(4, 609, [5000, 0, 0]);
    stage.item(COIN, 2, [0; 3]).copies(3, 1, false);
    stage.item(GOLD, 15, [7000, 0, 7000]).id(1000);
    stage
}

pub(super) fn egg_hunt() -> Stage {
    let mut stage = hunt(18, 1, [0, 1]);
    stage.item(EGG, 1, [0; 3]).copies(3, 0, true);
    stage.item(GOLD, 15, [0; 3]).id(1001).copies(1, 1, true);
    stage
}

pub(super) fn win_gold_rush(player: &mut Player) {
    player.gather(COIN);
    player.expect(17, Outcome::Won);
}

#[test]
fn level_17_is_won() {
    let mut player = play(&gold_rush());
    player.gather(GOLD);
    assert!(
        player.shows(Readout::Icon(Icon::GoldCoin))
            && player.shows(Readout::Counter { of: Counter::Coins, value: 3 })
    );
    win_gold_rush(&mut player);
    assert_eq!(player.progress().unspent_bars(), 4);
}

#[test]
fn level_17_is_lost_by_phil_and_then_by_lil() {
    let mut player = play(&gold_rush());
    player.wait_until(|it| it.object(609).is_player);
    assert_eq!((player.player().tries, player.cards()), (1, vec![707, 709]));
    lose_every_try(&mut player, |_| {});
}

#[test]
fn level_18_is_won() {
    let mut player = play(&egg_hunt());
    player.gather(EGG);
    player.expect(18, Outcome::Won);
    assert_eq!(player.progress().unspent_bars(), 3);
}

#[test]
fn level_18_is_lost_to_its_timer() {
    let mut player = play(&egg_hunt());
    player.expect(18, Outcome::Lost);
    assert!(player.progress().played.contains(&18));
}

#[test]
fn an_activity_records_nothing_and_begins_again() {
    let start = crate::Start { level: 18, is_activity: true, ..Default::default() };
    let mut player = Player::start_with(&disc_with(&egg_hunt()), start);
    player.until(|it| it.towards(it.nearest(EGG).unwrap().position), is_over(18));
    assert_eq!((player.level(), player.progress()), (18, &Default::default()));
    assert!(player.has_heard(Event::ActivityEnded));
}

#[test]
fn a_collectible_is_a_sprite_unless_it_has_a_model_and_is_drawn_as_one() {
    let mut stage = gold_rush();
    stage.data.templates.templates.get_mut(&COIN).unwrap().draw = DrawRoutine::from_number(3);
    stage.item(835, 3, [0; 3]);
    stage.data.models.models.remove(&835);
    let mut player = stage.play();
    player.close_screens();
    let looks = [COIN, 835, GOLD].map(|template| player.nearest(template).unwrap().look);
    assert_eq!(looks, [Look::Sprite(0x1011), Look::Sprite(291), Look::Model(GOLD)]);
}
