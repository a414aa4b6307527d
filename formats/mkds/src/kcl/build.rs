//! Making collision from triangles.

use std::collections::{BTreeMap, VecDeque};

use cartwheel_core::{Error, Fx16, Fx32, Result, limits, narrow};
use glam::DVec3;

use super::{Kcl, Layout, Node, Octree, Prism, Triangle};

const THICKNESS: Fx32 = Fx32::from_f64(30.0);
const SPHERE_RADIUS: Fx32 = Fx32::from_f64(25.0);
/// Covers the rounding of the game's dot products and of a point to its cell.
const ROUNDING_MARGIN: f64 = 1.0;
/// Cubes much smaller than a sphere's reach would all list the same prisms.
const SMALLEST_CUBE_SHIFT: u32 = 6;
const LONGEST_UNSPLIT_LIST: usize = 16;
/// The longest axis has 2 to this power root cubes.
const ROOT_GRID_SHIFT: u32 = 3;

impl Kcl {
    /// Collision for these triangles, in their order. Those with no area are left out.
    pub fn from_triangles(triangles: &[Triangle]) -> Result<Self> {
        let mut kcl = Self {
            thickness: THICKNESS,
            sphere_radius: SPHERE_RADIUS,
            positions: Vec::new(),
            normals: Vec::new(),
            prisms: Vec::new(),
            new_triangles: Vec::new(),
            octree: Octree::default(),
            layout: Layout::default(),
        };
        kcl.add(triangles)?;
        kcl.refresh_octree()?;
        Ok(kcl)
    }

    /// Turns its new triangles into prisms.
    pub fn add_new_triangles(&mut self) -> Result<()> {
        let new: Vec<_> = self.new_triangles.drain(..).map(Triangle::from).collect();
        self.add(&new).map_err(|error| error.within("new_triangles"))
    }

    fn add(&mut self, triangles: &[Triangle]) -> Result<()> {
        let (mut positions, mut normals) = (Pool::of(&self.positions), Pool::of(&self.normals));
        for (index, triangle) in triangles.iter().enumerate() {
            let fixed = |value: f64| {
                Fx32::checked_from_f64(value).ok_or_else(|| {
                    let (min, max) = (Fx32::MIN, Fx32::MAX);
                    let message = format!("triangle {index}: {value} is outside {min} to {max}");
                    Error::invalid_value(message)
                })
            };
            triangle.corners.as_flattened().iter().try_for_each(|&value| fixed(value).map(drop))?;
            let [a, b, c] = triangle.corners.map(DVec3::from);
            let Some(face) = (b - a).cross(c - a).try_normalize() else { continue };
            let edges = [a - c, b - a, c - b].map(|edge| edge.cross(face).normalize());
            let mut normal = |unit: DVec3| {
                narrow(normals.index(unit.to_array().map(Fx16::from_f64)), "a normal's index")
            };
            let position = positions.index(a.to_array().map(Fx32::from_f64));
            self.prisms.push(Prism {
                height: fixed((c - a).dot(edges[2]))?,
                position: narrow(position, "a position's index")?,
                face_normal: normal(face)?,
                edge_normals: [normal(edges[0])?, normal(edges[1])?, normal(edges[2])?],
                attribute: triangle.attribute,
            });
        }
        (self.positions, self.normals) = (positions.values, normals.values);
        Ok(())
    }
}

/// Values in the order in which they were first seen. Only one that it lacks is added.
#[derive(Default)]
struct Pool<T> {
    values: Vec<T>,
    indices: BTreeMap<T, usize>,
}

impl<T: Ord + Clone> Pool<T> {
    fn of(values: &[T]) -> Self {
        Self { values: values.to_vec(), indices: values.iter().cloned().zip(0..).collect() }
    }

