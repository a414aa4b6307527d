//! The birth of parents and children. The order of the random draws is part of every result.

use cartwheel_nitro::spa::{Child, ChildRotation, FrameAxis, Shape};

use crate::effect::Effect;
use crate::math::{Angle, ONE, Vector, divide, multiply, remainder};
use crate::pool::{List, Pool};
use crate::{Emitter, Particle, Random};

const FULL_ALPHA: u8 = 31;

/// The axes in which a flat or upright shape is laid out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Frame {
    across: Vector,
    along: Vector,
    normal: Vector,
    /// The normal before it is normalised, which is what a dome tests against.
    raw_normal: Vector,
}

impl Frame {
    fn around(axis: Vector) -> Self {
        let reference = if axis.y.abs() == ONE { Vector::X } else { Vector::Y };
        let across = axis.short_cross(reference);
        let (across, along) = (across.unit(), axis.short_cross(across).unit());
        let raw_normal = across.cross(along);
        Self { across, along, normal: raw_normal.unit(), raw_normal }
    }

    fn of(emitter: &Emitter, effect: &Effect) -> Self {
        let options = effect.resource.options;
        if matches!(options.shape, Shape::Point | Shape::SphereShell | Shape::Ball) {
            return Self::default();
        }
        Self::around(match options.frame_axis {
            FrameAxis::Z => Vector::Z,
            FrameAxis::Y => Vector::Y,
            FrameAxis::X => Vector::X,
            _ => Vector::from(emitter.axis).unit(),
        })
    }

    fn place(&self, local: Vector) -> Vector {
        self.across.scaled(local.x) + self.along.scaled(local.y) + self.normal.scaled(local.z)
    }
}

/// One emission. Parents that find no free slot take no draws, and are not made up later.
pub(crate) fn emit(emitter: &mut Emitter, effect: &Effect, pool: &mut Pool, random: &mut Random) {
    let total = emitter.rate.0.wrapping_add(emitter.fraction);
    let count = total >> 12;
    emitter.fraction = total & (ONE - 1);
    let frame = Frame::of(emitter, effect);
    for index in 0..count {
        let Some(particle) = pool.take(&mut emitter.parents) else { return };
        let turn = Angle(divide(index.wrapping_mul(1 << 16), count) as u16);
        let (position, outward) =
            place(effect.resource.options.shape, emitter, &frame, turn, random);
        // The slot's polygon id stays until the first update, which a frozen emitter puts off.
        let polygon_id = particle.polygon_id;
        *particle = Particle { polygon_id, ..parent(emitter, effect, position, outward, random) };
    }
}

/// A new parent's position and, for a tube, its outward direction.
fn place(
    shape: Shape,
    emitter: &Emitter,
    frame: &Frame,
    turn: Angle,
    random: &mut Random,
) -> (Vector, Option<Vector>) {
    let (radius, length) = (emitter.radius.0, emitter.length.0);
    // Each axis gets its own factor, so the filled shapes are not filled evenly.
    let fill = |random: &mut Random, component| multiply(component, random.spread(ONE));
    let disc = |random: &mut Random| {
        let rim = random.flat_direction().scaled(radius);
        Vector::new(fill(random, rim.x), fill(random, rim.y), 0)
    };
    let upper = |random: &mut Random, flips_below: i32| {
        let direction = random.direction();
        if frame.raw_normal.dot(direction) < flips_below { -direction } else { direction }
            .scaled(radius)
    };
    let position = match shape {
        Shape::SphereShell => random.direction().scaled(radius),
        Shape::Ring => frame.place(random.flat_direction().scaled(radius)),
        Shape::EvenRing => {
            let (sin, cos) = turn.sin_cos();
            frame.place(Vector::new(sin, cos, 0).scaled(radius))
        }
        Shape::Ball => random.direction().scaled(radius).map(|component| fill(random, component)),
        Shape::Disc => frame.place(disc(random)),
        Shape::Tube => {
            let direction = random.flat_direction();
            let local = Vector { z: random.spread(length), ..direction.scaled(radius) };
            return (frame.place(local), Some(frame.place(direction).unit()));
        }
        Shape::Rod => {
            let flat = disc(random);
            frame.place(Vector { z: random.spread(length), ..flat })
        }
        Shape::DomeShell => upper(random, 1),
        Shape::Dome => upper(random, 0)
            .map(|component| multiply(component, (random.spread(ONE) >> 1) + ONE / 2)),
        _ => Vector::ZERO,
    };
    (position, None)
}

