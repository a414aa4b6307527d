//! The formats that Cartwheel recognises.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// What a file is. Its lower-case name stands in the manifest, and is what `--only` takes.
///
/// Detection and conversion match on it exhaustively. New variants come with new releases, so
/// a match outside Cartwheel needs a wildcard arm.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    /// Nothing that Cartwheel reads.
    Unknown,
    /// A folder, on disk or inside a container.
    Folder,
    /// A zip archive.
    Zip,
    /// A 7z archive.
    #[serde(rename = "7z")]
    #[strum(serialize = "7z")]
    SevenZip,
    /// A Nintendo DS cartridge dump.
    Nds,
    /// A Nitro archive.
    Narc,
    /// LZ compression, method 0x10.
    Lz10,
    /// LZ compression, method 0x11.
    Lz11,
    /// Huffman compression, methods 0x24 and 0x28.
    Huffman,
    /// Run-length compression, method 0x30.
    Rle,
    /// The backward LZ compression of a cartridge's programs.
    Blz,
    /// A cartridge's icon and titles.
    Bnr,
    /// Models, with or without textures.
    Nsbmd,
    /// Textures and palettes.
    Nsbtx,
    /// Joint animations.
    Nsbca,
    /// Texture-matrix animations.
    Nsbta,
    /// Flip-book animations.
    Nsbtp,
    /// Material colour animations.
    Nsbma,
    /// Visibility animations.
    Nsbva,
    /// A particle archive.
    Spa,
    /// Tiles.
    Ncgr,
    /// A palette for tiles.
    Nclr,
    /// A screen of tiles.
    Nscr,
    /// Sprite cells.
    Ncer,
    /// Sprite animations.
    Nanr,
    /// A font.
    Nftr,
    /// Messages.
    Bmg,
    /// A sound archive.
    Sdat,
    /// One wave.
    Swav,
    /// An archive of waves.
    Swar,
    /// A sound stream.
    Strm,
    /// An instrument bank.
    Sbnk,
    /// One sequence.
    Sseq,
    /// An archive of sequences.
    Ssar,
    /// Mario Kart DS's course collision.
    Kcl,
    /// Mario Kart DS's course map.
    Nkm,
    /// Mario Kart DS's `kartphysicalparam.bin`.
    KartPhysics,
    /// Mario Kart DS's `charphysicalparam.bin`.
    CharacterPhysics,
    /// Mario Kart DS's `kartoffsetdata.bin`.
    KartOffsets,
    /// Mario Kart DS's `kartAIparam.bin`.
    CpuParams,
    /// Mario Kart DS's `grpconf.tbl`.
    ObjectTable,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name in the manifest.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_and_the_command_line_use_the_same_names() {
        for &format in Format::ALL {
            assert_eq!(serde_json::to_value(format).unwrap(), format.name());
            assert_eq!(format.name().to_uppercase().parse(), Ok(format));
        }
    }
}
