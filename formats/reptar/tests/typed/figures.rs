//! Models, skeletons, animations and the state tables.

use cartwheel_core::{ErrorKind, Fx16, Result, Warnings};
use cartwheel_psx::executable::Executable;
use cartwheel_reptar::animation::{
    AnimationFiles, Animations, Frame, FrameEvents, RootKey, RotationKey,
};
use cartwheel_reptar::clip::{Clip, Pose, root_scale};
use cartwheel_reptar::hierarchy::Hierarchies;
use cartwheel_reptar::model::Models;
use cartwheel_reptar::release::blank_executable;
use cartwheel_reptar::space::Bounds;
use cartwheel_reptar::states::{StateFlags, StateTables, next_state};
use cartwheel_reptar::texture::Blend;
use glam::{Quat, Vec3};

use crate::{read_clean, read_warned, survives_damage, typed};

/// Ids 0 and 502, and an empty entry. The second model's arrays are in an order of their own.
fn models() -> Vec<u8> {
    typed(
        "0100dec0 0300 0000  00000000 ffffffff 2400c03e
         @30 20000000 ff00 0700
         @40 ad08 0100 40000000 0300 0200 28000000 20000000 50000000
         0a141e00 28323c00
         0000 0000 0000 7777  6400 0000 0000 7777  0000 9cff 0000 7777
         0000 c9fd faff 0000 6708 3702 0600 0000
         2000 0100  e1000000 000102ee ff800011
         3400 0100  80000000 020100ee 01000900 0102 0078 0304 3000 0506 0708
         ff00 0500",
    )
}

#[test]
fn a_model_is_found_by_its_id_and_read_by_its_offsets() {
    let (models, warnings) = read_warned(Models::read, &models());
    assert_eq!(warnings, ["model 502 lacks the colour of 1 of its corners"]);
    assert_eq!([0, 502, 9].map(|id| models.resolve(id)), [Some(0), Some(502), Some(0)]);
    let model = &models.0[&502];
    assert_eq!(model.boxes, [Bounds { min: [0, -567, -6], max: [2151, 567, 6] }]);
    assert_eq!((model.radius, model.is_fallback), (2221, false));
    let [plain, textured] = &model.faces[..] else { panic!("{model:?}") };
    assert_eq!((plain.corners[2].position, plain.corners[2].color), ([0, -100, 0], [255, 128, 0]));
    assert_eq!((plain.blend, plain.is_two_sided), (Some(Blend::AddQuarter), true));
    let colors: Vec<_> = textured.corners.iter().map(|corner| corner.color).collect();
    assert_eq!(colors, [[40, 50, 60], [10, 20, 30], [128; 3]]);
    assert_eq!((textured.blend, textured.is_two_sided), (Some(Blend::Add), false));
    assert_eq!(read_clean(Models::read, &models.write().unwrap()), models);
}

#[test]
fn a_bad_model_costs_only_itself() {
    let mut file = models();
    file[0x88] = 0x21;
    let (models, warnings) = read_warned(Models::read, &file);
    assert_eq!(models.0.len(), 1);
    assert_eq!(
        warnings,
        ["model 502 is left out: malformed at offset 0x8c: 0x21 is no kind of face"]
    );
    survives_damage(Models::read, &self::models());
}

#[test]
fn models_that_share_faces_with_no_end_meet_the_limit() {
    let table = (0..2048_u32).flat_map(|id| (id << 21).to_le_bytes());
    let file =
        [typed("0100dec0 0008 0000"), table.collect(), typed("@1c 20000000 @10000")].concat();
    let error = Models::read(&file, &mut Warnings::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OverLimit);
}

/// Slot 1: a root, an arm on it with a hand, and a leg on the root. Channel 9 turns the arm.
fn hierarchies() -> Vec<u8> {
    let map = format!("ff00{}01{}0204{}", "ff".repeat(7), "ff".repeat(5), "ff".repeat(15));
    typed(&format!(
        "00000000 00040000 @400 0400 0000 38ff 00fe 6aff 0000 c800 f500 9600 0000 {map}
         0000 0100 @448 05000000 0bffffff 00000000 00000000 01000000
         0000 0200 @470 00000000 9cffffff 00000000 00000000 02000000
         0000 0300 @498 00000000 00000000 c8000000 00000000 07000000
         0000 0200 @4c0 32000000 00000000 00000000 00000000 f6010000"
    ))
}

