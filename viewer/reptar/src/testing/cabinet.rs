//! A disc of stages in the real player, with its menus, its saves and its pictures.

use std::fs;
use std::sync::Arc;

use cartwheel_app::library::Library;
use cartwheel_app::play::{self, Host, Plan, Replay, Session, Setup};
use cartwheel_app::screen::Screen;
use cartwheel_core::Picture;
use tempfile::TempDir;

use super::{Stage, disc};
use crate::{Buttons, Controls, Disc};

pub(crate) struct Cabinet {
    pub disc: Disc,
    /// It holds the library, and `saves`.
    pub folder: TempDir,
}

struct Unchanging;

impl Host for Unchanging {
    fn refresh(&self, library: &Library) -> Result<Library, play::Error> {
        Ok(library.clone())
    }

    fn built_in(&self) -> Result<Library, play::Error> {
        unreachable!("only a race asks")
    }
}

/// Each button for a tick, after a tick's rest.
pub(crate) fn taps(buttons: &[Buttons]) -> Vec<Controls> {
    buttons.iter().flat_map(|&it| [Controls::default(), it.into()]).collect()
}

impl Cabinet {
    pub(crate) fn new(stages: &[&Stage]) -> Self {
        let (files, folder) = (disc::lettered(stages), TempDir::new().unwrap());
        for (path, bytes) in &files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        Self { disc: disc::open(files), folder }
    }

    /// Replays pads in a level, or with none from the start screen.
    pub(crate) fn replay(&self, level: Option<u8>, pads: &[Controls]) -> Session {
        let mut setup = Setup::default();
        setup.start_screen = level.is_none();
        let mut replay = Replay::new(level.unwrap_or(1).to_string(), setup);
        pads.iter().for_each(|&pad| replay.push(pad));
        let library = Library::open(self.folder.path()).unwrap();
        let playable =
            play::choose(&play::playables(&library), Some(&replay.level)).unwrap().clone();
        let mut plan = Plan::new(library, playable, Arc::new(Unchanging));
        (plan.replay, plan.saves) = (Some(replay), Some(self.folder.path().join("saves")));
        let mut session = Session::start(plan).unwrap();
        session.run();
        session
    }
}

/// A picture of the last tick, as wide as a television's.
pub(crate) struct Shot(Picture);

impl Shot {
    pub(crate) fn of(session: &mut Session) -> Self {
        Self(Screen::new([320, 240], 1.0).unwrap().picture(session))
    }

    /// The colour at a place of the game's screen, which counts from its centre.
    pub(crate) fn at(&self, [x, y]: [i32; 2]) -> [u8; 3] {
        let [red, green, blue, _] = self.0.pixel((160 + x * 5 / 8) as usize, (120 + y) as usize);
        [red, green, blue]
    }

    /// How many places between two corners have a colour that passes a test.
    pub(crate) fn count(&self, [from, to]: [[i32; 2]; 2], test: impl Fn([u8; 3]) -> bool) -> usize {
        let places = (from[1]..to[1]).flat_map(|y| (from[0]..to[0]).map(move |x| [x, y]));
        places.filter(|&place| test(self.at(place))).count()
    }
}
