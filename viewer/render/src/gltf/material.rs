//! Materials as styles, with the consoles' rules from their `extras`.

use std::collections::BTreeMap;

use cartwheel_core::{Context, Result, Rgb555, Warnings, limits};
use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};
use serde::Deserialize;
use serde_json::Value;

use super::file::{File, item};
use super::json::{self, AlphaMode};
use super::stand_in;
use crate::{Blend, Cull, Depth, PsxBlend, Reflectance, Sampler, Style, Texture, UvSource, Wrap};

/// Keeps the far side of a surface that has no ambient colour of its own from going black.
const FILL_LIGHT: f32 = 0.45;
const USUAL_CUTOFF: f32 = 0.5;

/// The display form of a linear colour. Alpha stays as it is.
pub(super) fn display_color(linear: Vec4) -> Vec4 {
    let level = |linear: f32| match linear {
        ..=0.003_130_8 => linear.max(0.0) * 12.92,
        1.0.. => 1.0,
        _ => 1.055 * linear.powf(2.4_f32.recip()) - 0.055,
    };
    linear.xyz().map(level).extend(linear.w)
}

/// What a clip can change of a material. Colours are linear.
#[derive(Debug, Clone, Copy)]
pub(super) struct Factors {
    pub(super) base_color: Vec4,
    pub(super) emission: Vec3,
    pub(super) uv_offset: Vec2,
    pub(super) uv_rotation: f32,
    pub(super) uv_scale: Vec2,
}

#[derive(Debug)]
pub(super) struct Material {
    /// Its tint multiplies the base colour.
    style: Style,
    pub(super) factors: Factors,
    /// Which of a primitive's sets of coordinates its texture uses.
    pub(super) uv_set: usize,
    pub(super) is_wireframe: bool,
    /// A colour for its texture, if that was missing.
    pub(super) stand_in: Option<Vec3>,
}

impl Material {
    pub(super) fn read(
        stored: &json::Material,
        images: &mut Images,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let used = stored.surface.base_color_texture.as_ref();
        let unmoved = json::UvTransform::default();
        let uv = used.map_or(&unmoved, |used| &used.extensions.transform);
        let mut material = Self {
            style: standard_style(stored),
            factors: Factors {
                base_color: stored.surface.base_color_factor.map_or(Vec4::ONE, Vec4::from),
                emission: stored.emissive_factor.into(),
                uv_offset: uv.offset.into(),
                uv_rotation: uv.rotation,
                uv_scale: uv.scale.map_or(Vec2::ONE, Vec2::from),
            },
            uv_set: uv.tex_coord.or(used.map(|used| used.tex_coord)).unwrap_or(0),
            is_wireframe: flag(&stored.extras["wireframe"]) == Some(true),
            stand_in: (flag(&stored.extras["texture_missing"]) == Some(true))
                .then(|| stand_in::color_of(stored.extras["texture"].as_str().unwrap_or_default())),
        };
        let extras = &stored.extras;
        let exact_image = usize::deserialize(&extras["exact_image"]).ok();
        let is_exact = exact_image.is_none() || images.file.is_original();
        if let Some(used) = used {
            let image = exact_image.filter(|_| is_exact);
            material.style.sampler = images.sampler(used.index, image, warnings)?;
        }
        if is_exact {
            material.follow_playstation(extras);
        }
        material.follow_ds(extras, images)?;
        Ok(material)
    }

    pub(super) fn is_lit(&self) -> bool {
        self.style.reflectance.is_some()
    }

    pub(super) fn needs_normals(&self) -> bool {
        self.is_lit()
            || self.style.sampler.as_ref().is_some_and(|it| it.source == UvSource::Normals)
    }

    /// Its style when its factors have these values.
    pub(super) fn style(&self, factors: &Factors) -> Style {
        let mut style = self.style.clone();
        style.tint *= display_color(factors.base_color);
        if let Some(reflectance) = &mut style.reflectance {
            reflectance.emission = display_color(factors.emission.extend(1.0)).xyz();
        }
        if let Some(sampler) = &mut style.sampler {
            let Factors { uv_scale, uv_rotation, uv_offset, .. } = *factors;
            sampler.transform =
                Affine2::from_scale_angle_translation(uv_scale, -uv_rotation, uv_offset);
        }
        style
    }

    fn follow_playstation(&mut self, extras: &Value) {
        if let Some(gain) = extras["gain"].as_f64() {
            self.style.tint *= Vec3::splat(gain as f32).extend(1.0);
        }
        let mode = match extras["blend"].as_str() {
            Some("average") => PsxBlend::Average,
            Some("add") => PsxBlend::Add,
            Some("subtract") => PsxBlend::Subtract,
            Some("add_quarter") => PsxBlend::AddQuarter,
            _ => return,
        };
        if self.style.blend == Blend::Alpha {
            self.style.blend = Blend::Psx(mode);
            // Translucent black is only how glTF comes near to subtraction.
            if mode == PsxBlend::Subtract {
                self.factors.base_color = Vec3::ONE.extend(self.factors.base_color.w);
            }
        }
    }

