//! `LEVELnn.BIN`: a level's rooms, with their portals and meshes.

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::{Junk, Record};
use cartwheel_core::{Error, HexBytes, Reader, Result, Warnings, Writer, limits, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::face::{Corner, Face, Pool, read_groups, write_groups};
use crate::records;
use crate::space::{Bounds, Point, is_within};
use crate::texture::Texture;

const TRIANGLES: u16 = 0x60;
const QUADS: u16 = 0x61;
const NO_CORNER: u8 = 0xcd;
const TWO_SIDED: u16 = 0x200;
const SHUT: u16 = 2;
const UNUSED_RECORD_BYTES: usize = 56;
const MESH_HEADER_BYTES: usize = 28;
const VERTEX_BYTES: usize = 12;
/// Four corners each never need more vertices than a byte can number.
const FACES_IN_A_MESH: usize = 64;

/// A level's rooms. Their meshes are in its glTF and not in its JSON.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// The rooms, which are numbered from 0.
    pub rooms: Vec<Room>,
}

/// A box of the world, and what is drawn in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Room {
    /// The origin of its meshes and portals.
    pub center: Point,
    /// Its least x, y and z in the world.
    pub min: Point,
    /// Its greatest x, y and z in the world.
    pub max: Point,
    /// The openings into other rooms.
    pub portals: Vec<Portal>,
    /// The rooms that can be seen from it. If there are none, any can.
    pub visible_rooms: Vec<u8>,
    /// Records of 24 bytes, whose meaning is not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extras: Vec<HexBytes>,
    /// The faces of each mesh. The writer divides a mesh that has too many vertices.
    #[serde(skip)]
    pub meshes: Vec<Vec<Face>>,
    /// Bytes of unknown meaning in its record and then in each portal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layout: Vec<Junk>,
}

/// An opening through which another room is seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[br(map = Self::from_stored)]
#[bw(map = |portal: &Self| portal.stored())]
#[serde(deny_unknown_fields)]
pub struct Portal {
    /// Its outline, from its room's centre.
    pub corners: [[i16; 3]; 4],
    /// The room beyond it.
    pub leads_to: u16,
    /// Whether it hides that room.
    pub is_shut: bool,
}

type StoredPortal = ([([i16; 3], u16); 4], [u8; 16]);

impl Portal {
    fn from_stored((corners, _): StoredPortal) -> Self {
        let [flags, leads_to, ..] = corners.map(|corner| corner.1);
        Self { corners: corners.map(|corner| corner.0), leads_to, is_shut: flags & SHUT != 0 }
    }

    fn stored(&self) -> StoredPortal {
        let words = [if self.is_shut { SHUT } else { 0 }, self.leads_to, 0, 0];
        (std::array::from_fn(|at| (self.corners[at], words[at])), [0; 16])
    }
}

#[derive(BinRead, BinWrite)]
struct RoomRecord {
    #[brw(pad_after = 4)]
    center: Point,
    #[brw(pad_after = 4)]
    min: Point,
    #[brw(pad_after = 4)]
    max: Point,
    #[brw(pad_after = 4)]
    portal_count: u32,
    #[brw(pad_after = 52)]
    extra_count: u32,
}

#[derive(BinRead, BinWrite)]
struct Vertex {
    #[brw(pad_after = 2)]
    position: [i16; 3],
    #[brw(pad_after = 1)]
    color: [u8; 3],
}

impl Room {
    /// Whether a point lies within its bounds, edges included.
    pub(crate) fn contains(&self, point: Point) -> bool {
        is_within(point, self.min, self.max)
    }
}

fn counted<T: for<'a> BinRead<Args<'a> = ()>>(reader: &mut Reader, what: &str) -> Result<Vec<T>> {
    let count = reader.size32(what)?;
    reader.list(count, what)
}

fn counted_with_junk<T: Record>(reader: &mut Reader, what: &str) -> Result<Vec<(T, Junk)>> {
    let count = reader.size32(what)?;
    records::with_junk(reader, count, what)
}

impl Level {
    /// The first room that contains a point.
    pub fn room_at(&self, point: Point) -> Option<usize> {
        self.rooms.iter().position(|room| room.contains(point))
    }

