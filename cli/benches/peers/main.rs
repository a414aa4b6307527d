//! Runs Cartwheel and its peers side by side on the same inputs. See `docs/performance.md`.

mod cartridges;
mod disc;
mod measure;
mod media;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::measure::{Contender, Cost};

#[derive(Parser)]
struct Args {
    /// Runs only the rows whose names contain this.
    filter: Option<String>,
    /// How often each side runs. The run with the median wall time is shown.
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Makes one input, and nothing else.
    #[arg(long, hide = true)]
    make: Option<String>,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

/// One piece of work, as Cartwheel and as a peer do it.
struct Row {
    name: &'static str,
    inputs: &'static [&'static str],
    /// Commands that must have run first.
    preparation: Option<Contender>,
    ours: Contender,
    peer: Option<Contender>,
}

fn rows() -> Vec<Row> {
    let program = |variable, usual: &str| env::var(variable).unwrap_or_else(|_| usual.to_owned());
    let cartwheel = program("CARTWHEEL_BINARY", env!("CARGO_BIN_EXE_cartwheel"));
    let ours = |words: &str| Contender::new("cartwheel", &cartwheel, &[words]);
    let ffmpeg = |words: &str| {
        let words = format!("-v error -f psxstr -i {words}");
        Contender::new("ffmpeg", &program("CARTWHEEL_FFMPEG", "ffmpeg"), &[&words])
    };
    let script =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus-tests/tools/ndspy_unpack.py");
    let ndspy =
        Contender::new("ndspy", &program("CARTWHEEL_PYTHON", "python3"), &["courses.nds out"]);
    let apicula = Contender::new(
        "apicula",
        &program("CARTWHEEL_APICULA", "apicula"),
        &["extract courses.nds -o out/files", "convert -f=glb out/files -o out/models"],
    );
    let alone = |words| Contender::new("one thread", &cartwheel, &[&format!("{words} --jobs 1")]);
    let row = |name, inputs, words, peer| Row {
        name,
        inputs,
        preparation: None,
        ours: ours(words),
        peer,
    };
    let (dumps, both) = (&["full.bin", "full.nds"][..], "convert full.bin full.nds -o out");
    vec![
        row(
            "convert 100 courses",
            &["courses.nds"],
            "convert courses.nds --only nsbmd,nsbtx,nsbca,nsbtp,nsbta -o out",
            Some(apicula),
        ),
        row(
            "unpack 100 courses",
            &["courses.nds"],
            "extract courses.nds -o out",
            Some(ndspy.with_script(script)),
        ),
        row(
            "movie to APNG and WAV",
            &["movie.str"],
            "convert movie.str --movies apng -o out",
            Some(ffmpeg("movie.str -f apng out/movie.png out/movie.wav")),
        ),
        row(
            "XA to WAV",
            &["music.xa"],
            "convert music.xa -o out",
            Some(ffmpeg("music.xa out/music.wav")),
        ),
        row(
            "extract a disc",
            &["full.bin"],
            "extract full.bin -o out",
            Some(Contender::new("cp", "cp", &["full.bin out"])),
        ),
        row("convert both dumps", dumps, both, Some(alone(both))),
        Row {
            preparation: Some(ours("convert full.bin full.nds -o library")),
            ..row("open the viewer", dumps, "view library --panels --screenshot out/a.png", None)
        },
    ]
}

fn make(input: &str) -> Result<Vec<u8>> {
    Ok(match input {
        "courses.nds" => cartridges::fan_courses()?,
        "full.nds" => cartridges::full_size()?,
        "full.bin" => disc::full_size()?,
        "movie.str" => media::movie(60)?,
        "music.xa" => media::music(600)?,
        _ => anyhow::bail!("there is no input named {input}"),
    })
}

/// Inputs are made by another process, since a child's peak memory starts at its parent's.
fn provide(folder: &Path, input: &str) -> Result<()> {
    if !folder.join(input).exists() {
        eprintln!("Making {}", folder.join(input).display());
        let status =
            Command::new(env::current_exe()?).args(["--bench", "--make", input]).status()?;
        ensure!(status.success(), "{input} could not be made");
    }
    Ok(())
}

fn compare(row: &Row, folder: &Path, runs: u16) -> Result<()> {
    row.inputs.iter().try_for_each(|input| provide(folder, input))?;
    row.preparation.iter().try_for_each(|it| it.run(folder).map(drop))?;
    // The first run of each fills the system's caches, and shows whether the peer is there.
    row.ours.run(folder)?;
    let peer = row.peer.as_ref().filter(|peer| {
        peer.run(folder).inspect_err(|error| eprintln!("Without {}: {error:#}", peer.name)).is_ok()
    });
    let sides: Vec<_> = [&row.ours].into_iter().chain(peer).collect();
    let mut costs = vec![Vec::new(); sides.len()];
    // They take turns, so that a busy moment is not all one side's.
    for _ in 0..runs {
        for (side, costs) in sides.iter().zip(&mut costs) {
            costs.push(side.run(folder)?);
        }
    }
    let medians: Vec<_> = costs.into_iter().map(Cost::median).collect();
    for (at, (side, cost)) in sides.iter().zip(&medians).enumerate() {
        let ratio = format!("{:.2}", cost.wall.div_duration_f64(medians[0].wall));
        let (name, ratio) = if at == 0 { (row.name, "") } else { ("", ratio.as_str()) };
        println!("{name:<22} {:<10} {cost} {ratio:>7}", side.name);
    }
    Ok(())
}

fn main() -> Result<()> {
    let args = Args::parse();
    // `cargo test --all-targets` only needs to see it start.
    if !args.bench {
        return Ok(());
    }
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("peers");
    fs::create_dir_all(&folder)?;
    if let Some(input) = args.make {
        return Ok(cartwheel_library::write_whole(&folder.join(&input), &make(&input)?)?);
    }
    println!("{:<33} {} {:>7}", "", Cost::HEADING, "ratio");
    for row in rows().iter().filter(|row| row.name.contains(args.filter.as_deref().unwrap_or(""))) {
        compare(row, &folder, args.runs).context(row.name)?;
    }
    measure::clear(&folder.join("library"))?;
    measure::clear(&folder.join("out"))
}
