//! A model's materials as glTF materials.
//!
//! One material may become several: shapes with and without normals differ in their lighting,
//! and each page of a flip-book has its own texture.

use std::collections::HashMap;

use cartwheel_core::{Result, Rgb555, Warnings};
use cartwheel_export::gltf::{self, AlphaMode, MaterialId, Scene, UvTransform, Wrap, linear_color};
use cartwheel_nitro::g3d::animation::ColorTracks;
use cartwheel_nitro::g3d::{
    Draw, Mapping, Material, Model, PolygonMode, Shade, TexCoordSource, TextureMatrix,
    TextureMatrixMode,
};
use glam::{Affine2, Mat4, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use crate::models::bank::{BoundImage, TextureBank};
use crate::models::clips::AnyClip;
use crate::models::pairing::Binding;

const OPAQUE: u8 = 31;

/// Stands in when neither a texture nor its material gives a size.
const USUAL_SIZE: Vec2 = Vec2::splat(32.0);

/// Where a surface's colour comes from. A material's colour and a vertex's never multiply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tint {
    Vertices,
    Diffuse,
    /// What lighting would give, on a surface that is unlit in glTF.
    Unshaded,
    /// A decal's texels hide any colour.
    None,
}

/// How texture coordinates are made.
#[derive(Debug, Clone, Copy)]
pub(super) enum UvRule {
    /// From the vertex's texel.
    Texels(Affine2),
    /// From its normal or position at rest, through the effect matrix, then scaled.
    Mapped(Mapping, Mat4, Vec2),
}

/// A glTF material, with what its primitives and its animations need to know.
#[derive(Debug, Clone)]
pub(super) struct Surface {
    pub(super) id: MaterialId,
    /// The model's material, as it is in the first frame of its colour animation.
    pub(super) material: Material,
    /// Whether it has an emission, which may be animated.
    pub(super) glows: bool,
    pub(super) tint: Tint,
    /// The colour of a vertex that has a normal.
    pub(super) normal_color: Rgb555,
    pub(super) uv: Option<UvRule>,
    /// The texture, if its transform is animated.
    pub(super) scrolled: Option<BoundImage>,
    /// Whether its base colour may be animated.
    pub(super) is_recolored: bool,
}

type SurfaceKey = (Option<usize>, Option<Binding>, bool, Tint, Option<Mapping>);

pub(super) struct Surfaces<'a> {
    model: &'a Model,
    clips: &'a [AnyClip],
    bank: TextureBank<'a>,
    known: HashMap<SurfaceKey, usize>,
    pub(super) all: Vec<Surface>,
}

/// Whether a normal is lit. A material may leave the choice of lights to the game.
fn has_lights(material: &Material) -> bool {
    material.attributes.lights() != 0 || material.attribute_mask.lights() == 0
}

impl<'a> Surfaces<'a> {
    pub(super) fn new(model: &'a Model, clips: &'a [AnyClip], bank: TextureBank<'a>) -> Self {
        Self { model, clips, bank, known: HashMap::new(), all: Vec::new() }
    }

