//! SDAT: the sound archive, with its names and records.

use std::collections::BTreeSet;
use std::ops::Range;

use cartwheel_core::{Context, Error, Reader, Result, Warnings};

use super::records::{GroupInfo, Record, Records, StreamPlayerInfo};

const LONGEST_NAME: usize = 200;

/// A sound archive, as far as it survives.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sdat {
    /// What the game asks for by number.
    pub records: Records,
    /// Every file that is not empty, by rising number, whether or not a record names it.
    pub members: Vec<Member>,
    /// Why the archive is not whole, if it is cut or a list of records is damaged.
    pub damage: Option<Error>,
}

/// A file in the archive.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The number by which records name it.
    pub file: u32,
    /// A folder for its kind, then its name or number and its extension: `sseq/BGM_TITLE.sseq`.
    /// It has exactly one `/`, and is unique. The rest is untrusted text.
    pub path: String,
    /// Its bytes in the archive, as far as they are there.
    pub range: Range<usize>,
    /// Why the range is short, if the archive ends before the file does.
    pub cut: Option<Error>,
}

impl Sdat {
    /// Reads the records and lists the members. It fails only if the table of files is lost.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut file = Reader::new(bytes);
        file.expect(b"SDAT", "the magic")?;
        let [_, stated_size, _] = file.read::<[u32; 3]>("the header")?;
        if stated_size as usize != bytes.len() {
            let size = bytes.len();
            warnings.push(format!("the header gives {stated_size} bytes, but there are {size}"));
        }
        let [names, _, info, _, table, _] = file.read::<[u32; 6]>("the table of blocks")?;
        let block = |offset: u32, tag: &[u8; 4]| {
            let what = format!("the {} block", tag.trim_ascii().escape_ascii());
            let from_tag = file.at(offset as usize, &what)?;
            { from_tag }.expect(tag, &what)?;
            Ok(from_tag)
        };

        let mut table: Reader = block(table, b"FAT ")?.at(8, "the table of files")?;
        let count = table.size32("the file count")?;
        let extents: Vec<[u32; 4]> = table.list(count, "the table of files")?;

        let names = (names != 0).then(|| block(names, b"SYMB")).transpose();
        let names = names.unwrap_or_else(|error: Error| {
            warnings.push(format!("its names are lost: {error}"));
            None
        });
        let info = block(info, b"INFO");
        let mut lists = Lists { info, names, budget: bytes.len(), damage: None, warnings };
        let records = lists.records();
        let damage = lists.damage;
        let members = members(bytes, &extents, &records, warnings);
        let cut = members.iter().find_map(|member| {
            member.cut.clone().map(|error| error.within(member.path.escape_debug()))
        });
        Ok(Self { records, members, damage: damage.or(cut) })
    }
}

/// Reads each list by itself, so that a damaged one costs no other.
struct Lists<'a, 'w> {
    info: Result<Reader<'a>>,
    names: Option<Reader<'a>>,
    /// Entries that inner lists may still have. Slots could otherwise all share one long list.
    budget: usize,
    damage: Option<Error>,
    warnings: &'w mut Warnings,
}

