//! Plays the demo disc: the real binary on recorded inputs, and the player as a window drives it.
//!
//! `examples/record_demo.rs` makes the recordings.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use cartwheel_app::library::Library;
use cartwheel_app::play::{self, Host, Plan, Player, Session};
use cartwheel_app::screen::Screen;
use cartwheel_app::sound::Clip;
use cartwheel_core::Picture;
use cartwheel_render::Texture;
use egui::{Event, Key, Modifiers, RawInput};
use serde_json::{Value, json};

use crate::support::Scratch;

const HUB_PLACEMENTS: &str = "library/DATA/DB01/DB01LP.BIN.json";
const SAVE: &str = "saves/reptar-thedollshouse.json";
/// The inputs that skip the hub's cinematic and close its card and its message.
const ARRIVE: &str = "1:south 2: 1:south 2: 1:south 12:";

/// The demo disc, converted once for all the tests.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("play");
    fs::remove_dir_all(&folder).ok();
    let scratch = Scratch::holding("demo.bin", &cartwheel_demo::disc().unwrap().bin);
    assert!(scratch.command("convert demo.bin -o").arg(&folder).output().unwrap().status.success());
    folder
});

/// A folder with a copy of the library and of the recordings.
fn scratch() -> Scratch {
    let scratch = Scratch::holding("notes.txt", b"");
    let manifest = Library::open(&*LIBRARY).unwrap().manifest;
    let outputs = manifest.assets.into_iter().flat_map(|asset| asset.outputs);
    for file in outputs.chain(["manifest.json".to_owned()]) {
        let copy = scratch.path("library").join(&file);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(LIBRARY.join(file), copy).unwrap();
    }
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/replays")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), scratch.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    scratch
}

impl Scratch {
    fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.read(path)).unwrap()
    }

    fn edit(&self, path: &str, change: impl FnOnce(&mut Value)) {
        let mut document = self.json(path);
        change(&mut document);
        self.write(path, document.to_string().as_bytes());
    }

    /// Writes `typed.json`, from spans such as `12:up+south`.
    fn type_replay(&self, setup: Value, spans: &str) {
        let span = |text: &str| {
            let (ticks, buttons) = text.split_once(':').unwrap();
            json!({ "ticks": ticks.parse::<u32>().unwrap(), "buttons": buttons.replace('+', " ") })
        };
        let inputs: Vec<_> = spans.split_whitespace().map(span).collect();
        let replay = json!({ "kind": "replay", "format_version": 1, "level": "1", "setup": setup, "inputs": inputs });
        self.write("typed.json", replay.to_string().as_bytes());
    }

    fn report(&self, arguments: &str) -> Value {
        let (_, errors) =
            self.run(&format!("play library --headless --report report.json {arguments}"), 0);
        assert_eq!(errors, "");
        self.json("report.json")
    }

    fn screenshot(&self, arguments: &str) -> Picture {
        self.run(&format!("play library --size 320x240 --screenshot shot.png {arguments}"), 0);
        Texture::from_png(&self.read("shot.png")).unwrap().to_picture()
    }
}

/// How many pixels differ plainly between two pictures.
fn difference(a: &Picture, b: &Picture) -> usize {
    a.colors().zip(b.colors()).filter(|(a, b)| (0..3).any(|it| a[it].abs_diff(b[it]) > 24)).count()
}

#[test]
fn level_13_is_won() {
    let report = scratch().report("--replay race.json");
    let outcomes = json!([{ "level": 13, "outcome": "lost" }, { "level": 13, "outcome": "won" }]);
    assert_eq!(report["outcomes"], outcomes);
    assert_eq!([&report["level"], &report["outcome"]], [&json!(13), &json!("won")]);
    assert_eq!(report["player"]["level"], 1, "the hub follows");
    assert!(report["bars"].as_u64().unwrap() >= 2, "{report}");
}

#[test]
fn level_10_is_won() {
    let report = scratch().report("--replay hide_and_seek.json");
    assert_eq!(report["outcomes"], json!([{ "level": 10, "outcome": "won" }]));
    assert_eq!([&report["player"]["level"], &report["pieces"]], [1, 2]);
}

#[test]
fn the_house_is_walked_from_the_dresser_to_the_garden() {
    let report = scratch().report("--replay house.json");
    assert_eq!([&report["level"], &report["outcome"]], [&json!(1), &json!("running")]);
    assert_eq!([&report["player"]["room"], &report["bars"]], [3, 1]);
}

