//! Hands each file to the converter of its format.

use cartwheel_core::{Result, Warnings};
use cartwheel_library::{Document, Format};
use cartwheel_mkds::nkm::Nkm;
use cartwheel_mkds::tables;
use cartwheel_nitro::bmg::Bmg;
use cartwheel_nitro::g3d::animation::{
    ColorClip, FlipBookClip, JointClip, TextureMatrixClip, VisibilityClip,
};
use cartwheel_reptar::{placement::Placements, sprites::SpriteSequences, template::Templates};

use crate::Options;
use crate::catalog::{Catalog, File};
use crate::models;
use crate::output::Output;
use crate::overrides::Overrides;
use crate::reptar::{data, world};
use crate::{art, psx, sound};

/// What every converter may consult.
pub(crate) struct Context<'a> {
    pub(crate) catalog: &'a Catalog<'a>,
    pub(crate) options: &'a Options,
    pub(crate) plan: models::Plan,
    pub(crate) reptar: crate::reptar::ReptarDiscs<'a>,
    pub(crate) tims: psx::Textures,
    art: art::Partners<'a>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(catalog: &'a Catalog<'a>, options: &'a Options) -> Self {
        let overrides = Overrides::find(catalog, options);
        let plan = models::Plan::new(catalog, options, &overrides);
        Self {
            catalog,
            options,
            reptar: crate::reptar::ReptarDiscs::new(catalog),
            plan,
            tims: psx::Textures::new(overrides.textures),
            art: art::Partners::new(catalog),
        }
    }
}

pub(crate) fn convert_file(context: &Context, file: &File, output: &mut Output) -> Result<()> {
    let outcome = by_format(context, file, output);
    context.reptar.judge(file, outcome, output)
}

fn by_format(context: &Context, file: &File, output: &mut Output) -> Result<()> {
    match file.format() {
        Format::Unknown
        | Format::Folder
        | Format::Zip
        | Format::SevenZip
        | Format::Nds
        | Format::Narc => Ok(()),
        Format::Lz10 | Format::Lz11 | Format::Huffman | Format::Rle | Format::Blz => {
            unpacked(file, output)
        }

        Format::Nsbmd => models::convert_models(context, file, output),
        Format::Nsbtx => models::convert_textures(context, file, output),
        Format::Nsbca => models::convert_animations::<JointClip>(context, file, output),
        Format::Nsbta => models::convert_animations::<TextureMatrixClip>(context, file, output),
        Format::Nsbtp => models::convert_animations::<FlipBookClip>(context, file, output),
        Format::Nsbma => models::convert_animations::<ColorClip>(context, file, output),
        Format::Nsbva => models::convert_animations::<VisibilityClip>(context, file, output),

        Format::Cue | Format::RawDisc | Format::Iso | Format::Chd => Ok(()),
        Format::Cdda => crate::disc::audio_track(file, output),
        Format::PsExe => crate::disc::executable(file, output),
        Format::ReptarExecutable => data::tables(context.reptar.of(file)?, file, output),
        Format::ReptarFont => data::font(context.reptar.of(file)?, file, output),
        Format::ReptarCard => data::card(context.reptar.of(file)?, file, output),
        Format::ReptarSpeechTable => data::speech_table(context.reptar.of(file)?, file, output),
        Format::ReptarSpeech => {
            data::speech(context.reptar.of(file)?, context.options, file, output)
        }
        Format::ReptarCinematic => data::cinematics(context.reptar.of(file)?, file, output),

        Format::ReptarLevel => world::level(&context.reptar, file, output),
        Format::ReptarPlacements => document(Placements::read, file, output),
        Format::ReptarTemplates => document(Templates::read, file, output),
        Format::ReptarCollision => world::collision(file, output),
        Format::ReptarModels => world::models(&context.reptar, file, output),
        Format::ReptarModel => world::lone_model(&context.reptar, file, output),
        Format::ReptarHierarchies => world::characters(&context.reptar, file, output),
        Format::ReptarAnimations => world::animations(&context.reptar, file, output),
        Format::ReptarFrames | Format::ReptarRotations => {
            world::animation_part(&context.reptar, file, output)
        }
        Format::ReptarVram => world::textures(&context.reptar, file, output),
        Format::ReptarSprites => world::sprites(&context.reptar, file, output),
        Format::ReptarSpriteSequences => document(SpriteSequences::read, file, output),

        Format::Tim => psx::tim(file, output),
        Format::Tmd => psx::model(context, file, output),
        Format::Bs => {
            psx::bs(context.options.bs_size, data::still_size(&context.reptar, file), file, output)
        }
        Format::Vag => psx::sample(file, output),
        Format::Vab | Format::Vh => psx::bank(context.catalog, file, output),
        Format::Vb => psx::bank_body(context.catalog, file, output),
        Format::Seq => psx::seq(file, output),
        Format::Sep => psx::sep(data::music_bank(&context.reptar, file, output), file, output),
        Format::Xa | Format::Str => psx::stream(context.options, file, output),

        Format::Nclr => art::palette(file, output),
        Format::Ncgr => art::tiles(&context.art, file, output),
        Format::Nscr => art::screen(&context.art, file, output),
        Format::Ncer => art::cells(&context.art, file, output),
        Format::Nanr => art::animations(&context.art, file, output),
        Format::Nftr => art::font(file, output),
        Format::Bnr => art::banner(file, output),
        Format::Sdat => sound::archive(context.catalog, file, output),
        Format::Swav => sound::wave(file, output),
        Format::Swar => sound::wave_archive(file, output),
        Format::Strm => sound::stream(file, output),
        Format::Sbnk => sound::bank(file, output),
        Format::Sseq => sound::sequence(file, output),
        Format::Ssar => sound::sequence_archive(context.catalog, file, output),

        Format::Spa => crate::particles::archive(file, output),
        Format::Bmg => document(Bmg::read, file, output),
        Format::Kcl => crate::mario_kart::collision(file, output),
        Format::Nkm => document(Nkm::read, file, output),
        Format::KartPhysics => document(tables::KartPhysicsTable::read, file, output),
        Format::CharacterPhysics => document(tables::CharacterPhysicsTable::read, file, output),
        Format::KartOffsets => document(tables::KartOffsetsTable::read, file, output),
        Format::CpuParams => document(tables::CpuParamsTable::read, file, output),
        Format::ObjectTable => document(tables::ObjectTable::read, file, output),
    }
}

/// Converts a format whose JSON document is all that there is to it.
fn document<T: Document>(
    read: fn(&[u8], &mut Warnings) -> Result<T>,
    file: &File,
    output: &mut Output,
) -> Result<()> {
    let document = read(&file.bytes()?, &mut output.warnings)?;
    output.write_json(&document);
    Ok(())
}

/// Compressed data of no known format is still worth having unpacked.
fn unpacked(file: &File, output: &mut Output) -> Result<()> {
    output.write(".bin", file.bytes()?.into_owned());
    output.warnings.push("it was unpacked, but what it holds is of no known format");
    Ok(())
}
