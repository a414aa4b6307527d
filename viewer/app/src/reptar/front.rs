//! What stands in front of the level: menus, the opening and movies.

use cartwheel_reptar_game::{self as logic, Event, Progress};

use super::menu::{FIRST_HOLE, Item, Menu, Page};
use super::{HUB, OPENING, OPENING_STAGE, Reptar, start_in};
use crate::play::Buttons;

const TRAINING: u8 = 16;

/// What shows in place of the level, which waits meanwhile.
#[derive(Debug)]
pub(super) enum Front {
    Menu(Menu),
    Opening { tick: u32, length: u32 },
    Movie { number: u8, tick: u32 },
}

fn activity(level: u8, golfers: Vec<u16>) -> logic::Start {
    let mut start = start_in(level, Progress::default());
    (start.is_activity, start.golfers) = (true, golfers);
    start
}

impl Reptar {
    pub(super) fn open(&mut self, page: Page) {
        let menu = Menu::new(page, &self.files, &self.saves, self.logic.is_activity());
        self.front = Some(Front::Menu(menu));
    }

    fn play(&mut self, start: logic::Start) {
        match self.begin(start) {
            true => self.front = None,
            false => self.open(Page::Title),
        }
    }

    fn new_game(&mut self) {
        match self.files.cinematic_ticks(OPENING).filter(|_| self.files.has_level(OPENING_STAGE)) {
            Some(length) if self.begin(start_in(OPENING_STAGE, Progress::default())) => {
                self.front = Some(Front::Opening { tick: 0, length });
            }
            _ => self.play(logic::Start::default()),
        }
    }

    fn choose(&mut self, item: Item) {
        let saved = self.saves.saved().cloned().unwrap_or_default();
        match item {
            Item::Open(page) => self.open(page),
            Item::Resume => self.front = None,
            Item::NewGame => self.new_game(),
            Item::Level(level) => self.play(start_in(level, saved)),
            Item::Activity(level) => self.play(activity(level, Vec::new())),
            Item::Golf(party) => self.play(activity(FIRST_HOLE, party.characters())),
            Item::SetVolumes(volumes) => self.notices.extend(self.saves.set_volumes(volumes).err()),
            Item::Movie(number) => self.front = Some(Front::Movie { number, tick: 0 }),
            Item::Save => {
                let result = self.saves.save(self.logic.progress());
                self.notices.push(result.err().unwrap_or_else(|| self.saves.whereabouts()));
                self.front = None;
            }
            Item::LeaveLevel if [HUB, TRAINING].contains(&self.logic.level()) => {
                self.open(Page::Title)
            }
            Item::LeaveLevel => self.resume_with(logic::Game::leave_level),
            Item::RestartLevel => self.resume_with(logic::Game::restart_level),
        }
    }

    pub(super) fn tick_front(&mut self, pressed: Buttons) {
        let skips = pressed.intersects(Buttons::SOUTH | Buttons::START);
        match &mut self.front {
            Some(Front::Menu(menu)) => {
                let (item, sound) = menu.press(pressed);
                self.events.extend(sound.map(Event::Sound));
                item.into_iter().for_each(|item| self.choose(item));
            }
            Some(Front::Opening { tick, length }) if *tick < *length && !skips => *tick += 1,
            Some(Front::Opening { .. }) => self.play(logic::Start::default()),
            Some(Front::Movie { number, tick }) => {
                *tick += 1;
                if skips || *tick >= self.files.movie_ticks(*number) {
                    self.open(Page::Movies);
                }
            }
            None if pressed.contains(Buttons::START) => self.open(Page::Pause),
            None => self.open(Page::AskRestart),
        }
    }
}
