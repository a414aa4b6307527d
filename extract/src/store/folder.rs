//! Output into a folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::ledger::{Ledger, PARTIAL_NAME, Record, Records, copy_and_hash, hash};
use super::{Foreign, Store, Stored, check_path};
use crate::Blob;

const JOB_KEY_LENGTH: usize = 12;

/// A store that fills a folder, and can refresh it without harming the user's own files.
#[derive(Debug)]
pub struct FolderStore {
    root: PathBuf,
    foreign: Foreign,
    job: String,
    ledger: Ledger,
    earlier: Records,
    current: Mutex<Records>,
    /// The folders below the root that are known to be real ones, and not links.
    folders: Mutex<HashSet<String>>,
    partials: AtomicU64,
}

/// What to do with unedited files that an earlier run of the same job wrote and this one did not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leftovers {
    /// Leaves them, as after a run with failures, when they may be the only good copies.
    Keep,
    /// Deletes them.
    Remove,
}

impl FolderStore {
    /// Opens or makes the folder. `job` is any text that is the same when a run is repeated, and
    /// differs for other inputs or choices.
    pub fn create(root: &Path, job: &str, foreign: Foreign) -> io::Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(io::Error::other("it is a file, and not a folder"));
        }
        fs::create_dir_all(root)?;
        let (ledger, earlier) = Ledger::open(root)?;
        let partial = root.join(PARTIAL_NAME);
        if partial.symlink_metadata().is_ok() {
            fs::remove_dir_all(&partial)?;
        }
        fs::create_dir(partial)?;
        Ok(Self {
            root: root.to_owned(),
            foreign,
            job: hash(job.as_bytes())?[..JOB_KEY_LENGTH].to_owned(),
            ledger,
            earlier,
            current: Mutex::default(),
            folders: Mutex::default(),
            partials: AtomicU64::new(0),
        })
    }

    /// Tidies up, and returns how many leftover files were removed.
    pub fn finish(mut self, leftovers: Leftovers) -> io::Result<usize> {
        let mut records =
            std::mem::take(self.current.get_mut().unwrap_or_else(PoisonError::into_inner));
        // Where letter case is ignored, a leftover's path may name a file of this run.
        let current: HashSet<String> = records.keys().map(|path| path.to_lowercase()).collect();
        let mut removed = 0;
        for (path, earlier) in &self.earlier {
            let is_leftover = leftovers == Leftovers::Remove
                && !current.contains(&path.to_lowercase())
                && earlier.iter().all(|record| record.job == self.job);
            if is_leftover && self.remove_own(path) {
                removed += 1;
                parents(path)
                    .rev()
                    .try_for_each(|folder| fs::remove_dir(self.root.join(folder)))
                    .ok();
            } else {
                records.entry(path.clone()).or_insert_with(|| earlier.clone());
            }
        }
        self.ledger.rewrite(&self.root, &records)?;
        fs::remove_dir_all(self.root.join(PARTIAL_NAME))?;
        Ok(removed)
    }

    fn store<R: BufRead>(&self, path: &str, bytes: impl Fn() -> R) -> io::Result<Stored> {
        check_path(path)?;
        self.make_parents(path)?;
        let target = self.root.join(path);
        let in_place = match target.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
            Ok(metadata) if metadata.is_dir() => return Err(in_the_way("a folder", &target)),
            Ok(metadata) => {
                let found = metadata.is_file().then(|| hash_file(&target)).transpose()?;
                let is_own = found.as_ref().is_some_and(|found| self.wrote(path, found));
                let is_same = found == Some(hash(bytes())?);
                match (is_own, is_same, self.foreign) {
                    // The user's own copy is right already, and stays the user's.
                    (false, true, _) => return Ok(Stored::Written),
                    (false, false, Foreign::Keep) => return Ok(Stored::Kept),
                    _ => found.filter(|_| is_same),
                }
            }
        };
        let record = match in_place {
            Some(hash) => Record { hash, job: self.job.clone() },
            None => self.replace(path, bytes())?,
        };
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        current.insert(path.to_owned(), vec![record]);
        Ok(Stored::Written)
    }

    fn replace(&self, path: &str, bytes: impl BufRead) -> io::Result<Record> {
        let number = self.partials.fetch_add(1, Ordering::Relaxed);
        let partial = self.root.join(PARTIAL_NAME).join(number.to_string());
        let replace = || {
            let hash = copy_and_hash(bytes, File::create_new(&partial)?)?;
            let record = Record { hash, job: self.job.clone() };
            self.ledger.append(path, &record)?;
            fs::rename(&partial, self.root.join(path)).map(|()| record)
        };
        replace().inspect_err(|_| drop(fs::remove_file(&partial)))
    }

    fn make_parents(&self, path: &str) -> io::Result<()> {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        for folder in parents(path) {
            if folders.contains(folder) {
                continue;
            }
            let full = self.root.join(folder);
            match full.symlink_metadata() {
                Ok(metadata) if metadata.is_dir() => {}
                Ok(metadata) if metadata.is_symlink() => return Err(in_the_way("a link", &full)),
                // A shallow extraction leaves an archive where a full one puts its folder.
                Ok(_) if !self.remove_own(folder) => return Err(in_the_way("a file", &full)),
                _ => fs::create_dir(full)?,
            }
            folders.insert(folder.to_owned());
        }
        Ok(())
    }

    fn wrote(&self, path: &str, hash: &str) -> bool {
        self.earlier
            .get(path)
            .is_some_and(|records| records.iter().any(|record| record.hash == hash))
    }

    /// Deletes a file if it is as Cartwheel wrote it, and no link leads to it.
    fn remove_own(&self, path: &str) -> bool {
        let full = self.root.join(path);
        !parents(path).any(|folder| self.root.join(folder).is_symlink())
            && full.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
            && hash_file(&full).is_ok_and(|found| self.wrote(path, &found))
            && fs::remove_file(full).is_ok()
    }
}

impl Store for FolderStore {
    fn put(&self, path: &str, bytes: &[u8]) -> io::Result<Stored> {
        self.store(path, || bytes)
    }

    fn put_blob(&self, path: &str, blob: &Blob) -> io::Result<Stored> {
        self.store(path, || blob.reader())
    }
}

/// The folders around `path`, outermost first.
fn parents(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

fn hash_file(path: &Path) -> io::Result<String> {
    hash(BufReader::with_capacity(64 << 10, File::open(path)?))
}

fn in_the_way(what: &str, path: &Path) -> io::Error {
    let path = path.display();
    io::Error::other(format!(
        "{path} is {what}, and is in the way; move it or choose another output"
    ))
}
