//! Search for Reptar's levels, models and characters, from a disc image to the library.

mod house;
mod verdicts;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use cartwheel_library::level::{LevelDocument, ModelList, SpriteList};
use cartwheel_library::{Document, Status, from_json};
use cartwheel_reptar::animation::Animations;
use cartwheel_reptar::collision::Collision;
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::Placements;
use cartwheel_reptar::sprites::SpriteSequences;
use cartwheel_reptar::states::StateTables;
use cartwheel_reptar::template::Templates;
use glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::{Glb, Library};

const LEVEL: &str = "DATA/DB01/LEVEL01.BIN";

fn convert(files: BTreeMap<String, Vec<u8>>) -> Library {
    Library::of(&[("", house::image(files).unwrap())])
}

static HOUSE: LazyLock<Library> = LazyLock::new(|| convert(house::files().unwrap()));

/// The library path of a link in one of database 1's documents.
fn target(link: &str) -> String {
    let climbs = link.matches("../").count();
    ["DATA/DB01/", "DATA/", ""][climbs].to_owned() + link.trim_start_matches("../")
}

fn load<D: Document>(library: &Library, link: &str) -> D {
    from_json(&library.files[&target(link)], Path::new(link)).unwrap()
}

fn follow<D: Document>(link: Option<String>) -> D {
    load(&HOUSE, &link.unwrap())
}

fn vector(value: &Value) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(value.clone()).unwrap().into()
}

/// The triangles of a node's mesh, in the game's units on glTF's axes.
fn triangles(glb: &Glb, node: &str) -> Vec<[Vec3; 3]> {
    let mesh = &glb.json["meshes"][glb.node(node)["mesh"].as_u64().unwrap() as usize];
    let of_primitive = |primitive: &Value| -> Vec<_> {
        let positions = glb.floats(&primitive["attributes"]["POSITION"]);
        let corner = |&index: &[u8; 2]| {
            Vec3::from_slice(&positions[3 * usize::from(u16::from_le_bytes(index))..]) * 1024.0
        };
        glb.bytes(&primitive["indices"]).as_chunks().0.iter().map(corner).collect()
    };
    let corners: Vec<_> =
        mesh["primitives"].as_array().unwrap().iter().flat_map(of_primitive).collect();
    corners.as_chunks().0.to_vec()
}

fn area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

#[test]
fn the_level_document_leads_to_all_that_play_needs() {
    let files = house::files().unwrap();
    let LevelDocument { title, parts, .. } = load(&HOUSE, "LEVEL01.BIN.json");
    assert_eq!(title.as_deref(), Some("The Flat"));
    assert_eq!(load::<Level>(&HOUSE, &parts.rooms).room_at([1, -1, 1]), Some(0));
    assert!(follow::<Placements>(parts.placements).write().unwrap() == files["DB01/DB01LP.BIN"]);
    assert!(follow::<Templates>(parts.templates).write().unwrap() == files["DB00/TEMPLATE.BIN"]);
    assert!(follow::<Collision>(parts.collision).write().unwrap() == files["DB01/LEVEL01.COL"]);
    assert!(follow::<Hierarchies>(parts.hierarchies).write().unwrap() == files["DB01/DB01HIE.BIN"]);
    assert!(
        follow::<Animations>(parts.animations).write().unwrap().keys == files["DB01/DB01ROT.BIN"]
    );
    let states = follow::<StateTables>(parts.states);
    assert_eq!(states.table(1, 1).unwrap().columns(26), Some([None, Some(9), None, None]));
    assert!(follow::<SpriteSequences>(parts.sprite_sequences).sequences.is_empty());
    let (models, sprites) =
        (follow::<ModelList>(parts.models), follow::<SpriteList>(parts.sprites));
    assert_eq!(
        (models.models[&6].boxes[0].max, sprites.sprites[&261].size),
        ([800, 0, 40], [32, 32])
    );
    let files = models.models.values().map(|it| &it.file).chain(parts.characters.values());
    for link in files.chain([&parts.scene, &sprites.sprites[&261].file]) {
        assert!(HOUSE.files.contains_key(&target(link)), "{link}");
    }
    assert!(HOUSE.files.contains_key("DATA/DB01/DB01A.RAW/page_0_256_4bit_palette_16_496.png"));
}

