use cartwheel_reptar::animation::{Frame, FrameEvents};
use cartwheel_reptar::placement::PostFlags;

use super::*;
use crate::random::{FIRST_SEED, Random};
use crate::testing::*;

const ID: u16 = 600;
const ACROSS: std::ops::Range<i32> = -8192..8192;

/// A hall with the player out of the way, and a character on a route from post 1.
fn stage_with(character: u16, place: [i32; 3], heading: i32) -> Stage {
    let mut stage = Stage::new(22, 3);
    stage.room(0, ACROSS, ACROSS, 0).player([-7000, 0, -7000]);
    stage.character(character, ID, place).facing(heading).route(1).value(42);
    stage
}

fn in_mode(stage: &Stage, mode: Mode) -> (Player, ActorId) {
    let mut player = stage.play();
    let actor = player.world().find_actor(ID).unwrap();
    player.world().set_mode(actor, mode);
    (player, actor)
}

fn walker(places: &[[i32; 3]], heading: i32) -> Stage {
    let mut stage = stage_with(3, [0; 3], heading);
    stage.route(1, places, PostFlags::END);
    stage
}

fn step_of(player: &mut Player) -> Vector {
    let before = player.object(ID).position;
    player.wait(1);
    player.object(ID).position - before
}

fn mode(player: &Player) -> Mode {
    let world = &player.game.world;
    world[world.find_actor(ID).unwrap()].mind.mode
}

#[test]
fn a_standing_character_turns_672_a_frame() {
    let (mut player, actor) = in_mode(&stage_with(3, [-7000, 0, 0], 0), Mode::Idle);
    player.world().watch(actor);
    assert_eq!(
        [(); 4].map(|()| {
            player.wait(1);
            player.world().heading(actor)
        }),
        [672, 1344, 2016, 2048]
    );
    assert_eq!(player.world()[actor].body.animator.motion(), Motion::TURN_LEFT);
}

/// The way and the step of a character that heads straight for a far post.
fn stride(heading: i32, speed_index: i32, is_slow: bool) -> (Vector, Vector) {
    let goal = trig().direction(heading) * 50;
    let (mut player, actor) = in_mode(&walker(&[goal.to_array()], heading), Mode::Posts);
    let mind = &mut player.world()[actor].mind;
    (mind.speed_index, mind.habits) =
        (speed_index, Habits::HEEDLESS | if is_slow { Habits::SLOW } else { Habits::empty() });
    assert_eq!(step_of(&mut player), Vector::ZERO);
    let step = step_of(&mut player);
    assert_eq!(player.world().heading(actor), heading);
    (player.world()[actor].body.way, step)
}

#[test]
fn a_characters_way_is_made_of_tiny_integers() {
    assert_eq!(stride(61, 1, true).1, Vector::ahead(20));
    let flat = |(way, step): (Vector, Vector)| [way.x, way.z, step.x, step.z];
    let strides = [512, 1000, 1246].map(|heading| flat(stride(heading, 4, false)));
    assert_eq!(strides, [[12, 12, 120, 120], [17, 0, 170, 0], [15, -5, 161, -53]]);
}

#[test]
fn a_character_walks_below_its_rows_fifth_speed() {
    for (index, state) in [(3, BodyState::Walking), (4, BodyState::Running)] {
        let (mut player, actor) = in_mode(&walker(&[[0, 0, 7000]], 0), Mode::Posts);
        player.world()[actor].mind.speed_index = index;
        player.wait(3);
        assert_eq!(player.world()[actor].body.state, state);
    }
}

#[test]
fn a_character_falls_from_a_stair_is_pushed_on_and_keeps_its_speed_through_the_landing() {
    let mut stage = walker(&[[3850, 0, 200_000]], 12);
    stage.floor(ACROSS, 1024..8192, 384);
    let (mut player, actor) = in_mode(&stage, Mode::Posts);
    player.world()[actor].mind.habits |= Habits::HEEDLESS;
    let is = |state| move |it: &Player| it.game.world[actor].body.state == state;
    player.wait_until(is(BodyState::Falling));
    assert_eq!(player.world()[actor].body.air.velocity, Vector::new(-13, 0, 680));
    assert_eq!([(); 2].map(|()| step_of(&mut player).z), [111, 122]);
    player.wait_until(is(BodyState::Landing));
    assert_eq!([(); 5].map(|()| step_of(&mut player).flat()), [Vector::ZERO; 5]);
    assert_eq!((player.world()[actor].body.speed, player.world()[actor].mind.health), (17, 255));
}