#[test]
fn with_no_user_the_race_is_lost_and_its_recording_plays_the_same() {
    let scratch = scratch();
    let first = scratch.report("--level biscuit --seed 5 --record again.json");
    assert_eq!(
        [&first["level"], &first["outcome"], &first["missing"]],
        [&json!(13), &json!("lost"), &json!([])]
    );
    assert_eq!(scratch.report("--replay again.json --jobs 1 --screenshot end.png"), first);
    assert_ne!(scratch.report("--level 13 --seed 6")["state_hash"], first["state_hash"]);

    scratch.edit("again.json", |replay| replay["setup"]["seed"] = 6.into());
    let (_, errors) = scratch.run("play library --headless --replay again.json", 1);
    assert!(errors.contains("went differently"), "{errors}");
}

#[test]
fn wrong_usage_says_what_can_be_done() {
    let scratch = scratch();
    scratch.type_replay(json!({ "progress": { "peices": [] } }), "1:");
    for (arguments, advice) in [
        ("library --headless --level 2", "10 (Hide and Seek), 13 (The Great Biscuit Race)"),
        ("library --headless --level 13 --class 50", "is not a race"),
        ("library --headless --overlay walls", "only collision, probes, markers"),
        ("library --headless --ticks 99999999999", "the limit is 1048576"),
        ("library --screenshot a.jpg", "must end in .png"),
        ("library --headless --replay library/manifest.json", "where \"replay\" is needed"),
        ("library --headless --replay typed.json", "unknown field `peices`"),
        ("notes.txt --headless", "no course or level"),
    ] {
        let (_, errors) = scratch.run(&format!("play {arguments}"), 2);
        assert!(errors.contains(advice), "{arguments}: {errors}");
    }
}

#[test]
fn a_lost_scene_model_or_font_is_told_and_changes_nothing_in_play() {
    let scratch = scratch();
    let whole = scratch.report("--level 13 --ticks 60");
    scratch.write("library/DATA/DB13/LEVEL13.BIN.glb", b"glTF");
    fs::remove_file(scratch.path("library/DATA/DB13/DB13MOD.BIN/model_1012.glb")).unwrap();
    fs::remove_file(scratch.path("library/DATA/FONTS/PHOUSE.FNT.png")).unwrap();
    let (_, errors) = scratch
        .run("play library --level 13 --ticks 60 --screenshot a.png --report report.json", 0);
    assert!(
        ["LEVEL13.BIN.glb", "model_1012.glb", "PHOUSE.FNT.png"]
            .iter()
            .all(|it| errors.contains(it)),
        "{errors}"
    );
    assert_eq!(scratch.json("report.json"), whole);
}

#[test]
fn a_card_is_the_one_that_was_converted() {
    let scratch = scratch();
    scratch.type_replay(json!({}), "1:south 2:");
    let shown = scratch.screenshot("--replay typed.json");
    let card =
        Texture::from_png(&scratch.read("library/DATA/HINTS/HINT01.TXT.png")).unwrap().to_picture();
    let at_4_to_3 = (0..320 * 240).map(|at| card.pixel((at % 320 * 16 + 8) / 10, at / 320));
    assert!(difference(&shown, &Picture::direct(320, 240, at_4_to_3.collect()).unwrap()) < 100);
}

#[test]
fn a_cinematic_and_a_level_are_seen_from_their_cameras_and_overlays_show() {
    let scratch = scratch();
    let is_fur =
        |[red, green, blue, _]: [u8; 4]| red > 200 && (100..150).contains(&green) && blue < 60;
    let fur = |picture: &Picture| picture.colors().filter(|&color| is_fur(color)).count();
    scratch.type_replay(json!({}), "80:");
    let [far, near] =
        [15, 75].map(|tick| scratch.screenshot(&format!("--replay typed.json --ticks {tick}")));
    assert!(fur(&far) > 30 && fur(&near) > 2 * fur(&far), "the camera closes in on the fox");

    let plain = scratch.screenshot("--ticks 40");
    assert!(is_fur(plain.pixel(160, 140)), "the camera is behind the fox's head");
    for (overlay, least) in [("collision", 20_000), ("markers", 100)] {
        let shown = scratch.screenshot(&format!("--ticks 40 --overlay {overlay}"));
        assert!(difference(&plain, &shown) > least, "{overlay}");
    }
}

