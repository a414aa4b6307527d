//! Gives a texture another picture.

use cartwheel_core::{Error, Picture, Result, Warnings};

use super::{Spa, Texture, TextureFormat, TextureLayout};
use crate::texel_writer::{Encoded, encode, fitting_format, seen};

impl Spa {
    /// Makes the texture at `index` show `picture`, and changes nothing if it does already.
    ///
    /// It takes the picture's size, and keeps its format or, with none, gets one that suits.
    pub fn repaint(
        &mut self,
        index: usize,
        picture: &Picture,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let (width, height) = (picture.width(), picture.height());
        let is_same = |now: Picture| {
            now.width() == width && now.colors().map(seen).eq(picture.colors().map(seen))
        };
        if self.picture(index, &mut Warnings::new()).is_ok_and(is_same) {
            return Ok(());
        }
        let refusal = |why: String| Error::invalid_value(format!("textures[{index}]: {why}"));
        let texture = self
            .textures
            .get_mut(index)
            .ok_or_else(|| refusal("there is no such texture".into()))?;
        if ![width, height].iter().all(|side| side.is_power_of_two() && (8..=1024).contains(side)) {
            return Err(refusal(format!(
                "its picture is {width}×{height}, but each side must be a power of two from 8 to 1024"
            )));
        }
        let (format, mut losses) = (
            texture.format.texel_format().unwrap_or_else(|| fitting_format(picture)),
            Warnings::new(),
        );
        let Encoded { texels, block_indices, palette, transparent_zero } =
            encode(picture, format, &mut losses)
                .map_err(|error| refusal(error.message().into()))?;
        warnings
            .extend(losses.into_vec().into_iter().map(|loss| format!("textures[{index}]: {loss}")));
        *texture = Texture {
            format: TextureFormat::from_number(format.number().into()),
            width,
            height,
            transparent_zero,
            shared_source: None,
            palette,
            texels: texels[..].into(),
            block_indices: block_indices[..].into(),
            layout: TextureLayout::default(),
            ..std::mem::take(texture)
        };
        Ok(())
    }
}
