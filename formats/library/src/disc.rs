//! The documents of any PlayStation disc.

use cartwheel_psx::executable::Header;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a program is loaded. Addresses are hexadecimal, as a disassembler takes them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(deny_unknown_fields)]
pub struct ExecutableDocument {
    /// Where the file's bytes from offset 2048 go.
    pub load_address: String,
    /// How many bytes go there.
    pub size: u32,
    /// The first instruction.
    pub entry_point: String,
    /// The global pointer's first value.
    pub global_pointer: String,
    /// The stack pointer's first value, or 0 to keep the caller's.
    pub stack: String,
}

impl ExecutableDocument {
    /// The document of a header.
    pub fn new(header: &Header) -> Self {
        let address = |value: u32| format!("{value:#010x}");
        Self {
            load_address: address(header.load_address),
            size: header.image_size,
            entry_point: address(header.entry_point),
            global_pointer: address(header.global_pointer),
            stack: address(header.stack),
        }
    }
}
