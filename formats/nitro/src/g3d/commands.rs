//! A model's render commands: the program that builds its matrices and draws its shapes.

use cartwheel_core::{Reader, Result, Warnings, Writer, narrow};
use serde::Serialize;

use super::budget::Budget;
use super::{GpuCommand, display_list};

/// The stack slots that a command loads before its effect, and stores after it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Slots {
    /// Where the result is stored.
    pub store: Option<u8>,
    /// What becomes the current matrix first.
    pub load: Option<u8>,
}

/// How a node turns to the camera.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Billboard {
    /// It takes the camera's whole rotation.
    Full,
    /// It keeps the direction of its y axis.
    Upright,
}

/// One matrix of a blend.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MixTerm {
    /// The stack slot that holds the node's matrix.
    pub slot: u8,
    /// The node whose inverse bind applies.
    pub node: u8,
    /// Its share, in 256ths.
    pub weight: u8,
}

/// A step of a model's program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RenderCommand {
    /// The shapes that follow belong to this node, and are skipped if it is hidden.
    Visibility {
        /// The node.
        node: u8,
        /// Whether it shows, unless an animation says otherwise.
        is_visible: bool,
    },
    /// Makes a stack slot the current matrix.
    LoadSlot(u8),
    /// Selects a material.
    Material(u8),
    /// Draws a shape.
    Shape(u8),
    /// Multiplies the current matrix by a node's.
    Node {
        /// The node.
        node: u8,
        /// Its parent. A root is its own.
        parent: u8,
        /// Under Maya's rule, whether it cancels its parent's scale.
        cancels_parent_scale: bool,
        /// Whether one of its children does so.
        child_cancels_scale: bool,
        /// The slots that it loads and stores.
        slots: Slots,
    },
    /// Turns the current matrix to the camera.
    Billboard {
        /// The node whose matrix that is.
        node: u8,
        /// How it turns.
        kind: Billboard,
        /// The slots that it loads and stores.
        slots: Slots,
    },
    /// Blends several nodes' matrices, for skinning.
    Mix {
        /// Where the result is stored.
        store: u8,
        /// What is blended.
        terms: Vec<MixTerm>,
    },
    /// Draws a display list that belongs to no shape.
    List(Vec<GpuCommand>),
    /// Applies the model's position scale.
    ScaleUp,
    /// Takes the position scale off again.
    ScaleDown,
    /// Makes this material's texture coordinates from the normals.
    EnvironmentMap(u8),
    /// Makes this material's texture coordinates from the positions.
    ProjectionMap(u8),
}

mod opcode {
    pub(super) const NOTHING: u8 = 0x00;
    pub(super) const END: u8 = 0x01;
    pub(super) const VISIBILITY: u8 = 0x02;
    pub(super) const LOAD_SLOT: u8 = 0x03;
    pub(super) const MATERIAL: u8 = 0x04;
    pub(super) const SHAPE: u8 = 0x05;
    pub(super) const NODE: u8 = 0x06;
    pub(super) const BILLBOARD: u8 = 0x07;
    pub(super) const UPRIGHT_BILLBOARD: u8 = 0x08;
    pub(super) const MIX: u8 = 0x09;
    pub(super) const LIST: u8 = 0x0A;
    pub(super) const SCALE: u8 = 0x0B;
    pub(super) const ENVIRONMENT_MAP: u8 = 0x0C;
    pub(super) const PROJECTION_MAP: u8 = 0x0D;

    pub(super) const MASK: u8 = 0x1F;
    pub(super) const STORES: u8 = 0x20;
    pub(super) const LOADS: u8 = 0x40;
    pub(super) const INVERSE: u8 = 0x20;
    /// Hints for the console's cache of materials.
    pub(super) const USED_AGAIN: u8 = 0x20;
    pub(super) const USED_BEFORE: u8 = 0x40;
}

/// How many of each thing a model has, which bounds the operands.
#[derive(Debug, Clone, Copy)]
pub(super) struct Counts {
    pub(super) nodes: usize,
    pub(super) materials: usize,
    pub(super) shapes: usize,
}

