//! Spoken lines: a WAV for each in the `.ISF` file's folder, and a document for each table.

use std::collections::BTreeSet;

use cartwheel_core::{Result, limits};
use cartwheel_export::wav;
use cartwheel_library::reptar_data::{LineEntry, SpeechDocument};
use cartwheel_library::{Format, PairingRule};
use cartwheel_psx::sector::{RAW_BYTES, SectorSize};
use cartwheel_reptar::slots::{self, Role};
use cartwheel_reptar::speech::{Line, SpeechTable};

use super::{ReptarDisc, converted, has_whole_sectors, missing};
use crate::Options;
use crate::catalog::File;
use crate::output::Output;

pub(crate) fn speech(
    disc: &ReptarDisc,
    options: &Options,
    file: &File,
    output: &mut Output,
) -> Result<()> {
    if !has_whole_sectors(&file.entry.content.read_at(0, RAW_BYTES)?) {
        return Err(missing("its sound is only on the raw image (.bin and .cue, or a CHD)"));
    }
    let lines = recorded_lines(disc, file, &file.bytes()?);
    if lines.is_empty() {
        output.warnings.push("no speech table divides it into lines, so its channels are whole");
        return crate::psx::stream(options, file, output);
    }
    write_lines(lines, file, output)?;
    for (table, _) in pairs(disc).into_iter().filter(|pair| pair.1.id == file.id) {
        output.pair("lines", table, PairingRule::GameLayout);
    }
    Ok(())
}

fn write_lines(lines: Vec<(Line, String)>, file: &File, output: &mut Output) -> Result<()> {
    let stream = file.bytes()?;
    let (mut heard, mut samples) = (BTreeSet::new(), 0);
    for (line, path) in lines {
        if let Some(sound) = line.decode(&stream, &mut output.warnings)? {
            // Lines may overlap, so the file's length does not bound them.
            samples += sound.samples.len();
            limits::check(samples, limits::SAMPLES, "samples of speech")?;
            heard.extend(line.own_sectors(&stream));
            let sound = output.hold(wav::encode(&sound)?)?;
            output.write_at(path, sound);
        }
    }
    let left =
        SectorSize::Raw.sectors(&stream).filter(|sector| sector.is_sound()).count() - heard.len();
    if left > 0 {
        output
            .warnings
            .push(format!("{left} of its sound sectors are in no line, and were not decoded"));
    }
    Ok(())
}

pub(crate) fn speech_table(disc: &ReptarDisc, file: &File, output: &mut Output) -> Result<()> {
    let table = SpeechTable::read(&file.bytes()?, &mut output.warnings)?;
    let recorded = match pairs(disc).into_iter().find(|pair| pair.0.id == file.id) {
        Some((_, sound)) => recorded_lines(disc, sound, &sound.bytes()?),
        None => Vec::new(),
    };
    let entry = |line: Line| {
        let path = recorded.iter().find(|(other, _)| *other == line).map(|(_, path)| path);
        LineEntry { line, output: path.map(|path| output.link(path)) }
    };
    let lines: Vec<LineEntry> = table.lines.into_iter().map(entry).collect();
    let silent = lines.iter().filter(|line| line.output.is_none()).count();
    if silent > 0 {
        output.warnings.push(format!("the sound of {silent} of its lines is not on the disc"));
    }
    output.write_json(&SpeechDocument { lines });
    Ok(())
}

/// Each table with its `.ISF` file: as the slots pair them, or else as their paths do.
fn pairs<'a>(disc: &ReptarDisc<'a>) -> Vec<(&'a File<'a>, &'a File<'a>)> {
    let mut pairs: Vec<(&File, &File)> = Vec::new();
    for find in [ReptarDisc::slot, ReptarDisc::meant_for] {
        for database in 0..slots::DATABASES {
            let file =
                |role, format| converted(find(disc, slots::of_database(database, role)?), format);
            let table = file(Role::SpeechTable, Format::ReptarSpeechTable);
            let is_new = |table: &&File| pairs.iter().all(|pair| pair.0.id != table.id);
            pairs.extend(table.filter(is_new).zip(file(Role::Speech, Format::ReptarSpeech)));
        }
    }
    pairs
}

/// The lines that have sound in an `.ISF` file, each with the path of its WAV.
fn recorded_lines(disc: &ReptarDisc, sound: &File, stream: &[u8]) -> Vec<(Line, String)> {
    /// A line's number has twelve bits, and a table has each once.
    const MOST_LINES: usize = 1 << 12;
    let tables = pairs(disc).into_iter().filter(|pair| pair.1.id == sound.id);
    let lines =
        tables.flat_map(|(table, _)| table.parse(SpeechTable::read).unwrap_or_default().lines);
    let mut recorded: Vec<(Line, String)> = Vec::new();
    for line in lines.take(MOST_LINES).filter(|_| has_whole_sectors(stream)) {
        let namesakes = || recorded.iter().filter(|(other, _)| other.number == line.number);
        if namesakes().all(|(other, _)| *other != line) && !line.own_sectors(stream).is_empty() {
            let mark = match namesakes().count() {
                0 => String::new(),
                earlier => format!("~{}", earlier + 1),
            };
            recorded.push((line, format!("{}/line_{:04}{mark}.wav", sound.path, line.number)));
        }
    }
    recorded
}
