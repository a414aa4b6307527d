//! Search for Reptar's levels and characters, checked in the validator and in Blender.

#[path = "../../../convert/tests/three_d/levels/house.rs"]
pub(crate) mod house;

use cartwheel_convert::Options;
use cartwheel_extract::open_bytes;
use glam::Vec3;

use crate::gltf_tools::{Scenes, assert_box};
use crate::support::Library;

fn scenes() -> Scenes {
    let image = house::image(house::files().unwrap()).unwrap();
    Scenes::of(&Library::of_entries(&[open_bytes("", image)], &Options::default()))
}

#[test]
#[ignore = "needs the Khronos validator and Blender"]
fn every_file_is_valid_and_imports() {
    let scenes = scenes();
    assert_eq!(scenes.complaints(), [""; 0]);
    for (path, report) in scenes.paths.iter().zip(scenes.in_blender(&scenes.paths, None, &[0])) {
        assert_ne!(report["frames"][0]["triangles"], 0, "{path}");
    }
}

#[test]
#[ignore = "needs Blender"]
fn the_published_key_turns_the_arm_to_negative_x() {
    let (scenes, character) = (scenes(), ["DATA/DB01/DB01HIE.BIN/character_01.glb"]);
    // The arm is 500 long from a shoulder at x = 170, and the pupils stand 3 proud of the face.
    for (clip, low, high) in [
        ("stand", [-150.0, 0.0, -500.0], [210.0, 1000.0, 150.0]),
        ("throw", [-330.0, 0.0, -153.0], [170.0, 1000.0, 150.0]),
    ] {
        let report = scenes.in_blender(&character, Some(clip), &[0]);
        assert_box(
            &report[0]["frames"][0],
            [low, high].map(|it| Vec3::from(it) / 1024.0),
            1e-3,
            clip,
        );
    }
}
