//! Effects that between them use every draw type, channel and behaviour.

use cartwheel_core::fields::Bits;
use cartwheel_nitro::spa::{
    AlphaCurve, Child, ChildOptions, Converge, DrawType, Jitter, Magnet, Options, Orbit, OrbitAxis,
    Plane, PlaneMode, QuadPlane, Resource, Shape, TurnAxis,
};

use super::textures::Sprite;
use super::{cooling, emitter, fading, fixed, gravity, motley, rgb, scaling, short, tumbling};

pub(super) fn all() -> Vec<Resource> {
    vec![
        fire(),
        fountain(),
        fireworks(),
        smoke(),
        confetti(),
        whirlwind(),
        charge(),
        snow(),
        ripples(),
    ]
}

/// Children that shrink and fade where their parent shed them.
fn trail(sprite: Sprite, life: u16, interval: u8, size_ratio: u8) -> Child {
    Child {
        options: ChildOptions { scale_fade: true, alpha_fade: true, ..ChildOptions::default() },
        end_scale: short(0.2),
        life,
        size_ratio,
        count: 1,
        interval,
        texture: sprite as u8,
        ..Child::default()
    }
}

fn jitter(magnitude: f32, interval: u16) -> Option<Jitter> {
    Some(Jitter { magnitude: [magnitude, 0.0, magnitude].map(short), interval })
}

fn fire() -> Resource {
    let ember = trail(Sprite::Glow, 34, 40, 9);
    let options = ChildOptions { own_color: true, ..ember.options };
    Resource {
        rate: fixed(2.5),
        radius: fixed(0.6),
        axial_speed: fixed(0.02),
        size_spread: 70,
        life_spread: 110,
        aspect: short(0.8),
        alpha: Bits::new(24),
        scale_curve: scaling([0.6, 1.1, 0.15], [50, 70]),
        color_curve: cooling(0xFFF8A8, 100, 0xC01808),
        alpha_curve: fading([14, 31, 2], [20, 120]),
        gravity: gravity(-0.0022),
        jitter: jitter(0.004, 3),
        converge: Some(Converge { target: [0.0, 1.2, 0.0].map(fixed), ratio: short(0.022) }),
        child: Some(Child {
            options,
            color: rgb(0xFFC040),
            scatter: short(0.02),
            velocity_ratio: 200,
            start: 150,
            ..ember
        }),
        ..emitter(Shape::Disc, Sprite::Flame, 0xFF9018, 0.55, 42)
    }
}

fn fountain() -> Resource {
    let base = emitter(Shape::Disc, Sprite::Drop, 0x68C0FF, 0.06, 96);
    Resource {
        options: Options { draw_type: DrawType::Streak, ..base.options },
        rate: fixed(5.0),
        radius: fixed(0.05),
        axial_speed: fixed(0.14),
        radial_speed: fixed(0.017),
        speed_spread: 30,
        size_spread: 90,
        stretch: 3600,
        color_curve: cooling(0xF0FCFF, 130, 0x2870E8),
        alpha_curve: fading([31, 27, 0], [100, 190]),
        gravity: gravity(0.004),
        plane: Some(Plane { height: fixed(-0.01), bounce: short(0.3), mode: PlaneMode::Bounce }),
        ..base
    }
}

fn fireworks() -> Resource {
    let twinkle = fading([31, 31, 0], [0, 170]).map(|curve| AlphaCurve { flicker: 70, ..curve });
    Resource {
        rate: fixed(56.0),
        emitter_life: 1,
        radial_speed: fixed(0.14),
        speed_spread: 25,
        life_spread: 60,
        drag: 106,
        color_curve: motley(0xFF4898, 0x50D8FF),
        alpha_curve: twinkle,
        scale_curve: scaling([1.8, 1.0, 0.6], [30, 160]),
        gravity: gravity(0.0008),
        child: Some(trail(Sprite::Glow, 26, 2, 32)),
        ..emitter(Shape::SphereShell, Sprite::Star, 0xFFD848, 0.24, 84)
    }
}

