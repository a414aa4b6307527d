//! A node of the tree of files.

use cartwheel_core::{Error, Warnings};
use cartwheel_library::Format;

use crate::Blob;
use crate::containers::disc::Media;

/// A file or folder of the input, identified and opened.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Its name in its container. That is untrusted text, but holds no `/` and differs from its
    /// siblings'. Only an input whose members stand at the root has an empty one.
    pub name: String,
    /// The name on disk of an input whose members stand at the root.
    pub lifted_name: Option<String>,
    /// What `content` is. Compressed data of no known format has its compression here.
    pub format: Format,
    /// The compression that was taken off, outermost first.
    pub compression: Vec<Format>,
    /// Its bytes as its container holds them.
    pub stored: Blob,
    /// Its bytes, unpacked.
    pub content: Blob,
    /// A container's members, or the files found by scanning an unknown one.
    pub children: Vec<Entry>,
    /// What was odd about opening it.
    pub warnings: Warnings,
    /// Why it could not be read whole. A container may still have the members that survived.
    pub error: Option<Error>,
    /// Where it starts, if it is a file of a disc.
    pub first_sector: Option<u32>,
    /// The sectors of its first track, as the image has them, if it is a disc with a file system.
    pub data_track: Option<Blob>,
    /// How many of its sectors look like sound or video, if it is a file of a disc.
    pub(crate) media: Media,
    /// Whether it had XA sound, for which its image has no room.
    pub(crate) has_lost_sound: bool,
    /// The files that it names, if it is a cue sheet.
    pub(crate) track_files: Vec<Result<Blob, Error>>,
    /// Whether a cue sheet names it, and so stands in its place.
    pub(crate) is_track_file: bool,
    /// Whether `stored` is all there, whatever may be wrong inside it.
    pub(crate) is_stored_whole: bool,
}

impl Entry {
    /// What listings call it, given its path. A lone input has an empty path, and goes by its name.
    pub fn label<'a>(&'a self, source: &'a str) -> &'a str {
        let name = self.lifted_name.as_ref().unwrap_or(&self.name);
        [source, name].into_iter().find(|label| !label.is_empty()).unwrap_or(".")
    }

    /// An uncompressed file with no members.
    pub fn new(name: impl Into<String>, format: Format, content: Blob) -> Self {
        Self {
            name: name.into(),
            lifted_name: None,
            format,
            compression: Vec::new(),
            stored: content.clone(),
            content,
            children: Vec::new(),
            warnings: Warnings::new(),
            error: None,
            first_sector: None,
            data_track: None,
            media: Media::default(),
            has_lost_sound: false,
            track_files: Vec::new(),
            is_track_file: false,
            is_stored_whole: true,
        }
    }

    /// Gives it the format that its place vouches for, and drops what was guessed from its bytes.
    pub(crate) fn relabel(&mut self, format: Format) {
        self.format = format;
        self.content = self.stored.clone();
        self.compression.clear();
        self.children.clear();
        self.warnings = Warnings::new();
        self.error.take_if(|_| self.is_stored_whole);
    }

    /// Records why some or all of the stored bytes are missing, if they are.
    pub(crate) fn set_loss(&mut self, loss: Option<Error>) {
        self.is_stored_whole = loss.is_none();
        self.error = loss;
    }
}