#[test]
fn objects_doors_triggers_and_cameras_are_named() {
    let level = HOUSE.json(&format!("{LEVEL}.json"));
    assert_eq!(
        level["player"],
        json!({ "character": 1, "object": 0, "position": [2048, -350, 1024], "heading": 2048 })
    );
    assert_eq!(
        level["doors"],
        json!([{ "object": 4, "moves": true, "leads_to_level": 13, "cinematic": null }])
    );
    assert_eq!(level["objects"][4]["behaviour"]["open"], 896);
    let radii: Vec<_> =
        level["triggers"].as_array().unwrap().iter().map(|it| &it["radius"]).collect();
    assert_eq!(radii, [15000, 2500]);
    assert_eq!(level["room_triggers"][0]["song"], 1);
    assert_eq!(
        level["cameras"],
        json!([{ "room": 0, "mode": "fixed", "post": 1, "position": [0, -1024, 2048] }])
    );

    let glb = HOUSE.glb(&format!("{LEVEL}.glb"));
    let is_drawn = |node| glb.node(node)["mesh"].is_number();
    assert!(
        ["door_004", "player_000_head", "player_000_shadow", "collectible_005_copy_01"]
            .map(is_drawn)
            == [true; 4]
    );
    assert!(
        ["prop_006", "prop_007", "character_008", "collectible_005", "trigger_door_004"]
            .map(is_drawn)
            == [false; 5]
    );
    assert_eq!(vector(&glb.node("post_001")["translation"]), Vec3::new(0.0, 1.0, -2.0));
}

#[test]
fn the_change_of_axes_keeps_fronts_and_the_sense_of_placements() {
    let glb = HOUSE.glb(&format!("{LEVEL}.glb"));
    assert_eq!(vector(&glb.node("room_00")["translation"]), Vec3::new(3.0, 0.0, -2.0));
    // The floor faces up, and the far wall faces back into the room.
    let facing: Vec3 = triangles(&glb, "room_00").into_iter().map(area).sum();
    assert_eq!(facing, Vec3::new(0.0, 6144.0 * 4096.0, 6144.0 * 2048.0));

    // The game's forward is glTF's -Z, and heading 1024 turns it to +X.
    let forward = |node: &str| {
        Quat::from_array(serde_json::from_value(glb.node(node)["rotation"].clone()).unwrap())
            * Vec3::NEG_Z
    };
    assert!(forward("prop_002").abs_diff_eq(Vec3::X, 1e-3));
    assert!(forward("camera_room_00").abs_diff_eq(Vec3::new(3.0, -1.0, 0.0).normalize(), 1e-3));
}

#[test]
fn a_character_has_a_clip_for_each_state_that_the_level_carries() {
    let mut glb = HOUSE.glb("DATA/DB01/DB01HIE.BIN/character_01.glb");
    assert_eq!(
        glb.names("animations"),
        ["stand", "walk", "walk_first_half", "walk_second_half", "throw", "wait"]
    );
    assert_eq!(
        (&glb.node("root")["translation"], &glb.node("part_02")["skin"]),
        (&Value::Null, &json!(0))
    );
    let clips = glb.json["animations"].take();

    glb.json["animations"] = json!([clips[1]]);
    let (frames, places) = glb.channel("body/translation");
    assert_eq!(frames, [0.0, 10.0, 20.0, 30.0, 40.0]);
    let heights = [350.0, 290.0, 350.0, 290.0, 350.0];
    assert_eq!(places, heights.map(|y| [0.0, y / 1024.0, 0.0]).as_flattened());

    // The key (0, 2896, 0, 2896) turns forward to -X.
    glb.json["animations"] = json!([clips[4]]);
    let arm = Quat::from_slice(&glb.channel("carrying_hand/rotation").1);
    assert!((arm * Vec3::NEG_Z).abs_diff_eq(Vec3::NEG_X, 1e-3));

    // Anyone but the player has root keys scaled by 350 / 561, and waiting travels.
    let mut other = HOUSE.glb("DATA/DB01/DB01HIE.BIN/character_35.glb");
    other.json["animations"] = json!([other.json["animations"][5]]);
    let second = Vec3::from_slice(&other.channel("body/translation").1[3..]) * 1024.0;
    assert!(second.abs_diff_eq(Vec3::new(0.0, 312.57, -62.39), 0.01), "{second}");
}

