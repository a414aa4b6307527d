//! Runs of records of one size.

use cartwheel_core::exact::{Junk, Record};
use cartwheel_core::{Error, Reader, Result, Warnings};

/// Reports as damage a file that ends before its `count` records, which start at `start`, do.
pub(crate) fn expect_all(
    file: &[u8],
    start: usize,
    count: usize,
    size: usize,
    warnings: &mut Warnings,
) {
    let present = file.len().saturating_sub(start) / size;
    if present < count {
        let message = format!("it is cut: {present} of its {count} records are there");
        warnings.rescue::<()>(Err(Error::malformed(file.len(), message)), "the rest");
    }
}

/// Reads `count` records, each with the bytes that its fields do not hold.
pub(crate) fn with_junk<T: Record>(
    reader: &mut Reader,
    count: usize,
    what: &str,
) -> Result<Vec<(T, Junk)>> {
    (0..count).map(|_| Junk::read(reader, what)).collect()
}

/// The junk of a record and then of those that it owns, without the clean ones at the end.
pub(crate) fn layout(own: Junk, owned: Vec<Junk>) -> Vec<Junk> {
    let mut layout = [vec![own], owned].concat();
    while layout.pop_if(|junk| junk.is_empty()).is_some() {}
    layout
}

/// The bytes of the record at `position` in a [`layout`].
pub(crate) fn stored(record: &impl Record, layout: &[Junk], position: usize) -> Vec<u8> {
    layout.get(position).unwrap_or(&Junk::default()).write(record)
}
