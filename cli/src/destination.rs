//! Opens a command's inputs, and the folder or zip that it writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cartwheel_extract::{
    Entry, FolderStore, Foreign, Leftovers, OpenOptions, Store, ZipStore, open,
};

use crate::report::{self, Outcome, Progress};

/// What is read, and where it goes.
#[derive(Debug, clap::Args)]
pub(crate) struct Transfer {
    /// Cartridge dumps, disc images, archives, loose files or folders
    #[arg(required = true, value_name = "INPUT")]
    pub(crate) inputs: Vec<PathBuf>,
    /// The folder or zip file to write
    #[arg(short, long, value_name = "DIR|FILE.zip")]
    pub(crate) output: PathBuf,
    /// Replace files that you edited or that Cartwheel did not write
    #[arg(long)]
    pub(crate) force: bool,
}

/// Opens `paths`, passing over `output` wherever it lies inside them.
pub(crate) fn open_inputs(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<Entry>> {
    let mut options = OpenOptions::default();
    if let Some(Ok(output)) = output.map(Path::canonicalize) {
        if let Some(path) =
            paths.iter().find(|path| path.canonicalize().is_ok_and(|path| path == output))
        {
            bail!("{} is both an input and the output; choose another output", path.display());
        }
        options.skip.push(output);
    }
    let _progress = Progress::start("Reading");
    Ok(open(paths, &options)?)
}

pub(crate) struct Destination {
    path: PathBuf,
    kind: Kind,
}

enum Kind {
    Folder(Box<FolderStore>),
    Zip(ZipStore),
}

impl Destination {
    /// `choices` is whatever besides the inputs decides which files the run writes.
    pub(crate) fn of(transfer: &Transfer, choices: &str) -> Result<Self> {
        let inputs: Vec<_> = transfer.inputs.iter().flat_map(|path| path.canonicalize()).collect();
        Self::create(&transfer.output, &format!("{choices} {inputs:?}"), transfer.force)
    }

    pub(crate) fn create(path: &Path, job: &str, force: bool) -> Result<Self> {
        let foreign = if force { Foreign::Replace } else { Foreign::Keep };
        let kind = if extension(path) == "zip" && !path.is_dir() {
            ZipStore::create(path, foreign).map(Kind::Zip)
        } else {
            FolderStore::create(path, job, foreign).map(|store| Kind::Folder(store.into()))
        };
        Ok(Self { path: path.to_owned(), kind: kind.with_context(|| cannot_write(path))? })
    }

    pub(crate) fn store(&self) -> &dyn Store {
        match &self.kind {
            Kind::Folder(store) => &**store,
            Kind::Zip(store) => store,
        }
    }

    pub(crate) fn finish(self, outcome: Outcome) -> Result<()> {
        let leftovers =
            if outcome == Outcome::Success { Leftovers::Remove } else { Leftovers::Keep };
        let removed = match self.kind {
            Kind::Folder(store) => store.finish(leftovers),
            Kind::Zip(store) => store.finish().map(|()| 0),
        };
        if let removed @ 1.. = removed.with_context(|| cannot_write(&self.path))? {
            let files = report::count(removed, "file");
            report::say(format_args!("Removed {files} that the input no longer gives."));
        }
        Ok(())
    }
}

/// Writes a file that the user named.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    cartwheel_library::write_whole(path, bytes).with_context(|| cannot_write(path))
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
