//! Reading and writing whole files.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::LoadError;

/// A file's bytes. Only an ordinary file is read, since a device or a pipe might never end.
pub fn read_whole(file: &Path) -> Result<Vec<u8>, LoadError> {
    let bytes = file.metadata().and_then(|metadata| match metadata.is_file() {
        true => std::fs::read(file),
        false => Err(io::Error::other("it is not a file")),
    });
    bytes.map_err(|cause| LoadError::Io { file: file.to_owned(), cause })
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    std::fs::create_dir_all(&folder)?;
    // Opened in the ordinary way, so that it gets the ordinary permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    // Or else a power cut could leave the new name on a file with nothing in it.
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
