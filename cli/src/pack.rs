//! `cartwheel pack`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cartwheel_convert::pack::{self, Packed};
use cartwheel_library::MANIFEST_NAME;

use crate::destination::{open_inputs, write_whole};
use crate::report::{Outcome, arguments, complain, count, say};

#[derive(Debug, clap::Args)]
pub(crate) struct PackArgs {
    /// The JSON of an SPA, NKM, KCL, BMG or kart table; a folder of the console's files; or a library
    #[arg(value_name = "FILE.json|DIR|LIBRARY")]
    input: PathBuf,
    /// The cartridge, NARC or .carc to copy, with the edits in place of its own files
    #[arg(long, value_name = "DUMP")]
    base: Option<PathBuf>,
    /// The file to write. A folder with no base becomes a NARC, compressed if this ends in .carc
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub(crate) fn run(args @ PackArgs { input, base, output }: &PackArgs) -> Result<Outcome> {
    let existing = output.canonicalize().ok();
    for path in [input].into_iter().chain(base) {
        let path =
            path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            existing != Some(path),
            "{} is both an input and the output; choose another output",
            output.display()
        );
    }
    let mut packed = packed(args)?;
    let is_recompressed = packed.suit_name(output)?;
    write_whole(output, &packed.bytes)?;
    packed.warnings.iter().for_each(|warning| complain(format_args!("warning: {warning}")));
    packed
        .left_out
        .iter()
        .for_each(|(path, why)| complain(format_args!("not carried: {path}: {why}")));
    packed.refused.iter().for_each(|error| complain(format_args!("failed: {error}")));
    match (base, packed.changed.len()) {
        (_, 0) if base.is_none() || is_recompressed => {
            say(format_args!("Wrote {}.", output.display()))
        }
        (None, files) => {
            say(format_args!("Wrote {} to {}.", count(files, "file"), output.display()))
        }
        (Some(base), 0) => say(format_args!(
            "Wrote {}, which is the same as {}.",
            output.display(),
            base.display()
        )),
        (Some(_), files) => {
            packed.changed.iter().for_each(|path| say(format_args!("changed: {path}")));
            say(format_args!("Wrote {} with {} changed.", output.display(), count(files, "file")));
        }
    }
    say(format_args!("Next: cartwheel validate {}", arguments(&[output])));
    Ok(Outcome::of(packed.refused.len()))
}

fn packed(PackArgs { input, base, output }: &PackArgs) -> Result<Packed> {
    let input: &Path =
        &if input.ends_with(MANIFEST_NAME) { input.with_file_name(".") } else { input.clone() };
    let base = open_inputs(base.as_slice(), None)?;
    let library = input.is_dir().then(|| pack::library_around(input)).flatten();
    let is_called = |ending| output.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    Ok(match (input.is_dir(), base.first()) {
        // It would take the place of the dump that it was meant to go into.
        (false, None) if ["nds", "narc", "carc"].into_iter().any(is_called) => bail!(
            "{} makes one file, not all of {}; pack its library with --base for that",
            input.display(),
            output.display()
        ),
        (false, None) => pack::document(input)?,
        (false, Some(_)) => {
            bail!("--base goes with a library or a folder, and {} is one file", input.display())
        }
        (true, Some(base)) => match library {
            Some(library) => pack::library(&library, base)?,
            None => pack::folder_into(input, base, output)?,
        },
        (true, None) if library.is_some() => bail!(
            "{} holds converted files, so --base must name the dump that their edits go into",
            input.display()
        ),
        (true, None) if is_called("nds") => {
            bail!("a cartridge is made from another, which --base must name")
        }
        (true, None) => pack::folder(input, output)?,
    })
}
