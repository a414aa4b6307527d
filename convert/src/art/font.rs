//! A font as an atlas and its metrics.

use cartwheel_core::{Picture, Result};
use cartwheel_export::png;
use cartwheel_library::art::{FontDocument, GlyphEntry};
use cartwheel_nitro::font::Font;

use crate::catalog::File;
use crate::output::Output;

/// Keeps a filtered glyph from picking up its neighbour.
const GAP: usize = 1;

pub(crate) fn font(file: &File, output: &mut Output) -> Result<()> {
    let Font { metrics, glyphs, codes } = Font::read(&file.bytes()?, &mut output.warnings)?;
    let [cell_width, cell_height] = metrics.cell_size.map(usize::from);
    let columns = glyphs.len().isqrt().next_power_of_two().max(16);
    let width = columns * (cell_width + GAP);
    let height = glyphs.len().div_ceil(columns).max(1) * (cell_height + GAP);
    let mut indices = vec![0; Picture::checked_area(width, height)?];
    let mut entries = Vec::new();
    for (index, glyph) in glyphs.iter().enumerate() {
        let [x, y] = [index % columns * (cell_width + GAP), index / columns * (cell_height + GAP)];
        for (row, shades) in glyph.shades.chunks(cell_width).enumerate() {
            indices[(y + row) * width + x..][..cell_width].copy_from_slice(shades);
        }
        let (characters, codes) = Default::default();
        entries.push(GlyphEntry { characters, codes, position: [x, y], widths: glyph.widths });
    }
    for (code, glyph) in codes {
        let entry = &mut entries[usize::from(glyph)];
        entry.codes.push(code);
        entry.characters.extend(metrics.encoding.character(code));
    }

    let darkest = (1_usize << metrics.bits_per_pixel) - 1;
    let shades = (0..=darkest).map(|shade| [255, 255, 255, (shade * 255 / darkest) as u8]);
    let atlas = Picture::indexed(width, height, shades.collect(), indices)?;
    let path = output.write(".png", png::encode(&atlas));
    output.write_json(&FontDocument { atlas: output.link(&path), metrics, glyphs: entries });
    Ok(())
}
