//! The writers that choose between forms, against their readers, on seeded random values.

use cartwheel_core::{Fx16, Fx32, Warnings};
use cartwheel_nitro::g2d::{Animations, Frame, PlayMode, Sequence};
use cartwheel_nitro::g3d::animation::{
    AnimationFile, Clip, ClipKeys, JointClip, JointTracks, Part, TextureMatrixClip,
    TextureMatrixTracks, Track,
};
use cartwheel_nitro::g3d::{GpuCommand, Model, ModelFile, PrimitiveKind, Shape};
use proptest::array::{uniform2, uniform3};
use proptest::collection::vec;
use proptest::prelude::*;

const FRAMES: u16 = 3;

fn command() -> impl Strategy<Value = GpuCommand> {
    let coordinate = prop_oneof![Just(0), Just(-64), -600..600_i16, any::<i16>()];
    prop_oneof![
        1 => Just(GpuCommand::Begin(PrimitiveKind::Triangles)),
        6 => uniform3(coordinate.prop_map(Fx16)).prop_map(GpuCommand::Vertex),
    ]
}

/// Its values lie on both sides of what 16 bits hold.
fn track() -> impl Strategy<Value = Track<Fx32>> {
    let value = || (-36_000..36_000).prop_map(Fx32);
    prop_oneof![
        value().prop_map(Track::Constant),
        vec(value(), usize::from(FRAMES)).prop_map(Track::per_frame),
    ]
}

fn axes() -> impl Strategy<Value = Part<[Track<Fx32>; 3]>> {
    prop_oneof![Just(Part::Identity), Just(Part::Model), uniform3(track()).prop_map(Part::Animated)]
}

fn reads_back<T: ClipKeys + PartialEq + std::fmt::Debug>(keys: T) {
    let file = AnimationFile { clips: vec![Clip { name: "a".into(), frames: FRAMES, keys }] };
    assert_eq!(AnimationFile::read(&file.write().unwrap(), &mut Warnings::new()), Ok(file));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn shapes_read_back(lists in vec(vec(command(), 0..20), 0..3)) {
        let shapes = (0..).zip(lists).map(|(number, list)| Shape::new(format!("s{number}"), list));
        let model = Model { shapes: shapes.collect(), ..Model::new("m") };
        let file = ModelFile { models: vec![model], textures: None };
        let read = ModelFile::read(&file.write().unwrap(), &mut Warnings::new()).unwrap();
        prop_assert_eq!(&read.models[0].shapes, &file.models[0].shapes);
    }

    #[test]
    fn joints_read_back(nodes in vec((axes(), axes()), 0..4)) {
        let nodes = (0..).zip(nodes).map(|(node, (translation, scale))| {
            JointTracks { node, translation, rotation: Part::Identity, scale }
        });
        reads_back(JointClip { nodes: nodes.collect(), ..JointClip::default() });
    }

    #[test]
    fn texture_matrices_read_back(scale in uniform2(track()), translation in uniform2(track())) {
        let tracks = TextureMatrixTracks { scale, translation, ..TextureMatrixTracks::new("m") };
        reads_back(TextureMatrixClip { materials: vec![tracks] });
    }

    #[test]
    fn sprite_frames_read_back(lists in vec(("a|", vec((0..9_u16, 0..2_i16, 0..8), 0..4)), 0..4)) {
        let frame = |(cell, x, turn)| {
            let rotation = if turn == 0 { 90.0 } else { 0.0 };
            Frame { offset: [x, 0], rotation, ..Frame::new(cell, 1) }
        };
        let sequences = lists.into_iter().map(|(name, frames)| Sequence {
            name,
            mode: PlayMode::Loop,
            loop_start: 0,
            is_of_multi_cells: false,
            frames: frames.into_iter().map(frame).collect(),
        });
        let file = Animations { sequences: sequences.collect() };
        prop_assert_eq!(Animations::read(&file.write().unwrap(), &mut Warnings::new()), Ok(file));
    }
}
