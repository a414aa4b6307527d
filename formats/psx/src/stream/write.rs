//! Simple encoders of streams, for a drive at double speed.

use cartwheel_core::{Error, Picture, Result, Sound, Writer, narrow};

use super::chunk::{Chunk, DATA_SIZE, MAGIC, VIDEO_KIND};
use crate::bs::{self, Version};
use crate::sector::{self, Subheader, Submode};
use crate::xa::{self, Coding};

/// A sector that has no address yet: its subheader and payload.
pub type Packet = (Subheader, Vec<u8>);

const FILE: u8 = 1;
const MOVIE_CHANNEL: u8 = 1;
/// The scales that are tried for a frame, until it fits its sectors.
const SCALES: [u8; 10] = [1, 2, 3, 4, 6, 9, 14, 22, 36, 63];

/// The sectors of one track of sound, as file 1, for the caller to interleave.
pub fn encode_sound(sound: &Sound, channel: u8) -> Result<Vec<Packet>> {
    let coding = Coding::of(sound)?;
    let subheader =
        Subheader { file: FILE, channel, submode: Submode::SOUND, coding: coding.into() };
    Ok(xa::encode(&sound.samples, coding)
        .iter()
        .map(|payload| (subheader, payload.to_vec()))
        .collect())
}

/// The sectors of a movie that shows a frame every `period` sectors: 10 gives 15 a second. Sound
/// that outlasts the frames is left out.
pub fn encode_movie(
    frames: &[Picture],
    period: usize,
    sound: Option<&Sound>,
) -> Result<Vec<Packet>> {
    let mut slots: Vec<Option<Packet>> = vec![None; frames.len() * period];
    if let Some(sound) = sound {
        let places = slots.iter_mut().step_by(Coding::of(sound)?.interleave());
        places.zip(encode_sound(sound, MOVIE_CHANNEL)?).for_each(|(slot, it)| *slot = Some(it));
    }
    let subheader =
        Subheader { file: FILE, channel: MOVIE_CHANNEL, submode: Submode::STREAM_DATA, coding: 0 };
    for (picture, frame) in frames.iter().zip(1..) {
        let own = &mut slots[(frame as usize - 1) * period..][..period];
        let free: Vec<_> = own.iter_mut().filter(|slot| slot.is_none()).collect();
        let room = free.len() * DATA_SIZE;
        let mut files = SCALES.iter().flat_map(|&scale| bs::encode(picture, Version::Two, scale));
        let mut file = files.find(|file| file.len() <= room).ok_or_else(|| {
            Error::invalid_value(format!("frame {frame} does not fit in {} sectors", free.len()))
        })?;
        let chunk = Chunk {
            magic: MAGIC,
            kind: VIDEO_KIND,
            number: 0,
            count: narrow(free.len(), "a frame's sector count")?,
            frame,
            frame_bytes: file.len() as u32,
            size: [narrow(picture.width(), "the width")?, narrow(picture.height(), "the height")?],
            picture_header: std::array::from_fn(|at| file[at]),
        };
        file.resize(room, 0);
        for ((slot, data), number) in free.into_iter().zip(file.chunks(DATA_SIZE)).zip(0..) {
            let mut payload = Writer::new();
            payload.put(Chunk { number, ..chunk }).bytes(data);
            *slot = Some((subheader, payload.finish()));
        }
    }
    Ok(slots.into_iter().flatten().collect())
}

/// A loose file of whole sectors.
pub fn to_raw(packets: &[Packet]) -> Vec<u8> {
    let sectors =
        packets.iter().zip(0..).map(|((it, payload), lba)| sector::build(lba, *it, payload));
    sectors.collect::<Vec<_>>().into_flattened()
}
