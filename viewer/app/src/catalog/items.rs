//! From each asset's outputs to its items.

use std::collections::HashMap;

use cartwheel_library::course::{COURSE_DOCUMENT_NAME, COURSE_SCENE_NAME};
use cartwheel_library::{Asset, Format, Manifest, Status, last_name};

use super::{Item, Kind};

pub(super) fn of(manifest: &Manifest) -> Vec<Item> {
    let owners = owners(manifest);
    let items = manifest.assets.iter().enumerate().flat_map(|(index, asset)| {
        let is_own = |output: &&str| owners.get(output) == Some(&index);
        items(
            index,
            asset,
            &asset.outputs.iter().map(String::as_str).filter(is_own).collect::<Vec<_>>(),
        )
    });
    items.collect()
}

pub(super) fn is_below(output: &str, source: &str) -> bool {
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
        let is_model = |file: &&String| {
            is_clip && file.ends_with(".glb") && last_name(file) != COURSE_SCENE_NAME
        };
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
        _ if name == COURSE_DOCUMENT_NAME => return Some(Kind::Course),
        _ if name == COURSE_SCENE_NAME && format.is_container() => return None,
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
