//! `sound.json`. A bank's samples have no rate of their own, so each effect gets a WAV at its note.

use std::collections::BTreeMap;

use cartwheel_core::{Result, limits};
use cartwheel_export::wav;
use cartwheel_library::Format;
use cartwheel_library::reptar_data::{
    EffectBank, EffectEntry, LoopingSound, SetEntry, SoundDocument,
};
use cartwheel_psx::spu;
use cartwheel_psx::vab::{Bank, Vh};
use cartwheel_reptar::slots::DATABASES;
use cartwheel_reptar::tables::{Effects, Note, SongSet};

use super::tables::Tables;
use super::{ReptarDisc, converted, placements};
use crate::catalog::File;

/// An object of this template loops one of the level's first three sounds.
const HUMMING_TEMPLATE: (u32, usize) = (1178, 3);
/// The sound chip plays nothing faster.
const HIGHEST_RATE: f64 = 4.0 * spu::RATE as f64;

pub(super) fn index(tables: &mut Tables) -> Result<SoundDocument> {
    let disc = tables.disc;
    let Effects(effects) = Effects::read(&disc.executable)?;
    let (mut sets, mut banks) = (Vec::new(), BTreeMap::new());
    let mut samples_written = 0;
    for database in [None].into_iter().chain((0..DATABASES).map(Some)) {
        let owner = database.map_or("the menu".to_owned(), |number| format!("database {number}"));
        let set = tables.survive(&owner, SongSet::read(&disc.executable, database)).flatten();
        let Some(set) = set else { continue };
        let bank =
            banks.entry(set.effects_slot).or_insert_with(|| Player::new(disc, set.effects_slot));
        let notes =
            database.map(|it| Note::read_looping(&disc.executable, it, loops_placed(disc, it)));
        let notes = notes.and_then(|notes| tables.survive(&owner, notes)).unwrap_or_default();
        let mut looping = Vec::new();
        for (index, note) in notes.into_iter().enumerate() {
            let name = format!("loop_{:02}_{index}", database.unwrap_or(0));
            let output = bank.as_mut().map(|it| it.play(note, &name, tables, &mut samples_written));
            looping.push(LoopingSound { note, output: output.transpose()?.flatten() });
        }
        let document = |file: Option<&File>| file.map(|file| tables.link(file, ".json"));
        sets.push(SetEntry {
            database,
            set,
            music_bank: document(header(disc, set.music_slot)),
            effects_bank: document(header(disc, set.effects_slot)),
            songs: document(converted(disc.slot(set.songs_slot.cast_unsigned()), Format::Sep)),
            looping,
        });
    }

    let mut effect_banks = Vec::new();
    for (slot, mut bank) in banks.into_iter().filter_map(|(slot, bank)| Some((slot, bank?))) {
        let mut found = Vec::new();
        for (effect, &note) in (0..).zip(&effects).filter(|(_, note)| **note != Note::default()) {
            let name = format!("effect_{effect:03}");
            let output = bank.play(note, &name, tables, &mut samples_written)?;
            found.extend(output.map(|output| EffectEntry { effect, output }));
        }
        effect_banks.push(EffectBank { slot, effects: found });
    }
    Ok(SoundDocument { sets, effects, effect_banks })
}

/// How far into its list of looping sounds a database's placements reach.
fn loops_placed(disc: &ReptarDisc, database: u8) -> usize {
    let level = placements(disc, database).unwrap_or_default();
    let (template, count) = HUMMING_TEMPLATE;
    let hums = level.objects.iter().any(|object| object.template == template).then_some(count);
    level.sounds.iter().map(|placed| usize::from(placed.sound) + 1).chain(hums).max().unwrap_or(0)
}

pub(super) fn header<'a>(disc: &ReptarDisc<'a>, body_slot: i16) -> Option<&'a File<'a>> {
    converted(disc.slot(u16::try_from(body_slot).ok()? + 1), Format::Vh)
}

/// A bank of effects, with the WAV files that it has been given so far.
struct Player<'a> {
    folder: String,
    header: Vh,
    body: &'a File<'a>,
    /// Each file's link, by its sample and rate.
    written: BTreeMap<(u16, u32), String>,
}

impl<'a> Player<'a> {
    /// The bank's own conversion reports what is wrong with it.
    fn new(disc: &ReptarDisc<'a>, slot: i16) -> Option<Self> {
        let (header, body) =
            (header(disc, slot)?.parse(Vh::read).ok()?, disc.slot(slot.cast_unsigned())?);
        let folder = format!("effects/{slot}_{}", cartwheel_extract::safe_name(&body.stem));
        Some(Self { folder, header, body, written: BTreeMap::new() })
    }

    /// The link to the WAV of a note, unless the bank lacks its tone.
    fn play(
        &mut self,
        note: Note,
        name: &str,
        tables: &mut Tables,
        total: &mut usize,
    ) -> Result<Option<String>> {
        let Some((sample, rate)) = voice(&self.header.bank, note) else { return Ok(None) };
        if let Some(link) = self.written.get(&(sample, rate)) {
            return Ok(Some(link.clone()));
        }
        let body = self.body.bytes().unwrap_or_default();
        let samples = self.header.samples(&body, 0).unwrap_or_default();
        let blocks = usize::from(sample).checked_sub(1).and_then(|position| samples.get(position));
        let sound = blocks.and_then(|blocks| spu::decode(blocks, rate).ok());
        let Some(sound) = sound.filter(|sound| sound.frames() > 0) else { return Ok(None) };
        *total += sound.samples.len();
        limits::check(*total, limits::SAMPLES, "samples of effects")?;
        let link = tables.write(&format!("{}/{name}.wav", self.folder), wav::encode(&sound)?)?;
        self.written.insert((sample, rate), link.clone());
        Ok(Some(link))
    }
}

/// The sample that plays a note, and its rate.
fn voice(bank: &Bank, note: Note) -> Option<(u16, u32)> {
    let program = bank.programs.iter().find(|program| i16::from(program.number) == note.program)?;
    let tone = program.tones.get(usize::try_from(note.tone).ok()?)?;
    let rate = tone.rate_at(note.note.try_into().ok()?).clamp(1.0, HIGHEST_RATE);
    Some((tone.sample, rate.round() as u32))
}
