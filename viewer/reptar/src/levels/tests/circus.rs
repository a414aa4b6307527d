use cartwheel_reptar::template::TemplateFlags;

use super::*;
use crate::levels::circus::boost_at;
use crate::levels::meter::Shot;
use crate::{Controls, Counter, Gauge};

const BONE: u16 = 32;

pub(super) fn circus() -> Stage {
    let mut stage = Stage::new(11, 3);
    stage.room(0, 18432..38912, -6144..13312, 1024).room(1, 2048..28672, 36864..44032, 1024);
    stage.player([20000, 1024, 0]);
    for (character, id, place) in [
        (1, 1492, [20000, 1024, -5000]),
        (3, 600, [24000, 1024, 43000]),
        (2, 1776, [9000, 1024, 43000]),
    ] {
        stage.character(character, id, place);
    }
    stage.character(34, 508, [20000, 1024, 11000]).facing(1050);
    stage.item(BONE, 14, [20000, 1024, 5000]);
    for (group, x) in (2..=7).zip([30000, 24000].into_iter().cycle()) {
        stage.spots(group, &[([x, 1024, 995], 0)]);
    }
    stage.prop(878, [25000, 1024, 11000], [5000, 1000, 3000]).flags(TemplateFlags::NOT_SOLID);
    stage.prop(812, [32500, 1024, 11000], [6000, 200, 4000]);
    stage
}

pub(super) fn find_bones(player: &mut Player) {
    assert!(player.shows(Readout::Counter { of: Counter::Bones, value: 12 }));
    player.gather(BONE);
    player.wait_until(|it| gauge(it, Gauge::Speed).is_some());
}

pub(super) fn jump_at(player: &mut Player, x: i32) {
    player.until(|it| it.stick_for(1050), |it| it.position().x > x);
    player.step(Controls { buttons: CROSS, ..player.stick_for(1050) });
    player.wait_until(|it| it.state() == BodyState::Standing);
    player.wait(1);
}

/// Stops the meter at these readings, and waits for Chuckie to come down.
fn shoot(player: &mut Player, readings: [i32; 2]) {
    player.step(ACTION);
    for reading in readings {
        player.wait_until(|it| it.shows(Readout::SeesawMeter(reading)));
        player.step(ACTION);
    }
    assert!(player.object(1776).is_player && player.state() == BodyState::Launched);
    player.wait_until(|it| it.state() != BodyState::Launched && it.state() != BodyState::Landing);
}

pub(super) fn win_circus(player: &mut Player) {
    find_bones(player);
    jump_at(player, 26800);
    // Each press is read after one more move, so these give 186 and 178.
    shoot(player, [180, 48]);
    player.expect(11, Outcome::Won);
}

#[test]
fn level_11_is_won() {
    let mut player = play(&circus());
    win_circus(&mut player);
    assert_eq!(player.cards()[..3], [700, 701, 702]);
}

#[test]
fn level_11_is_lost_by_missing_the_net_and_then_two_shots() {
    let mut player = play(&circus());
    find_bones(&mut player);
    jump_at(&mut player, 22900);
    assert_eq!((player.player().tries, player.position().x), (2, 20000));
    jump_at(&mut player, 26800);
    lose_every_try(&mut player, |it| shoot(it, [90, 42]));
}

#[test]
fn level_11s_timer_costs_a_try_and_sets_the_first_ring_up_again() {
    let mut player = circus().play();
    player.hold(Buttons::UP, 40);
    assert!(player.shows(Readout::Counter { of: Counter::Bones, value: 11 }));
    player.wait_until(|it| it.player().tries == 2);
    assert!(
        player.shows(Readout::Counter { of: Counter::Bones, value: 12 })
            && player.position().x == 25252
    );
}

#[test]
fn level_11_does_not_take_a_cookie_for_its_bone() {
    let mut stage = circus();
    stage.item(30, 4, [27000, 1024, 995]);
    stage.data.placements.objects.rotate_right(1);
    let mut player = stage.play();
    player.gather(30);
    assert_eq!(player.nearest(BONE).map(|it| it.position.x), Some(30000));
    find_bones(&mut player);
}

#[test]
fn the_seesaws_readings_and_the_ramps_distances_have_their_known_results() {
    let shot = |(strength, aim)| {
        let shot = Shot { strength, aim };
        (shot.is_good(), shot.heading(), shot.speed())
    };
    let expected = [(true, 3072, 2816), (false, 2944, 2816), (false, 3072, 2176)];
    assert_eq!([(186, 178), (186, 166), (96, 184)].map(shot), expected);
    assert_eq!([5360, 7009, 8040, 6000].map(boost_at), [Some(4), Some(10), Some(16), None]);
}

#[test]
fn level_11s_chuckie_lands_with_his_own_animation() {
    let landing = |stage: Stage| {
        let mut player = stage.play();
        player.close_screens();
        find_bones(&mut player);
        jump_at(&mut player, 26800);
        (0..3).for_each(|_| player.press(ACTION));
        player.wait_until(|it| it.state() == BodyState::Landing);
        player.wait_until(|it| it.state() != BodyState::Landing)
    };
    let mut stage = circus();
    stage.data.animations.animations.insert(441, vec![frame(2, [0; 3]); 20]);
    assert_eq!(landing(stage) - landing(circus()), 20 - 6);
}
