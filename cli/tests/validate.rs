//! `cartwheel validate`, on whole files and on damaged ones.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cartwheel_core::Warnings;
use cartwheel_mkds::nkm::{Index, Nkm};
use cartwheel_nitro::rom::Cartridge;
use cartwheel_nitro::spa::Spa;
use serde_json::{Value, json};

use crate::support::Scratch;

static CARTRIDGE: LazyLock<Vec<u8>> = LazyLock::new(|| cartwheel_demo::cartridge().unwrap());
static DISC: LazyLock<Vec<u8>> = LazyLock::new(|| cartwheel_demo::disc().unwrap().bin);

const MAP: &str = "files/data/Course/demo.carc/course_map.nkm";
const EFFECTS: &str = "files/data/MainEffect.carc/RaceEffect.spa";

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A scratch folder with a dump's files in `files`.
fn extracted(dump: &[u8]) -> Scratch {
    let scratch = Scratch::holding("dump", dump);
    scratch.run("extract dump -o files", 0);
    scratch
}

fn report(scratch: &Scratch, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&scratch.run(&format!("validate --json {arguments}"), status).0).unwrap()
}

/// Each check's verdict and detail, over all the games.
fn checks(report: &Value) -> BTreeMap<&str, (&str, &str)> {
    let all = report["games"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|game| game["checks"].as_array().unwrap());
    all.map(|it| {
        (
            it["check"].as_str().unwrap(),
            (it["verdict"].as_str().unwrap(), it["detail"].as_str().unwrap_or_default()),
        )
    })
    .collect()
}

/// Validates `input` against a baseline of the project's, which must exist.
fn against_baseline(scratch: &Scratch, inputs: &[PathBuf], name: &str) -> Value {
    let baseline = project().join("corpus-tests/baselines").join(name);
    assert!(baseline.is_file());
    let output =
        scratch.command("validate --json --baseline").arg(baseline).args(inputs).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success(), "{:#}\n{:#}", report["changes"], report["formats"]);
    report
}

