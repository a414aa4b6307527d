//! Hint cards, and which cinematic leads to which.

use cartwheel_core::{Error, Result, Warnings, limits};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const END_MARK: char = '~';
/// Far more than a screen can show.
const LARGEST_CARD: usize = 64 << 10;

/// `HINTnn.TXT`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Card {
    /// Its lines, in which `@`, `#`, `%` and `^` stand for triangle, circle, cross and square.
    pub lines: Vec<String>,
}

impl Card {
    /// Reads the lines before the one that starts with `~`.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        limits::check(bytes.len(), LARGEST_CARD, "bytes in a card")?;
        let text = super::decode(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
        let lines = text.lines().take_while(|line| !line.starts_with(END_MARK));
        let lines: Vec<String> = lines.map(str::to_owned).collect();
        if lines.len() == text.lines().count() {
            warnings.push("no line starts with ~ to end the card, so it may be cut");
        }
        Ok(Self { lines })
    }

    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let is_unfit = |line: &&String| line.starts_with(END_MARK) || line.contains(['\r', '\n']);
        if let Some(line) = self.lines.iter().find(is_unfit) {
            return Err(Error::invalid_value(format!("{line:?} cannot be a card's line")));
        }
        let lines = self.lines.iter().map(String::as_str).chain(["~", ""]);
        super::encode(&lines.collect::<Vec<_>>().join("\r\n"))
    }
}

/// When a cinematic's card is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CardCondition {
    /// Every time.
    Always,
    /// Only while the player has tries left.
    TriesLeft,
    /// Not when the level is played as an activity.
    NotInActivity,
}

/// Each cinematic that has a card, with the card's slot. The game has this in its code.
#[rustfmt::skip]
const CARDS: [(u8, u16); 33] = [
    (1, 674), (2, 679), (3, 675), (4, 676), (6, 706), (7, 672), (8, 681), (9, 681), (12, 707),
    (13, 682), (17, 699), (18, 710), (25, 697), (27, 709), (28, 685), (34, 698), (37, 687),
    (38, 693), (44, 677), (45, 694), (46, 695), (49, 696), (51, 709), (52, 700), (55, 701),
    (58, 702), (63, 678), (65, 709), (66, 703), (67, 705), (73, 684), (79, 708), (86, 683),
];

/// The slot of the card that follows a cinematic, and when it does.
pub fn card_after(cinematic: u8) -> Option<(u16, CardCondition)> {
    let &(_, slot) = CARDS.iter().find(|entry| entry.0 == cinematic)?;
    let condition = match cinematic {
        27 | 51 | 65 => CardCondition::TriesLeft,
        6 | 12 => CardCondition::NotInActivity,
        _ => CardCondition::Always,
    };
    Some((slot, condition))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_lines_stay_and_a_tilde_ends_the_card() {
        let mut warnings = Warnings::new();
        let card = Card::read(b"Go ~ on\r\n\r\n% \xe9\r\n~end\r\nnot this", &mut warnings).unwrap();
        assert_eq!(card.lines, ["Go ~ on", "", "% é"]);
        assert_eq!(card.write().unwrap(), b"Go ~ on\r\n\r\n% \xe9\r\n~\r\n");
        assert!(warnings.is_empty());
        assert_eq!(Card::read(b"Go", &mut warnings).unwrap().lines, ["Go"]);
        assert!(!warnings.is_empty());
    }

    #[test]
    fn the_cards_that_no_cinematic_shows_are_the_published_ones() {
        let shown: Vec<u16> = (0..93).filter_map(|n| Some(card_after(n)?.0)).collect();
        let others: Vec<u16> = (672..714).filter(|slot| !shown.contains(slot)).collect();
        assert_eq!(others, [673, 680, 686, 688, 689, 690, 691, 692, 704, 711, 712, 713]);
    }
}
