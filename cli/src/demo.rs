//! `cartwheel demo`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cartwheel_convert::Options;
use cartwheel_demo::DISC_IMAGE_NAME;
use cartwheel_extract::Stored;

use crate::convert::write_library;
use crate::destination::{Destination, Transfer, cannot_write, open_inputs};
use crate::gallery;
use crate::report::{self, Outcome, say};

pub(crate) const CARTRIDGE_NAME: &str = "demo.nds";
const CUE_NAME: &str = "demo.cue";

#[derive(Debug, clap::Args)]
pub(crate) struct DemoArgs {
    /// The folder for the cartridge, the disc and their library
    #[arg(short, long, value_name = "DIR", default_value = "cartwheel-demo")]
    output: PathBuf,
    /// Replace files that you edited or that Cartwheel did not write
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(&DemoArgs { ref output, force }: &DemoArgs) -> Result<Outcome> {
    let cartridge = cartwheel_demo::cartridge().context("cannot build the demo cartridge")?;
    let disc = cartwheel_demo::disc().context("cannot build the demo disc")?;
    // Made first, so that even a name that ends in `.zip` is a folder.
    std::fs::create_dir_all(output).with_context(|| cannot_write(output))?;
    let folder = Destination::create(output, "demo", force)?;
    for (name, bytes, what) in [
        (CARTRIDGE_NAME, &cartridge, "the demo cartridge"),
        (DISC_IMAGE_NAME, &disc.bin, "the demo disc"),
        (CUE_NAME, &disc.cue, "its cue sheet"),
    ] {
        let path = output.join(name);
        match folder.store().put(name, bytes).with_context(|| cannot_write(&path))? {
            Stored::Kept => report::kept(&[name.to_owned()]),
            _ => say(format_args!("Wrote {what} to {}.", path.display())),
        }
    }
    folder.finish(Outcome::Success)?;

    let inputs = [CARTRIDGE_NAME, CUE_NAME].map(|name| output.join(name)).into();
    let transfer = Transfer { inputs, output: output.join("library"), force };
    let inputs = open_inputs(&transfer.inputs, None)?;
    let library = Destination::create(&transfer.output, "demo", force)?;
    let (converted, _) = write_library(&inputs, &Options::default(), library, &transfer)?;
    let drawn = gallery::write(&transfer.output, "The Cartwheel demo", force)?;
    let library = report::arguments(&[&transfer.output]);
    say(format_args!("Next: open it in a browser, or run cartwheel view {library}"));
    Ok(converted.max(drawn))
}
