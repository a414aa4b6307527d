//! The variants that real files at hand do not use, on bytes typed from the layouts.

use cartwheel_core::{Fx32, Pixels, Rgb555, Writer};

use super::*;

/// Reads a file whose blocks are given as 16-bit words.
fn read<T>(
    read: fn(&[u8], &mut Warnings) -> Result<T>,
    magic: &Tag,
    blocks: &[(&Tag, &[u16])],
) -> T {
    let bytes = |words: &[u16]| Writer::new().put(words).as_slice().to_vec();
    let blocks: Vec<_> = blocks.iter().map(|&(tag, words)| (*tag, bytes(words))).collect();
    read(&write(magic, &blocks).unwrap(), &mut Warnings::new()).unwrap()
}

/// Eight-bit tiles, each filled with its number plus 1, but for a clear top left pixel.
fn numbered_tiles() -> Tiles {
    let data = (0..64 * 64).map(|at| if at % 64 == 0 { 0 } else { (at / 64 + 1) as u8 }).collect();
    Tiles::new(Depth::Eight, data)
}

#[test]
fn stored_banks_fill_the_banks_that_they_name() {
    let colors: Vec<u16> = [3, 0, 0, 0, 999, 0, 16, 0].into_iter().chain(100..132).collect();
    let palette =
        read(Palette::read, b"RLCN", &[(b"TTLP", &colors), (b"PMCP", &[2, 0, 8, 0, 5, 1])]);
    let found = [0x51, 0x12, 0x02].map(|number| palette.color(number).map(Rgb555::into_bits));
    assert_eq!(found, [Some(101), Some(118), None]);
    assert_eq!(Palette::read(&palette.write().unwrap(), &mut Warnings::new()), Ok(palette));
}

#[test]
fn linear_pixels_are_plain_rows() {
    let mut words = vec![1, 2, 3, 0, 0, 0, 1, 0, 64, 0, 24, 0, 0x0021, 0, 0x0003, 0, 0x0004];
    words.resize(12 + 32, 0);
    let tiles = read(Tiles::read, b"RGCN", &[(b"RAHC", &words)]);
    let canvas = tiles.draw(false, |tile| tile as u8).unwrap();
    assert_eq!(canvas.rect(), Rect::sized(16, 8));
    assert_eq!([0, 1, 8, 16].map(|at| canvas.numbers()[at]), [1, 2, 0x13, 4]);
    assert_eq!(Tiles::read(&tiles.write().unwrap(), &mut Warnings::new()), Ok(tiles));
}

#[test]
fn only_a_text_screen_is_stored_in_pages() {
    for (format, expected) in [(0, [64, 32, 65]), (2, [32, 33, 65])] {
        let words: Vec<u16> = [264, 16, 1, format, 132, 0].into_iter().chain(0..66).collect();
        let screen = read(Screen::read, b"RCSN", &[(b"NRCS", &words)]);
        assert_eq!([32, 33, 65].map(|at| screen.entries[at].tile()), expected);
        assert_eq!(Screen::read(&screen.write().unwrap(), &mut Warnings::new()), Ok(screen));
    }
    let affine = read(Screen::read, b"RCSN", &[(b"NRCS", &[16, 8, 1, 1, 2, 0, 0xFF07])]);
    assert_eq!(affine.entries, [7.into(), 255.into()]);
}

#[test]
fn an_extended_screen_flips_and_takes_banks_of_256() {
    let screen = read(Screen::read, b"RCSN", &[(b"NRCS", &[8, 8, 2, 0, 2, 0, 0x2C01])]);
    let canvas = screen.draw(&numbered_tiles(), false, &mut Warnings::new()).unwrap();
    assert_eq!([canvas.number_at(0, 0), canvas.number_at(7, 7)], [514, 0]);
    let palette = Palette::new(Depth::Eight, (0..768).map(Rgb555::from_bits).collect());
    let picture = palette.paint(&[canvas], &mut Warnings::new()).unwrap().remove(0);
    assert_eq!(picture.pixel(0, 0), Rgb555::from_bits(514).to_rgba());
    assert!(matches!(picture.pixels(), Pixels::Indexed { palette, .. } if palette.len() == 2));
}

#[test]
fn an_extended_bank_has_256_colours_though_the_palette_says_16() {
    let screen = read(Screen::read, b"RCSN", &[(b"NRCS", &[8, 8, 2, 0, 2, 0, 0x2028])]);
    let canvas = screen.draw(&numbered_tiles(), false, &mut Warnings::new()).unwrap();
    let palette = Palette::new(Depth::Four, (0..256).map(Rgb555::from_bits).collect());
    let picture = palette.paint(&[canvas], &mut Warnings::new()).unwrap().remove(0);
    assert_eq!(picture.pixel(1, 0), Rgb555::from_bits(41).to_rgba());
}

