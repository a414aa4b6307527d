//! The fonts and the hint cards.

use cartwheel_core::{Result, Warnings};
use cartwheel_export::png;
use cartwheel_library::reptar_data::{
    CardAfter, CardDocument, CardEntry, CardsDocument, FontEntry, FontsDocument, GlyphEntry,
};
use cartwheel_library::{Format, PairingRule};
use cartwheel_reptar::text::{
    Backdrops, Card, CardScreen, Font, FontPage, Fonts, Strings, card_after,
};
use cartwheel_reptar::{cinematic, slots};

use super::tables::Tables;
use super::{ReptarDisc, converted, missing};
use crate::catalog::File;
use crate::output::Output;

pub(crate) fn font(disc: &ReptarDisc, file: &File, output: &mut Output) -> Result<()> {
    let page = FontPage::read(&file.bytes()?, &mut output.warnings)?;
    let fonts = Fonts::read(&disc.executable)?;
    let atlas = output.write(".png", png::encode(&page.atlas(&fonts)?));
    let entry = |font: Font| {
        let glyphs = Font::CHARACTERS.zip(font.glyphs).map(|(character, glyph)| GlyphEntry {
            character,
            x: glyph.u,
            y: glyph.v,
            width: glyph.width,
            drop: glyph.drop,
        });
        FontEntry { line_height: font.line_height, glyphs: glyphs.collect() }
    };
    output.write_json(&FontsDocument {
        atlas: output.link(&atlas),
        fonts: fonts.0.map(entry).into(),
    });
    output.pair("metrics", disc.program, PairingRule::GameLayout);
    Ok(())
}

pub(crate) fn card(disc: &ReptarDisc, file: &File, output: &mut Output) -> Result<()> {
    let card = Card::read(&file.bytes()?, &mut output.warnings)?;
    let picture = match screen(disc, &mut output.warnings).and_then(|screen| screen.draw(&card)) {
        Ok(picture) => {
            let path = output.write(".png", png::encode(&picture));
            Some(output.link(&path))
        }
        Err(error) => {
            output.warnings.push(format!("it is not drawn: {}", error.message()));
            None
        }
    };
    let slot = disc.purpose(file).map_or(0, |slot| slot.number);
    output.write_json(&CardDocument { slot, card, picture });
    Ok(())
}

/// `cards.json`, and the backdrops that it names.
pub(super) fn index(tables: &mut Tables) -> Result<CardsDocument> {
    let disc = tables.disc;
    let tiles = backdrops(disc).map(|tiles| tiles.0).unwrap_or_default();
    let write =
        |(number, tile)| tables.write(&format!("backdrops/{number}.png"), png::encode(tile));
    let backdrops = tiles.iter().enumerate().map(write).collect::<Result<_>>()?;
    let entry =
        |(slot, file): (u16, &File)| CardEntry { slot, document: tables.link(file, ".json") };
    let after =
        |cinematic| card_after(cinematic).map(|(card, when)| CardAfter { cinematic, card, when });
    Ok(CardsDocument {
        is_stretched: is_stretched(disc, &Fonts::read(&disc.executable)?.0[0]),
        backdrops,
        cards: cards(disc).map(entry).collect(),
        after_cinematics: (0..cinematic::COUNT).filter_map(after).collect(),
    })
}

fn screen(disc: &ReptarDisc, warnings: &mut Warnings) -> Result<CardScreen> {
    let page = disc.slot(slots::FONT).ok_or_else(|| missing("the disc has no PHOUSE.FNT"))?;
    let page = page.parse(FontPage::read).map_err(|error| error.within(page.name()))?;
    let fonts = Fonts::read(&disc.executable)?;
    let atlas = page.atlas(&fonts)?;
    let Fonts([font, ..]) = fonts;
    let backdrop = backdrops(disc).and_then(|tiles| tiles.0.into_iter().next());
    if backdrop.is_none() {
        warnings.push("it is drawn on black, as CHARACTR.RAW is missing or cut");
    }
    let strings = Strings::read(&disc.executable, &mut Warnings::new())?;
    let prompt = strings.get(Strings::CONTINUE_PROMPT).unwrap_or_default().to_owned();
    Ok(CardScreen { is_stretched: is_stretched(disc, &font), font, atlas, backdrop, prompt })
}

fn backdrops(disc: &ReptarDisc) -> Option<Backdrops> {
    disc.slot(slots::CHARACTER_VRAM)?.parse(|bytes, _| Backdrops::read(bytes)).ok()
}

fn cards<'a>(disc: &'a ReptarDisc) -> impl Iterator<Item = (u16, &'a File<'a>)> {
    let file = |slot| disc.slot(slot).or_else(|| disc.meant_for(slot));
    let card = move |slot| Some((slot, converted(file(slot), Format::ReptarCard)?));
    (slots::FIRST_CARD..slots::COUNT).filter_map(card)
}

fn is_stretched(disc: &ReptarDisc, font: &Font) -> bool {
    let cards: Vec<Card> =
        cards(disc).filter_map(|(_, file)| file.parse(Card::read).ok()).collect();
    CardScreen::should_stretch(font, &cards)
}
