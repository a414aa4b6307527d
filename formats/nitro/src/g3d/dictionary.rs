//! The named lists that hold everything in a 3D file.

use cartwheel_core::{Context, Error, Reader, Result, Writer, narrow};
use encoding_rs::SHIFT_JIS;

pub(super) const NAME_SIZE: usize = 16;
const HEADER_SIZE: usize = 8;
const ROOT_BIT: u8 = 127;

type StoredName = [u8; NAME_SIZE];

pub(super) fn read_name(reader: &mut Reader) -> Result<String> {
    let stored: StoredName = reader.array("a name")?;
    let text = stored.split(|&byte| byte == 0).next().unwrap_or_default();
    Ok(SHIFT_JIS.decode_without_bom_handling(text).0.into_owned())
}

pub(super) fn stored_name(name: &str) -> Result<StoredName> {
    let (bytes, _, is_lossy) = SHIFT_JIS.encode(name);
    if is_lossy || bytes.len() > NAME_SIZE {
        let message = format!("the name {name:?} is not {NAME_SIZE} bytes or fewer of Shift JIS");
        return Err(Error::invalid_value(message));
    }
    let mut stored = [0; NAME_SIZE];
    stored[..bytes.len()].copy_from_slice(&bytes);
    Ok(stored)
}

/// Reads the dictionary at `offset`, passing each name and its entry to `read_entry`.
///
/// The search tree is skipped, as fan tools leave it stale. `what` names one entry.
pub(super) fn read<'a, T>(
    section: &Reader<'a>,
    offset: usize,
    what: &str,
    mut read_entry: impl FnMut(String, Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let entries = entries(section, offset).within(|| format!("the {what} dictionary"))?;
    let read_one = |(name, entry): (String, Reader<'a>)| {
        read_entry(name.clone(), entry).within(|| format!("{what} {name:?}"))
    };
    entries.into_iter().map(read_one).collect()
}

/// As [`read`], where each entry is an offset from `section`'s start to an item.
pub(super) fn read_items<'a, T>(
    section: &Reader<'a>,
    offset: usize,
    what: &str,
    mut read_item: impl FnMut(String, Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    read(section, offset, what, |name, mut entry| {
        read_item(name, section.at(entry.size32("its offset")?, "its data")?)
    })
}

fn entries<'a>(section: &Reader<'a>, offset: usize) -> Result<Vec<(String, Reader<'a>)>> {
    let mut header = section.at(offset, "its header")?;
    let [_, count, _, _, _, _] = header.array("its header")?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let entries_offset = header.size16("the offset of its entries")?;
    let mut entries = header.at(entries_offset, "its entries")?;
    let entry_size = entries.size16("its entry size")?;
    let names_offset = entries.size16("the offset of its names")?;
    let mut names = entries.at(names_offset, "its names")?;
    (0..count)
        .map(|_| Ok((read_name(&mut names)?, entries.take(entry_size, "an entry")?)))
        .collect()
}

/// The bytes that a dictionary of `count` entries takes.
pub(super) fn size(count: usize, entry_size: usize) -> usize {
    HEADER_SIZE + 4 * (count + 1) + 4 + count * (entry_size + NAME_SIZE)
}

/// Appends a dictionary of `N`-byte entries, with the search tree that the console needs.
pub(super) fn write<const N: usize>(out: &mut Writer, entries: &[(&str, [u8; N])]) -> Result<()> {
    let count: u8 = narrow(entries.len(), "a dictionary's count")?;
    let names: Vec<_> = entries.iter().map(|(name, _)| stored_name(name)).collect::<Result<_>>()?;
    let entries_offset = HEADER_SIZE + 4 * (entries.len() + 1);
    out.put([0, count]);
    out.put([size(entries.len(), N), HEADER_SIZE, entries_offset].map(|value| value as u16));
    out.bytes(Tree::new(&names)?.stored().as_flattened());
    out.put([N, 4 + entries.len() * N].map(|value| value as u16));
    for (_, entry) in entries {
        out.bytes(entry);
    }
    out.bytes(names.as_flattened());
    Ok(())
}

/// Appends a dictionary of offsets and then the items, for a section that starts `lead` bytes
/// before `out` does.
pub(super) fn write_items(out: &mut Writer, lead: usize, items: &[(&str, Vec<u8>)]) -> Result<()> {
    let mut offset = lead + out.position() + size(items.len(), 4);
    let mut entries = Vec::new();
    for (name, item) in items {
        entries.push((*name, narrow::<u32>(offset, "an item's offset")?.to_le_bytes()));
        offset += item.len().next_multiple_of(4);
    }
    write(out, &entries)?;
    for (_, item) in items {
        out.bytes(item).align(4, 0);
    }
    Ok(())
}

