//! The binary chunk, with its views and accessors.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::write::object;

const UNSIGNED_SHORT: u16 = 5123;
const UNSIGNED_INT: u16 = 5125;
const FLOAT: u16 = 5126;
const VERTEX_TARGET: u16 = 34962;
const INDEX_TARGET: u16 = 34963;

/// What an accessor is for, which decides its view's target and whether it states bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Positions,
    Attribute,
    Indices,
    Times,
    Other,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Accessor {
    bytes: Vec<u8>,
    component_type: u16,
    components: usize,
    usage: Usage,
}

/// Each method returns an accessor's index, or `None` for no data. Equal data is stored once.
#[derive(Debug, Default)]
pub(super) struct Buffer {
    pub(super) bytes: Vec<u8>,
    pub(super) views: Vec<Value>,
    pub(super) accessors: Vec<Value>,
    known: HashMap<Accessor, usize>,
}

impl Buffer {
    pub(super) fn floats<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        usage: Usage,
    ) -> Option<usize> {
        let bytes = values.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let accessor = Accessor { bytes, component_type: FLOAT, components: N, usage };
        let index = self.accessor(accessor, values.len())?;
        if matches!(usage, Usage::Positions | Usage::Times) {
            for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
                let bound = |axis: usize| values.iter().map(|value| value[axis]).reduce(pick);
                self.accessors[index][key] = (0..N).map(bound).collect();
            }
        }
        Some(index)
    }

    pub(super) fn joints(&mut self, joints: &[[u16; 4]]) -> Option<usize> {
        let bytes = joints.as_flattened().iter().flat_map(|joint| joint.to_le_bytes()).collect();
        let usage = Usage::Attribute;
        let accessor = Accessor { bytes, component_type: UNSIGNED_SHORT, components: 4, usage };
        self.accessor(accessor, joints.len())
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> Option<usize> {
        // The highest value of a type is reserved for restarting a strip.
        let (bytes, component_type) = if indices.iter().all(|&index| index < u32::from(u16::MAX)) {
            (indices.iter().flat_map(|&i| (i as u16).to_le_bytes()).collect(), UNSIGNED_SHORT)
        } else {
            (indices.iter().flat_map(|i| i.to_le_bytes()).collect(), UNSIGNED_INT)
        };
        let accessor = Accessor { bytes, component_type, components: 1, usage: Usage::Indices };
        self.accessor(accessor, indices.len())
    }

    /// Appends bytes, and returns the index of their view.
    pub(super) fn view(&mut self, bytes: &[u8], usage: Usage) -> usize {
        let target = match usage {
            Usage::Positions | Usage::Attribute => Some(VERTEX_TARGET),
            Usage::Indices => Some(INDEX_TARGET),
            Usage::Times | Usage::Other => None,
        };
        self.views.push(object([
            ("buffer", json!(0)),
            ("byteOffset", json!(self.bytes.len())),
            ("byteLength", json!(bytes.len())),
            ("target", json!(target)),
        ]));
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor(&mut self, accessor: Accessor, count: usize) -> Option<usize> {
        if count == 0 {
            return None;
        }
        if let Some(&index) = self.known.get(&accessor) {
            return Some(index);
        }
        let kind = match accessor.components {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            components => format!("VEC{components}"),
        };
        let view = self.view(&accessor.bytes, accessor.usage);
        let index = self.accessors.len();
        self.accessors.push(json!({
            "bufferView": view,
            "componentType": accessor.component_type,
            "count": count,
            "type": kind,
        }));
        self.known.insert(accessor, index);
        Some(index)
    }
}
