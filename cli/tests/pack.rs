//! `cartwheel pack`: the modder's loop, from a library back to a dump that plays.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use cartwheel_core::{Picture, Warnings};
use cartwheel_export::png;
use cartwheel_extract::{open_bytes, walk};
use cartwheel_nitro::compression::compress_lz10;
use cartwheel_nitro::spa::Spa;
use cartwheel_nitro::{narc, rom};
use serde_json::{Value, json};

use crate::support::Scratch;

static CARTRIDGE: LazyLock<Vec<u8>> = LazyLock::new(|| cartwheel_demo::cartridge().unwrap());

const COURSE: &str = "data/Course/demo.carc";
const MAP: &str = "data/Course/demo.carc/course_map.nkm";
const EFFECTS: &str = "data/MainEffect.carc/RaceEffect.spa";
const MESSAGES: &str = "data/Main2D_us.carc/common.bmg";

/// The demo cartridge as `game.nds`, with what can be packed of it in `out`.
fn library() -> Scratch {
    let scratch = Scratch::holding("game.nds", &CARTRIDGE);
    scratch.run("convert game.nds -o out --only spa,nkm,kcl,bmg,kartphysics,nftr", 0);
    scratch
}

fn edit(scratch: &Scratch, source: &str, change: impl FnOnce(&mut Value)) {
    let path = format!("out/{source}.json");
    let text = String::from_utf8(scratch.read(&path)).unwrap();
    let mut document = serde_json::from_str(text.trim_start_matches('\u{FEFF}')).unwrap();
    change(&mut document);
    // As an editor on Windows saves it.
    scratch.write(&path, format!("\u{FEFF}{document:#}").replace('\n', "\r\n").as_bytes());
}

/// The unpacked bytes of every file that is no container, in order.
fn files(dump: &[u8]) -> Vec<(String, Vec<u8>)> {
    let tree = open_bytes("", dump.to_vec());
    assert!(walk(std::slice::from_ref(&tree)).all(|(_, it)| it.error.is_none() && (it.children.is_empty() || it.warnings.is_empty())));
    let leaves = walk(&tree.children).filter(|(_, entry)| entry.children.is_empty());
    leaves.map(|(path, entry)| (path, entry.content.read().unwrap().into())).collect()
}

fn file(dump: &[u8], path: &str) -> Vec<u8> {
    BTreeMap::from_iter(files(dump)).remove(path).unwrap()
}

fn differing(a: &[u8], b: &[u8]) -> Vec<String> {
    let (a, b) = (files(a), files(b));
    assert!(a.iter().map(|it| &it.0).eq(b.iter().map(|it| &it.0)));
    a.into_iter()
        .zip(b)
        .filter(|(a, b)| a != b)
        .map(|it| it.0.0)
        .filter(|path| path != "_system/header.bin")
        .collect()
}

fn rainbow(width: usize, height: usize) -> Vec<u8> {
    let colors = (0..width * height).map(|at| [(at * 4) as u8, (at / width * 8) as u8, 200, 255]);
    png::encode(&Picture::direct(width, height, colors.collect()).unwrap())
}

#[test]
fn what_is_not_edited_comes_back_byte_for_byte() {
    let scratch = library();
    for source in [
        MAP,
        EFFECTS,
        MESSAGES,
        "data/Course/demo.carc/course_collision.kcl",
        "data/KartModelMenu/kartphysicalparam.bin",
    ] {
        edit(&scratch, source, |_| {});
        scratch.run(&format!("pack out/{source}.json -o one"), 0);
        assert_eq!(scratch.read("one"), file(&CARTRIDGE, source), "{source}");
    }
    // An editor saves a paletted picture in full colour, and forgets the colours of clear pixels.
    let texture = format!("out/{EFFECTS}/texture_000.png");
    let picture = png::decode(&scratch.read(&texture)).unwrap();
    let colors = picture.colors().map(|color| if color[3] == 0 { [0; 4] } else { color }).collect();
    scratch.write(
        &texture,
        &png::encode(&Picture::direct(picture.width(), picture.height(), colors).unwrap()),
    );
    let (out, errors) = scratch.run("pack out --base game.nds -o new.nds", 0);
    assert!(
        out.contains("the same as game.nds")
            && errors.is_empty()
            && scratch.read("new.nds") == *CARTRIDGE,
        "{out}{errors}"
    );

    scratch.run("extract game.nds -o files", 0);
    scratch.run("pack files --base game.nds -o new.nds", 0);
    assert!(scratch.read("new.nds") == *CARTRIDGE);
}

