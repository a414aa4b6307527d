//! One pass over a data track, to learn from the sectors themselves what each holds.

use std::fmt::{self, Display};
use std::ops::Range;

use cartwheel_core::Result;
use cartwheel_psx::sector::{SYNC, SectorSize};
use cartwheel_psx::stream;
use cartwheel_psx::xa::looks_like_sound;
use rayon::prelude::*;

use super::track::Track;

const SECTORS_AT_ONCE: u32 = 128;

/// Some of a track's sectors, in order.
#[derive(Debug, Default)]
pub(super) struct Sectors(Vec<u32>);

impl Sectors {
    pub(super) fn within(&self, range: &Range<u32>) -> &[u32] {
        let from = |bound| self.0.partition_point(|&sector| sector < bound);
        &self.0[from(range.start)..from(range.end.max(range.start))]
    }
}

/// The sectors of each sort.
#[derive(Debug, Default)]
pub(super) struct Survey {
    pub(super) form2: Sectors,
    pub(super) real_time: Sectors,
    pub(super) sound: Sectors,
    pub(super) video: Sectors,
    /// The position after the last sector that is not CD audio.
    pub(super) data_end: u32,
}

impl Survey {
    pub(super) fn of(track: &Track, size: SectorSize) -> Result<Self> {
        let firsts = (0..track.sectors()).into_par_iter().step_by(SECTORS_AT_ONCE as usize);
        let parts = firsts.try_fold(Self::default, |mut survey, first| {
            let stored = track.stored(first..first.saturating_add(SECTORS_AT_ONCE));
            survey.add(first, &stored.read()?, size);
            Ok(survey)
        });
        parts.try_reduce(Self::default, |earlier, later| Ok(earlier.followed_by(later)))
    }

    fn add(&mut self, first: u32, bytes: &[u8], size: SectorSize) {
        let sectors = size.sectors(bytes).zip(bytes.chunks(size.bytes()));
        for (number, (sector, stored)) in (first..).zip(sectors) {
            if size == SectorSize::Raw && !stored.starts_with(&SYNC) {
                continue;
            }
            let submode = sector.subheader.unwrap_or_default().submode;
            let is_sound =
                sector.is_sound() || size == SectorSize::Data && was_sound(sector.payload);
            let is_video = submode.video() || stream::is_video(sector.payload);
            for (sectors, belongs) in [
                (&mut self.form2, submode.form2()),
                (&mut self.real_time, submode.real_time()),
                (&mut self.sound, is_sound),
                (&mut self.video, is_video && !is_sound),
            ] {
                sectors.0.extend(belongs.then_some(number));
            }
            self.data_end = number + 1;
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        self.form2.0.extend(later.form2.0);
        self.real_time.0.extend(later.real_time.0);
        self.sound.0.extend(later.sound.0);
        self.video.0.extend(later.video.0);
        Self { data_end: self.data_end.max(later.data_end), ..self }
    }

    pub(super) fn media(&self, range: &Range<u32>) -> Media {
        Media { sound: self.sound.within(range).len(), video: self.video.within(range).len() }
    }

    /// From the first sector of sound or video in `range` to the last.
    pub(super) fn media_span(&self, range: &Range<u32>) -> Option<Range<u32>> {
        let sectors = || self.sound.within(range).iter().chain(self.video.within(range));
        Some(*sectors().min()?..*sectors().max()? + 1)
    }
}

/// How many of a file's sectors look like sound, and like video.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Media {
    pub(crate) sound: usize,
    pub(crate) video: usize,
}

impl Display for Media {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sectors = |count| if count == 1 { "sector" } else { "sectors" };
        match *self {
            Self { sound, video: 0 } => write!(f, "{sound} {} of XA sound", sectors(sound)),
            Self { sound: 0, video } => write!(f, "{video} {} of video", sectors(video)),
            Self { sound, video } => write!(f, "{video} video and {sound} XA sound sectors"),
        }
    }
}

/// Whether a sector that has lost its subheader held sound. The flat colours of a picture can
/// repeat as its parameters do, but have few values.
fn was_sound(payload: &[u8]) -> bool {
    const FEWEST_VALUES: usize = 16;
    looks_like_sound(payload)
        && (0..=u8::MAX).filter(|value| payload.contains(value)).count() >= FEWEST_VALUES
}
