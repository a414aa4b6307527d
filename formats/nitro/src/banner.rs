//! A cartridge's banner: the icon and the titles that the console's menu shows.

use std::ops::Range;

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Picture, Reader, Result, Rgb555, Warnings, Writer};

use crate::g2d::{Depth, Tiles};
use crate::rom::crc16;

/// The language of each title, in order. Early banners lack the last two.
pub const LANGUAGES: [&str; 8] =
    ["japanese", "english", "french", "german", "italian", "spanish", "chinese", "korean"];

const ANIMATED: u16 = 0x103;
const SIDE: usize = 32;
const BITMAP_SIZE: usize = SIDE * SIDE / 2;
const TITLE_UNITS: usize = 128;
const ANIMATION_SLOTS: usize = 8;
const ANIMATION_STEPS: usize = 64;
/// Each version, with the bytes that the checksum which it added covers.
const VERSIONS: [(u16, Range<usize>); 4] =
    [(1, 0x20..0x840), (2, 0x20..0x940), (3, 0x20..0xA40), (ANIMATED, 0x1240..0x23C0)];

/// A cartridge's icon and titles.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Banner {
    /// The icon.
    pub icon: Icon,
    /// From six to eight titles, in the order of [`LANGUAGES`], each of up to three lines.
    pub titles: Vec<String>,
    /// What a DSi shows instead of the icon, if there are any frames.
    pub animation: Vec<IconFrame>,
    /// Whether the animation rests on its last frame.
    pub plays_once: bool,
}

/// A picture of 32×32.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Icon {
    /// Each pixel's colour, in rows from the top. 0 is clear.
    pub indices: Vec<u8>,
    /// The colours.
    pub palette: [Rgb555; 16],
}

/// A frame of an animated icon.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IconFrame {
    /// Its picture, with any flips applied.
    pub icon: Icon,
    /// Sixtieths of a second, from 1.
    pub duration: u8,
}

#[bitfield(u16)]
struct Step {
    duration: u8,
    #[bits(3)]
    bitmap: usize,
    #[bits(3)]
    palette: usize,
    flip_x: bool,
    flip_y: bool,
}

impl Icon {
    fn decode(bitmap: &[u8], palette: [Rgb555; 16]) -> Result<Self> {
        let tiles = Tiles { size: Some([4, 4]), ..Tiles::new(Depth::Four, bitmap.to_vec()) };
        let indices = tiles.draw(false, |_| 0)?.numbers().iter().map(|&it| it as u8).collect();
        Ok(Self { indices, palette })
    }

    fn bitmap(&self) -> Result<Vec<u8>> {
        if self.indices.len() != SIDE * SIDE {
            return Err(Error::invalid_value("an icon has 32×32 pixels"));
        }
        Ok(Tiles::from_indices(Depth::Four, SIDE, &self.indices)?.data)
    }

    /// The icon as a paletted picture.
    pub fn picture(&self) -> Result<Picture> {
        let mut colors = self.palette.map(Rgb555::to_rgba);
        colors[0][3] = 0;
        Picture::indexed(SIDE, SIDE, colors.to_vec(), self.indices.clone())
    }
}

impl Banner {
    /// Reads a banner of any version.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut file = Reader::new(bytes);
        let (version, checksums): (u16, [u16; 4]) = file.read("the banner's header")?;
        let mut level = VERSIONS.iter().position(|known| known.0 == version).ok_or_else(|| {
            Error::unsupported(
                0,
                format!("a banner's version is 1, 2, 3 or 0x103, not {version:#x}"),
            )
        })?;
        // Tools that predate the DSi keep only the first version's part, but leave the number.
        if level > 0 && bytes.len() == VERSIONS[0].1.end {
            warnings.push(format!("it claims version {version:#x}, but has the size of version 1"));
            level = 0;
        }
        for ((_, range), stored) in VERSIONS[..=level].iter().zip(checksums) {
            let covered = file.at(range.start, "the banner")?.bytes(range.len(), "the banner")?;
            if crc16(covered) != stored {
                warnings.push(format!("its checksum {stored:#06X} is wrong"));
            }
        }

