//! Masters a Mode 2 disc: a file system, and any audio tracks after it.

use std::collections::{BTreeMap, BTreeSet};

use binrw::Endian;
use cartwheel_core::{Error, Result, Writer, limits};

use super::{
    Attributes, DESCRIPTOR_LBA, DIRECTORY_FLAG, NAME_OFFSET, PRIMARY, STANDARD, TERMINATOR,
};
use crate::cue::{CueFile, CueSheet, CueTrack, Index, MOST_TRACKS, TrackKind};
use crate::sector::{
    self, DATA_BYTES, MODE2_BYTES, PER_SECOND, RAW_BYTES, SectorSize, Subheader, Submode,
};

/// The gap that closes a data track, and that comes before an audio track.
const GAP: u32 = 2 * PER_SECOND;
const MOST_SECTORS: usize = 80 * 60 * PER_SECOND as usize;
const LONGEST_NAME: usize = 30;
/// The first day of 2000. A fixed date makes the same files give the same image.
const RECORD_DATE: [u8; 7] = [100, 1, 1, 0, 0, 0, 0];
const VOLUME_DATE: &[u8; 17] = b"2000010100000000\0";
const NO_DATE: &[u8; 17] = b"0000000000000000\0";
const XA_LABEL_OFFSET: usize = 1024;
const READABLE: Attributes = Attributes::new().with_permissions(0x555);

/// A file's bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// An ordinary file.
    Data(Vec<u8>),
    /// Whole 2352-byte Mode 2 sectors, which get new addresses and checksums.
    Interleaved(Vec<u8>),
}

impl Content {
    fn sectors(&self) -> u32 {
        match self {
            Self::Data(bytes) => bytes.len().div_ceil(DATA_BYTES) as u32,
            Self::Interleaved(bytes) => (bytes.len() / RAW_BYTES) as u32,
        }
    }
}

/// Where a file will lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extent {
    /// Its first sector.
    pub lba: u32,
    /// Its bytes as a program counts them: 2336 to a sector, if it is interleaved.
    pub size: u32,
}

/// A finished disc.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiscImage {
    /// Every sector of every track.
    pub bin: Vec<u8>,
    /// The cue sheet.
    pub cue: Vec<u8>,
}

/// A disc that is being put together.
///
/// A program that holds its files' places is added first with any table, and again once
/// [`extents`](Self::extents) has told them: they depend only on names and lengths.
#[derive(Debug, Clone)]
pub struct DiscBuilder {
    label: String,
    files: BTreeMap<String, Content>,
    audio: Vec<Vec<u8>>,
}

/// The place of everything on the data track.
struct Layout<'a> {
    /// Each directory's path, first sector and sector count, in the path table's order.
    directories: Vec<(&'a str, u32, u32)>,
    files: BTreeMap<&'a str, u32>,
    path_table_sectors: u32,
    end: u32,
}

