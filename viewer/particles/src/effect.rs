//! A resource, made ready to run.

use cartwheel_nitro::spa::{OrbitAxis, Resource, Spa};

use crate::math::{Angle, Matrix, Vector, turn_about_y};

#[derive(Debug, Clone)]
pub(crate) struct Effect {
    pub(crate) resource: Resource,
    /// The curve's start, the resource's own colour and the curve's end, with their bit 15.
    pub(crate) colors: [u16; 3],
    pub(crate) child_color: u16,
    pub(crate) orbit: Option<Matrix>,
    /// Why the console has no defined result for it, if that is so.
    pub(crate) faults: Vec<String>,
}

impl Effect {
    pub(crate) fn all_of(archive: &Spa) -> Vec<Self> {
        let effect = |(resource, faults): (&Resource, _)| {
            let stored = resource.stored_colors();
            let [start, end] = stored.curve.unwrap_or_default();
            Self {
                resource: resource.clone(),
                colors: [start, stored.base, end],
                child_color: stored.child.unwrap_or_default(),
                orbit: resource.orbit.map(|orbit| orbit_matrix(orbit.axis, Angle(orbit.turn))),
                faults,
            }
        };
        archive.resources.iter().zip(archive.undefined_conditions()).map(effect).collect()
    }
}

fn orbit_matrix(axis: OrbitAxis, turn: Angle) -> Matrix {
    let (sin, cos) = turn.sin_cos();
    match axis {
        OrbitAxis::X => [Vector::X, Vector::new(0, cos, sin), Vector::new(0, -sin, cos)],
        OrbitAxis::Y => turn_about_y(turn),
        _ => [Vector::new(cos, sin, 0), Vector::new(-sin, cos, 0), Vector::Z],
    }
}
