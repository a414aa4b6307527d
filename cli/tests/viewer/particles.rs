//! Playing and editing a particle resource.

use cartwheel_core::{Fx32, Warnings};
use cartwheel_library::load;
use cartwheel_nitro::spa::Spa;
use egui::{Key, Modifiers};

use crate::desk::{Desk, with_copy_of};

const DOCUMENT: &str = "out/RaceEffect.spa.json";

fn fire() -> Desk {
    let mut desk =
        Desk::open(with_copy_of("MainEffect.carc/RaceEffect.spa"), Some("RaceEffect.spa"), None);
    (0..20).for_each(|_| desk.ui.key_press(Key::ArrowRight));
    desk.ui.run_steps(2);
    desk
}

fn set(desk: &mut Desk, field: &str, value: &str) {
    desk.fill(field, value);
    desk.key(Key::Enter);
}

#[test]
fn the_seed_the_pool_and_the_resource_change_what_plays() {
    let mut desk = fire();
    let first = desk.picture();
    desk.key(Key::N);
    assert_ne!(desk.picture(), first);
    set(&mut desk, "Seed", "0");
    assert_eq!(desk.picture(), first);
    assert!(desk.says("of 1000 particles") && !desk.says("The pool fills up"));
    set(&mut desk, "Particle slots", "10");
    assert!(desk.says("10 of 10 particles") && desk.says("The pool fills up"));
    desk.key(Key::PageDown);
    assert!(!desk.says("without end; life 42"));
}

#[test]
fn an_edit_shows_is_undone_and_is_saved_both_ways() {
    let mut desk = fire();
    let (before, mut expected) =
        (desk.picture(), load::<Spa>(&desk.scratch.path(DOCUMENT)).unwrap());
    set(&mut desk, "size", "0.25");
    let smaller = desk.picture();
    desk.click("gravity");
    assert!(smaller != before && desk.picture() != smaller && desk.says("edited"));
    desk.click("Undo");
    assert_eq!(desk.picture(), smaller);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.picture(), before);
    desk.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(desk.picture(), smaller);

    expected.resources[0].size = Fx32(1024);
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(load::<Spa>(&desk.scratch.path(DOCUMENT)).unwrap(), expected);

    let target = desk.scratch.path("notes.spa");
    desk.scratch.write("notes.spa", b"mine");
    desk.fill("to", target.to_str().unwrap());
    desk.click("Save as .spa");
    assert!(desk.says("is there already") && desk.scratch.read("notes.spa") == b"mine");
    desk.click("Replace it");
    assert_eq!(
        Spa::read(&desk.scratch.read("notes.spa"), &mut Warnings::new()).unwrap().resources,
        expected.resources
    );
}

#[test]
fn an_edit_with_no_defined_result_keeps_the_last_run() {
    let mut desk = fire();
    set(&mut desk, "texture", "200");
    assert!(desk.says("has no defined result") && desk.says("of 1000 particles"));
}

#[test]
fn unsaved_edits_outlast_browsing_reloading_and_a_wish_to_quit() {
    let mut desk = fire();
    set(&mut desk, "size", "0.25");
    let edited = desk.picture();
    desk.key(Key::ArrowDown);
    assert_eq!(desk.shown(), "texture_000.png");
    desk.press(Modifiers::COMMAND, Key::Q);
    assert!(desk.says("edits that are not saved") && desk.says("RaceEffect.spa.json"));
    desk.click("Go back");
    desk.key(Key::ArrowUp);
    assert_eq!(desk.picture(), edited);

    // Another program's save wins, and one undo brings the edit back.
    let text = String::from_utf8(desk.scratch.read(DOCUMENT)).unwrap();
    desk.scratch.write(
        DOCUMENT,
        text.replacen("\"particle_life\": 42", "\"particle_life\": 9", 1).as_bytes(),
    );
    desk.wait("it reloaded", |desk| desk.says("life 9;"));
    desk.click("Undo");
    assert!(desk.says("life 42;") && desk.says("edited"));
}
