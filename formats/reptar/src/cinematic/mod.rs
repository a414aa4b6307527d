//! Story scenes, which are not video: a stream gives the camera and the objects frame by frame,
//! between sectors of XA sound, and the game draws them in the level that is loaded.

mod frame;
mod table;

use cartwheel_core::{Error, Reader, Result, Sound, Warnings, Writer, narrow};
use cartwheel_psx::sector::{DATA_BYTES, Sector, Subheader, Submode};
use cartwheel_psx::stream::{self, DOUBLE_SPEED, Packet};
use cartwheel_psx::xa::{Coding, looks_like_sound};

pub use frame::{Actor, Frame, Pose};
pub use table::{COUNT, Cinematic, known_database, read_table, write_table};

use crate::recording::{Recording, is_sound_of};

const MAGICS: [u32; 2] = [0xf00d_babe, 0xbabe_d00d];
const VERSION: u16 = 3;
const MARKER: u16 = 0xdead;
const END: [u8; 4] = [0xdd; 4];
const LONE_CHANNEL: u8 = 1;
/// Sectors from one frame to the next, in a file of one cinematic and in one of four.
const LONE_PERIOD: usize = 5;
const SHARED_PERIOD: usize = 8;

/// Which part of a file holds a cinematic: all of it, or one of four channels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lane(pub Option<u8>);

impl Lane {
    /// Frames a second.
    pub fn frame_rate(self) -> f64 {
        let period = if self.0.is_some() { SHARED_PERIOD } else { LONE_PERIOD };
        f64::from(DOUBLE_SPEED) / period as f64
    }

    fn first_sector(self) -> usize {
        2 * usize::from(self.0.unwrap_or(0))
    }

    fn packet<'a>(self, sector: Sector<'a>) -> Option<&'a [u8]> {
        let is_data = match sector.subheader {
            Some(Subheader { submode, .. }) => submode.data() && !submode.audio(),
            None => !looks_like_sound(sector.payload),
        };
        let packet = match self.0 {
            Some(channel) => sector.payload.strip_prefix(&u32::from(channel).to_le_bytes())?,
            None => sector.payload,
        };
        (is_data && !packet.starts_with(&[0; 8])).then_some(packet)
    }

    /// Reads the frames from a file's sectors. One that is damaged is left out, with a warning.
    pub fn frames<'a>(
        self,
        sectors: impl Iterator<Item = Sector<'a>>,
        warnings: &mut Warnings,
    ) -> Result<Vec<Frame>> {
        let mut packets =
            sectors.skip(self.first_sector()).filter_map(|sector| self.packet(sector));
        let mut header = Reader::new(packets.next().unwrap_or_default());
        let (magic, _version, _marker, count): (u32, u16, u16, u16) = header.read("the header")?;
        if !MAGICS.contains(&magic) {
            return Err(Error::malformed(
                0,
                format!("the magic should be 0xf00dbabe, not {magic:#x}"),
            ));
        }
        let mut frames: Vec<Frame> = Vec::new();
        for packet in packets.take_while(|packet| !packet.starts_with(&END)) {
            let last = frames.last().map_or(0, |frame| frame.number);
            if last >= count || frames.len() == usize::from(count) {
                break;
            }
            match Frame::read(packet) {
                Ok(frame) if frame.number < last => break,
                Ok(frame) if frame.number <= count => frames.push(frame),
                _ => warnings.push(format!("the frame after {last} is damaged, and was left out")),
            }
        }
        if frames.len() < usize::from(count) {
            warnings.push(format!("there are {} of its {count} frames", frames.len()));
        }
        Ok(frames)
    }

    /// Decodes the sound as the drive would, which drops a sector that it has no time to play.
    /// The opening repeats each about six times. Silence after `frames` is padding.
    pub fn sound<'a>(
        self,
        sectors: impl Iterator<Item = Sector<'a>>,
        frames: usize,
        warnings: &mut Warnings,
    ) -> Result<Option<Sound>> {
        let channel = self.0.unwrap_or(LONE_CHANNEL).into();
        let (mut recording, mut first) = (Recording::default(), None);
        for (at, sector) in sectors.enumerate().skip(self.first_sector()) {
            if is_sound_of(&sector, channel) && recording.is_ready(at - *first.get_or_insert(at)) {
                recording.push(&sector, warnings)?;
            }
        }
        Ok(recording.finish().map(|mut sound| {
            let width = usize::from(sound.channels);
            let shown = (frames as f64 / self.frame_rate() * f64::from(sound.rate)).ceil() as usize;
            let heard = sound
                .samples
                .iter()
                .rposition(|&sample| sample != 0)
                .map_or(0, |at| at / width + 1);
            sound.samples.truncate(shown.max(heard) * width);
            sound
        }))
    }
}

