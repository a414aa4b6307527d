//! Notices saved files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cartwheel_library::MANIFEST_NAME;
use egui::Context;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// An editor saves in several steps, so a change counts once the files have been still this long.
const SETTLING: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Changes {
    pub(super) source: bool,
    pub(super) library: bool,
    pub(super) manifest: bool,
}

pub(super) struct Watch {
    _watcher: RecommendedWatcher,
    /// What has changed, and when it last did.
    pending: Arc<Mutex<Option<(Changes, Instant)>>>,
}

/// What is watched.
struct Places {
    library: PathBuf,
    source: Option<PathBuf>,
}

impl Places {
    /// A cue sheet's tracks lie beside it, under names like its own. The cache may lie in a source.
    fn is_source(&self, path: &Path) -> bool {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_track = |cue: &Path| {
            let has = |path: &Path, extension| {
                path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
            };
            has(cue, "cue") && has(path, "bin") && stem(path).starts_with(&stem(cue))
        };
        let is_cached = self.library.parent().is_some_and(|cache| path.starts_with(cache));
        self.source.as_deref().is_some_and(|source| {
            path == source
                || is_track(source)
                || path.starts_with(source) && !(is_cached && self.library.starts_with(source))
        })
    }
}

impl Watch {
    /// Watches a library, all through it if `is_deep`, and what it was converted from.
    pub(super) fn start(
        context: &Context,
        library: &Path,
        is_deep: bool,
        source: Option<&Path>,
    ) -> notify::Result<Self> {
        let library = library.canonicalize()?;
        let places = Places { library: library.clone(), source: source.map(Path::to_owned) };
        let pending = Arc::new(Mutex::new(None::<(Changes, Instant)>));
        let (noted, context) = (pending.clone(), context.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Reading a file is an event too.
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            let is_any = |test: &dyn Fn(&Path) -> bool| {
                event.need_rescan() || event.paths.iter().any(|it| test(it))
            };
            let (source, library) =
                (is_any(&|it| places.is_source(it)), is_any(&|it| it.starts_with(&places.library)));
            if source || library {
                let mut noted = noted.lock().unwrap_or_else(PoisonError::into_inner);
                let (changes, last) = noted.get_or_insert((Changes::default(), Instant::now()));
                changes.source |= source && places.source.is_some();
                changes.library |= library;
                changes.manifest |= is_any(&|it| it == places.library.join(MANIFEST_NAME));
                *last = Instant::now();
                drop(noted);
                context.request_repaint_after(SETTLING);
            }
        })?;
        watcher.watch(
            &library,
            if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive },
        )?;
        match source {
            Some(folder) if folder.is_dir() => watcher.watch(folder, RecursiveMode::Recursive)?,
            // Its folder, because editors save by putting a new file in its place.
            Some(file) => watcher.watch(&file.with_file_name(""), RecursiveMode::NonRecursive)?,
            None => {}
        }
        Ok(Self { _watcher: watcher, pending })
    }

    /// What has changed and settled since the last call.
    pub(super) fn take(&self, context: &Context) -> Changes {
        let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        let settled = pending.take_if(|(_, last)| last.elapsed() >= SETTLING);
        if pending.is_some() {
            context.request_repaint_after(SETTLING / 2);
        }
        settled.map(|(changes, _)| changes).unwrap_or_default()
    }
}
