//! Course collision: triangular prisms, and an octree that lists those near each point.

mod attribute;
mod build;
mod header;
mod octree;

use binrw::{BinRead, BinWrite};
use cartwheel_core::exact::{Corrections, Record, checksum, is_default};
use cartwheel_core::fields::Bits;
use cartwheel_core::{Error, Fx16, Fx32, Reader, Result, Warnings, Writer, narrow};
use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use attribute::{Attribute, Surface};
pub use header::is_kcl;
use header::{HEADER_BYTES, Header, PRISM_BYTES};
pub use octree::{Node, Octree};

use crate::Vector;

/// A course's collision, in world units.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Kcl {
    /// How far a prism reaches behind its face. The game uses 30 whatever this says.
    pub thickness: Fx32,
    /// The radius of the largest sphere that the octree's lists allow for.
    pub sphere_radius: Fx32,
    /// The prisms' first corners.
    pub positions: Vec<Vector>,
    /// Unit vectors, for the prisms' faces and edges.
    pub normals: Vec<[Fx16; 3]>,
    /// The triangles.
    pub prisms: Vec<Prism>,
    /// Triangles to add, by their corners. They become the last prisms on writing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub new_triangles: Vec<NewTriangle>,
    /// The prisms near each point. If it is left out or stale, a new one is built on writing.
    #[serde(default)]
    pub octree: Octree,
    /// What only an exact rewrite needs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
}

/// How the original file was laid out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The lists, in rising order, that are stored as the tail of the list before.
    #[serde(skip_serializing_if = "is_default")]
    shared_tails: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    corrections: Option<Corrections>,
}

/// A triangle, as one corner and the planes that bound it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[derive(BinRead, BinWrite, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prism {
    /// The distance from the first corner to the third edge.
    pub height: Fx32,
    /// The first corner, as an index into `positions`.
    pub position: u16,
    /// The way it faces, as an index into `normals`.
    pub face_normal: u16,
    /// The edges' outward normals. The first two edges meet at the first corner.
    pub edge_normals: [u16; 3],
    /// What it is made of.
    pub attribute: Attribute,
}

/// A triangle that is not yet a prism.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTriangle {
    /// In world units, counter-clockwise seen from the front.
    pub corners: [Vector; 3],
    /// What it is made of.
    pub surface: Surface,
    /// Its material or number, as in a prism's attribute.
    #[serde(default)]
    pub variant: Bits<3>,
}

impl From<NewTriangle> for Triangle {
    fn from(NewTriangle { corners, surface, variant }: NewTriangle) -> Self {
        let corners = corners.map(|corner| corner.map(Fx32::to_f64));
        Self { corners, attribute: Attribute { variant, ..Attribute::of(surface) } }
    }
}

/// A prism by its corners.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Triangle {
    /// In world units, counter-clockwise seen from the front.
    pub corners: [[f64; 3]; 3],
    /// What it is made of.
    pub attribute: Attribute,
}

