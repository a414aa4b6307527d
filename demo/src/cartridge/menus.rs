//! The font, the messages, the banner and a sound.

use std::f32::consts::TAU;

use cartwheel_core::{Result, Sound};
use cartwheel_nitro::banner::{Banner, Icon};
use cartwheel_nitro::bmg::{Bmg, Message};
use cartwheel_nitro::font::{Encoding, Font, Glyph, Metrics, Widths};
use cartwheel_nitro::sound::Wave;

use super::painting::{centered, grid, rgb};
use crate::lettering::{GLYPHS, HEIGHT, WIDTH, has_ink};

/// Small letters share the capitals' glyphs.
pub(super) fn font() -> Font {
    let glyph = |&(letter, _): &(char, _)| Glyph {
        widths: Widths { left: 0, width: WIDTH as u8, advance: WIDTH as i8 + 1 },
        shades: grid([WIDTH as u16, HEIGHT as u16], |x, y| {
            has_ink(&letter.to_string(), x, y).into()
        }),
    };
    let codes = (0..).zip(GLYPHS).flat_map(|(glyph, (letter, _))| {
        [letter, letter.to_ascii_lowercase()].map(|letter| (letter as u16, glyph))
    });
    let metrics = Metrics {
        encoding: Encoding::Utf16,
        cell_size: [WIDTH as u8, HEIGHT as u8],
        bits_per_pixel: 1,
        line_height: HEIGHT as i8 + 2,
        baseline: HEIGHT as i8,
        fallback_glyph: 0,
        is_vertical: false,
        quarter_turns: 0,
    };
    Font { metrics, glyphs: GLYPHS.iter().map(glyph).collect(), codes: codes.collect() }
}

pub(super) fn messages() -> Bmg {
    let texts = [
        "Pinwheel Bay",
        "Sprocket",
        "Ready?",
        "Go!",
        "Final lap!",
        "Wrong way.\nTurn around!",
        "Finish!",
    ];
    Bmg { messages: texts.map(Message::from).to_vec(), ..Bmg::default() }
}

/// Its icon is a spoked wheel.
pub(super) fn banner() -> Banner {
    let indices = grid([32; 2], |x, y| {
        let point = centered(x, y, 32);
        let (radius, off_spoke) = (point.length(), (4.0 * point.to_angle()).sin().abs());
        match radius {
            ..0.22 => 3,
            ..0.7 if off_spoke * radius < 0.28 => 2,
            0.7..0.84 => 2,
            0.84..1.0 => 1,
            _ => 0,
        }
    });
    let mut palette = [rgb(0); 16];
    palette[1..4].copy_from_slice(&[0x283048, 0xFF9828, 0xE83830].map(rgb));
    let titles = vec!["Cartwheel\nPinwheel Bay".to_owned(); 6];
    Banner { icon: Icon { indices, palette }, titles, animation: Vec::new(), plays_once: false }
}

/// Three rising bell notes, as a SWAV file.
pub(super) fn chime() -> Result<Vec<u8>> {
    const RATE: u32 = 16_000;
    let sample = |index: u32| {
        let notes = [(0.0, 523.25), (0.12, 659.26), (0.24, 783.99)].map(|(start, pitch)| {
            let time = (index as f32 / RATE as f32 - start).max(0.0);
            (time * pitch * TAU).sin() * (-7.0 * time).exp()
        });
        (notes.iter().sum::<f32>() * 12_000.0) as i16
    };
    Wave::write(&Sound {
        rate: RATE,
        channels: 1,
        samples: (0..RATE).map(sample).collect(),
        repeat: None,
    })
}