/// One lap instead of three, the fire in a new resource with a new texture, and a longer message.
fn mod_the_game(scratch: &Scratch) -> String {
    edit(scratch, MAP, |map| map["stage"]["laps"] = json!(1));
    edit(scratch, MESSAGES, |bmg| bmg["messages"][2]["text"] = json!("Prêt ?"));
    scratch.write("out/data/MainEffect.carc/mine.png", &rainbow(64, 32));
    edit(scratch, EFFECTS, |spa| {
        let mut resource = spa["resources"][0].clone();
        resource["texture"] = json!(spa["textures"].as_array().unwrap().len());
        spa["textures"].as_array_mut().unwrap().push(json!({ "image": "mine.png" }));
        spa["resources"].as_array_mut().unwrap().push(resource);
    });
    scratch.write("out/data/Main2D.carc/demoFont.NFTR.png", &rainbow(8, 8));
    let (out, errors) = scratch.run("pack out --base game.nds -o new.nds", 0);
    assert!(out.contains("with 3 files changed"), "{out}{errors}");
    errors
}

#[test]
fn edits_go_into_a_copy_of_the_cartridge_and_nothing_else_moves() {
    let scratch = library();
    let errors = mod_the_game(&scratch);
    assert!(
        errors.contains("not carried: data/Main2D.carc/demoFont.NFTR.png")
            && errors.contains("colours were reduced to the 256"),
        "{errors}"
    );
    let new = scratch.read("new.nds");
    assert_eq!(differing(&CARTRIDGE, &new), [MAP, MESSAGES, EFFECTS]);
    let [before, after] = [&*CARTRIDGE, &new].map(|dump| rom::files(dump).unwrap().files);
    assert!(before.iter().zip(&after).filter(|(a, b)| a.range != b.range).count() <= 3);

    let [old, spa] = [&*CARTRIDGE, &new]
        .map(|dump| Spa::read(&file(dump, EFFECTS), &mut Warnings::new()).unwrap());
    let added = spa.picture(old.textures.len(), &mut Warnings::new()).unwrap();
    assert_eq!(
        (spa.resources.len(), added.width(), added.height()),
        (old.resources.len() + 1, 64, 32)
    );
    assert!(
        added.pixel(63, 31)[..2].iter().all(|&level| level > 230)
            && spa.textures[..old.textures.len()] == old.textures
    );
    scratch.run("validate new.nds --no-play", 0);
}

#[test]
fn no_edit_is_passed_over_in_silence() {
    let scratch = library();
    edit(&scratch, MAP, |map| map["stage"]["laps"] = json!(1));
    scratch.write("out/data/Main2D.carc/demoFont.NFTR.png", &rainbow(8, 8));
    // The manifest now lists the outputs of neither.
    scratch.run("convert game.nds -o out --only bmg", 0);
    fs::remove_file(scratch.path(&format!("out/{MESSAGES}.json"))).unwrap();
    for added in ["course_model.nsbmd", "second.nkm.json", "course_map.nkm.json.bak", "notes.json"]
    {
        scratch.write(&format!("out/{COURSE}/{added}"), b"mine");
    }
    let (_, errors) = scratch.run("pack out --base game.nds -o new.nds", 0);
    assert_eq!(differing(&CARTRIDGE, &scratch.read("new.nds")), [MAP]);
    let named: Vec<_> = errors.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
    assert_eq!(
        named,
        [
            "data/Main2D_us.carc/common.bmg.json",
            "data/Main2D.carc/demoFont.NFTR.png",
            "data/Course/demo.carc/course_model.nsbmd",
            "data/Course/demo.carc/second.nkm.json",
        ]
    );
}

