//! `cartwheel play` on courses, through the real binary.

mod support;

use std::fs;

use serde_json::{Value, json};

use self::support::Scratch;

const COURSE: &str = "out/data/Course/demo.carc";

fn with_cartridge(command: &str) -> Scratch {
    let scratch = Scratch::holding("demo.nds", &cartwheel_demo::cartridge().unwrap());
    scratch.run(&format!("{command} demo.nds -o out"), 0);
    scratch
}

fn json(scratch: &Scratch, path: &str) -> Value {
    serde_json::from_slice(&scratch.read(path)).unwrap()
}

/// Runs `check` while one of the course's documents is changed.
fn edited(scratch: &Scratch, name: &str, change: impl FnOnce(&mut Value), check: impl FnOnce()) {
    let path = format!("{COURSE}/{name}.json");
    let (original, mut document) = (scratch.read(&path), json(scratch, &path));
    change(&mut document);
    scratch.write(&path, document.to_string().as_bytes());
    check();
    scratch.write(&path, &original);
}

#[test]
fn a_race_is_reported_and_replays_alike_whether_or_not_it_is_drawn() {
    let scratch = with_cartridge("convert");
    let choices = "--autopilot --laps 1 --seed 3 --class 100 --character FERN --kart b --mirror";
    let (summary, _) = scratch
        .run(&format!("play out --headless {choices} --report a.json --record replay.json"), 0);
    assert!(summary.contains("100cc, 1 lap\n") && summary.contains("No kart fell"), "{summary}");
    let report = json(&scratch, "a.json");
    let racers = report["racers"].as_array().unwrap();
    assert_eq!(
        (racers.len(), &racers[0]["name"], &racers[0]["kart"]),
        (8, &json!("Fern"), &json!("b"))
    );
    for racer in racers {
        let counts = ["finished", "laps", "falls", "recoveries"].map(|field| racer[field].clone());
        assert_eq!(counts, [json!(true), json!(1), json!(0), json!(0)]);
        assert!(racer["lap_ticks"][0].as_u64().unwrap() > 1500 && racer["mini_turbos"].is_u64());
    }
    let mut drawn = scratch
        .command("play out --replay replay.json --report b.json --screenshot b.png --size 320x180");
    assert!(drawn.env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    assert_eq!(json(&scratch, "b.json"), report);

    for (flag, advice) in
        [("--character mario", "takes Amber, Bramble"), ("--kart z", "takes a, b, c")]
    {
        assert!(scratch.run(&format!("play out --headless {flag}"), 2).1.contains(advice));
    }
}

#[test]
fn edits_to_a_courses_json_show_in_the_race_and_what_is_missing_is_named() {
    let scratch = with_cartridge("convert");
    let play = |flags: &str, status| scratch.run(&format!("play out --headless {flags}"), status);
    edited(
        &scratch,
        "course_map.nkm",
        |map| map["starts"] = json!([]),
        || {
            assert!(play("--autopilot", 2).1.contains("no start point"));
        },
    );
    edited(
        &scratch,
        "course_map.nkm",
        |map| map["cpu_points"] = json!([]),
        || {
            assert!(play("--autopilot", 2).1.contains("no CPU route"));
            assert!(play("--ticks 9", 0).1.contains("you race alone"));
        },
    );
    let sink_the_raft =
        |map: &mut Value| map["objects"].as_array_mut().unwrap().retain(|it| it["id"] != 202);
    edited(&scratch, "course_map.nkm", sink_the_raft, || {
        let (summary, _) = play("--autopilot --ticks 1500 --report a.json --map a.png", 0);
        assert!(
            summary.contains("falls (water) at (") && summary.contains("route point"),
            "{summary}"
        );
        let report = json(&scratch, "a.json");
        let falls = report["racers"].as_array().unwrap().iter().map(|it| &it["incidents"][0]);
        assert_eq!(falls.filter(|it| it["kind"] == "fall" && it["checkpoint"] == 12).count(), 8);
        let picture =
            cartwheel_render::Texture::from_png(&scratch.read("a.png")).unwrap().to_picture();
        let plan = (0..1000).flat_map(|y| (0..1000).map(move |x| (x, y)));
        assert!(
            plan.filter(|&(x, y)| picture.pixel(x, y) == [0xFF, 0x30, 0x30, 0xFF]).count() > 100
        );
    });
}

#[test]
fn edits_that_would_quietly_spoil_a_race_get_a_note() {
    let scratch = with_cartridge("convert");
    let notes = || scratch.run("play out --headless --ticks 1", 0).1;
    assert!(!notes().contains("note:"), "{}", notes());
    let check = |change: fn(&mut Value), note: &str| {
        edited(&scratch, "course_map.nkm", change, || {
            assert!(notes().contains(note), "{}", notes());
        });
    };
    check(
        |map| {
            for line in &mut map["checkpoints"].as_array_mut().unwrap()[3..6] {
                (line["left"], line["right"]) = (line["right"].take(), line["left"].take());
            }
        },
        "`left` must be on the driver's left",
    );
    check(
        |map| {
            let points = map["cpu_points"].as_array_mut().unwrap();
            points.push(points[0].clone());
        },
        "so it is not on the route",
    );
    check(|map| map["respawns"][0]["cpu_point"] = json!(900), "cpu_points[900], which is missing");
}

#[test]
fn a_missing_file_is_told_once_and_one_file_of_a_course_points_to_its_folder() {
    let scratch = with_cartridge("extract");
    let (_, error) = scratch.run("play --headless --replay gone.json", 2);
    assert_eq!(error.matches("os error").count(), 1, "{error}");
    let (_, error) = scratch.run(&format!("play {COURSE}/course_map.nkm --headless"), 2);
    assert!(error.contains("its whole folder"), "{error}");
}

#[test]
fn a_road_whose_texture_alone_is_missing_is_not_white() {
    let scratch = with_cartridge("extract");
    fs::rename(scratch.path(COURSE), scratch.path("track")).unwrap();
    let mut textures = scratch.read("out/data/Course/demoTex.carc/course_model.nsbtx");
    let name = textures.windows(5).position(|it| it == b"road\0").unwrap();
    textures[name] = b't';
    scratch.write("track/course_model.nsbtx", &textures);
    let (_, notes) =
        scratch.run("play track --time-trial --ticks 1 --screenshot a.png --size 160x90", 0);
    assert!(notes.contains("some textures are missing"), "{notes}");
    let picture = cartwheel_render::Texture::from_png(&scratch.read("a.png")).unwrap().to_picture();
    let white = picture.colors().filter(|color| color.iter().all(|&level| level > 240));
    assert!(white.count() < 160 * 90 / 10);
}

#[test]
fn an_unpacked_course_of_any_name_races_with_the_built_in_karts_and_in_plain_colours() {
    let scratch = with_cartridge("extract");
    fs::rename(scratch.path(COURSE), scratch.path("my_track")).unwrap();
    let (summary, notes) = scratch
        .run("play my_track --time-trial --autopilot --laps 1 --screenshot a.png --size 160x90", 0);
    assert!(
        summary.starts_with("my_track: 150cc, 1 lap, time trial\n  1 Amber        0:"),
        "{summary}"
    );
    assert!(notes.contains("plain colours"), "{notes}");
    let picture = cartwheel_render::Texture::from_png(&scratch.read("a.png")).unwrap().to_picture();
    assert!(picture.colors().filter(|&color| color == [0xFF; 4]).count() < 160 * 90 / 20);

    scratch.write("my_track/course_map.nkm", &scratch.read("my_track/course_map.nkm")[..200]);
    assert!(scratch.run("play my_track --headless", 2).1.contains("course_map.nkm cannot be read"));
}
