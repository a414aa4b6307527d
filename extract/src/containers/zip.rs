//! The members of a zip archive.

use std::io::{Read, Seek};

use cartwheel_core::{Error, ErrorKind, Result};
use zip::ZipArchive;
use zip::read::{ZipFile, read_zipfile_from_stream};
use zip::result::ZipError;

use super::{Member, encrypted, stream_error};
use crate::opener::Opener;
use crate::{Blob, Entry};

pub(crate) fn members(entry: &mut Entry, opener: &Opener) -> Result<Vec<Member>> {
    let mut archive = match ZipArchive::new(entry.content.reader()) {
        // In a cut archive, the directory that was found may be that of a zip stored inside it.
        Ok(archive) if archive.offset() == 0 => archive,
        outcome => {
            let cause = outcome.err().unwrap_or(ZipError::InvalidArchive("no directory".into()));
            entry.error.get_or_insert(zip_error(cause, entry.content.len()));
            return salvage(entry.content.reader(), opener);
        }
    };
    if archive.has_duplicate_names() {
        entry.warnings.push("it holds several files of one name, of which only the last is read");
    }
    let mut listing = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_data(index).map_err(|error| zip_error(error, 0))?;
        if !file.is_dir() && !file.is_symlink() {
            opener.charge(file.size())?;
            let name = file.name().map_err(|error| zip_error(error, 0))?.into_owned();
            listing.push((name, index, file.header_start()));
        }
    }
    listing.sort();
    let unpack = |(name, index, offset): (String, usize, u64)| {
        let file = archive.by_index(index).map_err(|error| zip_error(error, offset));
        Member::unpacked(&name, file.and_then(|mut file| keep(&mut file, offset, opener)))
    };
    Ok(listing.into_iter().map(unpack).collect())
}

/// Reads the members from the front, for an archive that has lost the directory at its end.
fn salvage(mut stream: impl Read + Seek, opener: &Opener) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    loop {
        let offset = stream.stream_position()?;
        let Ok(Some(mut file)) = read_zipfile_from_stream(&mut stream) else { return Ok(members) };
        opener.charge(file.size())?;
        if let (false, Ok(name)) = (file.is_dir(), file.name().map(String::from)) {
            members.push(Member::unpacked(&name, keep(&mut file, offset, opener)));
        }
    }
}

fn keep(file: &mut ZipFile<impl Read>, offset: u64, opener: &Opener) -> Result<Blob> {
    let size = file.size();
    opener.spool.keep_stream(file, size).map_err(|error| stream_error(error, offset))
}

fn zip_error(error: ZipError, offset: u64) -> Error {
    match error {
        ZipError::Io(error) => stream_error(error, offset),
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => encrypted(),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Error::new(ErrorKind::Unsupported, format!("{error}; unpack it with another program"))
        }
        _ => stream_error(std::io::Error::other(error), offset),
    }
}
