//! How a batch's pixels are made, and how they meet what is already there.

use glam::{Affine2, Vec3, Vec4};

use crate::Texture;

/// Everything about a batch but its geometry. The default is opaque, unlit and two-sided.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The texture, which multiplies the vertex colours.
    pub sampler: Option<Sampler>,
    /// Multiplies every vertex's colour and alpha.
    pub tint: Vec4,
    /// How it answers the list's lights. With none, it is unlit.
    pub reflectance: Option<Reflectance>,
    /// One bit for each of the list's first eight lights that it answers. If the list has none of
    /// those, it answers the first.
    pub lights: u8,
    /// The part of each light that reaches it even where it faces away.
    pub fill_light: f32,
    /// What alpha does.
    pub blend: Blend,
    /// The side that is not drawn.
    pub cull: Cull,
    /// What depth does.
    pub depth: Depth,
    /// The part of its distance by which it is brought forward, as an overlay needs.
    pub depth_bias: f32,
    /// Whether the list's fog applies.
    pub fog: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            sampler: None,
            tint: Vec4::ONE,
            reflectance: None,
            lights: u8::MAX,
            fill_light: 0.0,
            blend: Blend::Opaque,
            cull: Cull::None,
            depth: Depth::SolidWrites,
            depth_bias: 0.0,
            fog: true,
        }
    }
}

/// A texture, sampled at the nearest texel.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Sampler {
    /// The picture. (0, 0) is its top left, and (1, 1) its bottom right.
    pub texture: Texture,
    /// What lies past its edges, across and down.
    pub wrap: [Wrap; 2],
    /// Where coordinates come from.
    pub source: UvSource,
    /// What they then go through.
    pub transform: Affine2,
}

impl Sampler {
    /// A sampler that takes the vertices' coordinates as they are.
    pub fn new(texture: Texture, wrap: [Wrap; 2]) -> Self {
        Self { texture, wrap, source: UvSource::Vertices, transform: Affine2::IDENTITY }
    }
}

/// What lies past a texture's edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    /// The edge's texels.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture, mirrored every second time.
    Mirror,
}

/// Where texture coordinates come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum UvSource {
    /// The vertices.
    Vertices,
    /// The normals as the camera sees them: an environment map.
    Normals,
}

/// How a lit surface answers light. Its vertex colours are its diffuse colour.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Reflectance {
    /// What each light adds, whichever way the surface faces.
    pub ambient: Vec3,
    /// Its colour with no light.
    pub emission: Vec3,
}

/// What a pixel's alpha does. A pixel that replaces what is there is *solid*.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Nothing: every pixel is solid.
    Opaque,
    /// Pixels with less than half are dropped, and the rest are solid.
    Cutout,
    /// It mixes the pixel with what is there.
    Alpha,
    /// The same, where colours and texels are already multiplied by their alpha.
    Premultiplied,
    /// Alpha in the DS's five bits. A translucent pixel is not drawn over another that has
    /// the same polygon id.
    Ds {
        /// From 0 to 63.
        polygon_id: u8,
    },
    /// A pixel with none is dropped and one with all is solid. Any other is semi-transparent.
    Psx(PsxBlend),
}

/// The PlayStation's semi-transparency, of a front pixel F over a back one B.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PsxBlend {
    /// B/2 + F/2.
    Average,
    /// B + F.
    Add,
    /// B − F.
    Subtract,
    /// B + F/4.
    AddQuarter,
}

/// The side of a triangle that is not drawn. Its front is where its corners run anticlockwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cull {
    /// Both are drawn.
    None,
    /// Only the front is drawn.
    Back,
    /// Only the back is drawn.
    Front,
}

/// What depth does. A pixel at the same depth as an earlier one is drawn over it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// Pixels are hidden by nearer ones, and the solid ones hide others.
    SolidWrites,
    /// Translucent pixels hide others too.
    AllWrite,
    /// Pixels are hidden, but hide nothing.
    TestOnly,
    /// Pixels are drawn only on a surface at their own depth, as a decal is.
    Equal,
    /// Pixels are drawn over everything, and hide nothing.
    Ignore,
}