pub(super) fn read(
    mut code: Reader,
    counts: Counts,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Vec<RenderCommand>> {
    let mut commands = Vec::new();
    loop {
        budget.spend(1)?;
        let start = code.at(code.position(), "a render command")?;
        let byte = code.u8("a render command")?;
        let code = &mut code;
        commands.push(match byte & opcode::MASK {
            opcode::NOTHING => continue,
            opcode::END => return Ok(commands),
            opcode::VISIBILITY => RenderCommand::Visibility {
                node: index(code, counts.nodes, "node")?,
                is_visible: code.u8("a visibility")? & 1 == 1,
            },
            opcode::LOAD_SLOT => RenderCommand::LoadSlot(code.u8("a slot")?),
            opcode::MATERIAL => RenderCommand::Material(index(code, counts.materials, "material")?),
            opcode::SHAPE => RenderCommand::Shape(index(code, counts.shapes, "shape")?),
            opcode::NODE => {
                let node = index(code, counts.nodes, "node")?;
                let [parent, flags] = code.array("a node command")?;
                RenderCommand::Node {
                    node,
                    parent,
                    cancels_parent_scale: flags & 1 != 0,
                    child_cancels_scale: flags & 2 != 0,
                    slots: Slots::read(code, byte)?,
                }
            }
            kind @ (opcode::BILLBOARD | opcode::UPRIGHT_BILLBOARD) => RenderCommand::Billboard {
                node: index(code, counts.nodes, "node")?,
                kind: if kind == opcode::BILLBOARD { Billboard::Full } else { Billboard::Upright },
                slots: Slots::read(code, byte)?,
            },
            opcode::MIX => {
                let [store, count] = code.array("a blend")?;
                budget.spend(count.into())?;
                let terms = (0..count).map(|_| MixTerm::read(code, counts));
                RenderCommand::Mix { store, terms: terms.collect::<Result<_>>()? }
            }
            opcode::LIST => {
                let mut list = start.at(code.size32("a list's offset")?, "a display list")?;
                let list = list.take(code.size32("a list's size")?, "a display list")?;
                budget.spend(list.remaining() / 4)?;
                RenderCommand::List(display_list::read(list, warnings)?.0)
            }
            opcode::SCALE if byte & opcode::INVERSE == 0 => RenderCommand::ScaleUp,
            opcode::SCALE => RenderCommand::ScaleDown,
            opcode::ENVIRONMENT_MAP => RenderCommand::EnvironmentMap(code.array::<2>("a map")?[0]),
            opcode::PROJECTION_MAP => RenderCommand::ProjectionMap(code.array::<2>("a map")?[0]),
            _ => return Err(start.malformed(format!("{byte:#04x} is no render command"))),
        });
    }
}

fn index(code: &mut Reader, count: usize, what: &str) -> Result<u8> {
    let start = *code;
    let index = code.u8("a render command's operand")?;
    if usize::from(index) >= count {
        return Err(start.malformed(format!("a render command names {what} {index} of {count}")));
    }
    Ok(index)
}

impl MixTerm {
    fn read(code: &mut Reader, counts: Counts) -> Result<Self> {
        let slot = code.u8("a slot")?;
        Ok(Self { slot, node: index(code, counts.nodes, "node")?, weight: code.u8("a weight")? })
    }
}

impl Slots {
    fn read(code: &mut Reader, byte: u8) -> Result<Self> {
        let mut slot_if = |bit: u8| (byte & bit != 0).then(|| code.u8("a slot")).transpose();
        Ok(Self { store: slot_if(opcode::STORES)?, load: slot_if(opcode::LOADS)? })
    }

    fn write<'a>(self, out: &'a mut Writer, code: u8, operands: &[u8]) -> &'a mut Writer {
        let options =
            self.store.map_or(0, |_| opcode::STORES) | self.load.map_or(0, |_| opcode::LOADS);
        out.put(code | options).bytes(operands).put(self.store).put(self.load)
    }
}

