//! The side panel of a particle archive: the resource, its pools, its fields and saving.

use std::path::Path;

use cartwheel_core::Warnings;
use cartwheel_library::{to_json, write_whole};
use cartwheel_particles::Settings;
use egui::{Button, ComboBox, DragValue, Mesh, Rect, RichText, Sense, TextEdit, Ui, lerp, vec2};

use super::history::History;
use super::{ParticleStage, fields};
use crate::particles::Motion;
use crate::screen::theme;
use crate::stage::Stage;
use crate::stage::widgets::heading;

const CHART_HEIGHT: f32 = 36.0;
const MOTIONS: [(&str, Motion); 3] = [
    ("Still", Motion::Still),
    ("Line", Motion::Line([0.05, 0.0, 0.0])),
    ("Circle", Motion::Circle(1.0)),
];

impl ParticleStage {
    pub(super) fn panel(&mut self, ui: &mut Ui) {
        if self.count() == 0 {
            ui.label("It has no resources that can be read.");
            return;
        }
        let (mut chosen, descriptions) = (self.resource, self.archive.descriptions());
        let list = ComboBox::from_label("Resource")
            .selected_text(format!("{chosen} of 0 to {}", self.count() - 1));
        list.height(420.0).show_ui(ui, |ui| {
            for (index, description) in descriptions.iter().enumerate() {
                let brief: Vec<_> = description.split("; ").take(2).collect();
                ui.selectable_value(&mut chosen, index, format!("{index}: {}", brief.join("; ")));
            }
        });
        self.choose(chosen);
        ui.weak(&descriptions[self.resource]);
        self.settings(ui);
        self.pools(ui);

        heading(ui, "Fields");
        self.file_buttons(ui);
        match fields::edit(ui, &self.archive.spa().resources[self.resource]) {
            Some(Ok(edited)) => self.change(edited),
            Some(Err(why)) => self.report = Some(Err(why)),
            None => {}
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.history.close();
        }
    }

    fn settings(&mut self, ui: &mut Ui) {
        let before = self.options.clone();
        let options = &mut self.options;
        ui.horizontal(|ui| {
            let label = ui.label("Seed");
            ui.add(DragValue::new(&mut options.seed).speed(0.1)).labelled_by(label.id);
            let label = ui.label("Ticks a second");
            ui.add(DragValue::new(&mut options.tick_rate).range(1..=240).speed(0.2))
                .labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            ui.label("Emitter");
            MOTIONS.into_iter().for_each(|(name, motion)| {
                drop(ui.selectable_value(&mut options.motion, motion, name))
            });
        });
        ui.horizontal(|ui| {
            ui.label("Background");
            let [color @ .., _] = &mut options.background;
            ui.color_edit_button_srgb(color);
            ui.checkbox(&mut self.hides_grid, "No grid");
        });
        heading(ui, "Pools");
        ui.horizontal(|ui| {
            let label = ui.label("Particle slots");
            ui.add(DragValue::new(&mut options.particle_slots).range(1..=4000))
                .labelled_by(label.id);
            ui.selectable_value(
                &mut options.particle_slots,
                Settings::default().particle_slots,
                "As in a race",
            );
        });
        if self.options != before {
            self.run(self.options.motion != before.motion);
        }
    }

    /// The particles that live in each tick, as a chart on which a click goes to that tick.
    fn pools(&mut self, ui: &mut Ui) {
        let Some(pools) = self.take.as_ref().map(|take| take.pools()) else { return };
        let (slots, most) = (
            usize::from(self.options.particle_slots),
            pools.iter().map(|it| it[1]).max().unwrap_or(0),
        );
        let (rect, response) = ui
            .allocate_exact_size(vec2(ui.available_width(), CHART_HEIGHT), Sense::click_and_drag());
        if let Some(pointer) = response.interact_pointer_pos() {
            self.clock.is_playing = false;
            self.clock.seek_frame(
                (((pointer.x - rect.left()) / rect.width() * pools.len() as f32) as usize)
                    .min(pools.len() - 1),
            );
        }
        let (x, mut chart) =
            (|tick: usize| lerp(rect.x_range(), tick as f32 / pools.len() as f32), Mesh::default());
        chart.add_colored_rect(rect, ui.visuals().extreme_bg_color);
        for (tick, &[_, particles]) in pools.iter().enumerate() {
            let top = rect.bottom() - rect.height() * particles as f32 / most.max(1) as f32;
            let color = if particles == slots {
                ui.visuals().error_fg_color
            } else {
                ui.visuals().selection.bg_fill
            };
            chart.add_colored_rect(
                Rect::from_x_y_ranges(x(tick)..=x(tick + 1), top..=rect.bottom()),
                color,
            );
        }
        ui.painter().add(chart);
        ui.painter().vline(x(self.clock.frame()), rect.y_range(), (1.5, theme::ACCENT));
        let [emitters, particles] = pools.get(self.clock.frame()).copied().unwrap_or_default();
        let emitter_slots = Settings::default().emitter_slots;
        ui.label(format!("{particles} of {slots} particles, at most {most}\n{emitters} of {emitter_slots} emitters"));
        if most == slots {
            ui.colored_label(ui.visuals().error_fg_color, "The pool fills up, and births are lost");
        }
    }

    fn file_buttons(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.add_enabled(self.history.can_undo(), Button::new("Undo")).clicked() {
                self.travel(History::undo);
            }
            if ui.add_enabled(self.history.can_redo(), Button::new("Redo")).clicked() {
                self.travel(History::redo);
            }
            if ui.add_enabled(self.has_unsaved_edits(), Button::new("Save JSON")).clicked() {
                self.save();
            }
            if self.has_unsaved_edits() {
                ui.label(RichText::new("edited").color(theme::ACCENT));
            }
        });
        ui.horizontal(|ui| {
            let button = ui.button(if self.export.1 { "Replace it" } else { "Save as .spa" });
            let label = ui.label("to");
            let path =
                ui.add(TextEdit::singleline(&mut self.export.0).desired_width(f32::INFINITY));
            self.export.1 &= !path.labelled_by(label.id).changed();
            if button.clicked() {
                self.report = Some(self.export());
            }
        });
        match &self.report {
            Some(Ok(done)) => drop(ui.weak(done)),
            Some(Err(why)) => drop(ui.colored_label(ui.visuals().error_fg_color, why)),
            None => {}
        }
    }

    pub(super) fn save(&mut self) {
        let written = write(&self.file, &to_json(self.archive.spa()));
        if written.is_ok() {
            self.saved.clone_from(&self.archive.spa().resources);
        }
        self.report = Some(written);
    }

    fn export(&mut self) -> Result<String, String> {
        // A path that is copied from a file manager often comes in quotes.
        let path = Path::new(self.export.0.trim().trim_matches('"'));
        if !std::mem::take(&mut self.export.1) && path.exists() {
            self.export.1 = true;
            return Err(format!("{} is there already", path.display()));
        }
        let mut warnings = Warnings::new();
        let done =
            write(path, &self.archive.to_file(&mut warnings).map_err(|error| error.to_string())?)?;
        Ok([vec![done], warnings.into_vec()].concat().join("\n"))
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<String, String> {
    write_whole(path, bytes)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(format!("Saved {}", path.display()))
}