#[test]
fn a_cinematic_moves_the_mouth_and_the_eyes_and_nothing_else() {
    let scratch = scratch();
    scratch.type_replay(json!({}), "75:");
    let [smile, wrapped, gape, shut] = [(1, 1), (11, 1), (3, 1), (1, 3)].map(|(mouth, eyes)| {
        scratch.edit("library/DATA/CINEMAT/CINEPAK/CINEPAK1.BIN/cinematic_07.json", |document| {
            for frame in document["frames"].as_array_mut().unwrap() {
                (frame["poses"][0]["mouth"], frame["poses"][0]["eyes"]) =
                    (mouth.into(), eyes.into());
            }
        });
        scratch.screenshot("--replay typed.json")
    });
    assert!(smile == wrapped, "10 is taken from a mouth's frame");
    let changes = [&gape, &shut].map(|other| difference(&smile, other));
    assert!(changes.iter().all(|count| (10..500).contains(count)), "{changes:?}");
}

#[test]
fn a_cinematic_does_not_move_the_props_that_have_a_characters_id() {
    let scratch = scratch();
    scratch.type_replay(json!({}), "40:");
    let before = scratch.screenshot("--replay typed.json");
    scratch.edit(HUB_PLACEMENTS, |all| {
        let objects = all["objects"].as_array_mut().unwrap();
        objects.rotate_right(1);
        objects.iter_mut().for_each(|it| it["id"] = 1492.into());
    });
    assert_eq!(difference(&before, &scratch.screenshot("--replay typed.json")), 0);
}

#[test]
fn a_game_is_saved_quit_and_continued() {
    let scratch = scratch();
    let start_screen = json!({ "start_screen": true });
    let new_game = format!("1:south 2: 1:south 2: {ARRIVE}");
    let quit = "1:start 1: 1:right 1: 1:south 1: 1:left 1: 1:south 1:";
    scratch.type_replay(start_screen.clone(), &format!("{new_game} 20:up {quit} 1:south 9:"));
    let continued = scratch.report("--replay typed.json --saves saves");
    assert_eq!([&continued["pieces"], &continued["player"]["position"][0]], [1, 5775]);
    assert_eq!(scratch.json(SAVE)["kind"], "reptar_save");

    scratch.edit(SAVE, |save| save["progress"]["bars_won"] = 7.into());
    scratch.type_replay(start_screen.clone(), "1:south 9:");
    assert_eq!(scratch.report("--replay typed.json --saves saves --record kept.json")["bars"], 7);
    assert_eq!(scratch.report("--replay kept.json")["bars"], 7, "a recording holds its save");

    scratch.type_replay(start_screen.clone(), &format!("1:down 1: {new_game}"));
    let (_, errors) = scratch.run("play library --headless --replay typed.json --saves saves", 0);
    assert!(errors.contains("only if you choose Save"), "{errors}");
    assert_eq!(scratch.json(SAVE)["progress"]["bars_won"], 7, "a new game leaves the old one");
    scratch.type_replay(
        start_screen,
        &format!("1:down 1: {new_game} 1:start 1: 1:down 1: 1:south 1:"),
    );
    scratch.run("play library --headless --replay typed.json --saves saves", 0);
    assert_eq!(scratch.json(SAVE)["progress"]["bars_won"], 0, "until it is saved");
}

#[test]
fn a_level_is_chosen_from_the_start_screen_and_left_from_the_pause_menu() {
    let scratch = scratch();
    let choose = "1:down 1: 1:south 1: 1:down 1: 1:south 2: 1:south 2: 1:south 9:";
    let leave = "1:start 1: 1:right 1: 1:right 1: 1:south 1: 1:left 1: 1:south 9:";
    for (spans, level) in [(choose.to_owned(), 10), (format!("{choose} {leave}"), 1)] {
        scratch.type_replay(json!({ "start_screen": true }), &spans);
        assert_eq!(scratch.report("--replay typed.json")["player"]["level"], level);
    }
}

