//! Any frame of a PNG or APNG, read from its file when it is wanted, since a movie is large.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use cartwheel_core::{Picture, Rgba};
use cartwheel_library::LoadError;
use png::{BlendOp, ColorType, Decoder, DisposeOp, FrameControl, Reader, Transformations};

type Fault = Box<dyn std::error::Error>;

/// What a delay's denominator of 0 stands for.
const USUAL_DENOMINATOR: u16 = 100;

pub(crate) struct Frames {
    file: PathBuf,
    pub(super) size: [usize; 2],
    pub(super) palette: Vec<Rgba>,
    controls: Vec<FrameControl>,
    /// The second at which each frame ends.
    ends: Vec<f64>,
    reader: Reader<BufReader<File>>,
    /// The frame whose header the reader has read.
    next: usize,
    /// What the frame before it left behind.
    pixels: Vec<Rgba>,
}

impl Frames {
    pub(crate) fn open(file: &Path) -> Result<Self, LoadError> {
        Self::survey(file).map_err(|fault| invalid(file, fault))
    }

    fn survey(file: &Path) -> Result<Self, Fault> {
        let mut reader = start(file)?;
        let info = reader.info();
        let size = [info.width, info.height].map(|side| side as usize);
        let pixels = vec![[0; 4]; Picture::checked_area(size[0], size[1])?];
        let alphas =
            info.trns.iter().flat_map(|it| it.iter().copied()).chain(std::iter::repeat(u8::MAX));
        let colors = info.palette.iter().flat_map(|it| it.as_chunks().0).zip(alphas);
        let palette =
            colors.map(|(&[red, green, blue], alpha)| [red, green, blue, alpha]).collect();
        let whole = FrameControl {
            width: info.width,
            height: info.height,
            delay_num: 0,
            ..FrameControl::default()
        };
        let mut controls = vec![info.frame_control.unwrap_or(whole)];
        for _ in 1..info.animation_control.map_or(1, |it| it.num_frames) {
            controls.push(*reader.next_frame_info()?);
        }
        let ends = controls.iter().scan(0.0, |time, it| {
            *time += f64::from(it.delay_num)
                / f64::from(if it.delay_den == 0 { USUAL_DENOMINATOR } else { it.delay_den });
            Some(*time)
        });
        let (ends, reader) = (ends.collect(), start(file)?);
        Ok(Self { file: file.to_owned(), size, palette, controls, ends, reader, next: 0, pixels })
    }

    pub(super) fn count(&self) -> usize {
        self.controls.len()
    }

    /// How long it plays. A still picture does not.
    pub(super) fn seconds(&self) -> f64 {
        if self.count() > 1 { self.ends[self.count() - 1] } else { 0.0 }
    }

    pub(crate) fn index_at(&self, seconds: f64) -> usize {
        self.ends.partition_point(|&end| end <= seconds + 1e-6).min(self.count() - 1)
    }

    pub(crate) fn picture(&mut self, index: usize) -> Result<Picture, LoadError> {
        let picture = self.compose(index);
        if picture.is_err() {
            self.next = usize::MAX;
        }
        picture.map_err(|fault| invalid(&self.file, fault))
    }

    fn compose(&mut self, index: usize) -> Result<Picture, Fault> {
        if index < self.next {
            (self.reader, self.next) = (start(&self.file)?, 0);
            self.pixels.fill([0; 4]);
        }
        // What comes before a frame that replaces everything for good need not be unpacked.
        let replaces_all = |it: &FrameControl| {
            let is_whole = [it.width, it.height].map(|side| side as usize) == self.size;
            is_whole && it.blend_op == BlendOp::Source && it.dispose_op != DisposeOp::Previous
        };
        let first_needed = self.controls[..=index].iter().rposition(replaces_all).unwrap_or(0);
        let mut shown = Vec::new();
        while self.next <= index {
            if self.next >= first_needed {
                shown = self.add_frame()?;
            }
            self.next += 1;
            if self.next < self.count() {
                self.reader.next_frame_info()?;
            }
        }
        Ok(Picture::direct(self.size[0], self.size[1], shown)?)
    }

