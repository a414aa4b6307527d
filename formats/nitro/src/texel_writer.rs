//! From a picture to texels, with as many of its colours as a format has room for.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_core::{Error, Picture, Result, Rgb555, Rgba, Warnings};

use crate::texel::TexelFormat;

/// The least alpha that counts as solid, in a format with no levels between.
const HALF_ALPHA: u8 = 128;
/// How a block's index word says that it has three colours and a clear one, or four colours.
const WITH_CLEAR: u16 = 0;
const WITHOUT_CLEAR: u16 = 2 << 14;
const CLEAR_BLOCK_TEXEL: u8 = 3;
const SOLID_DIRECT: u16 = 1 << 15;

/// A picture as the console stores it.
#[derive(Debug, Default)]
pub(crate) struct Encoded {
    pub(crate) texels: Vec<u8>,
    pub(crate) block_indices: Vec<u8>,
    pub(crate) palette: Vec<Rgb555>,
    pub(crate) transparent_zero: bool,
}

/// A pixel as far as the console can tell: five bits of each level, and no colour where it is clear.
pub(crate) fn seen(color: Rgba) -> (u16, u8) {
    match color[3] >> 3 {
        0 => (0, 0),
        alpha => (Rgb555::from_rgba(color).into_bits(), alpha),
    }
}

/// The smallest format that holds a picture or, if none does, the one that comes nearest.
pub(crate) fn fitting_format(picture: &Picture) -> TexelFormat {
    let pixels: BTreeSet<_> = picture.colors().map(seen).collect();
    let colors: BTreeSet<_> =
        pixels.iter().filter(|pixel| pixel.1 > 0).map(|pixel| pixel.0).collect();
    let entries = colors.len() + usize::from(pixels.contains(&(0, 0)));
    match pixels.iter().any(|pixel| (1..31).contains(&pixel.1)) {
        true if colors.len() <= TexelFormat::A5I3.palette_size() => TexelFormat::A5I3,
        true => TexelFormat::A3I5,
        false => [TexelFormat::Colors4, TexelFormat::Colors16]
            .into_iter()
            .find(|it| entries <= it.palette_size())
            .unwrap_or(TexelFormat::Colors256),
    }
}

/// Encodes a picture whose sides are multiples of 8. What is lost beyond the five bits is a warning.
pub(crate) fn encode(
    picture: &Picture,
    format: TexelFormat,
    warnings: &mut Warnings,
) -> Result<Encoded> {
    let pixels: Vec<Rgba> = picture.colors().collect();
    if !format.is_translucent() && pixels.iter().any(|&pixel| (1..31).contains(&seen(pixel).1)) {
        warnings
            .push("its format has no partial transparency, so each pixel is now solid or clear");
    }
    let least_alpha = if format.is_translucent() { 8 } else { HALF_ALPHA };
    let colors: Vec<_> = pixels
        .iter()
        .map(|&pixel| (pixel[3] >= least_alpha).then(|| Rgb555::from_rgba(pixel)))
        .collect();
    match format {
        TexelFormat::Direct => {
            let texels = colors.iter().flat_map(|color| {
                color.map_or(0, |it| it.into_bits() | SOLID_DIRECT).to_le_bytes()
            });
            return Ok(Encoded { texels: texels.collect(), ..Encoded::default() });
        }
        TexelFormat::Blocks4x4 => return encode_blocks(&colors, picture.width(), warnings),
        _ => {}
    }
    let transparent_zero = !format.is_translucent() && colors.contains(&None);
    let room = format.palette_size() - usize::from(transparent_zero);
    let (mut palette, entry_of) = reduce(&colors, room)?;
    if entry_of.len() > room {
        warnings.push(format!(
            "its {} colours were reduced to the {room} that its format holds",
            entry_of.len()
        ));
    }
    let texels = colors.iter().zip(&pixels).map(|(color, pixel)| {
        let Some(entry) = color.map(|it| entry_of[&it.into_bits()]) else { return 0 };
        match format {
            TexelFormat::A3I5 => entry | (((u16::from(pixel[3]) * 7 + 127) / 255) as u8) << 5,
            TexelFormat::A5I3 => entry | pixel[3] >> 3 << 3,
            _ => entry + u8::from(transparent_zero),
        }
    });
    let texels = pack(&texels.collect::<Vec<_>>(), format.bits());
    if transparent_zero || palette.is_empty() {
        palette.insert(0, Rgb555::BLACK);
    }
    // The console copies a palette by words.
    palette.resize(palette.len().next_multiple_of(2), Rgb555::BLACK);
    Ok(Encoded { texels, palette, transparent_zero, ..Encoded::default() })
}

