//! The kinds of JSON document, and their schemas.

use std::path::Path;

use cartwheel_nitro::g3d::animation::{self, AnimationFile};
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::json::{LoadError, from_json, open, schema_of, to_json};

/// A type that stands alone as a JSON file, under the fields `kind` and `format_version`.
pub trait Document: Serialize + DeserializeOwned + JsonSchema {
    /// The value of `kind`, and the name of the schema.
    const KIND: &'static str;
    /// The newest `format_version`, which is the one written.
    const VERSION: u32;
}

macro_rules! documents {
    ($($kind:literal version $version:literal: $type:ty,)*) => {
        $(impl Document for $type {
            const KIND: &'static str = $kind;
            const VERSION: u32 = $version;
        })*

        /// Every kind of document with its JSON Schema.
        pub fn schemas() -> Vec<(&'static str, Schema)> {
            vec![$(($kind, schema_of::<$type>())),*]
        }

        /// Reads a document of any kind. Gives its kind, and its text as Cartwheel writes it.
        pub fn reformat(bytes: &[u8], file: &Path) -> Result<(&'static str, Vec<u8>), LoadError> {
            match &*open(bytes, file)?.1.kind {
                $($kind => Ok(($kind, to_json(&from_json::<$type>(bytes, file)?))),)*
                other => Err(LoadError::Invalid {
                    file: file.to_owned(),
                    message: format!("this release knows no document of the kind {other:?}"),
                }),
            }
        }
    };
}

documents! {
    "banner" version 1: crate::art::BannerDocument,
    "nanr" version 1: crate::art::CellAnimationsDocument,
    "ncer" version 1: crate::art::CellsDocument,
    "nclr" version 1: cartwheel_nitro::g2d::Palette,
    "nftr" version 1: crate::art::FontDocument,
    "nscr" version 1: crate::art::ScreenDocument,
    "sbnk" version 1: cartwheel_nitro::sound::Bank,
    "sdat" version 1: crate::sound::SoundArchiveDocument,
    "ssar" version 1: crate::sound::SequenceArchiveDocument,
    "swar" version 1: crate::sound::WaveArchiveDocument,
    "course" version 1: crate::course::CourseDocument,
    "courses" version 1: crate::course::CourseList,
    "sprite_sheet" version 1: crate::sprite_sheet::SpriteSheet,
    "textures" version 1: crate::textures::TextureList,
    "nsbca" version 1: AnimationFile<animation::JointClip>,
    "nsbta" version 1: AnimationFile<animation::TextureMatrixClip>,
    "nsbtp" version 1: AnimationFile<animation::FlipBookClip>,
    "nsbma" version 1: AnimationFile<animation::ColorClip>,
    "nsbva" version 1: AnimationFile<animation::VisibilityClip>,
    "executable" version 1: crate::disc::ExecutableDocument,
    "tim" version 1: crate::psx::TimDocument,
    "vab" version 1: crate::psx::VabDocument,
    "sep" version 1: crate::psx::SepDocument,
    "stream" version 1: crate::psx::StreamDocument,
    "reptar_card" version 1: crate::reptar_data::CardDocument,
    "reptar_cards" version 1: crate::reptar_data::CardsDocument,
    "reptar_cinematic" version 1: crate::reptar_data::CinematicDocument,
    "reptar_cinematics" version 1: crate::reptar_data::CinematicsDocument,
    "reptar_faces" version 1: crate::reptar_data::FacesDocument,
    "reptar_files" version 1: crate::reptar_data::FileTableDocument,
    "reptar_fonts" version 1: crate::reptar_data::FontsDocument,
    "reptar_levels" version 1: crate::reptar_data::LevelsDocument,
    "reptar_maths" version 1: cartwheel_reptar::tables::Maths,
    "reptar_movies" version 1: crate::reptar_data::MoviesDocument,
    "reptar_sound" version 1: crate::reptar_data::SoundDocument,
    "reptar_speech" version 1: crate::reptar_data::SpeechDocument,
    "reptar_speech_lists" version 1: cartwheel_reptar::tables::SpeechLists,
    "reptar_strings" version 1: cartwheel_reptar::text::Strings,
    "reptar_level" version 1: crate::level::LevelDocument,
    "reptar_rooms" version 1: cartwheel_reptar::level::Level,
    "reptar_placements" version 1: cartwheel_reptar::placement::Placements,
    "reptar_templates" version 1: cartwheel_reptar::template::Templates,
    "reptar_collision" version 1: cartwheel_reptar::collision::Collision,
    "reptar_models" version 1: crate::level::ModelList,
    "reptar_hierarchies" version 1: cartwheel_reptar::hierarchy::Hierarchies,
    "reptar_animations" version 1: cartwheel_reptar::animation::Animations,
    "reptar_states" version 1: cartwheel_reptar::states::StateTables,
    "reptar_sprites" version 1: crate::level::SpriteList,
    "reptar_sprite_sequences" version 1: cartwheel_reptar::sprites::SpriteSequences,
    "replay" version 1: crate::replay::Replay,
    "baseline" version 1: crate::baseline::Baseline,
    "manifest" version 1: crate::Manifest,
    "spa" version 1: cartwheel_nitro::spa::Spa,
    "bmg" version 1: cartwheel_nitro::bmg::Bmg,
    "kcl" version 1: cartwheel_mkds::kcl::Kcl,
    "nkm" version 1: cartwheel_mkds::nkm::Nkm,
    "kart_physics" version 1: cartwheel_mkds::tables::KartPhysicsTable,
    "character_physics" version 1: cartwheel_mkds::tables::CharacterPhysicsTable,
    "kart_offsets" version 1: cartwheel_mkds::tables::KartOffsetsTable,
    "cpu_params" version 1: cartwheel_mkds::tables::CpuParamsTable,
    "object_table" version 1: cartwheel_mkds::tables::ObjectTable,
}
