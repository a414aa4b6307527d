//! What every Cartwheel format shares.
//!
//! | For | Use |
//! |---|---|
//! | bytes in and out | [`Reader`] and [`Writer`] |
//! | what went wrong | an [`Error`] ends a read, and [`Warnings`] do not. The [`limits`] bound what a file can ask for |
//! | decoded values | [`Fx32`], [`Fx16`], [`Rgb555`], [`Picture`], [`Sound`] and [`HexBytes`] |
//! | a format that is also a JSON document | [`fields`] gives bits their names, and [`exact`] keeps what only an exact rewrite needs |
//!
//! ```
//! use cartwheel_core::{Fx32, Reader};
//!
//! let mut reader = Reader::new(&[0x00, 0x18, 0x00, 0x00]);
//! let scale: Fx32 = reader.read("the scale")?;
//! assert_eq!(scale.to_f64(), 1.5);
//! assert_eq!(reader.u16("the count").unwrap_err().offset(), Some(4));
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod color;
mod error;
pub mod exact;
pub mod fields;
mod fixed;
mod hex_bytes;
pub mod limits;
mod picture;
mod reader;
mod sound;
mod warnings;
mod writer;

pub use color::{Rgb555, Rgba, widen5};
pub use error::{Context, Error, ErrorKind, Result};
pub use fixed::{Fx16, Fx32};
pub use hex_bytes::HexBytes;
pub use picture::{Picture, Pixels};
pub use reader::Reader;
pub use sound::Sound;
pub use warnings::Warnings;
pub use writer::{Writer, narrow};
