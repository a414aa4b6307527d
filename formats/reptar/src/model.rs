//! `DBnnMOD.BIN`, a level's rigid models, and `.CMD`, which is one model alone.

use std::collections::BTreeMap;

use binrw::{BinRead, BinWrite};
use bitfield_struct::bitfield;
use cartwheel_core::{Error, Reader, Result, Warnings, Writer, limits, narrow};
use cartwheel_psx::vram::NEUTRAL;

use crate::face::{Corner, Face, Pool, read_groups, write_groups};
use crate::space::{Bounds, vector};
use crate::texture::{Blend, Texture};

const MAGIC: [u8; 4] = 0xc0de_0001_u32.to_le_bytes();
const HEADER_BYTES: usize = 32;
const BOX_BYTES: usize = 16;
const PLAIN_FACE_BYTES: usize = 12;
/// A face names its vertices and colours by a byte.
const REACHABLE: usize = 256;

#[bitfield(u32)]
struct Entry {
    #[bits(21)]
    offset: usize,
    #[bits(11)]
    id: u16,
}

#[bitfield(u16)]
struct Kind {
    #[bits(2)]
    __: u8,
    is_textured: bool,
    is_quad: bool,
    is_shaded: bool,
    #[bits(default = true)]
    is_polygon: bool,
    #[bits(10)]
    __: u16,
}

#[bitfield(u32)]
struct FaceFlags {
    is_two_sided: bool,
    #[bits(4)]
    __: u8,
    #[bits(2)]
    blend: Blend,
    is_semi_transparent: bool,
    #[bits(24)]
    __: u32,
}

#[derive(BinRead, BinWrite)]
struct Header {
    #[brw(pad_before = 8)]
    radius: u16,
    box_count: u16,
    boxes: u32,
    vertex_count: u16,
    color_count: u16,
    vertices: u32,
    colors: u32,
    groups: u32,
}

/// A rigid mesh of at most 256 vertices, with the boxes by which it collides.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Model {
    /// Its faces. Where two lie in one plane, the earlier shows.
    pub faces: Vec<Face>,
    /// Its collision volumes.
    pub boxes: Vec<Bounds>,
    /// The radius by which it is culled.
    pub radius: u16,
    /// Whether it is first in its file. It then stands in for absent models, and hides a prop.
    pub is_fallback: bool,
}

impl Model {
    /// A model with one box around its faces.
    pub fn new(faces: Vec<Face>) -> Self {
        let positions = || faces.iter().flat_map(|face| &face.corners).map(|it| it.position);
        let radius = positions().map(|position| vector(position).length().ceil() as u16).max();
        let (boxes, radius) = (vec![Bounds::around(positions())], radius.unwrap_or(0));
        Self { faces, boxes, radius, is_fallback: false }
    }

