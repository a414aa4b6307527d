//! Where each part of the viewer goes.

use egui::text::LayoutJob;
use egui::{
    Button, CentralPanel, Color32, FontId, Frame, Id, Key, Label, Modal, Panel, ProgressBar,
    RichText, ScrollArea, TextFormat, Ui, ViewportCommand,
};

use super::session::{Parked, Session};
use super::{Viewer, details};
use crate::catalog::Item;
use crate::play::Playable;
use crate::screen::theme;
use crate::stage::Keys;
use crate::stage::widgets::pressed;

const TREE_WIDTH: f32 = 250.0;
const SIDE_WIDTH: f32 = 280.0;
/// The most of a narrow window that one side panel takes.
const WIDEST_PANEL: f32 = 0.36;
/// How often a progress bar moves, in seconds.
const PROGRESS_INTERVAL: f32 = 0.05;
const FAULT_FILL: Color32 = Color32::from_rgb(0x5A, 0x22, 0x22);
const NOTICE_FILL: Color32 = Color32::from_rgb(0x4A, 0x3C, 0x1A);

const CLOCK_KEYS: Keys = &[("Space", "start or pause"), ("Left/Right", "step")];
const GENERAL_KEYS: Keys =
    &[("Up/Down", "asset"), ("/", "search"), ("H", "panels"), ("Ctrl+Q", "quit")];

impl Viewer {
    /// Gives what the user has just asked to play.
    pub(super) fn lay_out(&mut self, ui: &mut Ui) -> Option<Playable> {
        if let Some((job, activity)) = &self.job {
            let [done, total] = job.progress();
            let text = if total == 0 {
                format!("{activity}…")
            } else {
                format!("{activity}: {done} of {total} files")
            };
            let bar = ProgressBar::new(done as f32 / total.max(1) as f32)
                .text(text)
                .desired_width(ui.available_width().min(420.0));
            // It floats, so that a short conversion does not shake the layout.
            let place = if self.session.is_some() {
                egui::Align2::CENTER_TOP
            } else {
                egui::Align2::CENTER_CENTER
            };
            egui::Area::new(Id::unique("progress"))
                .anchor(place, [0.0, 8.0])
                .show(ui.ctx(), |ui| ui.add(bar));
            ui.ctx().request_repaint_after_secs(PROGRESS_INTERVAL);
        }
        if let Some(notice) = &self.notice {
            let dismissed = banner(ui, "notice", NOTICE_FILL, |ui| {
                ui.button("Dismiss").clicked() | ui.add(Label::new(notice).wrap()).clicked()
            });
            self.notice.take_if(|_| dismissed);
        }
        let mut to_play = None;
        match &mut self.session {
            Some(session) => to_play = session.lay_out(ui, self.shows_panels, &mut self.parked),
            None if self.job.is_none() => {
                middle(ui, "Drop a cartridge dump, a disc image, a folder or a library here.")
            }
            None => {}
        }
        if self.is_asking {
            self.ask_before_closing(ui);
        }
        to_play
    }

    fn ask_before_closing(&mut self, ui: &Ui) {
        let modal = Modal::new(Id::unique("closing")).show(ui.ctx(), |ui| {
            ui.label("These have edits that are not saved:");
            let shown = self
                .session
                .iter()
                .filter(|it| it.stage.as_ref().is_some_and(|it| it.has_unsaved_edits()));
            let shown = shown.filter_map(|it| Some(it.shelf.library.path(&it.item.as_ref()?.file)));
            self.parked
                .keys()
                .cloned()
                .chain(shown)
                .for_each(|file| drop(ui.weak(file.display().to_string())));
            ui.horizontal(|ui| {
                self.is_asking = !ui.button("Go back").clicked();
                if ui.button("Discard them and quit").clicked() {
                    ui.ctx().send_viewport_cmd(ViewportCommand::Close);
                }
            });
        });
        self.is_asking &= !modal.should_close();
    }
}

