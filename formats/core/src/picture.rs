//! Decoded pictures.

use crate::{Error, Result, Rgba, limits};

/// A picture's pixels, in rows from the top.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Pixels {
    /// An index into the palette for each pixel.
    Indexed {
        /// From 1 to 256 colours.
        palette: Vec<Rgba>,
        /// Each is below the palette's length.
        indices: Vec<u8>,
    },
    /// A colour for each pixel.
    Direct(Vec<Rgba>),
}

/// A picture of at least one pixel, paletted where its source is.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Pixels,
}

impl Picture {
    /// The pixels in a picture of this size. Call it before allocating for a size from a file.
    pub fn checked_area(width: usize, height: usize) -> Result<usize> {
        let area = width.saturating_mul(height);
        if area == 0 {
            return Err(Error::invalid_value(format!("a picture of {width}×{height} is empty")));
        }
        limits::check(area, limits::PIXELS, format_args!("pixels ({width}×{height})"))?;
        Ok(area)
    }

    /// A paletted picture.
    pub fn indexed(
        width: usize,
        height: usize,
        palette: Vec<Rgba>,
        indices: Vec<u8>,
    ) -> Result<Self> {
        let colors = palette.len();
        let highest = indices.iter().copied().max().unwrap_or(0);
        if colors > 256 || usize::from(highest) >= colors {
            let message = format!("a palette of {colors} colours does not suit index {highest}");
            return Err(Error::invalid_value(message));
        }
        Self::sized(width, height, indices.len(), Pixels::Indexed { palette, indices })
    }

    /// A picture with a colour for each pixel.
    pub fn direct(width: usize, height: usize, colors: Vec<Rgba>) -> Result<Self> {
        Self::sized(width, height, colors.len(), Pixels::Direct(colors))
    }

    fn sized(width: usize, height: usize, count: usize, pixels: Pixels) -> Result<Self> {
        if Self::checked_area(width, height)? != count {
            return Err(Error::invalid_value(format!("{count} pixels are not {width}×{height}")));
        }
        Ok(Self { width, height, pixels })
    }

    /// Pixels across.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Pixels down.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The pixels as they are held.
    pub fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// The colour at a point, which must lie inside the picture.
    pub fn pixel(&self, x: usize, y: usize) -> Rgba {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the picture");
        self.color_at(y * self.width + x)
    }

    /// The colour of every pixel, in rows from the top.
    pub fn colors(&self) -> impl ExactSizeIterator<Item = Rgba> + '_ {
        (0..self.width * self.height).map(|at| self.color_at(at))
    }

    fn color_at(&self, at: usize) -> Rgba {
        match &self.pixels {
            Pixels::Indexed { palette, indices } => palette[usize::from(indices[at])],
            Pixels::Direct(colors) => colors[at],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn indices_are_looked_up_in_rows() {
        let picture = Picture::indexed(2, 2, vec![[0; 4], [9; 4]], vec![0, 0, 1, 0]).unwrap();
        assert_eq!((picture.pixel(0, 1), picture.pixel(1, 0)), ([9; 4], [0; 4]));
    }

    #[test]
    fn inconsistent_parts_are_refused() {
        assert!(Picture::indexed(1, 1, vec![[0; 4]], vec![1]).is_err());
        assert!(Picture::direct(2, 1, vec![[0; 4]]).is_err());
        assert!(Picture::direct(0, 1, Vec::new()).is_err());
        assert_eq!(Picture::checked_area(usize::MAX, 2).unwrap_err().kind(), ErrorKind::OverLimit);
    }
}
