//! The game's three measures of time. It is played at its full rate, and never lags.

/// Frames in a second.
pub const TICKS_PER_SECOND: u32 = 30;
/// A second, in the unit of most timers.
pub(crate) const SECOND: i32 = 300;
/// A frame, in 300ths of a second.
pub(crate) const DT: i32 = 10;
/// A frame, in 4096ths of a second.
pub(crate) const TICK: i32 = tick_of(DT);
/// A frame, in the television's vertical blanks.
pub(crate) const BLANKS: u32 = 2;

const fn tick_of(dt: i32) -> i32 {
    dt * 4096 / SECOND
}

/// What a rate in 64ths of a unit for each 300th of a second comes to in a frame.
pub(crate) const fn per_frame(rate: i32) -> i32 {
    (rate * DT) >> 6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_has_its_known_length() {
        assert_eq!([tick_of(10), tick_of(15)], [136, 204]);
        assert_eq!([1025, 298, 447, 98].map(per_frame), [160, 46, 69, 15]);
    }
}
