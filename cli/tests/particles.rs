//! `cartwheel particles`, run in a scratch folder.

mod support;

use std::fs::{self, File};
use std::io::BufReader;

use cartwheel_core::Picture;
use serde_json::{Value, json};
use support::Scratch;

/// One point emitter whose particles live for four ticks.
const FIRST: &[u8] = include_bytes!("../../viewer/particles/tests/vectors/00_first/effect.spa");
const BACKGROUND: [u8; 4] = [0x28, 0x2E, 0x3C, 255];

/// A picture's size, each frame's delay, and each frame's pixels.
type Frames = ([u32; 2], Vec<(u16, u16)>, Vec<Vec<[u8; 4]>>);

impl Scratch {
    /// A folder that holds `a.spa`, and the library `lib` made from it.
    fn new() -> Self {
        let scratch = Self::holding("a.spa", FIRST);
        scratch.run("convert a.spa -o lib", 0);
        scratch
    }

    /// Runs a command that must end with `status`, and returns all that it printed.
    fn printed(&self, arguments: &str, status: i32) -> String {
        let (out, errors) = self.run(arguments, status);
        out + &errors
    }

    /// Changes the library's only resource.
    fn edit(&self, change: impl FnOnce(&mut Value)) {
        let mut document: Value = serde_json::from_slice(&self.read("lib/a.spa.json")).unwrap();
        change(&mut document["resources"][0]);
        fs::write(self.path("lib/a.spa.json"), format!("{document:#}")).unwrap();
    }

    fn frames(&self, path: &str) -> Frames {
        let mut reader = png::Decoder::new(BufReader::new(File::open(self.path(path)).unwrap()))
            .read_info()
            .unwrap();
        let (width, height) = reader.info().size();
        let count = reader.info().animation_control.map_or(1, |control| control.num_frames);
        let frames = (0..count).map(|_| {
            let mut pixels = vec![[0; 4]; (width * height) as usize];
            reader.next_frame(pixels.as_flattened_mut()).unwrap();
            (
                reader
                    .info()
                    .frame_control
                    .map_or((0, 0), |control| (control.delay_num, control.delay_den)),
                pixels,
            )
        });
        let (delays, frames) = frames.unzip();
        ([width, height], delays, frames)
    }
}

#[test]
fn every_kind_of_input_gives_the_same_animation() {
    let scratch = Scratch::new();
    scratch.run("convert a.spa -o lib.zip", 0);
    let inputs = ["a.spa", "lib", "lib/manifest.json", "lib/a.spa.json", "lib.zip"];
    for (index, input) in inputs.into_iter().enumerate() {
        scratch.run(
            &format!(
                "particles {input} -o out/{index}.png --size 40x30 --ticks 5 -j {}",
                index + 1
            ),
            0,
        );
        assert!(scratch.read(&format!("out/{index}.png")) == scratch.read("out/0.png"), "{input}");
    }
    let (size, delays, frames) = scratch.frames("out/0.png");
    assert_eq!((size, delays), ([40, 30], vec![(1, 60); 5]));
    assert!(frames[0] != frames[1]);
    scratch.run("particles a.spa -o other.png --size 40x30 --ticks 5 --seed 1", 0);
    assert!(scratch.read("other.png") != scratch.read("out/0.png"));
}

#[test]
fn the_length_and_the_camera_fit_the_effect() {
    let scratch = Scratch::new();
    scratch.edit(|resource| (resource["emitter_life"], resource["delay"]) = (json!(6), json!(2)));
    fs::write(scratch.path("lib/a.spa/texture_000.png"), cartwheel_export::png::encode(&white()))
        .unwrap();
    for options in ["--view side", "--view=-30,60 --move 2,0,-1", "--circle 9 --view top"] {
        scratch.run(&format!("particles lib -o a.png --size 100 {options}"), 0);
        let (_, _, frames) = scratch.frames("a.png");
        // Two ticks of delay, births on six, the last seen for four, and one empty frame.
        assert_eq!(frames.len(), 2 + 5 + 4 + 1);
        let inked =
            frames.iter().flat_map(|frame| (0..100 * 100).filter(|&at| frame[at] != BACKGROUND));
        let margin = inked
            .map(|at| [at % 100, at / 100].map(|v| v.min(99 - v)).into_iter().min().unwrap())
            .min();
        assert!((2..=5).contains(&margin.unwrap()), "{options}: {margin:?}");
    }
}

