//! Every edit in a library, back into the dump that it came from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cartwheel_extract::{Entry, edited_files};
use cartwheel_library::{Asset, Format, MANIFEST_NAME, Manifest, Status, load};

use super::document::PACKABLE;
use super::{Error, Packed, base, document, folder, unfit};

const ADDED: &str = "convert did not write it; put the console's own files into a folder from extract, and pack that";
const DELETED: &str = "it was deleted, and the base's file stays";
const NO_WAY_BACK: &str =
    "only the JSON of SPA, NKM, KCL, BMG and kart tables, and an SPA's PNGs, can be packed";

/// A copy of `base`, a cartridge or an archive, with the edits in the library at `root`.
pub fn library(root: &Path, base: &Entry) -> Result<Packed, Error> {
    let manifest: Manifest = load(&root.join(MANIFEST_NAME))?;
    let prefix = place_of(base, &base::members(base)?, &manifest)?;
    let (mut packed, mut edits) = (Packed::default(), base::Edits::new());
    let mut edited = edited_files(root);
    if edited.is_none() {
        packed.warnings.push(
            "the library has no ledger, so an edit that cannot be carried goes unnoticed".into(),
        );
    }
    for asset in manifest.assets.iter().filter(|asset| PACKABLE.contains(&asset.format)) {
        let Some((json, pictures)) = own_outputs(asset, edited.as_ref()) else { continue };
        let own = pictures.iter().chain([&json]);
        let is_edited = edited
            .as_mut()
            .is_none_or(|edited| own.filter(|output| edited.remove(*output)).count() > 0);
        let file = root.join(&json);
        match (is_edited, asset.source.strip_prefix(&prefix)) {
            (true, Some(path)) => match document(&file) {
                Ok(file) => {
                    packed.warnings.extend(file.warnings);
                    edits.insert(path.to_owned(), file.bytes);
                }
                Err(error) => packed.refused.push(error),
            },
            (true, None) if edited.is_some() => {
                packed.left_out.push((asset.source.clone(), "it is not in this base".into()))
            }
            (false, Some(_)) if !file.exists() && file.parent().is_some_and(Path::is_dir) => {
                packed.left_out.push((json, DELETED.into()))
            }
            _ => {}
        }
    }
    let others = edited.into_iter().flatten().filter(|path| path != MANIFEST_NAME);
    packed.left_out.extend(others.map(|path| (path, NO_WAY_BACK.into())));
    packed.left_out.extend(added_files(root, &manifest)?.map(|path| (path, ADDED.into())));
    base::apply(base, edits, &mut packed).map(|()| packed)
}

/// An asset's JSON, and the PNGs that go into it.
fn own_outputs(asset: &Asset, edited: Option<&BTreeSet<String>>) -> Option<(String, Vec<String>)> {
    // A later run with `--only` lists no outputs for it, but keeps those that were edited.
    if asset.status == Status::Skipped {
        let (json, folder) = (format!("{}.json", asset.source), format!("{}/", asset.source));
        let is_its_picture = |path: &&String| path.starts_with(&folder);
        let pictures: Vec<_> = edited?.iter().filter(is_its_picture).cloned().collect();
        return (edited?.contains(&json) || !pictures.is_empty()).then_some((json, pictures));
    }
    // Its own outputs come first, and a particle archive's PNGs before its JSON.
    let json = asset.outputs.iter().position(|output| output.ends_with(".json"))?;
    let pictures = if asset.format == Format::Spa { &asset.outputs[..json] } else { &[] };
    Some((asset.outputs[json].clone(), pictures.to_vec()))
}

/// The console's files that the user has put into a library, and documents that stand for none.
fn added_files(root: &Path, manifest: &Manifest) -> Result<impl Iterator<Item = String>, Error> {
    let written = |asset: &Asset| [asset.outputs.clone(), vec![format!("{}.json", asset.source)]];
    let known: BTreeSet<String> = manifest.assets.iter().flat_map(written).flatten().collect();
    Ok(folder::paths_below(root)?.filter(move |path| {
        let extension = path.trim_end_matches(".json").rsplit_once('.');
        let format = extension.and_then(|(_, extension)| extension.parse::<Format>().ok());
        format.is_some_and(|format| !format.is_container()) && !known.contains(path)
    }))
}

/// The library that `folder` is, or is a part of.
pub fn library_around(folder: &Path) -> Option<PathBuf> {
    if folder.join(MANIFEST_NAME).is_file() {
        return Some(folder.to_owned());
    }
    let folder = folder.canonicalize().ok()?;
    let holds_it = |root: &&Path| {
        let assets =
            load::<Manifest>(&root.join(MANIFEST_NAME)).into_iter().flat_map(|it| it.assets);
        assets.flat_map(|asset| asset.outputs).any(|output| root.join(output).starts_with(&folder))
    };
    folder.ancestors().find(holds_it).map(Path::to_owned)
}

/// What stands before the base's paths in the library's sources, which may hold more than the base.
fn place_of(
    base: &Entry,
    members: &BTreeMap<String, &Entry>,
    manifest: &Manifest,
) -> Result<String, Error> {
    let sources: BTreeSet<&str> = manifest.assets.iter().map(|asset| &*asset.source).collect();
    let containers = manifest
        .assets
        .iter()
        .filter(|asset| asset.format.is_container())
        .map(|asset| format!("{}/", asset.source));
    let mut fits: Vec<_> = containers
        .chain([String::new()])
        .map(|prefix| {
            let shared =
                members.keys().filter(|path| sources.contains(&*format!("{prefix}{path}"))).count();
            let has_its_name = format!("/{prefix}")
                .to_lowercase()
                .ends_with(&format!("/{}/", base.label("").to_lowercase()));
            ((shared > 0 && has_its_name, shared), prefix)
        })
        .collect();
    fits.sort();
    match &fits[..] {
        [.., ((_, 0), _)] | [] => Err(unfit(base.label(""), "the library holds none of its files")),
        [.., (second, other), (best, one)] if second == best => Err(unfit(
            base.label(""),
            format!("it could be the library's {other} or its {one}; give it that one's name"),
        )),
        [.., (_, prefix)] => Ok(prefix.clone()),
    }
}
