//! Where everything is, in the house and in the yard. A cell is a metre wide.

use cartwheel_reptar::placement::{
    Object, PlacedSound, Placements, Post, PostFlags, RoomCamera, RoomSettings, SpawnSpot,
};
use cartwheel_reptar::space::{Orientation, TURN};
use glam::{Vec3, vec3};

use super::art::Art;
use super::cast::Character;
use super::furniture::Prop;
use super::house::{Plan, RoomPlan};
use super::sculpting::{Centimetres, in_game, metres};
use super::sound::{BEDTIME_LINE, WELCOME_LINE};
use super::story::{PLAYER_ID, RIVAL_ID, TOY_ID};

/// Light goes past neutral, but takes few texels past white, which glTF could not show.
const LAMPLIGHT: Vec3 = vec3(58.0, 50.0, 22.0);
const SUNLIGHT: Vec3 = vec3(32.0, 32.0, 24.0);

/// A living room, a kitchen, a bedroom up the stairs, and a garden.
pub(super) const HOUSE: Plan = Plan {
    rows: &[
        "###ww###%%%%WW%%%******",
        "#.......%:::::::%.....*",
        "#.......%:::::::%.....*",
        "#.......%:::::::%.....*",
        "#.......%:::::::%.....*",
        "#.......%:::::::%.....*",
        "#--..---######33%.....*",
        "#.............22#.....*",
        "#.............11#.....*",
        "w...............#.....*",
        "w...............D.....*",
        "#...............D.....*",
        "#...............#.....*",
        "#_______________#******",
    ],
    rooms: &[
        RoomPlan { x: 0..17, z: 0..8, floor: Art::Boards, wall: Art::Stripes },
        RoomPlan { x: 0..8, z: 8..14, floor: Art::Chequers, wall: Art::Tiles },
        RoomPlan { x: 8..17, z: 8..14, floor: Art::Carpet, wall: Art::Stars },
        RoomPlan { x: 17..23, z: 0..14, floor: Art::Lawn, wall: Art::Bricks },
    ],
    openings: &[
        ([0, 1], [vec3(1.0, 4.5, 8.0), vec3(8.0, 0.0, 8.0)]),
        ([0, 2], [vec3(9.0, 4.5, 8.0), vec3(16.0, 1.5, 8.0)]),
        ([0, 3], [vec3(17.0, 2.25, 4.0), vec3(17.0, 0.0, 2.0)]),
    ],
    lamps: &[
        (vec3(8.4, 1.3, 6.3), LAMPLIGHT),
        (vec3(12.0, 2.8, 12.4), LAMPLIGHT),
        (vec3(2.4, 0.8, 4.0), SUNLIGHT),
        (vec3(4.0, 1.0, 11.0), SUNLIGHT),
        (vec3(19.5, 0.8, 5.0), SUNLIGHT),
    ],
};

/// The stage of the opening cinematic.
pub(super) const YARD: Plan = Plan {
    rows: &["********", "*......*", "*......*", "*......*", "*......*", "********"],
    rooms: &[RoomPlan { x: 0..8, z: 0..6, floor: Art::Lawn, wall: Art::Bricks }],
    openings: &[],
    lamps: &[(vec3(4.0, 0.8, 3.0), SUNLIGHT)],
};

/// The height of the bedroom's floor.
const UPSTAIRS: i16 = 150;
/// The units by which a rug clears the floor. Shadows lie higher still.
const RUG_LIFT: i32 = 4;

