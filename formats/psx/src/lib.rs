//! Readers and writers for the PlayStation's disc, picture, model and sound formats.
//!
//! | Files | Module | Start with |
//! |---|---|---|
//! | a disc image | [`cue`], [`sector`], [`iso9660`] | [`iso9660::Volume`], [`iso9660::DiscBuilder`] |
//! | PS-X EXE | [`executable`] | [`executable::Executable`] |
//! | TIM | [`tim`], [`vram`] | [`tim::Tim`] |
//! | TMD | [`tmd`] | [`tmd::Tmd`] |
//! | BS | [`bs`] | [`bs::decode`] |
//! | STR, XA | [`stream`], [`xa`] | [`stream::Indexer`] |
//! | VAG, VAB, VH, VB | [`vag`], [`vab`], [`spu`] | [`vag::read`], [`vab::Vh`] |
//! | SEQ, SEP | [`seq`], [`synth`] | [`seq::Song`], [`synth::render`] |
//!
//! Nothing here opens a file. A reader takes bytes and gives a value, or an
//! [`Error`](cartwheel_core::Error) with its offset, and notes what was merely odd in
//! [`Warnings`](cartwheel_core::Warnings). A writer gives bytes.
//!
//! # Example
//!
//! Read a 16-bit TIM of two pixels, one red and one a hole:
//!
//! ```
//! use cartwheel_core::Warnings;
//! use cartwheel_psx::tim::Tim;
//! use cartwheel_psx::vram::Drawing;
//!
//! let file = b"\x10\0\0\0\x02\0\0\0\x10\0\0\0\x40\x01\0\0\x02\0\x01\0\x1F\0\0\0";
//! let tim = Tim::read(file, &mut Warnings::new())?;
//! assert_eq!(tim.image.x, 320);
//!
//! let picture = tim.picture(None, Drawing::Opaque)?;
//! assert_eq!(picture.pixel(0, 0), [255, 0, 0, 255]);
//! assert_eq!(picture.pixel(1, 0)[3], 0);
//! assert_eq!(tim.write()?, file);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod adpcm;
pub mod bs;
pub mod cue;
mod envelope;
pub mod executable;
pub mod iso9660;
pub mod sector;
pub mod seq;
pub mod spu;
pub mod stream;
pub mod synth;
pub mod tim;
pub mod tmd;
pub mod vab;
pub mod vag;
pub mod vram;
pub mod xa;
