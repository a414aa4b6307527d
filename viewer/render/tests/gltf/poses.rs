//! Nodes, skins, clips and what a caller can change.

use std::borrow::Cow;
use std::f32::consts::FRAC_PI_2;

use cartwheel_export::gltf::{
    Animation, Channel, Influences, Interpolation, Keys, Material, Node, NodeId, Primitive, Scene,
    Skin, Topology, UvTransform, linear_color,
};
use cartwheel_render::gltf::{Model, Queue};
use cartwheel_render::{Frame, Light};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::stage::*;

fn with_clip(mut scene: Scene, keys: Keys, interpolation: Interpolation) -> Model {
    let channels = vec![Channel { times: vec![0.0, 1.0], keys, interpolation }];
    scene.animations.push(Animation { name: "move".into(), channels, extras: Value::Null });
    load(&scene)
}

fn at(model: &Model, seconds: f32) -> Frame {
    let mut pose = model.pose();
    pose.play(model.clip("move").unwrap(), seconds);
    draw(&pose)
}

fn red_wall() -> (Scene, NodeId) {
    let mut scene = Scene::new("wall");
    let node = wall(&mut scene, 0.0, flat(RED, Value::Null));
    (scene, node)
}

#[test]
fn a_clip_steps_or_slides_and_holds_its_ends() {
    for (interpolation, halfway) in
        [(Interpolation::Step, "########"), (Interpolation::Linear, "..######")]
    {
        let (scene, node) = red_wall();
        let model =
            with_clip(scene, Keys::Translation(node, vec![Vec3::ZERO, Vec3::X]), interpolation);
        let rows = [-1.0, 0.5, 1.0, 9.0].map(|seconds| row(&at(&model, seconds)));
        assert_eq!(rows, ["########", halfway, "....####", "....####"]);
        assert_eq!(model.clips()[0].looped(3600.25), 0.25);
    }
}

#[test]
fn a_rotation_turns_evenly() {
    let (scene, node) = red_wall();
    let keys = Keys::Rotation(node, vec![Quat::IDENTITY, Quat::from_rotation_y(3.0)]);
    // A turn of 60 degrees halves the width. Mixing the quaternions would turn only 54.
    let model = with_clip(scene, keys, Interpolation::Linear);
    let mut pose = model.pose();
    pose.play(&model.clips()[0], 60_f32.to_radians() / 3.0);
    assert_eq!(row(&draw(&pose)), "..####..");
    assert!((pose.bounds().unwrap().max.x - 0.5).abs() < 1e-4);
}

#[test]
fn a_scale_of_zero_switches_a_node_off() {
    let (scene, node) = red_wall();
    let model =
        with_clip(scene, Keys::Scale(node, vec![Vec3::ZERO, Vec3::ONE]), Interpolation::Step);
    assert_eq!([0.99, 1.0].map(|seconds| covered(&at(&model, seconds))), [0, 64]);
    let mut pose = model.pose();
    pose.play(&model.clips()[0], 0.0);
    assert_eq!(pose.bounds(), None);
}

#[test]
fn a_clip_moves_a_texture() {
    let scrolled = |keys: &dyn Fn(_) -> Keys| {
        let mut scene = Scene::new("scroll");
        let mut material = textured(&mut scene, &ramp(), Value::Null);
        material.texture.as_mut().unwrap().transform =
            Some(UvTransform { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE });
        let material = scene.add_material(material);
        add(&mut scene, vec![square(0.0, material)]);
        at(&with_clip(scene, keys(material), Interpolation::Linear), 0.5)
    };
    let slid = scrolled(&|id| Keys::UvOffset(id, vec![Vec2::ZERO, Vec2::X / 2.0]));
    assert_eq!(reds(&slid), [20, 20, 30, 30, 40, 40, 10, 10]);
    let stretched = scrolled(&|id| Keys::UvScale(id, vec![Vec2::ONE, Vec2::splat(3.0)]));
    assert_eq!(reds(&stretched), [10, 20, 30, 40, 10, 20, 30, 40]);
    // After a quarter turn, u is v.
    let turned = scrolled(&|id| Keys::UvRotation(id, vec![0.0, 2.0 * FRAC_PI_2]));
    assert_eq!([0, 2, 4, 6].map(|y| turned.pixel(0, y)[0]), [10, 20, 30, 40]);
}

#[test]
fn a_clip_changes_colour_and_emission() {
    let mut scene = Scene::new("fade");
    let material = scene.add_material(flat([255, 255, 255, 0], Value::Null));
    add(&mut scene, vec![square(0.0, material)]);
    let keys = Keys::BaseColor(material, vec![Vec4::ONE, linear_color([200, 0, 0, 0]).extend(0.5)]);
    assert_eq!(at(&with_clip(scene, keys, Interpolation::Step), 1.0).pixel(4, 4), [100, 0, 0, 255]);

    let mut scene = Scene::new("glow");
    let material =
        scene.add_material(Material { emission: Some(Vec3::X), ..Material::new("lamp") });
    add(&mut scene, vec![square(0.0, material)]);
    let keys = Keys::Emission(material, vec![Vec3::X, linear_color([0, 90, 0, 0])]);
    let model = with_clip(scene, keys, Interpolation::Step);
    let (mut pose, mut dark) = (model.pose(), view_from(Vec3::Z));
    pose.play(&model.clips()[0], 1.0);
    dark.lights.push(Light { direction: Vec3::Z, color: Vec3::ZERO });
    assert_eq!(seen(dark, &pose).pixel(4, 4), [0, 90, 0, 255]);
}

