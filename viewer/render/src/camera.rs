//! Where a scene is seen from.

use glam::{Affine3A, Mat3, Vec3};

/// How distance changes size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lens {
    /// Far things are smaller.
    Perspective {
        /// The angle from the picture's top to its bottom, in radians.
        field_of_view: f32,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// The length that fills the picture from top to bottom.
        height: f32,
    },
}

/// A view of the world, in which y is up. In its own space it looks down −z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// From the world's space to its own.
    pub view: Affine3A,
    /// Its lens. The picture's shape decides how wide the view is.
    pub lens: Lens,
    /// Nothing nearer than this is drawn. With perspective it must be above 0.
    pub near: f32,
    /// Nothing farther than this is drawn. It may be infinite.
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        let lens = Lens::Perspective { field_of_view: 45_f32.to_radians() };
        Self { view: Affine3A::IDENTITY, lens, near: 0.01, far: f32::INFINITY }
    }
}

impl Camera {
    /// An upright camera with the default lens. Looking straight down, it has −z at the top.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let backward = (eye - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(backward).normalize_or(Vec3::X);
        let rotation = Mat3::from_cols(right, backward.cross(right), backward).transpose();
        Self { view: Affine3A::from_mat3_translation(rotation, rotation * -eye), ..Self::default() }
    }
}
