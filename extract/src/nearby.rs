//! Looks on disk for the files of a cue sheet that was given by itself.

use std::collections::VecDeque;
use std::path::Path;

use cartwheel_core::{Error, ErrorKind};
use cartwheel_library::Format;

use crate::Entry;
use crate::containers::disc::cue;
use crate::input::file;
use crate::tree::join;

/// How many names are looked at in subfolders, since a sheet may lie in a home folder.
const MOST_NAMES: usize = 20_000;

/// Binds the sheets among `inputs`, and drops any input that is one of their files.
pub(crate) fn bind_cues(inputs: &mut Vec<Entry>) {
    let mut taken = Vec::new();
    for input in inputs.iter_mut() {
        let Some(folder) = input.stored.path().and_then(Path::parent).map(Path::to_owned) else {
            continue;
        };
        let Some(sheet) = cue::recognise(input, true) else { continue };
        let mut files = list(&folder, 0);
        let mut found = cue::bind(&mut input.clone(), &sheet, &files);
        if found.len() < sheet.files.len() {
            files = list(&folder, MOST_NAMES);
        }
        found = cue::bind(input, &sheet, &files);
        taken.extend(
            found.into_iter().filter_map(|at| files[at].1.stored.path().map(Path::to_owned)),
        );
    }
    inputs.retain(|input| !taken.iter().any(|path| input.stored.path() == Some(path)));
}

/// The files in `root` and, until `most` names are seen, below it. No link leads out of it.
fn list(root: &Path, most: usize) -> Vec<(String, Entry)> {
    let (mut files, mut seen) = (Vec::new(), 0);
    let mut folders = VecDeque::from([(String::new(), root.to_owned())]);
    while let Some((prefix, folder)) = folders.pop_front() {
        let mut items: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
        items.sort_by_cached_key(|item| item.file_name());
        seen += items.len();
        for item in items {
            let name = item.file_name().to_string_lossy().into_owned();
            if item.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back((join(&prefix, &name), item.path()));
            } else if let Ok(real) = item.path().canonicalize()
                && let Ok(metadata) = real.metadata()
                && metadata.is_file()
            {
                let is_inside = real.starts_with(root);
                let entry =
                    if is_inside { file(&name, real, metadata.len()) } else { link_out(&name) };
                files.push((join(&prefix, &name), entry));
            }
        }
        if seen >= most {
            break;
        }
    }
    files
}

fn link_out(name: &str) -> Entry {
    let message = format!(
        "\"{name}\" is a link that leads out of the sheet's folder; give the folder as the input"
    );
    let mut entry = Entry::new(name, Format::Unknown, Vec::new().into());
    entry.error = Some(Error::new(ErrorKind::Io, message));
    entry
}
