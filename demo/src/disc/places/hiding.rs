//! Hide and seek, among hedges at sunset.
//!
//! Its rules put three friends on spots of the first spawn group. Once found, each runs for post 120.

use cartwheel_reptar::placement::{Placements, PostFlags, RoomSettings, SpawnSpot};
use glam::vec3;

use super::{Furnishing, Place, add_route, skip_to};
use crate::disc::art::Art;
use crate::disc::cast::Character;
use crate::disc::furniture::Prop::*;
use crate::disc::plan::{Plan, Zone};
use crate::disc::sound::Tune;

const GOAL_POST: u8 = 120;
const BASE: [i16; 2] = [1550, 1250];

pub(in crate::disc) const HIDING: Place = Place {
    database: 10,
    title: "Hide and Seek",
    tries: 3,
    way_home: [1560, 0, 330],
    plan: Plan {
        origin: [0, 1024, 0],
        rows: &[
            "*******************************",
            "*......................*......*",
            "*......................*......*",
            "*......*...............*......*",
            "*......*.....*****.....*......*",
            "********.......,.......****...*",
            "*..............,..............*",
            "*..............,..............*",
            "*..............,..............*",
            "*..............,..............*",
            "*...*........,,,,,........*...*",
            "*...*........,,,,,........*...*",
            "*...*,,,,,,,,,,,,,,,,,,,,,*...*",
            "*...*........,,,,,........*...*",
            "*...*........,,,,,........*...*",
            "*..............,..............*",
            "*..............,..............*",
            "*..............,..............*",
            "*..............,..............*",
            "*...****.......,.......********",
            "*......*.......,.......*......*",
            "*......*.....*****.....*......*",
            "*......*......................*",
            "*......*......................*",
            "*******************************",
        ],
        zones: &[Zone { x: 0..31, z: 0..25, rooms: 2, level: 0, look: [Art::Lawn, Art::Bricks] }],
        daylight: vec3(122.0, 98.0, 100.0),
        sky: [0xFFD890, 0x9868B8],
    },
    cast: &[
        (Character::Bear, [1550, 0, 900], 0),
        (Character::Fox, [1550, 0, 1400], 180),
        (Character::Kitten, [1420, 0, 1330], 160),
        (Character::Mouse, [1680, 0, 1330], 200),
    ],
    furnishings: FURNISHINGS,
    dress,
};

/// Nothing stands near a hiding place, since the player touches only what is nearest.
#[rustfmt::skip]
const FURNISHINGS: &[Furnishing] = &[
    (Base, [BASE[0], 0, BASE[1]], 0), (Lantern, [1200, 0, 1130], 0), (Lantern, [1900, 0, 1370], 0), (Lantern, [1260, 0, 2050], 0),
    (Lantern, [1840, 0, 350], 0), (Lantern, [550, 0, 1100], 0), (Lantern, [2550, 0, 1400], 0),
    (Tree, [550, 0, 1820], 0), (Tree, [2550, 0, 660], 90), (Tree, [2100, 0, 2150], 40), (Tree, [1000, 0, 320], 160), (Tree, [1550, 0, 2250], 0),
    (Bench, [1550, 0, 1955], 0), (Bench, [1550, 0, 445], 180), (Bush, [2150, 0, 1100], 0), (Bush, [950, 0, 1400], 60),
    (Bush, [880, 0, 1950], 0), (Bush, [2930, 0, 680], 30), (Toadstool, [1900, 0, 1850], 0), (Toadstool, [1200, 0, 600], 0),
    (Toadstool, [160, 0, 900], 0), (Flowers, [1380, 0, 1750], 0), (Flowers, [1720, 0, 1750], 0), (Flowers, [1380, 0, 700], 0),
    (Flowers, [1720, 0, 700], 0), (Flowers, [2930, 0, 1560], 90), (Flowers, [600, 0, 650], 0), (Flowers, [2450, 0, 1850], 0),
];

/// Each hiding place, and the way from it to the base.
#[rustfmt::skip]
const HIDEOUTS: [&[[i16; 2]]; 6] = [
    &[[220, 2100], [500, 2300], [1000, 2300], [1100, 1700]],
    &[[2500, 2280], [2850, 2150], [2850, 1700], [2100, 1600]],
    &[[600, 220], [250, 350], [250, 800], [1000, 860]],
    &[[2880, 400], [2600, 190], [2080, 190], [2000, 800]],
    &[[230, 1250], [250, 1700], [800, 1660], [1200, 1550]],
    &[[2870, 1250], [2850, 800], [2300, 840], [1900, 950]],
];

fn dress(plan: &Plan, all: &mut Placements) {
    let spot = |(way, count): (&[[i16; 2]], u16)| {
        let stops: Vec<_> = way[1..].iter().map(|&it| (it, PostFlags::empty())).collect();
        SpawnSpot {
            position: plan.point([way[0][0], 40, way[0][1]]),
            threshold: (100 * count / HIDEOUTS.len() as u16) as u8,
            post: add_route(plan, &mut all.posts, &stops, GOAL_POST),
            ..SpawnSpot::default()
        }
    };
    all.spawn_groups = vec![HIDEOUTS.into_iter().zip(1..).map(spot).collect()];
    skip_to(plan, &mut all.posts, GOAL_POST, BASE);
    add_route(plan, &mut all.posts, &[(BASE, PostFlags::END)], 0);
    let room = |room| RoomSettings { room, song_or_line: Tune::Tiptoe.cue(), ..Default::default() };
    all.rooms = vec![room(0), room(1)];
}
