//! One game from its start, with its recording and its hash.

use std::iter::Peekable;
use std::path::PathBuf;
use std::sync::Arc;

use cartwheel_core::{Picture, limits};
use egui::Ui;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Controls, Error, Game, Host, Playable, Replay, Setup, Start, View, catalog};
use crate::library::Library;
use crate::screen::Program;

/// With nothing else to end it, a run with no window ends after this much of the game's time.
const UNATTENDED_SECONDS: u64 = 15 * 60;

/// What is to be played, and how.
#[derive(Clone)]
#[non_exhaustive]
pub struct Plan {
    /// Where its files are.
    pub library: Library,
    /// The course or the level.
    pub playable: Playable,
    /// The choices that decide how it goes. Those of a `replay` take their place.
    pub setup: Setup,
    /// The recording that gives the controls, for as long as it lasts.
    pub replay: Option<Replay>,
    /// The tick after which it ends.
    pub ticks: Option<u64>,
    /// Whether it will be drawn. If not, no models or sounds are loaded.
    pub is_shown: bool,
    /// The folder of saved games. With none, a save lasts only as long as the session.
    pub saves: Option<PathBuf>,
    /// What converts for it.
    pub host: Arc<dyn Host>,
}

impl Plan {
    /// A game that the user plays, in the usual setup.
    pub fn new(library: Library, playable: Playable, host: Arc<dyn Host>) -> Self {
        let setup = Setup::default();
        Self {
            library,
            playable,
            setup,
            replay: None,
            ticks: None,
            is_shown: true,
            saves: None,
            host,
        }
    }
}

/// A game that is being played. As a [`Program`] it shows its last tick, and takes no input.
pub struct Session {
    pub(super) plan: Plan,
    pub(super) game: Box<dyn Game>,
    pub(super) overlays: Vec<&'static str>,
    script: Peekable<Box<dyn Iterator<Item = Controls>>>,
    recording: Replay,
    ticks: u64,
    hash: u64,
    has_strayed: bool,
}

impl Session {
    /// Loads the game.
    pub fn start(plan: Plan) -> Result<Self, Error> {
        let Plan { library, playable, is_shown, host, replay, .. } = &plan;
        let length = plan.ticks.or(replay.as_ref().map(Replay::ticks)).unwrap_or(0);
        limits::check(length.try_into().unwrap_or(usize::MAX), limits::TICKS, "ticks")
            .map_err(|error| Error::Unplayable(error.to_string()))?;
        let setup = replay.as_ref().map_or(&plan.setup, |replay| &replay.setup);
        let saves = plan.saves.as_deref();
        let start = Start { library, playable, setup, saves, host: &**host, is_shown: *is_shown };
        let game = catalog::start(&start)?;
        let level = playable.key(&catalog::playables(library)).to_owned();
        // The recording must hold the saved game that was found.
        let saved_progress = game.beginning().and_then(|(_, setup)| setup.saved_progress);
        let mut recording = Replay::new(level, setup.clone());
        recording.setup.saved_progress = saved_progress;
        Ok(Self::of(game, recording, plan))
    }

    /// The same again, from a library that may have been edited. A replay that has ended is dropped.
    pub(super) fn restarted(&mut self, library: Library) -> Result<Self, Error> {
        let mut plan = Plan { library, ..self.plan.clone() };
        if !self.is_replaying() {
            let first = || (plan.playable.clone(), self.recording.setup.clone());
            (plan.playable, plan.setup) = self.game.beginning().unwrap_or_else(first);
            plan.replay = None;
        }
        Ok(Self { overlays: self.overlays.clone(), ..Self::start(plan)? })
    }

    pub(super) fn of(game: Box<dyn Game>, recording: Replay, plan: Plan) -> Self {
        let controls = plan.replay.as_ref().map(Replay::controls);
        let script: Box<dyn Iterator<Item = _>> = Box::new(controls.into_iter().flatten());
        let (script, hash, overlays) = (script.peekable(), game.state_hash(), Vec::new());
        Self { plan, game, overlays, script, recording, ticks: 0, hash, has_strayed: false }
    }

    /// Runs one tick, on the replay's controls if it has any left, and else on these.
    pub fn tick(&mut self, controls: Controls) {
        let scripted = self.script.next();
        let controls = scripted.unwrap_or(controls);
        self.game.tick(controls);
        self.recording.push(controls);
        self.ticks += 1;
        self.hash = xxh3_64_with_seed(&self.game.state_hash().to_le_bytes(), self.hash);
        if scripted.is_some() && !self.is_replaying() {
            let recorded = self.plan.replay.as_ref().and_then(|it| it.state_hash.as_ref());
            self.has_strayed = recorded.is_some_and(|hash| *hash != self.state_hash());
        }
    }

    /// Runs at full speed with no user: for the plan's ticks, or else to the end of its replay, or
    /// else to the game's end. It says whether it ended for one of those reasons, and not for time.
    pub fn run(&mut self) -> bool {
        let is_open_ended = self.plan.ticks.is_none() && self.plan.replay.is_none();
        let length = self.plan.ticks.or(self.plan.replay.as_ref().map(Replay::ticks));
        let length = length.unwrap_or(UNATTENDED_SECONDS * u64::from(self.game.ticks_a_second()));
        while self.ticks < length && !(self.plan.replay.is_none() && self.game.is_over()) {
            self.tick(self.game.unattended());
        }
        !is_open_ended || self.game.is_over()
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How long they would take in a window.
    pub fn seconds(&self) -> f64 {
        self.ticks as f64 / f64::from(self.game.ticks_a_second())
    }

    /// A hash of the whole state of every tick so far.
    pub fn state_hash(&self) -> String {
        format!("{:016x}", self.hash)
    }

    /// Whether the replay ended in another state than it did when it was recorded.
    pub fn has_strayed(&self) -> bool {
        self.has_strayed
    }

    /// `ticks`, `state_hash` and what the game has to tell.
    pub fn report(&self) -> Value {
        let mut report = Map::new();
        report.insert("ticks".into(), self.ticks.into());
        report.insert("state_hash".into(), self.state_hash().into());
        report.extend(self.game.report());
        report.into()
    }

    /// What has happened, in a few lines.
    pub fn summary(&self) -> Vec<String> {
        self.game.summary()
    }

    /// What has been found missing or wrong since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.game.take_notices()
    }

    /// The replay of every tick so far.
    pub fn recording(&self) -> Replay {
        let mut recording = self.recording.clone();
        recording.state_hash = Some(self.state_hash());
        recording
    }

    /// A picture from above of what has happened, if the game draws one.
    pub fn map(&self) -> Option<Picture> {
        self.game.map()
    }

    /// Switches on one of the game's overlays.
    pub fn show_overlay(&mut self, name: &str) -> Result<(), Error> {
        let all = self.game.overlays();
        let overlay = all.iter().find(|it| it.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::Unplayable(format!("there is no overlay {name:?}, only {}", all.join(", ")))
        })?;
        self.overlays.push(overlay);
        Ok(())
    }

    pub(super) fn is_replaying(&mut self) -> bool {
        self.script.peek().is_some()
    }

    pub(super) fn draw(&mut self, ui: &mut Ui, blend: f32) {
        self.game.draw(ui, &View { blend, overlays: &self.overlays });
    }
}

impl Program for Session {
    fn show(&mut self, ui: &mut Ui) {
        self.draw(ui, 1.0);
    }
}