fn white() -> Picture {
    Picture::direct(1, 1, vec![[255; 4]]).unwrap()
}

#[test]
fn edits_to_the_json_and_the_png_show() {
    let scratch = Scratch::new();
    let colors = || {
        scratch.run("particles lib -o a.png --size 64 --ticks 1 --background transparent", 0);
        let frame = scratch.frames("a.png").2.remove(0);
        [frame[0], frame[32 * 64 + 32]]
    };
    fs::write(scratch.path("lib/a.spa/texture_000.png"), cartwheel_export::png::encode(&white()))
        .unwrap();
    // The default tint turns 31 into 30.
    assert_eq!(colors(), [[0; 4], [247, 247, 247, 255]]);
    scratch.edit(|resource| resource["color"] = json!([31, 0, 0]));
    assert_eq!(colors()[1], [247, 0, 0, 255]);

    scratch.edit(|resource| resource["drag"] = json!(300));
    let printed = scratch.printed("particles lib -o b.png", 1);
    assert!(
        printed.contains("a.spa.json: resources[0].drag") && printed.contains("line"),
        "{printed}"
    );
}

#[test]
fn a_gif_keeps_time_at_any_tick_rate() {
    let scratch = Scratch::new();
    for (rate, expected) in [(60, vec![3, 4, 3]), (25, vec![4; 6])] {
        scratch.run(&format!("particles a.spa -o a.GIF --size 20 --ticks 6 --tick-rate {rate}"), 0);
        let decoder = gif::Decoder::new(File::open(scratch.path("a.GIF")).unwrap()).unwrap();
        assert_eq!(
            decoder.into_iter().map(|frame| frame.unwrap().delay).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_sprite_sheet_holds_the_animations_frames_where_its_json_says() {
    let scratch = Scratch::new();
    scratch.run("particles a.spa -o a.png --sprite-sheet s.png --size 24x16 --ticks 5 --background transparent", 0);
    let (frames, ([width, height], _, sheet)) =
        (scratch.frames("a.png").2, scratch.frames("s.png"));
    let document: Value = serde_json::from_slice(&scratch.read("s.json")).unwrap();
    assert_eq!(([width, height], &document["image"]), ([72, 32], &json!("s.png")));
    for (index, frame) in frames.iter().enumerate() {
        let [x, y] =
            ["x", "y"].map(|key| document["frames"][index][key].as_u64().unwrap() as usize);
        let cell: Vec<_> =
            (y..y + 16).flat_map(|y| &sheet[0][y * 72 + x..][..24]).copied().collect();
        assert!(cell == *frame, "frame {index}");
    }
}

#[test]
fn a_sprite_sheets_json_replaces_only_another_sprite_sheets() {
    let scratch = Scratch::new();
    let archive = scratch.read("lib/a.spa.json");
    for input in ["lib", "lib/a.spa.json"] {
        let printed =
            scratch.printed(&format!("particles {input} --sprite-sheet lib/a.spa.png"), 1);
        assert!(printed.contains("a.spa.json is there already"), "{printed}");
        scratch.run(&format!("particles {input} --sprite-sheet s.png --size 8"), 0);
    }
    assert!(scratch.read("lib/a.spa.json") == archive && !scratch.path("lib/a.spa.png").exists());
}

/// A library whose resource has these fields, and shows plain white squares.
fn squares(fields: &Value) -> Scratch {
    let scratch = Scratch::new();
    scratch.edit(|resource| {
        resource.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    });
    fs::write(scratch.path("lib/a.spa/texture_000.png"), cartwheel_export::png::encode(&white()))
        .unwrap();
    scratch
}

fn inked(pixels: &[[u8; 4]]) -> usize {
    pixels.iter().filter(|&&pixel| pixel != BACKGROUND).count()
}

#[test]
fn a_slow_endless_emitter_runs_until_it_has_given_birth_twice() {
    let scratch = squares(&json!({ "emitter_life": 0, "rate": 0.25, "interval": 80 }));
    let printed = scratch.printed("particles lib -o a.png --size 4", 0);
    // Births on ticks 240 and 560, the last seen for four, and one empty frame.
    assert!(printed.contains("565 ticks, with up to 1 particle."), "{printed}");
}

#[test]
fn particles_that_speed_up_without_bound_do_not_shrink_the_effect_to_nothing() {
    let scratch = squares(&json!({ "emitter_life": 1, "drag": 248, "particle_life": 60 }));
    scratch.run("particles lib -o a.png --size 100", 0);
    let frames = scratch.frames("a.png").2;
    assert!(inked(&frames[0]) >= 9, "{} pixels", inked(&frames[0]));
}

#[test]
fn a_contact_sheet_shows_a_burst_once_it_has_opened() {
    let shrinking = json!({ "start": 1.0, "middle": 1.0, "end": 0.5 });
    let scratch = squares(&json!({
        "emitter_life": 1, "rate": 12, "particle_life": 60, "scale_curve": shrinking,
    }));
    scratch.run("particles lib --contact-sheet a.png --size 60", 0);
    // Unopened, the squares lie on each other and fill the picture.
    let covered = inked(&scratch.frames("a.png").2[0][..60 * 60]);
    assert!((100..1200).contains(&covered), "{covered} pixels");
}

#[test]
fn an_effect_of_no_size_and_an_empty_archive_say_so() {
    let scratch = squares(&json!({ "size": 0 }));
    assert!(scratch.printed("particles lib -o a.png --size 4", 0).contains("it draws nothing"));
    let header = [&FIRST[..8], &[0; 16], &[32, 0, 0, 0], &[0; 4]].concat();
    fs::write(scratch.path("empty.spa"), header).unwrap();
    assert!(scratch.printed("particles empty.spa --list", 0).contains("0 resources, 0 textures"));
    assert!(
        scratch.printed("particles empty.spa --contact-sheet e.png", 0).contains("0 resources")
    );
    assert!(scratch.printed("particles empty.spa -o e.gif", 1).contains("the archive is empty"));
}

#[test]
fn the_demo_is_listed_and_drawn_without_an_input() {
    let scratch = Scratch::new();
    let list = scratch.printed("particles --list --contact-sheet all.png --size 30 --ticks 20", 0);
    assert!(list.contains("   2  sphere shell, billboard; one burst of 56; life 84"), "{list}");
    assert!(list.contains("Drew 17 resources") && list.contains("Using the cache"), "{list}");
    let ([width, _], _, sheet) = scratch.frames("all.png");
    for cell in 0..17 {
        let rows = |from: usize, count| {
            (from..from + count).map(move |y| (cell / 5 * 58 + y) * width as usize + cell % 5 * 32)
        };
        let is_inked =
            |row: usize| sheet[0][row..][..30].iter().any(|&pixel| pixel != sheet[0][row]);
        assert!(rows(0, 30).any(is_inked) && rows(30, 26).any(is_inked), "cell {cell}");
    }
}

#[test]
fn what_cannot_be_shown_is_explained() {
    let scratch = Scratch::new();
    scratch.edit(|resource| resource["texture"] = json!(9));
    assert!(
        scratch.printed("particles lib", 0).contains("0  has no defined result: it uses texture 9")
    );
    assert!(
        scratch.printed("particles lib -o a.png", 1).contains("resource 0 has no defined result")
    );
    scratch.run("particles lib --contact-sheet all.png", 0);

    fs::create_dir(scratch.path("many")).unwrap();
    for (name, bytes) in [("x.spa", FIRST), ("y.spa", FIRST), ("cut.spa", &FIRST[..99])] {
        fs::write(scratch.path("many").join(name), bytes).unwrap();
    }
    scratch.run("particles many --asset Y.SPA -o y.glb", 0);
    let mistakes = [
        ("many --list", 1, "failed: cut.spa: malformed at offset"),
        ("many -o a.png", 2, "choose one with --asset: cut.spa, x.spa, y.spa"),
        ("a.spa --resource 1 -o a.png", 2, "there is no resource 1"),
        ("a.spa -o a.jpg", 2, "must end in .png, .gif or .glb"),
        ("y.glb", 2, "holds no particle archive"),
        ("a.spa -o a.png --ticks 100000 --size 4096", 1, "over a limit"),
    ];
    for (arguments, status, message) in mistakes {
        let printed = scratch.printed(&format!("particles {arguments}"), status);
        assert!(printed.contains(message), "{printed}");
    }
    assert!(!scratch.path("a.png").exists());
}

#[test]
fn runs_at_the_same_time_share_a_cache() {
    let scratch = &Scratch::new();
    std::thread::scope(|scope| {
        for index in 0..6 {
            scope.spawn(move || {
                scratch.printed(&format!("particles a.spa -o {index}.png --size 8"), 0)
            });
        }
    });
    assert!((1..6).all(|index| scratch.read(&format!("{index}.png")) == scratch.read("0.png")));
}
