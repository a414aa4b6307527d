//! The lines that the karts drove, and a picture of them with the trouble marked.

use cartwheel_core::{Picture, Result, Rgba};
use cartwheel_kart::{Cues, Mishap, Race};
use cartwheel_mkds::kcl::Surface;
use cartwheel_mkds::nkm::Route;
use cartwheel_render::{Batch, Frame};
use glam::{Vec2, Vec3, Vec4};

use super::loading::Event;
use super::plan::{COLORS, Plan, strokes};
use super::{place, report};
use crate::labels::{self, LINE_HEIGHT};
use crate::staging::tint;

const TICKS_A_POINT: u32 = 4;
/// The plan's side and the legend's width, in pixels.
const SIDE: usize = 1000;
const LEGEND: usize = 400;
const PAPER: Rgba = [0x16, 0x19, 0x22, 0xFF];
const INK: Rgba = [0xE8, 0xEA, 0xF0, 0xFF];
const CHECKPOINT_INK: Rgba = [0xB0, 0xA0, 0xFF, 0xFF];
const ROUTE_INK: Rgba = [0x98, 0xE0, 0xA8, 0xFF];
const FALL_INK: Rgba = [0xFF, 0x30, 0x30, 0xFF];
const STALL_INK: Rgba = [0xFF, 0xE0, 0x30, 0xFF];

pub(super) struct Trails {
    /// By racer, the last point and the steps up to it.
    racers: Vec<(Vec3, Vec<[Vec3; 2]>)>,
}

impl Trails {
    pub(super) fn new(race: &Race) -> Self {
        Self {
            racers: race
                .racers()
                .iter()
                .map(|it| (place(it.kart().position()), Vec::new()))
                .collect(),
        }
    }

    pub(super) fn extend(&mut self, race: &Race) {
        for ((last, steps), racer) in self.racers.iter_mut().zip(race.racers()) {
            let now = place(racer.kart().position());
            if racer.kart().cues().contains(Cues::PLACED) {
                *last = now;
            } else if race.ticks().is_multiple_of(TICKS_A_POINT)
                && !racer.has_finished()
                && now != *last
            {
                steps.push([std::mem::replace(last, now), now]);
            }
        }
    }

    pub(super) fn picture(&self, event: &Event, race: &Race) -> Result<Picture> {
        let driven = self.racers.iter().flat_map(|(_, steps)| steps).map(|step| step[1]);
        let (plan, map) = (Plan::around(race, &event.collision, driven), race.course().map());
        let dimmed = |surface: Surface| tint(surface.color()).lerp(tint(PAPER), 0.62).with_w(1.0);
        let mut list = plan.list(&event.collision, PAPER, |it| {
            (it.is_floor() || it.is_wall()).then(|| dimmed(it))
        });
        let (gates, (points, _)) = (map.checkpoint_lines(), map.route(Route::Cpu));
        list.batches.push(strokes(gates.iter().copied(), tint(CHECKPOINT_INK).with_w(0.6), 2.0));
        for ((_, steps), color) in self.racers.iter().zip(COLORS).rev() {
            list.batches.push(strokes(steps.iter().copied(), tint(color).with_w(0.85), 2.0));
        }
        // It is drawn twice as large, and halved.
        let mut dot = |point: Vec3, size: f32, color: Vec4| {
            let center = plan.locate(point) * 2.0 * SIDE as f32;
            list.batches.push(Batch::rectangle([center - size, center + size], color));
        };
        points.iter().for_each(|&point| dot(point, 5.0, tint(ROUTE_INK)));
        let incidents = race.racers().iter().flat_map(|racer| &racer.record().incidents);
        let stranded = race
            .racers()
            .iter()
            .filter(|it| !it.has_finished())
            .map(|it| (it.kart().position(), INK));
        for (position, ink) in incidents.map(|it| (it.position, ink_of(it.mishap))).chain(stranded)
        {
            dot(place(position), 13.0, Vec4::W);
            dot(place(position), 10.0, tint(ink));
        }
        let mut frame = Frame::new(2 * SIDE, 2 * SIDE)?;
        frame.draw(&list);

        let frame = frame.halved()?;
        let mut pixels: Vec<Rgba> =
            frame.rows().flat_map(|row| row.chain([PAPER; LEGEND])).collect();
        let mut write = |corner: Vec2, text: &str, ink| {
            let corner = corner.to_array().map(|it| it as usize);
            labels::write(&mut pixels, SIDE + LEGEND, corner.map(|it| it + 1), text, PAPER);
            labels::write(&mut pixels, SIDE + LEGEND, corner, text, ink);
        };
        let beside = |point: Vec3| {
            (plan.locate(point) * SIDE as f32 + Vec2::new(8.0, -4.0))
                .clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 20.0))
        };
        (0..).zip(&gates).for_each(|(index, [left, _])| {
            write(beside(*left), &format!("c{index}"), CHECKPOINT_INK)
        });
        (0..)
            .zip(&points)
            .for_each(|(index, &point)| write(beside(point), &format!("{index}"), ROUTE_INK));
        for (number, spot) in (1..).zip(report::trouble_spots(race)) {
            write(
                beside(place(spot.first.position)) + Vec2::Y * 10.0,
                &format!("#{number}"),
                ink_of(spot.first.mishap),
            );
        }
        for (row, (text, ink)) in (1..).zip(legend(event, race)) {
            write(Vec2::new(SIDE as f32 + 8.0, (row * (LINE_HEIGHT + 4)) as f32), &text, ink);
        }
        Picture::direct(SIDE + LEGEND, SIDE, pixels)
    }
}

fn ink_of(mishap: Mishap) -> Rgba {
    if matches!(mishap, Mishap::Fall(_)) { FALL_INK } else { STALL_INK }
}

fn legend(event: &Event, race: &Race) -> Vec<(String, Rgba)> {
    let key = [
        ("", INK),
        ("+x is to the right, and +z is down", INK),
        ("c0, c1...  checkpoints", CHECKPOINT_INK),
        ("0, 1...    route points", ROUTE_INK),
        ("red        a fall", FALL_INK),
        ("yellow     a stall", STALL_INK),
        ("white      a kart that has not finished", INK),
        ("", INK),
    ];
    let mut lines = vec![(report::heading(event, race), INK), (String::new(), INK)];
    lines.extend(
        race.order().iter().map(|&index| (report::standing(event, race, index), COLORS[index])),
    );
    lines.extend(key.map(|(text, ink)| (text.to_owned(), ink)));
    for (number, spot) in (1..).zip(report::trouble_spots(race)) {
        let ink = ink_of(spot.first.mishap);
        lines.extend([
            (format!("#{number} {}", spot.what()), ink),
            (format!("   {}", spot.whereabouts()), ink),
        ]);
    }
    lines
}