    /// Reads a `.CMD` file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        Self::read_at(Reader::new(bytes), "the model", &mut 0, warnings)
    }

    /// Adds to `work` its boxes and the faces that it passed, even if it fails.
    fn read_at(
        start: Reader,
        name: &str,
        work: &mut usize,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let header: Header = { start }.read("a model's header")?;
        let array = |offset: u32, count: u16, what| {
            start.at(if count == 0 { 0 } else { offset as usize }, what)
        };
        let reachable = |count: u16| usize::from(count).min(REACHABLE);
        let vertices: Vec<([i16; 3], i16)> =
            array(header.vertices, header.vertex_count, "the vertices")?
                .list(reachable(header.vertex_count), "a vertex")?;
        let colors: Vec<([u8; 3], u8)> = array(header.colors, header.color_count, "the colours")?
            .list(reachable(header.color_count), "a colour")?;
        let boxes = array(header.boxes, header.box_count, "the boxes").and_then(|mut boxes| {
            let count = header.box_count.into();
            boxes.take(count * BOX_BYTES, "the list of boxes")?.list(count, "a box")
        });
        let boxes = warnings.salvage(boxes, format_args!("the collision of {name}"));
        let boxes: Vec<Bounds> = boxes.unwrap_or_default();
        *work += boxes.len();

        let (mut faces, mut stored_faces, mut greyed) = (Vec::new(), 0, 0);
        let mut groups = start.at(header.groups as usize, "the faces")?;
        let whole = read_groups(&mut groups, |bits, reader| {
            let kind = Kind::from_bits(bits);
            if !(0x20..0x40).contains(&bits) || bits % 4 != 0 {
                return Err(reader.malformed(format!("{bits:#x} is no kind of face")));
            }
            stored_faces += 1;
            limits::check(stored_faces, limits::FACES, "faces")?;
            let (flags, indices, paint): (u32, [u8; 4], [u8; 4]) = reader.read("a face")?;
            let flags = FaceFlags::from_bits(flags);
            let texture: Option<Texture> =
                kind.is_textured().then(|| reader.read("a texture record")).transpose()?;
            let corners = (0..3 + usize::from(kind.is_quad())).map(|at| {
                let color = match colors.get(usize::from(paint[at])) {
                    _ if !kind.is_shaded() => [paint[0], paint[1], paint[2]],
                    Some(&(color, _)) => color,
                    None => {
                        greyed += 1;
                        NEUTRAL
                    }
                };
                Some(Corner { position: vertices.get(usize::from(indices[at]))?.0, color })
            });
            let blend = texture.map_or(flags.blend(), |texture| texture.blend);
            faces.extend(corners.collect::<Option<_>>().map(|corners| Face {
                corners,
                texture,
                blend: flags.is_semi_transparent().then_some(blend),
                is_two_sided: flags.is_two_sided(),
                is_shaded: kind.is_shaded(),
            }));
            Ok(())
        });
        *work += groups.position() / PLAIN_FACE_BYTES;
        whole?;
        if let lost @ 1.. = stored_faces - faces.len() {
            warnings.push(format!("{name} loses {lost} of its faces, which name missing vertices"));
        }
        if greyed != 0 {
            warnings.push(format!("{name} lacks the colour of {greyed} of its corners"));
        }
        Ok(Self { faces, boxes, radius: header.radius, is_fallback: false })
    }

    /// A `.CMD` file.
    pub fn write(&self) -> Result<Vec<u8>> {
        let (mut vertices, mut colors) = (Pool::new(), Pool::new());
        let faces = self.faces.iter().map(|face| {
            let (is_quad, corners) = (face.is_quad()?, || face.corners.iter());
            let [red, green, blue] = face.corners[0].color;
            let is_shaded = face.is_shaded || corners().any(|it| it.color != [red, green, blue]);
            let flags = FaceFlags::new()
                .with_is_two_sided(face.is_two_sided)
                .with_is_semi_transparent(face.blend.is_some())
                .with_blend(face.blend.unwrap_or_default());
            let mut writer = Writer::new();
            writer.put(flags.into_bits());
            writer.put(vertices.indices(corners().map(|it| it.position), 0, "a vertex's index")?);
            writer.put(match is_shaded {
                true => colors.indices(corners().map(|it| it.color), 0, "a colour's index")?,
                false => [red, green, blue, 0],
            });
            writer.put(
                face.texture.map(|it| Texture { blend: face.blend.unwrap_or(it.blend), ..it }),
            );
            let kind = Kind::new().with_is_textured(face.texture.is_some());
            Ok((kind.with_is_quad(is_quad).with_is_shaded(is_shaded).into_bits(), writer.finish()))
        });
        let faces = faces.collect::<Result<Vec<_>>>()?;

        let mut writer = Writer::new();
        let vertices: Vec<_> = vertices.values.into_iter().map(|it| (it, 0_i16)).collect();
        let colors: Vec<_> = colors.values.into_iter().map(|it| (it, 0_u8)).collect();
        let header = Header {
            radius: self.radius,
            box_count: narrow(self.boxes.len(), "the box count")?,
            vertex_count: vertices.len() as u16,
            color_count: colors.len() as u16,
            boxes: writer.zeros(HEADER_BYTES).position() as u32,
            vertices: writer.put(&self.boxes).position() as u32,
            colors: writer.put(vertices).position() as u32,
            groups: writer.put(colors).position() as u32,
        };
        write_groups(writer.put_at(0, header), &faces)?;
        Ok(writer.finish())
    }
}

/// A level's models by id. An id means the same thing in every level.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Models(pub BTreeMap<u16, Model>);

impl Models {
    /// The id of the model that a hierarchy's part shows when it asks for `id`.
    pub fn resolve(&self, id: u32) -> Option<u16> {
        let fallback = || self.0.iter().find(|(_, model)| model.is_fallback).map(|(&id, _)| id);
        u16::try_from(id).ok().filter(|id| self.0.contains_key(id)).or_else(fallback)
    }

    /// Reads the file. A damaged model is left out, and reported as damage.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        reader.expect(&MAGIC, "the magic")?;
        let [count, _] = reader.read::<[u16; 2]>("the count")?;
        let entries: Vec<u32> = reader.list(count.into(), "the table")?;
        let mut offsets = BTreeMap::new();
        for entry in entries.into_iter().filter(|&it| it != u32::MAX).map(Entry::from_bits) {
            if *offsets.entry(entry.id()).or_insert(entry.offset()) != entry.offset() {
                warnings.push(format!("two models have the id {}; the first is kept", entry.id()));
            }
        }
        let (mut models, mut work) = (BTreeMap::new(), 0);
        for (id, offset) in offsets {
            let name = format!("model {id}");
            let start = reader.at(reader.position() + offset, "the model");
            let model = start.and_then(|start| Model::read_at(start, &name, &mut work, warnings));
            // Every id may lead to one long model, whether that is whole or not.
            limits::check(work, limits::FACES, "faces and boxes")?;
            let Some(model) = warnings.rescue(model, name) else { continue };
            models.insert(id, Model { is_fallback: offset == 0, ..model });
        }
        Ok(Self(models))
    }

    /// The file. If no model is the fallback, an empty one with no id comes first.
    pub fn write(&self) -> Result<Vec<u8>> {
        let fallback = self.0.values().find(|model| model.is_fallback);
        let mut data = fallback.unwrap_or(&Model::default()).write()?;
        let mut writer = Writer::new();
        writer.bytes(&MAGIC).put([narrow::<u16>(self.0.len(), "the model count")?, 0]);
        for (&id, model) in &self.0 {
            let offset = if model.is_fallback { 0 } else { data.len() };
            let entry =
                Entry::new().with_id_checked(id).and_then(|it| it.with_offset_checked(offset));
            let unfit = |()| Error::invalid_value(format!("model {id} is past id 2047 or 2 MiB"));
            writer.put(entry.map_err(unfit)?.into_bits());
            if !model.is_fallback {
                data.extend(model.write().map_err(|error| error.within(format!("model {id}")))?);
            }
        }
        writer.bytes(&data);
        Ok(writer.finish())
    }
}
