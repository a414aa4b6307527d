//! `cartwheel demo`.

use anyhow::{Context, Result};
use cartwheel_convert::Options;
use cartwheel_extract::Stored;

use crate::args::{DemoArgs, Transfer};
use crate::convert::write_library;
use crate::destination::{Destination, cannot_write, open_inputs};
use crate::report::{self, Outcome, say};

const CARTRIDGE_NAME: &str = "demo.nds";

pub(crate) fn run(&DemoArgs { ref output, force }: &DemoArgs) -> Result<Outcome> {
    let cartridge = cartwheel_demo::cartridge().context("cannot build the demo cartridge")?;
    let path = output.join(CARTRIDGE_NAME);
    // Made first, so that even a name that ends in `.zip` is a folder.
    std::fs::create_dir_all(output).with_context(|| cannot_write(output))?;
    let folder = Destination::create(output, "demo", force)?;
    match folder.store().put(CARTRIDGE_NAME, &cartridge).with_context(|| cannot_write(&path))? {
        Stored::Kept => report::kept(&[CARTRIDGE_NAME.to_owned()]),
        _ => say(format_args!("Wrote the demo cartridge to {}.", path.display())),
    }
    folder.finish(Outcome::Success)?;

    let transfer = Transfer { inputs: vec![path], output: output.join("library"), force };
    let inputs = open_inputs(&transfer.inputs, None)?;
    let library = Destination::create(&transfer.output, "demo", force)?;
    write_library(&inputs, &Options::default(), library, &transfer)
}