    fn index(&mut self, value: T) -> usize {
        *self.indices.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

/// A convex volume that holds the centre of every sphere that can touch a prism.
struct Reach {
    prism: u16,
    low: DVec3,
    high: DVec3,
    /// Inside, `normal · point` is at most the number.
    planes: [(DVec3, f64); 5],
}

impl Reach {
    fn of(kcl: &Kcl, index: u16, prism: &Prism) -> Option<Self> {
        let corners = kcl.triangle(prism)?.corners.map(DVec3::from);
        let radius = kcl.sphere_radius.to_f64().max(0.0) + ROUNDING_MARGIN;
        let depth = THICKNESS.to_f64() + ROUNDING_MARGIN;
        let face = kcl.normal(prism.face_normal)?;
        let [first, second, third] = prism.edge_normals.map(|edge| kcl.normal(edge));
        let planes = [
            (face, radius),
            (-face, depth),
            (first?, radius),
            (second?, radius),
            (third?, radius + prism.height.to_f64()),
        ];
        let swept = corners.into_iter().flat_map(|corner| [corner, corner - face * depth]);
        Some(Self {
            prism: index,
            low: swept.clone().reduce(DVec3::min)? - radius,
            high: swept.reduce(DVec3::max)? + radius,
            planes: planes.map(|(normal, reach)| (normal, normal.dot(corners[0]) + reach)),
        })
    }

    fn meets_cube(&self, low: DVec3, width: f64) -> bool {
        let high = low + width;
        let lowest = |normal: DVec3| (normal * low).min(normal * high).element_sum();
        low.cmple(self.high).all()
            && high.cmpge(self.low).all()
            && self.planes.iter().all(|&(normal, limit)| lowest(normal) <= limit)
    }
}

pub(super) fn octree(kcl: &Kcl) -> Result<Octree> {
    let count: u16 = narrow(kcl.prisms.len(), "the number of prisms")?;
    let reaches: Vec<Reach> =
        (0..count).zip(&kcl.prisms).filter_map(|(at, prism)| Reach::of(kcl, at, prism)).collect();
    let low = reaches.iter().map(|reach| reach.low).reduce(DVec3::min).unwrap_or_default().floor();
    let high = reaches.iter().map(|reach| reach.high).reduce(DVec3::max).unwrap_or_default();
    let (extent, world) = (high - low + 1.0, Fx32::MAX.to_f64());
    if extent.max_element() > world || low.min_element() < -world {
        let message = format!("the prisms must lie within ±{world:.0} units, and span no more");
        return Err(Error::invalid_value(message));
    }
    let shifts = extent.to_array().map(|extent| (extent.ceil() as u32).next_power_of_two().ilog2());
    let widest = shifts.into_iter().fold(0, u32::max);
    let cube_shift = widest.saturating_sub(ROOT_GRID_SHIFT).max(SMALLEST_CUBE_SHIFT);
    let grid = shifts.map(|shift| shift.saturating_sub(cube_shift));

    let mut splitter = Splitter::default();
    let all: Vec<&Reach> = reaches.iter().collect();
    let roots = cubes(low, grid, cube_shift).map(|low| splitter.node(low, cube_shift, &all));
    let roots = roots.collect::<Result<_>>()?;
    let mut branches = Vec::new();
    while let Some((low, shift, near)) = splitter.pending.pop_front() {
        let mut nodes = [Node::List(0); 8];
        for (node, low) in nodes.iter_mut().zip(cubes(low, [1; 3], shift)) {
            *node = splitter.node(low, shift, &near)?;
        }
        branches.push(nodes);
    }
    Ok(Octree {
        built_for: None,
        minimum: low.to_array().map(Fx32::from_f64),
        size: grid.map(|shift| 1 << (shift + cube_shift)),
        cube_shift,
        row_shift: grid[0],
        layer_shift: grid[0] + grid[1],
        roots,
        branches,
        lists: splitter.lists.values,
    })
}

/// The low corners of a grid with 2 to the power of `grid` cubes on each axis, x fastest.
fn cubes(low: DVec3, grid: [u32; 3], shift: u32) -> impl Iterator<Item = DVec3> {
    let [nx, ny, nz] = grid.map(|shift| 1_u32 << shift);
    (0..nx * ny * nz).map(move |at| {
        low + DVec3::from(
            [at % nx, at / nx % ny, at / nx / ny].map(|step| f64::from(step << shift)),
        )
    })
}

#[derive(Default)]
struct Splitter<'a> {
    /// Branches yet to be filled: the low corner, the eighths' shift and the prisms nearby.
    pending: VecDeque<(DVec3, u32, Vec<&'a Reach>)>,
    branches: usize,
    lists: Pool<Vec<u16>>,
    entries: usize,
}

impl<'a> Splitter<'a> {
    fn node(&mut self, low: DVec3, shift: u32, candidates: &[&'a Reach]) -> Result<Node> {
        let width = f64::from(1_u32 << shift);
        let near: Vec<_> =
            candidates.iter().copied().filter(|reach| reach.meets_cube(low, width)).collect();
        self.entries += 1 + near.len();
        limits::check(self.entries, limits::OCTREE_ENTRIES, "octree entries")?;
        if near.len() <= LONGEST_UNSPLIT_LIST || shift == SMALLEST_CUBE_SHIFT {
            return Ok(Node::List(
                self.lists.index(near.iter().map(|reach| reach.prism).collect()),
            ));
        }
        self.pending.push_back((low, shift - 1, near));
        self.branches += 1;
        Ok(Node::Branch(self.branches - 1))
    }
}
