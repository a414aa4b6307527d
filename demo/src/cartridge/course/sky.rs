//! A dome of vertex colours, and a band of drifting clouds.

use std::f32::consts::TAU;

use cartwheel_core::Result;
use cartwheel_nitro::g3d::TextureSet;
use cartwheel_nitro::g3d::animation::TextureMatrixClip;
use glam::{Vec2, Vec3};

use super::island::SEA_RADIUS;
use super::road::SEA_LEVEL;
use crate::cartridge::Files;
use crate::cartridge::modelling::{Brush, Modeller, clip_file, scrolling};

const SIDES: usize = 24;
const DRIFT_FRAMES: u16 = 1200;

/// Each ring's share of the sea's radius, its height and its colour.
type Ring = (f32, f32, u32);

const DOME: [Ring; 5] = [
    (1.0, -2.0, 0xE0F4FF),
    (1.0, 25.0, 0xA8DCFF),
    (0.95, 130.0, 0x60B0F8),
    (0.6, 330.0, 0x3880E8),
    (0.0, 400.0, 0x3070E0),
];
const CLOUDS: [Ring; 2] = [(0.97, 12.0, 0xFFFFFF), (0.92, 100.0, 0xFFFFFF)];

pub(super) fn files(textures: &TextureSet) -> Result<Files> {
    let mut model = Modeller::new("course_model_V");
    let [dome, clouds] = ["dome", "clouds"].map(|name| model.material(name, textures).glowing());
    model.material_mut(clouds).texture_parameters.set_repeat_t(false);
    add_rings(&mut model, dome, &DOME);
    add_rings(&mut model, clouds, &CLOUDS);
    let drift =
        TextureMatrixClip { materials: vec![scrolling("clouds", DRIFT_FRAMES, [1.0, 0.0])] };
    Ok(vec![
        ("course_model_V.nsbmd".into(), model.write(None)?),
        ("course_model_V.nsbta".into(), clip_file("course_model_V", DRIFT_FRAMES, drift)?),
    ])
}

/// Adds bands that face inward.
fn add_rings(model: &mut Modeller, brush: Brush, rings: &[Ring]) {
    let corner = |side: usize, (share, height, color): Ring, v: f32| {
        let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
        let position = (Vec3::new(sin, 0.0, cos) * share * SEA_RADIUS).with_y(SEA_LEVEL + height);
        brush.colored(color).corner(position, Vec2::new(side as f32 / 4.0, v))
    };
    for pair in rings.windows(2) {
        for side in 0..SIDES {
            let (low, high) =
                (|side| corner(side, pair[0], 1.0), |side| corner(side, pair[1], 0.0));
            model.polygon(brush, [low(side + 1), low(side), high(side), high(side + 1)]);
        }
    }
}
