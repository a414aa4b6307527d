//! The formats whose JSON gives the file back, on bytes typed from their layouts.

mod bmg;
mod kcl;
mod nkm;
mod spa;
mod tables;

use std::path::Path;

use cartwheel_core::{HexBytes, Result, Warnings};
use cartwheel_library::{Document, from_json, to_json};
use serde_json::Value;

/// A format's reader and writer.
struct Codec<T>(fn(&[u8], &mut Warnings) -> Result<T>, fn(&T) -> Result<Vec<u8>>);

impl<T: Document> Codec<T> {
    /// Reads `bytes`, and checks that the JSON text gives them back.
    fn read(&self, bytes: &[u8]) -> Result<(T, Vec<String>)> {
        let mut warnings = Warnings::new();
        let document = self.0(bytes, &mut warnings)?;
        let loaded: T = from_json(&to_json(&document), Path::new("a.json")).unwrap();
        assert!(self.1(&loaded).unwrap() == bytes, "{bytes:02x?} did not come back");
        Ok((loaded, warnings.into_vec()))
    }

    fn json(&self, bytes: &[u8]) -> Value {
        serde_json::from_slice(&to_json(&self.read(bytes).unwrap().0)).unwrap()
    }

    /// The file that is written once the JSON of `bytes` has `value` at `pointer`.
    fn edit(&self, bytes: &[u8], pointer: &str, value: Value) -> Result<Vec<u8>, String> {
        let mut json = self.json(bytes);
        *json.pointer_mut(pointer).unwrap() = value;
        let document = from_json(json.to_string().as_bytes(), Path::new("a.json"));
        self.1(&document.map_err(|error| error.to_string())?).map_err(|error| error.to_string())
    }

    #[track_caller]
    fn assert_refuses(&self, bytes: &[u8], pointer: &str, value: Value, parts: [&str; 2]) {
        let error = self.edit(bytes, pointer, value).unwrap_err();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }

    /// Every cut before `content_end` fails, and whatever else reads comes back.
    fn assert_survives_damage(&self, bytes: &[u8], content_end: usize) {
        for length in 0..bytes.len() {
            assert!(
                self.read(&bytes[..length]).is_err() || length >= content_end,
                "cut at {length}"
            );
        }
        let mut random = fastrand::Rng::with_seed(1);
        let mut below = |limit| random.usize(..limit);
        let mut readable = 0;
        for _ in 0..1500 {
            let mut damaged = bytes.to_vec();
            for _ in 0..=below(3) {
                let at = below(bytes.len());
                match below(8) {
                    0 => damaged.extend([below(256) as u8; 3]),
                    1 => damaged[at] = 0,
                    2 => damaged[at] = 0xFF,
                    3 | 4 => damaged[at] = below(256) as u8,
                    _ => damaged[at] ^= 1 << below(8),
                }
            }
            readable += usize::from(self.read(&damaged).is_ok());
        }
        assert!(readable > 200, "only {readable} damaged files were read");
    }
}

fn hex(digits: &str) -> Vec<u8> {
    HexBytes::try_from(digits.split_whitespace().collect::<String>()).unwrap().0
}
