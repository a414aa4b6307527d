//! The start screen, the pause menu and their pages. They move by ticks and controls, so a replay
//! holds them.

use cartwheel_reptar_game::{GOLFERS, MOST_GOLFERS};

use super::HUB;
use super::files::Files;
use super::saves::{Saves, Volumes};
use crate::play::{Buttons, Controls};

const MOVE_SOUND: u16 = 124;
const BACK_SOUND: u16 = 125;
const CHOOSE_SOUND: u16 = 126;
/// The tilt at which the stick counts as the pad.
const TILT: i8 = 64;

const VOLUME_STEP: i8 = 10;
/// The activities besides golf.
const ACTIVITIES: [u8; 3] = [13, 17, 18];
pub(super) const FIRST_HOLE: u8 = 25;

/// Golf's players, as they are being chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Party {
    size: usize,
    picks: [Option<u16>; MOST_GOLFERS],
}

impl Party {
    pub(super) fn characters(self) -> Vec<u16> {
        self.picks.into_iter().flatten().collect()
    }

    /// What comes of the next player's taking a character.
    fn with(mut self, character: u16) -> Item {
        let player = self.characters().len();
        self.picks[player] = Some(character);
        if player + 1 < self.size { Item::Open(Page::Golfer(self)) } else { Item::Golf(self) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Page {
    Title,
    Levels,
    Activities,
    PartySize,
    Golfer(Party),
    Audio,
    Movies,
    Pause,
    AskQuit,
    AskLoad,
    AskLeave,
    AskRestart,
}

impl Page {
    /// Whether a level waits behind it.
    pub(super) fn is_in_game(self) -> bool {
        self == Self::Pause || self.is_question()
    }

    fn is_question(self) -> bool {
        matches!(self, Self::AskQuit | Self::AskLoad | Self::AskLeave | Self::AskRestart)
    }

    fn way_back(self) -> Item {
        match self {
            Self::Pause | Self::AskRestart => Item::Resume,
            Self::PartySize => Item::Open(Self::Activities),
            Self::Golfer(_) => Item::Open(Self::PartySize),
            page if page.is_question() => Item::Open(Self::Pause),
            _ => Item::Open(Self::Title),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Item {
    Open(Page),
    Resume,
    NewGame,
    /// Starts a level with the saved progress.
    Level(u8),
    Activity(u8),
    Golf(Party),
    SetVolumes(Volumes),
    Movie(u8),
    Save,
    LeaveLevel,
    RestartLevel,
}

/// What something on a page is called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Label {
    /// One of the disc's strings, and what stands in if that is missing.
    String(u16, &'static str),
    Text(String),
    /// A name, and a number that Left and Right change.
    Setting(&'static Self, u8),
}

const SAVE: Label = Label::String(3, "Save");
const QUIT: Label = Label::String(4, "Quit game");
const LOAD: Label = Label::String(5, "Load");
const LEAVE: Label = Label::String(6, "Leave level");

const AUDIO: Label = Label::String(83, "Audio");
const MUSIC: &Label = &Label::String(84, "Music");
const EFFECTS: &Label = &Label::String(85, "Effects");

/// One that has no item shows, but cannot be chosen.
type Entry = (Label, Option<Item>);

#[derive(Debug)]
pub(super) struct Menu {
    pub(super) page: Page,
    pub(super) heading: Label,
    pub(super) entries: Vec<Entry>,
    pub(super) row: usize,
    volumes: Volumes,
}

fn text(text: &str) -> Label {
    Label::Text(text.to_owned())
}

fn activities(files: &Files) -> Vec<Entry> {
    let levels = ACTIVITIES.into_iter().filter(|&level| files.has_level(level));
    let levels = levels.map(|level| (text(files.title(level)), Some(Item::Activity(level))));
    let golf =
        files.has_level(FIRST_HOLE).then(|| (text("Golf"), Some(Item::Open(Page::PartySize))));
    levels.chain(golf).collect()
}

fn settings(volumes: Volumes) -> Vec<Entry> {
    let entry = |(name, value)| (Label::Setting(name, value), Some(Item::Open(Page::Title)));
    [(MUSIC, volumes.music), (EFFECTS, volumes.effects)].map(entry).into()
}

impl Menu {
    /// An activity has no progress, and so cannot be saved.
    pub(super) fn new(page: Page, files: &Files, saves: &Saves, is_activity: bool) -> Self {
        let if_saved = |item| saves.saved().map(|_| item);
        let question = |yes| {
            let no = Some(page.way_back());
            vec![(Label::String(11, "Yes"), Some(yes)), (Label::String(12, "No"), no)]
        };
        let level = |level| {
            let mark =
                if saves.saved().is_some_and(|it| it.has_won(level)) { " - won" } else { "" };
            (Label::Text(format!("{}{mark}", files.title(level))), Some(Item::Level(level)))
        };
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
                    (
                        text("Activities"),
                        activities(files).first().map(|_| Item::Open(Page::Activities)),
                    ),
                    (AUDIO, Some(Item::Open(Page::Audio))),
                    (text("Movies"), files.movies().next().map(|_| Item::Open(Page::Movies))),
                ];
                (text(files.title(HUB)), entries)
            }
            Page::Levels => (text("Choose a level"), files.levels().map(level).collect()),
            Page::Activities => (text("Activities"), activities(files)),
            Page::PartySize => {
                let party =
                    |size| Item::Open(Page::Golfer(Party { size, picks: Default::default() }));
                let sizes =
                    (1..=MOST_GOLFERS).map(|size| (text(&size.to_string()), Some(party(size))));
                (text("How many players?"), sizes.collect())
            }
            Page::Golfer(party) => {
                let taken = party.characters();
                let entry = |(character, name)| {
                    (text(name), (!taken.contains(&character)).then(|| party.with(character)))
                };
                (text(&format!("Player {}", taken.len() + 1)), GOLFERS.map(entry).into())
            }
            Page::Audio => (AUDIO, settings(saves.volumes())),
            Page::Movies => (text("Movies"), files.movies().map(movie).collect()),
            Page::Pause => {
                let entries = vec![
                    (Label::String(2, "Continue"), Some(Item::Resume)),
                    (SAVE, (!is_activity).then_some(Item::Save)),
                    (QUIT, Some(Item::Open(Page::AskQuit))),
                    (LOAD, if_saved(Item::Open(Page::AskLoad))),
                    (LEAVE, Some(Item::Open(Page::AskLeave))),
                ];
                (Label::String(1, "Paused"), entries)
            }
            Page::AskQuit => (QUIT, question(Item::Open(Page::Title))),
            Page::AskLoad => (LOAD, question(Item::Level(HUB))),
            Page::AskLeave => (LEAVE, question(Item::LeaveLevel)),
            Page::AskRestart => (Label::String(229, "Start again"), question(Item::RestartLevel)),
        };
        let first = entries.iter().position(|entry| entry.1.is_some()).unwrap_or(0);
        let row = if page.is_question() { 1 } else { first };
        Self { page, heading, entries, row, volumes: saves.volumes() }
    }

    fn turn_volume(&mut self, way: i8) -> Item {
        let volume =
            if self.row == 0 { &mut self.volumes.music } else { &mut self.volumes.effects };
        *volume = volume.saturating_add_signed(way * VOLUME_STEP).min(Volumes::FULL);
        self.entries = settings(self.volumes);
        Item::SetVolumes(self.volumes)
    }

    /// Takes the buttons that have just gone down. Gives what was chosen, and the effect to play.
    pub(super) fn press(&mut self, pressed: Buttons) -> (Option<Item>, Option<u16>) {
        let start_cancels = self.page == Page::AskRestart && pressed.contains(Buttons::START);
        if pressed.intersects(Buttons::NORTH | Buttons::EAST) || start_cancels {
            return (Some(self.page.way_back()), Some(BACK_SOUND));
        }
        if pressed.intersects(Buttons::SOUTH | Buttons::START) {
            let item = self.entries.get(self.row).and_then(|entry| entry.1);
            return (item, Some(if item.is_some() { CHOOSE_SOUND } else { BACK_SOUND }));
        }

        let way =
            |less, more| isize::from(pressed.contains(more)) - isize::from(pressed.contains(less));
        let (across, down) = (way(Buttons::LEFT, Buttons::RIGHT), way(Buttons::UP, Buttons::DOWN));
        if self.page == Page::Audio && across != 0 {
            return (Some(self.turn_volume(across as i8)), Some(MOVE_SOUND));
        }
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
        let mut menu =
            Menu { page: Page::Pause, heading: SAVE, entries, row: 0, volumes: Volumes::default() };
        let [left, right, up, down] = [Buttons::LEFT, Buttons::RIGHT, Buttons::UP, Buttons::DOWN];
        let rows = [left, right, right, right, down, left, left, up].map(|button| {
            menu.press(button);
            menu.row
        });
        assert_eq!(rows, [0, 2, 4, 4, 3, 1, 1, 0]);
    }
}
