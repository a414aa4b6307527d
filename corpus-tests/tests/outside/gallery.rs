//! The gallery, opened from disk in Chromium with no network.

use std::collections::BTreeSet;
use std::path::Path;

use cartwheel_app::{gallery, library};
use cartwheel_library::{Asset, Format, MANIFEST_NAME, Manifest, Status, to_json, write_whole};
use cartwheel_nitro::bmg::{Bmg, Message};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::support::{Library, python, shared};

const MARKUP: &str =
    r#"<img src=x onerror=alert(1)>"'&amp;</template></pre><script>alert(2)</script>"#;

/// Writes the gallery, and gives what the page showed at first and after each action.
fn browse(root: &Path, title: &str, actions: &[&str]) -> Vec<Value> {
    let put = |path: &str, bytes: &[u8]| write_whole(&root.join(path), bytes);
    let summary =
        gallery::write(&library::Library::open(root).unwrap(), title, &put, &|_, _| {}).unwrap();
    assert_eq!(summary.failures, []);
    let page = root.join(gallery::PAGE);
    let seen: Value =
        serde_json::from_str(&python("browse.py", &[&[page.to_str().unwrap()], actions].concat()))
            .unwrap();
    assert_eq!(seen["mishaps"], Value::Array(Vec::new()));
    assert_eq!(seen["title"], format!("{title} · Cartwheel"));
    let states = seen["states"].as_array().unwrap().clone();
    for state in &states {
        assert_eq!(state["broken"], Value::Array(Vec::new()));
        for link in list(&state["links"]) {
            let path =
                percent_decode_str(link.strip_prefix("file://").unwrap()).decode_utf8().unwrap();
            assert!(Path::new(&*path).is_file(), "{link}");
        }
    }
    states
}

fn list(value: &Value) -> Vec<&str> {
    value.as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn the_demos_page_shows_plays_and_searches() {
    let states = browse(
        Library::of_the_demo().on_disk().path(),
        "demo",
        &["RACEEFFECT #0", "no such thing"],
    );
    let names: BTreeSet<_> = list(&states[0]["names"]).into_iter().collect();
    for name in [
        "demo.carc",
        "LEVEL01.BIN",
        "P_SP.nsbmd",
        "PHOUSE.FNT",
        "HINT01.TXT",
        "chime.swav",
        "WHEEL.STR",
    ] {
        assert!(names.contains(name), "{name} is not among {names:?}");
    }
    assert!(states[0]["images"].as_u64() > Some(100) && states[0]["sounds"].as_u64() > Some(10));
    assert_eq!(list(&states[1]["names"]), ["RaceEffect.spa #0"]);
    assert!(states[2]["text"].as_str().unwrap().contains("Nothing matches."));
}

#[test]
#[ignore = "needs the corpus, Chromium and Playwright"]
fn the_corpuss_page_has_no_broken_picture_sound_or_link() {
    let states = browse(
        Library::of_paths(&[shared("corpus")]).on_disk().path(),
        "corpus",
        &["+", "+", "laboratory kcl"],
    );
    assert!(states[2]["images"].as_u64() > Some(200) && states[2]["sounds"].as_u64() > Some(60));
    assert!(list(&states[3]["names"]).contains(&"course_collision.kcl"));
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn text_from_a_dump_stays_text_and_ten_thousand_assets_stay_out_of_the_page() {
    let (demo, folder) = (Library::of_the_demo(), tempfile::tempdir().unwrap());
    let put = |path: &str, bytes: &[u8]| write_whole(&folder.path().join(path), bytes).unwrap();
    let converted = |source: String, format, output: String, bytes: &[u8]| {
        put(&output, bytes);
        let mut asset = Asset::new(source, format, Status::Converted);
        asset.outputs.push(output);
        asset
    };
    let (sound, picture) = (
        demo.file("demo.nds/data/Sound/chime.swav.wav"),
        demo.file("demo.nds/_system/banner.bnr.png"),
    );
    let messages = Bmg {
        messages: vec![Message { text: Some(MARKUP.into()), ..Message::default() }],
        ..Bmg::default()
    };
    let mut failed = Asset::new(format!("{MARKUP}.nsbmd"), Format::Nsbmd, Status::Failed);
    (failed.error, failed.warnings) = (Some(format!("cut {MARKUP}")), vec![MARKUP.into()]);
    let mut assets = vec![
        failed,
        converted("a.bmg".into(), Format::Bmg, "a.bmg.json".into(), &to_json(&messages)),
        converted("odd".into(), Format::Bnr, "javascript:alert(3) #1 100% é&.png".into(), picture),
    ];
    assets.extend((0..10_000).map(|number| match number % 2 {
        0 => converted(format!("n{number:05}"), Format::Swav, format!("{number}.wav"), sound),
        _ => converted(format!("n{number:05}"), Format::Bnr, format!("{number}.png"), picture),
    }));
    put(MANIFEST_NAME, &to_json(&Manifest::new(assets)));

    let states = browse(folder.path(), MARKUP, &["n09998", "n099"]);
    let text = states[0]["text"].as_str().unwrap();
    assert!(text.contains(&format!("cut {MARKUP}")) && text.matches(MARKUP).count() >= 4, "{text}");
    assert!(text.contains("Sounds 5000") && text.contains("Pictures 5001"), "{text}");
    assert!(states.iter().all(|state| state["elements"].as_u64() < Some(1000)));
    assert_eq!(list(&states[1]["names"]), ["n09998"]);
    assert_eq!(list(&states[2]["names"]).len(), 96);
}
