//! The names in every 3D file: all that pairing needs to know of them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use cartwheel_library::Format;
use cartwheel_nitro::g3d::{Model, ModelFile, TextureSet};
use rayon::prelude::*;

use super::scope::Scopes;
use crate::catalog::{Catalog, File, FileId};
use crate::models::clips::{self, AnyClip, AnyKeys};
use crate::overrides::Overrides;

/// A material's name, with those of its texture and palette.
pub(super) type MaterialNames = (String, Option<String>, Option<String>);

pub(super) struct ModelNames {
    pub(super) name: String,
    pub(super) nodes: usize,
    pub(super) materials: Vec<MaterialNames>,
}

/// Each name with a digest of its content, which tells a true tie from two equal copies.
pub(super) struct SetNames {
    pub(super) textures: BTreeMap<String, u64>,
    pub(super) palettes: BTreeMap<String, u64>,
    /// The textures that take no palette.
    pub(super) direct: BTreeSet<String>,
}

pub(super) struct ClipNames {
    pub(super) name: String,
    pub(super) target: Target,
    /// What a flip-book shows on each material.
    pub(super) pages: BTreeSet<MaterialNames>,
}

/// What a clip needs of a model.
pub(super) enum Target {
    Nodes(usize),
    Materials(BTreeSet<String>),
}

/// Files whose names cannot be read are left out: their own conversion reports them.
pub(super) struct Index<'a> {
    pub(super) catalog: &'a Catalog<'a>,
    pub(super) overrides: &'a Overrides,
    pub(super) scopes: Scopes<'a>,
    pub(super) models: BTreeMap<FileId, Vec<ModelNames>>,
    pub(super) sets: BTreeMap<FileId, SetNames>,
    pub(super) clips: BTreeMap<FileId, Vec<ClipNames>>,
}

#[derive(Default)]
struct FileNames {
    models: Option<Vec<ModelNames>>,
    set: Option<SetNames>,
    clips: Option<Vec<ClipNames>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(catalog: &'a Catalog<'a>, overrides: &'a Overrides) -> Self {
        let files: Vec<(FileId, FileNames)> = catalog
            .files()
            .par_iter()
            .filter_map(|file| Some((file.id, names_in(file)?)))
            .collect();
        let scopes = Scopes::new(catalog, files.iter().map(|(id, _)| *id));
        let (models, sets, clips) = Default::default();
        let mut index = Self { catalog, overrides, scopes, models, sets, clips };
        for (id, FileNames { models, set, clips }) in files {
            index.models.extend(models.map(|models| (id, models)));
            index.sets.extend(set.map(|set| (id, set)));
            index.clips.extend(clips.map(|clips| (id, clips)));
        }
        index
    }

    pub(super) fn source(&self, file: FileId) -> &'a str {
        &self.catalog.get(file).source
    }

    pub(super) fn stem(&self, file: FileId) -> &'a str {
        &self.catalog.get(file).stem
    }
}

fn names_in(file: &File) -> Option<FileNames> {
    let mut names = FileNames::default();
    match file.format() {
        Format::Nsbmd => {
            let ModelFile { models, textures } = file.parse(ModelFile::read_outline).ok()?;
            names.models = Some(models.into_iter().map(model_names).collect());
            names.set = textures.as_ref().map(set_names);
        }
        Format::Nsbtx => names.set = Some(set_names(&file.parse(TextureSet::read).ok()?)),
        _ => names.clips = Some(clips::read(file)?.ok()?.into_iter().map(clip_names).collect()),
    }
    Some(names)
}

fn model_names(model: Model) -> ModelNames {
    let materials = model.materials.into_iter().map(|m| (m.name, m.texture, m.palette)).collect();
    ModelNames { name: model.name, nodes: model.nodes.len(), materials }
}

fn digest(content: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

fn set_names(set: &TextureSet) -> SetNames {
    let textures = set.textures.iter().map(|t| (t.name.clone(), digest((t.size, &t.data))));
    let palettes = set.palettes.iter().map(|p| (p.name.clone(), digest(set.own_colors(p))));
    let direct = set.textures.iter().filter(|texture| texture.format.palette_size() == 0);
    SetNames {
        textures: textures.collect(),
        palettes: palettes.collect(),
        direct: direct.map(|texture| texture.name.clone()).collect(),
    }
}

fn clip_names(clip: AnyClip) -> ClipNames {
    let mut pages = BTreeSet::new();
    let target = match clip.keys {
        AnyKeys::Joints(keys) => {
            Target::Nodes(keys.nodes.iter().map(|n| usize::from(n.node) + 1).max().unwrap_or(0))
        }
        AnyKeys::Visibility(keys) => Target::Nodes(keys.nodes.len()),
        AnyKeys::TextureMatrix(keys) => {
            Target::Materials(keys.materials.into_iter().map(|tracks| tracks.material).collect())
        }
        AnyKeys::Color(keys) => {
            Target::Materials(keys.materials.into_iter().map(|tracks| tracks.material).collect())
        }
        AnyKeys::FlipBook(keys) => {
            for book in &keys.materials {
                let shown = book.keys.iter().cloned();
                pages.extend(
                    shown.map(|key| (book.material.clone(), Some(key.texture), key.palette)),
                );
            }
            Target::Materials(keys.materials.into_iter().map(|book| book.material).collect())
        }
    };
    ClipNames { name: clip.name, target, pages }
}
