//! Any JSON document, as numbered lines with a search.

use cartwheel_library::{LoadError, reformat};
use egui::text::LayoutJob;
use egui::{Color32, FontId, Label, Rect, RichText, ScrollArea, TextEdit, TextFormat, Ui, vec2};

use super::Stage;
use crate::catalog::Item;
use crate::library::Library;
use crate::screen::theme;

/// A line of hexadecimal bytes can be longer than anything can lay out.
const LONGEST_LINE: usize = 400;
const ROW_HEIGHT: f32 = 19.0;
const NAME_COLOR: Color32 = Color32::from_rgb(0x8C, 0xBE, 0xFF);

#[derive(Default)]
pub(super) struct DataStage(Listing);

impl Stage for DataStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let (_, text) = reformat(&library.bytes(&item.file)?, &library.path(&item.file))?;
        let text = String::from_utf8_lossy(&text);
        let lines = text.lines().enumerate().map(|(entry, text)| Line {
            entry,
            number: entry as u32 + 1,
            text: text.to_owned(),
        });
        self.0.set(lines.collect());
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        self.0.show(ui, true);
    }

    fn controls(&mut self, ui: &mut Ui) {
        self.0.controls(ui, "lines");
    }
}

/// One line of an entry. A search finds whole entries.
pub(super) struct Line {
    pub(super) entry: usize,
    pub(super) number: u32,
    pub(super) text: String,
}

/// Lines of which only those in sight are laid out.
#[derive(Default)]
pub(super) struct Listing {
    lines: Vec<Line>,
    search: String,
    /// The indices of the lines that are shown.
    found: Vec<usize>,
    entries_found: usize,
}

impl Listing {
    pub(super) fn set(&mut self, lines: Vec<Line>) {
        self.lines = lines;
        self.find();
    }

    fn find(&mut self) {
        let (wanted, mut start) = (self.search.to_lowercase(), 0);
        (self.found, self.entries_found) = (Vec::new(), 0);
        for entry in self.lines.chunk_by(|a, b| a.entry == b.entry) {
            if wanted.is_empty()
                || entry.iter().any(|line| line.text.to_lowercase().contains(&wanted))
            {
                self.found.extend(start..start + entry.len());
                self.entries_found += 1;
            }
            start += entry.len();
        }
    }

    pub(super) fn controls(&mut self, ui: &mut Ui, noun: &str) {
        let label = ui.label("Find text");
        if ui
            .add(TextEdit::singleline(&mut self.search).desired_width(f32::INFINITY))
            .labelled_by(label.id)
            .changed()
        {
            self.find();
        }
        ui.weak(format!(
            "{} of {} {noun}",
            self.entries_found,
            self.lines.last().map_or(0, |last| last.entry + 1)
        ));
    }

    pub(super) fn show(&self, ui: &mut Ui, is_json: bool) {
        if self.found.is_empty() {
            let why = if self.lines.is_empty() { "It holds no text." } else { "Nothing matches." };
            return drop(ui.centered_and_justified(|ui| ui.label(why)));
        }
        let (left, width) = (ui.max_rect().left(), ui.max_rect().width());
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        ui.add_space(6.0);
        ScrollArea::both().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            self.found.len(),
            |ui, rows| {
                for &index in &self.found[rows] {
                    let line = &self.lines[index];
                    if !is_json && line.entry.is_multiple_of(2) {
                        let row = Rect::from_min_size(
                            [left, ui.cursor().top()].into(),
                            vec2(width, ROW_HEIGHT),
                        );
                        ui.painter().rect_filled(row, 0.0, theme::STAGE);
                    }
                    let is_first = index
                        .checked_sub(1)
                        .is_none_or(|above| self.lines[above].entry != line.entry);
                    let number = if is_first { line.number.to_string() } else { String::new() };
                    ui.horizontal(|ui| {
                        ui.label(RichText::new(format!("{number:>6}")).monospace().weak());
                        ui.add(Label::new(styled(&line.text, is_json)).extend());
                    });
                }
            },
        );
    }
}

fn styled(line: &str, is_json: bool) -> LayoutJob {
    let mut line = line.to_owned();
    if let Some((cut, _)) = line.char_indices().nth(LONGEST_LINE) {
        line.replace_range(cut.., "…");
    }
    let font = if is_json { FontId::monospace(13.0) } else { FontId::proportional(15.0) };
    let (name, value) =
        line.split_at(line.find("\": ").filter(|_| is_json).map_or(0, |end| end + 1));
    let mut job = LayoutJob::default();
    job.append(name, 0.0, TextFormat::simple(font.clone(), NAME_COLOR));
    job.append(value, 0.0, TextFormat::simple(font, theme::TEXT));
    job
}
