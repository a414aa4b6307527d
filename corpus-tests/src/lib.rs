//! The checks behind `cartwheel validate`, which turn anyone's dumps into evidence about the decoders.
//!
//! [`validate`] converts its inputs without storing them, writes each file back, checks references
//! and outputs, runs the known facts about the two games, and plays their courses and levels. The
//! [`Report`] holds names, hashes and counts, and no game's content.
//!
//! ```
//! use cartwheel_corpus_tests::{Options, Verdict, validate};
//! use cartwheel_extract::open_bytes;
//!
//! let cut = open_bytes("a.nkm", b"NKMD\x25\0\x4C\0".to_vec());
//! let report = validate(&[cut], &Options::default(), &|_, _| {})?;
//! assert_eq!(report.files[0].verdict, Verdict::Failed);
//! # Ok::<(), std::io::Error>(())
//! ```

mod baseline;
mod difference;
mod files;
mod games;
mod outputs;
mod playing;
mod report;
mod write_back;

use std::io;
use std::sync::Arc;

use cartwheel_app::library::Library;
use cartwheel_app::play::Host;
use cartwheel_extract::Entry;

pub use self::baseline::{Change, ChangeKind};
pub use self::report::{
    Edition, FileReport, Finding, GameReport, Outcome, Report, Stage, Tally, Verdict,
};

/// How a validation runs.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether to take every game for a clean copy of its retail release, whatever its hash.
    pub is_retail: bool,
    /// What lends karts to a course that has none. Without it, nothing is played.
    pub host: Option<Arc<dyn Host>>,
}

/// Runs every check, on rayon's current pool. `progress` is told how many files are converted.
///
/// # Errors
///
/// If the temporary folder, in which the games' JSON waits to be played, cannot be written.
pub fn validate(
    inputs: &[Entry],
    options: &Options,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> io::Result<Report> {
    let (folder, mut choices) = (tempfile::tempdir()?, cartwheel_convert::Options::default());
    // An AVI has the frames of its APNG again, and loses some of each.
    choices.movies.avi = false;
    let inspector = outputs::Inspector::new(folder.path());
    let manifest = cartwheel_convert::convert(inputs, &choices, &inspector, progress)?.manifest;
    let files = files::check(inputs, &manifest, &inspector.finish());
    let library = Library::open(folder.path()).map_err(io::Error::other)?;
    let mut games = games::check(inputs, &library, options.is_retail);
    if let Some(host) = &options.host {
        playing::play_all(&library, host, &mut games);
    }
    Ok(Report::new(files, games))
}
