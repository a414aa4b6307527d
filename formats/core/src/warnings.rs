//! Oddities that a reader got past.

use std::fmt::Display;

use crate::{Error, limits};

/// The distinct warnings about one file, in the order in which they arose.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Warnings {
    texts: Vec<String>,
    damage: Option<Error>,
}

impl Warnings {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a warning, unless it is already there or the list is full.
    pub fn push(&mut self, warning: impl Display) {
        if self.texts.len() > limits::WARNINGS {
            return;
        }
        let warning = warning.to_string();
        if self.texts.contains(&warning) {
            return;
        }
        let is_full = self.texts.len() == limits::WARNINGS;
        self.texts.push(if is_full { "further warnings are left out".to_owned() } else { warning });
    }

    /// The value of a `result`. A failure costs only the `part` that it names, with a warning.
    pub fn salvage<T>(&mut self, result: crate::Result<T>, part: impl Display) -> Option<T> {
        result.map_err(|error| self.push(format_args!("{part} is left out: {error}"))).ok()
    }

    /// Like [`salvage`](Self::salvage), where a failure proves that the file is cut or damaged.
    pub fn rescue<T>(&mut self, result: crate::Result<T>, part: impl Display) -> Option<T> {
        if let Err(error) = &result {
            self.damage.get_or_insert_with(|| error.clone().within(&part));
        }
        self.salvage(result, part)
    }

    /// The first damage that a reader got past. The file fails, but what survived is of use.
    pub fn damage(&self) -> Option<&Error> {
        self.damage.as_ref()
    }

    /// Whether nothing was odd.
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// The warnings as text.
    pub fn as_slice(&self) -> &[String] {
        &self.texts
    }

    /// The warnings as owned text.
    pub fn into_vec(self) -> Vec<String> {
        self.texts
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