impl<'a> Lists<'a, '_> {
    fn records(&mut self) -> Records {
        let mut records = Records {
            sequences: self.list(0, "sequence", |record, _| record.read("its record")),
            sequence_archives: self
                .list(1, "sequence archive", |record, _| record.read("its record")),
            banks: self.list(2, "bank", |record, _| record.read("its record")),
            wave_archives: self.list(3, "wave archive", |record, _| record.read("its record")),
            players: self.list(4, "player", |record, _| record.read("its record")),
            groups: self.list(5, "group", |record, budget| {
                let count = inner_count(record, budget)?;
                Ok(GroupInfo { items: record.list(count, "an item")? })
            }),
            stream_players: self.list(6, "stream player", |record, _| {
                let count = record.u8("its channel count")?;
                let channels = record.bytes(count.min(16).into(), "its channels")?.to_vec();
                Ok(StreamPlayerInfo { channels })
            }),
            streams: self.list(7, "stream", |record, _| record.read("its record")),
        };
        for archive in &mut records.sequence_archives {
            archive.info.sequence_names = self.named(|names, budget| {
                let Some(mut list) = slot(names, 1, archive.index, 1)? else {
                    return Ok(Vec::new());
                };
                let count = inner_count(&mut list, budget)?;
                (0..count).map(|_| Ok(follow(names, &mut list)?.and_then(name))).collect()
            });
        }
        records
    }

    fn list<T>(
        &mut self,
        list: usize,
        what: &str,
        read: impl Fn(&mut Reader<'a>, &mut usize) -> Result<T>,
    ) -> Vec<Record<T>> {
        let mut records = Vec::new();
        let outcome = self.info.clone().and_then(|block| {
            let Some(mut slots) = list_at(block, list)? else { return Ok(()) };
            for index in 0..slots.size32("a list's count")? {
                let part = || format!("{what} {index}");
                let Some(mut record) = follow(block, &mut slots).within(part)? else { continue };
                let info = read(&mut record, &mut self.budget).within(part)?;
                let name = self.named(|names, _| Ok(slot(names, list, index, 0)?.and_then(name)));
                records.push(Record { index, name, info });
            }
            Ok(())
        });
        self.damage = self.damage.take().or(outcome.err());
        records
    }

    /// Looks something up among the names. The console never does, so damage there only warns.
    fn named<T: Default>(&mut self, find: impl FnOnce(Reader<'a>, &mut usize) -> Result<T>) -> T {
        let Some(names) = self.names else { return T::default() };
        find(names, &mut self.budget).unwrap_or_else(|error| {
            self.warnings.push(format!("a name is lost: {error}"));
            T::default()
        })
    }
}

fn inner_count(list: &mut Reader, budget: &mut usize) -> Result<usize> {
    let count = list.size32("a list's count")?;
    *budget = budget
        .checked_sub(count.saturating_mul(4))
        .ok_or_else(|| list.malformed(format!("the archive has no room for {count} entries")))?;
    Ok(count)
}

/// Follows the next offset of `slots`, unless it is 0.
fn follow<'a>(block: Reader<'a>, slots: &mut Reader<'a>) -> Result<Option<Reader<'a>>> {
    let offset = slots.size32("an offset")?;
    (offset != 0).then(|| block.at(offset, "an entry")).transpose()
}

fn list_at(block: Reader, list: usize) -> Result<Option<Reader>> {
    follow(block, &mut block.at(8 + 4 * list, "the table of lists")?)
}

/// Follows one offset of a slot in the names. A sequence archive's slot has two.
fn slot(names: Reader, list: usize, index: usize, word: usize) -> Result<Option<Reader>> {
    let Some(mut slots) = list_at(names, list)? else { return Ok(None) };
    if index >= slots.size32("a list's count")? {
        return Ok(None);
    }
    let words = if list == 1 { 2 } else { 1 };
    slots.skip(4 * (words * index + word), "a list of names")?;
    follow(names, &mut slots)
}

fn name(text: Reader) -> Option<String> {
    let length = text.rest().iter().take(LONGEST_NAME).take_while(|&&byte| byte != 0).count();
    (length > 0).then(|| String::from_utf8_lossy(&text.rest()[..length]).into_owned())
}

/// A record's file number, the extension of its kind, and its name or else its index.
type Label = (u32, &'static str, String);

fn labels<T>(records: &[Record<T>], kind: &'static str, file: fn(&T) -> u32) -> Vec<Label> {
    let label = |record: &Record<T>| match &record.name {
        Some(name) => name.replace('/', "_"),
        None => format!("{:04}", record.index),
    };
    records.iter().map(|record| (file(&record.info), kind, label(record))).collect()
}

fn members(
    bytes: &[u8],
    extents: &[[u32; 4]],
    records: &Records,
    warnings: &mut Warnings,
) -> Vec<Member> {
    let mut first_labels = vec![None; extents.len()];
    let all_labels = [
        labels(&records.sequences, "sseq", |info| info.file),
        labels(&records.sequence_archives, "ssar", |info| info.file),
        labels(&records.banks, "sbnk", |info| info.file),
        labels(&records.wave_archives, "swar", |info| info.file),
        labels(&records.streams, "strm", |info| info.file),
    ];
    for (file, kind, label) in all_labels.into_iter().flatten() {
        match first_labels.get_mut(file as usize) {
            Some(first) => _ = first.get_or_insert((kind, label)),
            None => warnings.push(format!("{kind} {label:?} is file {file}, which is not there")),
        }
    }

    let mut paths = BTreeSet::new();
    let mut members = Vec::new();
    for ((file, &[offset, size, ..]), label) in (0..).zip(extents).zip(first_labels) {
        if size == 0 {
            continue;
        }
        let (start, size) = (offset as usize, size as usize);
        let range = start.min(bytes.len())..start.saturating_add(size).min(bytes.len());
        let cut = (range.len() < size).then(|| {
            let message = format!("the archive is cut: {} of {size} bytes are there", range.len());
            Error::malformed(range.end, message)
        });
        let (kind, mut label) = label.unwrap_or_else(|| {
            let is_magic = |kind: &&str| {
                bytes[range.clone()].starts_with(kind.to_ascii_uppercase().as_bytes())
            };
            let kind = ["sseq", "ssar", "sbnk", "swar", "strm", "swav"].into_iter().find(is_magic);
            (kind.unwrap_or("bin"), format!("file_{file:04}"))
        });
        while !paths.insert((kind, label.to_lowercase())) {
            label = format!("{label}_{file}");
        }
        members.push(Member { file, path: format!("{kind}/{label}.{kind}"), range, cut });
    }
    members
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Writer;

    use super::*;
    use crate::sound::records::GroupList;

    /// Sequence slots 0 and 2 share file 1, a group loads slot 2, and no record names file 0.
    fn archive() -> Vec<u8> {
        let mut file = Writer::new();
        file.bytes(b"SDAT\xFF\xFE\0\x01").put([0xF8_u32, 0x4_0040]);
        file.put([0x40_u32, 0x34, 0x74, 0x50, 0xCC, 0x2C, 0, 0]).zeros(16);
        file.bytes(b"SYMB").put([0x34_u32, 0x28]).zeros(28).put([1_u32, 0x30]).bytes(b"A/B\0");
        file.bytes(b"INFO").put([0x58_u32, 0x28, 0, 0, 0, 0, 0x44, 0, 0]);
        file.put([3_u32, 0x38, 0, 0x38]).put(1_u32).bytes(&[5, 0, 100, 64, 32, 1, 0, 0]);
        file.put([1_u32, 0x4C]).put(1_u32).bytes(&[0, 3, 0, 0, 2, 0, 0, 0]);
        file.bytes(b"FAT ").put([0x2C_u32, 2, 0xF8, 4, 0, 0, 0xFC, 4, 0, 0]);
        file.bytes(b"SWARSSEQ");
        file.finish()
    }

    #[test]
    fn members_take_the_first_name_or_their_number() {
        let sdat = Sdat::read(&archive(), &mut Warnings::new()).unwrap();
        let members: Vec<_> = sdat.members.iter().map(|it| (&*it.path, it.range.clone())).collect();
        assert_eq!(members, [("swar/file_0000.swar", 0xF8..0xFC), ("sseq/A_B.sseq", 0xFC..0x100)]);
        let [first, second] = &sdat.records.sequences[..] else { panic!("{sdat:?}") };
        assert_eq!((first.name.as_deref(), second.index, &second.name), (Some("A/B"), 2, &None));
        assert_eq!((first.info.settings.bank, first.info.settings.player), (5, 1));
        let item = &sdat.records.groups[0].info.items[0];
        assert_eq!((item.list, item.index), (GroupList::Sequences, 2));
        assert_eq!(item.loads, [GroupList::Sequences, GroupList::Banks]);
        assert_eq!(sdat.damage, None);
    }

    #[test]
    fn a_wrong_size_only_warns() {
        let mut warnings = Warnings::new();
        assert_eq!(Sdat::read(&archive(), &mut warnings).unwrap().damage, None);
        assert_eq!(warnings.as_slice(), ["the header gives 248 bytes, but there are 256"]);
    }

    #[test]
    fn a_cut_archive_keeps_what_survives_and_is_never_whole() {
        let file = archive();
        let sdat = Sdat::read(&file[..0xFE], &mut Warnings::new()).unwrap();
        assert!(sdat.members[0].cut.is_none() && sdat.members[1].cut.is_some());
        for length in 0..file.len() {
            let sdat = Sdat::read(&file[..length], &mut Warnings::new());
            assert!(!sdat.is_ok_and(|sdat| sdat.damage.is_none()), "{length} bytes");
        }
    }
}
