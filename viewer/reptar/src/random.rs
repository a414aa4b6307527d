//! The one generator on which the whole game draws.

/// Its state when the console starts.
pub(crate) const FIRST_SEED: u32 = 0x02dc_f1a5;

#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Random(pub u32);

impl Random {
    /// A number from 0 to 255.
    pub(crate) fn draw(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        i32::from((self.0 >> 16) as u8)
    }

    /// One of `items`. It draws even if there are none.
    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (self.draw() as usize).checked_rem(items.len()).map(|index| items[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_draws_are_the_originals() {
        let mut random = Random(FIRST_SEED);
        assert_eq!((random.draw(), random.0), (174, 0x7cae_9dd4));
        assert_eq!([(); 7].map(|()| random.draw()), [131, 25, 76, 67, 94, 253, 129]);
    }
}
