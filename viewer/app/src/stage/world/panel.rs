//! The side panel of a model, a course or a level.

use egui::{Button, RichText, ScrollArea, Ui};

use super::{LAYER_KEYS, WorldStage};
use crate::stage::widgets::{facts, heading, rows, swatch};

const CLIP_LIST_HEIGHT: f32 = 260.0;

impl WorldStage {
    pub(super) fn panel(&mut self, ui: &mut Ui) {
        for warning in self.content.warnings.as_slice() {
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.rig.flies, false, "Orbit");
            ui.selectable_value(&mut self.rig.flies, true, "Fly");
            if ui.button("Frame").clicked() {
                self.rig.frame_anew();
            }
        });
        if self.content.scene.is_some() {
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.wireframe, "Wireframe");
                if self.content.layers.is_empty() {
                    ui.checkbox(&mut self.has_grid, "Grid");
                } else {
                    ui.checkbox(&mut self.hides_scene, "Overlays only");
                }
            });
        }
        if self.content.other_look.is_some() {
            let choice = ui.checkbox(&mut !self.hides_stand_ins, "Stand-in colours");
            if choice.on_hover_text("Plain, shaded colours where there is no texture").changed() {
                self.hides_stand_ins ^= true;
                self.content.swap_looks();
            }
        }
        if let Some(record) =
            self.chosen.and_then(|(name, number)| self.layer(name)?.record(number))
        {
            heading(ui, &record.title);
            facts(ui, "record", rows(&record.fields));
        }
        self.layer_list(ui);
        self.clip_list(ui);
        if self.has_grid && !self.content.subject.points.is_empty() {
            let bounds = self.content.subject.bounds();
            let [x, y, z] = (bounds.max - bounds.min).to_array();
            facts(ui, "model", [("Size", format!("{x:.2} × {y:.2} × {z:.2} m"))]);
        }
    }

    fn layer_list(&mut self, ui: &mut Ui) {
        if !self.content.layers.is_empty() {
            heading(ui, "Overlays");
        }
        let mut toggled = None;
        for (index, layer) in self.content.layers.iter().enumerate() {
            let mut is_on = self.shown.contains(layer.name);
            ui.horizontal(|ui| {
                let key = LAYER_KEYS.get(index).map_or(" ", |key| key.symbol_or_name());
                ui.label(RichText::new(key).monospace().weak());
                if ui.checkbox(&mut is_on, layer.name).changed() {
                    toggled = Some(layer.name);
                }
                ui.weak(layer.len().to_string());
                if layer.legend.is_empty() {
                    swatch(ui, layer.color);
                }
            });
            for (name, color) in layer.legend.iter().filter(|_| is_on) {
                ui.horizontal(|ui| {
                    ui.add_space(34.0);
                    swatch(ui, *color);
                    ui.label(name);
                });
            }
        }
        toggled.into_iter().for_each(|name| self.toggle_layer(name));
    }

    fn clip_list(&mut self, ui: &mut Ui) {
        if self.clips().iter().all(|clip| clip.duration == 0.0) && self.clips().len() < 2 {
            return;
        }
        heading(ui, "Clips");
        let (mut toggled, row) = (None, ui.spacing().interact_size.y + 2.0);
        let list = ScrollArea::vertical()
            .id_salt("clips")
            .max_height(CLIP_LIST_HEIGHT)
            .auto_shrink([false, true]);
        list.show_rows(ui, row, self.clips().len(), |ui, indices| {
            for index in indices {
                let clip = &self.clips()[index];
                let button =
                    Button::selectable(self.playing.contains(&index), &clip.name).truncate();
                let button = button.right_text(format!("{:.2} s", clip.duration));
                if ui.add_sized([ui.available_width(), row], button).clicked() {
                    toggled = Some(index);
                }
            }
        });
        toggled.into_iter().for_each(|index| self.toggle_clip(index));
    }
}
