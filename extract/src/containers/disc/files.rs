//! The files of a data track's file system, and the streams that lie between them.

use std::ops::Range;

use cartwheel_core::{Error, ErrorKind, Result};
use cartwheel_psx::cue::TrackKind;
use cartwheel_psx::iso9660::{File, Volume};
use cartwheel_psx::sector::{DATA_BYTES, SectorSize, mode2_header};

use super::survey::Survey;
use super::track::Track;
use crate::containers::Member;
use crate::{Blob, Entry};

pub(super) const LOST_SOUND: &str = "has lost its XA sound, which does not fit into 2048-byte sectors; \
    convert the raw image (.bin and .cue, or a CHD made from them) instead";

/// A data track with what its sectors hold.
pub(super) struct DataTrack<'a> {
    pub(super) track: &'a Track,
    pub(super) survey: Survey,
    /// The sectors that files have claimed, counted from the track's start.
    listed: Vec<Range<u32>>,
}

impl<'a> DataTrack<'a> {
    pub(super) fn new(track: &'a Track, size: SectorSize) -> Result<Self> {
        Ok(Self { track, survey: Survey::of(track, size)?, listed: Vec::new() })
    }

    pub(super) fn holds_files(&self) -> bool {
        !self.listed.is_empty()
    }

    fn has_subheaders(&self) -> bool {
        self.track.kind != TrackKind::Data(SectorSize::Data)
    }

    /// Whether it starts at or before `lba`. After a cut, later tracks only seem to.
    fn reaches(&self, lba: u32) -> bool {
        let header = mode2_header(self.track.lba);
        let address = &header[..header.len() - 1];
        let is_in_place =
            || self.track.bytes.read_at(0, address.len()).is_ok_and(|b| *b == *address);
        self.track.lba <= lba && is_in_place()
    }

    fn member(&mut self, file: &File) -> Member {
        let start = file.lba - self.track.lba;
        let sectors = start..start.saturating_add(file.sectors());
        let is_marked = file.attributes.form2() || file.attributes.interleaved();
        let is_stream = !self.survey.form2.within(&sectors).is_empty()
            || is_marked
                && (!self.survey.real_time.within(&sectors).is_empty()
                    || (file.size as usize).is_multiple_of(DATA_BYTES));
        let content = if is_stream && self.has_subheaders() {
            self.track.whole(sectors.clone())
        } else {
            self.track.payloads(sectors.clone()).slice(0..file.size.into())
        };
        let mut member = self.member_of(&file.path, content, &sectors);
        member.entry.has_lost_sound =
            !self.has_subheaders() && (is_marked || member.entry.media.sound > 0);
        self.listed.push(sectors);
        member
    }

    fn member_of(&self, path: &str, content: Blob, sectors: &Range<u32>) -> Member {
        let (lba, survived) = (self.track.lba.saturating_add(sectors.start), content.len());
        let mut member = Member::new(path, content);
        member.entry.first_sector = Some(lba);
        member.entry.media = self.survey.media(sectors);
        let present = self.track.sectors().saturating_sub(sectors.start) as usize;
        let fault = if present < sectors.len() {
            let wanted = sectors.len();
            Some(format!(
                "it is cut: the image has {present} of its {wanted} sectors from {lba} on"
            ))
        } else {
            self.track.has_hole_in(sectors).then(|| "some of its sectors are damaged".to_owned())
        };
        member
            .entry
            .set_loss(fault.map(|text| Error::new(ErrorKind::Malformed, text).at(survived)));
        member
    }

    /// Games read some streams by sector number alone. Each gap between files gives at most one.
    pub(super) fn unlisted_streams(&mut self, disc: &mut Entry) -> Vec<Member> {
        self.listed.sort_by_key(|range| range.start);
        let (mut members, mut free) = (Vec::new(), 0);
        let listed = self.listed.iter().filter(|range| !range.is_empty()).cloned();
        for range in listed.chain(std::iter::once(u32::MAX..u32::MAX)) {
            if let Some(span) = self.survey.media_span(&(free..range.start)) {
                let (lba, media) =
                    (self.track.lba.saturating_add(span.start), self.survey.media(&span));
                let path = format!("_unlisted/{lba:06}");
                disc.warnings
                    .push(format!("no file holds {media} from sector {lba} on; see _unlisted"));
                members
                    .push(self.member_of(&path, self.track.whole(span.clone()), &span).nameless());
            }
            free = free.max(range.end);
        }
        members
    }
}

/// The files that the first of `data` lists. `tracks` has the audio tracks too.
pub(super) fn members(
    disc: &mut Entry,
    data: &mut [DataTrack],
    tracks: &[Track],
) -> Result<Vec<Member>> {
    let first = data[0].track;
    let payload = |lba: u32| {
        let sector = lba..lba.saturating_add(1);
        if lba >= first.sectors() || first.has_hole_in(&sector) {
            let message = format!("sector {lba} is cut off or damaged, so files may be missing");
            return Err(Error::new(ErrorKind::Malformed, message));
        }
        Ok(first.payloads(sector).read()?.into_owned())
    };
    let volume = Volume::read(payload, &mut disc.warnings)?;
    let mut damage = volume.damage.into_iter();
    disc.error = disc.error.take().or(damage.next());
    disc.warnings.extend(damage);

    let member = |file: &File| {
        if file.attributes.cd_audio() && file.lba >= data[0].survey.data_end {
            return audio_link(file, tracks);
        }
        let holder = (1..data.len()).rfind(|&later| data[later].reaches(file.lba)).unwrap_or(0);
        data[holder].member(file)
    };
    let members: Vec<Member> = volume.files.iter().map(member).collect();

    if members.iter().any(|member| member.entry.has_lost_sound) {
        disc.warnings.push(format!("this image {LOST_SOUND}"));
    }
    let end =
        tracks.iter().map(|track| track.lba.saturating_add(track.sectors())).max().unwrap_or(0);
    if end < volume.sectors && members.iter().all(|member| member.entry.error.is_none()) {
        let message =
            format!("its file system counts {} sectors, but the image has {end}", volume.sectors);
        // Rips differ in the closing gap, but none ends inside a sector.
        if first.bytes.len().is_multiple_of(first.kind.sector_bytes() as u64) {
            disc.warnings.push(message);
        } else {
            let cut = Error::new(ErrorKind::Malformed, format!("it is cut: {message}"));
            disc.error.get_or_insert(cut.at(first.bytes.len()));
        }
    }
    Ok(members)
}

/// A directory entry that only points to an audio track, which is listed by itself.
fn audio_link(file: &File, tracks: &[Track]) -> Member {
    let mut member = Member::new(&file.path, Blob::default());
    let ends_later = |track: &&Track| file.lba < track.lba.saturating_add(track.sectors());
    let track = tracks.iter().filter(|track| track.kind == TrackKind::Audio).find(ends_later);
    member.entry.warnings.push(match track {
        Some(track) => format!("it stands for audio track {}", track.number),
        None => "it stands for an audio track that this image lacks; give the .cue".to_owned(),
    });
    member
}
