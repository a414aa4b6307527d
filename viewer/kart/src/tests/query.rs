use cartwheel_core::Fx32;
use cartwheel_core::fields::Bits;
use cartwheel_mkds::kcl::{Attribute, Kcl, Surface, Triangle};

use super::support::*;
use crate::collision::{Contact, Mode, Sphere, Terrain, Touched};

const RADIUS: Fx = Fx(45056);

fn triangle(attribute: Attribute) -> Terrain {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 100.0], [100.0, 0.0, 0.0]];
    let collision = Kcl::from_triangles(&[Triangle { corners, attribute }]).unwrap();
    assert_eq!(collision.prisms[0].height, Fx32(289_631));
    Terrain::new(collision).unwrap()
}

fn sphere([x, y, z]: [i32; 3], previous: Option<[i32; 3]>) -> Sphere {
    let previous = previous.map(|[x, y, z]| Vector::whole(x, y, z));
    Sphere { previous, ..Sphere::new(Vector::whole(x, y, z), RADIUS, Mode::KART) }
}

fn on_road(sphere: Sphere) -> Option<Contact> {
    triangle(Attribute::of(Surface::Road)).query(&sphere)
}

fn query(ground: &Ground, sphere: Sphere) -> Contact {
    ground.course().terrain().query(&sphere).unwrap()
}

#[test]
fn one_triangle_gives_the_known_pushes() {
    for (center, previous, push) in [
        ([20, 10, 20], None, Some(4096)),
        ([20, 11, 20], None, Some(0)),
        ([20, 12, 20], None, None),
        ([-6, 8, 20], None, Some(4995)),
        ([-3, 8, -4], None, Some(7364)),
        ([20, -5, 20], None, Some(65536)),
        ([20, -5, 20], Some([20, 2, 20]), Some(65536)),
        ([20, -5, 20], Some([20, -1, 20]), None),
        ([-6, -2, 20], Some([-6, 3, 20]), None),
        ([20, -19, 20], Some([20, 2, 20]), Some(122_880)),
        ([20, -20, 20], Some([20, 2, 20]), None),
    ] {
        let found = on_road(sphere(center, previous)).map(|it| (it.push, it.touched.bits()));
        assert_eq!(
            found,
            push.map(|y| (Vector::raw(0, y, 0), 0x8400_0001)),
            "{center:?} from {previous:?}"
        );
    }
}

#[test]
fn an_edge_and_a_corner_give_the_known_offsets() {
    assert_eq!(on_road(sphere([-6, 8, 20], None)).unwrap().lowest, Vector::raw(24576, -32768, 0));
    assert_eq!(
        on_road(sphere([-3, 8, -4], None)).unwrap().lowest,
        Vector::raw(12288, -32768, 16384)
    );
}

#[test]
fn below_an_edge_counts_only_from_over_the_face() {
    assert!(on_road(sphere([-2, -2, 20], Some([2, 3, 20]))).is_some());
    assert!(on_road(sphere([-2, -2, 20], None)).is_none());
}

#[test]
fn a_sphere_that_is_leaving_does_not_touch() {
    let rising = |by: i32| Sphere {
        previous: Some(Vector::whole(20, 10, 20).raised(Fx(-by))),
        ..sphere([20, 10, 20], None)
    };
    assert_eq!(
        [819, 820].map(|by| on_road(rising(by)).map(|it| it.push.y)),
        [Some(Fx(4096)), None]
    );
}

#[test]
fn the_back_of_a_fall_boundary_is_hit_only_without_a_previous_centre() {
    let boundary = triangle(Attribute::of(Surface::FallBoundary));
    assert_eq!(boundary.query(&sphere([20, -5, 20], Some([20, -5, 14]))), None);
    // Seen in the game, on Rainbow Road and over Bowser Castle's lava.
    let contact = boundary.query(&sphere([20, -5, 20], None)).unwrap();
    assert_eq!((contact.push, contact.touched.bits()), (Vector::ZERO, 0x8400_0800));
    let lava = triangle(Attribute { light: Bits::new(1), ..variant(Surface::FallBoundary, 2) });
    assert_eq!(lava.query(&sphere([20, 5, 20], None)).unwrap().touched.bits(), 0x8800_0800);
}

#[test]
fn an_item_may_begin_ten_units_behind_a_face() {
    let from =
        |y, mode| on_road(Sphere { mode, ..sphere([20, -12, 20], Some([20, y, 20])) }).is_some();
    assert_eq!(
        [from(-10, Mode::ITEM), from(-11, Mode::ITEM), from(-10, Mode::ITEM | Mode::FRONT_ONLY)],
        [true, false, false]
    );
}

