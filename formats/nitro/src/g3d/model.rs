//! NSBMD files and their models.

use binrw::{BinRead, BinWrite};
use cartwheel_core::{Error, Fx16, Fx32, Reader, Result, Warnings};

use super::budget::Budget;
use super::commands::{self, Counts};
use super::{
    GpuCommand, Material, Node, RenderCommand, TextureMatrixMode, TextureSet, VertexForms,
    dictionary, display_list, material, texture,
};
use crate::container::{Arrangement, Container, Tag};

pub(super) const MAGIC: &Tag = b"BMD0";
pub(super) const MODELS_TAG: Tag = *b"MDL0";
pub(super) const VERSION: u16 = 2;
pub(super) const HEADER_SIZE: usize = 0x40;
const INVERSE_BIND_SIZE: usize = 84;

/// An NSBMD file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ModelFile {
    /// Its models. Most files have one.
    pub models: Vec<Model>,
    /// Its own textures and palettes.
    pub textures: Option<TextureSet>,
}

/// How a node's scale passes to its children.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ScalingRule {
    /// As any other part of its transform.
    #[default]
    Standard,
    /// The same, but a child may cancel it.
    Maya,
    /// Along the child's own axes, so that it never shears.
    Softimage,
}

/// A named display list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    /// Its name.
    pub name: String,
    /// Its vertices and their settings.
    pub commands: Vec<GpuCommand>,
    /// How its vertices were stored.
    pub vertex_forms: VertexForms,
}

/// What a model's header says of its geometry. Fan tools often get it wrong.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, BinRead, BinWrite)]
pub struct Statistics {
    /// Vertices drawn.
    pub vertices: u16,
    /// Triangles and quads together.
    pub polygons: u16,
    /// Triangles, not counting the halves of quads.
    pub triangles: u16,
    /// Quads.
    pub quads: u16,
    /// The lowest corner of the bounding box, to be multiplied by `box_scale`.
    pub box_corner: [Fx16; 3],
    /// The box's size, likewise.
    pub box_size: [Fx16; 3],
    /// The box's scale.
    pub box_scale: Fx32,
}

#[derive(Debug, BinRead, BinWrite)]
pub(super) struct Header {
    pub(super) size: u32,
    pub(super) commands_offset: u32,
    pub(super) materials_offset: u32,
    pub(super) shapes_offset: u32,
    pub(super) inverse_binds_offset: u32,
    #[brw(pad_before = 1)]
    pub(super) scaling_rule: u8,
    pub(super) texture_matrix_mode: u8,
    pub(super) counts: [u8; 3],
    #[brw(pad_after = 1)]
    pub(super) first_unused_slot: u8,
    pub(super) position_scale: [Fx32; 2],
    pub(super) statistics: Statistics,
    pub(super) inverse_box_scale: Fx32,
}

/// Nodes, materials and shapes, and the program that draws them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Model {
    /// Its name.
    pub name: String,
    /// How scale passes down its nodes.
    pub scaling_rule: ScalingRule,
    /// The convention of its texture matrices.
    pub texture_matrix_mode: TextureMatrixMode,
    /// What its vertices are multiplied by, since they reach only ±8. It is a power of two.
    pub position_scale: Fx32,
    /// Its nodes.
    pub nodes: Vec<Node>,
    /// Its materials.
    pub materials: Vec<Material>,
    /// Its shapes.
    pub shapes: Vec<Shape>,
    /// Its program.
    pub commands: Vec<RenderCommand>,
    /// For a skinned model, each node's 4×3 matrix from the bind pose to its own space.
    pub inverse_binds: Vec<[[Fx32; 3]; 4]>,
    /// What its header claims. With `None`, the writer works it out.
    pub stated: Option<Statistics>,
}

#[derive(Clone, Copy)]
enum Lists {
    Read,
    Skipped,
}

impl ModelFile {
    /// Reads an NSBMD file.
    pub fn read(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        Self::read_with(bytes, Lists::Read, warnings)
    }

    /// Reads all but the shapes' commands, which are most of the work, and are left empty.
    pub fn read_outline(bytes: &[u8], warnings: &mut Warnings) -> Result<Self> {
        Self::read_with(bytes, Lists::Skipped, warnings)
    }

    fn read_with(bytes: &[u8], lists: Lists, warnings: &mut Warnings) -> Result<Self> {
        let file = Container::read(bytes, MAGIC, Arrangement::OffsetTable, warnings)?;
        let mut budget = Budget::new("model commands");
        let block = file.require(&MODELS_TAG)?.from_tag;
        let models = dictionary::read_items(&block, 8, "model", |name, data| {
            Model::read(name, data, lists, &mut budget, warnings)
        });
        // Fan tools put any version on the usual layout, so only a failure blames the version.
        let models = models.map_err(|error| match file.version {
            VERSION => error,
            other => Error::unsupported(6, format!("it is of version {other}, not 2; {error}")),
        })?;
        let textures = file.find(&texture::TAG);
        let textures = textures.map(|block| TextureSet::read_block(block.from_tag, warnings));
        Ok(Self { models, textures: textures.transpose()? })
    }
}

