//! The game's arithmetic, with its rounding. 4096 is both one and a whole turn, and y points down.

mod matrix;
#[cfg(test)]
mod tests;
mod trig;
mod vector;

pub use matrix::Matrix;
pub(crate) use trig::{Angles, Quaternion, Trig};
pub use vector::Vector;

pub(crate) const ONE: i32 = 4096;
pub(crate) const TURN: i32 = 4096;
pub(crate) const HALF_TURN: i32 = TURN / 2;
pub(crate) const QUARTER_TURN: i32 = TURN / 4;
pub(crate) const EIGHTH_TURN: i32 = TURN / 8;

/// A product with a fraction, rounded towards zero.
pub(crate) fn times(value: i32, fraction: i32) -> i32 {
    value.wrapping_mul(fraction) / ONE
}

/// `value * numerator / denominator`, or 0 for a denominator of 0.
pub(crate) fn ratio(value: i32, numerator: i32, denominator: i32) -> i32 {
    value.wrapping_mul(numerator).checked_div(denominator).unwrap_or(0)
}

/// An angle as a heading, from 0 to 4095.
pub(crate) fn wrap(angle: i32) -> i32 {
    angle.rem_euclid(TURN)
}

/// The shorter way from one heading to another. A half turn keeps its sign.
pub(crate) fn turn_between(from: i32, to: i32) -> i32 {
    match to - from {
        turn if turn > HALF_TURN => turn - TURN,
        turn if turn < -HALF_TURN => turn + TURN,
        turn => turn,
    }
}

/// A heading after a turn of at most `limit` towards another.
pub(crate) fn turn_towards(from: i32, to: i32, limit: i32) -> i32 {
    wrap(from + turn_between(from, to).clamp(-limit, limit))
}

/// Moves a point for a frame under a steady acceleration, as flights and the camera do.
pub(crate) fn integrate(position: &mut Vector, velocity: &mut Vector, acceleration: Vector) {
    use crate::clock::DT;
    *position += (((acceleration * (DT * DT)) >> 1) + *velocity * DT) >> 6;
    *velocity += acceleration * DT;
}