fn parent(
    emitter: &Emitter,
    effect: &Effect,
    position: Vector,
    outward: Option<Vector>,
    random: &mut Random,
) -> Particle {
    let (resource, options) = (&effect.resource, effect.resource.options);
    let radial_speed = random.vary(emitter.radial_speed.0, resource.speed_spread);
    let axial_speed = random.vary(emitter.axial_speed.0, resource.speed_spread);
    let outward = outward.unwrap_or_else(|| {
        if position == Vector::ZERO { random.direction() } else { position.unit() }
    });
    let size = random.vary(emitter.size.0, resource.size_spread);
    let has_random_color = resource.color_curve.is_some_and(|curve| curve.options.random);
    let color = effect.colors[if has_random_color { random.top(12) as usize % 3 } else { 1 }];
    let angle = if options.random_angle { Angle(random.draw() as u16) } else { emitter.angle };
    let (slowest, fastest) = (i32::from(resource.spin_min), i32::from(resource.spin_max));
    let spin = if options.random_spin {
        slowest + (((fastest - slowest) * random.top(12)) >> 12)
    } else {
        0
    };
    let life = random.shrink(emitter.particle_life.into(), resource.life_spread) + 1;
    let texture = resource.texture_sequence.map_or(resource.texture, |sequence| {
        let frame = if sequence.options.random { random.top(12) } else { 0 };
        sequence.frames.textures()[remainder(frame, sequence.frames.count().into()) as usize]
    });
    Particle {
        position,
        velocity: outward.scaled(radial_speed)
            + Vector::from(emitter.axis).scaled(axial_speed)
            + emitter.birth_velocity,
        origin: emitter.position,
        age: 0,
        life: life as u16,
        size,
        scale: ONE as i16,
        color,
        base_alpha: emitter.alpha & FULL_ALPHA,
        curve_alpha: FULL_ALPHA,
        angle,
        spin: spin as i16,
        texture,
        polygon_id: 0,
        life_step: step_of(life),
        loop_step: step_of(resource.loop_period.into()),
        loop_offset: if options.random_loop_offset { random.top(8) as u8 } else { 0 },
    }
}

/// The part of a period that a tick is, in 65536ths.
fn step_of(ticks: i32) -> u16 {
    divide(u16::MAX.into(), ticks) as u16
}

/// Whether a parent sheds children in this update.
pub(crate) fn sheds(parent: &Particle, child: &Child) -> bool {
    let start = (ONE * i32::from(parent.life)).wrapping_mul(child.start.into()) >> 8;
    let since = ONE * i32::from(parent.age) - start;
    since >= 0 && remainder(since >> 12, child.interval.into()) == 0
}

/// One shedding. It ends, with no more draws, when no slot is free.
pub(crate) fn shed(
    parent: &Particle,
    effect: &Effect,
    child: &Child,
    list: &mut List,
    pool: &mut Pool,
    random: &mut Random,
) {
    let inherited = parent.velocity.scaled(16 * i32::from(child.velocity_ratio));
    let scaled_size = parent.size.wrapping_mul(parent.scale.into()) >> 12;
    for _ in 0..child.count {
        let Some(particle) = pool.take(list) else { return };
        let (angle, spin) = match child.options.rotation {
            ChildRotation::None => (Angle(0), 0),
            ChildRotation::Angle => (parent.angle, 0),
            ChildRotation::AngleAndSpin => (parent.angle, parent.spin),
            _ => (particle.angle, particle.spin),
        };
        *particle = Particle {
            velocity: inherited
                .map(|component| component.wrapping_add(random.spread(child.scatter.0.into()))),
            age: 0,
            life: child.life,
            size: scaled_size.wrapping_mul(i32::from(child.size_ratio) + 1) >> 6,
            scale: ONE as i16,
            color: if child.options.own_color { effect.child_color } else { parent.color },
            base_alpha: parent.alpha(),
            curve_alpha: FULL_ALPHA,
            angle,
            spin,
            texture: child.texture,
            // The library works these out from the parent's life, and never uses them.
            life_step: step_of(parent.life.into()),
            loop_step: step_of((parent.life / 2).into()),
            loop_offset: 0,
            ..*parent
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_have_their_known_axes() {
        let axes = |axis| {
            let frame = Frame::around(axis);
            [frame.across, frame.along, frame.normal].map(Vector::to_array)
        };
        assert_eq!(axes(Vector::Z), [[-4096, 0, 0], [0, -4096, 0], [0, 0, 4096]]);
        assert_eq!(axes(Vector::Y), [[0, 0, -4096], [-4096, 0, 0], [0, 4096, 0]]);
        assert_eq!(axes(Vector::X), [[0, 0, 4096], [0, -4096, 0], [4096, 0, 0]]);
        let slanted = [[-3664, 0, 1831], [-1221, -3053, -2443], [1365, -2731, 2731]];
        assert_eq!(axes(Vector::new(1365, -2731, 2731)), slanted);
    }
}
