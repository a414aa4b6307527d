//! The `cartwheel` command.

mod args;
mod cache;
mod convert;
mod demo;
mod destination;
mod extract;
mod gallery;
mod help;
mod info;
mod pack;
mod particles;
mod play;
mod report;
mod trace;
mod validate;
mod view;

use std::process::ExitCode;

use anyhow::Result;

use crate::args::{Args, Command};
use crate::report::Outcome;

fn main() -> ExitCode {
    let outcome = run(Args::of_this_run()).unwrap_or_else(|error| {
        if error.downcast_ref().is_some_and(report::is_closed_pipe) {
            return Outcome::Success;
        }
        report::complain(format_args!("error: {error:#}"));
        Outcome::NothingDone
    });
    ExitCode::from(outcome as u8)
}

fn run(args: Args) -> Result<Outcome> {
    rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, usize::from)).build_global()?;
    match args.command {
        Command::Demo(args) => demo::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Extract(args) => extract::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Gallery(args) => gallery::run(&args),
        Command::View(args) => view::run(*args),
        Command::Particles(args) => particles::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Trace(args) => trace::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Completions { shell } => help::completions(shell),
        Command::Man { output } => help::man(&output),
    }
}