    fn color_tracks(&self, material: &Material) -> impl Iterator<Item = &'a ColorTracks> {
        self.clips.iter().filter_map(|clip| clip.keys.colors_of(&material.name))
    }

    /// Whether animation gives `material` more than one value of some colour or of its alpha.
    fn varies<T: PartialEq + 'a>(
        &self,
        material: &Material,
        values: fn(&ColorTracks) -> &[T],
    ) -> bool {
        varies(self.color_tracks(material).flat_map(values))
    }

    /// Whether the console would ever show a draw's own pixels.
    pub(super) fn is_seen(&self, draw: &Draw, warnings: &mut Warnings) -> bool {
        let Some(material) = draw.material.map(|index| &self.model.materials[index]) else {
            return true;
        };
        let attributes = material.attributes;
        let mut alphas = self.color_tracks(material).flat_map(|tracks| tracks.alpha.values());
        let reason = if attributes.mode() == PolygonMode::Shadow {
            "is a shadow volume"
        } else if !attributes.draws_front() && !attributes.draws_back() {
            "draws neither side"
        } else if attributes.alpha() == 0 && !alphas.any(|&alpha| alpha > 0) {
            "has alpha 0"
        } else {
            return true;
        };
        warnings.push(format!("material {:?} {reason}, so its shapes are left out", material.name));
        false
    }

    /// The surface of a draw that shows `page`, added to `scene` if it is new.
    pub(super) fn of_draw(
        &mut self,
        draw: &Draw,
        page: &Option<Binding>,
        scene: &mut Scene,
        warnings: &mut Warnings,
    ) -> Result<Surface> {
        let material = self.at_first_frame(draw.material);
        let image = page.as_ref().map(|page| self.bank.image(page, scene, warnings));
        let image = image.transpose()?.flatten();
        let (is_lit, tint) = self.shading(draw, &material, image.is_some());
        let key = (draw.material, page.clone(), is_lit, tint, draw.mapping);
        if let Some(&known) = self.known.get(&key) {
            return Ok(self.all[known].clone());
        }

        let fades = self.varies(&material, |tracks| tracks.alpha.values());
        let is_recolored = !is_lit && (fades || matches!(tint, Tint::Diffuse | Tint::Unshaded));
        let scroll = self.clips.iter().find_map(|clip| clip.keys.matrix_of(&material.name));
        let is_missing = page.is_some() && image.is_none();
        let image = match page {
            Some(page) if is_missing && scroll.is_some() => {
                Some(TextureBank::blank(page, own_size(&material).unwrap_or(USUAL_SIZE), scene)?)
            }
            _ => image,
        };
        let scrolled = image.filter(|_| scroll.is_some() && draw.mapping.is_none());
        let mode = self.model.texture_matrix_mode;
        let transform =
            scroll.zip(scrolled).map(|(tracks, image)| uv_transform(tracks.at(0), mode, &image));
        let glows = is_lit && self.glows(&material);
        let id = scene.add_material(gltf::Material {
            base_color: base_color(tint, &material),
            texture: image.map(|image| gltf::Texture {
                image: image.id,
                wrap: wrap(&material),
                transform,
            }),
            emission: glows.then(|| linear_color(material.emission.to_rgba())),
            unlit: !is_lit,
            alpha_mode: if is_recolored { AlphaMode::Blend } else { alpha_mode(&material, image) },
            double_sided: material.attributes.draws_front() && material.attributes.draws_back(),
            extras: extras(&material, page, is_missing, draw.mapping),
            ..gltf::Material::new(&material.name)
        });
        let uv = page
            .as_ref()
            .map(|_| uv_rule(&material, mode, image, draw.mapping, scrolled.is_some()));
        let normal_color = if is_lit { material.diffuse } else { unshaded(&material) };
        let surface =
            Surface { id, material, glows, tint, normal_color, uv, scrolled, is_recolored };
        self.known.insert(key, self.all.len());
        self.all.push(surface.clone());
        Ok(surface)
    }

    /// Many viewers ignore material channels, so the first frame is the static state.
    fn at_first_frame(&self, index: Option<usize>) -> Material {
        let Some(own) = index.map(|index| &self.model.materials[index]) else {
            let mut material = Material::new("no_material");
            material.attributes.set_draws_back(true);
            return material;
        };
        self.color_tracks(own)
            .next()
            .map_or_else(|| own.clone(), |tracks| recolored(own, tracks, 0))
    }

    fn glows(&self, material: &Material) -> bool {
        material.emission != Rgb555::BLACK
            || self.varies(material, |tracks| tracks.emission.values())
    }

    fn shading(&self, draw: &Draw, material: &Material, is_textured: bool) -> (bool, Tint) {
        let shades = || draw.vertices.iter().map(|vertex| vertex.shade);
        // Blender cannot fade a lit material or scroll its glow, and both matter more than shading.
        let fades = self.varies(material, |tracks| tracks.alpha.values());
        let scrolls = self.clips.iter().any(|clip| clip.keys.matrix_of(&material.name).is_some());
        let can_be_lit = has_lights(material) && !fades && !(scrolls && self.glows(material));
        let is_lit = can_be_lit && shades().any(|shade| shade == Shade::Lit);
        let diffuse_varies = self.varies(material, |tracks| tracks.diffuse.values());
        let unshaded_varies = self.varies(material, |tracks| tracks.emission.values())
            || diffuse_varies && has_lights(material);
        let all_are = |wanted| shades().all(|shade| shade == wanted);
        let tint = if is_textured && material.attributes.mode() == PolygonMode::Decal {
            Tint::None
        } else if is_lit {
            let has_colors = shades().any(|shade| matches!(shade, Shade::Color(_)));
            if has_colors { Tint::Vertices } else { Tint::Diffuse }
        } else if diffuse_varies && all_are(Shade::Diffuse) {
            Tint::Diffuse
        } else if unshaded_varies && all_are(Shade::Lit) {
            Tint::Unshaded
        } else {
            Tint::Vertices
        };
        (is_lit, tint)
    }
}

/// Whether there is more than one distinct value.
pub(super) fn varies<T: PartialEq>(mut values: impl Iterator<Item = T>) -> bool {
    values.next().is_some_and(|first| values.any(|value| value != first))
}

/// The colour of a normal that faces the light, or the emission alone if no light is on.
fn unshaded(material: &Material) -> Rgb555 {
    let lit = if has_lights(material) { material.diffuse } else { Rgb555::BLACK }.channels();
    let [r, g, b] = std::array::from_fn(|i| (lit[i] + material.emission.channels()[i]).min(31));
    Rgb555::new(r, g, b)
}

