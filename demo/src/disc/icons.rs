//! The sprites of the HUD and of the hub's puzzle, under the numbers that the game gives them.

use std::array;
use std::f32::consts::TAU;

use cartwheel_core::{Picture, Result};
use cartwheel_reptar::face::Face;
use cartwheel_reptar::model::Model;
use cartwheel_reptar::sprites::{SHADOW, Sprites};
use cartwheel_reptar::tables::Puzzle;
use glam::{IVec2, Vec2, ivec2, vec2};

use super::art::{Art, CLEAR, Textures, is_in_star, paint};
use crate::pattern::centered;

const BAR: u16 = 291;
const PIECE: u16 = 292;
const PIECES: u16 = 314;
const PIECE_SHADOWS: u16 = 326;
const MISSING_PIECES: u16 = 338;
const BOARD: u16 = 350;
const COVER: u16 = 351;

/// The puzzle's columns and rows.
const GRID: IVec2 = ivec2(4, 3);
/// The part of a piece's sprite, of 64 texels each way, that the piece fills.
const PIECE_TEXELS: IVec2 = ivec2(28, 50);
/// What that comes to on the game's screen.
const PIECE_PIXELS: IVec2 = ivec2(34, 38);

fn cell(piece: usize) -> IVec2 {
    ivec2(piece as i32 % GRID.x, piece as i32 / GRID.x)
}

/// Where the pieces wait, three by two on either side of the board, and where they belong.
pub(super) fn puzzle() -> Puzzle {
    let slot = |piece| (2 * cell(piece) + 1 - GRID) * PIECE_PIXELS / 2 + ivec2(-1, 2);
    let tray = |piece: usize| {
        let shuffled = cell(piece * 7 % 12);
        ivec2([-180, -125, 125, 180][shuffled.x as usize], 48 * shuffled.y - 46)
    };
    let stored = |place: IVec2| place.to_array().map(|it| it as i16);
    Puzzle {
        tray: array::from_fn(|it| stored(tray(it))),
        slots: array::from_fn(|it| stored(slot(it))),
    }
}

/// A hole, an outline, and then the picture's own inks.
const INKS: [u32; 9] =
    [CLEAR, 0x583820, 0x98D0F0, 0x68B048, 0xF8D850, 0x4890E0, 0x50B058, 0xFFD048, 0xF05848];

/// The ink of a rainbow over a hill, at a point that counts in pieces.
fn picture(point: Vec2) -> u8 {
    match (point * vec2(1.0, 1.3)).distance(vec2(2.0, 3.4)) {
        _ if point.y > 2.4 + 0.15 * (2.0 * point.x).sin() => 3,
        _ if is_in_star((point - vec2(0.55, 0.5)) * vec2(2.4, 3.0)) => 4,
        arc @ 1.1..2.1 => 5 + ((arc - 1.1) * 4.0) as u8,
        _ => 2,
    }
}

/// A piece of the picture, or its blank in one ink.
fn piece(number: usize, blank: Option<u32>) -> Result<Picture> {
    let inks = INKS.map(|ink| if ink == CLEAR { ink } else { blank.unwrap_or(ink) });
    paint([64, 64], &inks, |x, y| {
        let inside = ivec2(x, y) - (64 - PIECE_TEXELS) / 2;
        match inside.min(PIECE_TEXELS - 1 - inside).min_element() {
            ..0 => 0,
            0 => 1,
            _ => picture(cell(number).as_vec2() + inside.as_vec2() / PIECE_TEXELS.as_vec2()),
        }
    })
}

/// The board, on which a dim copy of the picture shows where each piece goes.
fn board() -> Result<Picture> {
    const PIXELS: Vec2 = vec2(154.0, 127.0);
    let mut inks = INKS.map(|ink| ink >> 1 & 0x7F7F7F);
    inks[0] = 0xC88C50;
    paint([128, 128], &inks, |x, y| {
        let point =
            centered(x, y, 128) * PIXELS / 2.0 / PIECE_PIXELS.as_vec2() + GRID.as_vec2() / 2.0;
        match point.min(GRID.as_vec2() - point).min_element() {
            ..0.0 => 0,
            _ if point.fract().min_element() < 0.04 => 1,
            _ => picture(point),
        }
    })
}

/// The burst behind a message, which the game sees from 500 units away.
pub(super) fn panel() -> Model {
    const RAYS: u8 = 32;
    let ray = |(count, depth, scale, color): (u8, i16, f32, [u8; 3])| {
        let tip = |count: u8| {
            let way =
                Vec2::from_angle(f32::from(count) * TAU / f32::from(RAYS)) * vec2(200.0, 90.0);
            let [x, y] = (way * scale * [1.0, 0.84][usize::from(count % 2)]).to_array();
            [x as i16, y as i16 - 8, depth]
        };
        Face::colored(&[[0, -8, depth], tip(count), tip(count + 1)], color)
    };
    let layers = [(0, 1.0, [40, 30, 80]), (8, 1.08, [248, 200, 70])];
    let rays = layers
        .into_iter()
        .flat_map(|(depth, scale, color)| (0..RAYS).map(move |it| (it, depth, scale, color)));
    Model::new(rays.map(ray).collect())
}

pub(super) fn pictures() -> Vec<(Art, Result<Picture>)> {
    let star = paint([32, 32], &[CLEAR, 0x885020, 0xF8D040], |x, y| {
        [1.0, 1.3].iter().filter(|&&it| is_in_star(centered(x, y, 32) * it)).count() as u8
    });
    let jigsaw = paint([32, 32], &[CLEAR, 0x204878, 0x68B8F8], |x, y| {
        let point = centered(x, y, 32) + vec2(0.12, -0.12);
        let knobs = point.distance(vec2(0.72, 0.0)).min(point.distance(vec2(0.0, -0.72))) - 0.3;
        let socket = 0.24 - point.distance(Vec2::NEG_X * 0.5);
        let outside = (point.abs().max_element() - 0.62).min(knobs).max(socket);
        u8::from(outside < 0.0) + u8::from(outside < -0.1)
    });
    let pieces = (0..12).map(|number| (Art::Sprite(PIECES + number as u16), piece(number, None)));
    let cover = paint([32, 32], &[0x3868B0, 0x284880, 0xF8D040], |x, y| {
        let point = centered(x, y, 32);
        if is_in_star(point * 2.2) { 2 } else { (point.abs().max_element() > 0.92).into() }
    });
    let singles = [
        (BAR, star),
        (COVER, cover),
        (PIECE, jigsaw),
        (BOARD, board()),
        (PIECE_SHADOWS, piece(0, Some(0x181010))),
        (MISSING_PIECES, piece(0, Some(0x686078))),
    ];
    pieces.chain(singles.map(|(number, picture)| (Art::Sprite(number), picture))).collect()
}

pub(super) fn sprites(textures: &Textures, has_puzzle: bool) -> Sprites {
    let sparkles = (0..4).map(|frame| (u16::from(frame), Art::Sparkle(frame)));
    let puzzle = (PIECES..=COVER).filter(|_| has_puzzle).map(|number| match number {
        PIECE_SHADOWS..MISSING_PIECES => (number, Art::Sprite(PIECE_SHADOWS)),
        MISSING_PIECES..BOARD => (number, Art::Sprite(MISSING_PIECES)),
        _ => (number, Art::Sprite(number)),
    });
    let singles = [(SHADOW, Art::Shadow), (BAR, Art::Sprite(BAR)), (PIECE, Art::Sprite(PIECE))];
    Sprites(sparkles.chain(puzzle).chain(singles).map(|(at, art)| (at, textures[&art])).collect())
}
