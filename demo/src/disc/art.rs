//! The textures of rooms and furniture, and the sprites.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use cartwheel_core::{Picture, Result, Rgba};
use cartwheel_reptar::texture::{Atlas, Region, Texture};
use glam::Vec2;

use super::icons;
use crate::lettering::has_ink;
use crate::pattern::{centered, grid, mottled, speckle};

/// The ink of a hole.
pub(super) const CLEAR: u32 = 0xFF00_0000;
/// Added to an ink that blends on a semi-transparent face.
const SHEER: u32 = 0x8000_0000;

/// The colour of an ink, which is written as 0xTTRRGGBB with its transparency on top.
pub(super) const fn rgba(ink: u32) -> Rgba {
    let [transparency, red, green, blue] = ink.to_be_bytes();
    [red, green, blue, !transparency]
}

/// A picture in which each point is the ink at the position that `ink` gives.
pub(super) fn paint(size: [u16; 2], inks: &[u32], ink: impl Fn(i32, i32) -> u8) -> Result<Picture> {
    let palette = inks.iter().copied().map(rgba).collect();
    Picture::indexed(size[0].into(), size[1].into(), palette, grid(size, ink))
}

/// Whether a point lies in a star of five points, which reach 1 from the origin.
pub(super) fn is_in_star(point: Vec2) -> bool {
    let from_tip = ((point.x.atan2(-point.y) / TAU * 5.0 + 0.5).rem_euclid(1.0) - 0.5).abs();
    let folded = Vec2::from_angle(from_tip * TAU / 5.0) * point.length();
    folded.x + 2.3 * folded.y < 1.0
}

/// Names a picture in the levels' texture memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Art {
    Boards,
    Chequers,
    Carpet,
    Lawn,
    Runner,
    Paving,
    Puddle,
    Plain,
    Plaster,
    Leaves,
    Stripes,
    Tiles,
    Stars,
    Bricks,
    Panelling,
    Hedge,
    Rug,
    View,
    Landscape,
    Flag,
    Glass,
    Letter(char),
    Shadow,
    Sparkle(u8),
    Sprite(u16),
}

/// Where each picture lies.
pub(super) type Textures = BTreeMap<Art, Texture>;

/// The texels of a cell of floor, and of one course of a cell's wall.
const FLOOR: [u16; 2] = [64, 64];
const COURSE: [u16; 2] = [64, 24];

/// The levels' image of texture memory, and what is in it.
pub(super) fn textures() -> Result<(Vec<u8>, Textures)> {
    let (mut atlas, mut textures) = (Atlas::new(Region::Level), Textures::new());
    for (art, picture) in [floors(), walls(), ornaments(), icons::pictures()].into_iter().flatten()
    {
        textures.insert(art, atlas.add(&picture?)?);
    }
    Ok((atlas.write(), textures))
}

type Sheet = Vec<(Art, Result<Picture>)>;

