//! Templates, placements and the edits made as they load.

use std::collections::BTreeMap;

use cartwheel_core::Warnings;
use cartwheel_reptar::level::Level;
use cartwheel_reptar::placement::{Object, ObjectFlags, Placements, PostFlags, RoomCamera};
use cartwheel_reptar::space::Bounds;
use cartwheel_reptar::stage::{Behaviour, Origin, Shared, Stage};
use cartwheel_reptar::template::{Template, TemplateFlags, Templates, TouchRoutine, UseRoutine};
use glam::Vec3;
use serde_json::json;

use crate::{read_clean, survives_damage, typed};

#[test]
fn a_templates_fields_are_at_their_offsets() {
    let file = typed(
        "@38 42000040 03 aabb 04 01 05 0b 06 @48 7b01 @50 2800 0100 0200 0300 00f8 0500
         0200 0900 0100 @66 c200 01 00 2a 00 0000 d007 @11640",
    );
    let templates = read_clean(Templates::read, &file);
    let door = &templates.templates[&1];
    assert_eq!(
        (door.on_use, door.on_emit, door.on_touch, door.on_impact),
        (UseRoutine::Heal, 5, TouchRoutine::Open, 6)
    );
    assert_eq!((door.shape, door.sound, door.variant, door.second_sound), (379, 2, 9, 194));
    assert_eq!(
        (door.can_be_carried, door.rolls, door.value, door.reach(), door.bounce),
        (true, true, 42, 15000, 2000)
    );
    let sliding =
        Behaviour::SlidingDoor { half_step: [40, 1, 2], shut: 3, open: -2048, is_automatic: true };
    assert_eq!(Behaviour::of(door, &Object::default()), sliding);

    let text = serde_json::to_value(&templates).unwrap();
    assert_eq!(text["templates"]["1"]["flags"], json!(["climbable", "third_option", 2]));
    assert!(serde_json::from_value::<Templates>(text).unwrap().write().unwrap() == file);
    let error = serde_json::from_value::<TemplateFlags>(json!(["solid"])).unwrap_err();
    assert!(error.to_string().starts_with("\"solid\" is not one of jointed, not_solid"), "{error}");
}

fn placements() -> Vec<u8> {
    let records = [
        "07000000 01000000 02000000 03000000 00 32 04",
        "01000000 45020000 1f0c0000 c7020000 02020000 00000100
         00000000 500b0000 00000000 500b0000 0300 3600 77 @40 05 00 0d00 1600 0600 0700 0800 c200",
        "63000000 abcd",
        "02000000 00000000 0a000000 f6ffffff 1e000000 02000300 22000000",
        "03000000 0000 0400 01000000 02000000 03000000 00000000 00040000 a00f0000 7f00",
        "06000000 02 07 03 09 01 00 00 05",
        "06000000 02 00 00 00 00 00 04 00",
        "07000000 @10 00 64 00",
        "07000000 @10 00 64 09",
    ];
    let records = records.map(|record| typed(&format!("{record} @60"))).concat();
    [typed("09000000"), records].concat()
}

