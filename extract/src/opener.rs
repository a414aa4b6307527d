//! Opens one input file and everything inside it, within limits.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use cartwheel_core::{Error, Result, limits};
use cartwheel_library::Format;
use rayon::prelude::*;

use crate::containers::disc::cue;
use crate::containers::{self, Member};
use crate::identify::identify;
use crate::spool::Spool;
use crate::{Blob, Entry, detect, scan, tree};

/// What is shared by all the work on one input file.
pub(crate) struct Opener<'a> {
    pub(crate) spool: &'a Spool,
    byte_limit: u64,
    bytes: AtomicU64,
    members: AtomicU64,
}

/// Opens an input file.
pub(crate) fn open_file(entry: &mut Entry, spool: &Spool) {
    let files = entry.track_files.iter().flatten().chain([&entry.stored]);
    let len: u64 = files.map(Blob::len).sum();
    let byte_limit = limits::UNPACKED_BYTES + len.saturating_mul(limits::UNPACKED_RATIO);
    let opener = Opener { spool, byte_limit, bytes: 0.into(), members: 0.into() };
    opener.open(entry, None, 0);
    // Which member met the limit depends on timing, but that one did does not. So all are refused.
    if let Err(error) = opener.charge(0) {
        entry.children.clear();
        entry.error = Some(error);
    }
}

impl Opener<'_> {
    /// Counts bytes that were or will be produced, and fails once a limit has been passed.
    pub(crate) fn charge(&self, bytes: u64) -> Result<()> {
        let bytes = bytes.min(self.byte_limit + 1);
        let is_too_large = self.bytes.fetch_add(bytes, Relaxed) + bytes > self.byte_limit;
        if is_too_large || self.members.load(Relaxed) > limits::MEMBERS {
            let (bytes, members) = (self.byte_limit, limits::MEMBERS);
            let message =
                format!("the input unpacks to more than {bytes} bytes or {members} files");
            return Err(Error::over_limit(message));
        }
        Ok(())
    }

    fn open(&self, entry: &mut Entry, container: Option<&Entry>, depth: usize) {
        let opened = self.charge(0).and_then(|()| {
            identify(entry, self)?;
            if container.is_some_and(|container| is_its_container_again(entry, container)) {
                return Err(Error::malformed(
                    0,
                    "it starts where its container does, and so holds itself",
                ));
            }
            self.open_members(entry, depth)
        });
        if let Err(error) = opened {
            entry.error.get_or_insert(error);
        }
    }

    fn open_members(&self, entry: &mut Entry, depth: usize) -> Result<()> {
        let mut members = match entry.format {
            Format::Zip => containers::zip::members(entry, self)?,
            Format::SevenZip => containers::seven_zip::members(entry, self)?,
            Format::Nds => containers::rom::members(entry, self)?,
            Format::Narc => containers::nitro::narc_members(entry)?,
            Format::Sdat => containers::nitro::sdat_members(entry)?,
            format if format.is_disc() => containers::disc::members(entry, self)?,
            _ => scan::members(entry, self)?,
        };
        if members.is_empty() {
            return Ok(());
        }
        limits::check(depth + 1, limits::NESTING, "containers inside one another")?;
        self.members.fetch_add(members.len() as u64, Relaxed);
        // A zip's or a 7z's members were counted before they were unpacked.
        let is_counted = matches!(entry.format, Format::Zip | Format::SevenZip);
        let sizes = members.iter().map(|member| member.entry.content.len());
        self.charge(if is_counted { 0 } else { sizes.sum() })?;
        if is_counted {
            cue::bind_all(members.iter_mut().map(|m| (m.path(), &mut m.entry)).collect());
            members.retain(|member| !member.entry.is_track_file);
        }

        let open = |mut member: Member| {
            if matches!(member.entry.format, Format::Unknown | Format::Cue) && !member.is_lost() {
                self.open(&mut member.entry, Some(entry), depth + 1);
            } else if member.entry.format == Format::Blz {
                self.open_members(&mut member.entry, depth + 1)
                    .unwrap_or_else(|error| member.entry.error = Some(error));
            }
            if member.is_nameless {
                member.entry.name += &format!(".{}", detect::extension(member.entry.format));
            }
            member
        };
        entry.children = tree::assemble(members.into_par_iter().map(open).collect());
        Ok(())
    }
}

/// One zeroed offset gives a member its container's own table, which would list it without end.
fn is_its_container_again(member: &Entry, container: &Entry) -> bool {
    if member.format.is_disc() {
        return member.first_sector == Some(0);
    }
    let has_a_table = matches!(member.format, Format::Nds | Format::Sdat);
    has_a_table && member.format == container.format && member.content.starts_at(&container.content)
}
