//! One known fact: a way to measure a game, and what that should give.

use cartwheel_core::{ErrorKind, Result};
use serde::Serialize;
use serde_json::Value;

use crate::{Edition, Outcome, Verdict};

/// A report holds counts and names, so it has no room for a table of a game's values.
const LONGEST_FOUND: usize = 240;
/// What a measurement that lists offenders should give.
pub(super) const NONE: &str = "[]";

/// A measurement fails as *unsupported* when this kind of dump cannot show it.
pub(super) type Measure<T> = fn(&T) -> Result<Value>;

pub(super) struct Fact<T> {
    name: &'static str,
    claim: &'static str,
    /// As JSON.
    expected: &'static str,
    measure: Measure<T>,
    is_for_any_copy: bool,
    is_certain: bool,
}

pub(super) fn found(value: impl Serialize) -> Result<Value> {
    Ok(serde_json::to_value(value).unwrap_or_default())
}

impl<T> Fact<T> {
    /// Something that is true of the retail release.
    pub(super) fn retail(
        name: &'static str,
        claim: &'static str,
        expected: &'static str,
        measure: Measure<T>,
    ) -> Self {
        Self { name, claim, expected, measure, is_for_any_copy: false, is_certain: true }
    }

    /// A rule of a format, which a hack must keep too. Its measurement lists what breaks it.
    pub(super) fn rule(name: &'static str, claim: &'static str, measure: Measure<T>) -> Self {
        Self { is_for_any_copy: true, ..Self::retail(name, claim, NONE, measure) }
    }

    /// It comes from one source, or was worked out and not seen, so it only warns.
    pub(super) fn unsure(self) -> Self {
        Self { is_certain: false, ..self }
    }

    pub(super) fn check(&self, game: &T, edition: Edition) -> Outcome {
        let is_binding = self.is_certain && (self.is_for_any_copy || edition == Edition::Retail);
        let bad = if is_binding { Verdict::Failed } else { Verdict::Warned };
        let applies = self.is_for_any_copy || edition != Edition::Other;
        let expected: Value =
            serde_json::from_str(self.expected).expect("every fact is run by a test");
        let (verdict, detail) = match applies.then(|| (self.measure)(game)) {
            None => (Verdict::Skipped, "it holds only for the retail release".to_owned()),
            Some(Ok(found)) if found == expected => (Verdict::Passed, String::new()),
            Some(Ok(found)) if self.expected == NONE => (bad, format!("not so in {}", cut(&found))),
            Some(Ok(found)) => (bad, format!("expected {expected}, found {}", cut(&found))),
            Some(Err(error))
                if error.kind() == ErrorKind::Unsupported && error.offset().is_none() =>
            {
                (Verdict::Skipped, error.message().to_owned())
            }
            Some(Err(error)) if error.offset().is_none() => (bad, error.message().to_owned()),
            Some(Err(error)) => (bad, error.to_string()),
        };
        Outcome { check: self.name.to_owned(), claim: self.claim.to_owned(), verdict, detail }
    }
}

fn cut(found: &Value) -> String {
    let mut text = found.to_string();
    if let Some((end, _)) = text.char_indices().nth(LONGEST_FOUND) {
        text.replace_range(end.., "…");
    }
    text
}
