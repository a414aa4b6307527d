//! Particle previews of real archives, and baked effects as Blender draws them.

use std::fs;

use cartwheel_app::particles::{Archive, Options, Preview};
use cartwheel_core::Rgba;
use cartwheel_extract::{Entry, open_bytes};

use crate::gltf_tools::Scenes;
use crate::support::{Library, colors, nds_bytes};

const SIDE: usize = 96;

/// Converts `input` into a folder, and loads the archive at `source` from there.
fn archive(input: Entry, source: &str) -> Archive {
    let (library, folder) =
        (Library::of_entries(&[input], &Default::default()), tempfile::tempdir().unwrap());
    for path in &library.asset(source).outputs {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), library.file(path)).unwrap();
    }
    Archive::load(&folder.path().join(format!("{source}.json"))).unwrap()
}

fn options() -> Options {
    let mut options = Options::default();
    (options.size, options.background) = ([SIDE; 2], [0; 4]);
    options
}

/// How far two pictures are apart, as a part of their ink, over blocks of 4×4 pixels: Blender
/// smooths edges, and the console does not.
fn difference(a: &[Rgba], b: &[Rgba]) -> f32 {
    let blocks = |pixels: &[Rgba]| {
        let mut sums = vec![[0.0; 4]; SIDE * SIDE / 16];
        for (at, &[red, green, blue, alpha]) in pixels.iter().enumerate() {
            let block = &mut sums[at / SIDE / 4 * (SIDE / 4) + at % SIDE / 4];
            for (sum, level) in block.iter_mut().zip([red, green, blue, 255]) {
                *sum += f32::from(level) * f32::from(alpha);
            }
        }
        sums.concat()
    };
    let (a, b) = (blocks(a), blocks(b));
    a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum::<f32>() / a.iter().sum::<f32>()
}

fn assert_blender_agrees(archive: &Archive, resource: usize, [tick, other_tick]: [usize; 2]) {
    let options = options();
    let preview = Preview::new(archive, resource, &options).unwrap();
    let files = [("effect.glb".into(), preview.to_glb().unwrap())].into();
    let scenes = Scenes::of(&Library { manifest: Default::default(), files });
    assert_eq!(scenes.complaints(), [""; 0]);

    let rendered = colors(&scenes.rendered("effect.glb", tick, SIDE));
    let from =
        |tick| difference(&preview.picture(tick).unwrap().colors().collect::<Vec<_>>(), &rendered);
    let (same, other) = (from(tick), from(other_tick));
    assert!(
        same < 0.2 && other > 2.0 * same,
        "resource {resource}: {same} at its tick, {other} at another"
    );
}

#[test]
#[ignore = "needs the Khronos validator and Blender"]
fn baked_demo_effects_look_like_their_animations() {
    let cartridge = open_bytes("demo.nds", cartwheel_demo::cartridge().unwrap());
    let archive = archive(cartridge, "demo.nds/data/MainEffect.carc/RaceEffect.spa");
    for (resource, ticks) in [(0, [60, 15]), (1, [100, 40]), (2, [30, 12]), (8, [70, 30])] {
        assert_blender_agrees(&archive, resource, ticks);
    }
}

#[test]
#[ignore = "needs the corpus, the Khronos validator and Blender"]
fn the_real_effect_runs_its_length_and_bakes() {
    let archive =
        archive(open_bytes("a.spa", nds_bytes("Fexty12573_nitroefx/charge_up.spa")), "a.spa");
    let options = options();
    let preview = Preview::new(&archive, 0, &options).unwrap();
    // Three particles every third tick up to tick 57, each seen for 15; then one empty frame.
    assert_eq!((preview.ticks(), preview.most_quads()), (73, 15));
    assert_blender_agrees(&archive, 0, [30, 45]);
}
