//! A font, with a line to type in.

use std::collections::HashMap;

use cartwheel_core::{Picture, Rgba};
use cartwheel_library::art::FontDocument;
use cartwheel_library::{Format, LoadError};
use cartwheel_render::{Frame, Texture};
use cartwheel_reptar::text::Font;
use egui::{ComboBox, TextEdit, Ui};

use super::canvas::{self, Canvas};
use super::widgets::{facts, heading};
use super::{Keys, Look, Stage};
use crate::cards::load_fonts;
use crate::catalog::Item;
use crate::library::{Library, link};

const PANGRAM: &str = "Sphinx of black\nquartz, judge\nmy vow! 1234";
const LONGEST_TEXT: usize = 400;
/// A sample in a font's own characters, where it lacks the pangram's, has this many in a line.
const SAMPLE_LINE: usize = 16;
const MARGIN: i32 = 4;
const PAPER: Rgba = [0x14, 0x18, 0x24, 0xFF];

/// A rectangle of the atlas, and where it is put.
#[derive(Debug, Clone, Copy)]
struct Stamp {
    from: [usize; 2],
    size: [usize; 2],
    to: [i32; 2],
}

enum Face {
    Ds { document: FontDocument, glyph_of: HashMap<char, usize> },
    Reptar(Box<Font>),
}

impl Face {
    fn characters(&self) -> String {
        match self {
            Self::Ds { document, .. } => document.glyphs.iter().map(|it| &*it.characters).collect(),
            Self::Reptar(font) => Font::CHARACTERS
                .filter(|&it| it == ' ' || font.glyph(it).is_some_and(|it| it.width > 0))
                .collect(),
        }
    }

    fn line_height(&self) -> i32 {
        match self {
            Self::Ds { document, .. } => document.metrics.line_height.into(),
            Self::Reptar(font) => font.line_height.into(),
        }
    }

    fn lay_out(&self, text: &str) -> Vec<Stamp> {
        match self {
            Self::Ds { document: FontDocument { metrics, glyphs, .. }, glyph_of } => {
                let lines = (0..).zip(text.lines()).flat_map(|(row, line)| {
                    let index = |it: char| {
                        glyph_of.get(&it).copied().unwrap_or(metrics.fallback_glyph.into())
                    };
                    line.chars().filter_map(move |it| glyphs.get(index(it))).scan(
                        0,
                        move |pen, glyph| {
                            let to =
                                [*pen + i32::from(glyph.widths.left), row * self.line_height()];
                            *pen += i32::from(glyph.widths.advance);
                            Some(Stamp {
                                from: glyph.position,
                                size: metrics.cell_size.map(usize::from),
                                to,
                            })
                        },
                    )
                });
                lines.collect()
            }
            Self::Reptar(font) => {
                let stamps = font.lay_out(text).0.into_iter().map(|it| Stamp {
                    from: [it.glyph.u, it.glyph.v].map(usize::from),
                    size: [it.glyph.width, font.line_height].map(usize::from),
                    to: [it.x, it.y],
                });
                stamps.collect()
            }
        }
    }

    /// The pangram as far as the font has its letters, or else the font's first characters.
    fn sample(&self) -> String {
        let characters = self.characters();
        let has_all = |text: &String| {
            text.chars().filter(|it| it.is_alphabetic()).all(|it| characters.contains(it))
        };
        let pangram = [PANGRAM.to_owned(), PANGRAM.to_uppercase()].into_iter().find(has_all);
        pangram
            .map(|it| it.chars().filter(|&it| it == '\n' || characters.contains(it)).collect())
            .unwrap_or_else(|| {
                let first: Vec<char> = characters
                    .chars()
                    .filter(|it| !it.is_control())
                    .take(3 * SAMPLE_LINE)
                    .collect();
                first.chunks(SAMPLE_LINE).map(String::from_iter).collect::<Vec<_>>().join("\n")
            })
    }
}

#[derive(Default)]
pub(super) struct FontStage {
    faces: Vec<Face>,
    atlas: Option<Picture>,
    chosen: usize,
    text: String,
    shows_atlas: bool,
    canvas: Canvas,
}

