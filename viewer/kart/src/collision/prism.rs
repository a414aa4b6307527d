//! A sphere against one prism.

use cartwheel_mkds::kcl::{self, Attribute, Kcl, Surface};

use super::gather::{Gather, Hit};
use super::{Mode, Sphere, Touched};
use crate::math::{Fx, Vector};

/// How far a prism reaches behind its face, whatever its file says.
const THICKNESS: Fx = Fx::whole(30);
/// An edge whose normal is no steeper than this is the side of a wall.
const SIDE_EDGE: Fx = Fx(1060);
/// A sphere that moves away from a face faster than this does not touch it.
const LEAVING: Fx = Fx(819);
const ITEM_ALLOWANCE: Fx = Fx::whole(10);

#[derive(Debug, Clone, Copy)]
pub(super) struct Prism {
    corner: Vector,
    normal: Vector,
    edges: [Vector; 3],
    height: Fx,
    attribute: Attribute,
}

/// Where a point is: above the face, and outside each edge.
#[derive(Clone, Copy)]
struct Measures {
    above: Fx,
    outside: [Fx; 3],
}

/// The part of a prism that is nearest to the centre.
struct Nearest {
    depth: Fx,
    offset: Vector,
    is_side_edge: bool,
}

impl Prism {
    pub(super) fn new(prism: &kcl::Prism, collision: &Kcl) -> Self {
        let normal = |index: u16| Vector::from(collision.normals[usize::from(index)]);
        Self {
            corner: collision.positions[usize::from(prism.position)].into(),
            normal: normal(prism.face_normal),
            edges: prism.edge_normals.map(normal),
            height: prism.height.into(),
            attribute: prism.attribute,
        }
    }

    fn measure(&self, point: Vector) -> Measures {
        let from_corner = point - self.corner;
        let [first, second, third] = self.edges.map(|edge| from_corner.dot(edge));
        Measures {
            above: from_corner.dot(self.normal),
            outside: [first, second, third - self.height],
        }
    }

    fn is_skipped(&self, mode: Mode) -> bool {
        let attribute = self.attribute;
        mode.contains(Mode::KART) && attribute.ignored_by_karts
            || mode.contains(Mode::CAMERA) && attribute.surface == Surface::WallNotForCamera
            || mode.intersects(Mode::ITEM | Mode::LAKITU) && attribute.ignored_by_items
            || mode.contains(Mode::LAKITU) && attribute.floor_mark
    }

    pub(super) fn test(&self, sphere: &Sphere, gather: &mut Gather) {
        let radius = sphere.radius;
        if !(Fx::ZERO..=THICKNESS)
            .contains(&(radius - (sphere.center - self.corner).dot(self.normal)))
        {
            return;
        }
        let now = self.measure(sphere.center);
        if now.outside.iter().any(|&outside| outside >= radius)
            || now.outside[2] + self.height < -radius
            || self.is_skipped(sphere.mode)
        {
            return;
        }
        let before = sphere.previous.map(|previous| self.measure(previous));
        let Some(nearest) = self.nearest(sphere, now, before) else { return };
        let push = self.normal.map(|part| Fx(((nearest.depth.wide() * part.wide()) >> 2) as i32));
        let surface = self.attribute.surface;
        if self.is_vetoed(sphere, before) {
            if nearest.is_side_edge && surface.is_wall() {
                gather.slide(push);
            }
            return;
        }
        let light = Touched::FIRST_LIGHT.bits() << self.attribute.light.get();
        let mut touched =
            Touched::of(surface) | Touched::from_bits_retain(light) | Touched::TERRAIN;
        touched.set(Touched::MAP_SHADOW, self.attribute.map_shadow);
        touched |= if surface == Surface::EdgeWall { Touched::EDGE } else { Touched::empty() };
        let Nearest { depth, offset, .. } = nearest;
        gather.add(Hit {
            attribute: self.attribute,
            touched,
            push,
            normal: self.normal,
            depth,
            offset,
        });
    }

    fn nearest(&self, sphere: &Sphere, now: Measures, before: Option<Measures>) -> Option<Nearest> {
        let Measures { above, outside } = now;
        let further = |a: usize, b: usize| if outside[a] > outside[b] { a } else { b };
        let lead = further(further(0, 1), 2);
        let onto_plane = -(self.normal * above);
        if !outside[lead].is_positive() {
            let came_from_beneath = before.is_some_and(|before| {
                let came_past_an_edge = before.outside.iter().any(|outside| outside.is_positive());
                before.above.is_negative()
                    && (came_past_an_edge || sphere.mode.contains(Mode::FRONT_ONLY))
            });
            let face =
                Nearest { depth: sphere.radius - above, offset: onto_plane, is_side_edge: false };
            return (!(above.is_negative() && came_from_beneath)).then_some(face);
        }
        let came_from_over_the_face =
            |before: Measures| !before.above.is_negative() && !before.outside[lead].is_positive();
        if above.is_negative() && !before.is_some_and(came_from_over_the_face) {
            return None;
        }

        let second = further((lead + 1) % 3, (lead + 2) % 3);
        let cosine = self.edges[lead].dot(self.edges[second]);
        let (rest, offset, is_side_edge) = if cosine * outside[lead] > outside[second] {
            let edge = self.edges[lead];
            let rest = sphere.radius.squared() - outside[lead].squared();
            (rest, onto_plane + edge * -outside[lead], edge.y.abs() <= SIDE_EDGE)
        } else {
            let (a, b) = if second == (lead + 1) % 3 { (lead, second) } else { (second, lead) };
            let along_a = (cosine * outside[b] - outside[a]) / (cosine * cosine - Fx::ONE);
            let along_b = outside[b] - along_a * cosine;
            let from_corner = self.edges[a] * along_a + self.edges[b] * along_b;
            (sphere.radius.squared() - from_corner.squared(), onto_plane - from_corner, false)
        };
        let depth = Fx((rest > 0).then(|| rest.isqrt())? as i32) - above;
        (!depth.is_negative()).then_some(Nearest { depth, offset, is_side_edge })
    }

    fn is_vetoed(&self, sphere: &Sphere, before: Option<Measures>) -> bool {
        let Some((previous, before)) = sphere.previous.zip(before) else { return false };
        let is_strict = !(Mode::ITEM | Mode::WALLED_EDGES).contains(sphere.mode);
        let allowance = if is_strict { Fx::ZERO } else { ITEM_ALLOWANCE };
        before.above < -allowance || (sphere.center - previous).dot(self.normal) > LEAVING
    }
}
