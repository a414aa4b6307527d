//! The library's random numbers.

use crate::math::Vector;

/// The generator. On the console there is one, shared by every manager, and it starts at 0.
///
/// Each use draws even when its range is zero, so the order of uses is part of every result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Random(u32);

impl Random {
    /// A generator in this state.
    pub const fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// Its state, which is also its last draw.
    pub const fn state(self) -> u32 {
        self.0
    }

    pub(crate) fn draw(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(0x5EED_F715).wrapping_add(0x1B0C_B173);
        self.0
    }

    /// The highest `bits` of a draw.
    pub(crate) fn top(&mut self, bits: u32) -> i32 {
        (self.draw() >> (32 - bits)) as i32
    }

    /// From `−reach` to just under `reach`.
    pub(crate) fn spread(&mut self, reach: i32) -> i32 {
        reach.wrapping_mul(self.top(9) - 256) >> 8
    }

    /// 255/256 of `value`, less up to `range` 256ths.
    pub(crate) fn shrink(&mut self, value: i32, range: u8) -> i32 {
        value.wrapping_mul(255 - ((i32::from(range) * self.top(8)) >> 8)) >> 8
    }

    /// 255/256 of `value`, give or take `range` 256ths.
    pub(crate) fn vary(&mut self, value: i32, range: u8) -> i32 {
        let range = i32::from(range);
        value.wrapping_mul(255 + range - ((range * self.top(8)) >> 7)) >> 8
    }

    fn component(&mut self) -> i32 {
        self.draw() as i32 >> 8
    }

    /// A direction in space.
    pub(crate) fn direction(&mut self) -> Vector {
        Vector::new(self.component(), self.component(), self.component()).unit()
    }

    /// A direction in the x–y plane.
    pub(crate) fn flat_direction(&mut self) -> Vector {
        Vector::new(self.component(), self.component(), 0).unit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_draws_are_the_known_ones() {
        let mut random = Random::new(0);
        let states = [0x1B0C_B173, 0x13C4_34E2, 0xFA65_15FD, 0x6EC7_9A34, 0xA158_83B7];
        assert_eq!(states.map(|_| random.draw()), states);
        let mut random = Random::new(0);
        assert_eq!([random.top(8), random.top(9), random.component()], [27, 39, -367_339]);
    }
}
