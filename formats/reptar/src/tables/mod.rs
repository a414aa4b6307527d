//! The tables of the executable that play needs. Each reads from an executable, and writes into
//! one that is being built.

mod faces;
mod levels;
mod maths;
mod sound;
mod speech_lists;
#[cfg(test)]
mod tests;

use binrw::BinRead;
use cartwheel_core::{Error, Result};
use cartwheel_psx::executable::Executable;

pub use faces::{FACES, Face, FacePart};
pub use levels::{LevelSettings, Puzzle};
pub use maths::Maths;
pub use sound::{Effects, Movie, Note, SongSet};
pub use speech_lists::{SpeechList, SpeechLists};

fn list<T: for<'a> BinRead<Args<'a> = ()>>(
    executable: &Executable,
    address: u32,
    count: usize,
    what: &str,
) -> Result<Vec<T>> {
    executable.at(address, what)?.list(count, what)
}

fn one<T: for<'a> BinRead<Args<'a> = ()>>(
    executable: &Executable,
    address: u32,
    what: &str,
) -> Result<T> {
    executable.at(address, what)?.read(what)
}

/// A longer table would overwrite its neighbour.
fn check_fits<T>(items: &[T], room: usize, what: &str) -> Result<()> {
    if items.len() > room {
        return Err(Error::invalid_value(format!(
            "{what} has room for {room}, not {}",
            items.len()
        )));
    }
    Ok(())
}

/// The address of a database's record in a table of records of `size` bytes.
fn of_database(table: u32, size: u32, database: u8) -> Result<u32> {
    if database >= crate::slots::DATABASES {
        return Err(Error::invalid_value(format!("there is no database {database}")));
    }
    Ok(table + size * u32::from(database))
}
