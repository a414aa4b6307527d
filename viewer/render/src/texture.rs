//! Pictures that polygons show.

use std::io::Cursor;
use std::sync::Arc;

use cartwheel_core::{Error, ErrorKind, Picture, Result};
use png::{ColorType, Decoder, Transformations};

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
        let malformed =
            |error| Error::new(ErrorKind::Malformed, format!("it is no sound PNG: {error}"));
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let mut reader = decoder.read_info().map_err(malformed)?;
        let size = [reader.info().width, reader.info().height].map(|side| side as usize);
        let area = Picture::checked_area(size[0], size[1])?;
        let is_grey = reader.output_color_type().0 == ColorType::GrayscaleAlpha;
        let mut samples = vec![0; area * if is_grey { 2 } else { 4 }];
        reader.next_frame(&mut samples).map_err(malformed)?;
        let texels = if is_grey {
            samples
                .as_chunks()
                .0
                .iter()
                .map(|&[v, alpha]| u32::from_le_bytes([v, v, v, alpha]))
                .collect()
        } else {
            samples.as_chunks().0.iter().map(|&color| u32::from_le_bytes(color)).collect()
        };
        Ok(Self { size, texels })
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
