//! Search for Reptar in the player: the logic, with menus and saves around it, seen and heard.

mod audio;
mod files;
mod front;
mod keys;
mod menu;
mod report;
mod saves;
mod show;

use std::hash::{Hash, Hasher};

use cartwheel_library::Format;
use cartwheel_library::level::LevelDocument;
use cartwheel_reptar_game::{self as logic, Event, Outcome, Progress, Screen};
use egui::Ui;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::Xxh3;

use self::audio::Audio;
use self::files::Files;
use self::front::Front;
use self::menu::{Menu, Page};
use self::saves::Saves;
use self::show::{CREDITS, Show};
use crate::library::Library;
use crate::play::{Binding, Buttons, Controls, Error, Game, Kind, Playable, Setup, Start, View};
use crate::sound::Mixer;

/// The level from which the others are entered.
pub(crate) const HUB: u8 = 1;
/// The database of the menus, which is no level.
const FRONT_END: u8 = 0;
/// The opening cinematic, and the database that is its stage.
const OPENING: u8 = 0;
const OPENING_STAGE: u8 = 22;

/// Every level that has anyone to play as.
pub(crate) fn playables(library: &Library) -> Vec<Playable> {
    let assets = library.manifest.assets.iter().filter(|it| it.format == Format::ReptarLevel);
    let playable = |asset: &cartwheel_library::Asset| {
        let numbered = asset.outputs.iter().find_map(|it| Some((it, logic::level_number(it)?)));
        let (file, number) = numbered.filter(|it| it.1 != FRONT_END)?;
        // One that does not load is listed, so that choosing it tells why.
        let title = match library.document::<LevelDocument>(file) {
            Ok(level) if level.parts.hierarchies.is_none() => return None,
            level => level.ok().and_then(|level| level.title),
        };
        let (name, source) = (number.to_string(), asset.source.clone());
        let title = title.unwrap_or_else(|| format!("Level {number}"));
        Some(Playable { kind: Kind::Reptar, name, title, source })
    };
    assets.filter_map(playable).collect()
}

pub(crate) fn start(start: &Start) -> Result<Box<dyn Game>, Error> {
    let Start { library, playable, setup, saves, is_shown, .. } = *start;
    let files = Files::of(library, playable)?;
    let mut notices = Vec::new();
    let saves = Saves::open(saves, files.title(HUB), setup, &mut notices)?;
    let progress = saves::progress(&setup.progress)?.unwrap_or_default();
    let logic =
        files.begin(start_in(playable.name.parse().unwrap_or(HUB), progress), setup.seed)?;
    let mut game = Reptar {
        front: setup
            .start_screen
            .then(|| Front::Menu(Menu::new(Page::Title, &files, &saves, false))),
        show: is_shown.then(|| Show::load(&files)),
        audio: Audio::default(),
        events: Vec::new(),
        outcomes: Vec::new(),
        held: Buttons::empty(),
        stale: Buttons::empty(),
        is_fresh: true,
        lacks_told: 0,
        seed: setup.seed,
        logic,
        files,
        saves,
        notices,
    };
    game.take_events();
    Ok(Box::new(game))
}

fn start_in(level: u8, progress: Progress) -> logic::Start {
    let mut start = logic::Start::default();
    (start.level, start.progress) = (level, progress);
    start
}

struct Reptar {
    files: Files,
    seed: u32,
    logic: logic::Game,
    front: Option<Front>,
    saves: Saves,
    held: Buttons,
    /// What was down as the level came back, which it must not see until that is let go.
    stale: Buttons,
    /// Whether no tick has run, so that `events` are still those of the start.
    is_fresh: bool,
    events: Vec<Event>,
    outcomes: Vec<(u8, Outcome)>,
    notices: Vec<String>,
    /// How many of the things that the level lacks have had a notice. Play can find more.
    lacks_told: usize,
    show: Option<Show>,
    audio: Audio,
}

impl Reptar {
    /// Answers what the logic has just raised.
    fn take_events(&mut self) {
        for &event in self.logic.events() {
            match event {
                Event::LevelEnded { level, outcome } => self.outcomes.push((level, outcome)),
                Event::LevelStarted(_) => self.lacks_told = 0,
                _ => {}
            }
        }
        let (level, lacks) = (self.logic.level(), self.logic.missing());
        let untold = lacks.iter().skip(std::mem::replace(&mut self.lacks_told, lacks.len()));
        if level != OPENING_STAGE || self.front.is_none() {
            self.notices.extend(untold.map(|it| format!("Level {level} lacks {it}.")));
        }
        self.events.extend(self.logic.events());
        if let Some(show) = &mut self.show {
            show.observe(&self.logic);
        }
        if self.logic.events().contains(&Event::ActivityEnded) {
            self.open(Page::Activities);
        }
    }

