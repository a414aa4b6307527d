//! APNG, written a frame at a time so that a movie never has to fit in memory.

use binrw::Endian;
use cartwheel_core::{Error, Reader, Result, Writer, narrow};
use png::{ColorType, Compression, Encoder, Filter};

use crate::png::Plays;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";

/// The part of a frame that differs from the one before, compressed. Making these is nearly all
/// of the work, and may be done in parallel.
#[derive(Debug, Clone)]
pub struct Patch {
    size: [u32; 2],
    corner: [u32; 2],
    /// The chunks that give its size and colours.
    head: Vec<u8>,
    data: Vec<u8>,
}

impl Patch {
    /// The patch for rows of `width` pixels. The first frame has no `previous`.
    pub fn new(pixels: &[[u8; 3]], previous: Option<&[[u8; 3]]>, width: usize) -> Result<Self> {
        let height = pixels.len().checked_div(width).unwrap_or(0);
        if height * width != pixels.len() || previous.is_some_and(|it| it.len() != pixels.len()) {
            return Err(Error::invalid_value("the frames are not rectangles of one size"));
        }
        let [left, top, right, bottom] =
            previous.map_or([0, 0, width, height], |previous| changed(pixels, previous, width));
        let rows: Vec<_> = (top..bottom).map(|y| &pixels[y * width..][left..right]).collect();
        let size = [narrow(right - left, "the width")?, narrow(bottom - top, "the height")?];

        let mut still = Vec::new();
        let mut encoder = Encoder::new(&mut still, size[0], size[1]);
        encoder.set_color(ColorType::Rgb);
        encoder.set_compression(Compression::Fast);
        encoder.set_filter(Filter::Paeth);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(rows.concat().as_flattened())?;
            writer.finish()
        });
        written.map_err(Error::invalid_value)?;
        Self::of_still(&still, [left as u32, top as u32])
    }

    /// The patch that shows a PNG file's picture at `corner`.
    pub(crate) fn of_still(file: &[u8], corner: [u32; 2]) -> Result<Self> {
        let mut chunks =
            Reader::new(file).with_endian(Endian::Big).at(SIGNATURE.len(), "a chunk")?;
        let size = chunks.at(8, "the size")?.read("the size")?;
        let (mut head, mut data) = (Vec::new(), Vec::new());
        while chunks.remaining() > 0 {
            let (length, kind): (u32, [u8; 4]) = chunks.read("a chunk")?;
            let body = chunks.bytes(length as usize, "a chunk")?;
            match &kind {
                b"IDAT" => data.extend_from_slice(body),
                b"IEND" => {}
                _ => put_chunk(&mut head, &kind, &[body]),
            }
            chunks.skip(4, "a checksum")?;
        }
        Ok(Self { size, corner, head, data })
    }
}

/// The left, top, right and bottom of what differs. A frame needs at least one pixel.
fn changed(pixels: &[[u8; 3]], previous: &[[u8; 3]], width: usize) -> [usize; 4] {
    let rows = pixels.chunks(width.max(1)).zip(previous.chunks(width.max(1))).enumerate();
    let spans = rows.filter(|(_, (row, before))| row != before).filter_map(|(y, (row, before))| {
        let differs = || row.iter().zip(before).map(|(a, b)| a != b);
        Some([differs().position(|it| it)?, y, differs().rposition(|it| it)? + 1, y + 1])
    });
    let whole = spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]);
    whole.unwrap_or([0, 0, width.min(1), pixels.len().min(1)])
}

/// Makes the bytes of an animation, in order.
#[derive(Debug)]
pub struct Apng {
    frames: u32,
    plays: Plays,
    written: u32,
}

impl Apng {
    /// An animation that will be given this many frames.
    pub fn new(frames: u32, plays: Plays) -> Self {
        Self { frames, plays, written: 0 }
    }

    /// Appends the next frame to `file`, with the file's start or end if it is the first or the
    /// last. `delay` is in seconds, as a numerator and a denominator.
    pub fn push(&mut self, patch: &Patch, delay: (u16, u16), file: &mut Vec<u8>) {
        const KEEP_AND_REPLACE: [u8; 2] = [0, 0];
        let fields = || Writer::with_endian(Endian::Big);
        if self.written == 0 {
            file.extend(SIGNATURE);
            file.extend(&patch.head);
            let plays = match self.plays {
                Plays::Forever => 0,
                Plays::Times(times) => times.max(1),
            };
            put_chunk(file, b"acTL", &[fields().put([self.frames, plays]).as_slice()]);
        }
        // Controls and data share one numbering, which the first frame's data is not part of.
        let sequence = (2 * self.written).saturating_sub(1);
        let mut control = fields();
        control.put((sequence, patch.size, patch.corner, delay, KEEP_AND_REPLACE));
        put_chunk(file, b"fcTL", &[control.as_slice()]);
        match self.written {
            0 => put_chunk(file, b"IDAT", &[&patch.data]),
            _ => put_chunk(file, b"fdAT", &[&(sequence + 1).to_be_bytes(), &patch.data]),
        }
        self.written += 1;
        if self.written == self.frames {
            put_chunk(file, b"IEND", &[]);
        }
    }
}

fn put_chunk(file: &mut Vec<u8>, kind: &[u8; 4], parts: &[&[u8]]) {
    file.extend((parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    let start = file.len();
    file.extend(kind);
    parts.iter().for_each(|part| file.extend_from_slice(part));
    file.extend(crc32fast::hash(&file[start..]).to_be_bytes());
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn later_frames_hold_only_what_changed() {
        let (first, mut second) = ([[1; 3]; 12], [[1; 3]; 12]);
        (second[6], second[9]) = ([2; 3], [3; 3]);
        let (mut apng, mut file) = (Apng::new(3, Plays::Times(1)), Vec::new());
        for (pixels, previous) in
            [(first, None), (second, Some(&first[..])), (second, Some(&second))]
        {
            apng.push(&Patch::new(&pixels, previous, 4).unwrap(), (10, 150), &mut file);
        }
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        for (place, greys) in
            [([0, 0, 4, 3], &[1; 12][..]), ([1, 1, 2, 2], &[1, 2, 3, 1]), ([0, 0, 1, 1], &[1])]
        {
            let mut bytes = [0; 36];
            reader.next_frame(&mut bytes).unwrap();
            let it = reader.info().frame_control.unwrap();
            assert_eq!(
                ([it.x_offset, it.y_offset, it.width, it.height], it.delay_den),
                (place, 150)
            );
            assert!(bytes.iter().step_by(3).take(greys.len()).eq(greys));
        }
        reader.finish().unwrap();
    }
}
