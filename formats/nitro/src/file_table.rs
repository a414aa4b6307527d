//! The name and allocation tables, which a cartridge and a NARC share.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use cartwheel_core::{Error, Reader, Result, Writer, limits, narrow};
use encoding_rs::SHIFT_JIS;

const ROOT_ID: usize = 0xF000;
const MOST_FILES: usize = 0x1_0000;
const FOLDER_RECORD_SIZE: usize = 8;
const IS_FOLDER: u8 = 0x80;
const LONGEST_PATH: usize = 1024;

/// The bytes of one file's start and end in the allocation table.
pub(crate) const ALLOCATION_SIZE: usize = 8;

/// The files of a cartridge or a NARC.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileTable {
    /// The files, by id.
    pub files: Vec<FileRecord>,
    /// What stopped the names from being read to the end. The files after that have none.
    pub damage: Option<Error>,
}

/// One file of a [`FileTable`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileRecord {
    /// Its path, with `/` between the names, if it has one.
    pub path: Option<String>,
    /// Where the table says that it lies in the container. This may be backward, or past the end.
    pub range: Range<u64>,
}

impl FileTable {
    /// Reads the two tables. The allocation table's offsets count from `base`.
    pub fn read(allocations: &[u8], names: &[u8], base: u64) -> Self {
        let offset = |word: [u8; 4]| base + u64::from(u32::from_le_bytes(word));
        let pairs = allocations.as_chunks().0.as_chunks().0.iter().take(MOST_FILES);
        let record =
            |&[start, end]: &[_; 2]| FileRecord { path: None, range: offset(start)..offset(end) };
        let mut files: Vec<FileRecord> = pairs.map(record).collect();
        let damage = read_names(names, &mut files).err();
        Self { files, damage }
    }
}

/// Names the files. A bad folder costs only its own names; the first error is returned.
fn read_names(table: &[u8], files: &mut [FileRecord]) -> Result<()> {
    if table.len() <= FOLDER_RECORD_SIZE {
        return Ok(());
    }
    let mut walk = Walk {
        table: Reader::new(table),
        pending: vec![(ROOT_ID, String::new())],
        seen: HashSet::from([ROOT_ID]),
    };
    let mut outcome = Ok(());
    while let Some((id, path)) = walk.pending.pop() {
        outcome = outcome.and(walk.read_folder(id, &path, files));
    }
    outcome.map_err(|error| error.within("in the name table"))
}

struct Walk<'a> {
    table: Reader<'a>,
    /// The id and path of each folder that is still to be read.
    pending: Vec<(usize, String)>,
    seen: HashSet<usize>,
}

impl Walk<'_> {
    fn read_folder(&mut self, id: usize, folder: &str, files: &mut [FileRecord]) -> Result<()> {
        let mut record = self.table.at((id - ROOT_ID) * FOLDER_RECORD_SIZE, "a folder's record")?;
        let mut listing = self.table.at(record.size32("a listing's offset")?, "a listing")?;
        let mut file_id = record.size16("a folder's first file")?;
        loop {
            let entry = listing;
            let kind_and_length = listing.u8("a listing's next entry")?;
            if kind_and_length == 0 {
                return Ok(());
            }
            let name = listing.bytes(usize::from(kind_and_length & !IS_FOLDER), "a name")?;
            let name = SHIFT_JIS.decode_without_bom_handling(name).0.replace('/', "_");
            let path = format!("{folder}{name}");
            limits::check(path.len(), LONGEST_PATH, "bytes in a path")?;
            if kind_and_length & IS_FOLDER == 0 {
                let file = files.get_mut(file_id).filter(|file| file.path.is_none());
                let message = || format!("file {file_id} does not exist, or has two names");
                file.ok_or_else(|| entry.malformed(message()))?.path = Some(path);
                file_id += 1;
            } else {
                let child = listing.size16("a folder's id")?;
                if child < ROOT_ID || !self.seen.insert(child) {
                    let message = format!("folder {child:#x} does not exist, or is listed twice");
                    return Err(entry.malformed(message));
                }
                self.pending.push((child, path + "/"));
            }
        }
    }
}

#[derive(Default)]
struct Folder {
    parent: usize,
    listing: Writer,
    /// Positions in the caller's list.
    files: Vec<usize>,
}

