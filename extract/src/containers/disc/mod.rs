//! The members of a disc: the files of its data track, and its other tracks.

mod chd;
pub(crate) mod cue;
mod files;
mod survey;
pub(crate) mod track;

use cartwheel_core::{Error, Result};
use cartwheel_library::Format;
use cartwheel_psx::cue::TrackKind;
use cartwheel_psx::sector::SectorSize;

use self::files::DataTrack;
pub(crate) use self::survey::Media;
use self::track::{Track, file_system_sector_size};
use super::{Member, report_losses};
use crate::opener::Opener;
use crate::{Blob, Entry};

/// The format of an image that has a file system.
pub(crate) fn detect(image: &Blob) -> Result<Option<Format>> {
    let format = |size| if size == SectorSize::Data { Format::Iso } else { Format::RawDisc };
    Ok(file_system_sector_size(image)?.map(format))
}

pub(crate) fn members(disc: &mut Entry, opener: &Opener) -> Result<Vec<Member>> {
    let mut tracks = match disc.format {
        Format::Cue => cue::tracks(disc)?,
        Format::Chd => chd::tracks(disc, opener)?,
        _ => vec![Track::new(1, TrackKind::Data(SectorSize::Raw), 0, disc.content.clone())],
    };
    let has_file_system = settle_first_track(disc, &mut tracks)?;
    let surveyed = tracks.iter().filter_map(|track| match track.kind {
        TrackKind::Data(size) => Some(DataTrack::new(track, size)),
        TrackKind::Audio => None,
    });
    let mut data = surveyed.collect::<Result<Vec<_>>>()?;

    let mut members = Vec::new();
    if has_file_system {
        members = files::members(disc, &mut data, &tracks)?;
        disc.error = disc.error.take().or(tracks[0].loss.clone());
        disc.data_track = Some(tracks[0].bytes.clone());
    }
    for (position, data) in data.iter_mut().enumerate() {
        if data.holds_files() || position == 0 && has_file_system {
            members.extend(data.unlisted_streams(disc));
        } else {
            let mut member = track_member(data.track, "bin", Format::Unknown);
            member.entry.media = data.survey.media(&(0..u32::MAX));
            members.push(member);
        }
    }
    if let [only] = data.as_slice()
        && tracks.len() == 1
        && has_file_system
    {
        members.extend(undivided_audio(disc, only)?);
    }
    for track in tracks.iter().filter(|track| track.kind == TrackKind::Audio) {
        if !is_silent(&track.pregap)? {
            let name = format!("track{:02}_pregap.cdda", track.number);
            members.push(Member::new(&name, track.pregap.clone()).of_format(Format::Cdda));
        }
        members.push(track_member(track, "cdda", Format::Cdda));
    }
    report_losses(disc, &members);
    Ok(members)
}

/// Whether the first track has a file system, whose sectors count for more than a cue's word.
fn settle_first_track(disc: &mut Entry, tracks: &mut [Track]) -> Result<bool> {
    let Some(first) = tracks.first_mut().filter(|track| track.lba == 0) else { return Ok(false) };
    let Some(size) = file_system_sector_size(&first.bytes)? else { return Ok(false) };
    if disc.format == Format::Cue && first.kind != TrackKind::Data(size) {
        let bytes = size.bytes();
        disc.warnings
            .push(format!("track 1 has {bytes}-byte data sectors, whatever the sheet says"));
    }
    first.kind = TrackKind::Data(size);
    Ok(true)
}

fn track_member(track: &Track, extension: &str, format: Format) -> Member {
    let name = format!("track{:02}.{extension}", track.number);
    let mut member = Member::new(&name, track.bytes.clone()).of_format(format);
    let hole = track.holes.first().map(|hole| {
        let offset = hole.start as usize * track.kind.sector_bytes();
        Error::malformed(offset, "some of its sectors are damaged")
    });
    member.entry.set_loss(track.loss.clone().or(hole));
    member
}

/// The sound after the data of an image whose list of tracks was not given.
fn undivided_audio(disc: &mut Entry, data: &DataTrack) -> Result<Option<Member>> {
    let rest = data.track.stored(data.survey.data_end..data.track.sectors());
    if is_silent(&rest)? {
        return Ok(None);
    }
    disc.warnings.push("audio follows its data; a .cue that lists the tracks would divide it");
    Ok(Some(Member::new("tracks.cdda", rest).of_format(Format::Cdda)))
}

fn is_silent(samples: &Blob) -> Result<bool> {
    Ok(samples.is_empty() || crate::identify::is_zero_filled(samples)?)
}

/// Warns of the sound and video in each file whose format's converter would pass them over.
pub(crate) fn report_undecoded(entry: &mut Entry) {
    entry.children.iter_mut().for_each(report_undecoded);
    if entry.has_lost_sound {
        entry.warnings.push(format!("it {}", files::LOST_SOUND));
        entry.media.sound = 0;
    }
    let undecoded = match entry.format {
        Format::ReptarSpeech | Format::ReptarCinematic => Media { sound: 0, ..entry.media },
        // Their converter reports what it leaves out.
        Format::Xa | Format::Str => Media::default(),
        _ => entry.media,
    };
    if undecoded != Media::default() && entry.error.is_none() {
        entry
            .warnings
            .push(format!("it seems to hold {undecoded}, which Cartwheel did not decode"));
    }
}
