//! Writes a file again from what was read of it, so that a field that is skipped shows.

use cartwheel_core::{Result, Warnings};
use cartwheel_library::{Document, Format, from_json, to_json};
use cartwheel_mkds::{kcl, nkm, tables};
use cartwheel_nitro::g3d::animation::{self, AnimationFile};
use cartwheel_nitro::{banner, bmg, font, g2d, g3d, spa};
use cartwheel_psx::{seq, tim};
use cartwheel_reptar::{
    collision, hierarchy, level, model, placement, speech, sprites, template, text,
};
use serde_json::Value;

use crate::difference::describe;
use crate::{Finding, Stage, Verdict};

/// Whether a file came back to the same bytes, and what is to be said of it.
pub(crate) type Rewrite = (bool, Option<Finding>);

type Rewriter = fn(&[u8]) -> Result<Rewrite>;

/// The way to write a format back, if it has one.
pub(crate) fn of(format: Format) -> Option<Rewriter> {
    macro_rules! exact {
        ($type:ty) => {
            Some(|bytes| exact(bytes, <$type>::read, <$type>::write))
        };
    }
    macro_rules! alike {
        ($type:ty) => {
            Some(|bytes| alike(bytes, <$type>::read, <$type>::write))
        };
    }
    match format {
        Format::Spa => exact!(spa::Spa),
        Format::Bmg => exact!(bmg::Bmg),
        Format::Kcl => exact!(kcl::Kcl),
        Format::Nkm => exact!(nkm::Nkm),
        Format::KartPhysics => exact!(tables::KartPhysicsTable),
        Format::CharacterPhysics => exact!(tables::CharacterPhysicsTable),
        Format::KartOffsets => exact!(tables::KartOffsetsTable),
        Format::CpuParams => exact!(tables::CpuParamsTable),
        Format::ObjectTable => exact!(tables::ObjectTable),
        Format::ReptarPlacements => exact!(placement::Placements),

        Format::Bnr => alike!(banner::Banner),
        Format::Nsbmd => alike!(g3d::ModelFile),
        Format::Nsbtx => alike!(g3d::TextureSet),
        Format::Nsbca => alike!(AnimationFile<animation::JointClip>),
        Format::Nsbta => alike!(AnimationFile<animation::TextureMatrixClip>),
        Format::Nsbtp => alike!(AnimationFile<animation::FlipBookClip>),
        Format::Nsbma => alike!(AnimationFile<animation::ColorClip>),
        Format::Nsbva => alike!(AnimationFile<animation::VisibilityClip>),
        Format::Ncgr => alike!(g2d::Tiles),
        Format::Nclr => alike!(g2d::Palette),
        Format::Nscr => alike!(g2d::Screen),
        Format::Ncer => alike!(g2d::Cells),
        Format::Nanr => alike!(g2d::Animations),
        Format::Nftr => alike!(font::Font),
        Format::Tim => alike!(tim::Tim),
        Format::Seq => alike!(seq::Song),
        Format::ReptarLevel => alike!(level::Level),
        Format::ReptarTemplates => alike!(template::Templates),
        Format::ReptarCollision => alike!(collision::Collision),
        Format::ReptarModels => alike!(model::Models),
        Format::ReptarModel => alike!(model::Model),
        Format::ReptarHierarchies => alike!(hierarchy::Hierarchies),
        Format::ReptarSprites => alike!(sprites::Sprites),
        Format::ReptarSpriteSequences => alike!(sprites::SpriteSequences),
        Format::ReptarCard => alike!(text::Card),
        Format::ReptarSpeechTable => alike!(speech::SpeechTable),

        // Containers and compression, whose writers choose their own layout.
        Format::Unknown | Format::Folder | Format::Zip | Format::SevenZip | Format::Nds | Format::Narc
        | Format::Lz10 | Format::Lz11 | Format::Huffman | Format::Rle | Format::Blz
        | Format::Cue | Format::RawDisc | Format::Iso | Format::Chd
        // Sound and video, whose encoders lose some of what they are given.
        | Format::Swav | Format::Swar | Format::Strm | Format::Cdda | Format::Bs | Format::Vag | Format::Vab
        | Format::Vh | Format::Vb | Format::Xa | Format::Str | Format::ReptarSpeech | Format::ReptarCinematic
        // Formats with no writer of a whole file.
        | Format::Sdat | Format::Sbnk | Format::Sseq | Format::Ssar | Format::Sep | Format::PsExe | Format::Tmd
        | Format::ReptarExecutable | Format::ReptarAnimations | Format::ReptarFrames | Format::ReptarRotations
        | Format::ReptarVram | Format::ReptarFont => None,
    }
}