#[test]
fn a_character_runs_the_middle_probe_alone() {
    let mut stage = walker(&[[0, 0, 7000]], 0);
    stage.prop(20, [400, 0, 2000], [400, 2000, 400]);
    stage.prop(21, [0, 0, 5000], [400, 2000, 400]);
    let (mut player, actor) = in_mode(&stage, Mode::Posts);
    player.world()[actor].mind.habits |= Habits::HEEDLESS;
    player.wait(60);
    assert_eq!(player.object(ID).position.z, 4420);
}

#[test]
fn the_pass_bit_lets_a_runner_by_and_stands_it_on_the_floor_that_is_there() {
    let mut stage = walker(&[[0, 0, 7000]], 0);
    stage.floor(ACROSS, 2048..8192, -128).prop(21, [0, 0, 1200], [4000, 2000, 400]);
    let (mut player, actor) = in_mode(&stage, Mode::Posts);
    player.world().run_posts(actor);
    player.wait(1);
    assert!((0..30).all(|_| step_of(&mut player).z > 100));
    assert_eq!(player.object(ID).position.y, FEET - 128);
}

#[test]
fn the_look_ahead_steers_round_a_pillar() {
    let mut stage = walker(&[[0, 0, 7500]], 0);
    stage.prop(21, [300, 0, 3500], [800, 2000, 800]);
    let (mut player, actor) = in_mode(&stage, Mode::Posts);
    player.wait_until(|it| {
        assert!(!it.game.world[actor].body.was_held);
        it.object(ID).position.z > 6000
    });
}

#[test]
fn the_frame_that_reaches_a_post_still_steps_at_that_post() {
    let (mut player, actor) = in_mode(&walker(&[[0, 0, 3000], [7000, 0, 3000]], 0), Mode::Posts);
    while player.world()[actor].mind.route.current == 1 {
        assert_eq!(step_of(&mut player).x, 0);
    }
    assert_eq!(player.world().heading(actor), 0);
    assert!(step_of(&mut player).x > 0);
}

fn post(links: [u8; 4], flags: PostFlags) -> Post {
    Post::from(&placement::Post { links, flags, ..Default::default() })
}

#[test]
fn a_post_leads_to_its_first_neighbour_that_was_not_come_from() {
    let (mut route, random) = (Route::new(1, 0), &mut Random(0));
    let next = [[2, 0, 0, 0], [1, 0, 3, 4], [2, 0, 0, 0]].map(|links| {
        route.pass(&post(links, PostFlags::empty()), random);
        route.current
    });
    assert_eq!(next, [2, 3, 2]);
}

#[test]
fn a_random_post_draws_slots_until_one_is_set() {
    // The first draws name slots 2, 3, 1 and 0.
    let after = |links| {
        let (mut route, mut random) = (Route::new(1, 0), Random(FIRST_SEED));
        route.pass(&post(links, PostFlags::RANDOM), &mut random);
        (route.current, random.draw())
    };
    assert_eq!([[5, 6, 7, 0], [5, 6, 0, 0], [5, 0, 0, 0]].map(after), [(7, 131), (6, 76), (5, 67)]);
}

#[test]
fn a_reload_of_4_branches_at_the_fifth_loop_post() {
    let mut route = Route::new(1, 4);
    let next = [(); 10].map(|()| {
        route.restart();
        route.pass(&post([2, 9, 0, 0], PostFlags::LOOP), &mut Random(0));
        route.current
    });
    assert_eq!(next, [2, 2, 2, 2, 9, 2, 2, 2, 2, 9]);
}

