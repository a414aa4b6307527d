//! Writers for the open formats in a Cartwheel library. They give bytes, and open no file.
//!
//! | For | Use |
//! |---|---|
//! | a scene | [`gltf`] |
//! | a picture or a short animation | [`png`], [`gif`] |
//! | a movie, a frame at a time | [`apng`], [`avi`] |
//! | a sound, a song | [`wav`], [`midi`] |
//!
//! # Example
//!
//! ```
//! use cartwheel_core::{Picture, Sound};
//! use cartwheel_export::{png, wav};
//!
//! let flag = Picture::direct(2, 1, vec![[255, 0, 0, 255], [0, 0, 255, 255]])?;
//! assert_eq!(png::decode(&png::encode(&flag))?, flag);
//!
//! let hum = Sound { rate: 8000, channels: 1, samples: vec![0, 9000, 0, -9000], repeat: Some(0..4) };
//! assert!(wav::encode(&hum)?.starts_with(b"RIFF"));
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

pub mod apng;
pub mod avi;
pub mod gif;
pub mod gltf;
pub mod midi;
pub mod png;
pub mod wav;
