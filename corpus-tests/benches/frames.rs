//! Whole frames at 1280×720: posing a course, ordering its batches and drawing them.

#[path = "../tests/outside/support.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod support;

use cartwheel_convert::Options;
use cartwheel_core::Warnings;
use cartwheel_extract::{Entry, OpenOptions, open, open_bytes};
use cartwheel_render::gltf::{Model, Queue};
use cartwheel_render::{Camera, DrawList, Fog, FogCurve, Frame, Lens};
use divan::Bencher;
use divan::counter::ItemsCount;
use glam::{Affine3A, Vec3};

use crate::support::{Library, nds};

#[derive(Debug, Clone, Copy)]
enum View {
    /// From behind a kart on the starting line.
    Driver,
    DriverInFog,
    Above,
}

const VIEWS: [View; 3] = [View::Driver, View::DriverInFog, View::Above];

fn main() {
    divan::main();
}

#[divan::bench(args = VIEWS)]
fn demo(bencher: Bencher, view: View) {
    frames(bencher, &[open_bytes("", cartwheel_demo::cartridge().unwrap())], view);
}

#[divan::bench(args = VIEWS, ignore)]
fn laboratory(bencher: Bencher, view: View) {
    let archive = nds("Prellit1_Mario-Kart-DS-Track-Replacer/laboratory.narc");
    frames(bencher, &open(&[archive], &OpenOptions::default()).unwrap(), view);
}

fn frames(bencher: Bencher, inputs: &[Entry], view: View) {
    let files = Library::of_entries(inputs, &Options::default()).files;
    let (_, course) = files.iter().find(|(path, _)| path.ends_with("/course.glb")).unwrap();
    let model = Model::read(course, &mut Warnings::new()).unwrap();
    let (camera, mut frame) = (camera(&model, view), Frame::new(1280, 720).unwrap());
    let fog = Fog { color: Vec3::splat(0.8), start: 20.0, end: 400.0, curve: FogCurve::Linear };
    let mut seconds = 0.0;
    bencher.counter(ItemsCount::new(1_u8)).bench_local(|| {
        seconds += 1.0 / 60.0;
        let mut pose = model.pose();
        pose.hide_lines();
        model.clips().iter().for_each(|clip| pose.play(clip, clip.looped(seconds)));
        let (mut list, mut queue) = (DrawList::new(camera), Queue::new(&camera));
        list.fog = matches!(view, View::DriverInFog).then_some(fog);
        queue.add(&pose, Affine3A::IDENTITY);
        queue.append_to(&mut list);
        frame.draw(&list);
    });
}

fn camera(model: &Model, view: View) -> Camera {
    let pose = model.pose();
    let (eye, target) = if let View::Above = view {
        let bounds = pose.bounds().unwrap();
        (bounds.center() + Vec3::new(0.0, 0.9, 0.5) * bounds.radius(), bounds.center())
    } else {
        let start = pose.matrix(model.find("start_0").unwrap());
        (start.transform_point3(Vec3::new(0.0, 2.0, -4.0)), start.transform_point3(Vec3::Y))
    };
    let lens = Lens::Perspective { field_of_view: 60_f32.to_radians() };
    Camera { lens, near: 0.1, ..Camera::looking_at(eye, target) }
}
