use cartwheel_core::Fx32;
use cartwheel_mkds::kcl::{Attribute, Surface};

use super::support::*;
use crate::kart::Tuning;

#[test]
fn the_class_scales_the_top_speed_and_the_character_the_slow_surfaces() {
    let mut entrant = dasher();
    entrant.character.off_road_multiplier = Fx32(4300);
    let tunings = [Class::Cc50, Class::Cc100, Class::Cc150]
        .map(|class| Tuning::new(&entrant.kart, &entrant.character, class));
    assert_eq!(
        tunings.map(|it| (it.top.0, it.drift_turn)),
        [(21396, 300), (25985, 320), (30568, 340)]
    );
    assert_eq!((tunings[0].speed_factor[2], tunings[0].speed_factor[3]), (Fx::ONE, Fx(2044)));
    assert_eq!(tunings[0].weight, Fx(2662 + 2048));
}

#[test]
fn the_grid_has_two_staggered_rows() {
    let course = Ground::plain().course();
    let spots = |count| {
        (0..count)
            .map(|place| course.grid_spot(place, count, false).0)
            .map(|it| (it.x.0 >> 12, it.z.0 >> 12))
            .collect::<Vec<_>>()
    };
    assert_eq!(spots(5), [(34, 0), (0, -25), (-34, -50), (17, -95), (-17, -120)]);
    assert_eq!(spots(8)[3..6], [(-51, -75), (34, -120), (0, -145)]);
    assert_eq!(
        course.grid_spot(0, 1, true).0,
        Vector::whole(0, GROUND, 0) - Vector::raw(2048, 0, 0)
    );
}

#[test]
fn a_mirrored_grid_swaps_sides_and_a_start_yaw_of_180_is_32760() {
    let mut ground = Ground::plain();
    ground.map.stage.mirrored_grid = true;
    assert_eq!(ground.course().grid_spot(0, 2, false).0.x, Fx::whole(-18));
    ground.map.starts[0].rotation = stored(0, 180, 0);
    assert_eq!(ground.grid().kart().yaw, Angle(32760));
}

#[test]
fn at_rest_a_kart_is_1024_below_the_floor() {
    let race = Ground::plain().race();
    assert_eq!(
        (race.kart().position.y, race.kart().pace),
        (Fx::whole(GROUND) - Fx(1024), Fx::ZERO)
    );
}

#[test]
fn top_speed_21396_comes_on_tick_148() {
    let mut race = Ground::plain().race();
    let speeds: Vec<_> = (0..148).map(|_| race.hold(A, 1).speed.0).collect();
    assert_eq!(
        [1, 10, 50, 60, 100, 148].map(|tick| speeds[tick - 1]),
        [225, 2250, 11153, 12811, 16886, 21396]
    );
    assert!(speeds[146] < 21396);
    assert_eq!(race.kart().position.z, Fx(1_929_622));
    // Seen in the game.
    assert_eq!((race.kart().velocity.y, race.kart().pace), (Fx(-4182), Fx(21801)));
}

#[test]
fn nothing_moves_before_the_start() {
    let mut race = Ground::plain().grid();
    let kart = race.hold(A | R | LEFT, 180);
    assert_eq!((kart.position.z, kart.yaw, kart.drift.hop), (Fx::ZERO, Angle(0), None));
}

#[test]
fn coasting_braking_and_both_pedals_each_have_their_rate() {
    let slowed = [NOTHING, B, A | B].map(|buttons| at_speed().hold(buttons, 1).speed);
    assert_eq!(slowed, [TOP * Fx(4030), TOP - Fx(410), TOP * Fx(4014)]);
    let mut race = at_speed();
    race.until(NOTHING, |kart| kart.speed < Fx(420));
    assert_eq!(race.hold(NOTHING, 2).speed, Fx::ZERO, "a creeping kart stops dead");
}

#[test]
fn reverse_is_limited_and_the_accelerator_recovers_from_it_quickly() {
    let mut race = Ground::plain().race();
    assert_eq!(race.hold(B, 60).speed, Fx(-12288));
    assert_eq!(race.hold(A, 1).speed, Fx(-12288 + 225 + 246));
}

