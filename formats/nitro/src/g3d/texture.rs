//! NSBTX files, and the same block inside an NSBMD.

use binrw::{BinRead, BinWrite};
use bitfield_struct::bitfield;
use cartwheel_core::{Error, Reader, Result, Rgb555, Warnings, Writer, limits, narrow};

use super::dictionary;
use crate::container::{self, Arrangement, Container, Tag};
use crate::texel::{TexelFormat, Texels};

const MAGIC: &Tag = b"BTX0";
pub(super) const TAG: Tag = *b"TEX0";
const HEADER_SIZE: usize = 0x3C;
/// Sizes and offsets inside the areas count in eights of bytes.
const UNIT: usize = 8;

#[derive(Debug, Default, BinRead, BinWrite)]
struct Header {
    #[brw(pad_before = 4)]
    texel_units: u16,
    texture_dictionary: u16,
    #[brw(pad_before = 4)]
    texel_offset: u32,
    #[brw(pad_before = 4)]
    block_texel_units: u16,
    block_dictionary: u16,
    #[brw(pad_before = 4)]
    block_texel_offset: u32,
    block_index_offset: u32,
    #[brw(pad_before = 4)]
    palette_units: u16,
    palette_flags: u16,
    palette_dictionary: u16,
    #[brw(pad_before = 2)]
    palette_offset: u32,
}

#[bitfield(u64)]
struct TextureEntry {
    offset_units: u16,
    #[bits(4)]
    __: u8,
    #[bits(3)]
    width_shift: u8,
    #[bits(3)]
    height_shift: u8,
    #[bits(3)]
    format: u8,
    transparent_zero: bool,
    #[bits(2)]
    __: u8,
    #[bits(11)]
    authored_width: u16,
    #[bits(11)]
    authored_height: u16,
    #[bits(9)]
    __: u16,
    is_unpadded: bool,
}

/// Named textures and palettes. Only a model or a flip-book says which go together.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TextureSet {
    /// The textures.
    pub textures: Vec<Texture>,
    /// The palettes.
    pub palettes: Vec<Palette>,
    /// The colours of all the palettes. They have no lengths, and may overlap.
    pub colors: Vec<Rgb555>,
}

/// A named run of a set's colours.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Palette {
    /// Its name.
    pub name: String,
    /// The index of its first colour: a multiple of 4.
    pub start: usize,
}

/// A named texture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Texture {
    /// Its name.
    pub name: String,
    /// How its texels are stored.
    pub format: TexelFormat,
    /// Its width and height: powers of two from 8 to 1024.
    pub size: [u16; 2],
    /// The size of the artist's picture, which fills its top left.
    pub authored_size: [u16; 2],
    /// Whether palette entry 0 is transparent.
    pub transparent_zero: bool,
    /// Its texels.
    pub data: Vec<u8>,
    /// For 4×4 blocks, a word for each.
    pub block_indices: Vec<u8>,
}

impl Texture {
    /// Its texels, ready to decode.
    pub fn texels(&self) -> Texels<'_> {
        Texels {
            format: self.format,
            width: self.size[0].into(),
            height: self.size[1].into(),
            transparent_zero: self.transparent_zero,
            data: &self.data,
            block_indices: &self.block_indices,
        }
    }

    /// The texture of a dictionary entry, or `None` if that has the format "no texture".
    fn read(
        name: &str,
        entry: TextureEntry,
        header: &Header,
        block: &Reader,
    ) -> Result<Option<Self>> {
        let Some(format) = TexelFormat::from_number(entry.format()) else { return Ok(None) };
        let size = [entry.width_shift(), entry.height_shift()].map(|shift| 8_u16 << shift);
        let length = format.texel_bytes(size[0].into(), size[1].into());
        let offset = usize::from(entry.offset_units()) * UNIT;
        let bytes = |area: u32, offset: usize, length, what| {
            Ok::<_, Error>(
                block.at(area as usize, what)?.at(offset, what)?.bytes(length, what)?.to_vec(),
            )
        };
        let (data, block_indices) = if format == TexelFormat::Blocks4x4 {
            let data = bytes(header.block_texel_offset, offset, length, "its texel data")?;
            (data, bytes(header.block_index_offset, offset / 2, length / 2, "its index data")?)
        } else {
            (bytes(header.texel_offset, offset, length, "its texel data")?, Vec::new())
        };
        let authored = [entry.authored_width(), entry.authored_height()];
        let is_plausible = (0..2).all(|axis| (1..=size[axis]).contains(&authored[axis]));
        Ok(Some(Self {
            name: name.to_owned(),
            format,
            size,
            authored_size: if is_plausible { authored } else { size },
            transparent_zero: entry.transparent_zero(),
            data,
            block_indices,
        }))
    }

    fn entry(&self, offset: usize) -> Result<[u8; 8]> {
        let [width, height] = self.size.map(usize::from);
        let is_legal = |axis: usize| {
            let side = self.size[axis];
            side.is_power_of_two() && (8.max(self.authored_size[axis])..=1024).contains(&side)
        };
        let index_bytes =
            if self.format == TexelFormat::Blocks4x4 { width * height / 8 } else { 0 };
        let lengths = [self.format.texel_bytes(width, height), index_bytes];
        if !(0..2).all(is_legal) || [self.data.len(), self.block_indices.len()] != lengths {
            let message =
                format!("texture {:?} has an illegal size, or data of another", self.name);
            return Err(Error::invalid_value(message));
        }
        let entry = TextureEntry::new()
            .with_offset_units(narrow(offset / UNIT, "a texture's offset")?)
            .with_width_shift(width.ilog2() as u8 - 3)
            .with_height_shift(height.ilog2() as u8 - 3)
            .with_format(self.format.number())
            .with_transparent_zero(self.transparent_zero)
            .with_authored_width(self.authored_size[0])
            .with_authored_height(self.authored_size[1])
            .with_is_unpadded(self.authored_size == self.size);
        Ok(entry.into_bits().to_le_bytes())
    }
}

