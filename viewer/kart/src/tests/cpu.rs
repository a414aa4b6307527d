//! A CPU's route, steering, drifts and recovery.

use cartwheel_mkds::kcl::Surface;
use cartwheel_mkds::nkm::{Area, AreaKind, AreaShape, DriftHint, Group, Index, Links};

use super::support::*;
use crate::Mishap;
use crate::cpu::{Drifting, Driver, Line, Stage, Stall};
use crate::kart::Launch;
use crate::math::{Axes, Radians};

impl Race {
    pub(super) fn driver(&mut self) -> &mut Driver {
        self.racers[0].driver.as_mut().unwrap()
    }

    fn until_node(&mut self, node: usize) {
        assert!((0..2000).any(|_| {
            self.tick(NOTHING);
            self.driver().line.node == node
        }));
    }

    /// How many numbers a tick draws.
    fn draws(&mut self) -> usize {
        let mut before = self.random;
        self.tick(NOTHING);
        (0..).take_while(|_| before != self.random && before.step() != 0).count()
    }
}

/// One CPU at the start, which takes every chance to drift and has no start boost.
pub(super) fn lone(ground: &Ground) -> Race {
    let mut race = ground.cpus(1);
    race.kart_mut().engine.launch = Launch::Plain;
    (race.driver().skill.drift_chance, race.driver().skill.charge_chance) = (Fx::ONE, Fx::ONE);
    race.after(NOTHING, 180)
}

fn straight() -> Ground {
    Ground::plain().straight_route()
}

fn recovery_area(point: i16, shape: AreaShape) -> Area {
    Area { kind: AreaKind::CpuRecovery, cpu_point: Index(point), shape, ..Area::default() }
}

#[test]
fn the_heading_error_and_the_step_have_their_known_values() {
    for (offset, angle, error, step) in [
        ([0, 0, 4096], 0, 0, 0),
        ([409_600, 0, 819_200], 1899, 108_805, 193),
        ([4096, 0, 4096], 3217, 184_321, 328),
        ([4096, 0, 0], 6434, 368_641, 656),
        ([0, 0, -4096], 12868, 737_282, -1312),
    ] {
        let mut race = lone(&straight());
        let (mut kart, offset) = (race.kart().clone(), Vector::from(offset.map(Fx)));
        let driver = race.driver();
        (kart.pace, driver.line.target) = (Fx(21801), kart.position + offset);
        driver.error = driver.error_from(&kart, Vector::Z);
        driver.steer(&mut kart, Vector::Z);
        assert_eq!(
            (Radians::between(Vector::Z, offset).0.0, driver.error.0, kart.yaw.0 as i16),
            (angle, error, step)
        );
    }
}

#[test]
fn upside_down_the_error_is_the_same_and_the_side_is_the_karts_own() {
    let mut race = lone(&straight());
    let (mut kart, driver) = (race.kart().clone(), race.driver());
    (kart.pace, kart.body) = (Fx(21801), Axes::about(Vector::Z, Angle(32768)));
    driver.line.target = kart.position + Vector::raw(4096, 90000, 4096);
    driver.error = driver.error_from(&kart, Vector::Z);
    driver.steer(&mut kart, Vector::Z);
    assert_eq!(
        (driver.error.0, kart.yaw.0 as i16, kart.steered()),
        (184_321, -328, Some(Side::Right))
    );
}

#[test]
fn the_error_is_refreshed_only_on_the_slot_tick() {
    let mut race = lone(&straight().route(&[(900, 900), (0, -900)])).after(NOTHING, 40);
    for _ in 0..24 {
        let (before, is_slot_tick) = (race.driver().error, race.ticks().is_multiple_of(8));
        race.tick(NOTHING);
        assert_eq!(race.driver().error != before, is_slot_tick);
    }
}

#[test]
fn the_route_step_comes_before_steering() {
    let mut race = lone(&straight().route(&[(30, 20), (-900, 20), (0, -900)]));
    race.driver().error = Fx::whole(30);
    race.tick(NOTHING);
    assert_eq!((race.driver().line.node, race.kart().steered()), (1, Some(Side::Right)));
}

