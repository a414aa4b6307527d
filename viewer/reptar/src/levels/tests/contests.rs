//! Levels 2 and 3.

use cartwheel_reptar::placement::{PostFlags, RoomSettings};
use cartwheel_reptar::template::ObjectClass;

use super::*;
use crate::{Gauge, Look};

pub(super) fn grandpas_teeth() -> Stage {
    let (mut stage, x) = (Stage::new(2, 3), 33792..40960);
    stage.room(0, x.clone(), 8192..12288, 0).room(69, x.clone(), 12288..16384, 0).room(
        44,
        x,
        16384..26624,
        0,
    );
    stage.player([37355, 0, 10000]);
    stage.character(21, 11, [37355, 0, 22500]).value(10);
    stage.character(2, 1776, [35000, 0, 9000]);
    stage.character(6, 14, [35000, 0, 25000]);
    stage.route(88, &[[37355, 0, 20500]], PostFlags::END).route(
        114,
        &[[37355, 0, 17500]],
        PostFlags::END,
    );
    stage.prop(438, [39000, 0, 25000], [300, 200, 300]).class(ObjectClass::PuckPool, [0; 6]);
    stage.cue(RoomSettings { room: 69, checkpoint: 1, ..Default::default() });
    stage
}

fn hierarchy(player: &Player) -> u16 {
    match player.objects().find(|it| it.is_player).unwrap().look {
        Look::Figure { hierarchy, .. } => hierarchy,
        _ => panic!("the player has no skeleton"),
    }
}

pub(super) fn ride_to_court(player: &mut Player) {
    player.run_until([37355, 30000], |it| it.position().z > 14000);
    assert_eq!(hierarchy(player), 6);
    player.run_until([37355, 30000], |it| gauge(it, Gauge::Goose).is_some());
    assert_eq!((hierarchy(player), player.position().z), (1, 23544));
}

pub(super) fn win_grandpas_teeth(player: &mut Player) {
    ride_to_court(player);
    player.wait(60);
    assert_eq!(toss_at(player, 11), [250, 200, 150, 100, 50]);
    player.expect(2, Outcome::Won);
}

#[test]
fn level_02_is_won() {
    let mut player = play(&grandpas_teeth());
    win_grandpas_teeth(&mut player);
    assert_eq!(player.cards()[..3], [674, 675, 676]);
}

#[test]
fn level_02_is_lost_to_three_timers_and_the_gooses_bites_do_nothing() {
    let mut player = play(&grandpas_teeth());
    lose_every_try(&mut player, |player| {
        ride_to_court(player);
        player.wait_until(|it| it.shows(Readout::Timer { seconds: 0 }));
        assert_eq!(gauge(player, Gauge::Chuckie), Some(200));
    });
    assert!(player.progress().played.contains(&2));
}

#[test]
fn level_02s_fourth_puck_at_chuckie_costs_a_try() {
    let mut stage = grandpas_teeth();
    let mut player = stage.route(88, &[[34500, 0, 17000]], PostFlags::END).play();
    player.wait(150);
    ride_to_court(&mut player);
    player.wait(150);
    assert_eq!(toss_at(&mut player, 1776)[..4], [200, 150, 100, 50]);
    assert_eq!((player.player().tries, player.has_heard(Event::Say(185))), (2, true));
}

#[test]
fn level_02s_rider_takes_the_calmest_of_his_riding_poses() {
    let mut stage = grandpas_teeth();
    let swaying = |turn: i16, lift: i16| {
        let mut frames = vec![frame(2, [0, lift, 0]), frame(2, [0; 3])];
        frames[1].rotations.values_mut().for_each(|key| key.0[0].0 = turn);
        frames
    };
    stage.data.animations.animations.extend([(1038, swaying(900, -50)), (1043, swaying(30, -700))]);
    let mut player = stage.play();
    player.run_until([37355, 30000], |it| it.position().z > 14000);
    let heights = [(); 2].map(|()| {
        player.wait(1);
        player.position().y - player.object(14).position.y
    });
    assert!(heights.iter().any(|&it| it > 250 + 100), "{heights:?}");
    assert_eq!(player.object(14).floor, None);
}

#[test]
fn level_02_is_taken_up_again_at_its_checkpoint() {
    let mut player = Player::start(&convert(&[&grandpas_teeth(), &hub::hub(&[2])]), 2);
    player.run_until([37355, 30000], |it| it.position().z > 14000);
    player.game.leave_level();
    player.close_screens();
    hub::use_door(&mut player, 2);
    assert_eq!((player.player().room, hierarchy(&player)), (69, 6));
    player.game.restart_level();
    assert_eq!((player.player().room, player.screen()), (0, &Screen::Card(674)));
}

