//! Whether an oddity in one of the game's files is damage, going by the file table.

use cartwheel_core::{Error, ErrorKind, Result};
use cartwheel_library::Format;
use cartwheel_reptar::slots::{self, Role};

use super::disc::{ReptarDisc, ReptarDiscs};
use crate::catalog::File;
use crate::output::Output;

impl ReptarDiscs<'_> {
    /// The `outcome` of converting `file`, in the light of what the game does with it.
    pub(crate) fn judge(
        &self,
        file: &File,
        outcome: Result<()>,
        output: &mut Output,
    ) -> Result<()> {
        let Ok(disc) = self.of(file) else { return outcome };
        if !disc.is_leftover(file) {
            // The game copes with short files of these formats, so their readers only warn.
            let is_lenient = matches!(
                file.format(),
                Format::ReptarCollision | Format::ReptarVram | Format::ReptarCard
            );
            let is_part = matches!(file.format(), Format::ReptarFrames | Format::ReptarRotations);
            if (is_lenient || is_part) && !output.warnings.is_empty() {
                output.damage = output.damage.take().or_else(|| disc.shortfall(file));
            }
            return outcome;
        }
        let fault = match outcome {
            Ok(()) => output.take_damage(),
            Err(error) if error.kind() == ErrorKind::Io => return Err(error),
            Err(error) => {
                output.files.clear();
                output.take_damage();
                output.is_unknown = true;
                Some(error)
            }
        };
        output.warnings.extend(
            fault.map(|it| format!("it could not be read whole, but play does not need it: {it}")),
        );
        Ok(())
    }
}

impl ReptarDisc<'_> {
    fn slots_of(&self, file: &File) -> impl Iterator<Item = usize> {
        let names = |slot: &usize| self.named[*slot].is_some_and(|named| named.id == file.id);
        (0..self.named.len()).filter(names)
    }

    /// Whether `file` is whole on a disc, but nobody is known to have read it: a file that the game
    /// never loads, or the logo, whose format is a guess. A good disc must not fail by these.
    fn is_leftover(&self, file: &File) -> bool {
        let is_unproven = self.purpose(file).is_some_and(|slot| {
            slot.number == slots::LOGO || slot.role == Role::Movie && slot.number % 2 == 1
        });
        let has_slot = file.id == self.program.id || self.slots_of(file).next().is_some();
        file.entry.first_sector.is_some() && (is_unproven || !has_slot)
    }

    /// An error if `file` is shorter than its slot says.
    fn shortfall(&self, file: &File) -> Option<Error> {
        let (size, length) =
            (self.table.0[self.slots_of(file).next()?].size, file.entry.stored.len());
        let message = format!("it is cut: it has {length} of the {size} bytes that the game loads");
        (length < size.into()).then(|| Error::malformed(length as usize, message))
    }
}
