//! The record of what Cartwheel wrote into a folder, by which it tells its files from the user's.
//!
//! After a heading, each line is a file's XXH3-128, the key of the job that wrote it, and its path.
//! A line is added before its file appears, so a run that is killed leaves no file unaccounted for.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

pub(super) const LEDGER_NAME: &str = ".cartwheel-ledger";

/// The folder in which files are written before they are moved into place.
pub(super) const PARTIAL_NAME: &str = ".cartwheel-partial";

const HEADING: &str = "cartwheel ledger 1\n";

/// Whether a name is one that Cartwheel keeps for itself in an output folder.
pub(crate) fn is_bookkeeping(name: &str) -> bool {
    [LEDGER_NAME, PARTIAL_NAME].iter().any(|own| own.eq_ignore_ascii_case(name))
}

pub(super) fn hash(bytes: impl BufRead) -> io::Result<String> {
    copy_and_hash(bytes, io::sink())
}

pub(super) fn copy_and_hash(mut bytes: impl BufRead, mut copy: impl Write) -> io::Result<String> {
    let mut hasher = Xxh3Default::new();
    while let chunk @ [_, ..] = bytes.fill_buf()? {
        hasher.update(chunk);
        copy.write_all(chunk)?;
        let count = chunk.len();
        bytes.consume(count);
    }
    Ok(format!("{:032x}", hasher.digest128()))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Record {
    pub(super) hash: String,
    pub(super) job: String,
}

/// Records by path. A path has several only after a run that did not finish.
pub(super) type Records = BTreeMap<String, Vec<Record>>;

/// The ledger's file, locked against other runs.
#[derive(Debug)]
pub(super) struct Ledger(File);

impl Ledger {
    pub(super) fn open(folder: &Path) -> io::Result<(Self, Records)> {
        let path = folder.join(LEDGER_NAME);
        if path.is_symlink() {
            return Err(io::Error::other(format!("{LEDGER_NAME} is a link; delete it")));
        }
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        // Some network file systems have no locks, which is no reason not to write there.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another run of Cartwheel is writing there"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        match text.lines().next() {
            None => file.write_all(HEADING.as_bytes())?,
            Some(first) if first != HEADING.trim_end() => {
                let message =
                    format!("{LEDGER_NAME} is damaged or from a newer Cartwheel; delete it");
                return Err(io::Error::other(message));
            }
            Some(_) if !text.ends_with('\n') => file.write_all(b"\n")?,
            Some(_) => {}
        }
        Ok((Self(file), parse(&text)))
    }

    pub(super) fn append(&self, path: &str, record: &Record) -> io::Result<()> {
        (&self.0).write_all(line(path, record).as_bytes())
    }

    /// Replaces the ledger with one that holds just these records.
    pub(super) fn rewrite(self, folder: &Path, records: &Records) -> io::Result<()> {
        let mut text = HEADING.to_owned();
        for (path, records) in records {
            text.extend(records.iter().map(|record| line(path, record)));
        }
        let partial = folder.join(PARTIAL_NAME).join(LEDGER_NAME);
        fs::write(&partial, text)?;
        // On FAT and network drives, Windows cannot replace a file that is open.
        if cfg!(windows) {
            drop(self);
        }
        fs::rename(partial, folder.join(LEDGER_NAME))
    }
}

/// The files that Cartwheel wrote into a folder and that have been edited since. `None` if the
/// folder has no ledger to tell by.
pub fn edited_files(folder: &Path) -> Option<BTreeSet<String>> {
    let text =
        fs::read_to_string(folder.join(LEDGER_NAME)).ok().filter(|it| it.starts_with(HEADING))?;
    let is_edited = |(path, records): &(String, Vec<Record>)| {
        let file = Some(folder.join(path)).filter(|file| file.is_file());
        let now =
            file.and_then(|file| File::open(file).and_then(|it| hash(io::BufReader::new(it))).ok());
        now.is_some_and(|now| records.iter().all(|record| record.hash != now))
    };
    Some(parse(&text).into_iter().filter(is_edited).map(|(path, _)| path).collect())
}

fn parse(text: &str) -> Records {
    let mut records = Records::new();
    for (path, record) in text.lines().skip(1).filter_map(parse_line) {
        records.entry(path.to_owned()).or_default().push(record);
    }
    records
}

fn line(path: &str, record: &Record) -> String {
    format!("{} {} {path}\n", record.hash, record.job)
}

fn parse_line(line: &str) -> Option<(&str, Record)> {
    let (hash, rest) = line.split_once(' ')?;
    let (job, path) = rest.split_once(' ')?;
    super::check_path(path).ok()?;
    Some((path, Record { hash: hash.to_owned(), job: job.to_owned() }))
}
