//! Sound archives, samples, banks and sequences.

mod song;

use std::collections::HashMap;

use cartwheel_core::{Result, Warnings};
use cartwheel_export::{midi, wav};
use cartwheel_library::sound::{
    ArchivedSequenceEntry, SequenceArchiveDocument, SoundArchiveDocument, SoundFile,
    WaveArchiveDocument, WaveEntry,
};
use cartwheel_library::{Format, Pairing, PairingRule};
use cartwheel_nitro::sound::{
    Bank, Member, Sdat, SequenceArchive, Wave, perform_sequence, read_stream, read_wave_archive,
};

use crate::catalog::{Catalog, File, join};
use crate::output::Output;

pub(crate) fn archive(catalog: &Catalog, file: &File, output: &mut Output) -> Result<()> {
    // Opening it as a container has already reported its oddities.
    let sdat = Sdat::read(&file.bytes()?, &mut Warnings::new())?;
    sdat.damage.map_or(Ok(()), Err)?;
    let by_source: HashMap<&str, &File> =
        catalog.descendants(file).iter().map(|member| (member.source.as_str(), member)).collect();
    let files = sdat.members.into_iter().map(|Member { file: number, path, .. }| {
        let member = by_source.get(join(&file.source, &path).as_str());
        let target = member.and_then(|member| main_output(member));
        SoundFile { file: number, member: path, output: target.map(|path| output.link(&path)) }
    });
    let files = files.collect();
    output.write_json(&SoundArchiveDocument { records: sdat.records, files });
    Ok(())
}

fn main_output(member: &File) -> Option<String> {
    let suffix = match member.format() {
        Format::Sseq => ".mid",
        Format::Strm | Format::Swav => ".wav",
        Format::Sbnk | Format::Swar | Format::Ssar => ".json",
        _ => return None,
    };
    Some(format!("{}{suffix}", member.path))
}

pub(crate) fn wave(file: &File, output: &mut Output) -> Result<()> {
    let wave = Wave::read(&file.bytes()?, &mut output.warnings)?;
    output.write(".wav", wav::encode(&wave.sound)?);
    Ok(())
}

pub(crate) fn stream(file: &File, output: &mut Output) -> Result<()> {
    let sound = read_stream(&file.bytes()?, &mut output.warnings)?;
    output.write(".wav", wav::encode(&sound)?);
    Ok(())
}

pub(crate) fn wave_archive(file: &File, output: &mut Output) -> Result<()> {
    let slots = read_wave_archive(&file.bytes()?, &mut output.warnings)?;
    let mut waves = Vec::new();
    for (index, slot) in slots.into_iter().enumerate() {
        let Some(Wave { encoding, sound, .. }) = slot else { continue };
        let path = output.write_member(&format!("{index:03}.wav"), wav::encode(&sound)?);
        waves.push(WaveEntry {
            index,
            output: output.link(&path),
            encoding,
            rate: sound.rate,
            samples: sound.frames(),
            loop_start: sound.repeat.map(|repeat| repeat.start),
        });
    }
    output.write_json(&WaveArchiveDocument { waves });
    Ok(())
}

pub(crate) fn bank(file: &File, output: &mut Output) -> Result<()> {
    let bank = Bank::read(&file.bytes()?, &mut output.warnings)?;
    output.write_json(&bank);
    Ok(())
}

pub(crate) fn sequence(file: &File, output: &mut Output) -> Result<()> {
    let performance = perform_sequence(&file.bytes()?, &mut output.warnings)?;
    let title = file.name().rsplit_once('.').map_or(file.name(), |(title, _)| title);
    let song = song::song(title, &performance, &mut output.warnings);
    output.write(".mid", midi::encode(&song)?);
    Ok(())
}

pub(crate) fn sequence_archive(catalog: &Catalog, file: &File, output: &mut Output) -> Result<()> {
    let archive = SequenceArchive::read(&file.bytes()?, &mut output.warnings)?;
    let failures = archive.sequences.iter().filter_map(|it| it.performance.as_ref().err());
    if let Some(error) = failures.clone().next()
        && failures.count() == archive.sequences.len()
    {
        return Err(error.clone());
    }
    let names = sequence_names(catalog, file, output).unwrap_or_default();
    let mut sequences = Vec::new();
    for sequence in archive.sequences {
        let (index, settings) = (sequence.index, sequence.settings);
        let name = names.get(index).cloned().flatten();
        let title = name.clone().unwrap_or_else(|| format!("{index:03}"));
        let song = sequence.performance.map(|it| song::song(&title, &it, &mut output.warnings));
        let path = match song.and_then(|song| midi::encode(&song)) {
            Ok(bytes) => Some(output.write_member(&format!("{title}.mid"), bytes)),
            Err(error) => {
                output.warnings.push(format!("sequence {index} cannot be played: {error}"));
                None
            }
        };
        let path = path.map(|path| output.link(&path));
        sequences.push(ArchivedSequenceEntry { index, name, output: path, settings });
    }
    output.write_json(&SequenceArchiveDocument { sequences });
    Ok(())
}

/// The names that the sound archive around `file` gives its sequences, even if that is cut.
fn sequence_names(
    catalog: &Catalog,
    file: &File,
    output: &mut Output,
) -> Option<Vec<Option<String>>> {
    let around = catalog.container(file).filter(|around| around.format() == Format::Sdat)?;
    let sdat = Sdat::read(&around.entry.content.read().ok()?, &mut Warnings::new()).ok()?;
    let member = sdat.members.iter().find(|it| join(&around.source, &it.path) == file.source)?;
    let mut records = sdat.records.sequence_archives.into_iter().map(|record| record.info);
    let names = records.find(|it| it.file == member.file && !it.sequence_names.is_empty())?;
    output.pairings.push(Pairing::new(
        "names",
        &around.source,
        PairingRule::SameArchive,
        Vec::new(),
    ));
    Some(names.sequence_names)
}
