//! The demo's karts, their tyres, and the table of where those go.

use std::f32::consts::TAU;

use cartwheel_core::{Error, Result};
use cartwheel_mkds::WORLD_UNITS_PER_MODEL_UNIT;
use cartwheel_mkds::characters::KART_COUNT;
use cartwheel_mkds::tables::{KartOffsets, KartOffsetsTable};
use cartwheel_nitro::g3d::TextureSet;
use glam::{Mat3, Vec2, Vec3};

use super::drivers::ANIMALS;
use super::modelling::{Modeller, size};
use super::{Files, fixed, fixed_vector};

const TIRE: &str = "kart_tire_M";
const TIRE_RADIUS: f32 = 0.21;
const FRONT_SCALE: f32 = 0.82;
const SEAT: Vec3 = Vec3::new(0.0, 0.3, -0.12);
const DARK: u32 = 0x485068;
const CHROME: u32 = 0xE0E8F8;

pub(super) fn files() -> Result<Files> {
    let mut files = vec![
        ("KartModelMenu/kartoffsetdata.bin".into(), offsets()?.write()?),
        (format!("KartModelMenu/kart/tire/{TIRE}.nsbmd"), tire()?),
    ];
    for (index, animal) in ANIMALS.iter().enumerate() {
        let name = format!("kart_{}_a", animal.code);
        let path = format!("KartModelMenu/kart/{}/{name}.nsbmd", animal.name);
        files.push((path, body(&name, animal.livery, index % 3)?));
    }
    Ok(files)
}

fn offsets() -> Result<KartOffsetsTable> {
    let front = Vec3::new(0.42, TIRE_RADIUS * FRONT_SCALE, 0.46);
    let rear = Vec3::new(0.46, TIRE_RADIUS, -0.4);
    let tires = [front, front.with_x(-front.x), rear, rear.with_x(-rear.x)];
    let kart = KartOffsets {
        name: None,
        tire_model: TIRE.to_owned().try_into().map_err(Error::invalid_value)?,
        front_tire_scale: fixed(FRONT_SCALE),
        tires: tires.map(|tire| fixed_vector(tire * WORLD_UNITS_PER_MODEL_UNIT)),
        seats: [fixed_vector(SEAT); 13],
    };
    Ok(KartOffsetsTable { karts: vec![kart; KART_COUNT], ..Default::default() })
}

/// It turns about x.
fn tire() -> Result<Vec<u8>> {
    const SIDES: usize = 12;
    const RUBBER: [u32; 2] = [0x282830, 0x383844];
    // From one hub, over the tread, to the other: x, the share of the radius, and two colours.
    const PROFILE: [(f32, f32, [u32; 2]); 5] = [
        (0.1, 0.55, [0xFFD040, 0xFFFFFF]),
        (0.09, 1.0, [RUBBER[0]; 2]),
        (-0.09, 1.0, RUBBER),
        (-0.1, 0.55, [RUBBER[0]; 2]),
        (-0.12, 0.0, [0xFFD040, 0xFFFFFF]),
    ];
    let mut model = Modeller::new(TIRE);
    let paint = model.material("paint", &TextureSet::default()).glowing();
    let point = |side: usize, (x, share): (f32, f32)| {
        let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
        Vec3::new(x, cos * share * TIRE_RADIUS, sin * share * TIRE_RADIUS)
    };
    for side in 0..SIDES {
        let mut from = (0.12, 0.0);
        for (x, share, colors) in PROFILE {
            let to = (x, share);
            let quad =
                [point(side, from), point(side, to), point(side + 1, to), point(side + 1, from)];
            model.quad(paint.colored(colors[side / 2 % 2]), quad, Vec2::ONE);
            from = to;
        }
    }
    model.write(None)
}

/// The three styles differ in their tails: a wing, fins, or tall exhausts.
fn body(name: &str, livery: u32, style: usize) -> Result<Vec<u8>> {
    let mut model = Modeller::new(name);
    let paint = model.material("paint", &TextureSet::default());
    let [shell, dark, chrome] = [livery, DARK, CHROME].map(|color| paint.colored(color));
    model.block(dark, Vec3::new(0.0, 0.17, 0.0), size(0.33, 0.04, 0.6));
    model.ball(shell, Vec3::new(0.0, 0.28, 0.36), size(0.3, 0.17, 0.46), 10);
    model.ball(paint, Vec3::new(0.0, 0.385, 0.47), size(0.11, 0.07, 0.2), 6);
    model.ball(shell, Vec3::new(0.0, 0.29, -0.3), size(0.36, 0.17, 0.36), 10);
    model.ball(chrome, Vec3::new(0.0, 0.17, 0.76), size(0.42, 0.05, 0.08), 6);
    model.ball(dark, Vec3::new(0.0, 0.48, -0.33), size(0.2, 0.17, 0.06), 8);
    model.ball(
        dark,
        Vec3::new(0.0, 0.57, 0.23),
        Mat3::from_rotation_x(0.5) * size(0.16, 0.13, 0.025),
        8,
    );
    model.ball(chrome, Vec3::new(0.0, 0.3, -0.58), size(0.17, 0.11, 0.12), 6);
    for side in [1.0, -1.0] {
        let at = |x: f32, y, z| Vec3::new(side * x, y, z);
        model.ball(shell, at(0.36, 0.23, 0.05), size(0.11, 0.09, 0.24), 6);
        let rake = Mat3::from_rotation_x(if style == 2 { 0.9 } else { 0.25 });
        let pipe = at(0.2, if style == 2 { 0.46 } else { 0.27 }, -0.66);
        model.ball(chrome, pipe, rake * size(0.065, 0.065, 0.18), 6);
        model.ball(
            paint.colored(0x181820),
            pipe - rake.z_axis * 0.15,
            rake * size(0.045, 0.045, 0.04),
            6,
        );
        match style {
            0 => model.block(dark, at(0.24, 0.46, -0.58), size(0.015, 0.1, 0.05)),
            1 => model.ball(
                paint,
                at(0.29, 0.46, -0.52),
                Mat3::from_rotation_x(-0.7) * size(0.025, 0.22, 0.1),
                6,
            ),
            _ => {}
        }
    }
    if style == 0 {
        model.ball(
            shell,
            Vec3::new(0.0, 0.57, -0.62),
            Mat3::from_rotation_x(0.2) * size(0.46, 0.035, 0.13),
            8,
        );
    }
    model.write(None)
}