impl Model {
    /// A model with nothing in it.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            scaling_rule: ScalingRule::default(),
            texture_matrix_mode: TextureMatrixMode::default(),
            position_scale: Fx32::ONE,
            nodes: Vec::new(),
            materials: Vec::new(),
            shapes: Vec::new(),
            commands: Vec::new(),
            inverse_binds: Vec::new(),
            stated: None,
        }
    }

    fn read(
        name: String,
        model: Reader,
        lists: Lists,
        budget: &mut Budget,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let header: Header = { model }.read("its header")?;
        let section = |offset: u32, what| model.at(offset as usize, what);
        let nodes = section(HEADER_SIZE as u32, "its nodes")?;
        let nodes = dictionary::read_items(&nodes, 0, "node", Node::read)?;
        let materials = section(header.materials_offset, "its materials")?;
        let materials = material::read_section(materials, warnings)?;
        let shapes = section(header.shapes_offset, "its shapes")?;
        let shapes = dictionary::read_items(&shapes, 0, "shape", |name, data| match lists {
            Lists::Read => Shape::read(name, data, budget, warnings),
            Lists::Skipped => Ok(Shape::new(name, Vec::new())),
        })?;

        let counts =
            Counts { nodes: nodes.len(), materials: materials.len(), shapes: shapes.len() };
        if header.counts.map(usize::from) != [counts.nodes, counts.materials, counts.shapes] {
            warnings.push(format!("model {name:?} miscounts its nodes, materials or shapes"));
        }
        let code = section(header.commands_offset, "its render commands")?;
        let commands = commands::read(code, counts, budget, warnings)?;
        let inverse_binds = read_inverse_binds(model, &header, &commands)?;

        let rules = [ScalingRule::Standard, ScalingRule::Maya, ScalingRule::Softimage];
        let scaling_rule = rules.get(usize::from(header.scaling_rule)).copied();
        let texture_matrix_mode = TextureMatrixMode::from_number(header.texture_matrix_mode);
        if scaling_rule.is_none() || texture_matrix_mode.is_none() {
            warnings.push(format!("model {name:?} has an unknown scaling or texture matrix mode"));
        }
        Ok(Self {
            name,
            scaling_rule: scaling_rule.unwrap_or_default(),
            texture_matrix_mode: texture_matrix_mode.unwrap_or_default(),
            position_scale: header.position_scale[0],
            nodes,
            materials,
            shapes,
            commands,
            inverse_binds,
            stated: Some(header.statistics),
        })
    }
}

/// The inverse binds of a model that blends. Other models may hold any offset here.
fn read_inverse_binds(
    model: Reader,
    header: &Header,
    commands: &[RenderCommand],
) -> Result<Vec<[[Fx32; 3]; 4]>> {
    let terms = commands.iter().flat_map(|command| match command {
        RenderCommand::Mix { terms, .. } => terms.as_slice(),
        _ => &[],
    });
    let Some(last) = terms.map(|term| term.node).max() else { return Ok(Vec::new()) };
    if [0, header.size].contains(&header.inverse_binds_offset) {
        return Ok(Vec::new());
    }
    let mut table = model.at(header.inverse_binds_offset as usize, "its inverse binds")?;
    let stored = header.size.saturating_sub(header.inverse_binds_offset) as usize;
    let whole = (stored.min(table.remaining()) / INVERSE_BIND_SIZE).min(header.counts[0].into());
    (0..whole.max(usize::from(last) + 1))
        .map(|_| table.take(INVERSE_BIND_SIZE, "an inverse bind")?.read("a matrix"))
        .collect()
}

impl Shape {
    /// A shape of these commands.
    pub fn new(name: impl Into<String>, commands: Vec<GpuCommand>) -> Self {
        Self { name: name.into(), commands, vertex_forms: VertexForms::default() }
    }

    fn read(
        name: String,
        mut data: Reader,
        budget: &mut Budget,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let [_, _, offset, size]: [u32; 4] = data.read("its header")?;
        let list = data.at(offset as usize, "its list")?.take(size as usize, "its list")?;
        budget.spend(list.remaining() / 4)?;
        let (commands, vertex_forms) = display_list::read(list, warnings)?;
        Ok(Self { name, commands, vertex_forms })
    }
}
