//! Why there can be no race.

/// What a course or a set-up lacks.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The map has no start.
    #[error("the map has no start point: add one to `starts` (KTPS)")]
    NoStart,
    /// The map is a battle's.
    #[error(
        "the map has {starts} start points (KTPS), which makes it a battle map; a race has one"
    )]
    Battle {
        /// How many it has.
        starts: usize,
    },
    /// A CPU is to drive, and has no route.
    #[error("the map has no CPU route: it needs `cpu_points` (EPOI) and `cpu_groups` (EPAT)")]
    NoRoute,
    /// An edit has broken the collision.
    #[error("the collision cannot be used: {}", .0.message())]
    Collision(cartwheel_core::Error),
    /// There are too few or too many karts.
    #[error("a race has 1 to 8 karts and a time trial has 1, not {0}")]
    KartCount(usize),
}
