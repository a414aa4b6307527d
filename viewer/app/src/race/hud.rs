//! What is written over a race: its state, the minimap and the results.

use cartwheel_core::Picture;
use cartwheel_kart::{COUNTDOWN_TICKS, Charge, Race, Racer, TICKS_PER_SECOND};
use cartwheel_mkds::kcl::Surface;
use cartwheel_mkds::nkm::Route;
use cartwheel_render::Frame;
use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Stroke, TextureHandle,
    TextureOptions, Ui, Vec2, pos2, vec2,
};
use glam::Vec4;

use super::loading::Event;
use super::plan::{COLORS, Plan, strokes};
use super::report::{heading, time, whereabouts};
use super::{PLAYER, decimal, place};
use crate::screen::theme::{ACCENT, TEXT, VEIL};
use crate::staging::tint;

/// Lengths are for a picture this high, and scale with it.
const HEIGHT: f32 = 720.0;
const MARGIN: f32 = 24.0;
const MINIMAP_SIDE: usize = 200;
const BANNER_TICKS: u32 = 75;
const OUTLINE: Color32 = Color32::from_rgb(0x18, 0x1C, 0x30);
const RED: Color32 = Color32::from_rgb(0xFF, 0x58, 0x48);
const BLUE: Color32 = Color32::from_rgb(0x58, 0xB8, 0xFF);
const GREEN: Color32 = Color32::from_rgb(0x68, 0xF0, 0x78);

pub(super) struct Hud {
    plan: Plan,
    minimap: Option<Picture>,
    texture: Option<TextureHandle>,
}

/// A painter that knows the picture's scale.
struct Sheet<'a> {
    painter: &'a Painter,
    area: Rect,
    scale: f32,
}

impl Sheet<'_> {
    /// A point so far in from a corner, from a side's middle or from the centre.
    fn at(&self, anchor: Align2, offset: Vec2) -> Pos2 {
        anchor.pos_in_rect(&self.area.shrink(MARGIN * self.scale)) + offset * self.scale
    }

    fn text(&self, position: Pos2, anchor: Align2, text: &str, size: f32, color: Color32) {
        self.painter.text(
            position,
            anchor,
            text,
            FontId::proportional((size * self.scale).max(1.0)),
            color,
        );
    }

    /// Text on a dark plate, centred on a point.
    fn plate(&self, center: Pos2, text: &str, size: f32, color: Color32) {
        let size = (size * self.scale).max(1.0);
        let galley =
            self.painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), color);
        let rect = Rect::from_center_size(center, galley.size());
        self.painter.rect_filled(rect.expand2(vec2(0.45, 0.15) * size), 0.3 * size, VEIL);
        self.painter.galley(rect.min, galley, color);
    }

    /// Heavy text with a shadow, which can be read over anything.
    fn sign(&self, anchor: Align2, offset: Vec2, text: &str, size: f32, color: Color32) {
        let (position, weight) =
            (self.at(anchor, offset), (size * self.scale / 56.0).round().max(1.0));
        let strokes =
            [(-1.0, -1.0), (2.0, -1.0), (-1.0, 1.0), (2.0, 1.0)].map(|shift| (shift, OUTLINE));
        for (shift, color) in
            strokes.into_iter().chain([(0.0, 0.0), (1.0, 0.0)].map(|shift| (shift, color)))
        {
            self.text(position + Vec2::from(shift) * weight, anchor, text, size, color);
        }
    }
}

fn racer_color(index: usize) -> Color32 {
    let [red, green, blue, _] = COLORS[index];
    Color32::from_rgb(red, green, blue)
}

fn ordinal(rank: usize) -> String {
    format!("{rank}{}", ["st", "nd", "rd"].get(rank - 1).unwrap_or(&"th"))
}

impl Hud {
    pub(super) fn new(event: &Event, race: &Race) -> Self {
        let (plan, map) =
            (Plan::around(race, &event.collision, std::iter::empty()), race.course().map());
        let paint = |surface: Surface| match surface.group()? {
            _ if surface == Surface::OutOfBounds => None,
            2..=4 => None,
            8 | 11 => Some(tint(surface.color())),
            _ => Some(Vec4::new(0.92, 0.93, 0.97, 1.0)),
        };
        let mut list = plan.list(&event.collision, [0; 4], paint);
        let (points, links) = map.route(Route::Cpu);
        list.batches.push(strokes(
            links.iter().map(|link| link.map(|end| points[end])),
            Vec4::new(0.55, 0.6, 0.72, 1.0),
            4.0,
        ));
        list.batches.push(strokes(
            map.checkpoint_lines().into_iter().take(1),
            tint(RED.to_array()),
            5.0,
        ));
        let minimap = Frame::new(2 * MINIMAP_SIDE, 2 * MINIMAP_SIDE).and_then(|mut frame| {
            frame.draw(&list);
            frame.halved()
        });
        Self { plan, minimap: minimap.ok().map(|frame| frame.to_picture()), texture: None }
    }

