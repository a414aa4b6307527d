//! The stores, and extraction into them.

use std::fs;
use std::path::Path;

use cartwheel_extract::{
    Depth, FolderStore, Foreign, Leftovers, MemoryStore, Store, Stored, ZipStore, extract,
    open_bytes,
};

use crate::samples::*;

fn extracted(bytes: Vec<u8>, depth: Depth) -> (Vec<String>, usize) {
    let store = MemoryStore::default();
    let extraction = extract(&[open_bytes("z", bytes)], depth, &store, &|_, _| {});
    (store.into_files().into_keys().collect(), extraction.failures.len())
}

#[test]
fn extraction_opens_everything_or_only_the_first_level() {
    let bytes = zip(&[
        ("../up", b"1"),
        ("A", b"2"),
        ("a", b"3"),
        ("bad.carc", b"junk"),
        ("p.nclr.lz", &lz(PALETTE)),
        ("pack", &[b"...", PALETTE].concat()),
        ("x.carc", &lz(&archive())),
    ]);
    let full = "z/._/up z/A z/a~2 z/p.nclr z/pack z/pack.files/0x00000003.nclr z/x.carc/a.nclr z/x.carc/sub/b.bin";
    let shallow = "z/._/up z/A z/a~2 z/bad.carc z/p.nclr.lz z/pack z/x.carc";
    for (depth, paths, failures) in [(Depth::Full, full, 1), (Depth::Shallow, shallow, 0)] {
        let (written, failed) = extracted(bytes.clone(), depth);
        assert_eq!((written.join(" ").as_str(), failed), (paths, failures));
    }
}

fn run(root: &Path, job: &str, foreign: Foreign, files: &[(&str, &str)]) -> Vec<Stored> {
    let store = FolderStore::create(root, job, foreign).unwrap();
    let stored =
        files.iter().map(|(path, text)| store.put(path, text.as_bytes()).unwrap()).collect();
    store.finish(Leftovers::Remove).unwrap();
    stored
}

#[test]
fn a_second_run_refreshes_only_what_is_its_own() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    let texts =
        || ["own", "edited", "foreign"].map(|name| fs::read_to_string(root.join(name)).unwrap());
    run(root, "", Foreign::Keep, &[("own", "1"), ("edited", "1")]);
    for (name, text) in [("edited", "mine"), ("foreign", "mine"), ("same", "2")] {
        fs::write(root.join(name), text).unwrap();
    }
    let files = [("own", "2"), ("edited", "2"), ("foreign", "2"), ("same", "2")];
    let stored = run(root, "", Foreign::Keep, &files);
    assert_eq!(stored, [Stored::Written, Stored::Kept, Stored::Kept, Stored::Written]);
    assert_eq!(texts(), ["2", "mine", "mine"]);
    run(root, "", Foreign::Replace, &files);
    assert_eq!(texts(), ["2", "2", "2"]);
}

#[test]
fn a_run_that_never_finished_still_owns_its_files() {
    let scratch = tempfile::tempdir().unwrap();
    let store = FolderStore::create(scratch.path(), "", Foreign::Keep).unwrap();
    store.put("d/a", b"1").unwrap();
    assert!(FolderStore::create(scratch.path(), "", Foreign::Keep).is_err());
    drop(store);
    assert_eq!(run(scratch.path(), "", Foreign::Keep, &[("d/a", "2")]), [Stored::Written]);
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 2);
}

#[test]
fn only_the_same_jobs_unedited_leftovers_are_removed() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    run(root, "one", Foreign::Keep, &[("d/stale", "1"), ("edited", "1")]);
    run(root, "two", Foreign::Keep, &[("other", "1")]);
    assert!(root.join("d/stale").exists());
    fs::write(root.join("edited"), "mine").unwrap();
    run(root, "one", Foreign::Keep, &[]);
    assert_eq!(["d", "edited", "other"].map(|name| root.join(name).exists()), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let (scratch, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(outside.path(), scratch.path().join("d")).unwrap();
    std::os::unix::fs::symlink(outside.path().join("f"), scratch.path().join("f")).unwrap();
    let store = FolderStore::create(scratch.path(), "", Foreign::Replace).unwrap();
    assert!(store.put("d/a", b"1").is_err() && store.put("../a", b"1").is_err());
    assert_eq!(store.put("f", b"1").unwrap(), Stored::Written);
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
}

#[test]
fn a_zip_is_the_same_in_any_order_and_replaces_only_its_own() {
    let scratch = tempfile::tempdir().unwrap();
    let (path, large) = (scratch.path().join("out.zip"), vec![1; 2 << 20]);
    let write = |files: [(&str, &[u8]); 2]| {
        let store = ZipStore::create(&path, Foreign::Keep).unwrap();
        files.iter().for_each(|(name, bytes)| drop(store.put(name, bytes)));
        store.finish().unwrap();
        fs::read(&path).unwrap()
    };
    let bytes = write([("a", PALETTE), ("b", &large)]);
    assert_eq!(bytes, write([("b", &large), ("a", PALETTE)]));
    assert_eq!(listing("z", &bytes), ["z zip", "z/a nclr", "z/b unknown"]);
    fs::write(&path, zip(&[("a", PALETTE)])).unwrap();
    assert!(ZipStore::create(&path, Foreign::Keep).is_err());
    assert!(ZipStore::create(&path, Foreign::Replace).is_ok());
}
