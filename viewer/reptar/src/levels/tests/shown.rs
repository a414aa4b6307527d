//! The levels' HUDs and screens, as the real player draws them. Each sprite is a block of one colour.

use super::*;
use crate::{Gauge, Start};

const WHOLE: [[i32; 2]; 2] = [[-256, -120], [256, 120]];
const TIMER: (u16, [i32; 2]) = (375, [-30, -80]);

fn is_sprite(sprite: u16) -> impl Fn([u8; 3]) -> bool {
    move |color| color.map(|it| it >> 3) == color_of(sprite).map(|it| it >> 3)
}

fn is_white(color: [u8; 3]) -> bool {
    color[0] > 230 && color[1] > 200
}

fn is_yellow([red, green, blue]: [u8; 3]) -> bool {
    red > 230 && green > 200 && blue < 60
}

/// Plays a stage that has some sprites up to a moment, and draws that.
fn draw(mut stage: Stage, sprites: &[u16], play: impl FnOnce(&mut Player)) -> Shot {
    stage.sprites = sprites.to_vec();
    let (cabinet, level) = (Cabinet::new(&[&stage]), stage.data.number);
    let mut player = Player::start(&cabinet.disc, level);
    play(&mut player);
    let mut session = cabinet.replay(Some(level), &player.pads);
    let shot = Shot::of(&mut session);
    assert_eq!(session.take_notices(), [""; 0]);
    shot
}

/// The same, checking that each sprite shows at a place.
#[track_caller]
fn shows(stage: Stage, places: &[(u16, [i32; 2])], play: impl FnOnce(&mut Player)) -> Shot {
    let shot = draw(stage, &Vec::from_iter(places.iter().map(|it| it.0)), play);
    for &(sprite, place) in places {
        assert!(is_sprite(sprite)(shot.at(place)), "{sprite} is not at {place:?}");
    }
    shot
}

#[track_caller]
fn has_text(shot: &Shot, corners: [[i32; 2]; 2]) {
    assert!(shot.count(corners, is_white) > 20, "nothing is written in {corners:?}");
}

#[test]
fn the_court_has_a_timer_and_two_gauges() {
    let places = [TIMER, (282, [-180, 56]), (278, [-180, 80]), (279, [180, 56])];
    let shot = shows(contests::grandpas_teeth(), &places, |player| {
        contests::ride_to_court(player);
        player.wait(60);
        while gauge(player, Gauge::Goose) == Some(250) {
            toss_once(player, 11);
        }
    });
    has_text(&shot, [[-30, -90], [30, -66]]);
}

#[test]
fn the_pie_toss_has_a_gauge_and_a_target() {
    let shot = shows(contests::aisle_seven(), &[(280, [-148, 73])], |player| {
        contests::enter_bakery(player);
        player.wait(10);
    });
    assert!(shot.count([[-10, -120], [20, 120]], is_white) > 3);
}

#[test]
fn the_search_has_the_doll_and_spikes_health() {
    let places = [TIMER, (287, [-60, -70]), (288, [192, 80]), (289, [192, 48])];
    shows(adventures::voyages(), &places, |player| {
        player.run_until([0, 21000], |it| it.player().room == 40);
        player.wait(20);
    });
}

#[test]
fn a_tool_has_its_charge_and_its_ray() {
    let places = [(360, [-172, 58]), (361, [-172, 80])];
    shows(tools::outer_space(), &places, |player| {
        (0..2).for_each(|_| player.press(ACTION));
        player.step(ACTION);
        player.wait(5);
    });
    shows(tools::darkness(), &places, |player| player.hold(ACTION, 12));
}

#[test]
fn the_circus_has_a_count_a_speed_bar_and_a_meter() {
    let shot = shows(circus::circus(), &[TIMER], |player| player.wait(10));
    has_text(&shot, [[-205, -93], [-160, -69]]);
    shows(circus::circus(), &[(355, [170, 72]), (356, [150, 85])], |player| {
        circus::find_bones(player);
        (0..10).for_each(|_| player.step(player.stick_for(1050)));
    });
    shows(circus::circus(), &[(357, [-100, 76]), (358, [60, 76])], |player| {
        circus::find_bones(player);
        circus::jump_at(player, 26800);
        player.step(ACTION);
        player.wait(15);
    });
}

#[test]
fn mirrorland_has_its_sets_a_count_and_balloons_that_are_sprites() {
    let places = [TIMER, (306, [122, 58]), (311, [50, 73]), (304, [-192, 73])];
    let shot = shows(gathering::mirrorland(), &places, |player| {
        gathering::earn_set(player, 207);
        player.handle(&player.object(208), GRAB);
        let balloon = player.nearest(gathering::BALLOON).unwrap().position;
        player.approach(balloon, 2800);
        player.press(Buttons::R1);
    });
    has_text(&shot, [[-160, 61], [-130, 85]]);
    assert!(shot.count([[-150, -60], [150, 40]], is_sprite(304)) > 300);
}

