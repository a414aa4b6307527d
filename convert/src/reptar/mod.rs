//! Rugrats: Search for Reptar.

pub(crate) mod data;
mod disc;
mod verdict;
pub(crate) mod world;

pub(crate) use disc::ReptarDiscs;
