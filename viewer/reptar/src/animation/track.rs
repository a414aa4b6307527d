//! A place in an animation, and its progress through time.

use cartwheel_reptar::animation::Frame;
use cartwheel_reptar::states::StateFlags;

use super::{Motion, Repertoire};
use crate::clock::DT;
use crate::maths::ONE;

/// Frames give their durations in sixtieths of a second.
const DURATION_UNIT: i32 = 5;

/// Which part of a body leads a motion.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    /// The legs, and with them the whole body.
    #[default]
    Base,
    /// The arms, over whatever the legs do.
    Upper,
}

#[derive(Debug, Clone, Copy, Default, Hash)]
pub(super) struct Track {
    layer: Layer,
    pub motion: Motion,
    pub frame: usize,
    /// Counts the frames that it has begun.
    pub serial: u32,
    duration: i32,
    left: i32,
    previous_duration: i32,
    is_backwards: bool,
    pub is_held: bool,
}

/// The stretch of one frame that a pass covered.
pub(super) struct Stretch {
    /// The shares of the frame that had gone before and after.
    pub shares: [i32; 2],
    pub is_from_start: bool,
    pub reaches_end: bool,
}

impl Track {
    pub(super) fn new(layer: Layer) -> Self {
        Self { layer, ..Self::default() }
    }

    fn frames<'a>(&self, repertoire: &'a Repertoire) -> &'a [Frame] {
        let columns = if self.layer == Layer::Base { 0..1 } else { 1..4 };
        let mut all = columns.map(|column| repertoire.frames(self.motion, column));
        all.find(|frames| !frames.is_empty()).unwrap_or_default()
    }

    /// Whether the level lacks its motion. It is then one frame long, and raises the events that
    /// hands wait for, so that nothing waits on it for ever.
    pub(super) fn is_stand_in(&self, repertoire: &Repertoire) -> bool {
        self.frames(repertoire).is_empty()
    }

    /// How much of its frame has gone.
    pub(super) fn share(&self) -> i32 {
        (self.duration - self.left) * ONE / self.duration.max(1)
    }

    pub(super) fn start(&mut self, motion: Motion, repertoire: &Repertoire) {
        (self.motion, self.is_backwards, self.is_held) = (motion, false, false);
        self.go_to(0, repertoire);
    }

    pub(super) fn go_to(&mut self, frame: usize, repertoire: &Repertoire) {
        let frames = self.frames(repertoire);
        self.frame = frame.min(frames.len().saturating_sub(1));
        let stored = frames.get(self.frame).map(|it| i32::from(it.duration) * DURATION_UNIT);
        self.previous_duration = self.duration;
        self.duration = stored.unwrap_or(DT);
        self.left = self.duration.max(1);
        self.serial = self.serial.wrapping_add(1);
    }

    /// Spends time up to the frame's end.
    pub(super) fn spend(&mut self, time: &mut i32) -> Stretch {
        let is_from_start = self.left == self.duration.max(1);
        let before = if is_from_start { 0 } else { self.share() };
        // A blend in from a quicker frame is hurried a little.
        if self.frame == 0 && (1..self.duration).contains(&self.previous_duration) {
            self.left = (self.left - self.duration / self.previous_duration).max(0);
        }
        let spent = self.left.min(*time);
        self.left -= spent;
        *time = if self.is_held { 0 } else { *time - spent };
        let reaches_end = self.left == 0;
        let shares = match (self.is_held, reaches_end) {
            (true, _) => [ONE; 2],
            (_, true) => [before, ONE],
            _ => [before, self.share()],
        };
        Stretch { shares, is_from_start, reaches_end }
    }

    /// Moves on from a frame that has ended. Returns false if the motion is over, with no sequel.
    pub(super) fn move_on(&mut self, repertoire: &Repertoire) -> bool {
        let flags = repertoire.flags(self.motion);
        let is_last = self.frame + 1 >= self.frames(repertoire).len();
        self.is_backwards = match self.is_backwards {
            true => self.frame > 0,
            false => is_last && flags.contains(StateFlags::BACK_AND_FORTH),
        };
        if self.is_backwards {
            self.go_to(self.frame.saturating_sub(1), repertoire);
        } else if !is_last || flags.contains(StateFlags::BACK_AND_FORTH) {
            self.go_to(self.frame + 1, repertoire);
        } else if flags.contains(StateFlags::LOOPS) {
            self.go_to(0, repertoire);
        } else if !flags.contains(StateFlags::GOES_ON) {
            self.is_held = true;
        } else if let Some(next) = repertoire.next(self.motion) {
            self.start(next, repertoire);
        } else {
            return false;
        }
        true
    }
}
