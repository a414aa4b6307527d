//! PNG and APNG, paletted where the picture is.

use std::io::Cursor;

use cartwheel_core::{Error, ErrorKind, Picture, Pixels, Result, Rgba, narrow};
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Filter, Transformations};

use crate::apng::{Apng, Patch};

/// The PNG file of a picture.
pub fn encode(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let written = encoder(&mut file, picture).write_header().and_then(|mut writer| {
        writer.write_image_data(samples(picture))?;
        writer.finish()
    });
    written.expect("a picture has a valid size and palette");
    file
}

/// The picture in a PNG file of any kind, as any editor may have saved it.
pub fn decode(file: &[u8]) -> Result<Picture> {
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
    let colors = match is_grey {
        true => samples.as_chunks().0.iter().map(|&[v, alpha]| [v, v, v, alpha]).collect(),
        false => samples.as_chunks().0.to_vec(),
    };
    Picture::direct(size[0], size[1], colors)
}

/// One picture of an animation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    /// The whole picture, which replaces the one before.
    pub picture: Picture,
    /// How long it shows, in seconds, as a numerator and a denominator.
    pub delay: (u16, u16),
}

/// How often an animation plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plays {
    /// It never stops.
    Forever,
    /// It plays this many times, at least once, and rests on its last frame.
    Times(u32),
}

/// The APNG file of frames of one size. It is paletted if they all have the same palette.
pub fn encode_animation(frames: &[Frame], plays: Plays) -> Result<Vec<u8>> {
    let is_uniform =
        frames.windows(2).all(|pair| palette(&pair[0].picture) == palette(&pair[1].picture));
    let uniform = frames.iter().map(|Frame { picture, delay }| {
        Ok(Frame {
            picture: if is_uniform { picture.clone() } else { direct(picture)? },
            delay: *delay,
        })
    });
    encode_stream(frames.len(), uniform, plays)
}

/// The APNG file of `count` frames that are made one after another, so that they need not all be
/// in memory. They must have one size, and one palette or none.
pub fn encode_stream(
    count: usize,
    mut frames: impl Iterator<Item = Result<Frame>>,
    plays: Plays,
) -> Result<Vec<u8>> {
    let first = frames.next().ok_or_else(|| Error::invalid_value("there are no frames"))??;
    let (mut apng, mut file) = (Apng::new(narrow(count, "the frame count")?, plays), Vec::new());
    let mut given = 0;
    for frame in [Ok(first.clone())].into_iter().chain(frames) {
        let Frame { picture, delay } = frame?;
        let size = |picture: &Picture| (picture.width(), picture.height());
        if (size(&picture), palette(&picture)) != (size(&first.picture), palette(&first.picture)) {
            return Err(Error::invalid_value("the frames differ in size or in palette"));
        }
        apng.push(&Patch::of_still(&encode(&picture), [0, 0])?, delay, &mut file);
        given += 1;
    }
    if given != count {
        return Err(Error::invalid_value(format!("there are {given} frames, and not {count}")));
    }
    Ok(file)
}

fn palette(picture: &Picture) -> Option<&[Rgba]> {
    match picture.pixels() {
        Pixels::Indexed { palette, .. } => Some(palette),
        Pixels::Direct(_) => None,
    }
}

fn direct(picture: &Picture) -> Result<Picture> {
    Picture::direct(picture.width(), picture.height(), picture.colors().collect())
}

/// An encoder set up for the size and the colours of `picture`.
fn encoder<'a>(file: &'a mut Vec<u8>, picture: &Picture) -> Encoder<'static, &'a mut Vec<u8>> {
    let mut encoder = Encoder::new(file, picture.width() as u32, picture.height() as u32);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(Compression::Fast);
    match picture.pixels() {
        Pixels::Direct(_) => encoder.set_color(ColorType::Rgba),
        Pixels::Indexed { palette, .. } => {
            encoder.set_color(ColorType::Indexed);
            encoder.set_filter(Filter::NoFilter);
            let colors: Vec<u8> = palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
            encoder.set_palette(colors);
            if let Some(last) = palette.iter().rposition(|color| color[3] != u8::MAX) {
                encoder.set_trns(palette[..=last].iter().map(|color| color[3]).collect::<Vec<_>>());
            }
        }
    }
    encoder
}

fn samples(picture: &Picture) -> &[u8] {
    match picture.pixels() {
        Pixels::Indexed { indices, .. } => indices,
        Pixels::Direct(colors) => colors.as_flattened(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn a_paletted_picture_keeps_its_indices_and_alpha() {
        let palette = vec![[1, 2, 3, 0], [4, 5, 6, 128], [7, 8, 9, 255]];
        let file = encode(&Picture::indexed(3, 1, palette, vec![2, 0, 1]).unwrap());
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        assert_eq!(reader.info().palette.as_deref(), Some(&[1, 2, 3, 4, 5, 6, 7, 8, 9][..]));
        assert_eq!(reader.info().trns.as_deref(), Some(&[0, 128][..]));
        let mut indices = [0; 3];
        reader.next_frame(&mut indices).unwrap();
        assert_eq!(indices, [2, 0, 1]);
    }

    fn dot(color: Rgba, delay: (u16, u16)) -> Frame {
        Frame { picture: Picture::indexed(1, 1, vec![color], vec![0]).unwrap(), delay }
    }

    #[test]
    fn an_animation_keeps_its_delays_and_each_frame_its_colours() {
        let frames = [dot([1, 2, 3, 255], (4, 60)), dot([4, 5, 6, 0], (1, 15))];
        let file = encode_animation(&frames, Plays::Times(3)).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        assert_eq!(reader.info().animation_control.unwrap().num_plays, 3);
        for frame in frames {
            let mut color = [0; 4];
            reader.next_frame(&mut color).unwrap();
            let control = reader.info().frame_control.unwrap();
            assert_eq!(color, frame.picture.pixel(0, 0));
            assert_eq!((control.delay_num, control.delay_den), frame.delay);
        }
    }

    #[test]
    fn frames_with_one_palette_stay_paletted() {
        let file = encode_animation(&vec![dot([9; 4], (1, 2)); 2], Plays::Forever).unwrap();
        let reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        assert_eq!(reader.info().color_type, ColorType::Indexed);
        assert_eq!(reader.info().animation_control.unwrap().num_plays, 0);
        assert!(encode_animation(&[], Plays::Forever).is_err());
    }
}
