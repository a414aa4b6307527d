//! A game's texts, with a search.

use cartwheel_library::{Format, LoadError};
use cartwheel_nitro::bmg::Bmg;
use cartwheel_reptar::text::Strings;
use egui::Ui;

use super::Stage;
use super::data::{Line, Listing};
use crate::catalog::Item;
use crate::library::Library;

#[derive(Default)]
pub(super) struct MessageStage(Listing);

/// Each text of an item, with the number by which the game asks for it.
pub(crate) fn texts(library: &Library, item: &Item) -> Result<Vec<(u32, String)>, LoadError> {
    Ok(if library.manifest.assets[item.asset].format == Format::Bmg {
        let messages = (0..).zip(library.document::<Bmg>(&item.file)?.messages);
        messages.map(|(index, it)| (it.id.unwrap_or(index), it.text.unwrap_or_default())).collect()
    } else {
        let strings = library.document::<Strings>(&item.file)?.strings.into_iter();
        strings.map(|it| (it.index.into(), it.text)).collect()
    })
}

impl Stage for MessageStage {
    fn load(&mut self, library: &Library, item: &Item) -> Result<(), LoadError> {
        let lines =
            texts(library, item)?.into_iter().enumerate().flat_map(|(entry, (number, text))| {
                text.split('\n')
                    .map(|line| Line { entry, number, text: line.to_owned() })
                    .collect::<Vec<_>>()
            });
        self.0.set(lines.collect());
        Ok(())
    }

    fn show(&mut self, ui: &mut Ui) {
        self.0.show(ui, false);
    }

    fn controls(&mut self, ui: &mut Ui) {
        self.0.controls(ui, "messages");
    }
}
