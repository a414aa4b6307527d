//! Things that can be carried, thrown, stacked or collected.

mod collecting;
mod flight;
mod hands;
mod stacking;
#[cfg(test)]
mod tests;

pub(crate) use collecting::{BALLOON_SPRITES, COLLECTIBLE_BOX, Collectible, Item, sprite_of};
pub(crate) use flight::{Flight, Path, Throw, rebound};

/// How many pies or pucks one placement makes.
pub(crate) const POOL_SIZE: usize = 6;