/// A Patricia tree over the bits of the names. Node n + 1 holds entry n.
struct Tree(Vec<TreeNode>);

#[derive(Clone, Copy)]
struct TreeNode {
    bit: u8,
    links: [usize; 2],
    name: StoredName,
}

fn bit_of(name: &StoredName, bit: u8) -> usize {
    usize::from(name[usize::from(bit / 8)] >> (bit % 8) & 1)
}

impl Tree {
    fn new(names: &[StoredName]) -> Result<Self> {
        let mut tree = Self(vec![TreeNode { bit: ROOT_BIT, links: [0; 2], name: [0; NAME_SIZE] }]);
        names.iter().try_for_each(|name| tree.insert(name)).map(|()| tree)
    }

    /// The node and side of the last link that a search follows before it reaches `lowest_bit`.
    fn last_link(&self, name: &StoredName, lowest_bit: u8) -> (usize, usize) {
        let (mut from, mut side) = (0, 0);
        loop {
            let to = self.0[from].links[side];
            if !(lowest_bit..self.0[from].bit).contains(&self.0[to].bit) {
                return (from, side);
            }
            (from, side) = (to, bit_of(name, self.0[to].bit));
        }
    }

    fn insert(&mut self, name: &StoredName) -> Result<()> {
        let (from, side) = self.last_link(name, 0);
        let found = &self.0[self.0[from].links[side]].name;
        let differs = |&bit: &u8| bit_of(found, bit) != bit_of(name, bit);
        let bit = (0..ROOT_BIT).rev().find(differs).ok_or_else(|| {
            let name = name.escape_ascii().to_string().replace("\\x00", "");
            Error::invalid_value(format!("the name \"{name}\" is empty or used twice"))
        })?;
        let (from, side) = self.last_link(name, bit);
        let mut links = [self.0[from].links[side]; 2];
        links[bit_of(name, bit)] = self.0.len();
        self.0[from].links[side] = self.0.len();
        self.0.push(TreeNode { bit, links, name: *name });
        Ok(())
    }

    /// The nodes in preorder, left first.
    fn stored(&self) -> Vec<[u8; 4]> {
        let (mut order, mut pending) = (Vec::new(), vec![0]);
        while let Some(index) = pending.pop() {
            order.push(index);
            let node = self.0[index];
            pending.extend(node.links.into_iter().rev().filter(|&to| self.0[to].bit < node.bit));
        }
        let place = |node| order.iter().position(|&index| index == node).unwrap_or(0) as u8;
        let stored = order.iter().map(|&index| {
            let TreeNode { bit, links: [left, right], .. } = self.0[index];
            [bit, place(left), place(right), index.saturating_sub(1) as u8]
        });
        stored.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(names: &[String]) -> Result<Vec<u8>> {
        let entries: Vec<_> = names.iter().map(|name| (name.as_str(), [7; 4])).collect();
        let mut out = Writer::new();
        write(&mut out, &entries).map(|()| out.finish())
    }

    #[test]
    fn one_entry_has_the_published_layout() {
        let expected =
            b"\0\x01\x28\0\x08\0\x10\0\x7F\x01\0\0\x06\0\x01\0\x04\0\x08\0\x07\x07\x07\x07\
            a\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
        assert_eq!(written(&["a".into()]).unwrap(), expected);
        let read = read(&Reader::new(expected), 0, "thing", |name, entry| Ok((name, entry.rest())));
        assert_eq!(read.unwrap(), [("a".to_owned(), &[7_u8; 4][..])]);
    }

    #[test]
    fn the_consoles_search_finds_every_name() {
        let names: Vec<String> = (0..255).map(|n| format!("m{}_{n}", n * 7919 % 1000)).collect();
        let bytes = written(&names).unwrap();
        let node = |index: u8| &bytes[8 + 4 * usize::from(index)..][..4];
        for (entry, name) in names.iter().enumerate() {
            let name = stored_name(name).unwrap();
            let (mut from, mut to) = (node(0), node(node(0)[1]));
            while to[0] < from[0] {
                (from, to) = (to, node(to[1 + bit_of(&name, to[0])]));
            }
            assert_eq!(usize::from(to[3]), entry);
        }
    }

    #[test]
    fn a_repeated_or_long_name_is_refused() {
        assert!(written(&["a".into(), "a".into()]).unwrap_err().message().contains("used twice"));
        assert!(written(&["seventeen_letters".into()]).is_err());
    }
}