#[test]
fn recentring_takes_the_karts_lane_and_outside_the_route_always_the_left_one() {
    let course = straight().course();
    let line = |x| Line::new(course.route.as_ref().unwrap(), 1, Vector::whole(x, GROUND, 0));
    assert_eq!([-17, 17, 60, -60].map(|x| line(x).lane.0), [1365, -1365, -4096, -4096]);
    assert_eq!(line(-60).target, Vector::whole(50, GROUND, 800));
}

#[test]
fn a_node_is_reached_by_passing_it_or_but_on_a_loop_by_nearing_it() {
    let course = straight().course();
    let line = Line::new(course.route.as_ref().unwrap(), 1, Vector::ZERO);
    let arrived = |x, z| {
        [false, true].map(|is_on_loop| line.has_arrived(Vector::whole(x, 900, z), is_on_loop))
    };
    assert_eq!(
        [arrived(0, 749), arrived(0, 751), arrived(300, 801)],
        [[false; 2], [true, false], [true; 2]]
    );
}

#[test]
fn the_lane_is_kept_for_180_ticks_and_then_wanders_with_two_draws_a_node() {
    let mut race = lone(&straight());
    let draws: Vec<_> = (0..300)
        .map(|_| (race.draws(), race.driver().line.node, race.driver().line.lane))
        .collect();
    let arrivals: Vec<_> = draws
        .windows(2)
        .filter(|it| it[0].1 != it[1].1)
        .map(|it| (it[1].0, it[1].2 - it[0].2))
        .collect();
    assert_eq!(arrivals[0], (1, Fx::ZERO), "the clock draws once a tick");
    assert!(arrivals[1].0 == 3 && (1..=615).contains(&arrivals[1].1.abs().0), "{arrivals:?}");
}

#[test]
fn groups_are_linked_depth_first_and_a_fork_is_drawn() {
    let mut ground = straight();
    let group =
        |first, count, next| Group { first, count, next, previous: Links::to([3]), order: 0 };
    ground.map.cpu_groups = vec![
        group(0, 1, Links::to([2, 1])),
        group(1, 1, Links::to([3])),
        group(2, 1, Links::to([3])),
        group(3, 2, Links::to([0])),
        group(5, 2, Links::to([3])),
    ];
    let course = ground.course();
    let nodes = &course.route.as_ref().unwrap().nodes;
    assert_eq!((&nodes[0].successors[..], &nodes[0].predecessors[..]), (&[2, 1][..], &[4][..]));
    assert_eq!((&nodes[3].predecessors[..], nodes[5].predecessors.len()), (&[2, 1, 6][..], 0));
    let mut race = lone(&ground);
    assert_eq!((0..170).map(|_| race.draws()).sum::<usize>(), 171);
}

fn hinted(hint: DriftHint) -> Race {
    let mut ground =
        Ground::plain().route(&[(0, 600), (100, 900), (400, 1100), (1500, 1100), (0, -900)]);
    (ground.map.cpu_points[0].drift, ground.map.cpu_points[2].drift) = (hint, DriftHint::End);
    lone(&ground)
}

#[test]
fn a_hint_starts_a_drift_that_charges_on_its_40th_tick_and_fires_at_the_end_hint() {
    let mut race = hinted(DriftHint::LeftWithMiniTurbo);
    race.until_node(1);
    assert_eq!(race.until_cue(NOTHING, Cues::RED), 40);
    assert_eq!(
        (race.kart().drift(), race.driver().line.lane),
        (Some((Side::Left, Charge::Ready)), Fx::ZERO)
    );
    race.until_cue(NOTHING, Cues::MINI_TURBO);
    assert_eq!(race.driver().line.node, 3);
}

#[test]
fn a_drift_that_ends_far_off_its_target_hops_straight() {
    let mut race = hinted(DriftHint::Right);
    race.until_cue(NOTHING, Cues::DRIFT_END);
    assert!(race.kart().cues.contains(Cues::HOP) && !race.kart().is_boosting());
    assert_eq!(race.driver().drifting, Drifting::Correct(Side::Left));
    race.hold(NOTHING, 3);
    assert_eq!(race.yaw_change(NOTHING), 720);
    race.hold(NOTHING, 15);
    assert_eq!((race.driver().drifting, race.kart().drift()), (Drifting::No, None));
}

