//! Draws a hint card as the game shows it.

use cartwheel_core::{Picture, Reader, Result, Rgba};
use cartwheel_psx::vram::{self, Depth, Drawing, SEMI_TRANSPARENT};

use super::{Card, Font};

const WIDTH: usize = 512;
const HEIGHT: usize = 240;
const NARROW_WIDTH: usize = 320;
const FIRST_LINE: i32 = -90;
const LINE_PITCH: usize = 18;
const PROMPT_LINE: i32 = 80;
/// The prompt leaves this much room for the cross button.
const BUTTON_GAP: &str = "     ";
const CROSS: &str = "%";

/// Texels are multiplied by a brightness, over this.
const NEUTRAL: u16 = 128;
const TEXT_BRIGHTNESS: u16 = 127;
const SHADOW_BRIGHTNESS: u16 = 1;
const SHADOW_OFFSET: i32 = 2;

const FRAMES_A_TILE: usize = 30;
/// The brightness that goes from one tile to the next in each frame of a fade.
const FADE_STEP: usize = 16;

const IMAGE_CELLS: usize = 384;
const TILE: usize = 128;
const TILE_CELLS: usize = TILE / 4;
const PALETTE_COLUMN: usize = 112;
const LAST_ROW: usize = 255;

/// The six tiles that fade into one another behind a card.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Backdrops(pub Vec<Picture>);

impl Backdrops {
    /// Cuts the tiles from `CHARACTR.RAW`, in the order in which they are shown.
    pub fn read(image: &[u8]) -> Result<Self> {
        let cells = |x: usize, y: usize, count| {
            let mut reader = Reader::new(image).at(2 * (y * IMAGE_CELLS + x), "a backdrop")?;
            reader.list::<u16>(count, "a backdrop")
        };
        let tile = |number: usize| {
            let (x, y) = (number % 3 * TILE_CELLS, number / 3 * TILE);
            let rows =
                (y..y + TILE).map(|y| cells(x, y, TILE_CELLS)).collect::<Result<Vec<_>>>()?;
            // The game marks every colour, so none is a hole.
            let mut palette = cells(PALETTE_COLUMN, LAST_ROW - number, 16)?;
            palette.iter_mut().for_each(|color| *color |= SEMI_TRANSPARENT);
            vram::picture(&rows.concat(), TILE_CELLS, Depth::Four, &palette, Drawing::Opaque)
        };
        [2, 3, 4, 5, 0, 1].into_iter().map(tile).collect::<Result<_>>().map(Self)
    }

    /// The backdrop after a card has shown for some of the game's frames. There is none if the
    /// tiles are missing.
    pub fn at(&self, frame: usize) -> Option<Picture> {
        let (turn, since) = (frame / FRAMES_A_TILE, frame % FRAMES_A_TILE);
        let tile = |turn: usize| self.0.get(turn.checked_rem(self.0.len())?);
        let (new, risen) = (tile(turn)?, (since + 1) * FADE_STEP);
        let Some(old) = turn.checked_sub(1).and_then(tile).filter(|_| risen < NEUTRAL.into())
        else {
            return Some(new.clone());
        };
        let mixed = new.colors().enumerate().map(|(at, new_color)| {
            let old_color =
                old.pixel(at % new.width() % old.width(), at / new.width() % old.height());
            std::array::from_fn(|channel| {
                let [old, new] = [old_color, new_color].map(|color| usize::from(color[channel]));
                ((old * (usize::from(NEUTRAL) - risen) + new * risen) / usize::from(NEUTRAL)) as u8
            })
        });
        Picture::direct(new.width(), new.height(), mixed.collect()).ok()
    }

    /// The frames after which every tile has shown.
    pub fn period(&self) -> usize {
        self.0.len() * FRAMES_A_TILE
    }
}

/// All that a card is drawn with.
#[derive(Debug, Clone)]
pub struct CardScreen {
    /// Font 0.
    pub font: Font,
    /// The [atlas](super::FontPage::atlas) of the fonts.
    pub atlas: Picture,
    /// The tile behind the text. Without one the screen is black.
    pub backdrop: Option<Picture>,
    /// The line at the foot.
    pub prompt: String,
    /// Whether the card is laid out 320 wide, and stretched to fill the screen.
    pub is_stretched: bool,
}