#[test]
fn a_hunt_has_a_count_and_its_gold() {
    for (stage, item, gold) in
        [(gathering::gold_rush(), 286, 240), (gathering::egg_hunt(), 143, 245)]
    {
        let shot = shows(stage, &[TIMER, (item, [-192, -64]), (gold, [-140, -60])], |player| {
            player.gather(gathering::GOLD);
            player.wait(4);
        });
        has_text(&shot, [[-208, -93], [-176, -66]]);
    }
}

#[test]
fn keep_away_has_what_is_left_and_an_arrow_over_the_catcher() {
    let shot =
        shows(keep_away::keep_away(20), &[(313, [-200, 50]), (364, [0, -90])], |it| it.wait(6));
    has_text(&shot, [[-174, 40], [-140, 64]]);
    shows(keep_away::keep_away(21), &[(365, [-172, 60])], |player| player.press(GRAB));
}

#[test]
fn golf_has_its_par_its_meter_and_its_line() {
    let shot =
        shows(golf::hole(25), &[(293, [-90, 76]), (294, [60, 76]), (364, [-20, 40])], |player| {
            golf::address_ball(player);
            player.step(ACTION);
            player.wait(25);
        });
    // "Par 4" ends well short of where "Par %d 4" would.
    let yellow = [[-192, -140], [-128, 40], [50, 140], [150, 170]]
        .map(|[left, right]| shot.count([[left, -100], [right, -84]], is_yellow) > 0);
    assert_eq!(yellow, [true, false, true, true]);
}

#[test]
fn reptars_fire_and_a_falling_building_play_their_sequences() {
    let shot = draw(adventures::city(), &[FLAME_SPRITE, EXPLOSION_SPRITE], |player| {
        player.wait(12);
        player.press(ACTION);
    });
    assert!(shot.count(WHOLE, is_sprite(EXPLOSION_SPRITE)) > 5000);
    let shot = draw(adventures::city(), &[FLAME_SPRITE], |player| player.press(GRAB));
    assert!(shot.count(WHOLE, |color| color[1] > 100) > 1000);
}

#[test]
fn the_board_is_uncovered_tile_by_tile() {
    let covered = [0, 20, 35].map(|ticks| {
        let shot = draw(hub::hub(&[]), &[350, 351], |player| {
            hub::open_board(player);
            (0..ticks).for_each(|_| player.tick(Buttons::empty()));
        });
        100 * shot.count(WHOLE, is_sprite(351)) / (512 * 240)
    });
    assert!(matches!(covered, [100, 30..=80, 0]), "{covered:?}");
}

#[test]
fn golf_for_two_is_chosen_from_the_menus_and_keeps_score() {
    let stages = [Stage::hall_of(1, 0), golf::hole(25), golf::hole(28)];
    let cabinet = Cabinet::new(&stages.each_ref());
    let [down, cross] = [Buttons::DOWN, CROSS];
    // Activities, golf, two players, Chuckie, and then the first who is free.
    let menus = taps(&[down, down, cross, cross, down, cross, down, cross, cross]);
    Shot::of(&mut cabinet.replay(None, &menus[..menus.len() - 1]));
    let start = Start { level: 25, is_activity: true, golfers: vec![2, 1], ..Start::default() };
    let mut player = Player::start_with(&cabinet.disc, start);
    let shot =
        |player: &Player| Shot::of(&mut cabinet.replay(None, &[&menus[..], &player.pads].concat()));
    player.wait(1);
    golf::putt(&mut player, 27);
    player.wait(70);
    let is_green = |[red, green, _]: [u8; 3]| green > 200 && red < 120;
    assert!(shot(&player).count([[-230, 60], [-130, 96]], is_green) > 100, "it is player 2's turn");
    golf::putt(&mut player, 27);
    player.wait_until(|it| matches!(it.screen(), Screen::ScoreCard(_)));
    assert!(shot(&player).count([[-130, -10], [-100, 6]], is_green) > 10, "he has a score");
    assert!(!cabinet.folder.path().join("saves").exists());
}

#[test]
fn a_door_to_a_level_that_the_disc_lacks_is_told_once() {
    let cabinet = Cabinet::new(&[&hub::hub(&[14])]);
    let mut player = Player::start(&cabinet.disc, 1);
    (0..2).for_each(|_| hub::use_door(&mut player, 14));
    let notices = cabinet.replay(Some(1), &player.pads).take_notices();
    assert_eq!(notices, ["Level 1 lacks level 14 (the disc has no level 14)."]);
}

#[test]
fn the_credits_end_with_their_movie_and_the_hub_follows() {
    let cabinet = Cabinet::new(&[&adventures::city(), &hub::hub(&[])]);
    let mut player = Player::start(&cabinet.disc, 7);
    player.run_until([0, 12000], is_over(7));
    let levels = [20, 90].map(|ticks| {
        let pads = [&player.pads[..], &vec![Default::default(); ticks]].concat();
        cabinet.replay(Some(7), &pads).report()["player"]["level"].as_u64()
    });
    assert_eq!(levels, [Some(7), Some(1)]);
}
