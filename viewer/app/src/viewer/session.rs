//! One open library, and the item of it that is shown.

use std::collections::HashMap;
use std::path::PathBuf;

use cartwheel_library::{Asset, Manifest, Status};

use super::browser::Browser;
use super::opening::{Opened, Origin};
use crate::catalog::{Catalog, Item, Kind};
use crate::library::Library;
use crate::play::{Playable, playables};
use crate::stage::{self, Look, Stage};

/// Stages that the user has left with unsaved edits, by their files.
pub(super) type Parked = HashMap<PathBuf, Box<dyn Stage>>;

/// A library with all that is worked out from its manifest.
pub(super) struct Shelf {
    pub(super) library: Library,
    pub(super) origin: Origin,
    pub(super) catalog: Catalog,
    pub(super) browser: Browser,
    playables: Vec<Playable>,
    /// The files whose edits hide what their source now gives.
    pub(super) kept: Vec<String>,
}

impl Shelf {
    pub(super) fn new(Opened { library, origin, kept, .. }: Opened) -> Self {
        let catalog = Catalog::new(&library.manifest);
        Self {
            browser: Browser::new(&catalog, &library.manifest),
            playables: playables(&library),
            library,
            origin,
            catalog,
            kept,
        }
    }

    fn adopt(&mut self, manifest: Manifest) {
        if self.library.manifest != manifest {
            self.catalog = Catalog::new(&manifest);
            self.browser.refill(&self.catalog, &manifest);
            self.library.manifest = manifest;
            self.playables = playables(&self.library);
        }
    }

    fn same_as(&self, item: &Item) -> Option<Item> {
        let items = || self.catalog.items().iter().filter(|it| it.path == item.path);
        items().find(|it| it.kind == item.kind).or(items().next()).cloned()
    }
}

pub(super) struct Session {
    pub(super) shelf: Shelf,
    pub(super) item: Option<Item>,
    pub(super) stage: Option<Box<dyn Stage>>,
    /// Why the item cannot be shown, or why what shows is older than its files.
    pub(super) fault: Option<String>,
    /// A newer manifest, which is held back because the item has broken in it.
    withheld: Option<Manifest>,
}

impl Session {
    pub(super) fn new(shelf: Shelf) -> Self {
        Self { shelf, item: None, stage: None, fault: None, withheld: None }
    }

    pub(super) fn asset(&self) -> Option<&Asset> {
        Some(&self.shelf.library.manifest.assets[self.item.as_ref()?.asset])
    }

    /// The course or the level that the item is, or is the map or the collision of, unless it is broken.
    pub(super) fn playable(&self) -> Option<&Playable> {
        let (item, own) = self.item.as_ref().zip(self.asset()).filter(|_| self.fault.is_none())?;
        let manifest = &self.shelf.library.manifest;
        let is_made_of_it =
            |source| manifest.asset(source).is_some_and(|it| shares_outputs(it, own));
        self.shelf.playables.iter().find(|it| match item.kind {
            Kind::Course | Kind::Level => it.source == own.source,
            Kind::Map | Kind::Collision => is_made_of_it(&it.source),
            _ => false,
        })
    }

    /// Shows the item with a name, or else the best one. An error leaves the best one showing.
    pub(super) fn begin(
        &mut self,
        name: Option<&str>,
        look: &Look,
        parked: &mut Parked,
    ) -> Result<(), String> {
        let Shelf { library, catalog, .. } = &self.shelf;
        let named = name
            .map(|name| {
                catalog.find(&library.manifest, name).cloned().map_err(|error| error.to_string())
            })
            .transpose();
        let item = named.clone().ok().flatten().or(catalog.best().cloned());
        self.select(&item.ok_or("the input holds no files")?, parked);
        named.map(drop)?;
        let Some(stage) = &mut self.stage else { return Ok(()) };
        stage.dress(look)?;
        if let Some((clock, seconds)) = stage.clock().zip(look.seconds) {
            clock.is_playing = false;
            clock.seek(seconds);
        }
        Ok(())
    }

    pub(super) fn select(&mut self, item: &Item, parked: &mut Parked) {
        self.park(parked);
        if let Some(manifest) = self.withheld.take() {
            self.shelf.adopt(manifest);
        }
        self.item = self.shelf.same_as(item);
        self.stage = parked.remove(&self.shelf.library.path(&item.file));
        self.shelf.browser.reveal(&item.path);
        self.load();
    }

    /// Leaves the stage, and keeps it if it has unsaved edits.
    pub(super) fn park(&mut self, parked: &mut Parked) {
        if let Some((stage, item)) =
            self.stage.take().filter(|it| it.has_unsaved_edits()).zip(self.item.as_ref())
        {
            parked.insert(self.shelf.library.path(&item.file), stage);
        }
    }

    /// Reads the item's files again, and first the manifest if that may have changed.
    pub(super) fn reload(&mut self, reads_manifest: bool, parked: &mut Parked) {
        if reads_manifest && self.shelf.origin != Origin::LooseFile {
            match Library::open(&self.shelf.library.root) {
                Ok(library) => self.withheld = Some(library.manifest),
                Err(error) => return self.fault = Some(error.to_string()),
            }
        }
        if let Some(manifest) = self.withheld.take() {
            if let Some(breakage) = self.breakage(&manifest) {
                return (self.fault, self.withheld) = (Some(breakage), Some(manifest));
            }
            self.shelf.adopt(manifest);
            let was = self.item.take();
            self.item = was.as_ref().and_then(|it| self.shelf.same_as(it)).or(self
                .shelf
                .catalog
                .best()
                .cloned());
            let shows = |item: &Option<Item>| item.as_ref().map(|it| (it.kind, it.file.clone()));
            if shows(&was) != shows(&self.item) {
                let now = std::mem::replace(&mut self.item, was);
                self.park(parked);
                self.item = now;
            }
        }
        self.load();
    }

    fn load(&mut self) {
        let (library, Some(item)) = (&self.shelf.library, &self.item) else { return };
        let loaded = match &mut self.stage {
            Some(stage) => stage.load(library, item),
            None => stage::open(library, item).map(|stage| self.stage = stage),
        };
        self.fault = loaded.err().map(|error| error.to_string());
    }

    /// What has gone wrong, in a newer manifest, with a file that the item was made from.
    fn breakage(&self, newer: &Manifest) -> Option<String> {
        let own = self.asset().filter(|_| self.stage.is_some())?;
        // A container that breaks takes its members out of the manifest.
        let has_gone = newer.asset(&own.source).is_none();
        let is_part = |asset: &&Asset| {
            asset.status == Status::Converted
                && (shares_outputs(asset, own) || has_gone && asset.format.is_container())
        };
        self.shelf.library.manifest.assets.iter().filter(is_part).find_map(|part| {
            let now = newer
                .asset(&part.source)
                .filter(|it| matches!(it.status, Status::Failed | Status::Unknown))?;
            let why = now
                .error
                .clone()
                .unwrap_or(format!("it is no longer recognised as {}", part.format));
            Some(format!("{}: {why}", part.source))
        })
    }
}

fn shares_outputs(a: &Asset, b: &Asset) -> bool {
    a.outputs.iter().any(|output| b.outputs.contains(output))
}