fn finding(verdict: Verdict, message: String) -> Option<Finding> {
    Some(Finding::new(Stage::WriteBack, verdict, message))
}

/// For a format whose JSON is lossless: the file must come back through that, byte for byte.
fn exact<T: Document + PartialEq>(
    bytes: &[u8],
    read: fn(&[u8], &mut Warnings) -> Result<T>,
    write: fn(&T) -> Result<Vec<u8>>,
) -> Result<Rewrite> {
    let value = read(bytes, &mut Warnings::new())?;
    let text = to_json(&value);
    let again = from_json::<T>(&text, "its JSON".as_ref()).ok().filter(|again| *again == value);
    let Some(again) = again else {
        return Ok((
            false,
            finding(Verdict::Failed, "its JSON reads back to another value".into()),
        ));
    };
    let written = write(&again)?;
    if let Some(what) = describe(bytes, &written) {
        return Ok((false, finding(Verdict::Failed, what)));
    }
    // Corrections would make any file come back, and so hide a field that has no name.
    let mut document: Value = serde_json::from_slice(&text).unwrap_or_default();
    let has_corrections = document
        .get_mut("layout")
        .and_then(Value::as_object_mut)
        .and_then(|it| it.remove("corrections"))
        .is_some();
    let plain = has_corrections
        .then(|| from_json::<T>(document.to_string().as_bytes(), "its JSON".as_ref()).ok())
        .flatten();
    let unexplained = plain.map(|plain| write(&plain)).transpose()?.and_then(|plain| {
        let what = describe(bytes, &plain)?;
        finding(
            Verdict::Warned,
            format!("it comes back only with `layout.corrections`; without them, {what}"),
        )
    });
    Ok((true, unexplained))
}

/// For a format whose writer lays a file out in its own way: it must at least hold the same values.
fn alike<T: PartialEq>(
    bytes: &[u8],
    read: fn(&[u8], &mut Warnings) -> Result<T>,
    write: fn(&T) -> Result<Vec<u8>>,
) -> Result<Rewrite> {
    let value = read(bytes, &mut Warnings::new())?;
    let written = match write(&value) {
        Ok(written) => written,
        Err(error) => {
            return Ok((
                false,
                finding(Verdict::Warned, format!("the writer cannot hold it: {}", error.message())),
            ));
        }
    };
    let Some(what) = describe(bytes, &written) else { return Ok((true, None)) };
    Ok(match read(&written, &mut Warnings::new()) {
        Ok(again) if again == value => {
            (false, finding(Verdict::Warned, format!("{what}; every value that is read is kept")))
        }
        Ok(_) => (
            false,
            finding(
                Verdict::Warned,
                format!("{what}; the writer regroups or leaves out some values"),
            ),
        ),
        Err(error) => {
            (false, finding(Verdict::Failed, format!("{what}; it cannot be read: {error}")))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_that_drops_a_field_is_caught() {
        let mut map = nkm::Nkm::default();
        map.stage.laps = 5;
        let file = map.write().unwrap();
        assert_eq!(exact(&file, nkm::Nkm::read, nkm::Nkm::write), Ok((true, None)));
        let forgetful =
            |map: &nkm::Nkm| nkm::Nkm { stage: nkm::Stage::default(), ..map.clone() }.write();
        let (is_exact, found) = exact(&file, nkm::Nkm::read, forgetful).unwrap();
        assert!(
            !is_exact
                && found.is_some_and(|it| it.verdict == Verdict::Failed
                    && it.message.starts_with("the byte at offset 0x"))
        );
        let (_, found) =
            alike(&file, nkm::Nkm::read, |map| Ok(map.write()?[..80].to_vec())).unwrap();
        assert!(found.is_some_and(
            |it| it.verdict == Verdict::Failed && it.message.contains("cannot be read")
        ));
    }
}
