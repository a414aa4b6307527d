//! The shell, around a game that only notes what it is given.

use std::sync::Arc;

use cartwheel_library::{MANIFEST_NAME, Manifest, to_json};
use egui::{Event, Key, Modifiers, RawInput, Ui};
use serde_json::{Map, Value};

use super::*;
use crate::screen::Screen;
use crate::sound::Mixer;

/// Counts the ticks on which Jump is down, and is over at the third.
#[derive(Default)]
struct Jumps(u64);

impl Game for Jumps {
    fn ticks_a_second(&self) -> u32 {
        8
    }

    fn tick(&mut self, controls: Controls) {
        self.0 += u64::from(controls.buttons.contains(Buttons::SOUTH));
    }

    fn state_hash(&self) -> u64 {
        self.0
    }

    fn is_over(&self) -> bool {
        self.0 >= 3
    }

    fn report(&self) -> Map<String, Value> {
        Map::from_iter([("jumps".to_owned(), self.0.into())])
    }

    fn summary(&self) -> Vec<String> {
        Vec::new()
    }

    fn take_notices(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn unattended(&self) -> Controls {
        Buttons::SOUTH.into()
    }

    fn bindings(&self) -> &'static [Binding] {
        &[Binding { action: "Jump", buttons: Buttons::SOUTH, keys: &[Key::Space] }]
    }

    fn overlays(&self) -> &'static [&'static str] {
        &["collision"]
    }

    fn sound(&mut self, _: &Mixer) {}

    fn draw(&mut self, _: &mut Ui, _: &View) {}
}

struct Broken;

impl Host for Broken {
    fn refresh(&self, _: &Library) -> Result<Library, Error> {
        self.built_in()
    }

    fn built_in(&self) -> Result<Library, Error> {
        Err(Error::Unplayable("the file is gone".into()))
    }
}

fn session(replay: Option<Replay>, ticks: Option<u64>) -> Session {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(MANIFEST_NAME), to_json(&Manifest::default())).unwrap();
    let [name, title, source] = ["a", "A", "a.carc"].map(String::from);
    let playable = Playable { kind: Kind::Race, name, title, source };
    let plan = Plan::new(Library::open(folder.path()).unwrap(), playable, Arc::new(Broken));
    Session::of(Box::new(Jumps::default()), Replay::default(), Plan { replay, ticks, ..plan })
}

fn played(jumps: &[bool]) -> Session {
    let mut session = session(None, None);
    for &jumps in jumps {
        session.tick(if jumps { Buttons::SOUTH } else { Buttons::empty() }.into());
    }
    session
}

struct User {
    player: Player,
    screen: Screen,
    time: f64,
}

impl User {
    fn new() -> Self {
        let screen = Screen::new([64, 48], 1.0).unwrap();
        let mut user = Self { player: Player::silent(session(None, None)), screen, time: 0.0 };
        user.frame(0.0, &[]);
        user
    }

    /// One frame, some ticks after the last, with keys that go down or up.
    fn frame(&mut self, ticks: f64, keys: &[(Key, bool)]) -> [u64; 2] {
        self.time += ticks / 8.0;
        let event = |&(key, pressed): &(Key, bool)| {
            let modifiers = Modifiers::NONE;
            Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
        };
        let events = keys.iter().map(event).collect();
        let input = RawInput { time: Some(self.time), events, ..RawInput::default() };
        self.screen.step(&mut self.player, input);
        ["ticks", "jumps"].map(|field| self.player.session().report()[field].as_u64().unwrap())
    }

    fn tap(&mut self, ticks: f64, key: Key) -> [u64; 2] {
        self.frame(ticks, &[(key, true), (key, false)])
    }
}

#[test]
fn the_hash_covers_every_tick_and_not_only_the_last() {
    let [early, again, late] = [[true, false], [true, false], [false, true]].map(|it| played(&it));
    assert_eq!(early.report(), again.report());
    assert_ne!(early.state_hash(), late.state_hash());
}

#[test]
fn a_run_ends_at_its_ticks_or_the_games_end_but_a_replay_is_played_out() {
    let long = played(&[true; 5]).recording();
    for (replay, ticks, length) in
        [(None, None, 3), (None, Some(2), 2), (None, Some(9), 3), (Some(long), None, 5)]
    {
        let mut session = session(replay, ticks);
        assert!(session.run() && !session.has_strayed());
        assert_eq!(session.ticks(), length);
    }
}

#[test]
fn a_replay_that_goes_another_way_is_noticed() {
    let mut replay = played(&[true, false]).recording();
    replay.inputs.swap(0, 1);
    let mut session = session(Some(replay), None);
    session.run();
    assert!(session.has_strayed());
}

#[test]
fn a_tap_between_two_ticks_counts_once_and_a_held_key_on_every_tick() {
    let mut user = User::new();
    assert_eq!(user.tap(0.5, Key::Space), [0, 0]);
    assert_eq!(user.frame(1.5, &[]), [2, 1]);
    assert_eq!(user.frame(2.0, &[(Key::Space, true)]), [4, 3]);
}

#[test]
fn the_menu_stops_the_game_and_keeps_its_keys_from_it() {
    let mut user = User::new();
    assert_eq!(user.tap(1.0, Key::Escape), [0, 0]);
    assert_eq!(user.frame(1.0, &[(Key::Space, true)]), [0, 0]);
    assert_eq!(user.frame(1.0, &[]), [1, 0]);
    for key in [Key::Escape, Key::ArrowUp, Key::Enter] {
        assert!(!user.player.has_left());
        user.tap(1.0, key);
    }
    assert!(user.player.has_left());
}

#[test]
fn a_restart_that_fails_keeps_the_game() {
    let mut user = User::new();
    user.tap(1.0, Key::Space);
    user.tap(1.0, Key::F5);
    // Enter does nothing until the menu has come, and then resumes.
    while user.tap(1.0, Key::Enter) == [1, 1] {}
    assert_eq!(user.frame(1.0, &[]), [3, 1]);
}

#[test]
fn a_function_key_switches_an_overlay() {
    let mut user = User::new();
    for shown in [&["collision"][..], &[]] {
        user.tap(0.0, Key::F2);
        assert_eq!(user.player.session().overlays, shown);
    }
}
