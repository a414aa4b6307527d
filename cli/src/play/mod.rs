//! `cartwheel play`.

mod args;
mod sources;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use cartwheel_app::library::Library;
use cartwheel_app::play::{self, Kind, Plan, Player, Replay, Session};
use cartwheel_app::screen::{Program, Screen};
use cartwheel_export::png;
use cartwheel_library::{Status, load, to_json};

pub(crate) use self::args::PlayArgs;
pub(crate) use self::sources::Sources;
use crate::destination::write_whole;
use crate::report::{self, Outcome, complain, say};

pub(crate) fn run(args: &PlayArgs) -> Result<Outcome> {
    let outputs = [&args.record, &args.report, &args.screenshot, &args.map].into_iter().flatten();
    ensure!(
        outputs.clone().collect::<BTreeSet<_>>().len() == outputs.count(),
        "two outputs have one name, and the second would replace the first"
    );
    let replay: Option<Replay> = args.replay.as_deref().map(load).transpose()?;
    let screen =
        args.screenshot.as_ref().map(|_| Screen::new(args.size.into(), 1.0)).transpose()?;
    let display = args.display()?;
    let sources = Sources::new(args.input.clone());
    let library = sources.library()?;
    let all = play::playables(&library);
    if args.list && !all.is_empty() {
        all.iter().for_each(|it| say(format_args!("{:<24} {}", it.key(&all), it.title)));
        return Ok(Outcome::Success);
    }
    let wanted = args.level.as_ref().or(replay.as_ref().map(|replay| &replay.level));
    let chosen = play::choose(&all, wanted.map(String::as_str));
    let playable = chosen.inspect_err(|_| tell_failures(&library, args.input.as_slice()))?.clone();
    ensure!(
        playable.kind == Kind::Race || !args.is_for_racing(),
        "{} is not a race, so the flags under Racing in --help do not apply",
        playable.title
    );

    if wanted.is_none() && all.iter().any(|it| it.kind != playable.kind) {
        complain(format_args!("Playing {}; --list shows what else --level takes.", playable.title));
    }
    let title = format!("{} - Cartwheel", playable.title);
    let mut plan = Plan::new(library, playable, Arc::new(sources));
    (plan.setup, plan.replay, plan.ticks) = (args.setup(), replay, args.ticks);
    plan.is_shown = display.is_some() || screen.is_some();
    let is_live = display.is_some() && plan.replay.is_none();
    plan.setup.start_screen = is_live && args.level.is_none() && plan.playable.kind == Kind::Reptar;
    plan.saves = args.saves.clone().or_else(|| saves_folder().filter(|_| is_live));
    let mut session = Session::start(plan)?;
    args.overlay.iter().try_for_each(|name| session.show_overlay(name))?;
    if let Some(display) = display {
        let mut player = Player::with_devices(session);
        let mut told = 0;
        display.run(&title, args.size.into(), &mut |ui: &mut egui::Ui| {
            player.show(ui);
            told += player.notices().skip(told).map(note).count();
            if player.has_left() {
                ui.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        })?;
        return finish(player.session(), args);
    }

    if !session.run() {
        note("the game had not ended when the run's time was up; --ticks sets the length");
    }
    let picture = screen.map(|mut screen| screen.picture(&mut session));
    session.take_notices().iter().for_each(|notice| note(notice));
    let outcome = finish(&session, args)?;
    if let Some((path, picture)) = args.screenshot.as_ref().zip(picture) {
        write(path, "screenshot", &png::encode(&picture))?;
    }
    Ok(outcome)
}

fn saves_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|data| data.join("cartwheel").join("saves"))
}

fn note(text: &str) {
    complain(format_args!("note: {text}"));
}

/// Damage may be why there is nothing to play.
fn tell_failures(library: &Library, inputs: &[PathBuf]) {
    const MOST: usize = 5;
    for asset in library.manifest.with_status(Status::Failed).take(MOST) {
        report::failure(&asset.source, asset.error.as_deref().unwrap_or_default(), inputs);
    }
}

fn write(path: &Path, what: &str, bytes: &[u8]) -> Result<()> {
    write_whole(path, bytes).map(|()| say(format_args!("Wrote the {what} to {}.", path.display())))
}

fn finish(session: &Session, args: &PlayArgs) -> Result<Outcome> {
    session.summary().iter().for_each(say);
    let (ticks, seconds) = (report::count(session.ticks() as usize, "tick"), session.seconds());
    say(format_args!("Ran {ticks} ({seconds:.1} s), with state hash {}.", session.state_hash()));
    if let Some(path) = &args.record {
        write(path, "replay", &to_json(&session.recording()))?;
    }
    if let Some(path) = &args.report {
        write(path, "report", format!("{:#}\n", session.report()).as_bytes())?;
    }
    if let Some((path, picture)) = args.map.as_ref().and_then(|it| Some((it, session.map()?))) {
        write(path, "map", &png::encode(&picture))?;
    }
    if session.has_strayed() {
        complain(
            "failed: the replay went differently from its recording; the library or Cartwheel \
             has changed since. Without its state_hash, it is not compared",
        );
    }
    Ok(Outcome::of(session.has_strayed().into()))
}
