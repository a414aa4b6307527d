//! STR and XA files: sectors of video and sound, interleaved as the drive plays them.
//!
//! An [`Indexer`] is shown every sector once, and says which belong to each movie and each track.
//! The sectors can then be read by position, so a stream never has to fit in memory.
//!
//! ```
//! use cartwheel_core::{Picture, Warnings};
//! use cartwheel_psx::sector::SectorSize;
//! use cartwheel_psx::stream::{self, Indexer};
//!
//! let frames = vec![Picture::direct(16, 16, vec![[9; 4]; 256])?; 3];
//! let file = stream::to_raw(&stream::encode_movie(&frames, 10, None)?);
//! let mut indexer = Indexer::default();
//! SectorSize::Raw.sectors(&file).for_each(|sector| indexer.push(sector));
//! let index = indexer.finish(&mut Warnings::new());
//! assert_eq!(index.movies[0].delays(), [10, 10, 10]);
//! # Ok::<(), cartwheel_core::Error>(())
//! ```

mod chunk;
mod index;
mod layout;
mod write;

pub use chunk::{is_video, video_data};
pub use index::{Frame, Index, Indexer, Movie, Track};
pub use layout::{Layout, Medium};
pub use write::{Packet, encode_movie, encode_sound, to_raw};

/// Sectors a second at double speed, at which nearly all streams play.
pub const DOUBLE_SPEED: u32 = 2 * crate::sector::PER_SECOND;
