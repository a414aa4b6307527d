//! The time of whatever moves, with play, pause, step and scrub.

use egui::{Align, Button, Key, Layout, RichText, Slider, Ui, vec2};

use super::widgets::{pressed, presses};

/// A step's end may fall short of its frame by rounding.
const NEARLY_A_FRAME: f64 = 1e-6;
/// In a bar with fewer points to spare, the slider has them all.
const ROOM_FOR_THE_TIME: f32 = 230.0;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Clock {
    pub(crate) seconds: f64,
    pub(crate) is_playing: bool,
    pub(crate) loops: bool,
    /// Where a loop goes back to.
    pub(crate) loop_start: f64,
    /// Whether the time has leapt since a soundtrack last followed it.
    pub(crate) has_leapt: bool,
    /// 0 if nothing moves.
    length: f64,
    frames_a_second: f64,
    /// The time of the last frame in which it played.
    last_seen: Option<f64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            seconds: 0.0,
            is_playing: true,
            loops: true,
            loop_start: 0.0,
            has_leapt: true,
            length: 0.0,
            frames_a_second: 60.0,
            last_seen: None,
        }
    }
}

impl Clock {
    pub(crate) fn set_length(&mut self, seconds: f64, frames_a_second: f64) {
        (self.length, self.frames_a_second) =
            (if seconds.is_finite() { seconds } else { 0.0 }, frames_a_second);
        self.seek(self.seconds);
    }

    pub(crate) fn length(&self) -> f64 {
        self.length
    }

    pub(crate) fn moves(&self) -> bool {
        self.length > 0.0
    }

    /// The frame that shows, from 0.
    pub(crate) fn frame(&self) -> usize {
        ((self.seconds * self.frames_a_second + NEARLY_A_FRAME) as usize).min(self.frames() - 1)
    }

    fn frames(&self) -> usize {
        ((self.length * self.frames_a_second).round() as usize).max(1)
    }

    /// Goes to a moment. One past the end is wrapped round or held there, as playing would do.
    pub(crate) fn seek(&mut self, seconds: f64) {
        let span = self.length - self.loop_start;
        self.seconds = if self.loops && seconds > self.length && span > 0.0 {
            self.loop_start + (seconds - self.length) % span
        } else {
            seconds.min(self.length).max(0.0)
        };
        self.has_leapt = true;
    }

    pub(crate) fn seek_frame(&mut self, frame: usize) {
        self.seek(frame as f64 / self.frames_a_second);
    }

    /// Moves on by the time since the last frame, and asks for another while it plays.
    pub(crate) fn advance(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        let last_seen = self.last_seen.take().unwrap_or(now);
        if self.is_playing && self.moves() {
            self.seconds += now - last_seen;
            if self.seconds >= self.length {
                self.is_playing = self.loops;
                self.seek(self.seconds);
            }
            self.last_seen = Some(now);
            // Slow content, such as a movie, needs no frame before its own next one.
            let wait = (self.frame() + 1) as f64 / self.frames_a_second - self.seconds;
            ui.ctx().request_repaint_after_secs(if self.frames_a_second < 60.0 {
                wait.max(0.0) as f32
            } else {
                0.0
            });
        }
    }

    pub(crate) fn take_keys(&mut self, ui: &Ui) {
        if pressed(ui, Key::Space) {
            self.toggle();
        }
        for (key, way) in [(Key::ArrowLeft, -1), (Key::ArrowRight, 1)] {
            (0..presses(ui, key)).for_each(|_| self.step(way));
        }
        if pressed(ui, Key::Home) {
            self.seek(0.0);
        }
    }

    fn toggle(&mut self) {
        self.is_playing = !self.is_playing;
        self.seek(if self.is_playing && self.seconds >= self.length { 0.0 } else { self.seconds });
    }

    fn step(&mut self, way: isize) {
        self.is_playing = false;
        self.seek_frame((self.frame() + self.frames()).wrapping_add_signed(way) % self.frames());
    }

    /// The bar of buttons with the slider.
    pub(crate) fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let name = if self.is_playing { "Pause" } else { "Start" };
            if ui.add(Button::new(name).min_size(vec2(54.0, 0.0))).clicked() {
                self.toggle();
            }
            for (name, way) in [("Back", -1), ("Step", 1)] {
                if ui.button(name).clicked() {
                    self.step(way);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.available_width() > ROOM_FOR_THE_TIME / 2.0 {
                    ui.checkbox(&mut self.loops, "Loop");
                }
                let (frames, length) = (self.frames().to_string(), format!("{:.2}", self.length));
                let (digits, places) = (frames.len(), length.len());
                let time = format!(
                    "{:places$.2}/{length} s  {:digits$}/{frames}",
                    self.seconds,
                    self.frame() + 1
                );
                if ui.available_width() > ROOM_FOR_THE_TIME {
                    ui.label(RichText::new(time).monospace().size(11.5));
                }
                ui.spacing_mut().slider_width = ui.available_width().max(1.0);
                let mut seconds = self.seconds;
                let slider =
                    Slider::new(&mut seconds, 0.0..=self.length).show_value(false).smart_aim(false);
                if ui.add(slider).changed() {
                    self.is_playing = false;
                    self.seek(seconds);
                }
            });
        });
    }
}
