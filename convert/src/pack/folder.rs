//! A folder of the console's own files, as `extract` writes them.

use std::path::{Path, PathBuf};

use cartwheel_core::limits;
use cartwheel_extract::{Entry, join};
use cartwheel_library::{LoadError, read_whole};
use cartwheel_nitro::compression::compress_lz10;
use cartwheel_nitro::narc;

use super::{Error, Packed, base, is_called, unfit};

/// What file managers and Cartwheel itself leave in folders, in lower case.
const LITTER: [&str; 7] = [
    ".cartwheel-ledger",
    ".cartwheel-partial",
    ".ds_store",
    ".git",
    "__macosx",
    "desktop.ini",
    "thumbs.db",
];
/// Far deeper than any archive. A link that loops comes to it.
const DEEPEST: usize = 32;

/// An archive of everything in a folder but `output`. It is a NARC, compressed if `output` is
/// called `.carc`; a folder inside that is called `.narc` or `.carc` becomes such an archive too.
pub fn folder(path: &Path, output: &Path) -> Result<Packed, Error> {
    let mut packed = Packed::default();
    packed.bytes = archive(path, output, &Lister::new(output), 0, &mut packed)?;
    if let [only] = &packed.changed[..]
        && is_called_archive(only.as_ref())
    {
        let inner = path.join(only);
        packed.warnings.push(format!(
            "its one file is another archive; for that one itself, pack {}",
            inner.display()
        ));
    }
    Ok(packed)
}

/// A copy of `base` that has the folder's files in place of those of the same paths.
pub fn folder_into(path: &Path, base: &Entry, output: &Path) -> Result<Packed, Error> {
    let (members, mut edits, mut packed) =
        (base::members(base)?, base::Edits::new(), Packed::default());
    // Extracting puts an archive's files into a folder of its name.
    let own = path.join(base.label(""));
    let path = if own.is_dir() && !members.contains_key(base.label("")) { &own } else { path };
    // Extracting takes a suffix such as `.lz` off what it unpacks.
    let is_unpacked = |name: &String, (source, entry): &(&String, &&Entry)| {
        !entry.compression.is_empty() && source.rsplit_once('.').is_some_and(|it| it.0 == name)
    };
    for (name, file) in Lister::new(output).files(path, "", 0, false)? {
        let source = members
            .get_key_value(&name)
            .or_else(|| members.iter().find(|it| is_unpacked(&name, it)))
            .map(|it| it.0.clone());
        edits.insert(source.unwrap_or(name), read_whole(&file)?);
    }
    base::apply(base, edits, &mut packed).map(|()| packed)
}

/// The path of every file below a folder, but for litter.
pub(super) fn paths_below(folder: &Path) -> Result<impl Iterator<Item = String>, Error> {
    Ok(Lister { output: None }.files(folder, "", 0, false)?.into_iter().map(|(path, _)| path))
}

fn is_called_archive(path: &Path) -> bool {
    is_called(path, "narc") || is_called(path, "carc")
}

fn archive(
    folder: &Path,
    name: &Path,
    lister: &Lister,
    depth: usize,
    packed: &mut Packed,
) -> Result<Vec<u8>, Error> {
    let (mut files, mut total) = (Vec::new(), 0);
    for (path, file) in lister.files(folder, "", depth, true)? {
        let bytes = if file.is_dir() {
            archive(&file, &file, lister, depth + 1, &mut Packed::default())?
        } else {
            read_whole(&file)?
        };
        total += bytes.len();
        limits::check(total, limits::FILE_BYTES, "bytes in an archive")
            .map_err(|error| unfit(folder, error))?;
        packed.changed.push(path.clone());
        files.push((path, bytes));
    }
    if files.is_empty() {
        return Err(unfit(folder, "it holds no files"));
    }
    let narc = narc::write(&files)
        .and_then(|narc| if is_called(name, "carc") { compress_lz10(&narc) } else { Ok(narc) });
    narc.map_err(|error| unfit(folder, error.message()))
}

struct Lister {
    /// An earlier output, which must not go into the next.
    output: Option<PathBuf>,
}

impl Lister {
    fn new(output: &Path) -> Self {
        Self { output: output.canonicalize().ok() }
    }

    /// A folder's files by name, and then its folders'. One that is called like an archive counts as
    /// a file if `stops_at_archives`.
    fn files(
        &self,
        folder: &Path,
        prefix: &str,
        depth: usize,
        stops_at_archives: bool,
    ) -> Result<Vec<(String, PathBuf)>, Error> {
        if depth > DEEPEST {
            return Err(unfit(
                folder,
                format!("it lies more than {DEEPEST} folders deep; does a link loop?"),
            ));
        }
        let listed = folder.read_dir().and_then(|entries| {
            entries.map(|it| Ok(it?.path())).collect::<std::io::Result<Vec<_>>>()
        });
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_opened =
            |path: &Path| path.is_dir() && !(stops_at_archives && is_called_archive(path));
        let mut paths = listed.map_err(|cause| LoadError::Io { file: folder.to_owned(), cause })?;
        paths.retain(|path| {
            // macOS keeps a file's attributes under the file's own name with this before it.
            !name(path).starts_with("._")
                && !LITTER.contains(&&*name(path).to_lowercase())
                && (self.output.is_none() || path.canonicalize().ok() != self.output)
        });
        paths.sort_by_cached_key(|path| (is_opened(path), name(path).to_lowercase(), name(path)));
        let mut files = Vec::new();
        for path in paths {
            match (join(prefix, &name(&path)), is_opened(&path)) {
                (inner, true) => {
                    files.extend(self.files(&path, &inner, depth + 1, stops_at_archives)?)
                }
                (inner, false) => files.push((inner, path)),
            }
        }
        Ok(files)
    }
}
