//! Readers and writers for the Nintendo DS system formats.
