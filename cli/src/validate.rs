//! `cartwheel validate`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cartwheel_corpus_tests::{Edition, GameReport, Options, Report, Tally, Verdict, validate};
use cartwheel_extract::printable;
use cartwheel_library::baseline::Baseline;
use cartwheel_library::{load, to_json};

use crate::destination::{open_inputs, write_whole};
use crate::play::Sources;
use crate::report::{Outcome, Progress, complain, count};

#[derive(Debug, clap::Args)]
pub(crate) struct ValidateArgs {
    /// Cartridge dumps, disc images, archives, loose files or folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a report that holds no game content, for attaching to a bug report
    #[arg(long)]
    json: bool,
    /// List the warnings and the skipped checks too
    #[arg(short, long)]
    verbose: bool,
    /// Record digests of the decoded content here or, if the file exists, show what has changed
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the baseline anew
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Take each game for a clean retail copy, whatever its hash
    #[arg(long)]
    retail: bool,
    /// Do not play the courses and levels
    #[arg(long)]
    no_play: bool,
}

pub(crate) fn run(args: &ValidateArgs) -> Result<Outcome> {
    // Read first, so that a file of another kind is neither replaced nor found only after the work.
    let earlier: Option<Baseline> =
        args.baseline.as_deref().filter(|path| path.exists()).map(load).transpose()?;
    let inputs = open_inputs(&args.paths, args.baseline.as_deref())?;
    let mut options = Options::default();
    options.is_retail = args.retail;
    if !args.no_play {
        options.host = Some(Arc::new(Sources::default()));
    }
    let progress = Progress::start("Checking");
    let mut report = validate(&inputs, &options, &|done, total| progress.show(done, total))
        .context("cannot write to the temporary folder")?;
    drop(progress);
    ensure!(!report.files.is_empty(), "there is no file to check");
    match (earlier.filter(|_| !args.update_baseline), &args.baseline) {
        (Some(earlier), _) => report.compare_with(&earlier),
        (None, Some(path)) => record(&report, path)?,
        (None, None) => {}
    }

    let mut out = io::BufWriter::new(io::stdout().lock());
    let printed = match args.json {
        true => writeln!(out, "{}", serde_json::to_string_pretty(&report)?),
        false => print(&mut out, &report, args),
    };
    // A reader that has gone must not turn a failure into a success.
    match printed.and_then(|()| out.flush()) {
        Err(error) if !crate::report::is_closed_pipe(&error) => Err(error.into()),
        _ => Ok(Outcome::of(report.failures())),
    }
}

fn record(report: &Report, path: &Path) -> Result<()> {
    write_whole(path, &to_json(&report.to_baseline()))?;
    complain(format_args!("Recorded {} in {}.", count(report.files.len(), "file"), path.display()));
    Ok(())
}

fn print(out: &mut impl Write, report: &Report, args: &ValidateArgs) -> io::Result<()> {
    let mut line = |text: String| writeln!(out, "{}", printable(&text));
    let row = |name: &str, cells: [&dyn std::fmt::Display; 4]| {
        format!("{name:<22}{:>8}{:>8}{:>8}{:>8}", cells[0], cells[1], cells[2], cells[3])
    };
    let tallied =
        |name: &str, it: &Tally| row(name, [&it.passed, &it.warned, &it.failed, &it.unknown]);
    let all: Tally = report.files.iter().map(|file| file.verdict).collect();
    line(row("format", [&"passed", &"warned", &"failed", &"unknown"]))?;
    report
        .formats
        .iter()
        .chain([(&"all", &all)])
        .try_for_each(|(format, tally)| line(tallied(format, tally)))?;
    let rewritten = || report.files.iter().filter_map(|file| file.is_rewritten_exactly);
    line(format!(
        "{} of the {} that have a writer came back byte for byte.",
        rewritten().filter(|&it| it).count(),
        count(rewritten().count(), "file")
    ))?;
    report.games.iter().try_for_each(|game| line(summary(game)))?;

    let listed =
        [(Verdict::Skipped, "skipped"), (Verdict::Warned, "warning"), (Verdict::Failed, "failed")];
    for (verdict, word) in listed.into_iter().filter(|it| args.verbose || it.0 == Verdict::Failed) {
        for file in &report.files {
            let mut findings = file.findings.iter().filter(|it| it.verdict == verdict);
            findings.try_for_each(|it| {
                line(format!("{word}: {}: {}: {}", file.source, it.stage.name(), it.message))
            })?;
        }
        for game in &report.games {
            let mut checks = game.checks.iter().filter(|it| it.verdict == verdict);
            checks.try_for_each(|it| {
                line(format!("{word}: {}: {} ({}): {}", name(game), it.check, it.claim, it.detail))
            })?;
        }
    }
    report
        .changes
        .iter()
        .try_for_each(|it| line(format!("{}: {}", it.change.name(), it.source)))?;
    line(match (report.failures() - report.changes.len(), report.changes.len()) {
        (0, 0) if all.passed + all.warned == 0 => {
            "Nothing was checked, as no file is of a known format. To check edited JSON, pack it first.".into()
        }
        (0, 0) if args.verbose => "Nothing failed.".into(),
        (0, 0) => "Nothing failed. --verbose lists any warnings.".into(),
        (0, changes) => format!(
            "Nothing failed, but the baseline differs in {}; --update-baseline accepts that.",
            count(changes, "file")
        ),
        (failures, _) => format!(
            "{failures} failed. --json prints a report with no game content, for a bug report."
        ),
    })
}

fn name(game: &GameReport) -> &str {
    if game.source.is_empty() { game.game } else { &game.source }
}

fn summary(game: &GameReport) -> String {
    let Tally { passed, warned, failed, skipped, .. } =
        game.checks.iter().map(|check| check.verdict).collect();
    let edition = match game.edition {
        _ if game.source.is_empty() => String::new(),
        Edition::Retail => format!(" is {}, retail", game.game),
        Edition::Unproven => format!(
            " is {}, with no hash to prove it clean, so the retail checks only warn",
            game.game
        ),
        _ => format!(" is laid out as {}, but is not the retail release", game.game),
    };
    format!(
        "{}{edition}: {passed} passed, {warned} warned, {failed} failed, {skipped} skipped.",
        name(game)
    )
}
