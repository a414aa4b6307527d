//! The chunks of a `.glb`, and the numbers in its accessors.

use std::cell::Cell;
use std::fmt::Display;

use cartwheel_core::{Context, Error, ErrorKind, Reader, Result, limits};

use super::json::{Accessor, Document, Sparse};

/// The extensions that a file may require.
const KNOWN_EXTENSIONS: [&str; 5] = [
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(super) fn malformed(message: impl Display) -> Error {
    Error::new(ErrorKind::Malformed, message)
}

/// The item that another refers to.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    let missing = || malformed(format!("there is no {what} {index}, only {}", items.len()));
    items.get(index).ok_or_else(missing)
}

/// Reads every item, and names the one that fails.
pub(super) fn each<'a, T, U>(
    items: &'a [T],
    what: &str,
    mut read: impl FnMut(&'a T) -> Result<U>,
) -> Result<Vec<U>> {
    let read = |(index, item)| read(item).within(|| format!("{what} {index}"));
    items.iter().enumerate().map(read).collect()
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    /// What stands for 1 when it is normalised.
    full: f32,
    decode: fn(&[u8]) -> f32,
}

impl Component {
    fn new(code: u32) -> Result<Self> {
        let (size, full, decode): (_, _, fn(&[u8]) -> f32) = match code {
            5120 => (1, i8::MAX.into(), |b| b[0].cast_signed().into()),
            5121 => (1, u8::MAX.into(), |b| b[0].into()),
            5122 => (2, i16::MAX.into(), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, u16::MAX.into(), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            // An index too large to be exact here is past every list that the limits allow.
            5125 => (4, u32::MAX as f32, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32),
            5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            _ => return Err(malformed(format!("{code} is no component type"))),
        };
        Ok(Self { size, full, decode })
    }
}

pub(super) struct File<'a> {
    pub(super) json: Document,
    binary: &'a [u8],
    /// How many numbers have been made. Many parts may name the same bytes, or none.
    numbers: Cell<usize>,
}

