//! Pictures, animations and movies.

use cartwheel_core::{Picture, Rgba};
use cartwheel_library::psx::{StreamDocument, TimDocument};
use cartwheel_library::textures::TextureList;
use cartwheel_library::{Format, LoadError};
use cartwheel_render::{Frame, Texture};
use egui::{Align2, Color32, ComboBox, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use super::canvas::{self, Canvas};
use super::frames::Frames;
use super::sound::load_clip;
use super::widgets::{caption, color, cycled, facts, heading};
use super::{Clock, Keys, Stage};
use crate::catalog::{Item, Kind};
use crate::library::{Library, link};
use crate::sound::Clip;

const SWATCHES_IN_A_ROW: usize = 16;
const KEYS_WITH_PALETTES: Keys =
    &[canvas::KEYS[0], canvas::KEYS[1], canvas::KEYS[2], ("Page Up/Down", "palette")];

/// The same picture in one palette.
#[derive(Clone)]
struct Variant {
    name: String,
    file: std::path::PathBuf,
}

#[derive(Default)]
pub(super) struct PictureStage {
    variants: Vec<Variant>,
    chosen: Option<usize>,
    frames: Option<Frames>,
    /// The frame on the canvas.
    shown: Option<(usize, Picture)>,
    /// Each sound that goes with a movie, and the second at which it starts.
    tracks: Vec<(Clip, f64)>,
    track: usize,
    /// Why a later frame or another palette could not be read.
    fault: Option<String>,
    pointed_at: Option<Rgba>,
    canvas: Canvas,
    clock: Clock,
}

impl Stage for PictureStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let variants = variants(library, item)?;
        let own = variants.iter().position(|it| it.file == library.path(&item.file));
        let chosen = self.chosen.filter(|&it| it < variants.len()).or(own);
        let tracks = if item.kind == Kind::Movie { tracks(library, item)? } else { Vec::new() };
        self.read(&chosen.map_or(library.path(&item.file), |it| variants[it].file.clone()))?;
        (self.variants, self.chosen, self.tracks) = (variants, chosen, tracks);
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        if let Some(chosen) = self.chosen {
            self.choose(cycled(ui, chosen, self.variants.len()));
        }
        self.turn_to_the_time();
        let corner = ui.max_rect().left_bottom() + vec2(8.0, -8.0);
        let pointed = self.canvas.show(ui).zip(self.shown.as_ref());
        let pointed = pointed.map(|([x, y], (_, picture))| (x, y, picture.pixel(x, y)));
        if let Some((x, y, [red, green, blue, alpha])) = pointed {
            let text = format!("{x}, {y}   #{red:02X}{green:02X}{blue:02X}   alpha {alpha}");
            caption(ui, corner, Align2::LEFT_BOTTOM, text);
        }
        self.pointed_at = pointed.map(|it| it.2);
    }

    fn draw(&mut self, frame: &mut Frame) -> bool {
        self.turn_to_the_time();
        self.canvas.draw(frame);
        true
    }

    fn controls(&mut self, ui: &mut Ui) {
        if let Some(fault) = &self.fault {
            ui.colored_label(ui.visuals().error_fg_color, fault);
        }
        if let Some(mut chosen) = self.chosen.filter(|_| self.variants.len() > 1) {
            let name = |index: usize| self.variants[index].name.clone();
            ComboBox::from_label("Palette").show_index(ui, &mut chosen, self.variants.len(), name);
            self.choose(chosen);
        }
        if self.tracks.len() > 1 {
            let name = |index: usize| format!("{}", index + 1);
            self.clock.has_leapt |= ComboBox::from_label("Sound track")
                .show_index(ui, &mut self.track, self.tracks.len(), name)
                .changed();
        }
        let Some(frames) = &self.frames else { return };
        let mut rows = vec![("Size", format!("{} × {}", frames.size[0], frames.size[1]))];
        rows.extend((frames.count() > 1).then(|| ("Frames", frames.count().to_string())));
        facts(ui, "picture", rows);
        if !frames.palette.is_empty() {
            heading(ui, &format!("{} colours", frames.palette.len()));
            swatches(ui, &frames.palette, self.pointed_at);
        }
    }

    fn keys(&self) -> Keys {
        if self.variants.len() > 1 { KEYS_WITH_PALETTES } else { canvas::KEYS }
    }

    fn clock(&mut self) -> Option<&mut Clock> {
        Some(&mut self.clock)
    }

    fn soundtrack(&self) -> Option<(&Clip, f64)> {
        self.tracks.get(self.track).map(|(clip, start)| (clip, *start))
    }
}

