//! Writing and reading documents.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use schemars::Schema;
use serde::de::value::{MapAccessDeserializer, StringDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::pretty::Pretty;
use crate::{Document, mistakes, read_whole};

/// The fields around a document's own. `$schema` is what editors add to find the schema.
const ENVELOPE_FIELDS: [&str; 3] = ["kind", "format_version", "$schema"];

/// Why a document could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    #[error("{}: {cause}", file.display())]
    Io {
        /// The file.
        file: PathBuf,
        /// What the operating system said. As a `source`, a chain of errors would say it twice.
        cause: std::io::Error,
    },
    /// The text is not the document that was expected.
    #[error("{}: {message}", file.display())]
    Invalid {
        /// The file.
        file: PathBuf,
        /// The mistake, with its field and line.
        message: String,
    },
}

/// The text of a document, laid out for people to read.
pub fn to_json<T: Document>(document: &T) -> Vec<u8> {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        kind: &'static str,
        format_version: u32,
        #[serde(flatten)]
        document: &'a T,
    }

    let mut text = Vec::new();
    Envelope { kind: T::KIND, format_version: T::VERSION, document }
        .serialize(&mut serde_json::Serializer::with_formatter(&mut text, Pretty::default()))
        .expect("documents are structs whose maps have text keys");
    text.push(b'\n');
    text
}

/// Reads the document in `file`.
pub fn load<T: Document>(file: &Path) -> Result<T, LoadError> {
    from_json(&read_whole(file)?, file)
}

/// Reads a document from the bytes of `file`, which may start with a byte-order mark.
pub fn from_json<T: Document>(bytes: &[u8], file: &Path) -> Result<T, LoadError> {
    let invalid = |message| LoadError::Invalid { file: file.to_owned(), message };
    let (text, envelope) = open(bytes, file)?;
    check_envelope::<T>(envelope).map_err(invalid)?;
    parse::<Body<T>>(&text).map(|body| body.0).map_err(invalid)
}

#[derive(Deserialize)]
#[serde(expecting = "a Cartwheel document")]
pub(crate) struct Envelope {
    pub(crate) kind: String,
    format_version: u32,
}

pub(crate) fn open<'a>(
    bytes: &'a [u8],
    file: &Path,
) -> Result<(Cow<'a, str>, Envelope), LoadError> {
    let invalid = |message| LoadError::Invalid { file: file.to_owned(), message };
    let (text, encoding, had_errors) = encoding_rs::UTF_8.decode(bytes);
    if had_errors {
        return Err(invalid(format!(
            "the text is not valid {}; save it as UTF-8",
            encoding.name()
        )));
    }
    let envelope = parse(&text).map_err(invalid)?;
    Ok((text, envelope))
}

fn check_envelope<T: Document>(Envelope { kind, format_version }: Envelope) -> Result<(), String> {
    if kind != T::KIND {
        return Err(format!("its kind is {kind:?}, where {:?} is needed", T::KIND));
    }
    if !(1..=T::VERSION).contains(&format_version) {
        return Err(format!(
            "its format_version is {format_version}, and this release reads 1 to {}; \
             a newer Cartwheel may read it",
            T::VERSION
        ));
    }
    Ok(())
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let attempt = |text: &str| {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let value = serde_path_to_error::deserialize(&mut deserializer)
            .map_err(|error| mistakes::explain(&error, error.inner(), text))?;
        deserializer.end().map_err(|error| mistakes::explain(&error, &error, text))?;
        Ok(value)
    };
    // Many scripts write every number with a point, and to JSON 3.0 is 3.
    attempt(text).or_else(|mistake| match mistakes::without_empty_fractions(text) {
        Some(plain) => attempt(&plain),
        None => Err(mistake),
    })
}

/// A document without its envelope. `#[serde(flatten)]` would lose the line and the field of a
/// mistake, and would let a misspelt field pass.
struct Body<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Body<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(BodyVisitor(PhantomData))
    }
}

