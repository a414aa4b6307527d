//! The six behaviours, drag, and the step that a particle takes in a tick.

use cartwheel_nitro::spa::{Plane, PlaneMode};

use crate::effect::Effect;
use crate::math::{Angle, Vector, multiply, remainder};
use crate::{Emitter, Particle, Random};

/// Drag multiplies a velocity by (this + the resource's drag) / 512.
const DRAG_BASE: i32 = 384;

/// Applies the behaviours in the library's order, and returns the acceleration.
pub(crate) fn behave(
    particle: &mut Particle,
    emitter: &Emitter,
    effect: &Effect,
    random: &mut Random,
) -> Vector {
    let resource = &effect.resource;
    let mut acceleration =
        resource.gravity.map_or(Vector::ZERO, |gravity| gravity.acceleration.into());
    if let Some(jitter) = &resource.jitter
        && remainder(particle.age.into(), jitter.interval.into()) == 0
    {
        acceleration += Vector::from(jitter.magnitude).map(|magnitude| random.spread(magnitude));
    }
    if let Some(magnet) = &resource.magnet {
        // Unlike the other products, this one wraps at 32 bits and is not rounded.
        let gap = Vector::from(magnet.target) - particle.position - particle.velocity;
        acceleration += gap.map(|gap| gap.wrapping_mul(magnet.force.0.into()) >> 12);
    }
    if let Some(orbit) = effect.orbit {
        particle.position = particle.position.through(orbit);
    }
    if let Some(plane) = &resource.plane {
        meet_plane(particle, plane, emitter.plane_height.unwrap_or(plane.height).0);
    }
    if let Some(converge) = &resource.converge {
        let gap = Vector::from(converge.target) - particle.position;
        particle.position += gap.scaled(converge.ratio.0.into());
    }
    acceleration
}

/// A particle belongs on its origin's side. The test comes before the tick's step, so one that
/// crosses is seen beyond the plane once.
fn meet_plane(particle: &mut Particle, plane: &Plane, height: i32) {
    let (origin, y) = (particle.origin.y, particle.origin.y.wrapping_add(particle.position.y));
    if !(if origin < height { y > height } else { y < height }) {
        return;
    }
    match plane.mode {
        PlaneMode::Kill => particle.age = particle.life,
        PlaneMode::Bounce => {
            particle.velocity.y =
                multiply(particle.velocity.y, plane.bounce.0.into()).wrapping_neg();
        }
        _ => return,
    }
    particle.position.y = height.wrapping_sub(origin);
}

pub(crate) fn step(particle: &mut Particle, acceleration: Vector, emitter: &Emitter, drag: u8) {
    particle.angle = Angle(particle.angle.0.wrapping_add_signed(particle.spin));
    let kept = DRAG_BASE + i32::from(drag);
    particle.velocity = particle.velocity.map(|speed| speed.wrapping_mul(kept) >> 9) + acceleration;
    particle.position += particle.velocity + emitter.velocity;
}
