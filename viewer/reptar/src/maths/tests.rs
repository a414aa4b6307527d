use super::*;
use crate::testing::trig;

#[test]
fn sines_and_units_have_their_measured_values() {
    let trig = trig();
    assert_eq!([trig.sin(2661), trig.cos(2661)], [-3309, -2415]);
    assert_eq!(trig.direction(957).unit(), Vector::new(4081, 0, 420));
}

#[test]
fn a_normal_is_only_roughly_of_unit_length() {
    let normal = |parts: [i32; 3]| Vector::from(parts).normalized().to_array();
    assert_eq!(
        [[0, 0, 17], [3, 0, 4], [4096, 0, 4096]].map(normal),
        [[0, 0, 4102], [2457, 0, 3276], [2896, 0, 2896]]
    );
    let way = trig().to_world(1430) * Vector::FORWARD;
    assert_eq!((way, way.length()), (Vector::new(3333, 0, -2394), 4103));
}

#[test]
fn a_running_step_is_170_long() {
    let step = |heading| {
        let Vector { x, z, .. } = (trig().to_world(heading) * Vector::FORWARD).with_length(170);
        [x, z]
    };
    assert_eq!([0, 512, 1246, 1430].map(step), [[0, 170], [120, 120], [160, -56], [138, -99]]);
}

#[test]
fn a_turn_takes_the_shorter_way_and_a_half_turn_rises() {
    let turns = |from, to| {
        std::iter::successors(Some(from), move |&it| Some(turn_towards(it, to, 160))).skip(1)
    };
    assert_eq!(turns(2048, 1536).take(3).collect::<Vec<_>>(), [1888, 1728, 1568]);
    assert_eq!(turns(0, 2048).nth(6), Some(1120));
    assert_eq!(turns(100, 4000).next(), Some(4036));
}

#[test]
fn range_is_the_longer_side_and_half_the_shorter() {
    let range = |x, z| Vector::ZERO.range_to(Vector::new(x, 999, z));
    assert_eq!([range(3000, -4000), range(1000, 1000)], [5500, 1500]);
}

#[test]
fn bearings_go_round_from_z_to_x() {
    let ways = [[0, 0, 9], [5, 0, 5], [9, 0, 0], [0, 0, -9], [-9, 0, 0], [3 << 21, 0, 3 << 21]];
    assert_eq!(ways.map(|way| trig().bearing(way.into())), [0, 512, 1024, 2048, 3072, 512]);
}

#[test]
fn a_placement_and_a_key_turn_in_opposite_senses() {
    let quarter = [0, 2896, 0, 2896];
    assert_eq!(trig().angles_of(quarter), Angles::from(1024));
    let turned = Matrix::from_key(quarter) * Vector::FORWARD;
    assert!((turned - Vector::new(-4096, 0, 0)).is_within(12), "{turned:?}");
}

#[test]
fn angles_aim_a_vector_where_they_were_taken_from() {
    let way = Vector::new(1000, -700, -400);
    let aimed = trig().to_world(trig().aim(way)) * Vector::ahead(way.length());
    assert!((aimed - way).is_within(16), "{aimed:?}");
}

#[test]
fn keys_blend_along_the_shorter_arc() {
    let [rest, half_turn] = [[0, 0, 0, 4096], [0, 4096, 0, 0]];
    assert_eq!(trig().blend(rest, half_turn, 2048), [0, 2896, 0, 2896]);
    assert_eq!(trig().blend(rest, [0, 0, 0, -4096], 1000), rest);
}
