//! Cut and mutated 3D files.

use cartwheel_extract::walk;
use cartwheel_library::Status;

use crate::courses::DEMO;
use crate::support::Library;

/// The demo's figure: a skinned model, its textures, and all five kinds of animation.
fn figure() -> Vec<(&'static str, Vec<u8>)> {
    let files = walk(&*DEMO).filter(|(source, _)| source.contains("sprocket/"));
    let files: Vec<_> =
        files.map(|(_, file)| (&*file.name, file.content.read().unwrap().into_owned())).collect();
    assert_eq!(files.len(), 8);
    files
}

#[test]
fn a_cut_file_fails_with_an_offset_and_writes_nothing() {
    for (name, bytes) in figure() {
        for length in (16..bytes.len()).step_by(bytes.len() / 20).chain([bytes.len() - 1]) {
            let library = Library::of(&[(name, bytes[..length].to_vec())]);
            let asset = library.asset(name);
            assert_eq!(
                (asset.status, library.files.len()),
                (Status::Failed, 1),
                "{name} at {length}"
            );
            assert!(asset.error.as_ref().unwrap().contains("at offset 0x"), "{asset:?}");
        }
    }
}

#[test]
fn a_mutated_file_never_fails_its_neighbours() {
    let clean = figure();
    let mut random = fastrand::Rng::with_seed(1);
    let mut below = |limit| random.usize(..limit);
    let mut failures = 0;
    for round in 0..160 {
        let mut files = clean.clone();
        let (name, bytes) = &mut files[round % clean.len()];
        for _ in 0..3 {
            // The tables and counts are at the front.
            let at = below(bytes.len().min(1500));
            bytes[at] = [0, 0xFF, below(256) as u8][below(3)];
        }
        let name = *name;
        for asset in Library::of(&files).manifest.with_status(Status::Failed) {
            assert_eq!(asset.source, name, "round {round}: {asset:?}");
            failures += 1;
        }
    }
    assert!(failures > 10, "the mutations did too little harm to test anything");
}
