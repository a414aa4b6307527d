//! Falls, respawns, spins and cannons.

use cartwheel_mkds::kcl::{Attribute, Surface};
use cartwheel_mkds::nkm::{Index, Point, Respawn};

use super::support::*;
use crate::{Course, FallCause, Mishap};

fn falling(attribute: Attribute) -> Race {
    let below =
        [(-900, 500), (-900, 1500), (900, 1500), (900, 500)].map(|(x, z)| [x, GROUND - 30, z]);
    let mut race =
        Ground::empty().floor(Surface::Road, -900..500, GROUND).quad(attribute, below).race();
    race.until_cue(A, Cues::FALL);
    race
}

fn placed() -> Race {
    let mut race = falling(Attribute::of(Surface::FallBoundary));
    race.until_cue(NOTHING, Cues::PLACED);
    race
}

#[test]
fn a_kart_that_passes_beneath_a_fall_boundary_does_not_fall() {
    let mut race = Ground::plain().floor(Surface::FallBoundary, 200..400, GROUND + 20).race();
    race.hold(A, 200);
    assert_eq!(race.racers()[0].record().falls(), 0);
}

#[test]
fn type_10_starts_a_fall_slows_the_kart_and_ends_its_boost() {
    let mut race = Ground::road_then(Attribute::of(Surface::OutOfBounds), 600).race().after(A, 150);
    race.boost(0);
    race.until_cue(A, Cues::FALL);
    race.boost(0);
    assert_eq!(
        (race.kart().fall(), race.kart().is_boosting()),
        (Some((FallCause::OutOfBounds, 0)), false)
    );
    let speed = race.kart().speed;
    assert_eq!(race.hold(A, 1).speed, speed * Fx(4030) * Fx(3686), "the accelerator is masked off");
}

#[test]
fn type_10_is_forgiven_while_a_wall_is_touched_but_type_11_is_not() {
    let falls = |surface| {
        let mut race =
            Ground::plain().floor(surface, -50..50, GROUND).wall(Surface::Wall, 10).grid();
        race.hold(NOTHING, 5).fall().is_some()
    };
    assert_eq!([Surface::OutOfBounds, Surface::FallBoundary].map(falls), [false, true]);
}

#[test]
fn below_height_0_is_a_fall() {
    let mut race = Ground::empty().grid();
    race.until_cue(NOTHING, Cues::FALL);
    assert!(race.kart().position.y.is_negative());
    assert_eq!(race.racers()[0].record().incidents[0].mishap, Mishap::Fall(FallCause::Void));
}

#[test]
fn a_boundary_drags_a_kart_to_40_per_cent_and_water_or_lava_to_10_with_no_gravity() {
    for (number, cause, share) in [
        (0, FallCause::Boundary, 1470..1639),
        (1, FallCause::Water, 365..411),
        (2, FallCause::Lava, 365..411),
    ] {
        let mut race = falling(variant(Surface::FallBoundary, number));
        let (sinking, eye) = (race.kart().vertical_speed, race.camera().eye());
        let kart = race.hold(A, 30);
        assert_eq!(kart.fall(), Some((cause, 30)));
        assert!(share.contains(&(kart.velocity.z / (kart.speed * kart.travel.z)).0));
        assert_eq!([kart.vertical_speed == sinking, race.camera().eye() == eye], [number > 0; 2]);
    }
}

#[test]
fn the_picture_fades_from_tick_25_and_the_kart_is_placed_on_tick_121() {
    let mut race = falling(Attribute::of(Surface::FallBoundary));
    assert_eq!([25, 30, 30].map(|ticks| race.hold(A, ticks).fade()), [Fx::ZERO, Fx::HALF, Fx::ONE]);
    assert_eq!(85 + race.until_cue(A | LEFT, Cues::PLACED), 121);
    let kart = race.kart();
    assert_eq!(
        (kart.position, kart.speed, kart.steering.lean),
        (Vector::whole(0, GROUND + 40, -300), Fx::ZERO, Fx::ZERO)
    );
    assert_eq!(race.camera().target().z, Fx::whole(-300));
}

#[test]
fn a_placed_kart_sinks_410_a_tick_for_65_ticks() {
    let mut race = placed();
    let kart = race.hold(A, 65);
    assert_eq!(
        (kart.position.y, kart.is_being_lowered()),
        (Fx::whole(GROUND + 40) - Fx(65 * 410), true)
    );
    assert_eq!(race.hold(A, 1).velocity.y, Fx(-697));
}

