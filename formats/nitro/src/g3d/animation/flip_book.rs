//! NSBTP: the textures and palettes that materials show in turn. All are found by name.

use cartwheel_core::{Error, Fx16, Reader, Result, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Layout, write_by_material};
use crate::g3d::budget::Budget;
use crate::g3d::dictionary::{self, read_name, stored_name};

/// The keys of an NSBTP clip.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlipBookClip {
    /// The materials that it drives.
    pub materials: Vec<FlipBook>,
}

/// What one material shows through a clip.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlipBook {
    /// The material's name.
    pub material: String,
    /// Its keys, by rising frame. Each holds until the next.
    pub keys: Vec<FlipBookKey>,
}

/// A change of texture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlipBookKey {
    /// The frame from which it shows.
    pub frame: u16,
    /// The texture's name.
    pub texture: String,
    /// The palette's name. With none, the material's own stays.
    pub palette: Option<String>,
}

const NO_PALETTE: u8 = 0xFF;
const HAS_NO_PALETTES: u16 = 1;

impl FlipBook {
    /// The index of the key that shows at a frame. The first also shows before its time.
    pub fn key_at(&self, frame: usize) -> usize {
        self.keys.partition_point(|key| usize::from(key.frame) <= frame).saturating_sub(1)
    }
}

impl Layout for FlipBookClip {
    const TAGS: [&'static [u8; 4]; 3] = [b"BTP0", b"PAT0", b"M\0PT"];

    fn read(mut clip: Reader, _: u16, budget: &mut Budget) -> Result<Self> {
        let [texture_count, palette_count] = clip.array("its name counts")?;
        let mut names = |count: u8| {
            let offset = clip.size16("the offset of its names")?;
            let mut table = clip.at(offset, "its names")?;
            (0..count).map(|_| read_name(&mut table)).collect::<Result<Vec<_>>>()
        };
        let (textures, palettes) = (names(texture_count)?, names(palette_count)?);
        let materials = dictionary::read(&clip, 12, "material", |material, mut entry| {
            let [count, flags, _, offset]: [u16; 4] = entry.read("its entry")?;
            // A key holds two names, and so weighs far more than a sample.
            budget.spend(16 * usize::from(count))?;
            let mut table = clip.at(offset.into(), "its keys")?;
            let keys = (0..count).map(|_| {
                let key = table;
                let (frame, texture, palette): (u16, u8, u8) = table.read("a key")?;
                let name = |names: &[String], index: u8, what: &str| {
                    let missing = || format!("a key names {what} {index} of {}", names.len());
                    names.get(usize::from(index)).cloned().ok_or_else(|| key.malformed(missing()))
                };
                let has_palette =
                    palette != NO_PALETTE && flags & HAS_NO_PALETTES == 0 && !palettes.is_empty();
                let palette =
                    has_palette.then(|| name(&palettes, palette, "palette")).transpose()?;
                Ok(FlipBookKey { frame, texture: name(&textures, texture, "texture")?, palette })
            });
            Ok(FlipBook { material, keys: keys.collect::<Result<_>>()? })
        })?;
        Ok(Self { materials })
    }

    fn write(&self, out: &mut Writer, frames: u16) -> Result<()> {
        let header = out.position();
        let (mut textures, mut palettes) = (Vec::new(), Vec::new());
        write_by_material::<_, 8>(out.zeros(6), &self.materials, |book, out| {
            let count: u16 = narrow(book.keys.len(), "the key count")?;
            let keys_per_frame = Fx16::from_f64(f64::from(count) / f64::from(frames.max(1)));
            let mut entry = Writer::new();
            entry.put([count, 0]).put(keys_per_frame);
            entry.put(narrow::<u16>(out.position(), "the keys' offset")?);
            for key in &book.keys {
                let palette = key.palette.as_ref().map(|name| index_of(&mut palettes, name));
                out.put(key.frame).put(index_of(&mut textures, &key.texture)?);
                out.put(palette.transpose()?.unwrap_or(NO_PALETTE));
            }
            Ok((&book.material, entry))
        })?;
        out.put_at(header, [textures.len() as u8, palettes.len() as u8]);
        for (field, names) in [(header + 2, textures), (header + 4, palettes)] {
            out.put_at(field, narrow::<u16>(out.position(), "the names' offset")?);
            for name in names {
                out.bytes(&stored_name(name)?);
            }
        }
        Ok(())
    }
}

/// The index of `name`, which is added if it is new.
fn index_of<'a>(names: &mut Vec<&'a str>, name: &'a str) -> Result<u8> {
    let index = names.iter().position(|&known| known == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    });
    let index = u8::try_from(index).ok().filter(|&index| index != NO_PALETTE);
    index.ok_or_else(|| Error::invalid_value("a clip names more than 255 textures or palettes"))
}
