//! Which oddities fail a file of the game, and which do not.

use cartwheel_extract::{Depth, MemoryStore, extract, open_bytes};
use cartwheel_library::Status;

use super::{LEVEL, convert, house};
use crate::support::Library;

#[test]
fn a_cut_file_of_an_extracted_disc_fails_and_the_level_survives() {
    let (store, image) = (MemoryStore::default(), house::image(house::files().unwrap()).unwrap());
    extract(&[open_bytes("", image)], Depth::Full, &store, &|_, _| {});
    let mut files = store.into_files();
    let cut = [
        "DB00/TEMPLATE.BIN",
        "DB01/DB01LP.BIN",
        "DB01/DB01MOD.BIN",
        "DB01/DB01HIE.BIN",
        "DB01/DB01A.RAW",
        "DB01/DB01ROT.BIN",
        "DB01/LEVEL01.COL",
        "DB01/TEXPOS.DAT",
    ]
    .map(|name| format!("DATA/{name}"));
    for path in &cut {
        let bytes = files.get_mut(path).unwrap();
        bytes.truncate(bytes.len() - 8);
    }
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let inputs = cartwheel_extract::open(&[folder.path().to_owned()], &Default::default()).unwrap();
    let store = MemoryStore::default();
    let done = cartwheel_convert::convert(&inputs, &Default::default(), &store, &|_, _| {});
    let library = Library { manifest: done.unwrap().manifest, files: store.into_files() };
    for path in &cut {
        let error = library.asset(path).error.clone().unwrap_or_default();
        assert!(error.starts_with("malformed at offset"), "{path}: {error}");
    }
    assert_eq!(library.manifest.with_status(Status::Failed).count(), cut.len());
    assert_eq!(library.asset(LEVEL).status, Status::Converted);
    assert!(library.files.contains_key("DATA/DB01/DB01MOD.BIN/model_0006.glb"));
}

#[test]
fn what_play_does_not_need_cannot_fail_a_whole_disc() {
    let mut files = house::files().unwrap();
    files.insert("DB00/LOGO.CMD".into(), vec![9; 99]);
    files.insert("SOUND/SEPS/SPARE.OLD".into(), b"pQES\0\0\0\0\x01\xe0".to_vec());
    files.get_mut("DB19/DB19LP.BIN").unwrap().truncate(200);
    files.remove("DB01/DB01ROT.BIN");
    let library = convert(files);
    assert_eq!(library.manifest.with_status(Status::Failed).count(), 0);
    let status = |name| library.asset(&format!("DATA/{name}")).status;
    let unread = ["DB00/LOGO.CMD", "SOUND/SEPS/SPARE.OLD", "DB01/DB01FRM.BIN"];
    assert_eq!(unread.map(status), [Status::Unknown; 3]);
    assert_eq!(status("DB19/DB19LP.BIN"), Status::Converted);
    assert!(library.warns("DATA/DB19/DB19LP.BIN", "play does not need it"));
}
