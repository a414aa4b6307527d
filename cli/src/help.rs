//! `cartwheel completions` and `cartwheel man`, which are made from the flags.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Args;
use crate::destination::cannot_write;
use crate::report::{Outcome, say};

pub(crate) fn completions(shell: Shell) -> Result<Outcome> {
    // The generator panics if it cannot write, so it gets a buffer rather than a pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "cartwheel", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Success)
}

pub(crate) fn man(folder: &Path) -> Result<Outcome> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Args::command(), folder))
        .with_context(|| cannot_write(folder))?;
    say(format_args!("Wrote the man pages to {}.", folder.display()));
    Ok(Outcome::Success)
}