fn smoke() -> Resource {
    let smoke = Resource {
        interval: 3,
        radius: fixed(0.2),
        axial_speed: fixed(0.04),
        radial_speed: fixed(0.004),
        speed_spread: 50,
        size_spread: 60,
        scale_curve: scaling([0.4, 1.0, 2.2], [50, 50]),
        color_curve: cooling(0x686878, 110, 0xF0F0F8),
        alpha_curve: fading([8, 26, 0], [20, 80]),
        magnet: Some(Magnet { target: [5.0, 4.0, 0.0].map(fixed), force: short(0.0002) }),
        drag: 124,
        ..emitter(Shape::Ball, Sprite::Puff, 0xB8B8C4, 0.42, 90)
    };
    tumbling(smoke, 200)
}

fn confetti() -> Resource {
    let base = emitter(Shape::Dome, Sprite::Paper, 0xFFD838, 0.09, 130);
    let confetti = Resource {
        options: Options {
            draw_type: DrawType::Polygon,
            turn_axis: TurnAxis::Diagonal,
            ..base.options
        },
        rate: fixed(45.0),
        emitter_life: 4,
        radius: fixed(0.2),
        radial_speed: fixed(0.1),
        axial_speed: fixed(0.14),
        speed_spread: 150,
        life_spread: 50,
        aspect: short(0.6),
        drag: 98,
        color_curve: motley(0xFF4870, 0x40C8FF),
        alpha_curve: fading([31, 31, 0], [0, 210]),
        gravity: gravity(0.0014),
        jitter: jitter(0.012, 9),
        ..base
    };
    tumbling(confetti, 2600)
}

fn whirlwind() -> Resource {
    Resource {
        rate: fixed(3.0),
        interval: 2,
        radius: fixed(0.25),
        radial_speed: fixed(0.005),
        axial_speed: fixed(0.04),
        scale_curve: scaling([0.5, 1.0, 1.3], [80, 80]),
        color_curve: cooling(0xFFFFFF, 110, 0x9058FF),
        orbit: Some(Orbit { turn: 1100, axis: OrbitAxis::Y }),
        magnet: Some(Magnet { target: [0.0, 0.0, 0.0].map(fixed), force: short(-0.0003) }),
        child: Some(Child { scatter: short(0.004), ..trail(Sprite::Glow, 12, 3, 50) }),
        ..emitter(Shape::EvenRing, Sprite::Star, 0x58F0D0, 0.2, 70)
    }
}

fn charge() -> Resource {
    let base = emitter(Shape::SphereShell, Sprite::Spike, 0x70D0FF, 0.3, 30);
    Resource {
        options: Options { draw_type: DrawType::Streak, ..base.options },
        rate: fixed(3.0),
        emitter_life: 70,
        radius: fixed(2.0),
        radial_speed: fixed(-0.004),
        aspect: short(0.16),
        size_spread: 80,
        color_curve: cooling(0x3858FF, 120, 0xFFFFFF),
        alpha_curve: fading([0, 31, 20], [70, 200]),
        scale_curve: scaling([1.2, 1.0, 0.3], [60, 150]),
        converge: Some(Converge { target: [0.0; 3].map(fixed), ratio: short(0.085) }),
        child: Some(Child { start: 240, ..trail(Sprite::Glow, 12, 9, 255) }),
        ..base
    }
}

fn snow() -> Resource {
    let snow = Resource {
        rate: fixed(0.7),
        position: [0.0, 3.0, 0.0].map(fixed),
        radius: fixed(2.4),
        length: fixed(0.3),
        axial_speed: fixed(-0.026),
        speed_spread: 70,
        size_spread: 110,
        alpha_curve: fading([0, 31, 0], [25, 215]),
        jitter: jitter(0.004, 12),
        ..emitter(Shape::Rod, Sprite::Flake, 0xE8F4FF, 0.15, 130)
    };
    tumbling(snow, 300)
}

fn ripples() -> Resource {
    let base = emitter(Shape::Point, Sprite::Ring, 0x80D8FF, 1.0, 72);
    Resource {
        options: Options {
            draw_type: DrawType::Polygon,
            quad_plane: QuadPlane::Xz,
            ..base.options
        },
        interval: 18,
        scale_curve: scaling([0.05, 1.0, 1.9], [90, 90]),
        color_curve: cooling(0xFFFFFF, 90, 0x3070F0),
        alpha_curve: fading([31, 28, 0], [40, 60]),
        ..base
    }
}