#[test]
fn a_packed_course_and_a_packed_effect_show_in_play() {
    let scratch = library();
    edit(&scratch, MAP, |map| map["stage"]["laps"] = json!(1));
    edit(&scratch, EFFECTS, |spa| {
        for resource in spa["resources"].as_array_mut().unwrap() {
            (resource["color"], resource["color_curve"], resource["size"]) =
                (json!([31, 0, 31]), Value::Null, json!(1.5));
        }
    });
    scratch.run("pack out --base game.nds -o new.nds", 0);
    scratch.run("play new.nds --headless --autopilot --report race.json", 0);
    let race: Value = serde_json::from_slice(&scratch.read("race.json")).unwrap();
    assert!(
        race["racers"]
            .as_array()
            .unwrap()
            .iter()
            .all(|racer| racer["finished"] == true && racer["laps"] == 1)
    );
    let drift = [
        json!({ "ticks": 200 }),
        json!({ "ticks": 90, "buttons": "south" }),
        json!({ "ticks": 32, "buttons": "south r1 right" }),
    ];
    let replay = json!({ "kind": "replay", "format_version": 1, "level": "demo", "setup": { "seed": 0 }, "inputs": drift });
    scratch.write("drift.json", replay.to_string().as_bytes());
    let magenta = |dump: &str| {
        scratch
            .run(&format!("play {dump} --replay drift.json --size 160x90 --screenshot a.png"), 0);
        let is_magenta =
            |&[red, green, blue, _]: &[u8; 4]| red.min(blue) > green.saturating_add(90);
        png::decode(&scratch.read("a.png")).unwrap().colors().filter(is_magenta).count()
    };
    assert!(magenta("new.nds") > magenta("game.nds") + 100);
}

#[test]
#[ignore = "needs ndspy"]
fn ndspy_reads_the_edits_from_the_cartridge() {
    let scratch = library();
    mod_the_game(&scratch);
    let members = |kind: &str, path: &str| -> BTreeMap<String, Vec<u8>> {
        let mut python = std::process::Command::new(
            std::env::var_os("CARTWHEEL_PYTHON").unwrap_or("python3".into()),
        );
        python
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus-tests/tools/ndspy_containers.py"));
        let output = python.args(["list", kind]).arg(scratch.path(path)).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let lines = String::from_utf8(output.stdout).unwrap();
        lines
            .lines()
            .map(|line| line.rsplit_once(' ').unwrap())
            .map(|(name, bytes)| (name.to_owned(), hex::decode(bytes).unwrap()))
            .collect()
    };
    let cartridge = members("rom", "new.nds");
    for source in [MAP, EFFECTS] {
        let (archive, name) = source.rsplit_once('/').unwrap();
        scratch.write("archive", &cartridge[archive]);
        scratch.run(&format!("pack out/{source}.json -o one"), 0);
        assert!(
            members("carc", "archive")[name] == scratch.read("one")
                && scratch.read("one") != file(&CARTRIDGE, source)
        );
    }
}

#[test]
fn what_does_not_fit_is_refused_by_field_and_range() {
    let scratch = library();
    let refusal = |source: &str| {
        let (_, errors) = scratch.run(&format!("pack out/{source}.json -o one"), 2);
        assert!(!scratch.path("one").exists());
        errors
    };
    scratch.write(&format!("out/{EFFECTS}/texture_001.png"), &rainbow(30, 8));
    assert!(refusal(EFFECTS).contains(
        "textures[1]: its picture is 30×8, but each side must be a power of two from 8 to 1024"
    ));
    let plain = Picture::direct(1024, 512, vec![[255; 4]; 1 << 19]).unwrap();
    scratch.write(&format!("out/{EFFECTS}/texture_001.png"), &png::encode(&plain));
    assert!(
        scratch
            .run(&format!("pack out/{EFFECTS}.json -o big"), 0)
            .1
            .contains("the console has 524288")
    );
    edit(&scratch, MAP, |map| map["stage"]["laps"] = json!(70_000));
    assert!(refusal(MAP).contains(
        "stage.laps: invalid value: integer `70000`, expected a whole number from 0 to 65535"
    ));
    edit(&scratch, MAP, |map| map["stage"]["laps"] = json!(3.0));
    edit(&scratch, EFFECTS, |spa| spa["resources"][0]["aspect"] = json!(9));
    assert!(refusal(EFFECTS).contains("resources[0].aspect: 9 is outside"));
    assert!(refusal("data/Main2D.carc/demoFont.NFTR").contains("only spa, nkm"));

    edit(&scratch, MAP, |map| map["objects"][0]["path"] = json!(99));
    let (_, errors) = scratch.run("pack out --base game.nds -o new.nds", 1);
    assert!(
        errors.contains("failed: ")
            && errors.contains("aspect")
            && errors.contains("objects[0].path leads to paths[99]"),
        "{errors}"
    );
    assert_eq!(differing(&CARTRIDGE, &scratch.read("new.nds")), [MAP]);
    for (arguments, complaint) in [
        ("out -o a.nds", "--base must name"),
        ("out --base game.nds -o ./game.nds", "both an input and the output"),
        ("out --base out/manifest.json -o a.nds", "must be a cartridge"),
        ("out/data -o a.carc", "holds converted files, so --base must name"),
        ("game.nds -o a.nkm", "pack takes the .json"),
        (&format!("out/{MAP}.json -o game.nds"), "makes one file, not all of game.nds"),
    ] {
        assert!(scratch.run(&format!("pack {arguments}"), 2).1.contains(complaint), "{arguments}");
    }
    assert!(scratch.read("game.nds") == *CARTRIDGE);
}

