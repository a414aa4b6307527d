//! Sprocket, a small robot with bending limbs, who has a clip of each of the five kinds.

use std::f32::consts::{PI, TAU};

use cartwheel_core::{Fx32, Result};
use cartwheel_nitro::g3d::TextureSet;
use cartwheel_nitro::g3d::animation::{
    FlipBookClip, JointClip, JointTracks, Part, TextureMatrixClip, Track, VisibilityClip,
};
use glam::{Mat3, Vec3};

use super::modelling::{
    Brush, Modeller, clip_file, flip_book, pulsing, sampled, scrolling, size, still, turning,
};
use super::painting::{Inks, centered, paint};
use super::{Files, fixed};

const FRAMES: u16 = 60;
const HIP_HEIGHT: f32 = 0.62;
const SHELL: u32 = 0xFF9828;
const METAL: u32 = 0xB8C4D8;
const TRIM: u32 = 0x2858C0;

/// The upper and the lower node of a limb.
type Limb = [u8; 2];

struct Bones {
    hips: u8,
    head: u8,
    spark: u8,
    /// Left, then right.
    arms: [Limb; 2],
    legs: [Limb; 2],
    count: u8,
}

pub(super) fn files() -> Result<Files> {
    let textures = textures();
    let mut model = Modeller::new("P_SP");
    let bones = build(&mut model, &textures);
    let blink = flip_book("face", &[(0, "face"), (44, "face_shut"), (52, "face")]);
    let pulse = TextureMatrixClip { materials: vec![scrolling("meter", FRAMES, [1.0, 0.0])] };
    let shows = |node| (0..FRAMES).map(|frame| node != bones.spark || frame % 30 < 15).collect();
    let sparking = VisibilityClip { nodes: (0..bones.count).map(shows).collect() };
    let files = [
        ("P_SP.nsbma", clip_file("walk", FRAMES, pulsing("lamp", FRAMES, 2.0))?),
        ("P_SP.nsbmd", model.write(None)?),
        ("P_SP.nsbta", clip_file("walk", FRAMES, pulse)?),
        ("P_SP.nsbtp", clip_file("walk", FRAMES, FlipBookClip { materials: vec![blink] })?),
        ("P_SP.nsbtx", textures.write()?),
        ("P_SP.nsbva", clip_file("walk", FRAMES, sparking)?),
        ("P_SP_walk.nsbca", clip_file("walk", FRAMES, walk(&bones))?),
        ("P_SP_win.nsbca", clip_file("win", FRAMES, win(&bones))?),
    ];
    Ok(files.map(|(name, bytes)| (format!("character/sprocket/{name}"), bytes)).to_vec())
}

fn textures() -> TextureSet {
    const SCREEN: Inks = Inks::Solid(&[0x102038, 0x70F8F0]);
    let mut set = TextureSet::default();
    for (name, eye_height) in [("face", 0.3), ("face_shut", 0.06)] {
        paint(&mut set, name, [32, 32], SCREEN, |x, y| {
            let point = centered(x, y, 32);
            let is_eye = ((point.x.abs() - 0.45) / 0.17).hypot((point.y + 0.25) / eye_height) < 1.0;
            let is_smile =
                point.x.abs() < 0.36 && (point.y - 0.62 + 1.6 * point.x * point.x).abs() < 0.07;
            (is_eye || is_smile).into()
        });
    }
    paint(&mut set, "meter", [32, 16], SCREEN, |x, y| {
        ((y as f32 - 7.5 - 5.0 * (x as f32 / 16.0 * TAU).sin()).abs() < 1.6).into()
    });
    set
}

