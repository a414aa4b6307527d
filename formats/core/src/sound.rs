//! Decoded sound.

use std::ops::Range;

/// Sixteen-bit samples at their native rate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sound {
    /// Frames a second.
    pub rate: u32,
    /// Samples in a frame.
    pub channels: u16,
    /// The frames, each with its channels in order.
    pub samples: Vec<i16>,
    /// The frames that repeat, if the sound loops.
    pub repeat: Option<Range<u32>>,
}

impl Sound {
    /// How many frames there are.
    pub fn frames(&self) -> usize {
        self.samples.len().checked_div(self.channels.into()).unwrap_or(0)
    }
}