#[test]
fn the_demo_passes_and_matches_its_baseline() {
    let scratch = Scratch::holding("demo.nds", &CARTRIDGE);
    scratch.write("demo.bin", &DISC);
    let report = against_baseline(&scratch, &["demo.nds".into(), "demo.bin".into()], "demo.json");
    let checks = checks(&report);
    assert_eq!(checks["effects"], ("skipped", "it holds only for the retail release"));
    for check in [
        "disc.7",
        "level.1",
        "collision.3",
        "model.3",
        "animation.2",
        "media.9",
        "play demo",
        "play 1",
    ] {
        assert_eq!(checks[check], ("passed", ""), "{check}");
    }
    let rewrites = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|it| it["is_rewritten_exactly"].as_bool());
    assert!(rewrites.clone().count() > 100 && rewrites.clone().all(|it| it));
    // The report names things, and quotes no text or value of the game's.
    for content in
        ["Final lap!", "DOLL'S HOUSE", "particle_life", &*scratch.path("").to_string_lossy()]
    {
        assert!(!report.to_string().contains(content), "{content}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_passes_and_matches_its_baseline() {
    let shared =
        std::env::var_os("CARTWHEEL_SHARED").map_or(project().join("../shared"), PathBuf::from);
    let report =
        against_baseline(&Scratch::holding("none", b""), &[shared.join("corpus")], "corpus.json");
    assert!(report["files"].as_array().unwrap().len() > 300);
    let is_exact = |file: &&Value| file["is_rewritten_exactly"] == true;
    assert!(report["files"].as_array().unwrap().iter().filter(is_exact).count() >= 160);
    assert_eq!(checks(&report).values().collect::<Vec<_>>(), [&("passed", ""); 5]);
}

#[test]
fn damage_fails_with_its_path_and_its_place() {
    let scratch = extracted(&CARTRIDGE);
    let mut map = Nkm::read(&scratch.read(MAP), &mut Warnings::new()).unwrap();
    map.objects[0].path = Index(99);
    let mut effects = Spa::read(&scratch.read(EFFECTS), &mut Warnings::new()).unwrap();
    effects.resources[0].texture = 99;
    fs::create_dir(scratch.path("damaged")).unwrap();
    scratch.write("damaged/cut.spa", &scratch.read(EFFECTS)[..100]);
    scratch.write("damaged/astray.nkm", &map.write().unwrap());
    fs::create_dir(scratch.path("damaged/test1_course.carc")).unwrap();
    scratch.write("damaged/test1_course.carc/unused.nkm", &map.write().unwrap());
    scratch.write("damaged/astray.spa", &effects.write().unwrap());
    scratch.write("damaged/whole.nkm", &scratch.read(MAP));
    scratch.write("damaged/\u{1b}[2J.txt", b"notes");
    let (out, _) = scratch.run("validate damaged --verbose", 1);
    for line in [
        "nkm                          1       1       1       0",
        "warning: test1_course.carc/unused.nkm: references: objects[0].path",
        "unknown                      0       0       0       1",
        "failed: cut.spa: decoding: malformed at offset 0x20",
        "failed: astray.nkm: references: objects[0].path leads to paths[99]",
        "failed: astray.spa: references: resource 0: ",
        "3 failed.",
    ] {
        assert!(out.contains(line), "{line}:\n{out}");
    }
    assert!(!out.contains('\u{1b}'));
    scratch.run("convert damaged/whole.nkm -o library", 0);
    assert!(scratch.run("validate library", 0).0.contains("Nothing was checked"));
}

#[test]
fn bytes_that_no_field_accounts_for_are_shown() {
    let scratch = extracted(&CARTRIDGE);
    let (mut effects, mut palette) =
        (scratch.read(EFFECTS), scratch.read("files/data/Course/demoTex.carc/Map2D/global.NCLR"));
    // The length of the resources, which the console ignores, and the unused bit of a colour.
    effects[0x10] ^= 4;
    *palette.last_mut().unwrap() |= 0x80;
    scratch.write("a.spa", &effects);
    scratch.write("a.nclr", &palette);
    let (out, _) = scratch.run("validate a.spa a.nclr -v", 0);
    assert!(out.contains("a.spa: writing back: it comes back only with `layout.corrections`; without them, the byte at offset 0x10 differs"), "{out}");
    assert!(
        out.contains(&format!(
            "a.nclr: writing back: in block TTLP, the byte at offset {:#x} differs",
            palette.len() - 1
        )),
        "{out}"
    );
}

#[test]
fn a_baseline_shows_what_has_changed() {
    let scratch = extracted(&CARTRIDGE);
    let validate = |flags: &str, status| {
        scratch.run(&format!("validate files/data/Course --no-play --baseline {flags}"), status)
    };
    assert!(validate("base.json", 0).1.contains("Recorded"));
    validate("base.json --jobs 1", 0);
    let mut map = Nkm::read(&scratch.read(MAP), &mut Warnings::new()).unwrap();
    map.stage.laps += 1;
    scratch.write(MAP, &map.write().unwrap());
    scratch.write("files/data/Course/new.txt", b"new");
    fs::remove_file(scratch.path("files/data/Course/demoTex.carc/course_model_V.nsbtx")).unwrap();
    let (out, _) = validate("base.json", 1);
    for line in [
        "edited: demo.carc/course_map.nkm",
        "added: new.txt",
        "removed: demoTex.carc/course_model_V.nsbtx",
        "decodes differently: demo.carc/course_model_V.nsbmd",
    ] {
        assert!(out.contains(line), "{line}:\n{out}");
    }
    validate("base.json --update-baseline", 0);
    validate("base.json", 0);
    assert!(
        validate("dump --update-baseline", 2).1.contains("dump: ")
            && scratch.read("dump") == *CARTRIDGE
    );
}

#[test]
fn a_cartridges_facts_are_measured_and_bind_only_a_retail_copy() {
    let scratch = Scratch::holding("demo.nds", &CARTRIDGE);
    let forced = report(&scratch, "demo.nds --retail --no-play", 1);
    let measured = checks(&forced);
    assert_eq!(measured["course maps"], ("failed", "expected 59, found 1"));
    assert_eq!([measured["map versions"].0, measured["table sizes"].0], ["passed"; 2]);
    for check in ["effects", "course names", "recovery areas", "castle blocks", "B Dasher"] {
        assert!(measured[check].1.contains('['), "{check}: {:?}", measured[check]);
    }
    for (code, edition, verdict) in [(b"AMCE", "other", "skipped"), (b"AMCJ", "unproven", "warned")]
    {
        let mut hack = CARTRIDGE.clone();
        hack[0xC..0x10].copy_from_slice(code);
        let crc = cartwheel_nitro::rom::crc16(&hack[..0x15E]);
        hack[0x15E..0x160].copy_from_slice(&crc.to_le_bytes());
        scratch.write("hack.nds", &hack);
        let report = report(&scratch, "hack.nds --no-play", 0);
        assert_eq!(
            (&report["games"][0]["edition"], checks(&report)["course maps"].0),
            (&json!(edition), verdict)
        );
    }
}

/// Gives the demo's files every other name that a fact looks for, so that each measures something.
fn fill_out(scratch: &Scratch) {
    let copy = |from: &str, to: String| {
        let to = scratch.path(&format!("files/DATA/{to}"));
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        if !to.exists() {
            fs::copy(scratch.path(&format!("files/DATA/{from}")), to).unwrap();
        }
    };
    for level in [2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 18, 25] {
        for file in fs::read_dir(scratch.path("files/DATA/DB01")).unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            copy(
                &format!("DB01/{name}"),
                format!("DB{level:02}/{}", name.replace("01", &format!("{level:02}"))),
            );
        }
    }
    for movie in ["THQ_LOGO", "NICKLOGO", "THQLOGOB"] {
        copy("OPEN/WHEEL.STR", format!("OPEN/{movie}.STR"));
    }
    copy("MENU/TIMS/TITLE.BS", "MENU/TIMS/THQ512.BS".into());
    copy("SOUND/XA/DB01.ISF", "SOUND/XA/DB16.ISF".into());
    for frames in ["files/DATA/DB02/DB02FRM.BIN", "files/DATA/DB05/DB05FRM.BIN"] {
        let mut bytes = scratch.read(frames);
        bytes.resize(bytes.len().max(1311 * 8), 0);
        scratch.write(frames, &bytes);
    }
}

