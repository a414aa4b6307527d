use cartwheel_mkds::courses::Course;
use cartwheel_mkds::nkm::Object;
use cartwheel_mkds::tables::{
    CharacterPhysicsTable, CpuParamsTable, KartOffsetsTable, KartPhysicsTable, ObjectTable,
};
use serde_json::json;

use crate::Codec;

/// Each word holds its own offset, in whole units.
fn numbered(length: u32) -> Vec<u8> {
    (0..length).step_by(4).flat_map(|offset| (offset << 12).to_le_bytes()).collect()
}

#[test]
fn kart_physics_are_at_their_offsets() {
    let codec = Codec(KartPhysicsTable::read, KartPhysicsTable::write);
    let karts = &codec.json(&numbered(2 * 152))["karts"];
    let found = json!([
        karts[0]["top_speed"],
        karts[0]["coast"],
        karts[0]["grip"][0],
        karts[0]["speed_factor"][0],
        karts[1]["name"]
    ]);
    assert_eq!(found, json!([16.0, 44.0, 56.0, 104.0, "Mario b"]));
    codec.assert_survives_damage(&numbered(152), 152);
}

#[test]
fn a_tyres_name_keeps_the_junk_after_it() {
    let codec = Codec(KartOffsetsTable::read, KartOffsetsTable::write);
    let mut bytes = numbered(224);
    bytes[..16].copy_from_slice(b"kart_tire_M\0junk");
    let kart = &codec.json(&bytes)["karts"][0];
    assert_eq!(json!([kart["tire_model"], kart["seats"][12][2]]), json!(["kart_tire_M", 220.0]));
    codec.assert_refuses(
        &bytes,
        "/karts/0/tire_model",
        json!("x".repeat(17)),
        ["tire_model", "16"],
    );
    codec.assert_survives_damage(&bytes, 224);
}

#[test]
fn records_are_named() {
    let course =
        &Codec(CpuParamsTable::read, CpuParamsTable::write).json(&numbered(5760))["courses"][0];
    assert_eq!(
        json!([course["name"], course["versus"][1][0]["gap_scale"]]),
        json!(["GCN Yoshi Circuit", 76.0])
    );
    let table =
        Codec(CharacterPhysicsTable::read, CharacterPhysicsTable::write).json(&numbered(104));
    assert_eq!(
        table["characters"][12],
        json!({ "name": "Shy Guy", "off_road_multiplier": 96.0, "weight": 100.0 })
    );
    let table = Codec(ObjectTable::read, ObjectTable::write).json(&[101, 0].repeat(8));
    assert_eq!(table["objects"][0]["name"], "item box");
}

#[test]
fn courses_and_objects_are_looked_up() {
    assert!((1..=54).all(|id| Course::by_id(id).is_some()));
    let ids = ["CROSS_courseD", "award", "cross"].map(|name| Some(Course::by_archive(name)?.id));
    assert_eq!(ids, [Some(20), Some(52), None]);
    let gear = Object { id: 203, settings: [0, 0, 0, 0, 0, 1, 0], ..Object::default() };
    assert_eq!(gear.kind().unwrap().models, ["gear_black"]);
}