struct BodyVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BodyVisitor<T> {
    type Value = Body<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a Cartwheel document")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Body<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(BodyFields(fields))).map(Body)
    }
}

struct BodyFields<A>(A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for BodyFields<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.0.next_key::<String>()? {
            if !ENVELOPE_FIELDS.contains(&key.as_str()) {
                return seed.deserialize(StringDeserializer::new(key)).map(Some);
            }
            self.0.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}

/// The schema of a document with its envelope.
pub(crate) fn schema_of<T: Document>() -> Schema {
    let mut schema = schemars::schema_for!(T).to_value();
    schema["properties"]["$schema"] = json!({ "type": "string" });
    schema["properties"]["kind"] = json!({ "const": T::KIND });
    schema["properties"]["format_version"] = json!({ "const": T::VERSION });
    let mut required = vec![json!("kind"), json!("format_version")];
    required.extend(schema["required"].as_array().into_iter().flatten().cloned());
    schema["required"] = required.into();
    schema.try_into().expect("the schema of a struct is an object")
}

#[cfg(test)]
mod tests {
    use cartwheel_core::Fx16;
    use schemars::JsonSchema;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        points: Vec<[Fx16; 2]>,
    }

    impl Document for Sample {
        const KIND: &'static str = "sample";
        const VERSION: u32 = 1;
    }

    const TEXT: &str = r#"{
  "kind": "sample",
  "format_version": 1,
  "points": [
    [1.0, -0.5],
    [0.0, 2.0]
  ]
}
"#;

    fn sample() -> Sample {
        Sample { points: vec![[Fx16(4096), Fx16(-2048)], [Fx16(0), Fx16(8192)]] }
    }

    fn read(bytes: impl AsRef<[u8]>) -> Result<Sample, String> {
        from_json(bytes.as_ref(), Path::new("a.json")).map_err(|error| error.to_string())
    }

    #[test]
    fn numbers_share_a_line_under_the_envelope() {
        assert_eq!(String::from_utf8(to_json(&sample())).unwrap(), TEXT);
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let text = format!("\u{FEFF}{}", TEXT.replace('\n', "\r\n"));
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(text), Ok(sample()));
        assert_eq!(read(utf16), Ok(sample()));
    }

    #[test]
    fn a_mistake_is_reported_with_file_field_and_line() {
        let error = read(TEXT.replace("2.0", "9")).unwrap_err();
        assert!(error.starts_with("a.json: points[1][1]: 9 is outside"), "{error}");
        assert!(error.contains("line 6"), "{error}");
        let error = read(TEXT.replace("points", "pionts")).unwrap_err();
        assert!(error.contains("unknown field `pionts`") && error.contains("line 4"), "{error}");
    }

    #[test]
    fn a_whole_number_may_have_a_point() {
        assert_eq!(read(TEXT.replace(": 1,", ": 1.00,")), Ok(sample()));
        let error = read(TEXT.replace(": 1,", ": 1.05,")).unwrap_err();
        assert!(error.contains("`1.05`, expected a whole number from 0 to 4294967295"), "{error}");
        let error =
            read(TEXT.replace("sample", r#"\"1.0 "#).replace(": 1,", ": 1.0,")).unwrap_err();
        assert!(error.contains("1.0 "), "{error}");
    }

    #[test]
    fn what_is_not_json_is_quoted() {
        for (from, to, quoted) in [
            ("{", "// mine\n{", r#"line 1 column 1, before "// mine""#),
            ("2.0", "NaN", r#"before "NaN]""#),
            ("\"points\"", "“points”", r#"before "“points”: [""#),
        ] {
            let error = read(TEXT.replace(from, to)).unwrap_err();
            assert!(error.ends_with(quoted), "{error}");
        }
    }

    #[test]
    fn another_kind_or_a_later_version_is_refused() {
        assert!(read(TEXT.replace("sample", "nkm")).unwrap_err().contains("kind is \"nkm\""));
        assert!(read(TEXT.replace(": 1,", ": 2,")).unwrap_err().contains("newer Cartwheel"));
    }
}
