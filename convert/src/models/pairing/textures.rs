//! Finds each texture and palette that a model names.

use std::collections::{BTreeMap, BTreeSet};

use cartwheel_library::PairingRule;

use super::index::{Index, ModelNames, SetNames};
use super::scope::Join;
use super::{Binding, ModelPlan, Plan, Suppliers, listed};
use crate::catalog::FileId;

pub(super) fn pair(index: &Index, plan: &mut Plan) {
    // A set with a model of its own belongs to that model, and is lent to no other.
    let is_free =
        |&set: &FileId| !index.models.contains_key(&set) && !index.scopes.has_own_model(set);
    let free: BTreeSet<FileId> = index.sets.keys().copied().filter(is_free).collect();

    for (&file, models) in &mut plan.models {
        for (model, names) in models.iter_mut().zip(&index.models[&file]) {
            let bindings = bindings(index, names, model);
            let mut search = Search::new(index, &bindings, model);
            search.run(file, &free);
            search.report(file);
            for binding in bindings {
                let files = model.texture_file(&binding).zip(model.palette_file(&binding));
                if let (Some((texture_file, palette_file)), Some(palette)) =
                    (files, binding.palette)
                {
                    let palettes =
                        plan.palettes.entry((texture_file, binding.texture)).or_default();
                    palettes.insert((palette_file, palette));
                }
            }
        }
    }
    note_lone_flip_books(index, plan);
}

/// All that a model's materials and flip-books ask for.
fn bindings(index: &Index, names: &ModelNames, plan: &ModelPlan) -> BTreeSet<Binding> {
    let pages = plan.clips.iter().flat_map(|clip| &index.clips[&clip.file][clip.index].pages);
    let binding = |(material, texture, palette): &(String, Option<String>, Option<String>)| {
        let (_, _, own_palette) = names.materials.iter().find(|own| own.0 == *material)?;
        Some(Binding {
            texture: texture.clone()?,
            palette: palette.clone().or(own_palette.clone()),
        })
    };
    let own = names.materials.iter().filter_map(|(_, texture, palette)| {
        Some(Binding { texture: texture.clone()?, palette: palette.clone() })
    });
    own.chain(pages.filter_map(binding)).collect()
}

/// A flip-book says which palettes its namesake's textures take, even with no model to play it.
fn note_lone_flip_books(index: &Index, plan: &mut Plan) {
    for (&file, clips) in &index.clips {
        for (other, _) in index.scopes.namesakes(file) {
            let Some(set) = index.sets.get(&other) else { continue };
            for page in clips.iter().flat_map(|clip| &clip.pages) {
                if let (_, Some(texture), Some(palette)) = page
                    && set.palettes.contains_key(palette)
                {
                    let palettes = plan.palettes.entry((other, texture.clone())).or_default();
                    palettes.insert((other, palette.clone()));
                }
            }
        }
    }
}

/// The search for one model's names, from the nearest scope outward.
struct Search<'a> {
    index: &'a Index<'a>,
    bindings: &'a BTreeSet<Binding>,
    plan: &'a mut ModelPlan,
    /// The names that have not been found yet.
    textures: BTreeSet<&'a str>,
    palettes: BTreeSet<&'a str>,
    /// Sets that offer the same names with different content.
    rivals: Vec<FileId>,
    /// The textures and the palettes that those offer, which are sought no further.
    disputed: [BTreeSet<&'a str>; 2],
}

impl<'a> Search<'a> {
    fn new(index: &'a Index, bindings: &'a BTreeSet<Binding>, plan: &'a mut ModelPlan) -> Self {
        let textures = bindings.iter().map(|binding| binding.texture.as_str()).collect();
        let palettes = bindings.iter().filter_map(|binding| binding.palette.as_deref()).collect();
        let (rivals, disputed) = Default::default();
        Self { index, bindings, plan, textures, palettes, rivals, disputed }
    }

    fn run(&mut self, file: FileId, free: &BTreeSet<FileId>) {
        let index = self.index;
        for &set in &index.overrides.textures {
            self.take(set, PairingRule::Override);
        }
        self.take(file, PairingRule::SameFile);
        for wanted in [PairingRule::SameName, PairingRule::Twin] {
            let namesakes = index.scopes.namesakes(file).filter(|namesake| namesake.1 == wanted);
            self.take_best(namesakes.map(|namesake| namesake.0).collect(), wanted);
        }
        let of_clips = self.plan.clips.iter().flat_map(|clip| index.scopes.namesakes(clip.file));
        let of_clips =
            of_clips.map(|namesake| namesake.0).filter(|set| free.contains(set)).collect();
        self.take_best(of_clips, PairingRule::SameName);
        if self.textures.is_empty() && self.palettes.is_empty() {
            return;
        }

        let near =
            || index.scopes.neighbours(file).iter().copied().filter(|set| free.contains(set));
        let stem = index.stem(file);
        self.take_best(
            near().filter(|&set| index.stem(set) == stem).collect(),
            PairingRule::SameName,
        );
        let is_related = |&set: &FileId| {
            let other = index.stem(set);
            Join::of(stem, other).or(Join::of(other, stem)).is_some()
        };
        self.take_best(near().filter(is_related).collect(), PairingRule::NameExtends);
        self.take_best(near().collect(), PairingRule::SameArchive);
    }