#[test]
fn a_hint_needs_luck_speed_and_a_place_on_the_route() {
    let starts = |change: fn(&mut Kart, &mut Driver)| {
        let mut race = hinted(DriftHint::Left);
        let (mut kart, mut random, course) =
            (race.kart().clone(), race.random, race.course().clone());
        kart.pace = Fx(12840);
        change(&mut kart, race.driver());
        race.driver().take_hint(&kart, course.route.as_ref().unwrap(), &mut random);
        assert_ne!(random, race.random, "it always draws");
        race.driver().drifting != Drifting::No
    };
    assert!(starts(|_, _| {}));
    assert!(!starts(|kart, _| kart.pace = Fx(12839)));
    assert!(!starts(|kart, _| kart.position.x = Fx::whole(51)));
    assert!(!starts(|_, driver| driver.skill.drift_chance = Fx(-1)));
}

#[test]
fn another_kart_spoils_a_cpus_drift() {
    let mut race = hinted(DriftHint::Left);
    race.until_cue(NOTHING, Cues::DRIFT);
    race.kart_mut().touching.kart = true;
    assert_eq!(race.hold(NOTHING, 3).drift(), None);
}

#[test]
fn a_kart_held_from_tick_240_enters_the_stall_stages_on_ticks_259_379_559_and_739() {
    let mut stall = Stall::default();
    let is_change = |&tick: &u32| {
        let before = stall.stage;
        stall.update(tick >= 240, Fx(12287));
        stall.stage != before
    };
    assert_eq!((0..800).filter(is_change).collect::<Vec<_>>(), [259, 379, 559, 739]);
}

#[test]
fn a_stall_needs_a_pace_under_12288_and_is_over_10_ticks_after_the_last_touch() {
    let stage = |runs: &[(u32, bool, i32)]| {
        let mut stall = Stall::default();
        for &(ticks, is_blocked, pace) in runs {
            (0..ticks).for_each(|_| stall.update(is_blocked, Fx(pace)));
        }
        stall.stage
    };
    assert_eq!(stage(&[(50, true, 12288)]), Stage::Normal);
    assert_eq!(
        [9, 10].map(|free| stage(&[(50, true, 0), (free, false, 0)])),
        [Stage::Turn, Stage::Normal]
    );
    assert_eq!(stage(&[(1, true, 0)]), Stage::Turn, "a reset leaves no patience");
}

#[test]
fn stage_1_turns_by_200_towards_the_line_unless_the_kart_faces_against_it() {
    let mut race = lone(&straight());
    let (kart, line) = (race.kart().clone(), &race.driver().line);
    let turn = |x, forward| {
        let mut kart = kart.clone();
        (kart.position.x, kart.body.forward) = (Fx::whole(x), forward);
        line.turn_towards(&mut kart).then_some(kart.yaw.0 as i16)
    };
    assert_eq!(
        [turn(40, Vector::Z), turn(-40, Vector::Z), turn(40, -Vector::Z)],
        [Some(-200), Some(200), None]
    );
}

/// Holds the kart as a wall would, until a stage begins.
fn hold_until(race: &mut Race, stage: Stage) {
    let position = race.kart().position;
    while race.driver().stall.stage != stage && !race.kart().is_being_lowered() {
        let kart = race.kart_mut();
        (kart.position, kart.touching.wall, kart.pace) = (position, true, Fx::ZERO);
        race.tick(NOTHING);
    }
}

