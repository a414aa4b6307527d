//! Walks the meshes of levels and models as they are stored.
//!
//! The readers keep faces, and not the tables and groups that the published totals count. Sharing no
//! code with them also makes this a second opinion.

use std::collections::BTreeMap;

use cartwheel_core::{Error, Reader, Result, Warnings};

const END_OF_GROUPS: u16 = 0xFF;
const ROOM_TRIANGLES: u16 = 0x60;
const ROOM_QUADS: u16 = 0x61;
const UNUSED_CORNER: u8 = 0xCD;
const MODEL_MAGIC: u32 = 0xC0DE_0001;
const EMPTY_ENTRY: u32 = u32::MAX;
const OFFSET_BITS: u32 = 21;
const TEXTURED: u16 = 0x04;
const QUAD: u16 = 0x08;

/// `LEVELnn.BIN`.
#[derive(Debug, Default)]
pub(super) struct StoredLevel {
    pub(super) meshes: usize,
    pub(super) triangles: usize,
    /// The faces with flags, and the triangles whose fourth byte is not the usual one.
    pub(super) unusual_faces: usize,
    pub(super) most_vertices: usize,
    pub(super) most_faces: usize,
    pub(super) textures: usize,
    pub(super) textures_used: usize,
    pub(super) first_section: usize,
    pub(super) portals: usize,
    pub(super) portals_claimed: usize,
    pub(super) extras: usize,
}

fn ended(reader: &Reader, what: &str) -> Result<()> {
    match reader.remaining() {
        0 => Ok(()),
        left => Err(Error::malformed(reader.file_offset(), format!("{left} bytes follow {what}"))),
    }
}

fn section<'a>(file: &mut Reader<'a>, record: usize) -> Result<&'a [u8]> {
    let count = file.size32("a section's count")?;
    file.bytes(count.saturating_mul(record), "a section")
}

impl StoredLevel {
    /// Fails unless every length is used to its last byte, and every index is in range.
    pub(super) fn read(bytes: &[u8], _: &mut Warnings) -> Result<Self> {
        let (mut file, mut level) = (Reader::new(bytes), Self::default());
        level.first_section = section(&mut file, 56)?.len() / 56;
        level.portals = section(&mut file, 48)?.len() / 48;
        level.extras = section(&mut file, 24)?.len() / 24;
        let rooms = section(&mut file, 112)?.chunks(112);
        let lists = file.position();
        for room in rooms.clone() {
            level.portals_claimed += Reader::new(&room[0x30..]).size32("a count of portals")?;
            let visible = file.u8("a count of visible rooms")?;
            file.skip(visible.into(), "the visible rooms")?;
        }
        file.skip(4 - (file.position() - lists) % 4, "the padding")?;
        for length in file.list::<u32>(rooms.len(), "the rooms' lengths")? {
            let mut room = file.take(length as usize, "a room")?;
            let count = room.size32("a count of meshes")?;
            for length in room.list::<u32>(count, "the meshes' lengths")? {
                level.add_mesh(room.bytes(length as usize, "a mesh")?)?;
            }
            ended(&room, "a room's meshes")?;
        }
        level.textures = section(&mut file, 12)?.len() / 12;
        ended(&file, "the texture records").map(|()| level)
    }

    fn add_mesh(&mut self, mesh: &[u8]) -> Result<()> {
        let (vertices, start): (u32, u32) = Reader::new(mesh).at(0x14, "a mesh")?.read("a mesh")?;
        let (mut groups, mut faces) = (Reader::new(mesh).at(start as usize, "a mesh's groups")?, 0);
        loop {
            let (corners, count) = match groups.read::<(u16, u16)>("a group")? {
                (END_OF_GROUPS, _) => break,
                (ROOM_TRIANGLES, count) => (3, count),
                (ROOM_QUADS, count) => (4, count),
                (kind, _) => {
                    return Err(Error::malformed(
                        groups.position(),
                        format!("a group is of kind {kind:#x}"),
                    ));
                }
            };
            for _ in 0..count {
                let (indices, texture, flags): ([u8; 4], u16, u16) = groups.read("a face")?;
                check_indices(&indices[..corners], vertices, &groups)?;
                self.triangles += usize::from(corners == 3);
                self.unusual_faces +=
                    usize::from(flags != 0 || corners == 3 && indices[3] != UNUSED_CORNER);
                self.textures_used = self.textures_used.max(usize::from(texture) + 1);
                faces += 1;
            }
        }
        self.meshes += 1;
        (self.most_vertices, self.most_faces) =
            (self.most_vertices.max(vertices as usize), self.most_faces.max(faces));
        ended(&groups, "a mesh's last group")
    }
}

