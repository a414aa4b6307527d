//! Steering, the hop, the drift and the mini-turbo.

use cartwheel_mkds::kcl::{Attribute, Surface};

use super::support::*;
use crate::Setup;

fn aloft(ticks: u32) -> Race {
    let mut race = at_speed();
    race.kart_mut().position.y += Fx::whole(60);
    race.after(A, ticks)
}

#[test]
fn steering_eases_to_the_turn_less_150_at_the_limit_and_left_wins() {
    let mut race = at_speed();
    assert_eq!(race.yaw_change(A | LEFT | RIGHT), 100);
    let (second, goal) = (race.yaw_change(A | LEFT), race.kart().steering.goal);
    assert_eq!(i32::from(second), 100 + (goal - 100) * 2 / 5);
    assert_eq!(at_speed().hold(A | RIGHT, 1).steering.goal, -250);
    race.hold(A, 12);
    assert_eq!(race.yaw_change(A), 0);
}

#[test]
fn a_slow_kart_turns_less_a_still_one_not_at_all_and_reverse_turns_the_other_way() {
    assert_eq!(Ground::plain().race().hold(LEFT, 5).yaw, Angle(0));
    let mut slow = Ground::plain().race().after(A, 10);
    assert_eq!(slow.hold(A | LEFT, 1).steering.goal, (400 + 109) / 2 - 33);
    assert!(Ground::plain().race().after(B, 40).yaw_change(B | LEFT) < 0);
}

#[test]
fn mirror_mode_swaps_left_and_right() {
    let setup = Setup { is_mirrored: true, ..time_trial() };
    let race = Race::new(Ground::plain().course(), &setup, None).unwrap();
    assert_eq!(race.after(NOTHING, 180).after(A, 150).yaw_change(A | LEFT), -100);
}

#[test]
fn lean_builds_in_three_ticks_costs_twelve_per_cent_and_fades() {
    let mut race = at_speed();
    assert_eq!([(); 3].map(|()| race.hold(A | LEFT, 1).steering.lean.0), [1638, 3276, 4096]);
    assert!((race.kart().velocity.horizontal().length() - TOP * Fx(3604)).abs() < Fx(20));
    assert_eq!(race.hold(A, 1).steering.lean, Fx(3690));
    assert_eq!(race.hold(A, 35).steering.lean, Fx::ZERO);
}

#[test]
fn in_the_air_steering_is_slight_travel_is_frozen_and_up_and_down_pitch() {
    let mut race = aloft(1);
    let kart = race.hold(A | LEFT | Buttons::UP, 10);
    assert_eq!((kart.steering.goal, kart.attitude.pitch, kart.travel), (50, 1500, Vector::Z));
    assert_eq!(aloft(1).hold(A | Buttons::DOWN, 19).attitude.pitch, -5500);
}

#[test]
fn on_ice_the_way_a_kart_goes_lags_behind_the_way_it_faces() {
    let mut race =
        Ground::road_then(Attribute::of(Surface::VerySlippery), 100).race().after(A, 150);
    let kart = race.hold(A | LEFT, 20);
    assert!(kart.travel.x < kart.facing.x >> 1, "{:?} {:?}", kart.travel, kart.facing);
}

#[test]
fn both_pedals_pivot_a_slow_kart_by_500_a_tick() {
    let mut race = Ground::plain().race();
    assert_eq!([LEFT, LEFT, RIGHT].map(|side| race.yaw_change(A | B | side)), [500, 500, -500]);
    assert_eq!((race.kart().drift.slip, race.kart().position.z), (-375, Fx::ZERO));
    assert!(!at_speed().hold(A | B | LEFT, 1).steering.is_pivoting);
}

#[test]
fn a_hop_lasts_13_ticks() {
    let mut race = at_speed();
    assert_eq!([(); 3].map(|()| race.hold(A | R, 1).vertical_speed.0), [4428, 3731, 3034]);
    assert!(race.kart().body.forward.y.is_positive(), "the nose rears while the body bounces up");
    assert_eq!(3 + race.until(A | R, Kart::is_grounded) - 1, 13);
    assert!(race.hold(A | R, 5).is_grounded(), "only a fresh press hops");
}

