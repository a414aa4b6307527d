//! Lists the members of each kind of container.

pub(crate) mod disc;
pub(crate) mod nitro;
pub(crate) mod rom;
pub(crate) mod seven_zip;
pub(crate) mod zip;

use std::io;
use std::ops::Range;

use cartwheel_core::{Error, ErrorKind, limits};
use cartwheel_library::Format;

use crate::{Blob, Entry};

/// A container's file, before it is opened and put into its folder.
pub(crate) struct Member {
    pub(crate) folders: Vec<String>,
    pub(crate) entry: Entry,
    /// Its name is a number, which gets an extension once its format is known.
    pub(crate) is_nameless: bool,
}

impl Member {
    fn new(path: &str, blob: Blob) -> Self {
        // Folders beyond the limit stay in the file's name.
        let names = path.splitn(limits::NESTING, '/').filter(|name| !matches!(*name, "" | "."));
        let mut folders: Vec<String> = names.map(|name| name.replace('/', "_")).collect();
        let name = folders.pop().unwrap_or_else(|| "_".to_owned());
        Self { folders, entry: Entry::new(name, Format::Unknown, blob), is_nameless: false }
    }

    /// A member that was unpacked from an archive, or could not be.
    fn unpacked(path: &str, blob: Result<Blob, Error>) -> Self {
        // Archives made on Windows may have its separator.
        let mut member = Self::new(&path.replace('\\', "/"), blob.clone().unwrap_or_default());
        member.entry.set_loss(blob.err());
        member
    }

    /// The bytes at `range` of `container`, with an error if they are not all there.
    pub(crate) fn within(container: &Blob, path: &str, range: Range<u64>) -> Self {
        let mut member = Self::new(path, container.slice(range.clone()));
        let (Range { start, end }, len) = (range, container.len());
        let fault = if end < start {
            Some(format!("its container gives it an end, {end:#x}, before its start, {start:#x}"))
        } else if end > len && end > start {
            Some(format!(
                "it is cut: it should fill {start:#x} to {end:#x} of its container, which ends at {len:#x}"
            ))
        } else {
            None
        };
        let survived = member.entry.content.len() as usize;
        member.entry.set_loss(fault.map(|fault| Error::malformed(survived, fault)));
        member
    }

    pub(crate) fn nameless(self) -> Self {
        Self { is_nameless: true, ..self }
    }

    fn of_format(mut self, format: Format) -> Self {
        self.entry.format = format;
        self
    }

    pub(crate) fn path(&self) -> String {
        self.folders.iter().map(|folder| format!("{folder}/")).collect::<String>()
            + &self.entry.name
    }

    /// Whether nothing of it survives.
    pub(crate) fn is_lost(&self) -> bool {
        self.entry.error.is_some() && self.entry.content.is_empty()
    }
}

/// Fails a container that lost some of its members, which name their own loss.
fn report_losses(container: &mut Entry, members: &[Member]) {
    let lost = members.iter().filter(|member| member.entry.error.is_some()).count();
    if lost > 0 {
        let message = format!(
            "{lost} of its {} files do not lie inside it; it is cut or damaged",
            members.len()
        );
        let error = Error::new(ErrorKind::Malformed, message).at(container.content.len());
        container.error.get_or_insert(error);
    }
}

/// Decoders report bad data as I/O errors too. Only the system's own have a code.
fn stream_error(error: io::Error, offset: u64) -> Error {
    match error.raw_os_error() {
        Some(_) => error.into(),
        None => Error::new(ErrorKind::Malformed, format!("the archive is cut or damaged: {error}"))
            .at(offset),
    }
}

fn encrypted() -> Error {
    Error::new(ErrorKind::Unsupported, "it is encrypted; unpack it with its password first")
}
