//! Small parts that several panels use.

use cartwheel_core::Rgba;
use egui::{
    Align2, Color32, FontId, Grid, Key, Label, Modifiers, Pos2, Rect, Response, RichText, Sense,
    Ui, vec2,
};
use serde_json::Value;

use crate::screen::theme;

/// How often a key has just been pressed by itself, and not typed into a field.
pub(crate) fn presses(ui: &Ui, key: Key) -> usize {
    match ui.ctx().egui_wants_keyboard_input() {
        true => 0,
        false => ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)),
    }
}

pub(crate) fn pressed(ui: &Ui, key: Key) -> bool {
    presses(ui, key) > 0
}

/// The choice after the keys for the previous and the next one, round and round.
pub(crate) fn cycled(ui: &Ui, chosen: usize, count: usize) -> usize {
    let [back, on] = [Key::PageUp, Key::PageDown].map(|key| presses(ui, key));
    (chosen + on + back * count.saturating_sub(1)).checked_rem(count).unwrap_or(chosen)
}

/// How much nearer the wheel, or a pinch, has just asked to come.
pub(crate) fn wheel_zoom(ui: &Ui, response: &Response) -> f32 {
    const FOR_A_POINT: f32 = 1.003;
    match response.hovered() {
        true => {
            ui.input(|input| input.zoom_delta() * FOR_A_POINT.powf(input.smooth_scroll_delta.y))
        }
        false => 1.0,
    }
}

pub(crate) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).color(theme::ACCENT));
}

pub(crate) fn color([red, green, blue, alpha]: Rgba) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub(crate) fn swatch(ui: &mut Ui, rgba: Rgba) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, color(rgba).to_opaque());
    response
}

/// Writes a line over a picture.
pub(crate) fn caption(ui: &Ui, at: Pos2, anchor: Align2, text: impl ToString) {
    let galley =
        ui.painter().layout_no_wrap(text.to_string(), FontId::proportional(13.0), theme::TEXT);
    let rect = anchor.anchor_size(at, galley.size() + vec2(12.0, 6.0));
    // It slides back in where it would leave the picture.
    let spill = (rect.max - ui.clip_rect().max).max(egui::Vec2::ZERO);
    let rect: Rect = rect.translate(-spill);
    ui.painter().rect_filled(rect, 4.0, theme::VEIL);
    ui.painter().galley(rect.min + vec2(6.0, 3.0), galley, theme::TEXT);
}

/// A table of names and values.
pub(crate) fn facts(
    ui: &mut Ui,
    id: &str,
    rows: impl IntoIterator<Item = (impl AsRef<str>, String)>,
) {
    Grid::new(id).num_columns(2).spacing(vec2(10.0, 2.0)).min_row_height(0.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.weak(name.as_ref());
            ui.add(Label::new(value).wrap());
            ui.end_row();
        }
    });
}

/// A JSON value as rows for [`facts`], with a dotted name for each field inside another.
pub(crate) fn rows(value: &Value) -> Vec<(String, String)> {
    let Value::Object(fields) = value else { return vec![(String::new(), brief(value))] };
    let named = fields.iter().filter(|(name, _)| *name != "layout").flat_map(|(name, value)| {
        rows(value).into_iter().map(move |(inner, text)| {
            (if inner.is_empty() { name.clone() } else { format!("{name}.{inner}") }, text)
        })
    });
    named.collect()
}

fn brief(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => {
            number.as_f64().map_or(0.0, |it| (it * 1e4).round() / 1e4).to_string()
        }
        Value::Array(list) if list.iter().any(Value::is_object) => list.len().to_string(),
        Value::Array(list) => {
            format!("[{}]", list.iter().map(brief).collect::<Vec<_>>().join(", "))
        }
        Value::Bool(_) | Value::Object(_) => value.to_string(),
    }
}
