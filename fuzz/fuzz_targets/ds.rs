//! The DS formats and Mario Kart's: converted, and written back.
#![no_main]

use cartwheel_extract::open_bytes;
use cartwheel_fuzz::{come_back, convert, read_and_write};
use cartwheel_mkds::{kcl, nkm, tables};
use cartwheel_nitro::g3d::animation::{self, AnimationFile};
use cartwheel_nitro::{banner, bmg, font, g2d, g3d, spa};

libfuzzer_sys::fuzz_target!(init: cartwheel_fuzz::use_one_thread(), |bytes: &[u8]| {
    convert(&[open_bytes("input", bytes.to_vec())]);
    come_back!(bytes, spa::Spa, bmg::Bmg, kcl::Kcl, nkm::Nkm);
    // A table has no magic, so any file is one.
    if bytes.len() < 256 {
        come_back!(
            bytes,
            tables::KartPhysicsTable,
            tables::CharacterPhysicsTable,
            tables::KartOffsetsTable,
            tables::CpuParamsTable,
            tables::ObjectTable,
        );
    }
    read_and_write!(
        bytes,
        banner::Banner,
        font::Font,
        g2d::Palette,
        g2d::Screen,
        g2d::Tiles,
        g3d::ModelFile,
        g3d::TextureSet,
        AnimationFile<animation::ColorClip>,
        AnimationFile<animation::FlipBookClip>,
        AnimationFile<animation::JointClip>,
        AnimationFile<animation::TextureMatrixClip>,
        AnimationFile<animation::VisibilityClip>,
    );
});
