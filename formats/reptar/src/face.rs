//! The triangles and quads of rooms and models.

use std::collections::BTreeMap;

use cartwheel_core::{Error, Reader, Result, Writer, narrow};
use cartwheel_psx::vram::NEUTRAL;
use glam::Vec3;

use crate::space::vector;
use crate::texture::{Blend, Texture};

/// The kind of the group that ends a mesh.
const END: u16 = 0xff;

/// One corner of a face.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Corner {
    /// Its place in its model, or from its room's centre.
    pub position: [i16; 3],
    /// Its colour, or what a texture is multiplied by; see [`NEUTRAL`].
    pub color: [u8; 3],
}

/// A triangle or a quad.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Face {
    /// Three or four. The first three run clockwise from the front; a fourth is opposite the first.
    pub corners: Vec<Corner>,
    /// Its texture. Every face of a room has one.
    pub texture: Option<Texture>,
    /// How it blends, if it is semi-transparent. Only a model's faces can be.
    pub blend: Option<Blend>,
    /// Whether its back is drawn too.
    pub is_two_sided: bool,
    /// Whether a model stores a colour for each corner even where they are all alike.
    pub is_shaded: bool,
}

impl Face {
    /// An untextured face of one colour.
    pub fn colored(positions: &[[i16; 3]], color: [u8; 3]) -> Self {
        let corners = positions.iter().map(|&position| Corner { position, color }).collect();
        Self { corners, ..Self::default() }
    }

    /// A textured face. A whole picture takes its top left, top right, bottom left and bottom
    /// right corners, as seen from the front.
    pub fn textured(positions: &[[i16; 3]], texture: Texture) -> Self {
        Self { texture: Some(texture), ..Self::colored(positions, NEUTRAL) }
    }

    /// The corners of its triangles, anticlockwise from the front.
    pub fn triangles(&self) -> &'static [[usize; 3]] {
        &[[0, 2, 1], [1, 2, 3]][..self.corners.len().saturating_sub(2).min(2)]
    }

    /// The direction in which it faces, or zero if it has no area.
    pub fn normal(&self) -> Vec3 {
        let area = |triangle: &[usize; 3]| {
            let [a, b, c] = triangle.map(|corner| vector(self.corners[corner].position));
            (b - a).cross(c - a)
        };
        self.triangles().iter().map(area).sum::<Vec3>().normalize_or_zero()
    }

    /// Whether it has four corners, or an error if it has not three either.
    pub(crate) fn is_quad(&self) -> Result<bool> {
        match self.corners.len() {
            count @ (3 | 4) => Ok(count == 4),
            count => Err(Error::invalid_value(format!("a face has {count} corners"))),
        }
    }
}

/// Calls `face` with the kind of each face, until the group that ends the mesh.
pub(crate) fn read_groups(
    reader: &mut Reader,
    mut face: impl FnMut(u16, &mut Reader) -> Result<()>,
) -> Result<()> {
    loop {
        let kind = reader.u16("a group of faces")?;
        if kind == END {
            return Ok(());
        }
        (0..reader.u16("a group's count")?).try_for_each(|_| face(kind, reader))?;
    }
}

/// Writes faces in their order, with a group for each run of one kind.
pub(crate) fn write_groups(writer: &mut Writer, faces: &[(u16, Vec<u8>)]) -> Result<()> {
    for group in faces.chunk_by(|a, b| a.0 == b.0) {
        writer.put([group[0].0, narrow(group.len(), "a group's count")?]);
        for (_, face) in group {
            writer.bytes(face);
        }
    }
    writer.put([END, 1]);
    Ok(())
}

/// Distinct values, numbered in the order in which they came.
pub(crate) struct Pool<T> {
    pub(crate) values: Vec<T>,
    numbers: BTreeMap<T, usize>,
}

impl<T: Copy + Ord> Pool<T> {
    pub(crate) fn new() -> Self {
        Self { values: Vec::new(), numbers: BTreeMap::new() }
    }

    pub(crate) fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }

    /// The byte indices of up to four values, with `filler` after them.
    pub(crate) fn indices(
        &mut self,
        values: impl Iterator<Item = T>,
        filler: u8,
        what: &str,
    ) -> Result<[u8; 4]> {
        let mut indices = [filler; 4];
        for (index, value) in indices.iter_mut().zip(values) {
            *index = narrow(self.number(value), what)?;
        }
        Ok(indices)
    }
}
