//! Whole frames of play at 1280×720: the logic, the scene and the HUD.

use std::path::Path;
use std::sync::Arc;

use cartwheel_app::library::Library;
use cartwheel_app::play::{self, Error, Host, Plan, Player, Replay, Session};
use cartwheel_app::screen::Screen;
use cartwheel_convert::{Options, convert};
use cartwheel_extract::{FolderStore, Foreign, open_bytes};
use divan::Bencher;
use egui::RawInput;
use tempfile::TempDir;

fn main() {
    divan::main();
}

struct NoRestarts;

impl Host for NoRestarts {
    fn refresh(&self, _: &Library) -> Result<Library, Error> {
        self.built_in()
    }

    fn built_in(&self) -> Result<Library, Error> {
        Err(Error::Unplayable("the benchmark converts nothing more".into()))
    }
}

#[divan::bench(sample_count = 2800, sample_size = 1)]
fn house(bencher: Bencher) {
    frames(bencher, "house.json");
}

#[divan::bench(sample_count = 2600, sample_size = 1)]
fn hide_and_seek(bencher: Bencher) {
    frames(bencher, "hide_and_seek.json");
}

#[divan::bench(sample_count = 5900, sample_size = 1)]
fn race(bencher: Bencher) {
    frames(bencher, "race.json");
}

/// A lap among eight karts.
#[divan::bench(sample_count = 2400, sample_size = 1)]
fn karts(bencher: Bencher) {
    let (_folder, mut plan) = plan(cartwheel_demo::cartridge().unwrap(), "demo");
    plan.setup.autopilot = true;
    play(bencher, plan);
}

fn frames(bencher: Bencher, recording: &str) {
    let recordings = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cli/tests/replays");
    let replay: Replay = cartwheel_library::load(&recordings.join(recording)).unwrap();
    let (_folder, mut plan) = plan(cartwheel_demo::disc().unwrap().bin, &replay.level);
    plan.replay = Some(replay);
    play(bencher, plan);
}

fn plan(dump: Vec<u8>, level: &str) -> (TempDir, Plan) {
    let folder = TempDir::new().unwrap();
    let store = FolderStore::create(folder.path(), "bench", Foreign::Keep).unwrap();
    convert(&[open_bytes("demo", dump)], &Options::default(), &store, &|_, _| {}).unwrap();
    let library = Library::open(folder.path()).unwrap();
    let playable = play::choose(&play::playables(&library), Some(level)).unwrap().clone();
    (folder, Plan::new(library, playable, Arc::new(NoRestarts)))
}

fn play(bencher: Bencher, plan: Plan) {
    let mut player = Player::silent(Session::start(plan).unwrap());
    let (mut screen, mut time) = (Screen::new([1280, 720], 1.0).unwrap(), 0.0);
    bencher.bench_local(|| {
        time += 1.0 / 60.0;
        screen.step(&mut player, RawInput { time: Some(time), ..RawInput::default() });
    });
}
