//! What can be on the screen in place of play.

use super::Board;
use crate::levels::ScoreCard;

/// What is showing. The world is stopped for all but `Play`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Screen {
    /// The level.
    Play,
    /// The level, going dark before a cinematic.
    Fade {
        /// From 255 down.
        brightness: u8,
    },
    /// A cinematic, until its end, Cross or Start.
    Cinematic {
        /// Its number.
        number: u8,
        /// How many ticks of it have gone.
        tick: u32,
    },
    /// A hint card, by its slot, until Cross.
    Card(u16),
    /// A string over the training level, for five seconds or until Cross.
    Training(u16),
    /// A message, until Cross.
    Message(Message),
    /// The puzzle's board.
    Puzzle(Board),
    /// The scores of golf as an activity, until Cross.
    ScoreCard(ScoreCard),
    /// The movie of the credits, until its end or any button.
    Credits {
        /// How many ticks of it have gone.
        tick: u32,
    },
}

/// A few lines from the game's strings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Message {
    /// The hub has given the puzzle's first piece.
    FirstPiece,
    /// Another piece has been earned.
    Piece,
    /// This many bars have been won.
    Bars(u8),
    /// Every piece is in its place.
    PuzzleDone,
    /// This level's piece has been earned before.
    PieceAlreadyEarned,
    /// This level gives no more bars.
    AlreadyCompleted,
    /// A hole took too many strokes.
    OverPar,
}

impl Message {
    /// The indices of its lines among the strings.
    pub fn strings(self) -> Vec<u16> {
        match self {
            Self::FirstPiece => vec![88, 89, 90],
            Self::Piece => vec![91, 92, 93],
            Self::Bars(count) => vec![100, 101, 101 + u16::from(count)],
            Self::PuzzleDone => vec![228, 230, 231],
            Self::PieceAlreadyEarned => vec![97, 98, 99],
            Self::AlreadyCompleted => vec![97, 223, 224],
            Self::OverPar => vec![214, 232],
        }
    }
}
