//! A picture that can be zoomed and moved.

use cartwheel_core::Picture;
use cartwheel_render::{Batch, Camera, DrawList, Frame, Texture, Wrap};
use egui::{Align2, Key, Sense, Ui};
use glam::{Vec2, Vec4};

use super::Keys;
use super::widgets::{caption, pressed, wheel_zoom};
use crate::screen::{paint_frame, theme};

pub(super) const KEYS: Keys = &[("Drag", "move"), ("Wheel or + -", "zoom"), ("F", "fit")];

const ZOOMS: [f32; 2] = [1.0 / 32.0, 128.0];
/// The most that a small picture is enlarged by itself.
const LARGEST_FIT: f32 = 16.0;
const FILL: f32 = 0.96;
/// The squares that show through where a picture is clear.
const CHEQUER: [[u8; 4]; 2] = [[0x3A, 0x40, 0x50, 0xFF], [0x46, 0x4D, 0x5F, 0xFF]];
const CHEQUER_SIDE: f32 = 8.0;

#[derive(Debug, Clone, Default)]
pub(super) struct Canvas {
    pub(super) texture: Option<Texture>,
    /// The shape that it is shown in, if its pixels are not square.
    pub(super) shape: Option<f32>,
    /// The pixels of the screen for one of its rows. With none, it fits.
    zoom: Option<f32>,
    /// From the stage's middle to its own, in pixels of the screen.
    offset: Vec2,
}

impl Canvas {
    /// Its size at a zoom of 1.
    fn size(&self) -> Vec2 {
        let size =
            self.texture.as_ref().map_or(Vec2::ONE, |it| it.size().map(|side| side as f32).into());
        self.shape.map_or(size, |shape| size.with_x(size.y * shape))
    }

    /// A picture that is enlarged gets whole pixels, so that they are all of one size.
    fn zoom(&self, stage: Vec2) -> f32 {
        let fit = (stage * FILL / self.size()).min_element();
        self.zoom.unwrap_or(if fit < 2.0 { fit } else { fit.floor().min(LARGEST_FIT) })
    }

    fn corners(&self, stage: Vec2) -> [Vec2; 2] {
        let size = self.size() * self.zoom(stage);
        let from = ((stage - size) / 2.0 + self.offset).round();
        [from, from + size]
    }

    /// Draws it on a frame that stands for a stage of `stage` pixels.
    fn draw_as(&self, frame: &mut Frame, stage: Vec2) {
        let mut list = DrawList::new(Camera::default());
        list.background = theme::STAGE.to_array();
        let chequer = Picture::direct(2, 2, [0, 1, 1, 0].map(|at| CHEQUER[at]).into());
        if let Some((texture, chequer)) = self.texture.as_ref().zip(chequer.ok()) {
            let place @ [from, to] =
                self.corners(stage).map(|at| at * frame.size()[1] as f32 / stage.y);
            let squares = [Vec2::ZERO, (to - from) / CHEQUER_SIDE];
            let mut behind = Batch::sprite(place, &Texture::from(&chequer), squares, Vec4::ONE);
            behind.style.sampler.iter_mut().for_each(|sampler| sampler.wrap = [Wrap::Repeat; 2]);
            let whole = [Vec2::ZERO, texture.size().map(|side| side as f32).into()];
            list.batches = vec![behind, Batch::sprite(place, texture, whole, Vec4::ONE)];
        }
        frame.draw(&list);
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        self.draw_as(frame, frame.size().map(|side| side as f32).into());
    }

    /// Fills `ui`, and gives the texel under the pointer.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<[usize; 2]> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        let pixels = |points: egui::Vec2| Vec2::new(points.x, points.y) * ui.pixels_per_point();
        let (stage, pointer) =
            (pixels(rect.size()), response.hover_pos().map(|at| pixels(at - rect.min)));
        self.offset += pixels(response.drag_delta());

        let mut factor = wheel_zoom(ui, &response);
        for (key, step) in [(Key::Plus, 2.0), (Key::Equals, 2.0), (Key::Minus, 0.5)] {
            factor *= if pressed(ui, key) { step } else { 1.0 };
        }
        if factor != 1.0 {
            let (old, anchor) =
                (self.zoom(stage), pointer.map_or(Vec2::ZERO, |at| at - stage / 2.0));
            let new = (old * factor).clamp(ZOOMS[0], ZOOMS[1]);
            (self.zoom, self.offset) = (Some(new), anchor + (self.offset - anchor) * new / old);
        }
        if pressed(ui, Key::F) {
            (self.zoom, self.offset) = (None, Vec2::ZERO);
        }
        paint_frame(ui, rect, |frame| self.draw_as(frame, stage));
        if pointer.is_some() || self.zoom.is_some() {
            let percent = format!("{:.0}%", self.zoom(stage) * 100.0);
            caption(ui, rect.right_bottom() - egui::vec2(8.0, 8.0), Align2::RIGHT_BOTTOM, percent);
        }

        let ([from, to], size) = (self.corners(stage), self.texture.as_ref()?.size());
        let part = ((pointer? - from) / (to - from)).to_array();
        let texel = |axis: usize| ((part[axis] * size[axis] as f32) as usize).min(size[axis] - 1);
        part.iter().all(|part| (0.0..1.0).contains(part)).then(|| [texel(0), texel(1)])
    }
}
