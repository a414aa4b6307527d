use cartwheel_core::{Fx16, Fx32};
use cartwheel_mkds::kcl::{Attribute, Kcl, Prism, Surface, Triangle, is_kcl};
use serde_json::json;

use crate::{Codec, hex};

const KCL: Codec<Kcl> = Codec(Kcl::read, Kcl::write);
const CORNERS: [[f64; 3]; 3] = [[0.0; 3], [0.0, 0.0, 100.0], [100.0, 0.0, 0.0]];

/// One prism, and one root cube whose first eighth lists it. The rest share its terminator.
fn sample() -> Vec<u8> {
    hex("3c000000 48000000 50000000 70000000 00e00100 00000000 00000000 00000000
         00ffffff 00ffffff 00ffffff 08000000 00000000 00000000 00900100
         00000000 00000000 00000000
         0000 0010 0000  0000 0000 00f0  00f0 0000 0000  500b 0000 500b
         5f6b0400 0000 0000 0100 0200 0300 4a83
         04000000 1e000080 20000080 20000080 20000080 20000080 20000080 20000080 20000080
         0100 0000")
}

#[test]
fn prisms_and_the_octree_are_read() {
    let (kcl, _) = KCL.read(&sample()).unwrap();
    let Triangle { corners, attribute } = kcl.triangles().next().unwrap();
    assert_eq!(corners.map(|corner| corner.map(f64::round)), CORNERS);
    assert_eq!((attribute.surface, attribute.variant_name()), (Surface::OffRoad, Some("grass")));
    assert!(attribute.map_shadow && attribute.floor_mark && attribute.light.get() == 2);
    let at = |x| kcl.octree.prisms_at([x, 0.0, 0.0].map(Fx32::from_f64));
    assert_eq!([at(127.0), at(128.0), at(256.0)], [Some(&[0][..]), Some(&[]), None]);
    assert_eq!(KCL.json(&sample())["layout"], json!({ "shared_tails": [1] }));
    assert!(is_kcl(&sample()[..64], 64) && !is_kcl(&[0; 64], 64) && !is_kcl(&[0xFF; 64], 64));
}

#[test]
fn damage_and_loops_are_survived() {
    KCL.assert_survives_damage(&sample(), sample().len());
    let mut looping = sample();
    looping[0x70] = 0;
    assert_eq!(KCL.read(&looping).unwrap_err().offset(), Some(0x70));
}

#[test]
fn edits_that_do_not_fit_are_refused() {
    let refuses = |pointer, value, parts| KCL.assert_refuses(&sample(), pointer, value, parts);
    refuses("/prisms/0/attribute/variant", json!(8), ["attribute.variant", "0 to 7"]);
    refuses("/prisms/0/face_normal", json!(4), ["prisms[0].face_normal", "below 4"]);
    refuses("/octree/branches/0/0", json!({ "branch": 0 }), ["branches[0]", "at least 1"]);
}

#[test]
fn an_added_prism_gets_into_the_octree() {
    let (mut kcl, _) = KCL.read(&sample()).unwrap();
    let far = [Fx32::from_f64(900.0); 3];
    kcl.positions.push(far);
    kcl.prisms.push(Prism { position: 1, ..kcl.prisms[0] });
    let (kcl, _) = KCL.read(&kcl.write().unwrap()).unwrap();
    assert_eq!(kcl.octree.prisms_at(far), Some(&[1][..]));
}

#[test]
fn a_triangle_typed_by_its_corners_becomes_a_prism() {
    let mut document = KCL.json(&sample());
    let raised = CORNERS.map(|[x, _, z]| [x, 500.0, z]);
    document["new_triangles"] = json!([{ "corners": raised, "surface": "boost_pad" }]);
    let edited: Kcl =
        cartwheel_library::from_json(document.to_string().as_bytes(), "a".as_ref()).unwrap();
    let (kcl, _) = KCL.read(&edited.write().unwrap()).unwrap();
    let attribute = Attribute::of(Surface::BoostPad);
    assert_eq!(kcl.prisms[1], Prism { position: 1, attribute, ..kcl.prisms[0] });
    assert_eq!(kcl.octree.prisms_at(raised[0].map(Fx32::from_f64)), Some(&[1][..]));
}

#[test]
fn a_triangle_gives_the_known_prism() {
    let attribute = Attribute::of(Surface::Road);
    let kcl = Kcl::from_triangles(&[Triangle { corners: CORNERS, attribute }]).unwrap();
    let normals = [[0, 4096, 0], [0, 0, -4096], [-4096, 0, 0], [2896, 0, 2896]];
    assert_eq!(kcl.normals, normals.map(|normal| normal.map(Fx16)));
    assert_eq!((kcl.prisms[0].height, attribute.into_bits()), (Fx32(289_631), 0x8000));
}

#[test]
fn a_built_octree_lists_every_prism_within_reach() {
    let point =
        |x: u32, z: u32| [f64::from(x) * 70.0, f64::from(x * z % 7) * 20.0, f64::from(z) * 70.0];
    let triangles: Vec<_> = (0..900)
        .map(|at| (at % 30, at / 30))
        .map(|(x, z)| [point(x, z), point(x, z + 1), point(x + 1, z)])
        .map(|corners| Triangle { corners, attribute: Attribute::default() })
        .collect();
    let (kcl, _) = KCL.read(&Kcl::from_triangles(&triangles).unwrap().write().unwrap()).unwrap();
    assert!(!kcl.octree.branches.is_empty());
    for (index, triangle) in (0..).zip(&triangles) {
        for corner in triangle.corners {
            for (axis, step) in (0..3).flat_map(|axis| [(axis, -24.0), (axis, 24.0)]) {
                let mut centre = corner;
                centre[axis] += step;
                let near = kcl.octree.prisms_at(centre.map(Fx32::from_f64)).unwrap();
                assert!(near.contains(&index), "prism {index} is not listed at {centre:?}");
            }
        }
    }
}