impl Folder {
    fn list(&mut self, name: &str, kind: u8) -> Result<&mut Writer> {
        let (bytes, _, is_lossy) = SHIFT_JIS.encode(name);
        if is_lossy || !(1..usize::from(IS_FOLDER)).contains(&bytes.len()) {
            let message = format!("the name {name:?} should be 1 to 127 bytes of Shift JIS");
            return Err(Error::invalid_value(message));
        }
        Ok(self.listing.put(kind | bytes.len() as u8).bytes(&bytes))
    }
}

/// Builds a name table, and gives for each file id its position in `paths`.
///
/// A folder's files have consecutive ids, so the order is kept if they stand together.
pub(crate) fn write_names<'a>(
    paths: impl Iterator<Item = &'a str>,
) -> Result<(Vec<u8>, Vec<usize>)> {
    let mut folders = vec![Folder::default()];
    // A file is entered with no folder number.
    let mut entered: HashMap<(usize, &str), Option<usize>> = HashMap::new();
    for (position, path) in paths.enumerate() {
        let clash = || Error::invalid_value(format!("the path {path:?} clashes with another"));
        let mut names = path.split('/');
        let file_name = names.next_back().unwrap_or(path);
        let mut parent = 0;
        for name in names {
            let next = folders.len();
            let child = entered.entry((parent, name)).or_insert(Some(next)).ok_or_else(clash)?;
            if child == next {
                let id: u16 = narrow(ROOT_ID + child, "a folder's id")?;
                folders[parent].list(name, IS_FOLDER)?.put(id);
                folders.push(Folder { parent, ..Folder::default() });
            }
            parent = child;
        }
        if entered.insert((parent, file_name), None).is_some() {
            return Err(clash());
        }
        folders[parent].list(file_name, 0)?;
        folders[parent].files.push(position);
    }

    let mut by_first_file: Vec<usize> = (0..folders.len()).collect();
    by_first_file.sort_by_key(|&number| folders[number].files.first());
    let (mut order, mut first_ids) = (Vec::new(), vec![0_u16; folders.len()]);
    for number in by_first_file {
        first_ids[number] = narrow(order.len(), "a file's id")?;
        order.extend_from_slice(&folders[number].files);
    }
    narrow::<u16>(order.len(), "the number of files")?;

    let mut table = Writer::new();
    table.zeros(folders.len() * FOLDER_RECORD_SIZE);
    for (number, folder) in folders.iter().enumerate() {
        let offset: u32 = narrow(table.position(), "a listing's offset")?;
        let parent = if number == 0 { folders.len() } else { ROOT_ID + folder.parent };
        table.put_at(number * FOLDER_RECORD_SIZE, (offset, first_ids[number], parent as u16));
        table.bytes(folder.listing.as_slice()).put(0_u8);
    }
    Ok((table.finish(), order))
}

/// Appends `bytes` at the next multiple of `alignment`, and returns their start and end.
pub(crate) fn allocate(file: &mut Writer, bytes: &[u8], alignment: usize) -> Result<[u32; 2]> {
    let start = narrow(file.align(alignment, 0xFF).position(), "a file's start")?;
    Ok([start, narrow(file.bytes(bytes).position(), "a file's end")?])
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: &[u8] = b"\x10\0\0\0\x01\0\x02\0\x17\0\0\0\0\0\0\xF0\
        \x81d\x01\xF0\x01a\0\x02\x83\x7D\0";

    fn paths(table: &FileTable) -> Vec<Option<&str>> {
        table.files.iter().map(|file| file.path.as_deref()).collect()
    }

    #[test]
    fn names_are_shift_jis_and_go_by_each_folders_first_id() {
        let table = FileTable::read(&[0; 24], NAMES, 0);
        assert_eq!(paths(&table), [Some("d/マ"), Some("a"), None]);
        assert_eq!(table.damage, None);
        assert_eq!(write_names(["d/マ", "a"].into_iter()).unwrap(), (NAMES.to_vec(), vec![0, 1]));
    }

    #[test]
    fn a_folder_that_holds_itself_is_damage() {
        let mut names = NAMES.to_vec();
        names[18] = 0;
        let damage = FileTable::read(&[0; 16], &names, 0).damage.unwrap();
        assert!(damage.message().contains("listed twice"), "{damage}");
    }

    #[test]
    fn paths_that_cannot_be_stored_are_refused() {
        for paths in [["a", "a"], ["a", "a/b"], ["a/b", "a"], ["a", "b//c"], ["a", "🙂"]] {
            assert!(write_names(paths.into_iter()).is_err(), "{paths:?}");
        }
    }
}
