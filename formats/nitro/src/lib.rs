//! Readers and writers for the Nintendo DS system formats.
//!
//! | Files | Module | Start with |
//! |---|---|---|
//! | a cartridge dump | [`rom`], [`file_table`], [`banner`] | [`rom::files`], [`rom::Cartridge`] |
//! | NARC | [`narc`] | [`narc::read`] |
//! | LZ10, LZ11, Huffman, RLE | [`compression`] | [`compression::decompress`] |
//! | NSBMD, NSBTX | [`g3d`], [`texel`] | [`g3d::ModelFile`], [`g3d::TextureSet`] |
//! | NSBCA, NSBTA, NSBTP, NSBMA, NSBVA | [`g3d::animation`] | [`g3d::animation::AnimationFile`] |
//! | NCLR, NCGR, NSCR, NCER, NANR | [`g2d`] | [`g2d::Palette`], [`g2d::Tiles`] |
//! | NFTR | [`font`] | [`font::Font`] |
//! | BMG | [`bmg`] | [`bmg::Bmg`] |
//! | SDAT, SWAV, SWAR, STRM, SBNK, SSEQ, SSAR | [`sound`] | [`sound::Sdat`] |
//! | SPA | [`spa`] | [`spa::Spa`] |
//!
//! Nothing here opens a file. A reader takes bytes and gives a value, or an
//! [`Error`](cartwheel_core::Error) with its offset, and notes what was merely odd in
//! [`Warnings`](cartwheel_core::Warnings). A writer gives bytes.
//!
//! # Example
//!
//! Change a message inside a compressed archive:
//!
//! ```
//! use cartwheel_core::Warnings;
//! use cartwheel_nitro::bmg::Bmg;
//! use cartwheel_nitro::compression::{compress_lz10, decompress};
//! use cartwheel_nitro::narc;
//!
//! # let menu = Bmg { messages: vec!["Start".into()], ..Bmg::default() };
//! # let carc = compress_lz10(&narc::write(&[("text/menu.bmg", menu.write()?)])?)?;
//! let mut warnings = Warnings::new();
//! let archive = decompress(&carc)?;
//! let member = &narc::read(&archive, &mut warnings)?.files[0];
//! assert_eq!(member.path.as_deref(), Some("text/menu.bmg"));
//!
//! let range = member.range.start as usize..member.range.end as usize;
//! let mut menu = Bmg::read(&archive[range], &mut warnings)?;
//! assert_eq!(menu.messages[0].text.as_deref(), Some("Start"));
//!
//! menu.messages[0] = "Go!".into();
//! let edited = compress_lz10(&narc::replace(&archive, &[(0, menu.write()?)].into())?)?;
//! assert_ne!(edited, carc);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

pub mod banner;
pub mod bmg;
pub mod compression;
mod container;
pub mod file_table;
pub mod font;
pub mod g2d;
pub mod g3d;
pub mod narc;
pub mod rom;
pub mod sound;
pub mod spa;
pub mod texel;
mod texel_writer;
