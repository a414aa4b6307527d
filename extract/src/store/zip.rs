//! Output into a zip archive.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use zip::write::{SimpleFileOptions, ZipFileBuilder};
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::ledger::hash;
use super::{Foreign, Store, Stored, check_path};
use crate::Blob;
use crate::spool::Spool;

/// Files up to this size are compressed in memory, a batch at a time and in parallel.
const LARGEST_IN_BATCH: u64 = 1 << 20;
const BATCH: usize = 32;

/// A store that gathers files and then writes them as one zip, in the order of their paths.
///
/// The archive's comment holds a digest of its members, by which a later run knows that it is
/// Cartwheel's and unedited.
#[derive(Debug)]
pub struct ZipStore {
    path: PathBuf,
    spool: Spool,
    files: Mutex<BTreeMap<String, Blob>>,
}

impl ZipStore {
    /// Prepares to write the archive at `path`. It fails if a file that must be kept is there.
    pub fn create(path: &Path, foreign: Foreign) -> io::Result<Self> {
        if foreign == Foreign::Keep && path.symlink_metadata().is_ok() && !is_own(path) {
            let message = "it was edited, or Cartwheel did not write it; --force replaces it";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
        }
        let path = std::path::absolute(path)?;
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(Self { path, spool: Spool::default(), files: Mutex::default() })
    }

    /// Writes the archive, which appears whole or not at all.
    pub fn finish(self) -> io::Result<()> {
        let files = self.files.into_inner().unwrap_or_else(PoisonError::into_inner);
        let files: Vec<_> = files.into_iter().collect();
        // Unlike the default, this gives the archive the permissions of any new file.
        let mut partial = tempfile::Builder::new()
            .prefix(".cartwheel-")
            .make_in(self.path.parent().unwrap_or(&self.path), |path| File::create_new(path))?;
        let mut writer = ZipWriter::new(BufWriter::new(partial.as_file_mut()));
        let is_small = |blob: &Blob| blob.len() <= LARGEST_IN_BATCH;
        let prepare = |(path, blob): &(String, Blob)| {
            let mut file = ZipFileBuilder::new(path, options(blob))?;
            io::copy(&mut blob.reader(), &mut file)?;
            file.finish()
        };
        for batch in files.chunks(BATCH) {
            let prepared: Vec<_> =
                batch.par_iter().map(|file| is_small(&file.1).then(|| prepare(file))).collect();
            for ((path, blob), prepared) in batch.iter().zip(prepared) {
                if let Some(file) = prepared {
                    writer.add_prepared_file(file?)?;
                } else {
                    writer.start_file(path, options(blob))?;
                    io::copy(&mut blob.reader(), &mut writer)?;
                }
            }
        }
        writer.finish()?.flush()?;

        let comment = seal(&ZipArchive::new(BufReader::new(partial.as_file()))?)?;
        let mut writer = ZipWriter::new_append(partial.as_file_mut())?;
        writer.set_comment(comment)?;
        writer.finish()?;
        partial.persist(&self.path)?;
        Ok(())
    }
}

impl Store for ZipStore {
    fn put(&self, path: &str, bytes: &[u8]) -> io::Result<Stored> {
        self.put_blob(path, &self.spool.keep(bytes.to_vec())?)
    }

    fn put_blob(&self, path: &str, blob: &Blob) -> io::Result<Stored> {
        check_path(path)?;
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.insert(path.to_owned(), blob.clone());
        Ok(Stored::Written)
    }
}

fn options(blob: &Blob) -> SimpleFileOptions {
    SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .large_file(blob.len() >= 1 << 31)
}

/// The comment that an archive with these members has if Cartwheel wrote it.
fn seal(archive: &ZipArchive<impl Read + Seek>) -> io::Result<String> {
    let mut listing = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_data(index)?;
        writeln!(listing, "{} {} {}", file.crc32(), file.size(), file.name()?)?;
    }
    Ok(format!("cartwheel 1 {}", hash(listing.as_slice())?))
}

fn is_own(path: &Path) -> bool {
    let check = || -> io::Result<bool> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        Ok(archive.comment() == seal(&archive)?.as_bytes())
    };
    path.is_file() && check().unwrap_or(false)
}
