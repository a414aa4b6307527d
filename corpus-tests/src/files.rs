//! Gives each file its verdict.

use std::collections::HashMap;

use cartwheel_core::{Result, Warnings};
use cartwheel_extract::{Entry, walk};
use cartwheel_library::baseline::Digests;
use cartwheel_library::{Asset, Format, Manifest, Status};
use cartwheel_mkds::courses::Course;
use cartwheel_mkds::nkm::Nkm;
use cartwheel_nitro::spa::Spa;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::outputs::{Inspected, digest};
use crate::{FileReport, Finding, Stage, Verdict, write_back};

pub(crate) fn check(
    inputs: &[Entry],
    manifest: &Manifest,
    outputs: &HashMap<String, Inspected>,
) -> Vec<FileReport> {
    // The manifest lists what the tree has, in the same order, but for folders with no remark.
    let mut entries = walk(inputs);
    let entry_of = |asset: &Asset| {
        entries.find(|(source, entry)| {
            entry.format == asset.format && entry.label(source) == asset.source
        })
    };
    let pairs: Vec<_> = manifest.assets.iter().zip(manifest.assets.iter().map(entry_of)).collect();
    pairs
        .par_iter()
        .filter_map(|(asset, entry)| Some(check_file(asset, entry.as_ref()?.1, outputs)))
        .collect()
}

fn check_file(asset: &Asset, entry: &Entry, outputs: &HashMap<String, Inspected>) -> FileReport {
    let mut findings: Vec<_> = asset
        .error
        .iter()
        .map(|error| Finding::new(Stage::Decode, Verdict::Failed, error))
        .collect();
    let mut is_rewritten_exactly = None;
    if let Some(rewrite) =
        write_back::of(asset.format).filter(|_| asset.status == Status::Converted)
    {
        let checked =
            entry.content.read().and_then(|bytes| Ok((rewrite(&bytes)?, dangling(asset, &bytes)?)));
        match checked {
            Ok(((is_exact, finding), dangling)) => {
                is_rewritten_exactly = Some(is_exact);
                findings.extend(dangling.into_iter().chain(finding));
            }
            Err(error) => findings.push(Finding::new(Stage::WriteBack, Verdict::Failed, error)),
        }
    }
    let warnings = asset
        .warnings
        .iter()
        .filter(|warning| findings.iter().all(|it| !warning.contains(&it.message)));
    findings.extend(
        warnings
            .map(|warning| Finding::new(Stage::Decode, Verdict::Warned, warning))
            .collect::<Vec<_>>(),
    );

    let mut decoded = Xxh3::new();
    for (path, output) in asset.outputs.iter().filter_map(|path| outputs.get_key_value(path)) {
        decoded.update(path.as_bytes());
        decoded.update(&output.digest.to_le_bytes());
        findings.extend(output.fault.iter().map(|fault| {
            Finding::new(Stage::ReadBack, Verdict::Failed, format!("{path}: {fault}"))
        }));
        let broken = output.links.iter().filter(|link| !outputs.contains_key(*link));
        findings.extend(broken.map(|link| {
            Finding::new(
                Stage::References,
                Verdict::Warned,
                format!("{path} names {link}, which was not written"),
            )
        }));
    }

    let usual = if asset.status == Status::Unknown { Verdict::Unknown } else { Verdict::Passed };
    let stored = (!asset.format.is_container()).then(|| digest(&entry.content).ok()).flatten();
    let text = |digest: u64| format!("{digest:016x}");
    FileReport {
        source: asset.source.clone(),
        format: asset.format,
        size: entry.content.len(),
        verdict: findings.iter().map(|it| it.verdict).fold(usual, Verdict::max),
        is_rewritten_exactly,
        digests: Digests {
            stored: stored.map(text),
            decoded: (!asset.outputs.is_empty()).then(|| text(decoded.digest())),
        },
        findings,
    }
}

/// Whether a file is of an unused course or of a mission. Nothing says that the game follows all
/// of their indices, so a clean cartridge may have some that dangle.
fn is_leftover(source: &str) -> bool {
    source.split(['/', '.']).any(|name| {
        name.eq_ignore_ascii_case("MissionRun")
            || Course::by_archive(name).is_some_and(|it| it.cup.is_none())
    })
}

/// The indices that lead nowhere, in the formats whose readers let them pass as the console does.
fn dangling(asset: &Asset, bytes: &[u8]) -> Result<Vec<Finding>> {
    let faults: Vec<String> = match asset.format {
        Format::Nkm => {
            let mut warnings = Warnings::new();
            Nkm::read(bytes, &mut Warnings::new())?.check_references(&mut warnings);
            warnings.as_slice().to_vec()
        }
        Format::Spa => Spa::read(bytes, &mut Warnings::new())?
            .undefined_conditions()
            .into_iter()
            .enumerate()
            .flat_map(|(resource, faults)| {
                faults.into_iter().map(move |fault| format!("resource {resource}: {fault}"))
            })
            .collect(),
        _ => Vec::new(),
    };
    let verdict = if is_leftover(&asset.source) { Verdict::Warned } else { Verdict::Failed };
    Ok(faults.into_iter().map(|fault| Finding::new(Stage::References, verdict, fault)).collect())
}

#[cfg(test)]
mod tests {
    use cartwheel_extract::{Blob, Store};

    use super::*;
    use crate::outputs::Inspector;

    #[test]
    fn an_output_that_does_not_load_fails_its_file_and_one_that_is_lost_warns() {
        let folder = tempfile::tempdir().unwrap();
        let inspector = Inspector::new(folder.path());
        inspector.put("a.glb", b"glTF").unwrap();
        let mut outputs = inspector.finish();
        let linking = Inspected { links: vec!["b.png".into()], ..Inspected::default() };
        outputs.insert("a.json".into(), linking);

        let mut asset = Asset::new("a".into(), Format::Tmd, Status::Converted);
        asset.outputs = vec!["a.glb".into(), "a.json".into()];
        let report = check_file(&asset, &Entry::new("a", Format::Tmd, Blob::default()), &outputs);
        let found: Vec<_> = report.findings.iter().map(|it| (it.stage, it.verdict)).collect();
        assert_eq!(
            found,
            [(Stage::ReadBack, Verdict::Failed), (Stage::References, Verdict::Warned)]
        );
        assert_eq!(report.verdict, Verdict::Failed);
    }
}