#[test]
fn a_first_press_within_2_ticks_of_touchdown_boosts() {
    let touchdown = placed().until(NOTHING, Kart::is_grounded);
    let boosts = |tick: u32| placed().after(NOTHING, tick - 1).hold(A, 5).is_boosting();
    assert_eq!(
        [touchdown - 3, touchdown - 2, touchdown + 2, touchdown + 3].map(boosts),
        [false, true, true, false]
    );
    assert_eq!(
        placed().after(NOTHING, touchdown).kart().vertical_speed,
        Fx(-3485),
        "it does not bounce"
    );
}

#[test]
fn respawns_spread_by_racer_and_follow_the_points_slope() {
    let point = Respawn { rotation: stored(30, 90, 0), ..Respawn::default() };
    let spots = [0, 1, 2, 3, 4, 5, 6, 7]
        .map(|racer| Course::respawn_spot(&point, racer).0.to_array().map(|it| it.0 >> 12));
    assert_eq!(
        spots.map(|[x, _, z]| (x, z)),
        [(0, 0), (0, 30), (0, -30), (-30, 0), (30, 0), (-30, 30), (-30, -30), (30, 30)]
    );
    assert_eq!([spots[0][1], spots[3][1], spots[4][1]], [40, 54, 25]);
}

#[test]
fn a_respawn_yaw_is_quantised_twice() {
    let yaw = |degrees| {
        Course::respawn_spot(&Respawn { rotation: stored(0, degrees, 0), ..Respawn::default() }, 0)
            .1
            .0
    };
    assert_eq!([45, 90, 180, 270].map(yaw), [8192, 16384, 32768, 49151]);
}

#[test]
fn a_checkpoint_names_the_last_respawn_point_of_its_id_and_the_start_stands_in_for_none() {
    let mut ground = Ground::plain();
    ground.map.respawns.push(Respawn {
        position: stored(1, 2, 3),
        id: Index(0),
        ..Respawn::default()
    });
    ground.map.checkpoints[1].respawn = 9;
    assert_eq!(
        [0, 1].map(|cell| ground.course().respawn_point(cell).position),
        [stored(1, 2, 3), stored(0, GROUND, 0)]
    );
}

#[test]
fn in_an_old_map_a_respawn_points_rotation_may_be_a_direction() {
    let mut ground = Ground::plain();
    ground.map.respawns[0].rotation = stored(0, 0, 1);
    assert_eq!(ground.course().respawn_point(0).rotation, stored(0, 0, 1));
    ground.map.version.0 = 34;
    assert_eq!(ground.course().respawn_point(0).rotation[1].0 >> 12, 90);
}

#[test]
fn damage_cancels_a_drift_and_a_boost_spins_only_the_model_and_then_locks_for_10_ticks() {
    let mut race = drifting(LEFT);
    race.boost(0);
    race.spin(0, 1);
    let (speed, kart) = (race.kart().speed, race.hold(A | R, 1));
    assert_eq!((kart.drift(), kart.is_boosting(), kart.model_turn()), (None, false, Angle(1872)));
    assert_eq!(kart.speed, speed * Fx(4030));
    assert_eq!(1 + race.until(A, |kart| !kart.is_damaged()), 36 + 10);
}

#[test]
fn a_cannon_flies_30_units_a_tick_to_beside_its_target_and_then_noses_down() {
    let mut ground = Ground::plain().wall(Surface::CannonTrigger, 100);
    // A fan editor leaves its only target without an id.
    ground.map.cannon_targets = vec![Point {
        position: stored(200, 600, 2500),
        rotation: stored(10, 0, 0),
        ..Point::default()
    }];
    let mut race = ground.race();
    race.boost(0);
    race.until_cue(A, Cues::CANNON);
    let kart = race.hold(B | LEFT, 1);
    assert!(
        (kart.velocity.length() - Fx::whole(30)).abs() < Fx(40)
            && !kart.is_boosting()
            && kart.buttons().is_empty()
    );
    race.until(A, |kart| !kart.is_flying());
    let kart = race.kart();
    assert!(
        (kart.position - Vector::whole(0, 600, 2500)).length() < Fx::whole(31),
        "{:?}",
        kart.position
    );
    assert!((Fx::whole(20)..Fx::whole(21)).contains(&kart.speed));
    let pitch = kart.attitude.pitch;
    assert_eq!(race.hold(A, 1).attitude.pitch - pitch, 50 + 4 * 10);
}