/// A cinematic that is to be written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scene {
    /// Its frames, numbered from 1.
    pub frames: Vec<Frame>,
    /// Its sound, at an XA rate.
    pub sound: Option<Sound>,
}

impl Scene {
    /// The whole sectors of a file that holds this cinematic alone, at 30 frames a second.
    pub fn write_alone(&self) -> Result<Vec<u8>> {
        let (data, (sound, interleave)) = (self.data(Lane(None))?, self.sound(LONE_CHANNEL)?);
        let length = (data.len() * LONE_PERIOD).max(1 + sound.len() * interleave);
        // Frames leave no steady place for sound, so it is offered in every other sector.
        let packet = |at: usize| match at % LONE_PERIOD {
            0 => data.get(at / LONE_PERIOD),
            _ => sound.get((at - 1) / interleave),
        };
        Ok(to_raw((0..length).map(packet)))
    }

    /// The whole sectors of a file of up to four cinematics, at 18.75 frames a second. Each has
    /// the channel of its position.
    pub fn write_shared(scenes: &[Self]) -> Result<Vec<u8>> {
        if scenes.len() > SHARED_PERIOD / 2 {
            return Err(Error::invalid_value("a file holds at most four cinematics"));
        }
        // Each column is one sector of every eight, with the turns from one packet to its next.
        let mut columns = Vec::new();
        for (channel, scene) in (0..).zip(scenes) {
            let (sound, interleave) = scene.sound(channel)?;
            if interleave < SHARED_PERIOD {
                return Err(Error::invalid_value("a shared file has no room for eight-bit stereo"));
            }
            columns.extend([
                (scene.data(Lane(Some(channel)))?, 1),
                (sound, interleave / SHARED_PERIOD),
            ]);
        }
        let turns = columns.iter().map(|(packets, step)| packets.len() * step).max().unwrap_or(0);
        let packet = |at: usize| {
            let ((packets, step), turn) = (columns.get(at % SHARED_PERIOD)?, at / SHARED_PERIOD);
            packets.get(turn / step).filter(|_| turn % step == 0)
        };
        Ok(to_raw((0..turns * SHARED_PERIOD).map(packet)))
    }

    fn data(&self, lane: Lane) -> Result<Vec<Packet>> {
        let mut header = Writer::new();
        header.put((
            MAGICS[0],
            VERSION,
            MARKER,
            narrow::<u16>(self.frames.len(), "the frame count")?,
        ));
        let channel = lane.0.unwrap_or(LONE_CHANNEL);
        let subheader = Subheader { file: 1, channel, submode: Submode::STREAM_DATA, coding: 0 };
        let prefix = lane.0.map_or(Vec::new(), |channel| vec![channel, 0, 0, 0]);
        let packet = |bytes: Result<Vec<u8>>| match [prefix.clone(), bytes?].concat() {
            payload if payload.len() <= DATA_BYTES => Ok((subheader, payload)),
            _ => Err(Error::invalid_value("a frame does not fit in a sector")),
        };
        let frames = self.frames.iter().map(Frame::write);
        [Ok(header.finish())]
            .into_iter()
            .chain(frames)
            .chain([Ok(END.to_vec())])
            .map(packet)
            .collect()
    }

