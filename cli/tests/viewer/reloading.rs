//! Saving a file while the viewer shows it.

use cartwheel_core::{Picture, Warnings};
use cartwheel_export::png;
use cartwheel_library::{load, to_json, write_whole};
use cartwheel_mkds::nkm::Nkm;
use egui::Key;

use crate::desk::{DEMO, Desk, with_a_course, with_copy_of};

const MAP: &str = "out/course_map.nkm.json";
const KEPT: &str = "the last state that could be read";

/// The count beside an overlay's name has become this.
fn counts(desk: &Desk, count: usize) -> bool {
    use egui_kittest::kittest::Queryable;
    desk.ui.query_all_by_label(&count.to_string()).next().is_some()
}

#[test]
fn edited_json_shows_and_a_broken_edit_keeps_the_last_good_state() {
    let mut desk = Desk::open(with_a_course(), Some("track"), None);
    desk.click("Respawn points");
    let (before, mut map) = (desk.picture(), load::<Nkm>(&desk.scratch.path(MAP)).unwrap());
    map.respawns = vec![map.respawns[0]; 777];
    // As an editor on Windows saves it, by putting a new file in its place.
    let text =
        format!("\u{FEFF}{}", String::from_utf8(to_json(&map)).unwrap().replace('\n', "\r\n"));
    write_whole(&desk.scratch.path(MAP), text.as_bytes()).unwrap();
    desk.wait("the edit showed", |desk| counts(desk, 777));
    let edited = desk.picture();
    assert_ne!(edited, before);

    desk.scratch.write(MAP, text.replacen("\"laps\"", "\"lapps\"", 1).as_bytes());
    desk.wait("the mistake showed", |desk| desk.says("unknown field `lapps`"));
    assert!(
        desk.says("course_map.nkm.json")
            && desk.says(" line ")
            && desk.says(KEPT)
            && counts(&desk, 777)
    );
    desk.scratch.write(MAP, text.as_bytes());
    desk.wait("it recovered", |desk| !desk.says(KEPT));
    assert_eq!(desk.picture(), edited);
}

#[test]
fn an_edited_source_shows_and_a_broken_one_keeps_the_last_good_state() {
    let mut desk = Desk::open(with_a_course(), Some("track"), None);
    let mut map =
        Nkm::read(&desk.scratch.read("track/course_map.nkm"), &mut Warnings::new()).unwrap();
    map.respawns = vec![map.respawns[0]; 777];
    let file = map.write().unwrap();
    desk.scratch.write("track/course_map.nkm", &file);
    desk.wait("the edit showed", |desk| counts(desk, 777));
    for (broken, complaint) in
        [(&file[..file.len() / 2], "course_map.nkm: malformed"), (&[][..], "course_map.nkm: ")]
    {
        desk.scratch.write("track/course_map.nkm", broken);
        desk.wait("the damage showed", |desk| desk.says(KEPT));
        assert!(desk.says(complaint) && counts(&desk, 777), "{:?}", desk.ui.state().fault());
        desk.scratch.write("track/course_map.nkm", &file);
        desk.wait("it recovered", |desk| !desk.says(KEPT));
    }
}

#[test]
fn an_edited_png_shows_in_its_effect_and_by_itself() {
    let mut desk =
        Desk::open(with_copy_of("MainEffect.carc/RaceEffect.spa"), Some("RaceEffect.spa"), None);
    desk.key(Key::ArrowRight);
    let before = desk.picture();
    let square = png::encode(&Picture::direct(3, 5, vec![[255; 4]; 15]).unwrap());
    for texture in std::fs::read_dir(desk.scratch.path("out/RaceEffect.spa")).unwrap() {
        std::fs::write(texture.unwrap().path(), &square).unwrap();
    }
    desk.wait("the effect changed", |desk| desk.picture() != before);
    desk.key(Key::ArrowDown);
    assert!(desk.says("3 × 5"));
    desk.scratch.write("out/RaceEffect.spa/texture_000.png", &square[..40]);
    desk.wait("the damage showed", |desk| desk.says("cannot be read as a PNG"));
    assert!(desk.says("3 × 5"));
}

#[test]
fn an_edited_gltf_shows() {
    let mut desk = Desk::open(
        with_copy_of("KartModelSub.carc/character/sprocket/P_SP.nsbmd"),
        Some("P_SP.nsbmd"),
        None,
    );
    let (before, other) =
        (desk.picture(), DEMO.join("library/demo.cue/DATA/DB01/DB01HIE.BIN/character_01.glb"));
    desk.scratch.write("out/P_SP.nsbmd.glb", &std::fs::read(other).unwrap());
    desk.wait("the model changed", |desk| desk.picture() != before);
    assert!(desk.says("stand") && !desk.says(KEPT));
}
