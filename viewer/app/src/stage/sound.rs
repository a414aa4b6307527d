//! A sound's waveform.

use cartwheel_library::LoadError;
use egui::{Color32, Painter, Rangef, Rect, Sense, Ui, lerp, remap_clamp};

use super::widgets::facts;
use super::{Clock, Keys, Stage};
use crate::catalog::Item;
use crate::library::Library;
use crate::screen::theme;
use crate::sound::Clip;

/// The steps in a second.
const STEPS: f64 = 60.0;
/// More than a wide display has columns.
const MOST_COLUMNS: usize = 4096;
const WAVE_COLOR: Color32 = Color32::from_rgb(0x6F, 0xB0, 0xFF);
const LOOP_COLOR: Color32 = Color32::from_rgb(0x30, 0x3E, 0x58);

pub(super) fn load_clip(library: &Library, file: &str) -> Result<Clip, LoadError> {
    Clip::from_wav(&library.bytes(file)?).map_err(|error| library.invalid(file, error))
}

#[derive(Default)]
pub(super) struct SoundStage {
    clip: Option<Clip>,
    /// For each channel, the lowest and the highest sample in each column.
    outlines: Vec<Vec<[i16; 2]>>,
    clock: Clock,
}

impl Stage for SoundStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let clip = load_clip(library, &item.file)?;
        let (sound, channels) = (clip.sound(), usize::from(clip.sound().channels));
        let run = sound.frames().div_ceil(MOST_COLUMNS).max(1) * channels;
        let outline = |channel: usize| {
            let runs =
                sound.samples.chunks(run).map(|run| run.iter().skip(channel).step_by(channels));
            runs.map(|samples| {
                samples.fold([i16::MAX, i16::MIN], |[low, high], &it| [low.min(it), high.max(it)])
            })
            .collect()
        };
        self.outlines = (0..channels).map(outline).collect();
        self.clock.loops &= self.clip.is_some();
        self.clock.loop_start =
            sound.repeat.as_ref().map_or(0.0, |it| f64::from(it.start) / f64::from(sound.rate));
        self.clock.set_length(clip.seconds(), STEPS);
        self.clip = Some(clip);
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        let Some(sound) = self.clip.as_ref().map(Clip::sound) else { return };
        timeline(ui, &mut self.clock, |painter, rect| {
            let x = |frame: u32| lerp(rect.x_range(), frame as f32 / sound.frames().max(1) as f32);
            if let Some(repeat) = &sound.repeat {
                painter.rect_filled(
                    Rect::from_x_y_ranges(x(repeat.start)..=x(repeat.end), rect.y_range()),
                    0.0,
                    LOOP_COLOR,
                );
            }
            let height = rect.height() / self.outlines.len() as f32;
            for (channel, outline) in self.outlines.iter().enumerate() {
                let lane = Rangef::new(0.0, height).shrink(height * 0.06);
                let top = rect.top() + height * channel as f32;
                waveform(
                    painter,
                    Rect::from_x_y_ranges(rect.x_range(), top + lane.min..=top + lane.max),
                    outline,
                );
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui) {
        let Some(clip) = &self.clip else { return };
        let sound = clip.sound();
        let peak =
            self.outlines.iter().flatten().flatten().map(|it| it.unsigned_abs()).max().unwrap_or(0);
        let rows = [
            ("Length", format!("{:.3} s, {} frames", clip.seconds(), sound.frames())),
            ("Rate", format!("{} Hz", sound.rate)),
            ("Channels", sound.channels.to_string()),
            ("Peak", format!("{:.0}%", f32::from(peak) / 327.68)),
            (
                "Loop",
                sound
                    .repeat
                    .as_ref()
                    .map_or("none".into(), |it| format!("frames {} to {}", it.start, it.end)),
            ),
        ];
        facts(ui, "sound", rows);
    }

    fn keys(&self) -> Keys {
        &[("Click", "go there")]
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(&mut self.clock)
    }

    fn soundtrack(&self) -> Option<(&Clip, f64)> {
        Some((self.clip.as_ref()?, 0.0))
    }
}

/// Fills `ui` with something that runs from left to right, under the clock's line.
pub(super) fn timeline(ui: &mut Ui, clock: &mut Clock, paint: impl FnOnce(&Painter, Rect)) {
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    let rect = whole.shrink(12.0);
    if let Some(pointer) = response.interact_pointer_pos() {
        clock.seek(f64::from(remap_clamp(pointer.x, rect.x_range(), 0.0..=1.0)) * clock.length());
    }
    ui.painter().rect_filled(whole, 0.0, theme::STAGE);
    paint(ui.painter(), rect);
    if clock.moves() {
        let x = lerp(rect.x_range(), (clock.seconds / clock.length()) as f32);
        ui.painter().vline(x, whole.y_range(), (1.5, theme::ACCENT));
    }
}

fn waveform(painter: &Painter, rect: Rect, outline: &[[i16; 2]]) {
    let (density, mut mesh) = (painter.pixels_per_point(), egui::Mesh::default());
    let columns = (rect.width() * density).max(1.0) as usize;
    let y = |sample: i16| {
        rect.center().y - f32::from(sample) / f32::from(i16::MAX) * rect.height() / 2.0
    };
    for column in 0..columns {
        // Each column reaches into the next, so that a steep wave has no gaps.
        let [first, last] = [column, column + 1].map(|column| column * outline.len() / columns);
        let runs = outline.iter().take(last + 1).skip(first);
        let Some([low, high]) = runs.copied().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            continue;
        };
        let left = rect.left() + column as f32 / density;
        mesh.add_colored_rect(
            Rect::from_x_y_ranges(left..=left + 1.0 / density, y(high) - 0.5..=y(low) + 0.5),
            WAVE_COLOR,
        );
    }
    painter.add(mesh);
}
