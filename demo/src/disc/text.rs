//! The fonts, the strings, and the cards with their backdrops.

use cartwheel_core::{Picture, Result};
use cartwheel_psx::tim::Tim;
use cartwheel_reptar::text::{Card, FontPage, Fonts, Glyph, NumberedString, Strings};
use cartwheel_reptar::texture::Region;

use super::art::{CLEAR, is_in_star, paint, rgba};
use super::levels::PLACES;
use super::{Master, face};
use crate::lettering::{DESCENDERS, HEIGHT, WIDTH, has_ink};
use crate::pattern::{centered, grid};

/// Each has the number by which the game asks for its like. The levels' titles are added to them.
#[rustfmt::skip]
const STRINGS: &[(u16, &str)] = &[
    (1, "Paused"), (2, "Carry on"), (3, "Save"), (4, "Quit game"), (5, "Load"), (6, "Leave level"),
    (7, "Back"), (8, "Choose"), (11, "Yes"), (12, "No"), (24, "Loading..."),
    (Strings::CONTINUE_PROMPT, "Press     to carry on"),
    (88, "Here is a piece"), (89, "of the puzzle."), (90, "Try it on the easel!"),
    (91, "Well done!"), (92, "You have won a piece"), (93, "of the puzzle."),
    (94, "Choose a piece"), (95, "Where does it go?"), (96, "That is all for now"),
    (97, "You have won this"), (98, "game's piece, but you"), (99, "may play it again."),
    (100, "Well done!"), (101, "You have won"), (102, "one star."), (103, "two stars."), (104, "three stars."), (105, "four stars."),
    (220, "Tricky"), (221, "Easy"), (222, "Hard"), (223, "game before, so there"), (224, "are no more stars."),
    (228, "Hooray!"), (229, "Start again?"), (230, "The puzzle"), (231, "is finished."),
];

/// The cards by number: those of the hub, hide and seek, the race, and a locked door.
const CARDS: [(u8, &str); 4] = [
    (
        1,
        "THE DOLL'S HOUSE\n\nPip the fox has the run of the place.\nTwo doors lead to games.\nA robot guards one of three stars.\n\n% jumps and ^ walks.\n# picks up a toy or opens a door.\n@ throws the toy.",
    ),
    (
        6,
        "HIDE AND SEEK\n\nBarley the bear is the seeker.\nThree friends hide by the hedges.\n\nTag one with @ and then\nget back to the flag first!",
    ),
    (
        35,
        "THE GREAT BISCUIT RACE\n\nClover the rabbit is quick,\nbut she stops to wave.\nGet to the kitchen first!\n\nFive biscuits lie on the way.\nHold ^ to walk over a puddle.",
    ),
    (41, "This door is locked.\n\nTry another one first."),
];

const PAGE: [usize; 2] = [256, 212];
/// A hole, three shades of letter from the top, and the four buttons.
const INKS: [u32; 8] =
    [CLEAR, 0xF8F8F8, 0xF8F0C8, 0xF8D880, 0x58E0A0, 0xF87870, 0x88C0F8, 0xF8A0D8];
/// The columns of the page that glyphs fill. The rest is left to the one that wraps.
const MARGINS: [usize; 2] = [8, 250];

/// The rows of a character's picture, at `scale` times the alphabet's size.
fn glyph_rows(character: char, scale: i32) -> Vec<Vec<u8>> {
    let (text, height) = (character.to_string(), HEIGHT as i32 * scale);
    let ink = |x: i32, y: i32| {
        let point = centered(x, y, height as u16);
        let (far, stroke) = (point.abs().max_element(), 2.2 / scale.max(2) as f32 / 3.5);
        let triangle = (point.x.abs() * 1.75 - point.y * 0.9).max(point.y * 1.1);
        let (column, row) = (x / scale, y / scale);
        // An empty corner is filled where two pixels meet across it, which smooths diagonals.
        let [across, down] = [x, y].map(|it| (2 * (it % scale) + 1 - scale).signum());
        let at = |across, down| has_ink(&text, column + across, row + down);
        let is_letter = at(0, 0) || at(across, 0) && at(0, down) && !at(across, down);
        match character {
            '@' => 4 * u8::from((0.95 - 1.7 * stroke..0.95).contains(&triangle)),
            '#' => 5 * u8::from((1.0 - stroke..1.0).contains(&point.length())),
            '%' => 6 * u8::from((point.x.abs() - point.y.abs()).abs() < stroke * 0.7 && far < 0.9),
            '^' => 7 * u8::from((0.9 - stroke..0.9).contains(&far)),
            _ => u8::from(is_letter) * (1 + (3 * y / height) as u8),
        }
    };
    let texels = grid([height as u16; 2], ink);
    let rows = || texels.chunks(height as usize);
    let inked = || (0..height as usize).filter(|&x| rows().any(|row| row[x] != 0));
    let blank = if character == ' ' { WIDTH * scale as usize * 3 / 4 } else { 0 };
    let columns =
        inked().min().zip(inked().max()).map_or(0..blank, |(left, right)| left..right + 1);
    rows().map(|row| row[columns.clone()].to_vec()).collect()
}