/// Each thing's place, and its turn in degrees.
#[rustfmt::skip]
pub(super) const FURNISHINGS: &[(Prop, Centimetres, i32)] = &[
    // The living room.
    (Prop::Sofa, [1060, 0, 635], 0), (Prop::Lamp, [840, 0, 650], 0), (Prop::Rug, [1040, 0, 370], 0),
    (Prop::LowTable, [1060, 0, 460], 0), (Prop::Plant, [1320, 0, 650], 0), (Prop::Painting, [1060, 125, 696], 0),
    (Prop::Bookcase, [660, 0, 670], 0), (Prop::Television, [190, 0, 610], -35), (Prop::Window, [90, 112, 400], -90),
    (Prop::RaceDoor, [104, 0, 195], -90), (Prop::SlidingDoor, [1650, 0, 300], 90), (Prop::Gate, [300, 0, 750], 0),
    (Prop::BlockA, [620, 22, 250], 20), (Prop::BlockB, [672, 22, 262], -10), (Prop::BlockC, [646, 66, 256], 35),
    (Prop::BeachBall, [1290, 22, 220], 0), (Prop::Top, [330, 0, 300], 0), (Prop::Plant, [1540, 0, 150], 90),
    (Prop::Stool, [1210, 0, 440], 0), (Prop::Rings, [440, 25, 190], 0),
    // The kitchen.
    (Prop::Counter, [400, 0, 1255], 0), (Prop::Cooker, [605, 0, 1255], 0), (Prop::Fridge, [170, 0, 1255], 0),
    (Prop::Window, [400, 112, 1310], 0), (Prop::Table, [590, 0, 990], 0), (Prop::Stool, [480, 0, 1010], 0),
    (Prop::Stool, [700, 0, 1020], 0), (Prop::HidingDoor, [104, 0, 990], -90), (Prop::Plant, [740, 0, 1250], 0),
    // The bedroom.
    (Prop::Bed, [1020, UPSTAIRS, 1165], 0), (Prop::Lamp, [1160, UPSTAIRS, 1250], 0), (Prop::Window, [1300, 225, 1310], 0),
    (Prop::Chest, [1480, UPSTAIRS, 1250], 0), (Prop::Rings, [1330, UPSTAIRS + 25, 1210], 0), (Prop::Rug, [1340, UPSTAIRS, 1020], 0),
    (Prop::ToyDrum, [1530, UPSTAIRS, 1120], 0), (Prop::Train, [1200, UPSTAIRS, 950], 110),
    // The garden.
    (Prop::Tree, [2050, 0, 1120], 0), (Prop::Sandpit, [2040, 0, 660], 0), (Prop::Doormat, [1755, 0, 300], 90),
    (Prop::Flowers, [1790, 0, 1240], 0), (Prop::Flowers, [2140, 0, 160], 30), (Prop::Flowers, [1760, 0, 800], 90),
    (Prop::Flowers, [2150, 0, 900], 70), (Prop::BeachBall, [1900, 22, 900], 0),
    // This is only where it waits to be scattered.
    (Prop::Biscuit, [0, 2000, 0], 0),
];

fn object(template: u16, place: Centimetres, degrees: i32) -> Object {
    Object {
        template: template.into(),
        position: in_game(metres(place)),
        orientation: Orientation::from_heading(degrees * TURN / 360),
        ..Object::default()
    }
}

/// A character, a little above the floor onto which the game settles it.
fn character(who: Character, [x, y, z]: Centimetres, degrees: i32) -> Object {
    object(who.template_number(), [x, y + 40, z], degrees)
}

/// The posts: the rival's round of the kitchen table, the train's line, and a camera's place.
#[rustfmt::skip]
const POSTS: [(Centimetres, [u8; 4], PostFlags); 8] = [
    ([300, 40, 900], [2, 0, 0, 0], PostFlags::WAIT),
    ([300, 40, 1130], [3, 0, 0, 0], PostFlags::empty()),
    ([720, 40, 1130], [4, 0, 0, 0], PostFlags::WAIT),
    ([720, 40, 860], [1, 0, 0, 0], PostFlags::empty()),
    ([1200, UPSTAIRS, 950], [6, 0, 0, 0], PostFlags::empty()),
    ([1480, UPSTAIRS, 920], [7, 0, 0, 0], PostFlags::empty()),
    ([1350, UPSTAIRS, 1120], [5, 0, 0, 0], PostFlags::empty()),
    ([950, 400, 830], [0; 4], PostFlags::CAMERA),
];