    /// Puts the next frame over what the last one left, and gives what then shows.
    fn add_frame(&mut self) -> Result<Vec<Rgba>, Fault> {
        let control = self.controls[self.next];
        let mut samples = vec![0; self.pixels.len() * size_of::<Rgba>()];
        let frame = self.reader.next_frame(&mut samples)?;
        let (mut shown, width) = (self.pixels.clone(), self.size[0]);
        let rows = samples.chunks(frame.line_size).take(frame.height as usize);
        for (y, row) in (control.y_offset as usize..).zip(rows) {
            let start = y * width + control.x_offset as usize;
            let span = start..start + frame.width as usize;
            let pixels = shown.get_mut(span.clone()).ok_or("the file has changed")?;
            for (pixel, sample) in pixels.iter_mut().zip(row.chunks(frame.color_type.samples())) {
                let [red, green, blue, alpha] = if frame.color_type == ColorType::GrayscaleAlpha {
                    [0, 0, 0, 1]
                } else {
                    [0, 1, 2, 3]
                };
                let new = [sample[red], sample[green], sample[blue], sample[alpha]];
                *pixel = if control.blend_op == BlendOp::Over { over(new, *pixel) } else { new };
            }
            match control.dispose_op {
                DisposeOp::None => self.pixels[span].copy_from_slice(pixels),
                DisposeOp::Background => self.pixels[span].fill([0; 4]),
                DisposeOp::Previous => {}
            }
        }
        Ok(shown)
    }
}

/// A reader at the first frame's pixels.
fn start(file: &Path) -> Result<Reader<BufReader<File>>, Fault> {
    if !file.metadata()?.is_file() {
        return Err("it is not a file".into());
    }
    let mut decoder = Decoder::new(BufReader::with_capacity(1 << 16, File::open(file)?));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    // An animation may begin with a picture that is not one of its frames.
    if reader.info().animation_control.is_some() && reader.info().frame_control.is_none() {
        reader.next_frame_info()?;
    }
    Ok(reader)
}

fn invalid(file: &Path, fault: Fault) -> LoadError {
    LoadError::Invalid {
        file: file.to_owned(),
        message: format!("it cannot be read as a PNG: {fault}"),
    }
}

pub(super) fn over(front: Rgba, back: Rgba) -> Rgba {
    let weights = [u32::from(front[3]) * 255, u32::from(back[3]) * u32::from(u8::MAX - front[3])];
    let total = weights[0] + weights[1];
    let mix = |at: usize| {
        (u32::from(front[at]) * weights[0] + u32::from(back[at]) * weights[1]) / total.max(1)
    };
    [mix(0), mix(1), mix(2), total / 255].map(|level| level as u8)
}

#[cfg(test)]
mod tests {
    use png::{Encoder, chunk};

    use super::*;

    const RED: Rgba = [255, 0, 0, 255];
    const BLUE: Rgba = [0, 0, 255, 255];
    const CLEAR: Rgba = [0; 4];

    /// As an optimiser saves it: only what changes is stored.
    fn patched() -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 2, 1);
        encoder.set_color(ColorType::Rgba);
        encoder.set_animated(4, 0).unwrap();
        let mut writer = encoder.write_header().unwrap();
        writer.set_frame_delay(1, 2).unwrap();
        writer.write_image_data([RED, RED].as_flattened()).unwrap();
        writer.set_frame_dimension(1, 1).unwrap();
        writer.set_frame_position(1, 0).unwrap();
        writer.set_blend_op(BlendOp::Over).unwrap();
        for (color, dispose) in
            [(BLUE, DisposeOp::Previous), (CLEAR, DisposeOp::Background), (CLEAR, DisposeOp::None)]
        {
            writer.set_dispose_op(dispose).unwrap();
            writer.write_image_data(&color).unwrap();
        }
        writer.write_chunk(chunk::tEXt, b"Software\0none").unwrap();
        drop(writer);
        file
    }

    #[test]
    fn partial_frames_are_composed_in_any_order() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, patched()).unwrap();
        let mut frames = Frames::open(file.path()).unwrap();
        assert_eq!((frames.seconds(), frames.index_at(0.49), frames.index_at(0.5)), (2.0, 0, 1));
        let expected = [[RED, RED], [RED, BLUE], [RED, RED], [RED, CLEAR]];
        for index in [3, 1, 1, 2, 0, 3] {
            assert_eq!(
                frames.picture(index).unwrap().colors().collect::<Vec<_>>(),
                expected[index]
            );
        }
    }
}
