//! Runs a model's program as the console would, but keeps each matrix as a reference to joints.

use std::collections::HashMap;

use cartwheel_core::{Error, Fx16, Fx32, Result, Rgb555, Warnings, limits};
use glam::{Affine3A, Vec2, Vec3};
use serde::Serialize;

use super::budget::Budget;
use super::node::vector;
use super::skeleton::bounded;
use super::{GpuCommand, Joint, MixTerm, Model, PrimitiveKind, RenderCommand, Skeleton, Slots};

/// What a model's program draws.
#[derive(Debug, Clone, PartialEq)]
pub struct Drawing {
    /// The joints that place the vertices.
    pub skeleton: Skeleton,
    /// Each run of a display list, in order. Hidden ones are included.
    pub draws: Vec<Draw>,
    /// The joints and weights of each [`Placement::Blend`]. The weights sum to 1.
    pub blends: Vec<Vec<(usize, f32)>>,
    /// For each joint of a blend, its stored matrix from the bind pose to its own space.
    pub inverse_binds: Vec<Option<Affine3A>>,
}

/// One run of a display list.
#[derive(Debug, Clone, PartialEq)]
pub struct Draw {
    /// The model's shape, unless the list belongs to none.
    pub shape: Option<usize>,
    /// The material that was selected.
    pub material: Option<usize>,
    /// How the texture coordinates are made, if not from the vertices' own.
    pub mapping: Option<Mapping>,
    /// The node whose visibility it shares.
    pub owner: Option<usize>,
    /// Whether it shows when no animation says otherwise.
    pub is_visible: bool,
    /// Its vertices.
    pub vertices: Vec<Vertex>,
    /// Its triangles, anticlockwise from the front. A quad makes two.
    pub triangles: Vec<[u32; 3]>,
    /// How many pairs of those triangles were quads.
    pub quads: usize,
}

/// A way of making texture coordinates as the camera moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mapping {
    /// From the normal, as the camera sees it.
    Environment,
    /// From the position in the world.
    Projection,
}

/// The space that a position or a normal is given in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// That of a joint.
    Joint(usize),
    /// The model's, in the bind pose. It indexes [`Drawing::blends`].
    Blend(usize),
}

/// Where a vertex's colour comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shade {
    /// A colour command.
    Color(Rgb555),
    /// The material's diffuse colour, unlit.
    Diffuse,
    /// The lighting of its normal.
    Lit,
}

/// A vertex, with the state that the engine had when it came.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vertex {
    /// Its position, with the position scale applied.
    pub position: Vec3,
    /// The space of `position`.
    pub placement: Placement,
    /// The last normal, which may not be of unit length, and its space.
    pub normal: Option<(Vec3, Placement)>,
    /// Where its colour comes from.
    pub shade: Shade,
    /// Its texture coordinates, in texels.
    pub texel: Vec2,
}

#[derive(Debug, Clone, Copy)]
struct Matrix {
    placement: Placement,
    /// Acts on vertices before the placement does.
    scale: Vec3,
}

const IDENTITY: Matrix = Matrix { placement: Placement::Joint(0), scale: Vec3::ONE };

struct Machine<'a> {
    model: &'a Model,
    warnings: &'a mut Warnings,
    budget: Budget,
    drawing: Drawing,
    /// The joint made for each pair of node and parent joint.
    known_joints: HashMap<(usize, usize), usize>,
    matrix: Matrix,
    stack: [Option<Matrix>; 32],
    /// The settings of the next draw and of the next vertex.
    draw: Draw,
    vertex: Vertex,
}

impl Model {
    /// Runs the render commands.
    pub fn draw(&self, warnings: &mut Warnings) -> Result<Drawing> {
        let mut machine = Machine::new(self, warnings);
        self.commands.iter().try_for_each(|command| machine.run(command))?;
        let mut drawing = machine.drawing;
        drawing.inverse_binds.resize(drawing.skeleton.joints.len(), None);
        Ok(drawing)
    }
}

/// A model built in code may name what it lacks; one that was read cannot.
fn item<'a, T>(items: &'a [T], index: u8, what: &str) -> Result<&'a T> {
    let missing = || Error::invalid_value(format!("a render command names no {what} ({index})"));
    items.get(usize::from(index)).ok_or_else(missing)
}

