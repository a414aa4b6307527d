//! Opens the paths that the user gave.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use cartwheel_core::Error;
use cartwheel_library::Format;
use rayon::prelude::*;

use crate::blob::Source;
use crate::containers::disc::{self, cue};
use crate::nearby::bind_cues;
use crate::opener::open_file;
use crate::spool::Spool;
use crate::store::is_bookkeeping;
use crate::tree::{distinguish, files, files_mut};
use crate::{Blob, Entry, reptar};

/// How inputs are opened.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// Files and folders to pass over inside an input folder, such as the output.
    pub skip: Vec<PathBuf>,
}

/// An input that is not there or cannot be read at all.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct OpenError {
    path: PathBuf,
    cause: io::Error,
}

/// Opens files and folders, and all that is inside them, on rayon's current pool.
///
/// A lone folder, cartridge or disc among the inputs has the empty name, so that its members
/// stand at the root. A cue sheet stands in place of the files that it names.
/// Damage is no error here: it is recorded in the [`Entry`] that suffered it.
pub fn open(inputs: &[PathBuf], options: &OpenOptions) -> Result<Vec<Entry>, OpenError> {
    let skip = options.skip.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut lister = Lister { skip, ancestors: Vec::new(), linked: HashSet::new() };
    let list = |path: &PathBuf| {
        lister.input(path).map_err(|cause| OpenError { path: path.clone(), cause })
    };
    let mut entries = inputs.iter().map(list).collect::<Result<Vec<_>, _>>()?;
    bind_cues(&mut entries);
    entries.iter_mut().for_each(bind_cues_inside);
    open_all(&mut entries, &Spool::default());
    distinguish(&mut entries);
    let mut all = Entry::new("", Format::Folder, Blob::default());
    all.children = entries;
    review(&mut all);
    let mut entries = all.children;
    lift_lone_root(&mut entries);
    Ok(entries)
}

/// Opens a file that is in memory, and all that is inside it. The entry keeps `name`.
pub fn open_bytes(name: &str, bytes: Vec<u8>) -> Entry {
    let mut entry = Entry::new(name, Format::Unknown, bytes.into());
    cue::bind_all(vec![(name.to_owned(), &mut entry)]);
    open_file(&mut entry, &Spool::default());
    review(&mut entry);
    entry
}

/// Settles what can be told only once all the files are open.
fn review(root: &mut Entry) {
    reptar::label(root);
    disc::report_undecoded(root);
}

fn bind_cues_inside(folder: &mut Entry) {
    fn drop_track_files(folder: &mut Entry) {
        folder.children.retain(|file| !file.is_track_file);
        folder.children.iter_mut().for_each(drop_track_files);
    }
    let paths: Vec<String> = files(folder).into_iter().map(|(path, _)| path).collect();
    cue::bind_all(paths.into_iter().zip(files_mut(folder)).collect());
    drop_track_files(folder);
}

fn open_all(entries: &mut [Entry], spool: &Spool) {
    entries.par_iter_mut().filter(|entry| entry.error.is_none()).for_each(|entry| {
        if entry.format == Format::Folder {
            open_all(&mut entry.children, spool);
        } else {
            open_file(entry, spool);
        }
    });
}

fn lift_lone_root(inputs: &mut [Entry]) {
    let is_root = |entry: &Entry| {
        let is_dump = entry.format == Format::Nds || entry.format.is_disc();
        entry.format == Format::Folder || is_dump && !entry.children.is_empty()
    };
    let (mut roots, files): (Vec<_>, Vec<_>) = inputs.iter_mut().partition(|entry| is_root(entry));
    let taken: HashSet<String> = files.iter().map(|file| file.name.to_lowercase()).collect();
    if let [root] = roots.as_mut_slice()
        && !root.children.iter().any(|member| taken.contains(&member.name.to_lowercase()))
    {
        root.lifted_name = Some(std::mem::take(&mut root.name));
    }
}

/// Lists folders in order and on one thread, so that the same links are followed every time.
struct Lister {
    skip: HashSet<PathBuf>,
    ancestors: Vec<PathBuf>,
    /// The folders reached through links. Each is read once, or links could multiply without end.
    linked: HashSet<PathBuf>,
}

impl Lister {
    fn input(&mut self, path: &Path) -> io::Result<Entry> {
        let real = path.canonicalize()?;
        let name =
            path.file_name().or(real.file_name()).unwrap_or("root".as_ref()).to_string_lossy();
        let metadata = real.metadata()?;
        if metadata.is_dir() {
            self.folder(&name, real.clone())
        } else if metadata.is_file() {
            fs::File::open(&real)?;
            Ok(file(&name, real.clone(), metadata.len()))
        } else {
            Err(io::Error::other("it is neither a file nor a folder"))
        }
    }

    fn folder(&mut self, name: &str, path: PathBuf) -> io::Result<Entry> {
        let mut items = path.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        items.sort_by_cached_key(fs::DirEntry::file_name);
        let mut folder = Entry::new(name, Format::Folder, Blob::default());
        self.ancestors.push(path);
        for item in items {
            let name = item.file_name().to_string_lossy().into_owned();
            if let Err(error) = self.add(&mut folder, &name, &item) {
                let mut failed = Entry::new(name, Format::Unknown, Blob::default());
                failed.set_loss(Some(Error::from(error)));
                folder.children.push(failed);
            }
        }
        self.ancestors.pop();
        distinguish(&mut folder.children);
        Ok(folder)
    }

    fn add(&mut self, folder: &mut Entry, name: &str, item: &fs::DirEntry) -> io::Result<()> {
        let mut pass_over =
            |what| folder.warnings.push(format!("{name} was passed over: it is {what}"));
        let is_link = item.file_type()?.is_symlink();
        let Ok(path) = (if is_link { item.path().canonicalize() } else { Ok(item.path()) }) else {
            pass_over("a link to nothing");
            return Ok(());
        };
        if is_bookkeeping(name) || self.skip.contains(&path) {
            return Ok(());
        }
        let metadata = path.metadata()?;
        if metadata.is_file() {
            folder.children.push(file(name, path, metadata.len()));
        } else if !metadata.is_dir() {
            pass_over("neither a file nor a folder");
        } else if is_link && self.ancestors.iter().any(|ancestor| ancestor.starts_with(&path)) {
            pass_over("a link to a folder around it");
        } else if is_link && !self.linked.insert(path.clone()) {
            pass_over("a second link to a folder");
        } else {
            folder.children.push(self.folder(name, path)?);
        }
        Ok(())
    }
}

pub(crate) fn file(name: &str, path: PathBuf, len: u64) -> Entry {
    Entry::new(name, Format::Unknown, Blob::new(Source::Path(path), 0, len))
}
