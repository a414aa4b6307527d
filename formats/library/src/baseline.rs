//! What `validate --baseline` stores, to tell later what has changed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Digests of some files and of what they decode to. It holds none of their content.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    /// Each file, by its `source`.
    pub files: BTreeMap<String, Digests>,
}

/// One file's digests: XXH3's 64 bits, in hexadecimal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Digests {
    /// Of its bytes, unpacked. A container has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stored: Option<String>,
    /// Of its outputs, with pictures as pixels. A file with no output has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decoded: Option<String>,
}
