//! Readers and writers for Mario Kart DS's collision, course maps and kart tables.

pub mod kcl;
