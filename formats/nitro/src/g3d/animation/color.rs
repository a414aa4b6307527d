//! NSBMA: the colours and alpha of materials, which it finds by name.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Reader, Result, Rgb555, Writer, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::track::Info;
use super::{Layout, Track, write_by_material};
use crate::g3d::budget::Budget;
use crate::g3d::dictionary;

/// The keys of an NSBMA clip.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColorClip {
    /// The materials that it drives.
    pub materials: Vec<ColorTracks>,
}

/// One material's colours through a clip. They replace the material's own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColorTracks {
    /// The material's name.
    pub material: String,
    /// Its colour under a light.
    pub diffuse: Track<Rgb555>,
    /// Its colour facing away from a light.
    pub ambient: Track<Rgb555>,
    /// The colour of its highlights.
    pub specular: Track<Rgb555>,
    /// Its colour with no light.
    pub emission: Track<Rgb555>,
    /// From 0, which hides it, to 31.
    pub alpha: Track<u8>,
}

impl Layout for ColorClip {
    const TAGS: [&'static [u8; 4]; 3] = [b"BMA0", b"MAT0", b"M\0AM"];

    fn read(clip: Reader, frames: u16, budget: &mut Budget) -> Result<Self> {
        let materials = dictionary::read(&clip, 8, "material", |material, mut entry| {
            let [diffuse, ambient, specular, emission, alpha] = entry.read("its tracks")?;
            let mut color = |info| read(info, clip, frames, budget, Rgb555::from_bits);
            Ok(ColorTracks {
                material,
                diffuse: color(diffuse)?,
                ambient: color(ambient)?,
                specular: color(specular)?,
                emission: color(emission)?,
                alpha: read(alpha, clip, frames, budget, |alpha: u8| alpha & 31)?,
            })
        })?;
        Ok(Self { materials })
    }

    fn write(&self, out: &mut Writer, frames: u16) -> Result<()> {
        write_by_material::<_, 20>(out.zeros(2), &self.materials, |tracks, out| {
            let mut entry = Writer::new();
            for track in [&tracks.diffuse, &tracks.ambient, &tracks.specular, &tracks.emission] {
                entry.put(write(track, out, frames, Rgb555::into_bits)?);
            }
            entry.put(write(&tracks.alpha, out, frames, u16::from)?);
            Ok((&tracks.material, entry))
        })
    }
}

/// Reads the track of an info word, whose samples are stored as `S`.
fn read<S: for<'a> BinRead<Args<'a> = ()>, T>(
    word: u32,
    clip: Reader,
    frames: u16,
    budget: &mut Budget,
    widen: fn(S) -> T,
) -> Result<Track<T>> {
    let info = Info::from_bits(word);
    if info.is_short() {
        return Reader::new(&word.to_le_bytes()).read("a constant").map(widen).map(Track::Constant);
    }
    info.spacing(frames).read(clip.at(info.value().into(), "a track's samples")?, budget, widen)
}

/// Appends a track's samples, and returns its info word.
fn write<T>(track: &Track<T>, out: &mut Writer, frames: u16, bits: fn(T) -> u16) -> Result<u32>
where
    T: Copy + for<'a> BinWrite<Args<'a> = ()>,
{
    let info = match track.write_samples(out, frames)? {
        Some(written) => {
            Info::of(written)?.with_value(narrow(written.offset as usize, "a track's offset")?)
        }
        None => Info::new().with_is_short(true).with_value(bits(track.values()[0])),
    };
    Ok(info.into_bits())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_words_give_constants_and_samples() {
        let infos: [u32; 5] = [0x2000_001F, 0x2000_03E0, 0x2000_7C00, 3 << 16 | 64, 0x4002_0046];
        let mut entry = Writer::new();
        let entry: [u8; 20] = entry.put(infos).as_slice().try_into().unwrap();
        let mut clip = Writer::new();
        dictionary::write(clip.zeros(8), &[("m", entry)]).unwrap();
        clip.put([1_u16, 2, 3]).put([31_u8, 0]);
        let keys = ColorClip::read(Reader::new(clip.as_slice()), 3, &mut Budget::new("")).unwrap();

        let tracks = &keys.materials[0];
        assert_eq!(tracks.diffuse, Track::Constant(Rgb555::new(31, 0, 0)));
        assert_eq!(tracks.specular, Track::Constant(Rgb555::new(0, 0, 31)));
        assert_eq!(tracks.emission.at(2), Rgb555::new(3, 0, 0));
        assert_eq!([0, 1, 2].map(|frame| tracks.alpha.at(frame)), [31, 15, 0]);
    }
}