    /// The sound's sectors, and how many sectors pass while one plays.
    fn sound(&self, channel: u8) -> Result<(Vec<Packet>, usize)> {
        let Some(sound) = &self.sound else { return Ok((Vec::new(), SHARED_PERIOD)) };
        Ok((stream::encode_sound(sound, channel)?, Coding::of(sound)?.interleave()))
    }
}

fn to_raw<'a>(packets: impl Iterator<Item = Option<&'a Packet>>) -> Vec<u8> {
    stream::to_raw(&packets.map(|packet| packet.cloned().unwrap_or_default()).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use cartwheel_psx::sector::SectorSize;

    use super::*;

    fn sector(submode: u8, payload: &[u8]) -> Sector<'_> {
        Sector { subheader: Some(Subheader::from_bytes([1, 1, submode, 1])), payload }
    }

    #[test]
    fn the_opening_plays_one_sound_sector_in_eight() {
        // Its published shape: 7071 sectors, with the header in 0 and frames from 2 to 7056.
        let is_data = |at: usize| at == 0 || (2..7056).contains(&at) && at % 5 == 2 || at == 7056;
        let noise = [0x11; 2324];
        let sectors = (0..7057).map(|at| sector(if is_data(at) { 0x48 } else { 0x64 }, &noise));
        let sound = Lane(None).sound(sectors, 1412, &mut Warnings::new()).unwrap().unwrap();
        assert_eq!(sound.frames(), 882 * 2016);
    }

    #[test]
    fn a_channel_keeps_its_own_packets_and_a_bad_frame_costs_only_itself() {
        let packet = |channel: u8, start: &[u8]| {
            let mut payload = [&[channel, 0, 0, 0], start].concat();
            payload.resize(2048, 0);
            payload
        };
        let overrun = [&[2, 0][..], &[0xff; 2040]].concat();
        let packets = [
            packet(1, b"before its start"),
            packet(0, b""),
            packet(1, b"\x0d\xd0\xbe\xba\x03\0\xad\xde\x09\0\0\0"),
            packet(1, &[1]),
            packet(2, &[8]),
            packet(1, &[]),
            packet(1, &overrun),
            packet(1, &[3]),
            packet(1, &[0xdd; 4]),
            packet(1, &[4]),
        ];
        let mut warnings = Warnings::new();
        let frames = Lane(Some(1)).frames(packets.iter().map(|it| sector(0x48, it)), &mut warnings);
        assert_eq!(frames.unwrap().iter().map(|frame| frame.number).collect::<Vec<_>>(), [1, 3]);
        assert_eq!(warnings.as_slice()[1], "there are 2 of its 9 frames");
    }

    #[test]
    fn written_scenes_read_back_with_all_their_sound() {
        let scene = |count: u16, channels| Scene {
            frames: (1..=count).map(|number| Frame { number, ..Frame::default() }).collect(),
            sound: Some(Sound {
                rate: 37_800,
                channels,
                samples: vec![4096; 4032 * 5],
                repeat: None,
            }),
        };
        let scenes = [scene(3, 2), scene(5, 1)];
        let (alone, shared) =
            (scenes[1].write_alone().unwrap(), Scene::write_shared(&scenes).unwrap());
        for (channel, file, scene) in
            [(None, &alone, 1), (Some(0), &shared, 0), (Some(1), &shared, 1)]
        {
            let (sectors, mut warnings) = (SectorSize::Raw.sectors(file), Warnings::new());
            assert_eq!(
                Lane(channel).frames(sectors.clone(), &mut warnings).unwrap(),
                scenes[scene].frames
            );
            let sound = Lane(channel).sound(sectors, 0, &mut warnings).unwrap().unwrap();
            assert_eq!((sound.samples.len(), warnings.is_empty()), (4032 * 5, true));
        }
    }
}