    pub(super) fn paint(&mut self, ui: &Ui, event: &Event, race: &Race, is_inspecting: bool) {
        let area = ui.max_rect();
        let sheet = Sheet {
            painter: ui.painter(),
            area,
            scale: area.height().min(area.width() * 0.75) / HEIGHT,
        };
        let player = &race.racers()[PLAYER];
        let darkness = decimal(player.kart().fade());
        if darkness > 0.0 {
            sheet.painter.rect_filled(area, 0.0, Color32::BLACK.gamma_multiply(darkness));
        }
        self.paint_minimap(ui, &sheet, event, race);
        if player.has_finished() && race.clock() > player.record().ticks() + BANNER_TICKS {
            return paint_results(&sheet, event, race);
        }
        paint_standing(&sheet, race, player);
        if let Some((text, color)) = banner(race, player) {
            let size = if race.clock() < TICKS_PER_SECOND { 110.0 } else { 56.0 };
            sheet.plate(sheet.at(Align2::CENTER_CENTER, vec2(0.0, -150.0)), &text, size, color);
        }
        if is_inspecting {
            let kart = player.kart();
            let place = whereabouts(kart.position(), player.checkpoint(), player.route_point());
            let text =
                format!("{place}, {}", kart.floor().name().unwrap_or_default().replace('_', " "));
            sheet.plate(sheet.at(Align2::CENTER_TOP, vec2(0.0, 8.0)), &text, 20.0, Color32::WHITE);
        }
    }

    fn paint_minimap(&mut self, ui: &Ui, sheet: &Sheet, event: &Event, race: &Race) {
        let Some(picture) = &self.minimap else { return };
        let texture = self.texture.get_or_insert_with(|| {
            let colors: Vec<u8> = picture.colors().flatten().collect();
            let image = ColorImage::from_rgba_unmultiplied([MINIMAP_SIDE; 2], &colors);
            ui.ctx().load_texture("minimap", image, TextureOptions::LINEAR)
        });
        let size = Vec2::splat(MINIMAP_SIDE as f32 * sheet.scale);
        let frame =
            Align2::RIGHT_BOTTOM.anchor_size(sheet.at(Align2::RIGHT_BOTTOM, Vec2::ZERO), size);
        let flip = |x: f32| if event.setup.is_mirrored { 1.0 - x } else { x };
        sheet.painter.rect_filled(frame, 12.0 * sheet.scale, VEIL.gamma_multiply(0.6));
        let whole = Rect::from_min_max(pos2(flip(0.0), 0.0), pos2(flip(1.0), 1.0));
        sheet.painter.image(texture.id(), frame, whole, Color32::WHITE);
        for (index, racer) in race.racers().iter().enumerate().rev() {
            let spot = self
                .plan
                .locate(place(racer.kart().position()))
                .clamp(glam::Vec2::ZERO, glam::Vec2::ONE);
            let (radius, rim) =
                if index == PLAYER { (7.0, Color32::WHITE) } else { (4.5, OUTLINE) };
            let center = frame.lerp_inside(vec2(flip(spot.x), spot.y));
            sheet.painter.circle(
                center,
                radius * sheet.scale,
                racer_color(index),
                Stroke::new(1.5 * sheet.scale, rim),
            );
        }
    }
}

