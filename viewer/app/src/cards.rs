//! Search for Reptar's fonts and hint cards, drawn from the library's files.

use cartwheel_core::{Picture, Result};
use cartwheel_library::reptar_data::{CardsDocument, FontEntry, FontsDocument};
use cartwheel_library::{Asset, Format, LoadError};
use cartwheel_reptar::text::{Backdrops, Card, CardScreen, Font, Fonts, Glyph, Strings};

use crate::library::{Library, link};

/// All that one disc's cards and messages are drawn with.
#[derive(Debug, Clone)]
pub(crate) struct CardArt {
    /// The three fonts.
    pub fonts: Fonts,
    /// Their glyphs.
    pub atlas: Picture,
    /// The game's texts.
    pub strings: Strings,
    /// The tiles behind a card.
    pub backdrops: Backdrops,
    pub(crate) is_stretched: bool,
}

impl CardArt {
    /// Loads the art of the disc that `file` was converted from.
    pub(crate) fn load(library: &Library, file: &str) -> Result<Self, LoadError> {
        let output = |format, ending: &str| {
            let of_format = library.manifest.assets.iter().filter(|asset| asset.format == format);
            let outputs = of_format.flat_map(|asset: &Asset| &asset.outputs);
            let shared =
                |path: &&String| path.bytes().zip(file.bytes()).take_while(|(a, b)| a == b).count();
            let nearest = outputs.filter(|path| path.ends_with(ending)).max_by_key(shared);
            nearest.ok_or_else(|| {
                library.invalid(file, format!("its disc's {format} was not converted"))
            })
        };
        let (fonts, atlas) = load_fonts(library, output(Format::ReptarFont, ".json")?)?;
        let cards_file = output(Format::ReptarExecutable, "/cards.json")?;
        let cards: CardsDocument = library.document(cards_file)?;
        let tile = |path: &String| Ok(library.texture(&link(cards_file, path))?.to_picture());
        Ok(Self {
            fonts,
            atlas,
            strings: library.document(&link(cards_file, "strings.json"))?,
            backdrops: Backdrops(
                cards.backdrops.iter().map(tile).collect::<Result<_, LoadError>>()?,
            ),
            is_stretched: cards.is_stretched,
        })
    }

    /// The screen of 512×240, once the card has shown for some of the game's frames.
    pub(crate) fn draw(&self, card: &Card, frame: usize) -> Result<Picture> {
        let screen = CardScreen {
            font: self.fonts.0[0].clone(),
            atlas: self.atlas.clone(),
            backdrop: self.backdrops.at(frame),
            prompt: self.strings.get(Strings::CONTINUE_PROMPT).unwrap_or_default().to_owned(),
            is_stretched: self.is_stretched,
        };
        screen.draw(card)
    }
}

/// The fonts in a document, and their atlas.
pub(crate) fn load_fonts(library: &Library, file: &str) -> Result<(Fonts, Picture), LoadError> {
    let document: FontsDocument = library.document(file)?;
    let mut fonts = Fonts::default();
    fonts.0.iter_mut().zip(&document.fonts).for_each(|(font, entry)| fill(font, entry));
    Ok((fonts, library.texture(&link(file, &document.atlas))?.to_picture()))
}

fn fill(font: &mut Font, entry: &FontEntry) {
    font.line_height = entry.line_height;
    for (character, glyph) in Font::CHARACTERS.zip(&mut font.glyphs) {
        if let Some(found) = entry.glyphs.iter().find(|it| it.character == character) {
            *glyph = Glyph { u: found.x, v: found.y, width: found.width, drop: found.drop };
        }
    }
}
