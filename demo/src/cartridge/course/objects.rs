//! The map objects' models. As in any custom track, each takes the name of one of the game's.

use std::f32::consts::TAU;

use cartwheel_core::Result;
use cartwheel_nitro::g3d::TextureSet;
use cartwheel_nitro::g3d::animation::JointClip;
use glam::{Mat3, Vec2, Vec3};

use super::textures;
use crate::cartridge::Files;
use crate::cartridge::modelling::{Modeller, clip_file, pulsing, still, turning};

pub(super) const TREE: u16 = 314;
pub(super) const WINDMILL: u16 = 337;
pub(super) const GEM: u16 = 101;
pub(super) const RAFT: u16 = 202;
/// Half the sliding block's size at scale 1, which the game fixes.
pub(super) const RAFT_SIZE: Vec3 = Vec3::new(25.0, 3.125, 10.9375);

/// The members of the course's own `MapObj` folder.
pub(super) fn own_objects() -> Result<Files> {
    let [windmill, turning_sails] = windmill()?;
    Ok(vec![
        ("MapObj/CrossTree1.nsbmd".into(), tree()?),
        ("MapObj/koopa_block.nsbmd".into(), raft()?),
        ("MapObj/picture1.nsbca".into(), turning_sails),
        ("MapObj/picture1.nsbmd".into(), windmill),
    ])
}

/// The members of the archive that all courses share: a spinning, pulsing gem.
pub(in crate::cartridge) fn shared_objects() -> Result<Files> {
    const FRAMES: u16 = 120;
    let mut model = Modeller::new("gem");
    let spin = model.node("spin", 0, Vec3::ZERO);
    let [core, shell] =
        ["core", "shell"].map(|name| model.material(name, &TextureSet::default()).on(spin));
    model.turned(core.colored(0xFFE040), Vec3::Y, 4, &[(0.0, -0.6), (0.5, 0.0), (0.0, 0.6)]);
    model.turned(
        shell.colored(0xFF70D0),
        Vec3::Y,
        6,
        &[(0.0, -1.0), (1.0, 0.2), (0.6, 0.8), (0.0, 0.8)],
    );

    let nodes = vec![still(0), turning(spin, FRAMES, Mat3::from_rotation_y)];
    Ok(vec![
        (
            "itembox.nsbca".into(),
            clip_file("gem", FRAMES, JointClip { nodes, ..JointClip::default() })?,
        ),
        ("itembox.nsbma".into(), clip_file("gem", FRAMES, pulsing("shell", FRAMES, 1.0))?),
        ("itembox.nsbmd".into(), model.write(None)?),
    ])
}

/// Two crossed pictures, so that it looks whole in programs that do not turn it to the camera.
fn tree() -> Result<Vec<u8>> {
    let textures = textures::tree();
    let mut model = Modeller::new("tree");
    let leaves = model.material("tree", &textures).glowing();
    let material = model.material_mut(leaves);
    material.attributes.set_draws_back(true);
    material.texture_parameters.set_repeat_t(false);
    for right in [Vec3::X, Vec3::Z] {
        model.panel(leaves, Vec3::Y * 4.2, right * 4.5, Vec3::Y * 4.5);
    }
    model.write(Some(textures))
}

/// The sliding block. Its deck is at its origin.
fn raft() -> Result<Vec<u8>> {
    let textures = textures::raft();
    let mut model = Modeller::new("raft");
    let [planks, stripes] = ["planks", "stripes"].map(|name| model.material(name, &textures));
    let Vec3 { x, y, z } = RAFT_SIZE;
    let rim = [(-x, z), (x, z), (x, -z), (-x, -z)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let deck = rim.map(|corner| corner * Vec3::new(0.92, 1.0, 0.92));
    model.quad(planks, deck, Vec2::new(4.0, 4.0));
    for (from, to) in (0..4).map(|side| (side, (side + 1) % 4)) {
        let keel = Vec3::NEG_Y * 2.0 * y;
        model.quad(stripes, [rim[from], rim[to], deck[to], deck[from]], Vec2::new(10.0, 0.5));
        model.quad(
            planks,
            [rim[from] + keel, rim[to] + keel, rim[to], rim[from]],
            Vec2::new(4.0, 1.0),
        );
    }
    model.write(Some(textures))
}

/// The windmill's model and its clip.
fn windmill() -> Result<[Vec<u8>; 2]> {
    const FRAMES: u16 = 240;
    const HUB: Vec3 = Vec3::new(0.0, 19.0, 5.6);
    const SAIL_COLORS: [u32; 6] = [0xFF4840, 0xFFA020, 0xFFE840, 0x50D060, 0x38A0FF, 0xB068F0];
    let mut model = Modeller::new("windmill");
    let sails = model.node("sails", 0, HUB);
    let [paint, cloth] =
        ["paint", "cloth"].map(|name| model.material(name, &TextureSet::default()));
    model.material_mut(cloth).attributes.set_draws_back(true);
    model.turned(paint.colored(0xA8A8B0), Vec3::ZERO, 8, &[(6.2, -3.0), (5.8, 2.5), (5.2, 2.5)]);
    model.turned(paint.colored(0xFFF8E8), Vec3::ZERO, 8, &[(5.2, 2.5), (3.4, 18.0)]);
    model.turned(
        paint.colored(0xE04030),
        Vec3::ZERO,
        8,
        &[(3.4, 18.0), (4.4, 17.6), (3.2, 21.5), (0.0, 24.5)],
    );
    let wood = paint.colored(0x785030);
    model.block(wood, Vec3::new(0.0, 4.4, 4.3), Mat3::from_diagonal(Vec3::new(1.1, 1.9, 0.6)));
    model.block(
        paint.colored(0x4070C0),
        Vec3::new(0.0, 11.5, 3.5),
        Mat3::from_diagonal(Vec3::new(0.8, 0.9, 0.5)),
    );
    model.block(wood.on(sails), HUB - Vec3::Z, Mat3::from_diagonal(Vec3::new(0.6, 0.6, 1.5)));
    for (index, color) in SAIL_COLORS.into_iter().enumerate() {
        let turn = Mat3::from_rotation_z(index as f32 / SAIL_COLORS.len() as f32 * TAU);
        let outline = [[0.0, 0.0, 0.2], [4.2, 6.0, 0.9], [4.0, 12.0, 0.2], [0.0, 8.5, 0.0]];
        let sail = cloth.colored(color).on(sails).glowing();
        model.quad(sail, outline.map(|corner| HUB + turn * Vec3::from(corner)), Vec2::ONE);
    }
    let nodes = vec![still(0), turning(sails, FRAMES, Mat3::from_rotation_z)];
    Ok([
        model.write(None)?,
        clip_file("sails", FRAMES, JointClip { nodes, ..JointClip::default() })?,
    ])
}
