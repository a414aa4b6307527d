//! A test for each rule. Figures that were seen in the game are marked so.

mod arithmetic;
mod camera;
mod contact;
mod cpu;
mod damage;
mod drift;
mod effects;
mod laps;
mod others;
mod pacing;
mod query;
mod rescue;
mod solids;
mod speed;
mod support;
