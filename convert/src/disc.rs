//! What any disc has: audio tracks and programs.

use cartwheel_core::Result;
use cartwheel_export::wav;
use cartwheel_extract::Blob;
use cartwheel_library::disc::ExecutableDocument;
use cartwheel_psx::executable::Executable;

use crate::catalog::File;
use crate::output::Output;

const CD_RATE: u32 = 44_100;
const CD_CHANNELS: u16 = 2;
const FRAME_BYTES: u64 = 4;

/// A track may be most of a disc, so its samples go straight from the image to the store.
pub(crate) fn audio_track(file: &File, output: &mut Output) -> Result<()> {
    let content = &file.entry.content;
    let samples = content.slice(0..content.len() / FRAME_BYTES * FRAME_BYTES);
    let header = wav::header(CD_RATE, CD_CHANNELS, samples.len() as usize)?;
    output.write(".wav", Blob::joined([header.into(), samples]));
    Ok(())
}

pub(crate) fn executable(file: &File, output: &mut Output) -> Result<()> {
    let executable = Executable::read(&file.bytes()?, &mut output.warnings)?;
    output.write_json(&ExecutableDocument::new(executable.header()));
    Ok(())
}
