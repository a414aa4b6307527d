//! Writing NSBMD files.

use cartwheel_core::{Result, Warnings, Writer, narrow};

use super::model::{HEADER_SIZE, Header, MAGIC, MODELS_TAG, VERSION};
use super::node::reciprocal;
use super::{
    GpuCommand, Model, ModelFile, RenderCommand, Shape, commands, dictionary, display_list,
    material, texture,
};
use crate::container::{self, Arrangement};

const SHAPE_HEADER_SIZE: u16 = 16;

impl ModelFile {
    /// Writes an NSBMD file that draws the same, laid out as Nintendo's converter would.
    pub fn write(&self) -> Result<Vec<u8>> {
        let models = self.models.iter().map(|model| Ok((model.name.as_str(), model.write()?)));
        let mut body = Writer::new();
        dictionary::write_items(&mut body, 8, &models.collect::<Result<Vec<_>>>()?)?;
        let mut blocks = vec![(MODELS_TAG, body.finish())];
        if let Some(textures) = &self.textures {
            blocks.push((texture::TAG, textures.write_body()?));
        }
        container::write(MAGIC, VERSION, Arrangement::OffsetTable, &blocks)
    }
}

impl Model {
    fn write(&self) -> Result<Vec<u8>> {
        let statistics = match self.stated {
            Some(stated) => stated,
            None => self.draw(&mut Warnings::new())?.statistics(self),
        };
        let mut nodes = Writer::new();
        let items: Vec<_> = self.nodes.iter().map(|node| (&*node.name, node.write())).collect();
        dictionary::write_items(&mut nodes, 0, &items)?;
        let (mut shapes, mut lists) = (Writer::new(), Vec::new());
        // The headers come first, and then all the lists.
        let items = self.shapes.iter().enumerate().map(|(index, shape)| {
            let to_lists = (self.shapes.len() - index) * usize::from(SHAPE_HEADER_SIZE);
            (&*shape.name, shape.write(to_lists, &mut lists))
        });
        dictionary::write_items(&mut shapes, 0, &items.collect::<Vec<_>>())?;
        shapes.bytes(&lists);
        let mut inverse_binds = Writer::new();
        for matrix in &self.inverse_binds {
            inverse_binds.put(matrix).put(&matrix[..3]);
        }

        let mut out = Writer::new();
        out.zeros(HEADER_SIZE);
        let mut end_of = |section: &[u8]| narrow(out.bytes(section).position(), "a model's size");
        let header = Header {
            commands_offset: end_of(nodes.as_slice())?,
            materials_offset: end_of(&commands::write(&self.commands)?)?,
            shapes_offset: end_of(&material::write_section(&self.materials)?)?,
            inverse_binds_offset: end_of(shapes.as_slice())?,
            size: end_of(inverse_binds.as_slice())?,
            scaling_rule: self.scaling_rule as u8,
            texture_matrix_mode: self.texture_matrix_mode as u8,
            counts: [self.nodes.len(), self.materials.len(), self.shapes.len()].map(|n| n as u8),
            first_unused_slot: self.first_unused_slot(),
            position_scale: [self.position_scale, reciprocal(self.position_scale)],
            statistics,
            inverse_box_scale: reciprocal(statistics.box_scale),
        };
        out.put_at(0, header);
        Ok(out.finish())
    }

    fn first_unused_slot(&self) -> u8 {
        let stored = self.commands.iter().filter_map(|command| match command {
            RenderCommand::Node { slots, .. } | RenderCommand::Billboard { slots, .. } => {
                slots.store
            }
            RenderCommand::Mix { store, .. } => Some(*store),
            _ => None,
        });
        stored.max().map_or(0, |slot| slot.saturating_add(1))
    }
}

impl Shape {
    /// Adds its list to `lists`, which start `to_lists` bytes after the header that it returns.
    fn write(&self, to_lists: usize, lists: &mut Vec<u8>) -> Vec<u8> {
        let contents = self.commands.iter().map(|command| match command {
            GpuCommand::Normal(_) => 1,
            GpuCommand::Color(_) => 2,
            GpuCommand::TexCoord(_) => 4,
            GpuCommand::LoadSlot(_) => 8,
            _ => 0,
        });
        let flags = contents.fold(0, |flags, flag| flags | flag);
        let list = display_list::write(&self.commands, &self.vertex_forms);
        let mut out = Writer::new();
        out.put([0, SHAPE_HEADER_SIZE])
            .put([flags, to_lists + lists.len(), list.len()].map(|it| it as u32));
        lists.extend(list);
        out.finish()
    }
}
