use cartwheel_reptar::template::TemplateFlags;

use super::*;
use crate::animation::Limb;
use crate::scene::ObjectId;
use crate::testing::*;

const TOY: u16 = 20;
const GRAB: Buttons = CIRCLE;
const ACTION: Buttons = TRIANGLE;

fn hall_with_toy() -> Stage {
    let mut stage = Stage::hall();
    stage.toy(TOY, [0, 0, 800], 400).id(TOY).value(50).flags(TemplateFlags::CLIMBABLE);
    stage
}

fn carrying(stage: &Stage) -> Player {
    let mut player = stage.play();
    player.press(GRAB);
    assert_eq!(player.player().carried, Some(1));
    player
}

fn come_to_rest(player: &mut Player) -> Vector {
    player.wait_until(|it| it.game.world.flights.is_empty());
    player.object(TOY).position
}

#[test]
fn a_launch_scales_its_speed() {
    let velocity = |direction, speed| Throw { direction, speed, path: Path::Arc }.velocity();
    let factors = [170, 94, 10, 200, 225, 450].map(|speed| velocity(Vector::FORWARD, speed).z);
    assert_eq!(factors, [1856, 1026, 109, 2184, 2457, 4915]);
    assert_eq!(velocity(Vector::new(4081, 0, 420), 94), Vector::new(1022, 0, 105));
    assert_eq!(flight::FRICTION, 15);
}

#[test]
fn a_throw_flies_by_its_known_steps() {
    let direction = (trig().to_world(0) * Throw::AIM).unit();
    let velocity = Throw { direction, speed: Throw::SPEED, path: Path::Arc }.velocity();
    assert_eq!([direction, velocity], [Vector::new(0, -1439, 3835), Vector::new(0, -653, 1737)]);

    let mut player = carrying(&hall_with_toy());
    let start = player.object(TOY).position;
    player.step(ACTION);
    player.wait_until(|it| it.player().carried.is_none());
    let steps = [(); 5].map(|()| {
        let Vector { y, z, .. } = player.object(TOY).position - start;
        player.wait(1);
        (y, z)
    });
    assert_eq!(steps, [(-92, 271), (-164, 542), (-216, 813), (-247, 1084), (-258, 1355)]);
    let rest = come_to_rest(&mut player);
    assert!((-260..=-100).contains(&rest.y) && (3000..5000).contains(&rest.z), "{rest:?}");
}

#[test]
fn a_throw_locks_the_jump_for_30_frames() {
    let mut player = carrying(&hall_with_toy());
    player.step(ACTION);
    player.wait_until(|it| it.player().carried.is_none());
    for (wait, state) in [(28, BodyState::Standing), (1, BodyState::Jumping)] {
        player.wait(wait);
        player.step(CROSS);
        assert_eq!(player.state(), state);
    }
}

#[test]
fn a_thing_is_gripped_between_the_hands_half_its_depth_ahead_and_rides_the_hand() {
    let mut player = carrying(&hall_with_toy());
    assert_eq!(player.object(TOY).position, Vector::new(0, FEET - 150, 300 + 200));
    assert_eq!(player.world().body().depth(), 700);
    player.hold(Buttons::RIGHT, 12);
    let world = player.world();
    let hand = world.limb(world.player, Limb::Hand).0
        + world.turned(world.player, Vector::new(-150, 0, 200));
    assert_eq!(player.object(TOY).position, hand);
    assert!(player.object(TOY).is_visible && hand.x > 1500);
}

#[test]
fn a_box_of_size_577_is_in_reach_from_1324_but_not_from_1330() {
    for (z, is_taken) in [(1324, true), (1330, false)] {
        let mut stage = Stage::hall();
        stage.prop(1016, [0, 0, z], [734, 506, 734]).template.can_be_carried = true;
        let mut player = stage.play();
        player.press(GRAB);
        assert_eq!(
            (player.world()[ObjectId(1)].size, player.player().carried.is_some()),
            (577, is_taken)
        );
    }
}

#[test]
fn nothing_behind_the_player_is_touched() {
    let mut stage = Stage::hall();
    stage.toy(TOY, [300, 0, -600], 400);
    let mut player = stage.play();
    player.press(GRAB);
    assert_eq!(player.player().carried, None);
}

