//! Cut and mutated files against every reader, and edited ones against the library's loaders.
//!
//! The seeds are fixed. `CARTWHEEL_ROUNDS` asks for more of them than the usual few.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cartwheel_app::catalog::Catalog;
use cartwheel_app::library;
use cartwheel_app::play::{Buttons, Controls, Error, Host, Plan, Session, playables};
use cartwheel_app::screen::Screen;
use cartwheel_app::viewer::{self, Viewer};
use cartwheel_corpus_tests::{Options, Verdict, validate};
use cartwheel_extract::{Blob, Entry, open_bytes};
use cartwheel_library::reformat;
use egui::RawInput;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Library, NoConverter};

/// Runs each round, and names the seeds of those that panic.
fn rounds(usual: u64, mut round: impl FnMut(&mut Rng)) {
    let count = std::env::var("CARTWHEEL_ROUNDS").map_or(usual, |count| count.parse().unwrap());
    let panics =
        |&seed: &u64| catch_unwind(AssertUnwindSafe(|| round(&mut Rng::with_seed(seed)))).is_err();
    assert_eq!((0..count).filter(panics).collect::<Vec<_>>(), [0; 0]);
}

fn damaged(whole: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    if random.u8(..4) == 0 {
        bytes.truncate(random.usize(..=whole.len()));
    }
    for _ in 0..random.usize(..6).min(bytes.len()) {
        // Counts and offsets are mostly near the start.
        let reach = [64, 512, bytes.len()][random.usize(..3)].min(bytes.len());
        bytes[random.usize(..reach)] = [0, 0x7F, 0x80, 0xFF, random.u8(..)][random.usize(..5)];
    }
    bytes
}

fn damage_some(entry: &mut Entry, random: &mut Rng) {
    entry.children.iter_mut().for_each(|child| damage_some(child, random));
    if entry.children.is_empty() && random.u8(..3) == 0 {
        entry.content = Blob::from(damaged(&entry.content.read().unwrap(), random));
    }
}

#[test]
fn damaged_files_of_every_format_fail_or_convert_to_what_reads_back() {
    let dumps = [
        ("demo.nds", cartwheel_demo::cartridge().unwrap()),
        ("demo.bin", cartwheel_demo::disc().unwrap().bin),
    ];
    let (mut options, mut failed) = (Options::default(), BTreeSet::new());
    options.is_retail = true;
    rounds(6, |random| {
        let mut inputs = dumps.clone().map(|(name, bytes)| open_bytes(name, bytes));
        inputs.iter_mut().for_each(|input| damage_some(input, random));
        for file in validate(&inputs, &options, &|_, _| {}).unwrap().files {
            let is_ours = |it: &&cartwheel_corpus_tests::Finding| {
                it.stage == cartwheel_corpus_tests::Stage::ReadBack
            };
            assert_eq!(file.findings.iter().find(is_ours), None, "{}", file.source);
            failed.extend((file.verdict == Verdict::Failed).then_some(file.format));
        }
    });
    assert!(failed.len() > 20, "{failed:?}");
}

/// Changes a few values to what a slip of the hand, or curiosity, would.
fn edit(document: &mut Value, random: &mut Rng) {
    for _ in 0..random.usize(1..5) {
        let mut value = &mut *document;
        loop {
            value = match value {
                Value::Array(items) if items.is_empty() || random.u8(..8) == 0 => {
                    break items.truncate(random.usize(..=items.len()));
                }
                Value::Array(items) => random.choice(items.iter_mut()).unwrap(),
                Value::Object(fields) => {
                    match random.choice(fields.values_mut().collect::<Vec<_>>()) {
                        Some(field) => field,
                        None => break,
                    }
                }
                Value::Number(number) => {
                    let extremes = if number.is_f64() {
                        [0, -8, 7, -524_288, 524_287, 1]
                    } else {
                        [0, -1, 255, 32_767, 65_535, i32::MAX]
                    };
                    break *value = json!(extremes[random.usize(..6)]);
                }
                Value::Bool(flag) => break *flag ^= true,
                Value::String(_) | Value::Null => break,
            };
        }
    }
}

struct NoHost;

impl Host for NoHost {
    fn refresh(&self, library: &library::Library) -> Result<library::Library, Error> {
        Ok(library.clone())
    }

    fn built_in(&self) -> Result<library::Library, Error> {
        Err(Error::Unplayable("there are no other karts".into()))
    }
}

#[test]
fn an_edited_library_is_shown_and_played_or_refused() {
    let demo = Library::of_the_demo();
    let (folder, catalog) = (demo.on_disk(), Catalog::new(&demo.manifest));
    let (mut screen, mut refusals, mut plays) = (Screen::new([96, 64], 1.0).unwrap(), 0, 0);
    rounds(6, |random| {
        // One refused file stops a game, so some rounds have only edits that load.
        let (mut edited, all_load) = (BTreeSet::new(), random.u8(..3) > 0);
        for (path, whole) in demo.files.iter().filter(|it| it.0 != "manifest.json") {
            let bytes = match (path.ends_with(".json"), random.u8(..20)) {
                (true, ..5) => {
                    let mut document = serde_json::from_slice(whole).unwrap();
                    edit(&mut document, random);
                    let text = document.to_string().into_bytes();
                    if all_load && reformat(&text, path.as_ref()).is_err() {
                        whole.clone()
                    } else {
                        text
                    }
                }
                (false, 0) if !all_load => damaged(whole, random),
                _ => whole.clone(),
            };
            edited.extend((bytes != *whole).then_some(path));
            std::fs::write(folder.path().join(path), bytes).unwrap();
        }
        for item in catalog.items().iter().filter(|item| edited.contains(&item.file)) {
            let mut options = viewer::Options::default();
            (options.input, options.asset) =
                (Some(folder.path().to_owned()), Some(item.path.clone()));
            let mut viewer = Viewer::still(Arc::new(NoConverter), &options).unwrap();
            refusals += usize::from(viewer.fault().is_some());
            screen.step(&mut viewer, RawInput::default());
        }
        let library = library::Library::open(folder.path()).unwrap();
        for playable in playables(&library) {
            let Ok(mut session) =
                Session::start(Plan::new(library.clone(), playable, Arc::new(NoHost)))
            else {
                continue;
            };
            for _ in 0..30 {
                let buttons = Buttons::from_bits_truncate(random.u16(..))
                    .difference(Buttons::START | Buttons::SELECT);
                let controls = Controls { buttons, ..Controls::default() };
                (0..15).for_each(|_| session.tick(controls));
            }
            screen.step(&mut session, RawInput::default());
            plays += 1;
        }
    });
    assert!(refusals > 10 && plays > 3, "{refusals} refusals, {plays} plays");
}
