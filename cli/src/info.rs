//! `cartwheel info`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use cartwheel_extract::{Entry, printable, walk};
use cartwheel_library::Format;
use cartwheel_nitro::rom::{HEADER_SIZE, Header};
use indicatif::BinaryBytes;
use serde::Serialize;

use crate::destination::open_inputs;
use crate::report::{Outcome, arguments, count};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, clap::Args)]
pub(crate) struct InfoArgs {
    /// Cartridge dumps, disc images, archives, loose files or folders
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print JSON instead of a tree
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    format_version: u32,
    /// Each container comes before its members.
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    source: String,
    format: Format,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    compression: &'a [Format],
    size: u64,
    stored_size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cartridge: Option<Cartridge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Cartridge {
    title: String,
    game_code: String,
    maker_code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mario_kart_region: Option<&'static str>,
}

pub(crate) fn run(args: &InfoArgs) -> Result<Outcome> {
    let inputs = open_inputs(&args.inputs, None)?;
    let tally =
        |wanted: fn(&Entry) -> bool| walk(&inputs).filter(|(_, entry)| wanted(entry)).count();
    let failed = tally(|entry| entry.error.is_some());
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        let listing =
            Listing { format_version: FORMAT_VERSION, files: walk(&inputs).map(file).collect() };
        serde_json::to_writer_pretty(&mut out, &listing).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        for (path, entry) in args.inputs.iter().zip(&inputs) {
            // A cue sheet takes the place of its files, so the two lists may differ.
            let label = if args.inputs.len() == inputs.len() {
                &path.display().to_string()
            } else {
                entry.lifted_name.as_ref().unwrap_or(&entry.name)
            };
            write_tree(&mut out, entry, label, "")?;
        }
        let files = count(tally(|entry| entry.format != Format::Folder), "file");
        let unknown = tally(|entry| entry.format == Format::Unknown && entry.error.is_none());
        writeln!(out, "\n{files}: {unknown} of unknown format, {failed} failed.")?;
        writeln!(
            out,
            "Next: cartwheel convert {} -o library",
            printable(&arguments(&args.inputs))
        )?;
    }
    out.flush()?;
    Ok(Outcome::of(failed))
}

fn file((source, entry): (String, &Entry)) -> File<'_> {
    File {
        source: entry.label(&source).to_owned(),
        format: entry.format,
        compression: &entry.compression,
        size: entry.content.len(),
        stored_size: entry.stored.len(),
        cartridge: cartridge(entry),
        error: entry.error.as_ref().map(ToString::to_string),
        warnings: entry.warnings.as_slice(),
    }
}

fn cartridge(entry: &Entry) -> Option<Cartridge> {
    if entry.format != Format::Nds || entry.children.is_empty() {
        return None;
    }
    let header = Header::read(&entry.content.read_at(0, HEADER_SIZE).ok()?).ok()?;
    let game_code = header.game_code();
    let mario_kart_region = match game_code.as_str() {
        "AMCE" => Some("USA"),
        "AMCP" => Some("Europe"),
        "AMCJ" => Some("Japan"),
        "AMCK" => Some("Korea"),
        _ => None,
    };
    Some(Cartridge {
        title: header.title(),
        game_code,
        maker_code: header.maker_code(),
        mario_kart_region,
    })
}

/// Writes `entry` as `label`, then its remarks and members, each after `indent`.
fn write_tree(out: &mut impl Write, entry: &Entry, label: &str, indent: &str) -> io::Result<()> {
    writeln!(out, "{}", printable(&describe(entry, label)))?;
    let rail = if entry.children.is_empty() { "  " } else { "│ " };
    if let Some(error) = &entry.error {
        writeln!(out, "{indent}{rail}failed: {}", printable(&error.to_string()))?;
    }
    for warning in entry.warnings.as_slice() {
        writeln!(out, "{indent}{rail}warning: {}", printable(warning))?;
    }
    for (number, child) in (1..).zip(&entry.children) {
        let (branch, rail) =
            if number == entry.children.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        write_tree(
            out,
            child,
            &format!("{indent}{branch}{}", child.name),
            &format!("{indent}{rail}"),
        )?;
    }
    Ok(())
}

fn describe(entry: &Entry, label: &str) -> String {
    if entry.format == Format::Folder {
        return format!("{}/", label.trim_end_matches('/'));
    }
    let mut line = format!("{label}  {}, {}", entry.format, BinaryBytes(entry.content.len()));
    if !entry.compression.is_empty() {
        let layers: Vec<_> = entry.compression.iter().map(|layer| layer.name()).collect();
        line += &format!(" ({} as {})", BinaryBytes(entry.stored.len()), layers.join(" + "));
    }
    if let Some(Cartridge { title, game_code, mario_kart_region, .. }) = cartridge(entry) {
        line += &format!(", title \"{title}\", code {game_code}");
        line.extend(mario_kart_region.map(|region| format!(", Mario Kart DS ({region})")));
    }
    line
}