/// A character that has just begun to wait at (0, 2000), with its next post along +x.
fn waiting(player_at: [i32; 3]) -> Player {
    let mut stage = walker(&[[0, 0, 3000], [7000, 0, 3000]], 0);
    stage.post(1).flags = PostFlags::WAIT;
    stage.data.placements.objects[0].position = Vector::from(player_at).with_y(FEET).to_array();
    let (mut player, _) = in_mode(&stage, Mode::Posts);
    let mut step = Vector::FORWARD;
    while mode(&player) == Mode::Posts {
        step = step_of(&mut player);
    }
    assert_eq!(step, Vector::ZERO, "the frame that begins a wait has no update");
    player
}

#[test]
fn a_wait_of_400_blanks_lasts_200_frames_facing_the_player_and_then_rests_for_one() {
    let mut player = waiting([-7000, 0, 2040]);
    assert_eq!(player.wait_until(|it| mode(it) == Mode::Resume), 200);
    assert_eq!(player.object(ID).position.z, 2040);
    assert_eq!(player.object(ID).rotation * Vector::FORWARD, Vector::new(-4096, 0, 0));
    assert_eq!((step_of(&mut player), mode(&player)), (Vector::ZERO, Mode::Posts));
}

#[test]
fn a_wait_ends_at_once_for_a_player_who_is_near_or_ahead() {
    for place in [[-1500, 0, 2000], [7000, 0, 0]] {
        assert_eq!(waiting(place).wait_until(|it| mode(it) == Mode::Resume), 1);
    }
}

fn by_the_player(character: u16) -> Stage {
    let mut stage = stage_with(character, [-7000, 0, -4000], 2048);
    stage.data.templates.templates.values_mut().for_each(|it| it.parameters[1] = 5000);
    stage
}

#[test]
fn a_guard_bites_every_23_frames_for_an_animation_of_20() {
    let mut player = by_the_player(character::ROBOT).play();
    player.wait_until(|it| it.player().health < 255);
    assert_eq!(player.player().health, 255 - 42);
    assert_eq!(player.wait_until(|it| it.player().health < 255 - 42), 23);
    assert!(player.hud().iter().any(|it| matches!(it, Readout::Health { value: 171, .. })));
}

#[test]
fn a_guard_without_bit_8_never_bites() {
    let (mut player, actor) = in_mode(&by_the_player(character::GOOSE), Mode::Guard);
    player.wait(100);
    assert!(player.object(ID).position.range_to(player.position()) < 1024);
    assert_eq!(player.player().health, 255);
    player.world().guard(actor);
    player.wait(5);
    assert_eq!(player.player().health, 255 - 42);
}

#[test]
fn a_guard_goes_home_when_the_player_leaves() {
    let mut player = by_the_player(character::ROBOT).play();
    player.wait_until(|it| it.player().health < 255);
    player.run_to([3000, -7000]);
    player.wait(60);
    assert!(player.object(ID).position.range_to(Vector::new(-7000, 0, -4000)) < 1536);
}

#[test]
fn a_follower_hurries_from_afar_and_stops_within_half_its_range() {
    let (mut player, _) = in_mode(&stage_with(2, [-7000, 0, 2000], 2048), Mode::Follow);
    let mut steps: Vec<i32> = (0..60).map(|_| -step_of(&mut player).z).collect();
    steps.dedup();
    assert_eq!(steps, [0, 340, 170, 0]);
    assert!((830..1000).contains(&player.object(ID).position.range_to(player.position())));
}

#[test]
fn a_follower_reads_its_height_before_its_body_steps() {
    let (mut player, actor) = in_mode(&stage_with(2, [-7000, 0, -6200], 2048), Mode::Follow);
    let world = player.world();
    world[actor].mind.habits |= Habits::BITES;
    let object = world.object_of(actor);
    // The first frame's gap brings it down at once, but too late for this frame's bite.
    world[object].position.y -= 1000;
    player.wait(1);
    assert_eq!((player.object(ID).position.y, mode(&player)), (FEET, Mode::Follow));
    player.wait(1);
    assert_eq!(mode(&player), Mode::Bite);
}

