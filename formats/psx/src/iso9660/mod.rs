//! ISO 9660, the file system of a disc, with its XA extension.

mod builder;

use std::collections::{HashSet, VecDeque};

use bitfield_struct::bitfield;
use cartwheel_core::{Error, Reader, Result, Warnings, limits};

pub use builder::{Content, DiscBuilder, DiscImage, Extent};

use crate::sector::DATA_BYTES;

/// The sector of the first volume descriptor.
pub const DESCRIPTOR_LBA: u32 = 16;

const STANDARD: &[u8; 5] = b"CD001";
const PRIMARY: u8 = 1;
const TERMINATOR: u8 = 255;
const MOST_DESCRIPTORS: u32 = 16;
const SECTOR_COUNT_OFFSET: usize = 80;
const ROOT_OFFSET: usize = 156;
const NAME_OFFSET: usize = 33;
const DIRECTORY_FLAG: u8 = 2;

/// What a directory says of a file's sectors. Mastering tools do not always get it right.
#[bitfield(u16)]
#[derive(PartialEq, Eq)]
pub struct Attributes {
    /// Who may read and run it.
    #[bits(11)]
    pub permissions: u16,
    /// It has Form 1 sectors.
    pub form1: bool,
    /// It has Form 2 sectors.
    pub form2: bool,
    /// It has several streams.
    pub interleaved: bool,
    /// It stands for a CD audio track.
    pub cd_audio: bool,
    /// It is a directory.
    pub directory: bool,
}

/// A file in a directory.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct File {
    /// Its path from the root, without the version number.
    pub path: String,
    /// Its first sector.
    pub lba: u32,
    /// Its bytes, counting 2048 to a sector of any form.
    pub size: u32,
    /// All clear, if it has no XA record.
    pub attributes: Attributes,
}

impl File {
    /// How many sectors it fills.
    pub fn sectors(&self) -> u32 {
        self.size.div_ceil(DATA_BYTES as u32)
    }
}

/// A file system's contents.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Volume {
    /// How many sectors the disc should have, which may count its audio tracks.
    pub sectors: u32,
    /// The files, by path.
    pub files: Vec<File>,
    /// Each directory that could not be read whole. Offsets count 2048 bytes to a sector.
    pub damage: Vec<Error>,
}

/// Whether the payload of a sector is a volume descriptor.
pub fn is_descriptor(payload: &[u8]) -> bool {
    payload.get(1..6) == Some(STANDARD)
}

impl Volume {
    /// Reads every directory. `payload` gives the 2048 bytes of a sector, by its LBA.
    pub fn read(
        mut payload: impl FnMut(u32) -> Result<Vec<u8>>,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let descriptor = primary_descriptor(&mut payload)?;
        let reader = Reader::new(&descriptor);
        let sectors = reader.at(SECTOR_COUNT_OFFSET, "the size")?.u32("the size")?;
        let root = Record::read(reader.at(ROOT_OFFSET, "the root")?)?.into_file(String::new());
        let mut walk = Walk {
            volume: Self { sectors, ..Self::default() },
            pending: VecDeque::from([(root, 0)]),
            seen: HashSet::new(),
        };
        while let Some((directory, depth)) = walk.pending.pop_front() {
            let name = format!("the directory /{}", directory.path);
            for lba in directory.lba..directory.lba.saturating_add(directory.sectors().max(1)) {
                if !walk.seen.insert(lba) {
                    warnings.push(format!("{name} leads back to another, and is not followed"));
                    break;
                }
                let start = u64::from(lba) * DATA_BYTES as u64;
                let listed = match payload(lba) {
                    // A size that is too great runs into the next directory.
                    Ok(sector) if lba > directory.lba && starts_directory(&sector) => {
                        walk.seen.remove(&lba);
                        break;
                    }
                    Ok(sector) => {
                        walk.list(&sector, &directory.path, depth).map_err(|e| e.shifted(start))
                    }
                    Err(error) => Err(error),
                };
                if let Err(error) = listed {
                    walk.volume.damage.push(error.within(name));
                    break;
                }
                let count = walk.volume.files.len() + walk.pending.len();
                limits::check(count, limits::DISC_FILES, "files on a disc")?;
            }
        }
        walk.volume.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(walk.volume)
    }
}

fn primary_descriptor(payload: &mut impl FnMut(u32) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    for lba in DESCRIPTOR_LBA..DESCRIPTOR_LBA + MOST_DESCRIPTORS {
        let sector = payload(lba)?;
        if !is_descriptor(&sector) || sector[0] == TERMINATOR {
            break;
        } else if sector[0] == PRIMARY {
            return Ok(sector);
        }
    }
    Err(Error::malformed(
        DESCRIPTOR_LBA as usize * DATA_BYTES,
        "there is no primary volume descriptor",
    ))
}

