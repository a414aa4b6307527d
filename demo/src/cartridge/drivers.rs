//! The eight animals who drive the demo's karts.

use cartwheel_core::Result;
use cartwheel_nitro::g3d::TextureSet;
use cartwheel_nitro::g3d::animation::{JointClip, JointTracks};
use glam::{Mat3, Vec3};

use super::Files;
use super::modelling::{Brush, Modeller, clip_file, size, still, turning};

/// The steering pose runs from full left to full right over these.
const DRIVE_FRAMES: u16 = 29;
const WIN_FRAMES: u16 = 40;
const HEAD: Vec3 = Vec3::new(0.0, 0.64, 0.02);
const INK: u32 = 0x202030;

/// The egg that makes an ear: its place on the head's left, its half axes, and its lean outward.
type Ear = ([f32; 3], [f32; 3], f32);

pub(super) struct Animal {
    /// They are in alphabetical order, which is that of the tables' rows.
    pub(super) name: &'static str,
    pub(super) code: &'static str,
    /// Of its shirt and its kart.
    pub(super) livery: u32,
    fur: u32,
    /// Of its muzzle or beak.
    snout: u32,
    ear: Ear,
}

const fn animal(
    name: &'static str,
    code: &'static str,
    [livery, fur, snout]: [u32; 3],
    ear: Ear,
) -> Animal {
    Animal { name, code, livery, fur, snout, ear }
}

pub(super) const ANIMALS: [Animal; 8] = [
    animal(
        "amber",
        "AM",
        [0xF03830, 0xFF9030, 0xFFF8E8],
        ([0.17, 0.24, 0.0], [0.075, 0.16, 0.04], 0.35),
    ),
    animal(
        "bramble",
        "BR",
        [0x3078F8, 0xB07840, 0xF0D0A0],
        ([0.2, 0.19, 0.0], [0.09, 0.09, 0.05], 0.0),
    ),
    animal(
        "clover",
        "CL",
        [0xFF78C0, 0xFFFFFF, 0xFFD0D8],
        ([0.11, 0.38, 0.0], [0.06, 0.24, 0.04], 0.15),
    ),
    animal(
        "fern",
        "FE",
        [0xFFD830, 0x58D058, 0xE0F8B0],
        ([0.13, 0.21, 0.08], [0.09, 0.09, 0.09], 0.0),
    ),
    animal(
        "juniper",
        "JU",
        [0xA060F0, 0x9098B0, 0xF0F0F8],
        ([0.17, 0.21, 0.0], [0.07, 0.11, 0.04], 0.5),
    ),
    animal(
        "pebble",
        "PE",
        [0x30D8E0, 0x405078, 0xFFB020],
        ([0.25, 0.06, 0.0], [0.03, 0.1, 0.08], 1.0),
    ),
    animal(
        "truffle",
        "TR",
        [0x38B848, 0xFFB8C0, 0xFF8898],
        ([0.22, 0.15, 0.02], [0.07, 0.11, 0.03], 1.1),
    ),
    animal(
        "waffle",
        "WA",
        [0xFF8818, 0xF8E0A8, 0xFFFFFF],
        ([0.27, -0.02, 0.0], [0.06, 0.18, 0.09], -0.25),
    ),
];

pub(super) fn files() -> Result<Files> {
    let mut files = Files::new();
    for animal in &ANIMALS {
        let mut model = Modeller::new(&format!("P_{}", animal.code));
        let [torso, head, left, right] = build(&mut model, animal);
        let clip = |moving: [JointTracks; 4]| JointClip {
            nodes: [still(0)].into_iter().chain(moving).collect(),
            ..JointClip::default()
        };
        let steering = |node, pose: fn(f32) -> Mat3| {
            let half =
                std::f32::consts::TAU * f32::from(DRIVE_FRAMES / 2) / f32::from(DRIVE_FRAMES);
            turning(node, DRIVE_FRAMES, |phase| pose(phase / half - 1.0))
        };
        let drive = clip([
            steering(torso, |right| Mat3::from_rotation_z(0.28 * right)),
            steering(head, |right| Mat3::from_rotation_y(-0.5 * right)),
            steering(left, |right| Mat3::from_rotation_x(-0.3 * right)),
            steering(right, |right| Mat3::from_rotation_x(0.3 * right)),
        ]);
        let cheer = |node, sign: f32| {
            turning(node, WIN_FRAMES, |phase| {
                Mat3::from_rotation_z(-0.6 * sign)
                    * Mat3::from_rotation_x(0.35 * (2.0 * phase).sin() - 1.7)
            })
        };
        let sway = turning(torso, WIN_FRAMES, |phase| Mat3::from_rotation_z(0.15 * phase.sin()));
        let win = clip([sway, still(head), cheer(left, 1.0), cheer(right, -1.0)]);
        let path = |ending: &str| format!("character/{}/P_{}{ending}", animal.name, animal.code);
        files.extend([
            (path(".nsbmd"), model.write(None)?),
            (path("_drive.nsbca"), clip_file("drive", DRIVE_FRAMES, drive)?),
            (path("_win.nsbca"), clip_file("win", WIN_FRAMES, win)?),
        ]);
    }
    Ok(files)
}

/// A figure seated at the origin. The nodes are its torso, its head and its arms.
fn build(model: &mut Modeller, animal: &Animal) -> [u8; 4] {
    let paint = model.material("paint", &TextureSet::default());
    let on = |node, color| -> Brush { paint.on(node).colored(color) };
    let torso = model.node("torso", 0, Vec3::ZERO);
    model.ball(on(torso, animal.livery), Vec3::Y * 0.2, size(0.21, 0.26, 0.17), 8);
    model.ball(on(torso, 0xFFFFFF), Vec3::Y * 0.42, size(0.17, 0.05, 0.16), 6);

    let head = model.node("head", torso, Vec3::Y * 0.45);
    model.ball(on(head, animal.fur), HEAD, size(0.26, 0.23, 0.24), 12);
    model.ball(
        on(head, animal.snout),
        HEAD + Vec3::new(0.0, -0.07, 0.2),
        size(0.12, 0.08, 0.11),
        6,
    );
    model.ball(on(head, INK), HEAD + Vec3::new(0.0, -0.03, 0.3), size(0.04, 0.03, 0.03), 4);
    let (place, [width, height, depth], lean) = animal.ear;
    let [left, right] = [("left_arm", 1.0), ("right_arm", -1.0)].map(|(name, side)| {
        let mirror = Vec3::new(side, 1.0, 1.0);
        let ear = Mat3::from_rotation_z(-side * lean) * size(width, height, depth);
        model.ball(on(head, animal.fur), HEAD + Vec3::from(place) * mirror, ear, 6);
        model.ball(
            on(head, INK),
            HEAD + Vec3::new(0.1, 0.06, 0.2) * mirror,
            size(0.035, 0.05, 0.03),
            4,
        );
        let arm = model.node(name, torso, Vec3::new(0.2, 0.33, 0.0) * mirror);
        model.ball(
            on(arm, animal.livery),
            Vec3::new(0.21, 0.31, 0.13) * mirror,
            size(0.06, 0.06, 0.18),
            6,
        );
        model.ball(
            on(arm, animal.fur),
            Vec3::new(0.18, 0.3, 0.32) * mirror,
            size(0.07, 0.07, 0.07),
            6,
        );
        arm
    });
    [torso, head, left, right]
}
