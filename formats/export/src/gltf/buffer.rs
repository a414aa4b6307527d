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
        self.vectors(values, |&value| value, usage)
    }

    /// As [`Self::floats`], for the `vector` of each item.
    pub(super) fn vectors<T, const N: usize>(
        &mut self,
        items: &[T],
        vector: impl Fn(&T) -> [f32; N],
        usage: Usage,
    ) -> Option<usize> {
        let index = self.accessor(items, |it| vector(it).map(f32::to_le_bytes), FLOAT, usage)?;
        if matches!(usage, Usage::Positions | Usage::Times) {
            let (mut min, mut max) = (vector(&items[0]), vector(&items[0]));
            for value in items.iter().map(vector) {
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
        self.accessor(joints, |it| it.map(u16::to_le_bytes), UNSIGNED_SHORT, Usage::Attribute)
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> Option<usize> {
        // The highest value of a type is reserved for restarting a strip.
        if indices.iter().copied().max() < Some(u16::MAX.into()) {
            self.accessor(
                indices,
                |&it| [(it as u16).to_le_bytes()],
                UNSIGNED_SHORT,
                Usage::Indices,
            )
        } else {
            self.accessor(indices, |it| [it.to_le_bytes()], UNSIGNED_INT, Usage::Indices)
        }
    }

    /// Appends bytes, and returns the index of their view.
    pub(super) fn view(&mut self, bytes: &[u8], usage: Usage) -> usize {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.view_from(start, usage)
    }

    /// Makes a view of the bytes from `byte_offset` to the end.
    fn view_from(&mut self, byte_offset: usize, usage: Usage) -> usize {
        let target = match usage {
            Usage::Positions | Usage::Attribute => Some(VERTEX_TARGET),
            Usage::Indices => Some(INDEX_TARGET),
            Usage::Times | Usage::Other => None,
        };
        let byte_length = self.bytes.len() - byte_offset;
        self.views.push(View { buffer: 0, byte_offset, byte_length, target });
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// An accessor with an `element` of `N` components for each item.
    fn accessor<T, const N: usize, const BYTES: usize>(
        &mut self,
        items: &[T],
        element: impl Fn(&T) -> [[u8; BYTES]; N],
        component_type: u16,
        usage: Usage,
    ) -> Option<usize> {
        if items.is_empty() {
            return None;
        }
        let start = self.bytes.len();
        self.bytes.resize(start + items.len() * N * BYTES, 0);
        let places = self.bytes[start..].as_chunks_mut().0.as_chunks_mut().0;
        places.iter_mut().zip(items).for_each(|(place, item)| *place = element(item));

        let key = (xxh3_128(&self.bytes[start..]), component_type, N, usage);
        if let Some(&index) = self.known.get(&key) {
            self.bytes.truncate(start);
            return Some(index);
        }
        let buffer_view = self.view_from(start, usage);
        self.known.insert(key, self.accessors.len());
        self.accessors.push(Accessor {
            buffer_view,
            component_type,
            count: items.len(),
            r#type: const {
                if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1] }
            },
            min: Vec::new(),
            max: Vec::new(),
        });
        Some(self.accessors.len() - 1)
    }
}
