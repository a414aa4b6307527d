//! Rugrats: Search for Reptar.

pub(crate) mod data;
mod disc;
pub(crate) mod world;

pub(crate) use disc::ReptarDiscs;
