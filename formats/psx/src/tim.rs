//! TIM: a picture and its palettes, each with its place in video memory.

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Picture, Pixels, Reader, Result, Rgb555, Warnings, Writer, narrow};

use crate::vram::{self, Block, Depth, Drawing};

/// The first bytes of every TIM.
pub const MAGIC: [u8; 4] = [0x10, 0, 0, 0];

const FILE_HEAD_SIZE: usize = 8;
const BLOCK_HEAD_SIZE: usize = 12;
const DEPTHS: [Depth; 4] = [Depth::Four, Depth::Eight, Depth::Sixteen, Depth::TwentyFour];

#[bitfield(u32)]
struct Flags {
    #[bits(2)]
    depth: usize,
    is_mixed: bool,
    has_palettes: bool,
    #[bits(28)]
    stray: u32,
}

/// A picture file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tim {
    /// How the image's cells hold pixels.
    pub depth: Depth,
    /// The palettes, side by side and row under row.
    pub palettes: Option<Block>,
    /// The pixels.
    pub image: Block,
}

/// The head of a block: what it claims, and what its rectangle needs.
#[derive(Clone, Copy)]
struct Head {
    stored_length: usize,
    x: u16,
    y: u16,
    width: u16,
    height: u16,
}

impl Head {
    fn read(reader: &mut Reader, what: &str) -> Result<Self> {
        let (stored_length, [x, y, width, height]): (u32, [u16; 4]) = reader.read(what)?;
        Ok(Self { stored_length: stored_length as usize, x, y, width, height })
    }

    fn length(&self) -> usize {
        BLOCK_HEAD_SIZE + 2 * usize::from(self.width) * usize::from(self.height)
    }

    /// Tools pad the length to whole words.
    fn is_consistent(&self) -> bool {
        [self.length(), self.length().next_multiple_of(4)].contains(&self.stored_length)
    }

    fn fits_vram(&self) -> bool {
        (1..=vram::WIDTH).contains(&self.width.into())
            && (1..=vram::HEIGHT).contains(&self.height.into())
            && usize::from(self.x) < vram::WIDTH
            && usize::from(self.y) < vram::HEIGHT
    }

    /// Where the block after this one starts. The console trusts the stored length, but some tools
    /// write nonsense there, so it counts only if it leads to a block. `head_at` looks ahead.
    fn distance_to_next(&self, head_at: impl Fn(usize) -> Option<Self>) -> usize {
        let leads_on = |head: Self| head.fits_vram() && head.is_consistent();
        let is_padded = self.stored_length > self.length()
            && (head_at(self.stored_length).is_some_and(leads_on)
                || self.is_consistent() && !head_at(self.length()).is_some_and(leads_on));
        if is_padded { self.stored_length } else { self.length() }
    }
}

/// What the heads of a TIM say about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The bytes that the file should have.
    pub length: u64,
    /// Whether the heads confirm one another so well that chance is ruled out.
    pub is_certain: bool,
}

/// Outlines the TIM that starts some data, if one does. `head_at` gives the twelve bytes at an offset.
pub fn outline(head_at: impl Fn(usize) -> Option<[u8; BLOCK_HEAD_SIZE]>) -> Option<Outline> {
    let (magic, flags): ([u8; 4], u32) = Reader::new(&head_at(0)?).read("the header").ok()?;
    let flags = Flags::from_bits(flags);
    let block_at = |offset| Head::read(&mut Reader::new(&head_at(offset)?), "a block").ok();
    let first = block_at(FILE_HEAD_SIZE).filter(|head| magic == MAGIC && head.fits_vram())?;
    let mut offset = FILE_HEAD_SIZE;
    if flags.has_palettes() {
        offset +=
            first.distance_to_next(|distance| block_at(distance.checked_add(FILE_HEAD_SIZE)?));
    }
    let image = block_at(offset).filter(Head::fits_vram)?;
    let has_plain_flags = flags.stray() == 0 && !flags.is_mixed();
    let is_certain = match (flags.has_palettes(), first.is_consistent(), image.is_consistent()) {
        (true, true, true) => true,
        (true, true, false) | (true, false, true) => {
            has_plain_flags && flags.depth() < 2 && first.width.is_multiple_of(16)
        }
        (true, false, false) => false,
        // Tables of small numbers pass for tiny pictures.
        (false, is_consistent, _) => {
            has_plain_flags && is_consistent && image.width.min(image.height) > 1
        }
    };
    Some(Outline { length: (offset + image.length()) as u64, is_certain })
}