/// At most `room` colours, and the nearest of them to each colour that there is, by its bits.
fn reduce(colors: &[Option<Rgb555>], room: usize) -> Result<(Vec<Rgb555>, BTreeMap<u16, u8>)> {
    let distinct: BTreeSet<u16> = colors.iter().flatten().map(|color| color.into_bits()).collect();
    let mut palette: Vec<_> = distinct.iter().copied().map(Rgb555::from_bits).collect();
    if palette.len() > room {
        let bytes: Vec<u8> = colors.iter().flatten().flat_map(|color| color.to_rgba()).collect();
        let mut options = quantizr::Options::default();
        options.set_max_colors(room as i32).map_err(Error::invalid_value)?;
        let image =
            quantizr::Image::new(&bytes, bytes.len() / 4, 1).map_err(Error::invalid_value)?;
        let result = quantizr::QuantizeResult::quantize(&image, &options);
        let chosen = &result.get_palette().entries[..result.get_palette().count as usize];
        palette = chosen.iter().map(|it| Rgb555::from_rgba([it.r, it.g, it.b, it.a])).collect();
        palette.sort_by_key(|color| color.into_bits());
    }
    let nearest = |bits: u16| {
        let own = Rgb555::from_bits(bits).channels();
        let distance = |other: Rgb555| {
            (0..3).map(|at| u32::from(own[at].abs_diff(other.channels()[at])).pow(2)).sum::<u32>()
        };
        (bits, (0..palette.len()).min_by_key(|&entry| distance(palette[entry])).unwrap_or(0) as u8)
    };
    let entry_of = distinct.into_iter().map(nearest).collect();
    Ok((palette, entry_of))
}

/// The leftmost texel goes in a byte's low bits.
fn pack(texels: &[u8], bits: usize) -> Vec<u8> {
    texels
        .chunks(8 / bits)
        .map(|run| run.iter().enumerate().map(|(at, texel)| texel << (at * bits)).sum())
        .collect()
}

fn encode_blocks(
    colors: &[Option<Rgb555>],
    width: usize,
    warnings: &mut Warnings,
) -> Result<Encoded> {
    let (mut encoded, mut places) = (Encoded::default(), BTreeMap::new());
    for (band, left) in colors
        .chunks(4 * width)
        .flat_map(|band| (0..width).step_by(4).map(move |left| (band, left)))
    {
        let block: Vec<_> =
            band.chunks(width).flat_map(|row| &row[left..left + 4]).copied().collect();
        let (mode, room) = if block.contains(&None) { (WITH_CLEAR, 3) } else { (WITHOUT_CLEAR, 4) };
        let (mut palette, entry_of) = reduce(&block, room)?;
        if entry_of.len() > room {
            warnings.push("some blocks of 4×4 pixels had more colours than the 4 that each holds");
        }
        palette.resize(4, Rgb555::BLACK);
        let place = *places
            .entry(palette.iter().map(|it| it.into_bits()).collect::<Vec<_>>())
            .or_insert_with(|| {
                encoded.palette.extend(&palette);
                encoded.palette.len() / 2 - 2
            });
        if place >= 1 << 14 {
            return Err(Error::invalid_value(
                "its blocks need more than the 8,192 palettes that blocks_4x4 holds; choose another format",
            ));
        }
        let texels: Vec<_> = block
            .iter()
            .map(|color| color.map_or(CLEAR_BLOCK_TEXEL, |it| entry_of[&it.into_bits()]))
            .collect();
        encoded.texels.extend(pack(&texels, TexelFormat::Blocks4x4.bits()));
        encoded.block_indices.extend((mode | place as u16).to_le_bytes());
    }
    Ok(encoded)
}

#[cfg(test)]
mod tests {
    use cartwheel_core::widen5;

    use super::*;
    use crate::texel::Texels;

    fn painted(color: impl Fn(u8) -> [u8; 4]) -> Picture {
        Picture::direct(8, 8, (0..64).map(|at| color(at).map(widen5)).collect()).unwrap()
    }

    fn through(picture: &Picture, format: TexelFormat) -> (Vec<(u16, u8)>, Vec<String>) {
        let mut warnings = Warnings::new();
        let Encoded { texels, block_indices, palette, transparent_zero } =
            encode(picture, format, &mut warnings).unwrap();
        let texels = Texels {
            format,
            width: 8,
            height: 8,
            transparent_zero,
            data: &texels,
            block_indices: &block_indices,
        };
        (
            texels.decode(&palette, &mut warnings).unwrap().colors().map(seen).collect(),
            warnings.into_vec(),
        )
    }

    #[test]
    fn every_format_keeps_a_picture_that_fits_it() {
        let picture = painted(|at| {
            [[31, 0, 0, 31], [0, 9, 0, 31], [5, 5, 5, 0], [1, 2, 3, 31], [1, 2, 3, 31]]
                [usize::from(at % 5)]
        });
        assert_eq!(fitting_format(&picture), TexelFormat::Colors4);
        for format in (1..=7).filter_map(TexelFormat::from_number) {
            assert_eq!(
                through(&picture, format),
                (picture.colors().map(seen).collect(), Vec::new()),
                "{format:?}"
            );
        }
        let glow = painted(|at| [31, at % 8, 0, at / 2]);
        assert_eq!(fitting_format(&glow), TexelFormat::A5I3);
        assert_eq!(
            through(&glow, TexelFormat::A5I3),
            (glow.colors().map(seen).collect(), Vec::new())
        );
    }

    #[test]
    fn too_many_colours_are_brought_near_with_a_warning() {
        let ramp = painted(|at| [at / 2, 31 - at / 2, 7, 31]);
        let (pixels, warnings) = through(&ramp, TexelFormat::Colors16);
        assert_eq!(warnings, ["its 32 colours were reduced to the 16 that its format holds"]);
        assert!((0..64).all(|at| (pixels[at].0 & 31).abs_diff(at as u16 / 2) <= 2), "{pixels:?}");
        assert!(
            through(&painted(|_| [0, 0, 0, 20]), TexelFormat::Direct).1[0]
                .contains("no partial transparency")
        );
    }
}