#[test]
fn a_stagger_pauses_for_one_to_four_seconds_and_only_turns() {
    let mut stage = walker(&[[0, 0, 7000]], 0);
    let wince = Frame { events: FrameEvents::HURT_WAIT, ..frame(1, [0; 3]) };
    stage.data.animations.animations.insert(0, vec![wince, frame(1, [0; 3]), frame(1, [0; 3])]);
    let lengths: std::collections::BTreeSet<usize> = (0..12)
        .map(|seed| {
            let (mut player, actor) = in_mode(&stage, Mode::Posts);
            player.world().random = Random(seed << 16);
            player.world().stagger(actor);
            let length = player.wait_until(|it| mode(it) == Mode::Resume);
            assert_eq!(player.object(ID).position.flat(), Vector::ZERO);
            length - 2
        })
        .collect();
    assert_eq!(Vec::from_iter(lengths), [30, 60, 90, 120]);
}

#[test]
fn a_prowler_leaves_its_posts_to_bite_and_is_gone_when_killed() {
    let mut stage = by_the_player(character::LOBSTER);
    stage.route(1, &[[-7000, 0, -3000], [-3000, 0, -3000]], PostFlags::empty());
    let mut player = stage.play();
    player.wait_until(|it| it.player().health == 240);
    let actor = player.world().find_actor(ID).unwrap();
    player.world().stagger(actor);
    player.world().hurt(actor, 255);
    player.wait(4);
    assert!(!player.object(ID).is_visible);
}

#[test]
fn a_blocker_keeps_in_front_of_the_player_and_swats_him_back_unhurt() {
    let mut player = stage_with(character::BOSS_LOBSTER, [-3000, 0, 0], 2048).play();
    player.wait(60);
    assert!((player.object(ID).position.x + 7000).abs() < 400);
    player.run_until([-7000, 0], |it| it.state() == BodyState::Launched);
    let z = player.position().z;
    player.wait_until(|it| it.state() == BodyState::Landing);
    assert!(player.position().z < z - 3000 && player.player().heading == 2048);
}

#[test]
fn a_rider_goes_with_its_carrier_and_takes_its_key_alone_as_its_gap() {
    let mut stage = walker(&[[0, 0, 7000]], 0);
    stage.data.animations.animations.insert(100, vec![frame(2, [0, -230, 0])]);
    stage.character(2, 1776, [5000, 0, 0]);
    let (mut player, carrier) = in_mode(&stage, Mode::Posts);
    let actor = player.world().find_actor(1776).unwrap();
    player.world()[carrier].rider = Some(crate::world::Rider { actor, height: 200, turn: 2048 });
    player.wait(10);
    let seat = player.object(ID).position - Vector::down(200);
    assert_eq!((player.object(1776).position, seat.z), (seat - Vector::down(100), 9 * 170));
    assert_eq!(player.world().heading(actor), 2048);
}

#[test]
fn a_character_is_hurt_by_neither_a_bump_nor_a_fall() {
    let mut stage = walker(&[[0, 0, 7900]], 0);
    stage.floor(ACROSS, 1024..8192, 6144).prop(20, [0, 6144, 7000], [9000, 3000, 400]).value(99);
    let (mut player, actor) = in_mode(&stage, Mode::Posts);
    player.world()[actor].mind.habits |= Habits::HEEDLESS;
    player.wait_until(|it| it.game.world[actor].body.state == BodyState::Bumping);
    player.wait(2);
    assert_eq!((player.world()[actor].mind.health, player.player().health), (255, 255));
}

#[test]
fn a_character_that_is_set_up_keeps_its_lift_only_if_it_is_not_settled() {
    for (flags, y) in
        [(TemplateFlags::empty(), FEET), (TemplateFlags::FIRST_OPTION, -1000 + FEET - 311)]
    {
        let mut stage = Stage::hall();
        stage.character(3, ID, [3000, -1000, 0]).flags(flags);
        stage
            .data
            .animations
            .animations
            .insert(100, vec![frame(4, [0, -311, 0]), frame(40, [0; 3])]);
        let (mut player, actor) = (stage.play(), ObjectId(1));
        player.world().schedule(actor);
        player.wait(5);
        assert_eq!(player.object(ID).position.y, y);
    }
}
