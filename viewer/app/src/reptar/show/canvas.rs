//! The game's screen of 512×240 in the middle of the picture: its sprites and its text.
//!
//! Places are the game's pixels from the screen's centre, with y down.

use cartwheel_core::Picture;
use cartwheel_library::reptar_data::{CardDocument, CardsDocument};
use cartwheel_render::gltf::Model;
use cartwheel_render::{Batch, Blend, Depth, DrawList, Sampler, Space, Texture, Wrap};
use cartwheel_reptar::text::{Backdrops, Font, Fonts, Strings};
use cartwheel_reptar_game::MOST_GOLFERS;
use glam::{IVec2, Vec2, Vec4, vec2};

use super::art::load_model;
use super::moment::projection_distance;
use super::sprites::Sprites;
use crate::cards::CardArt;
use crate::library::link;
use crate::reptar::files::Files;

const SCREEN: Vec2 = vec2(512.0, 240.0);
/// A television shows this many of the screen's pixels across in the height of one.
const PIXEL_RATIO: f32 = 1.6;
pub(super) const MENU_LENS: i32 = 512;
/// The model behind a message.
const PANEL: &str = "/BURST2.CMD.GLB";
const LOGO: &str = "/LOGO.CMD.GLB";
/// A glyph is multiplied by its colour, over this.
const NEUTRAL: f32 = 128.0;
const SHADOW_OFFSET: i32 = 2;

pub(super) type Ink = [u8; 3];
pub(super) const WHITE: Ink = [128; 3];
pub(super) const YELLOW: Ink = [236, 205, 19];
pub(super) const RED: Ink = [200, 40, 40];
pub(super) const GREEN: Ink = [50, 170, 60];
pub(super) const BLUE: Ink = [60, 90, 220];
/// The colours of golf's players.
pub(super) const PLAYERS: [Ink; MOST_GOLFERS] = [RED, GREEN, BLUE, YELLOW];

/// What every level's screens are drawn with.
pub(super) struct Lettering {
    /// Its backdrop is clear, since ours fills a picture of any shape.
    art: CardArt,
    backdrops: Backdrops,
    atlas: Texture,
    pub(super) panel: Option<Model>,
    pub(super) logo: Option<Model>,
}

impl Lettering {
    /// Lettering that draws nothing, for a disc that has lost its font.
    pub(super) fn blank() -> Self {
        let clear = Picture::direct(1, 1, vec![[0; 4]]).expect("it has its one pixel");
        let art = CardArt {
            fonts: Fonts::default(),
            atlas: clear.clone(),
            strings: Strings { strings: Vec::new() },
            backdrops: Backdrops(vec![clear.clone()]),
            is_stretched: false,
        };
        Self {
            art,
            backdrops: Backdrops(Vec::new()),
            atlas: Texture::from(&clear),
            panel: None,
            logo: None,
        }
    }

    pub(super) fn load(files: &Files) -> Self {
        let blank = Self::blank();
        let art = files.or_tell(CardArt::load(&files.library, &files.table("cards")));
        let Some(mut art) = art else { return blank };
        let backdrops = std::mem::replace(&mut art.backdrops, blank.art.backdrops);
        let [panel, logo] = [PANEL, LOGO].map(|name| {
            let mut outputs = files.library.manifest.assets.iter().flat_map(|asset| &asset.outputs);
            load_model(files, outputs.find(|path| path.to_ascii_uppercase().ends_with(name))?)
        });
        Self { atlas: Texture::from(&art.atlas), art, backdrops, panel, logo }
    }

    /// A card's text, over nothing.
    pub(super) fn card(&self, files: &Files, slot: u16) -> Option<Texture> {
        let index = files.table("cards");
        let cards = files.document::<CardsDocument>(&index)?.cards;
        let path = link(&index, &cards.iter().find(|card| card.slot == slot)?.document);
        let card = files.document::<CardDocument>(&path)?.card;
        files.or_tell(self.art.draw(&card, 0)).map(|picture| Texture::from(&picture))
    }
}

/// How a text lies about its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    TopLeft,
    TopCentre,
    Centre,
}