fn floors() -> Sheet {
    let boards = paint(FLOOR, &[0xA87040, 0xB07C48, 0xB88850, 0xC09460, 0x885830], |x, y| {
        let board = y / 16;
        if y % 16 == 0 || x == board * 40 % 64 {
            return 4;
        }
        (speckle(board, 3) * 2.0 + speckle((x + y * 7) / 12, y) * 1.9) as u8
    });
    let chequers = paint(FLOOR, &[0xD8D8C8, 0x60A8B0, 0xB8C0B8], |x, y| {
        if x % 32 == 0 || y % 32 == 0 { 2 } else { ((x / 32 + y / 32) % 2) as u8 }
    });
    let lawn = paint(FLOOR, &[0x58A040, 0x68B048, 0x78C058, 0xF8F0C0], |x, y| {
        if speckle(y / 2, x / 2) > 0.996 { 3 } else { mottled(x / 2, y / 3) }
    });
    let runner = paint(FLOOR, &[0xB04040, 0xC04848, 0xC85850, 0xE8B858], |x, y| {
        if (x % 32 - 16).abs() + (y % 32 - 16).abs() == 7 { 3 } else { mottled(x, y) }
    });
    let paving = paint(FLOOR, &[0xC0A888, 0xD0B898, 0xD8C8A8, 0x988068], |x, y| {
        let along = (x + y / 32 * 16) % 64;
        if y % 32 < 2 || along % 32 < 2 { 3 } else { mottled(along / 4, y / 4) }
    });
    let puddle = paint(FLOOR, &[0x88C0E8, 0xA8D8F0, 0xF0F8F8], |x, y| {
        let ripple = (y as f32 / 64.0 * 4.0 * TAU + (x as f32 / 64.0 * TAU).sin() * 2.0).sin();
        u8::from(ripple > 0.2) + u8::from(ripple > 0.95)
    });
    vec![
        (Art::Paving, paving),
        (Art::Puddle, puddle),
        (Art::Plain, paint([8, 8], &[0xFFFFFF], |_, _| 0)),
        (Art::Boards, boards),
        (Art::Chequers, chequers),
        (Art::Lawn, lawn),
        (Art::Runner, runner),
        (Art::Carpet, paint(FLOOR, &[0x9080B8, 0x9888C0, 0xA090C8], mottled)),
        (Art::Plaster, paint([8, 8], &[0xE0D4C0], |_, _| 0)),
        (Art::Leaves, paint(FLOOR, &LEAVES, leaves)),
    ]
}

const LEAVES: [u32; 4] = [0x286830, 0x388040, 0x489848, 0xE880A0];

fn leaves(x: i32, y: i32) -> u8 {
    let (x, y) = ((x + y / 4 % 2 * 2) / 4, y / 4);
    if speckle(y, x) > 0.985 { 3 } else { mottled(x, y) }
}

fn walls() -> Sheet {
    let stripes = paint(COURSE, &[0x78B098, 0x90C0A8, 0xE8E0B8], |x, y| {
        if (x % 32 - 8).abs() + (y - 12).abs() < 4 { 2 } else { u8::from(x % 32 > 16) }
    });
    let tiles = paint(COURSE, &[0xD8B050, 0xE0C068, 0xE0D8C0], |x, y| {
        let along = x + y / 12 * 8;
        if y % 12 == 0 || along % 16 == 0 { 2 } else { u8::from(y % 12 < 4) }
    });
    let stars = paint(COURSE, &[0x5068A8, 0xF8E088, 0xA0B8E8], |x, y| match (x, y) {
        (0..16, 0..16) => is_in_star(centered(x, y, 16) * 1.2).into(),
        (39..41, 17..19) | (52, 5) => 2,
        _ => 0,
    });
    let bricks = paint(COURSE, &[0xA85040, 0xB86048, 0xC87058, 0xD0B8A0], |x, y| {
        let along = (x + y / 12 * 16) % 64;
        if y % 12 == 0 || along % 32 == 0 { 3 } else { mottled(along / 32 + x / 5, y / 3) }
    });
    let panelling = paint(COURSE, &[0xD0C8B8, 0xA89888, 0xD8D0C0], |x, y| match (x % 32, y) {
        (_, 0..2) => 2,
        (_, 2 | 21) | (4 | 27, 6..18) | (4..28, 6 | 17) => 1,
        _ => 0,
    });
    vec![
        (Art::Stripes, stripes),
        (Art::Tiles, tiles),
        (Art::Stars, stars),
        (Art::Bricks, bricks),
        (Art::Panelling, panelling),
        (Art::Hedge, paint(COURSE, &LEAVES, leaves)),
    ]
}