impl<'a> File<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut header = Reader::new(bytes);
        header.expect(b"glTF", "the signature of a binary glTF")?;
        let version = header.u32("the version")?;
        if version != 2 {
            return Err(Error::unsupported(4, format!("glTF version {version}")));
        }
        let length = header.size32("the file's length")?;
        let mut chunks = Reader::new(bytes).take(length, "the file")?;
        chunks.skip(header.position(), "the header")?;
        let text = chunk(&mut chunks, b"JSON")?;
        let binary = if chunks.remaining() > 0 { chunk(&mut chunks, b"BIN\0")? } else { &[] };

        // A byte or two of JSON can become hundreds in memory.
        let count = |mark: u8| text.iter().filter(|&&byte| byte == mark).count();
        limits::check(count(b'{'), limits::GLTF_OBJECTS, "JSON objects")?;
        limits::check(count(b','), limits::GLTF_VALUES, "JSON values")?;
        let mut parser = serde_json::Deserializer::from_slice(text);
        let json: Document = serde_path_to_error::deserialize(&mut parser)
            .map_err(malformed)
            .within(|| "its JSON")?;
        if let Some(name) =
            json.extensions_required.iter().find(|name| !KNOWN_EXTENSIONS.contains(&name.as_str()))
        {
            let message = format!("it requires {name:?}; export it without that extension");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(Self { json, binary, numbers: Cell::new(0) })
    }

    /// Whether no editor has exported it again, which renumbers images and moves keys.
    pub(super) fn is_original(&self) -> bool {
        self.json.asset.generator.starts_with("Cartwheel")
    }

    pub(super) fn spend(&self, numbers: usize) -> Result<()> {
        self.numbers.set(self.numbers.get().saturating_add(numbers));
        limits::check(self.numbers.get(), limits::GLTF_NUMBERS, "numbers in vertices and keys")
    }

    /// A buffer view's bytes and stride.
    pub(super) fn view(&self, index: usize) -> Result<(&'a [u8], Option<usize>)> {
        let view = item(&self.json.buffer_views, index, "buffer view")?;
        if item(&self.json.buffers, view.buffer, "buffer")?.uri.is_some() || view.buffer > 0 {
            let message = "its data is outside the file; export it as one .glb";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let bytes = self.binary.get(view.byte_offset..).and_then(|it| it.get(..view.byte_length));
        let cut = || malformed(format!("buffer view {index} runs past the binary chunk"));
        Ok((bytes.ok_or_else(cut)?, view.byte_stride))
    }

    /// An accessor's elements, which must have `N` numbers each.
    pub(super) fn elements<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        Ok(self.numbers(index, N)?.as_chunks().0.to_vec())
    }

    /// How many numbers each element of an accessor has.
    pub(super) fn width(&self, index: usize) -> Result<usize> {
        match item(&self.json.accessors, index, "accessor")?.shape.as_str() {
            "SCALAR" => Ok(1),
            "VEC2" => Ok(2),
            "VEC3" => Ok(3),
            "VEC4" => Ok(4),
            "MAT4" => Ok(16),
            other => Err(malformed(format!("accessor {index} has the unusable type {other:?}"))),
        }
    }

    /// The numbers of all an accessor's elements, which must have `width` each.
    pub(super) fn numbers(&self, index: usize, width: usize) -> Result<Vec<f32>> {
        let found = self.width(index)?;
        if found != width {
            let message =
                format!("accessor {index} has {found} numbers to an element, not {width}");
            return Err(malformed(message));
        }
        self.decode(&self.json.accessors[index], width).within(|| format!("accessor {index}"))
    }

    fn decode(&self, accessor: &Accessor, width: usize) -> Result<Vec<f32>> {
        let component = Component::new(accessor.component_type)?;
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                self.run(view, accessor.byte_offset, component, [accessor.count, width])?
            }
            None => {
                self.spend(accessor.count.saturating_mul(width))?;
                vec![0.0; accessor.count * width]
            }
        };
        if let Some(Sparse { count, indices, values }) = &accessor.sparse {
            let index = Component::new(indices.component_type)?;
            let places = self.run(indices.buffer_view, indices.byte_offset, index, [*count, 1])?;
            let values =
                self.run(values.buffer_view, values.byte_offset, component, [*count, width])?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                let past = || malformed(format!("the sparse index {place} is past its end"));
                let mut elements = numbers.chunks_mut(width);
                elements.nth(place as usize).ok_or_else(past)?.copy_from_slice(value);
            }
        }
        if accessor.normalized {
            numbers.iter_mut().for_each(|number| *number = (*number / component.full).max(-1.0));
        }
        if numbers.iter().any(|number| !number.is_finite()) {
            return Err(malformed("a number is not finite"));
        }
        Ok(numbers)
    }

    fn run(
        &self,
        view: usize,
        offset: usize,
        component: Component,
        [count, width]: [usize; 2],
    ) -> Result<Vec<f32>> {
        self.spend(count.saturating_mul(width))?;
        let (bytes, stride) = self.view(view)?;
        let size = component.size * width;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(malformed(format!("a stride of {stride} cannot hold {size} bytes")));
        }
        let elements = bytes.get(offset..).unwrap_or_default().chunks(stride).take(count);
        let parts =
            elements.filter_map(|it| it.get(..size)).flat_map(|it| it.chunks(component.size));
        let numbers: Vec<f32> = parts.map(component.decode).collect();
        if numbers.len() < count * width {
            return Err(malformed(format!("{count} elements run past buffer view {view}")));
        }
        Ok(numbers)
    }
}

fn chunk<'a>(reader: &mut Reader<'a>, tag: &[u8]) -> Result<&'a [u8]> {
    let length = reader.size32("a chunk's length")?;
    reader.expect(tag, "a chunk's type")?;
    reader.bytes(length, "a chunk")
}
