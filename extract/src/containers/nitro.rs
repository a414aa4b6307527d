//! The members of NARC and SDAT archives.

use cartwheel_core::Result;
use cartwheel_nitro::narc;
use cartwheel_nitro::sound::Sdat;

use super::{Member, report_losses};
use crate::Entry;

pub(crate) fn narc_members(archive: &mut Entry) -> Result<Vec<Member>> {
    let table = narc::read(&archive.content.read()?, &mut archive.warnings)?;
    let files = table.files.into_iter().enumerate();
    let members: Vec<Member> = files
        .map(|(id, file)| match file.path {
            Some(path) => Member::within(&archive.content, &path, file.range),
            None => Member::within(&archive.content, &format!("{id:04}"), file.range).nameless(),
        })
        .collect();
    archive.error = archive.error.take().or(table.damage);
    report_losses(archive, &members);
    Ok(members)
}

pub(crate) fn sdat_members(archive: &mut Entry) -> Result<Vec<Member>> {
    let sdat = Sdat::read(&archive.content.read()?, &mut archive.warnings)?;
    archive.error = archive.error.take().or(sdat.damage);
    let members = sdat.members.into_iter().map(|file| {
        let range = file.range.start as u64..file.range.end as u64;
        let mut member = Member::within(&archive.content, &file.path, range);
        member.entry.set_loss(file.cut);
        member
    });
    Ok(members.collect())
}
