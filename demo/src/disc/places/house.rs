//! The hub: a living room, a kitchen, a bedroom up the stairs, and a garden.
//!
//! The hub's rules fix where the player starts and where the dog sleeps, and the floors there.

use cartwheel_reptar::placement::{
    PlacedSound, Placements, Post, PostFlags, RoomCamera, RoomSettings, SpawnSpot,
};
use glam::vec3;

use super::{Furnishing, Place, add_route, first, hiding, race};
use crate::disc::art::Art;
use crate::disc::cast::Character;
use crate::disc::furniture::Prop::*;
use crate::disc::plan::{Plan, Zone};
use crate::disc::sculpting::Centimetres;
use crate::disc::sound::{BEDTIME_LINE, Tune, WELCOME_LINE};

pub(in crate::disc) const START: Centimetres = [564, 0, 495];
pub(in crate::disc) const DAY: [u32; 2] = [0xE0F4FF, 0x70B8F8];

pub(in crate::disc) const HOUSE: Place = Place {
    database: 1,
    title: "The Doll's House",
    tries: 0,
    way_home: START,
    plan: Plan {
        origin: [0, 1408, 14 * 1024],
        rows: &[
            "                            **********************",
            "     ####ww####ww###        *....................*",
            "     #.............#        *....................*",
            "     #.............#        *....................*",
            "     #.............#        *....................*",
            "     #.............#        *....................*",
            "     #.............#        *....................*",
            "     #.............#        *........,,,,,,,,....*",
            "     ###########444#        *........,,,,,,,,....*",
            "               #333#        *........,,..........*",
            "################222####ww###.........,,..........*",
            "#..................#.......#.........,,..........*",
            "#..................#.......#.........,,..........*",
            "#..................#..~~...#.........,,...********",
            "#..................#.......#.........,,...*......*",
            "w..................#.......#*........,,...*......*",
            "w..................D.......D<,,,,,,,,,,,,,,......*",
            "#..................D.......D<,,,,,,,,,,,,,,......*",
            "#..................#.......#*.............,......*",
            "#..................#.......#..............*......*",
            "#..................#.......#..............*......*",
            "####ww#####ww#########ww####**********************",
        ],
        zones: &[
            Zone { x: 0..20, z: 0..13, rooms: 1, level: 1, look: [Art::Boards, Art::Stripes] },
            Zone { x: 20..28, z: 0..13, rooms: 1, level: 1, look: [Art::Chequers, Art::Tiles] },
            Zone { x: 5..20, z: 13..21, rooms: 1, level: 5, look: [Art::Carpet, Art::Stars] },
            Zone { x: 28..50, z: 0..22, rooms: 1, level: 0, look: [Art::Lawn, Art::Bricks] },
        ],
        daylight: vec3(122.0, 122.0, 116.0),
        sky: DAY,
    },
    cast: &[
        (Character::Fox, START, 90),
        (Character::Puppy, [4664, 0, 1818], 220),
        (Character::Robot, [4600, 0, 420], -90),
    ],
    furnishings: FURNISHINGS,
    dress,
};

