//! The start screen and the pause menu. They move by ticks and controls, so a replay holds them.

use super::HUB;
use super::files::Files;
use super::saves::Saves;
use crate::play::{Buttons, Controls};

const MOVE_SOUND: u16 = 124;
const BACK_SOUND: u16 = 125;
const CHOOSE_SOUND: u16 = 126;
/// The tilt at which the stick counts as the pad.
const TILT: i8 = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    Title,
    Levels,
    Movies,
    Pause,
    AskQuit,
    AskLoad,
    AskLeave,
}

impl Page {
    /// Whether a level waits behind it.
    pub(super) fn is_in_game(self) -> bool {
        !matches!(self, Self::Title | Self::Levels | Self::Movies)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Item {
    Open(Page),
    Resume,
    NewGame,
    /// Starts a level with the saved progress.
    Level(u8),
    Movie(u8),
    Save,
    LeaveLevel,
}

/// What something on a page is called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Label {
    /// One of the disc's strings, and what stands in if that is missing.
    String(u16, &'static str),
    Text(String),
}

const SAVE: Label = Label::String(3, "Save");
const QUIT: Label = Label::String(4, "Quit game");
const LOAD: Label = Label::String(5, "Load");
const LEAVE: Label = Label::String(6, "Leave level");

#[derive(Debug)]
pub(super) struct Menu {
    pub(super) page: Page,
    pub(super) heading: Label,
    /// One that has no item shows, but cannot be chosen.
    pub(super) entries: Vec<(Label, Option<Item>)>,
    pub(super) row: usize,
}

impl Menu {
    pub(super) fn new(page: Page, files: &Files, saves: &Saves) -> Self {
        let text = |text: &str| Label::Text(text.to_owned());
        let if_saved = |item| saves.saved().map(|_| item);
        let question = |yes| {
            let no = Some(Item::Open(Page::Pause));
            vec![(Label::String(11, "Yes"), Some(yes)), (Label::String(12, "No"), no)]
        };
        let level = |level| (text(files.title(level)), Some(Item::Level(level)));
        let movie = |(number, path, _): (u8, &str, _)| {
            let name = path.rsplit('/').next().and_then(|name| name.split('.').next());
            (text(name.unwrap_or(path)), Some(Item::Movie(number)))
        };
        let (heading, entries) = match page {
            Page::Title => {
                let entries = vec![
                    (text("Continue"), if_saved(Item::Level(HUB))),
                    (text("New game"), Some(Item::NewGame)),
                    (text("Choose a level"), Some(Item::Open(Page::Levels))),
                    (text("Movies"), files.movies().next().map(|_| Item::Open(Page::Movies))),
                ];
                (text(files.title(HUB)), entries)
            }
            Page::Levels => (text("Choose a level"), files.levels().map(level).collect()),
            Page::Movies => (text("Movies"), files.movies().map(movie).collect()),
            Page::Pause => {
                let entries = vec![
                    (Label::String(2, "Continue"), Some(Item::Resume)),
                    (SAVE, Some(Item::Save)),
                    (QUIT, Some(Item::Open(Page::AskQuit))),
                    (LOAD, if_saved(Item::Open(Page::AskLoad))),
                    (LEAVE, Some(Item::Open(Page::AskLeave))),
                ];
                (Label::String(1, "Paused"), entries)
            }
            Page::AskQuit => (QUIT, question(Item::Open(Page::Title))),
            Page::AskLoad => (LOAD, question(Item::Level(HUB))),
            Page::AskLeave => (LEAVE, question(Item::LeaveLevel)),
        };
        let row = match page {
            Page::AskQuit | Page::AskLoad | Page::AskLeave => 1,
            _ => entries.iter().position(|entry| entry.1.is_some()).unwrap_or(0),
        };
        Self { page, heading, entries, row }
    }

    /// Takes the buttons that have just gone down. Gives what was chosen, and the effect to play.
    pub(super) fn press(&mut self, pressed: Buttons) -> (Option<Item>, Option<u16>) {
        if pressed.intersects(Buttons::SOUTH | Buttons::START) {
            let item = self.entries.get(self.row).and_then(|entry| entry.1);
            return (item, Some(if item.is_some() { CHOOSE_SOUND } else { BACK_SOUND }));
        }
        if pressed.intersects(Buttons::NORTH | Buttons::EAST) {
            let back = match self.page {
                Page::Pause => Item::Resume,
                page if page.is_in_game() => Item::Open(Page::Pause),
                _ => Item::Open(Page::Title),
            };
            return (Some(back), Some(BACK_SOUND));
        }
        let way =
            |less, more| isize::from(pressed.contains(more)) - isize::from(pressed.contains(less));
        let (across, down) = (way(Buttons::LEFT, Buttons::RIGHT), way(Buttons::UP, Buttons::DOWN));
        let (before, count) = (self.row, self.entries.len().max(1) as isize);
        self.row = match (self.page, before as isize) {
            // Its entries lie by turns in an upper row and a lower one.
            (Page::Pause, row) if down != 0 => (row ^ 1).min(count - 2),
            (Page::Pause, row) => {
                Some(row + 2 * across).filter(|it| (0..count).contains(it)).unwrap_or(row)
            }
            (_, row) => (row + across + down).rem_euclid(count),
        } as usize;
        (None, (self.row != before).then_some(MOVE_SOUND))
    }
}

/// The buttons, with the stick counted as the directional pad.
pub(super) fn with_stick(Controls { buttons, stick: [right, up] }: Controls) -> Buttons {
    let tilts = [
        (right < -TILT, Buttons::LEFT),
        (right > TILT, Buttons::RIGHT),
        (up < -TILT, Buttons::DOWN),
        (up > TILT, Buttons::UP),
    ];
    buttons | tilts.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_menu_moves_by_two_along_a_row_and_by_one_between_rows() {
        let entries = vec![(SAVE, None); 5];
        let mut menu = Menu { page: Page::Pause, heading: SAVE, entries, row: 0 };
        let [left, right, up, down] = [Buttons::LEFT, Buttons::RIGHT, Buttons::UP, Buttons::DOWN];
        let rows = [left, right, right, right, down, left, left, up].map(|button| {
            menu.press(button);
            menu.row
        });
        assert_eq!(rows, [0, 2, 4, 4, 3, 1, 1, 0]);
    }
}
