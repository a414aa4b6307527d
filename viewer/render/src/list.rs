//! What is to be drawn.

use std::borrow::Cow;

use cartwheel_core::Rgba;
use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::{Blend, Bounds, Camera, Depth, Sampler, Style, Texture, Wrap};

/// One picture's content. Batches are drawn in order, so translucent ones belong last.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DrawList<'a> {
    /// The view.
    pub camera: Camera,
    /// What shows where nothing is drawn. It may be transparent.
    pub background: Rgba,
    /// The lights on batches that have a reflectance.
    pub lights: Vec<Light>,
    /// The fog on batches that take it.
    pub fog: Option<Fog>,
    /// The geometry.
    pub batches: Vec<Batch<'a>>,
}

impl DrawList<'_> {
    /// An empty list with a black background.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            background: [0, 0, 0, u8::MAX],
            lights: Vec::new(),
            fog: None,
            batches: Vec::new(),
        }
    }
}

/// A light from far away.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// The way that it shines, in the world, at unit length.
    pub direction: Vec3,
    /// Its colour, from 0 to 1.
    pub color: Vec3,
}

/// A colour that things take on with their distance along the view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fog {
    /// The colour, from 0 to 1.
    pub color: Vec3,
    /// The distance at which it begins.
    pub start: f32,
    /// The distance at which nothing else shows.
    pub end: f32,
    /// How it thickens between them.
    pub curve: FogCurve,
}

/// How fog thickens. These are the three curves of a Mario Kart DS course.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FogCurve {
    /// Evenly.
    Linear,
    /// Slowly at first, as a square.
    Late,
    /// Quickly at first: the same curve, turned over.
    Early,
}

/// A corner of a triangle, or an end of a line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Its normal, for lights and environment maps.
    pub normal: Vec3,
    /// Its texture coordinates.
    pub uv: Vec2,
    /// Colour and straight alpha. A colour above 1 brightens the texture, as on the PlayStation.
    pub color: Vec4,
}

impl Vertex {
    /// A white vertex.
    pub fn at(position: Vec3) -> Self {
        Self { position, normal: Vec3::Y, uv: Vec2::ZERO, color: Vec4::ONE }
    }
}

/// What a batch's indices make.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Topology {
    /// Separate triangles.
    Triangles,
    /// Separate lines.
    Lines {
        /// In pixels.
        width: f32,
    },
}

/// The space that a batch's transform leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The world's.
    World,
    /// The camera's own.
    View,
    /// Pixels from the picture's top left. z plays no part.
    Screen,
}

/// Triangles or lines of one style. Any with a missing or non-finite vertex is skipped.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The vertices.
    pub vertices: Cow<'a, [Vertex]>,
    /// The vertices of each triangle or line.
    pub indices: Cow<'a, [u32]>,
    /// What they make.
    pub topology: Topology,
    /// From the vertices' space to `space`.
    pub transform: Affine3A,
    /// A box around the vertices, by which a batch that is out of sight is skipped at once.
    pub bounds: Option<Bounds>,
    /// Where the transform leads.
    pub space: Space,
    /// The left, top, right and bottom of the only pixels that it may touch. The last two are
    /// exclusive.
    pub scissor: Option<[u32; 4]>,
    /// How it looks.
    pub style: Style,
}

impl<'a> Batch<'a> {
    /// Triangles in the world, in the default style.
    pub fn triangles(
        vertices: impl Into<Cow<'a, [Vertex]>>,
        indices: impl Into<Cow<'a, [u32]>>,
    ) -> Self {
        Self {
            vertices: vertices.into(),
            indices: indices.into(),
            topology: Topology::Triangles,
            transform: Affine3A::IDENTITY,
            bounds: None,
            space: Space::World,
            scissor: None,
            style: Style::default(),
        }
    }

    /// Lines in the world, `width` pixels wide.
    pub fn lines(
        vertices: impl Into<Cow<'a, [Vertex]>>,
        indices: impl Into<Cow<'a, [u32]>>,
        width: f32,
    ) -> Self {
        Self { topology: Topology::Lines { width }, ..Self::triangles(vertices, indices) }
    }

    /// A four-cornered polygon in the world.
    pub fn quad(corners: [Vertex; 4]) -> Self {
        Self::triangles(corners.to_vec(), &[0, 1, 2, 0, 2, 3])
    }

    /// A blended rectangle over everything, from its top left to its bottom right pixel corner.
    pub fn rectangle([from, to]: [Vec2; 2], color: Vec4) -> Self {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| Vertex {
            uv,
            color,
            ..Vertex::at((from + (to - from) * uv).extend(0.0))
        });
        let style =
            Style { blend: Blend::Alpha, depth: Depth::Ignore, fog: false, ..Style::default() };
        Self { space: Space::Screen, style, ..Self::quad(corners) }
    }

    /// A [`rectangle`](Self::rectangle) that shows the part of `texture` between two texel corners.
    pub fn sprite(place: [Vec2; 2], texture: &Texture, [from, to]: [Vec2; 2], color: Vec4) -> Self {
        let mut sprite = Self::rectangle(place, color);
        let size = Vec2::from(texture.size().map(|side| side as f32));
        sprite
            .vertices
            .to_mut()
            .iter_mut()
            .for_each(|corner| corner.uv = (from + (to - from) * corner.uv) / size);
        sprite.style.sampler = Some(Sampler::new(texture.clone(), [Wrap::Clamp; 2]));
        sprite
    }
}
