//! Decides which textures and clips go with each model, before anything is converted.
//!
//! Every choice is made from names, places and contents, so the order of the files plays no part.

mod clips;
mod index;
mod scope;
mod textures;

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_extract::safe_name;
use cartwheel_library::{Format, PairingRule};

use self::index::Index;
use crate::Options;
use crate::catalog::{Catalog, File, FileId, join};
use crate::overrides::Overrides;

/// A texture and a palette by name, as a material or a flip-book asks for them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Binding {
    pub(crate) texture: String,
    pub(crate) palette: Option<String>,
}

/// A clip that a model plays.
#[derive(Debug, Clone)]
pub(crate) struct ClipChoice {
    pub(crate) file: FileId,
    /// Its place in that file.
    pub(crate) index: usize,
    pub(crate) name: String,
    pub(crate) rule: PairingRule,
}

/// The file that supplies each name, and why.
type Suppliers = BTreeMap<String, (FileId, PairingRule)>;

/// What goes with one model.
#[derive(Debug, Default)]
pub(crate) struct ModelPlan {
    name: String,
    /// The best matches first.
    pub(crate) clips: Vec<ClipChoice>,
    /// What is missing or ambiguous.
    pub(crate) warnings: Vec<String>,
    textures: Suppliers,
    palettes: Suppliers,
}

impl ModelPlan {
    pub(crate) fn texture_file(&self, binding: &Binding) -> Option<FileId> {
        self.textures.get(&binding.texture).map(|supplier| supplier.0)
    }

    pub(crate) fn palette_file(&self, binding: &Binding) -> Option<FileId> {
        self.palettes.get(binding.palette.as_ref()?).map(|supplier| supplier.0)
    }

    /// The files that supply its textures and palettes.
    pub(crate) fn texture_files(&self) -> impl Iterator<Item = FileId> {
        self.textures.values().chain(self.palettes.values()).map(|supplier| supplier.0)
    }

    /// Each role and file that the model draws on, with the rule and the names taken.
    pub(crate) fn partners(
        &self,
    ) -> impl Iterator<Item = (&'static str, FileId, PairingRule, Vec<String>)> {
        let mut names = BTreeMap::<_, Vec<String>>::new();
        let mut add = |key, name: &String| names.entry(key).or_default().push(name.clone());
        for (name, &(file, rule)) in &self.textures {
            add((0, "textures", file, rule), name);
        }
        let only_palettes =
            |(_, supplier): &(_, &_)| !self.textures.values().any(|s| s == *supplier);
        for (name, &(file, rule)) in self.palettes.iter().filter(only_palettes) {
            add((1, "palettes", file, rule), name);
        }
        for clip in &self.clips {
            add((2, "animation", clip.file, clip.rule), &clip.name);
        }
        names.into_iter().map(|((_, role, file, rule), names)| (role, file, rule, names))
    }
}

/// The pairings of all the 3D files.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    models: BTreeMap<FileId, Vec<ModelPlan>>,
    /// For a texture, by file and name, the palettes that something shows it with.
    palettes: BTreeMap<(FileId, String), BTreeSet<(FileId, String)>>,
    /// Warnings for the animation files.
    remarks: BTreeMap<FileId, Vec<String>>,
}

impl Plan {
    pub(crate) fn new(catalog: &Catalog, options: &Options, overrides: &Overrides) -> Self {
        // Planning reads every 3D file, which a run that converts none of them can do without.
        if !catalog
            .files()
            .iter()
            .any(|file| is_three_d(file.format()) && options.selects(catalog, file))
        {
            return Self::default();
        }
        let index = Index::new(catalog, overrides);
        let mut plan = Self::default();
        for (&file, models) in &index.models {
            plan.models.insert(
                file,
                models
                    .iter()
                    .map(|model| ModelPlan { name: model.name.clone(), ..ModelPlan::default() })
                    .collect(),
            );
        }
        clips::pair(&index, &mut plan);
        textures::pair(&index, &mut plan);
        plan
    }

    /// The plan of each model in a file.
    pub(crate) fn models(&self, file: FileId) -> &[ModelPlan] {
        self.models.get(&file).map_or(&[], Vec::as_slice)
    }

    /// The library path of the glTF of a file's first model.
    pub(crate) fn first_glb(&self, file: &File) -> String {
        match self.models(file.id) {
            [first, _, ..] => join(&file.path, &safe_name(&format!("{}.glb", first.name))),
            _ => format!("{}.glb", file.path),
        }
    }

    /// The palettes, by file and name, that a model or a flip-book shows a texture with.
    pub(crate) fn palettes_of(
        &self,
        file: FileId,
        texture: &str,
    ) -> impl Iterator<Item = &(FileId, String)> + use<'_> {
        self.palettes.get(&(file, texture.to_owned())).into_iter().flatten()
    }

    pub(crate) fn remarks(&self, file: FileId) -> &[String] {
        self.remarks.get(&file).map_or(&[], Vec::as_slice)
    }
}

fn is_three_d(format: Format) -> bool {
    use Format::*;
    matches!(format, Nsbmd | Nsbtx | Nsbca | Nsbta | Nsbtp | Nsbma | Nsbva)
}

/// `"a", "b" and 3 more`: a list that stays short in a warning.
fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 6;
    let names: BTreeSet<&str> = names.into_iter().collect();
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
