//! A hint card, laid out from its JSON as the game does it.

use cartwheel_library::LoadError;
use cartwheel_library::reptar_data::CardDocument;
use cartwheel_render::{Frame, Texture};
use cartwheel_reptar::text::Card;
use egui::Ui;

use super::canvas::{self, Canvas};
use super::widgets::{facts, heading};
use super::{Clock, Keys, Stage};
use crate::cards::CardArt;
use crate::catalog::Item;
use crate::library::Library;

const FRAMES_A_SECOND: f64 = 30.0;
const TELEVISION: f32 = 4.0 / 3.0;

#[derive(Default)]
pub(super) struct CardStage {
    slot: u16,
    card: Card,
    /// Or why the card cannot be laid out. Its text is still shown then.
    art: Option<Result<CardArt, String>>,
    /// The frame that is on the canvas.
    drawn: Option<usize>,
    canvas: Canvas,
    clock: Clock,
}

impl Stage for CardStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let CardDocument { slot, card, picture } = library.document(&item.file)?;
        let art = match CardArt::load(library, &item.file) {
            Err(error) if picture.is_none() || !matches!(self.art, Some(Ok(_))) => {
                Err(error.to_string())
            }
            art => Ok(art?),
        };
        let frames = art.as_ref().map_or(0, |art| art.backdrops.period());
        self.clock.set_length(frames as f64 / FRAMES_A_SECOND, FRAMES_A_SECOND);
        (self.slot, self.card, self.art, self.drawn) = (slot, card, Some(art), None);
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        if self.lay_out() {
            self.canvas.show(ui);
        } else {
            ui.centered_and_justified(|ui| ui.heading(self.card.lines.join("\n")));
        }
    }

    fn draw(&mut self, frame: &mut Frame) -> bool {
        let is_laid_out = self.lay_out();
        self.canvas.draw(frame);
        is_laid_out
    }

    fn controls(&mut self, ui: &mut Ui) {
        if let Some(Err(why)) = &self.art {
            ui.colored_label(ui.visuals().warn_fg_color, why);
        }
        facts(ui, "card", [("Slot", self.slot.to_string())]);
        heading(ui, "Text");
        ui.label(self.card.lines.join("\n"));
    }

    fn keys(&self) -> Keys {
        canvas::KEYS
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(&mut self.clock)
    }
}

impl CardStage {
    /// Puts the clock's frame on the canvas, if there is the art for it.
    fn lay_out(&mut self) -> bool {
        let (Some(Ok(art)), frame) = (&self.art, self.clock.frame()) else { return false };
        if self.drawn.replace(frame) != Some(frame) {
            self.canvas.texture = art.draw(&self.card, frame).ok().as_ref().map(Texture::from);
            self.canvas.shape = Some(TELEVISION);
        }
        true
    }
}