        let mut body = file.at(VERSIONS[0].1.start, "the icon")?;
        let icon = Icon::decode(body.bytes(BITMAP_SIZE, "the icon")?, body.read("its palette")?)?;
        let titles: Vec<[u16; TITLE_UNITS]> = body.list(6 + level.min(2), "a title")?;
        let text = |units: &[u16; TITLE_UNITS]| {
            String::from_utf16_lossy(units.split(|&unit| unit == 0).next().unwrap_or_default())
        };
        let titles = titles.iter().map(text).collect();
        let mut banner = Self { icon, titles, animation: Vec::new(), plays_once: false };
        if VERSIONS[level].0 == ANIMATED {
            banner.read_animation(file.at(VERSIONS[level].1.start, "the animation")?)?;
        }
        Ok(banner)
    }

    fn read_animation(&mut self, mut data: Reader) -> Result<()> {
        let bitmaps = data.bytes(ANIMATION_SLOTS * BITMAP_SIZE, "the animation's pictures")?;
        let palettes: [_; ANIMATION_SLOTS] = data.read("the animation's palettes")?;
        for step in data.list(ANIMATION_STEPS, "a step")?.into_iter().map(Step::from_bits) {
            if step.duration() == 0 {
                self.plays_once = step.into_bits() != 0;
                break;
            }
            let bitmap = &bitmaps[step.bitmap() * BITMAP_SIZE..][..BITMAP_SIZE];
            let mut icon = Icon::decode(bitmap, palettes[step.palette()])?;
            if step.flip_y() {
                icon.indices.reverse();
            }
            if step.flip_x() != step.flip_y() {
                icon.indices.chunks_mut(SIDE).for_each(<[u8]>::reverse);
            }
            self.animation.push(IconFrame { icon, duration: step.duration() });
        }
        Ok(())
    }

    /// Writes the earliest version of banner that holds all of it.
    pub fn write(&self) -> Result<Vec<u8>> {
        let level = match self.titles.len() {
            6..=8 if !self.animation.is_empty() => 3,
            count @ 6..=8 => count - 6,
            _ => return Err(Error::invalid_value("a banner has from six to eight titles")),
        };
        let mut file = Writer::new();
        file.put(VERSIONS[level].0).align(VERSIONS[0].1.start, 0);
        file.bytes(&self.icon.bitmap()?).put(self.icon.palette);
        for title in &self.titles {
            let units: Vec<u16> = title.encode_utf16().collect();
            if units.len() >= TITLE_UNITS {
                return Err(Error::invalid_value(format!("{title:?} is over 127 characters long")));
            }
            file.put(&units).zeros(2 * (TITLE_UNITS - units.len()));
        }
        if !self.animation.is_empty() {
            file.align(VERSIONS[level].1.start, 0).bytes(&self.animation_bytes()?);
        }
        for (index, (_, range)) in VERSIONS[..=level].iter().enumerate() {
            let checksum = crc16(&file.as_slice()[range.clone()]);
            file.put_at(2 + 2 * index, checksum);
        }
        Ok(file.finish())
    }

    fn animation_bytes(&self) -> Result<Vec<u8>> {
        let (mut bitmaps, mut palettes, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for IconFrame { icon, duration } in &self.animation {
            let step = Step::new().with_duration((*duration).max(1));
            let step = step.with_bitmap(slot(&mut bitmaps, icon.bitmap()?)?);
            steps.push(step.with_palette(slot(&mut palettes, icon.palette)?).into_bits());
        }
        steps.extend(self.plays_once.then_some(Step::new().with_bitmap(1).into_bits()));
        if steps.len() > ANIMATION_STEPS {
            return Err(Error::invalid_value("an icon's animation has at most 64 steps"));
        }
        bitmaps.resize(ANIMATION_SLOTS, vec![0; BITMAP_SIZE]);
        palettes.resize(ANIMATION_SLOTS, Default::default());
        steps.resize(ANIMATION_STEPS, 0);
        let mut data = Writer::new();
        data.put(bitmaps).put(palettes).put(steps);
        Ok(data.finish())
    }
}

/// The slot that holds `value`, which is given one if it is new.
fn slot<T: PartialEq>(slots: &mut Vec<T>, value: T) -> Result<usize> {
    let slot = slots.iter().position(|known| *known == value).unwrap_or_else(|| {
        slots.push(value);
        slots.len() - 1
    });
    let error = || Error::invalid_value("an icon's animation has at most 8 pictures and palettes");
    (slot < ANIMATION_SLOTS).then_some(slot).ok_or_else(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dsi_banner_has_eight_titles_and_flipped_frames() {
        let mut file = Writer::new();
        file.put(0x103_u16).align(0x23C0, 0).put_at(0x940, 0xD55C_u16);
        file.put_at(0x1440, 0x05_u8).put_at(0x2280 + 10, 0x001F_u16);
        file.put_at(0x2340, [0x1103_u16, 0x5104, 0x9105, 0xD106, 0x0100]);
        let mut warnings = Warnings::new();
        let banner = Banner::read(file.as_slice(), &mut warnings).unwrap();
        assert!(warnings.as_slice()[0].contains("checksum"));
        assert_eq!((banner.titles[7].as_str(), banner.plays_once), ("한", true));
        assert_eq!(banner.animation.iter().map(|it| it.duration).collect::<Vec<_>>(), [3, 4, 5, 6]);
        for (frame, (x, y)) in banner.animation.iter().zip([(0, 0), (31, 0), (0, 31), (31, 31)]) {
            assert_eq!(frame.icon.picture().unwrap().pixel(x, y), [255, 0, 0, 255]);
        }

        let (written, mut warnings) = (banner.write().unwrap(), Warnings::new());
        assert_eq!(Banner::read(&written, &mut warnings), Ok(banner));
        assert!(warnings.is_empty());
        assert!(Banner::read(&written[..0x23BF], &mut warnings).is_err());
    }
}
