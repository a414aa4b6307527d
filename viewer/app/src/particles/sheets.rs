//! Many pictures in one: an archive's resources, or a resource's frames.

use cartwheel_core::{Picture, Result, Rgba, limits};
use cartwheel_library::sprite_sheet::{SpriteFrame, SpriteSheet};
use rayon::prelude::*;

use super::describe::in_brief;
use super::framing::{Framing, fullest};
use super::run::Runner;
use super::{Archive, Options, Preview};
use crate::labels::{self, LINE_HEIGHT};

const MARGIN: usize = 3;
const CAPTION_HEIGHT: usize = 2 * LINE_HEIGHT + 2 * MARGIN;
const CAPTION_BACKGROUND: Rgba = [0x12, 0x15, 0x1C, u8::MAX];
const CAPTION_INK: Rgba = [0xE8, 0xEC, 0xF4, u8::MAX];
const FAULT_INK: Rgba = [0xFF, 0x80, 0x70, u8::MAX];

/// Equal cells in rows, about as many across as down.
struct Grid {
    cell: [usize; 2],
    gap: usize,
    columns: usize,
    size: [usize; 2],
}

impl Grid {
    fn new(count: usize, cell: [usize; 2], gap: usize) -> Result<Self> {
        let columns = (count.max(1) - 1).isqrt() + 1;
        let rows = count.max(1).div_ceil(columns);
        let size = [columns * (cell[0] + gap) - gap, rows * (cell[1] + gap) - gap];
        let what = format!("pixels in a sheet of {}×{} (try a smaller size)", size[0], size[1]);
        limits::check(size[0].saturating_mul(size[1]), limits::PIXELS, what)?;
        Ok(Self { cell, gap, columns, size })
    }

    fn corner(&self, index: usize) -> [usize; 2] {
        [
            index % self.columns * (self.cell[0] + self.gap),
            index / self.columns * (self.cell[1] + self.gap),
        ]
    }

    fn paste(&self, cells: &[Vec<Rgba>], background: Rgba) -> Result<Picture> {
        let mut pixels = vec![background; self.size[0] * self.size[1]];
        for (index, cell) in cells.iter().enumerate() {
            let [left, top] = self.corner(index);
            for (y, row) in (top..).zip(cell.chunks(self.cell[0])) {
                pixels[y * self.size[0] + left..][..row.len()].copy_from_slice(row);
            }
        }
        Picture::direct(self.size[0], self.size[1], pixels)
    }
}

/// Every resource that emits, at its fullest moment, over its number and a caption. `options.size` is that
/// of one picture. A resource that cannot be run says so in its place.
pub fn contact_sheet(archive: &Archive, options: &Options) -> Result<Picture> {
    let [width, height] = options.size;
    let resources = &archive.spa.resources;
    let shown: Vec<usize> = archive.emitting().collect();
    let grid = Grid::new(shown.len(), [width, height + CAPTION_HEIGHT], 2)?;
    let runner = Runner::new(archive, options);
    let cell = |index: usize| {
        let run = runner.run(index);
        let ticks = run.as_ref().map_or(&[][..], |run| &run.ticks);
        let tick = fullest(ticks);
        let sprites = ticks.get(tick).map_or(&[][..], Vec::as_slice);
        let (remark, ink) = match &run {
            Err(super::Error::Resource(_)) => ("no defined result".to_owned(), FAULT_INK),
            Err(_) => ("over a limit".to_owned(), FAULT_INK),
            Ok(_) if sprites.is_empty() => ("draws nothing".to_owned(), CAPTION_INK),
            Ok(_) => (format!("tick {tick} of {}", ticks.len()), CAPTION_INK),
        };
        let picture = Framing::around(sprites.iter(), options).draw(sprites, archive, options)?;
        let mut pixels: Vec<Rgba> = picture.colors().collect();
        pixels.resize(width * (height + CAPTION_HEIGHT), CAPTION_BACKGROUND);
        let caption = format!("{index}: {remark}\n{}", in_brief(&resources[index]));
        labels::write(&mut pixels, width, [MARGIN, height + MARGIN], &caption, ink);
        Ok(pixels)
    };
    let cells = shown.into_par_iter().map(cell).collect::<Result<Vec<_>>>()?;
    grid.paste(&cells, CAPTION_BACKGROUND)
}

impl Preview<'_> {
    /// Every frame in one picture, with the document that says where each is. `image` is the
    /// name under which the picture will be saved beside that document.
    pub fn to_sprite_sheet(&self, image: &str) -> Result<(Picture, SpriteSheet)> {
        let size @ [width, height] = self.options.size;
        let grid = Grid::new(self.ticks(), size, 0)?;
        let cells = self.frames(1, |_, picture| Ok(picture.colors().collect()))?;
        let cells = cells.collect::<Result<Vec<_>>>()?;
        let frames = (0..cells.len()).map(|index| grid.corner(index)).map(|[x, y]| SpriteFrame {
            x,
            y,
            width,
            height,
        });
        let (origin, pixels_per_unit) = self.framing.origin(size);
        let document = SpriteSheet {
            image: image.to_owned(),
            frame_rate: self.options.tick_rate,
            origin: origin.into(),
            pixels_per_unit,
            frames: frames.collect(),
        };
        Ok((grid.paste(&cells, self.options.background)?, document))
    }
}
