//! `cartwheel extract`.

use anyhow::Result;
use cartwheel_extract::{Depth, extract};

use crate::destination::{Destination, Transfer, open_inputs};
use crate::report::{self, Outcome, Progress, arguments, count, say};

#[derive(Debug, clap::Args)]
pub(crate) struct ExtractArgs {
    #[command(flatten)]
    transfer: Transfer,
    /// Write only the input's own members, as they are stored
    #[arg(long)]
    shallow: bool,
}

pub(crate) fn run(ExtractArgs { transfer, shallow }: &ExtractArgs) -> Result<Outcome> {
    let inputs = open_inputs(&transfer.inputs, Some(&transfer.output))?;
    let depth = if *shallow { Depth::Shallow } else { Depth::Full };
    let destination = Destination::of(transfer, &format!("extract {depth:?}"))?;
    let progress = Progress::start("Extracting");
    let extraction =
        extract(&inputs, depth, destination.store(), &|done, total| progress.show(done, total));
    drop(progress);

    let failed = extraction.failures.len();
    for (source, error) in &extraction.failures {
        report::failure(source, error, &transfer.inputs);
    }
    report::disc_notes(&inputs);
    report::kept(&extraction.kept);
    let outcome = Outcome::of(failed);
    destination.finish(outcome)?;
    let (files, output) = (count(extraction.written, "file"), transfer.output.display());
    let failures = if failed == 0 { String::new() } else { format!("; {failed} failed") };
    say(format_args!("Extracted {files} to {output}{failures}."));
    say(format_args!("Next: cartwheel convert {} -o library", arguments(&transfer.inputs)));
    Ok(outcome)
}
