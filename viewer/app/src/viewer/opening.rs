//! From what the user named to a library, away from the window's thread.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use cartwheel_library::{Asset, Format, MANIFEST_NAME, Manifest, Status, read_whole, reformat};
use egui::Context;

use crate::library::Library;

/// Told how many files are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Turns a dump into a library, which the viewer cannot do by itself.
pub trait Converter: Send + Sync {
    /// Converts `input`, or else the demo. The same input goes to the same folder each time.
    fn convert(&self, input: Option<&Path>, progress: Progress) -> Result<Converted, String>;
}

/// What a conversion gave.
#[derive(Debug, Clone)]
pub struct Converted {
    /// The library's folder.
    pub root: PathBuf,
    /// The files that were not refreshed, because the user has edited them.
    pub kept: Vec<String>,
}

/// Where a library came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Origin {
    /// It was named, or is the demo's.
    Itself,
    /// It was converted from this file or folder.
    Source(PathBuf),
    /// It stands for one converted file that is in no library, and has no manifest on disk.
    LooseFile,
}

pub(super) struct Opened {
    pub(super) library: Library,
    pub(super) origin: Origin,
    /// The file in it that was named.
    pub(super) file: Option<String>,
    pub(super) kept: Vec<String>,
}

pub(super) fn open(
    converter: &dyn Converter,
    input: Option<&Path>,
    progress: Progress,
) -> Result<Opened, String> {
    let input = input.map(|path| {
        path.canonicalize().map_err(|error| format!("cannot read {}: {error}", path.display()))
    });
    let input = input.transpose()?;
    if let Some(opened) = input.as_deref().map(converted_already).transpose()?.flatten() {
        return Ok(opened);
    }
    let Converted { root, kept } = converter.convert(input.as_deref(), progress)?;
    let library = Library::open(root).map_err(|error| error.to_string())?;
    Ok(Opened { library, origin: input.map_or(Origin::Itself, Origin::Source), file: None, kept })
}

/// A library, a file in one, or a converted file by itself.
fn converted_already(input: &Path) -> Result<Option<Opened>, String> {
    let opened =
        |library, origin, file| Ok(Some(Opened { library, origin, file, kept: Vec::new() }));
    let folder =
        if input.ends_with(MANIFEST_NAME) { input.parent().unwrap_or(input) } else { input };
    if folder.join(MANIFEST_NAME).is_file() {
        return opened(
            Library::open(folder).map_err(|error| error.to_string())?,
            Origin::Itself,
            None,
        );
    }
    let extension = input.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !input.is_file() || !["glb", "png", "wav", "mid", "json"].contains(&&*extension) {
        return Ok(None);
    }
    let below = |root: &Path| {
        input.strip_prefix(root).unwrap_or(input).to_string_lossy().replace('\\', "/")
    };
    for library in input.ancestors().skip(1).filter_map(|root| Library::open(root).ok()) {
        let file = below(&library.root);
        if library.manifest.assets.iter().any(|asset| asset.outputs.contains(&file)) {
            return opened(library, Origin::Itself, Some(file));
        }
    }
    let root = input.with_file_name("");
    let mut asset = Asset::new(below(&root), Format::Unknown, Status::Converted);
    if extension == "json" {
        let kind = read_whole(input)
            .and_then(|bytes| reformat(&bytes, input))
            .map_err(|error| error.to_string())?
            .0;
        asset.format = kind.replace('_', "").parse().unwrap_or(Format::Unknown);
    }
    asset.outputs.push(asset.source.clone());
    opened(Library { root, manifest: Manifest::new(vec![asset]) }, Origin::LooseFile, None)
}

/// Work on another thread, which wakes the window as it goes and when it ends.
pub(super) struct Job<T> {
    thread: Option<JoinHandle<()>>,
    shared: Arc<Mutex<Shared<T>>>,
}

struct Shared<T> {
    done: [usize; 2],
    result: Option<Result<T, String>>,
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn start(
        context: &Context,
        work: impl FnOnce(Progress) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let shared = Arc::new(Mutex::new(Shared { done: [0; 2], result: None }));
        let (own, context) = (shared.clone(), context.clone());
        let thread = std::thread::spawn(move || {
            let lock = || own.lock().unwrap_or_else(PoisonError::into_inner);
            let progress = |done, total| lock().done = [done, total];
            // Its own pool, or the window's drawing would queue behind the conversion.
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
            let result = pool
                .map_err(|error| error.to_string())
                .and_then(|pool| pool.install(|| work(&progress)));
            lock().result = Some(result);
            context.request_repaint();
        });
        Self { thread: Some(thread), shared }
    }

    /// How many files are done, and how many there are. Both are 0 until the input has been read.
    pub(super) fn progress(&self) -> [usize; 2] {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner).done
    }

    pub(super) fn take_result(&mut self) -> Option<Result<T, String>> {
        let has_ended = self.thread.take_if(|thread| thread.is_finished()).is_some();
        let result = self.shared.lock().unwrap_or_else(PoisonError::into_inner).result.take();
        result.or_else(|| {
            has_ended.then(|| Err("the conversion stopped on a fault in Cartwheel".into()))
        })
    }
}
