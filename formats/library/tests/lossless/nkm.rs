use cartwheel_core::{Fx16, Fx32};
use cartwheel_mkds::nkm::{
    Area, BattleGroup, BattlePoint, Camera, Checkpoint, CpuPoint, FieldOfView, FogColor, Group,
    ItemPoint, Nkm, Object, Path, PathPoint, Point, Respawn,
};
use serde_json::json;

use crate::{Codec, hex};

const NKM: Codec<Nkm> = Codec(Nkm::read, Nkm::write);

/// Version 30, with short records, slack, and its data in another order than its header's.
fn old_map() -> Vec<u8> {
    hex("4e4b4d44 1e00 1400 2c000000 00000000 50000000
         49504f49 02000000 00100000 00200000 00300000 00a00000 00000000 00000000 00000000 00500000 deadbeef
         4b54504a 01000000 00000000 00000000 00000000 00000000 00a00500 00000000 ffff 0500
         49504154 01000000 0000 0200 ff00ff ffffff 0000")
}

fn full_map() -> Nkm {
    Nkm {
        objects: vec![Object::default()],
        paths: vec![Path::default()],
        path_points: vec![PathPoint::default()],
        starts: vec![Point::default()],
        respawns: vec![Respawn::default()],
        checkpoints: vec![Checkpoint::default()],
        item_points: vec![ItemPoint::default()],
        cpu_points: vec![CpuPoint::default()],
        cpu_groups: vec![Group::default()],
        areas: vec![Area::default()],
        cameras: vec![Camera::default()],
        ..Nkm::default()
    }
}

#[test]
fn an_old_map_is_read_with_its_layout_apart() {
    let json = NKM.json(&old_map());
    assert_eq!(json["item_points"][0]["position"], json!([1.0, 2.0, 3.0]));
    assert_eq!(json["item_points"][1]["radius"], 5.0);
    assert_eq!(json["respawns"][0]["rotation"][1], 90.0);
    assert_eq!(json["item_groups"][0]["next"], json!([null, 0]));
    assert_eq!(json["layout"]["sections"], json!({ "IPOI": { "slack": "deadbeef" } }));
    assert!(json["layout"].get("corrections").is_none());
    let warning = "respawns[0].item_point leads to item_points[5], but there are only 2";
    assert_eq!(NKM.read(&old_map()).unwrap().1, [warning]);
}

#[test]
fn records_have_their_sizes() {
    let bytes = full_map().write().unwrap();
    assert_eq!(bytes[..12], hex("4e4b4d44 2500 4c00 00000000"));
    assert_eq!(
        bytes.len(),
        0x4C + 16 * 8 + 44 + 60 + 4 + 20 + 28 + 32 + 36 + 20 + 24 + 12 + 72 + 76
    );
    assert_eq!(NKM.read(&bytes).unwrap().0, full_map());
    let battle = Nkm {
        starts: vec![Point::default(); 2],
        battle_points: vec![BattlePoint::default()],
        battle_groups: vec![BattleGroup::default()],
        ..Nkm::default()
    };
    let bytes = battle.write().unwrap();
    assert_eq!(bytes.len(), 0x4C + 16 * 8 + 44 + 2 * 28 + 24 + 20);
    assert_eq!(NKM.read(&bytes).unwrap(), (battle, Vec::new()));
}

#[test]
fn damage_is_survived() {
    for bytes in [old_map(), full_map().write().unwrap()] {
        NKM.assert_survives_damage(&bytes, bytes.len());
    }
}

#[test]
fn edits_are_written_or_refused() {
    let bytes = NKM.edit(&old_map(), "/objects", json!([{ "id": 101 }])).unwrap();
    let (nkm, _) = NKM.read(&bytes).unwrap();
    assert_eq!((nkm.objects[0].kind().unwrap().name, nkm.item_points.len()), ("item box", 2));
    let refuses = |pointer, value, parts| NKM.assert_refuses(&old_map(), pointer, value, parts);
    refuses("/respawns/0/id", json!(3), ["respawns[0].id", "version 32"]);
    refuses("/item_groups/0/next", json!([0, 1, 2, 3]), ["item_groups[0].next", "3 links"]);
}

#[test]
fn an_unknown_section_survives_an_edit() {
    let map = |count| {
        hex(&format!(
            "4e4b4d44 2500 1000 00000000 08000000 58545241 cafef00d
             49504154 01000000 0000 {count} ffffff ffffff 0000"
        ))
    };
    let json = NKM.json(&map("0000"));
    assert_eq!(json["other_sections"], json!([{ "slot": 0, "bytes": "58545241cafef00d" }]));
    assert!(json["layout"].get("corrections").is_none());
    assert_eq!(NKM.edit(&map("0000"), "/item_groups/0/count", json!(1)), Ok(map("0100")));
    NKM.assert_survives_damage(&map("0000"), 44);
}

#[test]
fn derived_values_are_the_known_ones() {
    let ends = [[11_657_168, -5_577_590], [7_013_818, -1_087_630]].map(|end| end.map(Fx32));
    let direction = Checkpoint::between(ends[0], ends[1]).direction;
    // Stored directions can differ by 1 from recomputed ones.
    assert!(direction.iter().zip([2847, 2944]).all(|(ours, stored)| (ours.0 - stored).abs() <= 1));
    let view = FieldOfView::from_degrees(30);
    assert_eq!((view.sine, view.cosine), (Fx16(2048), Fx16(3547)));
    assert_eq!(
        json!(FogColor::from_bits(0xF8000)),
        json!({ "red": 0, "green": 0, "blue": 0, "alpha": 31 })
    );
}