#[test]
fn objects_find_their_tiles_by_mapping_and_transfer() {
    // One cell with bounds and a transfer from byte 64: a 16×16 eight-bit object at (−8, −4).
    for (mapping, expected) in [(0, [3, 6]), (2, [6, 9]), (4, [3, 20])] {
        let header = [1, 1, 24, 0, mapping, 0, 48, 0, 0, 0, 0, 0];
        let cell = [1, 0, 0, 0, 8, 12, 0xFFF8, 0xFFFC, 0x20FC, 0x41F8, 2, 0];
        let words = [&header[..], &cell, &[256, 0, 8, 0, 64, 0, 256, 0]].concat();
        let cells = read(Cells::read, b"RECN", &[(b"KBEC", &words)]);
        assert_eq!(cells.cells[0].bounds, Some([-8, -4, 8, 12]));
        let canvas = &cells.draw(&numbered_tiles(), false, &mut Warnings::new()).unwrap()[0];
        assert_eq!([canvas.number_at(-7, -4), canvas.number_at(7, 11)], expected);
        assert_eq!(Cells::read(&cells.write().unwrap(), &mut Warnings::new()), Ok(cells));
    }
}

#[test]
fn the_first_object_is_on_top_and_double_size_centres() {
    let header = [1, 0, 24, 0, 1, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0];
    let objects = [0x2200, 0, 9, 0x2004, 0x1004, 0, 0x2300, 0x3000, 1];
    let cells = read(Cells::read, b"RECN", &[(b"KBEC", &[&header[..], &objects].concat())]);
    let canvas = &cells.draw(&numbered_tiles(), false, &mut Warnings::new()).unwrap()[0];
    assert_eq!(canvas.rect(), Rect { x: 4, y: 4, width: 8, height: 8 });
    assert_eq!([canvas.number_at(4, 4), canvas.number_at(11, 4)], [1, 2]);
}

#[test]
fn frames_are_scaled_turned_and_moved() {
    let header = [2, 2, 24, 0, 56, 0, 72, 0, 0, 0, 0, 0];
    let table = [1, 0, 1, 1, 1, 0, 0, 0, 1, 0, 2, 1, 4, 0, 8, 0];
    let frames = [0, 0, 3, 0xBEEF, 16, 0, 5, 0xBEEF];
    let values = [0, 0x4000, 0x2000, 0, 0x1000, 0, 10, 0, 7, 0, 0xFFFF, 2];
    let words = [&header[..], &table, &frames, &values].concat();
    let animations = read(Animations::read, b"RNAN", &[(b"KNBA", &words)]);
    let [turned, moved] = [0, 1].map(|at| animations.sequences[at].frames[0]);
    assert_eq!(moved, Frame { offset: [-1, 2], ..Frame::new(7, 5) });
    assert_eq!((turned.rotation, turned.scale), (90.0, [Fx32(8192), Fx32::ONE]));
    let mut cell = Canvas::new(Rect::sized(2, 1)).unwrap();
    cell.plot(1, 0, 9);
    let canvas = turned.draw(&cell, turned.rect(cell.rect())).unwrap();
    assert_eq!(canvas.rect(), Rect { x: 9, y: 0, width: 1, height: 4 });
    assert_eq!(canvas.numbers(), [0, 0, 9, 9]);
    assert_eq!(
        Animations::read(&animations.write().unwrap(), &mut Warnings::new()),
        Ok(animations)
    );
}

#[test]
fn each_mode_has_its_own_round() {
    for (mode, expected) in [
        (PlayMode::Once, &[1, 2, 3][..]),
        (PlayMode::Loop, &[1, 2, 3]),
        (PlayMode::ThereAndBack, &[1, 2, 3, 2, 1]),
        (PlayMode::ThereAndBackLoop, &[1, 2, 3, 2]),
    ] {
        let frames = (0..4).map(|cell| Frame::new(cell, 1)).collect();
        let name = String::new();
        let sequence = Sequence { name, mode, loop_start: 1, is_of_multi_cells: false, frames };
        let (intro, round) = sequence.timeline();
        assert_eq!(intro, [Frame::new(0, 1)]);
        assert_eq!(round.iter().map(|frame| frame.cell).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_sequence_without_a_mode_plays_once() {
    let header = [1, 2, 24, 0, 40, 0, 56, 0, 0, 0, 0, 0];
    let table = [1, 0, 0, 1, 0, 0, 8, 0];
    let words = [&header[..], &table, &[0, 0, 3, 0xBEEF, 2, 0, 5, 0xBEEF, 6, 7]].concat();
    let sequence = read(Animations::read, b"RNAN", &[(b"KNBA", &words)]).sequences.remove(0);
    assert_eq!((sequence.mode, sequence.frames), (PlayMode::Once, vec![Frame::new(7, 5)]));
}