fn check_indices(indices: &[u8], vertices: u32, at: &Reader) -> Result<()> {
    match indices.iter().find(|&&index| u32::from(index) >= vertices) {
        Some(index) => Err(Error::malformed(
            at.file_offset(),
            format!("a face has vertex {index} of {vertices}"),
        )),
        None => Ok(()),
    }
}

/// `DBnnMOD.BIN`.
#[derive(Debug, Default)]
pub(super) struct StoredModels {
    /// Each entry's id, unless it is empty.
    pub(super) ids: Vec<Option<u32>>,
    pub(super) faces_by_kind: BTreeMap<u16, usize>,
    /// Whether each model ends where the next begins.
    pub(super) is_packed: bool,
}

impl StoredModels {
    pub(super) fn read(bytes: &[u8], _: &mut Warnings) -> Result<Self> {
        let (mut file, mut models, mut spans) =
            (Reader::new(bytes), Self::default(), BTreeMap::new());
        let (MODEL_MAGIC, count, _): (u32, u16, u16) = file.read("the header")? else {
            return Err(Error::malformed(0, "it lacks the magic"));
        };
        let mut faces_left = cartwheel_core::limits::FACES;
        for entry in file.list::<u32>(count.into(), "the entries")? {
            models.ids.push((entry != EMPTY_ENTRY).then_some(entry >> OFFSET_BITS));
            if entry != EMPTY_ENTRY {
                let start = (entry & ((1 << OFFSET_BITS) - 1)) as usize;
                let model = file.rest().get(start..).unwrap_or_default();
                spans.insert(start, start + models.add_model(model, &mut faces_left)?);
            }
        }
        models.is_packed = spans.values().zip(spans.keys().skip(1)).all(|(end, next)| end == next);
        Ok(models)
    }

    /// Gives its length.
    fn add_model(&mut self, model: &[u8], faces_left: &mut usize) -> Result<usize> {
        let mut header = Reader::new(model).at(0x0A, "a model")?;
        let (boxes, boxes_at, vertices, colors): (u16, u32, u16, u16) = header.read("a model")?;
        let [vertices_at, colors_at, groups_at]: [u32; 3] = header.read("a model")?;
        let mut groups = Reader::new(model).at(groups_at as usize, "a model's groups")?;
        while let (kind @ ..END_OF_GROUPS, count) = groups.read::<(u16, u16)>("a group")? {
            // Entries may share one model, so a small file can ask for any amount of walking.
            *faces_left = faces_left
                .checked_sub(usize::from(count) + 1)
                .ok_or_else(|| Error::over_limit("it has too many faces"))?;
            *self.faces_by_kind.entry(kind).or_default() += usize::from(count);
            for _ in 0..count {
                let face = groups.bytes(if kind & TEXTURED == 0 { 12 } else { 24 }, "a face")?;
                check_indices(
                    &face[4..if kind & QUAD == 0 { 7 } else { 8 }],
                    vertices.into(),
                    &groups,
                )?;
            }
        }
        let arrays = [(boxes_at, boxes, 16), (vertices_at, vertices, 8), (colors_at, colors, 4)];
        let ends = arrays
            .into_iter()
            .filter(|it| it.1 > 0)
            .map(|(at, count, size)| at as usize + usize::from(count) * size);
        Ok(ends.fold(groups.file_offset(), usize::max))
    }
}
