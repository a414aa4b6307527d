//! The texture records.

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::{Junk, is_default};
use cartwheel_core::fields::Bits;
use cartwheel_core::{
    Error, HexBytes, Reader, Result, Rgb555, Writer, named_values, narrow, packed_fields,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::texel::TexelFormat;

const HEADER_BYTES: usize = 32;
const SIDES: [usize; 8] = [8, 16, 32, 64, 128, 256, 512, 1024];
const COLOR_SPARE_BIT: u16 = 1 << 15;

/// A texture, exactly as it is stored.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Texture {
    /// Its PNG, relative to this document.
    #[serde(skip_serializing_if = "is_default")]
    pub image: Option<String>,
    /// How the texels are stored.
    pub format: TextureFormat,
    /// A power of two from 8 to 1024.
    pub width: usize,
    /// A power of two from 8 to 1024.
    pub height: usize,
    /// It repeats in S and in T. Otherwise the edge is extended.
    pub repeat: [bool; 2],
    /// Every second repeat is mirrored, in S and in T.
    pub flip: [bool; 2],
    /// Entry 0 is transparent. Only the three plain paletted formats heed it.
    pub transparent_zero: bool,
    /// The earlier texture whose texels it shows, under its own format and palette.
    #[serde(skip_serializing_if = "is_default")]
    pub shared_source: Option<u8>,
    /// The colours.
    pub palette: Vec<Rgb555>,
    /// In rows from the top, with the leftmost in a byte's low bits.
    pub texels: HexBytes,
    /// For `blocks_4x4`, a word for each block.
    #[serde(skip_serializing_if = "is_default")]
    pub block_indices: HexBytes,
    /// What only an exact rewrite needs.
    #[serde(skip_serializing_if = "is_default")]
    pub layout: TextureLayout,
}

/// How the original texture record was laid out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TextureLayout {
    #[serde(skip_serializing_if = "is_default")]
    junk: Junk,
    /// The offset of the absent block indices is 0.
    #[serde(skip_serializing_if = "is_default")]
    no_block_offset: bool,
    /// The palette entries, in rising order, whose bit 15 is set.
    #[serde(skip_serializing_if = "is_default")]
    marked_colors: Vec<usize>,
    /// What ends the record, where that is not zeros up to a multiple of four bytes.
    #[serde(skip_serializing_if = "is_default")]
    slack: Option<HexBytes>,
}

named_values! {
    /// How a particle texture stores its texels.
    TextureFormat(u8, 4 bits) {
        None = 0 "none",
        A3I5 = 1 "a3i5",
        Colors4 = 2 "colors_4",
        Colors16 = 3 "colors_16",
        Colors256 = 4 "colors_256",
        Blocks4x4 = 5 "blocks_4x4",
        A5I3 = 6 "a5i3",
        Direct = 7 "direct",
    }
}

impl TextureFormat {
    /// The hardware's format, if it is one.
    pub(crate) fn texel_format(self) -> Option<TexelFormat> {
        TexelFormat::from_number(self.number() as u8)
    }
}

packed_fields! {
    Parameters(u32) {
        format: TextureFormat = 0,
        width: Bits<4> = 4,
        height: Bits<4> = 8,
        repeat_s: bool = 12,
        repeat_t: bool = 13,
        flip_s: bool = 14,
        flip_t: bool = 15,
        transparent_zero: bool = 16,
        is_shared: bool = 17,
        shared_source: Bits<8> = 18,
    }
}

#[derive(BinRead, BinWrite)]
struct Header {
    /// The library does not check it, so another value is junk.
    #[br(map = |_: [u8; 4]| *b" TPS")]
    magic: [u8; 4],
    parameters: Parameters,
    texel_bytes: u32,
    palette: Span,
    block_indices: Span,
    record_bytes: u32,
}

#[derive(Clone, Copy, BinRead, BinWrite)]
struct Span {
    offset: u32,
    length: u32,
}

impl Span {
    fn bytes<'a>(self, record: Reader<'a>, what: &str) -> Result<&'a [u8]> {
        match self.length {
            0 => Ok(&[]),
            length => record.at(self.offset as usize, what)?.bytes(length as usize, what),
        }
    }

    fn append(record: &mut Writer, bytes: &[u8]) -> Result<Self> {
        let offset = narrow(record.position(), "an offset")?;
        record.bytes(bytes);
        Ok(Self { offset, length: narrow(bytes.len(), "a length")? })
    }
}