    /// Replaces the game, and says whether it could.
    fn begin(&mut self, start: logic::Start) -> bool {
        let progress = start.progress.clone();
        let begun = self.files.begin(start, self.seed).map(|logic| {
            self.logic = logic;
            self.autosave(&progress);
            self.take_events();
        });
        begun.inspect_err(|error| self.notices.push(error.to_string())).is_ok()
    }

    /// Takes a step of the logic, with no menu in front of it.
    fn resume_with(&mut self, step: impl FnOnce(&mut logic::Game)) {
        let before = self.logic.progress().clone();
        self.front = None;
        step(&mut self.logic);
        self.take_events();
        self.autosave(&before);
    }

    fn tick_level(&mut self, Controls { buttons, stick }: Controls) {
        let mut buttons = buttons - self.stale;
        // Start is Enter, with which people expect to close a card.
        if buttons.contains(Buttons::START)
            && matches!(
                self.logic.screen(),
                Screen::Card(_) | Screen::Message(_) | Screen::ScoreCard(_) | Screen::Training(_)
            )
        {
            buttons |= Buttons::SOUTH;
        }
        // The logic allows for the whole of the game's movie, which a library may not have.
        if matches!(*self.logic.screen(), Screen::Credits { tick } if tick >= self.files.movie_ticks(CREDITS))
        {
            buttons = self.logic.dismissal().buttons;
        }

        self.resume_with(|logic| logic.tick(Controls { buttons, stick }));
    }

    fn autosave(&mut self, before: &Progress) {
        if !self.logic.is_activity() {
            self.notices.extend(self.saves.follow(before, self.logic.progress()).err());
        }
    }
}

impl Game for Reptar {
    fn ticks_a_second(&self) -> u32 {
        logic::TICKS_PER_SECOND
    }

    fn tick(&mut self, controls: Controls) {
        if !std::mem::take(&mut self.is_fresh) {
            self.events.clear();
        }
        let held = menu::with_stick(controls);
        let pressed = held - std::mem::replace(&mut self.held, held);
        self.stale &= controls.buttons;
        let restarts = pressed.contains(Buttons::SELECT) && !self.logic.is_activity();
        let pauses =
            (pressed.contains(Buttons::START) || restarts) && *self.logic.screen() == Screen::Play;
        if self.front.is_some() || pauses {
            self.tick_front(pressed);
            self.stale = controls.buttons;
        } else {
            self.tick_level(controls);
        }
    }

    fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::with_seed(self.logic.state_hash());
        match &self.front {
            None => {}
            Some(Front::Menu(menu)) => (1, menu.page, menu.row).hash(&mut hasher),
            Some(Front::Opening { tick, .. }) => (2, tick).hash(&mut hasher),
            Some(Front::Movie { number, tick }) => (3, number, tick).hash(&mut hasher),
        }
        hasher.finish()
    }

    fn is_over(&self) -> bool {
        !self.outcomes.is_empty()
    }

    fn report(&self) -> Map<String, Value> {
        report::fields(&self.logic, &self.outcomes)
    }

    fn summary(&self) -> Vec<String> {
        report::summary(&self.logic, &self.outcomes, &self.files)
    }

    fn take_notices(&mut self) -> Vec<String> {
        [std::mem::take(&mut self.notices), self.files.take_troubles()].concat()
    }

    fn unattended(&self) -> Controls {
        let buttons = match (&self.front, self.logic.screen()) {
            (Some(_), _) => Buttons::SOUTH - self.held,
            (None, Screen::Play) => Buttons::empty(),
            (None, _) => self.logic.dismissal().buttons,
        };
        buttons.into()
    }

    fn beginning(&self) -> Option<(Playable, Setup)> {
        let mut setup = Setup::default();
        let is_in_game = match &self.front {
            _ if self.logic.is_activity() => false,
            Some(Front::Menu(menu)) => menu.page.is_in_game(),
            front => front.is_none(),
        };
        (setup.seed, setup.start_screen) = (self.seed, !is_in_game);
        setup.progress = Some(self.logic.progress())
            .filter(|it| **it != Progress::default() && !self.logic.is_activity())
            .map(|it| json!(it));
        setup.saved_progress = self.saves.saved().map(|it| json!(it));
        let level = if is_in_game { self.logic.level() } else { HUB };
        Some((self.files.playable(level)?.clone(), setup))
    }

    fn bindings(&self) -> &'static [Binding] {
        keys::BINDINGS
    }

    fn overlays(&self) -> &'static [&'static str] {
        &show::OVERLAYS
    }

    fn sound(&mut self, mixer: &Mixer) {
        let (front, volumes) = (self.front.as_ref(), self.saves.volumes());
        self.audio.play(&self.files, &self.logic, front, &self.events, volumes, mixer);
    }

    fn draw(&mut self, ui: &mut Ui, view: &View) {
        if let Some(show) = &mut self.show {
            show.draw(&self.files, &self.logic, self.front.as_ref(), ui, view);
        }
    }
}