impl DiscBuilder {
    /// An empty disc with this volume label.
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), files: BTreeMap::new(), audio: Vec::new() }
    }

    /// Adds a file, or replaces the one at `path`. Names have capitals, digits, `_` and `.`.
    pub fn add(&mut self, path: &str, content: Content) -> Result<()> {
        let is_fit = |name: &str| {
            let is_allowed = |c| matches!(c, 'A'..='Z' | '0'..='9' | '_' | '.');
            (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_allowed)
        };
        let holds = |outer: &str, inner| folders(inner).any(|folder| folder == outer);
        let clashes = self.files.keys().any(|other| holds(other, path) || holds(path, other));
        if clashes || !path.split('/').all(is_fit) {
            return Err(Error::invalid_value(format!("{path:?} cannot name a file of this disc")));
        }
        if matches!(&content, Content::Interleaved(bytes) if bytes.len() % RAW_BYTES != 0) {
            return Err(Error::invalid_value(format!("{path} is not made of whole sectors")));
        }
        self.files.insert(path.to_owned(), content);
        Ok(())
    }

    /// Adds a track of stereo samples at 44,100 Hz, padded with silence to a whole sector.
    pub fn add_audio(&mut self, samples: &[i16]) {
        let mut track = Writer::new();
        track.put(samples).align(RAW_BYTES, 0);
        self.audio.push(track.finish());
    }

    /// Where each file will lie, by its path.
    pub fn extents(&self) -> BTreeMap<String, Extent> {
        let extent = |(path, lba): (&str, u32)| {
            let size = match &self.files[path] {
                Content::Data(bytes) => bytes.len() as u32,
                sectors => sectors.sectors() * MODE2_BYTES as u32,
            };
            (path.to_owned(), Extent { lba, size })
        };
        self.layout().files.into_iter().map(extent).collect()
    }

    /// The image, and a cue sheet that calls it `bin_name`.
    pub fn finish(&self, bin_name: &str) -> Result<DiscImage> {
        let layout = self.layout();
        limits::check(layout.end as usize, MOST_SECTORS, "sectors")?;
        limits::check(self.audio.len() + 1, MOST_TRACKS, "tracks")?;
        let mut bin = Vec::with_capacity(layout.end as usize * RAW_BYTES);
        put_blanks(&mut bin, DESCRIPTOR_LBA);
        put_data(&mut bin, &self.descriptor(&layout));
        put_data(&mut bin, &[&[TERMINATOR][..], STANDARD, &[1]].concat());
        for endian in [Endian::Little, Endian::Big] {
            put_data(&mut bin, &path_table(&layout, endian));
        }
        for (path, ..) in &layout.directories {
            put_data(&mut bin, &self.directory(path, &layout));
        }
        for (_, content) in self.in_order() {
            match content {
                Content::Data(bytes) => put_data(&mut bin, bytes),
                Content::Interleaved(bytes) => SectorSize::Raw.sectors(bytes).for_each(|sector| {
                    put(&mut bin, sector.subheader.unwrap_or(Subheader::DATA), sector.payload);
                }),
            }
        }
        put_blanks(&mut bin, GAP);

        let here = |bin: &[u8]| Index { file: 0, sector: (bin.len() / RAW_BYTES) as u32 };
        let track =
            |number, kind, pregap, start| CueTrack { number, kind, unstored_gap: 0, pregap, start };
        let mut tracks = vec![track(1, TrackKind::Data(SectorSize::Raw), None, here(&[]))];
        for (number, samples) in (2..).zip(&self.audio) {
            let pregap = here(&bin);
            bin.resize(bin.len() + GAP as usize * RAW_BYTES, 0);
            tracks.push(track(number, TrackKind::Audio, Some(pregap), here(&bin)));
            bin.extend_from_slice(samples);
        }
        let files = vec![CueFile { name: bin_name.to_owned(), is_big_endian: false }];
        Ok(DiscImage { bin, cue: CueSheet { files, tracks }.write()? })
    }

    /// The root's files come first, so that a cut image keeps the program that names the others.
    fn in_order(&self) -> impl Iterator<Item = (&String, &Content)> {
        let files = |is_nested| self.files.iter().filter(move |it| it.0.contains('/') == is_nested);
        files(false).chain(files(true))
    }

    fn layout(&self) -> Layout<'_> {
        let paths: BTreeSet<&str> =
            self.files.keys().flat_map(|p| folders(p)).chain([""]).collect();
        let mut directories: Vec<_> = paths.into_iter().map(|path| (path, 0, 0)).collect();
        directories.sort_by_key(|&(path, ..)| {
            (folders(path).count(), path.split('/').collect::<Vec<_>>())
        });
        let files = self.files.keys().map(|path| (path.as_str(), 0)).collect();
        let mut layout = Layout { directories, files, path_table_sectors: 0, end: 0 };
        // The tables' lengths do not depend on the places that they give.
        let sectors = |bytes: Vec<u8>| bytes.len().div_ceil(DATA_BYTES) as u32;
        layout.path_table_sectors = sectors(path_table(&layout, Endian::Little));
        let mut next = DESCRIPTOR_LBA + 2 + 2 * layout.path_table_sectors;
        for position in 0..layout.directories.len() {
            let path = layout.directories[position].0;
            let count = sectors(self.directory(path, &layout));
            layout.directories[position] = (path, next, count);
            next += count;
        }
        for (path, content) in self.in_order() {
            layout.files.insert(path, next);
            next += content.sectors();
        }
        Layout { end: next + GAP, ..layout }
    }

    fn directory(&self, path: &str, layout: &Layout) -> Vec<u8> {
        let mut records = BTreeMap::new();
        for &(other, lba, sectors) in &layout.directories {
            let (parent, name) = split(other);
            let names = [
                (other == path).then_some(&[0][..]),
                (other == split(path).0).then_some(&[1][..]),
                (parent == path && !other.is_empty()).then_some(name.as_bytes()),
            ];
            for name in names.into_iter().flatten() {
                let attributes = READABLE.with_form1(true).with_directory(true);
                records.insert(name, record(name, lba, sectors * DATA_BYTES as u32, attributes));
            }
        }
        for (file, content) in self.files.iter().filter(|(file, _)| split(file).0 == path) {
            let (size, attributes) = match content {
                Content::Data(bytes) => (bytes.len() as u32, READABLE.with_form1(true)),
                _ => (content.sectors() * DATA_BYTES as u32, READABLE.with_interleaved(true)),
            };
            let (name, lba) = (split(file).1, layout.files[file.as_str()]);
            let versioned = format!("{name}{};1", if name.contains('.') { "" } else { "." });
            records.insert(name.as_bytes(), record(versioned.as_bytes(), lba, size, attributes));
        }
        let mut directory = Writer::new();
        for record in records.values() {
            if directory.position() % DATA_BYTES + record.len() > DATA_BYTES {
                directory.align(DATA_BYTES, 0);
            }
            directory.bytes(record);
        }
        directory.finish()
    }

    fn descriptor(&self, layout: &Layout) -> Vec<u8> {
        let text =
            |text: &str, length| text.bytes().chain([b' '; 640]).take(length).collect::<Vec<_>>();
        let (_, lba, sectors) = layout.directories[0];
        let mut root =
            record(&[0], lba, sectors * DATA_BYTES as u32, READABLE.with_directory(true));
        // Here the record has no XA part.
        root.truncate(NAME_OFFSET + 1);
        root[0] = root.len() as u8;
        let table_size = path_table(layout, Endian::Little).len() as u32;
        let table = DESCRIPTOR_LBA + 2;
        let mut out = Writer::new();
        out.put(PRIMARY).bytes(STANDARD).put([1_u8, 0]);
        out.bytes(&text("PLAYSTATION", 32)).bytes(&text(&self.label, 32)).zeros(8);
        out.put(both32(layout.end)).zeros(32).put([1, 1, DATA_BYTES as u16].map(both16));
        out.put(both32(table_size));
        out.put([table, 0, (table + layout.path_table_sectors).swap_bytes(), 0]).bytes(&root);
        // The volume set, publisher and preparer; the application, and three files' names.
        out.bytes(&text("", 3 * 128)).bytes(&text("PLAYSTATION", 128 + 3 * 37));
        out.put([VOLUME_DATE, NO_DATE, NO_DATE, NO_DATE]).put(1_u8);
        out.align(XA_LABEL_OFFSET, 0).bytes(b"CD-XA001");
        out.finish()
    }
}