    /// Reads the file. A damaged mesh or face is left out, with a warning.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        limits::check(bytes.len() / 8, limits::FACES, "possible faces")?;
        let mut reader = Reader::new(bytes);
        counted::<[u8; UNUSED_RECORD_BYTES]>(&mut reader, "the first section")?;
        let mut portals = counted_with_junk::<Portal>(&mut reader, "the portals")?.into_iter();
        let mut extras = counted::<[u8; 24]>(&mut reader, "the extras")?.into_iter();
        let records = counted_with_junk::<RoomRecord>(&mut reader, "the rooms")?;
        let claimed: u64 = records.iter().map(|(room, _)| u64::from(room.portal_count)).sum();
        if claimed != portals.len() as u64 {
            warnings.push(format!("the rooms claim {claimed} of {} portals", portals.len()));
        }

        let lists_start = reader.position();
        let mut rooms = Vec::new();
        for (RoomRecord { center, min, max, portal_count, extra_count }, junk) in records {
            let (portals, of_portals) = portals.by_ref().take(portal_count as usize).unzip();
            let count = reader.u8("a count of visible rooms")?.into();
            let visible = reader.bytes(count, "a list of visible rooms")?;
            let extras = extras.by_ref().take(extra_count as usize);
            rooms.push(Room {
                center,
                min,
                max,
                portals,
                visible_rooms: visible.iter().filter_map(|room| room.checked_sub(1)).collect(),
                extras: extras.map(|extra| HexBytes(extra.into())).collect(),
                meshes: Vec::new(),
                layout: records::layout(junk, of_portals),
            });
        }
        reader.skip(padding(reader.position() - lists_start), "the padding")?;

        let lengths: Vec<u32> = reader.list(rooms.len(), "the rooms' lengths")?;
        let parts =
            lengths.into_iter().map(|length| reader.take(length as usize, "a room's meshes"));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let textures = counted::<Texture>(&mut reader, "the texture records")?;
        if reader.remaining() != 0 {
            warnings.push(format!("{} bytes follow the texture records", reader.remaining()));
        }
        for (number, (room, part)) in rooms.iter_mut().zip(parts).enumerate() {
            let whole = read_meshes(part, &textures, number, &mut room.meshes, warnings);
            warnings.rescue(whole, format_args!("the rest of room {number}"));
        }
        Ok(Self { rooms })
    }

    /// The file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let rooms = &self.rooms;
        let mut writer = Writer::new();
        writer.put([0, rooms.iter().map(|room| room.portals.len() as u32).sum()]);
        for room in rooms {
            for (portal, position) in room.portals.iter().zip(1..) {
                writer.bytes(&records::stored(portal, &room.layout, position));
            }
        }
        let extras = rooms.iter().flat_map(|room| &room.extras).map(|extra| {
            <[u8; 24]>::try_from(&extra[..])
                .map_err(|_| Error::invalid_value("an extra is not 24 bytes"))
        });
        let extras = extras.collect::<Result<Vec<_>>>()?;
        writer.put(extras.len() as u32).put(extras).put(rooms.len() as u32);
        for &Room { center, min, max, ref portals, ref extras, ref layout, .. } in rooms {
            let (portal_count, extra_count) = (portals.len() as u32, extras.len() as u32);
            let record = RoomRecord { center, min, max, portal_count, extra_count };
            writer.bytes(&records::stored(&record, layout, 0));
        }

        let lists_start = writer.position();
        for room in rooms {
            writer.put(narrow::<u8>(room.visible_rooms.len(), "a count of visible rooms")?);
            for &visible in &room.visible_rooms {
                writer.put(narrow::<u8>(usize::from(visible) + 1, "a visible room")?);
            }
        }
        writer.zeros(padding(writer.position() - lists_start));

        let mut textures = Pool::new();
        let parts = rooms.iter().map(|room| write_meshes(&room.meshes, &mut textures));
        put_with_lengths(&mut writer, &parts.collect::<Result<Vec<_>>>()?);
        writer.put(textures.values.len() as u32).put(textures.values);
        Ok(writer.finish())
    }
}

/// Lists that end on a multiple of four are still followed by four bytes.
fn padding(length: usize) -> usize {
    4 - length % 4
}

