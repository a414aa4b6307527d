//! The readers of levels, models and animations, on bytes typed from the published layouts.

mod collision;
mod figures;
mod objects;
mod rooms;

use cartwheel_core::{Result, Warnings};
use proptest::prelude::*;

/// Bytes from hexadecimal digits. `@1c` fills with zeros up to that offset.
fn typed(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for word in text.split_whitespace() {
        match word.strip_prefix('@').map(|offset| usize::from_str_radix(offset, 16).unwrap()) {
            Some(offset) => {
                assert!(offset >= bytes.len(), "{word} lies behind");
                bytes.resize(offset, 0);
            }
            None => bytes.extend(hex::decode(word).unwrap()),
        }
    }
    bytes
}

type Read<T> = fn(&[u8], &mut Warnings) -> Result<T>;

fn read_warned<T>(read: Read<T>, bytes: &[u8]) -> (T, Vec<String>) {
    let mut warnings = Warnings::new();
    (read(bytes, &mut warnings).unwrap(), warnings.into_vec())
}

#[track_caller]
fn read_clean<T>(read: Read<T>, bytes: &[u8]) -> T {
    let (value, warnings) = read_warned(read, bytes);
    assert_eq!(warnings, [""; 0]);
    value
}

/// Every cut is noticed, and no change of bytes panics.
fn survives_damage<T>(read: Read<T>, bytes: &[u8]) {
    for length in (0..bytes.len()).rev().take(400) {
        let mut warnings = Warnings::new();
        let is_read = read(&bytes[..length], &mut warnings).is_ok();
        assert!(!is_read || !warnings.is_empty(), "a cut at {length} passes for whole");
    }
    let changes = prop::collection::vec((0..bytes.len(), any::<u8>()), 1..8);
    let run = proptest::test_runner::TestRunner::deterministic().run(&changes, |changes| {
        let mut bytes = bytes.to_vec();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        drop(read(&bytes, &mut Warnings::new()));
        Ok(())
    });
    run.unwrap();
}
