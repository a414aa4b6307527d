//! A CPU's skill, and its pace.

use cartwheel_core::Fx32;
use cartwheel_mkds::tables::CpuPace;

use super::cpu::lone;
use super::support::*;
use crate::cpu::{Drifting, Driver, Seat, Skill, Standing, Standings};
use crate::kart::Launch;
use crate::random::Random;
use crate::{Level, Setup};

const PACE: Fx = Fx(20000);
const HASTENED: Fx = Fx(21000);

fn standings(distances: &[i32]) -> Standings {
    let row =
        CpuPace { extra_speed: Fx32(1000), gap_scale: Fx32(12288), lowest_speed: Fx32(18500) };
    let mut standings = Standings::new(&row, Fx::whole(15000));
    standings.cpus = distances
        .iter()
        .map(|&distance| Standing { distance: Fx(distance), allowed: PACE })
        .collect();
    standings.lead = Fx(distances[0]);
    standings
}

fn driver(seat: usize, rank: usize) -> Driver {
    let mut driver = lone(&Ground::plain().straight_route()).driver().clone();
    (driver.skill.seat.number, driver.pacing.rank, driver.pacing.pace) = (seat, Some(rank), PACE);
    driver
}

fn paced(seat: usize, rank: usize, standings: &Standings) -> Fx {
    let mut driver = driver(seat, rank);
    driver.choose_pace(Fx(30000), standings);
    driver.pacing.allowed
}

#[test]
fn rivals_take_the_first_seats_and_the_last_cpu_the_last() {
    let deals = [1, 2, 3].map(|seed| {
        Seat::deal(7, &mut Random::new(seed)).iter().map(|seat| seat.number).collect::<Vec<_>>()
    });
    assert!(
        deals.iter().all(|seats| seats[..2] == [1, 2]
            && seats[6] == 7
            && seats.iter().sum::<usize>() == 28)
    );
    assert_ne!(deals[0], deals[1]);
}

#[test]
fn chances_go_by_level_and_seat_and_rivals_read_the_first_column() {
    let chances = |level, number, is_rival| {
        let skill = Skill::new(level, Seat { number, is_rival });
        (skill.drift_chance.0, skill.charge_chance.0)
    };
    assert_eq!(
        [chances(Level::Easy, 2, true), chances(Level::Normal, 4, false)],
        [(2867, 0), (2048, 1638)]
    );
    assert_eq!(
        [chances(Level::Hard, 2, true), chances(Level::Hard, 8, false)],
        [(4096, 4096), (819, 3277)]
    );
}

#[test]
fn the_start_is_drawn_and_rivals_take_the_best_boost() {
    let course = Ground::plain().straight_route().course();
    let launches = |class, racer: usize| -> Vec<_> {
        let race = |seed| {
            Race::new(course.clone(), &Setup { class, seed, ..grand_prix(8) }, None).unwrap()
        };
        (0..60).map(|seed| race(seed).racers[racer].kart.engine.launch).collect()
    };
    assert_eq!(launches(Class::Cc150, 1), [Launch::Boost(4); 60]);
    assert!(
        [2, 3, 4].iter().all(|&number| launches(Class::Cc150, 3).contains(&Launch::Boost(number)))
    );
    assert!(
        launches(Class::Cc50, 7).contains(&Launch::BurnOut)
            && launches(Class::Cc50, 7).contains(&Launch::Plain)
    );
}

#[test]
fn the_row_goes_by_class_in_a_grand_prix_and_by_difficulty_too_elsewhere() {
    let mut setup = Setup { class: Class::Cc100, ..grand_prix(8) };
    (setup.cpu_params.grand_prix[1].extra_speed, setup.cpu_params.versus[1][2].extra_speed) =
        (Fx32(1), Fx32(2));
    assert_eq!((setup.level(), setup.cpu_pace().extra_speed), (Level::Normal, Fx32(1)));
    setup.contest = Contest::Versus(Level::Hard);
    assert_eq!((setup.level(), setup.cpu_pace().extra_speed), (Level::Hard, Fx32(2)));
}