fn put_with_lengths(writer: &mut Writer, pieces: &[Vec<u8>]) {
    let lengths: Vec<u32> = pieces.iter().map(|piece| piece.len() as u32).collect();
    writer.put(lengths).bytes(&pieces.concat());
}

fn read_meshes(
    mut reader: Reader,
    textures: &[Texture],
    room: usize,
    meshes: &mut Vec<Vec<Face>>,
    warnings: &mut Warnings,
) -> Result<()> {
    for (number, length) in counted::<u32>(&mut reader, "the meshes' lengths")?.iter().enumerate() {
        let mesh = reader.take(*length as usize, "a mesh")?;
        let (name, mut faces) = (format!("mesh {number} of room {room}"), Vec::new());
        let whole = read_mesh(mesh, textures, |face| match face {
            Some(face) => faces.push(face),
            None => warnings.push(format!("a face of {name} names a missing vertex or texture")),
        });
        warnings.rescue(whole, format_args!("the rest of {name}"));
        meshes.push(faces);
    }
    Ok(())
}

fn read_mesh(
    mut mesh: Reader,
    textures: &[Texture],
    mut add: impl FnMut(Option<Face>),
) -> Result<()> {
    let (_link, _bounds, count, groups): (u32, Bounds, u32, u32) = mesh.read("a mesh's header")?;
    let vertices: Vec<Vertex> = mesh.list(count as usize, "a vertex")?;
    read_groups(&mut mesh.at(groups as usize, "the faces")?, |kind, reader| {
        let corner_count = match kind {
            TRIANGLES => 3,
            QUADS => 4,
            _ => return Err(reader.malformed(format!("{kind:#x} is no kind of face"))),
        };
        let (indices, texture, flags): ([u8; 4], u16, u16) = reader.read("a face")?;
        let corner = |&index: &u8| {
            let &Vertex { position, color } = vertices.get(usize::from(index))?;
            Some(Corner { position, color })
        };
        let corners = indices[..corner_count].iter().map(corner).collect::<Option<_>>();
        add(corners.zip(textures.get(usize::from(texture))).map(|(corners, &texture)| Face {
            corners,
            texture: Some(texture),
            is_two_sided: flags & TWO_SIDED != 0,
            ..Face::default()
        }));
        Ok(())
    })
}

fn write_meshes(meshes: &[Vec<Face>], textures: &mut Pool<Texture>) -> Result<Vec<u8>> {
    let mut written = Vec::new();
    for faces in meshes {
        match write_mesh(faces, textures) {
            Ok(mesh) => written.push(mesh),
            Err(_) => {
                for faces in faces.chunks(FACES_IN_A_MESH) {
                    written.push(write_mesh(faces, textures)?);
                }
            }
        }
    }
    let mut writer = Writer::new();
    put_with_lengths(writer.put(written.len() as u32), &written);
    Ok(writer.finish())
}

fn write_mesh(faces: &[Face], textures: &mut Pool<Texture>) -> Result<Vec<u8>> {
    let mut vertices = Pool::new();
    let stored = faces.iter().map(|face| {
        let untextured = || Error::invalid_value("a room's face needs a texture");
        let texture = textures.number(face.texture.ok_or_else(untextured)?);
        let mut writer = Writer::new();
        writer.put(vertices.indices(
            face.corners.iter().copied(),
            NO_CORNER,
            "a vertex's index",
        )?);
        writer
            .put([narrow(texture, "a texture's index")?, u16::from(face.is_two_sided) * TWO_SIDED]);
        Ok((if face.is_quad()? { QUADS } else { TRIANGLES }, writer.finish()))
    });
    let stored = stored.collect::<Result<Vec<_>>>()?;
    let Bounds { min, max } = Bounds::around(vertices.values.iter().map(|corner| corner.position));
    let count = vertices.values.len();
    let mut writer = Writer::new();
    // The word after the lower bound has no known meaning, but the game accepts this value.
    writer.put((0_u32, min, 0x80_u16, max, 0_u16));
    writer.put([count, MESH_HEADER_BYTES + VERTEX_BYTES * count].map(|it| it as u32));
    for Corner { position, color } in vertices.values {
        writer.put(Vertex { position, color });
    }
    write_groups(&mut writer, &stored)?;
    Ok(writer.finish())
}