impl CardScreen {
    /// Whether these cards were written for a screen 320 wide, which is so if they all fit one.
    pub fn should_stretch<'a>(font: &Font, cards: impl IntoIterator<Item = &'a Card>) -> bool {
        let mut lines = cards.into_iter().flat_map(|card| &card.lines);
        lines.all(|line| font.measure(line) <= NARROW_WIDTH as i32)
    }

    /// The screen of 512×240, which a television shows at 4:3.
    pub fn draw(&self, card: &Card) -> Result<Picture> {
        let width = if self.is_stretched { NARROW_WIDTH } else { WIDTH };
        let behind = |at: usize| match &self.backdrop {
            Some(tile) => tile.pixel(at % width % tile.width(), at / width % tile.height()),
            None => [0, 0, 0, u8::MAX],
        };
        let mut canvas = Canvas { width, pixels: (0..width * HEIGHT).map(behind).collect() };
        let start = |text| -(self.font.measure(text) >> 1);
        for (y, line) in (FIRST_LINE..HEIGHT as i32).step_by(LINE_PITCH).zip(&card.lines) {
            self.print(&mut canvas, line, [start(line), y], TEXT_BRIGHTNESS);
        }
        self.print(&mut canvas, &self.prompt, [start(&self.prompt), PROMPT_LINE], NEUTRAL);
        // The game puts a small model of the button here.
        if let Some((before, _)) = self.prompt.split_once(BUTTON_GAP) {
            let advance = |text| self.font.lay_out(text).1;
            let x = start(&self.prompt) + advance(before) + advance(BUTTON_GAP) / 2 + start(CROSS);
            self.print(&mut canvas, CROSS, [x, PROMPT_LINE], NEUTRAL);
        }
        let shown = |at: usize| canvas.pixels[at / WIDTH * width + at % WIDTH * width / WIDTH];
        Picture::direct(WIDTH, HEIGHT, (0..WIDTH * HEIGHT).map(shown).collect())
    }

    /// Draws text and its shadow, from a place that counts from the screen's centre.
    fn print(&self, canvas: &mut Canvas, text: &str, [left, top]: [i32; 2], brightness: u16) {
        let (glyphs, _) = self.font.lay_out(text);
        for (offset, brightness) in [(SHADOW_OFFSET, SHADOW_BRIGHTNESS), (0, brightness)] {
            for placed in glyphs.iter().filter(|placed| (left + placed.x).abs() < WIDTH as i32) {
                let glyph = placed.glyph;
                let rows = 0..self.font.line_height;
                for (x, y) in rows.flat_map(|y| (0..glyph.width).map(move |x| (x, y))) {
                    let [u, v] =
                        [(glyph.u, x), (glyph.v, y)].map(|(a, b)| usize::from(a) + usize::from(b));
                    if u < self.atlas.width() && v < self.atlas.height() {
                        let x = left + placed.x + i32::from(x) + offset;
                        let y = top + placed.y + i32::from(y) + offset;
                        canvas.put(x, y, self.atlas.pixel(u, v), brightness);
                    }
                }
            }
        }
    }
}

struct Canvas {
    width: usize,
    pixels: Vec<Rgba>,
}

impl Canvas {
    fn put(&mut self, x: i32, y: i32, [red, green, blue, alpha]: Rgba, brightness: u16) {
        let inside = |at: i32, size: usize| {
            usize::try_from(at + size as i32 / 2).ok().filter(|&at| at < size)
        };
        if let (Some(x), Some(y), 1..) = (inside(x, self.width), inside(y, HEIGHT), alpha) {
            let lit = |channel: u8| (u16::from(channel) * brightness / NEUTRAL) as u8;
            self.pixels[y * self.width + x] = [lit(red), lit(green), lit(blue), u8::MAX];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Fonts, Glyph};

    #[test]
    fn the_first_backdrop_is_the_third_tile_and_has_no_holes() {
        let mut image = vec![0; 196_608];
        image[2 * (640 - 576)] = 0x01;
        image[2 * ((509 - 256) * 384 + 688 - 576 + 1)] = 0x1f;
        let first = &Backdrops::read(&image).unwrap().0[0];
        assert_eq!([first.pixel(0, 0), first.pixel(1, 0)], [[255, 0, 0, 255], [0, 0, 0, 255]]);
    }

    #[test]
    fn a_line_is_centred_dropped_and_shadowed() {
        let Fonts([mut font, ..]) = Fonts::default();
        font.glyphs[65] = Glyph { u: 0, v: 0, width: 10, drop: 3 };
        let plain = |color| Picture::direct(16, 16, vec![color; 256]).unwrap();
        let (behind, text, shadow) = ([0, 0, 99, 255], [253, 253, 253, 255], [1, 1, 1, 255]);
        let (atlas, backdrop, prompt) = (plain([255; 4]), Some(plain(behind)), String::new());
        let mut screen = CardScreen { font, atlas, backdrop, prompt, is_stretched: false };
        let card = Card { lines: vec![String::new(), "a".to_owned()] };
        // The second line's top is 120 - 90 + 18 + 3, and its glyph fills columns 251 to 260.
        let picture = screen.draw(&card).unwrap();
        let places = [(250, 51), (251, 50), (251, 51), (260, 66), (262, 68), (263, 68)];
        assert_eq!(
            places.map(|(x, y)| picture.pixel(x, y)),
            [behind, behind, text, text, shadow, behind]
        );
        screen.is_stretched = true;
        let picture = screen.draw(&card).unwrap();
        assert_eq!(
            [247, 248, 263, 264].map(|x| picture.pixel(x, 51)),
            [behind, text, text, behind]
        );
    }
}
