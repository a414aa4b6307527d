//! The viewer, taken through every item of a library.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use cartwheel_app::catalog::{Catalog, Kind};
use cartwheel_app::library;
use cartwheel_app::screen::Screen;
use cartwheel_app::viewer::{Options, Viewer};
use egui::{Event, Key, Modifiers, RawInput};

use crate::support::{Library, NoConverter, shared};

fn press(key: Key) -> RawInput {
    let event = |pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    RawInput { events: vec![event(true), event(false)], ..RawInput::default() }
}

/// Goes down the tree with the arrow key. Gives the kinds met, and the items that drew nothing.
fn tour(root: &Path) -> (BTreeSet<Kind>, Vec<String>) {
    let catalog = Catalog::new(&library::Library::open(root).unwrap().manifest);
    let mut options = Options::default();
    (options.input, options.asset) = (Some(root.to_owned()), Some(catalog.items()[0].path.clone()));
    let mut viewer = Viewer::still(Arc::new(NoConverter), &options).unwrap();
    viewer.shows_panels = false;
    let (mut screen, mut seen, mut blank) =
        (Screen::new([200, 150], 1.0).unwrap(), HashSet::new(), Vec::new());
    while seen.insert(viewer.shown().unwrap().to_owned()) {
        let item = catalog.items().iter().find(|it| Some(&*it.path) == viewer.shown()).unwrap();
        assert_eq!(
            viewer.fault().is_some(),
            matches!(item.kind, Kind::Other | Kind::Failed),
            "{item:?}: {:?}",
            viewer.fault()
        );
        let picture = screen.step(&mut viewer, RawInput::default()).to_picture();
        blank.extend(
            picture.colors().all(|it| it == picture.pixel(0, 0)).then(|| item.path.clone()),
        );
        screen.step(&mut viewer, press(Key::ArrowDown));
    }
    assert_eq!(seen.len(), catalog.items().len());
    (catalog.items().iter().map(|it| it.kind).collect(), blank)
}

#[test]
fn every_item_of_the_demo_draws() {
    let (kinds, blank) = tour(Library::of_the_demo().on_disk().path());
    assert_eq!(
        Kind::ALL.iter().filter(|it| !kinds.contains(it)).collect::<Vec<_>>(),
        [&Kind::Failed]
    );
    assert_eq!(blank, [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn every_item_of_the_corpus_draws() {
    let (kinds, blank) = tour(Library::of_paths(&[shared("corpus")]).on_disk().path());
    assert!(kinds.len() >= 14, "{kinds:?}");
    assert_eq!(blank, [""; 0]);
}
