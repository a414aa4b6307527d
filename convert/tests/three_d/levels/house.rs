//! A small disc with one furnished level, a jointed figure, and the oddities of the real one.

use std::collections::BTreeMap;

use cartwheel_core::{Fx16, Picture, Result};
use cartwheel_psx::iso9660::{Content, DiscBuilder};
use cartwheel_reptar::animation::{Animations, Frame, RootKey, RotationKey};
use cartwheel_reptar::collision::{CellHalf, CollisionBuilder, Floor};
use cartwheel_reptar::face::Face;
use cartwheel_reptar::file_table::{FileTable, Location};
use cartwheel_reptar::hierarchy::{Hierarchies, Hierarchy, Part};
use cartwheel_reptar::level::{Level, Room};
use cartwheel_reptar::model::{Model, Models};
use cartwheel_reptar::placement::{Object, Placements, Post, RoomCamera, RoomSettings, SpawnSpot};
use cartwheel_reptar::release::{EXECUTABLE_NAME, blank_executable};
use cartwheel_reptar::slots::Slot;
use cartwheel_reptar::space::{Bounds, Orientation};
use cartwheel_reptar::sprites::{SHADOW, SpriteSequences, Sprites};
use cartwheel_reptar::states::StateTables;
use cartwheel_reptar::tables::LevelSettings;
use cartwheel_reptar::template::{ObjectClass, Template, Templates};
use cartwheel_reptar::text::{NumberedString, Strings};
use cartwheel_reptar::texture::{Atlas, Blend, Region, Texture};
use glam::Quat;

/// The six faces of a box, seen from outside. The first faces +z.
fn block([l, t, n]: [i16; 3], [r, b, f]: [i16; 3], [red, green, blue]: [u8; 3]) -> Vec<Face> {
    let sides = [
        [[r, t, f], [l, t, f], [r, b, f], [l, b, f]],
        [[l, t, f], [r, t, f], [l, t, n], [r, t, n]],
        [[r, t, n], [r, t, f], [r, b, n], [r, b, f]],
        [[l, t, n], [r, t, n], [l, b, n], [r, b, n]],
        [[l, t, f], [l, t, n], [l, b, f], [l, b, n]],
        [[l, b, n], [r, b, n], [l, b, f], [r, b, f]],
    ];
    let shade = |side: u8| [red, green, blue].map(|level| level - level / 12 * side);
    sides.iter().zip(0..).map(|(corners, side)| Face::colored(corners, shade(side))).collect()
}

fn picture(alpha: u8, index: fn(i32, i32) -> bool, colors: [[u8; 3]; 2]) -> Result<Picture> {
    let palette = colors.map(|[r, g, b]| [r, g, b, if [r, g, b] == [0; 3] { 0 } else { alpha }]);
    let indices = (0..32 * 32).map(|at| index(at % 32, at / 32).into());
    Picture::indexed(32, 32, palette.into(), indices.collect())
}

/// A floor of 6×4 tiles that grows over-bright towards +x, and a wall with a letter F at +z.
fn room(tiles: Texture, letter: Texture) -> Room {
    let mut faces = Vec::new();
    for (x, z) in (-3..3).flat_map(|x| (-2..2).map(move |z| (x * 1024, z * 1024))) {
        let corners = [[x, 0, z + 1024], [x + 1024, 0, z + 1024], [x, 0, z], [x + 1024, 0, z]];
        let mut face = Face::textured(&corners, tiles);
        face.corners
            .iter_mut()
            .for_each(|it| it.color = [(160 + it.position[0] / 32).min(255) as u8; 3]);
        faces.push(face);
    }
    for x in [-3072, -1024, 1024] {
        let corners =
            [[x, -2048, 2048], [x + 2048, -2048, 2048], [x, 0, 2048], [x + 2048, 0, 2048]];
        faces.push(Face::textured(&corners, letter));
    }
    let (min, max) = ([0, -4096, 0], [6144, 1024, 4096]);
    Room { center: [3072, 0, 2048], min, max, meshes: vec![faces], ..Room::default() }
}

