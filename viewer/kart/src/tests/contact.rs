//! Walls, landings, ledges, water, slopes and loops.

use std::f64::consts::TAU;

use cartwheel_mkds::kcl::{Attribute, Surface, Triangle};

use super::support::*;

fn into_wall(surface: Surface, yaw: i32, buttons: Buttons) -> Race {
    let mut ground = Ground::plain().wall(surface, 600);
    ground.map.starts[0].rotation = stored(0, yaw, 0);
    let mut race = ground.race();
    race.until_cue(buttons, Cues::WALL);
    race
}

fn dropped(height: i32, buttons: Buttons) -> Race {
    let mut race = at_speed();
    race.kart_mut().position.y += Fx::whole(height);
    race.until(buttons, Kart::is_grounded);
    race
}

#[test]
fn a_wall_head_on_stops_a_kart_and_bounces_it_two_ticks_later() {
    let mut race = into_wall(Surface::Wall, 0, A);
    assert_eq!(race.kart().engine.hit_cap, Fx(3277) * Fx(41));
    assert_eq!(race.kart().impulses.bounces[0], Vector::raw(0, 0, -6420));
    assert!(!race.clone().hold(A, 1).impulses.is_bouncing(), "a second touch flattens it");
    race.kart_mut().position.z -= Fx::ONE;
    assert_eq!([(); 2].map(|()| race.hold(A, 1).velocity.z.is_negative()), [false, true]);
    assert!(!race.hold(NOTHING, 50).impulses.is_bouncing());
}

#[test]
fn a_glancing_wall_kicks_the_nose_away_and_the_kick_fades() {
    let mut race = into_wall(Surface::Wall, 45, A);
    assert_eq!(race.kart().steering.kick, 3 * 30);
    assert_eq!(race.yaw_change(A), 80);
    assert_eq!(race.hold(A, 15).steering.kick, 0);
    assert_eq!(into_wall(Surface::Wall, -45, A).kart().steering.kick, -90);
}

#[test]
fn a_soft_wall_neither_bounces_nor_kicks() {
    let race = into_wall(Surface::SoftWall, 45, A);
    assert_eq!((race.kart().steering.kick, race.kart().impulses.is_bouncing()), (0, false));
    assert!((race.kart().engine.hit_cap - Fx(4096 - 2896)).abs() < Fx(12));
}

#[test]
fn a_wall_tail_first_has_its_own_cap_and_kick() {
    let race = into_wall(Surface::Wall, 180, B);
    assert_eq!((race.kart().engine.hit_cap, race.kart().steering.kick), (Fx(1229), 300));
}

#[test]
fn a_solid_object_is_a_soft_wall_with_its_own_flag() {
    let mut race = Ground::plain().object(302, stored(0, GROUND, 600), |_| {}).race();
    race.until_cue(A, Cues::WALL);
    let kart = race.kart();
    assert!(kart.touching.object && !kart.touching.wall && !kart.impulses.is_bouncing());
    assert!(kart.position.z < Fx::whole(580) && race.hold(A, 1).speed < Fx(500));
    let mut past_a_ghost = Ground::plain().object(301, stored(0, GROUND, 600), |_| {}).race();
    assert_eq!(past_a_ghost.hold(A, 200).speed, TOP);
}

#[test]
fn only_a_long_fall_bounces_and_none_is_faster_than_6_units() {
    assert_eq!(dropped(25, A).kart().vertical_speed, Fx(-3485));
    assert_eq!(dropped(60, A).kart().vertical_speed, Fx(6144));
    assert!(dropped(800, A).kart().velocity.y >= Fx(-24576));
}

#[test]
fn landing_nose_first_costs_speed() {
    assert_eq!(dropped(200, A).kart().speed, TOP);
    assert!(dropped(200, A | Buttons::UP).kart().speed < TOP * Fx(3300));
}

#[test]
fn a_kart_that_does_not_point_where_it_flies_is_slowed_by_up_to_30_per_cent() {
    let mut race = at_speed();
    race.kart_mut().position.y += Fx::whole(400);
    assert_eq!(race.hold(A, 5).attitude.air_scale, Fx::ONE);
    let kart = race.hold(A, 40);
    assert_eq!((kart.attitude.air_scale, kart.attitude.rate), (Fx(2867), Fx(246)));
}

#[test]
fn a_kart_tilts_to_a_slope_and_once_parked_does_not_creep() {
    let slope = [[-900, 0, -400], [-900, 200, 400], [900, 200, 400], [900, 0, -400]];
    let mut race = Ground::empty().quad(Attribute::of(Surface::Road), slope).race();
    assert!((race.kart().body.up - Vector::raw(0, 3974, -993)).length() < Fx(40));
    assert_eq!(race.kart().attitude.rate, Fx::ZERO);
    let parked = race.kart().position.horizontal();
    assert_eq!(race.hold(NOTHING, 100).position.horizontal(), parked);
}

