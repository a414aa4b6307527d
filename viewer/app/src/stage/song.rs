//! A MIDI file's notes, as a piano roll.

use std::collections::{BTreeSet, HashMap};

use cartwheel_library::LoadError;
use egui::ecolor::Hsva;
use egui::{Align2, Color32, FontId, Mesh, Rect, Ui, lerp};
use midly::{MetaMessage, MidiMessage, Smf, Timing, TrackEventKind};

use super::sound::timeline;
use super::widgets::{facts, heading, swatch};
use super::{Clock, Stage};
use crate::catalog::Item;
use crate::library::Library;

/// MIDI's own default: 120 beats a minute.
const USUAL_BEAT_MICROSECONDS: u32 = 500_000;
const OCTAVE: u8 = 12;
/// More would only be painted over one another.
const MOST_DRAWN: usize = 50_000;

struct Note {
    channel: u8,
    key: u8,
    /// Its start and its end, in seconds.
    span: [f64; 2],
}

#[derive(Default)]
pub(super) struct SongStage {
    notes: Vec<Note>,
    seconds: f64,
}

impl Stage for SongStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let bytes = library.bytes(&item.file)?;
        self.notes =
            notes(&Smf::parse(&bytes).map_err(|error| library.invalid(&item.file, error))?);
        self.seconds = self.notes.iter().map(|note| note.span[1]).fold(0.0, f64::max);
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        let keys = self.notes.iter().map(|note| note.key);
        let low = keys.clone().min().unwrap_or(60) / OCTAVE * OCTAVE;
        let high = (keys.max().unwrap_or(60) / OCTAVE + 1) * OCTAVE;
        timeline(ui, &mut Clock::default(), |painter, rect| {
            let y = |key: u8| {
                lerp(rect.bottom()..=rect.top(), f32::from(key - low) / f32::from(high - low))
            };
            for key in (low..high).step_by(OCTAVE.into()) {
                painter.hline(rect.x_range(), y(key), (1.0, Color32::from_white_alpha(20)));
                let name = format!("C{}", i16::from(key / OCTAVE) - 1);
                painter.text(
                    [rect.left(), y(key)].into(),
                    Align2::LEFT_BOTTOM,
                    name,
                    FontId::proportional(11.0),
                    Color32::GRAY,
                );
            }
            let mut mesh = Mesh::default();
            for note in self.notes.iter().take(MOST_DRAWN) {
                let [left, right] = note.span.map(|at| {
                    lerp(rect.left() + 22.0..=rect.right(), (at / self.seconds.max(1e-3)) as f32)
                });
                let bar = Rect::from_x_y_ranges(
                    left..=(right - 1.0).max(left + 1.0),
                    y(note.key + 1) + 1.0..=y(note.key),
                );
                mesh.add_colored_rect(bar, channel_color(note.channel));
            }
            painter.add(mesh);
        });
    }

    fn controls(&mut self, ui: &mut Ui) {
        facts(
            ui,
            "song",
            [("Length", format!("{:.1} s", self.seconds)), ("Notes", self.notes.len().to_string())],
        );
        ui.weak("MIDI holds no instruments. To hear it, open the file in a MIDI player.");
        heading(ui, "Channels");
        for channel in self.notes.iter().map(|note| note.channel).collect::<BTreeSet<_>>() {
            ui.horizontal(|ui| {
                swatch(ui, channel_color(channel).to_array());
                ui.label((channel + 1).to_string());
            });
        }
    }
}

fn channel_color(channel: u8) -> Color32 {
    // Steps of the golden ratio keep neighbours far apart in hue.
    Hsva::new((0.6 + f32::from(channel) * 0.618).fract(), 0.75, 0.9, 1.0).into()
}

fn notes(song: &Smf) -> Vec<Note> {
    let timed = song.tracks.iter().flat_map(|track| {
        track.iter().scan(0_u64, |tick, event| {
            *tick += u64::from(event.delta.as_int());
            Some((*tick, event.kind))
        })
    });
    let mut events: Vec<_> = timed.collect();
    events.sort_by_key(|event| event.0);
    let (mut notes, mut sounding) = (Vec::<Note>::new(), HashMap::new());
    let (mut seconds, mut last_tick, mut beat) = (0.0, 0, USUAL_BEAT_MICROSECONDS);
    for (tick, kind) in events {
        let ticks_a_second = match song.header.timing {
            Timing::Metrical(ticks) => f64::from(ticks.as_int()) * 1e6 / f64::from(beat.max(1)),
            Timing::Timecode(rate, ticks) => f64::from(rate.as_f32()) * f64::from(ticks),
        };
        seconds +=
            (tick - std::mem::replace(&mut last_tick, tick)) as f64 / ticks_a_second.max(1e-3);
        match kind {
            TrackEventKind::Meta(MetaMessage::Tempo(tempo)) => beat = tempo.as_int(),
            TrackEventKind::Midi {
                channel,
                message:
                    message @ (MidiMessage::NoteOn { key, vel } | MidiMessage::NoteOff { key, vel }),
            } => {
                if let Some(earlier) =
                    sounding.remove(&(channel, key)).map(|index: usize| &mut notes[index])
                {
                    earlier.span[1] = seconds;
                }
                if matches!(message, MidiMessage::NoteOn { .. }) && vel > 0 {
                    sounding.insert((channel, key), notes.len());
                    notes.push(Note {
                        channel: channel.as_int(),
                        key: key.as_int(),
                        span: [seconds; 2],
                    });
                }
            }
            _ => {}
        }
    }
    notes
}