/// A wall whose right side is on the joint `hand`, and whose left has this share on `body`.
pub(crate) fn figure_scene(share: f32) -> Scene {
    let mut scene = Scene::new("figure");
    let body = scene.add_node(Node::new("body", None));
    let hand = scene.add_node(Node::new("hand", Some(body)));
    scene.node_mut(hand).transform.translation = Vec3::X;
    let joints = vec![(body, Affine3A::IDENTITY), (hand, Affine3A::from_translation(-Vec3::X))];
    let skin = scene.add_skin(Skin { name: "skin".into(), joints });
    let [left, right] = [share, 0.0].map(|it| Influences::new([(0, it), (1, 1.0 - it)]));
    let square = square(0.0, scene.add_material(flat(RED, Value::Null)));
    let node =
        add(&mut scene, vec![Primitive { influences: vec![left, right, right, left], ..square }]);
    scene.node_mut(node).skin = Some(skin);
    scene
}

fn figure(share: f32) -> Model {
    load(&figure_scene(share))
}

#[test]
fn a_skin_follows_its_joints_by_their_weights() {
    for (share, expected) in [(1.0, "########"), (0.5, "..######"), (0.0, "....####")] {
        let model = figure(share);
        let mut pose = model.pose();
        pose.local_mut(model.find("hand").unwrap()).translation.x += 1.0;
        assert_eq!(row(&draw(&pose)), expected);
        let moved = [Affine3A::from_translation(Vec3::X * -2.5)];
        assert!(row(&draw_in(view_from(Vec3::Z), &pose, &moved)).starts_with("##."));
        pose.hide(model.find("body").unwrap());
        assert_eq!(covered(&draw(&pose)), 0);
    }
}

#[test]
fn only_bent_vertices_are_copied() {
    for (model, is_copied) in
        [(load(&red_wall().0), false), (figure(0.0), false), (figure(0.5), true)]
    {
        let mut list = view_from(Vec3::Z);
        let mut queue = Queue::new(&list.camera);
        queue.add(&model.pose(), Affine3A::IDENTITY);
        queue.append_to(&mut list);
        assert_eq!(matches!(list.batches[0].vertices, Cow::Owned(_)), is_copied);
    }
}

#[test]
fn a_caller_hides_places_and_tints() {
    let (mut scene, node) = red_wall();
    let group = scene.add_node(Node { extras: json!({ "room": 3 }), ..Node::new("group", None) });
    scene.node_mut(group).transform.translation = Vec3::X;
    scene.node_mut(node).parent = Some(group);
    let model = load(&scene);
    let [group, wall] = ["group", "wall"].map(|name| model.find(name).unwrap());
    assert_eq!(model.node(group).extras["room"], 3);

    let mut pose = model.pose();
    assert_eq!((row(&draw(&pose)), pose.matrix(wall).translation.x), ("....####".into(), 1.0));
    pose.place(wall, Affine3A::from_translation(-Vec3::X));
    assert_eq!((row(&draw(&pose)), pose.matrix(wall).translation.x), ("####....".into(), -1.0));
    pose.tint.w = 0.2;
    assert_eq!(reds(&draw(&pose))[0], 51);
    pose.hide(group);
    assert_eq!(covered(&draw(&pose)), 0);
}

#[test]
fn lines_are_drawn_until_they_are_hidden() {
    let mut scene = Scene::new("route");
    let square = square(0.0, scene.add_material(flat(RED, Value::Null)));
    add(&mut scene, vec![Primitive { topology: Topology::Lines, indices: vec![0, 2], ..square }]);
    let model = load(&scene);
    let mut pose = model.pose();
    assert_eq!(row(&draw(&pose)), "...#....");
    pose.hide_lines();
    assert_eq!(covered(&draw(&pose)), 0);
}

#[test]
fn a_mesh_at_the_edge_of_the_view_is_not_skipped() {
    let model = load(&red_wall().0);
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
        let places = [1.75, 2.25].map(|far| [Affine3A::from_translation(side * far)]);
        let counts = places.map(|it| covered(&draw_in(view_from(Vec3::Z), &model.pose(), &it)));
        assert_eq!(counts, [8, 0]);
    }
}

#[test]
fn a_back_is_culled_and_a_mirrored_front_is_not() {
    let model = load(&red_wall().0);
    assert_eq!(covered(&seen(view_from(-Vec3::Z), &model.pose())), 0);
    let mirror = [Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))];
    assert_eq!(covered(&draw_in(view_from(Vec3::Z), &model.pose(), &mirror)), 64);
}

#[test]
fn billboards_turn_to_the_camera_and_keep_their_size() {
    // From 60 degrees above, what stays upright is half as tall.
    let eyes = [Vec3::X, Vec3::new(-1.0, 3_f32.sqrt(), 0.0)];
    for (kind, expected) in [("none", [0, 0]), ("full", [32, 32]), ("upright", [32, 16])] {
        let (mut scene, node) = red_wall();
        let holder = Node { extras: json!({ "billboard": kind }), ..Node::new("holder", None) };
        let holder = scene.add_node(holder);
        scene.node_mut(holder).transform.scale.x = 0.5;
        scene.node_mut(node).parent = Some(holder);
        let model = load(&scene);
        assert_eq!(
            eyes.map(|eye| covered(&seen(view_from(eye), &model.pose()))),
            expected,
            "{kind}"
        );
    }
}
