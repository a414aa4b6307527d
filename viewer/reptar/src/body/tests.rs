use cartwheel_reptar::collision::{Floor, FloorSurface};
use cartwheel_reptar::template::TemplateFlags;

use super::air::Forces;
use super::air_probes::{Face, Probe, Verdict, verdict};
use super::*;
use crate::maths::Matrix;
use crate::testing::*;

const ACROSS: std::ops::Range<i32> = -8192..8192;
const UP: Buttons = Buttons::UP;
const JUMP: Buttons = CROSS;

fn steps<const N: usize>(velocity: [i32; 3], push: i32, holds_jump: bool) -> [(Vector, Vector); N] {
    let mut air = Air::jumping(Vector::ZERO, velocity.into());
    let forces = Forces { push: Vector::ahead(push), holds_jump, drag: 32 };
    [(); N].map(|()| (air.advance(forces, Matrix::IDENTITY), air.velocity))
}

/// The player's move in each of some ticks.
fn moves<const N: usize>(player: &mut Player, buttons: Buttons) -> [Vector; N] {
    [(); N].map(|()| {
        let before = player.position();
        player.step(buttons);
        player.position() - before
    })
}

fn hall_with_floor(z: std::ops::Range<i32>, y: i32) -> Player {
    Stage::hall().floor(ACROSS, z, y).play()
}

#[test]
fn a_jump_rises_by_its_known_steps() {
    let unheld = steps::<8>([0, -1000, 0], 0, false).map(|it| it.0.y);
    assert_eq!(unheld, [-146, -124, -102, -80, -58, -36, -15, 7]);
    assert_eq!(unheld[..7].iter().sum::<i32>(), -561);
}

#[test]
fn a_held_jump_is_lifted_for_seven_frames_and_part_of_the_eighth() {
    let held = steps::<12>([0, -1000, 0], 0, true);
    assert_eq!((held[0].0.y, held[6].1.y, held[7].1.y), (-150, -370, -269));
    assert_eq!(held.iter().map(|it| it.0.y.min(0)).sum::<i32>(), -842);
}

#[test]
fn a_running_jump_goes_further_with_the_stick_pushed() {
    assert_eq!(
        steps([0, -1000, 680], 12, false).map(|it| it.0.z),
        [111, 122, 132, 142, 152, 160, 168]
    );
    assert_eq!(steps([0, -1000, 680], 0, false).map(|it| it.0.z), [102, 95, 89, 82, 78]);
    assert_eq!(stick::air_thrust(Vector::new(-4096, 0, 4096)), Vector::new(-12, 0, 12));
}

#[test]
fn running_begins_just_under_full_tilt() {
    assert_eq!([1, 6, 9].map(|character| Gait::of(character).fastest_walk()), [16, 19, 9]);
}

#[test]
fn a_run_begins_with_a_frame_that_takes_no_step() {
    let mut player = Stage::hall().play();
    assert_eq!(moves(&mut player, UP).map(|it| it.z), [0, 170, 170]);
    assert_eq!(moves(&mut player, UP | SQUARE).map(|it| it.z), [80, 80]);
    assert_eq!(player.state(), BodyState::Walking);
}

#[test]
fn the_player_turns_on_the_spot_for_more_than_a_quarter_turn() {
    let mut player = Stage::hall().play();
    player.hold(Buttons::DOWN, 6);
    assert_eq!((player.player().heading, player.position().flat()), (960, Vector::ZERO));
    assert_eq!(player.world().body().animator.motion(), Motion::TURN_RIGHT);
}

#[test]
fn a_moving_jump_leaves_from_the_runs_height_and_its_press_still_steps() {
    let mut stage = Stage::hall();
    // Every motion that is not special, the jump included, has a root key that would lift it.
    stage.data.animations.animations.insert(0, vec![frame(2, [0, -31, 0]); 6]);
    let mut player = stage.play();
    player.hold(UP, 3);
    assert_eq!(moves(&mut player, UP | JUMP), [Vector::ahead(170)]);
    assert_eq!(player.world().body().air.velocity, Vector::new(0, -1000, 680));
    assert_eq!(moves(&mut player, UP), [Vector::new(0, -146, 111), Vector::new(0, -124, 122)]);
}

#[test]
fn a_launch_is_turned_into_the_bodys_own_axes() {
    let launch = |heading| {
        let trig = trig();
        trig.to_local(heading) * (trig.to_world(heading) * Vector::FORWARD).with_length(680)
    };
    assert_eq!([0, 1245].map(launch), [Vector::ahead(680), Vector::new(-1, 0, 679)]);
}