    fn follow_ds(&mut self, extras: &Value, images: &mut Images) -> Result<()> {
        let style = &mut self.style;
        style.fog = flag(&extras["fog"]).unwrap_or(true);
        if flag(&extras["depth_equal"]) == Some(true) {
            style.depth = Depth::Equal;
        } else if flag(&extras["translucent_writes_depth"]) == Some(true) {
            style.depth = Depth::AllWrite;
        }
        if let (Ok(polygon_id), Blend::Alpha) =
            (u8::deserialize(&extras["polygon_id"]), style.blend)
        {
            style.blend = Blend::Ds { polygon_id };
        }
        if let Some((reflectance, ambient)) =
            style.reflectance.as_mut().zip(color(&extras["ambient"]))
        {
            (reflectance.ambient, style.fill_light) = (ambient, 0.0);
        }
        let lights = Vec::<u32>::deserialize(&extras["lights"]).unwrap_or_default();
        let bits = lights.into_iter().filter_map(|light| 1_u8.checked_shl(light));
        // With none named, the game chooses.
        style.lights = bits.reduce(|a, b| a | b).unwrap_or(u8::MAX);

        let Some(sampler) = &mut style.sampler else { return Ok(()) };
        if extras["mapping"] == "environment" {
            sampler.source = UvSource::Normals;
        }
        if extras["polygon_mode"] == "decal" {
            images.spend(&sampler.texture)?;
            sampler.texture =
                laid_over(&sampler.texture, color(&extras["diffuse"]).unwrap_or(Vec3::ONE));
            style.reflectance = None;
        }
        Ok(())
    }
}

fn standard_style(stored: &json::Material) -> Style {
    let mut style = Style {
        reflectance: stored.extensions.unlit.is_none().then(Reflectance::default),
        fill_light: FILL_LIGHT,
        cull: if stored.double_sided { Cull::None } else { Cull::Back },
        ..Style::default()
    };
    match (stored.alpha_mode, stored.alpha_cutoff.unwrap_or(USUAL_CUTOFF)) {
        (AlphaMode::Opaque, _) | (AlphaMode::Mask, ..=0.0) => {}
        (AlphaMode::Mask, cutoff) => {
            (style.blend, style.tint.w) = (Blend::Cutout, USUAL_CUTOFF / cutoff);
        }
        (AlphaMode::Blend, _) => style.blend = Blend::Alpha,
    }
    style
}

/// Some editors keep a flag as a number.
fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or(value.as_i64().map(|number| number != 0))
}

fn color(value: &Value) -> Option<Vec3> {
    let [red, green, blue, _] = Rgb555::deserialize(value).ok()?.to_rgba();
    Some(Vec3::from([red, green, blue].map(f32::from)) / 255.0)
}

/// A decal's texels cover a colour by their alpha, and leave no hole.
fn laid_over(texture: &Texture, color: Vec3) -> Texture {
    let texels = texture.texels.iter().map(|texel| {
        let texel = Vec4::from(texel.to_le_bytes().map(f32::from));
        let mixed = (color * 255.0).lerp(texel.xyz(), texel.w / 255.0).extend(255.0);
        u32::from_le_bytes(mixed.round().to_array().map(|level| level as u8))
    });
    Texture { size: texture.size, texels: texels.collect() }
}

/// A file's images, each decoded when it is first used.
pub(super) struct Images<'a> {
    file: &'a File<'a>,
    decoded: BTreeMap<usize, Texture>,
    texels: usize,
}

impl<'a> Images<'a> {
    pub(super) fn new(file: &'a File<'a>) -> Self {
        Self { file, decoded: BTreeMap::new(), texels: 0 }
    }

    fn spend(&mut self, texture: &Texture) -> Result<()> {
        self.texels += texture.texels.len();
        // A level holds each image twice at most: as glTF shows it, and as it is.
        limits::check(self.texels, 2 * limits::PIXELS, "texels")
    }

    /// A texture's sampler, showing `image` if one is given.
    fn sampler(
        &mut self,
        texture: usize,
        image: Option<usize>,
        warnings: &mut Warnings,
    ) -> Result<Option<Sampler>> {
        const CLAMP: u32 = 33071;
        const MIRROR: u32 = 33648;
        let json = &self.file.json;
        let stored = item(&json.textures, texture, "texture")?;
        let sampler = stored.sampler.map(|it| item(&json.samplers, it, "sampler")).transpose()?;
        let wrap = sampler.map_or([0; 2], |it| [it.wrap_s, it.wrap_t]).map(|code| match code {
            CLAMP => Wrap::Clamp,
            MIRROR => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let Some(image) = image.or(stored.source) else {
            warnings.push(format!("texture {texture} has no PNG image, so it is not drawn"));
            return Ok(None);
        };
        Ok(self.image(image, warnings)?.map(|texture| Sampler::new(texture, wrap)))
    }

    fn image(&mut self, index: usize, warnings: &mut Warnings) -> Result<Option<Texture>> {
        if let Some(known) = self.decoded.get(&index) {
            return Ok(Some(known.clone()));
        }
        let json::Image { name, buffer_view, mime_type } =
            item(&self.file.json.images, index, "image")?;
        let is_png = mime_type.as_ref().is_none_or(|kind| kind == "image/png");
        let Some(view) = buffer_view.filter(|_| is_png) else {
            warnings
                .push(format!("image {name:?} is not a PNG inside the file, so it is not drawn"));
            return Ok(None);
        };
        let texture =
            Texture::from_png(self.file.view(view)?.0).within(|| format!("image {name:?}"))?;
        self.spend(&texture)?;
        self.decoded.insert(index, texture.clone());
        Ok(Some(texture))
    }
}