pub(super) struct Canvas<'a> {
    /// The picture's pixels, and how many of them one of the game's covers.
    pub(super) size: Vec2,
    scale: Vec2,
    /// The projection distance, on which the size of every sprite depends.
    distance: f32,
    pub(super) lettering: &'a Lettering,
    sprites: &'a Sprites,
    pub(super) batches: Vec<Batch<'static>>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(size: Vec2, lettering: &'a Lettering, sprites: &'a Sprites) -> Self {
        let pixel = vec2(1.0 / PIXEL_RATIO, 1.0);
        let scale = pixel * (size / (SCREEN * pixel)).min_element();
        let distance = projection_distance(MENU_LENS);
        Self { size, scale, distance, lettering, sprites, batches: Vec::new() }
    }

    pub(super) fn set_lens(&mut self, field_of_view: i32) {
        self.distance = projection_distance(field_of_view);
    }

    fn pixel(&self, place: Vec2) -> Vec2 {
        self.size / 2.0 + place * self.scale
    }

    /// Half the width and height that the game's size of a sprite comes to: two sides and a depth.
    pub(super) fn half_size(&self, [width, height, depth]: [i32; 3]) -> Vec2 {
        vec2(PIXEL_RATIO * width as f32, height as f32) * self.distance / depth as f32
    }

    /// A sprite of the game's size, about a place.
    pub(super) fn sprite(&mut self, number: u16, size: [i32; 3], place: [i32; 2]) {
        let (middle, half) = (IVec2::from(place).as_vec2(), self.half_size(size));
        self.stretched(number, [middle - half, middle + half], 0.0);
    }

    /// A sprite from one corner to the other, without a share of its top.
    pub(super) fn stretched(&mut self, number: u16, corners: [Vec2; 2], cut: f32) {
        let Some(sprite) = self.sprites.get(number) else { return };
        let [from, to] = corners.map(|corner| self.pixel(corner));
        let places = [from, from.with_x(to.x), from.with_y(to.y), to].map(|it| it.extend(0.0));
        let mut batch = sprite.quad(places, cut, Vec4::ONE);
        (batch.space, batch.style.depth) = (Space::Screen, Depth::Ignore);
        self.batches.push(batch);
    }

    /// One of the disc's strings.
    pub(super) fn string(&self, index: u16) -> Option<&'a str> {
        self.lettering.art.strings.get(index)
    }

    pub(super) fn font(&self, number: usize) -> &'a Font {
        &self.lettering.art.fonts.0[number]
    }

    /// Text in one of the three fonts, over its shadow.
    pub(super) fn text(
        &mut self,
        text: &str,
        font: usize,
        ink: Ink,
        place: [i32; 2],
        anchor: Anchor,
    ) {
        let font = self.font(font);
        let height = i32::from(font.line_height);
        let extent = IVec2::new(font.measure(text), text.split('\n').count() as i32 * height);
        let start = IVec2::from(place)
            - match anchor {
                Anchor::TopLeft => IVec2::ZERO,
                Anchor::TopCentre => extent.with_y(0) / 2,
                Anchor::Centre => extent / 2,
            };
        let (glyphs, _) = font.lay_out(text);
        for (offset, ink) in [(SHADOW_OFFSET, [1; 3]), (0, ink)] {
            let color = (glam::Vec3::from(ink.map(f32::from)) / NEUTRAL).extend(1.0);
            for placed in &glyphs {
                let corner =
                    start.as_vec2() + IVec2::new(placed.x, placed.y).as_vec2() + offset as f32;
                let texel = vec2(placed.glyph.u.into(), placed.glyph.v.into());
                let size = vec2(placed.glyph.width.into(), height as f32);
                let place = [corner, corner + size].map(|it| self.pixel(it).round());
                let atlas = &self.lettering.atlas;
                self.batches.push(Batch::sprite(place, atlas, [texel, texel + size], color));
            }
        }
    }

    /// A picture that fills the game's screen.
    pub(super) fn picture(&mut self, texture: &Texture) {
        let place = [-SCREEN, SCREEN].map(|corner| self.pixel(corner / 2.0));
        let whole = Vec2::from(texture.size().map(|side| side as f32));
        let mut batch = Batch::sprite(place, texture, [Vec2::ZERO, whole], Vec4::ONE);
        batch.style.blend = Blend::Cutout;
        self.batches.push(batch);
    }

    /// Fills the picture with the cards' backdrop, behind all else in a list that is still empty.
    pub(super) fn backdrop(&self, frame: usize, list: &mut DrawList) {
        let Some(tile) = self.lettering.backdrops.at(frame) else { return };
        let stretch = vec2(if self.lettering.art.is_stretched { PIXEL_RATIO } else { 1.0 }, 1.0);
        let texel = |pixel: Vec2| (pixel - self.pixel(-SCREEN / 2.0)) / self.scale / stretch;
        let (place, tile) = ([Vec2::ZERO, self.size], Texture::from(&tile));
        let mut batch = Batch::sprite(place, &tile, place.map(texel), Vec4::ONE);
        batch.style.sampler = Some(Sampler::new(tile, [Wrap::Repeat; 2]));
        batch.style.blend = Blend::Opaque;
        list.batches.push(batch);
    }

    /// Dims all that is drawn so far to a brightness from 0 to 1.
    pub(super) fn darken(&mut self, brightness: f32) {
        if brightness < 1.0 {
            let black = Vec4::W * (1.0 - brightness.max(0.0));
            self.batches.push(Batch::rectangle([Vec2::ZERO, self.size], black));
        }
    }
}
