//! Small text in pictures.

use std::convert::Infallible;

use cartwheel_core::Rgba;
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_6X10;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};

/// The height of a line, in pixels.
pub(crate) const LINE_HEIGHT: usize = FONT_6X10.character_size.height as usize;

/// Writes lines of `text` into rows of `width` pixels, from `corner`. What does not fit is cut.
pub(crate) fn write(
    pixels: &mut [Rgba],
    width: usize,
    corner: [usize; 2],
    text: &str,
    color: Rgba,
) {
    let [x, y] = corner.map(|value| value as i32);
    let style = MonoTextStyle::new(&FONT_6X10, BinaryColor::On);
    let Ok(_) = Text::with_baseline(text, Point::new(x, y), style, Baseline::Top)
        .draw(&mut Paper { pixels, width, color });
}

struct Paper<'a> {
    pixels: &'a mut [Rgba],
    width: usize,
    color: Rgba,
}

impl OriginDimensions for Paper<'_> {
    fn size(&self) -> Size {
        Size::new(self.width as u32, (self.pixels.len() / self.width) as u32)
    }
}

impl DrawTarget for Paper<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        ink: I,
    ) -> Result<(), Infallible> {
        let points = ink.into_iter().filter_map(|Pixel(point, _)| <[u32; 2]>::try_from(point).ok());
        for [x, y] in points.map(|point| point.map(|value| value as usize)) {
            if let Some(pixel) = self.pixels.get_mut(y * self.width + x).filter(|_| x < self.width)
            {
                *pixel = self.color;
            }
        }
        Ok(())
    }
}
