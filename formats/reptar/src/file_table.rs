//! The executable's file table, and the names that a disc's directory gives its slots.

use std::collections::HashMap;

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Result};
use cartwheel_psx::executable::{Executable, ExecutableBuilder};
use cartwheel_psx::sector::{DATA_BYTES, MODE2_BYTES, RAW_BYTES};

use crate::slots::{self, Role, Slot};

const ADDRESS: u32 = 0x800b_2c40;

/// Where a slot's file lies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, BinRead, BinWrite)]
pub struct Location {
    /// Its first sector, or 0 if the slot is unused.
    pub lba: u32,
    /// Its bytes. An interleaved file counts 2336 to a sector.
    pub size: u32,
}

impl Location {
    /// Whether the slot names a file, which may be an empty one.
    pub fn is_used(self) -> bool {
        self.lba != 0
    }

    /// Whether a file of `length` bytes is of this size, as plain data or as sectors.
    pub fn fits(self, length: u64) -> bool {
        let (size, stored) = (u64::from(self.size), MODE2_BYTES as u64);
        let as_sectors = |bytes: usize| size / stored * bytes as u64 == length;
        size == length || size % stored == 0 && (as_sectors(RAW_BYTES) || as_sectors(DATA_BYTES))
    }
}

/// A file of a disc, or of a folder that was extracted from one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    /// Its path from the root.
    pub path: String,
    /// Its first sector, which a folder does not know.
    pub lba: Option<u32>,
    /// Its bytes.
    pub length: u64,
}

/// The location of each of the 714 slots.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileTable(pub Vec<Location>);

impl Default for FileTable {
    fn default() -> Self {
        Self(vec![Location::default(); slots::COUNT.into()])
    }
}

impl FileTable {
    /// Reads the table.
    pub fn read(executable: &Executable) -> Result<Self> {
        let what = "the file table";
        executable.at(ADDRESS, what)?.list(slots::COUNT.into(), what).map(Self)
    }

    /// Puts the table into an executable.
    pub fn write(&self, executable: &mut ExecutableBuilder) -> Result<()> {
        if self.0.len() != usize::from(slots::COUNT) {
            return Err(Error::invalid_value("the file table must have 714 slots"));
        }
        executable.put(ADDRESS, &self.0)
    }

    /// For each slot, the position in `files` of the file that it names.
    ///
    /// Files that know their sectors are matched by those. Others are matched by path and size,
    /// and a slot that several of them fit gets none.
    pub fn resolve(&self, files: &[Listed]) -> Vec<Option<usize>> {
        let slots = || Slot::all().zip(self.0.iter().copied());
        let numbered = || files.iter().enumerate();
        if files.iter().any(|file| file.lba.is_some()) {
            // An empty file may share its neighbour's sector.
            let best = |(slot, location): (Slot, Location)| {
                let here = numbered().filter(|(_, file)| file.lba == Some(location.lba));
                let merit = |file: &Listed| {
                    (location.fits(file.length), slot.suits(&file.path), file.length > 0)
                };
                let best = here.rev().max_by_key(|(_, file)| merit(file));
                best.filter(|_| location.is_used()).map(|(position, _)| position)
            };
            return slots().map(best).collect();
        }

        // Slots with one location name one file, as the speech of several databases does.
        let mut named: HashMap<Location, usize> = HashMap::new();
        let mut previous: Option<usize> = None;
        for (slot, location) in slots() {
            let stem = |position: usize| files[position].path.rsplit_once('.').map(|parts| parts.0);
            // A bank's header follows its body.
            let body = previous.filter(|_| slot.role == Role::Bank && slot.number % 2 == 0);
            let mut fitting = numbered().filter(|&(position, file)| {
                location.fits(file.length)
                    && slot.suits(&file.path)
                    && body.is_none_or(|body| body != position && stem(body) == stem(position))
            });
            if let (true, Some((position, _)), None) =
                (location.is_used(), fitting.next(), fitting.next())
            {
                named.entry(location).or_insert(position);
            }
            previous = named.get(&location).copied();
        }
        // A file that was edited has another size, but still its name.
        let by_path = |slot: &Slot| files.iter().position(|file| slot.suits(&file.path));
        let name = |(slot, location): (Slot, Location)| {
            let may_be_edited = location.is_used() && slot.has_known_path();
            named.get(&location).copied().or_else(|| may_be_edited.then(|| by_path(&slot))?)
        };
        slots().map(name).collect()
    }

    /// For each of `files`, the slot that says what it is: one that names it or, for a file that
    /// the game no longer loads, the one that has its path.
    pub fn purposes(&self, files: &[Listed]) -> Vec<Option<Slot>> {
        let known: HashMap<String, Slot> = Slot::all()
            .filter(Slot::has_known_path)
            .map(|slot| (slot.path.clone(), slot))
            .collect();
        let mut purposes: Vec<Option<Slot>> =
            files.iter().map(|file| known.get(&file.path.to_ascii_uppercase()).cloned()).collect();
        for (slot, position) in Slot::all().zip(self.resolve(files)) {
            if let Some(position) = position {
                purposes[position].get_or_insert(slot);
            }
        }
        purposes
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Warnings;

    use super::*;
    use crate::release::blank_executable;

    #[test]
    fn the_table_starts_at_its_published_offset() {
        let mut bytes = blank_executable().unwrap().finish();
        bytes[0xa3440..0xa3448].copy_from_slice(b"\x18\0\0\0\xe0\x0a\xfc\0");
        let table = FileTable::read(&Executable::read(&bytes, &mut Warnings::new()).unwrap());
        let opening = table.unwrap().0[0];
        assert_eq!(opening, Location { lba: 24, size: 16_517_856 });
        assert!(opening.fits(14_481_408) && opening.fits(7071 * 2352) && !opening.fits(7071));
    }

    #[test]
    fn slots_find_their_files_on_a_disc_and_in_a_folder() {
        let disc = [
            ("DATA/CINEMAT/A/EMPTY.BIN", 30, 0, &[5][..]),
            ("DATA/DB01/SPEECHTB.DAT", 30, 12, &[586, 599]),
            ("DATA/DB14/SPEECHTB.DAT", 31, 12, &[]),
            ("DATA/SOUND/VAB/A.VB", 32, 64, &[111]),
            ("DATA/SOUND/VAB/A.VH", 33, 3104, &[112]),
            ("DATA/SOUND/VAB/B.VH", 35, 3104, &[]),
        ];
        let (mut table, mut expected) = (FileTable::default(), vec![None; 714]);
        for (position, &(_, lba, size, slots)) in disc.iter().enumerate() {
            for &slot in slots {
                (table.0[slot], expected[slot]) = (Location { lba, size }, Some(position));
            }
        }
        for is_disc in [true, false] {
            let files = disc.map(|(path, lba, size, _)| Listed {
                path: path.to_owned(),
                lba: is_disc.then_some(lba),
                length: size.into(),
            });
            assert_eq!(table.resolve(&files), expected);
            assert_eq!(table.purposes(&files)[2].as_ref().unwrap().database, Some(14));
        }
    }
}
