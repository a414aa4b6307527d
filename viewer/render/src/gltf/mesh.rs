//! Primitives as vertices that a batch can borrow.

use std::sync::OnceLock;

use cartwheel_core::{Context, Result, Warnings};
use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use super::file::{File, item, malformed};
use super::material::{Material, display_color};
use super::{face_shade, json};
use crate::{Bounds, Vertex};

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// The numbers in a [`Vertex`].
const VERTEX_NUMBERS: usize = size_of::<Vertex>() / size_of::<f32>();

/// The joints that move a vertex, with weights that sum to 1.
pub(super) type Influences = [(u16, f32); 4];

#[derive(Debug)]
pub(super) struct Primitive {
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
    pub(super) is_lines: bool,
    pub(super) has_normals: bool,
    pub(super) material: usize,
    pub(super) bounds: Option<Bounds>,
    /// One for each vertex, or none.
    pub(super) influences: Vec<Influences>,
    /// The joint that alone moves all its vertices, which then need no copy.
    pub(super) sole_joint: Option<usize>,
    /// How many joints a skin needs for it.
    pub(super) joint_count: usize,
    edges: OnceLock<Vec<u32>>,
}

impl Primitive {
    /// The last of `materials` is for primitives that name none.
    pub(super) fn read(
        file: &File,
        stored: &json::Primitive,
        materials: &[Material],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        stored.material.map(|it| item(&file.json.materials, it, "material")).transpose()?;
        let material = stored.material.unwrap_or(materials.len() - 1);
        let mode = stored.mode.unwrap_or(TRIANGLES);
        if mode == POINTS || !stored.targets.is_empty() {
            warnings.push("points and morph targets are not drawn");
        }
        let positions = stored.attributes.get("POSITION");
        let positions = positions.ok_or_else(|| malformed("it has no POSITION"))?;
        let positions = file.elements::<3>(*positions).within(|| "POSITION")?;
        let attributes = Attributes { file, stored, count: positions.len() };
        let mut primitive = Self {
            vertices: attributes.vertices(&positions, materials[material].uv_set)?,
            indices: separate(mode, attributes.indices()?)?,
            is_lines: mode < TRIANGLES,
            has_normals: stored.attributes.contains_key("NORMAL"),
            material,
            bounds: Bounds::around(positions.into_iter().map(Vec3::from)),
            influences: attributes.influences()?,
            sole_joint: None,
            joint_count: 0,
            edges: OnceLock::new(),
        };
        if !primitive.has_normals && !primitive.is_lines && materials[material].needs_normals() {
            file.spend(primitive.indices.len() * VERTEX_NUMBERS)?;
            primitive.flatten();
        }
        let used = primitive.influences.iter().flatten().filter(|(_, weight)| *weight > 0.0);
        let joints = used.map(|&(joint, _)| usize::from(joint));
        let (lowest, highest) = (joints.clone().min(), joints.max());
        primitive.sole_joint = lowest.filter(|_| lowest == highest);
        primitive.joint_count = highest.map_or(0, |joint| joint + 1);
        Ok(primitive)
    }

    /// Gives each triangle vertices of its own, with its normal.
    fn flatten(&mut self) {
        let corners = || self.indices.iter().map(|&index| index as usize);
        self.influences = corners().filter_map(|at| self.influences.get(at).copied()).collect();
        self.vertices = corners().map(|at| self.vertices[at]).collect();
        for corners in self.vertices.as_chunks_mut::<3>().0 {
            let [a, b, c] = corners.map(|corner| corner.position);
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            corners.iter_mut().for_each(|corner| corner.normal = normal);
        }
        self.indices = (0..self.vertices.len() as u32).collect();
        self.has_normals = true;
    }

    /// The ends of each line, or of each triangle's sides.
    pub(super) fn edges(&self) -> &[u32] {
        if self.is_lines {
            return &self.indices;
        }
        self.edges.get_or_init(|| {
            let triangles = self.indices.as_chunks().0.iter();
            let sides = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let mut sides: Vec<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
            sides.sort_unstable();
            sides.dedup();
            sides.into_flattened()
        })
    }

    /// Gives each triangle vertices of its own, darkened by the way that it faces.
    pub(super) fn shade_faces(&mut self) {
        let shaded = self.indices.as_chunks().0.iter().flat_map(|indices: &[u32; 3]| {
            let corners = indices.map(|index| self.vertices[index as usize]);
            let shade = Vec3::splat(face_shade(corners.map(|it| it.position))).extend(1.0);
            corners.map(|corner| Vertex { color: corner.color * shade, ..corner })
        });
        self.vertices = shaded.collect();
        self.influences = self
            .indices
            .iter()
            .filter_map(|&it| self.influences.get(it as usize).copied())
            .collect();
        (self.indices, self.edges) = ((0..self.vertices.len() as u32).collect(), OnceLock::new());
    }