#[test]
fn each_kind_of_placement_has_its_own_layout() {
    let all = read_clean(Placements::read, &placements());
    let object = &all.objects[0];
    assert_eq!((object.template, object.id, object.position), (581, 54, [3103, 711, 514]));
    assert_eq!(
        (object.flags, object.state, object.first_post),
        (ObjectFlags::CAN_BE_CARRIED, 3, 5)
    );
    assert_eq!((object.level_or_loops, object.cinematic, object.speech_line), (13, 22, 194));
    assert_eq!([object.copies_or_post, object.group_or_speed, object.scatter_or_reach], [6, 7, 8]);
    // In a placement, (0, 2896, 0, 2896) turns +z to +x.
    assert!((object.orientation.rotation() * Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
    assert_eq!(object.orientation.heading(), 1024);

    let (post, sound) = (all.post(1).unwrap(), &all.sounds[0]);
    assert_eq!((post.position, post.links), ([10, -10, 30], [2, 0, 3, 0]));
    assert_eq!(post.flags, PostFlags::WAIT | PostFlags::GOAL);
    assert_eq!(
        (sound.sound, sound.position, sound.near, sound.far, sound.volume),
        (4, [1, 2, 3], 1024, 4000, 127)
    );
    let room = &all.room_settings()[&2];
    assert_eq!((room.cinematic, room.camera, room.camera_post), (7, RoomCamera::Fixed, 0));
    assert_eq!((room.checkpoint, room.script, room.song_or_line), (1, 4, 5));
    let posts = all.spawn_groups.iter().map(|group| group.iter().map(|it| it.post).collect());
    assert_eq!(posts.collect::<Vec<Vec<_>>>(), [vec![4, 0], vec![9]]);
    assert_eq!(all.spawn_groups[0][0].position, [1, 2, 3]);

    let text = serde_json::to_string(&all).unwrap();
    assert_eq!(serde_json::from_str::<Placements>(&text).unwrap().write().unwrap(), placements());
    survives_damage(Placements::read, &placements());
}

/// Loads objects whose templates are climbable props, each with a model of its own number.
fn load(level: u8, placed: &[(u16, [i32; 3])]) -> (Stage, Templates, BTreeMap<u16, Vec<Bounds>>) {
    let prop =
        |number| (number, Template { flags: TemplateFlags::CLIMBABLE, ..Template::prop(number) });
    let mut templates = Templates { templates: (0..1272).map(prop).collect() };
    let mut boxes =
        (0..1272).map(|id| (id, vec![Bounds { min: [-1024, 0, -1024], max: [0; 3] }; 5])).collect();
    let object = |&(template, position): &(u16, _)| Object {
        template: template.into(),
        position,
        ..Object::default()
    };
    let placements =
        Placements { objects: placed.iter().map(object).collect(), ..Placements::default() };
    let shared = Shared { templates: &mut templates, boxes: &mut boxes };
    (
        Stage::load(level, &Level::default(), &placements, shared, &mut Warnings::new()),
        templates,
        boxes,
    )
}

#[test]
fn some_objects_are_never_made() {
    let placed =
        [(382, [0; 3]), (403, [0; 3]), (1211, [7900, 884, -2993]), (1211, [0; 3]), (5000, [0; 3])];
    let made = |level| -> Vec<_> {
        load(level, &placed).0.instances.iter().map(|it| it.placement).collect()
    };
    assert_eq!([made(1), made(10)], [vec![1, 3], vec![3]]);
}

#[test]
fn the_game_moves_copies_and_reshapes_objects_by_level() {
    let places = |stage: Stage| -> Vec<_> {
        stage.instances.iter().map(|it| (it.origin, it.object.position)).collect()
    };
    let (stage, templates, _) = load(15, &[(248, [1, 2, 3])]);
    let expected = [
        (Origin::Placed, [1, 2, 3]),
        (Origin::Blocker, [1, 2443, 3]),
        (Origin::Blocker, [6800, 2443, 3]),
    ];
    assert_eq!(
        (places(stage), templates.templates[&248].flags),
        (expected.into(), TemplateFlags::empty())
    );
    let (stage, ..) = load(3, &[(98, [1, 2, 3]), (624, [1, 2, 3])]);
    assert_eq!(
        places(stage),
        [
            (Origin::Placed, [1, 2, -16000]),
            (Origin::Placed, [1, 2, 3]),
            (Origin::Copy, [94103, 2, 3])
        ]
    );

    let (stage, _, boxes) = load(1, &[(381, [0; 3]), (381, [0; 3]), (473, [0; 3])]);
    // The first is sized before its box grows, and the second after.
    let sizes = [0, 1].map(|object| stage.instances[object].size);
    assert_eq!(
        (sizes, boxes[&381][4].min[1], stage.instances[2].object.id),
        ([1448, 1461], -200, 519)
    );
    let (stage, ..) = load(5, &[(826, [0; 3]), (1178, [0; 3]), (826, [0; 3])]);
    assert_eq!((stage.instances[2].object.id, stage.sounds[0].choices), (13001, 3));
    assert_eq!(
        [12, 16].map(|level| load(level, &[(1164, [0; 3])]).1.templates[&1164].sound),
        [20, 175]
    );
}
