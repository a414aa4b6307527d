//! PNG, paletted where the picture is.

use cartwheel_core::{Picture, Pixels};
use png::{BitDepth, ColorType, Compression, Encoder, Filter};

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
}
