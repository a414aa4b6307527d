//! What to convert, and how.

use cartwheel_extract::Entry;
use cartwheel_library::Format;
use globset::{GlobBuilder, GlobMatcher};

use crate::catalog::{Catalog, File};

/// The choices of one conversion. The default converts everything.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// If not empty, only files of these formats are converted. Others still serve as partners.
    pub only: Vec<Format>,
    /// Files whose textures and palettes come before any that pairing would find.
    pub textures: Vec<Entry>,
    /// Files whose clips go to the models that they fit, in place of those that pairing would find.
    pub animations: Vec<Entry>,
    /// Leaves out the animation channels that need `KHR_animation_pointer`.
    pub core_gltf: bool,
    /// The width and height of loose BS pictures. Without it, each gets the likeliest that fits.
    pub bs_size: Option<(usize, usize)>,
    /// What movies are written as.
    pub movies: MovieFormats,
    include: Vec<GlobMatcher>,
}

/// The files that a movie's frames go into. The default is all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct MovieFormats {
    /// Lossless frames, each with its own time.
    pub apng: bool,
    /// Frames and sound together, for an ordinary player.
    pub avi: bool,
}

impl Default for MovieFormats {
    fn default() -> Self {
        Self { apng: true, avi: true }
    }
}

impl Options {
    /// Converts only the files that match this pattern or an earlier one.
    ///
    /// Letter case is ignored. A pattern may match the path or the name of the file, or of any
    /// folder or container around it.
    pub fn include(&mut self, pattern: &str) -> Result<(), globset::Error> {
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        let glob = GlobBuilder::new(pattern).case_insensitive(true).build()?;
        self.include.push(glob.compile_matcher());
        Ok(())
    }

    pub(crate) fn selects(&self, catalog: &Catalog, file: &File) -> bool {
        let mut formats = file.entry.compression.iter().copied().chain([file.format()]);
        let has_format = self.only.is_empty() || formats.any(|format| self.only.contains(&format));
        has_format && self.includes(catalog, file)
    }

    pub(crate) fn includes(&self, catalog: &Catalog, file: &File) -> bool {
        let matches = |file: &File| {
            self.include
                .iter()
                .any(|glob| glob.is_match(&file.source) || glob.is_match(file.name()))
        };
        self.include.is_empty() || matches(file) || catalog.ancestors(file).any(matches)
    }
}
