//! Models to glTF, with the textures and animations that pairing finds for them.

mod bank;
mod clips;
mod pairing;
mod scene;
mod textures;

use cartwheel_core::{Context as _, Result, Warnings};
use cartwheel_export::gltf::Scene;
use cartwheel_library::Document;
use cartwheel_nitro::g3d::animation::{AnimationFile, ClipKeys};
use cartwheel_nitro::g3d::{Model, ModelFile, TextureSet};
pub(crate) use pairing::{ClipChoice, ModelPlan, Plan};

use self::bank::TextureBank;
use crate::catalog::File;
use crate::dispatch::Context;
use crate::output::Output;

/// Writes `X.nsbmd.glb`, or `X.nsbmd/NAME.glb` for each of several models.
pub(crate) fn convert_models(context: &Context, file: &File, output: &mut Output) -> Result<()> {
    let ModelFile { models, textures } = ModelFile::read(&file.bytes()?, &mut output.warnings)?;
    for (model, plan) in models.iter().zip(context.plan.models(file.id)) {
        let look = Look { clips: &plan.clips, skin_frame: None };
        let scene = scene_of(context, model, plan, look, &mut output.warnings);
        let glb = scene.within(|| format!("model {:?}", model.name))?.to_glb()?;
        let path = match models.len() {
            1 => output.write(".glb", glb),
            _ => output.write_member(&format!("{}.glb", model.name), glb),
        };
        output.warnings.extend(&plan.warnings);
        for (role, partner, rule, names) in plan.partners() {
            output.pair_into(&path, role, context.catalog.get(partner), rule, names);
        }
    }
    if models.is_empty() {
        output.warnings.push("it holds no model");
    }
    match textures {
        Some(set) if !set.textures.is_empty() || !set.palettes.is_empty() => {
            textures::write(context, file, &set, output)
        }
        _ => Ok(()),
    }
}

/// Writes `X.nsbtx.json` and a PNG of each texture in `X.nsbtx/`.
pub(crate) fn convert_textures(context: &Context, file: &File, output: &mut Output) -> Result<()> {
    let set = TextureSet::read(&file.bytes()?, &mut output.warnings)?;
    textures::write(context, file, &set, output)
}

/// Writes the exact keys as JSON. The models that play them hold them as glTF animations.
pub(crate) fn convert_animations<T: ClipKeys>(
    context: &Context,
    file: &File,
    output: &mut Output,
) -> Result<()>
where
    AnimationFile<T>: Document,
{
    let animations = AnimationFile::<T>::read(&file.bytes()?, &mut output.warnings)?;
    output.write_json(&animations);
    output.warnings.extend(context.plan.remarks(file.id));
    Ok(())
}

/// Which of a model's animations a scene shows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Look<'a> {
    pub(crate) clips: &'a [ClipChoice],
    /// The frame at which flip-books stand still, where they are a choice of skin.
    pub(crate) skin_frame: Option<u16>,
}

/// The glTF scene of one model.
pub(crate) fn scene_of(
    context: &Context,
    model: &Model,
    plan: &ModelPlan,
    look: Look,
    warnings: &mut Warnings,
) -> Result<Scene> {
    let clips = clips::load(context.catalog, look)?;
    let bank = TextureBank::new(context.catalog, plan);
    let mut scene = scene::build(model, &clips, bank, warnings)?;
    if context.options.core_gltf {
        for clip in &mut scene.animations {
            clip.channels.retain(|channel| !channel.needs_pointer());
        }
    }
    Ok(scene)
}
