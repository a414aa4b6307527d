//! Runs the converters in parallel, and gathers their reports into the manifest.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use cartwheel_core::{Error, ErrorKind, Result};
use cartwheel_extract::{Blob, Entry, Store, Stored};
use cartwheel_library::{Asset, Format, MANIFEST_NAME, Manifest, Status, to_json};
use rayon::prelude::*;

use crate::Options;
use crate::catalog::{Catalog, File};
use crate::course::{self, Course};
use crate::dispatch::{Context, convert_file};
use crate::output::Output;
use crate::overrides::Overrides;
use crate::schedule;

/// Larger outputs go to the store without being read into memory.
const LARGEST_COPIED: u64 = 16 << 20;

/// What a conversion did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// Every file found. It is stored in the library too.
    pub manifest: Manifest,
    /// How many files were stored, besides the manifest.
    pub written: usize,
    /// The outputs that were not stored, because the user's own files stand in their place.
    pub kept: Vec<String>,
}

/// Converts `inputs` into a library in `store`, on rayon's current pool.
///
/// A bad file is recorded in the manifest and never stops the rest. `progress` is told how many
/// files are done, and of how many.
///
/// # Errors
///
/// If the manifest cannot be stored.
pub fn convert(
    inputs: &[Entry],
    options: &Options,
    store: &dyn Store,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> io::Result<Conversion> {
    let mut root = Entry::new("", Format::Folder, Vec::new().into());
    root.children = Overrides::join_inputs(inputs, options);
    let catalog = Catalog::new(&root);
    let context = Context::new(&catalog, options);

    let mut assets: Vec<Asset> =
        catalog.files().iter().map(|file| asset_of(&context, file)).collect();
    let courses = Course::find_all(&catalog);
    let jobs = jobs(&context, &assets, &courses);
    let done = AtomicUsize::new(0);
    let run = |(file, job): &(&File, Job)| {
        let report = run_job(file, store, job);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
        report
    };
    let reports = schedule::map(&jobs, |(file, _)| schedule::lanes(file.format()), run);

    for ((file, _), report) in jobs.iter().zip(&reports) {
        report.enter(&mut assets[file.id.index()]);
    }
    reports.iter().for_each(|report| report.credit_partners(&mut assets));
    for asset in &mut assets {
        let mut listed = HashSet::new();
        asset.outputs.retain(|path| listed.insert(path.clone()));
    }
    assets.retain(|asset| asset.format != Format::Folder || has_remarks(asset));

    let manifest = Manifest::new(assets);
    let mut kept: Vec<String> = reports.iter().flat_map(|report| report.kept.clone()).collect();
    let written = reports.iter().map(|report| report.paths.len()).sum::<usize>() - kept.len();
    if store.put(MANIFEST_NAME, &to_json(&manifest))? == Stored::Kept {
        kept.push(MANIFEST_NAME.to_owned());
    }
    Ok(Conversion { manifest, written, kept })
}

/// A conversion, whose outputs and remarks go under the name of one file.
type Job<'a> = Box<dyn Fn(&mut Output) -> Result<()> + Sync + 'a>;

/// One job for each file that is wanted, and one for each thing that several files make up.
fn jobs<'a>(
    context: &'a Context,
    assets: &[Asset],
    courses: &'a [Course],
) -> Vec<(&'a File<'a>, Job<'a>)> {
    let catalog = context.catalog;
    let status = |file: &File| assets[file.id.index()].status;
    let mut jobs: Vec<(&File, Job)> = Vec::new();
    let mut course_folders = BTreeMap::<_, Vec<_>>::new();
    for course in courses {
        if course.main_parts().all(|part| status(part) != Status::Skipped) {
            jobs.push((course.root, Box::new(|output| course::convert(context, course, output))));
            if let Some(folder) = catalog.parent(course.root).filter(|f| f.stem == "course") {
                course_folders.entry(folder.id).or_default().push(course);
            }
        }
    }
    for (folder, courses) in course_folders {
        let folder = catalog.get(folder);
        jobs.push((folder, Box::new(move |output| course::list(folder, &courses, output))));
    }
    for file in catalog.files().iter().filter(|file| status(file) == Status::Converted) {
        jobs.push((file, Box::new(|output| convert_file(context, file, output))));
    }
    jobs
}