#[test]
fn a_carried_thing_is_put_down_by_a_flight_of_speed_10_along_the_facing() {
    let mut player = carrying(&hall_with_toy());
    assert_eq!(
        player.world().body().animator.resting_overlay,
        Some(crate::animation::Motion::CARRY)
    );
    player.step(GRAB);
    player.wait_until(|it| it.player().carried.is_none());
    assert_eq!(player.world().flights[0].velocity.flat(), Vector::ahead(109));
    let rest = come_to_rest(&mut player);
    assert!((500..700).contains(&rest.z) && (-210..=-180).contains(&rest.y), "{rest:?}");
    assert_eq!((player.player().carried, player.world().body().depth()), (None, 250));
}

#[test]
fn full_hands_climb_less() {
    let mut stage = hall_with_toy();
    stage.floor(-8192..8192, 2048..4096, -512).floor(-8192..8192, 4096..8192, -1152);
    let mut player = carrying(&stage);
    player.hold(Buttons::UP, 70);
    assert_eq!(player.position().y, FEET - 512);
}

#[test]
fn a_thing_put_on_another_rests_on_it_and_is_the_one_that_is_taken() {
    let mut stage = hall_with_toy();
    stage
        .prop(21, [0, 0, -1500], [1400, 150, 1400])
        .flags(TemplateFlags::CLIMBABLE)
        .template
        .can_be_carried = true;
    let mut player = carrying(&stage);
    player.world().scene.move_to(ObjectId(2), Vector::new(0, -75, 1000));
    player.world().put_down(Default::default());
    assert!((come_to_rest(&mut player).y + 350).abs() < 20);
    assert_eq!(player.world()[ObjectId(2)].loads, [ObjectId(1)]);
    player.press(GRAB);
    assert_eq!((player.player().carried, player.world()[ObjectId(2)].loads.len()), (Some(1), 0));
}

#[test]
fn there_is_no_room_to_put_a_thing_inside_another() {
    let mut stage = hall_with_toy();
    stage.prop(21, [3000, 0, 0], [600, 2000, 600]);
    let mut player = carrying(&stage);
    player.world().scene.move_to(ObjectId(2), Vector::new(0, -1000, 900));
    player.press(GRAB);
    assert_eq!(player.player().carried, Some(1));
}

#[test]
fn a_thrown_thing_bounces_off_a_wall_and_hurts_a_character() {
    let mut stage = hall_with_toy();
    stage.wall(-8192..8192, 2048..3072);
    let mut player = carrying(&stage);
    player.press(ACTION);
    assert!(come_to_rest(&mut player).z < 1850 && player.has_heard(Event::Sound(19)));

    let mut stage = hall_with_toy();
    stage.character(3, 600, [0, 0, 2500]);
    let mut player = carrying(&stage);
    player.press(ACTION);
    let angelica = player.world().find_actor(600).unwrap();
    assert_eq!(
        (player.world()[angelica].mind.health, player.world()[angelica].mind.is_reeling),
        (205, true)
    );
}

#[test]
fn a_ball_rolls_on_the_floor_and_loses_15_a_frame() {
    let mut stage = hall_with_toy();
    stage.data.templates.templates.get_mut(&TOY).unwrap().rolls = true;
    let mut player = carrying(&stage);
    player.press(ACTION);
    let speeds = [(); 2].map(|()| {
        player.wait(1);
        player.world().flights[0].velocity.z
    });
    assert!((10..=20).contains(&(speeds[0] - speeds[1])), "{speeds:?}");
    assert_eq!(come_to_rest(&mut player).y, -200);
}

#[test]
fn collectibles_are_taken_on_the_ground_and_in_the_air() {
    let mut stage = Stage::hall();
    stage.item(30, 4, [0, 0, 1500]).value(63);
    stage.item(835, 3, [0, -1000, 4500]).copies(1, 5, false);
    let mut player = stage.play();
    player.world().health = 100;
    player.hold_until(Buttons::UP, |it| it.position().z > 3000);
    assert_eq!(
        (player.player().health, player.nearest(30), player.progress().unspent_bars()),
        (163, None, 0)
    );
    player.hold_until(Buttons::UP | CROSS, |it| it.state() == BodyState::Landing);
    assert!(player.position().z > 5500 && player.shows(Readout::Bars(1)));

    let again = crate::Start { progress: player.progress().clone(), ..Default::default() };
    assert_eq!(stage.play_data(stage.built(), again).nearest(835), None);
}
