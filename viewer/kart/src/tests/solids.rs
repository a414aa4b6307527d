use cartwheel_core::Fx32;
use cartwheel_mkds::kcl::Surface;
use cartwheel_mkds::nkm::{Index, Object, Path, PathPoint};

use super::support::*;
use crate::collision::{Contact, Mode, Solid, Sphere, Touched};
use crate::course::Movers;

const BLOCK: u16 = 202;
const GEAR: u16 = 203;

fn movers(id: u16, change: impl FnOnce(&mut Object)) -> Movers {
    Movers::new(&Ground::empty().object(id, stored(0, 500, 0), change).map, false)
}

fn solid(id: u16) -> Solid {
    movers(id, |_| {}).solids[0]
}

/// A sphere of radius 10, so far from the middle of the solid's top.
fn touch_as(mode: Mode, solid: Solid, [x, y, z]: [i32; 3]) -> Option<Contact> {
    let sphere = Sphere::new(Vector::whole(x, 500 + y, z), Fx::whole(10), mode);
    Ground::empty().course().terrain.query_among(&sphere, &[solid])
}

fn touch(solid: Solid, at: [i32; 3]) -> Option<(Vector, u32)> {
    touch_as(Mode::KART, solid, at).map(|contact| (contact.push, contact.touched.bits()))
}

const FLOOR: u32 = 0x4000_0001;
const WALL: u32 = 0x4000_0100;

#[test]
fn a_block_tilted_by_one_degree_has_the_axis_seen_in_the_game() {
    let block = movers(BLOCK, |object| object.rotation = stored(1, 0, 0)).solids[0];
    assert_eq!(block.axes.up, Vector::raw(0, 4095, 69));
    assert_eq!(block.center() - block.position, Vector::raw(0, -204_750, -3450));
}

#[test]
fn a_boxs_top_is_floor_and_its_sides_and_underside_are_walls() {
    let block = solid(BLOCK);
    assert_eq!(touch(block, [0, 7, 0]), Some((Vector::whole(0, 3, 0), FLOOR)));
    assert_eq!(touch(block, [-404, -50, 0]), Some((Vector::whole(-6, 0, 0), WALL)));
    assert_eq!(touch(block, [0, -104, 0]), Some((Vector::whole(0, -6, 0), WALL)));
    assert_eq!([touch(block, [0, 11, 0]), touch(block, [0, -50, 186])], [None, None]);
}

#[test]
fn inside_a_box_the_shallowest_face_wins_and_y_takes_a_tie() {
    assert_eq!(touch(solid(BLOCK), [0, -5, 172]), Some((Vector::whole(0, 0, 13), WALL)));
    assert_eq!(touch(solid(BLOCK), [397, -3, 172]), Some((Vector::whole(0, 13, 0), FLOOR)));
    assert_eq!(touch(solid(BLOCK), [397, -9, 172]), Some((Vector::whole(0, 0, 13), WALL)));
}

#[test]
fn a_boxs_edge_pushes_along_its_diagonal_and_is_floor_unless_the_mode_walls_it() {
    // The console normalises so long a vector only to half a per cent.
    let (push, touched) = touch(solid(BLOCK), [403, 4, 0]).unwrap();
    assert!((push - Vector::whole(3, 4, 0)).length() < Fx(256) && touched == FLOOR, "{push:?}");
    assert_eq!(touch(solid(BLOCK), [406, 6, 181]), None);
    assert_eq!(
        touch_as(Mode::WALLED_EDGES, solid(BLOCK), [403, 4, 178]).unwrap().touched.bits(),
        WALL
    );
}

#[test]
fn a_cylinder_has_caps_a_side_and_a_rim() {
    let gear = solid(GEAR);
    assert_eq!(touch(gear, [100, 7, 100]), Some((Vector::whole(0, 3, 0), FLOOR)));
    assert_eq!(touch(gear, [0, -50, 304]), Some((Vector::whole(0, 0, 6), WALL)));
    assert_eq!(touch(gear, [0, -9, 298]), Some((Vector::whole(0, 0, 12), WALL)));
    assert_eq!(touch(gear, [303, 4, 0]).map(|(push, _)| push.x.0 / 1000), Some(12));
    assert_eq!(touch(gear, [250, 0, 250]), None);
}