#[test]
fn materials_say_what_gltf_cannot() {
    let panes = HOUSE.glb("DATA/DB00/BURST2.CMD.glb");
    let materials = panes.json["materials"].as_array().unwrap();
    let blends: Vec<_> = materials.iter().step_by(2).map(|it| &it["extras"]["blend"]).collect();
    assert_eq!(blends, ["average", "add", "subtract", "add_quarter"]);
    assert!(materials.iter().all(|it| it["alphaMode"] == "BLEND" && it["doubleSided"] == true));
    let exact = materials[5]["extras"]["exact_image"].as_u64().unwrap() as usize;
    assert_eq!(panes.names("images")[exact], "page_576_256_4bit_palette_576_496_average");

    // Corners of 160 and 192 show the texel 66 as 66 × 160 / 128 and 66 × 192 / 128.
    let glb = HOUSE.glb(&format!("{LEVEL}.glb"));
    let material = glb.names("materials").iter().position(|it| it.ends_with("bright_192")).unwrap();
    assert_eq!(glb.json["materials"][material]["extras"]["gain"], 1.5);
    let primitives = glb.json["meshes"][0]["primitives"].as_array().unwrap();
    let primitive = primitives.iter().find(|it| it["material"] == material).unwrap();
    let colors = glb.floats(&primitive["attributes"]["COLOR_0"]);
    assert!(
        (colors[0] - (160.0_f32 / 192.0).powf(2.2)).abs() < 0.01 && colors[3] == 1.0,
        "{colors:?}"
    );
    let image = glb.names("images").iter().position(|it| it.ends_with("bright_192")).unwrap();
    let view = &glb.json["bufferViews"]
        [glb.json["images"][image]["bufferView"].as_u64().unwrap() as usize];
    let reader = png::Decoder::new(std::io::Cursor::new(glb.view(view))).read_info().unwrap();
    assert_eq!(reader.info().palette.as_ref().unwrap()[..3], [99, 149, 99]);
}

#[test]
fn the_collision_mesh_closes_the_open_space() {
    let glb = HOUSE.glb("DATA/DB01/LEVEL01.COL.glb");
    let [floors, walls, ceilings] = ["floors", "walls", "ceilings"].map(|it| triangles(&glb, it));
    let tiles = |triangles: &[[Vec3; 3]]| {
        triangles.iter().map(|&it| area(it)).sum::<Vec3>() / (1024.0 * 1024.0)
    };
    assert_eq!([tiles(&floors).y, tiles(&ceilings).y], [23.5, -23.5]);
    let total = tiles(&floors) + tiles(&walls) + tiles(&ceilings);
    assert!(total.length() < 0.01, "{total}");
    let top = floors.as_flattened().iter().map(|it| it.y).fold(0.0, f32::max);
    assert!((top - 768.0).abs() < 1.0, "{top}");
    // Half a tile's diagonal, the other outer walls, and the ramp's sides less what it hides.
    let wall_area: f32 = walls.iter().map(|&it| area(it).length() / (1024.0 * 1024.0)).sum();
    assert!((wall_area - (2.0 * (18.0 + 2.0_f32.sqrt()) + 1.5 - 0.75)).abs() < 0.01, "{wall_area}");
}

