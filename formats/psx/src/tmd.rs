//! TMD: models, as the console's graphics library draws them. X is right, Y down and Z away.

use binrw::BinRead;
use bitfield_struct::bitfield;
use cartwheel_core::{Context, Error, Reader, Result, Warnings, limits};

use crate::vram::{Blend, Depth, NEUTRAL, TextureSource};

/// The first bytes of every TMD, which are too plain to go by alone.
pub const MAGIC: [u8; 4] = [0x41, 0, 0, 0];
const HEADER_SIZE: usize = 12;
const OBJECT_SIZE: usize = 28;

/// A model file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tmd {
    /// Its parts, each around its own origin.
    pub objects: Vec<Vec<Primitive>>,
}

/// A polygon, line or sprite.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Primitive {
    /// What its corners make.
    pub shape: Shape,
    /// The corners.
    pub corners: Vec<Corner>,
    /// Where its texture lies in video memory.
    pub texture: Option<Texture>,
    /// How it mixes with what lies behind, if it is semi-transparent.
    pub blend: Option<Blend>,
    /// Whether its back is drawn too.
    pub is_double_sided: bool,
}

/// What a primitive's corners make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Three corners, clockwise from the front, or four, of which the last three make a second triangle.
    Polygon,
    /// Two corners.
    Line,
    /// One corner: the top left of a rectangle of this many texels that faces the screen.
    Sprite([u16; 2]),
}

/// A corner of a primitive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corner {
    /// Where it is.
    pub position: [i16; 3],
    /// Its normal in 4096ths, if it is lit.
    pub normal: Option<[i16; 3]>,
    /// Its colour. A texture is multiplied by it, over [`NEUTRAL`].
    pub color: [u8; 3],
    /// Its texel in the page.
    pub uv: [u8; 2],
}

/// A texture page and a palette.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Texture {
    /// How the page's cells hold texels.
    pub depth: Depth,
    /// The page's top left cell.
    pub page: [usize; 2],
    /// The palette's first cell, if the depth needs one.
    pub palette: Option<[usize; 2]>,
}

/// The head of a packet.
#[bitfield(u32)]
struct Packet {
    drawn_words: u8,
    words: u8,
    is_unlit: bool,
    is_double_sided: bool,
    is_graded: bool,
    #[bits(5)]
    __: u8,
    is_raw_texture: bool,
    is_semi_transparent: bool,
    is_textured: bool,
    is_quad: bool,
    is_gouraud: bool,
    #[bits(3)]
    code: u8,
}

const POLYGON: u8 = 1;
const LINE: u8 = 2;
const SPRITE: u8 = 3;

/// The offset and the count of each of an object's lists.
#[derive(BinRead)]
struct Lists {
    vertices: [u32; 2],
    normals: [u32; 2],
    #[br(pad_after = 4)]
    primitives: [u32; 2],
}

impl Lists {
    fn starts(&self) -> impl Iterator<Item = usize> {
        let lists = [self.vertices, self.normals, self.primitives].into_iter();
        lists.filter(|&[_, count]| count > 0).map(|[start, _]| start as usize)
    }
}

/// Whether a file of `length` bytes starts with a TMD header whose first object lies inside it.
pub fn is_tmd(head: &[u8], length: u64) -> bool {
    let fits = |(magic, flags, count, first): ([u8; 4], u32, u32, Lists)| {
        let inside = u64::from(count) * OBJECT_SIZE as u64..length;
        let is_inside = |start: usize| start.is_multiple_of(4) && inside.contains(&(start as u64));
        (magic, flags) == (MAGIC, 0)
            && count > 0
            && first.starts().count() >= 2
            && first.starts().all(is_inside)
    };
    Reader::new(head).read("the header").is_ok_and(fits)
}

impl Tmd {
    /// Reads a file. A primitive that makes no sense is left out, with a warning.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        reader.expect(&MAGIC, "the id")?;
        let has_addresses = reader.u32("the flags")? & 1 != 0;
        let count = reader.size32("the object count")?;
        let table: Vec<Lists> = reader.list(count, "an object")?;
        let total = table.iter().map(|lists| lists.primitives[1] as usize).sum();
        limits::check(total, limits::TMD_PRIMITIVES, "primitives")?;
        // A file that was saved from memory holds addresses. Its first list follows the table.
        let lowest = table.iter().flat_map(Lists::starts).min().filter(|_| has_addresses);
        let base = lowest.map_or(0, |lowest| lowest.saturating_sub(count * OBJECT_SIZE));
        let body = reader.at(HEADER_SIZE, "the object table")?;
        let objects = table.iter().enumerate().map(|(number, lists)| {
            let mut skip = |error: Error| {
                warnings
                    .push(format!("object {number}: a primitive is left out: {}", error.message()));
            };
            read_object(body, base, lists, &mut skip).within(|| format!("object {number}"))
        });
        Ok(Self { objects: objects.collect::<Result<_>>()? })
    }
}

