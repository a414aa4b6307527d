//! The bank through which the game plays a file's songs.

use cartwheel_core::Sound;
use cartwheel_library::PairingRule;
use cartwheel_psx::spu;
use cartwheel_psx::vab::{Bank, Vh};
use cartwheel_reptar::slots::DATABASES;
use cartwheel_reptar::tables::SongSet;

use super::ReptarDiscs;
use super::sound::header;
use crate::catalog::File;
use crate::output::Output;

/// The music bank of the first set that names `file`, with its samples. The bank's own conversion
/// reports what is wrong with it.
pub(crate) fn music_bank(
    discs: &ReptarDiscs,
    file: &File,
    output: &mut Output,
) -> Option<(Bank, Vec<Sound>)> {
    let disc = discs.of(file).ok()?;
    let owners = [None].into_iter().chain((0..DATABASES).map(Some));
    let mut sets = owners.filter_map(|owner| SongSet::read(&disc.executable, owner).ok()?);
    let set = sets
        .find(|set| disc.slot(set.songs_slot.cast_unsigned()).is_some_and(|it| it.id == file.id))?;
    let (head, body) = (header(disc, set.music_slot)?, disc.slot(set.music_slot.cast_unsigned())?);
    let (read, bytes) = (head.parse(Vh::read).ok()?, body.bytes().ok()?);
    let samples =
        read.samples(&bytes, 0).ok()?.into_iter().map(|it| spu::decode(it, spu::RATE).ok());
    let samples = samples.collect::<Option<_>>()?;
    output.pair("bank", head, PairingRule::GameLayout);
    Some((read.bank, samples))
}
