//! Screenshots against the pictures in `reference`. `CARTWHEEL_UPDATE_PICTURES=1` writes those anew.

use std::path::Path;

use cartwheel_app::screen::Screen;
use cartwheel_core::Picture;
use cartwheel_render::Texture;

use crate::desk::{DEMO, Desk};
use crate::support::Scratch;

/// Processors round a little differently, which moves an edge here and there.
const SAME_LEVEL: u8 = 8;
const MOST_DIFFERING: f64 = 0.002;

pub(crate) fn read(file: &[u8]) -> Picture {
    Texture::from_png(file).unwrap().to_picture()
}

pub(crate) fn screenshot(scratch: &Scratch, flags: &str) -> Vec<u8> {
    let output = scratch
        .command(&format!("view --screenshot shot.png {flags}"))
        .arg(DEMO.join("library"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    scratch.read("shot.png")
}

pub(crate) fn are_alike(a: &Picture, b: &Picture) -> bool {
    let differs = |(a, b): &([u8; 4], [u8; 4])| (0..4).any(|at| a[at].abs_diff(b[at]) > SAME_LEVEL);
    let differing = a.colors().zip(b.colors()).filter(differs).count();
    (a.width(), a.height()) == (b.width(), b.height())
        && differing as f64 <= a.colors().len() as f64 * MOST_DIFFERING
}

#[test]
fn screenshots_match_their_references() {
    let scratch = Scratch::holding("notes.txt", b"");
    let cases = [
        ("model", "--asset P_SP.nsbmd --time 0.25 --size 240x180"),
        (
            "overlays",
            "--asset demo.carc --overlay collision,checkpoints,cpu --time 0 --size 320x180",
        ),
        ("level", "--asset LEVEL01.BIN --overlay posts --size 320x180"),
        ("card", "--asset HINT01.TXT --time 1.1 --size 334x250"),
        // Any taller, and it shows the scratch folder's random name.
        ("panels", "--asset RaceEffect.spa --time 1 --panels --size 800x420"),
    ];
    let mut pictures = Vec::new();
    for (name, flags) in cases {
        let (shot, path) =
            (screenshot(&scratch, flags), format!("tests/viewer/reference/{name}.png"));
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        if std::env::var_os("CARTWHEEL_UPDATE_PICTURES").is_some() {
            cartwheel_library::write_whole(&path, &shot).unwrap();
        }
        pictures.push(read(&std::fs::read(&path).unwrap()));
        assert!(
            are_alike(&read(&shot), &pictures[pictures.len() - 1]),
            "`view {flags}` is not {}",
            path.display()
        );
    }
    let later = screenshot(&scratch, &cases[0].1.replace("0.25", "0.35"));
    assert!(!are_alike(&read(&later), &pictures[0]), "the comparison would pass anything");
}

#[test]
fn a_dense_display_has_the_same_layout_in_finer_pixels() {
    let mut desk = Desk::demo("P_SP.nsbmd");
    let mut picture =
        |size, density| Screen::new(size, density).unwrap().picture(desk.ui.state_mut());
    let (plain, dense) = (picture([800, 450], 1.0), picture([1600, 900], 2.0));
    let is_near = |&(x, y): &(usize, usize)| {
        (0..3).all(|at| plain.pixel(x, y)[at].abs_diff(dense.pixel(2 * x, 2 * y)[at]) < 40)
    };
    let places = || (0..800).flat_map(|x| (0..450).map(move |y| (x, y)));
    assert!(places().filter(is_near).count() > 800 * 450 * 9 / 10);
    assert!(
        places()
            .filter(|&(x, y)| dense.pixel(2 * x, 2 * y) != dense.pixel(2 * x + 1, 2 * y))
            .count()
            > 5000
    );
}