#[test]
fn every_fact_of_a_disc_is_measured() {
    let scratch = extracted(&DISC);
    fill_out(&scratch);
    let reports =
        ["dump", "files"].map(|input| report(&scratch, &format!("{input} --retail --no-play"), 1));
    let [image, files] = reports.each_ref().map(checks);
    assert!(image.len() > 100 && image.keys().eq(files.keys()));
    for check in image.keys() {
        let is_measured = |&(verdict, detail): &(&str, &str)| {
            verdict == "passed"
                || detail.starts_with("expected ")
                || detail.starts_with("not so in ")
        };
        assert!(
            is_measured(&image[check]) || is_measured(&files[check]),
            "{check}: {:?}, {:?}",
            image[check],
            files[check]
        );
    }
    assert_eq!(files["disc.2"], ("skipped", "it needs the disc's image, not its files"));
    assert_eq!(image["disc.1"], ("warned", "expected true, found false"));
    assert!(image["disc.3"].0 == "failed" && image["disc.3"].1.contains(r#"found ["CARTWHEEL","#));
    let hub_records = (scratch.read("files/DATA/DB01/DB01LP.BIN").len() - 4) / 96;
    assert!(
        image["level.9"].1.contains(&format!("],{hub_records},"))
            && !image["level.9"].1.contains("found [[0,")
    );
    for check in ["disc.4", "disc.5", "model.1b", "model.7", "animation.4", "media.11"] {
        assert_eq!(image[check].0, "passed", "{check}");
    }
}

#[test]
fn a_hack_that_breaks_a_formats_rule_fails_it() {
    let scratch = extracted(&DISC);
    let damage = |path: &str, change: fn(&mut Vec<u8>)| {
        let mut bytes = scratch.read(&format!("files/DATA/{path}"));
        change(&mut bytes);
        scratch.write(&format!("files/DATA/{path}"), &bytes);
    };
    damage("DB01/LEVEL01.BIN", |bytes| bytes.push(0));
    damage("DB01/LEVEL01.COL", |bytes| bytes.extend([0; 6]));
    damage("DB22/LEVEL22.COL", |bytes| bytes.truncate(20));
    damage("DB01/DB01MOD.BIN", |bytes| bytes[8..16].rotate_left(4));
    damage("DB01/DB01ANM.BIN", |bytes| bytes.extend([0xFF; 4]));
    damage("DB01/DB01ROT.BIN", |bytes| bytes.truncate(12));
    damage("FONTS/PHOUSE.FNT", |bytes| bytes.truncate(27_200));
    damage("SOUND/VAB/MENU.VH", |bytes| bytes[0x14] += 1);
    let report = report(&scratch, "files --no-play", 1);
    let checks = checks(&report);
    for (check, verdict, culprit) in [
        ("level.1", "failed", "LEVEL01.BIN"),
        ("collision.1", "failed", "LEVEL22.COL"),
        ("collision.2", "warned", "LEVEL01.COL"),
        ("collision.3", "warned", "LEVEL22.COL"),
        ("model.3", "failed", "DB01MOD.BIN"),
        ("animation.1", "failed", "DB01ANM.BIN"),
        ("animation.2", "failed", "[1]"),
        ("animation.7", "warned", "DB01ROT.BIN"),
        ("text.1", "warned", "PHOUSE.FNT"),
        ("media.9", "failed", "MENU.VH"),
    ] {
        assert!(
            checks[check].0 == verdict && checks[check].1.contains(culprit),
            "{check}: {:?}",
            checks[check]
        );
    }
}

#[test]
fn a_course_that_cannot_be_raced_is_told() {
    let scratch = extracted(&CARTRIDGE);
    let mut map = Nkm::read(&scratch.read(MAP), &mut Warnings::new()).unwrap();
    map.starts.clear();
    scratch.write(MAP, &map.write().unwrap());
    let report = report(&scratch, "files/data/Course/demo.carc", 0);
    let (verdict, detail) = checks(&report)["play demo"];
    assert!(verdict == "warned" && detail.contains("start"), "{detail}");
}

#[test]
fn a_retail_course_or_level_that_cannot_be_played_fails() {
    let scratch = extracted(&CARTRIDGE);
    let mut map = Nkm::read(&scratch.read(MAP), &mut Warnings::new()).unwrap();
    map.starts.clear();
    scratch.write(MAP, &map.write().unwrap());
    scratch.run("pack files/data/Course/demo.carc -o course.carc", 0);
    let mut cartridge = Cartridge::new("TEST", "TEST");
    cartridge.files = vec![("data/Course/cross_course.carc".into(), scratch.read("course.carc"))];
    scratch.write("game.nds", &cartridge.write().unwrap());
    let raced = report(&scratch, "game.nds --retail", 1);
    assert_eq!(checks(&raced)["play cross_course"].0, "failed");

    let scratch = extracted(&DISC);
    scratch.write("files/DATA/DB01/LEVEL01.COL", b"cut");
    let played = report(&scratch, "files --retail", 1);
    assert_eq!(checks(&played)["play 1"].0, "failed");
}
