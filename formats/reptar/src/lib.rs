//! Readers and writers for the formats of Rugrats: Search for Reptar.
