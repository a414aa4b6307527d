//! How a particle's scale, colour, alpha and texture change through its life.
//!
//! A phase runs from 0 to 255. In each curve the first test that fits applies, which also
//! settles keys that are out of order.

use cartwheel_core::Rgb555;
use cartwheel_nitro::spa::{Child, ColorCurve};

use crate::effect::Effect;
use crate::math::{ONE, divide};
use crate::{Particle, Random};

const LAST_PHASE: i32 = 255;

pub(crate) fn animate_parent(particle: &mut Particle, effect: &Effect, random: &mut Random) {
    let resource = &effect.resource;
    let elapsed = |step: u16| ((u32::from(step) * u32::from(particle.age)) >> 8) as u8;
    let (in_life, in_loop) = (
        elapsed(particle.life_step),
        elapsed(particle.loop_step).wrapping_add(particle.loop_offset),
    );
    let phase = |looped| if looped { in_loop } else { in_life };

    if let Some(curve) = &resource.scale_curve {
        let levels = [curve.start, curve.middle, curve.end].map(|level| level.0.into());
        particle.scale =
            plateau(levels, [curve.phase_in, curve.phase_out], phase(curve.looped)) as i16;
    }
    if let Some(curve) = resource.color_curve.as_ref().filter(|curve| !curve.options.random) {
        particle.color = color_at(curve, effect.colors, phase(curve.options.looped));
    }
    if let Some(curve) = &resource.alpha_curve {
        let levels = [curve.levels.start, curve.levels.middle, curve.levels.end]
            .map(|level| level.get().into());
        let level = plateau(levels, [curve.phase_in, curve.phase_out], phase(curve.looped));
        // This draws even with no flicker, so a curve's alpha never reaches 31.
        particle.curve_alpha = random.shrink(level, curve.flicker) as u8;
    }
    if let Some(sequence) =
        resource.texture_sequence.as_ref().filter(|sequence| !sequence.options.random)
    {
        // Past the last frame, or with frames of no length, the texture stays as it was.
        let frame = phase(sequence.options.looped).checked_div(sequence.step);
        if let Some(frame) = frame.filter(|&frame| frame < sequence.frames.count()) {
            particle.texture = sequence.frames.textures()[usize::from(frame)];
        }
    }
}

pub(crate) fn animate_child(particle: &mut Particle, child: &Child) {
    let phase = i32::from(divide(256 * i32::from(particle.age), particle.life.into()) as u8);
    if child.options.scale_fade {
        let end = i32::from(child.end_scale.0);
        particle.scale = (end + (end - ONE) * (phase - LAST_PHASE) / LAST_PHASE) as i16;
    }
    if child.options.alpha_fade {
        particle.curve_alpha = (31 * (LAST_PHASE - phase) / LAST_PHASE) as u8;
    }
}

/// A curve that goes to its middle value, holds it, and goes on to its end.
fn plateau([start, middle, end]: [i32; 3], keys: [u8; 2], phase: u8) -> i32 {
    let ([reached, left], phase) = (keys.map(i32::from), i32::from(phase));
    if phase < reached {
        start + phase * (middle - start) / reached
    } else if phase < left {
        middle
    } else {
        end + divide((phase - LAST_PHASE) * (end - middle), LAST_PHASE - left)
    }
}

fn color_at(curve: &ColorCurve, [start, middle, end]: [u16; 3], phase: u8) -> u16 {
    let mix = |from: u16, to: u16, first: u8, last: u8| {
        let [from, to] = [from, to].map(|color| Rgb555::from_bits(color).channels());
        let [red, green, blue] = std::array::from_fn(|channel| {
            let (from, to) = (i32::from(from[channel]), i32::from(to[channel]));
            let blended = from + i32::from(phase - first) * (to - from) / i32::from(last - first);
            (if curve.options.blend { blended } else { to }) as u8
        });
        Rgb555::new(red, green, blue).into_bits()
    };
    if phase < curve.phase_in {
        start
    } else if phase < curve.phase_peak {
        mix(start, middle, curve.phase_in, curve.phase_peak)
    } else if phase < curve.phase_out {
        mix(middle, end, curve.phase_peak, curve.phase_out)
    } else {
        end
    }
}
