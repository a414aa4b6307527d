//! Every file of the input, with its place in the library and its neighbours.

use std::borrow::Cow;
use std::collections::HashMap;

use cartwheel_core::{Error, Result, Warnings};
pub(crate) use cartwheel_extract::join;
use cartwheel_extract::{Entry, UniqueNames};
use cartwheel_library::course::{COURSE_DOCUMENT_NAME, COURSE_LIST_NAME, COURSE_SCENE_NAME};
use cartwheel_library::{Format, MANIFEST_NAME};

/// What a converter may append to a file's path. Naming keeps all of them free.
pub(crate) const SUFFIXES: [&str; 7] = [".glb", ".json", ".png", ".wav", ".mid", ".avi", ".bin"];

/// A file's position in the catalog, where containers come before their members.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(usize);

impl FileId {
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

/// A file, folder or container of the input.
#[derive(Debug)]
pub(crate) struct File<'a> {
    pub(crate) id: FileId,
    pub(crate) entry: &'a Entry,
    /// Its path in the input, as the manifest gives it.
    pub(crate) source: String,
    /// Its path in the library, made of safe names. Its outputs extend it.
    pub(crate) path: String,
    /// Its name in lower case, without its format's and its compression's extensions.
    pub(crate) stem: String,
    parent: Option<FileId>,
    children: Vec<FileId>,
    /// The position after its last descendant.
    end: usize,
}

impl<'a> File<'a> {
    pub(crate) fn name(&self) -> &'a str {
        self.entry.lifted_name.as_ref().unwrap_or(&self.entry.name)
    }

    /// Its [`stem`](Self::stem) in the letter case of its name.
    pub(crate) fn base_name(&self) -> String {
        self.name().chars().take(self.stem.chars().count()).collect()
    }

    pub(crate) fn format(&self) -> Format {
        self.entry.format
    }

    /// Its unpacked bytes, unless it could not be opened whole.
    pub(crate) fn bytes(&self) -> Result<Cow<'a, [u8]>> {
        self.entry.error.clone().map_or_else(|| self.entry.content.read(), Err)
    }

    /// Reads it as another file's partner. Its own conversion reports its warnings.
    pub(crate) fn parse<T>(&self, read: fn(&[u8], &mut Warnings) -> Result<T>) -> Result<T, Error> {
        read(&self.bytes()?, &mut Warnings::new())
    }
}

/// The input's tree, flattened. Its first file is a folder that holds the inputs.
#[derive(Debug)]
pub(crate) struct Catalog<'a> {
    files: Vec<File<'a>>,
    by_stem: HashMap<(FileId, String), Vec<FileId>>,
}

impl<'a> Catalog<'a> {
    pub(crate) fn new(root: &'a Entry) -> Self {
        let mut catalog = Self { files: Vec::new(), by_stem: HashMap::new() };
        catalog.add(root, None, String::new(), String::new(), &mut reserved_names());
        catalog
    }

    /// Adds `entry` and all below it. `names` holds what is taken in its library folder.
    fn add(
        &mut self,
        entry: &'a Entry,
        parent: Option<FileId>,
        source: String,
        path: String,
        names: &mut UniqueNames,
    ) {
        let id = FileId(self.files.len());
        let stem = stem_of(entry);
        if let Some(parent) = parent {
            self.files[parent.0].children.push(id);
            self.by_stem.entry((parent, stem.clone())).or_default().push(id);
        }
        let (folder_source, folder_path) = (source.clone(), path.clone());
        let children = Vec::new();
        self.files.push(File { id, entry, source, path, stem, parent, children, end: 0 });
        for child in &entry.children {
            if child.name.is_empty() {
                self.add(child, Some(id), folder_source.clone(), folder_path.clone(), names);
            } else {
                let source = join(&folder_source, &child.name);
                let path = join(&folder_path, &claim_name(child, names));
                self.add(child, Some(id), source, path, &mut reserved_names());
            }
        }
        self.files[id.0].end = self.files.len();
    }

    pub(crate) fn files(&self) -> &[File<'a>] {
        &self.files
    }

