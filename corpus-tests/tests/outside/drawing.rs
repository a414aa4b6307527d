//! Converted scenes, loaded and drawn by the renderer.

use std::fs;

use cartwheel_convert::Options;
use cartwheel_core::{Rgba, Warnings};
use cartwheel_extract::{OpenOptions, open, open_bytes};
use cartwheel_nitro::g3d::FRAME_RATE;
use cartwheel_nitro::g3d::animation::JointClip;
use cartwheel_render::gltf::{Model, Pose, Queue};
use cartwheel_render::{Bounds, Camera, DrawList, Frame};
use glam::{Affine3A, Vec3};
use tempfile::TempDir;

use crate::levels::house;
use crate::models::{FIGURE, first_clip, model};
use crate::scenes::{CORPUS, demo};
use crate::support::{Library, python, shared};

const ROBOT: &str = "demo.nds/data/KartModelSub.carc/character/sprocket/P_SP.nsbmd.glb";
const COURSE: &str = "demo.nds/data/Course/demo.carc/course.glb";
const LEVEL: &str = "DATA/DB01/LEVEL01.BIN.glb";
const SIDE: usize = 160;

fn disc() -> Library {
    let image = house::image(house::files().unwrap()).unwrap();
    Library::of_entries(&[open_bytes("", image)], &Options::default())
}

fn load(bytes: &[u8], path: &str) -> Model {
    let mut warnings = Warnings::new();
    let model = Model::read(bytes, &mut warnings).unwrap_or_else(|error| panic!("{path}: {error}"));
    assert!(warnings.is_empty(), "{path}: {warnings:?}");
    model
}

fn at_frame(model: &Model, frame: u16) -> Pose<'_> {
    let mut pose = model.pose();
    if let Some(clip) = model.clips().first() {
        pose.play(clip, clip.looped(f64::from(frame) / f64::from(FRAME_RATE)));
    }
    pose
}

fn pixels(pose: &Pose, camera: Camera) -> Vec<Rgba> {
    let (mut list, mut queue) = (DrawList::new(camera), Queue::new(&camera));
    list.background = [0; 4];
    queue.add(pose, Affine3A::IDENTITY);
    queue.append_to(&mut list);
    let mut frame = Frame::new(SIDE, SIDE).unwrap();
    frame.draw(&list);
    frame.rows().flatten().collect()
}

fn framing(bounds: Bounds, side: Vec3) -> Camera {
    Camera::looking_at(bounds.center() + side.normalize() * bounds.radius() * 2.6, bounds.center())
}

fn assert_all_draw(library: &Library, at_least: usize) {
    let scenes: Vec<_> = library.files.iter().filter(|(path, _)| path.ends_with(".glb")).collect();
    assert!(scenes.len() >= at_least, "only {} scenes", scenes.len());
    for (path, bytes) in scenes {
        let model = load(bytes, path);
        let pose = at_frame(&model, 0);
        let bounds = pose.bounds().unwrap_or_else(|| panic!("{path} is empty"));
        let shows =
            |side| pixels(&pose, framing(bounds, side)).iter().any(|&pixel| pixel != [0; 4]);
        assert!(shows(Vec3::ONE) || shows(Vec3::NEG_ONE), "{path} draws nothing");
    }
}

#[test]
fn every_scene_of_the_demo_and_of_a_level_draws() {
    assert_all_draw(&demo(), 8);
    assert_all_draw(&disc(), 5);
}

#[test]
fn the_demo_robot_blinks() {
    let model = load(demo().file(ROBOT), ROBOT);
    let camera = framing(model.pose().bounds().unwrap(), Vec3::Z);
    let is_eye = |&&[red, green, blue, _]: &&Rgba| red < 160 && green > 200 && blue > 200;
    let eyes = |frame| {
        pixels(&at_frame(&model, frame), camera)[..SIDE * SIDE / 2].iter().filter(is_eye).count()
    };
    assert!(eyes(46) > 0 && eyes(46) < eyes(0), "{} shut, and {} open", eyes(46), eyes(0));
}

#[test]
fn the_demo_course_has_its_sky_above_its_road_on_any_number_of_threads() {
    let model = load(demo().file(COURSE), COURSE);
    let pose = at_frame(&model, 30);
    let start = pose.matrix(model.find("start_0").unwrap());
    let [eye, target] = [Vec3::new(0.0, 2.0, -4.0), Vec3::Y].map(|it| start.transform_point3(it));
    let [alone, together] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| pixels(&pose, Camera::looking_at(eye, target)))
    });
    assert!(alone == together && alone.iter().all(|pixel| pixel[3] == u8::MAX));
    let [sky, road] = [alone[SIDE / 2], alone[SIDE * SIDE - SIDE / 4]];
    assert!(sky[2] > 200 && road[2] < 140, "{sky:?} above {road:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_scene_of_the_corpus_draws() {
    assert_all_draw(&CORPUS, 45);
    let inputs = open(&[shared("corpus/psx")], &OpenOptions::default()).unwrap();
    assert_all_draw(&Library::of_entries(&inputs, &Options::default()), 1);
}

#[test]
#[ignore = "needs the corpus"]
fn the_walking_figure_has_the_box_of_its_source() {
    let ((source, drawing), (frames, walk)) =
        (model(FIGURE, "mario"), first_clip::<JointClip>(FIGURE, "walk.nsbca"));
    let figure = load(CORPUS.file(&format!("{FIGURE}/mario.nsbmd.glb")), FIGURE);
    for frame in 0..frames {
        let posed = drawing.pose(&walk.poses(&source.rest_poses(), frame.into()));
        let [min, max] = drawing.bounds(&posed).unwrap();
        let mut pose = figure.pose();
        pose.play(figure.clip("walk (anim)").unwrap(), f32::from(frame) / FRAME_RATE);
        let found = pose.bounds().unwrap();
        let is_near = found.min.abs_diff_eq(min, 0.002) && found.max.abs_diff_eq(max, 0.002);
        assert!(is_near, "frame {frame}: {found:?}, not {min} to {max}");
    }
}

#[test]
#[ignore = "needs Blender"]
fn a_scene_looks_the_same_after_blender_has_exported_it() {
    let (folder, demo, disc) = (TempDir::new().unwrap(), demo(), disc());
    let [ours, theirs] = ["ours.glb", "theirs.glb"].map(|name| folder.path().join(name));
    for (library, path, frame) in [(&demo, ROBOT, 15), (&demo, COURSE, 0), (&disc, LEVEL, 0)] {
        fs::write(&ours, library.file(path)).unwrap();
        python(
            "blender.py",
            &["export".as_ref(), ours.as_os_str(), "-o".as_ref(), theirs.as_os_str()],
        );
        let models = [&ours, &theirs].map(|file| load(&fs::read(file).unwrap(), path));
        let camera = framing(models[0].pose().bounds().unwrap(), Vec3::ONE);
        let [before, after] = models.each_ref().map(|model| {
            let mut pose = at_frame(model, frame);
            pose.hide_lines();
            pixels(&pose, camera)
        });
        let differs = |(a, b): &(&Rgba, &Rgba)| (0..4).any(|at| a[at].abs_diff(b[at]) > 8);
        let changed = before.iter().zip(&after).filter(differs).count();
        let drawn = before.iter().filter(|pixel| pixel[3] > 0).count();
        assert!(changed * 20 < drawn, "{path}: {changed} of {drawn} pixels changed");
    }
}