fn read_object(
    body: Reader,
    base: usize,
    lists: &Lists,
    skip: &mut dyn FnMut(Error),
) -> Result<Vec<Primitive>> {
    let start_of = |[start, count]: [u32; 2], what| {
        body.at(if count == 0 { 0 } else { start as usize - base }, what)
    };
    let vectors = |list: [u32; 2], what| start_of(list, what)?.bytes(8 * list[1] as usize, what);
    let object = Object {
        vertices: vectors(lists.vertices, "the list of vertices")?.as_chunks().0,
        normals: vectors(lists.normals, "the list of normals")?.as_chunks().0,
    };
    let mut packets = start_of(lists.primitives, "the list of primitives")?;
    let mut primitives = Vec::new();
    for _ in 0..lists.primitives[1] {
        let packet = Packet::from_bits(packets.u32("a primitive")?);
        let data = packets.take(4 * usize::from(packet.words()), "a primitive")?;
        match object.primitive(packet, data) {
            Ok(primitive) => primitives.push(primitive),
            Err(error) => skip(error),
        }
    }
    Ok(primitives)
}

struct Object<'a> {
    vertices: &'a [[u8; 8]],
    normals: &'a [[u8; 8]],
}

impl Object<'_> {
    fn primitive(&self, packet: Packet, mut data: Reader) -> Result<Primitive> {
        let (shape, corners, texture) = match packet.code() {
            POLYGON => self.outline(packet, 3 + usize::from(packet.is_quad()), &mut data)?,
            LINE => {
                self.outline(packet.with_is_unlit(true).with_is_textured(false), 2, &mut data)?
            }
            SPRITE => self.sprite(packet, &mut data)?,
            code => return Err(data.malformed(format!("its kind, {code}, is unknown"))),
        };
        let blend = texture.map_or(Blend::Average, |source| source.blend);
        let texture = texture.map(|TextureSource { page, depth, palette, .. }| Texture {
            depth,
            page: page.map(usize::from),
            palette: depth.palette_size().map(|_| palette.map(usize::from)),
        });
        let blend = packet.is_semi_transparent().then_some(blend);
        Ok(Primitive { shape, corners, texture, blend, is_double_sided: packet.is_double_sided() })
    }

    /// A polygon or line: its texels, then its colours, then its normals and vertices.
    fn outline(&self, packet: Packet, count: usize, data: &mut Reader) -> Result<Parts> {
        let mut corners = vec![Corner { color: NEUTRAL, ..Corner::default() }; count];
        let mut texture = None;
        if packet.is_textured() {
            let texels: Vec<([u8; 2], u16)> = data.list(count, "a texel")?;
            corners.iter_mut().zip(&texels).for_each(|(corner, &(uv, _))| corner.uv = uv);
            texture = Some(TextureSource::from_words([texels[1].1, texels[0].1]));
        }
        let is_lit = !packet.is_unlit();
        if !(is_lit && packet.is_textured()) {
            let has_each = if is_lit { packet.is_graded() } else { packet.is_gouraud() };
            let colors: Vec<[u8; 4]> = data.list(if has_each { count } else { 1 }, "a colour")?;
            for (corner, &[color @ .., _]) in corners.iter_mut().zip(colors.iter().cycle()) {
                corner.color = color;
            }
        }
        let mut normal = None;
        for corner in &mut corners {
            if is_lit && (normal.is_none() || packet.is_gouraud()) {
                normal = Some(vector(self.normals, data, "normal")?);
            }
            (corner.normal, corner.position) = (normal, vector(self.vertices, data, "vertex")?);
        }
        Ok((if count == 2 { Shape::Line } else { Shape::Polygon }, corners, texture))
    }

    fn sprite(&self, packet: Packet, data: &mut Reader) -> Result<Parts> {
        let position = vector(self.vertices, data, "vertex")?;
        let (page, uv, palette): (u16, [u8; 2], u16) = data.read("a sprite's texture")?;
        // The two bits that shape a polygon give a sprite's size.
        let size: [u16; 2] = match (packet.is_gouraud(), packet.is_quad()) {
            (false, false) => data.read("a sprite's size")?,
            (false, true) => [1; 2],
            (true, false) => [8; 2],
            (true, true) => [16; 2],
        };
        let corner = Corner { position, normal: None, color: NEUTRAL, uv };
        Ok((Shape::Sprite(size), vec![corner], Some(TextureSource::from_words([page, palette]))))
    }
}

