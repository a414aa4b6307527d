//! NCLR: a palette.

use cartwheel_core::{Picture, Result, Rgb555, Rgba, Warnings, Writer, limits, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Canvas, Depth, PADDING};

const MOST_COLORS: usize = 1 << u16::BITS;
const COLORS_OFFSET: u32 = 16;
const BANKS_OFFSET: u32 = 8;

/// Colours for tiles.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    /// The tiles that it says it is for, which sets the size of a bank. Tiles may disagree.
    pub depth: Depth,
    /// Whether eight-bit tiles choose between banks of 256 colours.
    pub is_extended: bool,
    /// The bank that each stored bank fills, if they are not simply in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub banks: Option<Vec<u16>>,
    /// The stored colours.
    pub colors: Vec<Rgb555>,
}

impl Palette {
    /// A palette of these colours, in order.
    pub fn new(depth: Depth, colors: Vec<Rgb555>) -> Self {
        Self { depth, is_extended: false, banks: None, colors }
    }

    /// A ramp of greys in every bank, for tiles whose palette is not known.
    pub fn grey(depth: Depth) -> Self {
        let steps = depth.colors();
        let level = |number: usize| (number % steps * 31 / (steps - 1)) as u8;
        let colors = (0..256).map(level).map(|level| Rgb555::new(level, level, level));
        Self::new(depth, colors.collect())
    }

    /// Reads an NCLR file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = super::open(bytes, b"RLCN", warnings)?;
        let mut body = file.require(b"TTLP")?.body;
        // The stated size is often wrong, so the colours run to the block's end.
        let [depth, extended, _, offset] = body.read::<[u32; 4]>("the palette's header")?;
        let mut colors = body.at(offset as usize, "the colours")?;
        let count = colors.remaining() / 2;
        limits::check(count, MOST_COLORS, "colours")?;
        let banks = file.find(b"PMCP").map(|block| {
            let mut body = block.body;
            let (count, _, offset): (u16, u16, u32) = body.read("the list of banks")?;
            body.at(offset as usize, "the banks")?.list(count.into(), "a bank's number")
        });
        Ok(Self {
            depth: Depth::from_code(depth).unwrap_or(Depth::Four),
            is_extended: extended != 0,
            banks: banks.transpose()?,
            colors: colors.list(count, "a colour")?,
        })
    }

    /// Writes an NCLR file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut body = Writer::new();
        let size = narrow(2 * self.colors.len(), "the palette's size")?;
        body.put([self.depth.code(), self.is_extended.into(), size, COLORS_OFFSET]);
        body.put(&self.colors);
        let mut blocks = vec![(*b"TTLP", body.finish())];
        if let Some(banks) = &self.banks {
            let mut body = Writer::new();
            body.put([narrow::<u16>(banks.len(), "the bank count")?, PADDING]);
            body.put(BANKS_OFFSET).put(banks);
            blocks.push((*b"PMCP", body.finish()));
        }
        super::write(b"RLCN", &blocks)
    }

    /// The colour that a number on a canvas stands for, if the palette has it.
    pub(crate) fn color(&self, number: u16) -> Option<Rgb555> {
        let (number, bank_size) = (usize::from(number), self.depth.colors());
        let stored_bank = match &self.banks {
            Some(banks) => {
                banks.iter().position(|&bank| usize::from(bank) == number / bank_size)?
            }
            None => number / bank_size,
        };
        self.colors.get(stored_bank * bank_size + number % bank_size).copied()
    }

    /// Paints canvases. They share one palette if 256 colours are enough, and keep their colour
    /// numbers as indices if those are all below 256.
    pub fn paint(&self, canvases: &[Canvas], warnings: &mut Warnings) -> Result<Vec<Picture>> {
        let mut is_used = vec![true];
        for &number in canvases.iter().flat_map(Canvas::numbers) {
            let number = usize::from(number);
            if number >= is_used.len() {
                is_used.resize(number + 1, false);
            }
            is_used[number] = true;
        }
        let used = (0..=u16::MAX).zip(&is_used).filter(|(_, is_used)| **is_used).map(|it| it.0);
        if let Some(number) = used.clone().skip(1).find(|&number| self.color(number).is_none()) {
            warnings.push(format!("the palette has no colour {number}; its first bank stands in"));
        }
        let numbers: Vec<u16> = match is_used.len() {
            count @ ..=256 => (0..count.max(self.colors.len().min(256)) as u16).collect(),
            _ => used.collect(),
        };
        let colors: Vec<Rgba> = numbers.iter().map(|&number| self.rgba(number)).collect();
        let mut slots = vec![0; is_used.len().max(256)];
        numbers.iter().enumerate().for_each(|(slot, &number)| slots[usize::from(number)] = slot);

        let pictures = canvases.iter().map(|canvas| {
            let (width, height) = (canvas.rect().width, canvas.rect().height);
            let slots = canvas.numbers().iter().map(|&number| slots[usize::from(number)]);
            if colors.len() <= 256 {
                Picture::indexed(width, height, colors.clone(), slots.map(|it| it as u8).collect())
            } else {
                Picture::direct(width, height, slots.map(|slot| colors[slot]).collect())
            }
        });
        pictures.collect()
    }

    /// A game may load a short palette into any bank, so the first stands in for a missing one.
    /// A bank beyond colour 255 has 256 colours, whatever depth the palette states.
    fn rgba(&self, number: u16) -> Rgba {
        let bank_size = if number > 255 { Depth::Eight } else { self.depth }.colors();
        let stand_in = || self.colors.get(usize::from(number) % bank_size).copied();
        let color = self.color(number).or_else(stand_in).unwrap_or_default();
        color.with_alpha(if number == 0 { 0 } else { u8::MAX })
    }
}
