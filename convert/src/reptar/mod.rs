//! Rugrats: Search for Reptar.

mod disc;

pub(crate) use disc::ReptarDiscs;