#[test]
fn one_course_is_packed_from_a_cartridges_library_or_from_a_folder() {
    let scratch = library();
    scratch.run("extract game.nds -o stored --shallow", 0);
    let base = format!("stored/{COURSE}");
    edit(&scratch, MAP, |map| map["stage"]["laps"] = json!(5));
    edit(&scratch, MESSAGES, |bmg| bmg["messages"][0]["text"] = json!("Mine"));
    let (_, errors) = scratch.run(&format!("pack out --base {base} -o new.carc"), 0);
    assert!(
        errors.contains("common.bmg: it is not in this base")
            && scratch.read("new.carc")[0] == 0x10,
        "{errors}"
    );
    assert_eq!(differing(&scratch.read(&base), &scratch.read("new.carc")), ["course_map.nkm"]);

    scratch.run("extract new.carc -o track", 0);
    scratch.write("track/new.carc/Thumbs.db", b"litter");
    for _ in 0..2 {
        scratch.run("pack track/new.carc -o track/new.carc/again.carc", 0);
    }
    let sorted = |path| BTreeMap::from_iter(files(&scratch.read(path)));
    assert!(sorted("track/new.carc/again.carc") == sorted("new.carc"));
    fs::remove_file(scratch.path("track/new.carc/again.carc")).unwrap();
    scratch.run("pack track -o all.narc", 0);
    assert!(
        scratch.read("all.narc").starts_with(b"NARC")
            && file(&scratch.read("all.narc"), "new.carc/course_map.nkm")
                == sorted("new.carc")["course_map.nkm"]
    );
}

#[test]
fn an_archive_is_compressed_as_its_new_name_says() {
    let archive = narc::write(&[("m.nkm", file(&CARTRIDGE, MAP))]).unwrap();
    let scratch = Scratch::holding("a.narc", &archive);
    scratch.run("convert a.narc -o out", 0);
    scratch.run("pack out --base a.narc -o b.carc", 0);
    assert!(scratch.read("b.carc") == compress_lz10(&archive).unwrap());
    scratch.run("pack out --base b.carc -o c.narc", 0);
    assert!(scratch.read("c.narc") == archive);

    // The folder that a modder has open is often one inside the library, or around the files.
    edit(&scratch, "a.narc/m.nkm", |map| map["stage"]["laps"] = json!(7));
    assert!(scratch.run("pack out/a.narc --base a.narc -o d.narc", 0).0.contains("changed: m.nkm"));
    scratch.run("extract a.narc -o files", 0);
    scratch.write("files/a.narc/m.nkm", &file(&scratch.read("d.narc"), "m.nkm"));
    scratch.run("pack files --base a.narc -o e.narc", 0);
    assert!(scratch.read("e.narc") == scratch.read("d.narc"));
    assert!(scratch.run("pack files -o f.carc", 0).1.contains("another archive"));
    assert!(scratch.run("pack files -o f.nds", 2).1.contains("--base must name"));
}

#[test]
fn nameless_nested_and_prefixed_members_keep_their_form() {
    let map = file(&CARTRIDGE, MAP);
    let inner =
        [&b"LZ77"[..], &compress_lz10(&narc::write(&[("m.nkm", &map)]).unwrap()).unwrap()].concat();
    let mut outer = narc::write(&[("a", &b"first"[..]), ("b", &inner)]).unwrap();
    // An empty listing leaves the files with no names.
    let names = outer.windows(4).position(|tag| tag == b"BTNF").unwrap();
    outer[names + 16] = 0;
    let scratch = Scratch::holding("x.narc", &outer);
    scratch.run("convert x.narc -o out", 0);
    let source = format!("x.narc/{}", files(&outer)[1].0);
    edit(&scratch, &source, |map| map["stage"]["laps"] = json!(7));
    fs::remove_file(scratch.path("out/.cartwheel-ledger")).unwrap();
    assert!(scratch.run("pack out --base x.narc -o y.narc", 0).1.contains("no ledger"));
    let new = scratch.read("y.narc");
    assert!(differing(&outer, &new).len() == 1 && new.windows(5).any(|it| it == b"LZ77\x10"));
}