fn models(disc: Texture) -> Models {
    let mut head = block([-150, -300, -150], [150, 0, 150], [255, 205, 160]);
    for x in [-110, 30] {
        head.insert(0, block([x, -220, 0], [x + 80, -130, 150], [255; 3]).remove(0));
        head.insert(0, block([x + 25, -190, 0], [x + 55, -150, 150], [0; 3]).remove(0));
    }
    let panes =
        [Blend::Average, Blend::Add, Blend::Subtract, Blend::AddQuarter].into_iter().zip(0..);
    let panes =
        panes.flat_map(|(blend, place)| {
            let [left, right] = [place * 500, place * 500 + 450];
            let at =
                |y: i16| [[left, y - 450, 0], [right, y - 450, 0], [left, y, 0], [right, y, 0]];
            [Face::textured(&at(-500), disc), Face::colored(&at(0), [255, 60, 60])]
                .map(|face| Face { blend: Some(blend), is_two_sided: true, ..face })
        });
    Models(BTreeMap::from([
        (0, Model { is_fallback: true, ..Model::new(block([-20; 3], [20; 3], [255, 0, 255])) }),
        (1, Model::new(block([-130, -350, -90], [130, 0, 90], [70, 140, 255]))),
        (2, Model::new(head)),
        (3, Model::new(block([-50, 0, -50], [50, 350, 50], [255, 205, 160]))),
        (4, Model::new(block([-40, -40, 0], [40, 40, 500], [255, 60, 60]))),
        (5, Model::new(panes.collect())),
        (6, Model::new(block([0, -1500, -40], [800, 0, 40], [170, 110, 50]))),
        (7, Model::new(block([-80; 3], [80; 3], [255, 220, 0]))),
    ]))
}

/// A body, a head, an arm that points forward from its shoulder at +x, and two legs.
fn figure() -> Hierarchy {
    let part = |depth, offset, model| Part { depth, offset, model };
    Hierarchy {
        body: Bounds { min: [-300, -650, -300], max: [300, 350, 300] },
        channels: [(1, 0), (16, 1), (15, 2), (3, 3), (4, 4)].into(),
        parts: vec![
            part(1, [77, -350, 0], 1),
            part(2, [0, -350, 0], 2),
            part(2, [170, -280, 0], 4),
            part(2, [70, 0, 0], 3),
            part(2, [-70, 0, 0], 3),
        ],
        layout: Vec::new(),
    }
}

fn animations() -> Animations {
    let legs = |angle: f32, lift| Frame {
        duration: 10,
        root_keys: vec![RootKey { channel: 1, offset: [0, lift, 100] }],
        rotations: [(3, angle), (4, -angle)]
            .map(|(channel, angle)| {
                (channel, RotationKey::from_rotation(Quat::from_rotation_x(angle)))
            })
            .into(),
        ..Frame::default()
    };
    // The published example, which turns +z to -x.
    let point = Frame {
        rotations: [(15, RotationKey([0, 2896, 0, 2896].map(Fx16)))].into(),
        ..Frame::default()
    };
    let half = |angle| vec![legs(0.0, 0), legs(angle, 60)];
    Animations {
        animations: [(0, vec![legs(0.0, 0)]), (1, half(0.7)), (2, half(-0.7)), (9, vec![point])]
            .into(),
    }
}

fn placements() -> (Templates, Placements) {
    let of_class = |class, model| Template { class, ..Template::prop(model) };
    let templates = [
        (11, Template::character(1)),
        (12, Template::character(35)),
        (13, Template::character(99)),
        (20, Template::prop(4)),
        (21, Template::prop(5)),
        (
            22,
            Template { parameters: [512, 0, 0, 0, 896, 0], ..of_class(ObjectClass::HingedDoor, 6) },
        ),
        (23, of_class(ObjectClass::Collectible, 7)),
        (24, Template::prop(0)),
        (25, Template::prop(905)),
    ];
    let at = |template, position, heading| Object {
        template,
        position,
        orientation: Orientation::from_heading(heading),
        ..Object::default()
    };
    let spot =
        |x, threshold| SpawnSpot { position: [x, -100, 500], threshold, ..SpawnSpot::default() };
    let post =
        |x, next| Post { position: [x, -1024, 2048], links: [next, 0, 0, 0], ..Post::default() };
    let fixed = |room, camera_post| RoomSettings {
        room,
        camera: RoomCamera::Fixed,
        camera_post,
        song_or_line: 2,
        ..RoomSettings::default()
    };
    let placements = Placements {
        objects: vec![
            at(11, [2048, -900, 1024], 2048),
            at(12, [3200, -900, 1500], 1024),
            at(20, [1024, -100, 2048], 1024),
            at(21, [2500, -300, 3500], 0),
            Object { level_or_loops: 13, ..at(22, [100, 0, 3000], 0) },
            Object { copies_or_post: 2, scatter_or_reach: 1, ..at(23, [0, -90000, 0], 0) },
            at(24, [0; 3], 0),
            at(25, [0; 3], 0),
            at(13, [0; 3], 0),
            at(9999, [0; 3], 0),
        ],
        posts: vec![post(0, 2), post(1024, 77)],
        rooms: vec![fixed(0, 1), fixed(40, 1)],
        spawn_groups: vec![vec![spot(4000, 30), spot(4500, 60), spot(5000, 100)]],
        ..Placements::default()
    };
    (Templates { templates: templates.into() }, placements)
}