impl Tim {
    /// Reads a file. Like the console, it takes a block's size from its rectangle.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        reader.expect(&MAGIC, "the magic")?;
        let flags = Flags::from_bits(reader.u32("the flags")?);
        if flags.stray() != 0 {
            warnings.push(format!("its flags, {:#x}, have stray bits", flags.into_bits()));
        }
        let depth = if flags.is_mixed() {
            warnings.push("it holds pixels of mixed depths, which are all shown as 16-bit");
            Depth::Sixteen
        } else {
            DEPTHS[flags.depth()]
        };
        let mut palettes = None;
        if flags.has_palettes() {
            let start = reader;
            let (head, block) = read_block(&mut reader, "the palette block", warnings)?;
            let head_at = |distance: usize| {
                Head::read(&mut Reader::new(start.rest().get(distance..)?), "a block").ok()
            };
            reader.skip(head.distance_to_next(head_at) - head.length(), "the palettes' padding")?;
            palettes = Some(block).filter(|block| !block.cells.is_empty());
        }
        let start = reader;
        let (_, image) = read_block(&mut reader, "the image block", warnings)?;
        if depth.pixels_in(image.width.into()) == 0 || image.cells.is_empty() {
            return Err(start.malformed("the image block holds no pixels"));
        }
        if depth.palette_size().is_some() && palettes.is_none() {
            warnings.push("it has no palette of its own, so it is shown in greys");
        }
        Ok(Self { depth, palettes, image })
    }

    /// The file's bytes.
    pub fn write(&self) -> Result<Vec<u8>> {
        let depth = DEPTHS.iter().take_while(|&&depth| depth != self.depth).count();
        let flags = Flags::new().with_depth(depth).with_has_palettes(self.palettes.is_some());
        let mut file = Writer::new();
        file.bytes(&MAGIC).put(flags.into_bits());
        for block in self.palettes.iter().chain([&self.image]) {
            block.check_rectangle()?;
            let length = (BLOCK_HEAD_SIZE + 2 * block.cells.len()).next_multiple_of(4);
            file.put(narrow::<u32>(length, "a block's length")?);
            file.put([block.x, block.y, block.width, narrow(block.height(), "a block's height")?]);
            file.put(&block.cells).align(4, 0);
        }
        Ok(file.finish())
    }

    /// A TIM of a picture: 4-bit or 8-bit if it is paletted, else 16-bit. Its rows must fill whole
    /// cells. Both blocks start at the corner of video memory.
    pub fn from_picture(picture: &Picture) -> Result<Self> {
        let (depth, palettes, cells) = match picture.pixels() {
            Pixels::Direct(colors) => {
                (Depth::Sixteen, None, colors.iter().copied().map(vram::cell).collect())
            }
            Pixels::Indexed { palette, indices } => {
                let depth = if palette.len() <= 16 { Depth::Four } else { Depth::Eight };
                let mut cells: Vec<u16> = palette.iter().copied().map(vram::cell).collect();
                cells.resize(1 << depth.bits(), 0);
                let pack = |indices: &[u8]| {
                    indices.iter().rfold(0, |cell, &it| cell << depth.bits() | u16::from(it))
                };
                let palettes = Block { x: 0, y: 0, width: cells.len() as u16, cells };
                (depth, Some(palettes), indices.chunks(depth.pixels_in(1)).map(pack).collect())
            }
        };
        let (across, in_cell) = (picture.width(), depth.pixels_in(1));
        if !across.is_multiple_of(in_cell) {
            let message = format!("the width, {across}, is no multiple of {in_cell}");
            return Err(Error::invalid_value(message));
        }
        let image = Block { x: 0, y: 0, width: narrow(across / in_cell, "the width")?, cells };
        Ok(Self { depth, palettes, image })
    }

    /// Each palette as a block of its own. There are none if the depth needs none.
    pub fn split_palettes(&self) -> Vec<Block> {
        let (Some(block), Some(size)) = (&self.palettes, self.depth.palette_size()) else {
            return Vec::new();
        };
        // Some tools fold one palette into a square.
        let is_folded = usize::from(block.width) < size && block.cells.len() == size;
        let width = if is_folded { size } else { usize::from(block.width).max(1) };
        let rows = block.cells.chunks(width).enumerate();
        let palettes = rows.flat_map(|(row, cells)| {
            cells.chunks(size).enumerate().map(move |(column, cells)| Block {
                x: block.x.wrapping_add((column * size) as u16),
                y: block.y.wrapping_add(row as u16),
                width: cells.len() as u16,
                cells: cells.to_vec(),
            })
        });
        palettes.collect()
    }

    /// The picture in the colours of a palette or, if it needs one and is given none, in greys.
    pub fn picture(&self, palette: Option<&Block>, drawing: Drawing) -> Result<Picture> {
        let size = self.depth.palette_size().unwrap_or(0);
        let grey = |index: usize| {
            let level = (index * 31 / (size - 1)) as u8;
            vram::cell(Rgb555::new(level, level, level).to_rgba())
        };
        let colors = palette.map_or_else(|| (0..size).map(grey).collect(), |it| it.cells.clone());
        vram::picture(&self.image.cells, self.image.width.into(), self.depth, &colors, drawing)
    }
}