impl Session {
    fn lay_out(
        &mut self,
        ui: &mut Ui,
        shows_panels: bool,
        parked: &mut Parked,
    ) -> Option<Playable> {
        let items = self.shelf.catalog.items();
        let chosen = items.iter().position(|item| Some(item) == self.item.as_ref());
        let mut picked = self.shelf.browser.take_keys(ui, chosen);
        let widest = ui.available_width() * WIDEST_PANEL;
        if shows_panels {
            Panel::bottom("keys").show(ui, |ui| self.key_list(ui));
            let tree = Panel::left("tree").default_size(TREE_WIDTH).max_size(widest);
            picked = tree.show(ui, |ui| self.shelf.browser.show(ui, chosen)).inner.or(picked);
        }
        if let Some(item) = picked.map(|index| self.shelf.catalog.items()[index].clone()) {
            self.select(&item, parked);
            ui.ctx().request_repaint();
        }
        if let Some(clock) = self.stage.as_mut().and_then(|it| it.clock()).filter(|it| it.moves()) {
            clock.take_keys(ui);
            clock.advance(ui);
        }
        let (mut linked, mut plays) = (None, pressed(ui, Key::P));
        if shows_panels {
            Panel::right("side").default_size(SIDE_WIDTH).max_size(widest).show(ui, |ui| {
                let list = ScrollArea::vertical()
                    .id_salt(self.item.as_ref().map(|it| &it.path))
                    .auto_shrink(false);
                linked = list.show(ui, |ui| self.side(ui, &mut plays)).inner;
            });
            if let Some(clock) =
                self.stage.as_mut().and_then(|it| it.clock()).filter(|it| it.moves())
            {
                Panel::bottom("transport").show(ui, |ui| clock.transport(ui));
            }
        }
        self.remarks(ui, shows_panels);
        CentralPanel::no_frame().show(ui, |ui| match (&mut self.stage, &self.fault) {
            (Some(stage), _) => stage.show(ui),
            (None, Some(fault)) => middle(ui, fault),
            (None, None) => middle(ui, &self.asset().map(details::why_unseen).unwrap_or_default()),
        });
        if let Some(item) = linked {
            self.select(&item, parked);
            ui.ctx().request_repaint();
        }
        self.playable().filter(|_| plays).cloned()
    }

    fn remarks(&self, ui: &mut Ui, shows_panels: bool) {
        if let Some(fault) = self.fault.as_ref().filter(|_| self.stage.is_some()) {
            let text = format!("{fault}\nThis is the last state that could be read.");
            banner(ui, "fault", FAULT_FILL, |ui| ui.add(Label::new(text).wrap()));
        }
        let outputs = self.asset().map_or(&[][..], |asset| &asset.outputs);
        if let Some(kept) = self.shelf.kept.iter().find(|it| shows_panels && outputs.contains(it)) {
            let text = format!(
                "You have edited {kept}, so it no longer follows its source. Delete it to get it back."
            );
            banner(ui, "kept", NOTICE_FILL, |ui| ui.add(Label::new(text).wrap()));
        }
    }

    /// Gives the item that a link has just led to.
    fn side(&mut self, ui: &mut Ui, plays: &mut bool) -> Option<Item> {
        let item = self.item.as_ref()?;
        ui.add_space(4.0);
        ui.add(Label::new(RichText::new(item.title()).size(18.0).color(Color32::WHITE)).wrap());
        if let Some(title) = self.stage.as_ref().and_then(|stage| stage.title()) {
            ui.label(title);
        }
        if self.playable().is_some() {
            let button = Button::new(RichText::new("Play").size(17.0).color(Color32::BLACK))
                .fill(theme::ACCENT);
            *plays |= ui.add_sized([ui.available_width(), 30.0], button).clicked();
        }
        if let Some(stage) = &mut self.stage {
            stage.controls(ui);
        }
        let library = &self.shelf.library;
        let clicked = details::show(ui, library, self.asset()?, &item.file)?;
        self.shelf.catalog.find(&library.manifest, &clicked).ok().cloned()
    }

    fn key_list(&mut self, ui: &mut Ui) {
        let moves = self.stage.as_mut().and_then(|it| it.clock()).is_some_and(|it| it.moves());
        let own = self.stage.as_ref().map_or(&[][..], |it| it.keys());
        let (mut job, font) = (LayoutJob::default(), FontId::proportional(12.0));
        let play = self.playable().map(|_| &("P", "play"));
        for (key, action) in play
            .into_iter()
            .chain(CLOCK_KEYS.iter().filter(|_| moves))
            .chain(own)
            .chain(GENERAL_KEYS)
        {
            // A line breaks only between one key's words and the next's.
            let whole = |text: String| text.replace(' ', "\u{A0}");
            job.append(
                &whole(format!("{key} ")),
                0.0,
                TextFormat::simple(font.clone(), theme::ACCENT),
            );
            job.append(
                &(whole(action.to_string()) + "    "),
                0.0,
                TextFormat::simple(font.clone(), theme::TEXT),
            );
        }
        ui.add(Label::new(job).wrap().selectable(false));
    }
}

fn banner<T>(ui: &mut Ui, id: &str, fill: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = Frame::side_top_panel(ui.style()).fill(fill).inner_margin(8);
    Panel::top(id).frame(frame).show(ui, |ui| ui.horizontal(contents).inner).inner
}

fn middle(ui: &mut Ui, text: &str) {
    Frame::new().inner_margin(32).show(ui, |ui| {
        ui.centered_and_justified(|ui| ui.add(Label::new(RichText::new(text).size(16.0)).wrap()));
    });
}