impl Texture {
    pub(super) fn read(file: &mut Reader) -> Result<Self> {
        let start = *file;
        let (header, junk) = Junk::read::<Header>(&mut { start }, "the header")?;
        let (parameters, length) = (header.parameters, header.record_bytes as usize);
        if length < HEADER_BYTES {
            return Err(
                start.malformed(format!("a record of {length} bytes cannot hold its header"))
            );
        }
        let record = file.take(length, "the record")?;
        let side = |shift: Bits<4>| {
            let shift = usize::from(shift.get());
            let error = || start.malformed(format!("a side of {} texels is over 1024", 8 << shift));
            SIDES.get(shift).copied().ok_or_else(error)
        };
        let texels = Span { offset: HEADER_BYTES as u32, length: header.texel_bytes };
        let texels = texels.bytes(record, "the texel data")?;
        let palette = header.palette.bytes(record, "the palette")?.as_chunks().0;
        let colors = palette.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let block_indices = match parameters.format {
            TextureFormat::Blocks4x4 => header.block_indices.bytes(record, "the block index")?,
            _ => &[],
        };
        let used = HEADER_BYTES + texels.len() + 2 * palette.len() + block_indices.len();
        let slack = record.rest().get(used..).unwrap_or_default();
        let is_padding = slack == &[0; 3][..used.next_multiple_of(4) - used];
        let marked = colors.clone().enumerate().filter(|(_, color)| color & COLOR_SPARE_BIT != 0);
        Ok(Self {
            image: None,
            format: parameters.format,
            width: side(parameters.width)?,
            height: side(parameters.height)?,
            repeat: [parameters.repeat_s, parameters.repeat_t],
            flip: [parameters.flip_s, parameters.flip_t],
            transparent_zero: parameters.transparent_zero,
            shared_source: parameters.is_shared.then_some(parameters.shared_source.get() as u8),
            palette: colors.map(Rgb555::from_bits).collect(),
            texels: texels.into(),
            block_indices: block_indices.into(),
            layout: TextureLayout {
                junk,
                no_block_offset: header.block_indices.offset == 0,
                marked_colors: marked.map(|(entry, _)| entry).collect(),
                slack: (!is_padding).then(|| slack.into()),
            },
        })
    }

    pub(super) fn write(&self, is_last: bool) -> Result<Vec<u8>> {
        let layout = &self.layout;
        let shift = |side: usize, field: &str| {
            let shift = SIDES.iter().position(|&known| known == side);
            let error = || format!("{field} is {side}, but must be a power of two from 8 to 1024");
            shift.map(|shift| Bits::new(shift as u16)).ok_or_else(|| Error::invalid_value(error()))
        };
        let colors = self.palette.iter().enumerate().flat_map(|(entry, color)| {
            let is_marked = layout.marked_colors.binary_search(&entry).is_ok();
            (color.into_bits() | if is_marked { COLOR_SPARE_BIT } else { 0 }).to_le_bytes()
        });
        let mut record = Writer::new();
        let texels = Span::append(record.zeros(HEADER_BYTES), &self.texels)?;
        let palette = Span::append(&mut record, &colors.collect::<Vec<_>>())?;
        let mut block_indices = Span::append(&mut record, &self.block_indices)?;
        if layout.no_block_offset && block_indices.length == 0 {
            block_indices.offset = 0;
        }
        // The console reads the next record by words.
        record.bytes(layout.slack.as_deref().unwrap_or_default());
        if !is_last || layout.slack.is_none() {
            record.align(4, 0);
        }
        let header = Header {
            magic: *b" TPS",
            parameters: Parameters {
                format: self.format,
                width: shift(self.width, "width")?,
                height: shift(self.height, "height")?,
                repeat_s: self.repeat[0],
                repeat_t: self.repeat[1],
                flip_s: self.flip[0],
                flip_t: self.flip[1],
                transparent_zero: self.transparent_zero,
                is_shared: self.shared_source.is_some(),
                shared_source: Bits::new(self.shared_source.unwrap_or(0).into()),
            },
            texel_bytes: texels.length,
            palette,
            block_indices,
            record_bytes: narrow(record.position(), "the record's length")?,
        };
        record.put_at(0, layout.junk.write(&header));
        Ok(record.finish())
    }
}
