//! The PlayStation's standard media.

mod bank;
mod model;
mod movie;
mod pictures;
mod song;
mod stream;
#[cfg(test)]
mod tests;
mod textures;
mod track;

pub(crate) use bank::{bank, bank_body, sample};
pub(crate) use model::model;
pub(crate) use pictures::{bs, tim};
pub(crate) use song::{sep, seq};
pub(crate) use stream::stream;
pub(crate) use textures::Textures;