impl PictureStage {
    fn read(&mut self, file: &std::path::Path) -> Result<(), LoadError> {
        let mut frames = Frames::open(file)?;
        let index = frames.index_at(self.clock.seconds);
        self.put(index, frames.picture(index)?);
        self.clock.set_length(frames.seconds(), frames.count() as f64 / frames.seconds().max(1e-3));
        (self.frames, self.fault) = (Some(frames), None);
        Ok(())
    }

    fn put(&mut self, index: usize, picture: Picture) {
        self.canvas.texture = Some(Texture::from(&picture));
        self.shown = Some((index, picture));
    }

    fn choose(&mut self, variant: usize) {
        if self.chosen.replace(variant) != Some(variant) {
            self.fault =
                self.read(&self.variants[variant].file.clone()).err().map(|it| it.to_string());
        }
    }

    fn turn_to_the_time(&mut self) {
        let Some(frames) = &mut self.frames else { return };
        let index = frames.index_at(self.clock.seconds);
        if self.shown.as_ref().is_none_or(|shown| shown.0 != index) {
            match frames.picture(index) {
                Ok(picture) => self.put(index, picture),
                Err(error) => {
                    (self.fault, self.clock.is_playing) = (Some(error.to_string()), false)
                }
            }
        }
    }
}

/// The item's picture in each of its palettes, if its document lists them.
fn variants(library: &Library, item: &Item) -> Result<Vec<Variant>, LoadError> {
    let Some(document) = &item.document else { return Ok(Vec::new()) };
    let variant =
        |name: String, path: &str| Variant { name, file: library.path(&link(document, path)) };
    Ok(match library.manifest.assets[item.asset].format {
        Format::Tim => {
            let pictures =
                library.document::<TimDocument>(document)?.pictures.into_iter().enumerate();
            let both = pictures.flat_map(|(number, picture)| {
                let plain = picture.output.map(|path| variant(number.to_string(), &path));
                let blended =
                    picture.blended_output.map(|path| variant(format!("{number}, blended"), &path));
                plain.into_iter().chain(blended)
            });
            both.collect()
        }
        Format::Nsbtx | Format::Nsbmd => {
            let textures = library.document::<TextureList>(document)?.textures.into_iter();
            let own = textures
                .map(|it| it.pictures)
                .find(|all| all.iter().any(|it| link(document, &it.file) == item.file));
            own.into_iter()
                .flatten()
                .map(|it| variant(it.palette.unwrap_or("none".into()), &it.file))
                .collect()
        }
        _ => Vec::new(),
    })
}

fn tracks(library: &Library, item: &Item) -> Result<Vec<(Clip, f64)>, LoadError> {
    let Some(document) = &item.document else { return Ok(Vec::new()) };
    let movies = library.document::<StreamDocument>(document)?.movies.into_iter();
    let own =
        movies.filter(|it| it.apng.as_ref().is_some_and(|path| link(document, path) == item.file));
    let tracks = own.flat_map(|movie| movie.tracks);
    tracks
        .map(|it| Ok((load_clip(library, &link(document, &it.output))?, it.start.unwrap_or(0.0))))
        .collect()
}

/// A palette, in which the colour under the pointer is ringed.
fn swatches(ui: &mut Ui, palette: &[Rgba], pointed_at: Option<Rgba>) {
    let side = (ui.available_width() / SWATCHES_IN_A_ROW as f32).floor().max(4.0);
    let size =
        vec2(SWATCHES_IN_A_ROW as f32, palette.len().div_ceil(SWATCHES_IN_A_ROW) as f32) * side;
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    for (index, &rgba @ [red, green, blue, alpha]) in palette.iter().enumerate() {
        let corner =
            vec2((index % SWATCHES_IN_A_ROW) as f32, (index / SWATCHES_IN_A_ROW) as f32) * side;
        let square = Rect::from_min_size(rect.min + corner, vec2(side - 1.0, side - 1.0));
        ui.painter().rect_filled(square, 0.0, color(rgba));
        if alpha == 0 {
            ui.painter()
                .line_segment([square.left_bottom(), square.right_top()], (1.0, Color32::GRAY));
        }
        if pointed_at == Some(rgba) {
            ui.painter().rect_stroke(
                square,
                0.0,
                Stroke::new(2.0, Color32::WHITE),
                StrokeKind::Middle,
            );
        }
        if response.hover_pos().is_some_and(|at| square.contains(at)) {
            response.clone().on_hover_text_at_pointer(format!(
                "{index}: #{red:02X}{green:02X}{blue:02X}, alpha {alpha}"
            ));
        }
    }
}