fn paint_standing(sheet: &Sheet, race: &Race, player: &Racer) {
    let record = player.record();
    sheet.sign(
        Align2::LEFT_TOP,
        Vec2::ZERO,
        &format!("LAP {}/{}", player.lap(), race.laps()),
        42.0,
        Color32::WHITE,
    );
    let clock = if player.has_finished() { record.ticks() } else { race.clock() };
    sheet.sign(Align2::RIGHT_TOP, Vec2::ZERO, &time(clock), 42.0, Color32::WHITE);
    for (row, (lap, &ticks)) in record
        .lap_ticks
        .iter()
        .enumerate()
        .skip(record.lap_ticks.len().saturating_sub(5))
        .enumerate()
    {
        sheet.sign(
            Align2::RIGHT_TOP,
            vec2(0.0, 54.0 + 28.0 * row as f32),
            &format!("{}   {}", lap + 1, time(ticks)),
            22.0,
            ACCENT,
        );
    }
    if race.racers().len() > 1 {
        sheet.sign(
            Align2::LEFT_BOTTOM,
            vec2(4.0, 10.0),
            &ordinal(player.rank()),
            96.0,
            if player.rank() == 1 { ACCENT } else { Color32::WHITE },
        );
    }
    let hint = match player.kart().drift() {
        Some((_, Charge::Blue)) => Some(("Once more: out, then in", BLUE)),
        Some((_, Charge::Ready)) => Some(("Let go to boost", RED)),
        Some(_) => Some(("Steer out, then in", TEXT)),
        None => None,
    };
    // It teaches the mini-turbo, until the player has earned two.
    if let Some((text, color)) =
        hint.filter(|_| record.mini_turbos < 2 && player.route_point().is_none())
    {
        sheet.plate(sheet.at(Align2::CENTER_TOP, vec2(0.0, 56.0)), text, 24.0, color);
    }
}

fn banner(race: &Race, player: &Racer) -> Option<(String, Color32)> {
    let is_new_lap = race.clock() < player.record().ticks() + BANNER_TICKS;
    Some(match player.lap() {
        _ if !race.has_started() => {
            ((COUNTDOWN_TICKS - race.ticks()).div_ceil(TICKS_PER_SECOND).to_string(), ACCENT)
        }
        _ if player.has_finished() => ("FINISH".into(), ACCENT),
        1 if race.clock() < TICKS_PER_SECOND * 2 / 3 => ("GO!".into(), GREEN),
        _ if player.is_going_the_wrong_way() && player.kart().fall().is_none() => {
            ("WRONG WAY".into(), RED)
        }
        lap @ 2.. if is_new_lap && lap == race.laps() => ("FINAL LAP".into(), ACCENT),
        lap @ 2.. if is_new_lap => (format!("LAP {lap}"), Color32::WHITE),
        _ => return None,
    })
}

fn paint_results(sheet: &Sheet, event: &Event, race: &Race) {
    const ROW: f32 = 40.0;
    const WIDTH: f32 = 460.0;
    let laps = &race.racers()[PLAYER].record().lap_ticks;
    let size = vec2(WIDTH, ROW * race.racers().len() as f32 + 176.0) * sheet.scale;
    let panel =
        Align2::LEFT_CENTER.anchor_size(sheet.at(Align2::LEFT_CENTER, vec2(16.0, 0.0)), size);
    let at = |x: f32, y: f32| panel.min + vec2(x, y) * sheet.scale;
    sheet.painter.rect_filled(panel, 14.0 * sheet.scale, VEIL);
    sheet.text(at(28.0, 36.0), Align2::LEFT_CENTER, "Results", 34.0, ACCENT);
    sheet.text(at(28.0, 70.0), Align2::LEFT_CENTER, &heading(event, race), 17.0, TEXT);
    let mut y = 112.0;
    for &index in race.order() {
        let (racer, color) =
            (&race.racers()[index], if index == PLAYER { ACCENT } else { Color32::WHITE });
        if index == PLAYER {
            let band = Rect::from_min_max(at(12.0, y - ROW / 2.0), at(WIDTH - 12.0, y + ROW / 2.0));
            sheet.painter.rect_filled(band, 8.0 * sheet.scale, ACCENT.gamma_multiply(0.18));
        }
        sheet.text(at(28.0, y), Align2::LEFT_CENTER, &ordinal(racer.rank()), 24.0, color);
        sheet.painter.circle_filled(at(96.0, y), 8.0 * sheet.scale, racer_color(index));
        sheet.text(at(118.0, y), Align2::LEFT_CENTER, &event.competitors[index].name, 24.0, color);
        let result = if racer.has_finished() {
            time(racer.record().ticks())
        } else {
            format!("on lap {}", racer.lap())
        };
        sheet.text(at(WIDTH - 28.0, y), Align2::RIGHT_CENTER, &result, 24.0, color);
        y += ROW;
    }
    let best =
        laps.iter().min().map_or(String::new(), |&ticks| format!("Your best lap: {}", time(ticks)));
    sheet.text(at(28.0, y + 4.0), Align2::LEFT_CENTER, &best, 19.0, Color32::WHITE);
    sheet.text(
        at(28.0, y + 36.0),
        Align2::LEFT_CENTER,
        "F5 races again. Esc opens the menu.",
        17.0,
        TEXT,
    );
}
