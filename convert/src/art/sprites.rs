//! Cells as pictures and a sheet, and their animations as APNG.

use cartwheel_core::{Error, Picture, Result, limits};
use cartwheel_export::png::{self, Plays};
use cartwheel_library::art::{CellAnimationsDocument, CellEntry, CellsDocument, SequenceEntry};
use cartwheel_nitro::g2d::{Animations, Canvas, Cells, Frame, Palette, Rect, Sequence};

use super::{FRAMES_A_SECOND, Partners, write_picture};
use crate::catalog::File;
use crate::output::Output;

const NARROWEST_SHELF: usize = 256;
/// Keeps a filtered sprite from picking up its neighbour.
const GAP: usize = 2;

pub(crate) fn cells(partners: &Partners, file: &File, output: &mut Output) -> Result<()> {
    let cells = Cells::read(&file.bytes()?, &mut output.warnings)?;
    let rects: Vec<Rect> = cells.cells.iter().map(|cell| cell.rect()).collect();
    let places = shelve(&rects);
    let (mut sheet, mut pictures) = (None, Vec::new());
    if let Some((tiles, palette)) = partners.materials(file, output) {
        let canvases = cells.draw(tiles, palette.is_extended, &mut output.warnings)?;
        let mut all = Canvas::new(Rect::around(places.iter().copied()))?;
        canvases.iter().zip(&places).for_each(|(cell, place)| all.paste(cell, place.x, place.y));
        sheet = Some(write_picture(all, &palette, output)?);
        for (index, picture) in palette.paint(&canvases, &mut output.warnings)?.iter().enumerate() {
            let path = output.write_member(&format!("{index:03}.png"), png::encode(picture));
            pictures.push(output.link(&path));
        }
    }
    let entries = cells.cells.into_iter().enumerate().map(|(index, cell)| CellEntry {
        picture: pictures.get(index).cloned(),
        origin: [-rects[index].x, -rects[index].y],
        on_sheet: places[index],
        cell,
    });
    let (mapping, labels) = (cells.mapping, cells.labels);
    output.write_json(&CellsDocument { sheet, mapping, labels, cells: entries.collect() });
    Ok(())
}

/// Places rectangles in order, in rows that make a roughly square sheet.
fn shelve(rects: &[Rect]) -> Vec<Rect> {
    let area: usize = rects.iter().map(|rect| (rect.width + GAP) * (rect.height + GAP)).sum();
    let width = area.isqrt().max(NARROWEST_SHELF);
    let (mut x, mut y, mut bottom) = (0, 0, 0);
    let place = |rect: &Rect| {
        if x > 0 && x + rect.width > width {
            (x, y) = (0, bottom);
        }
        let place = Rect { x: x as i32, y: y as i32, ..*rect };
        x += rect.width + GAP;
        bottom = bottom.max(y + rect.height + GAP);
        place
    };
    rects.iter().map(place).collect()
}

pub(crate) fn animations(partners: &Partners, file: &File, output: &mut Output) -> Result<()> {
    let animations = Animations::read(&file.bytes()?, &mut output.warnings)?;
    let mut animator = None;
    if let Some((cells_file, cells)) = partners.cells(file, &animations, output)
        && let Some((tiles, palette)) = partners.materials(cells_file, output)
    {
        match cells.draw(tiles, palette.is_extended, &mut output.warnings) {
            Ok(cells) => animator = Some(Animator { cells, palette, pixels: 0 }),
            Err(error) => output.warnings.push(format!("its cells cannot be drawn: {error}")),
        }
    }
    let mut sequences = Vec::new();
    for (index, sequence) in animations.sequences.into_iter().enumerate() {
        let mut entry = SequenceEntry { picture: None, intro: None, origin: None, sequence };
        if let Some(Err(error)) = animator.as_mut().map(|it| it.draw(index, &mut entry, output)) {
            output.warnings.push(format!("sequence {index} is not drawn: {}", error.message()));
        }
        sequences.push(entry);
    }
    output.write_json(&CellAnimationsDocument { sequences });
    Ok(())
}

struct Animator {
    cells: Vec<Canvas>,
    palette: Palette,
    /// Drawn so far, over all the file's sequences.
    pixels: usize,
}

impl Animator {
    fn draw(&mut self, index: usize, entry: &mut SequenceEntry, output: &mut Output) -> Result<()> {
        let sequence = &entry.sequence;
        let (intro, round) = parts(sequence)?;
        let rects = intro.iter().chain(&round).map(|frame| {
            let cell = self.cells.get(usize::from(frame.cell));
            let missing = || Error::invalid_value(format!("there is no cell {}", frame.cell));
            Ok(frame.rect(cell.ok_or_else(missing)?.rect()))
        });
        let rect = Rect::around(rects.collect::<Result<Vec<_>>>()?);
        let area = Picture::checked_area(rect.width, rect.height)?;
        let pixels = area.saturating_mul(intro.len() + round.len()).saturating_add(self.pixels);
        limits::check(pixels, limits::PIXELS, "pixels in the animations")?;
        self.pixels = pixels;

        let name =
            if sequence.name.is_empty() { format!("{index:03}") } else { sequence.name.clone() };
        let mut write = |name: String, frames: &[Frame], plays| {
            let draw = |frame: &Frame| frame.draw(&self.cells[usize::from(frame.cell)], rect);
            let canvases: Vec<Canvas> = frames.iter().map(draw).collect::<Result<_>>()?;
            let pictures = self.palette.paint(&canvases, &mut output.warnings)?;
            let timed = pictures.into_iter().zip(frames).map(|(picture, frame)| png::Frame {
                picture,
                delay: (frame.duration, FRAMES_A_SECOND),
            });
            let path = output
                .write_member(&name, png::encode_animation(&timed.collect::<Vec<_>>(), plays)?);
            Ok::<_, Error>(output.link(&path))
        };
        let plays = if sequence.loops() { Plays::Forever } else { Plays::Times(1) };
        entry.picture = Some(write(format!("{name}.png"), &round, plays)?);
        if !intro.is_empty() {
            entry.intro = Some(write(format!("{name}_intro.png"), &intro, Plays::Times(1))?);
        }
        entry.origin = Some([rect.x.saturating_neg(), rect.y.saturating_neg()]);
        Ok(())
    }
}

/// APNG can only loop as a whole, so what precedes a loop is kept apart from it.
fn parts(sequence: &Sequence) -> Result<(Vec<Frame>, Vec<Frame>)> {
    if sequence.is_of_multi_cells {
        return Err(Error::invalid_value("it animates the multi-cells of an NMCR file"));
    }
    let (intro, round) = sequence.timeline();
    if sequence.loops() && !round.is_empty() {
        return Ok((intro, round));
    }
    let mut frames = [intro, round].concat();
    if frames.is_empty() {
        frames.extend(sequence.frames.first());
    }
    Ok((Vec::new(), frames))
}
