//! `cartwheel convert`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use cartwheel_convert::{Options, convert};
use cartwheel_extract::{Entry, walk};
use cartwheel_library::{Asset, Format, MANIFEST_NAME, Manifest, Status};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::args::{LONGEST_SIDE, parse_size};
use crate::destination::{Destination, Transfer, cannot_write, open_inputs};
use crate::report::{self, Outcome, Progress, arguments, count, say};

const ANIMATIONS: [Format; 5] =
    [Format::Nsbca, Format::Nsbta, Format::Nsbtp, Format::Nsbma, Format::Nsbva];
const TEXTURES: [Format; 5] =
    [Format::Nsbtx, Format::Nsbmd, Format::Nclr, Format::Ncgr, Format::Tim];

#[derive(Debug, clap::Args)]
pub(crate) struct ConvertArgs {
    #[command(flatten)]
    transfer: Transfer,
    #[command(flatten)]
    choices: Choices,
}

/// What a conversion takes in, and how it pairs files.
#[derive(Debug, Default, clap::Args)]
struct Choices {
    /// Convert only these formats; others still supply textures and palettes
    #[arg(long, value_name = "FORMAT,...", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = format_parser())]
    only: Vec<Format>,
    /// Convert only what matches this pattern, by its path or name or its container's
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Take textures and palettes from these files first
    #[arg(long, value_name = "FILE", num_args = 1..)]
    textures: Vec<PathBuf>,
    /// Give the models these animations, in place of those found beside them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    animations: Vec<PathBuf>,
    /// Leave out the animation channels that strict glTF loaders refuse
    #[arg(long)]
    core_gltf: bool,
    /// Write movies only in these formats [default: apng,avi]
    #[arg(long, value_name = "FORMAT,...", value_delimiter = ',', ignore_case = true)]
    movies: Vec<MovieFormat>,
    /// The size of loose BS pictures, which store none [default: 320x240, or the likeliest that fits]
    #[arg(long, value_name = "WxH", value_parser = parse_size::<LONGEST_SIDE>)]
    bs_size: Option<(usize, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum MovieFormat {
    /// Lossless, with each frame's true time
    Apng,
    /// With its sound, for an ordinary player
    Avi,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let formats =
        Format::ALL.iter().filter(|format| !matches!(format, Format::Unknown | Format::Folder));
    PossibleValuesParser::new(formats.map(|format| format.name()))
        .try_map(|name| name.parse::<Format>())
}

pub(crate) fn run(ConvertArgs { transfer, choices }: &ConvertArgs) -> Result<Outcome> {
    let options = options(choices)?;
    let inputs = open_inputs(&transfer.inputs, Some(&transfer.output))?;
    let destination = Destination::of(transfer, &format!("convert {choices:?}"))?;
    let (outcome, has_outputs) = write_library(&inputs, &options, destination, transfer)?;
    match has_outputs {
        true => say(format_args!("Next: cartwheel view {}", arguments(&[&transfer.output]))),
        false => say(format_args!("Next: cartwheel info {}", arguments(&transfer.inputs))),
    }
    Ok(outcome)
}

fn options(choices: &Choices) -> Result<Options> {
    let mut options = Options::default();
    options.only.clone_from(&choices.only);
    options.core_gltf = choices.core_gltf;
    options.bs_size = choices.bs_size;
    if !choices.movies.is_empty() {
        options.movies.apng = choices.movies.contains(&MovieFormat::Apng);
        options.movies.avi = choices.movies.contains(&MovieFormat::Avi);
    }
    options.textures = partners("--textures", &choices.textures, &TEXTURES)?;
    options.animations = partners("--animations", &choices.animations, &ANIMATIONS)?;
    for pattern in &choices.include {
        options.include(pattern).context("--include")?;
    }
    Ok(options)
}

/// Opens the files given to `flag`, each of which must hold something of use.
fn partners(flag: &str, paths: &[PathBuf], formats: &[Format]) -> Result<Vec<Entry>> {
    let entries = open_inputs(paths, None)?;
    for (path, entry) in paths.iter().zip(&entries) {
        if let Some(error) = &entry.error {
            bail!("{flag} {}: {error}", path.display());
        }
        if !walk(std::slice::from_ref(entry)).any(|(_, file)| formats.contains(&file.format)) {
            let names: Vec<_> = formats.iter().map(|format| format.name()).collect();
            bail!("{flag} {}: it holds none of {}", path.display(), names.join(", "));
        }
    }
    Ok(entries)
}

/// Converts `inputs`, and tells the user what came of it. Also gives whether there is any output.
pub(crate) fn write_library(
    inputs: &[Entry],
    options: &Options,
    destination: Destination,
    transfer: &Transfer,
) -> Result<(Outcome, bool)> {
    let progress = Progress::start("Converting");
    let conversion =
        convert(inputs, options, destination.store(), &|done, total| progress.show(done, total))
            .with_context(|| cannot_write(&transfer.output))?;
    drop(progress);

    let manifest = &conversion.manifest;
    let failed = manifest.with_status(Status::Failed).count();
    for asset in manifest.with_status(Status::Failed) {
        report::failure(
            &asset.source,
            asset.error.as_deref().unwrap_or_default(),
            &transfer.inputs,
        );
    }
    report::disc_notes(inputs);
    report::kept(&conversion.kept);
    let is_fruitless = manifest.assets.iter().all(|asset| asset.outputs.is_empty());
    let outcome = if is_fruitless { Outcome::SomeFailed } else { Outcome::of(failed) };
    destination.finish(outcome)?;

    if is_fruitless {
        report::complain(format_args!("Nothing was converted: {}.", why_nothing(manifest)));
    } else {
        summarise(manifest, conversion.written, transfer);
    }
    Ok((outcome, !is_fruitless))
}

fn summarise(manifest: &Manifest, written: usize, transfer: &Transfer) {
    let has_outputs = |asset: &&Asset| !asset.outputs.is_empty();
    let converted =
        count(manifest.with_status(Status::Converted).filter(has_outputs).count(), "file");
    let (outputs, output) = (count(written, "output"), transfer.output.display());
    say(format_args!("Converted {converted} into {outputs} in {output}."));

    let with_status = |status| manifest.with_status(status).count();
    let tallies = [
        (with_status(Status::Failed), "failed"),
        (with_status(Status::Unknown), "of unknown format"),
        (with_status(Status::Skipped), "left out"),
        (
            manifest.assets.iter().filter(|asset| !asset.warnings.is_empty()).count(),
            "with warnings",
        ),
    ];
    let remarks = tallies.iter().filter(|(number, _)| *number > 0);
    let remarks: Vec<_> = remarks.map(|(number, what)| format!("{number} {what}")).collect();
    if !remarks.is_empty() {
        say(format_args!(
            "{}: see {}",
            remarks.join(", "),
            transfer.output.join(MANIFEST_NAME).display()
        ));
    }
}

fn why_nothing(manifest: &Manifest) -> &'static str {
    let has = |status| manifest.with_status(status).next().is_some();
    if has(Status::Failed) {
        "every file of a known format has failed"
    } else if has(Status::Skipped) {
        "no file matches --only and --include"
    } else if has(Status::Unknown) {
        "no file is in a format that Cartwheel reads"
    } else {
        "the input holds no files"
    }
}
