//! Paints a program's panels and scenes with the one renderer, in a window or with none.
//!
//! A [`Program`] lays itself out with egui, and puts 3D pictures among its widgets with
//! `paint_scene`. A [`Screen`] turns that into pixels.

mod painter;
pub mod theme;

use std::sync::Arc;

use cartwheel_core::{Picture, Result};
use cartwheel_render::{DrawList, Frame};
use egui::{Context, FullOutput, PaintCallback, Pos2, RawInput, Rect, Ui, Vec2, ViewportId};

pub(crate) use self::painter::Painter;
use self::painter::Scene;

/// Above this many pixels, a scene on a high-density display is drawn at a pixel for each point.
const LARGEST_DENSE_SCENE: f32 = 1920.0 * 1200.0;
/// egui learns a layout's sizes in one frame and uses them in the next.
const SETTLING_FRAMES: usize = 3;

/// What a window shows.
pub trait Program {
    /// Takes the input and lays out one frame. The next one comes with new input, or when
    /// `Context::request_repaint` asks. `ViewportCommand`s set the title and close the window.
    fn show(&mut self, ui: &mut Ui);
}

impl<F: FnMut(&mut Ui)> Program for F {
    fn show(&mut self, ui: &mut Ui) {
        self(ui);
    }
}

/// Draws a list so that it fills `rect`, under whatever `ui` paints next.
pub(crate) fn paint_scene(ui: &Ui, rect: Rect, list: &DrawList) {
    paint_frame(ui, rect, |frame| frame.draw(list));
}

/// The same, for a caller that needs the frame's size in pixels, or draws several lists.
pub(crate) fn paint_frame(ui: &Ui, rect: Rect, draw: impl FnOnce(&mut Frame)) {
    let density = ui.pixels_per_point();
    let is_huge = rect.area() * density * density > LARGEST_DENSE_SCENE;
    let zoom = if is_huge { (density as usize).max(1) } else { 1 };
    let [left, top, right, bottom] = painter::pixels(rect, density);
    let [width, height] = [right - left, bottom - top].map(|side| side.div_ceil(zoom));
    // A panel may be squeezed to nothing.
    if let Ok(mut frame) = Frame::new(width, height) {
        draw(&mut frame);
        ui.painter().add(PaintCallback { rect, callback: Arc::new(Scene { frame, zoom }) });
    }
}

/// A program's picture, with no window.
#[derive(Debug)]
pub struct Screen {
    context: Context,
    painter: Painter,
    frame: Frame,
    density: f32,
}

impl Screen {
    /// A screen of this many pixels, with `density` of them to a point.
    pub fn new([width, height]: [usize; 2], density: f32) -> Result<Self> {
        let context = Context::default();
        theme::apply(&context);
        Ok(Self {
            context,
            painter: Painter::default(),
            frame: Frame::new(width, height)?,
            density,
        })
    }

    /// Runs one frame on `input`, and paints it.
    pub fn step(&mut self, program: &mut dyn Program, input: RawInput) -> &Frame {
        let output = self.run(program, input);
        self.painter.paint(&self.context, output, &mut self.frame);
        &self.frame
    }

    /// The picture once the layout has settled. The program's clock stands still meanwhile.
    pub fn picture(&mut self, program: &mut dyn Program) -> Picture {
        let still =
            RawInput { time: Some(self.context.time()), predicted_dt: 0.0, ..RawInput::default() };
        for _ in 1..SETTLING_FRAMES {
            let mut output = self.run(program, still.clone());
            self.painter.update_textures(&mut output.textures_delta);
        }
        self.step(program, still).to_picture()
    }

    fn run(&mut self, program: &mut dyn Program, mut input: RawInput) -> FullOutput {
        let size = Vec2::from(self.frame.size().map(|side| side as f32)) / self.density;
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, size));
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(self.density);
        self.context.run_ui(input, |ui| program.show(ui))
    }
}
