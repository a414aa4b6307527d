//! The height field.

use cartwheel_reptar::collision::{Collision, CollisionBuilder, Floor, FloorSurface, Probe};

use crate::{read_clean, survives_damage, typed};

/// From (-2048, -31616, -1024) to (2048, 1024, 3072). Column 1 has two storeys in row 0, a slope
/// in row 1, and in row 3 a cell that is split from (1024, 0) to (0, 1024).
fn field() -> Vec<u8> {
    typed(
        "00f8ffff 8084ffff 00fcffff 00000000  00080000 00040000 000c0000 00000000
         02000000 02000000 5a100000  @34 00000000 0300 0500 @102c
         0000 0102 0303
         00 00 20 00 00 80 00 00   28 00 ff 00 21 40 05 03
         08 01 20 01 00 80 01 00
         00 00 20 00 00 80 a0 00   08 01 20 00 00 80 e1 00
         0000 00f0 0000  b0f4 b0f4 0000   0000 0010 0000  0000 500b 500b",
    )
}

#[test]
fn a_point_finds_the_lowest_span_whose_ceiling_is_above_it() {
    let field = read_clean(Collision::read, &field());
    let floors = [1024, 779, -3072, -3073, -9000].map(|y| field.floor_under([-1000, y, -5]));
    assert_eq!(floors, [1024, 1024, 1024, -4096, -4096].map(Some));
    let Probe::Span(span) = field.probe([-1000, -3500, -5]) else { panic!() };
    assert_eq!(
        (span.is_open_at(-3500), span.is_open_at(-4097), span.ceiling),
        (false, true, -31616)
    );
    assert_eq!((span.tile.surface, span.tile.room), (FloorSurface::WATER | FloorSurface::SINKS, 3));
    assert_eq!((span.tile.brightness, span.tile.has_no_ceiling), (64, true));
    assert_eq!(field.probe([-1000, 1025, -5]), Probe::Outside);
    assert_eq!(
        [[-1025, 0, -5], [-1000, 0, 1500]].map(|point| field.probe(point)),
        [Probe::Solid; 2]
    );
}

#[test]
fn slopes_round_as_in_the_game_and_the_last_half_has_its_own_anchor() {
    let field = read_clean(Collision::read, &field());
    // D = -1448 and N = 353 - 724, so the floor is -1024 + 524. The ceiling has D = 1448, N = 653.
    let Probe::Span(span) = field.probe([-524, -1000, 100]) else { panic!() };
    assert_eq!((span.floor, span.ceiling), (-500, -3173));
    let floors =
        [[-1024, 3071], [-1023, 3071], [-1, 3071]].map(|[x, z]| field.floor_under([x, 0, z]));
    assert_eq!(floors, [1024, 1022, 0].map(Some));
}

#[test]
fn the_file_comes_back_from_its_json() {
    let text = serde_json::to_string(&read_clean(Collision::read, &field())).unwrap();
    assert_eq!(serde_json::from_str::<Collision>(&text).unwrap().write().unwrap(), field());
    survives_damage(Collision::read, &field());
}

#[test]
fn the_builder_stacks_storeys_and_lays_ramps() {
    let ground = Floor { x: -2048..2048, z: 0..1024, ceiling: Some(-2048), ..Floor::default() };
    let roof = Floor { x: -2048..0, y: -2304, ceiling: None, ..ground.clone() };
    let ramp = Floor { x: 0..2048, slope: [-512, 0], ..ground.clone() };
    let built =
        CollisionBuilder::default().floor(&roof).floor(&ground).floor(&ramp).build().unwrap();
    let field = read_clean(Collision::read, &built.write().unwrap());
    let floors =
        [[-9, -100], [-9, -3000], [1024, -1500]].map(|[x, y]| field.floor_under([x, y, 9]));
    assert_eq!(floors, [0, -2304, -512].map(Some));
    assert!(field.floor_under([1536, -1500, 9]).unwrap().abs_diff(-768) <= 2);
    assert!(CollisionBuilder::default().floor(&Floor { y: 100, ..ground }).build().is_err());
}