impl Stage for FontStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let (faces, atlas): (Vec<_>, _) =
            if library.manifest.assets[item.asset].format == Format::ReptarFont {
                let (fonts, atlas) = load_fonts(library, &item.file)?;
                (fonts.0.map(|font| Face::Reptar(font.into())).into(), atlas)
            } else {
                let document: FontDocument = library.document(&item.file)?;
                let atlas = library.texture(&link(&item.file, &document.atlas))?.to_picture();
                let glyphs = document.glyphs.iter().enumerate();
                let glyph_of = glyphs
                    .flat_map(|(index, it)| it.characters.chars().map(move |it| (it, index)))
                    .collect();
                (vec![Face::Ds { document, glyph_of }], atlas)
            };
        if self.atlas.is_none() {
            self.text = faces[0].sample();
        }
        (self.faces, self.atlas) = (faces, Some(atlas));
        self.write();
        Ok(())
    }

    fn dress(&mut self, look: &Look) -> Result<(), String> {
        if let Some(text) = &look.text {
            self.text = text.chars().take(LONGEST_TEXT).collect();
            self.write();
        }
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        self.canvas.show(ui);
    }

    fn draw(&mut self, frame: &mut Frame) -> bool {
        self.canvas.draw(frame);
        true
    }

    fn controls(&mut self, ui: &mut Ui) {
        let label = ui.label("Type here");
        let field = TextEdit::multiline(&mut self.text)
            .char_limit(LONGEST_TEXT)
            .desired_rows(3)
            .desired_width(f32::INFINITY);
        let mut has_changed = ui.add(field).labelled_by(label.id).changed();
        self.shows_atlas &= !has_changed;
        if self.faces.len() > 1 {
            let name =
                |index: usize| format!("{index}: {} pixels", self.faces[index].line_height());
            has_changed |= ComboBox::from_label("Font")
                .show_index(ui, &mut self.chosen, self.faces.len(), name)
                .changed();
        }
        has_changed |= ui.checkbox(&mut self.shows_atlas, "Show every glyph").changed();
        if has_changed {
            self.write();
        }
        let Some(face) = self.faces.get(self.chosen) else { return };
        let characters = face.characters();
        facts(
            ui,
            "font",
            [
                ("Characters", characters.chars().count().to_string()),
                ("Line height", face.line_height().to_string()),
            ],
        );
        let lacking: std::collections::BTreeSet<char> =
            self.text.chars().filter(|&it| it != '\n' && !characters.contains(it)).collect();
        if !lacking.is_empty() {
            heading(ui, "Not in this font");
            ui.label(String::from_iter(lacking));
        }
    }

    fn keys(&self) -> Keys {
        canvas::KEYS
    }
}

impl FontStage {
    fn write(&mut self) {
        let (Some(face), Some(atlas)) = (self.faces.get(self.chosen), &self.atlas) else { return };
        let stamps = if self.shows_atlas {
            vec![Stamp { from: [0; 2], size: [atlas.width(), atlas.height()], to: [0; 2] }]
        } else {
            face.lay_out(&self.text)
        };
        self.canvas.texture = print(&stamps, atlas).ok().as_ref().map(Texture::from);
    }
}

/// The stamps on dark paper that just holds them.
fn print(stamps: &[Stamp], atlas: &Picture) -> cartwheel_core::Result<Picture> {
    let start = [0, 1].map(|axis| stamps.iter().map(|it| it.to[axis]).fold(0, i32::min) - MARGIN);
    let [width, height] = [0, 1].map(|axis| {
        let end = stamps.iter().map(|it| it.to[axis] + it.size[axis] as i32).fold(0, i32::max);
        (end + MARGIN - start[axis]) as usize
    });
    let mut pixels = vec![PAPER; Picture::checked_area(width, height)?];
    for Stamp { from, size, to } in stamps {
        let [left, top] = [0, 1].map(|axis| (to[axis] - start[axis]) as usize);
        for y in 0..size[1].min(atlas.height().saturating_sub(from[1])) {
            for x in 0..size[0].min(atlas.width().saturating_sub(from[0])) {
                let pixel = &mut pixels[(top + y) * width + left + x];
                *pixel = super::frames::over(atlas.pixel(from[0] + x, from[1] + y), *pixel);
            }
        }
    }
    Picture::direct(width, height, pixels)
}
