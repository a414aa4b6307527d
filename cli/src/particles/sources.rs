//! The particle archives in an input.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use cartwheel_app::library::Library;
use cartwheel_app::particles::Archive;
use cartwheel_library::{Asset, Format, Status, ends_with_names};

use crate::cache;
use crate::destination::extension;
use crate::report::complain;

/// The archive that a Mario Kart DS cartridge is most often opened for.
const USUAL_ARCHIVE: &str = "RaceEffect.spa";
const MOST_NAMED: usize = 10;

pub(super) struct Source {
    pub(super) name: String,
    /// Its JSON, or why it has none.
    document: Result<PathBuf, String>,
}

impl Source {
    pub(super) fn load(&self) -> Result<Archive> {
        Ok(Archive::load(self.document.as_ref().map_err(|error| anyhow!("{error}"))?)?)
    }
}

/// Every archive in `input`, or those that `asset` names. There is at least one.
pub(super) fn find(input: Option<&Path>, asset: Option<&str>) -> Result<Vec<Source>> {
    let is_document = |path: &&Path| {
        extension(path) == "json"
            && path.is_file()
            && !path.ends_with(cartwheel_library::MANIFEST_NAME)
    };
    if let Some(path) = input.filter(is_document) {
        return Ok(vec![Source {
            name: path.display().to_string(),
            document: Ok(path.to_owned()),
        }]);
    }
    let Library { root, manifest, .. } = cache::library(input, &[Format::Spa])?;
    let source = |asset: &Asset| {
        let document = asset
            .outputs
            .iter()
            .find(|output| output.ends_with(".json"))
            .map(|output| root.join(output));
        let why_not =
            || asset.error.clone().unwrap_or("it was left out when the library was made".into());
        Source { name: asset.source.clone(), document: document.ok_or_else(why_not) }
    };
    let mut sources: Vec<Source> =
        manifest.assets.iter().filter(|asset| asset.format == Format::Spa).map(source).collect();
    if sources.is_empty() {
        // Damage to a container may be why.
        sources.extend(manifest.with_status(Status::Failed).take(1).map(source));
        ensure!(
            !sources.is_empty(),
            "the input holds no particle archive; `cartwheel info` shows what it does hold"
        );
    }
    if let Some(asset) = asset {
        let all = names(&sources);
        let is_exact = sources.iter().any(|source| source.name == asset);
        sources.retain(|source| {
            if is_exact { source.name == asset } else { ends_with_names(&source.name, asset) }
        });
        ensure!(!sources.is_empty(), "no particle archive is called {asset}; there are: {all}");
    }
    Ok(sources)
}

/// The one archive that is meant.
pub(super) fn choose(sources: &[Source]) -> Result<&Source> {
    let usual: Vec<_> =
        sources.iter().filter(|source| ends_with_names(&source.name, USUAL_ARCHIVE)).collect();
    match (sources, &usual[..]) {
        ([only], _) => Ok(only),
        (_, [usual]) => {
            complain(format_args!("Using {}; --asset chooses another archive.", usual.name));
            Ok(usual)
        }
        _ => bail!(
            "there are {} particle archives; choose one with --asset: {}",
            sources.len(),
            names(sources)
        ),
    }
}

fn names(sources: &[Source]) -> String {
    let names: Vec<&str> = sources.iter().take(MOST_NAMED).map(|source| &*source.name).collect();
    names.join(", ") + if sources.len() > MOST_NAMED { ", and more that --list shows" } else { "" }
}
