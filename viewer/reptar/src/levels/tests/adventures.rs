//! Levels 4, 6, 7 and 9.

use cartwheel_reptar::collision::{Floor, FloorSurface};
use cartwheel_reptar::placement::RoomSettings;
use cartwheel_reptar::template::{ObjectClass, TemplateFlags};

use super::*;
use crate::{Icon, Progress};

pub(super) fn voyages() -> Stage {
    let mut stage = Stage::hall_of(4, 3);
    stage.room(26, ACROSS, 8192..12288, 0).room(40, ACROSS, 12288..24576, 0);
    stage.lay(Floor {
        x: ACROSS,
        z: 6144..12288,
        surface: FloorSurface::WATER,
        ..Floor::default()
    });
    stage.cue(RoomSettings { room: 40, script: 2, ..Default::default() });
    stage.spots(0, &[([0, 0, 21000], 0)]).prop(34, [5000, 0, 0], [300; 3]).id(34).leads_to(1);
    stage
}

pub(super) fn win_voyages(player: &mut Player) {
    player.run_until([0, 21000], is_over(4));
    player.expect(4, Outcome::Won);
}

#[test]
fn level_04_is_won() {
    let mut player = play(&voyages());
    player.run_until([0, 21000], |it| it.position().z > 8000);
    assert_eq!(player.player().health, 255, "the water is harmless before the first mark");
    player.run_until([0, 21000], |it| it.shows(Readout::Icon(Icon::Doll)));
    assert_eq!(player.player().health, 255 - 2 * 3);
    win_voyages(&mut player);
    assert_eq!(player.cards()[..2], [685, 686]);
}

#[test]
fn level_04_is_lost_by_standing_in_the_water() {
    let mut player = play(&voyages());
    player.run_until([0, 21000], |it| it.player().room == 26);
    lose_every_try(&mut player, |_| {});
}

#[test]
fn level_04s_timer_costs_a_try_and_starts_again() {
    let mut player = voyages().play();
    player.run_until([0, 21000], |it| it.player().room == 40);
    assert_eq!(player.wait_until(|it| it.player().tries == 2), 3900 + 210);
    assert!(player.shows(Readout::Timer { seconds: 130 }));
}

pub(super) fn toy_palace() -> Stage {
    let mut stage = Stage::hall_of(6, 3);
    stage.room(11, ACROSS, 8192..20480, 0).floor(ACROSS, 16384..20480, -1152);
    stage.character(1, 1492, [0, 0, 10000]);
    stage.toy(1016, [0, 0, 12500], 500).flags(TemplateFlags::CLIMBABLE);
    stage.prop(355, [0, -1152, 19500], [400, 800, 400]);
    stage
}

pub(super) fn win_toy_palace(player: &mut Player) {
    player.run_until([0, 20000], |it| it.object(1492).is_player);
    player.handle(&player.nearest(1016).unwrap(), GRAB);
    player.run_until([0, 20000], |it| it.state() == BodyState::Bumping);
    player.wait(10);
    player.press(GRAB);
    player.wait(30);
    player.handle(&player.nearest(355).unwrap(), ACTION);
    player.expect(6, Outcome::Won);
}

#[test]
fn level_06_is_won() {
    let mut player = play(&toy_palace());
    win_toy_palace(&mut player);
    assert_eq!(player.cards()[..2], [694, 695]);
}

#[test]
fn level_06s_reunion_turns_object_527_upside_down() {
    let mut stage = toy_palace();
    stage.prop(60, [5000, 0, 0], [400; 3]).id(527);
    let mut player = stage.play();
    let up = |it: &Player| it.object(527).rotation * Vector::down(-4096);
    assert_eq!(up(&player).y, -4096);
    player.run_until([0, 20000], |it| it.object(1492).is_player);
    assert_eq!(up(&player).y, 4096);
}

#[test]
fn level_06_is_lost_to_a_guard() {
    let mut stage = toy_palace();
    stage.character(41, 506, [5000, 0, 0]).value(130);
    lose_every_try(&mut play(&stage), |_| {});
}

#[test]
fn level_06s_toys_scare_once_and_break_underfoot() {
    let mut stage = toy_palace();
    stage.prop(1029, [2000, 0, 0], [400; 3]).class(ObjectClass::Spinner, [9, 0, 0, 0, 0, 0]);
    stage
        .prop(50, [0, 0, 2500], [2000, 400, 2000])
        .flags(TemplateFlags::CLIMBABLE | TemplateFlags::BREAKS_UNDERFOOT);
    let mut player = stage.play();
    player.wait(60);
    assert_eq!(player.player().health, 250);
    player.hold_until(Buttons::UP, |it| it.state() == BodyState::Climbing);
    player.wait_until(|it| it.state() == BodyState::Launched);
    assert_eq!((player.player().health, player.nearest(50)), (245, None));
}

#[test]
fn level_06s_stands_scare_at_each_approach() {
    let mut stage = toy_palace();
    let stand = stage.prop(60, [-6000, 0, 0], [400; 3]).class(ObjectClass::Stand, [0; 6]);
    stand.flags(TemplateFlags::FRIGHTENS).value(7).template.trigger_radius = 3000;
    let mut player = stage.play();
    let healths = [-2000, -4500, 0, -4500].map(|x| {
        player.run_to([x, 0]);
        player.player().health
    });
    assert_eq!(healths, [255, 248, 248, 241]);
}

