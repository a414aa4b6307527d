//! Browsing, clips, cameras, overlays, pictures, fonts and sounds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Barrier};

use cartwheel_app::viewer::{Converted, Converter, Options, Progress};
use egui::{Event, Key, Modifiers, Pos2, Role, pos2};
use egui_kittest::kittest::Queryable;

use crate::desk::{DEMO, Desk, with_a_course};
use crate::support::Scratch;

const STAGE_MIDDLE: Pos2 = pos2(535.0, 660.0);

#[test]
fn the_tree_is_searched_filtered_and_walked() {
    let mut desk = Desk::demo("demo.carc");
    assert!(desk.says("demo.nds/data/Course/demo.carc") && !desk.says("HINT06.TXT"));
    desk.key(Key::Slash);
    desk.ui.event(Event::Text("hints TXT".into()));
    desk.key(Key::Enter);
    assert_eq!(desk.shown(), "HINT01.TXT");
    assert!(!desk.says("course_map.nkm"));
    desk.key(Key::ArrowDown);
    assert_ne!(desk.shown(), "HINT01.TXT");
    desk.click("HINT01.TXT");
    assert!(desk.shown() == "HINT01.TXT" && desk.says("HINT01.TXT.png"));

    let mut desk = Desk::demo("demo.carc");
    desk.ui.get_by_role(Role::ComboBox).click();
    desk.ui.run_steps(3);
    desk.click("Fonts (2)");
    assert!(desk.says("2 of ") && desk.says("demoFont.NFTR") && desk.says("PHOUSE.FNT"));
}

#[test]
fn an_asset_tells_its_warnings_and_leads_to_what_it_draws_on() {
    let mut desk = Desk::demo("DB22/LEVEL22.BIN");
    assert!(desk.says("Warnings (") && desk.says("is placed, but this level lacks it"));
    desk.click("collision: LEVEL22.COL");
    assert_eq!(desk.shown(), "LEVEL22.COL");
    assert!(Desk::demo("arm9.bin").says("in no format that Cartwheel reads"));
}

#[test]
fn a_clip_is_played_paused_stepped_and_scrubbed() {
    let mut desk = Desk::demo("P_SP.nsbmd");
    let at_rest = desk.picture();
    desk.click("Step");
    desk.key(Key::ArrowRight);
    assert!(desk.says(" 3/60") && desk.picture() != at_rest);
    desk.key(Key::Home);
    assert_eq!(desk.picture(), at_rest);
    desk.click("Back");
    assert!(desk.says("60/60"));
    desk.ui.get_by_role(Role::Slider).click();
    desk.ui.run_steps(3);
    assert!(desk.says("0.50/1.00 s"));

    // Nothing asks for a frame while nothing moves, and something does while it plays.
    assert!(desk.ui.try_run().is_ok());
    desk.key(Key::Space);
    assert!(desk.ui.try_run().is_err() && !desk.says("0.50/1.00 s"));
    desk.click("Pause");
    assert!(desk.ui.try_run().is_ok());
    desk.key(Key::PageDown);
    assert!(desk.says(" 1/") && desk.picture() != at_rest);
}

#[test]
fn the_cameras_move_and_frame_again() {
    let mut desk = Desk::demo("LEVEL01.BIN");
    let framed = desk.picture();
    desk.ui.hover_at(STAGE_MIDDLE);
    desk.ui.drag_at(STAGE_MIDDLE);
    desk.ui.hover_at(STAGE_MIDDLE + egui::vec2(90.0, 0.0));
    desk.ui.drop_at(STAGE_MIDDLE + egui::vec2(90.0, 0.0));
    desk.ui.run_steps(2);
    assert_ne!(desk.picture(), framed);
    desk.key(Key::F);
    assert_eq!(desk.picture(), framed);
    desk.click("Fly");
    let at_the_start = desk.picture();
    desk.key(Key::W);
    assert!(at_the_start != framed && desk.picture() != at_the_start);
    desk.key(Key::C);
    assert_eq!(desk.picture(), framed);
    desk.click("Wireframe");
    assert_ne!(desk.picture(), framed);
}

/// Clicks here and there along the stage's middle until the panel has a record with this title.
fn click_until(desk: &mut Desk, title: &str) -> bool {
    (-25..25).any(|step| {
        let place = STAGE_MIDDLE + egui::vec2(step as f32 * 10.0, 0.0);
        desk.ui.hover_at(place);
        desk.ui.drag_at(place);
        desk.ui.drop_at(place);
        desk.ui.run_steps(2);
        desk.says(title)
    })
}

