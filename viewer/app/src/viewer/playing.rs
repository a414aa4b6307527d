//! Starts a game from the viewer.

use std::sync::Arc;

use super::opening::{Converter, Origin};
use super::session::Shelf;
use crate::library::Library;
use crate::play::{Error, Host, Plan, Playable, Player};

struct Converting {
    converter: Arc<dyn Converter>,
    origin: Origin,
}

impl Converting {
    fn library(&self, input: Option<&std::path::Path>) -> Result<Library, Error> {
        Ok(Library::open(
            self.converter.convert(input, &|_, _| {}).map_err(Error::Unplayable)?.root,
        )?)
    }
}

impl Host for Converting {
    fn refresh(&self, library: &Library) -> Result<Library, Error> {
        match &self.origin {
            Origin::Source(source) => self.library(Some(source)),
            _ => Ok(Library::open(&library.root)?),
        }
    }

    fn built_in(&self) -> Result<Library, Error> {
        self.library(None)
    }
}

pub(super) fn start(
    converter: &Arc<dyn Converter>,
    shelf: &Shelf,
    playable: Playable,
) -> Result<Player, Error> {
    let host = Converting { converter: converter.clone(), origin: shelf.origin.clone() };
    let mut plan = Plan::new(shelf.library.clone(), playable, Arc::new(host));
    plan.is_shown = true;
    Player::new(plan)
}
