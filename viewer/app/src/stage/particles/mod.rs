//! A particle archive: playing its resources, and editing them.

mod fields;
mod history;
mod panel;

use std::path::PathBuf;

use cartwheel_library::{LoadError, without_extension};
use cartwheel_nitro::spa::Resource;
use cartwheel_render::Frame;
use egui::{Align2, Key, Modifiers, Sense, Ui, vec2};

use self::history::History;
use super::widgets::{caption, cycled, pressed, wheel_zoom};
use super::{Clock, Keys, Look, Stage};
use crate::catalog::Item;
use crate::library::Library;
use crate::particles::{Archive, Options, Take};
use crate::screen::paint_frame;

const DEGREES_FOR_A_POINT: f32 = 0.35;
const ZOOMS: [f32; 2] = [0.05, 20.0];

/// The resources, and the one that was being edited.
type Snapshot = (Vec<Resource>, usize);

#[derive(Default)]
pub(super) struct ParticleStage {
    /// The JSON on disk.
    file: PathBuf,
    /// With the user's edits.
    archive: Archive,
    /// The resources as the file has them.
    saved: Vec<Resource>,
    history: History<Snapshot>,
    resource: usize,
    options: Options,
    /// The last run that had a result.
    take: Option<Take>,
    /// Why the resource, as it now is, has none.
    fault: Option<String>,
    /// Where "Save as .spa" writes, and whether the user has been told that a file is there.
    export: (String, bool),
    /// How the last saving went.
    report: Option<Result<String, String>>,
    hides_grid: bool,
    clock: Clock,
}

impl Stage for ParticleStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let file = library.path(&item.file);
        let mut archive = Archive::load(&file)?;
        let (stored, is_first) = (archive.spa().resources.clone(), self.file != file);
        if is_first {
            self.resource = archive.emitting().next().unwrap_or(0);
            let name = without_extension(item.name());
            let path = PathBuf::from(format!("{name}.edited.spa"));
            self.export.0 = std::path::absolute(&path).unwrap_or(path).display().to_string();
        } else if stored == self.saved {
            // Some other file has changed, and the edits stay.
            archive.spa_mut().resources.clone_from(&self.archive.spa().resources);
        } else {
            // Undo brings back whatever was not saved.
            self.history.close();
            self.history.record(self.snapshot());
            self.history.close();
        }
        (self.file, self.archive, self.saved) = (file, archive, stored);
        self.resource = self.resource.min(self.count().saturating_sub(1));
        self.run(is_first);
        Ok(())
    }

    fn dress(&mut self, look: &Look) -> Result<(), String> {
        if let Some(resource) = look.resource {
            if resource >= self.count() {
                return Err(format!(
                    "there is no resource {resource}: its {} are numbered from 0",
                    self.count()
                ));
            }
            self.choose(resource);
        }
        self.clock.seek_frame(self.take.as_ref().map_or(0, Take::fullest_tick));
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        self.take_keys(ui);
        let (before, drag) = (self.options.clone(), response.drag_delta() * DEGREES_FOR_A_POINT);
        let options = &mut self.options;
        options.view = [options.view[0] - drag.x, (options.view[1] + drag.y).clamp(-90.0, 90.0)];
        options.zoom = (options.zoom * wheel_zoom(ui, &response)).clamp(ZOOMS[0], ZOOMS[1]);
        if self.options != before {
            self.run(true);
        }
        paint_frame(ui, rect, |frame| _ = self.draw(frame));
        let is_empty =
            self.take.as_ref().is_some_and(|take| take.pools().iter().all(|it| it[1] == 0));
        let remark = self.fault.as_deref().or(is_empty.then_some("It emits nothing by itself"));
        if let Some(remark) = remark {
            caption(ui, rect.center_bottom() - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, remark);
        }
    }

    fn draw(&mut self, frame: &mut Frame) -> bool {
        if std::mem::replace(&mut self.options.size, frame.size()) != frame.size() {
            self.run(true);
        }
        let list = self
            .take
            .as_ref()
            .map(|take| take.list(self.clock.frame(), &self.archive, !self.hides_grid));
        let mut list = list.unwrap_or(cartwheel_render::DrawList::new(Default::default()));
        list.background = self.options.background;
        frame.draw(&list);
        true
    }

    fn controls(&mut self, ui: &mut Ui) {
        self.panel(ui);
    }

    fn keys(&self) -> Keys {
        &[
            ("Page Up/Down", "resource"),
            ("N", "next seed"),
            ("Drag", "turn"),
            ("Wheel", "zoom"),
            ("F", "frame"),
            ("Ctrl+Z", "undo"),
            ("Ctrl+Y", "redo"),
            ("Ctrl+S", "save"),
        ]
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(&mut self.clock)
    }

    fn has_unsaved_edits(&self) -> bool {
        self.archive.spa().resources != self.saved
    }
}

impl ParticleStage {
    fn count(&self) -> usize {
        self.archive.spa().resources.len()
    }

    fn snapshot(&self) -> Snapshot {
        (self.archive.spa().resources.clone(), self.resource)
    }

    fn run(&mut self, frames_anew: bool) {
        match Take::new(&self.archive, self.resource, &self.options) {
            Ok(mut take) => {
                if let Some(last) = self.take.as_ref().filter(|_| !frames_anew) {
                    take.keep_camera_of(last);
                }
                let rate = f64::from(self.options.tick_rate.max(1));
                self.clock.set_length(take.pools().len() as f64 / rate, rate);
                (self.take, self.fault) = (Some(take), None);
            }
            Err(error) => self.fault = Some(error.to_string()),
        }
    }

    fn choose(&mut self, resource: usize) {
        if std::mem::replace(&mut self.resource, resource) != resource {
            (self.take, self.options.zoom, self.clock.seconds) = (None, 1.0, 0.0);
            self.run(true);
            if let Some(take) = self.take.as_ref().filter(|_| !self.clock.is_playing) {
                self.clock.seek_frame(take.fullest_tick());
            }
        }
    }

    fn change(&mut self, edited: Resource) {
        if edited != self.archive.spa().resources[self.resource] {
            self.history.record(self.snapshot());
            self.archive.spa_mut().resources[self.resource] = edited;
            self.report = None;
            self.run(false);
        }
    }

    fn travel(&mut self, way: fn(&mut History<Snapshot>, Snapshot) -> Option<Snapshot>) {
        let now = self.snapshot();
        if let Some((resources, resource)) = way(&mut self.history, now) {
            (self.archive.spa_mut().resources, self.report) = (resources, None);
            self.choose(resource);
            self.run(false);
        }
    }

    fn take_keys(&mut self, ui: &Ui) {
        self.choose(cycled(ui, self.resource, self.count()));
        if pressed(ui, Key::N) {
            self.options.seed = self.options.seed.wrapping_add(1);
            self.run(false);
        }
        if pressed(ui, Key::F) {
            self.options.zoom = 1.0;
            self.run(true);
        }
        let is_typing = ui.ctx().text_edit_focused();
        let with_command = |shift, key| {
            ui.input_mut(|it| it.consume_key(Modifiers { shift, ..Modifiers::COMMAND }, key))
        };
        if with_command(false, Key::S) {
            self.save();
        } else if !is_typing && (with_command(true, Key::Z) || with_command(false, Key::Y)) {
            self.travel(History::redo);
        } else if !is_typing && with_command(false, Key::Z) {
            self.travel(History::undo);
        }
    }
}
