//! The race: down from the attic, along the hall, and twice across the garden to the kitchen.
//!
//! Its rules start the rival at post 50, and end the race in room 20.

use cartwheel_reptar::placement::{Placements, PostFlags, RoomSettings};
use glam::vec3;

use super::house::DAY;
use super::{Furnishing, Place, add_route, first, skip_to};
use crate::disc::art::Art;
use crate::disc::cast::Character;
use crate::disc::furniture::Prop::*;
use crate::disc::plan::{Plan, Zone};
use crate::disc::sound::Tune;

const FIRST_POST: u8 = 50;

pub(in crate::disc) const RACE: Place = Place {
    database: 13,
    title: "The Great Biscuit Race",
    tries: 1,
    way_home: [1560, 0, 820],
    plan: Plan {
        origin: [0, 1024, 0],
        rows: &[
            "************************************###ww###",
            "*.......................*...........#......#",
            "*.......................*..........*#......#",
            "*.............1.........*....,,,,,,>D......#",
            "*..,,,,,,,,,,,1,,,,,,,,,,,,,,,,,,,,>D......#",
            "*..,,,,,,,,,,,1,,,,,,,,,,,,,,,,....*#......#",
            "*..,,.........1.....................#......#",
            "*..,,..*****************************########",
            "*..,,................*...................*",
            "*..,,,,,,,,,,,,,,,...*...,,,,,,,,,,,,,,,.*",
            "*..,,,,,,,,,,,,,,,...*...,,,,,,,,,,,,,,,.*",
            "*...........*...,,...*...,,...*......,,,.*",
            "*...........*...,,...*...,,...*......,,,.*",
            "*...........*...,,,,,,,,,,,...*......,,,.*",
            "*...........*...,,,,,,,,,,,...*......,,,.*",
            "*...........*.................*......,,,.*",
            "#####################################DDD##",
            "#.........21..............#..........,,,.#",
            "#.........21,,,,,,,,,,,,..#..........,,,.#",
            "#.........21,,,,,,,,,,,,..#..........,,,.#",
            "#.........21.......#..,,,,,,,,,,,,,,,,,,.#",
            "#.........21.......#..,,,,,,,,,~~,,,,,,,.#",
            "#.........21.......#...........~~........#",
            "####ww#########ww######ww#########ww######",
        ],
        zones: &[
            Zone { x: 0..12, z: 0..8, rooms: 2, level: 3, look: [Art::Carpet, Art::Stars] },
            Zone { x: 12..42, z: 0..8, rooms: 5, level: 0, look: [Art::Boards, Art::Stripes] },
            Zone { x: 0..42, z: 8..16, rooms: 7, level: 0, look: [Art::Lawn, Art::Bricks] },
            Zone { x: 0..36, z: 16..24, rooms: 6, level: 0, look: [Art::Lawn, Art::Bricks] },
            Zone { x: 36..44, z: 16..24, rooms: 1, level: 1, look: [Art::Chequers, Art::Tiles] },
        ],
        daylight: vec3(122.0, 122.0, 116.0),
        sky: DAY,
    },
    cast: &[(Character::Fox, [560, 0, 330], 90), (Character::Rabbit, [560, 0, 480], 90)],
    furnishings: FURNISHINGS,
    dress,
};

#[rustfmt::skip]
const FURNISHINGS: &[Furnishing] = &[
    // The attic and the hall.
    (Bunting, [880, 0, 400], 90), (Chest, [300, 0, 650], 0), (Lamp, [150, 0, 150], 0), (Window, [500, 0, 90], 180), (Rug, [520, 0, 400], 0),
    (Window, [1600, 0, 90], 180), (Window, [2400, 0, 90], 180), (Window, [3500, 0, 90], 180), (Bookcase, [1870, 0, 220], 90),
    (Painting, [1600, 140, 696], 0), (Painting, [2596, 140, 550], 90), (Lamp, [2540, 0, 650], 0), (Plant, [1300, 0, 150], 0),
    (Sofa, [3000, 0, 635], 0), (Plant, [4040, 0, 160], 0), (Lamp, [4050, 0, 650], 0), (Painting, [4096, 140, 400], 90), (Top, [2130, 0, 170], 0),
    // The garden, whose stool is a short cut over the hedge.
    (Tree, [3300, 0, 980], 0), (Tree, [1450, 0, 950], 60), (Tree, [200, 0, 2180], 120), (Tree, [2700, 0, 2200], 200),
    (Bench, [2500, 0, 1560], 0), (Stool, [1400, 0, 1570], 0), (Sandpit, [800, 0, 960], 0), (Bush, [4020, 0, 1520], 0), (Bush, [170, 0, 880], 0),
    (Flowers, [3550, 0, 1560], 0), (Flowers, [2900, 0, 880], 40), (Flowers, [1900, 0, 1540], 0), (Flowers, [160, 0, 1250], 90),
    (Flowers, [800, 0, 1740], 0), (Flowers, [2000, 0, 2250], 0), (Flowers, [3300, 0, 1760], 20), (Toadstool, [2280, 0, 1400], 0),
    (Toadstool, [2280, 0, 2220], 0), (Bunting, [3350, 0, 2000], 90),
    // The kitchen.
    (Table, [4130, 0, 2000], 0), (Cake, [4130, 78, 2000], 0), (Counter, [4000, 0, 2255], 0), (Window, [4000, 0, 2310], 0),
    (Fridge, [4255, 0, 1790], 90), (Stool, [4130, 0, 1880], 0),
    // Winning with all five earns more.
    (Biscuit, [1600, 40, 480], 90), (Biscuit, [3400, 40, 350], 90), (Biscuit, [2600, 40, 1150], 90), (Biscuit, [400, 40, 1650], 0),
    (Biscuit, [2700, 40, 1900], 90),
];

const ON: PostFlags = PostFlags::empty();
const WAIT: PostFlags = PostFlags::WAIT;

/// The rival is as fast as the player, but she wanders, stops to wave, and strolls in the garden.
#[rustfmt::skip]
const ROUTE: [([i16; 2], PostFlags); 24] = [
    ([1000, 480], ON), ([1500, 540], ON), ([2250, 560], WAIT), ([2350, 200], ON), ([2900, 250], ON), ([3450, 560], WAIT),
    ([3900, 400], ON), ([3850, 1050], PostFlags::SLOWER), ([3850, 1480], WAIT), ([2750, 1450], ON), ([2650, 900], ON), ([1800, 950], ON),
    ([1750, 1450], WAIT), ([950, 1450], ON), ([400, 1050], ON), ([200, 1450], WAIT), ([400, 1900], ON), ([1050, 2200], ON),
    ([1750, 2200], ON), ([2050, 1800], WAIT), ([2800, 1850], PostFlags::FASTER), ([3100, 2050], ON), ([3600, 2000], ON),
    ([4000, 2000], PostFlags::GOAL.union(PostFlags::END)),
];

fn dress(plan: &Plan, all: &mut Placements) {
    skip_to(plan, &mut all.posts, FIRST_POST, ROUTE[0].0);
    let start = add_route(plan, &mut all.posts, &ROUTE, 0);
    first(all, Character::Rabbit.template_number()).first_post = start;
    all.rooms = vec![RoomSettings { song_or_line: Tune::Chase.cue(), ..RoomSettings::default() }];
}
