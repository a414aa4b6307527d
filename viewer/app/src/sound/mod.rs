//! Sound: a [`Mixer`] plays [`Clip`]s.

mod clip;
mod mixer;
mod speaker;

pub use clip::Clip;
pub use mixer::Mixer;
pub(crate) use mixer::{Playback, Voice};
pub(crate) use speaker::Speaker;
