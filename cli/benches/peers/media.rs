//! Pictures and sound that compress about as badly as filmed and recorded ones.

use std::f32::consts::TAU;

use anyhow::Result;
use cartwheel_core::{Picture, Sound};
use cartwheel_psx::stream;
use rayon::prelude::*;

const RATE: u32 = 37_800;
const SIZE: [usize; 2] = [320, 240];
const FRAMES_A_SECOND: usize = 15;

/// From 0 to 1, with no pattern.
fn noise(x: i32, y: i32) -> f32 {
    fastrand::Rng::with_seed(u64::from(x as u32) << 32 | u64::from(y as u32)).f32()
}

fn smooth_noise(x: f32, y: f32) -> f32 {
    let blend = |a: f32, b: f32, part: f32| a + (b - a) * part * part * (3.0 - 2.0 * part);
    let row = |y| blend(noise(x as i32, y), noise(x as i32 + 1, y), x.fract());
    blend(row(y as i32), row(y as i32 + 1), y.fract())
}

/// A flight over islands, in which every pixel changes in every frame.
fn frame(number: usize) -> cartwheel_core::Result<Picture> {
    let [width, height] = SIZE;
    let color = |at: usize| {
        let x = (at % width) as f32 + 2.3 * number as f32;
        let y = (at / width) as f32 + 0.7 * number as f32;
        let layers = [(90.0, 0.55), (30.0, 0.25), (9.0, 0.13), (3.0, 0.07)];
        let ground: f32 =
            layers.iter().map(|(size, weight)| weight * smooth_noise(x / size, y / size)).sum();
        let tint = if ground < 0.48 { [70.0, 190.0, 400.0] } else { [250.0, 300.0, 120.0] };
        let [red, green, blue] = tint.map(|level| (level * ground) as u8);
        [red, green, blue, u8::MAX]
    };
    Picture::direct(width, height, (0..width * height).map(color).collect())
}

/// Struck notes over a hiss, in stereo.
pub(crate) fn sound(seconds: f32) -> Sound {
    let sample = |at: u32| {
        let (frame, side) = (at / 2, (at % 2) as i32);
        let (beat, time) = ((frame / (RATE / 4)) as i32, (frame % (RATE / 4)) as f32 / RATE as f32);
        let pitch = 220.0 * (2.0 * noise(beat, side)).exp2();
        let note = (TAU * pitch * time).sin() + 0.3 * (3.0 * TAU * pitch * time).sin();
        (12_000.0 * note * (-8.0 * time).exp() + 600.0 * noise(at as i32, 2)) as i16
    };
    let samples = (0..2 * (seconds * RATE as f32) as u32).into_par_iter().map(sample).collect();
    Sound { rate: RATE, channels: 2, samples, repeat: None }
}

/// An STR file that fills a drive at double speed.
pub(crate) fn movie(seconds: usize) -> Result<Vec<u8>> {
    let frames: Vec<_> =
        (0..seconds * FRAMES_A_SECOND).into_par_iter().map(frame).collect::<Result<_, _>>()?;
    let period = stream::DOUBLE_SPEED as usize / FRAMES_A_SECOND;
    Ok(stream::to_raw(&stream::encode_movie(&frames, period, Some(&sound(seconds as f32)))?))
}

/// An XA file of one track.
pub(crate) fn music(seconds: usize) -> Result<Vec<u8>> {
    Ok(stream::to_raw(&stream::encode_sound(&sound(seconds as f32), 1)?))
}