#[test]
fn a_key_turns_its_part_by_its_conjugate() {
    let all = read_clean(Hierarchies::read, &hierarchies());
    let tommy = &all.characters[&1];
    assert_eq!(
        (tommy.feet(), tommy.body.min, tommy.parts[3].model),
        (-245, [-200, -512, -150], 502)
    );
    assert_eq!(tommy.channels, [(1, 0), (9, 1), (15, 2)].into());
    assert_eq!([0, 1, 2, 3].map(|part| tommy.parent(part)), [None, Some(0), Some(1), Some(0)]);

    // In an animation key, (0, 2896, 0, 2896) turns +z to -x.
    let key = RotationKey([0, 2896, 0, 2896].map(Fx16));
    let joints = tommy.posed(&Pose { rotations: [(9, key.rotation())].into(), root: Vec3::ZERO });
    assert_eq!((joints[0].0, joints[3].0), (Vec3::ZERO, Vec3::X * 50.0));
    assert!(joints[2].0.abs_diff_eq(Vec3::new(-200.0, -100.0, 0.0), 0.01), "{joints:?}");
    assert_eq!(RotationKey::from_rotation(key.rotation()), key);
    assert_eq!(RotationKey([Fx16(0); 4]).rotation(), Quat::IDENTITY);

    assert_eq!(read_clean(Hierarchies::read, &all.write().unwrap()), all);
    survives_damage(Hierarchies::read, &hierarchies());
}

/// The table with animation 2 alone, then three frames, then three keys.
fn animation_files() -> Vec<u8> {
    let table = format!("{} 0100 0200 {}", "ffff0000".repeat(2), "ffff0000".repeat(1277));
    typed(&format!(
        "{table} @1408 0009 0400 0100 0200  0100 0000 0000 0100
         00000090 00000000  00c0fe2f 00000008  ffbf0000 0300004a"
    ))
}

fn read_animations(bytes: &[u8], warnings: &mut Warnings) -> Result<Animations> {
    let (table, rest) = bytes.split_at(bytes.len().min(5120));
    let (frames, keys) = rest.split_at(rest.len().min(24));
    Animations::read(AnimationFiles { table, frames, keys }, warnings)
}

#[test]
fn the_published_keys_decode() {
    let all = read_clean(read_animations, &animation_files());
    let expected = Frame {
        duration: 4,
        events: FrameEvents::FOOTSTEP | FrameEvents::GRAB,
        root_keys: vec![RootKey { channel: 1, offset: [0, -5, 0] }],
        rotations: [(9, RotationKey([-1, 2, 3, 2048].map(Fx16)))].into(),
        layout: Vec::new(),
    };
    assert_eq!((all.animations.len(), &all.animations[&2][0]), (1, &expected));
    let keys = typed("00c0fe2f 00000008 ffbf0000 0300004a 00000090 00000000");
    assert_eq!(all.write().unwrap().keys, keys);
    survives_damage(read_animations, &animation_files());
}

#[test]
fn an_animation_that_leaves_its_file_is_not_read_up_to_the_end() {
    let mut files = animation_files();
    files[10..12].fill(0xFF);
    let (_, warnings) = read_warned(read_animations, &files);
    let expected = "offset 0x8: its list of frames needs 524280 bytes, but only 16 remain";
    assert!(warnings[0].ends_with(expected), "{warnings:?}");
}

fn frame(duration: u16, offset: [i16; 3], turns: &[(u8, f32)]) -> Frame {
    let key =
        |&(channel, angle)| (channel, RotationKey::from_rotation(Quat::from_rotation_x(angle)));
    let root_keys = vec![RootKey { channel: 1, offset }];
    Frame { duration, root_keys, rotations: turns.iter().map(key).collect(), ..Frame::default() }
}