fn read_block(reader: &mut Reader, what: &str, warnings: &mut Warnings) -> Result<(Head, Block)> {
    let head = Head::read(reader, what)?;
    let bytes = reader.bytes(head.length() - BLOCK_HEAD_SIZE, what)?;
    if !head.is_consistent() {
        let (stored, needed) = (head.stored_length, head.length());
        warnings.push(format!("{what} gives its length as {stored}, but its size needs {needed}"));
    }
    let cells = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    Ok((head, Block { x: head.x, y: head.y, width: head.width, cells }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two palettes of two colours at (32, 480), and four pixels at (640, 256).
    const TYPED: &[u8] = b"\x10\0\0\0\x08\0\0\0\
        \x14\0\0\0\x20\0\xE0\x01\x02\0\x02\0\0\0\x1F\0\xE0\x83\0\x7C\
        \x10\0\0\0\x80\x02\0\x01\x01\0\x02\0\x10\x01\x01\0";

    fn outline_of(bytes: &[u8]) -> Option<Outline> {
        outline(|offset| bytes.get(offset..)?.first_chunk().copied())
    }

    #[test]
    fn typed_bytes_give_their_palettes_and_pixels() {
        let tim = Tim::read(TYPED, &mut Warnings::new()).unwrap();
        let palettes = tim.split_palettes();
        assert_eq!((palettes.len(), palettes[1].x, palettes[1].y), (2, 32, 481));
        let picture = tim.picture(palettes.get(1), Drawing::Blended(128)).unwrap();
        assert_eq!(
            [picture.pixel(0, 0), picture.pixel(1, 0)],
            [[0, 255, 0, 128], [0, 0, 255, 255]]
        );
        assert_eq!(tim.write().unwrap(), TYPED);
        assert_eq!(outline_of(TYPED), Some(Outline { length: 44, is_certain: true }));
    }

    #[test]
    fn wrong_lengths_and_stray_flags_only_warn() {
        let clean = Tim::read(TYPED, &mut Warnings::new()).unwrap();
        let padded = [&TYPED[..8], &[0x18], &TYPED[9..28], &[9; 4], &TYPED[28..]].concat();
        let changed = |at: usize, byte| [&TYPED[..at], &[byte], &TYPED[at + 1..]].concat();
        for bytes in [changed(5, 0xF6), changed(8, 8), changed(11, 0xFF), changed(28, 0), padded] {
            let mut warnings = Warnings::new();
            assert_eq!(Tim::read(&bytes, &mut warnings).unwrap(), clean);
            assert_eq!(warnings.as_slice().len(), 1);
            assert_eq!(outline_of(&bytes).unwrap().length, bytes.len() as u64);
        }
    }

    #[test]
    fn a_cut_file_fails() {
        assert!(
            (0..TYPED.len()).all(|end| Tim::read(&TYPED[..end], &mut Warnings::new()).is_err())
        );
    }

    #[test]
    fn a_picture_comes_back() {
        let palette = (0..=255).map(|at| vram::color(at * 100, Drawing::Opaque)).collect();
        let picture = Picture::indexed(2, 2, palette, vec![0, 1, 200, 255]).unwrap();
        let tim = Tim::from_picture(&picture).unwrap();
        assert_eq!(tim.image.cells, [0x0100, 0xFFC8]);
        assert_eq!(tim.picture(tim.palettes.as_ref(), Drawing::Opaque).unwrap(), picture);
    }
}