/// Every file but the executable, by its path below `DATA`.
pub(crate) fn files() -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut atlas, mut shared) = (Atlas::new(Region::Level), Atlas::new(Region::Characters));
    let tiles =
        atlas.add(&picture(255, |x, y| (x < 16) == (y < 16), [[66, 99, 66], [132, 115, 82]])?)?;
    let is_letter = |x, y| matches!((x, y), (8..12, 4..28) | (8..24, 4..8) | (8..20, 14..18));
    let letter = atlas.add(&picture(255, is_letter, [[148, 165, 181], [33, 49, 99]])?)?;
    let is_disc = |x: i32, y: i32| (2 * x - 31).pow(2) + (2 * y - 31).pow(2) < 900;
    let disc = shared.add(&picture(128, is_disc, [[0; 3], [99; 3]])?)?;

    let floor = Floor { x: 0..6144, z: 0..4096, ceiling: Some(-2048), ..Floor::default() };
    let ramp = Floor { x: 4096..6144, z: 2048..3072, slope: [-384, 0], ..floor.clone() };
    let mut field = CollisionBuilder::default().floor(&floor).floor(&ramp).build()?;
    for tile in field.columns.entry(0).or_default().entry(0).or_default() {
        (tile.is_split, tile.half) = (true, CellHalf::HighXHighZ);
    }
    let ((templates, placements), motion) = (placements(), animations().write()?);
    let mut other = figure();
    other.parts[1].model = 1999;
    let of_level = [
        ("DB##A.RAW", atlas.write()),
        ("LEVEL##.BIN", Level { rooms: vec![room(tiles, letter)] }.write()?),
        ("LEVEL##.COL", field.write()?),
        ("DB##LP.BIN", placements.write()?),
        ("TEXPOS.DAT", Sprites([(SHADOW, disc)].into()).write()?),
        ("DB##ANM.BIN", motion.table),
        ("DB##FRM.BIN", motion.frames),
        ("DB##ROT.BIN", motion.keys),
        ("DB##MOD.BIN", models(disc).write()?),
        ("DB##HIE.BIN", Hierarchies { characters: [(1, figure()), (35, other)].into() }.write()?),
    ];
    let mut files = BTreeMap::from([
        ("DB00/TEMPLATE.BIN".to_owned(), templates.write()?),
        ("DB00/CHARACTR.RAW".to_owned(), shared.write()),
        ("DB00/TEXACTRL.DAT".to_owned(), SpriteSequences::default().write()?),
        ("DB00/BURST2.CMD".to_owned(), models(disc).0[&5].write()?),
        ("DB00/DB00A.RAW".to_owned(), vec![7; 999]),
        ("DB08/LEVEL08.BIN".to_owned(), vec![8; 999]),
        ("FONTS/PHOUSE.FNT".to_owned(), vec![0; 27_264]),
        ("MENU/MENU.TEX".to_owned(), atlas.write()),
    ]);
    for (number, count) in [("01", 10), ("19", 6), ("22", 10)] {
        let path = |name: &str| format!("DB{number}/{}", name.replace("##", number));
        files.extend(of_level[..count].iter().map(|(name, bytes)| (path(name), bytes.clone())));
    }
    Ok(files)
}

/// The disc's image. Database 19, and the frames and keys of 22, have no slots.
pub(crate) fn image(files: BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>> {
    let (mut disc, mut program) = (DiscBuilder::new("HOUSE"), blank_executable()?);
    disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;
    for (path, bytes) in files {
        disc.add(&format!("DATA/{path}"), Content::Data(bytes))?;
    }
    let (extents, mut table) = (disc.extents(), FileTable::default());
    for slot in Slot::all().filter(|it| it.database != Some(19) && ![328, 360].contains(&it.number))
    {
        if let Some(extent) = extents.get(&slot.path) {
            table.0[usize::from(slot.number)] = Location { lba: extent.lba, size: extent.size };
        }
    }
    table.write(&mut program)?;
    Strings { strings: vec![NumberedString { index: 151, text: "The Flat".into() }] }
        .write(&mut program)?;
    LevelSettings { database: 1, name_string: 151, ..LevelSettings::default() }
        .write(&mut program)?;
    let mut states = StateTables::default();
    for (state, ids) in
        [(0, [0, -1]), (1, [1, -1]), (2, [2, -1]), (7, [500, -1]), (26, [-1, 9]), (31, [1, 9])]
    {
        let [base, upper] = ids.map(|id: i16| id.try_into().ok());
        for character in [1, 35] {
            states
                .table_mut(character, 1)
                .expect("it is listed")
                .set(state, [base, upper, None, None]);
        }
    }
    states.write(&mut program)?;
    disc.add(EXECUTABLE_NAME, Content::Data(program.finish()))?;
    Ok(disc.finish("house.bin")?.bin)
}