/// The page and the metrics. Like the game's, font 0's "r" wraps past the page's edge.
fn fonts() -> Result<(Picture, Fonts)> {
    let (mut fonts, mut texels, mut top) = (Fonts::default(), vec![0; PAGE[0] * PAGE[1]], 0);
    for (font, scale) in fonts.0.iter_mut().zip([2, 3, 1]) {
        let (mut left, line_height) = (MARGINS[0], usize::from(font.line_height));
        for (glyph, character) in font.glyphs.iter_mut().zip(' '..='z') {
            let rows = glyph_rows(character, scale);
            let width = rows[0].len();
            if left + width > MARGINS[1] {
                (left, top) = (MARGINS[0], top + line_height);
            }
            let u = if (character, scale) == ('r', 2) { MARGINS[1] } else { left };
            for (y, row) in (top..).zip(rows) {
                for (x, ink) in (u..).zip(row) {
                    texels[y * PAGE[0] + x % PAGE[0]] = ink;
                }
            }
            let drop = if DESCENDERS.contains(character) { 2 * scale as u8 } else { 0 };
            *glyph = Glyph { u: u as u8, v: top as u8, width: width as u8, drop };
            left += width;
        }
        top += line_height;
    }
    Ok((Picture::indexed(PAGE[0], PAGE[1], INKS.map(rgba).into(), texels)?, fonts))
}

/// `CHARACTR.RAW`, with the cards' six tiles and the fox's face where the game looks for them.
fn backdrops() -> Result<Vec<u8>> {
    const TILE_CELLS: usize = 32;
    const PALETTE_COLUMN: usize = 112;
    const GROUNDS: [u32; 6] = [0x602848, 0x185048, 0x203870, 0x482870, 0x684020, 0x185068];
    let [width, height] = Region::Characters.size().map(usize::from);
    let stars = paint([128, 128], &[0; 3], |x, y| {
        let is_odd = (x / 64 + y / 64) % 2 == 1;
        // A card's pixels are narrower than they are tall.
        let point = centered(x % 64, y % 64, 64) * glam::vec2(1.5, 2.0);
        if is_odd && is_in_star(point) || !is_odd && point.length() < 0.2 {
            2
        } else {
            is_odd.into()
        }
    });
    let (tile, mut cells) = (Tim::from_picture(&stars?)?.image.cells, vec![0; width * height]);
    for (number, ground) in GROUNDS.into_iter().enumerate() {
        for (y, row) in (number / 3 * 128..).zip(tile.chunks(TILE_CELLS)) {
            cells[y * width + number % 3 * TILE_CELLS..][..TILE_CELLS].copy_from_slice(row);
        }
        let palette =
            [0, 0x080808, 0x181820].map(|lift| cartwheel_psx::vram::cell(rgba(ground + lift)));
        cells[(height - 1 - number) * width + PALETTE_COLUMN..][..3].copy_from_slice(&palette);
    }
    face::add_to(&mut cells)?;
    Ok(cells.into_iter().flat_map(u16::to_le_bytes).collect())
}

pub(super) fn add(master: &mut Master) -> Result<()> {
    let (page, fonts) = fonts()?;
    fonts.write(&mut master.program)?;
    master.file("FONTS/PHOUSE.FNT", FontPage::write(&page)?)?;
    let titles = PLACES.map(|place| (place.name_string(), place.title));
    let string = |&(index, text): &(u16, &str)| NumberedString { index, text: text.to_owned() };
    Strings { strings: STRINGS.iter().chain(&titles).map(string).collect() }
        .write(&mut master.program)?;
    for (number, text) in CARDS {
        let card = Card { lines: text.lines().map(str::to_owned).collect() };
        master.file(&format!("HINTS/HINT{number:02}.TXT"), card.write()?)?;
    }
    master.file("DB00/CHARACTR.RAW", backdrops()?)
}
