//! A session in a window: the user's input, the clock, pausing and restarting.

use std::thread::{self, JoinHandle};

use egui::{Key, Ui};

use super::clock::Clock;
use super::input::{Input, is_struck};
use super::menu::{self, Choice, HELP_KEY, Menu, OVERLAY_KEYS, PAUSE_KEY, RESTART_KEY};
use super::{Buttons, Error, Plan, Session};
use crate::library::Library;
use crate::screen::Program;
use crate::sound::{Mixer, Speaker};

/// The seconds for which the keys still show once the user has moved, and for which a notice shows.
const KEYS_SECONDS: f64 = 5.0;
const NOTICE_SECONDS: f64 = 8.0;
const MOST_NOTICES: usize = 4;

/// Plays a [`Session`] in real time.
pub struct Player {
    session: Session,
    input: Input,
    speaker: Speaker,
    clock: Clock,
    /// egui's time at the last frame, and the seconds for which it has been showing.
    time: Option<f64>,
    age: f64,
    menu: Option<Menu>,
    /// Whether the keys show, once the user has said.
    shows_keys: Option<bool>,
    /// The age at which the user first steered.
    first_moved: Option<f64>,
    had_focus: bool,
    /// The conversion that a restart waits for.
    refresh: Option<JoinHandle<Result<Library, Error>>>,
    /// Each with the age at which it came.
    notices: Vec<(f64, String)>,
    has_left: bool,
}

impl Player {
    /// Starts the game, with the sound device and any gamepads.
    pub fn new(plan: Plan) -> Result<Self, Error> {
        Session::start(plan).map(Self::with_devices)
    }

    /// Goes on with a session, with the sound device and any gamepads.
    pub fn with_devices(session: Session) -> Self {
        Self { input: Input::with_gamepads(), speaker: Speaker::open(), ..Self::silent(session) }
    }

    /// Goes on with a session, with only the keyboard.
    pub fn silent(session: Session) -> Self {
        Self {
            session,
            input: Input::default(),
            speaker: Speaker::silent(),
            clock: Clock::default(),
            time: None,
            age: 0.0,
            menu: None,
            shows_keys: None,
            first_moved: None,
            had_focus: false,
            refresh: None,
            notices: Vec::new(),
            has_left: false,
        }
    }

    /// Whether the user has left, or the plan's last tick has run.
    pub fn has_left(&self) -> bool {
        self.has_left || self.session.plan.ticks.is_some_and(|last| self.session.ticks() >= last)
    }

    /// The game since its last restart.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// What is being played to the sound device.
    pub fn mixer(&self) -> &Mixer {
        self.speaker.mixer()
    }

    /// Every notice that it has shown.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        self.notices.iter().map(|notice| &*notice.1)
    }

    fn notify(&mut self, text: String) {
        self.notices.push((self.age, text));
    }

    /// The keys that are the player's own and not the game's.
    fn take_commands(&mut self, keyboard: &egui::InputState) {
        let game = &self.session.game;
        let is_bound = game.bindings().iter().any(|it| it.buttons.contains(Buttons::START));
        let pauses = !is_bound && self.input.pressed_on_gamepad.contains(Buttons::START);
        let struck = |key: Key| is_struck(keyboard, key);
        if struck(PAUSE_KEY) || pauses {
            self.menu = self.menu.take().xor(Some(Menu::default()));
            self.input.swallow();
        }
        let had_focus = std::mem::replace(&mut self.had_focus, keyboard.focused);
        if had_focus && !keyboard.focused && !self.session.is_replaying() {
            self.menu.get_or_insert_default();
        }
        if struck(HELP_KEY) {
            self.shows_keys = Some(!self.keys_show());
        }
        for (key, &name) in OVERLAY_KEYS.into_iter().zip(self.session.game.overlays()) {
            let shown = &mut self.session.overlays;
            match struck(key) {
                true if shown.contains(&name) => shown.retain(|&it| it != name),
                true => shown.push(name),
                false => {}
            }
        }
        if struck(RESTART_KEY) {
            self.choose(Choice::Restart);
        }
    }

    fn keys_show(&self) -> bool {
        let is_new = self.first_moved.is_none_or(|age| self.age < age + KEYS_SECONDS);
        let Plan { replay, setup, .. } = &self.session.plan;
        self.shows_keys.unwrap_or(is_new && replay.is_none() && !setup.autopilot)
    }

    fn choose(&mut self, choice: Choice) {
        self.menu = None;
        match choice {
            Choice::Resume => {}
            Choice::Leave => self.has_left = true,
            Choice::Restart => {
                let Plan { host, library, .. } = self.session.plan.clone();
                self.refresh.get_or_insert_with(|| thread::spawn(move || host.refresh(&library)));
            }
        }
    }

    /// If the files no longer load, as after a slip in an edit, the old game stays, paused.
    fn finish_restart(&mut self) {
        let Some(refresh) = self.refresh.take_if(|it| it.is_finished()) else { return };
        let library = refresh.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        match library.and_then(|library| self.session.restarted(library)) {
            Ok(session) => {
                (self.session, self.clock, self.menu) = (session, Clock::default(), None);
                self.speaker.mixer().stop_all();
            }
            Err(error) => self.menu = Some(Menu::after(format!("It cannot restart: {error}"))),
        }
    }

    fn run(&mut self, seconds: f64) {
        for _ in 0..self.clock.advance(seconds, self.session.game.ticks_a_second()) {
            if self.has_left() {
                break;
            }
            let was_replaying = self.session.is_replaying();
            let controls = self.input.take();
            let ways = Buttons::UP | Buttons::DOWN | Buttons::LEFT | Buttons::RIGHT;
            if controls.buttons.intersects(ways) || controls.stick != [0; 2] {
                self.first_moved.get_or_insert(self.age);
            }
            self.session.tick(controls);
            self.session.game.sound(self.speaker.mixer());
            if was_replaying && !self.session.is_replaying() {
                self.notify("The replay has ended, and the controls are yours.".into());
            }
        }
        self.speaker.advance(seconds);
    }
}

impl Program for Player {
    fn show(&mut self, ui: &mut Ui) {
        let now = ui.input(|keyboard| {
            self.input.poll(keyboard, self.session.game.bindings());
            self.take_commands(keyboard);
            keyboard.time
        });
        let seconds = now - self.time.replace(now).unwrap_or(now);
        self.age += seconds;
        self.finish_restart();
        let is_held = self.menu.is_some() || self.refresh.is_some();
        self.speaker.mixer().set_paused(is_held);
        match is_held {
            true => self.input.swallow(),
            false => self.run(seconds),
        }
        self.session.draw(ui, self.clock.blend());
        for notice in self.speaker.take_notice().into_iter().chain(self.session.take_notices()) {
            self.notify(notice);
        }

        let game = &*self.session.game;
        if self.refresh.is_some() {
            menu::banner(ui, "Reloading…");
        } else if let Some(menu) = &mut self.menu {
            let playable = game.beginning().map(|(playable, _)| playable);
            let title = &playable.as_ref().unwrap_or(&self.session.plan.playable).title;
            if let Some(choice) = menu.show(ui, title, game, self.input.pressed_on_gamepad) {
                self.choose(choice);
            }
        } else if self.keys_show() {
            menu::key_strip(ui, game);
        }
        let latest = self.notices.iter().rev().take(MOST_NOTICES).rev();
        menu::notices(ui, latest.filter(|it| self.age < it.0 + NOTICE_SECONDS).map(|it| &*it.1));
        // Even a menu needs frames, since nothing wakes the window for a gamepad.
        ui.ctx().request_repaint();
    }
}