#[test]
fn select_asks_and_then_starts_the_level_again() {
    let scratch = scratch();
    for (answer, x) in
        [("1:south", false), ("1:left 1: 1:start", false), ("1:left 1: 1:south", true)]
    {
        scratch.type_replay(json!({}), &format!("{ARRIVE} 20:up 1:select 1: {answer} 2:"));
        assert_eq!(
            scratch.report("--replay typed.json")["player"]["position"][0] == 5775,
            x,
            "{answer}"
        );
    }
}

#[test]
fn an_activity_saves_nothing_and_ends_in_its_menu() {
    let scratch = scratch();
    let race = "1:down 1: 1:down 1: 1:south 1: 1:south 2: 1:south 9:";
    let save = "1:start 1: 1:down 1: 1:south 1: 1:north 1:";
    // After the lost race Cross chooses it again, and it is lost again.
    scratch.type_replay(
        json!({ "start_screen": true }),
        &format!("{race} {save} 3000: 1:south 2000:"),
    );
    let report = scratch.report("--replay typed.json --saves saves");
    assert_eq!(report["outcomes"], Value::from(vec![json!({ "level": 13, "outcome": "lost" }); 2]));
    assert!(!scratch.path("saves").exists());
}

#[test]
fn the_volumes_are_kept_from_one_run_to_the_next() {
    let scratch = scratch();
    let spans = "1:down 1: 1:down 1: 1:down 1: 1:south 1: 1:left 1: 1:down 1: 1:right 1:";
    scratch.type_replay(json!({ "start_screen": true }), spans);
    for music in [90, 80] {
        scratch.report("--replay typed.json --saves saves");
        let volumes = scratch.json("saves/reptar.volumes.json");
        assert_eq!([&volumes["music"], &volumes["effects"]], [music, 100]);
    }
}

#[test]
fn the_opening_ends_with_its_title() {
    let scratch = scratch();
    scratch.type_replay(json!({ "start_screen": true }), "1:south 36:");
    let shots =
        || [15, 29].map(|it| scratch.screenshot(&format!("--replay typed.json --ticks {it}")));
    let titled = shots();
    scratch
        .edit("library/DATA/CINEMAT/OPEN.BIN/cinematic_00.json", |it| it["timed_calls"] = 0.into());
    let plain = shots();
    let changes = [0, 1].map(|at| difference(&titled[at], &plain[at]));
    assert!(changes[0] == 0 && changes[1] > 3000, "{changes:?}");
}

#[test]
fn a_misspelt_field_of_a_table_is_named() {
    let scratch = scratch();
    scratch.type_replay(json!({ "start_screen": true }), "1:south 9:");
    scratch.edit("library/DATA/CINEMAT/OPEN.BIN/cinematic_00.json", |it| it["volum"] = 0.into());
    let output = scratch.command("play library --replay typed.json --screenshot a.png").output();
    let errors = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(errors.contains("cinematic_00.json") && errors.contains("`volum`"), "{errors}");
}

#[test]
fn a_movie_plays_from_the_start_screen() {
    let scratch = scratch();
    scratch.type_replay(json!({ "start_screen": true }), "1:up 1: 1:up 1: 1:south 1: 1:south 40:");
    let [early, late, after] =
        [9, 34, 42].map(|it| scratch.screenshot(&format!("--replay typed.json --ticks {it}")));
    let is_grass =
        |picture: &Picture| matches!(picture.pixel(160, 230), [0..130, 150..=255, 0..110, _]);
    assert_eq!([&early, &late, &after].map(is_grass), [true, true, false]);
    assert!(difference(&early, &late) > 5000, "the wheel rolls");
}

#[test]
fn a_song_has_its_pitch_and_its_tempo() {
    let song =
        Clip::from_wav(&fs::read(LIBRARY.join("DATA/SOUND/SEPS/HOUSE.SEP/000.wav")).unwrap())
            .unwrap();
    let sound = song.sound();
    // Sixteen quarter notes, each of 0.52 s.
    assert_eq!(sound.repeat.clone().unwrap().len(), 16 * 22_932);
    let strength = |quaver: usize, semitones: i32| {
        let step = std::f64::consts::TAU * 261.63 * (f64::from(semitones) / 12.0).exp2() / 44_100.0;
        let sum = |wave: fn(f64) -> f64| -> f64 {
            (0..8000)
                .map(|at| {
                    f64::from(sound.samples[2 * (quaver * 11_466 + at)]) * wave(at as f64 * step)
                })
                .sum()
        };
        sum(f64::sin).hypot(sum(f64::cos)) as i64
    };
    let notes =
        [0, 2, 3, 4, 6].map(|quaver| (0..14).max_by_key(|&it| strength(quaver, it)).unwrap());
    assert_eq!(notes, [4, 7, 9, 7, 4], "E G A G E");
}

