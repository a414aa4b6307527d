//! Plain, shaded colours for a model that would otherwise be a blank silhouette.

use glam::{Vec3, Vec4Swizzles};

use super::Model;
use super::mesh::Primitive;

/// The way to the light that shades faces.
const TO_LIGHT: Vec3 = Vec3::new(0.2, 0.8, 0.566);
/// What a face that is edge-on to that light keeps of its colour.
const SHADE: f32 = 0.62;

/// Words that artists put in textures' names, in English and in Japanese, with the likely colour.
const HINTS: [(&[&str], [u8; 3]); 7] = [
    (&["dash", "boost", "jump", "lava"], [255, 150, 40]),
    (&["road", "street", "asphalt", "michi"], [130, 132, 142]),
    (&["grass", "tree", "leaf", "bush", "kusa", "shiba"], [110, 180, 90]),
    (&["wat", "sea", "river", "umi", "mizu"], [90, 160, 230]),
    (&["sand", "suna"], [226, 204, 150]),
    (&["rock", "dirt", "wood", "mud", "iwa"], [160, 125, 95]),
    (&["snow", "cloud", "sky", "glass"], [220, 235, 250]),
];

/// A colour that suits a texture's name, or else a pale one that only that name is likely to get.
pub(super) fn color_of(name: &str) -> Vec3 {
    let name = name.to_lowercase();
    let hash =
        name.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9E37_79B1));
    let [_, red, green, blue] = hash.to_le_bytes().map(|byte| 150 + byte / 3);
    let hint = HINTS.iter().find(|(words, _)| words.iter().any(|word| name.contains(word)));
    Vec3::from(hint.map_or([red, green, blue], |hint| hint.1).map(f32::from)) / 255.0
}

/// How bright a triangle is drawn, from either side, so that slopes and corners can be told apart.
pub fn face_shade([a, b, c]: [Vec3; 3]) -> f32 {
    SHADE + (1.0 - SHADE) * (b - a).cross(c - a).normalize_or_zero().dot(TO_LIGHT).abs()
}

impl Model {
    /// Whether a texture was missing when it was converted, or all of it is one unlit colour.
    pub fn needs_stand_ins(&self) -> bool {
        self.faces().any(|it| self.materials[it.material].stand_in.is_some()) || self.is_blank()
    }

    /// Gives each missing texture a plain colour, and shades the faces that would be flat.
    pub fn use_stand_ins(&mut self) {
        let is_blank = self.is_blank();
        for primitive in self.meshes.iter_mut().flatten().filter(|it| !it.is_lines) {
            let material = &self.materials[primitive.material];
            if let Some(color) = material.stand_in.or(is_blank.then_some(Vec3::ONE)) {
                primitive.vertices.iter_mut().for_each(|vertex| vertex.color *= color.extend(1.0));
                if !material.is_lit() || !primitive.has_normals {
                    primitive.shade_faces();
                }
            }
        }
    }

    fn faces(&self) -> impl Iterator<Item = &Primitive> {
        self.meshes.iter().flatten().filter(|it| !it.is_lines)
    }

    fn is_blank(&self) -> bool {
        let mut colors = self.faces().flat_map(|primitive| {
            let material = &self.materials[primitive.material];
            let style = material.style(&material.factors);
            let is_flat = style.sampler.is_none() && !(material.is_lit() && primitive.has_normals);
            primitive
                .vertices
                .iter()
                .map(move |vertex| is_flat.then(|| (vertex.color * style.tint).xyz()))
        });
        colors.next().flatten().is_some_and(|first| colors.all(|color| color == Some(first)))
    }
}
