//! The title picture, the movie, and the frames of a face.

use std::f32::consts::TAU;

use cartwheel_core::{Picture, Result};
use cartwheel_psx::bs::{self, Version};
use cartwheel_psx::stream;
use cartwheel_psx::tim::Tim;
use glam::{Vec2, vec2};

use super::art::rgba;
use super::{Master, face, sound};
use crate::lettering::has_ink;
use crate::pattern::grid;

pub(super) const MOVIE: &str = "OPEN/WHEEL.STR";
pub(super) const STILL: &str = "MENU/TIMS/TITLE.BS";
pub(super) const MOUTHS: &str = "MENU/TIMS/MOUTHS.TIM";
pub(super) const EYES: &str = "MENU/TIMS/EYES.TIM";
pub(super) const MOVIE_FRAMES: u32 = 15;
/// The sectors of a frame, which give fifteen a second.
const MOVIE_PERIOD: usize = 10;

/// A wheel that rolls under the title, and is in the middle at a `progress` of 1.
fn title(size: [u16; 2], progress: f32) -> Result<Picture> {
    const RADIUS: f32 = 0.62;
    const SPOKES: [u32; 4] = [0xF05848, 0xFFD048, 0x50B058, 0x4890E0];
    let hub = vec2(2.0 * progress * (2.0 - progress), 1.85);
    let scale = vec2(4.0, 3.0) / Vec2::from(size.map(f32::from));
    let color = |x: i32, y: i32| {
        let (across, down) = (x as f32 * scale.x, y as f32 * scale.y);
        let (right, below) = (across - hub.x, down - hub.y);
        let is_title = |shift: f32| {
            let [x, y] =
                [across - 0.41, down - 0.42].map(|it| ((it - shift) / 0.06).floor() as i32);
            (0..7).contains(&y) && has_ink("CARTWHEEL", x, y)
        };
        rgba(match right.hypot(below) / RADIUS {
            ..0.18 | 0.84..1.0 => 0x885834,
            ..0.84 => {
                let turn = ((below.atan2(right) - hub.x / RADIUS) / TAU * 8.0).rem_euclid(8.0);
                if turn.fract() < 0.15 { 0xFFFAF0 } else { SPOKES[turn as usize % 4] }
            }
            _ if is_title(0.0) => 0xFFFAF0,
            _ if is_title(0.03) => 0x203870,
            _ if down > hub.y + RADIUS => 0x68B048,
            _ => 0x3878D0 + 0x030201 * (down * 16.0) as u32,
        })
    };
    Picture::direct(size[0].into(), size[1].into(), grid(size, color))
}

pub(super) fn add_movie(master: &mut Master) -> Result<()> {
    let frame = |number| title([128, 96], number as f32 / MOVIE_FRAMES as f32);
    let frames = (1..=MOVIE_FRAMES).map(frame).collect::<Result<Vec<_>>>()?;
    let movie = stream::encode_movie(&frames, MOVIE_PERIOD, Some(&sound::jingle(1.0)))?;
    master.stream(MOVIE, stream::to_raw(&movie))
}

pub(super) fn add(master: &mut Master) -> Result<()> {
    master.file(STILL, bs::encode(&title([512, 240], 1.0)?, Version::Three, 2)?)?;
    add_movie(master)?;

    let [mouths, eyes] = face::banks();
    for (path, picture) in
        [(MOUTHS, mouths), (EYES, eyes), ("MENU/TIMS/BADGE.TIM", title([128, 96], 1.0))]
    {
        master.file(path, Tim::from_picture(&picture?)?.write()?)?;
    }
    Ok(())
}
