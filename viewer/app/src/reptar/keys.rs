//! The keys that stand for the pad's buttons.

use egui::Key;

use crate::play::{Binding, Buttons};

#[rustfmt::skip]
pub(super) const BINDINGS: &[Binding] = &[
    Binding { action: "Forward", buttons: Buttons::UP, keys: &[Key::ArrowUp, Key::W] },
    Binding { action: "Back", buttons: Buttons::DOWN, keys: &[Key::ArrowDown, Key::S] },
    Binding { action: "Left", buttons: Buttons::LEFT, keys: &[Key::ArrowLeft, Key::A] },
    Binding { action: "Right", buttons: Buttons::RIGHT, keys: &[Key::ArrowRight, Key::D] },
    Binding { action: "Jump, go on (cross)", buttons: Buttons::SOUTH, keys: &[Key::Space, Key::X] },
    Binding { action: "Grab, open (circle)", buttons: Buttons::EAST, keys: &[Key::E, Key::C] },
    Binding { action: "Throw, use (triangle)", buttons: Buttons::NORTH, keys: &[Key::F, Key::V] },
    Binding { action: "Walk (square)", buttons: Buttons::WEST, keys: &[Key::ShiftLeft, Key::Z] },
    Binding { action: "Camera behind", buttons: Buttons::R1, keys: &[Key::Q] },
    Binding { action: "Look up", buttons: Buttons::L1, keys: &[Key::I] },
    Binding { action: "Look left", buttons: Buttons::L2, keys: &[Key::J] },
    Binding { action: "Look right", buttons: Buttons::R2, keys: &[Key::L] },
    Binding { action: "Pause, save", buttons: Buttons::START, keys: &[Key::Enter] },
    Binding { action: "Start the level again", buttons: Buttons::SELECT, keys: &[Key::Backspace] },
];