impl<'a> Machine<'a> {
    fn new(model: &'a Model, warnings: &'a mut Warnings) -> Self {
        Self {
            model,
            warnings,
            budget: Budget::new("drawn commands"),
            drawing: Drawing {
                skeleton: Skeleton::new(model.scaling_rule),
                draws: Vec::new(),
                blends: Vec::new(),
                inverse_binds: Vec::new(),
            },
            known_joints: HashMap::new(),
            matrix: IDENTITY,
            stack: [None; 32],
            draw: Draw {
                shape: None,
                material: None,
                mapping: None,
                owner: None,
                is_visible: true,
                vertices: Vec::new(),
                triangles: Vec::new(),
                quads: 0,
            },
            vertex: Vertex {
                position: Vec3::ZERO,
                placement: IDENTITY.placement,
                normal: None,
                shade: Shade::Color(Rgb555::WHITE),
                texel: Vec2::ZERO,
            },
        }
    }

    fn run(&mut self, command: &RenderCommand) -> Result<()> {
        let model = self.model;
        match *command {
            RenderCommand::Visibility { node, is_visible } => {
                item(&model.nodes, node, "node")?;
                (self.draw.owner, self.draw.is_visible) = (Some(node.into()), is_visible);
            }
            RenderCommand::LoadSlot(slot) => self.matrix = self.slot(slot),
            RenderCommand::Material(index) => self.select_material(index)?,
            RenderCommand::Shape(index) => {
                self.run_list(Some(index.into()), &item(&model.shapes, index, "shape")?.commands)?;
            }
            RenderCommand::List(ref commands) => self.run_list(None, commands)?,
            RenderCommand::Node { node, parent, cancels_parent_scale, slots, .. } => {
                item(&model.nodes, node, "node")?;
                let cancels = cancels_parent_scale && parent != node;
                let cancelled = Some(parent.into()).filter(|&at| cancels && at < model.nodes.len());
                self.with_slots(slots, |machine| machine.enter_node(node.into(), cancelled));
                limits::check(self.drawing.skeleton.joints.len(), limits::JOINTS, "joints")?;
            }
            RenderCommand::Billboard { kind, slots, .. } => self.with_slots(slots, |machine| {
                let joint = machine.main_joint(machine.matrix);
                machine.drawing.skeleton.joints[joint].billboard = Some(kind);
            }),
            RenderCommand::Mix { store, ref terms } => {
                self.with_slots(Slots { store: Some(store), load: None }, |m| m.blend(terms));
            }
            RenderCommand::ScaleUp => self.scale(Vec3::splat(model.position_scale.to_f32())),
            RenderCommand::ScaleDown => {
                self.scale(Vec3::splat(model.position_scale.max(Fx32(1)).to_f32().recip()));
            }
            RenderCommand::EnvironmentMap(_) => self.draw.mapping = Some(Mapping::Environment),
            RenderCommand::ProjectionMap(_) => self.draw.mapping = Some(Mapping::Projection),
        }
        Ok(())
    }

    fn slot(&mut self, slot: u8) -> Matrix {
        self.stack[usize::from(slot & 31)].unwrap_or_else(|| {
            self.warnings.push(format!("matrix slot {slot} is loaded before it is stored"));
            IDENTITY
        })
    }

    fn with_slots(&mut self, slots: Slots, effect: impl FnOnce(&mut Self)) {
        if let Some(slot) = slots.load {
            self.matrix = self.slot(slot);
        }
        effect(self);
        if let Some(slot) = slots.store {
            self.stack[usize::from(slot & 31)] = Some(self.matrix);
        }
    }

    fn scale(&mut self, scale: Vec3) {
        self.matrix.scale = bounded(self.matrix.scale * scale);
    }

