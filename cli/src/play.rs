//! `cartwheel play`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use cartwheel_app::library::Library;
use cartwheel_app::play::{self, Difficulty, Host, Kind, Plan, Player, Replay, Session, Setup};
use cartwheel_app::screen::{Program, Screen};
use cartwheel_app::window::Display;
use cartwheel_export::png;
use cartwheel_library::{Format, Status, load, to_json};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::args::parse_size;
use crate::cache;
use crate::destination::write_whole;
use crate::report::{self, Outcome, complain, say};

/// The flags that a replay's own values replace.
const SETUP: [&str; 9] = [
    "seed",
    "autopilot",
    "class",
    "character",
    "kart",
    "time_trial",
    "difficulty",
    "laps",
    "mirror",
];

#[derive(Debug, clap::Args)]
pub(crate) struct PlayArgs {
    /// A library, a cartridge dump, a disc image or a course [default: the demo]
    input: Option<PathBuf>,
    /// A course's archive name, a level's number, or a title [default: the only course, or the hub]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// List the courses and levels
    #[arg(long)]
    list: bool,
    /// Vary the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// The size of the window or the screenshot
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "1280x720")]
    size: (usize, usize),
    /// Start with these overlays on, such as collision
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    overlay: Vec<String>,
    /// The folder of saved games [default: in your data folder; none for --headless or --replay]
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,

    /// Run at full speed, with no window
    #[arg(long, help_heading = "Testing")]
    headless: bool,
    /// End after this many ticks
    #[arg(long, value_name = "N", help_heading = "Testing")]
    ticks: Option<u64>,
    /// Write the controls of every tick
    #[arg(long, value_name = "FILE", help_heading = "Testing")]
    record: Option<PathBuf>,
    /// Take the level, the setup and the controls from a recording
    #[arg(long, value_name = "FILE", conflicts_with_all = SETUP, help_heading = "Testing")]
    replay: Option<PathBuf>,
    /// Write what happened
    #[arg(long, value_name = "FILE.json", help_heading = "Testing")]
    report: Option<PathBuf>,
    /// Draw the last tick; implies --headless
    #[arg(long, value_name = "FILE.png", help_heading = "Testing")]
    screenshot: Option<PathBuf>,

    /// Let the computer drive your kart
    #[arg(long, help_heading = "Racing")]
    autopilot: bool,
    /// The engine class [default: 150]
    #[arg(long, help_heading = "Racing")]
    #[arg(value_parser = PossibleValuesParser::new(["50", "100", "150"]).try_map(|it| it.parse::<u16>()))]
    class: Option<u16>,
    /// Your driver [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "Racing")]
    character: Option<String>,
    /// Your kart: a, b or c [default: a]
    #[arg(long, value_name = "NAME", help_heading = "Racing")]
    kart: Option<String>,
    /// Race alone
    #[arg(long, help_heading = "Racing")]
    time_trial: bool,
    /// How well the CPUs drive [default: as in a Grand Prix of the class]
    #[arg(long, conflicts_with = "time_trial", help_heading = "Racing")]
    #[arg(value_parser = PossibleValuesParser::new(["easy", "normal", "hard"]).try_map(|it| it.parse::<Difficulty>()))]
    difficulty: Option<Difficulty>,
    /// How many laps [default: the course's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..100), help_heading = "Racing")]
    laps: Option<u16>,
    /// Swap left and right
    #[arg(long, help_heading = "Racing")]
    mirror: bool,
    /// Draw the lines driven from above, with falls and stalls marked
    #[arg(long, value_name = "FILE.png", help_heading = "Racing")]
    map: Option<PathBuf>,
}

impl PlayArgs {
    fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        (setup.seed, setup.autopilot, setup.time_trial) =
            (self.seed, self.autopilot, self.time_trial);
        (setup.class, setup.character, setup.kart) =
            (self.class, self.character.clone(), self.kart.clone());
        (setup.difficulty, setup.laps, setup.mirror) = (self.difficulty, self.laps, self.mirror);
        setup
    }

    fn is_for_racing(&self) -> bool {
        let mut plain = Setup::default();
        plain.seed = self.seed;
        self.setup() != plain || self.map.is_some()
    }

    /// The display, unless the run has no window. One that writes a file does without.
    fn display(&self) -> Result<Option<Display>> {
        if self.headless || self.list || self.screenshot.is_some() {
            return Ok(None);
        }
        match Display::connect() {
            Err(_) if [&self.report, &self.record, &self.map].iter().any(|it| it.is_some()) => {
                complain("note: there is no display, so this runs as with --headless");
                Ok(None)
            }
            display => {
                display.map(Some).context("without a display, use --headless or --screenshot")
            }
        }
    }
}

/// Each file's name, size and time of change.
type Stamp = BTreeMap<OsString, (u64, Option<SystemTime>)>;

/// The input that a library came from, or else the demo.
#[derive(Default)]
pub(crate) struct Sources {
    input: Option<PathBuf>,
    /// How it was when it was last converted.
    stamp: Mutex<Option<Stamp>>,
}

impl Sources {
    fn library(&self) -> Result<Library> {
        let stamp = self.stamp();
        let library = Library::open(cache::Library::of(self.input.as_deref(), &[])?.root)?;
        *self.stamp.lock().unwrap_or_else(PoisonError::into_inner) = stamp;
        Ok(library)
    }

    /// That of a file's whole folder, since a cue sheet names others. A folder has none.
    fn stamp(&self) -> Option<Stamp> {
        let file = self.input.as_ref()?.canonicalize().ok().filter(|path| path.is_file())?;
        let entries = file.parent()?.read_dir().ok()?.flatten();
        let files = entries.filter_map(|entry| {
            let facts = entry.path().metadata().ok().filter(Metadata::is_file)?;
            Some((entry.file_name(), (facts.len(), facts.modified().ok())))
        });
        Some(files.collect())
    }
}

fn unplayable(error: anyhow::Error) -> play::Error {
    play::Error::Unplayable(format!("{error:#}"))
}

impl Host for Sources {
    fn refresh(&self, library: &Library) -> Result<Library, play::Error> {
        // A whole disc takes long to convert, and what is edited is usually its library.
        let was = self.stamp.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if self.input.is_none() || was.is_some() && was == self.stamp() {
            return Ok(Library::open(&library.root)?);
        }
        self.library().map_err(unplayable)
    }

    fn built_in(&self) -> Result<Library, play::Error> {
        use Format::{CharacterPhysics, CpuParams, KartOffsets, KartPhysics, Nsbca, Nsbmd, Spa};
        let only = [Nsbmd, Nsbca, Spa, KartPhysics, CharacterPhysics, KartOffsets, CpuParams];
        Ok(Library::open(cache::Library::of(None, &only).map_err(unplayable)?.root)?)
    }
}

pub(crate) fn run(args: &PlayArgs) -> Result<Outcome> {
    for picture in [&args.screenshot, &args.map].into_iter().flatten() {
        let is_png = picture.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        ensure!(is_png, "{}: a picture's name must end in .png", picture.display());
    }
    let outputs = [&args.record, &args.report, &args.screenshot, &args.map].into_iter().flatten();
    ensure!(
        outputs.clone().collect::<BTreeSet<_>>().len() == outputs.count(),
        "two outputs have one name, and the second would replace the first"
    );
    let replay: Option<Replay> = args.replay.as_deref().map(load).transpose()?;
    let screen =
        args.screenshot.as_ref().map(|_| Screen::new(args.size.into(), 1.0)).transpose()?;
    let display = args.display()?;
    let sources = Sources { input: args.input.clone(), stamp: Mutex::default() };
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
