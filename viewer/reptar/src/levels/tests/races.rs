use cartwheel_reptar::placement::PostFlags;
use cartwheel_reptar::template::TemplateFlags;

use super::*;
use crate::Message;

const HIDERS: [u16; 3] = [608, 609, 1492];

pub(super) fn cookie_race() -> Stage {
    let mut stage = Stage::hall_of(13, 1);
    stage.room(20, ACROSS, 8192..12288, 0).character(3, 600, [3000, 0, 0]);
    stage.route(50, &[[3000, 0, 3000], [3000, 0, 11000]], PostFlags::GOAL | PostFlags::END);
    stage.post(50).flags = PostFlags::WAIT;
    stage.item(30, 4, [-3000, 0, 0]);
    stage.settings.hub_return = [-4000, FEET, 5000];
    stage
}

#[test]
fn level_13_is_won_for_two_bars_or_four_with_every_cookie_and_then_for_none() {
    let (disc, mut start) =
        (disc_with(&cookie_race()), crate::Start { level: 13, ..Default::default() });
    for (eats, is_replay, bars) in [(false, false, 2), (true, false, 4), (true, true, 4)] {
        if !is_replay {
            start.progress = Default::default();
        }
        let mut player = Player::start_with(&disc, start.clone());
        if eats {
            player.gather(30);
        }
        player.run_until([-3000, 12000], |it| it.outcome().is_some());
        player.expect(13, Outcome::Won);
        assert_eq!((player.cards()[0], player.progress().unspent_bars()), (706, bars));
        assert_eq!(player.seen.contains(&Screen::Message(Message::AlreadyCompleted)), is_replay);
        assert_eq!((player.level(), player.position()), (1, Vector::new(-4000, FEET, 5000)));
        start.progress = player.progress().clone();
    }
}

#[test]
fn level_13_is_lost_when_angelica_reaches_her_goal() {
    let mut player = play(&cookie_race());
    player.expect(13, Outcome::Lost);
    assert!(player.ticks() > 250, "she waits for 200 frames on the way");
    assert!(player.progress().played.contains(&13) && !player.progress().completed.contains(&13));
}

pub(super) fn hide_and_seek() -> Stage {
    let mut stage = Stage::hall_of(10, 3);
    for (character, id) in [5, 4, 1].into_iter().zip(HIDERS) {
        stage.character(character, id, [-7000, 0, -7000]);
    }
    stage.spots(0, &[-4000, -2000, 0, 2000, 4000].map(|x| ([x, 0, 5000], 118)));
    stage.route(118, &[[7000, 0, 7000], [7000, 0, -5000], [0, 0, -5000]], PostFlags::END);
    stage.prop(1032, [0, 0, -5000], [2000, 1000, 2000]).flags(TemplateFlags::NOT_SOLID);
    stage
}

pub(super) fn win_hide_and_seek(player: &mut Player) {
    for id in HIDERS {
        let Vector { x, .. } = player.object(id).position;
        player.run_to([x, 3000]);
        player.handle(&player.object(id), GRAB);
        player.run_until([0, -5000], |it| {
            it.position().z < -4200 || it.level() != 10 || *it.screen() != Screen::Play
        });
    }
    player.expect(10, Outcome::Won);
}

#[test]
fn level_10s_babies_hide_in_one_call_with_a_draw_each() {
    let player = play(&hide_and_seek());
    assert_eq!(
        HIDERS.map(|id| player.object(id).position),
        [2000, -2000, 0].map(|x| Vector::new(x, FEET, 5000))
    );
}

#[test]
fn level_10_is_won_on_a_stage_for_a_piece() {
    let mut player = play(&hide_and_seek());
    win_hide_and_seek(&mut player);
    assert!(player.seen.contains(&Screen::Message(Message::Piece)));
    assert_eq!((player.level(), player.cards()[0], player.progress().pieces.len()), (1, 677, 2));
}

#[test]
fn level_10_is_lost_with_the_third_race_and_allows_one_runner_at_a_time() {
    let mut player = play(&hide_and_seek());
    for tries in [3, 2, 1] {
        assert_eq!((player.player().tries, player.position().flat()), (tries, Vector::ZERO));
        for id in [HIDERS[0], HIDERS[1]] {
            let Vector { x, .. } = player.object(id).position;
            player.run_to([x, 3000]);
            player.handle(&player.object(id), ACTION);
        }
        assert_eq!(player.object(HIDERS[1]).position.z, 5000);
        player.wait_until(|it| it.player().tries != tries);
    }
    player.expect(10, Outcome::Lost);
}