/// `material` in one frame of a colour animation.
pub(super) fn recolored(material: &Material, tracks: &ColorTracks, frame: usize) -> Material {
    Material {
        diffuse: tracks.diffuse.at(frame),
        ambient: tracks.ambient.at(frame),
        specular: tracks.specular.at(frame),
        emission: tracks.emission.at(frame),
        attributes: material.attributes.with_alpha(tracks.alpha.at(frame).min(OPAQUE)),
        ..material.clone()
    }
}

pub(super) fn base_color(tint: Tint, material: &Material) -> Vec4 {
    let color = match tint {
        Tint::Diffuse => linear_color(material.diffuse.to_rgba()),
        Tint::Unshaded => linear_color(unshaded(material).to_rgba()),
        Tint::Vertices | Tint::None => Vec3::ONE,
    };
    color.extend(f32::from(material.attributes.alpha()) / f32::from(OPAQUE))
}

fn alpha_mode(material: &Material, image: Option<BoundImage>) -> AlphaMode {
    // A decal's texel alpha blends towards the vertex colour, not towards what lies behind.
    let image = image.filter(|_| material.attributes.mode() != PolygonMode::Decal);
    if material.attributes.alpha() < OPAQUE || image.is_some_and(|image| image.is_translucent) {
        AlphaMode::Blend
    } else if image.is_some_and(|image| image.has_holes) {
        AlphaMode::Mask
    } else {
        AlphaMode::Opaque
    }
}

fn wrap(material: &Material) -> [Wrap; 2] {
    let bits = material.texture_parameters;
    [(bits.repeat_s(), bits.mirror_s()), (bits.repeat_t(), bits.mirror_t())].map(
        |bits| match bits {
            (true, true) => Wrap::Mirror,
            (true, false) => Wrap::Repeat,
            (false, _) => Wrap::Clamp,
        },
    )
}

/// glTF scales before it rotates and the console after, so uneven scale with a turn is inexact.
pub(super) fn uv_transform(
    matrix: TextureMatrix,
    mode: TextureMatrixMode,
    image: &BoundImage,
) -> UvTransform {
    let affine = matrix.to_affine(mode, image.authored_size.x / image.authored_size.y);
    UvTransform {
        offset: affine.translation * image.authored_size / image.stored_size,
        rotation: matrix.angle(mode),
        scale: matrix.scale.map(|scale| scale.to_f32()).into(),
    }
}

/// The size that a material says its texture had.
fn own_size(material: &Material) -> Option<Vec2> {
    (!material.authored_size.contains(&0)).then(|| material.authored_size.map(f32::from).into())
}

fn uv_rule(
    material: &Material,
    mode: TextureMatrixMode,
    image: Option<BoundImage>,
    mapping: Option<Mapping>,
    is_scrolled: bool,
) -> UvRule {
    // Without its texture a model keeps its coordinates, so that the user can supply one.
    let own_size = own_size(material);
    let authored = image.map(|image| image.authored_size).or(own_size).unwrap_or(USUAL_SIZE);
    let stored = image.map_or(authored, |image| image.stored_size);
    let own_size = own_size.unwrap_or(authored);
    if let Some(mapping) = mapping {
        let effect =
            material.effect_matrix.map(|rows| Mat4::from_cols_array(&rows.map(|v| v.to_f32())));
        return UvRule::Mapped(mapping, effect.unwrap_or_default(), authored / stored);
    }
    let matrix = match material.texture_parameters.source() {
        _ if is_scrolled => Affine2::IDENTITY,
        TexCoordSource::Matrix => material.matrix.to_affine(mode, own_size.x / own_size.y),
        _ => return UvRule::Texels(Affine2::from_scale(stored.recip())),
    };
    UvRule::Texels(
        Affine2::from_scale(authored / stored) * matrix * Affine2::from_scale(own_size.recip()),
    )
}

/// What glTF cannot say of a material.
fn extras(
    material: &Material,
    page: &Option<Binding>,
    is_missing: bool,
    mapping: Option<Mapping>,
) -> Value {
    let attributes = material.attributes;
    let lights: Vec<u8> = (0..4).filter(|light| attributes.lights() >> light & 1 == 1).collect();
    let mut extras = json!({
        "polygon_mode": attributes.mode(),
        "polygon_id": attributes.polygon_id(),
        "lights": lights,
        "diffuse": material.diffuse,
        "ambient": material.ambient,
        "specular": material.specular,
        "emission": material.emission,
        "fog": attributes.fog(),
        "translucent_writes_depth": attributes.translucent_writes_depth(),
        "depth_equal": attributes.depth_equal(),
        "wireframe": material.flags.wireframe(),
    });
    if let Some(Binding { texture, palette }) = page {
        extras["texture"] = json!(texture);
        extras["texture_missing"] = json!(is_missing);
        if let Some(palette) = palette {
            extras["palette"] = json!(palette);
        }
    }
    if let Some(mapping) = mapping {
        extras["mapping"] = json!(mapping);
    }
    extras
}
