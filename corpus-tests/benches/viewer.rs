//! Whole frames of the viewer at 1280×720: input, layout, scene, panels and the window's copy.

#[path = "../tests/outside/support.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod support;

use std::sync::Arc;

use cartwheel_app::screen::Screen;
use cartwheel_app::viewer::{Options, Viewer};
use divan::Bencher;
use divan::counter::ItemsCount;
use egui::{Event, RawInput, pos2};

use crate::support::{Library, NoConverter, nds};

const SIZE: [usize; 2] = [1280, 720];

#[derive(Debug, Clone, Copy, PartialEq)]
enum View {
    /// As it opens.
    Panels,
    /// With no panels, so that the scene has every pixel.
    Orbit,
    /// The same, from where play starts.
    Fly,
    /// With the panels and every overlay, and the pointer picking among them.
    Overlays,
}

const VIEWS: [View; 4] = [View::Panels, View::Orbit, View::Fly, View::Overlays];

fn main() {
    divan::main();
}

#[divan::bench(args = VIEWS)]
fn course(bencher: Bencher, view: View) {
    frames(bencher, &Library::of_the_demo(), "demo.carc", view);
}

#[divan::bench(args = VIEWS)]
fn house(bencher: Bencher, view: View) {
    frames(bencher, &Library::of_the_demo(), "LEVEL01.BIN", view);
}

#[divan::bench(args = ["P_SP.nsbmd", "RaceEffect.spa"])]
fn others(bencher: Bencher, asset: &str) {
    frames(bencher, &Library::of_the_demo(), asset, View::Panels);
}

#[divan::bench(args = VIEWS, ignore)]
fn laboratory(bencher: Bencher, view: View) {
    let archive = nds("Prellit1_Mario-Kart-DS-Track-Replacer/laboratory.narc");
    frames(bencher, &Library::of_paths(&[archive]), "laboratory.narc", view);
}

fn frames(bencher: Bencher, library: &Library, asset: &str, view: View) {
    let (folder, mut options) = (library.on_disk(), Options::default());
    (options.input, options.asset) = (Some(folder.path().to_owned()), Some(asset.to_owned()));
    options.look.fly = view == View::Fly;
    options.look.overlays.extend((view == View::Overlays).then(|| "all".to_owned()));
    let mut viewer = Viewer::still(Arc::new(NoConverter), &options).unwrap();
    viewer.shows_panels = matches!(view, View::Panels | View::Overlays);
    let (mut screen, mut window, mut time) =
        (Screen::new(SIZE, 1.0).unwrap(), vec![0; SIZE[0] * SIZE[1]], 0.0);
    bencher.counter(ItemsCount::new(1_u8)).bench_local(|| {
        time += 1.0 / 60.0;
        let events = vec![Event::PointerMoved(pos2(400.0 + (time * 60.0 % 400.0) as f32, 360.0))];
        screen
            .step(&mut viewer, RawInput { time: Some(time), events, ..RawInput::default() })
            .copy_to_window(&mut window);
    });
}