impl TextureSet {
    /// Reads an NSBTX file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = Container::read(bytes, MAGIC, Arrangement::OffsetTable, warnings)?;
        Self::read_block(file.require(&TAG)?.from_tag, warnings)
    }

    /// Writes an NSBTX file.
    pub fn write(&self) -> Result<Vec<u8>> {
        container::write(MAGIC, 1, Arrangement::OffsetTable, &[(TAG, self.write_body()?)])
    }

    /// The texture with this name.
    pub fn texture(&self, name: &str) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.name == name)
    }

    /// The palette with this name.
    pub fn palette(&self, name: &str) -> Option<&Palette> {
        self.palettes.iter().find(|palette| palette.name == name)
    }

    /// Adds a palette with colours of its own.
    pub fn add_palette(&mut self, name: impl Into<String>, colors: &[Rgb555]) {
        // The hardware finds most palettes at multiples of 16 bytes.
        self.colors.resize(self.colors.len().next_multiple_of(8), Rgb555::BLACK);
        self.palettes.push(Palette { name: name.into(), start: self.colors.len() });
        self.colors.extend_from_slice(colors);
    }

    /// Every colour that a texture can reach through `palette`.
    pub fn reachable_colors(&self, palette: &Palette) -> &[Rgb555] {
        self.colors.get(palette.start..).unwrap_or_default()
    }

    /// The colours from `palette`'s start to the next palette's.
    pub fn own_colors(&self, palette: &Palette) -> &[Rgb555] {
        let starts = self.palettes.iter().map(|other| other.start);
        let next = starts.filter(|&start| start > palette.start).min();
        let colors = self.reachable_colors(palette);
        next.and_then(|next| colors.get(..next - palette.start)).unwrap_or(colors)
    }

    pub(super) fn read_block(block: Reader, warnings: &mut Warnings) -> Result<Self> {
        let header: Header = block.at(8, "the texture header")?.read("the texture header")?;
        let mut set = Self::default();
        let mut texels = 0;
        dictionary::read(
            &block,
            header.texture_dictionary.into(),
            "texture",
            |name, mut entry| {
                let entry = TextureEntry::from_bits(entry.read("its entry")?);
                texels += 64 << (entry.width_shift() + entry.height_shift());
                limits::check(texels, limits::PIXELS, "texels")?;
                match Texture::read(&name, entry, &header, &block)? {
                    Some(texture) => set.textures.push(texture),
                    None => warnings.push(format!("texture {name:?} has the format \"none\"")),
                }
                Ok(())
            },
        )?;
        // Some tools write 0 for a dictionary that they leave out.
        if header.palette_dictionary != 0 {
            let offset = header.palette_dictionary.into();
            set.palettes = dictionary::read(&block, offset, "palette", |name, mut entry| {
                Ok(Palette { name, start: entry.size16("its offset")? * UNIT / 2 })
            })?;
        }
        if !set.palettes.is_empty() {
            let area = block.at(header.palette_offset as usize, "the palette data")?;
            let stated = usize::from(header.palette_units) * UNIT;
            if stated > area.remaining() {
                warnings.push(format!("its palettes claim {stated} bytes, more than it has"));
            }
            let words = area.rest()[..stated.min(area.remaining())].as_chunks().0.iter();
            set.colors = words.map(|&word| Rgb555::from_bits(u16::from_le_bytes(word))).collect();
        }
        Ok(set)
    }

    /// The block after its tag and size.
    pub(super) fn write_body(&self) -> Result<Vec<u8>> {
        let (mut plain, mut blocks, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        let mut textures = Vec::new();
        for texture in &self.textures {
            let is_blocks = texture.format == TexelFormat::Blocks4x4;
            let area = if is_blocks { &mut blocks } else { &mut plain };
            textures.push((texture.name.as_str(), texture.entry(area.len())?));
            area.extend_from_slice(&texture.data);
            indices.extend_from_slice(&texture.block_indices);
        }
        let palettes = self.palettes.iter().map(|palette| {
            let units: u16 = narrow(2 * palette.start / UNIT, "a palette's offset")?;
            Ok((palette.name.as_str(), u32::from(units).to_le_bytes()))
        });
        let palettes = palettes.collect::<Result<Vec<_>>>()?;
        let mut colors = Writer::new();
        colors.put(&self.colors).align(UNIT, 0);

        // Offsets count from the tag, which is cut off at the end.
        let mut out = Writer::new();
        out.zeros(HEADER_SIZE);
        dictionary::write(&mut out, &textures)?;
        let palette_dictionary = out.position() as u16;
        dictionary::write(&mut out, &palettes)?;
        let mut append = |area: &[u8]| (out.bytes(area).position() - area.len()) as u32;
        let header = Header {
            texel_units: narrow(plain.len() / UNIT, "the texels' size")?,
            texture_dictionary: HEADER_SIZE as u16,
            texel_offset: append(&plain),
            block_texel_units: narrow(blocks.len() / UNIT, "the 4×4 texels' size")?,
            block_dictionary: HEADER_SIZE as u16,
            block_texel_offset: append(&blocks),
            block_index_offset: append(&indices),
            palette_units: narrow(colors.position() / UNIT, "the palettes' size")?,
            palette_flags: 0,
            palette_dictionary,
            palette_offset: append(colors.as_slice()),
        };
        out.put_at(8, header);
        Ok(out.as_slice()[8..].to_vec())
    }
}
