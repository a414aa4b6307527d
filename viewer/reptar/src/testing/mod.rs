//! Stages to test on, and a player who works the pad.

mod cabinet;
mod disc;
mod figures;
mod player;
mod stage;

pub(crate) use cabinet::{Cabinet, Shot, taps};
pub(crate) use disc::{EXPLOSION_SPRITE, FLAME_SPRITE, color_of, convert, convert_with_cinematic};
pub(crate) use figures::{FEET, frame};
pub(crate) use player::Player;
pub(crate) use stage::{Stage, trig};

pub(crate) use crate::body::BodyState;
pub(crate) use crate::maths::Vector;
pub(crate) use crate::pad::{ACTION, Buttons, CIRCLE, CROSS, GRAB, SQUARE, TRIANGLE};
pub(crate) use crate::world::{Event, Outcome};
pub(crate) use crate::{Readout, Screen};
