//! The particle archive: showpieces first, and the drift effects at the numbers that a kart uses.

mod drift;
mod showpieces;
mod textures;

use cartwheel_core::Fx16;
use cartwheel_core::fields::Bits;
use cartwheel_nitro::spa::{
    AlphaCurve, AlphaLevels, ColorCurve, ColorOptions, FrameAxis, Gravity, Options, Resource,
    ScaleCurve, Shape, Spa,
};

use self::textures::Sprite;
use super::fixed;
use super::painting::rgb;

/// The drag that leaves a speed as it is.
const NO_DRAG: u8 = 128;

pub(super) fn archive() -> Spa {
    let numbered: Vec<(usize, Resource)> =
        showpieces::all().into_iter().enumerate().chain(drift::all()).collect();
    // The numbers in between hold resources that emit nothing.
    let mut resources =
        vec![Resource::default(); numbered.iter().map(|(at, _)| at + 1).max().unwrap_or(0)];
    for (number, resource) in numbered {
        resources[number] = resource;
    }
    Spa { resources, textures: textures::all(), ..Spa::default() }
}

fn short(value: f32) -> Fx16 {
    Fx16::from_f64(value.into())
}

/// An endless upright emitter of one billboard a tick, which fades away.
fn emitter(shape: Shape, sprite: Sprite, color: u32, size: f32, life: u16) -> Resource {
    Resource {
        options: Options {
            shape,
            frame_axis: FrameAxis::Y,
            auto_remove: true,
            ..Options::default()
        },
        rate: fixed(1.0),
        axis: [0.0, 1.0, 0.0].map(short),
        color: rgb(color),
        size: fixed(size),
        aspect: Fx16::ONE,
        particle_life: life,
        interval: 1,
        alpha: Bits::new(31),
        drag: NO_DRAG,
        texture: sprite as u8,
        alpha_curve: fading([31, 31, 0], [0, 150]),
        ..Resource::default()
    }
}

/// The same, turning at up to `spin` either way from a random angle.
fn tumbling(resource: Resource, spin: i16) -> Resource {
    let options = Options { random_angle: true, random_spin: true, ..resource.options };
    Resource { options, spin_min: -spin, spin_max: spin, ..resource }
}

fn scaling(levels: [f32; 3], [phase_in, phase_out]: [u8; 2]) -> Option<ScaleCurve> {
    let [start, middle, end] = levels.map(short);
    Some(ScaleCurve { start, middle, end, phase_in, phase_out, looped: false })
}

fn fading(levels: [u16; 3], [phase_in, phase_out]: [u8; 2]) -> Option<AlphaCurve> {
    let [start, middle, end] = levels.map(Bits::new);
    Some(AlphaCurve {
        levels: AlphaLevels { start, middle, end },
        phase_in,
        phase_out,
        ..AlphaCurve::default()
    })
}

/// From `start` through the resource's own colour, which it has at the phase `peak`, to `end`.
fn cooling(start: u32, peak: u8, end: u32) -> Option<ColorCurve> {
    let options = ColorOptions { blend: true, ..ColorOptions::default() };
    Some(ColorCurve {
        start: rgb(start),
        end: rgb(end),
        phase_in: peak / 4,
        phase_peak: peak,
        phase_out: 235,
        options,
    })
}

/// One of these two colours or the resource's own, picked at birth.
fn motley(first: u32, second: u32) -> Option<ColorCurve> {
    let options = ColorOptions { random: true, ..ColorOptions::default() };
    Some(ColorCurve { start: rgb(first), end: rgb(second), options, ..ColorCurve::default() })
}

fn gravity(pull: f32) -> Option<Gravity> {
    Some(Gravity { acceleration: [0.0, -pull, 0.0].map(short) })
}
