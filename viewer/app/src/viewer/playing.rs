//! Starts a game from the viewer.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::opening::{Converter, Origin};
use super::session::Shelf;
use crate::library::Library;
use crate::play::{Error, Host, Plan, Playable, Session};

struct Converting {
    converter: Arc<dyn Converter>,
    origin: Origin,
    built_in: OnceLock<Library>,
}

impl Converting {
    fn library(&self, input: Option<&Path>) -> Result<Library, Error> {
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
        let library = self.built_in.get().cloned().map_or_else(|| self.library(None), Ok)?;
        Ok(self.built_in.get_or_init(|| library).clone())
    }
}

pub(super) fn plan(converter: &Arc<dyn Converter>, shelf: &Shelf, playable: Playable) -> Plan {
    let host = Converting {
        converter: converter.clone(),
        origin: shelf.origin.clone(),
        built_in: OnceLock::new(),
    };
    Plan::new(shelf.library.clone(), playable, Arc::new(host))
}

/// Starts the game once unseen, so that whatever it needs converted is ready for the window.
pub(super) fn rehearse(plan: Plan) -> Result<Plan, Error> {
    Session::start(Plan { is_shown: false, ..plan.clone() }).map(|_| plan)
}

pub(super) fn refusal(error: Error) -> String {
    format!("It cannot be played: {error}")
}
