//! `cartwheel gallery`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use cartwheel_app::gallery::{self, PAGE};
use cartwheel_app::library::Library;
use cartwheel_extract::Stored;
use cartwheel_library::MANIFEST_NAME;

use crate::destination::{Destination, cannot_write};
use crate::report::{self, Outcome, Progress, arguments, count, say};

#[derive(Debug, clap::Args)]
pub(crate) struct GalleryArgs {
    /// The folder that `cartwheel convert` wrote
    library: PathBuf,
    /// Replace files that you edited or that Cartwheel did not write
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(GalleryArgs { library, force }: &GalleryArgs) -> Result<Outcome> {
    library.metadata().with_context(|| format!("cannot read {}", library.display()))?;
    let root =
        if library.ends_with(MANIFEST_NAME) { &library.with_file_name(".") } else { library };
    ensure!(
        root.join(MANIFEST_NAME).is_file(),
        "{} is not a library's folder; make one with `cartwheel convert {} -o out`, or unzip a zipped one",
        library.display(),
        arguments(&[library])
    );
    let folder = root.canonicalize()?;
    let outcome = write(root, &folder.file_name().unwrap_or_default().to_string_lossy(), *force)?;
    say(format_args!("Next: open it in a browser, or run cartwheel view {}", arguments(&[root])));
    Ok(outcome)
}

/// Writes a library's page, and tells the user what came of it.
pub(crate) fn write(root: &Path, title: &str, force: bool) -> Result<Outcome> {
    let library = Library::open(root)?;
    let (destination, kept) =
        (Destination::create(root, "gallery", force)?, Mutex::new(Vec::new()));
    let put = |path: &str, bytes: &[u8]| {
        if destination.store().put(path, bytes)? == Stored::Kept {
            kept.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        }
        Ok(())
    };
    let progress = Progress::start("Drawing");
    let summary = gallery::write(&library, title, &put, &|done, total| progress.show(done, total))
        .with_context(|| cannot_write(root))?;
    drop(progress);
    summary.failures.iter().for_each(|(path, why)| report::failure(path, why, &[]));
    let kept = kept.into_inner().unwrap_or_else(PoisonError::into_inner);
    report::kept(&kept);
    destination.finish(Outcome::Success)?;
    if !kept.iter().any(|path| path == PAGE) {
        say(format_args!(
            "Wrote a gallery of {} to {}.",
            count(summary.cards, "card"),
            root.join(PAGE).display()
        ));
    }
    Ok(Outcome::of(summary.failures.len()))
}
