//! Puts new files into a copy of a cartridge or an archive, at any depth.

use std::collections::BTreeMap;

use cartwheel_core::{Error as FormatError, Result, Warnings};
use cartwheel_extract::{Entry, join, walk};
use cartwheel_library::Format;
use cartwheel_nitro::compression::{Header, compress_lz10};
use cartwheel_nitro::file_table::FileTable;
use cartwheel_nitro::{narc, rom};

use super::{Error, Packed, unfit};

const LZ_PREFIX: &[u8] = b"LZ77";

/// New content, by path below the base.
pub(super) type Edits = BTreeMap<String, Vec<u8>>;

/// Each file below a base, by its path, if the base is whole and of a kind that can be changed.
pub(super) fn members(base: &Entry) -> Result<BTreeMap<String, &Entry>, Error> {
    match (&base.error, base.format) {
        (Some(error), _) => Err(unfit(base.label(""), error)),
        (None, Format::Nds | Format::Narc) => Ok(walk(&base.children).collect()),
        (None, other) => Err(unfit(
            base.label(""),
            format!("the base must be a cartridge, a NARC or a .carc, and this is {other}"),
        )),
    }
}

/// Fills in the bytes of `packed`, and what became of each edit.
pub(super) fn apply(base: &Entry, mut edits: Edits, packed: &mut Packed) -> Result<(), Error> {
    let members = members(base)?;
    edits.retain(|path, bytes| {
        members.get(path).is_none_or(|it| it.content.read().is_ok_and(|old| *old != **bytes))
    });
    let unchanged = || base.stored.read().map(Into::into);
    packed.bytes = rebuilt(base, "", &edits, packed)
        .and_then(|new| new.map_or_else(unchanged, Ok))
        .map_err(|error| unfit(base.label(""), error))?;
    let lost = edits.into_keys().filter(|path| {
        !packed.changed.contains(path) && packed.left_out.iter().all(|it| it.0 != *path)
    });
    let reason = |path: String| {
        let why = if members.contains_key(&path) {
            "it is not an ordinary file of a cartridge or a NARC"
        } else {
            "the base has no such file"
        };
        (path, why.to_owned())
    };
    packed.left_out.extend(lost.map(reason).collect::<Vec<_>>());
    Ok(())
}

/// An entry's new bytes as its container is to hold them, if anything in it has changed.
fn rebuilt(
    entry: &Entry,
    path: &str,
    edits: &Edits,
    packed: &mut Packed,
) -> Result<Option<Vec<u8>>> {
    let inside = join(path, "");
    let within =
        || edits.range(inside.clone()..).map(|it| it.0).take_while(|it| it.starts_with(&inside));
    let own = edits.get_key_value(path);
    if !matches!(entry.compression[..], [] | [Format::Lz10]) {
        let why =
            format!("only LZ10 can be written, and {path} is packed with {}", entry.compression[0]);
        packed.left_out.extend(
            own.map(|it| it.0).into_iter().chain(within()).map(|it| (it.clone(), why.clone())),
        );
        return Ok(None);
    }
    let content = match (own, entry.format) {
        (Some((_, bytes)), _) => {
            packed.changed.push(path.to_owned());
            Some(bytes.clone())
        }
        (None, Format::Nds | Format::Narc) if within().next().is_some() => {
            with_new_members(entry, path, edits, packed)?
        }
        _ => None,
    };
    let Some(content) = content else { return Ok(None) };
    if entry.compression.is_empty() {
        return Ok(Some(content));
    }
    let prefix = if Header::read(&entry.stored.read()?)?.has_prefix { LZ_PREFIX } else { &[] };
    Ok(Some([prefix, &compress_lz10(&content)?].concat()))
}

fn with_new_members(
    container: &Entry,
    path: &str,
    edits: &Edits,
    packed: &mut Packed,
) -> Result<Option<Vec<u8>>> {
    if let Some(error) = &container.error {
        return Err(FormatError::clone(error).within(path));
    }
    let (bytes, is_cartridge) = (container.content.read()?, container.format == Format::Nds);
    let table =
        if is_cartridge { rom::files(&bytes)? } else { narc::read(&bytes, &mut Warnings::new())? };
    let mut replacements = BTreeMap::new();
    for (id, inner, member) in files_by_id(container, &table) {
        replacements
            .extend(rebuilt(member, &join(path, &inner), edits, packed)?.map(|new| (id, new)));
    }
    let replace = if is_cartridge { rom::replace } else { narc::replace };
    (!replacements.is_empty()).then(|| replace(&bytes, &replacements)).transpose()
}

/// Each file of a table, with its path and its entry in the tree.
fn files_by_id<'a>(container: &'a Entry, table: &FileTable) -> Vec<(usize, String, &'a Entry)> {
    let (mut by_path, mut by_number, mut folders) =
        (BTreeMap::new(), BTreeMap::new(), vec![(String::new(), container)]);
    while let Some((folder, entry)) = folders.pop() {
        for child in &entry.children {
            let path = join(&folder, &child.name);
            if child.format == Format::Folder {
                folders.push((path, child));
                continue;
            }
            // A NARC's file that has no name is called by its id and its format.
            by_number.extend(
                path.split('.')
                    .next()
                    .and_then(|stem| stem.parse::<usize>().ok())
                    .map(|id| (id, path.clone())),
            );
            by_path.insert(path, child);
        }
    }
    let files = table.files.iter().enumerate().filter_map(|(id, file)| {
        let path = file
            .path
            .as_ref()
            .or(by_number.get(&id).filter(|_| container.format == Format::Narc))?;
        Some((id, path.clone(), by_path.remove(path)?))
    });
    files.collect()
}
