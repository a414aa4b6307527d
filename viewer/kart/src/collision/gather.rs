//! Merges a sphere's contacts into one result.

use cartwheel_mkds::kcl::{Attribute, Surface};

use super::{Contact, Sphere, Touched};
use crate::math::{Fx, Vector};

/// Pushes have this many more fractional bits than positions.
pub(super) const FINE: u32 = 10;

/// One accepted contact.
pub(super) struct Hit {
    pub(super) attribute: Attribute,
    pub(super) touched: Touched,
    /// In [`FINE`] units.
    pub(super) push: Vector,
    pub(super) normal: Vector,
    pub(super) depth: Fx,
    /// From the centre to the nearest point.
    pub(super) offset: Vector,
}

/// The strongest push each way on each axis. Pushes are never summed.
#[derive(Clone, Copy, Default)]
struct Extremes {
    most: Vector,
    least: Vector,
}

impl Extremes {
    fn add(&mut self, push: Vector) {
        *self = self.merged(Self { most: push, least: push });
    }

    fn merged(self, other: Self) -> Self {
        Self {
            most: self.most.zip(other.most, Fx::max),
            least: self.least.zip(other.least, Fx::min),
        }
    }

    fn total(self) -> Vector {
        self.most + self.least
    }
}

pub(super) struct Gather {
    contact: Contact,
    facing: Option<Vector>,
    radius: Fx,
    floor: Extremes,
    wall: Extremes,
    edge_wall: Extremes,
    slide: Extremes,
    deepest_floor: Fx,
    deepest_wall: Fx,
}

impl Gather {
    pub(super) fn new(sphere: &Sphere) -> Self {
        let lowest = Vector::ZERO.with_y(sphere.radius.times(2));
        let [floor, wall, edge_wall, slide] = Default::default();
        Self {
            contact: Contact { lowest, ..Contact::default() },
            facing: sphere.facing,
            radius: sphere.radius,
            floor,
            wall,
            edge_wall,
            slide,
            deepest_floor: Fx(i32::MIN),
            deepest_wall: Fx(i32::MIN),
        }
    }

    pub(super) fn slide(&mut self, push: Vector) {
        self.slide.add(push.horizontal());
    }

    pub(super) fn carry(&mut self, motion: Vector, turn: i32) {
        (self.contact.carried, self.contact.turn) = (motion, turn);
    }

    pub(super) fn add(&mut self, hit: Hit) {
        let surface = hit.attribute.surface;
        if surface.is_floor() {
            self.floor.add(hit.push);
            if hit.depth >= self.deepest_floor {
                (self.deepest_floor, self.contact.floor_normal) = (hit.depth, hit.normal);
            }
        } else if surface.is_wall() {
            let is_edge = surface == Surface::EdgeWall;
            if is_edge { &mut self.edge_wall } else { &mut self.wall }.add(hit.push);
            self.slide(hit.push);
            if hit.depth >= self.deepest_wall {
                (self.deepest_wall, self.contact.wall_normal) = (hit.depth, hit.normal);
            }
        }
        if hit.offset.y < self.contact.lowest.y {
            self.contact.lowest = hit.offset;
        }
        self.contact.touched |= hit.touched;
        self.contact.list(hit.attribute);
    }

    pub(super) fn finish(mut self) -> Option<Contact> {
        if self.contact.touched.is_empty() {
            return None;
        }
        let mut rise = self.floor.merged(self.wall).total().y;
        if self.contact.touched.has(Surface::EdgeWall) {
            rise = self.settle_edge_wall(rise);
        }
        self.contact.push = self.floor.merged(self.wall).total().with_y(rise) >> FINE;
        if let Some(facing) = self.facing
            && self.contact.touched.intersects(Touched::WALL)
        {
            self.slide_out_of_crease(facing);
        }
        Some(self.contact)
    }

    /// An edge wall stops what is beside a rim, but lets what is on top of it drive off.
    fn settle_edge_wall(&mut self, mut rise: Fx) -> Fx {
        let touched = &mut self.contact.touched;
        let is_at_rim = touched.intersects(Touched::FLOOR)
            && !touched.has(Surface::OutOfBounds)
            && !touched.has(Surface::FallBoundary);
        let lowest = self.contact.lowest >> 4;
        let is_on_top = is_at_rim && lowest.y.squared() >= lowest.horizontal().squared();
        if is_at_rim && !is_on_top {
            (rise, self.contact.floor_normal) = (Fx::ZERO, Vector::ZERO);
            touched.remove(Touched::FLOOR);
        } else {
            touched.remove(Touched::of(Surface::EdgeWall));
        }
        if is_on_top {
            return rise;
        }
        touched.insert(Touched::of(Surface::Wall));
        self.wall = self.wall.merged(self.edge_wall);
        rise.max(self.edge_wall.most.y)
    }

    fn slide_out_of_crease(&mut self, facing: Vector) {
        let (slide, wall) = (self.slide.total(), self.contact.wall_normal);
        if (slide.x * wall.z - slide.z * wall.x).abs() <= Fx(16) {
            return;
        }
        // The game takes off the facing component by component, which is no true projection.
        let slide = slide.zip(facing, |slide, facing| slide - slide * facing * facing);
        if !slide.dot(self.floor.total()).is_negative() {
            self.contact.carried += (slide.unit() * (self.radius >> 5)).horizontal();
        }
    }
}