#[test]
fn a_hop_twists_by_360_a_tick_to_the_first_side_held_and_a_cpus_by_twice_that() {
    for (is_cpu, twist) in [(false, -360), (true, -720)] {
        let mut race = at_speed().after(A | R, 1).after(A | R | RIGHT, 1);
        race.kart_mut().is_cpu = is_cpu;
        assert_eq!(race.yaw_change(A | R | LEFT), twist);
    }
}

#[test]
fn landing_adds_the_twist_to_the_slip_and_gives_a_bonus_that_decays_to_50() {
    let mut race = drifting(RIGHT);
    let turned = -i32::from(race.kart().yaw.0 as i16);
    assert!(
        (race.kart().drift.slip - 375 - turned).abs() < 600,
        "{} {turned}",
        race.kart().drift.slip
    );
    assert_eq!(race.kart().drift.bonus, 135);
    assert_eq!(race.hold(A | R, 1).drift.bonus, 128);
    let kart = race.hold(A | R, 40);
    assert_eq!((kart.drift.bonus, kart.drift.slip), (50, 11000));
    assert_eq!(race.hold(A, 1).drift.slip, 10600, "it straightens by the kart's own rate");
}

#[test]
fn a_drift_turns_by_three_rates() {
    let goals = [RIGHT, NOTHING, LEFT]
        .map(|side| drifting(RIGHT).after(A | R, 40).hold(A | R | side, 1).steering.goal);
    assert_eq!(goals, [-350, -175, -50]);
}

#[test]
fn a_drift_needs_a_side_the_button_and_speed() {
    assert_eq!(at_speed().hold(A | R, 20).drift(), None);
    assert_eq!(at_speed().after(A | R | LEFT, 5).hold(A | LEFT, 15).drift(), None);
    assert_eq!(Ground::plain().race().after(A, 45).hold(A | R | LEFT, 20).drift(), None);
    assert_eq!(drifting(LEFT).kart().drift(), Some((Side::Left, Charge::Smoke)));
}

#[test]
fn a_drift_can_be_armed_in_the_air() {
    let mut race = aloft(5);
    race.until(A | R | LEFT, |kart| kart.is_grounded());
    assert_eq!(race.hold(A | R, 1).drift(), Some((Side::Left, Charge::Smoke)));
}

#[test]
fn a_drift_ends_with_either_button_or_at_half_speed() {
    assert!([A, R].iter().all(|&buttons| drifting(LEFT).hold(buttons, 1).drift().is_none()));
    let mut race = drifting(LEFT);
    race.kart_mut().pace = Fx(10697);
    assert_eq!(race.hold(A | R, 1).drift(), None);
}

#[test]
fn steering_out_and_in_twice_charges_a_mini_turbo() {
    let mut race = drifting(RIGHT);
    race.charge_once();
    assert_eq!((race.kart().drift.charge, race.kart().cues), (Charge::Blue, Cues::BLUE));
    assert!(!race.clone().hold(A, 1).is_boosting());
    race.charge_once();
    assert_eq!((race.kart().drift.charge, race.kart().cues), (Charge::Ready, Cues::RED));
    // Seen in the game, where a slope of 4097 makes the speed 27822.
    assert_eq!(race.hold(A, 1).engine.boost_ticks, 34);
    let kart = race.hold(A, 30);
    assert_eq!([Fx(4096), Fx(4097)].map(|slope| TOP * slope * Fx(5325)), [Fx(27815), Fx(27822)]);
    assert!((kart.speed - Fx(27815)).abs() < Fx(16), "{:?}", kart.speed);
    assert_eq!(race.racers()[0].record().mini_turbos, 1);
}

#[test]
fn a_press_counts_only_when_fresh_in_turn_and_after_the_cooldown() {
    let hasty = drifting(RIGHT).after(A | R | LEFT, 9).after(A | R | RIGHT, 20);
    let inward_only = drifting(RIGHT)
        .after(A | R, 12)
        .after(A | R | RIGHT, 12)
        .after(A | R, 1)
        .after(A | R | RIGHT, 1);
    assert_eq!([hasty, inward_only].map(|race| race.kart().drift.charge), [Charge::Smoke; 2]);
}

#[test]
fn a_drift_that_ends_on_a_wall_gives_nothing() {
    let mut race = Ground::plain().wall(Surface::Wall, 650).race().after(A, 150);
    race.until(A | R | RIGHT, |kart| kart.drift().is_some());
    race.kart_mut().ready_mini_turbo();
    race.until_cue(A | R | LEFT, Cues::DRIFT_END);
    assert!(!race.kart().is_boosting());
}
