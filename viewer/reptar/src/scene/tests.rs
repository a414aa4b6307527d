use cartwheel_core::Fx16;
use cartwheel_reptar::collision::{CellHalf, Collision, Floor, Tile};

use super::field::Walk;
use super::*;
use crate::testing::Stage;

fn walk(field: &Field, from: [i32; 3], to: [i32; 3]) -> Option<([i32; 3], [i32; 3])> {
    field.walk(from.into(), to.into()).stop().map(|it| (it.point.to_array(), it.normal.to_array()))
}

#[test]
fn a_segment_stops_at_walls_floors_and_ceilings() {
    let field = Field(Stage::hall().wall(2048..3072, -8192..8192).built().collision);
    assert_eq!(
        walk(&field, [0, -500, 0], [4000, -500, 2000]),
        Some(([2048, -500, 1024], [-4096, 0, 0]))
    );
    assert_eq!(walk(&field, [4000, -500, 9], [0, -500, 9]), Some(([3071, -500, 9], [4096, 0, 0])));
    assert_eq!(walk(&field, [9, -500, 9], [9, 500, 409]), Some(([9, 0, 209], [0, -4096, 0])));
    assert_eq!(walk(&field, [9, -8000, 9], [9, -9000, 9]), Some(([9, -8192, 9], [0, 4096, 0])));
    assert_eq!(field.walk([0, -500, 0].into(), [-7000, -900, 5000].into()), Walk::Clear);
    assert!(matches!(field.walk([2500, -500, 0].into(), Vector::ZERO), Walk::Buried(_)));
}

#[test]
fn a_ramp_stops_a_level_segment_with_its_own_normal() {
    let ramp = Floor { x: 0..4096, z: -8192..8192, slope: [-512, 0], ..Floor::default() };
    let field = Field(Stage::hall().lay(ramp).built().collision);
    let ([x, ..], normal) = walk(&field, [-900, -700, 0], [3000, -700, 0]).unwrap();
    assert!((1396..=1404).contains(&x), "{x}");
    assert_eq!(normal, [-1832, -3664, 0]);
}

#[test]
fn each_half_of_a_split_cell_has_a_wall_on_its_diagonal() {
    let cases = [
        (CellHalf::HighXLowZ, [900, 100], [100, 900], [2896, -2896]),
        (CellHalf::LowXHighZ, [100, 900], [900, 100], [-2896, 2896]),
        (CellHalf::LowXLowZ, [100, 100], [900, 900], [-2896, -2896]),
        (CellHalf::HighXHighZ, [900, 900], [100, 100], [2896, 2896]),
    ];
    for (half, from, to, facing) in cases {
        let tile = Tile { ceiling: 32, is_split: true, half, ..Tile::default() };
        let field = Field(Collision {
            min: [0, -8192, 0],
            max: [1024, 0, 1024],
            floor_normals: vec![[Fx16(0); 3]],
            ceiling_normals: Vec::new(),
            columns: [(0, [(0, vec![tile])].into())].into(),
        });
        let ([x, _, z], normal) =
            walk(&field, [from[0], -500, from[1]], [to[0], -500, to[1]]).unwrap();
        assert!([x, z].iter().all(|it| (490..=530).contains(it)), "{half:?}: {x}, {z}");
        assert_eq!([normal[0], normal[2]], facing);
        assert_eq!(walk(&field, [from[0], -500, from[1]], [from[0] + 50, -500, from[1]]), None);
    }
}

#[test]
fn a_box_is_entered_by_the_face_that_is_met_last() {
    let enter = |from: [i32; 3], to: [i32; 3]| {
        let mut normal = Vector::splat(7);
        let entry = Cuboid::cube(100).enter(from.into(), to.into(), &mut normal);
        (entry.map(|it| (it.share, it.point.to_array())), normal.to_array())
    };
    assert_eq!(enter([-300, 0, 0], [100, 0, 40]), (Some((2048, [-100, 0, 20])), [-4096, 0, 0]));
    assert_eq!(
        enter([-300, 0, 150], [100, 0, -250]),
        (Some((2048, [-100, 0, -50])), [-4096, 0, 0])
    );
    assert_eq!(enter([-150, 0, 300], [250, 0, -100]), (Some((2048, [50, 0, 100])), [0, 0, 4096]));
    assert_eq!(
        enter([150, -300, 150], [-50, 100, -50]),
        (Some((2048, [50, -100, 50])), [0, -4096, 0])
    );
    // A start inside keeps the old normal, and a near miss overwrites it.
    assert_eq!(enter([0, 0, 0], [900, 0, 0]), (Some((0, [0; 3])), [7; 3]));
    assert_eq!(enter([-300, 0, 90], [0, 0, 400]), (None, [-4096, 0, 0]));
}

#[test]
fn sizes_are_the_distance_to_a_corner() {
    let mut stage = Stage::hall();
    stage.item(20, 1, [3000, 0, 0]);
    stage.prop(21, [-3000, 0, 0], [2048; 3]);
    let sizes: Vec<i32> = stage.play().world().scene.objects.iter().map(|it| it.size).collect();
    assert_eq!(sizes, [8192, 649, 1773]);
}

#[test]
fn a_turned_object_is_met_on_its_own_axes() {
    let mut stage = Stage::hall();
    stage.prop(20, [3000, 0, 0], [200, 1000, 2000]).facing(1024);
    let (mut player, mut normal) = (stage.play(), Vector::ZERO);
    let met = player.world().scene.meet_face(
        ObjectId(1),
        [0, -500, 0].into(),
        [4000, -500, 0].into(),
        &mut normal,
    );
    assert_eq!(
        (met.unwrap().point, normal),
        (Vector::new(2000, -500, 0), Vector::new(-4096, 0, 0))
    );
}
