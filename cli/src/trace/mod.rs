//! `cartwheel trace`: replays particle scripts, and writes the exact state after every tick.

mod input;
mod rows;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cartwheel_core::{Warnings, limits};
use cartwheel_extract::{Stored, UniqueNames};
use cartwheel_library::{from_json, to_json};
use cartwheel_nitro::spa::Spa;
use cartwheel_particles::{EmitterId, Manager, Random};

use self::input::{Action, Case, Step};
use self::rows::Traces;
use crate::destination::{Destination, cannot_write};
use crate::report::{self, Outcome, count, say};

#[derive(Debug, clap::Args)]
pub(crate) struct TraceArgs {
    /// The list of cases; each is a folder beside it, with effect.spa and script.csv
    #[arg(value_name = "CASES.csv")]
    cases: PathBuf,
    /// The folder for each case's traces
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files that you edited or that Cartwheel did not write
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(TraceArgs { cases, output, force }: &TraceArgs) -> Result<Outcome> {
    let list: Vec<(u64, Case)> = input::read(cases)?;
    let folder = cases.parent().unwrap_or(Path::new(""));
    let destination =
        Destination::create(output, &format!("trace {:?}", cases.canonicalize()), *force)?;
    let (mut names, mut kept, mut failed) = (UniqueNames::default(), Vec::new(), 0);
    for (line, case) in &list {
        let traces = if names.claim(&case.name) == case.name {
            replay(case, &folder.join(&case.name))
        } else {
            Err(anyhow!(
                "{}, line {line}: a case's name must be a plain folder name, used once",
                cases.display()
            ))
        };
        match traces {
            Ok(traces) => {
                for (name, text) in traces.into_files() {
                    let path = format!("{}/{name}", case.name);
                    let stored = destination.store().put(&path, text.as_bytes());
                    if stored.with_context(|| cannot_write(&output.join(&path)))? == Stored::Kept {
                        kept.push(path);
                    }
                }
            }
            Err(error) => {
                report::failure(&case.name, format_args!("{error:#}"), &[]);
                failed += 1;
            }
        }
    }
    report::kept(&kept);
    destination.finish(Outcome::of(failed))?;
    say(format_args!("Traced {} into {}.", count(list.len() - failed, "case"), output.display()));
    say(format_args!("Next: diff -r {}", report::arguments(&[&folder.join("."), output])));
    Ok(Outcome::of(failed))
}

/// The archive as its JSON gives it back, so that a trace also proves the conversion.
fn archive(path: &Path) -> Result<Spa> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let archive =
        Spa::read(&bytes, &mut Warnings::new()).with_context(|| path.display().to_string())?;
    Ok(from_json(&to_json(&archive), path)?)
}

fn replay(case: &Case, folder: &Path) -> Result<Traces> {
    limits::check(case.ticks, limits::TICKS, "ticks")?;
    let script_path = folder.join("script.csv");
    let mut script: Vec<(u64, Step)> = input::read(&script_path)?;
    script.sort_by_key(|(_, step)| step.tick);
    let mut script = script.into_iter().peekable();
    let mut replay = Replay {
        manager: Manager::new(&archive(&folder.join("effect.spa"))?, case.settings()?),
        random: Random::new(case.seed),
        emitters: HashMap::new(),
        labels: HashMap::new(),
    };
    let mut traces = Traces::new();
    for tick in 0..case.ticks {
        while let Some((line, step)) = script.next_if(|(_, step)| step.tick == tick) {
            replay
                .apply(&step)
                .with_context(|| format!("{}, line {line}", script_path.display()))?;
        }
        replay.manager.tick(&mut replay.random);
        traces.add_state(tick, &replay);
        if tick.is_multiple_of(case.draw_every) {
            traces.add_draws(tick, &replay, &case.camera());
        }
        limits::check(traces.len(), limits::FILE_BYTES, "bytes of traces")?;
    }
    Ok(traces)
}

struct Replay {
    manager: Manager,
    random: Random,
    /// The emitter of each label that was created, unless it found no slot.
    emitters: HashMap<String, Option<EmitterId>>,
    labels: HashMap<EmitterId, String>,
}

impl Replay {
    fn apply(&mut self, step: &Step) -> Result<()> {
        let (action, label) = (step.action()?, &step.emitter);
        if let Action::Create(resource, position) = action {
            let id = self.manager.create(resource, position)?;
            self.emitters.insert(label.clone(), id);
            self.labels.extend(id.map(|id| (id, label.clone())));
            return Ok(());
        }
        let id = self
            .emitters
            .get(label)
            .with_context(|| format!("emitter {label} has not been created"))?;
        match (action, *id) {
            (Action::Delete, Some(id)) => self.manager.delete(id),
            (Action::Burst, Some(id)) => self.manager.burst(id, &mut self.random),
            (Action::Change(change), Some(id)) => {
                self.manager.emitter_mut(id).into_iter().for_each(change)
            }
            _ => {}
        }
        Ok(())
    }
}
