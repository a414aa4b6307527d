//! What there is to look at in a library, worked out from its manifest alone.

use std::collections::HashMap;

use cartwheel_library::{Asset, Format, Manifest, Status};
use strum::VariantArray;

/// How many of the names that could be meant are listed in an error.
const MOST_NAMED: usize = 8;

/// How an item is shown. The order is that of the gallery's sections.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, VariantArray)]
#[non_exhaustive]
pub enum Kind {
    /// A file that could not be converted.
    Failed,
    /// A Mario Kart DS course.
    Course,
    /// A Search for Reptar level.
    Level,
    /// A glTF file.
    Model,
    /// A clip, in the model that it went into.
    Animation,
    /// A course's or a level's collision.
    Collision,
    /// A course's map.
    Map,
    /// A particle archive.
    Particles,
    /// A PNG, which may be animated.
    Picture,
    /// A font.
    Font,
    /// A hint card.
    Card,
    /// A list of texts.
    Messages,
    /// A movie, with its sound.
    Movie,
    /// A WAV file.
    Sound,
    /// A MIDI file.
    Song,
    /// Any other JSON document.
    Data,
    /// A file with nothing of its own to show: unknown, left out, or a part of another's outputs.
    Other,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The heading over items of this kind.
    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::Failed => "Failed",
            Self::Course => "Courses",
            Self::Level => "Levels",
            Self::Model => "Models",
            Self::Animation => "Animations",
            Self::Collision => "Collision",
            Self::Map => "Course maps",
            Self::Particles => "Particles",
            Self::Picture => "Pictures",
            Self::Font => "Fonts",
            Self::Card => "Cards",
            Self::Messages => "Messages",
            Self::Movie => "Movies",
            Self::Sound => "Sounds",
            Self::Song => "Songs",
            Self::Data => "Data",
            Self::Other => "Other files",
        }
    }
}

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
#[non_exhaustive]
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
        let owners = owners(manifest);
        let items = manifest.assets.iter().enumerate().flat_map(|(index, asset)| {
            let is_own = |output: &&str| owners.get(output) == Some(&index);
            items(
                index,
                asset,
                &asset.outputs.iter().map(String::as_str).filter(is_own).collect::<Vec<_>>(),
            )
        });
        Self { items: items.collect() }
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
        let ending = format!("/{}", wanted.to_lowercase());
        let is_exact = |path: &str| path == wanted;
        let is_near = |path: &str| format!("/{}", path.to_lowercase()).ends_with(&ending);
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

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_below(output: &str, source: &str) -> bool {
    output.strip_prefix(source).is_some_and(|rest| rest.starts_with(['.', '/']))
}

/// Which asset each output was made for. It is named after that one, unless the name had to be
/// made legal; an asset lists its own outputs first.
fn owners(manifest: &Manifest) -> HashMap<&str, usize> {
    let mut claims = HashMap::new();
    for (index, asset) in manifest.assets.iter().enumerate() {
        for (place, output) in asset.outputs.iter().enumerate() {
            let is_named_after = is_below(output, &asset.source).then_some(asset.source.len());
            let claim = (is_named_after, std::cmp::Reverse((place, index)));
            let best = claims.entry(output.as_str()).or_insert(claim);
            *best = claim.max(*best);
        }
    }
    claims.into_iter().map(|(output, claim)| (output, claim.1.0.1)).collect()
}

fn items(index: usize, asset: &Asset, own: &[&str]) -> Vec<Item> {
    let document =
        own.iter().filter(|file| file.ends_with(".json")).min_by_key(|file| file.len()).copied();
    let mut shown: Vec<_> =
        own.iter().filter_map(|&file| Some((kind(asset.format, file, document)?, file))).collect();
    if asset.format == Format::Tim {
        // The others are the same picture in other palettes.
        shown.truncate(1);
    }
    if shown.is_empty() {
        let is_clip = matches!(
            asset.format,
            Format::Nsbca | Format::Nsbta | Format::Nsbtp | Format::Nsbma | Format::Nsbva
        );
        let is_model =
            |file: &&String| is_clip && file.ends_with(".glb") && last_name(file) != "course.glb";
        let model =
            asset.outputs.iter().find(is_model).map(|file| (Kind::Animation, file.as_str()));
        shown.extend(model.or(document.map(|file| (Kind::Data, file))));
    }
    let is_plain_container = asset.format.is_container() && asset.warnings.is_empty();
    if asset.status == Status::Failed {
        shown.insert(0, (Kind::Failed, ""));
    } else if shown.is_empty() && !is_plain_container {
        shown.push((Kind::Other, ""));
    }
    // The item that is the file itself takes its path, and any others hang from that.
    let is_itself = |&(kind, file): &(Kind, &str)| {
        let is_named_after = file.rsplit_once('.').is_some_and(|it| it.0 == asset.source);
        file.is_empty()
            || !asset.format.is_container()
                && (shown.len() == 1 || is_named_after || kind == Kind::Particles)
    };
    let itself = shown.iter().position(is_itself);
    let item = |(place, &(kind, file)): (usize, &(Kind, &str))| {
        let path = match (
            asset.source.as_str(),
            if kind == Kind::Course { "course" } else { last_name(file) },
        ) {
            (source, _) if Some(place) == itself => source.to_owned(),
            (source, name) => format!("{source}/{name}"),
        };
        Item {
            kind,
            path,
            asset: index,
            file: file.to_owned(),
            document: document.map(str::to_owned),
        }
    };
    shown.iter().enumerate().map(item).collect()
}

/// How an output is shown, unless another item of its asset shows it.
fn kind(format: Format, file: &str, document: Option<&str>) -> Option<Kind> {
    let (name, is_document) = (last_name(file), Some(file) == document);
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let main = match format {
        _ if name == "course.json" => return Some(Kind::Course),
        _ if name == "course.glb" && format.is_container() => return None,
        Format::ReptarLevel => Some(Kind::Level),
        Format::Kcl | Format::ReptarCollision => Some(Kind::Collision),
        Format::Nkm => Some(Kind::Map),
        Format::Nftr | Format::ReptarFont => Some(Kind::Font),
        Format::ReptarCard => Some(Kind::Card),
        Format::Bmg => Some(Kind::Messages),
        Format::Spa if is_document => Some(Kind::Particles),
        _ => None,
    };
    match &*extension {
        _ if main.is_some() => main.filter(|_| is_document),
        "glb" => Some(Kind::Model),
        "png" if format == Format::Str => Some(Kind::Movie),
        "png" => Some(Kind::Picture),
        "wav" => Some(Kind::Sound),
        "mid" => Some(Kind::Song),
        "json" if name == "strings.json" => Some(Kind::Messages),
        "json" if !is_document => Some(Kind::Data),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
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
