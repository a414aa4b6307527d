//! The transform of texture coordinates, in each authoring tool's convention.

use cartwheel_core::{Fx16, Fx32};
use glam::{Affine2, Mat2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The tool whose convention a model's texture matrices follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TextureMatrixMode {
    /// Maya: turns about the centre, and scales from the bottom left.
    #[default]
    Maya,
    /// Softimage 3D: never turns.
    Softimage3d,
    /// 3ds Max: turns and scales about the centre.
    Max,
    /// XSI: turns and scales about the bottom left.
    Xsi,
}

impl TextureMatrixMode {
    pub(super) fn from_number(number: u8) -> Option<Self> {
        [Self::Maya, Self::Softimage3d, Self::Max, Self::Xsi].get(usize::from(number)).copied()
    }
}

/// A scale, rotation and translation of texture coordinates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TextureMatrix {
    /// Across and down.
    pub scale: [Fx32; 2],
    /// The sine and the cosine.
    pub rotation: [Fx16; 2],
    /// In texture widths and heights.
    pub translation: [Fx32; 2],
}

impl TextureMatrix {
    /// No change.
    pub(crate) const IDENTITY: Self = Self {
        scale: [Fx32::ONE; 2],
        rotation: [Fx16::ZERO, Fx16::ONE],
        translation: [Fx32::ZERO; 2],
    };

    /// What it does to coordinates that run from 0 to 1 across a texture of `aspect`, its width
    /// over its height.
    pub fn to_affine(self, mode: TextureMatrixMode, aspect: f32) -> Affine2 {
        let scale = Vec2::from(self.scale.map(Fx32::to_f32));
        let [tx, ty] = self.translation.map(Fx32::to_f32);
        let [sin, cos] = self.turn(mode);
        let turn = Mat2::from_cols_array(&[cos, -sin, sin, cos]);
        let (centre, bottom_left) = (Vec2::splat(0.5), Vec2::Y);
        let (before_scale, after_scale) = match mode {
            TextureMatrixMode::Maya => {
                (turn * -centre + Vec2::new(0.5 - tx, ty - 0.5), bottom_left)
            }
            TextureMatrixMode::Softimage3d => (Vec2::new(-tx, -ty), Vec2::ZERO),
            TextureMatrixMode::Max => {
                // The console mixes texels and widths in the sine terms of this mode alone.
                let (u, v) = (-0.5 - tx, ty - 0.5);
                (Vec2::new(cos * u + sin * v / aspect, cos * v - sin * u * aspect), centre)
            }
            TextureMatrixMode::Xsi => (turn * Vec2::new(-tx, ty - 1.0), bottom_left),
        };
        let linear = Mat2::from_diagonal(scale) * turn;
        Affine2::from_mat2_translation(linear, scale * before_scale + after_scale)
    }

    /// Its angle in radians, such that u′ = u cos + v sin.
    pub fn angle(self, mode: TextureMatrixMode) -> f32 {
        let [sin, cos] = self.turn(mode);
        sin.atan2(cos)
    }

    fn turn(self, mode: TextureMatrixMode) -> [f32; 2] {
        let [sin, cos] = self.rotation.map(Fx16::to_f32);
        match mode {
            TextureMatrixMode::Maya => [sin, cos],
            TextureMatrixMode::Softimage3d => [0.0, 1.0],
            TextureMatrixMode::Max | TextureMatrixMode::Xsi => [0.0 - sin, cos],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::TextureMatrixMode::*;
    use super::*;

    #[test]
    fn each_mode_follows_its_formula() {
        let (sx, sy, sin, cos, tx, ty) = (2.0, 3.0, 0.5, 0.75, 0.125, -0.25);
        let matrix = TextureMatrix {
            scale: [sx, sy].map(Fx32::from_f64),
            rotation: [sin, cos].map(Fx16::from_f64),
            translation: [tx, ty].map(Fx32::from_f64),
        };
        let (u, v) = (0.25, 1.5);
        let (mu, mv) = (u - 0.5, v - 0.5);
        let (xu, xv) = (u - tx, v - 1.0 + ty);
        let (cu, cv) = (-0.5 - tx, -0.5 + ty);
        let cases = [
            (
                Maya,
                sx * (cos * mu + sin * mv + 0.5 - tx),
                sy * (cos * mv - sin * mu - 0.5 + ty) + 1.,
            ),
            (Softimage3d, sx * (u - tx), sy * (v - ty)),
            (
                Max,
                sx * (cos * (u + cu) - sin * (v + cv / 2.0)) + 0.5,
                sy * (sin * (u + cu * 2.0) + cos * (v + cv)) + 0.5,
            ),
            (Xsi, sx * (cos * xu - sin * xv), sy * (sin * xu + cos * xv) + 1.0),
        ];
        for (mode, x, y) in cases {
            let moved = matrix.to_affine(mode, 2.0).transform_point2(Vec2::new(0.25, 1.5));
            assert_eq!(moved, Vec2::new(x as f32, y as f32), "{mode:?}");
            assert_eq!(TextureMatrix::IDENTITY.to_affine(mode, 2.0), Affine2::IDENTITY);
        }
    }
}
