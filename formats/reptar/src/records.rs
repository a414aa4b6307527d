//! Files that are a known number of records.

use cartwheel_core::{Error, Warnings};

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