#[test]
fn a_cpu_ahead_of_its_seat_slows_to_the_floor_unless_both_are_past_second() {
    let field = standings(&[2000, 1590, 1099, 566]);
    assert_eq!(
        [paced(3, 2, &field), paced(1, 2, &field), paced(4, 3, &field)],
        [Fx(18500), HASTENED, PACE * Fx(4014)]
    );
}

#[test]
fn the_leader_waits_for_the_fourth_cpu() {
    assert_eq!(
        [566, 565].map(|fourth| paced(1, 1, &standings(&[2000, 1900, 1800, fourth]))),
        [HASTENED, PACE * Fx(3973)]
    );
}

#[test]
fn a_cpu_that_trails_its_gap_catches_up_and_one_that_crowds_drops_back() {
    assert_eq!(paced(2, 2, &standings(&[2000, 2000 - 819 - 100])), Fx(20300) * Fx(4301));
    let mut crowded = standings(&[2000, 1500]);
    assert_eq!(paced(2, 2, &crowded), PACE * Fx(4014));
    crowded.cpus[0].allowed = Fx(14000);
    assert_eq!(paced(2, 2, &crowded), HASTENED);
}

#[test]
fn gaps_open_as_the_race_goes_on() {
    let early = standings(&[615, 615 - 409 - 100]);
    assert_eq!(paced(2, 2, &early), Fx(20300) * Fx(4301));
}

#[test]
fn a_lone_cpu_has_half_the_extra_and_waits_for_the_player() {
    let (mut alone, mut driver) = (standings(&[2000]), driver(1, 1));
    driver.choose_pace(Fx(19000), &alone);
    assert_eq!(driver.pacing.allowed, Fx(19500));
    alone.human = Some(Fx(1000));
    assert_eq!(paced(1, 1, &alone), PACE * Fx(3973));
}

#[test]
fn a_corner_limits_the_pace_and_a_drift_keeps_the_stale_limit() {
    let (field, mut driver) = (standings(&[2000, 1900]), driver(1, 1));
    (driver.error, driver.pacing.pace) = (Fx::whole(90), Fx(40000));
    driver.choose_pace(Fx(50000), &field);
    assert_eq!((driver.pacing.pace, driver.pacing.allowed), (Fx(40960), Fx(24560)));
    (driver.error, driver.drifting) = (Fx::ZERO, Drifting::Release);
    driver.choose_pace(Fx(50000), &field);
    assert_eq!(driver.pacing.allowed, Fx(24560));
}

#[test]
fn the_allowed_pace_replaces_the_goal_but_not_a_boosts() {
    let mut race = lone(&Ground::plain().straight_route()).after(NOTHING, 5);
    race.driver().pacing.allowed = Fx(9000);
    assert_eq!(race.hold(NOTHING, 1).engine.goal, Fx(9000));
    race.boost(0);
    assert_eq!(race.hold(NOTHING, 1).engine.goal, Fx(27815));
}

#[test]
fn a_first_rival_that_has_fallen_behind_swaps_seats_with_the_second() {
    let swaps = |rank, distance, second| Standings::rivals_swap((rank, Fx(distance)), second);
    assert_eq!(
        [swaps(4, 655, 3), swaps(3, 655, 2), swaps(4, 654, 3), swaps(5, 655, 4)],
        [true, false, false, false]
    );
}

#[test]
fn the_clock_draws_once_a_tick_but_not_from_a_time_trials_drivers() {
    let has_drawn = |setup: Setup| {
        let mut race =
            Race::new(Ground::plain().course(), &setup, None).unwrap().after(NOTHING, 180);
        let mut expected = race.random;
        expected.step();
        race.tick(NOTHING);
        race.random == expected
    };
    assert_eq!([grand_prix(1), time_trial()].map(has_drawn), [true, false]);
}