#[test]
fn oddities_cost_their_own_records() {
    assert_eq!(HOUSE.manifest.with_status(Status::Failed).count(), 0);
    for warning in ["model 905", "hierarchy 99", "template 9999", "post 77", "room 40"] {
        assert!(HOUSE.warns(LEVEL, warning), "{warning}");
    }
    assert_eq!(HOUSE.asset(LEVEL).warnings.len(), 5);
    assert!(HOUSE.warns("DATA/DB01/DB01HIE.BIN", "character_35 names model 1999"));
    assert_eq!(HOUSE.asset("DATA/DB08/LEVEL08.BIN").status, Status::Unknown);
    assert_eq!(HOUSE.json("DATA/DB19/LEVEL19.BIN.json")["parts"]["models"], Value::Null);
    assert_eq!(triangles(&HOUSE.glb("DATA/DB19/LEVEL19.BIN.glb"), "room_00").len(), 54);
    assert_eq!(HOUSE.asset("DATA/DB22/DB22ROT.BIN").outputs, ["DATA/DB22/DB22ANM.BIN.json"]);
    assert_eq!(HOUSE.glb("DATA/DB22/DB22HIE.BIN/character_01.glb").names("animations").len(), 6);
}

#[test]
fn a_damaged_partner_never_costs_the_level() {
    let mut files = house::files().unwrap();
    files.retain(|path, _| !path.starts_with("DB19") && !path.starts_with("DB22"));
    let mut cut = files.clone();
    cut.get_mut("DB01/DB01MOD.BIN").unwrap().truncate(9);
    let library = convert(cut);
    assert_eq!(library.asset("DATA/DB01/DB01MOD.BIN").status, Status::Failed);
    assert!(library.warns(LEVEL, "DB01MOD.BIN is left out"));
    assert_eq!(load::<LevelDocument>(&library, "LEVEL01.BIN.json").parts.models, None);

    let changes = prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 40);
    let config = Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    };
    let run = TestRunner::new(config).run(&changes, |changes| {
        let mut files = files.clone();
        for (path, bytes) in files.iter_mut().filter(|(path, _)| path.starts_with("DB01")) {
            // Past the headers and the empty tables, where a change has an effect.
            let start = bytes.len().saturating_sub(if path.ends_with("COL") { 250 } else { 1200 });
            let tail = &mut bytes[start..];
            let count = (tail.len() / 30).min(changes.len());
            changes[..count].iter().for_each(|(at, byte)| *at.get_mut(tail) = *byte);
        }
        let is_readable = Level::read(&files["DB01/LEVEL01.BIN"], &mut Default::default()).is_ok();
        prop_assert_eq!(convert(files).files.contains_key(&format!("{LEVEL}.glb")), is_readable);
        Ok(())
    });
    run.unwrap();
}

#[test]
fn an_animation_of_no_state_goes_to_the_characters_that_it_fits() {
    let mut files = house::files().unwrap();
    let mut all: Animations = load(&HOUSE, "DB01ANM.BIN.json");
    all.animations.extend([(700, all.animations[&1].clone()), (701, all.animations[&9].clone())]);
    let mut skeletons: Hierarchies = load(&HOUSE, "DB01HIE.BIN.json");
    skeletons.characters.get_mut(&35).unwrap().channels.remove(&15);
    let (new, skeletons) = (all.write().unwrap(), skeletons.write().unwrap());
    let parts = [("ANM", new.table), ("FRM", new.frames), ("ROT", new.keys), ("HIE", skeletons)];
    files.extend(parts.map(|(name, bytes)| (format!("DB01/DB01{name}.BIN"), bytes)));
    let library = convert(files);
    let [mut tommy, armless] =
        ["01", "35"].map(|it| library.glb(&format!("DATA/DB01/DB01HIE.BIN/character_{it}.glb")));
    assert_eq!(tommy.names("animations")[6..], ["animation_0700", "animation_0701"]);
    assert_eq!(armless.names("animations")[6..], ["animation_0700"]);
    tommy.json["animations"] = json!([tommy.json["animations"][6]]);
    let second = Vec3::from_slice(&tommy.channel("body/translation").1[3..]) * 1024.0;
    assert_eq!(second, Vec3::new(0.0, 290.0, -100.0));
}
