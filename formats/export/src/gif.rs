//! Looping GIF.

use cartwheel_core::{Error, Picture, Result, narrow};
use gif::{DisposalMethod, Encoder, Repeat};

/// The most frames a second that programs show as they are. They slow down a faster GIF.
pub const FASTEST_RATE: u32 = 50;

/// How carefully colours are chosen, from 1 (best) to 30 (fastest).
const QUANTISER_SPEED: i32 = 10;

/// A picture reduced to 256 colours. Making these is nearly all of the work, and may be done in
/// parallel.
#[derive(Debug, Clone)]
pub struct Frame(gif::Frame<'static>);

impl Frame {
    /// A frame that shows for this many hundredths of a second. GIF has no partial transparency,
    /// so a pixel with less than half its alpha is clear.
    pub fn new(picture: &Picture, hundredths: u16) -> Result<Self> {
        let (width, height) =
            (narrow(picture.width(), "the width")?, narrow(picture.height(), "the height")?);
        let cut = |[r, g, b, alpha]: [u8; 4]| if alpha < 128 { [0; 4] } else { [r, g, b, u8::MAX] };
        let mut pixels: Vec<u8> = picture.colors().flat_map(cut).collect();
        let mut frame = gif::Frame::from_rgba_speed(width, height, &mut pixels, QUANTISER_SPEED);
        (frame.delay, frame.dispose) = (hundredths, DisposalMethod::Background);
        frame.make_lzw_pre_encoded();
        Ok(Self(frame))
    }
}

/// The file of frames of one size.
pub fn encode(frames: &[Frame]) -> Result<Vec<u8>> {
    let Frame(first) = frames.first().ok_or_else(|| Error::invalid_value("there are no frames"))?;
    let written =
        Encoder::new(Vec::new(), first.width, first.height, &[]).and_then(|mut encoder| {
            encoder.set_repeat(Repeat::Infinite)?;
            frames
                .iter()
                .try_for_each(|Frame(frame)| encoder.write_lzw_pre_encoded_frame(frame))?;
            encoder.into_inner()
        });
    written.map_err(Error::invalid_value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_their_delay_and_cut_out_faint_pixels() {
        let picture = Picture::direct(2, 1, vec![[9, 8, 7, 127], [1, 2, 3, 128]]).unwrap();
        let file = encode(&[3, 4].map(|delay| Frame::new(&picture, delay).unwrap())).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames: Vec<_> =
            options.read_info(&file[..]).unwrap().into_iter().map(Result::unwrap).collect();
        assert_eq!(frames.iter().map(|frame| frame.delay).collect::<Vec<_>>(), [3, 4]);
        assert_eq!(frames[1].buffer[3..], [0, 1, 2, 3, 255]);
    }
}