type Parts = (Shape, Vec<Corner>, Option<TextureSource>);

/// The vector whose index comes next.
fn vector(vectors: &[[u8; 8]], data: &mut Reader, what: &str) -> Result<[i16; 3]> {
    let index = data.size16("an index")?;
    let missing = || data.malformed(format!("it names a {what} beyond the {}", vectors.len()));
    Reader::new(vectors.get(index).ok_or_else(missing)?).read(what)
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Writer;

    use super::*;

    /// Vertex n is at (n, 0, 0), and normal n is (0, n, 0).
    fn read(packet: &[u32]) -> (Option<Primitive>, Warnings) {
        let mut file = Writer::new();
        file.put([0x41u32, 0, 1, 28, 4, 60, 4, 92, 1, 0]);
        file.put([0i16, 1, 2, 3].map(|n| [n, 0, 0, 0])).put([0i16, 1, 2, 3].map(|n| [0, n, 0, 0]));
        let (file, mut warnings) = (file.put(packet).as_slice(), Warnings::new());
        assert!(is_tmd(file, file.len() as u64));
        assert!(Tmd::read(&file[..file.len() - 1], &mut Warnings::new()).is_err());
        (Tmd::read(file, &mut warnings).unwrap().objects[0].pop(), warnings)
    }

    /// Each corner's vertex, normal and red.
    fn corners(packet: &[u32]) -> Vec<(i16, Option<i16>, u8)> {
        let summary = |it: &Corner| (it.position[0], it.normal.map(|it| it[1]), it.color[0]);
        read(packet).0.unwrap().corners.iter().map(summary).collect()
    }

    #[test]
    fn lit_polygons_have_a_normal_or_one_for_each_corner() {
        let flat = [0x2000_0304, 9, 0x0001_0003, 0x0000_0002];
        assert_eq!(corners(&flat), [(1, Some(3), 9), (2, Some(3), 9), (0, Some(3), 9)]);
        let graded = [0x3004_0606, 7, 8, 9, 0x0000_0001, 0x0001_0002, 0x0002_0003];
        assert_eq!(corners(&graded), [(0, Some(1), 7), (1, Some(2), 8), (2, Some(3), 9)]);
        let textured_quad = [0x2C00_0709, 0, 0, 0, 0, 0x0003_0001, 0x0001_0002, 0];
        assert_eq!(corners(&textured_quad), [3, 2, 1, 0].map(|vertex| (vertex, Some(1), 128)));
    }

    #[test]
    fn unlit_polygons_and_lines_have_a_colour_or_one_for_each_corner() {
        let flat = [0x2101_0304, 9, 0x0002_0001, 3];
        assert_eq!(corners(&flat), [(1, None, 9), (2, None, 9), (3, None, 9)]);
        let textured = [0x3501_0809, 0, 0, 0, 7, 8, 9, 0x0002_0001, 3];
        assert_eq!(corners(&textured), [(1, None, 7), (2, None, 8), (3, None, 9)]);
        assert_eq!(corners(&[0x5001_0304, 7, 8, 0x0002_0003]), [(3, None, 7), (2, None, 8)]);
    }

    #[test]
    fn a_sprite_names_its_page_palette_and_blend() {
        let sprite = read(&[0x6601_0305, 0x00BA_0002, 0x7802_0605, 0x0020_0010]).0.unwrap();
        assert_eq!((sprite.shape, sprite.corners[0].uv), (Shape::Sprite([16, 32]), [5, 6]));
        let texture = Texture { depth: Depth::Eight, page: [640, 256], palette: Some([32, 480]) };
        assert_eq!((sprite.texture, sprite.blend), (Some(texture), Some(Blend::Add)));
    }

    #[test]
    fn a_bad_primitive_costs_only_itself() {
        for packet in [[0x4001_0203, 0, 0x0009_0000], [0xE001_0203, 0, 0], [0x2000_0204, 0, 0]] {
            assert!(matches!(read(&packet), (None, warnings) if !warnings.is_empty()));
        }
    }
}