#[test]
fn an_overlay_has_a_legend_and_a_click_shows_its_record() {
    let mut desk = Desk::open(with_a_course(), Some("track"), None);
    assert!(!desk.says("boost pad"));
    desk.key(Key::Num1);
    assert!(desk.says("boost pad") && click_until(&mut desk, "road (asphalt) · prisms["));
    assert!(desk.says("attribute.surface"));
    desk.click("Collision");
    desk.click("Checkpoints");
    assert!(
        !desk.says("prisms[")
            && click_until(&mut desk, "checkpoints[")
            && desk.says("freezes_ranking")
    );

    let mut desk = Desk::demo("LEVEL01.BIN");
    desk.click("Rooms");
    assert!(desk.says("portal") && click_until(&mut desk, "rooms["));
}

#[test]
fn a_picture_zooms_and_a_font_writes() {
    let mut desk = Desk::demo("EYES.TIM");
    let fitted = desk.picture();
    desk.key(Key::Plus);
    assert!(desk.says(" colours") && desk.picture() != fitted);
    desk.key(Key::F);
    assert_eq!(desk.picture(), fitted);

    for font in ["demoFont.NFTR", "PHOUSE.FNT"] {
        let mut desk = Desk::demo(font);
        let sample = desk.picture();
        desk.fill("Type here", "HI ☃");
        assert!(desk.says("Not in this font") && desk.picture() != sample);
    }
}

#[test]
fn messages_are_searched() {
    let mut desk = Desk::demo("common.bmg");
    assert!(desk.says("Final lap!"));
    desk.fill("Find text", "WRONG");
    assert!(desk.says("Turn around!") && !desk.says("Final lap!"));
}

#[test]
fn a_sound_plays_once_and_then_nothing_moves() {
    let mut desk = Desk::demo("chime.swav");
    assert!(desk.says("16000 Hz"));
    desk.click("Start");
    desk.ui.run_steps(70);
    assert!(desk.says("1.00/1.00 s") && desk.says("Start") && desk.ui.try_run().is_ok());
}

#[test]
fn the_play_button_starts_a_race_on_a_lone_course() {
    assert!(Desk::demo("P_SP.nsbmd").ui.query_by_label("Play").is_none());
    let mut desk = Desk::open(with_a_course(), Some("track"), None);
    desk.click("Play");
    desk.wait("the race ran", |desk| {
        desk.ui.state().player().is_some_and(|it| it.session().ticks() > 2)
    });
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the viewer goes by the path".into())
    }
}

#[test]
fn a_dropped_file_opens() {
    let mut desk = Desk::open(with_a_course(), None, Some("chime.swav"));
    desk.scratch.write(
        "lone.glb",
        &std::fs::read(DEMO.join("library/demo.cue/DATA/DB01/LEVEL01.BIN.glb")).unwrap(),
    );
    let in_a_library = DEMO.join("library/demo.nds/data/Main2D_us.carc/common.bmg.json");
    for (path, name) in [
        (desk.scratch.path("track"), "course"),
        (in_a_library, "common.bmg"),
        (desk.scratch.path("lone.glb"), "lone.glb"),
    ] {
        desk.ui.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        desk.wait(name, |desk| desk.shown() == name);
        assert_eq!(desk.ui.state().fault(), None);
    }
    desk.ui.input_mut().dropped_files.push(Arc::new(Dropped(desk.scratch.path("gone.nds"))));
    desk.wait("it complained", |desk| desk.says("cannot read"));
    assert_eq!(desk.shown(), "lone.glb");
}

struct Stalling(Barrier);

impl Converter for Stalling {
    fn convert(&self, _: Option<&Path>, progress: Progress) -> Result<Converted, String> {
        progress(3, 8);
        self.0.wait();
        Err("the disc is cut".into())
    }
}

#[test]
fn frames_go_on_while_a_conversion_runs() {
    let converter = Arc::new(Stalling(Barrier::new(2)));
    let mut desk = Desk::with(
        converter.clone(),
        Scratch::holding("notes.txt", b"").into(),
        Options::default(),
    );
    desk.wait("it showed progress", |desk| desk.says("3 of 8 files"));
    converter.0.wait();
    desk.wait("it showed the error", |desk| desk.says("the disc is cut"));
    assert!(desk.says("Drop a cartridge dump"));
    desk.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(desk.ui.state().shown(), None);
}
