//! Pictures that polygons show.

use std::sync::Arc;

use cartwheel_core::{Picture, Result};
use cartwheel_export::png;

/// A picture ready to be sampled. Cloning it is cheap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Texture {
    pub(crate) size: [usize; 2],
    /// Red is in the lowest byte, and alpha is straight.
    pub(crate) texels: Arc<[u32]>,
}

impl Texture {
    /// Decodes a PNG file of any kind, as any editor may have saved it.
    pub fn from_png(file: &[u8]) -> Result<Self> {
        png::decode(file).map(|picture| Self::from(&picture))
    }

    /// A copy of its texels.
    pub fn to_picture(&self) -> Picture {
        let colors = self.texels.iter().map(|texel| texel.to_le_bytes()).collect();
        Picture::direct(self.size[0], self.size[1], colors).expect("it was made from a picture")
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }
}

impl From<&Picture> for Texture {
    fn from(picture: &Picture) -> Self {
        Self {
            size: [picture.width(), picture.height()],
            texels: picture.colors().map(u32::from_le_bytes).collect(),
        }
    }
}
