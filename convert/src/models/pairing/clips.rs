//! Gives each clip to the models that play it.

use cartwheel_library::PairingRule;

use super::index::{ClipNames, Index, ModelNames, Target};
use super::scope::Join;
use super::{ClipChoice, Plan, listed};
use crate::catalog::FileId;

/// When a guess gives more models than this, it says nothing about which are meant.
const MOST_FITS: usize = 32;

fn is_guess(rule: PairingRule) -> bool {
    matches!(rule, PairingRule::NameExtends | PairingRule::Fits)
}

/// A model, by its file and its place there.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    file: FileId,
    place: usize,
    names: &'a ModelNames,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    /// Some of what the clip drives is in the model.
    Partial,
    /// The node counts agree, or every material is there.
    Whole,
}

fn fit(clip: &ClipNames, model: &ModelNames) -> Fit {
    match &clip.target {
        Target::Nodes(nodes) if *nodes == model.nodes => Fit::Whole,
        Target::Nodes(nodes) if *nodes < model.nodes => Fit::Partial,
        Target::Nodes(_) => Fit::None,
        Target::Materials(names) => {
            match names.iter().filter(|&name| model.materials.iter().any(|m| m.0 == *name)).count()
            {
                0 => Fit::None,
                found if found == names.len() => Fit::Whole,
                _ => Fit::Partial,
            }
        }
    }
}

pub(super) fn pair(index: &Index, plan: &mut Plan) {
    for (&file, clips) in &index.clips {
        for (place, clip) in clips.iter().enumerate() {
            let (rule, models) = models_for(index, file, clip);
            if let Some(remark) = remark(index, clip, rule, &models) {
                plan.remarks
                    .entry(file)
                    .or_default()
                    .push(format!("clip {:?} {remark}", clip.name));
            }
            if is_guess(rule) && models.len() > MOST_FITS {
                continue;
            }
            for model in models {
                let choice = ClipChoice { file, index: place, name: clip.name.clone(), rule };
                plan.models.entry(model.file).or_default()[model.place].clips.push(choice);
            }
        }
    }
    for model in plan.models.values_mut().flatten() {
        if model.clips.iter().any(|clip| clip.rule == PairingRule::Override) {
            model.clips.retain(|clip| clip.rule == PairingRule::Override);
        }
        model.clips.sort_by_key(|clip| (clip.rule, index.source(clip.file), clip.index));
    }
}

fn models_in<'a>(index: &'a Index, files: impl Iterator<Item = FileId>) -> Vec<Candidate<'a>> {
    let of_file = |file| {
        let models = index.models.get(&file).into_iter().flatten().enumerate();
        models.map(move |(place, names)| Candidate { file, place, names })
    };
    files.flat_map(of_file).collect()
}

/// The candidates with the highest score, leaving out those with none.
fn best<'a, S: Ord>(
    candidates: &[Candidate<'a>],
    score: impl Fn(&Candidate) -> Option<S>,
) -> Vec<Candidate<'a>> {
    let highest = candidates.iter().filter_map(&score).max();
    candidates
        .iter()
        .filter(|model| highest.is_some() && score(model) == highest)
        .copied()
        .collect()
}

fn models_for<'a>(
    index: &'a Index,
    file: FileId,
    clip: &ClipNames,
) -> (PairingRule, Vec<Candidate<'a>>) {
    let fit_of = |model: &Candidate| Some(fit(clip, model.names)).filter(|&fit| fit > Fit::None);
    // The length of the model's name that the file's or the clip's name starts with.
    let extended = |model: &Candidate| {
        let clip_name = clip.name.to_lowercase();
        let names = [index.stem(model.file), &model.names.name.to_lowercase()].map(str::to_owned);
        // `car` runs on into `cargo`, so there the name counts only if the clip fits whole.
        let needed = if fit(clip, model.names) == Fit::Whole { Join::InWord } else { Join::Break };
        let extends = |name: &&String| {
            [index.stem(file), &clip_name].iter().any(|long| Join::of(name, long) >= Some(needed))
        };
        names.iter().filter(extends).map(String::len).max()
    };

    if index.overrides.animations.contains(&file) {
        let everything = models_in(index, index.models.keys().copied());
        return (PairingRule::Override, best(&everything, fit_of));
    }
    let mut namesakes: Vec<_> = index.scopes.namesakes(file).collect();
    namesakes.retain(|(other, _)| index.models.contains_key(other));
    if let Some(rule) = namesakes.iter().map(|namesake| namesake.1).min() {
        let models = models_in(index, namesakes.iter().map(|namesake| namesake.0));
        let fitting = best(&models, |model| Some((fit_of(model)?, extended(model))));
        // A lone model of the same name plays a clip with too many joints, as far as it can.
        let is_alone = models.len() == 1 && matches!(clip.target, Target::Nodes(_));
        return (rule, if is_alone { models } else { fitting });
    }
    if index.scopes.has_own_model(file) {
        return (PairingRule::SameName, Vec::new());
    }
    let near = models_in(index, index.scopes.neighbours(file).iter().copied());
    let by_name = best(&near, |model| Some((extended(model)?, fit_of(model)?)));
    if !by_name.is_empty() {
        return (PairingRule::NameExtends, by_name);
    }
    (PairingRule::Fits, best(&near, |model| fit_of(model).filter(|&fit| fit == Fit::Whole)))
}

fn remark(
    index: &Index,
    clip: &ClipNames,
    rule: PairingRule,
    models: &[Candidate],
) -> Option<String> {
    let sources = || listed(models.iter().map(|model| index.source(model.file)));
    Some(match (models, &clip.target) {
        ([], _) => "fits no model in scope, so it is only in JSON; --animations can pair it".into(),
        (_, _) if is_guess(rule) && models.len() > MOST_FITS => {
            format!("is ambiguous, so it is only in JSON; --animations can pair it: {}", sources())
        }
        ([_, _, ..], _) if is_guess(rule) => {
            format!("is ambiguous, and went to every model that it fits: {}", sources())
        }
        ([model, ..], _) if fit(clip, model.names) == Fit::Whole => return None,
        ([model, ..], Target::Nodes(nodes)) => {
            format!("has {nodes} nodes, but model {:?} has {}", model.names.name, model.names.nodes)
        }
        ([model, ..], Target::Materials(names)) => {
            let is_missing = |name: &&String| model.names.materials.iter().all(|m| m.0 != **name);
            let missing = listed(names.iter().filter(is_missing).map(String::as_str));
            format!("drives materials that model {:?} lacks: {missing}", model.names.name)
        }
    })
}
