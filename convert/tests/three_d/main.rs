//! Models, their pairing and whole courses, from files made by the formats' writers.

mod courses;
mod damage;
mod levels;
mod pairing;
mod scenes;
mod support;