#[test]
fn stage_2_backs_up_slowly_stage_3_asks_an_area_and_stage_4_respawns_at_once() {
    let mut ground = straight();
    ground.map.areas = [4, 5]
        .map(|point| Area { size: stored(20, 20, 20), ..recovery_area(point, AreaShape::Box) })
        .into();
    ground.map.respawns[0].cpu_point = Index(2);
    let mut race = lone(&ground).after(NOTHING, 1);
    hold_until(&mut race, Stage::BackUp);
    assert_eq!((race.driver().line.node, race.driver().line.previous), (6, 0));
    hold_until(&mut race, Stage::AskArea);
    assert_eq!((race.driver().line.node, race.driver().pacing.allowed), (4, Fx(12288)));
    hold_until(&mut race, Stage::GiveUp);
    let mishaps: Vec<_> =
        race.racers()[0].record().incidents.iter().map(|it| (it.mishap, it.route_point)).collect();
    assert_eq!(mishaps, [(Mishap::Stall, Some(0)), (Mishap::Recovery, Some(4))]);

    // The reset: the point's own node, from that node's predecessor, with the pacing afresh.
    let driver = race.driver();
    assert_eq!((driver.line.node, driver.line.previous, driver.line.detour), (2, 1, None));
    assert_eq!((driver.error, driver.pacing.pace, driver.pacing.corner), (Fx::ZERO, TOP, Fx::ZERO));
}

#[test]
fn with_no_area_stage_3_drops_the_detour() {
    let mut race = lone(&straight()).after(NOTHING, 1);
    hold_until(&mut race, Stage::BackUp);
    assert!(race.driver().line.detour.is_some());
    hold_until(&mut race, Stage::AskArea);
    assert_eq!(race.driver().line.detour, None);
}

#[test]
fn a_respawn_draws_nothing_unless_its_point_names_no_node() {
    let mut race = lone(&straight());
    let (kart, start, course) = (race.kart().clone(), race.random, race.course().clone());
    for (named, node, has_drawn) in [(Some(3), 3, false), (None, 0, true), (Some(99), 0, true)] {
        let mut random = start;
        race.driver().rejoin(named, &kart, course.route.as_ref().unwrap(), &mut random);
        assert_eq!((race.driver().line.node, random != start), (node, has_drawn));
    }
}

#[test]
fn type_22_sends_a_cpu_to_its_areas_node() {
    let mut ground = straight().wall(Surface::RouteTrigger, 100);
    ground.map.areas =
        vec![Area { position: stored(0, 50, 100), ..recovery_area(4, AreaShape::Box) }];
    let mut race = lone(&ground);
    race.until_node(4);
    assert!(race.kart().position.z < Fx::whole(110));
}

#[test]
fn a_box_area_has_inclusive_bounds_and_a_cylinder_has_no_bottom() {
    let holds = |shape, point| {
        let mut ground = straight();
        ground.map.areas = vec![recovery_area(1, shape)];
        ground.course().recovery_point(point).is_some()
    };
    assert_eq!(
        [Vector::whole(50, 100, -50), Vector::raw(0, -1, 0)].map(|it| holds(AreaShape::Box, it)),
        [true, false]
    );
    let points = [Vector::whole(0, -1000, 0), Vector::whole(0, 51, 0), Vector::whole(40, 0, 40)];
    assert_eq!(points.map(|it| holds(AreaShape::Cylinder, it)), [true, false, false]);
}

#[test]
fn drivers_run_in_index_order_each_on_its_own_slot_tick() {
    let mut race = straight().route(&[(2000, 900), (0, -900)]).cpus(8).after(NOTHING, 184);
    race.racers.iter_mut().for_each(|racer| racer.driver.as_mut().unwrap().error = Fx::ZERO);
    for index in 0..8 {
        race.tick(NOTHING);
        let thinking =
            race.racers.iter().take_while(|racer| racer.driver.as_ref().unwrap().error != Fx::ZERO);
        assert_eq!(thinking.count(), index + 1);
    }

    // When all arrive in one tick, the lower index takes the earlier draws.
    let mut race = straight().cpus(8).after(NOTHING, 370);
    let mut random = race.random;
    for (x, racer) in (0..).step_by(30).zip(&mut race.racers) {
        (racer.kart.position, racer.kart.impulses) =
            (Vector::whole(x, GROUND, 1990), Default::default());
        racer.driver.as_mut().unwrap().line.lane = Fx::ZERO;
    }
    race.tick(NOTHING);
    for racer in &race.racers {
        random.step();
        assert_eq!(
            racer.driver.as_ref().unwrap().line.lane,
            (random.fraction().times(2) - Fx::ONE) * Fx(615)
        );
    }
}