    /// The joint of a matrix, or the heaviest joint of a blend.
    fn main_joint(&self, matrix: Matrix) -> usize {
        self.drawing
            .weights(matrix.placement)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |term| term.0)
    }

    fn enter_node(&mut self, node: usize, cancelled_node: Option<usize>) {
        let parent = self.main_joint(self.matrix);
        let joints = &mut self.drawing.skeleton.joints;
        let joint = *self.known_joints.entry((node, parent)).or_insert_with(|| {
            joints.push(Joint {
                node: Some(node),
                parent: Some(parent),
                billboard: None,
                cancelled_node,
                parent_scale: self.matrix.scale,
            });
            joints.len() - 1
        });
        self.matrix = Matrix { placement: Placement::Joint(joint), ..IDENTITY };
    }

    fn blend(&mut self, terms: &[MixTerm]) {
        let total: f32 = terms.iter().map(|term| f32::from(term.weight)).sum();
        let mut blend: Vec<(usize, f32)> = Vec::new();
        self.drawing.inverse_binds.resize(self.drawing.skeleton.joints.len(), None);
        for term in terms.iter().filter(|term| term.weight > 0) {
            let matrix = self.slot(term.slot);
            let (joint, weight) = (self.main_joint(matrix), f32::from(term.weight) / total);
            match blend.iter_mut().find(|known| known.0 == joint) {
                Some(known) => known.1 += weight,
                None => blend.push((joint, weight)),
            }
            let stored = self.model.inverse_binds.get(usize::from(term.node));
            self.drawing.inverse_binds[joint] = stored
                .map(|rows| Affine3A::from_cols_array_2d(&rows.map(|row| row.map(Fx32::to_f32))));
        }
        if blend.is_empty() {
            blend.push((0, 1.0));
        }
        self.matrix = Matrix { placement: Placement::Blend(self.drawing.blends.len()), ..IDENTITY };
        self.drawing.blends.push(blend);
    }

    fn select_material(&mut self, index: u8) -> Result<()> {
        let materials = &self.model.materials;
        if item(materials, index, "material")?.sets_vertex_color {
            self.vertex.shade = Shade::Diffuse;
        } else if let (Shade::Diffuse, Some(earlier)) = (self.vertex.shade, self.draw.material) {
            self.vertex.shade = Shade::Color(materials[earlier].diffuse);
        }
        (self.draw.material, self.draw.mapping) = (Some(index.into()), None);
        Ok(())
    }

    fn run_list(&mut self, shape: Option<usize>, commands: &[GpuCommand]) -> Result<()> {
        self.budget.spend(commands.len())?;
        limits::check(self.drawing.draws.len() + 1, limits::DRAWS, "draws")?;
        let mut draw = Draw { shape, ..self.draw.clone() };
        draw.vertices
            .reserve(commands.iter().filter(|it| matches!(it, GpuCommand::Vertex(_))).count());
        let (mut kind, mut first) = (PrimitiveKind::Triangles, 0);
        for &command in commands {
            match command {
                GpuCommand::Begin(new) => (kind, first) = (new, draw.vertices.len()),
                GpuCommand::LoadSlot(slot) => self.matrix = self.slot(slot),
                GpuCommand::Scale(scale) => self.scale(vector(scale)),
                GpuCommand::Color(color) => self.vertex.shade = Shade::Color(color),
                GpuCommand::Normal(normal) => {
                    let normal = Vec3::from(normal.map(f32::from)) / 512.0;
                    self.vertex.normal = Some((normal, self.matrix.placement));
                    self.vertex.shade = Shade::Lit;
                }
                GpuCommand::TexCoord(texel) => {
                    self.vertex.texel = Vec2::from(texel.map(f32::from)) / 16.0;
                }
                GpuCommand::Vertex(position) => {
                    let position = Vec3::from(position.map(Fx16::to_f32)) * self.matrix.scale;
                    let placement = self.matrix.placement;
                    draw.vertices.push(Vertex { position, placement, ..self.vertex });
                    draw.close_polygon(kind, first);
                }
            }
        }
        self.drawing.draws.push(draw);
        Ok(())
    }
}

impl Draw {
    /// Adds the polygon that the newest vertex completes, in a run that began at vertex `first`.
    fn close_polygon(&mut self, kind: PrimitiveKind, first: usize) {
        let count = self.vertices.len() - first;
        let back = |steps: usize| (self.vertices.len() - steps) as u32;
        let quad = match kind {
            PrimitiveKind::Triangles if count.is_multiple_of(3) => {
                return self.triangles.push([3, 2, 1].map(back));
            }
            PrimitiveKind::TriangleStrip if count >= 3 => {
                let order = if count % 2 == 1 { [3, 2, 1] } else { [2, 3, 1] };
                return self.triangles.push(order.map(back));
            }
            PrimitiveKind::Quads if count.is_multiple_of(4) => [4, 3, 2, 1],
            PrimitiveKind::QuadStrip if count >= 4 && count.is_multiple_of(2) => [4, 3, 1, 2],
            _ => return,
        };
        let [a, b, c, d] = quad.map(back);
        self.triangles.extend([[a, b, c], [a, c, d]]);
        self.quads += 1;
    }
}