#[test]
fn a_duration_is_the_time_to_arrive_and_heights_add_up() {
    let legs = vec![
        frame(6, [0, -10, 7], &[(1, 0.0), (2, 0.9)]),
        frame(2, [0, -20, 100], &[(1, 1.0), (2, 0.9), (3, 0.5)]),
        frame(0, [0, 5, 100], &[(1, 1.0), (3, 0.7)]),
    ];
    let arms = vec![frame(99, [9; 3], &[(2, 0.2)])];
    let all = Animations { animations: [(7, legs), (8, arms)].into() };
    let clip = |columns, flags| Clip::new(&all, columns, flags, &Pose::default());
    let both = [Some(7), None, Some(8), Some(999)];
    let curve = |clip: Clip| -> Vec<_> {
        clip.keyframes().iter().map(|it| (it.tick, it.pose.root.y, it.pose.root.z)).collect()
    };
    let still = clip(both, StateFlags::LOOPS).unwrap();
    assert_eq!(
        curve(still.clone().looped()),
        [(0, -10., 0.), (10, -30., 0.), (11, -25., 0.), (41, -10., 0.)]
    );
    assert_eq!(curve(still.clone().back_and_forth())[3..], [(21, -30., 0.), (51, -10., 0.)]);
    let moving = clip(both, StateFlags::TRAVELS).unwrap().looped();
    assert_eq!(curve(moving)[2..], [(11, -25., 200.), (41, -10., 207.)]);

    let angles = |tick| -> Vec<_> {
        still
            .sample(tick)
            .rotations
            .values()
            .map(|it| (it.to_scaled_axis().x * 100.0).round())
            .collect()
    };
    // The later column wins channel 2, and channel 3 waits for two frames that key it.
    assert_eq!(
        [angles(2.5), angles(10.0), angles(99.0)],
        [&[25., 20.][..], &[100., 20., 0.], &[100., 20., 70.]]
    );
    assert_eq!(clip([Some(999), Some(8), None, None], StateFlags::LOOPS), None);
    assert_eq!([-245, -2083].map(|feet| (root_scale(feet) * 4096.0) as i32), [1788, 15208]);
}

#[test]
fn state_tables_are_read_at_their_addresses() {
    let mut file = blank_executable().unwrap().finish();
    let mut place = |address: usize, text: &str| {
        let bytes = typed(text);
        file[address - 0x8000_f800..][..bytes.len()].copy_from_slice(&bytes);
    };
    place(0x800b_9c30 + 2 * 31, "2200");
    place(0x800b_9cb4, &format!("0100 ffff 0000 {}", "ffff".repeat(63)));
    place(0x800b_a824, "ffff 0500 ffff ffff  8400 8500 ffff 8700");
    place(0x800b_a754, "0900 ffff ffff ffff");
    place(0x800c_4584, "0a00 ffff ffff ffff");
    let read = |file: &[u8]| {
        let executable = Executable::read(file, &mut Warnings::new()).unwrap();
        StateTables::read(&executable, &mut Warnings::new()).unwrap()
    };
    let tables = read(&file);
    let columns = |character, level, state| tables.table(character, level).unwrap().columns(state);
    assert_eq!(columns(1, 1, 0), Some([Some(132), Some(133), None, Some(135)]));
    assert_eq!([columns(1, 1, 1), columns(200, 23, 2)], [None, Some([None, Some(5), None, None])]);
    assert_eq!(
        [7, 22, 23, 31].map(|level| columns(9, level, 0).unwrap()[0]),
        [9, 9, 10, 10].map(Some)
    );
    assert_eq!(tables.flags(31), StateFlags::LOOPS | StateFlags::TRAVELS);

    let mut builder = blank_executable().unwrap();
    tables.write(&mut builder).unwrap();
    assert!(builder.finish() == file);
}

#[test]
fn the_published_flags_and_successors_are_the_default() {
    let tables = StateTables::default();
    let flags = [0, 5, 6, 7, 16, 19, 31, 33, 65].map(|state| tables.flags(state).bits());
    assert_eq!(flags, [1, 33, 40, 8, 97, 2, 34, 4, 0]);
    let next = [1, 2, 5, 39, 58, 45, 8].map(next_state);
    assert_eq!(next, [Some(2), Some(1), Some(6), Some(40), Some(40), Some(46), None]);
    assert_eq!(tables.states[58].next, Some(40));
    let logical = [1, 4, 7, 16, 18, 22, 23, 31, 33, 37, 39, 43, 45, 49, 50, 51, 52, 53];
    let states = [1, 8, 27, 60, 26, 34, 36, 44, 45, 49, 50, 54, 55, 59, 61, 62, 64, 63];
    assert_eq!(logical.map(|number| tables.logical_states[&number]), states);
    assert!(![0, 5, 6, 17, 32, 38, 44, 54].iter().any(|it| tables.logical_states.contains_key(it)));
}

#[test]
fn a_skeleton_keeps_its_unknown_bytes() {
    let mut file = read_clean(Hierarchies::read, &hierarchies()).write().unwrap();
    (file[0x402], file[0x434 + 40 + 0x20]) = (7, 9);
    let text = serde_json::to_value(read_clean(Hierarchies::read, &file)).unwrap();
    assert_eq!(
        text["characters"]["1"]["layout"],
        serde_json::json!([{ "2": "07" }, {}, { "32": "09" }])
    );
    assert_eq!(serde_json::from_value::<Hierarchies>(text).unwrap().write().unwrap(), file);
}