/// Hills, trees and clouds, which repeat from side to side.
fn view() -> Result<Picture> {
    let inks = [CLEAR, 0xF8F8F8, 0xD8E8F8, 0x98C8B0, 0x80B880, 0x589868];
    paint([256, 108], &inks, |x, y| {
        let point = Vec2::new(x as f32, y as f32);
        let wave = |count: f32, shift: f32| (point.x / 256.0 * TAU * count + shift).sin();
        let is_in = |balls: &[[f32; 3]]| {
            balls.iter().any(|&[x, y, radius]| point.distance(Vec2::new(x, y)) < radius)
        };
        let clouds = [
            [44., 34., 9.],
            [58., 29., 13.],
            [73., 35., 8.],
            [176., 48., 7.],
            [187., 44., 10.],
            [199., 49., 6.],
        ];
        let base = if x < 128 { 40 } else { 53 };
        match () {
            _ if point.y > 94.0 + 5.0 * wave(2.0, 1.0) => 4,
            _ if is_in(&[[100., 88., 8.], [111., 86., 10.], [222., 90., 8.], [18., 92., 7.]]) => 5,
            _ if point.y > 80.0 + 7.0 * wave(1.0, 2.0) + 3.0 * wave(3.0, 0.0) => 3,
            _ if y < base && is_in(&clouds) => 1 + u8::from(y > base - 4),
            _ => 0,
        }
    })
}

fn ornaments() -> Sheet {
    let rug = paint([128, 128], &[CLEAR, 0xD85848, 0xF8E8C8, 0xF0B040, 0x3888A0], |x, y| {
        let ring = (centered(x, y, 128).length() * 10.0) as usize;
        [3, 3, 2, 4, 4, 2, 3, 1, 2, 1].get(ring).copied().unwrap_or(0)
    });
    let landscape = paint([64, 48], &[0x98D0F0, 0xF8D850, 0x78C060, 0x489850], |x, y| {
        let is_below = |top: f32, shift: f32| y as f32 > top + 5.0 * (x as f32 / 9.0 + shift).sin();
        let is_sun = centered(x - 38, y - 4, 16).length() < 1.0;
        [is_sun, is_below(27.0, 0.0), is_below(37.0, 2.5)]
            .iter()
            .rposition(|&it| it)
            .map_or(0, |it| it as u8 + 1)
    });
    let glass = paint([32, 32], &[SHEER | 0x90D0F8, SHEER | 0xF0F8F8], |x, y| {
        matches!(x + y, 14..20 | 23..25 | 44..47).into()
    });
    let shadow = paint([32, 32], &[CLEAR, SHEER | 0x181818, SHEER | 0x303030], |x, y| {
        [1.0, 0.7].iter().filter(|&&reach| centered(x, y, 32).length() < reach).count() as u8
    });
    let letters = [('A', 0xE05048), ('B', 0x3880D0), ('C', 0x48A850), ('?', 0x8858C0)].map(
        |(letter, color)| {
            let text = letter.to_string();
            let picture = paint([32, 32], &[0xF8E8C0, color], |x, y| {
                let is_border = centered(x, y, 32).abs().max_element() > 0.82;
                (is_border || has_ink(&text, (x - 8).div_euclid(3), (y - 5).div_euclid(3))).into()
            });
            (Art::Letter(letter), picture)
        },
    );
    let sparkles = [0, 1, 2, 3].map(|frame| {
        let picture = paint([32, 32], &[CLEAR, 0xF8D040, 0xF8F8D0], |x, y| {
            let point = Vec2::from_angle(f32::from(frame) * TAU / 20.0).rotate(centered(x, y, 32));
            u8::from(is_in_star(point)) + u8::from(is_in_star(point * 2.0))
        });
        (Art::Sparkle(frame), picture)
    });
    let flag = paint([32, 32], &[0xF8F8F8, 0x303038], |x, y| ((x / 8 + y / 8) % 2) as u8);
    let singles = [
        (Art::View, view()),
        (Art::Flag, flag),
        (Art::Rug, rug),
        (Art::Landscape, landscape),
        (Art::Glass, glass),
        (Art::Shadow, shadow),
    ];
    singles.into_iter().chain(letters).chain(sparkles).collect()
}
