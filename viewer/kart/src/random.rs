//! The race's random numbers.

use crate::math::Fx;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u32) -> Self {
        Self(seed.into())
    }

    pub(crate) fn step(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(0x5D58_8B65_6C07_8965).wrapping_add(0x26_9EC3);
        self.0
    }

    /// From 0 to just under 1.
    pub(crate) fn fraction(&mut self) -> Fx {
        Fx((self.step() >> 52) as i32)
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (((self.step() >> 32) * bound as u64) >> 32) as usize
    }
}
