//! The way back: from edited JSON, a folder or a library to the console's files.

mod base;
mod document;
mod folder;
mod library;

use std::path::{Path, PathBuf};

use cartwheel_library::LoadError;
use cartwheel_nitro::compression::{compress_lz10, decompress};

pub use self::document::document;
pub use self::folder::{folder, folder_into};
pub use self::library::{library, library_around};

/// A file that has been made, and what the user should know of it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Packed {
    /// The file.
    pub bytes: Vec<u8>,
    /// The paths in it that hold something new.
    pub changed: Vec<String>,
    /// The edits that were refused. The rest went in.
    pub refused: Vec<Error>,
    /// Each edited file that has no way back, with the reason.
    pub left_out: Vec<(String, String)>,
    /// What was lost, or may not work.
    pub warnings: Vec<String>,
}

impl Packed {
    /// Compresses an archive that is to be called `.carc`, and unpacks one that is to be a `.narc`,
    /// since a game goes by the name. Says whether it had to.
    pub fn suit_name(&mut self, output: &Path) -> Result<bool, Error> {
        let is_archive = |bytes: &[u8]| bytes.starts_with(b"NARC");
        let suited = if is_called(output, "carc") && is_archive(&self.bytes) {
            Some(compress_lz10(&self.bytes).map_err(|error| unfit(output, error.message()))?)
        } else if is_called(output, "narc") {
            decompress(&self.bytes).ok().filter(|bytes| is_archive(bytes))
        } else {
            None
        };
        Ok(suited.map(|bytes| self.bytes = bytes).is_some())
    }
}

fn is_called(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Why something could not be packed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or its JSON has a mistake.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// What a file holds does not fit the console's format.
    #[error("{}: {message}", file.display())]
    Unfit {
        /// The file.
        file: PathBuf,
        /// The field, and what it may be.
        message: String,
    },
}

fn unfit(file: impl AsRef<Path>, message: impl ToString) -> Error {
    Error::Unfit { file: file.as_ref().to_owned(), message: message.to_string() }
}
