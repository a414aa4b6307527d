//! The page's HTML. Maud escapes every name and text that goes into it.

use cartwheel_library::{Status, without_extension};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Card, Face};
use crate::catalog::Kind;
use crate::library::Library;

/// The cards of a section that are in the page from the start. The rest wait in a template, where
/// a browser neither lays them out nor loads their files.
const FIRST_CARDS: usize = 48;
/// How many of an asset's links and warnings a card repeats. The manifest has them all.
const MOST_LISTED: usize = 8;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

pub(super) fn render(library: &Library, title: &str, cards: &[Card]) -> String {
    let sections: Vec<_> = cards.chunk_by(|a, b| a.section() == b.section()).collect();
    let manifest = &library.manifest;
    let [converted, unknown, failed] = [Status::Converted, Status::Unknown, Status::Failed]
        .map(|it| manifest.with_status(it).count());
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) " · Cartwheel" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    p { (converted) " files converted, " (unknown) " of unknown format, " (failed) " failed · " a href="manifest.json" { "manifest" } }
                    input #search type="search" placeholder="Search names, folders, formats and warnings" aria-label="Search" autocomplete="off";
                    nav {
                        @for cards in &sections {
                            a href={ "#" (anchor(cards[0].section())) } { (cards[0].section().heading()) " " span { (cards.len()) } }
                        }
                    }
                }
                main {
                    @for cards in &sections { (section(library, cards)) }
                    p #nothing hidden { "Nothing matches." }
                }
                script type="module" { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

fn anchor(kind: Kind) -> String {
    kind.heading().to_lowercase().replace(' ', "-")
}

fn section(library: &Library, cards: &[Card]) -> Markup {
    let (kind, (first, rest)) = (cards[0].section(), cards.split_at(cards.len().min(FIRST_CARDS)));
    html! {
        section id=(anchor(kind)) {
            h2 { (kind.heading()) }
            div.cards { @for it in first { (card(library, it)) "\n" } }
            template { @for it in rest { (card(library, it)) "\n" } }
            button hidden {}
        }
    }
}

/// A link that stays inside the library, whatever an edited manifest says.
fn href(file: &str) -> String {
    let names: Vec<_> = file.split('/').filter(|name| !matches!(*name, "" | "..")).collect();
    utf8_percent_encode(&names.join("/"), ESCAPED).to_string()
}

/// The item's own file, and those of its asset that have the same name but for their endings.
fn links<'a>(library: &'a Library, card: &'a Card) -> impl Iterator<Item = &'a str> {
    let item = card.item;
    let outputs = library.manifest.assets[item.asset].outputs.iter().map(String::as_str);
    let (own, document) = (Some(&*item.file).filter(|it| !it.is_empty()), item.document.as_deref());
    let is_related = move |file: &&str| {
        let is_of_clip = item.kind == Kind::Animation && Some(*file) == document;
        Some(*file) != own
            && (is_of_clip
                || own.is_none_or(|own| without_extension(file) == without_extension(own)))
    };
    // An asset lists its own outputs first, and may list thousands.
    own.into_iter().chain(outputs.take(4 * MOST_LISTED).filter(is_related)).take(MOST_LISTED)
}

fn card(library: &Library, card: &Card) -> Markup {
    let (item, asset) = (card.item, &library.manifest.assets[card.item.asset]);
    let shown = links(library, card)
        .find(|it| [".avi", ".glb"].iter().any(|end| it.ends_with(end)))
        .unwrap_or(&item.file);
    html! {
        article {
            @match &card.face {
                Face::Blank => {},
                Face::Drawn(file) => a.face href=(href(shown)) { img src=(href(file)) alt="" loading="lazy"; },
                Face::Pixels(file) => a.face.pixels href=(href(file)) { img src=(href(file)) alt="" loading="lazy"; },
                Face::Sound => audio src=(href(&item.file)) controls preload="none" {},
                Face::Text(text) => pre { (text) },
                Face::Fault(why) => p.fault { (why) },
            }
            h3 { (card.name) }
            @if let Some(note) = &card.note { p.note.fault[item.kind == Kind::Failed] { (note) } }
            p.source { (asset.source) " · " (asset.format) }
            @if !asset.warnings.is_empty() {
                details {
                    summary { (asset.warnings.len()) @if asset.warnings.len() == 1 { " warning" } @else { " warnings" } }
                    @for warning in asset.warnings.iter().take(MOST_LISTED) { p { (warning) } }
                }
            }
            p.files { @for file in links(library, card) { a href=(href(file)) { (file.rsplit('.').next().unwrap_or(file)) } " " } }
        }
    }
}
