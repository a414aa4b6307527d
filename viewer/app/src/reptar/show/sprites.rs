//! A level's sprites, and the sequences in which some are shown.

use std::collections::BTreeMap;

use cartwheel_library::level::{SpriteList, SpriteRecord};
use cartwheel_render::{Batch, Blend, Sampler, Texture, Vertex, Wrap};
use cartwheel_reptar::sprites::{SpriteSequence, SpriteSequences};
use cartwheel_reptar_game::TICKS_PER_SECOND;
use glam::{Vec2, Vec3, Vec4};

use crate::library::link;
use crate::reptar::files::Files;

/// A picture, and where its top left, top right, bottom left and bottom right corners are in it.
pub(super) struct Sprite {
    texture: Texture,
    corners: [Vec2; 4],
}

impl Sprite {
    fn load(files: &Files, list: &str, record: &SpriteRecord) -> Option<Self> {
        let texture = files.or_tell(files.library.texture(&link(list, &record.file)))?;
        let corners = record.texture.corners.map(|it| Vec2::from(it.map(f32::from)));
        let [low, high] =
            [Vec2::min, Vec2::max].map(|end| corners.into_iter().fold(corners[0], end));
        Some(Self { texture, corners: corners.map(|it| (it - low) / (high - low).max(Vec2::ONE)) })
    }

    /// A quad between the same four corners, without so much of its top.
    pub(super) fn quad(&self, places: [Vec3; 4], cut: f32, color: Vec4) -> Batch<'static> {
        let corner = |at: usize| {
            let below = at | 2;
            let position = places[at].lerp(places[below], cut);
            Vertex {
                uv: self.corners[at].lerp(self.corners[below], cut),
                color,
                ..Vertex::at(position)
            }
        };
        let mut batch = Batch::quad([0, 1, 3, 2].map(corner));
        batch.style.sampler = Some(Sampler::new(self.texture.clone(), [Wrap::Clamp; 2]));
        batch.style.blend = Blend::Cutout;
        batch
    }
}

pub(super) struct Sprites {
    pictures: BTreeMap<u16, Sprite>,
    sequences: SpriteSequences,
}

/// The sprite that a sequence shows after some ticks, unless it has ended.
fn sprite_at(sequence: &SpriteSequence, ticks: f32) -> Option<u16> {
    let milliseconds = ticks * 1000.0 / TICKS_PER_SECOND as f32;
    let frame = (milliseconds / f32::from(sequence.milliseconds_per_frame.max(1))) as usize;
    let frame = if sequence.loops { frame.checked_rem(sequence.sprites.len())? } else { frame };
    sequence.sprites.get(frame).copied()
}

impl Sprites {
    pub(super) fn load(
        files: &Files,
        (path, list): (String, SpriteList),
        sequences: SpriteSequences,
    ) -> Self {
        let pictures =
            list.sprites.iter().filter_map(|(&at, it)| Some((at, Sprite::load(files, &path, it)?)));
        Self { pictures: pictures.collect(), sequences }
    }

    #[cfg(test)]
    pub(super) fn only(number: u16, texture: Texture) -> Self {
        let sprite = Sprite { texture, corners: [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] };
        Self { pictures: [(number, sprite)].into(), sequences: SpriteSequences::default() }
    }

    pub(super) fn get(&self, number: u16) -> Option<&Sprite> {
        self.pictures.get(&number)
    }

    /// A sprite, or by a sequence's id the one that it has come to.
    pub(super) fn at(&self, number: u16, ticks: f32) -> Option<&Sprite> {
        self.get(number)
            .or_else(|| self.in_sequence(number, ticks))
            .or_else(|| self.in_sequence(number, 0.0))
    }

    /// What a sequence shows after some ticks, if the level has that and it has not ended.
    pub(super) fn in_sequence(&self, id: u16, ticks: f32) -> Option<&Sprite> {
        self.get(sprite_at(self.sequences.sequences.get(&id)?, ticks)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_keeps_its_time_and_then_loops_or_ends() {
        let shown = |loops| {
            let sequence =
                SpriteSequence { milliseconds_per_frame: 200, loops, sprites: vec![7, 9] };
            [0.0, 5.0, 7.0, 13.0].map(|ticks| sprite_at(&sequence, ticks))
        };
        assert_eq!(shown(true), [7, 7, 9, 7].map(Some));
        assert_eq!(shown(false), [Some(7), Some(7), Some(9), None]);
    }
}
