//! A library on disk, and the loading of its files.
//!
//! A file is named by its path from the library's root, with `/` between the names, as in the
//! manifest. A path in a document counts from that document, and [`cartwheel_library::link`] resolves it.

use std::path::PathBuf;

use cartwheel_core::Warnings;
pub(crate) use cartwheel_library::link;
use cartwheel_library::{Document, LoadError, MANIFEST_NAME, Manifest, load, read_whole};
use cartwheel_render::Texture;
use cartwheel_render::gltf::Model;

/// A folder of converted files. Only the manifest is held, so each load sees the latest edit.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Library {
    /// The folder.
    pub root: PathBuf,
    /// What is in it.
    pub manifest: Manifest,
}

impl Library {
    /// Reads the manifest in the folder `root`.
    pub fn open(root: impl Into<PathBuf>) -> Result<Self, LoadError> {
        let mut library = Self { root: root.into(), manifest: Manifest::default() };
        library.manifest = library.document(MANIFEST_NAME)?;
        Ok(library)
    }

    /// Where a file is on disk.
    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// A file's bytes.
    pub(crate) fn bytes(&self, file: &str) -> Result<Vec<u8>, LoadError> {
        read_whole(&self.path(file))
    }

    /// A JSON document.
    pub fn document<T: Document>(&self, file: &str) -> Result<T, LoadError> {
        load(&self.path(file))
    }

    /// A `.glb`. What it holds that cannot be drawn goes to `warnings`.
    pub(crate) fn model(&self, file: &str, warnings: &mut Warnings) -> Result<Model, LoadError> {
        Model::read(&self.bytes(file)?, warnings).map_err(|error| self.invalid(file, error))
    }

    /// A PNG, or the first frame of an APNG.
    pub(crate) fn texture(&self, file: &str) -> Result<Texture, LoadError> {
        Texture::from_png(&self.bytes(file)?).map_err(|error| self.invalid(file, error))
    }

    /// The error for a file whose content is wrong.
    pub(crate) fn invalid(&self, file: &str, mistake: impl ToString) -> LoadError {
        LoadError::Invalid { file: self.path(file), message: mistake.to_string() }
    }
}