pub(super) fn write(commands: &[RenderCommand]) -> Result<Vec<u8>> {
    let mut out = Writer::new();
    let mut lists = Vec::new();
    let [mut first_uses, mut last_uses] = [[usize::MAX; 256], [0; 256]];
    for (at, command) in commands.iter().enumerate() {
        if let &RenderCommand::Material(material) = command {
            let material = usize::from(material);
            (first_uses[material], last_uses[material]) = (first_uses[material].min(at), at);
        }
    }
    for (at, command) in commands.iter().enumerate() {
        match *command {
            RenderCommand::Visibility { node, is_visible } => {
                out.put([opcode::VISIBILITY, node, is_visible.into()])
            }
            RenderCommand::LoadSlot(slot) => out.put([opcode::LOAD_SLOT, slot]),
            RenderCommand::Material(material) => {
                let hint = match usize::from(material) {
                    material if at < last_uses[material] => opcode::USED_AGAIN,
                    material if at > first_uses[material] => opcode::USED_BEFORE,
                    _ => 0,
                };
                out.put([opcode::MATERIAL | hint, material])
            }
            RenderCommand::Shape(shape) => out.put([opcode::SHAPE, shape]),
            RenderCommand::Node {
                node,
                parent,
                cancels_parent_scale,
                child_cancels_scale,
                slots,
            } => {
                let flags = u8::from(cancels_parent_scale) | u8::from(child_cancels_scale) << 1;
                slots.write(&mut out, opcode::NODE, &[node, parent, flags])
            }
            RenderCommand::Billboard { node, kind: Billboard::Full, slots } => {
                slots.write(&mut out, opcode::BILLBOARD, &[node])
            }
            RenderCommand::Billboard { node, kind: Billboard::Upright, slots } => {
                slots.write(&mut out, opcode::UPRIGHT_BILLBOARD, &[node])
            }
            RenderCommand::Mix { store, ref terms } => {
                let terms: Vec<_> = terms.iter().map(|t| [t.slot, t.node, t.weight]).collect();
                out.put([opcode::MIX, store, narrow(terms.len(), "a blend's count")?]).put(terms)
            }
            RenderCommand::List(ref list) => {
                lists.push((out.position(), display_list::write(list, &Default::default())));
                out.put(opcode::LIST).zeros(8)
            }
            RenderCommand::ScaleUp => out.put(opcode::SCALE),
            RenderCommand::ScaleDown => out.put(opcode::SCALE | opcode::INVERSE),
            RenderCommand::EnvironmentMap(material) => {
                out.put([opcode::ENVIRONMENT_MAP, material, 0])
            }
            RenderCommand::ProjectionMap(material) => {
                out.put([opcode::PROJECTION_MAP, material, 0])
            }
        };
    }
    out.put(opcode::END).align(4, opcode::NOTHING);
    for (command, list) in lists {
        let offset = out.position() - command;
        out.put_at(command + 1, [offset as u32, list.len() as u32]).bytes(&list);
    }
    Ok(out.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_bytes(bytes: &[u8]) -> Result<Vec<RenderCommand>> {
        let counts = Counts { nodes: 3, materials: 2, shapes: 2 };
        read(Reader::new(bytes), counts, &mut Budget::new("commands"), &mut Warnings::new())
    }

    #[test]
    fn typed_commands_read_and_write() {
        let bytes = [
            0x66, 2, 1, 1, 7, 9, 0x48, 2, 7, 0x02, 2, 0, 0x09, 4, 1, 7, 2, 128, 0x0B, 0x04, 1,
            0x0C, 1, 0, 0x05, 1, 0x2B, 0x0A, 13, 0, 0, 0, 12, 0, 0, 0, 0x01, 0, 0, 0, 0x14, 0, 0,
            0, 4, 0, 0, 0, 0, 0, 0, 0,
        ];
        let commands = [
            RenderCommand::Node {
                node: 2,
                parent: 1,
                cancels_parent_scale: true,
                child_cancels_scale: false,
                slots: Slots { store: Some(7), load: Some(9) },
            },
            RenderCommand::Billboard {
                node: 2,
                kind: Billboard::Upright,
                slots: Slots { store: None, load: Some(7) },
            },
            RenderCommand::Visibility { node: 2, is_visible: false },
            RenderCommand::Mix { store: 4, terms: vec![MixTerm { slot: 7, node: 2, weight: 128 }] },
            RenderCommand::ScaleUp,
            RenderCommand::Material(1),
            RenderCommand::EnvironmentMap(1),
            RenderCommand::Shape(1),
            RenderCommand::ScaleDown,
            RenderCommand::List(vec![GpuCommand::LoadSlot(4)]),
        ];
        assert_eq!(read_bytes(&bytes).unwrap(), commands);
        assert_eq!(write(&commands).unwrap(), bytes);
    }

    #[test]
    fn a_missing_shape_or_end_is_malformed() {
        let error = read_bytes(&[0x44, 0, 0x05, 2, 0x01]).unwrap_err();
        assert_eq!(
            error.to_string(),
            "malformed at offset 0x3: a render command names shape 2 of 2"
        );
        assert_eq!(read_bytes(&[0x05, 0]).unwrap_err().offset(), Some(2));
    }
}
