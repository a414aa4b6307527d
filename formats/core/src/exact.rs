//! What only a byte-exact rewrite needs. Neither [`Junk`] nor [`Corrections`] can undo an edit:
//! each is left out once it no longer suits the values being written.

use std::collections::BTreeMap;

use binrw::{BinRead, BinWrite};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, HexBytes, Reader, Result, Writer};

/// A little-endian record that can be read and written with no context.
pub trait Record: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> {
    /// The record's bytes, with clean padding.
    fn clean_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new();
        writer.put(self);
        writer.finish()
    }
}

impl<T: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()>> Record for T {}

/// Whether a value is its type's default, and so need not be written to JSON.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The CRC-32 of `bytes`, as zip computes it.
pub fn checksum(bytes: &[u8]) -> u32 {
    const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    CRC.checksum(bytes)
}

/// Gathers rising `(offset, byte)` pairs into runs.
fn runs(bytes: impl Iterator<Item = (usize, u8)>) -> BTreeMap<usize, HexBytes> {
    let mut runs = BTreeMap::<usize, HexBytes>::new();
    for (offset, byte) in bytes {
        match runs.last_entry() {
            Some(mut run) if run.key() + run.get().len() == offset => run.get_mut().0.push(byte),
            _ => drop(runs.insert(offset, HexBytes(vec![byte]))),
        }
    }
    runs
}

/// The meaningless bits in which a stored record differs from a clean one, by offset.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Junk(BTreeMap<usize, HexBytes>);

impl Junk {
    /// Reads the next record, and whatever its fields do not hold.
    pub fn read<T: Record>(reader: &mut Reader, what: &str) -> Result<(T, Self)> {
        let stored = reader.rest();
        let record: T = reader.read(what)?;
        let flipped = record.clean_bytes().into_iter().zip(stored).map(|(a, b)| a ^ b);
        Ok((record, Self(runs(flipped.enumerate().filter(|&(_, bits)| bits != 0)))))
    }

    /// The bytes of `record` with this junk, or clean if the junk would change a field.
    pub fn write<T: Record>(&self, record: &T) -> Vec<u8> {
        let clean = record.clean_bytes();
        if self.is_empty() {
            return clean;
        }
        let mut stored = clean.clone();
        for (&offset, run) in &self.0 {
            stored.iter_mut().skip(offset).zip(run.iter()).for_each(|(byte, bits)| *byte ^= bits);
        }
        let reread = Reader::new(&stored).read::<T>("the record");
        if reread.is_ok_and(|reread| reread.clean_bytes() == clean) { stored } else { clean }
    }

    /// Whether the record was clean.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Where the original file differs from the one that is written for it, as with a wrong stored
/// size. They apply only while the document is unedited.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Corrections {
    /// The CRC-32 of the file that they apply to.
    applies_to: u32,
    /// The original's length.
    length: usize,
    /// The original's bytes, by offset.
    bytes: BTreeMap<usize, HexBytes>,
}

impl Corrections {
    /// What turns `written` into `original`, if they differ.
    pub fn between(written: &[u8], original: &[u8]) -> Option<Self> {
        let differs = |&(offset, byte): &(usize, u8)| written.get(offset) != Some(&byte);
        (written != original).then(|| {
            // Whole rows, so that a part that has moved is one run and not thousands.
            let rows = original.chunks(16).enumerate().flat_map(|(row, bytes)| {
                let bytes = (row * 16..).zip(bytes.iter().copied());
                let is_kept = bytes.clone().any(|byte| differs(&byte));
                bytes.filter(move |_| is_kept)
            });
            Self { applies_to: checksum(written), length: original.len(), bytes: runs(rows) }
        })
    }

    /// The original if `written` is still the file that was corrected, else `written` itself.
    pub fn apply(corrections: Option<&Self>, mut written: Vec<u8>) -> Result<Vec<u8>> {
        let Some(corrections) = corrections.filter(|c| c.applies_to == checksum(&written)) else {
            return Ok(written);
        };
        written.truncate(corrections.length);
        for (&offset, run) in &corrections.bytes {
            let length = written.len();
            if offset > length {
                let message = format!("the offset {offset} is outside 0 to {length}");
                return Err(Error::invalid_value(message).within("layout.corrections.bytes"));
            }
            written.splice(offset..length.min(offset + run.len()), run.iter().copied());
        }
        Ok(written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(BinRead, BinWrite)]
    struct Switch {
        #[br(map = |byte: u8| byte != 0)]
        #[bw(map = |&on| u8::from(on))]
        #[brw(pad_after = 1)]
        on: bool,
    }

    #[test]
    fn junk_comes_back_but_never_undoes_an_edit() {
        let (switch, junk) = Junk::read::<Switch>(&mut Reader::new(&[2, 9]), "").unwrap();
        assert_eq!(junk.write(&switch), [2, 9]);
        assert_eq!(junk.write(&Switch { on: false }), [0, 0]);
    }

    #[test]
    fn corrections_apply_to_the_unedited_file_alone() {
        for original in [&b"ab"[..], b"aXcd", b"abcd and a tail of more than one row"] {
            let corrections = Corrections::between(b"abcd", original);
            let apply = |written: &[u8]| Corrections::apply(corrections.as_ref(), written.to_vec());
            assert_eq!(apply(b"abcd").unwrap(), original);
            assert_eq!(apply(b"abce").unwrap(), b"abce");
        }
        assert_eq!(Corrections::between(b"abcd", b"abcd"), None);
    }
}
