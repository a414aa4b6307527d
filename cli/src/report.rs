//! What the user is told: results on stdout, and progress and failures on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cartwheel_extract::{Entry, printable, walk};
use cartwheel_library::Format;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// How many files of a list are named before the rest are only counted.
const MOST_LISTED: usize = 20;

/// How a run ended, as its exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Success = 0,
    SomeFailed = 1,
    NothingDone = 2,
}

impl Outcome {
    pub(crate) fn of(failures: usize) -> Self {
        if failures == 0 { Self::Success } else { Self::SomeFailed }
    }
}

/// Prints a line of the summary. The work is done by then, so a closed pipe changes nothing.
pub(crate) fn say(line: impl Display) {
    writeln!(io::stdout(), "{}", printable(&line.to_string())).ok();
}

pub(crate) fn complain(line: impl Display) {
    writeln!(io::stderr(), "{}", printable(&line.to_string())).ok();
}

pub(crate) fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Reports a failure. A lone folder or dump has no `source`, so its own path stands in.
pub(crate) fn failure(source: &str, error: impl Display, inputs: &[PathBuf]) {
    match (source, inputs) {
        ("" | ".", [input]) => complain(format_args!("failed: {}: {error}", input.display())),
        ("" | ".", _) => complain(format_args!("failed: the dump: {error}")),
        _ => complain(format_args!("failed: {source}: {error}")),
    }
}

/// Tells what is amiss with a disc as a whole, which is too important to leave to the manifest.
pub(crate) fn disc_notes(inputs: &[Entry]) {
    let is_about_disc = |entry: &Entry| entry.format.is_disc() || entry.format == Format::PsExe;
    for (source, entry) in walk(inputs).filter(|(_, entry)| is_about_disc(entry)) {
        let name = entry.lifted_name.as_ref().unwrap_or(&source);
        for warning in entry.warnings.as_slice().iter().take(MOST_LISTED) {
            complain(format_args!("note: {name}: {warning}"));
        }
    }
}

pub(crate) fn kept(paths: &[String]) {
    paths.iter().take(MOST_LISTED).for_each(|path| complain(format_args!("kept: {path}")));
    if !paths.is_empty() {
        let files = count(paths.len(), "file");
        complain(format_args!(
            "Kept {files} that you edited or that Cartwheel did not write; --force replaces such files."
        ));
    }
}

/// `1 file` or `2 files`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Paths as they would be typed in a command.
pub(crate) fn arguments(paths: &[impl AsRef<Path>]) -> String {
    let quoted = |path: &Path| {
        let text = path.display().to_string();
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || r"/\._-:+".contains(c));
        if is_plain {
            text
        } else if cfg!(windows) {
            // cmd.exe knows no other quotes, and no path there holds these.
            format!("\"{text}\"")
        } else {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
    };
    paths.iter().map(|path| quoted(path.as_ref())).collect::<Vec<_>>().join(" ")
}

/// A line on stderr that shows only on a terminal, and goes when it is dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn start(activity: &'static str) -> Self {
        let bar =
            ProgressBar::new_spinner().with_message(activity).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub(crate) fn show(&self, done: usize, total: usize) {
        if self.0.length().is_none() {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
            self.0.set_style(style.expect("the template is well formed"));
            self.0.set_length(total as u64);
        }
        self.0.set_position(done as u64);
    }
}