#[test]
fn each_mode_skips_its_own_prisms() {
    let wall = Attribute::of(Surface::Wall);
    let modes = [Mode::KART, Mode::CAMERA, Mode::ITEM, Mode::OBJECT, Mode::LAKITU];
    for (attribute, skipped_by) in [
        (Attribute { ignored_by_karts: true, ..wall }, Mode::KART),
        (Attribute::of(Surface::WallNotForCamera), Mode::CAMERA),
        (Attribute { ignored_by_items: true, ..wall }, Mode::ITEM | Mode::LAKITU),
        (Attribute::of(Surface::Road), Mode::LAKITU),
    ] {
        let misses = |&mode: &Mode| {
            triangle(attribute).query(&Sphere { mode, ..sphere([20, 5, 20], None) }).is_none()
        };
        assert_eq!(modes.into_iter().filter(misses).collect::<Mode>(), skipped_by);
    }
}

#[test]
fn pushes_are_never_summed_and_the_deepest_gives_the_normal() {
    let slope = [[-90, 94, -80], [-90, 106, 80], [90, 106, 80], [90, 94, -80]];
    let ground =
        Ground::plain().quad(Attribute::of(Surface::OffRoad), slope).wall(Surface::Wall, 48);
    let contact = query(&ground, sphere([30, 108, 40], None));
    assert!((Fx::whole(5)..=Fx::whole(6)).contains(&contact.push.y), "{contact:?}");
    assert_eq!((contact.push.z, contact.wall_normal), (Fx::whole(-3), -Vector::Z));
    assert!(contact.floor_normal.z.is_negative());
    assert!(
        [Surface::Road, Surface::OffRoad, Surface::Wall].iter().all(|&it| contact.touched.has(it))
    );
}

#[test]
fn a_full_hit_list_overwrites_its_last_entry_and_a_pad_wins_over_the_road() {
    let layers =
        (0..20).fold(Ground::empty(), |ground, _| ground.floor(Surface::Road, -900..100, GROUND));
    let contact =
        query(&layers.floor(Surface::OffRoad, -900..100, GROUND), sphere([500, 105, 0], None));
    assert_eq!((contact.hits().len(), contact.floor().unwrap().surface), (16, Surface::OffRoad));
    let padded = Ground::empty().floor(Surface::BoostPad, -900..100, GROUND).floor(
        Surface::Road,
        -900..100,
        GROUND,
    );
    assert_eq!(
        query(&padded, sphere([500, 105, 0], None)).floor().unwrap().surface,
        Surface::BoostPad
    );
}

/// A floor that ends at z = 0, with an edge wall hanging from its rim.
fn rim() -> Ground {
    let skirt = [[900, 0, 0], [900, GROUND, 0], [-900, GROUND, 0], [-900, 0, 0]];
    Ground::empty()
        .floor(Surface::Road, -900..0, GROUND)
        .quad(Attribute::of(Surface::EdgeWall), skirt)
}

#[test]
fn an_edge_wall_is_ignored_from_on_top_of_its_rim() {
    let contact = query(&rim(), sphere([300, 108, 3], None));
    assert_eq!(
        contact.touched & (Touched::EDGE | Touched::WALL | Touched::of(Surface::EdgeWall)),
        Touched::EDGE
    );
    assert!(contact.push.y.is_positive() && contact.push.z == Fx::ZERO);
}

#[test]
fn beside_its_rim_an_edge_wall_is_a_wall_and_the_floor_is_gone() {
    let contact = query(&rim(), sphere([300, 103, 8], None));
    assert!(contact.touched.has(Surface::Wall) && contact.touched.has(Surface::EdgeWall));
    assert!(!contact.touched.intersects(Touched::FLOOR) && contact.floor_normal == Vector::ZERO);
    assert!(contact.push.y == Fx::ZERO && contact.push.z.is_positive());
    let alone = query(&rim(), sphere([300, 50, 8], None));
    assert!(alone.touched.has(Surface::Wall) && !alone.touched.has(Surface::EdgeWall));
}

#[test]
fn a_crease_between_walls_carries_a_sphere_out() {
    let side = [[40, 0, -900], [40, 0, 900], [40, 900, 900], [40, 900, -900]];
    let ground = Ground::plain().wall(Surface::Wall, 40).quad(Attribute::of(Surface::Wall), side);
    let carried =
        |x, facing| query(&ground, Sphere { facing, ..sphere([x, 110, 32], None) }).carried;
    assert_eq!(carried(33, Some(Vector::Z)), -Vector::X * (RADIUS >> 5));
    assert_eq!([carried(33, None), carried(0, Some(Vector::Z))], [Vector::ZERO; 2]);
}

#[test]
fn a_prisms_light_and_map_shadow_raise_their_own_flags() {
    let attribute =
        Attribute { light: Bits::new(3), map_shadow: true, ..Attribute::of(Surface::OffRoad) };
    assert_eq!(
        triangle(attribute).query(&sphere([20, 5, 20], None)).unwrap().touched.bits(),
        0xA100_0008
    );
}
