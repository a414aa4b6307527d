//! The five kinds of animation as one type.

use cartwheel_core::Result;
use cartwheel_library::{Format, PairingRule};
use cartwheel_nitro::g3d::animation::{
    AnimationFile, Clip, ClipKeys, ColorClip, ColorTracks, FlipBook, FlipBookClip, JointClip,
    TextureMatrixClip, TextureMatrixTracks, VisibilityClip,
};

use super::Look;
use crate::catalog::{Catalog, File};

#[derive(Debug, Clone)]
pub(super) enum AnyKeys {
    Joints(JointClip),
    TextureMatrix(TextureMatrixClip),
    FlipBook(FlipBookClip),
    Color(ColorClip),
    Visibility(VisibilityClip),
}

pub(super) type AnyClip = Clip<AnyKeys>;

impl AnyKeys {
    pub(super) fn format(&self) -> Format {
        match self {
            Self::Joints(_) => Format::Nsbca,
            Self::TextureMatrix(_) => Format::Nsbta,
            Self::FlipBook(_) => Format::Nsbtp,
            Self::Color(_) => Format::Nsbma,
            Self::Visibility(_) => Format::Nsbva,
        }
    }

    pub(super) fn matrix_of(&self, material: &str) -> Option<&TextureMatrixTracks> {
        let Self::TextureMatrix(clip) = self else { return None };
        clip.materials.iter().find(|tracks| tracks.material == material)
    }

    pub(super) fn colors_of(&self, material: &str) -> Option<&ColorTracks> {
        let Self::Color(clip) = self else { return None };
        clip.materials.iter().find(|tracks| tracks.material == material)
    }

    pub(super) fn flip_book_of(&self, material: &str) -> Option<&FlipBook> {
        let Self::FlipBook(clip) = self else { return None };
        clip.materials.iter().find(|book| book.material == material && !book.keys.is_empty())
    }

    pub(super) fn visibility_of(&self, node: usize) -> Option<&[bool]> {
        let Self::Visibility(clip) = self else { return None };
        clip.nodes.get(node).map(Vec::as_slice)
    }
}

/// The clips in a file, or `None` if it is no animation file.
pub(super) fn read(file: &File) -> Option<Result<Vec<AnyClip>>> {
    fn of_kind<T: ClipKeys>(file: &File, wrap: fn(T) -> AnyKeys) -> Result<Vec<AnyClip>> {
        let clips = file.parse(AnimationFile::<T>::read)?.clips.into_iter();
        Ok(clips
            .map(|Clip { name, frames, keys }| Clip { name, frames, keys: wrap(keys) })
            .collect())
    }

    Some(match file.format() {
        Format::Nsbca => of_kind(file, AnyKeys::Joints),
        Format::Nsbta => of_kind(file, AnyKeys::TextureMatrix),
        Format::Nsbtp => of_kind(file, AnyKeys::FlipBook),
        Format::Nsbma => of_kind(file, AnyKeys::Color),
        Format::Nsbva => of_kind(file, AnyKeys::Visibility),
        _ => return None,
    })
}

/// The clips that `look` names, in its order.
pub(super) fn load(catalog: &Catalog, look: Look) -> Result<Vec<AnyClip>> {
    let mut clips = Vec::new();
    for choices in look.clips.chunk_by(|a, b| a.file == b.file) {
        let file = catalog.get(choices[0].file);
        let all = read(file).transpose()?.unwrap_or_default();
        clips.extend(choices.iter().filter_map(|choice| {
            let clip = all.get(choice.index)?;
            Some(Clip { name: label(file, &clip.name, choice.rule), ..clip.clone() })
        }));
    }
    if let Some(frame) = look.skin_frame {
        clips.iter_mut().for_each(|clip| hold_flip_books(clip, frame));
    }
    Ok(clips)
}

/// Fan tools call every clip `anim`, so a file's name is added where it says something more.
fn label(file: &File, name: &str, rule: PairingRule) -> String {
    let (stem, lower) = (&file.stem, name.to_lowercase());
    let is_the_models = matches!(rule, PairingRule::SameName | PairingRule::Twin);
    let adds_nothing = is_the_models || stem.contains(&lower) || lower.contains(stem);
    if name.is_empty() {
        file.base_name()
    } else if adds_nothing || !stem.starts_with(char::is_alphabetic) {
        name.to_owned()
    } else {
        format!("{} ({name})", file.base_name())
    }
}

fn hold_flip_books(clip: &mut AnyClip, frame: u16) {
    let AnyKeys::FlipBook(keys) = &mut clip.keys else { return };
    for book in &mut keys.materials {
        book.keys = book.keys.get(book.key_at(frame.into())).cloned().into_iter().collect();
    }
}
