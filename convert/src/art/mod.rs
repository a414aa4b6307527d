//! 2D art, fonts and banners.

mod banner;
mod font;
mod partners;
mod scope;
mod sprites;

pub(crate) use banner::banner;
use cartwheel_core::{Picture, Result};
use cartwheel_export::png;
use cartwheel_library::art::ScreenDocument;
use cartwheel_nitro::g2d::{Canvas, Palette, Screen, ScreenEntry, Tiles};
pub(crate) use font::font;
pub(crate) use partners::Partners;
pub(crate) use sprites::{animations, cells};

use crate::catalog::File;
use crate::output::Output;

/// Durations count the console's frames.
const FRAMES_A_SECOND: u16 = 60;
const SWATCH_SIDE: usize = 8;
const SWATCHES_ACROSS: usize = 16;

pub(crate) fn palette(file: &File, output: &mut Output) -> Result<()> {
    let palette = Palette::read(&file.bytes()?, &mut output.warnings)?;
    let colors: Vec<_> = palette.colors.iter().map(|color| color.to_rgba()).collect();
    if !colors.is_empty() {
        let width = SWATCH_SIDE * SWATCHES_ACROSS.min(colors.len());
        let height = SWATCH_SIDE * colors.len().div_ceil(SWATCHES_ACROSS);
        let swatch = |at| at / width / SWATCH_SIDE * SWATCHES_ACROSS + at % width / SWATCH_SIDE;
        // The first colour fills what is left of the last row.
        let indices =
            (0..width * height).map(swatch).map(|it| if it < colors.len() { it } else { 0 });
        let picture = match colors.len() {
            ..=256 => Picture::indexed(
                width,
                height,
                colors.clone(),
                indices.map(|it| it as u8).collect(),
            ),
            _ => Picture::direct(width, height, indices.map(|it| colors[it]).collect()),
        };
        output.write(".png", png::encode(&picture?));
    }
    output.write_json(&palette);
    Ok(())
}

pub(crate) fn tiles(partners: &Partners, file: &File, output: &mut Output) -> Result<()> {
    let tiles = Tiles::read(&file.bytes()?, &mut output.warnings)?;
    let users = partners.users(file);
    let owners: Vec<&File> = [file].into_iter().chain(users.first().copied()).collect();
    let palette = partners.palette(&owners, tiles.depth, output);
    let banks = partners.banks(&tiles, &users);
    let first_bank = palette.banks.iter().flatten().next().map_or(0, |&bank| bank as u8);
    let canvas = tiles.draw(palette.is_extended, |tile| banks[tile].unwrap_or(first_bank))?;
    write_picture(canvas, &palette, output).map(drop)
}

pub(crate) fn screen(partners: &Partners, file: &File, output: &mut Output) -> Result<()> {
    let screen = Screen::read(&file.bytes()?, &mut output.warnings)?;
    let picture = partners.materials(file, output).map(|(tiles, palette)| {
        let canvas = screen.draw(tiles, palette.is_extended, &mut output.warnings)?;
        write_picture(canvas, &palette, output)
    });
    let rows = || screen.entries.chunks(screen.columns);
    let squares = |is_flipped: fn(&ScreenEntry) -> bool| {
        let flipped = (0..screen.entries.len()).filter(|&at| is_flipped(&screen.entries[at]));
        flipped.map(|at| [at % screen.columns, at / screen.columns]).collect()
    };
    output.write_json(&ScreenDocument {
        picture: picture.transpose()?,
        color_mode: screen.color_mode,
        format: screen.format,
        tiles: rows().map(|row| row.iter().map(ScreenEntry::tile).collect()).collect(),
        banks: rows().map(|row| row.iter().map(ScreenEntry::bank).collect()).collect(),
        flipped_x: squares(ScreenEntry::flip_x),
        flipped_y: squares(ScreenEntry::flip_y),
    });
    Ok(())
}

/// Writes the file's main picture, and returns how its document refers to it.
fn write_picture(canvas: Canvas, palette: &Palette, output: &mut Output) -> Result<String> {
    let pictures = palette.paint(&[canvas], &mut output.warnings)?;
    let path = output.write(".png", png::encode(&pictures[0]));
    Ok(output.link(&path))
}

#[cfg(test)]
mod tests;