#[test]
fn off_road_eases_the_limit_down_and_a_full_boost_ignores_it() {
    let mut race = Ground::road_then(Attribute::of(Surface::OffRoad), 600).race();
    race.until(A, |kart| kart.floor == Surface::OffRoad);
    assert_eq!(race.kart().engine.terrain, Fx(4096 - 645));
    assert_eq!(race.hold(A, 1).engine.limit, TOP * Fx(3895));
    assert!((race.hold(A, 60).speed - TOP * Fx(1947)).abs() < Fx(8));
    race.boost(0);
    assert_eq!(race.hold(A, 10).speed, Fx(27815));
    assert_eq!(race.until(A, |kart| !kart.is_boosting()), 80);
}

#[test]
fn a_boost_pad_keeps_its_timer_full_and_one_with_a_minimum_gives_34816() {
    for (surface, speed) in [(Surface::BoostPad, 27815), (Surface::MinimumSpeedBoostPad, 34816)] {
        let mut race = Ground::road_then(Attribute::of(surface), 100).race();
        race.until_cue(A, Cues::BOOST);
        let kart = race.hold(A | B, 70);
        assert_eq!((kart.speed.0, kart.engine.boost_ticks), (speed, 60));
    }
}

#[test]
fn a_shorter_boost_does_not_cut_a_longer_one() {
    let mut race = at_speed();
    race.boost(0);
    race.kart_mut().boost(crate::kart::Boost::Respawn);
    assert_eq!(race.kart().engine.boost_ticks, 90);
}

#[test]
fn the_five_start_boosts_take_79_86_92_98_and_102_ticks_and_105_burns_out() {
    let launch = |held: u32| Ground::plain().grid().after(NOTHING, 176 - held).after(A, held + 5);
    let lengths = [78, 79, 85, 86, 91, 92, 97, 98, 101, 102, 104, 105]
        .map(|held| launch(held).kart().engine.boost_ticks);
    assert_eq!(lengths, [0, 7, 7, 14, 14, 29, 29, 49, 49, 99, 99, 0]);
    let mut burnt = launch(105);
    assert_ne!(burnt.hold(A | LEFT, 5).model_turn(), Angle(0));
    let kart = burnt.hold(A | LEFT, 60);
    assert_eq!((kart.speed, kart.yaw), (Fx::ZERO, Angle(0)));
    assert!(burnt.hold(A, 20).speed.is_positive());
}

#[test]
fn a_start_boost_needs_the_accelerator_down_on_tick_175() {
    let mut race = Ground::plain().grid().after(NOTHING, 75).after(A, 100).after(NOTHING, 1);
    assert!(!race.hold(A, 5).is_boosting());
}

#[test]
fn a_jump_pad_sets_the_lift_and_the_limit_until_the_next_floor() {
    for (number, lift, limit) in
        [(0, 6144, 28672), (1, 8192, 25600), (2, 12288, 16384), (3, 2048, 26624), (4, 16384, 15360)]
    {
        let pad = [(-99, 20), (-99, 21), (99, 21), (99, 20)].map(|(x, z)| [x, GROUND, z]);
        let mut race = Ground::plain().quad(variant(Surface::JumpPad, number), pad).race();
        race.until_cue(A, Cues::JUMP);
        let speed = race.kart().speed;
        assert_eq!(race.kart().vertical_speed, Fx(lift));
        let kart = race.hold(NOTHING, 1);
        assert_eq!(
            (kart.engine.goal, kart.speed, kart.is_grounded()),
            (Fx(limit), speed + Fx::ONE, false)
        );
        race.until(NOTHING, |kart| kart.floor == Surface::Road);
        assert_eq!(race.kart().engine.jump_limit, None);
    }
}

#[test]
fn nothing_moves_more_than_13_units_a_tick() {
    let mut race = at_speed();
    race.kart_mut().impulses.carry = Vector::whole(40, 0, 0);
    assert!((race.hold(A, 1).velocity.length() - Fx(53248)).abs() < Fx(16));
}

#[test]
fn in_the_air_a_nose_that_points_at_the_last_floor_raises_the_speed_goal() {
    let mut race = at_speed();
    race.kart_mut().position.y += Fx::whole(400);
    let dip = -race.hold(A | Buttons::UP, 40).body.forward.y;
    assert!(dip > Fx(1000));
    assert_eq!(race.hold(A, 1).engine.slope, Fx::ONE + dip);
    assert_eq!(race.hold(A, 1).engine.goal, TOP * (Fx::ONE + dip));
}
