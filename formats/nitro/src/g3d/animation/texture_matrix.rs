//! NSBTA: the texture matrices of materials, which it finds by name.

use binrw::BinWrite;
use bitfield_struct::bitfield;
use cartwheel_core::{Fx16, Fx32, Reader, Result, Writer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::track::{Spacing, shortened};
use super::{Layout, Track, write_by_material};
use crate::g3d::budget::Budget;
use crate::g3d::{TextureMatrix, dictionary};

/// The keys of an NSBTA clip. They follow the convention of the model that plays them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextureMatrixClip {
    /// The materials that it drives.
    pub materials: Vec<TextureMatrixTracks>,
}

/// One material's texture matrix through a clip. It replaces the material's own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TextureMatrixTracks {
    /// The material's name.
    pub material: String,
    /// Across and down.
    pub scale: [Track<Fx32>; 2],
    /// The sine and the cosine.
    pub rotation: Track<[Fx16; 2]>,
    /// In texture widths and heights.
    pub translation: [Track<Fx32>; 2],
}

impl TextureMatrixTracks {
    /// Tracks that hold the identity.
    pub fn new(material: impl Into<String>) -> Self {
        let TextureMatrix { scale, rotation, translation } = TextureMatrix::IDENTITY;
        Self {
            material: material.into(),
            scale: scale.map(Track::Constant),
            rotation: Track::Constant(rotation),
            translation: translation.map(Track::Constant),
        }
    }

    /// The matrix at a frame.
    pub fn at(&self, frame: usize) -> TextureMatrix {
        TextureMatrix {
            scale: self.scale.each_ref().map(|track| track.at(frame)),
            rotation: self.rotation.at(frame),
            translation: self.translation.each_ref().map(|track| track.at(frame)),
        }
    }
}

#[bitfield(u32)]
struct Info {
    last_field: u16,
    #[bits(12)]
    __: u16,
    is_short: bool,
    is_constant: bool,
    #[bits(2)]
    step_bits: u8,
}

impl Layout for TextureMatrixClip {
    const TAGS: [&'static [u8; 4]; 3] = [b"BTA0", b"SRT0", b"M\0AT"];

    fn read(clip: Reader, frames: u16, budget: &mut Budget) -> Result<Self> {
        let materials = dictionary::read(&clip, 8, "material", |material, entry| {
            let mut source = Source { clip, entry, frames, budget };
            Ok(TextureMatrixTracks {
                material,
                scale: [source.number()?, source.number()?],
                rotation: source.rotation()?,
                translation: [source.number()?, source.number()?],
            })
        })?;
        Ok(Self { materials })
    }

    fn write(&self, out: &mut Writer, frames: u16) -> Result<()> {
        write_by_material::<_, 40>(out.zeros(2), &self.materials, |tracks, out| {
            let mut entry = Writer::new();
            tracks
                .scale
                .iter()
                .try_for_each(|track| write_number(track, &mut entry, out, frames))?;
            write(&tracks.rotation, false, &mut entry, out, frames)?;
            tracks
                .translation
                .iter()
                .try_for_each(|track| write_number(track, &mut entry, out, frames))?;
            Ok((&tracks.material, entry))
        })
    }
}

struct Source<'a, 'b> {
    clip: Reader<'a>,
    entry: Reader<'a>,
    frames: u16,
    budget: &'b mut Budget,
}

impl<'a> Source<'a, '_> {
    fn info(&mut self) -> Result<Info> {
        self.entry.u32("a track").map(Info::from_bits)
    }

    fn samples(&mut self, info: Info) -> Result<(Spacing, Reader<'a>)> {
        let spacing = Spacing::new(info.step_bits(), info.last_field(), self.frames);
        Ok((spacing, self.clip.at(self.entry.size32("a track")?, "a track's samples")?))
    }

    fn number(&mut self) -> Result<Track<Fx32>> {
        let info = self.info()?;
        if info.is_constant() {
            return self.entry.read("a constant").map(Track::Constant);
        }
        let (spacing, samples) = self.samples(info)?;
        if info.is_short() {
            spacing.read::<Fx16, _>(samples, self.budget, Fx32::from)
        } else {
            spacing.read::<Fx32, _>(samples, self.budget, Fx32::from)
        }
    }

    fn rotation(&mut self) -> Result<Track<[Fx16; 2]>> {
        let info = self.info()?;
        if info.is_constant() {
            return self.entry.read("a constant").map(Track::Constant);
        }
        let (spacing, samples) = self.samples(info)?;
        spacing.read(samples, self.budget, |pair: [Fx16; 2]| pair)
    }
}

fn write_number(
    track: &Track<Fx32>,
    entry: &mut Writer,
    out: &mut Writer,
    frames: u16,
) -> Result<()> {
    match (track, track.try_map(|&value| shortened(value))) {
        (Track::Sampled { .. }, Ok(short)) => write(&short, true, entry, out, frames),
        // A constant has 32 bits, whatever its flag says.
        (_, short) => write(track, short.is_ok(), entry, out, frames),
    }
}

fn write<T>(
    track: &Track<T>,
    is_short: bool,
    entry: &mut Writer,
    out: &mut Writer,
    frames: u16,
) -> Result<()>
where
    T: for<'a> BinWrite<Args<'a> = ()>,
{
    let info = Info::new().with_is_short(is_short);
    match track.write_samples(out, frames)? {
        Some(written) => {
            let info = info.with_last_field(written.last_field);
            entry.put([info.with_step_bits(written.step_bits).0, written.offset])
        }
        None => {
            // Nintendo's converter leaves a copy among the samples.
            out.put(&track.values()[0]);
            let info = info.with_last_field(frames).with_is_constant(true);
            entry.put(info.0).put(&track.values()[0])
        }
    };
    Ok(())
}
