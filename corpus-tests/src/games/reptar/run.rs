//! Plays a level of the disc, for the facts that were measured in the running game.

use cartwheel_core::{Error, ErrorKind, Result};
use cartwheel_library::Manifest;
use cartwheel_library::level::LevelDocument;
use cartwheel_reptar_game::{Buttons, Disc, Screen, Start, Vector};

use super::super::lacks;
use super::Game;

/// More ticks than closing every screen before play takes.
const LONGEST_OPENING: usize = 2000;
pub(super) const NOTHING: Buttons = Buttons::empty();

/// One level in play.
pub(super) struct Run(pub(super) cartwheel_reptar_game::Game);

fn unloadable(game: &Game, error: impl ToString) -> Error {
    Error::new(
        ErrorKind::Malformed,
        error.to_string().replace(&*game.library.root.to_string_lossy(), ""),
    )
}

fn disc(game: &Game) -> Result<Disc> {
    let (prefix, root) = (game.root.prefix(), game.library.root.clone());
    let own = game.library.manifest.assets.iter().filter(|asset| asset.source.starts_with(&prefix));
    Disc::open(&Manifest::new(own.cloned().collect()), move |path| std::fs::read(root.join(path)))
        .map_err(|error| unloadable(game, error))
}

pub(super) fn document(game: &Game, level: u8) -> Result<LevelDocument> {
    let disc = disc(game)?;
    let (_, path) = disc
        .levels()
        .find(|it| it.0 == level)
        .ok_or_else(|| lacks(format_args!("level {level}")))?;
    game.library.document(path).map_err(|error| unloadable(game, error))
}

pub(super) fn point(Vector { x, y, z }: Vector) -> [i32; 3] {
    [x, y, z]
}

impl Run {
    /// A level, once its opening cinematic and cards are closed.
    pub(super) fn start(game: &Game, level: u8) -> Result<Self> {
        let mut start = Start::default();
        start.level = level;
        let mut run = Self(
            cartwheel_reptar_game::Game::new(disc(game)?, start)
                .map_err(|error| unloadable(game, error))?,
        );
        run.close_screens();
        Ok(run)
    }

    pub(super) fn at(game: &Game, level: u8, [x, y, z]: [i32; 3], heading: i32) -> Result<Self> {
        let mut run = Self::start(game, level)?;
        run.0.place_player(Vector { x, y, z }, heading);
        // This turns the camera, by which the pad's directions go.
        run.hold(Buttons::R1, 1);
        run.hold(NOTHING, 30);
        Ok(run)
    }

    fn close_screens(&mut self) {
        for _ in 0..LONGEST_OPENING {
            if *self.0.screen() == Screen::Play {
                return;
            }
            self.0.tick(self.0.dismissal());
        }
    }

    /// Holds some buttons, and gives what `watch` sees after each frame.
    pub(super) fn watch<T>(
        &mut self,
        buttons: Buttons,
        frames: usize,
        watch: impl Fn(&Self) -> T,
    ) -> Vec<T> {
        let frame = |_| {
            self.0.tick(buttons.into());
            let seen = watch(self);
            self.close_screens();
            seen
        };
        (0..frames).map(frame).collect()
    }

    /// The same, watching the player's place.
    pub(super) fn hold(&mut self, buttons: Buttons, frames: usize) -> Vec<[i32; 3]> {
        self.watch(buttons, frames, Self::place)
    }

    fn place(&self) -> [i32; 3] {
        point(self.0.player().position)
    }

    pub(super) fn stance(&self) -> ([i32; 3], i32) {
        (self.place(), self.0.player().heading)
    }

    pub(super) fn place_of(&self, id: u16) -> Option<[i32; 3]> {
        self.0.objects().find(|object| object.id == id).map(|object| point(object.position))
    }
}