#[test]
fn a_cylinders_side_reports_its_distance_from_the_axis_as_its_depth() {
    let pipe = movers(209, |object| object.rotation = stored(90, 0, 0)).solids[0];
    let contact = touch_as(Mode::KART, pipe, [0, 87, -100]).unwrap();
    assert_eq!((contact.push, contact.touched.bits()), (Vector::whole(0, 3, 0), FLOOR));
    assert_eq!(contact.lowest, Vector::whole(0, 20, 0), "the true offset is 7 units down");
}

#[test]
fn a_boost_panel_boosts_on_its_far_half_and_its_edges_there_only_push() {
    let bridge = solid(204);
    assert!(
        touch_as(Mode::KART, bridge, [0, 7, 300])
            .unwrap()
            .touched
            .has(Surface::MinimumSpeedBoostPad)
    );
    assert_eq!(touch(bridge, [0, 7, -40]).unwrap().1, FLOOR);
    assert_eq!(touch(bridge, [0, 7, -70]), None);
    assert_eq!(touch(bridge, [93, 4, 300]).unwrap().1, Touched::SOLID.bits());
}

#[test]
fn outside_the_octree_even_a_solid_is_missed() {
    let far = Solid { position: Vector::whole(9000, 500, 0), ..solid(BLOCK) };
    assert_eq!(touch(far, [9000, 7, 0]), None);
}

#[test]
fn a_cylinder_ramps_up_turns_ramps_down_and_pauses() {
    let mut gear = movers(GEAR, |object| object.settings = [100, 2, 1, 2, 1, 0, 0]);
    let rates = [(); 7].map(|()| {
        gear.tick();
        gear.solids[0].spin
    });
    assert_eq!(rates, [-64, -128, -128, -64, 0, 0, -64]);
}

#[test]
fn a_sliding_block_carries_a_kart_there_and_back() {
    let mut ground =
        Ground::empty().object(BLOCK, stored(0, 0, 0), |object| object.path = Index(0));
    ground.map.paths = vec![Path { point_count: 2, ..Path::default() }];
    ground.map.path_points = [0, 400]
        .map(|x| PathPoint { position: stored(x, GROUND, 0), ..PathPoint::default() })
        .into();
    let mut race = ground.race();
    let mut furthest = Fx::ZERO;
    for _ in 0..650 {
        let position = race.hold(NOTHING, 1).position;
        let block = race.placements().next().unwrap().position;
        assert!(
            race.kart().is_riding() && (position - block).length() < Fx::whole(4),
            "{position:?}"
        );
        furthest = furthest.max(block.x);
    }
    assert!(furthest == Fx::whole(400) && race.kart().position.x < Fx::whole(50));
}

#[test]
fn a_gear_turns_a_kart_with_it() {
    let ground =
        Ground::empty().object(GEAR, stored(-200, GROUND, 0), |object| object.settings[0] = 50);
    let mut race = ground.grid().after(NOTHING, 257);
    assert_eq!(race.yaw_change(NOTHING), 64);
    assert!((race.kart().position - Vector::whole(-200, GROUND, -200)).length() < Fx::whole(8));
}

#[test]
fn an_object_that_is_not_in_time_trials_is_not_there() {
    let map =
        Ground::empty().object(GEAR, [Fx32::ZERO; 3], |object| object.in_time_trials = false).map;
    assert_eq!(
        [false, true].map(|is_time_trial| Movers::new(&map, is_time_trial).solids.len()),
        [1, 0]
    );
}

#[test]
fn a_kart_takes_up_fast_ground_by_a_tenth_a_tick_and_loses_it_slowly_on_a_floor() {
    let mut race = Ground::empty().object(BLOCK, stored(0, GROUND, 0), |_| {}).race();
    race.movers.solids[0].displacement = Vector::whole(4, 1, 0);
    let kart = race.hold(NOTHING, 1);
    assert_eq!(kart.impulses.carry, Vector::raw(4 * 409, 0, 0));
    let mut race = Ground::plain().race();
    race.kart_mut().impulses.carry = Vector::X;
    assert_eq!(race.hold(NOTHING, 1).impulses.carry, Vector::raw(3891, 0, 0));
    assert_eq!(race.hold(NOTHING, 60).impulses.carry, Vector::ZERO);
}
