//! What there is to look at beyond the verges.

use cartwheel_nitro::g3d::TextureSet;
use glam::{Mat3, Vec2, Vec3};

use super::road::{Road, SEA_LEVEL, VERGE};
use crate::cartridge::modelling::{Brush, Modeller, size};
use crate::pattern::speckle;

const FESTIVE: [u32; 5] = [0xFF4840, 0xFFD040, 0x38A0FF, 0xFF80C8, 0x50D060];

pub(super) fn add(model: &mut Modeller, road: &Road) {
    let [paint, cloth] =
        ["paint", "cloth"].map(|name| model.material(name, &TextureSet::default()));
    model.material_mut(cloth).attributes.set_draws_back(true);
    let at_sea = |x, z| Vec3::new(x, SEA_LEVEL, z);

    lighthouse(model, paint, at_sea(-175.0, 112.0));
    for (x, z, width) in [
        (-120.0, -330.0, 75.0),
        (-40.0, -370.0, 50.0),
        (340.0, -120.0, 65.0),
        (230.0, 290.0, 55.0),
        (-370.0, 20.0, 60.0),
    ] {
        let slopes = [(1.0, -0.02), (0.7, 0.2), (0.35, 0.42), (0.0, 0.5)]
            .map(|(out, up)| (out * width, up * width));
        model.turned(paint.colored(0x70C090), at_sea(x, z), 9, &slopes);
    }
    let balloons = [
        (-150.0, 38.0, 50.0),
        (-75.0, 42.0, -170.0),
        (150.0, 35.0, -120.0),
        (125.0, 30.0, 110.0),
        (20.0, 48.0, 30.0),
    ];
    for (place, color) in balloons.into_iter().zip(FESTIVE) {
        balloon(model, paint.colored(color), Vec3::from(place) + Vec3::Y * SEA_LEVEL);
    }
    for ((x, z), color) in
        [(-45.0, 165.0), (150.0, 10.0), (5.0, -160.0), (-160.0, -50.0)].into_iter().zip(FESTIVE)
    {
        boat(model, paint.colored(color), cloth, at_sea(x, z));
    }
    for (index, station) in road.ground[..12].iter().enumerate().skip(2).step_by(2) {
        for side in [-1.0, 1.0] {
            let foot = station.land(side * (VERGE - 1.0));
            model.turned(paint, foot, 4, &[(0.12, 0.0), (0.08, 6.0)]);
            let corners = [(0.0, 4.4), (2.6, 5.2), (2.6, 5.2), (0.0, 6.0)];
            let pennant = corners.map(|(out, up)| foot + station.right * side * out + Vec3::Y * up);
            model.quad(
                cloth.colored(FESTIVE[index / 2 % FESTIVE.len()]).glowing(),
                pennant,
                Vec2::ONE,
            );
        }
    }
}

fn lighthouse(model: &mut Modeller, paint: Brush, foot: Vec3) {
    model.turned(paint.colored(0xA89078), foot, 7, &[(16.0, -1.0), (11.0, 4.0), (0.0, 5.0)]);
    for band in 0..5 {
        let ring = |band: i32| (5.0 - 0.45 * band as f32, 4.0 + 5.5 * band as f32);
        let color = if band % 2 == 0 { 0xFFFFFF } else { 0xE83830 };
        model.turned(paint.colored(color), foot, 10, &[ring(band), ring(band + 1)]);
    }
    model.turned(paint.colored(0x384058), foot, 10, &[(2.7, 31.5), (4.0, 32.5), (2.0, 32.5)]);
    model.turned(paint.colored(0xFFF080).glowing(), foot, 10, &[(2.0, 32.5), (2.0, 35.5)]);
    model.turned(paint.colored(0xE83830), foot, 10, &[(2.0, 35.5), (3.2, 35.5), (0.0, 39.0)]);
}

fn balloon(model: &mut Modeller, silk: Brush, basket: Vec3) {
    let outline = [(1.0, 2.2), (4.4, 6.5), (6.0, 10.0), (5.4, 13.0), (3.2, 15.4), (0.0, 16.2)];
    for (band, rings) in outline.windows(2).enumerate() {
        model.turned(if band == 2 { silk.colored(0xFFFFFF) } else { silk }, basket, 10, rings);
    }
    model.block(silk.colored(0x906038), basket, size(0.9, 0.7, 0.9));
}

fn boat(model: &mut Modeller, hull: Brush, cloth: Brush, place: Vec3) {
    let turn = Mat3::from_rotation_y(6.0 * speckle(place.x as i32, place.z as i32));
    model.ball(hull, place, turn * size(1.8, 1.3, 5.0), 8);
    for (clew, height) in [(-4.2, 10.0), (3.6, 8.0)] {
        let corners = [(0.0, 1.6), (clew, 1.8), (0.0, height), (0.0, height)];
        model.quad(
            cloth.glowing(),
            corners.map(|(z, y)| place + turn * Vec3::new(0.2 * z, y, z)),
            Vec2::ONE,
        );
    }
}
