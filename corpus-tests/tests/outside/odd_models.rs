//! Models with features that no corpus file has, checked in the validator and in Blender.

use cartwheel_convert::Options;
use cartwheel_core::{Fx16, Fx32, Rgb555, Warnings};
use cartwheel_extract::open_bytes;
use cartwheel_nitro::g3d::animation::{
    AnimationFile, Clip, ClipKeys, ColorClip, ColorTracks, FlipBook, FlipBookClip, FlipBookKey,
    JointClip, JointTracks, Part, TextureMatrixClip, TextureMatrixTracks, Track, VisibilityClip,
};
use cartwheel_nitro::g3d::{
    GpuCommand, Material, Model, ModelFile, Node, PrimitiveKind, RenderCommand, Rotation,
    ScalingRule, Shape, Slots, Texture, TextureSet,
};
use cartwheel_nitro::texel::TexelFormat;
use glam::{Mat3, Vec3};

use crate::gltf_tools::{Scenes, assert_box};
use crate::support::Library;

const FRAMES: u16 = 3;

/// A lit, textured triangle with a corner on each of three stretched and turned nodes.
fn model(scaling_rule: ScalingRule) -> Model {
    let node = |index: u8| Node {
        translation: [0.5, 1.0, -0.25].map(Fx32::from_f64),
        rotation: Rotation::from_matrix(Mat3::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 0.7)),
        scale: [1.5, 0.5, if index == 1 { -1.0 } else { 1.0 }].map(Fx32::from_f64),
        ..Node::new(format!("n{index}"))
    };
    let chain = (0..3_u8).map(|node| RenderCommand::Node {
        node,
        parent: node.saturating_sub(1),
        cancels_parent_scale: true,
        child_cancels_scale: true,
        slots: Slots { store: Some(node), load: None },
    });
    let corners = (0..3_u8).flat_map(|slot| {
        let position = [4096, 2048 * i16::from(slot), -3000].map(Fx16);
        [GpuCommand::LoadSlot(slot), GpuCommand::Normal([0, 0, 511]), GpuCommand::Vertex(position)]
    });
    let mut material = Material {
        texture: Some("a".into()),
        emission: Rgb555::new(4, 4, 4),
        ..Material::new("m")
    };
    material.attributes.set_lights(1);
    let shown = RenderCommand::Visibility { node: 2, is_visible: true };
    let list = [GpuCommand::Begin(PrimitiveKind::Triangles)].into_iter().chain(corners);
    Model {
        scaling_rule,
        nodes: (0..3).map(node).collect(),
        materials: vec![material],
        shapes: vec![Shape::new("s", list.collect())],
        commands: chain
            .chain([shown, RenderCommand::Material(0), RenderCommand::Shape(0)])
            .collect(),
        ..Model::new("odd")
    }
}

fn stretching() -> JointClip {
    let scale = |values: [f64; 3]| Track::per_frame(values.map(Fx32::from_f64));
    let scale = Part::Animated([scale([1.0, 2.0, 0.5]), scale([1.0, 0.5, 3.0]), scale([1.0; 3])]);
    let turns = [0.0, 2.0, 4.0].map(|angle| Rotation::from_matrix(Mat3::from_rotation_x(angle)));
    let rotation = Part::Animated(Track::per_frame(turns));
    let tracks = JointTracks { node: 0, translation: Part::Model, rotation, scale };
    JointClip {
        nodes: (0..3).map(|node| JointTracks { node, ..tracks.clone() }).collect(),
        ..JointClip::default()
    }
}

fn clip<T: ClipKeys>(keys: T) -> Vec<u8> {
    AnimationFile { clips: vec![Clip { name: "go".into(), frames: FRAMES, keys }] }.write().unwrap()
}

/// Converts the model with these clips, and gives Blender's view of each frame.
fn play(model: &Model, clips: Vec<Vec<u8>>) -> Vec<serde_json::Value> {
    let texture = |name: &str| Texture {
        name: name.into(),
        format: TexelFormat::Direct,
        size: [8, 8],
        authored_size: [8, 8],
        transparent_zero: false,
        data: vec![0xFF; 128],
        block_indices: Vec::new(),
    };
    let textures =
        TextureSet { textures: vec![texture("a"), texture("b")], ..TextureSet::default() };
    let file = ModelFile { models: vec![model.clone()], textures: Some(textures) }.write().unwrap();
    let files = [file].into_iter().chain(clips).enumerate();
    let inputs: Vec<_> =
        files.map(|(index, bytes)| open_bytes(&format!("odd.{index}"), bytes)).collect();
    let scenes = Scenes::of(&Library::of_entries(&inputs, &Options::default()));
    assert_eq!(scenes.complaints(), [""; 0]);
    scenes.in_blender(&scenes.paths, None, &[0, 1, 2])[0]["frames"].as_array().unwrap().clone()
}

