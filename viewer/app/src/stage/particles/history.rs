//! Undo and redo.

use std::collections::VecDeque;

const MOST_STEPS: usize = 200;

#[derive(Debug)]
pub(super) struct History<T> {
    past: VecDeque<T>,
    future: Vec<T>,
    /// Whether the next change continues the last, as all of one drag does.
    is_open: bool,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), is_open: false }
    }
}

impl<T> History<T> {
    /// Keeps the state from before a change.
    pub(super) fn record(&mut self, before: T) {
        self.future.clear();
        if !std::mem::replace(&mut self.is_open, true) {
            self.past.push_back(before);
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
    }

    /// Ends a step.
    pub(super) fn close(&mut self) {
        self.is_open = false;
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(super) fn undo(&mut self, now: T) -> Option<T> {
        self.close();
        self.past.pop_back().inspect(|_| self.future.push(now))
    }

    pub(super) fn redo(&mut self, now: T) -> Option<T> {
        self.close();
        self.future.pop().inspect(|_| self.past.push_back(now))
    }
}
