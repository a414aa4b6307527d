//! Readers and writers for the formats of Rugrats: Search for Reptar.

pub mod file_table;
pub mod release;
pub mod slots;
