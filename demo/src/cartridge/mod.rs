//! The demo cartridge, in Mario Kart DS's layout.

mod course;
mod drivers;
mod effects;
mod karts;
mod mascot;
mod menus;
mod modelling;
mod painting;
mod tables;

use cartwheel_core::{Fx32, Result};
use cartwheel_nitro::compression::compress_lz10;
use cartwheel_nitro::narc;
use cartwheel_nitro::rom::Cartridge;
use glam::Vec3;

/// Paths with their bytes.
type Files = Vec<(String, Vec<u8>)>;

/// The bytes of the demo's `.nds` file. It has no program to run.
pub fn cartridge() -> Result<Vec<u8>> {
    let [course, course_textures] = course::files()?;
    let archives = [
        ("Course/demo.carc", course),
        ("Course/demoTex.carc", course_textures),
        ("KartModelSub.carc", [drivers::files()?, mascot::files()?].concat()),
        ("Main/MapObj.carc", course::shared_objects()?),
        ("Main2D.carc", vec![("demoFont.NFTR".into(), menus::font().write()?)]),
        ("Main2D_us.carc", vec![("common.bmg".into(), menus::messages().write()?)]),
        ("MainEffect.carc", vec![("RaceEffect.spa".into(), effects::archive().write()?)]),
    ];
    let mut files = tables::files()?;
    files.extend(karts::files()?);
    files.push(("Sound/chime.swav".into(), menus::chime()?));
    for (path, members) in archives {
        files.push((path.into(), compress_lz10(&narc::write(&members)?)?));
    }

    let mut cartridge = Cartridge::new("CARTWHEEL", "####");
    cartridge.banner = menus::banner().write()?;
    cartridge.files =
        files.into_iter().map(|(path, bytes)| (format!("data/{path}"), bytes)).collect();
    cartridge.write()
}

fn fixed(value: f32) -> Fx32 {
    Fx32::from_f64(value.into())
}

fn fixed_vector(vector: Vec3) -> [Fx32; 3] {
    vector.to_array().map(fixed)
}
