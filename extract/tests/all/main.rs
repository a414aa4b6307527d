//! Opening inputs and writing outputs, on files that the tests make.

mod damage;
mod discs;
mod inputs;
mod outputs;
mod samples;
mod scanning;