fn build(model: &mut Modeller, textures: &TextureSet) -> Bones {
    let [paint, face, meter, lamp] =
        ["paint", "face", "meter", "lamp"].map(|name| model.material(name, textures));
    let hips = model.node("hips", 0, Vec3::Y * HIP_HEIGHT);
    let body = [(0.0, 0.55), (0.28, 0.58), (0.37, 0.8), (0.35, 1.12), (0.12, 1.2), (0.1, 1.3)];
    model.turned(paint.colored(SHELL).on(hips), Vec3::ZERO, 8, &body);
    model.block(paint.colored(TRIM).on(hips), Vec3::new(0.0, 0.95, 0.31), size(0.17, 0.11, 0.05));
    model.panel(
        meter.glowing().on(hips),
        Vec3::new(0.0, 0.95, 0.365),
        Vec3::X * 0.14,
        Vec3::Y * 0.08,
    );

    let head = model.node("head", hips, Vec3::Y * 1.25);
    model.block(paint.on(head), Vec3::Y * 1.55, size(0.42, 0.3, 0.3));
    model.block(paint.colored(TRIM).on(head), Vec3::Y * 1.55, size(0.5, 0.11, 0.11));
    model.panel(
        face.glowing().on(head),
        Vec3::new(0.0, 1.55, 0.305),
        Vec3::X * 0.34,
        Vec3::Y * 0.23,
    );
    model.turned(paint.colored(METAL).on(head), Vec3::Y * 1.85, 4, &[(0.03, 0.0), (0.02, 0.22)]);
    let bulb = [(0.0, -0.09), (0.09, -0.04), (0.09, 0.04), (0.0, 0.09)];
    model.turned(lamp.colored(0xFF4030).on(head), Vec3::Y * 2.12, 6, &bulb);
    let spark = model.node("spark", head, Vec3::Y * 2.12);
    for ray in 0..5 {
        let turn = Mat3::from_rotation_z((ray as f32 - 2.0) * 0.7);
        let brush = paint.colored(0xFFF060).glowing().on(spark);
        model.block(brush, Vec3::Y * 2.12 + turn.y_axis * 0.2, turn * size(0.015, 0.05, 0.015));
    }

    let sides = [("left", 1.0), ("right", -1.0)];
    let arms = sides.map(|(side, sign)| {
        let arm =
            limb(model, paint, [side, "arm", "forearm"], hips, Vec3::new(sign * 0.43, 1.08, 0.0));
        model.block(
            paint.colored(TRIM).on(hips),
            Vec3::new(sign * 0.4, 1.08, 0.0),
            size(0.1, 0.07, 0.09),
        );
        model.block(paint.on(arm[1]), Vec3::new(sign * 0.43, 0.53, 0.0), size(0.08, 0.08, 0.09));
        arm
    });
    let legs = sides.map(|(side, sign)| {
        let leg = limb(
            model,
            paint,
            [side, "thigh", "shin"],
            hips,
            Vec3::new(sign * 0.17, HIP_HEIGHT, 0.0),
        );
        model.block(
            paint.colored(TRIM).on(leg[1]),
            Vec3::new(sign * 0.17, 0.07, 0.06),
            size(0.11, 0.07, 0.18),
        );
        leg
    });
    Bones { hips, head, spark, arms, legs, count: legs[1][1] + 1 }
}

/// A tube that hangs from `top` and bends in the middle, where its two nodes share the corners.
fn limb(
    model: &mut Modeller,
    paint: Brush,
    [side, upper, lower]: [&str; 3],
    parent: u8,
    top: Vec3,
) -> Limb {
    const HALF: f32 = 0.25;
    let upper = model.node(&format!("{side}_{upper}"), parent, top);
    let lower = model.node(&format!("{side}_{lower}"), upper, top - Vec3::Y * HALF);
    let rings =
        [(0.055, -2.0 * HALF, [lower; 2]), (0.07, -HALF, [upper, lower]), (0.06, 0.0, [upper; 2])];
    model.lathe(paint.colored(METAL).on(upper), top, 6, &rings);
    [upper, lower]
}

/// A clip in which the hips bob by `lift` and only these other nodes move.
fn clip(bones: &Bones, lift: impl Fn(f32) -> f32, moving: Vec<JointTracks>) -> JointClip {
    let mut nodes: Vec<_> = (0..bones.count).map(still).collect();
    let height = sampled(FRAMES, |progress| fixed(HIP_HEIGHT + lift(progress * TAU)));
    let level = || Track::Constant(Fx32::ZERO);
    nodes[usize::from(bones.hips)].translation = Part::Animated([level(), height, level()]);
    for tracks in moving {
        let node = usize::from(tracks.node);
        nodes[node] = tracks;
    }
    JointClip { nodes, ..JointClip::default() }
}

fn walk(bones: &Bones) -> JointClip {
    let swing = |node, angle: &dyn Fn(f32) -> f32| {
        turning(node, FRAMES, |phase| Mat3::from_rotation_x(angle(phase)))
    };
    let mut moving =
        vec![turning(bones.head, FRAMES, |phase| Mat3::from_rotation_z(0.08 * phase.sin()))];
    for (side, lag) in [0.0, PI].into_iter().enumerate() {
        let ([thigh, shin], [arm, forearm]) = (bones.legs[side], bones.arms[side]);
        moving.extend([
            swing(thigh, &|phase| -0.65 * (phase + lag).sin() - 0.1),
            swing(shin, &|phase| 0.15 + 0.8 * (phase + lag).cos().max(0.0)),
            swing(arm, &|phase| 0.7 * (phase + lag).sin()),
            swing(forearm, &|phase| 0.3 * (phase + lag).sin() - 0.6),
        ]);
    }
    clip(bones, |phase| 0.03 * (2.0 * phase).cos() - 0.03, moving)
}

fn win(bones: &Bones) -> JointClip {
    let mut moving = Vec::new();
    for ([arm, forearm], sign) in bones.arms.into_iter().zip([1.0, -1.0]) {
        let wave = |base: f32| {
            move |phase: f32| Mat3::from_rotation_z(sign * (base + 0.3 * (2.0 * phase).sin()))
        };
        moving.extend([turning(arm, FRAMES, wave(1.9)), turning(forearm, FRAMES, wave(0.5))]);
    }
    clip(bones, |phase| 0.3 * phase.sin().abs(), moving)
}
