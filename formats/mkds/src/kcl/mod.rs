//! Course collision.

mod header;

pub use header::is_kcl;
