//! The particle archive.

use cartwheel_core::fields::Bits;
use cartwheel_core::{Fx16, HexBytes, Rgb555};
use cartwheel_nitro::spa::{
    AlphaCurve, AlphaLevels, ColorCurve, ColorOptions, DrawType, FrameAxis, Gravity, Options,
    Resource, ScaleCurve, Shape, Spa, Texture, TextureFormat,
};
use glam::Vec2;

use super::fixed;
use super::painting::{centered, grid, rgb, veil};

const PUFF: u8 = 0;
const STAR: u8 = 1;
/// The drag that leaves a speed as it is.
const NO_DRAG: u8 = 128;

pub(super) fn archive() -> Spa {
    let puff = texture(|point| 1.0 - point.length_squared());
    let star = texture(|point| 2.5 * (1.0 - point.x.abs().sqrt() - point.y.abs().sqrt()));
    Spa { resources: vec![smoke(), fire(), sparks()], textures: vec![puff, star], ..Spa::default() }
}

fn texture(alpha: impl Fn(Vec2) -> f32) -> Texture {
    const SIDE: u16 = 32;
    Texture {
        format: TextureFormat::A5I3,
        width: SIDE.into(),
        height: SIDE.into(),
        palette: vec![Rgb555::WHITE; 2],
        texels: HexBytes(grid([SIDE; 2], |x, y| veil(alpha(centered(x, y, SIDE))))),
        ..Texture::default()
    }
}

fn growing([start, middle, end]: [f64; 3]) -> Option<ScaleCurve> {
    let [start, middle, end] = [start, middle, end].map(Fx16::from_f64);
    Some(ScaleCurve { start, middle, end, phase_in: 60, phase_out: 100, looped: false })
}

/// Particles that rise from a small disc and fade away.
fn rising(color: u32) -> Resource {
    let levels = AlphaLevels { start: Bits::new(20), middle: Bits::new(31), end: Bits::new(0) };
    Resource {
        options: Options {
            shape: Shape::Disc,
            frame_axis: FrameAxis::Y,
            auto_remove: true,
            ..Options::default()
        },
        rate: fixed(1.0),
        radius: fixed(0.2),
        axis: [Fx16::ZERO, Fx16::ONE, Fx16::ZERO],
        color: rgb(color),
        axial_speed: fixed(0.04),
        size: fixed(0.3),
        aspect: Fx16::ONE,
        particle_life: 40,
        life_spread: 60,
        speed_spread: 80,
        interval: 1,
        alpha: Bits::new(31),
        drag: NO_DRAG,
        texture: PUFF,
        alpha_curve: Some(AlphaCurve {
            levels,
            phase_in: 30,
            phase_out: 110,
            ..AlphaCurve::default()
        }),
        ..Resource::default()
    }
}

fn smoke() -> Resource {
    Resource {
        interval: 3,
        alpha: Bits::new(18),
        scale_curve: growing([0.5, 1.0, 2.2]),
        ..rising(0xD8D8E0)
    }
}

fn fire() -> Resource {
    let color_curve = ColorCurve {
        start: rgb(0xFFF8B0),
        end: rgb(0xB01808),
        phase_in: 10,
        phase_peak: 90,
        phase_out: 220,
        options: ColorOptions { blend: true, ..ColorOptions::default() },
    };
    Resource {
        color_curve: Some(color_curve),
        scale_curve: growing([0.7, 1.2, 0.2]),
        ..rising(0xFF9020)
    }
}

fn sparks() -> Resource {
    let base = rising(0xFFE060);
    Resource {
        options: Options { shape: Shape::DomeShell, draw_type: DrawType::Streak, ..base.options },
        rate: fixed(2.0),
        radial_speed: fixed(0.08),
        size: fixed(0.12),
        texture: STAR,
        gravity: Some(Gravity { acceleration: [0.0, -0.005, 0.0].map(Fx16::from_f64) }),
        ..base
    }
}