#[test]
fn a_standing_jump_crouches_first_and_lands_where_it_began() {
    let mut player = Stage::hall().play();
    player.step(JUMP);
    assert_eq!(moves(&mut player, Buttons::empty()).map(|it| it.y), [0, 0, 0, 0, 0, -146]);
    player.wait_until(|it| it.state() == BodyState::Landing);
    assert_eq!(moves(&mut player, UP).map(Vector::flat), [Vector::ZERO; 6]);
    assert_eq!((player.position(), player.state()), (Vector::down(FEET), BodyState::Standing));
}

#[test]
fn a_run_into_a_wall_bumps_once_and_a_walk_stands() {
    let mut stage = Stage::hall();
    stage.wall(ACROSS, 2048..3072);
    let mut player = stage.play();
    player.hold_until(UP, |it| it.state() == BodyState::Bumping);
    assert_eq!(player.position().z, 1700);
    player.hold(UP, 7);
    assert!((0..20).all(|_| {
        player.step(UP);
        player.state() == BodyState::Standing
    }));

    let mut player = stage.play();
    player.hold(UP | SQUARE, 40);
    assert_eq!((player.position().z, player.state()), (1760, BodyState::Standing));
}

#[test]
fn a_run_at_a_slant_slides_along_the_wall_at_full_length() {
    let mut stage = Stage::new(22, 3);
    stage.room(0, ACROSS, -8192..2048, 0).player([-6000, 0, 0]).facing(700);
    let mut player = stage.play();
    player.hold(UP, 25);
    let [step] = moves(&mut player, UP);
    assert!((169..=171).contains(&step.x) && step.z == 0, "{step:?}");
    assert_eq!(player.probes().iter().filter(|it| it.is_blocked).count(), 1);
}

