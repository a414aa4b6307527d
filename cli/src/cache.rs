//! Turns an INPUT into a library: as it is if it is one, or else by converting it into a cache.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use cartwheel_app::library::Library;
use cartwheel_app::viewer::{self, Converted, Converter};
use cartwheel_convert::{Options, convert};
use cartwheel_demo::DISC_IMAGE_NAME;
use cartwheel_extract::{Depth, Entry, extract, open_bytes, safe_name};
use cartwheel_library::{Format, MANIFEST_NAME};

use crate::demo::CARTRIDGE_NAME;
use crate::destination::{Destination, cannot_write, open_inputs};
use crate::report::{Outcome, Progress, complain};

const VARIABLE: &str = "CARTWHEEL_CACHE";

/// The library of `input`, or of the demo. Only the files of the formats `only` are converted.
pub(crate) fn library(input: Option<&Path>, only: &[Format]) -> Result<Library> {
    let root = match input {
        Some(folder) if folder.join(MANIFEST_NAME).is_file() => folder.to_owned(),
        Some(file) if file.ends_with(MANIFEST_NAME) => file.with_file_name(""),
        _ => announce(fill(input, only, &|_, _| {})?),
    };
    Ok(Library::open(root)?)
}

/// Converts for the viewer, which asks again after every edit.
#[derive(Default)]
pub(crate) struct Cache {
    announced: Mutex<BTreeSet<PathBuf>>,
}

impl Converter for Cache {
    fn convert(
        &self,
        input: Option<&Path>,
        progress: viewer::Progress,
    ) -> Result<Converted, String> {
        let converted = fill(input, &[], progress).map_err(|error| format!("{error:#}"))?;
        if self.announced.lock().is_ok_and(|mut roots| roots.insert(converted.root.clone())) {
            announce(converted.clone());
        }
        Ok(converted)
    }
}

/// Each input has a folder of its own, so a second run refreshes it and keeps the user's edits.
fn folder(input: Option<&Path>, only: &[Format]) -> Result<PathBuf> {
    let usual = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("cartwheel");
    let cache = std::env::var_os(VARIABLE).map_or_else(usual, PathBuf::from);
    let input = input
        .map(|path| path.canonicalize().with_context(|| format!("cannot read {}", path.display())));
    let input = input.transpose()?;
    let mut hasher = DefaultHasher::new();
    (&input, only).hash(&mut hasher);
    let name = input.as_deref().and_then(Path::file_name).unwrap_or("demo".as_ref());
    Ok(cache.join(format!("{}-{:016x}", safe_name(&name.to_string_lossy()), hasher.finish())))
}

fn fill(input: Option<&Path>, only: &[Format], watcher: viewer::Progress) -> Result<Converted> {
    let root = folder(input, only)?;
    let inputs = match input {
        Some(path) => open_inputs(&[path.to_owned()], root.parent())?,
        None => demo(only)?,
    };
    let _turn = wait_for(&root)
        .with_context(|| format!("{}; {VARIABLE} can name another folder", cannot_write(&root)))?;
    let destination = Destination::create(&root, "cache", false)?;
    let progress = Progress::start("Converting");
    let show = |done, total| {
        progress.show(done, total);
        watcher(done, total);
    };
    let kept = if let Some(library) = zipped_library(&inputs) {
        let extraction = extract(&library.children, Depth::Shallow, destination.store(), &show);
        if let Some((source, error)) = extraction.failures.first() {
            bail!("{source}: {error}");
        }
        extraction.kept
    } else {
        let mut options = Options::default();
        options.only = only.to_vec();
        convert(&inputs, &options, destination.store(), &show)
            .with_context(|| cannot_write(&root))?
            .kept
    };
    drop(progress);
    destination.finish(Outcome::Success)?;
    Ok(Converted { root, kept })
}

fn announce(Converted { root, kept }: Converted) -> PathBuf {
    let edits =
        kept.first().map_or(String::new(), |path| format!(", with your edits, as in {path}"));
    complain(format_args!("Using the cache {}{edits}", root.display()));
    root
}

fn demo(only: &[Format]) -> Result<Vec<Entry>> {
    let mut inputs = vec![open_bytes(CARTRIDGE_NAME, cartwheel_demo::cartridge()?)];
    if only.is_empty() {
        inputs.push(open_bytes(DISC_IMAGE_NAME, cartwheel_demo::disc()?.bin));
    }
    Ok(inputs)
}

/// Runs on one input share its folder, and take turns to refresh it.
fn wait_for(root: &Path) -> io::Result<File> {
    std::fs::create_dir_all(root)?;
    let turn = File::create(root.with_added_extension("lock"))?;
    turn.lock().map(|()| turn)
}

fn zipped_library(inputs: &[Entry]) -> Option<&Entry> {
    let is_library = |zip: &&Entry| zip.children.iter().any(|member| member.name == MANIFEST_NAME);
    inputs.first().filter(|input| input.format == Format::Zip).filter(is_library)
}