    /// Its vertices, moved by the matrices of a skin's joints.
    pub(super) fn skinned(&self, joints: &[Affine3A]) -> Vec<Vertex> {
        let moved = self.vertices.iter().zip(&self.influences).map(|(vertex, influences)| {
            let (mut matrix, mut shift) = (Mat3A::ZERO, Vec3A::ZERO);
            for &(joint, weight) in influences.iter().filter(|(_, weight)| *weight > 0.0) {
                let joint = &joints[usize::from(joint)];
                matrix += joint.matrix3 * weight;
                shift += joint.translation * weight;
            }
            let position = matrix * vertex.position + Vec3::from(shift);
            Vertex { position, normal: matrix * vertex.normal, ..*vertex }
        });
        moved.collect()
    }
}

struct Attributes<'a> {
    file: &'a File<'a>,
    stored: &'a json::Primitive,
    count: usize,
}

impl Attributes<'_> {
    /// An attribute's value at each vertex, or nothing.
    fn values<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>> {
        let Some(&accessor) = self.stored.attributes.get(name) else { return Ok(Vec::new()) };
        let values = self.file.elements(accessor).within(|| name)?;
        if values.len() != self.count {
            let (found, count) = (values.len(), self.count);
            return Err(malformed(format!("{name} has {found} values for {count} vertices")));
        }
        Ok(values)
    }

    fn vertices(&self, positions: &[[f32; 3]], uv_set: usize) -> Result<Vec<Vertex>> {
        self.file.spend(self.count * VERTEX_NUMBERS)?;
        let normals = self.values::<3>("NORMAL")?;
        let uvs = self.values::<2>(&format!("TEXCOORD_{uv_set}"))?;
        let colors = match self.stored.attributes.get("COLOR_0") {
            Some(&accessor) if self.file.width(accessor)? == 3 => {
                self.values("COLOR_0")?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect()
            }
            _ => self.values("COLOR_0")?,
        };
        let vertices = positions.iter().enumerate().map(|(at, &position)| Vertex {
            position: position.into(),
            normal: normals.get(at).map_or(Vec3::Y, |&normal| normal.into()),
            uv: uvs.get(at).copied().unwrap_or_default().into(),
            color: colors.get(at).map_or(Vec4::ONE, |&color| display_color(color.into())),
        });
        Ok(vertices.collect())
    }

    fn indices(&self) -> Result<Vec<u32>> {
        let Some(accessor) = self.stored.indices else {
            return Ok((0..self.count as u32).collect());
        };
        let indices = self.file.numbers(accessor, 1).within(|| "indices")?;
        match indices.iter().find(|&&index| index as usize >= self.count) {
            Some(index) => {
                Err(malformed(format!("there is no vertex {index}, only {}", self.count)))
            }
            None => Ok(indices.into_iter().map(|index| index as u32).collect()),
        }
    }

    fn influences(&self) -> Result<Vec<Influences>> {
        let (joints, weights) = (self.values::<4>("JOINTS_0")?, self.values::<4>("WEIGHTS_0")?);
        let influences = joints.into_iter().zip(weights).map(|(joints, weights)| {
            let weights = Vec4::from(weights).max(Vec4::ZERO);
            let total = weights.element_sum();
            let weights = if total.is_normal() { weights / total } else { Vec4::X };
            std::array::from_fn(|slot| (joints[slot] as u16, weights[slot]))
        });
        Ok(influences.collect())
    }
}

/// Strips, loops and fans as separate lines or triangles.
fn separate(mode: u32, mut indices: Vec<u32>) -> Result<Vec<u32>> {
    if mode == LINE_LOOP {
        indices.extend(indices.first().copied());
    }
    let threes = indices.windows(3);
    Ok(match mode {
        POINTS => Vec::new(),
        LINES => indices.as_chunks::<2>().0.concat(),
        LINE_LOOP | LINE_STRIP => indices.windows(2).flatten().copied().collect(),
        TRIANGLES => indices.as_chunks::<3>().0.concat(),
        TRIANGLE_STRIP => threes
            .enumerate()
            .flat_map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]])
            .collect(),
        TRIANGLE_FAN => threes.flat_map(|it| [indices[0], it[1], it[2]]).collect(),
        _ => return Err(malformed(format!("{mode} is no mode"))),
    })
}