struct Edited;

impl Host for Edited {
    fn refresh(&self, library: &Library) -> Result<Library, play::Error> {
        Ok(Library::open(&library.root)?)
    }

    fn built_in(&self) -> Result<Library, play::Error> {
        unreachable!("only a race asks")
    }
}

/// The player, with frames and keys as a window would give them.
struct Window {
    player: Player,
    screen: Screen,
    time: f64,
}

impl Window {
    fn open(library: &Path, level: &str) -> Self {
        let library = Library::open(library).unwrap();
        let playable = play::choose(&play::playables(&library), Some(level)).unwrap().clone();
        let session = Session::start(Plan::new(library, playable, Arc::new(Edited))).unwrap();
        Self {
            player: Player::silent(session),
            screen: Screen::new([96, 72], 1.0).unwrap(),
            time: 0.0,
        }
    }

    fn frame(&mut self, seconds: f64, keys: &[(Key, bool)]) -> Picture {
        self.time += seconds;
        let event = |&(key, pressed): &(Key, bool)| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        let input = RawInput {
            time: Some(self.time),
            events: keys.iter().map(event).collect(),
            ..RawInput::default()
        };
        self.screen.step(&mut self.player, input).to_picture()
    }

    fn tap(&mut self, keys: &[Key]) {
        for &key in keys {
            self.frame(0.1, &[(key, true), (key, false)]);
        }
    }

    fn is_heard(&self) -> bool {
        let mut frames = [[0.0; 2]; 2000];
        self.player.mixer().mix(&mut frames);
        frames.as_flattened().iter().any(|sample| sample.abs() > 0.01)
    }
}

#[test]
fn a_window_blends_between_ticks_is_heard_and_hashes_as_a_headless_run() {
    let mut window = Window::open(&LIBRARY, "13");
    window.tap(&[Key::F1, Key::F2, Key::F2]);
    assert!(window.is_heard(), "the cinematic has a jingle");
    window.tap(&[Key::Space, Key::Space]);
    window.frame(0.21, &[(Key::W, true)]);
    window.frame(0.2, &[]);
    let (ticks, before) = (window.player.session().ticks(), window.frame(0.0, &[]));
    assert!(window.frame(0.015, &[]) != before && window.player.session().ticks() == ticks);
    assert!(window.is_heard(), "the level has a song");
    window.tap(&[Key::Escape]);
    assert!(!window.is_heard(), "the menu silences it");

    let (scratch, session) = (scratch(), window.player.session());
    scratch.write("window.json", &cartwheel_library::to_json(&session.recording()));
    assert_eq!(scratch.report("--replay window.json"), session.report());
    assert!(session.report()["player"]["position"][0].as_i64() > Some(7000), "W runs forward");
}

#[test]
fn a_restart_shows_an_edit_and_keeps_the_progress() {
    let scratch = scratch();
    let mut window = Window::open(&scratch.path("library"), "1");
    window.tap(&[Key::F1, Key::Space, Key::Space, Key::Space, Key::F2, Key::F2]);
    assert_eq!(window.player.session().report()["player"]["heading"], 1024);
    scratch.edit(HUB_PLACEMENTS, |all| all["objects"][0]["orientation"] = json!([0, 0, 0, 1]));
    window.tap(&[Key::F5]);
    while window.player.session().report()["player"]["heading"] != 0 {
        assert!(window.time < 1000.0, "the edit never showed");
        window.tap(&[Key::F2]);
    }
    assert_eq!(window.player.session().report()["pieces"], 1);
}

#[test]
fn a_level_whose_song_starts_with_it_has_that_song_after_another_load() {
    let mut window = Window::open(&LIBRARY, "22");
    window.tap(&[Key::Backspace, Key::ArrowLeft, Key::Space, Key::F2]);
    // Two seconds. In the second the menu's effects are long over, and the song has a few rests.
    let heard: Vec<_> = (0..44).map(|_| window.is_heard()).collect();
    assert!(heard[22..].iter().filter(|&&it| it).count() > 11, "{heard:?}");
}