/// The folders around `path`, outermost first, without the root.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn both16(value: u16) -> [u16; 2] {
    [value, value.swap_bytes()]
}

fn both32(value: u32) -> [u32; 2] {
    [value, value.swap_bytes()]
}

fn record(name: &[u8], lba: u32, size: u32, attributes: Attributes) -> Vec<u8> {
    let flags = if attributes.directory() { DIRECTORY_FLAG } else { 0 };
    let mut out = Writer::new();
    out.zeros(2).put([lba, size].map(both32)).put(RECORD_DATE).put([flags, 0, 0]).put(both16(1));
    out.put(name.len() as u8).bytes(name).align(2, 0);
    out.zeros(4).put(attributes.into_bits().to_be_bytes()).bytes(b"XA");
    out.put(u8::from(attributes.interleaved())).zeros(5);
    let length = out.position() as u8;
    out.put_at(0, length);
    out.finish()
}

/// The list of directories by which the console finds a path.
fn path_table(layout: &Layout, endian: Endian) -> Vec<u8> {
    let mut out = Writer::with_endian(endian);
    for &(path, lba, _) in &layout.directories {
        let (parent, name) = split(path);
        let name = if path.is_empty() { "\0" } else { name };
        let parent = layout.directories.iter().take_while(|other| other.0 != parent).count() + 1;
        out.put([name.len() as u8, 0]).put(lba).put(parent as u16);
        out.bytes(name.as_bytes()).align(2, 0);
    }
    out.finish()
}

fn put(bin: &mut Vec<u8>, subheader: Subheader, payload: &[u8]) {
    bin.extend_from_slice(&sector::build((bin.len() / RAW_BYTES) as u32, subheader, payload));
}

fn put_data(bin: &mut Vec<u8>, bytes: &[u8]) {
    let count = bytes.len().div_ceil(DATA_BYTES);
    for (number, payload) in (1..).zip(bytes.chunks(DATA_BYTES)) {
        let is_last = number == count;
        let submode = Submode::DATA.with_end_of_record(is_last).with_end_of_file(is_last);
        put(bin, Subheader { submode, ..Subheader::DATA }, payload);
    }
}

fn put_blanks(bin: &mut Vec<u8>, count: u32) {
    (0..count).for_each(|_| put(bin, Subheader::default(), &[]));
}
