//! Sound: a [`Mixer`] plays [`Clip`]s, and a [`Speaker`] sends what it mixes to a device.
//!
//! ```
//! use cartwheel_app::sound::{Clip, Mixer, Playback};
//! use cartwheel_core::Sound;
//!
//! let click = Clip::new(Sound { rate: 44_100, channels: 1, samples: vec![16_384], repeat: None })?;
//! let mixer = Mixer::new();
//! mixer.play(&click, Playback::default());
//! let mut frames = [[0.0; 2]; 2];
//! mixer.mix(&mut frames);
//! assert_eq!(frames, [[0.5, 0.5], [0.0, 0.0]]);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod clip;
mod mixer;
mod speaker;

pub use clip::Clip;
pub use mixer::{Mixer, Playback, Voice};
pub use speaker::Speaker;
