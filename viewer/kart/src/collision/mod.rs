//! The sphere query, against the course's prisms and its moving solids.

mod gather;
mod prism;
mod solid;

use bitflags::bitflags;
use cartwheel_mkds::kcl::{Attribute, Kcl, Octree, Surface};
pub(crate) use solid::{Shape, Solid};

use self::gather::Gather;
use self::prism::Prism;
use crate::math::{Fx, Vector};

bitflags! {
    /// Who is asking, which decides the prisms that count.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct Mode: u8 {
        /// Skips what karts pass through.
        const KART = 0x01;
        /// Skips the walls that the camera passes through.
        const CAMERA = 0x02;
        /// Skips what items pass through. An item may begin a little behind a face.
        const ITEM = 0x04;
        /// A map object.
        const OBJECT = 0x08;
        /// Skips what items pass through, and all that is marked as floor.
        const LAKITU = 0x10;
        /// Rejects every contact that began behind its face, and implies `WALLED_EDGES`.
        const FRONT_ONLY = 0x20;
        /// The edges and corners of moving solids are walls.
        const WALLED_EDGES = 0x40;
    }
}

bitflags! {
    /// What a query touched. The low bits are the [surfaces](Touched::of), by number.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Touched: u32 {
        /// Any surface that a kart stands on.
        const FLOOR = 0x1E_34EF;
        /// Any surface that a kart answers as a wall.
        const WALL = 0x20_0300;
        /// Ground that shades a racer's icon on the map.
        const MAP_SHADOW = 1 << 24;
        /// An edge wall, whether or not it counted as a wall.
        const EDGE = 1 << 25;
        /// The first of four bits, one for each of the stage's tints.
        const FIRST_LIGHT = 1 << 26;
        /// A moving solid.
        const SOLID = 1 << 30;
        /// A prism.
        const TERRAIN = 1 << 31;
        const _ = !0;
    }
}

impl Touched {
    /// The bit of one surface.
    pub(crate) const fn of(surface: Surface) -> Self {
        Self::from_bits_retain(1 << surface.number())
    }

    /// Whether this surface was touched.
    pub(crate) const fn has(self, surface: Surface) -> bool {
        self.contains(Self::of(surface))
    }
}

/// A sphere to test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sphere {
    /// Where it is.
    pub center: Vector,
    /// Where it was. That only vetoes contacts: nothing is traced between the two.
    pub previous: Option<Vector>,
    /// The way it is driven, which lets it slide out of a crease between walls.
    pub facing: Option<Vector>,
    /// Its radius.
    pub radius: Fx,
    /// Who it is.
    pub mode: Mode,
}

impl Sphere {
    /// A sphere with no past and no facing.
    pub const fn new(center: Vector, radius: Fx, mode: Mode) -> Self {
        Self { center, previous: None, facing: None, radius, mode }
    }
}

/// All that a sphere touched.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contact {
    /// What moves it clear.
    pub push: Vector,
    /// That of the deepest floor, or zero.
    pub floor_normal: Vector,
    /// That of the deepest wall, or zero.
    pub wall_normal: Vector,
    /// The kinds of thing touched.
    pub touched: Touched,
    /// From its centre to the lowest point that it touched.
    pub lowest: Vector,
    /// How far the ground takes it along.
    pub carried: Vector,
    /// How far the ground turns it, in angle units.
    pub turn: i32,
    hits: [Attribute; HIT_LIST],
    hit_count: usize,
}

const HIT_LIST: usize = 16;

impl Contact {
    /// What each contact was made of. After sixteen, each replaces the last.
    pub(crate) fn hits(&self) -> &[Attribute] {
        &self.hits[..self.hit_count]
    }

    fn list(&mut self, attribute: Attribute) {
        self.hit_count = (self.hit_count + 1).min(HIT_LIST);
        self.hits[self.hit_count - 1] = attribute;
    }

    pub(crate) fn last_of(&self, surface: Surface) -> Option<Attribute> {
        self.hits().iter().rfind(|hit| hit.surface == surface).copied()
    }

    /// The floor that counts. How the game picks among several is not known: here a pad or a loop
    /// wins, so that one laid over the road works, and otherwise the last.
    pub fn floor(&self) -> Option<Attribute> {
        let is_special = |surface: Surface| matches!(surface.group(), Some(8 | 11));
        let floors = self.hits().iter().filter(|hit| hit.surface.is_floor());
        floors.max_by_key(|hit| is_special(hit.surface)).copied()
    }
}

/// A course's prisms, ready for queries.
#[derive(Debug, Clone)]
pub struct Terrain {
    prisms: Vec<Prism>,
    octree: Octree,
}

impl Terrain {
    /// Checks a document, and gives it a new octree if an edit has left its own stale.
    pub fn new(mut collision: Kcl) -> cartwheel_core::Result<Self> {
        collision.refresh_octree()?;
        let prisms = collision.prisms.iter().map(|prism| Prism::new(prism, &collision)).collect();
        Ok(Self { prisms, octree: collision.octree })
    }

    /// What a sphere touches.
    pub fn query(&self, sphere: &Sphere) -> Option<Contact> {
        self.query_among(sphere, &[])
    }

    /// The same, with moving solids. Outside the octree's volume those are missed too.
    pub(crate) fn query_among(&self, sphere: &Sphere, solids: &[Solid]) -> Option<Contact> {
        let listed = self.octree.prisms_at(sphere.center.to_array().map(Into::into))?;
        let mut gather = Gather::new(sphere);
        for &index in listed {
            self.prisms[usize::from(index)].test(sphere, &mut gather);
        }
        for solid in solids {
            solid.test(sphere, &mut gather);
        }
        gather.finish()
    }
}
