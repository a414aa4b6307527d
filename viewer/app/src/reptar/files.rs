//! One disc's files in a library.
//!
//! What is only seen or heard may be missing or wrong: that is told once, and play goes on.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io;

use cartwheel_library::psx::{StreamDocument, StreamMovie};
use cartwheel_library::reptar_data::{CinematicDocument, CinematicsDocument, MoviesDocument};
use cartwheel_library::{Document, LoadError, Manifest, read_whole};
use cartwheel_reptar_game::{Disc, Game, Start, TICKS_PER_SECOND};

use crate::library::{Library, link};
use crate::play::{Error, Playable};

pub(super) struct Files {
    pub(super) library: Library,
    disc: Disc,
    levels: Vec<Playable>,
    /// Each movie that the game plays: its number, its document's path, and what that says.
    movies: Vec<(u8, String, StreamMovie)>,
    troubles: RefCell<Troubles>,
}

#[derive(Default)]
struct Troubles {
    seen: BTreeSet<String>,
    untold: Vec<String>,
}

fn unplayable(error: impl Display) -> Error {
    Error::Unplayable(error.to_string())
}

impl Files {
    /// The disc that a level is on, since a library may hold several.
    pub(super) fn of(library: &Library, level: &Playable) -> Result<Self, Error> {
        // A level's source is the disc's, and then `DATA/DBnn/LEVELnn.BIN`.
        let root =
            level.source.rmatch_indices('/').nth(2).map_or("", |(at, _)| &level.source[..=at]);
        let assets = library.manifest.assets.iter().filter(|it| it.source.starts_with(root));
        let mut library = library.clone();
        library.manifest = Manifest::new(assets.cloned().collect());
        let folder = library.root.clone();
        let read = move |path: &str| {
            read_whole(&folder.join(path)).map_err(|error| match error {
                LoadError::Io { cause, .. } => cause,
                other => io::Error::other(other),
            })
        };
        let disc = Disc::open(&library.manifest, read).map_err(unplayable)?;
        let (levels, troubles) = (super::playables(&library), RefCell::default());
        let mut files = Self { library, disc, levels, movies: Vec::new(), troubles };
        files.movies = files.find_movies().unwrap_or_default();
        Ok(files)
    }

    fn find_movies(&self) -> Option<Vec<(u8, String, StreamMovie)>> {
        let index = self.table("movies");
        let entries = (0..=u8::MAX).zip(self.document::<MoviesDocument>(&index)?.movies);
        let movies = entries.filter_map(|(number, entry)| {
            let path = link(&index, &entry.document?);
            let movie = self.document::<StreamDocument>(&path)?.movies.into_iter().next()?;
            let share = (f64::from(entry.frames) / movie.frames as f64).min(1.0);
            Some((number, path, StreamMovie { seconds: movie.seconds * share, ..movie }))
        });
        Some(movies.collect())
    }

    /// A game from a start. A seed of 0 gives the original's random numbers.
    pub(super) fn begin(&self, mut start: Start, seed: u32) -> Result<Game, Error> {
        start.seed ^= seed;
        Game::new(self.disc.clone(), start).map_err(unplayable)
    }

    pub(super) fn levels(&self) -> impl Iterator<Item = u8> {
        self.levels.iter().filter_map(|level| level.name.parse().ok())
    }

    pub(super) fn playable(&self, level: u8) -> Option<&Playable> {
        self.levels.iter().find(|it| it.name.parse() == Ok(level))
    }

    pub(super) fn has_level(&self, level: u8) -> bool {
        self.playable(level).is_some()
    }

    pub(super) fn title(&self, level: u8) -> &str {
        self.playable(level).map_or("Untitled", |level| &level.title)
    }

    /// The path of a level's document.
    pub(super) fn level(&self, number: u8) -> Option<&str> {
        self.disc.levels().find(|level| level.0 == number).map(|level| level.1)
    }

    /// The path of one of the executable's tables.
    pub(super) fn table(&self, name: &str) -> String {
        format!("{}/{name}.json", self.disc.tables_folder())
    }

    /// A cinematic's path and its document, if the disc has its stream.
    pub(super) fn cinematic(&self, number: u8) -> Option<(String, CinematicDocument)> {
        let index = self.table("cinematics");
        let mut entries = self.document::<CinematicsDocument>(&index)?.cinematics.into_iter();
        let path = link(&index, &entries.find(|it| it.cinematic.number == number)?.document?);
        self.document(&path).map(|document| (path, document))
    }

    pub(super) fn cinematic_ticks(&self, number: u8) -> Option<u32> {
        self.cinematic(number).map(|(_, it)| ticks(it.frames.len() as f64 / it.frame_rate))
    }

    pub(super) fn movies(&self) -> impl Iterator<Item = (u8, &str, &StreamMovie)> {
        self.movies.iter().map(|(number, path, movie)| (*number, &**path, movie))
    }

    pub(super) fn movie(&self, number: u8) -> Option<(&str, &StreamMovie)> {
        self.movies().find(|it| it.0 == number).map(|(_, path, movie)| (path, movie))
    }

    pub(super) fn movie_ticks(&self, number: u8) -> u32 {
        self.movie(number).map_or(0, |(_, movie)| ticks(movie.seconds))
    }

    pub(super) fn document<T: Document>(&self, path: &str) -> Option<T> {
        self.or_tell(self.library.document(path))
    }

    /// What was loaded, or else nothing, with a notice the first time.
    pub(super) fn or_tell<T>(&self, loaded: Result<T, impl Display>) -> Option<T> {
        let tell = |error: &_| {
            let (mut troubles, text) = (self.troubles.borrow_mut(), format!("{error}"));
            if troubles.seen.insert(text.clone()) {
                troubles.untold.push(text);
            }
        };
        loaded.inspect_err(tell).ok()
    }

    pub(super) fn take_troubles(&self) -> Vec<String> {
        std::mem::take(&mut self.troubles.borrow_mut().untold)
    }
}

fn ticks(seconds: f64) -> u32 {
    (seconds * f64::from(TICKS_PER_SECOND)).ceil() as u32
}
