//! Oddities that a reader got past.

use std::fmt::Display;

use crate::limits;

/// The distinct warnings about one file, in the order in which they arose.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Warnings(Vec<String>);

impl Warnings {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a warning, unless it is already there or the list is full.
    pub fn push(&mut self, warning: impl Display) {
        if self.0.len() > limits::WARNINGS {
            return;
        }
        let warning = warning.to_string();
        if self.0.contains(&warning) {
            return;
        }
        let is_full = self.0.len() == limits::WARNINGS;
        self.0.push(if is_full { "further warnings are left out".to_owned() } else { warning });
    }

    /// The value of a `result`. A failure costs only the `part` that it names, with a warning.
    pub fn salvage<T>(&mut self, result: crate::Result<T>, part: impl Display) -> Option<T> {
        result.map_err(|error| self.push(format_args!("{part} is left out: {error}"))).ok()
    }

    /// Whether nothing was odd.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The warnings as text.
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }

    /// The warnings as owned text.
    pub fn into_vec(self) -> Vec<String> {
        self.0
    }
}

impl<D: Display> Extend<D> for Warnings {
    fn extend<I: IntoIterator<Item = D>>(&mut self, warnings: I) {
        warnings.into_iter().for_each(|warning| self.push(warning));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_dropped_and_a_flood_is_cut_short() {
        let mut warnings = Warnings::new();
        warnings.extend(["a", "a", "b"]);
        assert_eq!(warnings.as_slice(), ["a", "b"]);
        warnings.extend(0..10_000);
        assert_eq!(warnings.as_slice().len(), limits::WARNINGS + 1);
        assert_eq!(warnings.as_slice()[limits::WARNINGS], "further warnings are left out");
    }
}
