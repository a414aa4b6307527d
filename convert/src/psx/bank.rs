//! VAG samples, and banks of them.

use cartwheel_core::{Context, Result};
use cartwheel_export::wav;
use cartwheel_library::psx::{BankSample, VabDocument};
use cartwheel_library::{Format, PairingRule};
use cartwheel_psx::vab::{self, Bank, Vh};
use cartwheel_psx::{spu, vag};

use crate::catalog::{Catalog, File};
use crate::output::Output;

const MIDDLE_C: u8 = 60;
/// Players refuse lower rates, and the chip cannot reach higher ones.
const RATES: (f64, f64) = (2000.0, 4.0 * spu::RATE as f64);

pub(crate) fn sample(file: &File, output: &mut Output) -> Result<()> {
    let sound = vag::read(&file.bytes()?, &mut output.warnings)?;
    output.write(".wav", wav::encode(&sound)?);
    Ok(())
}

/// A VAB, or a VH with the VB of its name.
pub(crate) fn bank(catalog: &Catalog, file: &File, output: &mut Output) -> Result<()> {
    let bytes = file.bytes()?;
    let header = Vh::read(&bytes, &mut output.warnings)?;
    let mut samples = Vec::new();
    if file.format() == Format::Vab {
        let blocks = header.samples(&bytes, vab::header_size(&bytes).unwrap_or(0))?;
        samples = write_samples(&header.bank, &blocks, output)?;
    } else if let Some(body) = twin(catalog, file, Format::Vb) {
        let written = body
            .bytes()
            .and_then(|bytes| write_samples(&header.bank, &header.samples(&bytes, 0)?, output));
        output.pair("samples", body, PairingRule::SameName);
        match written.within(|| format!("its body, {}", body.name())) {
            Ok(written) => samples = written,
            Err(error) => output.damage = Some(error),
        }
    } else {
        output.warnings.push("no VB file of its name was found, so it has no samples");
    }
    output.write_json(&VabDocument { bank: header.bank, samples });
    Ok(())
}

/// A VB goes into its VH's outputs. Without one, its samples are told apart by their end marks.
pub(crate) fn bank_body(catalog: &Catalog, file: &File, output: &mut Output) -> Result<()> {
    if let Some(Ok(header)) = twin(catalog, file, Format::Vh).map(|it| it.parse(Vh::read)) {
        return header.samples(&file.bytes()?, 0).map(drop);
    }
    let rate = spu::RATE;
    output
        .warnings
        .push(format!("it has no readable VH file, so its samples are written at {rate} Hz"));
    let bytes = file.bytes()?;
    let blocks: Vec<&[u8]> = spu::split(&bytes).take(u8::MAX.into()).collect();
    write_samples(&Bank { id: 0, volume: 0, pan: 0, programs: Vec::new() }, &blocks, output)
        .map(drop)
}

/// The other half of a bank: beside it or, if there is only one, elsewhere in its container.
fn twin<'a>(catalog: &'a Catalog<'a>, file: &File, format: Format) -> Option<&'a File<'a>> {
    let is_twin = |other: &&File| other.format() == format && other.stem == file.stem;
    catalog.with_stem(catalog.parent(file)?, &file.stem).find(is_twin).or_else(|| {
        let scope = catalog.container(file).unwrap_or(&catalog.files()[0]);
        let namesakes = catalog.descendants(scope).iter().filter(|other| other.stem == file.stem);
        let halves: Vec<_> =
            namesakes.filter(|it| matches!(it.format(), Format::Vh | Format::Vb)).collect();
        halves.iter().copied().find(is_twin).filter(|_| halves.len() == 2)
    })
}

fn write_samples(bank: &Bank, samples: &[&[u8]], output: &mut Output) -> Result<Vec<BankSample>> {
    let mut entries = Vec::new();
    for (blocks, number) in samples.iter().zip(1..) {
        let sound = spu::decode(blocks, listening_rate(bank, number))?;
        if sound.frames() > 0 {
            let path = output.write_member(&format!("{number:03}.wav"), wav::encode(&sound)?);
            entries.push(BankSample {
                number,
                output: output.link(&path),
                rate: sound.rate,
                frames: sound.frames(),
                loop_start: sound.repeat.map(|repeat| repeat.start),
            });
        }
    }
    Ok(entries)
}

/// The rate at which the first tone that uses a sample plays the nearest note to middle C.
fn listening_rate(bank: &Bank, sample: u16) -> u32 {
    let mut tones = bank.programs.iter().flat_map(|program| &program.tones);
    tones.find(|tone| tone.sample == sample).map_or(spu::RATE, |tone| {
        let note = MIDDLE_C.min(tone.highest_note).max(tone.lowest_note);
        tone.rate_at(note).clamp(RATES.0, RATES.1).round() as u32
    })
}
