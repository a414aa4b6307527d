//! Levels 5 and 12.

use cartwheel_reptar::placement::{RoomCamera, RoomSettings};
use cartwheel_reptar::template::{ObjectClass, TemplateFlags};

use super::*;
use crate::Gauge;

pub(super) fn outer_space() -> Stage {
    let (mut stage, x) = (Stage::new(5, 3), 90112..96256);
    for (room, z) in [(0, 36864..51200), (30, 51200..55296), (31, 55296..59392), (38, 59392..63488)]
    {
        stage.room(room, x.clone(), z, 2048);
    }
    stage.room(28, 96256..100352, 55296..59392, 2048).player([93000, 2048, 42000]);
    stage.toy(115, [91000, 2048, 38000], 100).id(115).class(ObjectClass::Tool, [0; 6]);
    stage.character(35, 0, [93000, 2048, 45500]).value(42);
    stage.item(31, 12, [93000, 2048, 47500]).value(30);
    stage.prop(843, [93184, 2048, 49500], [6144, 3000, 200]);
    stage
}

fn reach_the_bridge(player: &mut Player) {
    player.press(ACTION);
    assert!(player.has_heard(Event::Sound(63)) && gauge(player, Gauge::Charge) == Some(117));
    player.run_until([93000, 60000], |it| it.state() == BodyState::Floating);
    assert_eq!(
        (player.player().health, player.player().tries, gauge(player, Gauge::Charge)),
        (255, 1, Some(120))
    );
}

pub(super) fn win_outer_space(player: &mut Player) {
    reach_the_bridge(player);
    let y = player.position().y;
    player.hold(CROSS, 10);
    assert_eq!(player.position().y, y - 10 * 40);
    player.run_until([93000, 63000], is_over(5));
    player.expect(5, Outcome::Won);
}

#[test]
fn level_05_is_won() {
    let mut player = play(&outer_space());
    win_outer_space(&mut player);
    assert_eq!(player.cards()[..2], [687, 693]);
}

#[test]
fn level_05_is_lost_by_floating_into_the_airlock() {
    let mut player = play(&outer_space());
    reach_the_bridge(&mut player);
    player.run_until([100_000, 57000], is_over(5));
    player.expect(5, Outcome::Lost);
}

pub(super) fn darkness() -> Stage {
    let mut stage = Stage::hall_of(12, 3);
    stage.toy(512, [-5000, 0, 0], 100).id(512).class(ObjectClass::Tool, [0; 6]);
    stage.character(43, 3333, [0, 0, 3500]).value(90);
    stage.character(6, 14, [-7000, 0, 7000]);
    stage.prop(601, [0, 0, 6000], [1000, 1000, 600]).id(601);
    stage.spots(10, &[([-7000, 0, -7000], 0)]).spots(0, &[([6000, 0, 4000], 0)]);
    stage
}

pub(super) fn win_darkness(player: &mut Player) {
    player.wait(3);
    player.step(ACTION);
    assert_eq!(player.hold_until(ACTION, |it| it.object(3333).position.x == -7000), 16);
    player.hold(ACTION, 23);
    assert_eq!(gauge(player, Gauge::Charge), Some(80));
    assert!(!player.object(14).is_visible);
    player.handle(&player.object(601), ACTION);
    assert_eq!((gauge(player, Gauge::Charge), player.object(512).is_visible), (None, true));
    player.run_to([2000, 3000]);
    player.approach(player.object(14).position, 1900);
    player.press(GRAB);
    player.expect(12, Outcome::Won);
}

#[test]
fn level_12_is_won() {
    let mut player = play(&darkness());
    win_darkness(&mut player);
    assert_eq!(player.cards()[..2], [703, 705]);
}

#[test]
fn level_12_is_lost_to_a_shadow() {
    let mut player = play(&darkness());
    player.run_to([0, 3000]);
    lose_every_try(&mut player, |_| {});
}

#[test]
fn level_05s_elevator_goes_down_with_a_rider_and_comes_back_after_a_cry() {
    for flags in [TemplateFlags::THIRD_OPTION, TemplateFlags::empty()] {
        let mut stage = outer_space();
        stage.floor(90112..96256, 38912..40960, 9216);
        let elevator = stage.prop(855, [93000, 2348, 39936], [3000, 300, 2048]).id(1969);
        elevator.class(ObjectClass::Platform, [0, 1, 0, 0, 6000, 0]).flags(flags);
        let mut player = stage.play();
        let top = player.object(1969).position;
        player.run_to([93000, 39700]);
        player.wait(120);
        assert_eq!(
            (player.object(1969).position.y - top.y, player.position().y - FEET),
            (6000, 8048)
        );
        player.world().heal(-255);
        player.wait_until(|it| it.player().tries == 2);
        assert_eq!((player.object(1969).position, player.position().z), (top, 42000));
    }
}

#[test]
fn level_05s_fixed_cameras_ride_the_shaft_and_watch_a_held_float_from_their_own_posts() {
    let mut stage = outer_space();
    stage.room(9, 90112..96256, 32768..36864, 2048).room(60, 86016..90112, 55296..59392, 2048);
    stage.post(5).position = [87000, -3000, 56000];
    for (room, camera) in [
        (9, RoomCamera::Fixed),
        (0, RoomCamera::Follow),
        (31, RoomCamera::FollowAt500),
        (60, RoomCamera::Fixed),
    ] {
        stage.cue(RoomSettings { room, camera, camera_post: 1, ..Default::default() });
    }
    let mut player = stage.play();
    player.run_to([93000, 35000]);
    assert_eq!(player.camera().eye - player.position(), Vector::new(0, -1792, 5800));
    player.run_until([93000, 60000], |it| it.state() == BodyState::Floating);
    player.run_until([86000, 57000], |it| it.player().room == 60);
    assert_eq!(player.camera().eye, Vector::new(87000, -3000, 56000));
}

#[test]
fn level_12s_flashlight_holds_less_once_it_has_been_put_down() {
    let mut stage = darkness();
    stage.item(31, 12, [3000, 0, 0]).value(30);
    let mut player = stage.play();
    player.press(GRAB);
    assert_eq!(player.hud(), []);
    player.wait(20);
    player.handle(&player.object(512), GRAB);
    assert_eq!(player.hud(), [Readout::Gauge { of: Gauge::Charge, value: 120, max: 100 }]);
    player.gather(31);
    assert_eq!(gauge(&player, Gauge::Charge), Some(100));
}

#[test]
fn level_05s_beam_goes_to_the_robot_that_she_faces() {
    let mut stage = outer_space();
    stage.data.placements.objects[2].position[0] += 1800;
    let mut player = stage.play();
    player.wait(3);
    player.press(ACTION);
    player.wait(10);
    assert!(player.has_heard(Event::Sound(63)) && player.player().heading == 0);
}

#[test]
fn level_12_draws_in_batteries_and_not_a_bar_that_speaks() {
    let mut stage = darkness();
    stage.item(835, 3, [4000, 0, 0]).object.speech_line = 9;
    stage.item(31, 12, [800, 0, 0]);
    let mut player = stage.play();
    player.wait(5);
    assert!(player.has_heard(Event::Say(9)));
    assert_eq!([835, 31].map(|template| player.nearest(template).is_some()), [true, false]);
}
