//! The course's textures.

use std::f32::consts::TAU;

use cartwheel_nitro::g3d::TextureSet;
use glam::Vec2;

use crate::cartridge::painting::{Inks, centered, paint, speckle, veil};
use crate::lettering::has_ink;
use crate::pattern::mottled;

/// The start lights' textures, from dark to green.
pub(super) const LIGHTS: [&str; 5] = ["lights", "lights_1", "lights_2", "lights_3", "lights_go"];

pub(super) fn island() -> TextureSet {
    let mut textures = TextureSet::default();
    let set = &mut textures;
    paint(
        set,
        "road",
        [64, 32],
        Inks::Solid(&[0x585C68, 0x626672, 0x6C707C, 0xF4F4EC, 0xFFD040]),
        |x, y| match x {
            2 | 61 => 3,
            31 | 32 if y < 16 => 4,
            _ => mottled(x, y),
        },
    );
    paint(set, "kerb", [8, 16], Inks::Solid(&[0xE83830, 0xF8F8F8]), |_, y| u8::from(y >= 8));
    paint(
        set,
        "grass",
        [32, 32],
        Inks::Solid(&[0x58B040, 0x66C048, 0x7AD058, 0xFFF8C0]),
        |x, y| {
            if speckle(y, x) > 0.994 { 3 } else { mottled(x / 2, y / 2) }
        },
    );
    paint(set, "sand", [32, 32], Inks::Solid(&[0xE8D090, 0xF4E0A4, 0xFCECBC]), mottled);
    paint(set, "sea", [64, 64], Inks::Solid(&[0x2090D8, 0x28A0E4, 0x48B8F0, 0xB0E8FC]), |x, y| {
        let [u, v] = [x, y].map(|texel| texel as f32 / 64.0 * TAU);
        let swell = (3.0 * v + 1.3 * (2.0 * u).sin()).sin() + 0.6 * (3.0 * u - v).sin();
        [-0.4, 1.0, 1.47].into_iter().filter(|&level| swell > level).count() as u8
    });
    paint(set, "boost", [32, 32], Inks::Solid(&[0xFF6010, 0xFFA820, 0xFFF070]), chevrons);
    paint(set, "rock", [32, 32], Inks::Solid(&[0x907860, 0xA89078, 0xC0A888, 0x786450]), |x, y| {
        if (y + x / 8 % 2) % 8 == 0 { 3 } else { mottled(x / 4, y / 2) }
    });
    paint(set, "jump", [32, 32], Inks::Solid(&[0x2060E8, 0x40B8FF, 0xE0FFFF]), chevrons);
    paint(
        set,
        "loop",
        [128, 64],
        Inks::Solid(&[0x5838C8, 0x6848DC, 0xFFB8F0, 0xFFFFFF]),
        |x, y| {
            let aside = (2 * x - 127).abs() / 2;
            match (aside, (y - aside).rem_euclid(64)) {
                (57..60, _) => 3,
                (..22, ..12) => 2,
                (_, band) => u8::from(band < 32),
            }
        },
    );
    paint(set, "barrier", [32, 16], Inks::Solid(&[0xE83830, 0xF8F8F8]), |x, y| {
        u8::from((x + (2 * y - 15).abs() / 2) % 32 < 12)
    });
    paint(set, "chequer", [8, 8], Inks::Solid(&[0x202028, 0xF8F8F8]), |x, y| {
        ((x / 4 + y / 4) % 2) as u8
    });
    paint(set, "banner", [128, 16], Inks::Solid(&[0x2048A8, 0xFFFFFF, 0xFFD040]), |x, y| {
        let is_border =
            !(1..15).contains(&y) || (!(8..120).contains(&x) && (x / 4 + y / 4) % 2 == 0);
        if is_border {
            2
        } else {
            has_ink("CARTWHEEL", (x - 11).div_euclid(2), (y * 7 - 17).div_euclid(11)).into()
        }
    });
    for (lit, name) in (0..).zip(LIGHTS) {
        paint(
            set,
            name,
            [64, 16],
            Inks::Solid(&[0x181820, 0x483038, 0xFF3828, 0x40F060]),
            |x, y| {
                let is_lamp = (8..56).contains(&x) && centered((x - 8) % 16, y, 16).length() < 0.75;
                match (is_lamp, lit) {
                    (false, _) => 0,
                    (true, 4) => 3,
                    (true, _) => 1 + u8::from((x - 8) / 16 < lit),
                }
            },
        );
    }
    textures
}

/// Bands that point up a square of 32.
fn chevrons(x: i32, y: i32) -> u8 {
    [2, 1, 0, 0][((y - (2 * x - 31).abs() / 2).rem_euclid(32) / 8) as usize]
}

pub(super) fn raft() -> TextureSet {
    let mut set = TextureSet::default();
    let wood = Inks::Solid(&[0xB88048, 0xC89058, 0xD8A468, 0x785030]);
    paint(
        &mut set,
        "planks",
        [32, 32],
        wood,
        |x, y| if y % 8 == 0 { 3 } else { mottled(x / 8, y) },
    );
    paint(&mut set, "stripes", [16, 16], Inks::Solid(&[0xFFD040, 0x282830]), |x, y| {
        ((x + y) / 8 % 2) as u8
    });
    set
}

pub(super) fn sky() -> TextureSet {
    const PUFFS: [(f32, f32, f32); 8] = [
        (18., 22., 7.),
        (29., 18., 11.),
        (42., 22., 8.),
        (52., 24., 5.),
        (84., 13., 5.),
        (92., 10., 7.),
        (101., 13., 5.),
        (108., 14., 3.),
    ];
    let mut set = TextureSet::default();
    paint(&mut set, "clouds", [128, 32], Inks::Veil(0xFFFFFF), |x, y| {
        let point = Vec2::new(x as f32, y as f32);
        let inside = PUFFS.iter().map(|&(x, y, radius)| radius - point.distance(Vec2::new(x, y)));
        let base = if x < 64 { 27.0 } else { 17.0 };
        veil(inside.fold(0.0, f32::max).min(base - point.y) / 2.0)
    });
    set
}

pub(super) fn tree() -> TextureSet {
    const INKS: [u32; 6] = [0x308038, 0x785030, 0x207038, 0x309040, 0x58B850, 0xF05848];
    const CROWNS: [(f32, f32, f32); 4] =
        [(0., -0.5, 0.46), (-0.42, -0.1, 0.42), (0.42, -0.1, 0.42), (0., 0., 0.45)];
    let mut set = TextureSet::default();
    paint(&mut set, "tree", [64, 64], Inks::Cutout(&INKS), |x, y| {
        let point = centered(x, y, 64);
        let from = |&(x, y, radius): &(f32, f32, f32)| (point - Vec2::new(x, y)) / radius;
        match CROWNS
            .iter()
            .rev()
            .map(from)
            .find(|offset| offset.length() < 0.9 + 0.1 * speckle(x / 2, y / 2))
        {
            Some(_) if speckle(x / 2, y / 2 + 99) > 0.98 => 5,
            Some(offset) => {
                (3.4 + 1.1 * (offset.x - offset.y) + speckle(x, y) * 0.6).clamp(2.0, 4.0) as u8
            }
            None => u8::from(point.y > 0.0 && point.x.abs() < 0.06 + 0.06 * point.y),
        }
    });
    set
}