pub(super) fn house() -> Placements {
    let furnishing = |&(prop, place, degrees): &(Prop, Centimetres, i32)| {
        let it = object(prop as u16, place, degrees);
        match prop {
            Prop::RaceDoor => Object { level_or_loops: 13, ..it },
            Prop::HidingDoor => Object { level_or_loops: 10, ..it },
            Prop::Rug => {
                let [x, y, z] = it.position;
                Object { position: [x, y - RUG_LIFT, z], ..it }
            }
            Prop::Sofa => Object { speech_line: WELCOME_LINE, ..it },
            Prop::Biscuit => Object { copies_or_post: 3, scatter_or_reach: 1, ..it },
            Prop::Train => {
                Object { copies_or_post: 5, group_or_speed: 6000, scatter_or_reach: 200, ..it }
            }
            _ => it,
        }
    };
    let cast = [
        Object { id: PLAYER_ID, ..character(Character::Fox, [820, 0, 290], 165) },
        Object { id: RIVAL_ID, first_post: 1, ..character(Character::Rabbit, [300, 0, 1000], 150) },
        character(Character::Bear, [1400, UPSTAIRS, 1030], 195),
        character(Character::Puppy, [500, 0, 400], 140),
        character(Character::Robot, [1950, 0, 380], 200),
    ];
    let post = |(place, links, flags)| Post {
        position: in_game(metres(place)),
        links,
        flags,
        ..Post::default()
    };
    let spot = |(place, threshold)| SpawnSpot {
        position: in_game(metres(place)),
        threshold,
        ..SpawnSpot::default()
    };
    let spots = [
        ([1500, 110, 550], 25),
        ([590, 130, 990], 50),
        ([2000, 40, 220], 75),
        ([1020, 240, 1130], 100),
    ];
    let room = |room, camera| RoomSettings { room, camera, ..RoomSettings::default() };
    let hum = in_game(metres([170, 100, 1255]));
    Placements {
        objects: cast.into_iter().chain(FURNISHINGS.iter().map(furnishing)).collect(),
        posts: POSTS.map(post).into(),
        sounds: vec![PlacedSound {
            position: hum,
            near: 200,
            far: 1500,
            volume: 64,
            ..PlacedSound::default()
        }],
        rooms: vec![
            RoomSettings { song_or_line: 1, ..room(0, RoomCamera::Follow) },
            RoomSettings { checkpoint: 1, ..room(1, RoomCamera::Follow) },
            RoomSettings { song_or_line: BEDTIME_LINE as u8, ..room(2, RoomCamera::Unchanged) },
            RoomSettings { camera_post: 8, ..room(2, RoomCamera::Fixed) },
            RoomSettings { song_or_line: 2, ..room(3, RoomCamera::FollowAt1600) },
        ],
        spawn_groups: vec![spots.map(spot).into()],
        ..Placements::default()
    }
}

/// What stands in the yard.
pub(super) const YARD_FURNISHINGS: &[(Prop, Centimetres, i32)] = &[
    (Prop::BeachBall, [600, 22, 300], 0),
    (Prop::Tree, [600, 0, 420], 0),
    (Prop::Flowers, [200, 0, 440], 0),
];

/// As on the game's own stage, a model, a camera's post and a room are named but missing.
pub(super) fn yard() -> Placements {
    let player = Object { id: PLAYER_ID, ..character(Character::Fox, [250, 0, 300], 90) };
    let props = YARD_FURNISHINGS.iter().map(|&(prop, place, degrees)| Object {
        id: if prop == Prop::BeachBall { TOY_ID } else { 0 },
        ..object(prop as u16, place, degrees)
    });
    let without_model = object(Prop::Sofa as u16, [400, 0, 400], 0);
    let fixed = |room| RoomSettings {
        room,
        camera: RoomCamera::Fixed,
        camera_post: 9,
        ..RoomSettings::default()
    };
    Placements {
        objects: [player, without_model].into_iter().chain(props).collect(),
        rooms: vec![fixed(0), fixed(5)],
        ..Placements::default()
    }
}