pub(super) fn aisle_seven() -> Stage {
    let (mut stage, x) = (Stage::new(3, 3), 40960..51200);
    stage.room(0, 2048..10240, -18432..-10240, 1024).room(19, 10240..14336, -18432..-10240, 1024);
    stage.room(5, x.clone(), 15360..24576, -2048).room(6, x.clone(), 10240..15360, 1024).room(
        36,
        x,
        4096..10240,
        1024,
    );
    stage.player([4000, 1024, -12000]);
    for (character, id, x) in [(10, 75, 45615), (11, 76, 44900)] {
        stage.character(character, id, [x, -2048, 16000]).route(38).traits([200, 500, 600, 1]);
    }
    stage
        .route(38, &[[45300, -2048, 16000], [50000, -2048, 16000]], PostFlags::END)
        .post(38)
        .flags = PostFlags::WAIT;
    stage.toy(564, [45615, -2048, 22000], 200).class(ObjectClass::PiePool, [0; 6]);
    stage.character(23, 83, [50000, 1024, 11000]);
    stage.prop(873, [45476, 1024, 5000], [400, 800, 400]);
    stage
}

pub(super) fn enter_bakery(player: &mut Player) {
    assert_eq!(player.position().flat(), Vector::new(6671, 0, -14463));
    player.run_until([14000, -14463], |it| gauge(it, Gauge::Brothers).is_some());
}

pub(super) fn win_aisle_seven(player: &mut Player) {
    enter_bakery(player);
    player.wait(10);
    assert_eq!(toss_at(player, 75), [200, 150, 100, 50]);
    assert_eq!(player.position().z, 14446);
    player.handle(&player.nearest(873).unwrap(), GRAB);
    player.expect(3, Outcome::Won);
}

#[test]
fn level_03_is_won() {
    let mut player = play(&aisle_seven());
    win_aisle_seven(&mut player);
    assert_eq!(player.cards()[..4], [679, 681, 682, 683]);
}

#[test]
fn level_03_is_lost_when_the_brothers_reach_their_goal_three_times() {
    lose_every_try(&mut play(&aisle_seven()), enter_bakery);
}

#[test]
fn level_03s_back_room_is_shut_behind_the_player_until_he_cries() {
    let mut stage = aisle_seven();
    stage.prop(333, [42000, 1024, 10240], [400; 3]).id(333);
    let mut player = stage.play();
    player.close_screens();
    enter_bakery(&mut player);
    player.wait(10);
    toss_at(&mut player, 75);
    for _ in 0..2 {
        assert_eq!((player.position().z, player.object(333).is_visible), (14446, false));
        player.run_until([45476, 0], |it| it.object(333).is_visible);
        player.close_screens();
        assert_eq!(player.position().z, 8000);
        player.world().heal(-255);
        player.wait_until(|it| it.player().health > 0);
    }
}

#[test]
fn level_03s_switch_is_the_one_in_room_35() {
    let mut stage = aisle_seven();
    stage.data.placements.objects.last_mut().unwrap().position = [3000, 624, -17000];
    stage.room(35, 40960..51200, 1024..4096, 1024).prop(873, [45476, 1024, 3000], [400, 800, 400]);
    win_aisle_seven(&mut play(&stage));
}

#[test]
fn a_cry_in_a_pie_toss_leaves_the_player_at_his_place_with_a_pie() {
    let mut player = aisle_seven().play();
    player.close_screens();
    enter_bakery(&mut player);
    player.world().heal(-255);
    player.wait_until(|it| it.player().tries == 2);
    assert_eq!(toss_at(&mut player, 75), [200, 150, 100, 50]);
    assert_eq!((player.player().tries, player.position().z), (2, 14446));
}

#[test]
fn level_02_is_not_won_by_a_throw_at_the_goose_in_the_maze() {
    let mut stage = grandpas_teeth();
    stage.data.placements.objects[1].position = [37355, FEET, 12200];
    stage.toy(60, [37355, 0, 10700], 300).value(255);
    let mut player = stage.play();
    player.press(GRAB);
    player.press(ACTION);
    player.wait(30);
    let goose = player.world().find_actor(11).unwrap();
    assert_eq!((player.world()[goose].mind.health, player.outcome()), (0, None));
}

#[test]
fn a_prop_with_a_characters_id_does_not_stand_for_him() {
    let mut stage = grandpas_teeth();
    stage.prop(60, [34500, 0, 11000], [300; 3]).id(14);
    stage.data.placements.objects.rotate_right(1);
    assert_eq!(stage.play().missing(), [""; 0]);
}