#[rustfmt::skip]
const FURNISHINGS: &[Furnishing] = &[
    // The living room.
    (RaceDoor, [1896, 0, 820], 90), (HidingDoor, [1896, 0, 210], 90), (Gate, [1950, 0, 600], -90), (PuzzleBoard, [1500, 0, 150], 180),
    (Sofa, [1060, 0, 1035], 0), (Lamp, [840, 0, 1050], 0), (Rug, [1100, 0, 520], 0), (LowTable, [1060, 0, 860], 0),
    (Plant, [1300, 0, 1050], 0), (Painting, [1060, 140, 1096], 0), (Bookcase, [620, 0, 1070], 0), (Television, [220, 0, 980], -40),
    (Dresser, [1450, 0, 1055], 0), (Plant, [160, 0, 160], 90), (Stool, [1210, 0, 840], 0), (Painting, [850, 140, 104], 180),
    (Window, [90, 0, 600], -90), (Window, [500, 0, 90], 180), (Window, [1200, 0, 90], 180), (Lamp, [700, 0, 150], 0),
    (BlockA, [1020, 22, 380], 20), (BlockB, [1380, 22, 690], -10), (BlockC, [1130, 22, 300], 35),
    (Rings, [900, 25, 640], 0), (Top, [820, 0, 240], 0), (Star, [1450, 172, 1050], 0),
    // The kitchen.
    (Counter, [2400, 0, 1055], 0), (Cooker, [2620, 0, 1055], 0), (Fridge, [2080, 0, 1055], 0), (Window, [2400, 0, 1110], 0),
    (Table, [2350, 0, 230], 0), (Stool, [2230, 0, 250], 0), (Stool, [2470, 0, 260], 0), (Plant, [2640, 0, 160], 0),
    (Window, [2300, 0, 90], 180), (SlidingDoor, [2750, 0, 500], 90), (Doormat, [2990, 0, 500], 90),
    // The bedroom.
    (Bed, [820, 0, 1865], 0), (Lamp, [660, 0, 1950], 0), (Window, [1000, 0, 2010], 0), (Window, [1600, 0, 2010], 0),
    (Chest, [1300, 0, 1950], 0), (Rings, [1150, 25, 1900], 0), (Rug, [1300, 0, 1660], 0), (ToyDrum, [1830, 0, 1930], 0),
    (Train, [1100, 0, 1520], 90), (Star, [820, 96, 1840], 90), (Painting, [604, 110, 1600], -90),
    // The garden.
    (Tree, [3150, 0, 1850], 0), (Tree, [4250, 0, 1050], 70), (Tree, [3450, 0, 180], 140), (Sandpit, [3300, 0, 1100], 0),
    (Kennel, [4740, 0, 1980], 30), (BeachBall, [4000, 22, 1600], 0), (Bench, [3750, 0, 2030], 0), (Star, [4780, 45, 420], 90),
    (Flowers, [2900, 0, 850], 90), (Flowers, [2900, 0, 180], 90), (Flowers, [3550, 0, 2040], 0), (Flowers, [3950, 0, 2040], 0),
    (Flowers, [4820, 0, 1300], 70), (Flowers, [4120, 0, 180], 30), (Flowers, [3600, 0, 700], 0), (Bush, [4780, 0, 1020], 0),
    (Bush, [3000, 0, 1450], 50), (Toadstool, [4330, 0, 2000], 0), (Toadstool, [3980, 0, 760], 0),
    // This is only where it waits to be scattered.
    (Biscuit, [0, 2000, 0], 0),
];

fn dress(plan: &Plan, all: &mut Placements) {
    first(all, RaceDoor as u16).level_or_loops = race::RACE.database.into();
    first(all, HidingDoor as u16).level_or_loops = hiding::HIDING.database.into();
    first(all, Sofa as u16).speech_line = WELCOME_LINE;
    // A bar's group is its number within the level.
    let stars = all.objects.iter_mut().filter(|it| it.template == Star as u32);
    stars.zip(0..).for_each(|(star, number)| star.group_or_speed = number);
    let biscuit = first(all, Biscuit as u16);
    (biscuit.copies_or_post, biscuit.scatter_or_reach) = (3, 1);
    let spot = |(place, threshold)| SpawnSpot {
        position: plan.point(place),
        threshold,
        ..SpawnSpot::default()
    };
    let spots = [
        ([1750, 40, 1500], 25),
        ([2350, 40, 700], 50),
        ([3300, 50, 1450], 75),
        ([300, 40, 300], 100),
    ];
    all.spawn_groups = vec![spots.map(spot).into()];

    let line = [[1100, 1520], [1500, 1520], [1500, 1780], [1100, 1780]];
    let start = add_route(plan, &mut all.posts, &line.map(|it| (it, PostFlags::empty())), 1);
    let train = first(all, Train as u16);
    (train.copies_or_post, train.group_or_speed, train.scatter_or_reach) =
        (start.into(), 9000, 200);
    let position = plan.point([900, 235, 1415]);
    all.posts.push(Post { position, flags: PostFlags::CAMERA, ..Post::default() });

    let position = plan.point([2080, 100, 1055]);
    all.sounds =
        vec![PlacedSound { position, near: 200, far: 3000, volume: 48, ..Default::default() }];
    let room = |room, camera| RoomSettings { room, camera, ..RoomSettings::default() };
    all.rooms = vec![
        RoomSettings { song_or_line: Tune::Indoors.cue(), ..room(0, RoomCamera::Follow) },
        RoomSettings { checkpoint: 1, ..room(1, RoomCamera::Follow) },
        RoomSettings { song_or_line: BEDTIME_LINE as u8, ..room(2, RoomCamera::Unchanged) },
        RoomSettings { camera_post: all.posts.len() as u8, ..room(2, RoomCamera::Fixed) },
        RoomSettings { song_or_line: Tune::Outdoors.cue(), ..room(3, RoomCamera::Follow) },
    ];
}