#[test]
fn level_06s_switch_is_told_from_others_of_its_template_by_its_place() {
    let mut stage = toy_palace();
    stage.prop(355, [-3000, 0, -3000], [400, 800, 400]);
    stage.data.placements.objects.rotate_right(1);
    let mut player = stage.play();
    player.handle(&player.nearest(355).unwrap(), ACTION);
    assert_eq!(player.outcome(), None);
    player.run_to([0, 0]);
    player.run_until([0, 20000], |it| it.position().z > 7000);
    win_toy_palace(&mut player);
}

pub(super) fn city() -> Stage {
    let mut stage = Stage::new(7, 1);
    stage
        .room(0, -1024..1024, -8192..8192, 0)
        .room(6, -1024..1024, 8192..12288, 0)
        .player([0, 0, 0]);
    for z in [1500, 5000] {
        stage.prop(914, [0, 0, z], [2048, 1000, 1000]).class(ObjectClass::Breakable, [0; 6]);
    }
    stage.prop(915, [0, 0, -8000], [2048, 100, 100]).flags(TemplateFlags::NOT_SOLID);
    stage
}

pub(super) fn win_city(player: &mut Player) {
    player.wait(12);
    player.press(ACTION);
    assert_eq!(player.nearest(914).unwrap().position.z, 5000, "one is bitten, and one walked into");
    player.run_until([0, 12000], is_over(7));
    player.expect(7, Outcome::Won);
}

#[test]
fn the_board_leads_to_level_07_once_the_puzzle_has_but_not_once_a_menu_has() {
    let disc = convert(&[&city(), &hub::hub(&[])]);
    let mut chosen = Player::start(&disc, 7);
    chosen.game.restart_level();
    chosen.close_screens();
    assert!(!chosen.progress().has_reached_reptar);

    let mut start = crate::Start::default();
    start.progress.pieces.extend(0..12);
    start.progress.placed_pieces.extend(0..12);
    let mut player = Player::start_with(&disc, start);
    hub::open_board(&mut player);
    assert_eq!(player.level(), 1);
    player.close_screens();
    assert_eq!(player.level(), 7);
    player.game.leave_level();
    hub::open_board(&mut player);
    assert_eq!(player.level(), 7);
}

#[test]
fn level_07_is_won() {
    let mut player = play(&city());
    assert_eq!(player.camera().eye, Vector::new(0, -256, -6400));
    player.press(GRAB);
    assert!(player.hud().iter().any(|it| matches!(it, Readout::Flame { .. })));
    win_city(&mut player);
    assert!(
        player.seen.contains(&Screen::Credits { tick: 0 }) && player.has_heard(Event::Sound(96))
    );
    // The hub begins a new game, but without its first cinematic.
    let Progress { completed, has_reached_reptar, .. } = player.progress();
    assert_eq!(
        (player.level(), player.cards(), completed.len(), has_reached_reptar),
        (1, vec![708], 1, &false)
    );
}

pub(super) fn mr_friend() -> Stage {
    let mut stage = Stage::hall_of(9, 3);
    for (id, place) in [(46, [0, 0, 1500]), (91, [7000, 0, 0]), (800, [-7000, 0, -7000])] {
        stage.character(16, id, place).traits([100, 2000, 0, 1]);
    }
    stage
}

pub(super) fn win_mr_friend(player: &mut Player) {
    while !is_over(9)(player) {
        let toys = [46, 91, 800].map(|id| player.object(id)).into_iter().filter(|it| it.is_visible);
        let nearest = toys.min_by_key(|it| it.position.range_to(player.position())).unwrap();
        let is_near = |it: &Player| it.object(nearest.id).position.range_to(it.position()) < 1500;
        player.until(|it| it.towards(it.object(nearest.id).position), is_near);
        (0..3).for_each(|_| player.step(player.towards(nearest.position)));
        player.press(ACTION);
    }
    player.expect(9, Outcome::Won);
}

#[test]
fn level_09_is_won() {
    let mut player = play(&mr_friend());
    win_mr_friend(&mut player);
    let count = |sound| player.heard.iter().filter(|&&it| it == Event::Sound(sound)).count();
    assert_eq!((&player.cards()[..2], count(98), count(100)), (&[699, 710][..], 2 + 2 + 3 + 3, 4));
}

#[test]
fn level_09_is_lost_to_seventeen_bites_three_times() {
    let mut player = play(&mr_friend());
    player.wait_until(|it| it.player().health == 255 - 16 * 15);
    assert_eq!(player.wait_until(|it| it.player().health == 0), 23);
    lose_every_try(&mut player, |_| {});
}

#[test]
fn level_09_turns_a_throw_to_its_target() {
    let mut stage = mr_friend();
    stage.data.placements.objects[1].position = [1500, FEET, 3500];
    stage.toy(60, [0, 0, 700], 300).value(50).template.rolls = true;
    let mut player = stage.play();
    player.press(GRAB);
    player.press(ACTION);
    let way = trig().bearing(player.world().flights[0].velocity);
    assert!((way - player.bearing_of(player.object(46).position)).abs() < 40 && way > 240, "{way}");
    assert_eq!(player.player().heading, 0);
}

#[test]
fn level_09s_toy_falls_to_a_throw_whatever_its_template_does_at_a_touch() {
    let mut stage = mr_friend();
    stage.data.placements.objects[1].position = [0, FEET, 3500];
    stage.data.templates.templates.values_mut().for_each(|it| it.on_touch = Default::default());
    stage.toy(60, [0, 0, 700], 300).value(100).template.rolls = true;
    let mut player = stage.play();
    player.press(GRAB);
    player.press(ACTION);
    assert!(player.wait_until(|it| it.has_heard(Event::Sound(100))) < 10);
}
