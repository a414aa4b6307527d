//! Turns the uneven times between frames into ticks at a fixed rate.

/// After a longer stall the game does not hurry to catch up, so that no input goes unseen.
const LONGEST_FRAME: f64 = 0.25;

#[derive(Debug, Default)]
pub(super) struct Clock {
    /// The part of a tick that has passed since the last one.
    part: f64,
}

impl Clock {
    /// How many ticks fall due in these seconds.
    pub(super) fn advance(&mut self, seconds: f64, ticks_a_second: u32) -> u32 {
        self.part += seconds.clamp(0.0, LONGEST_FRAME) * f64::from(ticks_a_second);
        let due = self.part.floor();
        self.part -= due;
        due as u32
    }

    /// How far a frame is drawn from the tick before the last to the last.
    pub(super) fn blend(&self) -> f32 {
        self.part as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_of_ticks_does_not_depend_on_that_of_frames() {
        for frames_a_second in [8, 64, 256] {
            let mut clock = Clock::default();
            let frame = |_| clock.advance(1.0 / f64::from(frames_a_second), 30);
            assert_eq!((0..frames_a_second).map(frame).sum::<u32>(), 30);
        }
    }

    #[test]
    fn a_frame_between_ticks_is_blended_and_a_stall_is_not_made_up() {
        let mut clock = Clock::default();
        assert_eq!((clock.advance(1.25 / 32.0, 32), clock.blend()), (1, 0.25));
        assert_eq!(clock.advance(60.0, 32), 8);
    }
}
