//! SSEQ and SSAR: one sequence, and an archive of short ones.

use cartwheel_core::{Reader, Result, Warnings, limits};

use super::player::perform;
use super::records::SequenceSettings;
use super::{Performance, open};

/// The commands that one sequence may run, and all those of an archive together.
const SEQUENCE_BUDGET: usize = 1 << 19;
const ARCHIVE_BUDGET: usize = 1 << 21;
const EMPTY_SLOT: u32 = u32::MAX;

/// Reads an SSEQ file and plays it once through its loop.
pub fn perform_sequence(bytes: &[u8], warnings: &mut Warnings) -> Result<Performance> {
    let mut file = open(bytes, b"SSEQ", warnings)?;
    perform(commands(&mut file)?, 0, &mut { SEQUENCE_BUDGET }, warnings)
}

fn commands<'a>(file: &mut Reader<'a>) -> Result<Reader<'a>> {
    let offset = file.size32("the offset of the commands")?;
    file.at(offset, "the commands")
}

/// An archive of sequences, each played.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SequenceArchive {
    /// The slots that are not empty.
    pub sequences: Vec<ArchivedSequence>,
}

/// A sequence of an archive.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArchivedSequence {
    /// Its slot.
    pub index: usize,
    /// How it is played.
    pub settings: SequenceSettings,
    /// What it does, or why it cannot be played.
    pub performance: Result<Performance>,
}

impl SequenceArchive {
    /// Reads an SSAR file and plays each sequence once through its loop.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut file = open(bytes, b"SSAR", warnings)?;
        let commands = commands(&mut file)?;
        let count = file.size32("the sequence count")?;
        limits::check(count, 1 << u16::BITS, "sequences")?;
        let slots: Vec<(u32, SequenceSettings)> = file.list(count, "a sequence's entry")?;
        let mut archive_budget = ARCHIVE_BUDGET;
        let slots = slots.into_iter().enumerate().filter(|(_, slot)| slot.0 != EMPTY_SLOT);
        let sequences = slots.map(|(index, (start, settings))| {
            let mut budget = SEQUENCE_BUDGET.min(archive_budget);
            archive_budget -= budget;
            let performance = perform(commands, start as usize, &mut budget, warnings);
            archive_budget += budget;
            ArchivedSequence { index, settings, performance }
        });
        Ok(Self { sequences: sequences.collect() })
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_core::ErrorKind;

    use super::*;
    use crate::sound::{Control, Event};

    fn play(commands: &[u8]) -> Result<Performance> {
        perform(Reader::new(commands), 0, &mut 10_000, &mut Warnings::new())
    }

    /// The tick, key and length of each note.
    fn notes(performance: &Performance, track: usize) -> Vec<(u32, u8, u32)> {
        let notes = performance.tracks[track].iter().filter_map(|&(tick, event)| match event {
            Event::Note { key, length, .. } => Some((tick, key, length)),
            Event::Set(..) => None,
        });
        notes.collect()
    }

    #[test]
    fn notes_wait_until_told_not_to_and_are_transposed() {
        let played =
            play(b"\x3C\x40\x81\x00\xC7\0\xC3\xFE\x3C\x40\x05\x40\x40\x05\xC4\x80\xFF").unwrap();
        assert_eq!(notes(&played, 0), [(0, 60, 128), (128, 58, 5), (128, 62, 5)]);
        assert_eq!(played.tracks[0][3], (128, Event::Set(Control::Bend, -128)));
    }

    #[test]
    fn repeats_and_calls_nest_and_are_no_loop() {
        let played = play(b"\xD4\x02\x95\x0C\0\0\xFC\x95\x0C\0\0\xFF\x3C\x40\x02\xFD").unwrap();
        assert_eq!(notes(&played, 0), [(0, 60, 2), (2, 60, 2), (4, 60, 2)]);
        assert_eq!((played.length, played.repeat), (6, None));
    }

    #[test]
    fn a_short_loop_goes_round_until_the_longest_is_through() {
        let song = b"\xFE\x03\0\x93\x01\x11\0\0\x80\x02\x3C\x40\x06\x94\x0A\0\0\
            \xD4\0\x30\x40\x03\xFC";
        let played = play(song).unwrap();
        assert_eq!(notes(&played, 0), [(2, 60, 6)]);
        assert_eq!(notes(&played, 1), [(0, 48, 3), (3, 48, 3), (6, 48, 3)]);
        assert_eq!(played.repeat, Some(2..8));
    }

    #[test]
    fn a_counted_jump_is_followed_to_its_end() {
        let until = b"\xB0\0\x03\0\xA1\x3C\x40\0\xB2\0\x01\0\xBA\0\0\0\xA2\x94\x04\0\0\xFF";
        let exit = [&until[..12], b"\xB8\0\0\0\xA2\x94\x19\0\0\x94\x04\0\0\xFF"].concat();
        for song in [&until[..], &exit] {
            let played = play(song).unwrap();
            assert_eq!(notes(&played, 0), [(0, 60, 3), (3, 60, 2), (5, 60, 1)]);
            assert_eq!(played.repeat, None);
        }
    }

    #[test]
    fn a_tie_holds_one_key_until_the_next() {
        let played =
            play(b"\xC8\x01\x3C\x40\x02\x3C\x40\x02\x80\x01\x3E\x40\x01\x80\x03\xFF").unwrap();
        assert_eq!(notes(&played, 0), [(0, 60, 5), (5, 62, 4)]);
    }

    #[test]
    fn a_tied_note_of_length_0_sounds() {
        assert_eq!(notes(&play(b"\xC8\x01\x3C\x40\0\xFF").unwrap(), 0), [(0, 60, 192)]);
        let held = play(b"\xC7\0\xC8\x01\x3C\x40\0\x94\x07\0\0").unwrap();
        assert_eq!(notes(&held, 0), [(0, 60, 192)]);
        let ended = play(b"\xC7\0\xC8\x01\x3C\x40\0\x80\x05\xFF").unwrap();
        assert_eq!(notes(&ended, 0), [(0, 60, 5)]);
        let replaced = play(b"\xC7\0\xC8\x01\x3C\x40\0\x3E\x40\0\x80\x05\xFF").unwrap();
        assert_eq!(notes(&replaced, 0), [(0, 62, 5)]);
    }

    #[test]
    fn a_random_operand_covers_its_range() {
        let played = play(b"\xD4\x40\xA0\x3C\x40\x05\0\x07\0\xFC\xFF").unwrap();
        let lengths: std::collections::BTreeSet<_> =
            notes(&played, 0).iter().map(|it| it.2).collect();
        assert_eq!(lengths, [5, 6, 7].into());
    }

    #[test]
    fn endless_and_cut_sequences_stop() {
        assert_eq!(play(b"\x94\0\0\0").unwrap(), Performance::default());
        let nested = play(b"\xD4\xFF\xD4\xFF\xD4\xFF\xFC\xFC\xFC\xFF");
        assert_eq!(nested.unwrap_err().kind(), ErrorKind::OverLimit);
        assert_eq!(play(b"\x80\x01\x3C\x40").unwrap_err().offset(), Some(2));
    }
}
