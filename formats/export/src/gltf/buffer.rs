//! The binary chunk, with its views and accessors.

use std::collections::HashMap;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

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

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    buffer: u8,
    byte_offset: usize,
    byte_length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u16>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    buffer_view: usize,
    component_type: u16,
    count: usize,
    r#type: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    min: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    max: Vec<f64>,
}

/// Each method returns an accessor's index, or `None` for no data. Equal data is stored once.
#[derive(Debug, Default)]
pub(super) struct Buffer {
    pub(super) bytes: Vec<u8>,
    pub(super) views: Vec<View>,
    pub(super) accessors: Vec<Accessor>,
    /// By the digest of their bytes, their component type and count, and their usage.
    known: HashMap<(u128, u16, usize, Usage), usize>,
}

impl Buffer {
    pub(super) fn floats<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        usage: Usage,
    ) -> Option<usize> {
        let bytes: Vec<_> = values.as_flattened().iter().map(|it| it.to_le_bytes()).collect();
        let index = self.accessor::<N, _>(&bytes, FLOAT, usage)?;
        if matches!(usage, Usage::Positions | Usage::Times) {
            let (mut min, mut max) = (values[0], values[0]);
            for value in values {
                for axis in 0..N {
                    (min[axis], max[axis]) =
                        (min[axis].min(value[axis]), max[axis].max(value[axis]));
                }
            }
            let accessor = &mut self.accessors[index];
            [accessor.min, accessor.max] = [min, max].map(|bound| bound.map(f64::from).to_vec());
        }
        Some(index)
    }

    pub(super) fn joints(&mut self, joints: &[[u16; 4]]) -> Option<usize> {
        let bytes: Vec<_> = joints.as_flattened().iter().map(|it| it.to_le_bytes()).collect();
        self.accessor::<4, _>(&bytes, UNSIGNED_SHORT, Usage::Attribute)
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> Option<usize> {
        // The highest value of a type is reserved for restarting a strip.
        if indices.iter().max() < Some(&u16::MAX.into()) {
            let bytes: Vec<_> = indices.iter().map(|&it| (it as u16).to_le_bytes()).collect();
            self.accessor::<1, _>(&bytes, UNSIGNED_SHORT, Usage::Indices)
        } else {
            let bytes: Vec<_> = indices.iter().map(|it| it.to_le_bytes()).collect();
            self.accessor::<1, _>(&bytes, UNSIGNED_INT, Usage::Indices)
        }
    }

    /// Appends bytes, and returns the index of their view.
    pub(super) fn view(&mut self, bytes: &[u8], usage: Usage) -> usize {
        let target = match usage {
            Usage::Positions | Usage::Attribute => Some(VERTEX_TARGET),
            Usage::Indices => Some(INDEX_TARGET),
            Usage::Times | Usage::Other => None,
        };
        let (byte_offset, byte_length) = (self.bytes.len(), bytes.len());
        self.views.push(View { buffer: 0, byte_offset, byte_length, target });
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// An accessor whose elements have `N` components.
    fn accessor<const N: usize, const BYTES: usize>(
        &mut self,
        components: &[[u8; BYTES]],
        component_type: u16,
        usage: Usage,
    ) -> Option<usize> {
        if components.is_empty() {
            return None;
        }
        let key = (xxh3_128(components.as_flattened()), component_type, N, usage);
        let index = *self.known.entry(key).or_insert(self.accessors.len());
        if index == self.accessors.len() {
            let accessor = Accessor {
                buffer_view: self.view(components.as_flattened(), usage),
                component_type,
                count: components.len() / N,
                r#type: const {
                    if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] }
                },
                min: Vec::new(),
                max: Vec::new(),
            };
            self.accessors.push(accessor);
        }
        Some(index)
    }
}