fn starts_directory(sector: &[u8]) -> bool {
    Record::read(Reader::new(sector)).is_ok_and(|record| record.name == [0])
}

struct Walk {
    volume: Volume,
    pending: VecDeque<(File, usize)>,
    /// The directory sectors that were read. None is read twice, so every loop ends.
    seen: HashSet<u32>,
}

impl Walk {
    fn list(&mut self, sector: &[u8], folder: &str, depth: usize) -> Result<()> {
        let mut reader = Reader::new(sector);
        while let [length @ 1..=255, ..] = *reader.rest() {
            let record = Record::read(reader.take(length.into(), "a record")?)?;
            if matches!(record.name, [0 | 1]) {
                continue;
            }
            let name = String::from_utf8_lossy(record.name).replace('/', "_");
            let name = name.rsplit_once(';').map_or(&*name, |(name, _version)| name);
            let name = name.strip_suffix('.').unwrap_or(name);
            let path = if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
            if record.is_directory {
                limits::check(depth + 1, limits::NESTING, "directories inside one another")?;
                self.pending.push_back((record.into_file(path), depth + 1));
            } else {
                self.volume.files.push(record.into_file(path));
            }
        }
        Ok(())
    }
}

struct Record<'a> {
    name: &'a [u8],
    lba: u32,
    size: u32,
    is_directory: bool,
    attributes: Attributes,
}

impl<'a> Record<'a> {
    /// Each number is stored in both byte orders, and the console reads the first.
    fn read(mut reader: Reader<'a>) -> Result<Self> {
        let (_length, extended_sectors, [lba, _, size, _]): (u8, u8, [u32; 4]) =
            reader.read("a record")?;
        let (_date, flags, _volume, name_length): ([u8; 7], u8, [u8; 6], u8) =
            reader.read("a record")?;
        let name = reader.bytes(name_length.into(), "a name")?;
        let padding = (NAME_OFFSET + name.len()) % 2;
        let attributes = match reader.rest().get(padding..) {
            Some(&[_, _, _, _, high, low, b'X', b'A', ..]) => u16::from_be_bytes([high, low]),
            _ => 0,
        };
        Ok(Self {
            name,
            lba: lba.saturating_add(extended_sectors.into()),
            size,
            is_directory: flags & DIRECTORY_FLAG != 0,
            attributes: Attributes::from_bits(attributes),
        })
    }

    fn into_file(self, path: String) -> File {
        File { path, lba: self.lba, size: self.size, attributes: self.attributes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(lba: u8, size: u32, flags: u8, name: &[u8], tail: &[u8]) -> Vec<u8> {
        let mut bytes = vec![0; 33];
        bytes[10..14].copy_from_slice(&size.to_le_bytes());
        (bytes[2], bytes[25], bytes[32]) = (lba, flags, name.len() as u8);
        bytes.extend([name, tail].concat());
        bytes[0] = bytes.len() as u8;
        bytes
    }

    #[test]
    fn directories_span_sectors_and_loops_and_losses_are_reported() {
        let payload = |lba| {
            let mut sector = match lba {
                16 => [b"\x01CD001\x01", &[0; 149][..], &record(20, 4096, 2, &[0], &[])].concat(),
                20 => [record(20, 4096, 2, &[0], &[]), record(22, 2048, 2, b"DATA", &[0])].concat(),
                21 => record(30, 5, 0, b"NOTE.;1", &[]),
                22 => [
                    record(31, 4096, 0, b"A.XA;1", b"\0\0\0\0\0\x25\x55XA\x01\0\0\0\0\0"),
                    record(20, 2048, 2, b"UP", &[0]),
                    record(99, 2048, 2, b"FAR", &[]),
                ]
                .concat(),
                _ => return Err(Error::malformed(0, "gone")),
            };
            sector.resize(2048, 0);
            Ok(sector)
        };
        let mut warnings = Warnings::new();
        let volume = Volume::read(payload, &mut warnings).unwrap();
        let files = volume.files.iter().map(|f| (&*f.path, f.lba, f.attributes.interleaved()));
        assert_eq!(files.collect::<Vec<_>>(), [("DATA/A.XA", 31, true), ("NOTE", 30, false)]);
        assert_eq!(volume.damage[0].message(), "the directory /DATA/FAR: gone");
        assert!(warnings.as_slice()[0].starts_with("the directory /DATA/UP leads back"));
    }
}
