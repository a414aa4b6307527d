//! What the manifest says of an asset: its source, outputs and warnings.

use cartwheel_library::{Asset, Status, last_name};
use egui::{Button, CollapsingHeader, Label, RichText, Ui};

use crate::library::Library;
use crate::stage::widgets::{facts, heading};

/// How many of a list are shown. The manifest has them all.
const MOST_LISTED: usize = 60;

/// Why an asset has nothing of its own to show.
pub(crate) fn why_unseen(asset: &Asset) -> String {
    match (asset.status, &asset.outputs[..]) {
        (Status::Failed, _) => asset.error.clone().unwrap_or("It could not be converted.".into()),
        (Status::Unknown, _) => {
            "It is in no format that Cartwheel reads. `cartwheel extract` writes it as it is."
                .into()
        }
        (Status::Skipped, _) => "It was left out when the library was made.".into(),
        (_, []) => "It has no output of its own.".into(),
        (_, [first, ..]) => format!("Its content is in {first}."),
    }
}

/// Gives the source or the output that the user has just clicked.
pub(super) fn show(ui: &mut Ui, library: &Library, asset: &Asset, file: &str) -> Option<String> {
    if !asset.warnings.is_empty() {
        let title = RichText::new(format!("Warnings ({})", asset.warnings.len()))
            .color(ui.visuals().warn_fg_color);
        CollapsingHeader::new(title).id_salt("warnings").default_open(true).show(ui, |ui| {
            listed(ui, &asset.warnings, |ui, warning| drop(ui.add(Label::new(warning).wrap())));
        });
    }
    heading(ui, "Source");
    ui.add(Label::new(&asset.source).wrap());
    let packing: Vec<_> = asset.compression.iter().map(|it| it.name()).collect();
    let rows = [("Format", asset.format.to_string()), ("Packed with", packing.join(", "))];
    facts(ui, "source", rows.into_iter().filter(|row| !row.1.is_empty()));

    let mut clicked = None;
    let mut link = |ui: &mut Ui, text: String, path: &String| {
        if ui
            .add(
                Button::new(RichText::new(text).color(ui.visuals().hyperlink_color))
                    .frame(false)
                    .truncate(),
            )
            .on_hover_text(path)
            .clicked()
        {
            clicked = Some(path.clone());
        }
    };
    if !asset.pairings.is_empty() {
        heading(ui, "Draws on");
        listed(ui, &asset.pairings, |ui, it| {
            link(ui, format!("{}: {}", it.role, last_name(&it.source)), &it.source)
        });
    }
    if !asset.outputs.is_empty() {
        heading(ui, "Outputs");
        listed(ui, &asset.outputs, |ui, output| link(ui, last_name(output).to_owned(), output));
    }
    let path = library.path(file);
    let path = std::path::absolute(&path).unwrap_or(path).display().to_string();
    if ui.button("Copy path").on_hover_text(&path).clicked() {
        ui.ctx().copy_text(path);
    }
    clicked
}

fn listed<T>(ui: &mut Ui, all: &[T], mut show: impl FnMut(&mut Ui, &T)) {
    all.iter().take(MOST_LISTED).for_each(|it| show(ui, it));
    if all.len() > MOST_LISTED {
        ui.weak(format!("and {} more", all.len() - MOST_LISTED));
    }
}