#[test]
fn a_side_probe_catches_what_the_middle_one_misses() {
    let mut stage = Stage::hall();
    stage.prop(20, [400, 0, 2000], [400, 2000, 400]);
    let mut player = stage.play();
    player.hold_until(UP, |it| it.state() == BodyState::Bumping);
    assert_eq!(
        player.probes().iter().map(|it| it.is_blocked).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn a_ledge_is_climbed_up_to_its_limit() {
    for (rise, climbs) in [(128, true), (384, true), (1024, true), (1152, false)] {
        let mut player = hall_with_floor(2048..8192, -rise);
        player.hold(UP, 50);
        let Vector { y, z, .. } = player.position();
        assert_eq!((y - FEET, z > 2048), (if climbs { -rise } else { 0 }, climbs), "{rise}");
    }
}

#[test]
fn only_a_climbable_object_is_climbed_and_walking_off_it_falls() {
    for flags in [TemplateFlags::empty(), TemplateFlags::CLIMBABLE] {
        let mut stage = Stage::hall();
        stage.prop(20, [0, 0, 2500], [2000, 848, 2000]).flags(flags);
        let mut player = stage.play();
        player.hold(UP, 24);
        let is_on_top =
            player.position().y == FEET - 848 && player.world().body().support.is_some();
        assert_eq!(is_on_top, !flags.is_empty());
        if is_on_top {
            player.hold_until(UP, |it| it.state() == BodyState::Falling);
            player.wait(30);
            assert_eq!((player.position().y, player.world().body().support), (FEET, None));
        }
    }
}

#[test]
fn a_ramp_is_walked_up_and_down() {
    let ramp = Floor { x: ACROSS, z: 1024..4096, slope: [0, -256], ..Floor::default() };
    let mut player = Stage::hall().lay(ramp).floor(ACROSS, 4096..8192, -768).play();
    for (z, floor) in [(6000, -768), (-1000, 0)] {
        player.run_until([0, z], |it| {
            assert!(it.state().is_afoot());
            (it.position().z - z).abs() < 500
        });
        assert_eq!(player.position().y, floor + FEET);
    }
}

#[test]
fn the_probe_ahead_falls_from_a_drop_past_the_step_limit() {
    for (drop, falls) in [(256, false), (384, true)] {
        let mut player = hall_with_floor(2048..8192, drop);
        player.hold_until(UP, |it| it.position().z >= 2048);
        assert_eq!(player.state() == BodyState::Falling, falls);
        // The fall's launch is the running jump's: 40 times the speed.
        assert_eq!(player.world().body().air.velocity.z, if falls { 680 } else { 0 });
        player.wait(30);
        assert_eq!(player.position().y, drop + FEET);
    }
}

#[test]
fn only_a_long_fall_hurts() {
    for (drop, health) in [(1024, 255), (6144, 250)] {
        let mut player = hall_with_floor(2048..8192, drop);
        player.hold_until(UP, |it| it.state() == BodyState::Falling);
        player.wait(40);
        assert_eq!(player.player().health, health);
    }
}

#[test]
fn a_slippery_floor_trips_a_run_but_not_a_walk() {
    let ice =
        Floor { x: ACROSS, z: 1024..4096, surface: FloorSurface::SLIPPERY, ..Floor::default() };
    let mut stage = Stage::hall();
    let mut player = stage.lay(ice).play();
    player.hold_until(UP, |it| it.state() == BodyState::Slipping);
    player.wait(20);
    assert_eq!((player.player().health, player.has_heard(Event::Sound(56))), (250, true));
    player.hold_until(UP | SQUARE, |it| it.position().z > 4096);
    assert_eq!(player.player().health, 250);
}

#[test]
fn all_27_combinations_of_air_probes_have_their_verdicts() {
    use Probe::{Left as L, Middle as M, Right as R};
    use Verdict::{Clear, Pinned, Slide, Wall};
    let table = [
        [Clear(M), Clear(R), Wall(L)],
        [Slide(R), Slide(R), Wall(L)],
        [Wall(R), Wall(R), Pinned],
        [Slide(M), Slide(L), Wall(L)],
        [Slide(R), Slide(M), Slide(R)],
        [Wall(R), Wall(R), Pinned],
        [Wall(M), Wall(M), Wall(L)],
        [Wall(M), Wall(M), Wall(L)],
        [Wall(R), Wall(R), Pinned],
    ];
    for clear in [Face::None, Face::Floor] {
        let faces = [clear, Face::Overhang, Face::Wall];
        for (row, expected) in table.into_iter().enumerate() {
            assert_eq!(
                faces.map(|left| verdict(faces[row / 3], faces[row % 3], left)),
                expected,
                "row {row}"
            );
        }
    }
}

#[test]
fn an_air_probe_is_five_segments_and_the_move_goes_across_before_down() {
    let mut player = Stage::hall().play();
    player.hold(UP, 3);
    player.step(UP | JUMP);
    player.hold(UP, 2);
    let start = player.position();
    player.step(UP);
    let (lines, end) = (player.probes(), player.position());
    assert_eq!(lines.len(), 3 * 5 + 2);
    let reach = 250 + end.z - start.z;
    let outline = [
        [0, 0, -500, 0],
        [-500, 0, -500, reach],
        [0, 0, 240, 0],
        [240, 0, 240, reach],
        [-500, reach, 240, reach],
    ];
    let own = |line: &ProbeLine| {
        [line.from.y - start.y, line.from.z - start.z, line.to.y - start.y, line.to.z - start.z]
    };
    assert_eq!(lines[..5].iter().map(own).collect::<Vec<_>>(), outline);
    assert_eq!([lines[5].to.x, lines[6].to.x, lines[11].to.x], [0, 250, -250]);
    assert_eq!(lines[15].from, start.with_y(start.y) + Vector::ahead(end.z - start.z));
}

#[test]
fn a_segment_that_the_field_does_not_stop_leaves_the_record_as_it_was() {
    let mut player = Stage::hall().play();
    player.hold(UP, 3);
    player.step(UP | JUMP);
    player.hold(UP, 30);
    let landing = player.game.world.body().contact.point;
    player.step(UP | JUMP);
    player.hold(UP, 3);
    assert!(player.probes().len() > 15 && player.probes().iter().all(|line| !line.is_blocked));
    assert!(landing.z > 0 && player.game.world.body().contact.point == landing);
}

/// A running jump from z = 340 at a tall box whose face is at `z`, up to the frame that meets it.
fn jump_at_box(z: i32) -> (Player, Vector, Vector) {
    let mut stage = Stage::hall();
    stage.prop(403, [0, 0, z + 500], [3000, 3000, 1000]);
    let mut player = stage.play();
    player.hold(UP, 2);
    player.step(UP | JUMP);
    loop {
        let velocity = player.world().body().air.velocity;
        if let [shift @ Vector { z: 0, .. }] = moves(&mut player, UP) {
            return (player, velocity, shift);
        }
    }
}

#[test]
fn a_bounce_off_a_wall_falls_twice_in_its_frame() {
    let (mut player, velocity, shift) = jump_at_box(2300);
    let fall = |speed: i32| (700 + 10 * speed) >> 6;
    assert!(velocity.y > 0);
    assert_eq!(shift.y, fall(velocity.y) + fall(velocity.y + 140));
    assert_eq!(player.world().body().air.velocity, Vector::down(velocity.y + 280));
}

#[test]
fn once_a_flight_has_met_something_it_loses_its_rise_its_push_and_its_lift() {
    let (mut player, velocity, _) = jump_at_box(1350);
    assert!(velocity.y < -140);
    assert_eq!(player.world().body().air.velocity, Vector::down(140));
    assert_eq!(moves(&mut player, Buttons::DOWN | JUMP), [Vector::down((700 + 1400) >> 6)]);
}

#[test]
fn a_wall_within_512_of_the_launch_only_stops_the_way_across() {
    let (mut player, velocity, shift) = jump_at_box(900);
    assert!(shift.y < 0);
    let after = player.world().body().air.velocity;
    assert!(after.y == velocity.y + 140 && after.z > velocity.z, "{after:?}");
}

#[test]
fn a_jump_lands_on_an_object_and_takes_it_as_its_support() {
    let mut stage = Stage::hall();
    stage.prop(20, [0, 0, 3000], [3000, 400, 3000]);
    let mut player = stage.play();
    player.hold(UP, 2);
    player.hold_until(UP | JUMP, |it| it.state() == BodyState::Landing);
    player.wait(10);
    assert_eq!(
        (player.position().y, player.world().body().standing_on()),
        (FEET - 400, Some(ObjectId(1)))
    );
}

#[test]
fn a_flat_ceiling_ends_a_rise_and_a_slope_overhead_turns_it() {
    let low = Floor { x: ACROSS, z: ACROSS, ceiling: Some(-1024), ..Floor::default() };
    let mut stage = Stage::hall();
    let mut data = stage.lay(low).built();
    let velocity_after_meeting = |data| {
        let mut player = stage.play_data(data, Default::default());
        player.world().place(Default::default(), Vector::new(512, FEET, 100));
        player.step(JUMP);
        player.wait_until(|it| it.probes().iter().any(|line| line.is_blocked && line.to.y < -800));
        assert!(player.position().y > -700);
        player.world().body().air.velocity
    };
    assert_eq!(velocity_after_meeting(data.clone()), Vector::down(140));

    data.collision.ceiling_normals = vec![[0, 3664, 1832].map(cartwheel_core::Fx16); 2];
    let tiles = data.collision.columns.values_mut().flat_map(|rows| rows.values_mut().flatten());
    tiles.for_each(|tile| tile.ceiling_normal = 1);
    let turned = velocity_after_meeting(data);
    assert!(turned.z > 400 && turned.y < 0, "{turned:?}");
}

#[test]
fn a_jump_across_into_the_fields_floor_meets_a_wall() {
    let mut player = hall_with_floor(2048..8192, -2048);
    player.hold(UP, 3);
    player.hold_until(UP | JUMP, |it| it.state() == BodyState::Landing);
    assert!(player.position().z < 2048);
}

#[test]
fn a_body_at_the_fields_floor_has_landed_there() {
    let mut player = Stage::hall().play();
    let world = player.world();
    world.body_mut().launch(Vector::down(4000));
    world.scene.move_to(ObjectId(0), Vector::ZERO);
    world.body_mut().floor = -999;
    player.wait(1);
    assert_eq!((player.state(), player.world().body().floor), (BodyState::Landing, 0));
}

#[test]
fn the_bottom_in_the_air_is_the_lowest_joint_if_that_is_under_the_box() {
    let mut stage = Stage::hall();
    stage.data.hierarchies.characters.get_mut(&1).unwrap().parts[3].offset = [0, 400, 0];
    let mut player = stage.play();
    player.step(JUMP);
    player.wait(10);
    let down = player.probes().last().unwrap();
    assert_eq!(down.to.y - down.from.y, 400);
}

#[test]
fn a_run_into_something_harmful_costs_its_value() {
    let mut stage = Stage::hall();
    stage.prop(20, [0, 0, 2000], [2000; 3]).value(30);
    let mut player = stage.play();
    player.hold(UP, 40);
    assert_eq!(player.player().health, 225);
}

#[test]
fn a_tilted_object_is_walked_up() {
    let mut stage = Stage::hall();
    let plank = stage.prop(20, [0, -250, 3000], [2000, 100, 4000]);
    plank.object.orientation.0 = [400, 0, 0, 4076].map(cartwheel_core::Fx32);
    let mut player = stage.play();
    player.hold_until(UP, |it| it.position().z > 4400 || it.state() == BodyState::Bumping);
    assert!(player.position().y < FEET - 550, "{:?}", player.player());
}
