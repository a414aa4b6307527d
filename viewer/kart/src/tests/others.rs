//! What karts do to each other.

use super::support::*;
use crate::kart::{Tuning, bump, follow_slipstream};

fn kart_at(x: i32, z: i32) -> Kart {
    let entrant = dasher();
    let mut kart = Kart::new(
        Tuning::new(&entrant.kart, &entrant.character, Class::Cc50),
        Vector::whole(x, 0, z),
        Angle(0),
    );
    (kart.pace, kart.engine.ratio) = (TOP, Fx::ONE);
    kart
}

fn bumped(change: impl FnOnce(&mut Kart, &mut Kart)) -> [Kart; 2] {
    let (mut left, mut right) = (kart_at(18, 0), kart_at(0, 0));
    change(&mut left, &mut right);
    bump(&mut left, &mut right);
    [left, right]
}

fn shoves(karts: [Kart; 2]) -> [i32; 2] {
    karts.map(|kart| kart.impulses.bounces[0].x.0)
}

#[test]
fn overlapping_karts_each_give_way_by_half() {
    assert_eq!(
        bumped(|_, _| {}).map(|kart| (kart.position.x, kart.touching.kart)),
        [(Fx::whole(20), true), (Fx::whole(-2), true)]
    );
    assert_eq!(shoves(bumped(|left, _| left.position.x = Fx::whole(22))), [0, 0]);
}

#[test]
fn a_shove_grows_with_the_shovers_weight_and_effort() {
    assert_eq!(shoves(bumped(|_, _| {})), [4710, -4710]);
    assert_eq!(shoves(bumped(|left, _| left.tuning.weight = Fx(9420))), [2355, -18840]);
    assert_eq!(shoves(bumped(|left, _| left.engine.ratio = Fx::ZERO)), [4710, -941]);
    assert_eq!(shoves(bumped(|left, _| left.tuning.weight = Fx(100)))[0], 5 * 4710);
}

#[test]
fn a_shove_is_sideways_and_a_second_that_agrees_with_the_first_is_dropped() {
    let from_behind = bumped(|left, _| left.position = Vector::whole(5, 0, 18));
    assert_eq!(from_behind.map(|kart| kart.impulses.bounces[0].z), [Fx::ZERO; 2]);
    let crossing = bumped(|left, right| {
        (left.facing, right.facing) = (Vector::raw(3547, 0, -2048), Vector::raw(3547, 0, 2048));
    });
    assert_eq!(crossing.map(|kart| kart.impulses.is_bouncing()), [false, true]);
}

#[test]
fn a_kart_that_runs_into_one_pinned_on_a_wall_takes_its_speed() {
    let [_, behind] = bumped(|ahead, behind| {
        (ahead.position, ahead.touching.wall) = (Vector::whole(0, 0, 18), true);
        (behind.speed, behind.velocity) = (TOP, Vector::Z * TOP);
    });
    assert_eq!(behind.speed, Fx::ZERO);
}

#[test]
fn a_kart_that_is_being_lowered_is_not_met() {
    assert_eq!(shoves(bumped(|left, _| left.place(Vector::whole(18, 0, 0), Angle(0)))), [0, 0]);
}

/// The draft after so many searches, eight ticks apart, from a place near a leader at the origin.
fn draft(x: i32, z: i32, searches: usize) -> Fx {
    let mut race = at_speed();
    for _ in 0..searches {
        let mut kart = kart_at(x, z);
        kart.slipstream = race.kart().slipstream.clone();
        follow_slipstream(&mut kart, [kart_at(0, 0)].iter());
        race.kart_mut().slipstream = kart.slipstream;
        let around = race.course().clone();
        let fixtures = Default::default();
        (0..8).for_each(|_| {
            race.kart_mut().drive(
                crate::kart::Surroundings { course: &around, fixtures: &fixtures, solids: &[] },
                true,
            )
        });
    }
    race.kart().slipstream.draft
}

#[test]
fn a_slipstream_gains_7_a_tick_within_a_cone_behind_the_leader() {
    assert_eq!([draft(0, -100, 2), draft(0, -100, 16)], [Fx(4096 + 7 * 16), Fx(4915)]);
    assert_eq!([draft(0, -150, 2), draft(50, -100, 2), draft(0, 30, 2)], [Fx::ONE; 3]);
}

#[test]
fn the_16th_find_within_60_units_is_a_surge_of_180_ticks() {
    assert_eq!(
        [15, 16, 37, 39].map(|searches| draft(0, -55, searches) == Fx(5325)),
        [false, true, true, false]
    );
}
