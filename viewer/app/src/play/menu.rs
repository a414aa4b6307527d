//! What the player lays over a game: its pause menu, the keys, and notices.

use egui::{
    Align2, Area, Button, Color32, Frame, Grid, Key, Order, RichText, ScrollArea, Ui, Vec2, vec2,
};

use super::input::is_struck;
use super::{Binding, Buttons, Game};
use crate::screen::theme::{ACCENT, PANEL, VEIL};

pub(super) const PAUSE_KEY: Key = Key::Escape;
pub(super) const HELP_KEY: Key = Key::F1;
pub(super) const OVERLAY_KEYS: [Key; 3] = [Key::F2, Key::F3, Key::F4];
pub(super) const RESTART_KEY: Key = Key::F5;

const MARGIN: f32 = 12.0;
/// The height of all the pause menu but its list of keys.
const ABOVE_KEYS: f32 = 160.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Resume,
    Restart,
    Leave,
}

const CHOICES: [(Choice, &str); 3] =
    [(Choice::Resume, "Resume"), (Choice::Restart, "Restart"), (Choice::Leave, "Leave")];

#[derive(Debug, Default)]
pub(super) struct Menu {
    row: usize,
    trouble: Option<String>,
}

impl Menu {
    /// A menu that tells what went wrong.
    pub(super) fn after(trouble: String) -> Self {
        Self { row: 0, trouble: Some(trouble) }
    }

    pub(super) fn show(
        &mut self,
        ui: &Ui,
        title: &str,
        game: &dyn Game,
        gamepad: Buttons,
    ) -> Option<Choice> {
        let asks = |keys: [Key; 2], buttons| {
            gamepad.intersects(buttons) || ui.input(|it| keys.iter().any(|&key| is_struck(it, key)))
        };
        let next = asks([Key::ArrowDown, Key::ArrowRight], Buttons::DOWN | Buttons::RIGHT);
        let previous = asks([Key::ArrowUp, Key::ArrowLeft], Buttons::UP | Buttons::LEFT);
        self.row =
            (self.row + CHOICES.len() + usize::from(next) - usize::from(previous)) % CHOICES.len();
        let confirms = asks([Key::Enter, Key::Space], Buttons::SOUTH);
        let mut chosen = confirms.then_some(CHOICES[self.row].0);

        ui.painter().rect_filled(ui.max_rect(), 0.0, Color32::from_black_alpha(110));
        let room = (ui.max_rect().height() - ABOVE_KEYS).max(MARGIN);
        panel(ui, "pause", Align2::CENTER_CENTER, PANEL, |ui| {
            ui.label(RichText::new("Paused").size(26.0).color(ACCENT));
            ui.label(title);
            ui.add_space(MARGIN);
            ui.horizontal(|ui| {
                for (row, (choice, label)) in CHOICES.into_iter().enumerate() {
                    let button = Button::new(RichText::new(label).size(18.0));
                    let button = button.selected(row == self.row).min_size(vec2(120.0, 34.0));
                    if ui.add(button).clicked() {
                        chosen = Some(choice);
                    }
                }
            });
            if let Some(trouble) = &self.trouble {
                ui.set_max_width(ui.min_rect().width());
                ui.colored_label(ui.visuals().error_fg_color, trouble);
            }
            ui.add_space(MARGIN);
            let keys = Grid::new("keys").spacing([24.0, 1.0]).min_row_height(16.0);
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                keys.show(ui, |ui| {
                    for [action, keys, buttons] in rows(game) {
                        ui.label(action);
                        ui.colored_label(ACCENT, keys);
                        ui.weak(buttons);
                        ui.end_row();
                    }
                });
            });
        });
        chosen
    }
}

/// Each action, with its keys and its buttons.
fn rows(game: &dyn Game) -> impl Iterator<Item = [String; 3]> {
    let of_game = |Binding { action, buttons, keys }: &Binding| {
        let keys: Vec<_> = keys.iter().map(|&key| key_name(key)).collect();
        let buttons: Vec<_> = buttons.iter().map(button_name).collect();
        [(*action).to_owned(), keys.join(" or "), buttons.join(" or ")]
    };
    let overlays = game.overlays().iter().map(|name| format!("Show {name}")).zip(OVERLAY_KEYS);
    let own = [("Restart, with your edits", RESTART_KEY), ("Keys", HELP_KEY), ("Menu", PAUSE_KEY)];
    let own = overlays.chain(own.map(|(action, key)| (action.to_owned(), key)));
    let own = own.map(|(action, key)| [action, key_name(key).to_owned(), String::new()]);
    game.bindings().iter().map(of_game).chain(own)
}

fn key_name(key: Key) -> &'static str {
    match key {
        Key::ShiftLeft => "Shift",
        Key::ShiftRight => "right Shift",
        Key::Escape => "Esc",
        _ => key.name(),
    }
}

fn button_name(button: Buttons) -> &'static str {
    match button {
        Buttons::SOUTH => "cross / A",
        Buttons::EAST => "circle / B",
        Buttons::WEST => "square / X",
        Buttons::NORTH => "triangle / Y",
        Buttons::START => "Start",
        Buttons::SELECT => "Select",
        Buttons::UP | Buttons::DOWN | Buttons::LEFT | Buttons::RIGHT => "pad, stick",
        _ => button.iter_names().next().map_or("", |(name, _)| name),
    }
}

/// The keys, at the side of a game that goes on.
pub(super) fn key_strip(ui: &Ui, game: &dyn Game) {
    panel(ui, "keys", Align2::LEFT_CENTER, VEIL, |ui| {
        Grid::new("keys").spacing([10.0, 0.0]).min_row_height(15.0).show(ui, |ui| {
            for [action, keys, _] in rows(game) {
                ui.small(action);
                ui.small(RichText::new(keys).color(ACCENT));
                ui.end_row();
            }
        });
    });
}

pub(super) fn banner(ui: &Ui, text: &str) {
    panel(ui, "banner", Align2::CENTER_CENTER, VEIL, |ui| drop(ui.heading(text)));
}

pub(super) fn notices<'a>(ui: &Ui, notices: impl Iterator<Item = &'a str>) {
    let text = notices.collect::<Vec<_>>().join("\n");
    if !text.is_empty() {
        let width = ui.max_rect().width() * 0.6;
        panel(ui, "notices", Align2::CENTER_BOTTOM, VEIL, |ui| {
            ui.set_max_width(width);
            ui.label(text);
        });
    }
}

fn panel(ui: &Ui, name: &str, place: Align2, fill: Color32, add: impl FnOnce(&mut Ui)) {
    let inwards: Vec2 = -place.to_sign() * MARGIN;
    let area = Area::new(ui.scope_id().with(name)).order(Order::Foreground).anchor(place, inwards);
    area.constrain_to(ui.max_rect()).fade_in(false).show(ui.ctx(), |ui| {
        Frame::new().fill(fill).corner_radius(8.0).inner_margin(MARGIN).show(ui, add);
    });
}
