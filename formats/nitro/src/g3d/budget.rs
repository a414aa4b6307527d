//! A bound on what one file may decode to. Its offsets may all lead to the same data.

use cartwheel_core::{Result, limits};

/// A running count of decoded commands, samples or vertices.
#[derive(Debug)]
pub(super) struct Budget {
    spent: usize,
    what: &'static str,
}

impl Budget {
    pub(super) fn new(what: &'static str) -> Self {
        Self { spent: 0, what }
    }

    pub(super) fn spend(&mut self, count: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(count);
        limits::check(self.spent, limits::MODEL_ITEMS, self.what)
    }
}
