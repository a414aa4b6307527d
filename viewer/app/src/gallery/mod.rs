//! A static page of everything in a library, which works from disk with no network.

mod page;
mod previews;

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::catalog::{Catalog, Item, Kind};
use crate::library::Library;
use crate::viewer::Progress;

/// The page's name, at the library's root.
pub const PAGE: &str = "index.html";
/// The folder beside it that holds the pictures that are drawn for it.
const PICTURES: &str = "_gallery";

/// Stores a file under a path from the library's root.
pub type Put<'a> = &'a (dyn Fn(&str, &[u8]) -> io::Result<()> + Sync);

/// What was written.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The cards on the page.
    pub cards: usize,
    /// The path of each item whose files could not be read, with the reason. The page says so too.
    pub failures: Vec<(String, String)>,
}

/// One card of the page.
struct Card<'a> {
    item: &'a Item,
    name: String,
    /// A line under its name.
    note: Option<String>,
    face: Face,
}

/// What fills a card's top.
enum Face {
    Blank,
    /// A picture drawn for the page.
    Drawn(String),
    /// One of the library's own pictures, whose pixels are kept sharp.
    Pixels(String),
    Sound,
    Text(String),
    /// Why its files could not be read.
    Fault(String),
}

/// Draws the pictures and writes the page, which is called `title`.
pub fn write(library: &Library, title: &str, put: Put, progress: Progress) -> io::Result<Summary> {
    let (catalog, done) = (Catalog::new(&library.manifest), AtomicUsize::new(0));
    let cards = catalog.items().par_iter().map(|item| {
        let cards = previews::cards(library, item, put);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, catalog.items().len());
        cards
    });
    let mut cards: Vec<Card> =
        cards.collect::<io::Result<Vec<_>>>()?.into_iter().flatten().collect();
    cards.sort_by_key(Card::section);
    put(PAGE, page::render(library, title, &cards).as_bytes())?;
    let failures = cards.iter().filter_map(|card| match &card.face {
        Face::Fault(why) => Some((card.item.path.clone(), why.clone())),
        _ => None,
    });
    Ok(Summary { cards: cards.len(), failures: failures.collect() })
}

impl Card<'_> {
    fn section(&self) -> Kind {
        if matches!(self.face, Face::Fault(_)) { Kind::Failed } else { self.item.kind }
    }
}
