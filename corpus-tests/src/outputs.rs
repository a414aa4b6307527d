//! A store that reads each output again, and keeps only its digest.

use std::collections::HashMap;
use std::io::{self, BufRead, Cursor, Seek};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use cartwheel_app::sound::Clip;
use cartwheel_core::Warnings;
use cartwheel_extract::{Blob, Store, Stored};
use cartwheel_library::{MANIFEST_NAME, link, reformat};
use cartwheel_render::gltf::Model;
use serde_json::Value;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// The documents whose strings are a game's own, and never paths.
const TEXTS: [&str; 5] = ["bmg", "banner", "reptar_card", "reptar_strings", "reptar_files"];
const LINKED: [&str; 5] = [".glb", ".json", ".mid", ".png", ".wav"];
/// A sound that is larger is only hashed, since reading it back would hold it twice.
const LARGEST_SOUND: u64 = 64 << 20;

type Fault = Box<dyn std::error::Error>;

/// What is known of one output.
#[derive(Debug, Default)]
pub(crate) struct Inspected {
    pub(crate) digest: u64,
    /// Why it does not read back.
    pub(crate) fault: Option<String>,
    /// The outputs that it names.
    pub(crate) links: Vec<String>,
}

pub(crate) struct Inspector<'a> {
    /// Where JSON is kept, for playing.
    folder: &'a Path,
    outputs: Mutex<HashMap<String, Inspected>>,
}

impl<'a> Inspector<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, outputs: Mutex::default() }
    }

    pub(crate) fn finish(self) -> HashMap<String, Inspected> {
        self.outputs.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, path: &str, inspected: Result<Inspected, Fault>) -> Stored {
        let inspected = inspected.unwrap_or_else(|fault| Inspected {
            fault: Some(fault.to_string()),
            ..Inspected::default()
        });
        self.outputs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.to_owned(), inspected);
        Stored::Written
    }
}

impl Store for Inspector<'_> {
    fn put(&self, path: &str, bytes: &[u8]) -> io::Result<Stored> {
        if path.ends_with(".json") {
            cartwheel_library::write_whole(&self.folder.join(path), bytes)?;
        }
        Ok(if path == MANIFEST_NAME {
            Stored::Written
        } else {
            self.note(path, inspect(path, bytes))
        })
    }

    fn put_blob(&self, path: &str, blob: &Blob) -> io::Result<Stored> {
        let digest = match path.rsplit('.').next() {
            Some("png") => pixel_digest(blob.reader()),
            Some("wav" | "bin") if blob.len() > LARGEST_SOUND => Ok(digest(blob)?),
            _ => return self.put(path, &blob.read().map_err(io::Error::other)?),
        };
        Ok(self.note(path, digest.map(|digest| Inspected { digest, ..Inspected::default() })))
    }
}

/// Gives `take` all of a blob, a little at a time.
pub(crate) fn in_pieces(blob: &Blob, mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let mut reader = blob.reader();
    while let piece @ [_, ..] = reader.fill_buf()? {
        let length = piece.len();
        take(piece);
        reader.consume(length);
    }
    Ok(())
}

pub(crate) fn digest(blob: &Blob) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    in_pieces(blob, |piece| hasher.update(piece)).map(|()| hasher.digest())
}

fn inspect(path: &str, bytes: &[u8]) -> Result<Inspected, Fault> {
    let mut inspected = Inspected { digest: xxh3_64(bytes), ..Inspected::default() };
    match path.rsplit('.').next() {
        Some("png") => inspected.digest = pixel_digest(Cursor::new(bytes))?,
        Some("glb") => drop(Model::read(bytes, &mut Warnings::new())?),
        Some("wav") => drop(Clip::from_wav(bytes)?),
        Some("json") => {
            let (kind, again) = reformat(bytes, Path::new("its JSON"))?;
            if let Some(offset) = crate::difference::first_difference(bytes, &again) {
                return Err(
                    format!("it reads back to another value, from offset {offset:#x}").into()
                );
            }
            if !TEXTS.contains(&kind) {
                gather_links(&serde_json::from_slice(bytes)?, &mut |it| {
                    inspected.links.push(link(path, it))
                });
            }
        }
        _ => {}
    }
    Ok(inspected)
}

fn gather_links(value: &Value, take: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) if LINKED.iter().any(|ending| text.ends_with(ending)) => take(text),
        Value::Array(items) => items.iter().for_each(|item| gather_links(item, take)),
        // A name is a dump's own, and may end in anything.
        Value::Object(fields) => fields
            .iter()
            .filter(|it| !matches!(&**it.0, "name" | "member" | "palette" | "texture"))
            .for_each(|it| gather_links(it.1, take)),
        _ => {}
    }
}

/// A digest of every frame's colours, which a change of compressor leaves as it is.
fn pixel_digest(file: impl BufRead + Seek) -> Result<u64, Fault> {
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::ALPHA);
    let (mut reader, mut hasher) = (decoder.read_info()?, Xxh3::new());
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
    for _ in 0..reader.info().animation_control.map_or(1, |it| it.num_frames) {
        let frame = reader.next_frame(&mut pixels)?;
        hasher.update(&frame.width.to_le_bytes());
        hasher.update(&pixels[..frame.buffer_size()]);
    }
    Ok(hasher.digest())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(path: &str, bytes: &[u8]) -> String {
        inspect(path, bytes).unwrap_err().to_string()
    }

    #[test]
    fn an_output_that_does_not_read_back_is_a_fault() {
        let baseline =
            "{\n  \"kind\": \"baseline\",\n  \"format_version\": 1,\n  \"files\": {}\n}\n";
        assert!(inspect("a.json", baseline.as_bytes()).is_ok());
        let lossy = baseline.replace("{}", r#"{"a": {}, "a": {}}"#);
        assert!(fault("a.json", lossy.as_bytes()).contains("reads back to another value"));
        assert!(fault("a.json", baseline.replace("files", "flies").as_bytes()).contains("flies"));
        for path in ["a.png", "a.glb", "a.wav"] {
            assert!(!fault(path, b"\x89PNG\r\n\x1A\n").is_empty());
        }
    }
}
