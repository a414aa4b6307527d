//! The colours and sizes of every window.

use std::sync::Arc;

use egui::style::ScrollAnimation;
use egui::{Color32, Context, Shadow, TextStyle, Theme, vec2};
use egui_system_font_provider::SystemFontProvider;

/// What lies behind the panels.
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x1C, 0x1F, 0x27);
/// What lies behind a model or a picture.
pub(crate) const STAGE: Color32 = Color32::from_rgb(0x28, 0x2E, 0x3C);
/// What lies behind text that is laid over a scene.
pub(crate) const VEIL: Color32 = Color32::from_rgba_premultiplied(0x0E, 0x10, 0x16, 0xC8);
/// What is chosen or playing.
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xFF, 0xB4, 0x3C);
/// Ordinary text.
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xDC, 0xDF, 0xE6);

/// Gives a context the look, and stops all that would move with no input.
pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    // For the letters that the built-in fonts lack, as in a Japanese cartridge's messages.
    context.add_font_provider(Arc::new(SystemFontProvider::new()));
    // The renderer takes the nearest texel, which suits glyphs but not scaled discs.
    context.tessellation_options_mut(|options| options.prerasterized_discs = false);
    context.all_styles_mut(|style| {
        (style.animation_time, style.scroll_animation) = (0.0, ScrollAnimation::none());
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        for (text, size) in
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 11.5)]
        {
            style.text_styles.entry(text).and_modify(|font| font.size = size);
        }
        let visuals = &mut style.visuals;
        // The frame starts in the panels' colour, which saves painting them.
        visuals.panel_fill = Color32::TRANSPARENT;
        visuals.window_fill = PANEL;
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.extreme_bg_color = Color32::from_rgb(0x11, 0x13, 0x19);
        visuals.text_cursor.blink = false;
        visuals.selection.bg_fill = Color32::from_rgb(0x2F, 0x55, 0x8C);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.warn_fg_color = ACCENT;
        visuals.error_fg_color = Color32::from_rgb(0xFF, 0x78, 0x70);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        let control = Color32::from_rgb(0x33, 0x39, 0x48);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (control, control);
        widgets.noninteractive.bg_stroke.color = control;
    });
}