impl Kcl {
    /// Reads a file, checking every offset and index.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        let file = Reader::new(bytes);
        let header: Header = { file }.read("the header")?;
        let starts @ [positions, normals, prisms, octree] = header.starts();
        if positions < HEADER_BYTES || !starts.is_sorted() {
            let message = "the positions, normals, prisms and octree should follow in that order";
            return Err(Error::malformed(0, message));
        }
        let mut kcl = Self {
            thickness: header.thickness,
            sphere_radius: header.sphere_radius,
            positions: read_between(file, positions, normals, 12, "a position")?,
            normals: read_between(file, normals, prisms, 6, "a normal")?,
            prisms: read_between(file, prisms, octree, PRISM_BYTES, "a prism")?,
            new_triangles: Vec::new(),
            octree: Octree::default(),
            layout: Layout::default(),
        };
        if let Some((index, fault)) = kcl.dangling_index() {
            return Err(Error::malformed(prisms + index * PRISM_BYTES, fault));
        }
        (kcl.octree, kcl.layout.shared_tails) =
            Octree::read(file.at(octree, "the octree")?, &header, kcl.prisms.len())?;
        kcl.octree.built_for = Some(kcl.geometry_checksum());
        kcl.layout.corrections = Corrections::between(&kcl.write()?, bytes);
        let flat = kcl.prisms.len() - kcl.triangles().count();
        if flat > 0 {
            warnings.push(format!("prisms that have no corners, and so are in no mesh: {flat}"));
        }
        Ok(kcl)
    }

    /// Writes the file, with a new octree if the prisms have moved or their number has changed.
    pub fn write(&self) -> Result<Vec<u8>> {
        if self.octree_is_stale() {
            let mut refreshed = self.clone();
            refreshed.refresh_octree()?;
            return refreshed.write();
        }
        self.check()?;
        let mut out = Writer::new();
        let offset = |at: usize| narrow::<u32>(at, "an offset");
        let positions = offset(out.zeros(HEADER_BYTES).position())?;
        let normals = offset(out.put(&self.positions).position())?;
        let prism_base = offset(out.put(&self.normals).align(4, 0).position() - PRISM_BYTES)?;
        let octree = offset(out.put(&self.prisms).position())?;
        self.octree.write(&mut out, &self.layout.shared_tails);
        let header = Header {
            positions,
            normals,
            prism_base,
            octree,
            thickness: self.thickness,
            minimum: self.octree.minimum,
            outside_masks: self.octree.size.map(u32::wrapping_neg),
            cube_shift: self.octree.cube_shift,
            row_shift: self.octree.row_shift,
            layer_shift: self.octree.layer_shift,
            sphere_radius: self.sphere_radius,
        };
        out.put_at(0, header);
        Corrections::apply(self.layout.corrections.as_ref(), out.finish())
    }

    /// Makes an edited document fit for queries: adds its new triangles, builds a new octree if it is missing or stale,
    /// and checks every index.
    pub fn refresh_octree(&mut self) -> Result<()> {
        if self.octree_is_stale() {
            self.check_prisms()?;
            self.add_new_triangles()?;
            self.octree = build::octree(self)?;
            self.octree.built_for = Some(self.geometry_checksum());
            self.layout = Layout::default();
        }
        self.check()
    }

    /// The triangle of each prism that has one, and then the new ones.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> + '_ {
        let new = self.new_triangles.iter().copied().map(Triangle::from);
        self.prisms.iter().filter_map(|prism| self.triangle(prism)).chain(new)
    }

    /// A prism's triangle, unless its edges never meet or an index dangles.
    pub fn triangle(&self, prism: &Prism) -> Option<Triangle> {
        let a = DVec3::from(self.positions.get(usize::from(prism.position))?.map(Fx32::to_f64));
        let [first, second, third] = prism.edge_normals.map(|index| self.normal(index));
        let (face, third) = (self.normal(prism.face_normal)?, third?);
        let corner = |edge: DVec3| {
            let along = edge.cross(face);
            let corner = a + along * (prism.height.to_f64() / along.dot(third));
            let is_in_world = corner.abs().cmple(DVec3::splat(Fx32::MAX.to_f64())).all();
            is_in_world.then_some(corner)
        };
        let corners = [a, corner(second?)?, corner(first?)?].map(Into::into);
        Some(Triangle { corners, attribute: prism.attribute })
    }

    fn normal(&self, index: u16) -> Option<DVec3> {
        self.normals.get(usize::from(index)).map(|normal| normal.map(Fx16::to_f64).into())
    }

    fn octree_is_stale(&self) -> bool {
        self.octree.roots.is_empty()
            || !self.new_triangles.is_empty()
            || self.octree.built_for.is_some_and(|sum| sum != self.geometry_checksum())
    }

    fn geometry_checksum(&self) -> u32 {
        let mut out = Writer::new();
        out.put(self.sphere_radius).put(&self.positions).put(&self.normals);
        for prism in &self.prisms {
            out.bytes(&Prism { attribute: Attribute::default(), ..*prism }.clean_bytes());
        }
        checksum(out.as_slice())
    }

    fn check(&self) -> Result<()> {
        self.check_prisms()?;
        self.octree.check(self.prisms.len()).map_err(Error::invalid_value)
    }

    fn check_prisms(&self) -> Result<()> {
        self.dangling_index().map_or(Ok(()), |(_, fault)| Err(Error::invalid_value(fault)))
    }

    fn dangling_index(&self) -> Option<(usize, String)> {
        self.prisms.iter().enumerate().find_map(|(at, prism)| {
            let normals = self.normals.len();
            let edges = prism.edge_normals.map(|edge| ("edge_normals", edge, normals));
            let (field, index, count) = [
                ("position", prism.position, self.positions.len()),
                ("face_normal", prism.face_normal, normals),
            ]
            .into_iter()
            .chain(edges)
            .find(|&(_, index, count)| usize::from(index) >= count)?;
            Some((at, format!("prisms[{at}].{field} is {index}, but must be below {count}")))
        })
    }
}

fn read_between<T: Record>(
    file: Reader,
    start: usize,
    end: usize,
    record_bytes: usize,
    what: &str,
) -> Result<Vec<T>> {
    file.at(start, what)?.list((end - start) / record_bytes, what)
}
