//! Materials and their textures.

use std::sync::{Arc, LazyLock};

use cartwheel_core::Rgba;
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::ImageId;
use super::write::object;

pub(super) const UNLIT_EXTENSION: &str = "KHR_materials_unlit";
pub(super) const TRANSFORM_EXTENSION: &str = "KHR_texture_transform";

/// The linear form of a display colour, as vertex colours and factors need it.
pub fn linear_color([red, green, blue, _]: Rgba) -> Vec3 {
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|level| {
            let shown = level as f64 / 255.0;
            let is_dark = shown <= 0.04045;
            (if is_dark { shown / 12.92 } else { ((shown + 0.055) / 1.055).powf(2.4) }) as f32
        })
    });
    [red, green, blue].map(|level| LINEAR[usize::from(level)]).into()
}

/// An embedded picture.
#[derive(Debug, Clone)]
pub struct Image {
    /// Its name.
    pub name: String,
    /// Its PNG file.
    pub png: Arc<[u8]>,
}

/// How a surface looks. It is never metallic or glossy.
#[derive(Debug, Clone)]
pub struct Material {
    /// Its name.
    pub name: String,
    /// Linear colour and alpha, which multiply the texture and the vertex colours.
    pub base_color: Vec4,
    /// Its texture.
    pub texture: Option<Texture>,
    /// Linear light that it gives off, times the texture. Only a lit material has any.
    pub emission: Option<Vec3>,
    /// Whether it ignores the scene's lights.
    pub unlit: bool,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// Whether its back is drawn too.
    pub double_sided: bool,
    /// Its `extras`, or null.
    pub extras: Value,
}

impl Material {
    /// A white, lit, opaque material.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            base_color: Vec4::ONE,
            texture: None,
            emission: None,
            unlit: false,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            extras: Value::Null,
        }
    }

    /// The material's JSON. `texture_index` is that of its image and sampler.
    pub(super) fn write(&self, index: usize, texture_index: Option<usize>) -> Value {
        let texture = self.texture.map_or(Value::Null, |texture| {
            let transform = texture.transform.map(|transform| {
                json!({ TRANSFORM_EXTENSION: {
                    "offset": transform.offset.to_array(),
                    "rotation": transform.rotation,
                    "scale": transform.scale.to_array(),
                } })
            });
            object([("index", json!(texture_index)), ("extensions", json!(transform))])
        });
        let surface = object([
            ("baseColorFactor", json!(self.base_color.to_array())),
            ("baseColorTexture", texture.clone()),
            ("metallicFactor", json!(0)),
        ]);
        let alpha_mode = match self.alpha_mode {
            AlphaMode::Opaque => None,
            AlphaMode::Mask => Some("MASK"),
            AlphaMode::Blend => Some("BLEND"),
        };
        // Blender refuses a whole file in which an animated material has no name.
        let name = if self.name.is_empty() { &format!("material_{index}") } else { &self.name };
        object([
            ("name", json!(name)),
            ("pbrMetallicRoughness", surface),
            ("emissiveFactor", json!(self.emission.map(|emission| emission.to_array()))),
            ("emissiveTexture", if self.emission.is_some() { texture } else { Value::Null }),
            ("alphaMode", json!(alpha_mode)),
            ("doubleSided", json!(self.double_sided.then_some(true))),
            ("extensions", json!(self.unlit.then(|| json!({ UNLIT_EXTENSION: {} })))),
            ("extras", self.extras.clone()),
        ])
    }
}

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// It cuts holes where it is below one half.
    Mask,
    /// It blends with what lies behind.
    Blend,
}

/// An image as a material samples it: the nearest texel, with no mipmaps.
#[derive(Debug, Clone, Copy)]
pub struct Texture {
    /// The image.
    pub image: ImageId,
    /// What lies past its edges, across and down.
    pub wrap: [Wrap; 2],
    /// A change to the coordinates. It must be there for an animation to drive it.
    pub transform: Option<UvTransform>,
}

/// What lies past a texture's edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The edge's texels.
    Clamp = 33071,
    /// The texture again.
    Repeat = 10497,
    /// The texture, mirrored every second time.
    Mirror = 33648,
}

/// A scale, then a rotation, then an offset of texture coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UvTransform {
    /// Added last.
    pub offset: Vec2,
    /// In radians: u′ = u cos + v sin, v′ = v cos − u sin.
    pub rotation: f32,
    /// Applied first.
    pub scale: Vec2,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mid_grey_is_about_a_fifth_of_white() {
        assert!(linear_color([0, 128, 255, 0]).abs_diff_eq(Vec3::new(0.0, 0.21586, 1.0), 1e-5));
    }
}