    pub(crate) fn get(&self, id: FileId) -> &File<'a> {
        &self.files[id.0]
    }

    /// The folder or container that holds `file`.
    pub(crate) fn parent(&self, file: &File) -> Option<&File<'a>> {
        file.parent.map(|id| self.get(id))
    }

    /// The folders and containers around `file`, innermost first.
    pub(crate) fn ancestors(&self, file: &File) -> impl Iterator<Item = &File<'a>> {
        std::iter::successors(self.parent(file), |file| self.parent(file))
    }

    pub(crate) fn children(&self, folder: &File) -> impl Iterator<Item = &File<'a>> {
        self.get(folder.id).children.iter().map(|&id| self.get(id))
    }

    /// Everything below `folder`, at any depth.
    pub(crate) fn descendants(&self, folder: &File) -> &[File<'a>] {
        &self.files[folder.id.0 + 1..folder.end]
    }

    /// The members of `folder` with this lower-case stem.
    pub(crate) fn with_stem(&self, folder: &File, stem: &str) -> impl Iterator<Item = &File<'a>> {
        let ids = self.by_stem.get(&(folder.id, stem.to_owned()));
        ids.into_iter().flatten().map(|&id| self.get(id))
    }

    /// The archive or folder beside `main` that holds its textures, as `aTex.carc` does for `a.carc`.
    pub(crate) fn texture_twin(&self, main: &File) -> Option<&File<'a>> {
        let parent = self.parent(main)?;
        let stems = ["tex", "_tex"].map(|ending| format!("{}{ending}", main.stem));
        let twins = stems.iter().flat_map(|stem| self.with_stem(parent, stem));
        let twins = twins.filter(|twin| !twin.children.is_empty());
        twins.min_by_key(|twin| (twin.format() != main.format(), twin.name()))
    }

    /// The innermost container around `file` that is not a plain folder.
    pub(crate) fn container(&self, file: &File) -> Option<&File<'a>> {
        self.ancestors(file).find(|ancestor| ancestor.format() != Format::Folder)
    }
}

/// How a document at the library path `from` refers to the library path `to`.
pub(crate) fn relative_path(from: &str, to: &str) -> String {
    let mut folders: Vec<&str> = from.split('/').collect();
    folders.pop();
    let to: Vec<&str> = to.split('/').collect();
    let shared = folders.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(folders.len() - shared) + &to[shared..].join("/")
}

fn reserved_names() -> UniqueNames {
    let mut names = UniqueNames::default();
    for name in [MANIFEST_NAME, COURSE_SCENE_NAME, COURSE_DOCUMENT_NAME, COURSE_LIST_NAME] {
        names.claim(name);
    }
    names
}

/// A name for `entry` under which none of its outputs can meet a sibling's.
fn claim_name(entry: &Entry, names: &mut UniqueNames) -> String {
    let has_outputs = !matches!(entry.format, Format::Folder | Format::Unknown);
    loop {
        let name = names.claim(&entry.name);
        if !has_outputs {
            return name;
        }
        let outputs = SUFFIXES.map(|suffix| format!("{name}{suffix}"));
        if !outputs.iter().any(|output| names.contains(output)) {
            outputs.iter().for_each(|output| drop(names.claim(output)));
            return name;
        }
    }
}

fn stem_of(entry: &Entry) -> String {
    const PACKED: [&str; 9] = ["lz", "lz10", "lz11", "lz77", "l", "cmp", "huff", "rle", "bin"];
    let name = entry.lifted_name.as_ref().unwrap_or(&entry.name).to_lowercase();
    if entry.format == Format::Folder {
        // An extracted archive is a folder that keeps the archive's name.
        let stem = [".carc", ".narc"].iter().find_map(|extension| name.strip_suffix(extension));
        return stem.unwrap_or(&name).to_owned();
    }
    let unpacked = match name.rsplit_once('.') {
        Some((rest, extension)) if PACKED.contains(&extension) => rest,
        _ => &name,
    };
    unpacked.rsplit_once('.').map_or(unpacked, |(stem, _)| stem).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(name: &str, format: Format, children: Vec<Entry>) -> Entry {
        let mut entry = Entry::new(name, format, Vec::new().into());
        entry.children = children;
        entry
    }

    #[test]
    fn stems_drop_case_format_and_compression() {
        for name in ["Low.NSBMD", "low.nsbmd.lz", "LOW", "low.bin"] {
            assert_eq!(stem_of(&entry(name, Format::Nsbmd, vec![])), "low");
        }
        assert_eq!(stem_of(&entry("v1.2", Format::Folder, vec![])), "v1.2");
    }

    #[test]
    fn no_output_can_take_another_files_place() {
        let files = [("manifest", Format::Nkm), ("a", Format::Nkm), ("A.json", Format::Folder)];
        let files = files.map(|(name, format)| entry(name, format, vec![])).to_vec();
        let root = entry("", Format::Folder, vec![entry("", Format::Nds, files)]);
        let catalog = Catalog::new(&root);
        let paths: Vec<_> = catalog.files()[2..].iter().map(|file| file.path.as_str()).collect();
        assert_eq!(paths, ["manifest~2", "a", "A~2.json"]);
        assert_eq!(catalog.files()[4].source, "A.json");
    }

    #[test]
    fn a_document_refers_to_others_from_its_own_folder() {
        assert_eq!(relative_path("a/b/course.json", "a/c/d.glb"), "../c/d.glb");
        assert_eq!(relative_path("x.spa.json", "x.spa/0.png"), "x.spa/0.png");
    }
}