/// A file's entry in the manifest, as far as opening it has decided that.
fn asset_of(context: &Context, file: &File) -> Asset {
    let (catalog, options, entry) = (context.catalog, context.options, file.entry);
    // Damage to a container may have cost files that were asked for.
    let is_wanted = options.selects(catalog, file) || entry.format.is_container();
    let status = match (&entry.error, entry.format) {
        (Some(_), _) if is_wanted => Status::Failed,
        (None, Format::Unknown) => Status::Unknown,
        (None, _) if is_wanted => Status::Converted,
        _ => Status::Skipped,
    };
    let mut asset = Asset::new(entry.label(&file.source).to_owned(), entry.format, status);
    asset.compression.clone_from(&entry.compression);
    asset.error = entry.error.as_ref().map(Error::to_string);
    asset.warnings = entry.warnings.as_slice().to_vec();
    asset
}

fn has_remarks(asset: &Asset) -> bool {
    asset.error.is_some() || !asset.warnings.is_empty() || !asset.outputs.is_empty()
}

/// A finished job, without the bytes of its files.
struct Report {
    output: Output,
    paths: Vec<String>,
    kept: Vec<String>,
    error: Option<Error>,
}

fn run_job(file: &File, store: &dyn Store, job: impl FnOnce(&mut Output) -> Result<()>) -> Report {
    let mut output = Output::new(file);
    let (mut paths, mut kept) = (Vec::new(), Vec::new());
    let converted = without_panic(|| job(&mut output));
    let (files, _) = (std::mem::take(&mut output.files), std::mem::take(&mut output.spool));
    let stored = converted.and_then(|()| {
        let mut first_error = None;
        for (stored, (path, _)) in put_all(store, &files).into_iter().zip(files) {
            match stored {
                Ok(stored) => {
                    kept.extend((stored == Stored::Kept).then(|| path.clone()));
                    paths.push(path);
                }
                Err(error) => first_error = first_error.or(Some(error.within(&path))),
            }
        }
        first_error.or_else(|| output.take_damage()).map_or(Ok(()), Err)
    });
    Report { output, paths, kept, error: stored.err() }
}

fn put_all(store: &dyn Store, files: &[(String, Blob)]) -> Vec<Result<Stored>> {
    // A store may keep a blob as it is, but copies bytes within its own budget.
    let put = |(path, blob): &(String, Blob)| match blob.len() > LARGEST_COPIED {
        true => Ok(store.put_blob(path, blob)?),
        false => Ok(store.put(path, &blob.read()?)?),
    };
    // Sound is decoded as it is stored, which is worth sharing out.
    match files.iter().map(|(_, blob)| blob.len()).sum::<u64>() > LARGEST_COPIED {
        true => files.par_iter().map(put).collect(),
        false => files.iter().map(put).collect(),
    }
}

/// A bug in one converter costs its file and not the run. Debug builds let tests see the panic.
fn without_panic(job: impl FnOnce() -> Result<()>) -> Result<()> {
    if cfg!(debug_assertions) {
        return job();
    }
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| {
        Err(Error::new(ErrorKind::Unsupported, "it met a bug in Cartwheel; please report it"))
    })
}

impl Report {
    fn enter(&self, asset: &mut Asset) {
        asset.outputs.extend_from_slice(&self.paths);
        asset.warnings.extend_from_slice(self.output.warnings.as_slice());
        match &self.error {
            None if self.output.is_unknown => asset.status = Status::Unknown,
            None => asset.pairings.extend_from_slice(&self.output.pairings),
            Some(error) => {
                asset.status = Status::Failed;
                asset.error = Some(error.to_string());
            }
        }
    }

    fn credit_partners(&self, assets: &mut [Asset]) {
        for credit in &self.output.credits {
            let outputs = &mut assets[credit.partner.index()].outputs;
            let is_credited =
                |path: &&String| credit.output.as_ref().is_none_or(|one| one == *path);
            outputs.extend(self.paths.iter().filter(is_credited).cloned());
        }
    }
}
