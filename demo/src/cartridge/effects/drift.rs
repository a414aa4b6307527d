//! What a kart's rear wheels give off in a drift.
//!
//! The kart holds, moves and deletes these emitters itself, so none is auto-remove. All share a
//! pool of 120 particles with every other kart, so their lives are short.

use cartwheel_nitro::spa::{DrawType, Frames, Options, Resource, Shape, TextureSequence};

use super::textures::Sprite;
use super::{cooling, emitter, fading, fixed, gravity, scaling, short, tumbling};

pub(super) fn all() -> Vec<(usize, Resource)> {
    vec![
        (17, running_sparks(2.0)),
        (18, ember()),
        (19, running_sparks(1.0)),
        (20, smoke(8, 4)),
        (21, smoke(6, 6)),
        (22, red_flash()),
        (23, flare(0xFF6018, [0xFFF8C0, 0xD01810], 6, 2)),
        (126, blue_flare()),
    ]
}

fn at_wheel(draw_type: DrawType, sprite: Sprite, color: u32, size: f32, life: u16) -> Resource {
    let base = emitter(Shape::Point, sprite, color, size, life);
    Resource { options: Options { draw_type, auto_remove: false, ..base.options }, ..base }
}

/// Flares and sparks stay with the wheel, however fast the kart goes.
fn following(resource: Resource) -> Resource {
    Resource { options: Options { follow: true, ..resource.options }, ..resource }
}

/// The kart sets its size to 1, so the scale curve gives the real one.
fn smoke(life: u16, interval: u8) -> Resource {
    let smoke = Resource {
        interval,
        axial_speed: fixed(0.045),
        radial_speed: fixed(0.02),
        scale_curve: scaling([0.14, 0.3, 0.42], [90, 90]),
        alpha_curve: fading([31, 24, 4], [90, 90]),
        ..at_wheel(DrawType::Billboard, Sprite::Puff, 0xF4F4F8, 1.0, life)
    };
    tumbling(smoke, 700)
}

fn flare(color: u32, [hot, cold]: [u32; 2], life: u16, interval: u8) -> Resource {
    following(Resource {
        rate: fixed(2.0),
        interval,
        axial_speed: fixed(0.11),
        radial_speed: fixed(0.06),
        speed_spread: 60,
        aspect: short(0.5),
        stretch: 2400,
        scale_curve: scaling([0.7, 1.0, 0.4], [60, 100]),
        color_curve: cooling(hot, 90, cold),
        ..at_wheel(DrawType::Streak, Sprite::Flame, color, 0.26, life)
    })
}

fn blue_flare() -> Resource {
    let frames =
        Frames::new(&[Sprite::Star, Sprite::Spike, Sprite::Spike].map(|sprite| sprite as u8));
    let sequence =
        frames.map(|frames| TextureSequence { frames, step: 86, ..TextureSequence::default() });
    Resource { texture_sequence: sequence, ..flare(0x50B8FF, [0xF0FFFF, 0x2040F0], 7, 1) }
}

fn red_flash() -> Resource {
    following(Resource {
        rate: fixed(2.0),
        axial_speed: fixed(0.12),
        radial_speed: fixed(0.1),
        size_spread: 90,
        alpha_curve: None,
        ..at_wheel(DrawType::Streak, Sprite::Star, 0xFFD860, 0.45, 1)
    })
}

/// Thin rays from the wheel, a new set in every tick.
fn running_sparks(rate: f32) -> Resource {
    following(Resource {
        rate: fixed(rate),
        axial_speed: fixed(0.05),
        radial_speed: fixed(0.035),
        size_spread: 110,
        aspect: short(0.3),
        quad_offset: [0.0, 0.8].map(short),
        alpha_curve: None,
        ..at_wheel(DrawType::AimedPolygon, Sprite::Spike, 0xFF9828, 0.36, 1)
    })
}

fn ember() -> Resource {
    following(Resource {
        interval: 6,
        axial_speed: fixed(0.16),
        radial_speed: fixed(0.07),
        aspect: short(0.45),
        scale_curve: scaling([1.0, 1.0, 0.3], [0, 80]),
        gravity: gravity(0.02),
        ..at_wheel(DrawType::AimedPolygon, Sprite::Spike, 0xFFE070, 0.18, 6)
    })
}
