//! What there is to look at in a library, worked out from its manifest alone.

mod items;
mod kind;

use cartwheel_library::{Manifest, ends_with_names, last_name};

use self::items::is_below;
pub use self::kind::Kind;

/// How many of the names that could be meant are listed in an error.
const MOST_NAMED: usize = 8;

/// One thing to look at.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// How it is shown.
    pub kind: Kind,
    /// Its asset's source and, if the asset has several items, its own name below that.
    pub path: String,
    /// Its asset's place in the manifest.
    pub asset: usize,
    /// The file that is shown, or else nothing.
    pub file: String,
    /// The document that describes its asset's files, if there is one.
    pub document: Option<String>,
}

impl Item {
    /// The last name in its path.
    pub(crate) fn name(&self) -> &str {
        last_name(&self.path)
    }

    /// Its name or, since every course's is the same, that of a course's archive.
    pub(crate) fn title(&self) -> &str {
        self.path.rsplit('/').nth(1).filter(|_| self.kind == Kind::Course).unwrap_or(self.name())
    }
}

/// Why no one item has a name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NotFound {
    /// None has it.
    #[error("no asset is called {0:?}; `cartwheel info` lists the sources")]
    Missing(String),
    /// Several have it.
    #[error("{0:?} could be any of these, so give more of its path: {1}")]
    Ambiguous(String, String),
}

/// The items of a manifest, in its order.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    items: Vec<Item>,
}

impl Catalog {
    /// Gives every file in the manifest at least one item, but for containers with no remark.
    pub fn new(manifest: &Manifest) -> Self {
        Self { items: items::of(manifest) }
    }

    /// All of them.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The most interesting item: the first of the first kind that shows anything.
    pub(crate) fn best(&self) -> Option<&Item> {
        self.items
            .iter()
            .min_by_key(|item| (matches!(item.kind, Kind::Failed | Kind::Other), item.kind))
    }

    /// The item that a user means by a source or an output, or by the last names of one.
    pub(crate) fn find(&self, manifest: &Manifest, name: &str) -> Result<&Item, NotFound> {
        let wanted = name.replace('\\', "/");
        let wanted = wanted.trim_start_matches("./").trim_end_matches('/');
        let is_exact = |path: &str| path == wanted;
        let is_near = |path: &str| ends_with_names(path, wanted);
        for is_meant in [&is_exact as &dyn Fn(&str) -> bool, &is_near] {
            let asset = |item: &Item| &manifest.assets[item.asset];
            let names: [&dyn Fn(&Item) -> bool; 4] = [
                &|item| is_meant(&item.path),
                &|item| is_meant(&asset(item).source),
                &|item| item.kind != Kind::Animation && is_meant(&item.file),
                &|item| {
                    asset(item)
                        .outputs
                        .iter()
                        .any(|it| is_below(it, &asset(item).source) && is_meant(it))
                },
            ];
            for (step, has_name) in names.into_iter().enumerate() {
                let mut found: Vec<&Item> =
                    self.items.iter().filter(|item| has_name(item)).collect();
                if step % 2 == 1 {
                    // A whole asset is meant, and its best item stands for it.
                    found.sort_by_key(|item| (item.asset, item.kind));
                    found.dedup_by_key(|item| item.asset);
                }
                match found[..] {
                    [] => {}
                    [only] => return Ok(only),
                    _ => {
                        let paths: Vec<_> =
                            found.iter().take(MOST_NAMED).map(|it| &*it.path).collect();
                        return Err(NotFound::Ambiguous(name.to_owned(), paths.join(", ")));
                    }
                }
            }
        }
        Err(NotFound::Missing(name.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use cartwheel_library::{Asset, Format, Status};

    use super::*;

    fn manifest() -> Manifest {
        let asset = |source: &str, format, outputs: &[&str]| {
            let mut asset = Asset::new(source.into(), format, Status::Converted);
            asset.outputs = outputs.iter().map(|it| it.replace('*', source)).collect();
            asset
        };
        Manifest::new(vec![
            asset("a.carc", Format::Narc, &["*/course.glb", "*/course.json"]),
            asset(
                "a.carc/course_map.nkm",
                Format::Nkm,
                &["*.json", "a.carc/course.glb", "a.carc/course.json"],
            ),
            asset(
                "a.carc/m.nsbca",
                Format::Nsbca,
                &["*.json", "a.carc/course.glb", "a.carc/m.nsbmd.glb"],
            ),
            asset("a.carc/m.nsbmd", Format::Nsbmd, &["*.glb", "*/skin.png", "*.json"]),
            asset("b", Format::Folder, &[]),
            asset("b/m.nsbmd", Format::Nsbmd, &["*.glb"]),
            asset("s.vb", Format::Vb, &["s.vh/001.wav", "s.vh.json"]),
            asset("s.vh", Format::Vh, &["*/001.wav", "*/002.wav", "*.json"]),
            asset("t?.tim", Format::Tim, &["t_.tim.png", "t_.tim/1.png", "t_.tim.json"]),
            Asset::new("cut.nds".into(), Format::Nds, Status::Failed),
        ])
    }

    #[test]
    fn each_output_is_shown_once_by_the_asset_that_it_was_made_for() {
        let catalog = Catalog::new(&manifest());
        let items: Vec<_> =
            catalog.items().iter().map(|it| (it.kind, &*it.path, &*it.file)).collect();
        let expected = [
            (Kind::Course, "a.carc/course", "a.carc/course.json"),
            (Kind::Map, "a.carc/course_map.nkm", "a.carc/course_map.nkm.json"),
            (Kind::Animation, "a.carc/m.nsbca", "a.carc/m.nsbmd.glb"),
            (Kind::Model, "a.carc/m.nsbmd", "a.carc/m.nsbmd.glb"),
            (Kind::Picture, "a.carc/m.nsbmd/skin.png", "a.carc/m.nsbmd/skin.png"),
            (Kind::Model, "b/m.nsbmd", "b/m.nsbmd.glb"),
            (Kind::Other, "s.vb", ""),
            (Kind::Sound, "s.vh/001.wav", "s.vh/001.wav"),
            (Kind::Sound, "s.vh/002.wav", "s.vh/002.wav"),
            (Kind::Picture, "t?.tim", "t_.tim.png"),
            (Kind::Failed, "cut.nds", ""),
        ];
        assert_eq!(items, expected);
        assert_eq!(catalog.best().unwrap().title(), "a.carc");
    }

    #[test]
    fn an_item_is_found_as_people_type_it() {
        let manifest = manifest();
        let catalog = Catalog::new(&manifest);
        let found = |name| {
            catalog.find(&manifest, name).map_or_else(|it| it.to_string(), |it| it.path.clone())
        };
        for (typed, path) in [
            ("a.carc", "a.carc/course"),
            ("./a.carc/", "a.carc/course"),
            ("course.glb", "a.carc/course"),
            (r"A.CARC\M.NSBMD", "a.carc/m.nsbmd"),
            ("a.carc/m.nsbmd.glb", "a.carc/m.nsbmd"),
            ("skin.png", "a.carc/m.nsbmd/skin.png"),
            ("s.vh", "s.vh/001.wav"),
        ] {
            assert_eq!(found(typed), path);
        }
        assert!(found("m.nsbmd").ends_with("a.carc/m.nsbmd, b/m.nsbmd"));
        assert!(found("nsbmd").starts_with("no asset is called"));
    }
}
