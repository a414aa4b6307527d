//! The formats that Cartwheel recognises.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// What a file is. Its lower-case name stands in the manifest, and is what `--only` takes.
///
/// Detection and conversion match on it exhaustively. New variants come with new releases, so
/// a match outside Cartwheel needs a wildcard arm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, JsonSchema, Display, EnumString, IntoStaticStr, VariantArray)]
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
    /// A cue sheet, which stands for the disc whose tracks it lists.
    Cue,
    /// A disc image of whole sectors, as in a `.bin` or `.img`.
    RawDisc,
    /// A disc image of 2048-byte sectors.
    Iso,
    /// A compressed disc image.
    Chd,
    /// A CD audio track.
    Cdda,
    /// A PlayStation executable.
    PsExe,
    /// A PlayStation picture with its palettes.
    Tim,
    /// A PlayStation model.
    Tmd,
    /// A compressed still picture.
    Bs,
    /// A PlayStation sample.
    Vag,
    /// A bank of instruments with its samples.
    Vab,
    /// A bank's header.
    Vh,
    /// A bank's samples.
    Vb,
    /// A PlayStation song.
    Seq,
    /// Several PlayStation songs.
    Sep,
    /// Sectors of XA sound.
    Xa,
    /// Sectors of video, with or without sound.
    Str,
    /// Search for Reptar's executable, which holds the game's tables.
    ReptarExecutable,
    /// Search for Reptar's `LEVELnn.BIN`: rooms.
    ReptarLevel,
    /// Search for Reptar's `DBnnLP.BIN`: placed objects.
    ReptarPlacements,
    /// Search for Reptar's `TEMPLATE.BIN`.
    ReptarTemplates,
    /// Search for Reptar's `LEVELnn.COL`.
    ReptarCollision,
    /// Search for Reptar's `DBnnMOD.BIN`.
    ReptarModels,
    /// Search for Reptar's `.CMD` files: one model each.
    ReptarModel,
    /// Search for Reptar's `DBnnHIE.BIN`: skeletons.
    ReptarHierarchies,
    /// Search for Reptar's `DBnnANM.BIN`.
    ReptarAnimations,
    /// Search for Reptar's `DBnnFRM.BIN`.
    ReptarFrames,
    /// Search for Reptar's `DBnnROT.BIN`.
    ReptarRotations,
    /// Search for Reptar's images of VRAM.
    ReptarVram,
    /// Search for Reptar's `TEXPOS.DAT`.
    ReptarSprites,
    /// Search for Reptar's `TEXACTRL.DAT`.
    ReptarSpriteSequences,
    /// Search for Reptar's `PHOUSE.FNT`.
    ReptarFont,
    /// Search for Reptar's hint cards.
    ReptarCard,
    /// Search for Reptar's `SPEECHTB.DAT`.
    ReptarSpeechTable,
    /// Search for Reptar's `.ISF` files: spoken lines.
    ReptarSpeech,
    /// Search for Reptar's cinematic streams.
    ReptarCinematic,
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

    /// Whether it is the image of a disc.
    pub fn is_disc(self) -> bool {
        matches!(self, Self::Cue | Self::RawDisc | Self::Iso | Self::Chd)
    }

    /// Whether it is nothing but the files inside it.
    pub fn is_container(self) -> bool {
        self.is_disc()
            || matches!(self, Self::Folder | Self::Zip | Self::SevenZip | Self::Nds | Self::Narc)
    }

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