#[test]
fn a_kart_that_hangs_over_an_edge_wall_is_knocked_off() {
    let skirt = [[900, 0, -3], [900, GROUND, -3], [-900, GROUND, -3], [-900, 0, -3]];
    let ledge = Ground::empty().floor(Surface::Road, -900..-3, GROUND);
    let knock = |ground: &Ground| {
        let mut race = ground.grid();
        race.kart_mut().speed = Fx(500);
        (0..5).map(|_| race.hold(NOTHING, 1).impulses.knock).find(|&knock| knock != Vector::ZERO)
    };
    assert_eq!(knock(&ledge), None);
    let knocked = knock(&ledge.quad(Attribute::of(Surface::EdgeWall), skirt)).unwrap();
    assert!(knocked.z.is_positive() && knocked.y == Fx(-410), "{knocked:?}");
}

#[test]
fn on_rainbow_road_any_rim_knocks_off_a_kart_that_has_sunk_past_it() {
    let is_knocked = |id| {
        let mut race = Ground { id, ..Ground::empty().floor(Surface::Road, -900..20, GROUND) }
            .race()
            .after(A, 15);
        (0..300).any(|tick| {
            race.hold(if tick % 4 == 0 { A } else { NOTHING }, 1).impulses.knock != Vector::ZERO
        })
    };
    assert_eq!([None, Some(29), Some(40)].map(is_knocked), [false, true, true]);
}

#[test]
fn water_slows_a_kart_with_its_depth() {
    let terrain = |depth: i32| {
        Ground::plain()
            .object(1, stored(0, GROUND + depth, 0), |_| {})
            .race()
            .kart()
            .engine
            .terrain
            .0
    };
    assert_eq!([-5, 11, 40].map(terrain), [4096, 2611, 1200]);
}

#[test]
fn flowing_water_pulls_towards_its_object_and_a_cpu_half_as_hard() {
    let ground = Ground::road_then(variant(Surface::FlowingWater, 2), -100).object(
        2,
        stored(1900, GROUND, 0),
        |object| object.settings[..2].copy_from_slice(&[2, 20]),
    );
    let mut race = ground.race();
    assert_eq!(race.kart().impulses.current.0, Fx(3000));
    assert!(race.kart().position.x > Fx::whole(100));
    race.kart_mut().is_cpu = true;
    assert_eq!(race.hold(NOTHING, 1).impulses.current.0, Fx(1500));
}

/// Most of a loop of radius 220, from z = 300.
fn looping() -> Ground {
    let point = |step: u8, x: f64| {
        let part = f64::from(step) / 36.0;
        let (sin, cos) = (part * TAU).sin_cos();
        [x, f64::from(GROUND) + 220.0 * (1.0 - cos), 300.0 + 220.0 * sin + 250.0 * part]
    };
    let mut ground = Ground::empty().floor(Surface::Road, -900..300, GROUND).floor(
        Surface::Road,
        550..3000,
        GROUND,
    );
    for step in 0..30 {
        let [a, b, c, d] = [(step, -400.0), (step + 1, -400.0), (step + 1, 400.0), (step, 400.0)]
            .map(|(step, x)| point(step, x));
        ground.triangles.extend(
            [[a, b, c], [a, c, d]]
                .map(|corners| Triangle { corners, attribute: Attribute::of(Surface::Loop) }),
        );
    }
    ground
}

#[test]
fn on_a_loop_the_local_pitch_holds_a_kart_to_the_track_upside_down() {
    let mut race = looping().race();
    race.until(A, Kart::is_on_loop);
    let (mut lowest_up, mut camera_up) = (Fx::ONE, Fx::ONE);
    while race.kart().body.forward.y > Fx(-4000) {
        let normal = race.kart().floor_normal;
        let kart = race.hold(A, 1);
        assert!(kart.is_grounded(), "{:?}", kart.position);
        assert!((kart.facing.dot(normal) + Fx(582)).abs() < Fx(8), "it is driven into the track");
        assert!(kart.body.side.x > Fx(4080), "the body does not swing round at the top");
        assert!(!race.racers()[0].is_going_the_wrong_way());
        (lowest_up, camera_up) =
            (lowest_up.min(race.kart().body.up.y), camera_up.min(race.camera().up().y));
    }
    assert!(lowest_up < Fx(-4080) && camera_up < Fx(-4000));
}
