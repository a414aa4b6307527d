//! A level's objects as the game makes them.

/// The nine holes of golf.
pub const GOLF_LEVELS: std::ops::RangeInclusive<u8> = 23..=31;
