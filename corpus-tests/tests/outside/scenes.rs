//! The whole DS corpus and the demo, converted and then read by the validator and by Blender.

use std::fs;
use std::sync::LazyLock;

use cartwheel_convert::Options;
use cartwheel_extract::{OpenOptions, open, open_bytes};
use cartwheel_library::Status;
use cartwheel_nitro::g3d::animation::JointClip;
use glam::Vec3;
use serde_json::{Value, json};

use crate::gltf_tools::{Scenes, assert_box};
use crate::models::{FIGURE, KNOWN, first_clip, model};
use crate::support::{Library, nds, nds_bytes, shared};

pub(crate) static CORPUS: LazyLock<Library> = LazyLock::new(|| corpus(&Options::default()));

fn corpus(options: &Options) -> Library {
    Library::of_entries(&open(&[nds("")], &OpenOptions::default()).unwrap(), options)
}

pub(crate) fn demo() -> Library {
    Library::of_entries(
        &[open_bytes("demo.nds", cartwheel_demo::cartridge().unwrap())],
        &Options::default(),
    )
}

#[test]
#[ignore = "needs the corpus"]
fn every_listed_file_converts_and_zeros_are_unknown() {
    let list = fs::read_to_string(shared("corpus/MANIFEST.tsv")).unwrap();
    let rows = list.lines().filter_map(|line| line.strip_prefix("nds/")?.split_once('\t'));
    let rows: Vec<_> = rows.filter(|(_, rest)| !rest.starts_with("reference")).collect();
    assert!(rows.len() > 130);
    for (path, _) in rows {
        let asset = CORPUS.asset(path);
        let has_members = CORPUS
            .manifest
            .assets
            .iter()
            .any(|other| other.source.starts_with(&format!("{path}/")));
        assert!(
            asset.status == Status::Converted && (has_members || !asset.outputs.is_empty()),
            "{asset:?}"
        );
    }
    assert_eq!(CORPUS.manifest.with_status(Status::Failed).next(), None);

    let is_wiped = |source: &str| {
        ["course_model_V.", "kuribo.", "/arm9.", "/arm7."].iter().any(|n| source.contains(n))
    };
    let wiped: Vec<_> =
        CORPUS.manifest.assets.iter().filter(|asset| is_wiped(&asset.source)).collect();
    assert_eq!(wiped.iter().map(|asset| asset.status).collect::<Vec<_>>(), [Status::Unknown; 10]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_library_is_the_same_on_one_thread() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert!(pool.install(|| corpus(&Options::default())).files == CORPUS.files);
}

#[test]
#[ignore = "needs the corpus, the Khronos validator and Blender"]
fn every_scene_validates_and_imports() {
    let mut scenes = Scenes::of(&CORPUS);
    scenes.add(&demo(), "");
    let disc = open_bytes("demo.bin", cartwheel_demo::disc().unwrap().bin);
    scenes.add(&Library::of_entries(&[disc], &Options::default()), "disc/");
    assert!(scenes.paths.len() >= 150);
    let reports = scenes.in_blender(&scenes.paths, None, &[0]);
    for (path, report) in scenes.paths.iter().zip(reports) {
        assert!(report["frames"][0]["triangles"].as_u64().unwrap() > 0, "{path} is empty");
    }

    let mut options = Options::default();
    options.core_gltf = true;
    scenes.add(&corpus(&options), "core/");
    assert_eq!(scenes.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs the corpus and the Khronos validator"]
fn the_validator_notices_a_broken_scene() {
    let (path, mut bytes) =
        ("cube.glb", CORPUS.file("HaroohiePals_MarioKartToolbox/imd/cube.nsbmd.glb").to_vec());
    let at = bytes.windows(9).position(|text| text == b"\"min\":[-1").unwrap();
    bytes[at + 8] = b'2';
    let library = Library { manifest: Default::default(), files: [(path.into(), bytes)].into() };
    assert!(Scenes::of(&library).complaints()[0].contains("ACCESSOR_MIN_MISMATCH"));
}

#[test]
#[ignore = "needs the corpus and the Khronos validator"]
fn mutated_models_fail_or_still_validate() {
    let names = ["mario.nsbmd", "walk.nsbca"];
    let mut scenes = Scenes::of(&demo());
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..400 {
        let mut files = names.map(|name| nds_bytes(&format!("{FIGURE}/{name}")));
        let bytes = &mut files[usize::from(round % 4 == 0)];
        for _ in 0..6 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let inputs: Vec<_> =
            names.into_iter().zip(files).map(|(name, bytes)| open_bytes(name, bytes)).collect();
        scenes.add(&Library::of_entries(&inputs, &Options::default()), &format!("{round}/"));
    }
    assert!(scenes.paths.len() > 150, "only {} survived", scenes.paths.len());
    assert_eq!(scenes.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs the corpus and Blender"]
fn blender_sees_the_known_boxes_and_the_walk() {
    let scenes = Scenes::of(&CORPUS);
    let still: Vec<_> = KNOWN.iter().filter(|known| known.0 != FIGURE).collect();
    let paths: Vec<_> =
        still.iter().map(|(folder, name, ..)| format!("{folder}/{name}.nsbmd.glb")).collect();
    for (report, (_, name, _, corners)) in scenes.in_blender(&paths, None, &[0]).iter().zip(still) {
        assert_box(&report["frames"][0], corners.map(Vec3::from), 0.002, name);
    }

    let ((model, drawing), (_, walk)) =
        (model(FIGURE, "mario"), first_clip::<JointClip>(FIGURE, "walk.nsbca"));
    let report =
        &scenes.in_blender(&[format!("{FIGURE}/mario.nsbmd.glb")], Some("walk (anim)"), &[10, 27])
            [0];
    assert_eq!(report["clips"], json!(["idle (animation)", "walk (anim)"]));
    for (index, frame) in [10, 27].into_iter().enumerate() {
        let expected =
            drawing.bounds(&drawing.pose(&walk.poses(&model.rest_poses(), frame))).unwrap();
        assert_box(&report["frames"][index], expected, 0.002, "the walk");
    }
}

#[test]
#[ignore = "needs Blender"]
fn blender_plays_all_five_kinds_of_animation() {
    let figure = "demo.nds/data/KartModelSub.carc/character/sprocket/P_SP.nsbmd.glb";
    let report = &Scenes::of(&demo()).in_blender(&[figure], None, &[0, 15, 46])[0];
    let [start, stride, blink] = [0, 1, 2].map(|index| &report["frames"][index]);
    let shows = |frame: &Value, name| frame["shown"].as_array().unwrap().contains(&json!(name));
    let input = |frame: &Value, key| {
        frame["inputs"][key][0].as_f64().unwrap_or_else(|| panic!("{key} in {frame}"))
    };

    assert_ne!(start["low"], stride["low"], "joints");
    assert!(shows(start, "spark_shown") && !shows(stride, "spark_shown"), "visibility");
    assert!(shows(start, "face_face") && !shows(start, "face_face_shut"), "flip-book");
    assert!(shows(blink, "face_face_shut") && !shows(blink, "face_face"), "flip-book");
    assert_eq!([start, stride].map(|frame| input(frame, "meter/MAPPING/Location")), [0.0, -0.25]);
    assert_eq!(
        [start, stride].map(|frame| (input(frame, "lamp/MATH/Value") * 31.0).round()),
        [31.0, 13.0]
    );
}
