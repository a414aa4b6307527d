//! Puts the camera where it sees all of some quads, and draws them.

use std::collections::BTreeMap;

use cartwheel_core::{Picture, Result};
use cartwheel_render::{Batch, Blend, Camera, DrawList, Frame, Lens, Vertex};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::run::Sprite;
use super::{Archive, Options};
use crate::staging::{eye_that_sees, tint};

/// A long lens, so that particles keep nearly one size.
pub(super) const FIELD_OF_VIEW: f32 = 30_f32.to_radians();
/// The part of the picture that the effect fills.
const FILL: f32 = 0.94;

/// A camera's place, in the space in which the quads are given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Framing {
    pub(super) eye: Vec3,
    pub(super) near: f32,
}

impl Framing {
    /// The nearest place from which every corner is in the picture, but for quads that have escaped.
    pub(super) fn around<'a>(
        sprites: impl Iterator<Item = &'a Sprite> + Clone,
        options: &Options,
    ) -> Self {
        let [width, height] = options.size.map(|side| side as f32);
        let slope = Vec2::new(width / height, 1.0) * (FIELD_OF_VIEW / 2.0).tan() * FILL;
        let corners =
            sprites.filter(|sprite| !sprite.has_escaped).flat_map(|sprite| sprite.corners);
        let (eye, distance) = eye_that_sees(corners, slope);
        let nearer = distance / options.zoom;
        Self { eye: eye + Vec3::Z * (nearer - distance), near: nearer / 100.0 }
    }

    /// Where the world's origin is in a picture, and how many pixels a unit covers there.
    pub(super) fn origin(self, size: [usize; 2]) -> (Vec2, f32) {
        let half = Vec2::from(size.map(|side| side as f32)) / 2.0;
        let scale = half.y / ((FIELD_OF_VIEW / 2.0).tan() * self.eye.z.max(self.near));
        (half + Vec2::new(-self.eye.x, self.eye.y) * scale, scale)
    }

    /// One tick's picture.
    pub(super) fn draw(
        self,
        sprites: &[Sprite],
        archive: &Archive,
        options: &Options,
    ) -> Result<Picture> {
        let mut list = self.list(sprites, archive);
        list.background = options.background;
        let mut frame = Frame::new(options.size[0], options.size[1])?;
        frame.draw(&list);
        Ok(frame.to_picture())
    }

    /// One tick's quads, as the console blends them.
    pub(super) fn list(self, sprites: &[Sprite], archive: &Archive) -> DrawList<'static> {
        let lens = Lens::Perspective { field_of_view: FIELD_OF_VIEW };
        let view = Affine3A::from_translation(-self.eye);
        let mut list = DrawList::new(Camera { view, lens, near: self.near, ..Camera::default() });
        list.batches.extend(sprites.iter().map(|sprite| batch(sprite, archive)));
        list
    }
}

pub(super) fn batch(sprite: &Sprite, archive: &Archive) -> Batch<'static> {
    let color = tint(sprite.color.to_rgba()).with_w(sprite.opacity());
    let (corners, uvs) = (sprite.corners, sprite.uvs());
    let mut batch = Batch::quad([0, 1, 2, 3].map(|at| Vertex {
        uv: uvs[at],
        color,
        ..Vertex::at(corners[at])
    }));
    let texture = archive.textures.get(usize::from(sprite.texture)).and_then(Option::as_ref);
    batch.style.sampler = texture.map(|(_, sampler)| sampler.clone());
    batch.style.blend = Blend::Ds { polygon_id: sprite.polygon_id };
    batch
}

/// The tick that shows the most, by the size and the alpha of its quads.
pub(super) fn fullest(ticks: &[Vec<Sprite>]) -> usize {
    let totals = ticks.iter().map(|sprites| ink(sprites));
    totals.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(tick, _)| tick)
}

/// Quads in one place count once, or a burst would be at its fullest before it has opened.
fn ink(sprites: &[Sprite]) -> f32 {
    // A side, not an area, so that one large, faint flash does not outweigh many particles.
    let side = |sprite: &Sprite| {
        let [a, b, c, d] = sprite.corners.map(Vec3::xy);
        (c - a).perp_dot(d - b).abs().sqrt()
    };
    let spacing = sprites.iter().map(side).sum::<f32>() / sprites.len() as f32;
    let mut places = BTreeMap::<_, f32>::new();
    for sprite in sprites.iter().filter(|sprite| !sprite.has_escaped) {
        let place = (sprite.center().xy() / spacing).round().as_ivec2().to_array();
        let most = places.entry(place).or_default();
        *most = most.max(side(sprite) * sprite.opacity());
    }
    places.values().sum()
}