fn expected_box(model: &Model, frame: usize) -> [Vec3; 2] {
    let drawing = model.draw(&mut Warnings::new()).unwrap();
    drawing.bounds(&drawing.pose(&stretching().poses(&model.rest_poses(), frame))).unwrap()
}

#[test]
#[ignore = "needs the Khronos validator and Blender"]
fn each_scaling_rule_poses_a_skin_as_the_console_would() {
    for rule in [ScalingRule::Standard, ScalingRule::Maya, ScalingRule::Softimage] {
        let model = model(rule);
        for (frame, seen) in play(&model, vec![clip(stretching())]).iter().enumerate() {
            assert_box(seen, expected_box(&model, frame), 0.06, &format!("{rule:?} at {frame}"));
        }
    }
}

#[test]
#[ignore = "needs the Khronos validator and Blender"]
fn a_skinned_shape_can_hide_and_flip_while_it_moves() {
    let key = |frame, texture: &str| FlipBookKey { frame, texture: texture.into(), palette: None };
    let book = FlipBookClip {
        materials: vec![FlipBook { material: "m".into(), keys: vec![key(0, "a"), key(2, "b")] }],
    };
    let shows = VisibilityClip { nodes: vec![vec![true, false, true]; 3] };
    let model = model(ScalingRule::Standard);
    let frames = play(&model, vec![clip(stretching()), clip(book), clip(shows)]);
    assert_eq!(
        frames.iter().map(|frame| frame["triangles"].clone()).collect::<Vec<_>>(),
        [1, 0, 1]
    );
    assert_box(&frames[2], expected_box(&model, 2), 0.06, "the second page");
}

#[test]
#[ignore = "needs the Khronos validator and Blender"]
fn blender_places_a_texture_that_slides_stretches_and_turns() {
    let samples = |values: [f64; 3]| Track::per_frame(values.map(Fx32::from_f64));
    let mut tracks = TextureMatrixTracks::new("m");
    tracks.translation[1] = samples([0.0, 0.25, 0.25]);
    let sliding = tracks.clone();
    tracks.scale[1] = samples([1.0, 1.0, 2.0]);
    let stretching = tracks.clone();
    tracks.rotation =
        Track::per_frame([[0, 4096], [0, 4096], [4096, 0]].map(|pair| pair.map(Fx16)));
    let last_frame = |tracks| {
        let scroll = clip(TextureMatrixClip { materials: vec![tracks] });
        play(&model(ScalingRule::Standard), vec![scroll]).remove(2)["inputs"].take()
    };
    // Blender's v runs upward, so its offset is minus Maya's translation times the scale.
    assert_eq!(last_frame(sliding)["m/MAPPING/Location"][1], -0.25);
    assert_eq!(last_frame(stretching)["m/MAPPING/Location"][1], -0.5);
    // Blender leaves the turn itself out, but must still import the file.
    assert_eq!(last_frame(tracks)["m/MAPPING/Scale"][1], 2.0);
}

#[test]
#[ignore = "needs the Khronos validator and Blender"]
fn a_lit_material_can_scroll_while_it_glows_or_fades() {
    let mut scroll = TextureMatrixTracks::new("m");
    scroll.translation[0] = Track::per_frame([0.0, 0.25, 0.5].map(Fx32::from_f64));
    let white = || Track::Constant(Rgb555::WHITE);
    let glow = ColorTracks {
        material: "m".into(),
        diffuse: white(),
        ambient: white(),
        specular: white(),
        emission: Track::per_frame([Rgb555::new(1, 1, 1), Rgb555::WHITE, Rgb555::BLACK]),
        alpha: Track::Constant(31),
    };
    let fade = ColorTracks { alpha: Track::per_frame([31, 15, 0]), ..glow.clone() };
    let scroll = clip(TextureMatrixClip { materials: vec![scroll] });
    let changing = |tracks: &ColorTracks, scroll: Option<&Vec<u8>>| {
        let colors = clip(ColorClip { materials: vec![tracks.clone()] });
        let frames = play(
            &model(ScalingRule::Standard),
            [colors].into_iter().chain(scroll.cloned()).collect(),
        );
        let [before, after] = [0, 1].map(|frame| frames[frame]["inputs"].as_object().unwrap());
        before.keys().filter(|&key| before[key] != after[key]).cloned().collect::<Vec<_>>()
    };
    assert_eq!(changing(&glow, None), ["m/MIX/B"]);
    assert_eq!(changing(&glow, Some(&scroll)), ["m/MAPPING/Location"]);
    assert_eq!(changing(&fade, Some(&scroll)), ["m/MATH/Value", "m/MAPPING/Location"]);
}
