//! A course as one scene, from the demo's files in each arrangement that users have.

use std::sync::LazyLock;

use cartwheel_convert::Options;
use cartwheel_core::Warnings;
use cartwheel_extract::{Entry, open_bytes, walk};
use cartwheel_library::{Format, Status};
use cartwheel_mkds::nkm::Nkm;
use serde_json::json;

use crate::support::Library;

pub(crate) static DEMO: LazyLock<[Entry; 1]> =
    LazyLock::new(|| [open_bytes("demo.nds", cartwheel_demo::cartridge().unwrap())]);

/// One of the demo's files or archives, under a new name.
fn part(ending: &str, name: &str) -> Entry {
    let mut entry = walk(&*DEMO).find(|(source, _)| source.ends_with(ending)).unwrap().1.clone();
    entry.name = name.into();
    entry
}

fn convert(inputs: &[Entry]) -> Library {
    Library::with(inputs, &Options::default())
}

#[test]
fn the_demo_converts_without_a_warning_and_every_link_leads_to_a_file() {
    let library = convert(&*DEMO);
    for asset in &library.manifest.assets {
        assert!(asset.status != Status::Failed && asset.warnings.is_empty(), "{asset:?}");
        assert!(asset.outputs.iter().all(|output| library.files.contains_key(output)), "{asset:?}");
    }
    let document = library.json("demo.nds/data/Course/demo.carc/course.json");
    for part in ["scene", "track", "sky", "collision", "map"] {
        let path = format!("demo.nds/data/Course/demo.carc/{}", document[part].as_str().unwrap());
        assert!(library.files.contains_key(&path), "{path}");
    }
    assert_eq!(
        document["objects"][0]["models"],
        json!({ "itembox": "../../Main/MapObj.carc/itembox.nsbmd.glb" })
    );
}

#[test]
fn objects_and_markers_share_the_tracks_scale() {
    let glb = convert(&*DEMO).glb("demo.nds/data/Course/demo.carc/course.glb");
    let map = Nkm::read(&part("course_map.nkm", "").content.read().unwrap(), &mut Warnings::new())
        .unwrap();
    let points = [
        ("start_0", map.starts[0].position),
        ("respawn_3", map.respawns[3].position),
        ("cpu_point_47", map.cpu_points[47].position),
        ("object_1_Figure-8_tree", map.objects[1].position),
    ];
    for (name, position) in points {
        assert_eq!(
            glb.node(name)["translation"],
            json!(position.map(|axis| axis.to_f32() / 16.0)),
            "{name}"
        );
    }
    let names = glb.names("nodes");
    assert!(
        ["track", "sky", "checkpoint_23", "cpu_route", "item_route"]
            .iter()
            .all(|name| names.contains(name))
    );
    assert_eq!(
        glb.names("meshes").iter().filter(|&&name| name == "root").count(),
        5,
        "trees share a mesh"
    );
    assert_eq!(glb.names("animations"), ["ambient"]);
    assert_eq!(glb.channel("sails/rotation").0.last(), Some(&1200.0));
}

#[test]
fn a_lone_archive_converts_with_or_without_its_twin() {
    let (main, twin) =
        (part("demo.carc", "Cross_Course.carc"), part("demoTex.carc", "cross_courseTex.carc"));
    let whole = convert(&[twin, main.clone()]);
    assert!(whole.glb("Cross_Course.carc/course.glb").names("images").contains(&"road"));
    let document = whole.json("Cross_Course.carc/course.json");
    assert_eq!((&document["id"], &document["title"]), (&json!(20), &json!("Figure-8 Circuit")));
    assert!(whole.warns("Cross_Course.carc", "object model \"itembox\" is in neither"));

    let bare = convert(&[main]);
    assert!(!bare.glb("Cross_Course.carc/course.glb").names("images").contains(&"road"));
    assert!(bare.warns("Cross_Course.carc/course_model.nsbmd", "add the Tex archive"));
}

#[test]
fn unpacked_folders_of_any_name_make_the_same_scene() {
    let packed = [part("demo.carc", "my track.carc"), part("demoTex.carc", "my trackTex.carc")];
    let mut folders = [part("demo.carc", "my track"), part("demoTex.carc", "my trackTex")];
    folders.iter_mut().for_each(|folder| folder.format = Format::Folder);
    assert!(
        convert(&folders).files["my track/course.glb"]
            == convert(&packed).files["my track.carc/course.glb"]
    );
}

#[test]
fn a_cut_model_leaves_the_collision_to_show_the_course() {
    let mut model = part("course_model.nsbmd", "").content.read().unwrap().into_owned();
    model.truncate(model.len() / 2);
    let map = part("course_map.nkm", "course_map.nkm");
    let collision = part("course_collision.kcl", "course_collision.kcl");
    let library = convert(&[open_bytes("course_model.nsbmd", model), map, collision]);
    assert_eq!(library.asset("course_model.nsbmd").status, Status::Failed);
    assert!(
        library.glb("course.glb").names("materials").iter().any(|name| name.contains("boost_pad"))
    );
    assert!(library.json("course.json")["track"].is_null());
}

#[test]
fn a_cartridge_lists_the_titles_by_id() {
    let mut folder = part("data/Course", "Course");
    folder.children = vec![part("demo.carc", "bank_course.carc")];
    let list = &convert(&[folder]).json("Course/courses.json")["courses"];
    let expected = json!({
        "id": 22, "title": "Yoshi Falls", "cup": "mushroom", "archive": "bank_course",
        "course": "bank_course.carc/course.json",
    });
    assert_eq!((&list[21], &list[0]["course"]), (&expected, &json!(null)));
}

#[test]
fn only_models_leaves_the_scene_out_and_the_textures_in() {
    let mut options = Options::default();
    options.only = vec![Format::Nsbmd];
    let library = Library::with(&*DEMO, &options);
    assert!(library.files.keys().all(|path| path.contains(".nsbmd") || path == "manifest.json"));
    assert!(
        library
            .glb("demo.nds/data/Course/demo.carc/course_model.nsbmd.glb")
            .names("images")
            .contains(&"road")
    );
}

#[test]
fn the_game_forces_fog_on_the_track_of_most_courses() {
    let fog = |archive: &str, material: &str| {
        let glb = convert(&[part("demo.carc", archive)]).glb(&format!("{archive}/course.glb"));
        let place = glb.names("materials").iter().position(|&name| name == material).unwrap();
        glb.json["materials"][place]["extras"]["fog"] == true
    };
    assert!(fog("a.carc", "road") && !fog("a.carc", "dome"));
    assert!(!fog("desert_course.carc", "road"));
}