    /// The missing names that a set has, each with the digest of its content.
    fn offer(&self, set: &SetNames) -> [BTreeMap<&'a str, u64>; 2] {
        [(&self.textures, &set.textures), (&self.palettes, &set.palettes)].map(|(missing, held)| {
            missing.iter().filter_map(|&name| Some((name, *held.get(name)?))).collect()
        })
    }

    /// Takes from the set that offers most, again and again. A tie between sets that disagree
    /// about a name leaves their names missing, since either choice could be another model's picture.
    fn take_best(&mut self, mut files: Vec<FileId>, rule: PairingRule) {
        let index = self.index;
        files.retain(|file| index.sets.contains_key(file));
        files.sort_by_key(|&file| index.source(file));
        loop {
            let mut offers: Vec<_> =
                files.iter().map(|f| (*f, self.offer(&index.sets[f]))).collect();
            let size = |offer: &[BTreeMap<_, _>; 2]| (offer[0].len(), offer[1].len());
            let most = offers.iter().map(|(_, offer)| size(offer)).max().unwrap_or_default();
            offers.retain(|(_, offer)| size(offer) == most && most != (0, 0));
            let Some((file, chosen)) = offers.first() else { return };
            let disagrees = |offer: &[BTreeMap<&str, u64>; 2]| {
                let differs = |kind: usize| {
                    let mut shared = offer[kind].iter();
                    shared.any(|(name, digest)| chosen[kind].get(name).is_some_and(|d| d != digest))
                };
                differs(0) || differs(1)
            };
            if offers.iter().any(|(_, offer)| disagrees(offer)) {
                let rivals =
                    offers.iter().filter(|(other, offer)| other == file || disagrees(offer));
                rivals.for_each(|(rival, offer)| self.dispute(*rival, offer));
            } else {
                self.take(*file, rule);
            }
        }
    }

    fn dispute(&mut self, rival: FileId, [textures, palettes]: &[BTreeMap<&'a str, u64>; 2]) {
        self.rivals.push(rival);
        self.disputed[0].extend(self.textures.extract_if(.., |name| textures.contains_key(name)));
        self.disputed[1].extend(self.palettes.extract_if(.., |name| palettes.contains_key(name)));
    }

    fn take(&mut self, file: FileId, rule: PairingRule) {
        let Some(set) = self.index.sets.get(&file) else { return };
        let take = |missing: &mut BTreeSet<&str>, held: &BTreeMap<_, _>, found: &mut Suppliers| {
            let supplied = missing.extract_if(.., |name| held.contains_key(*name));
            found.extend(supplied.map(|name| (name.to_owned(), (file, rule))));
        };
        take(&mut self.textures, &set.textures, &mut self.plan.textures);
        take(&mut self.palettes, &set.palettes, &mut self.plan.palettes);
    }

    fn report(self, file: FileId) {
        let index = self.index;
        let cause = |name: &str, disputed: &BTreeSet<&str>| {
            if !disputed.contains(name) {
                return "is in no file in scope".to_owned();
            }
            let rivals = listed(self.rivals.iter().map(|&rival| index.source(rival)));
            format!("is ambiguous ({rivals} disagree)")
        };
        let [disputed_textures, disputed_palettes] = &self.disputed;
        let missing = &self.textures | disputed_textures;
        let warning = |name: &&str| format!("texture {name:?} {}", cause(name, disputed_textures));
        let mut warnings: Vec<_> = missing.iter().map(warning).collect();
        for binding in self.bindings {
            let Some(set) = self.plan.texture_file(binding).map(|file| &index.sets[&file]) else {
                continue;
            };
            if self.plan.palette_file(binding).is_none() && !set.direct.contains(&binding.texture) {
                warnings.push(match &binding.palette {
                    Some(name) => {
                        let cause = cause(name, disputed_palettes);
                        format!("palette {name:?} {cause}, so another stands in")
                    }
                    None => format!("texture {:?} has no palette bound", binding.texture),
                });
            }
        }
        if !disputed_textures.is_empty() {
            warnings.push("to texture it, give the right NSBTX to --textures".to_owned());
        } else if !missing.is_empty() {
            let stem = index.stem(file);
            let usual =
                if stem.starts_with("course_model") { "the Tex archive" } else { "the NSBTX" };
            warnings.push(format!("to texture it, add {usual} to the inputs or to --textures"));
        }
        self.plan.warnings.extend(warnings);
    }
}
